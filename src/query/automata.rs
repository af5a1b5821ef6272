//! Running the user's automata over positions.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::automaton::{Automaton, Cell};
use crate::error::{Error, Result};
use crate::geometry::{Pos, Step};
use crate::grid::Grid;
use crate::rules::{DEAD, Dfa, Rule, StateTable};

/// The cell that a step leaves, and the one that it enters.
#[inline(always)]
pub(super) fn cells_of<T>(grid: &Grid<T>, step: Step) -> [Cell<'_, T>; 2] {
    let cell = |pos: Pos, direction| Cell::new(pos, &grid[pos], direction);
    [cell(step.from, None), cell(step.to, step.direction)]
}

/// Fails if `step` has no one direction, and `rule` asks for it when it is shown the cell entered.
#[inline(always)]
pub(super) fn check_direction<T>(
    step: Step,
    entered: Cell<'_, T>,
    rule: impl FnOnce(Cell<'_, T>),
) -> Result<()> {
    if step.is_ambiguous && entered.is_direction_used_by(rule) {
        return Err(Error::AmbiguousDirection { from: step.from, to: step.to });
    }
    Ok(())
}

/// Applies `test` to a run of parallel steps, as far as their flags are set.
pub(super) fn test_steps<T>(
    grid: &Grid<T>,
    first: Step,
    flags: &mut [bool],
    test: impl Fn(Cell<'_, T>, Cell<'_, T>) -> bool,
) {
    if flags.is_empty() {
        return;
    }
    let [from, to] = cells_of(grid, first);
    let runs = grid.run(first.from, flags.len()).zip(grid.run(first.to, flags.len()));
    // Walls are as good as random, so the flags are read eight at a time and not branched on.
    for (chunk, flags) in flags.chunks_mut(64).enumerate() {
        let mut set = bits_of(flags);
        while let Some(flag) = flags.get_mut(set.trailing_zeros() as usize) {
            let index = 64 * chunk + set.trailing_zeros() as usize;
            set &= set - 1;
            let values =
                runs.map_or((from.value, to.value), |runs| (&runs.0[index], &runs.1[index]));
            let along = |pos: Pos| Pos::new(pos.row, pos.col + index);
            *flag = test(
                Cell::new(along(from.pos), values.0, None),
                Cell::new(along(to.pos), values.1, first.direction),
            );
        }
    }
}

/// At most 64 flags as the bits of a word.
#[inline]
fn bits_of(flags: &[bool]) -> u64 {
    let (eights, rest) = flags.as_chunks::<8>();
    let top = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    // The product gathers the low bit of each byte in the top byte.
    let byte = |eight: &[bool; 8]| {
        u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    eights.iter().rev().fold(top, |bits, eight| bits << 8 | byte(eight))
}

/// The rule of a user's automaton, with its [costs](Dfa::cost) and its [keys](Dfa::key).
pub(super) fn rule_of<'a, T: Sync, A: Automaton<T> + 'a>(
    grid: &'a Grid<T>,
    automaton: A,
    cost: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    key: impl Fn(&A::State) -> Result<Option<u32>> + Send + Sync + 'a,
) -> impl Rule + 'a {
    UserRule { grid, automaton, cost, key }
}

struct UserRule<'a, T, A, C, K> {
    grid: &'a Grid<T>,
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
    grid: &'a Grid<T>,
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
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.states.number(self.rule.automaton.start(Cell::new(pos, &self.grid[pos], None)))
    }

    #[inline(always)]
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.check_direction(state, step)?;
        let [from, to] = cells_of(self.grid, step);
        self.states.number(self.rule.automaton.step(&self.states[state], from, to))
    }

    fn step_all(&mut self, states: &[u32], step: Step, next: &mut [u32]) -> Result<()> {
        let ([from, to], automaton) = (cells_of(self.grid, step), &self.rule.automaton);
        self.states.map_all(states, next, |state| automaton.step(state, from, to))
    }

    fn fan_out(&mut self, state: u32, steps: &[Step], outcomes: &mut [(u32, u64)]) -> Result<()> {
        let (Some(&first), UserRule { automaton, cost, .. }) = (steps.first(), &*self.rule) else {
            return Ok(());
        };
        let (grid, [from, _]) = (self.grid, cells_of(self.grid, first));
        for (step, outcome) in steps.iter().zip(outcomes) {
            self.check_direction(state, *step)?;
            let to = Cell::new(step.to, &grid[step.to], step.direction);
            let before = &self.states[state];
            let next = automaton.step(before, from, to);
            outcome.1 = if next.is_some() { cost(before, from, to) } else { 0 };
            outcome.0 = self.states.number(next)?.unwrap_or(DEAD);
        }
        Ok(())
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        Ok(self.rule.automaton.accepts(&self.states[state]))
    }

    #[inline(always)]
    fn cost(&self, state: u32, step: Step) -> u64 {
        let [from, to] = cells_of(self.grid, step);
        (self.rule.cost)(&self.states[state], from, to)
    }

    fn key(&mut self, state: u32) -> Result<Option<u32>> {
        (self.rule.key)(&self.states[state])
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
