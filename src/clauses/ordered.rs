//! The solutions in dictionary order, where they are too many to find them all first.
//!
//! The least solution so far is the next, unless another agrees with it up to some decision and there takes
//! an earlier choice. The solver is asked for each such place in turn, with the decisions before it assumed.

use std::cmp::Ordering;

use super::solutions::{Decision, Solutions};
use super::store::Store;
use crate::counter::Listing;
use crate::error::Result;
use crate::geometry::Pos;

pub(super) struct Ordered<'a> {
    /// `None` once the store has all that are left.
    solutions: Option<Solutions<'a>>,
    /// Those that have been found, and are still to come. The least is the last.
    store: Store,
    /// No solution that is still unknown turns off earlier from these decisions.
    settled: Vec<Decision>,
    path: Vec<Pos>,
}

impl<'a> Ordered<'a> {
    /// The `solutions` are those that are not in the store.
    pub(super) fn new(solutions: Option<Solutions<'a>>, mut store: Store) -> Self {
        store.sort_descending();
        Self { solutions, store, settled: Vec::new(), path: Vec::new() }
    }

    /// A solution that comes before all in the store, if there is one.
    fn earlier(&mut self) -> Result<Option<Vec<Pos>>> {
        let Some(solutions) = &mut self.solutions else { return Ok(None) };
        let Some(least) = self.store.paths().last() else { return solutions.next() };
        let decisions = solutions.decisions(least);
        let shared =
            self.settled.iter().zip(&decisions).take_while(|(one, other)| one == other).count();
        self.settled.truncate(shared);
        let mut assumed = Vec::new();
        for (place, &decision) in decisions.iter().enumerate() {
            let is_open = solutions.encoding.formula.known(decision.lit) != Some(false);
            if place >= shared && is_open && !decision.holds {
                assumed.push(decision.lit);
                if let Some(earlier) = solutions.next_where(&assumed)? {
                    return Ok(Some(earlier));
                }
                assumed.pop();
            }
            self.settled.extend((place >= shared).then_some(decision));
            assumed.push(decision.lit ^ !decision.holds);
        }
        Ok(None)
    }
}

impl Listing for Ordered<'_> {
    fn advance(&mut self) -> Result<bool> {
        while let Some(earlier) = self.earlier()? {
            debug_assert!(
                self.store
                    .paths()
                    .last()
                    .is_none_or(|least| self.store.order(&earlier, least) == Ordering::Less)
            );
            self.store.push(earlier)?;
        }
        Ok(self.store.pop().map(|path| self.path = path).is_some())
    }

    fn path(&self) -> &[Pos] {
        &self.path
    }
}
