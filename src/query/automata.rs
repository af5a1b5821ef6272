//! Running the user's automata over positions.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use super::closures::{cells_of, check_direction};
use crate::automaton::{Automaton, Cell};
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::grid::{Grid, View};
use crate::rules::{Dfa, Rule, StateTable, Stepping, Trace, Tracer};

/// The rule of a user's automaton, with its [costs](Dfa::cost) and its [keys](Dfa::key).
pub(super) fn rule_of<'a, T: Sync, A: Automaton<T> + 'a>(
    grid: &'a Grid<T>,
    automaton: A,
    cost: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    key: impl Fn(&A::State) -> Result<Option<u32>> + Send + Sync + 'a,
) -> impl Rule + 'a {
    UserRule { grid: grid.view(), automaton, cost, key }
}

struct UserRule<'a, T, A, C, K> {
    grid: View<'a, T>,
    automaton: A,
    cost: C,
    key: K,
}

impl<T: Sync, A: Automaton<T>, C, K> Rule for UserRule<'_, T, A, C, K>
where
    C: Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync,
    K: Fn(&A::State) -> Result<Option<u32>> + Send + Sync,
{
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r,
    {
        Ok(Box::new(UserDfa { grid: self.grid, rule: self, states: StateTable::new() }))
    }

    /// Its automaton fails only on a step whose direction the user's code asks for.
    fn reads_directions(&self) -> bool {
        false
    }
}

struct UserDfa<'a, T, A: Automaton<T>, C, K> {
    grid: View<'a, T>,
    rule: Arc<UserRule<'a, T, A, C, K>>,
    states: StateTable<A::State>,
}

impl<T, A: Automaton<T>, C, K> UserDfa<'_, T, A, C, K>
where
    C: Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64,
{
    /// As [`check_direction`], for the automaton and its cost.
    #[inline(always)]
    fn check_direction(&self, state: u32, step: Step) -> Result<()> {
        if !step.is_ambiguous {
            return Ok(());
        }
        let ([from, to], UserRule { automaton, cost, .. }) =
            (cells_of(self.grid, step), &*self.rule);
        check_direction(step, to, |to| {
            if automaton.step(&self.states[state], from, to).is_some() {
                cost(&self.states[state], from, to);
            }
        })
    }
}

impl<T: Sync, A: Automaton<T>, C, K> Dfa for UserDfa<'_, T, A, C, K>
where
    C: Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync,
    K: Fn(&A::State) -> Result<Option<u32>> + Send + Sync,
{
    #[inline(always)]
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.states.number(self.rule.automaton.start(Cell::new(pos, self.grid.at(pos), None)))
    }

    #[inline(always)]
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.check_direction(state, step)?;
        let [from, to] = cells_of(self.grid, step);
        self.states.number(self.rule.automaton.step(&self.states[state], from, to))
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        let [from, to] = cells_of(self.grid, step);
        self.states.peek(state, |state| self.rule.automaton.step(state, from, to))
    }

    #[inline(always)]
    fn ignores_source(&self, state: u32, step: Step) -> bool {
        let ([from, to], state) = (cells_of(self.grid, step), self.states.at_a_glance(state));
        state.is_none_or(|it| {
            !to.is_source_used_by(from, |from, to| _ = self.rule.automaton.step(it, from, to))
        })
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        Ok(self.rule.automaton.accepts(&self.states[state]))
    }

    #[inline(always)]
    fn cost(&self, _: usize, state: u32, step: Step) -> u64 {
        let [from, to] = cells_of(self.grid, step);
        (self.rule.cost)(&self.states[state], from, to)
    }

    fn key(&mut self, state: u32) -> Result<Option<u32>> {
        (self.rule.key)(&self.states[state])
    }

    fn into_tracer<'r>(self: Box<Self>) -> Box<dyn Tracer + 'r>
    where
        Self: 'r,
    {
        Box::new(Trace::new(*self))
    }
}

/// The states themselves, with no numbers. No step is ambiguous.
impl<T: Sync, A: Automaton<T>, C: Send + Sync, K: Send + Sync> Stepping
    for UserDfa<'_, T, A, C, K>
{
    type State = Option<A::State>;

    #[inline(always)]
    fn is_alive(state: &Self::State) -> bool {
        state.is_some()
    }

    #[inline(always)]
    fn start(&mut self, pos: Pos) -> Result<Self::State> {
        Ok(self.rule.automaton.start(Cell::new(pos, self.grid.at(pos), None)))
    }

    #[inline(always)]
    fn step(&mut self, state: &Self::State, step: Step) -> Result<Self::State> {
        let [from, to] = cells_of(self.grid, step);
        Ok(state.as_ref().and_then(|state| self.rule.automaton.step(state, from, to)))
    }

    #[inline(always)]
    fn accepts(&mut self, state: &Self::State) -> Result<bool> {
        Ok(state.as_ref().is_some_and(|state| self.rule.automaton.accepts(state)))
    }
}

/// An automaton made of its three methods.
pub(super) struct Closures<S, Start, Next, Accepts> {
    start: Start,
    step: Next,
    accepts: Accepts,
    state: PhantomData<fn() -> S>,
}

impl<S, Start, Next, Accepts> Closures<S, Start, Next, Accepts> {
    pub(super) fn new(start: Start, step: Next, accepts: Accepts) -> Self {
        Self { start, step, accepts, state: PhantomData }
    }
}

impl<T, S: Eq + Hash + Send, Start, Next, Accepts> Automaton<T>
    for Closures<S, Start, Next, Accepts>
where
    Start: Fn(Cell<'_, T>) -> Option<S> + Send + Sync,
    Next: Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync,
    Accepts: Fn(&S) -> bool + Send + Sync,
{
    type State = S;

    fn start(&self, cell: Cell<'_, T>) -> Option<S> {
        (self.start)(cell)
    }

    fn step(&self, state: &S, from: Cell<'_, T>, to: Cell<'_, T>) -> Option<S> {
        (self.step)(state, from, to)
    }

    fn accepts(&self, state: &S) -> bool {
        (self.accepts)(state)
    }
}
