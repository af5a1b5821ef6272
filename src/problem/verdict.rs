//! What can be said of a problem before any counter runs: no paths, or infinitely many.

use super::{CellSet, Context, Lengths, Problem};
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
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

    /// Whether the length can agree with the colours of the ends, and for a Hamiltonian path with
    /// the number of cells of each colour.
    fn parity_allows(&self, budget: &Budget) -> Result<bool> {
        let alternates = self.alternates_colours();
        let has_colour = |set: &CellSet<'_>, wanted: usize| {
            set.listed().is_none_or(|cells| cells.iter().any(|&pos| colour(pos) == wanted))
        };
        let joins = |first: usize, last: usize| {
            has_colour(&self.spec.starts, first) && has_colour(&self.spec.ends, last)
        };
        let closed = self.has(Feature::Cycles);
        if !self.has(Feature::Hamiltonian) {
            return Ok(match self.lengths().exact().filter(|_| alternates) {
                Some(steps) if steps % 2 == 1 => !closed && (joins(0, 1) || joins(1, 0)),
                Some(_) => joins(0, 0) || joins(1, 1),
                None => true,
            });
        }
        let Some([even, odd]) = self.cells_by_colour(budget)? else {
            return Ok(true);
        };
        let Some(steps) = (even + odd).checked_sub(u128::from(!closed)) else {
            return Ok(false);
        };
        let fits = self.lengths().holds(steps);
        let majority = usize::from(odd > even);
        Ok(fits
            && match even.abs_diff(odd) {
                _ if !alternates => true,
                0 => joins(0, 1) || joins(1, 0),
                1 => !closed && joins(majority, majority),
                _ => false,
            })
    }

    /// The passable cells of each colour, unless there are too many to look at.
    fn cells_by_colour(&self, budget: &Budget) -> Result<Option<[u128; 2]>> {
        const MOST_SCANNED: u128 = 1 << 26;
        let area = self.rows() as u128 * self.cols() as u128;
        if !self.has_any(&[Feature::Walls, Feature::Band]) {
            let mut cells = [area.div_ceil(2), area / 2];
            self.avoided().iter().for_each(|&pos| cells[colour(pos)] -= 1);
            return Ok(Some(cells));
        }
        if area > MOST_SCANNED {
            return Ok(None);
        }
        let mut cells = [0, 0];
        self.terrain().scan_all(budget, |pos| {
            cells[colour(pos)] += 1;
            Ok(true)
        })?;
        Ok(Some(cells))
    }

    fn is_infinite(&self, context: &Context<'_>) -> Result<bool> {
        use Feature::{
            Ends, Length, PathTest, SelfAvoiding, Shortest, Starts, Visiting, Waypoints, Wrap,
        };
        // Whether a test on the path lets infinitely many through cannot be decided.
        if self.lengths().max().is_some()
            || self.has_any(&[SelfAvoiding, PathTest])
            || self.is_acyclic()
        {
            return Ok(false);
        }
        if self.has(Shortest) && !self.has(Feature::Cheapest) {
            return Ok(false);
        }
        // On an open board, orthogonal moves lead from any cell to any other, and back.
        let roams = |offsets: &[Offset]| {
            [(-1, 0), (0, -1), (0, 1), (1, 0)].iter().all(|step| offsets.contains(&step.into()))
        };
        let named = |set: &CellSet<'_>| set.is_all() || !set.named().is_empty();
        let is_open = self.has_only(&[Starts, Ends, Length, Waypoints, Visiting, Wrap])
            && self.window().area() > 1.0;
        if is_open
            && self.offsets().is_some_and(roams)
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

    /// The lengths that are allowed, given that a Hamiltonian path has `cells` cells.
    pub(crate) fn lengths_over(&self, cells: usize) -> Lengths {
        match (self.has(Feature::Hamiltonian), self.has(Feature::Cycles)) {
            (false, _) => self.lengths(),
            (true, true) => self.lengths().and(cells as u64),
            (true, false) => self.lengths().and(Lengths::from(cells as u64).cells_to_steps()),
        }
    }
}

fn colour(pos: Pos) -> usize {
    (pos.row ^ pos.col) & 1
}
