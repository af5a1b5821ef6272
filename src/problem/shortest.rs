//! Shortest paths on a board that is too large to search whole.

use super::{MoveSet, Objective, Problem, Spec};
use crate::error::{ErrorKind, Result};
use crate::feature::Feature;
use crate::geometry::Offset;
use crate::limits::Budget;

/// A window of more cells than this is worth narrowing.
const LARGE: f64 = (1 << 24) as f64;
/// The most cells of a window in which paths are looked for on trial.
const LARGEST_TRIAL: f64 = (1 << 20) as f64;

impl Problem<'_> {
    /// A problem with the same paths, and a smaller window or simpler moves if it finds one.
    pub(crate) fn narrowed(self, budget: &Budget) -> Result<Self> {
        if self.spec.objectives.first() != Some(&Objective::Steps) || self.window.area() <= LARGE {
            return Ok(self);
        }
        if let Some(problem) = self.straight_on() {
            return Ok(problem);
        }
        // If any path fits a bound on the length, then all the shortest do.
        for bound in
            (4..20).map(|power| 1 << power).take_while(|&bound| bound < self.lengths().limit())
        {
            let trial = Self::simplified(Spec {
                lengths: self.lengths().and(..=bound),
                ..self.spec.clone()
            });
            if trial.window.area() > LARGEST_TRIAL {
                break;
            }
            match trial.exact_walks(budget) {
                Ok(Some(walks)) if !walks.graph().is_empty() => return Ok(trial),
                Ok(Some(_)) => {}
                Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
                _ => break,
            }
        }
        Ok(self)
    }

    /// On an open board, the shortest orthogonal paths between two cells never step away.
    fn straight_on(&self) -> Option<Self> {
        use Feature::{Ends, Length, SelfAvoiding, Shortest, Starts};
        let (start, end) = (self.only_start()?, self.only_end()?);
        let is_open = self.has_only(&[Starts, Ends, Length, Shortest, SelfAvoiding])
            && self.lengths().min() == 0;
        let towards = |from: usize, to: usize| if to < from { -1 } else { 1 };
        let mut moves = [
            Offset::new(0, towards(start.col, end.col)),
            Offset::new(towards(start.row, end.row), 0),
        ];
        moves.sort_unstable();
        (is_open && self.offsets()? == [(-1, 0), (0, -1), (0, 1), (1, 0)]).then(|| {
            Self::simplified(Spec { moves: MoveSet::Uniform(moves.into()), ..self.spec.clone() })
        })
    }
}
