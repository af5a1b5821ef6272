//! A bound on turns as a table. Its automaton looks at nothing but the move, so a method can take it along
//! with the moves, and need not ask it at each step.

use super::{Automata, Form, Rule, RuleSet};
use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::Interner;

/// Paths begin in state 0. Any other is entered by one move only, which leads from it to itself.
pub(crate) struct TurnTable {
    /// For each state and move, the next state.
    pub(crate) next: Vec<Vec<Option<usize>>>,
    pub(crate) accepts: Vec<bool>,
}

impl TurnTable {
    /// About the states that it has for a range of turns by so many moves, if it is worth making.
    pub(crate) fn states(turns: Lengths, moves: usize) -> Option<usize> {
        let counts = turns.max().unwrap_or(turns.min());
        (counts < 256 && moves <= 16).then(|| 1 + moves * (counts as usize + 1))
    }

    /// Removes the bound from `rules`, if it `suits`. Otherwise the table has one state, and allows all.
    pub(crate) fn take_from(
        rules: &mut RuleSet<'_>,
        moves: &[Offset],
        suits: impl Fn(Lengths) -> bool,
    ) -> Result<Self> {
        let is_taken = |rule: &dyn Rule| match rule.form() {
            Some(Form::TurnCount(turns)) => {
                suits(turns) && Self::states(turns, moves.len()).is_some()
            }
            _ => false,
        };
        let mut automata = Automata::new(&rules.split_off(is_taken))?;
        let (mut states, mut next, mut accepts) = (Interner::new(), Vec::new(), Vec::new());
        let anywhere = Pos::default();
        states.intern(automata.start(anywhere)?.unwrap_or(0))?;
        while let Some(&state) = states.keys().get(next.len()) {
            let after = |&direction: &Offset| {
                let state = automata.step(state, Step::new(anywhere, anywhere, Some(direction)))?;
                state.map(|state| Ok(states.intern(state)?.0 as usize)).transpose()
            };
            next.push(moves.iter().map(after).collect::<Result<_>>()?);
            accepts.push(automata.accepts(state)?);
        }
        Ok(Self { next, accepts })
    }
}
