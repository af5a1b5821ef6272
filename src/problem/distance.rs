//! What the moves and the named cells say of the number of steps, without a look at any cell.

use super::reach::window_of;
use super::{Problem, Revisits};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos, Reach};

/// A linear measure of how far along a cell is: its row and its column, times these.
#[derive(Clone, Copy)]
struct Axis([i64; 2]);

impl Axis {
    /// The eight points of the compass.
    fn all() -> [Self; 8] {
        Offset::KING.map(|it| Self([it.row as i64, it.col as i64]))
    }

    fn of(self, row: i128, col: i128) -> i128 {
        i128::from(self.0[0]) * row + i128::from(self.0[1]) * col
    }

    fn gain(self, offset: Offset) -> i128 {
        self.of(offset.row as i128, offset.col as i128)
    }

    fn place(self, pos: Pos) -> i128 {
        self.of(pos.row as i128, pos.col as i128)
    }

    /// The least that the steps of a path or a family gain in all, if its ends are listed.
    fn least_gain(self, problem: &Problem<'_>) -> Option<i128> {
        if problem.has(Feature::Family) {
            return Some(
                problem.pairs().iter().map(|it| self.place(it.1) - self.place(it.0)).sum(),
            );
        }
        let (starts, ends) = problem.listed_starts().zip(problem.listed_ends())?;
        let place = |&pos: &Pos| self.place(pos);
        Some(ends.iter().map(place).min()? - starts.iter().map(place).max()?)
    }
}

impl Problem<'_> {
    /// The number of steps that every path has, if the moves all gain the same along some axis.
    pub(crate) fn forced_length(&self) -> Option<u128> {
        if !self.has(Feature::Family) {
            self.only_ends().ok()?;
        }
        let &[first, second, ref rest @ ..] = self.plain_offsets()? else { return None };
        let gap =
            |one: isize, other: isize| i32::try_from(one.checked_sub(other)?).ok().map(i64::from);
        let axis = Axis([gap(second.col, first.col)?, gap(first.row, second.row)?]);
        let gain = axis.gain(first);
        (gain != 0 && rest.iter().all(|&it| axis.gain(it) == gain))
            .then(|| Some((axis.least_gain(self)? / gain).unsigned_abs()))?
    }

    /// The plain offsets without those that waste so much that no path could still end in time.
    pub(crate) fn offsets_in_time(&self) -> Option<Vec<Offset>> {
        let most = self.lengths().max().filter(|&most| most / 2 <= self.fewest_steps())?;
        let mut offsets = self.plain_offsets()?.to_vec();
        for axis in Axis::all() {
            let best = offsets.iter().map(|&it| axis.gain(it)).max()?.max(0);
            let slack = best.saturating_mul(most.into()).saturating_sub(axis.least_gain(self)?);
            offsets.retain(|&it| best - axis.gain(it) <= slack);
        }
        Some(offsets)
    }

    /// A number of steps that every path has at least, whatever the lengths allow.
    pub(crate) fn fewest_steps(&self) -> u64 {
        /// More pairs of cells than this are not looked at.
        const MOST_PAIRS: usize = 1 << 10;
        let Some(reach) = self.spec.bounding_offsets().map(Reach::of) else {
            return self.loops().min().saturating_mul(3);
        };
        let between = |one: &Pos, other: &Pos| {
            reach.fewest_steps(
                one.row.abs_diff(other.row) as u64,
                one.col.abs_diff(other.col) as u64,
            )
        };
        let leg = |from: Option<&[Pos]>, to: Option<&[Pos]>| {
            let (from, to) =
                from.zip(to).filter(|it| it.0.len() <= MOST_PAIRS / it.1.len().max(1))?;
            from.iter().flat_map(|one| to.iter().map(move |other| between(one, other))).min()
        };
        let waypoints = || self.waypoints().chunks(1).map(Some);
        let firsts = [self.listed_starts()].into_iter().chain(waypoints());
        let legs =
            firsts.zip(waypoints().chain([self.listed_ends()])).filter_map(|it| leg(it.0, it.1));
        let pairs = self.pairs().iter().map(|(start, end)| between(start, end));
        legs.chain(pairs).fold(self.loops().min().saturating_mul(3), u64::saturating_add)
    }

    /// A number of steps that no path passes, whatever the lengths allow, or `u128::MAX`.
    pub(crate) fn most_steps(&self) -> u128 {
        if !self.is_acyclic() || self.has(Feature::Family) {
            let cells = self.rows() as u128 * self.cols() as u128;
            return match self.spec.revisits {
                Revisits::Allowed => u128::MAX,
                Revisits::Trail => {
                    cells.saturating_mul(self.offsets().map_or(cells, |it| it.len() as u128))
                }
                Revisits::SelfAvoiding | Revisits::Hamiltonian => cells,
            };
        }
        let window = window_of(&self.spec, u64::MAX);
        let (height, width) = (window.height() as u128, window.width() as u128);
        let offsets = self.units().unwrap_or_default();
        let advances = |axis: &Axis| offsets.iter().all(|&offset| axis.gain(offset) > 0);
        let span = |Axis([row, col])| u128::from(row != 0) * height + u128::from(col != 0) * width;
        Axis::all().into_iter().filter(advances).map(span).min().unwrap_or(height * width)
    }
}
