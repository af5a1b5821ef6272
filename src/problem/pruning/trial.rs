//! Settling questions about a vast board by looking only near the starts.

use crate::error::{ErrorKind, Result};
use crate::feature::Feature;
use crate::geometry::Offset;
use crate::limits::Budget;
use crate::problem::{CellSet, MoveSet, Objective, Problem, Spec};

/// A window of more cells than this is too large to search whole without a try at something less.
const LARGE: f64 = (1 << 24) as f64;

/// The most bytes that a trial may take.
const TRIAL_MEMORY: usize = 512 << 20;

impl Problem<'_> {
    /// A problem with the same paths, and a smaller window or simpler moves if it finds one.
    /// With `keep_moves`, a small board keeps them, for the sake of a counter that was forced.
    pub(crate) fn narrowed(self, keep_moves: bool, budget: &Budget) -> Result<Self> {
        if self.spec.objectives.first() != Some(&Objective::Steps) {
            return Ok(self);
        }
        let is_large = self.window.area() > LARGE;
        let mut narrower = self.straight_on().filter(|_| is_large || !keep_moves);
        if narrower.is_none() && is_large && self.listed_starts().is_some() {
            // If any path fits a bound on the length, then all the shortest do.
            narrower = Self::bounded_with_paths(&self.spec, budget)?;
        }
        Ok(narrower.unwrap_or(self))
    }

    /// Whether a large board has a path that can step back and forth as often as it likes.
    pub(in crate::problem) fn is_seen_to_pace(&self, budget: &Budget) -> Result<bool> {
        use Feature::{Avoid, Band, Ends, Length, Starts, Visiting, Walls, Waypoints, Wrap};
        let is_free =
            self.has_only(&[Starts, Ends, Walls, Avoid, Band, Length, Wrap, Waypoints, Visiting]);
        if !is_free || !self.has_symmetric_offsets() || self.window.area() <= LARGE {
            return Ok(false);
        }
        let mut starts = CellSet::default();
        self.terrain().scan(&self.window, &self.spec.starts, budget, |pos| {
            starts.add_named([pos]);
            Ok(starts.named().len() < 16)
        })?;
        let some_steps = Spec { starts, lengths: (1..).into(), ..self.spec.clone() };
        Ok(!some_steps.starts.is_all() && Self::bounded_with_paths(&some_steps, budget)?.is_some())
    }

    /// The problem of `spec` under the first of some rising bounds on the length that a path fits,
    /// unless the search for one grows too large.
    fn bounded_with_paths<'a>(spec: &Spec<'a>, budget: &Budget) -> Result<Option<Problem<'a>>> {
        let _withheld = budget.reserve(budget.available().saturating_sub(TRIAL_MEMORY) as u128)?;
        let bounds = (4..20).map(|power| spec.lengths.min().saturating_add(1 << power));
        for bound in bounds.take_while(|&bound| bound < spec.lengths.limit()) {
            let trial =
                Problem::simplified(Spec { lengths: spec.lengths.and(..=bound), ..spec.clone() });
            match trial.exact_walks(budget) {
                Ok(Some(walks))
                    if walks.graph().least_length(walks.lengths(), budget)?.is_some() =>
                {
                    return Ok(Some(trial));
                }
                Ok(Some(_)) => {}
                Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
                _ => break,
            }
        }
        Ok(None)
    }

    /// On an open board, the shortest orthogonal paths between two cells never step away.
    fn straight_on(&self) -> Option<Self> {
        use Feature::{Ends, Length, SelfAvoiding, Shortest, Starts};
        let (start, end) = self.only_ends().ok()?;
        let is_open = self.has_only(&[Starts, Ends, Length, Shortest, SelfAvoiding])
            && self.lengths().min() == 0;
        let towards = |from: usize, to: usize| if to < from { -1 } else { 1 };
        let mut moves = [
            Offset::new(0, towards(start.col, end.col)),
            Offset::new(towards(start.row, end.row), 0),
        ];
        moves.sort_unstable();
        (is_open && self.is_orthogonal()).then(|| {
            Self::simplified(Spec { moves: MoveSet::Uniform(moves.into()), ..self.spec.clone() })
        })
    }
}
