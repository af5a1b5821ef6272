//! A depth-first search, compiled for each automaton.
//!
//! Paths that share no future gain nothing from numbered states, so it keeps the states themselves on its
//! stack. Which steps go on is as good as random, so it pushes each and then decides whether that counts.

use std::ops::Range;

use super::Objective;
use crate::error::Result;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

/// An automaton, with states of any type.
pub(crate) trait Stepping: Send {
    /// A state, or else none.
    type State: Default + Send;

    fn is_alive(state: &Self::State) -> bool;
    fn start(&mut self, pos: Pos) -> Result<Self::State>;
    /// This and the next are shown only a state that is alive.
    fn step(&mut self, state: &Self::State, step: Step) -> Result<Self::State>;
    fn accepts(&mut self, state: &Self::State) -> Result<bool>;
}

/// Cells in one line, with walls around them so that each move is a fixed distance along it.
pub(crate) struct Field<'a> {
    /// For each cell, [`Self::WALL`] or the place on the path that it last had.
    pub(crate) places: Buffer<u32>,
    /// The cells on which paths may end. It is empty if all may.
    pub(crate) ends: Buffer<bool>,
    /// Lists of moves, each in the reverse of the order in which they are tried. Paths begin with list 0.
    pub(crate) moves: Vec<Vec<Move>>,
    pub(crate) lengths: Lengths,
    pub(crate) may_revisit: bool,
    pub(crate) sums: Option<Sums<'a>>,
}

/// What it takes to count only the best paths, by an objective that reads no state.
pub(crate) struct Sums<'a> {
    objective: Objective<'a>,
    /// The rank of the path up to each of its cells.
    ranks: Buffer<i128>,
    /// The rank of the paths that have been counted, and a range that holds their steps.
    pub(crate) best: i128,
    steps: Range<usize>,
}

impl<'a> Sums<'a> {
    pub(crate) fn new(objective: Objective<'a>) -> Self {
        Self { objective, ranks: Buffer::new(), best: i128::MAX, steps: 0..0 }
    }

    /// Takes in the last cell of a path, and says whether the path is to be counted. If it `is_whole` and
    /// beats those that have been, their `counts` are dropped.
    #[inline(always)]
    fn admits(&mut self, path: &[Pos], is_whole: bool, counts: &mut [u64]) -> bool {
        let (Self { objective, ranks, best, steps }, last) = (self, path.len() - 1);
        let rank = if let [.., from, to] = *path {
            ranks[last - 1] + objective.step_rank(Step::new(from, to, Some(to - from)), |_| 0)
        } else {
            objective.first_rank(path[0])
        };
        ranks[last] = rank;
        if !is_whole || rank > *best {
            return false;
        }
        if rank < std::mem::replace(best, rank) {
            counts[std::mem::replace(steps, last..last)].fill(0);
        }
        *steps = steps.start.min(last)..steps.end.max(last + 1);
        true
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) direction: Offset,
    pub(crate) shift: isize,
    /// The list of the moves that may follow it.
    pub(crate) next: u32,
}

impl Field<'_> {
    pub(crate) const WALL: u32 = u32::MAX;
}

/// A search that can be interrupted.
pub(crate) trait Tracer: Send {
    /// Goes on with the paths from the first of `starts` that is left, each a cell and its place in the
    /// field. It adds them to `counts` by their steps, or with none stops at each, and then says `true`.
    fn run(
        &mut self,
        field: &mut Field<'_>,
        starts: &mut &[(Pos, u32)],
        counts: Option<&mut Buffer<u64>>,
    ) -> Result<bool>;

    /// Whether it may go on after an error. It may not if that came from the automaton, in mid-turn.
    fn may_go_on(&self) -> bool;

    /// The path at which it has stopped.
    fn path(&self) -> &[Pos];
}

/// A cell that a path is yet to enter, and the list of its moves from there.
struct Branch<S> {
    state: S,
    pos: Pos,
    cell: u32,
    steps: u32,
    moves: u32,
}

pub(crate) struct Trace<A: Stepping> {
    automaton: A,
    is_in_a_turn: bool,
    /// The first so many `branches` are yet to be tried.
    pending: usize,
    branches: Buffer<Branch<A::State>>,
    /// The path, in their first so many entries.
    len: usize,
    cells: Buffer<u32>,
    path: Buffer<Pos>,
}

impl<A: Stepping> Trace<A> {
    pub(crate) fn new(automaton: A) -> Self {
        let (pending, branches, len, cells, path) = Default::default();
        Self { automaton, is_in_a_turn: false, pending, branches, len, cells, path }
    }
}

/// The cells that it enters between two looks at the limits, and at the room that it has.
const TURN: usize = 64;

impl<A: Stepping> Trace<A> {
    /// Says whether it has stopped at a path, unless the turn ended first.
    #[inline(never)]
    fn turn(
        automaton: &mut A,
        (pending, len): (&mut usize, &mut usize),
        branches: &mut [Branch<A::State>],
        (cells, path): (&mut [u32], &mut [Pos]),
        field: &mut Field<'_>,
        starts: &mut &[(Pos, u32)],
        counts: &mut [u64],
    ) -> Result<Option<bool>> {
        let (places, ends, lengths) = (&mut *field.places, &*field.ends, field.lengths);
        let (mut top, mut last, mut outcome) = (*pending, len.saturating_sub(1), None);
        for _ in 0..TURN {
            let Branch { state, pos, cell, steps, moves } = if top > 0 {
                top -= 1;
                Branch { state: std::mem::take(&mut branches[top].state), ..branches[top] }
            } else if let Some(&(pos, cell)) = starts.split_off_first() {
                Branch { state: automaton.start(pos)?, pos, cell, steps: 0, moves: 0 }
            } else {
                outcome = Some(false);
                break;
            };
            if !A::is_alive(&state) {
                continue;
            }
            last = steps as usize;
            (cells[last], path[last]) = (cell, pos);
            places[cell as usize] = steps;
            let moves = if u64::from(steps) < lengths.limit() {
                &field.moves[moves as usize][..]
            } else {
                &[]
            };
            let visited = &cells[..if field.may_revisit { 0 } else { last }];
            for &Move { direction, shift, next } in moves {
                let cell = (cell as usize).wrapping_add_signed(shift);
                let (place, to) = (places[cell], pos.wrapping_add(direction));
                if place != Field::WALL && visited.get(place as usize) != Some(&(cell as u32)) {
                    let state = automaton.step(&state, Step::new(pos, to, Some(direction)))?;
                    let goes_on = A::is_alive(&state);
                    branches[top] =
                        Branch { state, pos: to, cell: cell as u32, steps: steps + 1, moves: next };
                    top += usize::from(goes_on);
                }
            }
            let may_end =
                u64::from(steps) >= lengths.min() && ends.get(cell as usize) != Some(&false);
            let mut is_whole = may_end && automaton.accepts(&state)?;
            if let Some(sums) = &mut field.sums {
                is_whole = sums.admits(&path[..=last], is_whole, counts);
            }
            match counts.get_mut(last) {
                Some(count) => *count += u64::from(is_whole),
                None if is_whole => {
                    outcome = Some(true);
                    break;
                }
                None => {}
            }
        }
        (*pending, *len) = (top, last + 1);
        Ok(outcome)
    }
}

impl<A: Stepping> Tracer for Trace<A> {
    fn run(
        &mut self,
        field: &mut Field<'_>,
        starts: &mut &[(Pos, u32)],
        mut counts: Option<&mut Buffer<u64>>,
    ) -> Result<bool> {
        let Self { automaton, is_in_a_turn, pending, branches, len, cells, path } = self;
        let most = field.moves[0].len();
        loop {
            tick(TURN * (3 + most))?;
            while branches.len() <= *pending + TURN * most {
                branches.push(Branch {
                    state: A::State::default(),
                    pos: Pos::default(),
                    cell: 0,
                    steps: 0,
                    moves: 0,
                })?;
            }
            cells.extend_to(Buffer::<Pos>::number(*len + TURN)? as usize, 0)?;
            path.extend_to(*len + TURN, Pos::default())?;
            counts.iter_mut().try_for_each(|counts| counts.extend_to(*len + TURN, 0))?;
            field.sums.iter_mut().try_for_each(|sums| sums.ranks.extend_to(*len + TURN, 0))?;
            let counts = counts.as_deref_mut().map_or(&mut [][..], |counts| counts);
            *is_in_a_turn = true;
            let outcome = Self::turn(
                automaton,
                (pending, len),
                branches,
                (cells, path),
                field,
                starts,
                counts,
            )?;
            *is_in_a_turn = false;
            if let Some(has_stopped) = outcome {
                return Ok(has_stopped);
            }
        }
    }

    fn may_go_on(&self) -> bool {
        !self.is_in_a_turn
    }

    fn path(&self) -> &[Pos] {
        &self.path[..self.len]
    }
}
