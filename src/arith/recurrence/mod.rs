//! Far terms and the generating function of a sequence that obeys a linear recurrence, from its
//! first terms.
//!
//! Such a sequence is the power series of a fraction `P/Q` with `Q(0) = 1`. Its *order* is the
//! least `L` with `deg Q ≤ L` and `deg P < L`. If two fractions of order at most `L` share `2L`
//! terms, then `PQ' - P'Q` has degree below `2L` and is a multiple of `x^2L`, so they are equal.
//! That holds over any commutative ring, so nothing here is left to chance.

mod exact;
mod reeds_sloane;

use num_bigint::BigUint;

use super::{Convolver, Cost, by_prime_powers, prime_powers, residues};
use crate::error::Result;
use crate::kernels::ntt::Product;
use crate::limits::{self, Buffer};
use crate::numbers::{Modulus, reduced};
pub(crate) use exact::{fraction, power_of_linear};
use reeds_sloane::shortest_denominator;

/// The term at `index`, from 0, of a sequence that obeys a monic integer recurrence of order at
/// most `terms.len() / 2`, such as the counts of walks on a graph with that many nodes.
///
/// With a modulus, which is not 0, the terms may be residues.
pub(crate) fn nth_term(terms: &[BigUint], index: u64, modulus: Option<u64>) -> Result<BigUint> {
    if let Some(term) = usize::try_from(index).ok().and_then(|at| terms.get(at)) {
        return Ok(reduced(term.clone(), modulus));
    }
    let Some(modulus) = modulus else {
        return exact::nth_term(terms, index);
    };
    by_prime_powers(modulus, |part| {
        let residues = residues(terms.iter(), part.modulus)?;
        let denominator = limits::stage(0.0, 0.5, || shortest_denominator(&residues, part))?;
        limits::stage(0.5, 1.0, || jump(&residues, denominator, index, part.modulus))
            .map(Into::into)
    })
}

/// What [`nth_term`] costs, given twice `order` terms that grow by `bits_per_term`.
/// The growth matters only without a modulus.
pub(crate) fn nth_term_cost(
    order: f64,
    index: u64,
    bits_per_term: f64,
    modulus: Option<u64>,
) -> Cost {
    let Some(modulus) = modulus else {
        return exact::cost(order, index, bits_per_term);
    };
    let halvings = (index as f64 + 2.0).log2();
    let costs = prime_powers(modulus).into_iter().map(|part| {
        let (exponent, each) =
            (f64::from(part.exponent), Convolver::cost(2.0 * order + 1.0, part.modulus.get()));
        Cost {
            nanoseconds: exponent * reeds_sloane::nanoseconds(order)
                + 0.7 * halvings * each.nanoseconds,
            bytes: order * (48.0 + 32.0 * exponent) + each.bytes,
        }
    });
    costs.fold(Cost::default(), Cost::then)
}

/// The term at `index`, by Bostan and Mori's method.
///
/// Multiplying `P` and `Q` by `Q(-x)` makes the denominator even. So the terms at odd indices are
/// again the series of a fraction of the same order, in which the index is halved.
fn jump(terms: &[u64], mut denominator: Buffer<u64>, index: u64, modulus: Modulus) -> Result<u64> {
    let order = denominator.len() - 1;
    if order == 0 {
        return Ok(0);
    }
    // Walks on a bipartite graph have an even denominator from the start, and the order halves.
    if order > 1 && denominator.iter().skip(1).step_by(2).all(|&odd| odd == 0) {
        let every_other = |list: &[u64]| Buffer::collect(list.iter().copied().step_by(2));
        let mut halved = every_other(&denominator)?;
        halved.resize(order.div_ceil(2) + 1, 0)?;
        let terms = every_other(&terms[(index % 2) as usize..])?;
        return jump(&terms, halved, index / 2, modulus);
    }
    let mut convolver = Convolver::new(2 * order + 1, modulus)?;
    convolver.multiply(Product::Plain, &terms[..order], &denominator)?;
    let mut numerator = Buffer::collect((0..order).map(|at| convolver.coefficient(at)).chain([0]))?;
    let bits = u64::BITS - index.leading_zeros();
    for bit in 0..bits {
        let rest = index >> bit;
        if rest.is_multiple_of(2) {
            // Multiplying by x makes the even terms odd.
            numerator.copy_within(..order, 1);
            numerator[0] = 0;
        }
        // Powers beyond the one that is sought no longer matter.
        let len = (rest | 1).min(order as u64) as usize + 1;
        convolver.multiply(Product::Mirrored, &numerator[..len], &denominator[..len])?;
        for (power, (top, bottom)) in numerator[..len].iter_mut().zip(&mut *denominator).enumerate()
        {
            *bottom = convolver.coefficient(2 * power);
            *top = convolver.coefficient(2 * power + 1);
        }
        limits::progress(f64::from(bit) / f64::from(bits))?;
    }
    Ok(numerator[0])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::error::Error;
    use crate::numbers::fixtures::{self, MODULI, graphs, moduli, seeded, walks};

    proptest! {
        #![proptest_config(seeded(1500))]

        #[test]
        fn far_terms_match_stepping(edges in graphs(), index in 0..70usize, modulus in moduli()) {
            let terms = walks(&edges, 70);
            let first = &terms[..2 * edges.len()];
            prop_assert_eq!(&nth_term(first, index as u64, None)?, &terms[index]);
            let residues: Vec<_> = first.iter().map(|term| term % modulus).collect();
            let residue = nth_term(&residues, index as u64, Some(modulus))?;
            prop_assert_eq!(residue, &terms[index] % modulus);
        }
    }

    #[test]
    fn long_recurrences_match_stepping() {
        for (order, value) in [128, 255, 300].into_iter().flat_map(|n| MODULI.map(|m| (n, m))) {
            let modulus = Modulus::new(value);
            let random = |seed| fixtures::residues(seed, order, value);
            let (factors, mut terms) = (random(1), random(2));
            while terms.len() < 2600 {
                terms.push(modulus.cross(&factors, &terms));
            }
            let mut denominator = vec![modulus.one()];
            denominator.extend(factors.iter().map(|&factor| modulus.neg(factor)));
            for index in [2047, 2048, 2598] {
                let denominator = Buffer::collect(denominator.iter().copied()).unwrap();
                assert_eq!(jump(&terms, denominator, index as u64, modulus), Ok(terms[index]));
            }
        }
    }

    #[test]
    fn fibonacci_numbers_far_out() {
        let terms = [0u32, 1, 1, 2].map(BigUint::from);
        let residue = nth_term(&terms, 10u64.pow(18), Some(1_000_000_007));
        assert_eq!(residue, Ok(209_783_453u32.into()));
        let exact = nth_term(&terms, 1_000_000, None).unwrap();
        assert_eq!((exact.bits(), exact % 100_000u32), (694_241, 46_875u32.into()));
        let Err(Error::Memory { needed, .. }) = nth_term(&terms, u64::MAX, None) else {
            panic!("the term has 10^19 bits");
        };
        assert!(needed > 1 << 60);
    }

    #[test]
    fn slow_growth_is_exact_at_any_index() {
        let terms: Vec<_> = (0..12u32).map(|n| BigUint::from(n.pow(3) + n % 2)).collect();
        let term = nth_term(&terms, u64::MAX, None);
        assert_eq!(term, Ok(BigUint::from(u64::MAX).pow(3) + 1u32));
    }
}
