//! What the moves and the named cells say of the number of steps, without a look at any cell.

use super::reach::window_of;
use super::{Problem, Revisits};
use crate::feature::Feature;
use crate::geometry::{Axis, Offset, Pos, Reach};

impl Problem<'_> {
    /// The least that the steps of a path or a family gain in all, if its ends are listed.
    fn least_gain(&self, axis: Axis) -> Option<i128> {
        let place = |&pos: &Pos| axis.place(pos);
        if self.has(Feature::Family) {
            return Some(self.pairs().iter().map(|(start, end)| place(end) - place(start)).sum());
        }
        let (starts, ends) = self.listed_starts().zip(self.listed_ends())?;
        Some(ends.iter().map(place).min()? - starts.iter().map(place).max()?)
    }

    /// The number of steps that every path has, if the moves all gain the same along some axis.
    pub(crate) fn forced_length(&self) -> Option<u128> {
        if !self.has(Feature::Family) {
            self.only_ends().ok()?;
        }
        let (axis, gain) = Axis::of_equal_gain(self.plain_offsets()?)?;
        Some((self.least_gain(axis)? / gain).unsigned_abs())
    }

    /// The plain offsets without those that waste so much that no path could still end in time.
    pub(crate) fn offsets_in_time(&self) -> Option<Vec<Offset>> {
        let most = self.lengths().max().filter(|&most| most / 2 <= self.fewest_steps())?;
        let mut offsets = self.plain_offsets()?.to_vec();
        for axis in Axis::compass() {
            let best = offsets.iter().map(|&it| axis.gain(it)).max()?.max(0);
            let slack = best.saturating_mul(most.into()).saturating_sub(self.least_gain(axis)?);
            offsets.retain(|&it| best - axis.gain(it) <= slack);
        }
        Some(offsets)
    }

    /// A number of steps that every path has at least, whatever the lengths allow.
    pub(crate) fn fewest_steps(&self) -> u64 {
        /// More pairs of cells than this are not looked at.
        const MOST_PAIRS: usize = 1 << 10;
        let of_loops = self.loops().min().saturating_mul(3);
        let Some(reach) = self.spec.bounding_offsets().map(Reach::of) else { return of_loops };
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
        legs.chain(pairs).fold(of_loops, u64::saturating_add)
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
        Axis::compass().into_iter().filter(advances).map(span).min().unwrap_or(height * width)
    }
}
