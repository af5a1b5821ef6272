//! Cutting a path into legs: `via`, `through` and `joining`.
//!
//! A family of paths is handled as one self-avoiding path, which jumps from the end of each pair to
//! the start of the next. So the cells of its pairs are waypoints too.

use std::sync::Arc;

use super::rule::too_many_cells;
use super::{Board, Dfa, Form, Rule};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::Buffer;
use crate::sorted::SortedList;

/// Cells to pass in order.
#[derive(Clone, Default)]
pub(crate) struct Waypoints(pub(crate) Vec<Pos>);

impl Waypoints {
    /// One visit meets the same waypoint twice in a row, so it is kept once.
    pub(crate) fn push(&mut self, pos: Pos) {
        if self.0.last() != Some(&pos) {
            self.0.push(pos);
        }
    }
}

impl Rule for Waypoints {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(self))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::InOrder(&self.0))
    }

    fn feature(&self) -> Feature {
        Feature::Waypoints
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        board.check_cells("waypoint", &self.0)
    }

    fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    fn obstacle(&self, most_steps: u64) -> Option<&'static str> {
        too_many_cells(&self.0, most_steps)
    }
}

/// The state is the number of waypoints met. Taking each at its first chance never loses a path.
impl Dfa for Arc<Waypoints> {
    fn step(&mut self, met: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let met = met as usize + usize::from(self.0.get(met as usize) == Some(&to));
        Buffer::<Pos>::number(met).map(Some)
    }

    fn accepts(&mut self, met: u32) -> Result<bool> {
        Ok(met as usize == self.0.len())
    }
}

/// Pairs of a start and an end, to be joined by paths that share no cell.
#[derive(Clone, Default)]
pub(crate) struct Family {
    pairs: Vec<(Pos, Pos)>,
    /// The cells of the pairs in order. A pair of one cell gives it once.
    cells: Arc<Waypoints>,
    /// Each with the index of its pair.
    starts: SortedList<(Pos, usize)>,
    ends: SortedList<(Pos, usize)>,
}

impl Family {
    pub(crate) fn extend(&mut self, pairs: impl IntoIterator<Item = (Pos, Pos)>) {
        for (start, end) in pairs {
            self.starts.extend([(start, self.pairs.len())]);
            self.ends.extend([(end, self.pairs.len())]);
            self.pairs.push((start, end));
            Arc::make_mut(&mut self.cells).0.extend(&[start, end][usize::from(start == end)..]);
        }
    }

    pub(crate) fn pairs(&self) -> &[(Pos, Pos)] {
        &self.pairs
    }

    /// The index of a pair that starts on `pos`.
    pub(crate) fn starting_on(&self, pos: Pos) -> Option<usize> {
        self.starts.values_of(pos).next().copied()
    }

    /// The index of a pair that ends on `pos`.
    pub(crate) fn ending_on(&self, pos: Pos) -> Option<usize> {
        self.ends.values_of(pos).next().copied()
    }
}

impl Rule for Family {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Arc::clone(&self.cells).automaton()
    }

    fn form(&self) -> Option<Form<'_>> {
        self.cells.form()
    }

    fn feature(&self) -> Feature {
        Feature::Family
    }

    fn needs_first_cell(&self) -> bool {
        false
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        board.check_cells("cell of a pair", &self.cells.0)
    }

    fn obstacle(&self, most_steps: u64) -> Option<&'static str> {
        let distinct = SortedList::from_iter(self.cells.0.iter().copied()).len();
        (distinct == 0 || distinct < self.cells.0.len())
            .then_some("there is no pair, or two pairs share a cell")
            .or(self.cells.obstacle(most_steps))
    }
}
