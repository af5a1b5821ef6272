//! Turning a job's keyed counts into maps and grids, within the memory limit.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::error::Result;
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::limits::{self, Buffer, tick};
use crate::numbers::{Counts, Numbers, add_mod, from_words, reduced, significant};
use crate::problem::{Terrain, Window};

/// How counts are handed out: exactly, or as residues.
pub(crate) trait Output: Copy {
    type Number: Clone + Zero;

    fn modulus(self) -> Option<u64>;
    fn convert(self, count: BigUint) -> Self::Number;
    fn add(self, sum: &mut Self::Number, count: BigUint);
    /// A counter of a table that has this modulus.
    fn read(self, words: &[u64]) -> Self::Number;
}

#[derive(Clone, Copy)]
pub(crate) struct Exact;

impl Output for Exact {
    type Number = BigUint;

    fn modulus(self) -> Option<u64> {
        None
    }

    fn convert(self, count: BigUint) -> BigUint {
        count
    }

    fn read(self, words: &[u64]) -> BigUint {
        from_words(significant(words))
    }

    fn add(self, sum: &mut BigUint, count: BigUint) {
        if sum.is_zero() { *sum = count } else { *sum += count }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Modulo(pub(crate) u64);

impl Output for Modulo {
    type Number = u64;

    fn modulus(self) -> Option<u64> {
        Some(self.0)
    }

    fn convert(self, count: BigUint) -> u64 {
        reduced(count, self.modulus()).iter_u64_digits().next().unwrap_or(0)
    }

    #[inline]
    fn read(self, words: &[u64]) -> u64 {
        words[0]
    }

    fn add(self, sum: &mut u64, count: BigUint) {
        *sum = add_mod(*sum, self.convert(count), self.0);
    }
}

/// The sum for each key, unless it is 0.
pub(crate) fn map_of<K: Ord + Copy, O: Output>(
    mut counts: Numbers<K>,
    output: O,
) -> Result<BTreeMap<K, O::Number>> {
    /// A map is collected through a list, which is sorted in a copy, and its nodes have some room.
    const COPIES: usize = 4;
    let _held =
        limits::reserve(counts.len() as u128 * (COPIES * size_of::<(K, O::Number)>()) as u128)?;
    counts.add_up();
    let sums = counts.drain().map(|(key, count)| (key, output.convert(count)));
    sums.filter(|(_, sum)| !sum.is_zero()).map(|entry| tick(16).map(|()| entry)).collect()
}

/// A grid of `blank` values, into which `fill` puts what `entries` has counted. A grid that cannot fit
/// is refused before any counting.
pub(crate) fn grid_of<N: Clone, E>(
    board: &Terrain<'_>,
    blank: N,
    entries: impl FnOnce() -> Result<E>,
    fill: impl FnOnce(E, &mut Cells<'_, '_, N>) -> Result<()>,
) -> Result<Grid<N>> {
    let cells = board.rows as u128 * board.cols as u128;
    limits::afford(cells.saturating_mul(size_of::<N>() as u128))?;
    let entries = entries()?;
    let mut cells =
        Cells { values: Buffer::filled(board.rows.saturating_mul(board.cols), blank)?, board };
    fill(entries, &mut cells)?;
    Grid::from_vec(board.rows, board.cols, cells.values.into_vec())
}

/// A grid that is being filled.
pub(crate) struct Cells<'t, 'a, N> {
    values: Buffer<N>,
    board: &'t Terrain<'a>,
}

impl<N> Cells<'_, '_, N> {
    pub(crate) fn at(&mut self, pos: Pos) -> Result<&mut N> {
        tick(4)?;
        self.board.check("a counter's cell", &[pos])?;
        Ok(&mut self.values[pos.row * self.board.cols + pos.col])
    }
}

/// A count for each cell, as a job has them.
pub(crate) enum CellCounts {
    Listed(Numbers<Pos>),
    /// Those of a window's first cells, row by row.
    Dense(Counts, Window),
}

impl CellCounts {
    pub(crate) fn write<O: Output>(
        self,
        cells: &mut Cells<'_, '_, O::Number>,
        output: O,
    ) -> Result<()> {
        let (counts, window) = match self {
            Self::Dense(counts, window) => (counts, window),
            Self::Listed(mut counts) => {
                return counts
                    .drain()
                    .try_for_each(|(pos, count)| cells.at(pos).map(|sum| output.add(sum, count)));
            }
        };
        // Long numbers are copied.
        let _held = limits::reserve(counts.len() as u128 * (8 * counts.width() - 8) as u128)?;
        for first in (0..counts.len()).step_by(window.width().max(1)) {
            let (pos, len) = (window.cell(first), window.width().min(counts.len() - first));
            tick(len * counts.width())?;
            let row = &mut cells.values[pos.row * cells.board.cols + pos.col..][..len];
            (first..).zip(row).for_each(|(cell, number)| *number = output.read(counts.words(cell)));
        }
        Ok(())
    }
}
