//! A regular expression that the path matches: `matching`.
//!
//! `regex-automata` compiles the NFA, and its subsets are found as they are
//! reached. The automaton is deterministic, so a path has one run however many ways it matches.
//!
//! That crate's own DFAs read bytes, and so give up on `\b` next to a letter beyond ASCII. Here a
//! step reads a whole letter, and a state remembers what kind the last one was.

use std::error::Error as _;
use std::sync::Arc;

use regex_automata::nfa::thompson::{self, NFA, State, WhichCaptures};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;

use super::{Dfa, Rule};
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, Interner, ListInterner, tick};

/// The most bytes that a compiled pattern may take, before any state is built.
const MOST_COMPILED: usize = 10 << 20;

/// One text for each kind of letter that an assertion such as `^` or `\b` tells apart.
const KINDS: [&str; 6] = ["", "\n", "\r", "a", "é", " "];

/// The paths whose letters match a pattern as a whole.
pub(crate) struct Pattern<L> {
    nfa: NFA,
    letter: L,
}

impl<L: Fn(Pos) -> char + Copy + Send + Sync> Rule for Pattern<L> {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r,
    {
        Ok(Box::new((Subsets::new(&self.nfa)?, self.letter)))
    }

    fn feature(&self) -> Feature {
        Feature::Pattern
    }

    fn reads_directions(&self) -> bool {
        false
    }
}

pub(crate) fn compile<L>(pattern: &str, letter: L) -> Result<Pattern<L>> {
    let config = thompson::Config::new()
        .which_captures(WhichCaptures::None)
        .nfa_size_limit(Some(MOST_COMPILED));
    let nfa = NFA::compiler().configure(config).build(pattern).map_err(|error| {
        let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
        Error::Pattern {
            pattern: pattern.to_owned(),
            reason: cause.map_or(error.to_string(), ToString::to_string),
        }
    })?;
    Ok(Pattern { nfa, letter })
}

/// The states of the deterministic automaton that have been reached.
struct Subsets {
    nfa: NFA,
    /// Each is a sorted list of the NFA's states, and then the kind of the last letter.
    sets: ListInterner,
    /// Each state and letter that have been tried, and where they lead.
    tried: Interner<(u32, char)>,
    results: Buffer<Option<u32>>,
    /// For each state, whether a path may end in it.
    is_final: Buffer<bool>,
    is_seen: Buffer<bool>,
}

impl Subsets {
    /// State 0 is that before any letter.
    fn new(nfa: &NFA) -> Result<Self> {
        let mut subsets = Self {
            nfa: nfa.clone(),
            sets: ListInterner::new(),
            tried: Interner::new(),
            results: Buffer::new(),
            is_final: Buffer::new(),
            is_seen: Buffer::filled(nfa.states().len(), false)?,
        };
        subsets.number(&[nfa.start_anchored().as_u32(), 0])?;
        Ok(subsets)
    }

    fn read(&mut self, state: u32, letter: char) -> Result<Option<u32>> {
        let (number, is_new) = self.tried.intern((state, letter))?;
        if is_new {
            let text = letter.to_string();
            let mut reached = self.before(state, &text)?;
            for byte in text.bytes() {
                let next = reached.iter().filter_map(|&id| match self.nfa.state(id) {
                    State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
                    State::Sparse(transitions) => transitions.matches_byte(byte),
                    State::Dense(transitions) => transitions.matches_byte(byte),
                    _ => None,
                });
                reached = self.closure(next.collect(), |_| false)?;
            }
            let mut set = Vec::from_iter(reached.iter().map(StateID::as_u32));
            set.sort_unstable();
            set.push(self.kind_of(&text));
            let next = (!reached.is_empty()).then(|| self.number(&set)).transpose()?;
            self.results.push(next)?;
        }
        Ok(self.results[number as usize])
    }

    fn number(&mut self, set: &[u32]) -> Result<u32> {
        let (state, is_new) = self.sets.intern(set)?;
        if is_new {
            let last = self.before(state, "")?;
            self.is_final
                .push(last.iter().any(|&id| matches!(self.nfa.state(id), State::Match { .. })))?;
        }
        Ok(state)
    }

    /// The NFA's states in `state`, once it is known that `next` follows.
    fn before(&mut self, state: u32, next: &str) -> Result<Vec<StateID>> {
        let (set, looks) = (self.sets.get(state), self.nfa.look_matcher().clone());
        let (ids, last) = (&set[..set.len() - 1], KINDS[set[set.len() - 1] as usize]);
        let around = [last, next].concat();
        let ids = ids.iter().map(|&id| StateID::new_unchecked(id as usize)).collect();
        self.closure(ids, |look| looks.matches(look, around.as_bytes(), last.len()))
    }

    /// The states that read, assert or match, among those that `open` leads to without reading.
    fn closure(
        &mut self,
        mut open: Vec<StateID>,
        holds: impl Fn(Look) -> bool,
    ) -> Result<Vec<StateID>> {
        let (mut seen, mut found) = (Vec::new(), Vec::new());
        while let Some(id) = open.pop() {
            if std::mem::replace(&mut self.is_seen[id.as_usize()], true) {
                continue;
            }
            seen.push(id);
            match *self.nfa.state(id) {
                State::Union { ref alternates } => open.extend(alternates),
                State::BinaryUnion { alt1, alt2 } => open.extend([alt1, alt2]),
                State::Capture { next, .. } => open.push(next),
                State::Look { look, next } if holds(look) => open.push(next),
                State::Fail => {}
                _ => found.push(id),
            }
        }
        seen.iter().for_each(|id| self.is_seen[id.as_usize()] = false);
        tick(16 + 4 * seen.len()).map(|()| found)
    }

    /// The place in [`KINDS`] of a text that the pattern's assertions take for this letter.
    fn kind_of(&self, letter: &str) -> u32 {
        let (looks, used) = (self.nfa.look_matcher(), self.nfa.look_set_any());
        let acts_like = |kind: &&str| {
            let verdicts = |last: &str, next: &str| {
                let around = [last, next].concat();
                Vec::from_iter(
                    used.iter().map(|look| looks.matches(look, around.as_bytes(), last.len())),
                )
            };
            KINDS.iter().all(|next| verdicts(kind, next) == verdicts(letter, next))
        };
        KINDS.iter().position(acts_like).unwrap_or(KINDS.len() - 1) as u32
    }
}

impl<L: Fn(Pos) -> char + Send> Dfa for (Subsets, L) {
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.0.read(0, self.1(pos))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.0.read(state, self.1(step.to))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        Ok(self.0.is_final[state as usize])
    }
}
