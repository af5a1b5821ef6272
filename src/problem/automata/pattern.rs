//! Regular expressions, through the lazy DFA of `regex-automata`.
//!
//! The automaton is deterministic, so a path has one run however many ways it matches.

use std::error::Error as _;
use std::sync::Arc;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use super::{Machine, Run, StateTable};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::limits::{Budget, Reservation};

/// The most bytes that a compiled pattern may take, before any state is built.
const MOST_COMPILED: usize = 10 << 20;

/// The machine that accepts the paths whose letters match `pattern` as a whole.
pub(crate) fn pattern_machine<'a>(
    pattern: &str,
    letter: impl Fn(Pos) -> char + Copy + Send + Sync + 'a,
) -> Result<Machine<'a>> {
    let config = DFA::config()
        // The default would stop at the first alternative that matches, so `a|ab` would reject `ab`.
        .match_kind(MatchKind::All)
        .unicode_word_boundary(true)
        // Clearing the cache would renumber the states. The budget bounds it instead.
        .cache_capacity(usize::MAX / 2)
        .minimum_cache_clear_count(Some(0));
    let nfa = thompson::Config::new()
        .which_captures(WhichCaptures::None)
        .nfa_size_limit(Some(MOST_COMPILED));
    let dfa = DFA::builder().configure(config).thompson(nfa).build(pattern).map_err(|error| {
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        Error::Pattern {
            pattern: pattern.to_owned(),
            reason: cause.map_or(error.to_string(), ToString::to_string),
        }
    })?;
    let compiled = Arc::new((pattern.to_owned(), dfa));
    Ok(Arc::new(move |budget: &Budget| {
        Ok(Box::new(Matcher {
            cache: compiled.1.create_cache(),
            compiled: Arc::clone(&compiled),
            cache_memory: budget.reserve_nothing(),
            cache_size: 0,
            states: StateTable::new(budget),
            letter,
            budget: budget.clone(),
        }))
    }))
}

struct Matcher<L> {
    compiled: Arc<(String, DFA)>,
    cache: Cache,
    cache_memory: Reservation,
    cache_size: usize,
    states: StateTable<LazyStateID>,
    letter: L,
    budget: Budget,
}

impl<L: Fn(Pos) -> char> Matcher<L> {
    fn read(&mut self, mut state: LazyStateID, pos: Pos) -> Result<Option<u32>> {
        for byte in (self.letter)(pos).encode_utf8(&mut [0; 4]).bytes() {
            let next = self.compiled.1.next_state(&mut self.cache, state, byte);
            state = self.paid_for(next)?;
            if state.is_quit() {
                let reason = r"`\b` works on ASCII letters only; use `(?-u:\b)`".to_owned();
                return Err(Error::Pattern { pattern: self.compiled.0.clone(), reason });
            }
        }
        self.states.number(Some(state).filter(|state| !state.is_dead()))
    }

    /// Charges the budget for what the cache has grown by in finding `state`.
    fn paid_for<E>(&mut self, state: Result<LazyStateID, E>) -> Result<LazyStateID> {
        // The cache counts the lengths of its vectors, whose capacities may be twice that.
        let needed = 2 * self.cache.memory_usage() as u128;
        if self.cache.memory_usage() != self.cache_size {
            self.cache_size = self.cache.memory_usage();
            self.cache_memory.resize(needed)?;
            self.budget.check()?;
        }
        state.map_err(|_| Error::OutOfMemory { needed })
    }
}

impl<L: Fn(Pos) -> char + Send> Run for Matcher<L> {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        let anchored = start::Config::new().anchored(Anchored::Yes);
        let state = self.compiled.1.start_state(&mut self.cache, &anchored);
        let state = self.paid_for(state)?;
        self.read(state, pos)
    }

    fn step(&mut self, state: u32, _: Pos, to: Pos) -> Result<Option<u32>> {
        self.read(self.states[state], to)
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        let last = self.compiled.1.next_eoi_state(&mut self.cache, self.states[state]);
        Ok(self.paid_for(last)?.is_match())
    }
}
