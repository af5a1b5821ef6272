//! Floats that neither overflow nor underflow.

use std::ops::{Add, Mul};

use num_traits::{One, Zero};

/// 2^256, so that the product of two mantissas is well within the range of `f64`.
const BASE: f64 = f64::from_bits((1023 + 256) << 52);

/// `mantissa · BASE^exponent`, where a finite mantissa is 0 or lies between `1 / BASE` and `BASE`.
#[derive(Clone, Copy)]
pub(super) struct Scaled {
    mantissa: f64,
    exponent: i64,
}

impl Scaled {
    pub(super) fn new(number: f64) -> Self {
        Self { mantissa: number, exponent: 0 }.normalised()
    }

    pub(super) fn to_f64(self) -> f64 {
        // So many factors take any mantissa to 0 or to infinity.
        const MOST_FACTORS: u64 = 6;
        let factor = if self.exponent < 0 { 1.0 / BASE } else { BASE };
        (0..self.exponent.unsigned_abs().min(MOST_FACTORS)).fold(self.mantissa, |it, _| it * factor)
    }

    fn normalised(mut self) -> Self {
        while self.mantissa.is_finite() && self.mantissa.abs() > BASE {
            self = Self { mantissa: self.mantissa / BASE, exponent: self.exponent + 1 };
        }
        while self.mantissa != 0.0 && self.mantissa.abs() < 1.0 / BASE {
            self = Self { mantissa: self.mantissa * BASE, exponent: self.exponent - 1 };
        }
        self
    }
}

impl Add for Scaled {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let rank = |it: Self| (!it.is_zero(), it.exponent);
        let (high, low) = if rank(self) < rank(other) { (other, self) } else { (self, other) };
        let low = Self { exponent: low.exponent - high.exponent, ..low }.to_f64();
        Self { mantissa: high.mantissa + low, ..high }.normalised()
    }
}

impl Mul for Scaled {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let exponent = self.exponent + other.exponent;
        Self { mantissa: self.mantissa * other.mantissa, exponent }.normalised()
    }
}

impl Zero for Scaled {
    fn zero() -> Self {
        Self::new(0.0)
    }

    fn is_zero(&self) -> bool {
        self.mantissa == 0.0
    }
}

impl One for Scaled {
    fn one() -> Self {
        Self::new(1.0)
    }
}
