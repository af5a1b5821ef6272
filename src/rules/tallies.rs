//! The automaton of the rules that count how often things happen.

use std::sync::Arc;

use super::{Dfa, StateTable};
use crate::batch::{DEAD, UNKNOWN};
use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Buffer, ListInterner, tick};

/// Some counts along a path, numbered from 0.
pub(super) trait Counts: Send + Sync {
    /// Whether it matters only in which direction a step goes, and not where.
    const IS_UNIFORM: bool = false;

    fn len(&self) -> usize;

    /// The range by which a count is [tallied](Lengths::tally).
    fn range(&self, count: usize) -> Lengths;

    /// It may say `true` if no step into a cell adds to a count, and no turn there does.
    fn is_far_from(&self, _pos: Pos) -> bool {
        false
    }

    /// The counts to which a step adds 1.
    fn of_step(&self, _step: Step) -> impl Iterator<Item = usize> {
        0..0
    }

    /// The counts to which a turn on a cell adds 1.
    fn of_turn(&self, _pos: Pos) -> impl Iterator<Item = usize> {
        0..0
    }

    /// Whether a path may end with the counts that `value` gives.
    fn accepts(&self, value: impl Fn(usize) -> u64) -> bool {
        (0..self.len()).all(|count| self.range(count).contains(value(count)))
    }
}

/// The state is the sorted list of the counts that are not 0, each followed by its value. It sees no turn.
pub(super) struct Tallies<C> {
    counts: Arc<C>,
    lists: ListInterner,
    /// A cache of [`add_one`]: for each state, so many `slots` of a count and the state that it leads to.
    known: Buffer<(u32, u32)>,
    slots: usize,
    scratch: Vec<[u32; 2]>,
}

impl<C: Counts> Tallies<C> {
    const UNKNOWN: (u32, u32) = (u32::MAX, DEAD);

    /// In state 0, every count is 0.
    pub(super) fn new(counts: Arc<C>) -> Result<Self> {
        let mut lists = ListInterner::new();
        lists.intern(&[])?;
        let slots = (Buffer::<Lengths>::number(counts.len())? as usize).min(8).next_power_of_two();
        let known = Buffer::filled(slots, Self::UNKNOWN)?;
        Ok(Self { counts, lists, known, slots, scratch: Vec::new() })
    }

    /// The state after a `step`, and after a `turn` on some cell.
    #[inline]
    fn after(
        &mut self,
        mut state: u32,
        turn: Option<Pos>,
        step: Option<Step>,
    ) -> Result<Option<u32>> {
        let Self { counts, lists, known, slots, scratch } = self;
        let mut add = |count: usize| -> Result<bool> {
            let slot = state as usize * *slots + (count & (*slots - 1));
            if known[slot].0 != count as u32 {
                let next = add_one(lists, state, count as u32, counts.range(count), scratch)?;
                known.resize(lists.len() * *slots, Self::UNKNOWN)?;
                known[slot] = (count as u32, next.unwrap_or(DEAD));
            }
            state = known[slot].1;
            Ok(state != DEAD)
        };
        let of_turn = turn.into_iter().flat_map(|pos| counts.of_turn(pos));
        for count in of_turn.chain(step.into_iter().flat_map(|step| counts.of_step(step))) {
            if !add(count)? {
                return Ok(None);
            }
        }
        Ok(Some(state))
    }
}

/// The state in which a count is greater by 1, unless that is too much.
#[cold]
fn add_one(
    lists: &mut ListInterner,
    state: u32,
    count: u32,
    range: Lengths,
    list: &mut Vec<[u32; 2]>,
) -> Result<Option<u32>> {
    let (pairs, _) = lists.get(state).as_chunks::<2>();
    let (before, rest) = pairs.split_at(pairs.partition_point(|pair| pair[0] < count));
    let (value, after) = match rest {
        [[first, value], after @ ..] if *first == count => (*value, after),
        _ => (0, rest),
    };
    // Each value has a state, so the states' numbers run out before a value overflows.
    match range.tally(u64::from(value) + 1).map(|more| more as u32) {
        Some(more) if more != value => {
            list.clear();
            list.extend(before.iter().chain([&[count, more]]).chain(after));
            tick(8 + list.len())?;
            Ok(Some(lists.intern(list.as_flattened())?.0))
        }
        unchanged => Ok(unchanged.map(|_| state)),
    }
}

impl<C: Counts> Dfa for Tallies<C> {
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.after(state, None, Some(step))
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        if self.counts.is_far_from(step.to) { state } else { UNKNOWN }
    }

    #[inline(always)]
    fn ignores_source(&self, _: u32, step: Step) -> bool {
        self.counts.is_far_from(step.to)
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        let (pairs, _) = self.lists.get(state).as_chunks::<2>();
        Ok(self.counts.accepts(|count| {
            let place = pairs.binary_search_by_key(&count, |pair| pair[0] as usize);
            place.map_or(0, |place| pairs[place][1].into())
        }))
    }
}

/// The state is that of the tallies and, on a cell where a turn counts, the last direction.
pub(super) struct WithDirection<C> {
    tallies: Tallies<C>,
    states: StateTable<(u32, Option<Offset>)>,
    /// If the counts are uniform, each state has a small cache of directions, each with the state that it
    /// leads to.
    known: Buffer<(Offset, u32)>,
}

/// The place of a state and a direction in the cache. The king's moves each have their own.
#[inline(always)]
fn place_of(state: u32, direction: Offset) -> usize {
    const PLACES: usize = 16;
    PLACES * state as usize
        + direction.row.wrapping_mul(3).wrapping_add(direction.col) as usize % PLACES
}

impl<C: Counts> WithDirection<C> {
    pub(super) fn new(counts: Arc<C>) -> Result<Self> {
        let mut states = StateTable::new();
        states.number_of((0, None))?;
        Ok(Self { tallies: Tallies::new(counts)?, states, known: Buffer::new() })
    }

    /// The tallies after any turn into `step`, and with `is_taken` after the step too.
    fn after(&mut self, state: u32, step: Step, is_taken: bool) -> Result<Option<u32>> {
        let (tallies, last) = self.states[state];
        let turns = last.zip(step.direction).is_some_and(|(last, next)| last != next);
        self.tallies.after(tallies, turns.then_some(step.from), is_taken.then_some(step))
    }
}

impl<C: Counts> Dfa for WithDirection<C> {
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        let last = step.direction.filter(|_| self.tallies.counts.of_turn(step.to).next().is_some());
        let tallies = self.after(state, step, true)?;
        let next = self.states.number(tallies.map(|tallies| (tallies, last)))?;
        if let Some(direction) = step.direction.filter(|_| C::IS_UNIFORM) {
            self.known.extend_to(place_of(state, direction) + 1, (direction, UNKNOWN))?;
            self.known[place_of(state, direction)] = (direction, next.unwrap_or(DEAD));
        }
        Ok(next)
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        if !C::IS_UNIFORM {
            return if self.ignores_source(state, step) { state } else { UNKNOWN };
        }
        let known = step.direction.and_then(|direction| self.known.get(place_of(state, direction)));
        known.filter(|known| Some(known.0) == step.direction).map_or(UNKNOWN, |known| known.1)
    }

    #[inline(always)]
    fn ignores_source(&self, state: u32, step: Step) -> bool {
        self.tallies.counts.is_far_from(step.to) && self.states[state].1.is_none()
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        self.tallies.accepts(self.states[state].0)
    }

    fn close(&mut self, state: u32, first: Step) -> Result<Option<u32>> {
        let tallies = self.after(state, first, false)?;
        self.states.number(tallies.map(|tallies| (tallies, None)))
    }
}
