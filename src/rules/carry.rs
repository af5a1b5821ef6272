//! Taking every state of a line of cells through an automaton, one step on.

use std::cell::Cell;
use std::ops::Range;

use super::merge::{Merge, add_small};
use crate::batch::{DEAD, Run};
use crate::error::Result;
use crate::geometry::Step;
use crate::numbers::is_rank;
use crate::transfer::Link;

/// A run of steps between the cells of a table.
#[derive(Clone, Copy)]
pub(crate) struct Way<'w> {
    pub(crate) run: Run,
    /// Which of the steps are allowed.
    pub(crate) gates: &'w [bool],
    /// The cells that the first step leaves and enters.
    pub(crate) from: usize,
    pub(crate) to: usize,
}

impl Way<'_> {
    /// Whether its steps lead backwards along their line, and so are to be taken from the last.
    pub(crate) fn is_reversed(&self) -> bool {
        let Step { from, to, .. } = self.run.first;
        to < from && if self.run.goes_down { to.col == from.col } else { to.row == from.row }
    }

    /// The index of its step into a cell, if it has one.
    #[inline(always)]
    fn index(&self, cell: usize) -> Option<usize> {
        Some(cell.wrapping_sub(self.to)).filter(|&index| self.gates.get(index) == Some(&true))
    }
}

/// Steps over a dense table, which has a word for each cell and state.
pub(crate) struct Carry<'c> {
    pub(crate) way: Way<'c>,
    /// Another way into the same line, with its costs if the words are ranks. Many automata look only at the
    /// cell entered. The walks of both ways are then merged first, and take each step together.
    pub(crate) twin: Option<(Way<'c>, &'c [u64])>,
    pub(crate) words: &'c mut [u64],
    /// The words of each cell.
    pub(crate) states: usize,
    pub(crate) merge: Merge<'c>,
    pub(crate) findings: &'c mut Findings,
}

/// What carrying has shown so far.
#[derive(Default)]
pub(crate) struct Findings {
    /// The words that steps have been taken from, and how many of those had no walks.
    pub(crate) seen: usize,
    pub(crate) unused: usize,
    /// Whether a twin was of no use.
    pub(crate) reads_source: bool,
}

/// The step of a run with some index, from one state to the next.
#[derive(Clone, Copy)]
struct Transition {
    index: usize,
    state: usize,
    next: u32,
}

/// What is needed of a [`Dfa`](super::Dfa), whose methods these are.
pub(super) trait Transitions {
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>>;
    fn peek(&self, state: u32, step: Step) -> u32;
    fn ignores_source(&self, state: u32, step: Step) -> bool;
    fn cost(&self, rule: usize, state: u32, step: Step) -> u64;
}

impl Carry<'_> {
    /// Takes the steps. It stops, and says `false`, if they reach a state for which the table has no word.
    #[inline(always)]
    pub(super) fn through<D: Transitions + ?Sized>(&mut self, dfa: &mut D) -> Result<bool> {
        let (way, states) = (self.way, self.states);
        match std::mem::replace(&mut self.merge, Merge::Add(1)) {
            Merge::Add(modulus) => self.each(dfa, Add(modulus)),
            Merge::Least(costs) => self.each(dfa, Least([costs, self.twin.map_or(&[], |it| it.1)])),
            Merge::Charge { rule, subtracts, bits } => {
                self.each(dfa, Charge { run: way.run, rule, subtracts, bits: Cell::from_mut(bits) })
            }
            Merge::Mark(links) => {
                let (room, len) =
                    (Cell::from_mut(links.room(way.gates.len() * states)?), Cell::new(0));
                let outcome =
                    self.each(dfa, Mark { way, states, room: room.as_slice_of_cells(), len: &len });
                links.keep(len.get());
                outcome
            }
        }
    }

    /// Goes along the line by [`Line::known`], and finishes each cell at which that stops.
    fn each<D: Transitions + ?Sized, W: Words>(&mut self, dfa: &mut D, kind: W) -> Result<bool> {
        let (way, states) = (self.way, self.states);
        let ways =
            [way, self.twin.filter(|_| W::JOINS).map_or(Way { gates: &[], ..way }, |twin| twin.0)];
        let [one, other] = ways.map(|way| way.to..way.to + way.gates.len());
        let cells = one.start.min(other.start)..one.end.max(other.end);
        let words = Cell::from_mut(self.words).as_slice_of_cells();
        let mut line =
            Line { ways, words, states, kind, is_reversed: way.is_reversed(), cells, unused: 0 };
        let (len, mut fits) = (line.cells.len(), true);
        while fits && let Some((cell, first)) = line.known(dfa) {
            let ways = (0..2).filter_map(|place| Some((place, ways[place].index(cell)?)));
            for (place, index) in ways {
                let (words, step) = (
                    line.words_of(line.ways[place].from + index),
                    line.ways[place].run.step(index),
                );
                for state in (first..states).filter(|&state| W::is_used(words[state].get())) {
                    self.findings.reads_source |= !dfa.ignores_source(state as u32, step);
                    let next = dfa.step(state as u32, step)?.unwrap_or(DEAD);
                    let word = line.kind.paid(place, index, words[state].get());
                    fits &= line.merge(
                        dfa,
                        line.words_of(cell),
                        Transition { index, state, next },
                        word,
                    );
                }
            }
        }
        self.findings.seen += (len - line.cells.len()) * states;
        self.findings.unused = self.findings.seen.min(self.findings.unused + line.unused);
        Ok(fits)
    }
}

/// One way, or two, into a line.
struct Line<'l, W> {
    ways: [Way<'l>; 2],
    words: &'l [Cell<u64>],
    states: usize,
    kind: W,
    is_reversed: bool,
    /// The cells that are yet to be entered.
    cells: Range<usize>,
    unused: usize,
}

impl<'l, W: Words> Line<'l, W> {
    #[inline(always)]
    fn words_of(&self, cell: usize) -> &'l [Cell<u64>] {
        &self.words[cell * self.states..][..self.states]
    }

    /// Merges a word into that of the next state, and says `false` if there is no such word.
    #[inline(always)]
    fn merge<D: Transitions + ?Sized>(
        &self,
        dfa: &D,
        sums: &[Cell<u64>],
        at: Transition,
        word: u64,
    ) -> bool {
        let Some(sum) = sums.get(at.next as usize) else { return at.next == DEAD };
        sum.set(self.kind.merged(dfa, at, word, sum.get()));
        true
    }

    /// Enters cells for as long as a [peek](super::Dfa::peek) will do. It gives the cell at which it stops,
    /// and the first state that it has left undone there. As it changes nothing but the words,
    /// all else stays in registers.
    #[inline(never)]
    fn known<D: Transitions + ?Sized>(&mut self, dfa: &D) -> Option<(usize, usize)> {
        let (mut cells, mut unused, [way, twin]) = (self.cells.clone(), 0, self.ways);
        let stop = 'cells: loop {
            let Some(cell) = (if self.is_reversed { cells.next_back() } else { cells.next() })
            else {
                break None;
            };
            let (indices, sums) = ([way.index(cell), twin.index(cell)], self.words_of(cell));
            if let (true, [Some(index), Some(other)]) = (W::JOINS, indices) {
                let words =
                    self.words_of(way.from + index).iter().zip(self.words_of(twin.from + other));
                let step = way.run.step(index);
                for (state, (one, another)) in words.enumerate() {
                    let words = [
                        self.kind.paid(0, index, one.get()),
                        self.kind.paid(1, other, another.get()),
                    ];
                    let word = self.kind.joined(words);
                    if !W::is_used(word) {
                        unused += 1;
                        continue;
                    }
                    // The automaton is shown only a step that some walk in this state can take.
                    let real = if W::is_used(one.get()) { step } else { twin.run.step(other) };
                    let step = Step::new(real.from, step.to, real.direction);
                    if !dfa.ignores_source(state as u32, step)
                        || !self.merge(
                            dfa,
                            sums,
                            Transition { index, state, next: dfa.peek(state as u32, step) },
                            word,
                        )
                    {
                        break 'cells Some((cell, state));
                    }
                }
                continue;
            }
            // With twins, just one of them enters this cell.
            let (place, way) = if indices[0].is_some() { (0, &way) } else { (1, &twin) };
            let Some(index) = indices[place] else { continue };
            let step = way.run.step(index);
            for (state, word) in self.words_of(way.from + index).iter().enumerate() {
                if !W::is_used(word.get()) {
                    unused += 1;
                    continue;
                }
                let at = Transition { index, state, next: dfa.peek(state as u32, step) };
                if !self.merge(dfa, sums, at, self.kind.paid(place, index, word.get())) {
                    break 'cells Some((cell, state));
                }
            }
        };
        (self.cells, self.unused) = (cells, self.unused + unused);
        stop
    }
}

/// The arithmetic of one kind of [`Merge`].
trait Words {
    /// Whether the words of twins can be [joined](Self::joined).
    const JOINS: bool = false;

    /// Whether a word has any walks.
    #[inline(always)]
    fn is_used(word: u64) -> bool {
        word != 0
    }

    /// A word after the step with some index of a way.
    #[inline(always)]
    fn paid(&self, _way: usize, _index: usize, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn joined(&self, [one, other]: [u64; 2]) -> u64 {
        one.min(other)
    }

    /// The new word of the next state, given the word that arrives and its `old` one.
    #[inline(always)]
    fn merged<D: Transitions + ?Sized>(&self, _: &D, _: Transition, word: u64, old: u64) -> u64 {
        self.joined([word, old])
    }
}

struct Add(u64);

impl Words for Add {
    const JOINS: bool = true;

    #[inline(always)]
    fn joined(&self, [one, other]: [u64; 2]) -> u64 {
        add_small(one, other, self.0)
    }
}

struct Least<'c>([&'c [u64]; 2]);

impl Words for Least<'_> {
    const JOINS: bool = true;

    #[inline(always)]
    fn is_used(word: u64) -> bool {
        is_rank(word)
    }

    #[inline(always)]
    fn paid(&self, way: usize, index: usize, rank: u64) -> u64 {
        rank.wrapping_add(self.0[way].get(index).copied().unwrap_or(0))
    }
}

struct Charge<'c> {
    run: Run,
    rule: usize,
    subtracts: bool,
    bits: &'c Cell<u64>,
}

impl Words for Charge<'_> {
    #[inline(always)]
    fn is_used(word: u64) -> bool {
        is_rank(word)
    }

    #[inline(always)]
    fn merged<D: Transitions + ?Sized>(&self, dfa: &D, at: Transition, rank: u64, old: u64) -> u64 {
        let cost = dfa.cost(self.rule, at.state as u32, self.run.step(at.index));
        self.bits.set(self.bits.get() | cost);
        rank.wrapping_add(if self.subtracts { cost.wrapping_neg() } else { cost }).min(old)
    }
}

struct Mark<'m> {
    way: Way<'m>,
    states: usize,
    room: &'m [Cell<Link>],
    len: &'m Cell<usize>,
}

impl Words for Mark<'_> {
    #[inline(always)]
    fn merged<D: Transitions + ?Sized>(&self, _: &D, at: Transition, _: u64, _: u64) -> u64 {
        let slot = |first: usize, state: usize| ((first + at.index) * self.states + state) as u32;
        let (from, to) = (slot(self.way.from, at.state), slot(self.way.to, at.next as usize));
        self.room[self.len.replace(self.len.get() + 1)].set(Link {
            from,
            to,
            label: at.index as u32,
        });
        1
    }
}
