//! The automaton of a rule.

use crate::error::Result;
use crate::geometry::{Pos, Step};

/// Stands for `None` in a list of states.
pub(crate) const DEAD: u32 = u32::MAX;

/// A deterministic automaton at work, which numbers its states as it reaches them. `None` is the state
/// from which nothing is accepted.
///
/// A step with no direction is no move: it is the jump between two paths of a family, or the arrival
/// on a first cell.
pub(crate) trait Dfa: Send {
    /// The state on a path's first cell. By default, that after arriving there in state 0.
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.step(0, Step::new(pos, pos, None))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>>;

    /// Whether a path may end in this state.
    fn accepts(&mut self, _state: u32) -> Result<bool> {
        Ok(true)
    }

    /// Whether it accepts a cycle that is back on its first cell, which it left by `first`.
    fn closes(&mut self, state: u32, _first: Step) -> Result<bool> {
        self.accepts(state)
    }

    /// What a step costs, in the state before it.
    fn cost(&self, _state: u32, _step: Step) -> u64 {
        0
    }

    /// If paths are counted by this automaton's last state, the number of the state's key.
    fn key(&mut self, _state: u32) -> Result<Option<u32>> {
        Ok(None)
    }

    /// Takes one step from each of `states`. Each automaton has its own copy of this loop.
    fn step_all(&mut self, states: &[u32], step: Step, next: &mut [u32]) -> Result<()> {
        for (&state, next) in states.iter().zip(next) {
            *next = self.step(state, step)?.unwrap_or(DEAD);
        }
        Ok(())
    }

    /// Takes each of `steps`, which leave one cell, from one state, and gives the next state and the cost.
    fn fan_out(&mut self, state: u32, steps: &[Step], outcomes: &mut [(u32, u64)]) -> Result<()> {
        for (&step, outcome) in steps.iter().zip(outcomes) {
            let next = self.step(state, step)?;
            *outcome = next.map_or((DEAD, 0), |next| (next, self.cost(state, step)));
        }
        Ok(())
    }
}
