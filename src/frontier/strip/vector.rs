//! The counts of a layer, and the ways to multiply them by a power of a column's matrix.

use num_bigint::BigUint;

use super::transfer::SparseProduct;
use crate::arith::nth_term;
use crate::error::Result;
use crate::frontier::hashed::CLOSED;
use crate::limits;
use crate::numbers::Counts;

/// A count for each state.
#[derive(Debug)]
pub(super) struct Vector {
    pub(super) counts: Counts,
    modulus: Option<u64>,
}

impl Vector {
    /// `len` zeros.
    pub(super) fn new(len: usize, modulus: Option<u64>) -> Result<Self> {
        Ok(Self { counts: Counts::new(len, modulus)?, modulus })
    }

    pub(super) fn apply(&mut self, matrix: &SparseProduct) -> Result<()> {
        matrix.apply(&mut self.counts)
    }

    /// Applies `matrix` so many `times`, and shows the counts to `watch` before each.
    pub(super) fn step(
        &mut self,
        matrix: &SparseProduct,
        times: u64,
        mut watch: impl FnMut(&Counts) -> Result<()>,
    ) -> Result<()> {
        for done in 0..times {
            watch(&self.counts)?;
            self.apply(matrix)?;
            limits::progress(done as f64 / times as f64)?;
        }
        Ok(())
    }

    /// Applies `matrix` so many `times`, by the recurrence of each state's count.
    pub(super) fn jump(&mut self, matrix: &SparseProduct, times: u64) -> Result<()> {
        let order = self.counts.len();
        let mut table = Counts::new(order.saturating_mul(2 * order), self.modulus)?;
        let mut row = 0;
        limits::stage(0.0, 0.1, || {
            self.step(matrix, 2 * order as u64, |counts| {
                row += order;
                (0..order).try_for_each(|state| table.add(row - order + state, counts.words(state)))
            })
        })?;
        self.counts = Counts::new(order, self.modulus)?;
        for state in 0..order {
            let share = |states: usize| 0.1 + 0.9 * states as f64 / order as f64;
            let places = (state..table.len()).step_by(order);
            let count = limits::stage(share(state), share(state + 1), || {
                self.far_term(&table, places, times)
            })?;
            if count != BigUint::ZERO {
                self.counts.add(state, &count.to_u64_digits())?;
            }
        }
        Ok(())
    }

    /// The tours that have closed after `matrix` so many `times` and then `rest`, by their recurrence.
    pub(super) fn tours_after(
        mut self,
        matrix: &SparseProduct,
        times: u64,
        rest: &SparseProduct,
    ) -> Result<BigUint> {
        let order = self.counts.len();
        let mut terms = Counts::new(0, self.modulus)?;
        let mut copy = Self::new(0, self.modulus)?;
        limits::stage(0.0, 0.5, || {
            self.step(matrix, 2 * order as u64, |counts| {
                copy.counts.copy_from(counts)?;
                copy.apply(rest)?;
                terms.push_zero()?;
                terms.add(terms.len() - 1, copy.counts.words(CLOSED as usize))
            })
        })?;
        limits::stage(0.5, 1.0, || self.far_term(&terms, 0..terms.len(), times))
    }

    /// The term at `index` of the sequence that begins at these `places` of `table`.
    fn far_term(
        &self,
        table: &Counts,
        places: impl ExactSizeIterator<Item = usize>,
        index: u64,
    ) -> Result<BigUint> {
        let term_bytes = size_of::<BigUint>() + 8 * table.width();
        let _held = limits::reserve(places.len() as u128 * term_bytes as u128)?;
        let terms: Vec<_> = places.map(|place| table.get(place)).collect();
        nth_term(&terms, index, self.modulus)
    }
}
