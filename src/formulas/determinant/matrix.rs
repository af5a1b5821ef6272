//! Determinants of square matrices of natural numbers, exact or modulo any word.

use num_bigint::{BigInt, BigUint};
use num_integer::gcd;

use crate::arith::{
    Congruences, Cost, coprime_moduli, multiply_nanoseconds, multiply_signed, product_bytes,
    residues,
};
use crate::error::Result;
use crate::kernels::add_scaled;
use crate::limits::{self, tick};
use crate::numbers::Modulus;

/// The determinant of a square matrix. That of no rows is 1.
pub(super) fn determinant(rows: &[Vec<BigUint>]) -> Result<BigInt> {
    // Hadamard's bound: the product of the rows' lengths.
    let size = rows.len() as f64;
    let longest = rows.iter().map(|row| row.iter().map(BigUint::bits).max().unwrap_or(0));
    let bits = longest.sum::<u64>() + (size * size.max(1.0).log2() / 2.0) as u64 + 1;
    match plan(size, bits as f64) {
        (true, cost) => limits::reserve(cost.bytes as u128).and_then(|_held| by_minors(rows)),
        (false, cost) => by_residues(rows, bits, cost.nanoseconds > 1e6),
    }
}

/// The determinant of a square matrix by a modulus, which is not 0. The entries may be residues.
///
/// This is Gaussian elimination. Where a pivot has no inverse, two rows are subtracted from each
/// other as in Euclid's method, until one of them starts with 0.
pub(super) fn determinant_mod(rows: &[Vec<BigUint>], modulus: u64) -> Result<u64> {
    let (size, modulus) = (rows.len(), Modulus::new(modulus));
    let mut matrix = residues(rows.iter().flatten(), modulus)?;
    let mut determinant = modulus.one();
    for column in 0..size {
        let (pivot_row, lower) = matrix[column * size..].split_at_mut(size);
        let pivot_row = &mut pivot_row[column..];
        if gcd(pivot_row[0], modulus.get()) == 1 {
            determinant = modulus.mul(determinant, pivot_row[0]);
            let inverse = modulus.inverse(pivot_row[0]);
            pivot_row.iter_mut().for_each(|entry| *entry = modulus.mul(*entry, inverse));
        }
        for row in lower.chunks_mut(size).map(|row| &mut row[column..]) {
            while row[0] != 0 {
                tick(10 + row.len())?;
                if let Some(quotient) = row[0].checked_div(pivot_row[0]) {
                    add_scaled(modulus, row, pivot_row, modulus.neg(quotient));
                }
                if row[0] != 0 {
                    row.swap_with_slice(pivot_row);
                    determinant = modulus.neg(determinant);
                }
            }
        }
        determinant = modulus.mul(determinant, pivot_row[0]);
    }
    Ok(determinant)
}

/// What [`determinant`] or [`determinant_mod`] costs, for `size` rows of entries with `entry_bits`.
pub(super) fn determinant_cost(size: f64, entry_bits: f64, modulus: Option<u64>) -> Cost {
    if modulus.is_some() {
        return elimination_cost(size, 64.0);
    }
    plan(size, size * (entry_bits + size.max(1.0).log2() / 2.0)).1
}

/// Laplace's expansion, which suits a few long entries since it never divides. Each set of columns
/// has a minor in as many of the first rows, and that expands along its last row.
fn by_minors(rows: &[Vec<BigUint>]) -> Result<BigInt> {
    let mut minors = vec![BigInt::from(1)];
    for columns in 1..1usize << rows.len() {
        let row = &rows[columns.count_ones() as usize - 1];
        let mut minor = BigInt::ZERO;
        for column in (0..rows.len()).filter(|column| columns >> column & 1 == 1) {
            minor = multiply_signed(&minors[columns ^ 1 << column], &row[column])? - minor;
        }
        minors.push(minor);
    }
    Ok(minors.pop().unwrap_or_default())
}

/// By Chinese remainders, for a determinant whose size is below `2^bits`.
fn by_residues(rows: &[Vec<BigUint>], bits: u64, is_long: bool) -> Result<BigInt> {
    let primes = coprime_moduli(bits + 1)?;
    let _held = limits::reserve(64 * primes.len() as u128)?;
    let residues = limits::map_if(is_long, primes, |it| Ok((determinant_mod(rows, it)?, it)))?;
    let mut known = Congruences::new(1);
    residues.into_iter().try_for_each(|(residue, prime)| known.add(&[residue], prime))?;
    Ok(known.signed().swap_remove(0))
}

fn elimination_cost(size: f64, entry_bits: f64) -> Cost {
    let for_each_entry = 20.0 + entry_bits / 16.0 + 0.8 * size;
    Cost { nanoseconds: size * (800.0 + size * for_each_entry), bytes: 8.0 * size * size }
}

/// Whether to find a determinant of `bits` [by minors](by_minors), and the cost.
fn plan(size: f64, bits: f64) -> (bool, Cost) {
    const FINDING_A_PRIME: f64 = 20_000.0;
    let (minors, primes, entry_bits) = (size.exp2(), bits / 63.0 + 1.0, bits / size.max(1.0));
    // On average a minor has half the rows, and is as long as that many entries.
    let by_minors = minors * size / 2.0 * (100.0 + size / 2.0 * multiply_nanoseconds(entry_bits));
    let bytes = minors * (48.0 + bits / 16.0) + product_bytes(bits);
    let each = elimination_cost(size, entry_bits);
    let nanoseconds = primes * (FINDING_A_PRIME + each.nanoseconds + 6.0 * primes);
    if by_minors < nanoseconds && bytes < limits::available() as f64 {
        return (true, Cost { nanoseconds: by_minors, bytes });
    }
    (false, Cost { nanoseconds, bytes: each.bytes + 64.0 * primes })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::limits::{Budget, Limits};
    use crate::numbers::fixtures::{moduli, seeded};

    /// Leibniz's sum over the permutations that avoid the columns `taken`.
    fn naive(rows: &[Vec<BigUint>], taken: &[usize]) -> BigInt {
        let Some(row) = rows.get(taken.len()) else { return 1.into() };
        let terms = (0..rows.len()).filter(|column| !taken.contains(column)).map(|column| {
            let inversions = taken.iter().filter(|&&earlier| earlier > column).count();
            let term =
                BigInt::from(row[column].clone()) * naive(rows, &[taken, &[column]].concat());
            if inversions % 2 == 1 { -term } else { term }
        });
        terms.sum()
    }

    fn matrices() -> impl Strategy<Value = Vec<Vec<BigUint>>> {
        let entry = prop_oneof![0..3u128, (0..40u32).prop_map(|n| 6u128.pow(n)), any::<u128>()];
        (0..6usize).prop_flat_map(move |n| vec![vec![entry.clone().prop_map(BigUint::from); n]; n])
    }

    fn matrix(size: u32, entry: impl Fn(u32, u32) -> BigUint) -> Vec<Vec<BigUint>> {
        (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn every_method_matches_the_definition(rows in matrices(), modulus in moduli()) {
            let expected = naive(&rows, &[]);
            prop_assert_eq!(&determinant(&rows)?, &expected);
            prop_assert_eq!(&by_minors(&rows)?, &expected);
            prop_assert_eq!(&by_residues(&rows, expected.bits(), false)?, &expected);
            let residue = (expected % modulus + modulus) % modulus;
            prop_assert_eq!(BigInt::from(determinant_mod(&rows, modulus)?), residue);
        }
    }

    #[test]
    fn plane_partitions_in_a_cube_match_macmahon() {
        let side = 50;
        let choose = |k: u32| (0..k).fold(BigUint::from(1u32), |c, i| c * (2 * side - i) / (i + 1));
        let mut rows = matrix(side, |row, column| choose(side + row - column));
        let cells = |shift: u32| matrix(side, |i, j| (i + j + 1 + shift).into()).concat();
        let expected =
            cells(side).iter().product::<BigUint>() / cells(0).iter().product::<BigUint>();
        for modulus in [1_000_000_000, 1 << 63, u64::MAX] {
            let residue = determinant_mod(&rows, modulus).unwrap();
            assert_eq!(&expected % modulus, residue.into());
        }
        assert_eq!(determinant(&rows), Ok(expected.clone().into()));
        rows.swap(3, 40);
        assert_eq!(determinant(&rows), Ok(-BigInt::from(expected)));
    }

    #[test]
    fn a_few_long_entries_are_multiplied_out() {
        let long = BigUint::from(3u32).pow(200_000);
        let rows = matrix(2, |row, column| &long + u32::from(row != column));
        let expected = -BigInt::from(long * 2u32 + 1u32);
        assert_eq!(determinant(&rows), Ok(expected));
    }

    #[test]
    fn the_matrix_counts_against_the_memory_limit() {
        let rows = matrix(40, |row, column| (row * column).into());
        let mut budget = Budget::new(&Limits::new().memory(10_000)).unwrap();
        assert!(matches!(budget.run(|| determinant(&rows)), Err(Error::Memory { .. })));
        assert!(matches!(budget.run(|| determinant_mod(&rows, 7)), Err(Error::Memory { .. })));
    }
}
