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
        let words = &mut *self.words;
        let mut line =
            Line { ways, words, states, kind, is_reversed: way.is_reversed(), cells, unused: 0 };
        let (len, mut fits) = (line.cells.len(), true);
        while fits && let Some((cell, first)) = line.known(dfa) {
            for (place, index) in (0..2).filter_map(|place| Some((place, ways[place].index(cell)?)))
            {
                let (from, step) =
                    ((ways[place].from + index) * states, ways[place].run.step(index));
                for state in first..states {
                    let word = line.words[from + state];
                    if W::is_used(word) {
                        self.findings.reads_source |= !dfa.ignores_source(state as u32, step);
                        let at = Transition {
                            index,
                            state,
                            next: dfa.step(state as u32, step)?.unwrap_or(DEAD),
                        };
                        let word = word.wrapping_add(line.kind.cost(place, index));
                        fits &= line.kind.merge(
                            dfa,
                            &mut line.words[cell * states..][..states],
                            at,
                            word,
                        );
                    }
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
    words: &'l mut [u64],
    states: usize,
    kind: W,
    is_reversed: bool,
    /// The cells that are yet to be entered.
    cells: Range<usize>,
    unused: usize,
}

impl<W: Words> Line<'_, W> {
    /// Enters cells for as long as a [peek](super::Dfa::peek) will do. It gives the cell at which it stops,
    /// and the first state that it has left undone there. As it changes nothing but the words,
    /// all else stays in registers.
    #[inline(never)]
    fn known<D: Transitions + ?Sized>(&mut self, dfa: &D) -> Option<(usize, usize)> {
        let Self { ways: [way, twin], words, states, kind, cells, unused, is_reversed } = self;
        loop {
            let cell = if *is_reversed { cells.next_back() } else { cells.next() }?;
            let (before, rest) = words.split_at_mut(cell * *states);
            let (sums, after) = rest.split_at_mut(*states);
            let source =
                |way: &Way<'_>, index: usize| match (way.from + index).checked_sub(cell + 1) {
                    Some(beyond) => &after[beyond * *states..][..*states],
                    None => &before[(way.from + index) * *states..][..*states],
                };
            let indices = [way.index(cell), twin.index(cell)];
            let undone = if let (true, [Some(index), Some(other)]) = (W::JOINS, indices) {
                let costs = [kind.cost(0, index), kind.cost(1, other)];
                let steps = [way.run.step(index), twin.run.step(other)];
                enter_by_two(
                    dfa,
                    kind,
                    steps,
                    costs,
                    source(way, index),
                    source(twin, other),
                    sums,
                    unused,
                )
            } else {
                // With twins, just one of them enters this cell.
                let (place, way) = if indices[0].is_some() { (0, &*way) } else { (1, &*twin) };
                let Some(index) = indices[place] else { continue };
                let step = (index, way.run.step(index), kind.cost(place, index));
                enter(dfa, kind, step, source(way, index), sums, unused)
            };
            if let Some(state) = undone {
                return Some((cell, state));
            }
        }
    }
}

/// Takes a step, with its index and its cost, from each state that has walks. It gives the first for which a peek
/// will not do.
#[inline]
fn enter<D: Transitions + ?Sized, W: Words>(
    dfa: &D,
    kind: &W,
    (index, step, cost): (usize, Step, u64),
    words: &[u64],
    sums: &mut [u64],
    unused: &mut usize,
) -> Option<usize> {
    (0..words.len()).find(|&state| {
        if !W::is_used(words[state]) {
            *unused += 1;
            return false;
        }
        let at = Transition { index, state, next: dfa.peek(state as u32, step) };
        !kind.merge(dfa, sums, at, words[state].wrapping_add(cost))
    })
}

/// The same for two steps into one cell, for as long as the automaton cannot tell them apart.
#[inline]
#[expect(clippy::too_many_arguments, reason = "as parameters, the lists are known not to overlap")]
fn enter_by_two<D: Transitions + ?Sized, W: Words>(
    dfa: &D,
    kind: &W,
    steps: [Step; 2],
    costs: [u64; 2],
    one: &[u64],
    other: &[u64],
    sums: &mut [u64],
    unused: &mut usize,
) -> Option<usize> {
    one.iter().zip(other).enumerate().position(|(state, (&one, &other))| {
        // Their sum does not tell, as residues that cancel may yet part ways.
        if !W::is_used(W::either([one, other])) {
            *unused += 1;
            return false;
        }
        // The automaton is shown only a step that some walk in this state can take.
        let real = if W::is_used(one) { steps[0] } else { steps[1] };
        let step = Step::new(real.from, steps[0].to, real.direction);
        let word = kind.joined([one.wrapping_add(costs[0]), other.wrapping_add(costs[1])]);
        !dfa.ignores_source(state as u32, step)
            || !kind.merge(
                dfa,
                sums,
                Transition { index: 0, state, next: dfa.peek(state as u32, step) },
                word,
            )
    })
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

    /// A word that is used if either of two is.
    #[inline(always)]
    fn either([one, other]: [u64; 2]) -> u64 {
        one | other
    }

    /// What the step with some index of a way adds to a word.
    #[inline(always)]
    fn cost(&self, _way: usize, _index: usize) -> u64 {
        0
    }

    #[inline(always)]
    fn joined(&self, [one, other]: [u64; 2]) -> u64 {
        std::hint::select_unpredictable(one < other, one, other)
    }

    /// The new word of the next state, given the word that arrives and its `old` one.
    #[inline(always)]
    fn merged<D: Transitions + ?Sized>(&self, _: &D, _: Transition, word: u64, old: u64) -> u64 {
        self.joined([word, old])
    }

    /// Merges a word into that of the next state, and says `false` if there is no such word.
    #[inline(always)]
    fn merge<D: Transitions + ?Sized>(
        &self,
        dfa: &D,
        sums: &mut [u64],
        at: Transition,
        word: u64,
    ) -> bool {
        let Some(sum) = sums.get_mut(at.next as usize) else { return at.next == DEAD };
        *sum = self.merged(dfa, at, word, *sum);
        true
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
    fn either([one, other]: [u64; 2]) -> u64 {
        one.min(other)
    }

    #[inline(always)]
    fn cost(&self, way: usize, index: usize) -> u64 {
        self.0[way].get(index).copied().unwrap_or(0)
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
