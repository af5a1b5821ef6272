//! What can be said of a problem before any counter runs: no paths, or infinitely many.

use super::{CellSet, Context, Problem};
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::Budget;

impl Problem<'_> {
    /// Why no path fits, if a quick look shows that.
    ///
    /// It fails if infinitely many do, or if cycles are asked for with a one-way step.
    pub(crate) fn verdict(&self, context: &Context<'_>) -> Result<Option<&'static str>> {
        let budget = context.budget();
        budget.check()?;
        if self.has(Feature::Cycles) {
            self.check_two_way(budget)?;
        }
        if let Some(reason) = self.obstacle(budget)? {
            return Ok(Some(reason));
        }
        if self.is_infinite(context)? {
            return Err(Error::Infinite);
        }
        Ok(None)
    }

    fn obstacle(&self, budget: &Budget) -> Result<Option<&'static str>> {
        let all_blocked = |cells: &[Pos]| !cells.iter().any(|&pos| self.is_passable(pos));
        let any_blocked = |cells: &[Pos]| {
            cells.iter().any(|&pos| !self.is_passable(pos) || !self.window().contains(pos))
        };
        Ok(Some(if self.lengths().is_empty() {
            "no length is allowed"
        } else if self.terrain().sealed || self.band().is_empty() {
            "no cell is passable"
        } else if self.listed_starts().is_some_and(all_blocked) {
            "no start is passable"
        } else if self.listed_ends().is_some_and(all_blocked) {
            "no end is passable"
        } else if self.window().area() == 0.0 {
            "the ends are out of reach"
        } else if any_blocked(self.waypoints()) || any_blocked(self.visiting()) {
            "a cell that must be visited is blocked or out of reach"
        } else if self.waypoints().len().max(self.visiting().len()).saturating_sub(1) as u64
            > self.lengths().limit()
        {
            "there are more cells to visit than a path has"
        } else if !self.parity_allows(budget)? {
            "the cells do not add up, by number or by their colours on a chessboard"
        } else {
            return Ok(None);
        }))
    }

    fn is_infinite(&self, context: &Context<'_>) -> Result<bool> {
        use Feature::{
            Ends, Length, PathTest, SelfAvoiding, Shortest, Starts, Visiting, Waypoints, Wrap,
        };
        // Whether a test on the path lets infinitely many through cannot be decided.
        if self.lengths().max().is_some()
            || self.has_any(&[SelfAvoiding, Shortest, PathTest])
            || self.is_acyclic()
        {
            return Ok(false);
        }

        // On an open board, orthogonal moves lead from any cell to any other, and back.
        let named = |set: &CellSet<'_>| set.is_all() || !set.named().is_empty();
        let is_open = self.has_only(&[Starts, Ends, Length, Waypoints, Visiting, Wrap])
            && self.window().area() > 1.0;
        if is_open
            && self.has_orthogonal_moves()
            && named(&self.spec.starts)
            && named(&self.spec.ends)
        {
            return Ok(true);
        }
        Ok(self.is_seen_to_pace(context.budget())?
            || self.walks(context)?.lengths().max().is_none())
    }

    fn check_two_way(&self, budget: &Budget) -> Result<()> {
        if self.has_symmetric_offsets() && !self.has(Feature::StepRule) {
            return Ok(());
        }
        let (mut there, mut back) = (self.stepper(budget), self.stepper(budget));
        self.terrain().scan_all(budget, |from| {
            for &to in there.landings(from)? {
                let is_step = self.is_passable(to) && self.allows_step(from, to);
                if is_step
                    && !(back.landings(to)?.binary_search(&from).is_ok()
                        && self.allows_step(to, from))
                {
                    return Err(Error::OneWayStep { from, to });
                }
            }
            Ok(true)
        })
    }
}
