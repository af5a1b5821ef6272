//! The products of the first factors of a list, such as factorials, with their inverses.

use num_traits::AsPrimitive;

use crate::error::Result;
use crate::limits::{Buffer, tick};
use crate::numbers::Modulus;

/// Entry `i` is for the first `i` factors. `W` must hold a residue.
pub(super) struct PrefixProducts<W> {
    pub(super) products: Buffer<W>,
    pub(super) inverses: Buffer<W>,
}

impl<W: Copy + Into<u64> + 'static> PrefixProducts<W>
where
    u64: AsPrimitive<W>,
{
    /// The factors have inverses by the modulus, and are residues or below 2^32.
    pub(super) fn new(
        factors: impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone,
        modulus: Modulus,
    ) -> Result<Self> {
        let len = factors.len();
        let mut products = Buffer::filled(len + 1, 1.as_())?;
        Self::scan(1, products[1..].iter_mut().zip(factors.clone()), modulus)?;
        let last = modulus.inverse(products[len].into());
        let mut inverses = Buffer::filled(len + 1, last.as_())?;
        Self::scan(last, inverses[..len].iter_mut().rev().zip(factors.rev()), modulus)?;
        Ok(Self { products, inverses })
    }

    /// Sets each entry to `first` times the factors up to its own.
    fn scan<'e>(
        first: u64,
        entries: impl Iterator<Item = (&'e mut W, u64)>,
        modulus: Modulus,
    ) -> Result<()> {
        // Each product is made from the last but one, so that it need not wait for the last.
        let (mut older, mut newer, mut previous) = (first, first, 1u64);
        for (entry, factor) in entries {
            let both =
                previous.checked_mul(factor).unwrap_or_else(|| modulus.mul(previous, factor));
            (older, newer, previous) = (newer, modulus.mul(older, both), factor);
            *entry = newer.as_();
            tick(1)?;
        }
        Ok(())
    }
}
