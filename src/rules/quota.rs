//! Bounds on how often something happens: `quota`, `visiting` and `turns`.
//!
//! All three keep [tallies](super::tallies). The last two are quotas too, of single cells and of every
//! turn, but have forms of their own because more methods can read those.

use std::sync::Arc;

use super::rule::too_many_cells;
use super::tallies::{Counts, Tallies, WithDirection};
use super::{Board, Dfa, Form, Quota, Rule};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::mark::{Edge, Event, Mark, edge};
use crate::sorted::SortedList;

const EMPTY_RANGE: &str = "a range of turns, or of a quota, is empty";

/// All the quotas of a query.
#[derive(Clone, Default)]
pub(crate) struct Quotas {
    list: Vec<Quota>,
    /// Whether the paths are cycles, whose visit to the first cell counts when they come back to it.
    pub(crate) is_closed: bool,
}

impl Quotas {
    pub(crate) fn push(&mut self, marks: impl IntoIterator<Item = Mark>, total: Lengths) {
        let mut marks = Vec::from_iter(marks);
        marks.sort_unstable();
        marks.dedup();
        self.list.push(Quota { marks, total });
    }

    /// If some quotas only close edges: those edges, and the other quotas.
    pub(crate) fn split_closed(&self) -> Option<(Vec<Edge>, Self)> {
        let edge_of = |mark: &Mark| match mark.event {
            Event::Edge(edge) if !mark.is_negated => Some(edge),
            _ => None,
        };
        let closes = |quota: &&Quota| {
            quota.total.exact() == Some(0) && quota.marks.iter().all(|it| edge_of(it).is_some())
        };
        self.list.iter().find(closes)?;
        let closed = self.list.iter().filter(closes).flat_map(|quota| &quota.marks);
        let list = self.list.iter().filter(|quota| !closes(quota)).cloned().collect();
        Some((closed.filter_map(edge_of).collect(), Self { list, ..*self }))
    }
}

impl Rule for Quotas {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        let counts = Arc::new(MarkCounts::new(self)?);
        Ok(match counts.turns.is_empty() {
            true => Box::new(Tallies::new(counts)?),
            false => Box::new(WithDirection::new(counts)?),
        })
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::Quotas(&self.list))
    }

    fn feature(&self) -> Feature {
        Feature::Quota
    }

    fn needs_first_cell(&self) -> bool {
        false
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        let events = || self.list.iter().flat_map(|quota| &quota.marks).map(|mark| &mark.event);
        let mut cells = events().filter(|event| !matches!(event, Event::Edge(_)));
        cells.try_for_each(|event| board.check_cells("cell of a mark", event.cells()))?;
        board.check_edges(&mut events().filter_map(|event| event.cells().try_into().ok()))
    }

    fn is_idle(&self) -> bool {
        self.list.is_empty()
    }

    fn obstacle(&self, _: u64) -> Option<&'static str> {
        self.list.iter().any(|quota| quota.total.is_empty()).then_some(EMPTY_RANGE)
    }
}

/// Each quota has a count of its marks that are not negated. After those, each negated mark has one, which
/// says whether it has happened.
#[derive(Default)]
struct MarkCounts {
    quotas: Arc<Quotas>,
    len: usize,
    /// The events of each kind, with their counts.
    edges: SortedList<(Edge, usize)>,
    visits: SortedList<(Pos, usize)>,
    turns: SortedList<(Pos, usize)>,
    /// For each hash of a cell, whether it may have a mark. Most steps need no more than that.
    is_marked: Buffer<bool>,
}

impl MarkCounts {
    fn new(quotas: Arc<Quotas>) -> Result<Self> {
        let mut this = Self { len: quotas.list.len(), ..Self::default() };
        for (index, quota) in quotas.list.iter().enumerate() {
            tick(16 * quota.marks.len())?;
            for mark in &quota.marks {
                let count = if mark.is_negated { this.len } else { index };
                this.len += usize::from(mark.is_negated);
                match mark.event {
                    Event::Edge(edge) => this.edges.extend([(edge, count)]),
                    Event::Visit(pos) => this.visits.extend([(pos, count)]),
                    Event::Turn(pos) => this.turns.extend([(pos, count)]),
                }
            }
        }
        let marks = || quotas.list.iter().flat_map(|quota| &quota.marks);
        this.is_marked =
            Buffer::filled((64 * marks().count()).clamp(1, 1 << 20).next_power_of_two(), false)?;
        for &pos in marks().flat_map(|mark| mark.event.cells()) {
            let place = this.hash(pos);
            this.is_marked[place] = true;
        }
        Ok(Self { quotas, ..this })
    }

    #[inline(always)]
    fn hash(&self, pos: Pos) -> usize {
        pos.row.wrapping_mul(0x9e37_79b9).wrapping_add(pos.col) & (self.is_marked.len() - 1)
    }
}

impl Counts for MarkCounts {
    fn len(&self) -> usize {
        self.len
    }

    fn range(&self, count: usize) -> Lengths {
        self.quotas.list.get(count).map_or((1..).into(), |quota| quota.total)
    }

    #[inline(always)]
    fn is_far_from(&self, pos: Pos) -> bool {
        !self.is_marked[self.hash(pos)]
    }

    #[inline]
    fn of_step(&self, step: Step) -> impl Iterator<Item = usize> {
        let is_move = step.direction.is_some();
        let edges = self.edges.values_of(edge(step.from, step.to)).filter(move |_| is_move);
        let is_visit = is_move || !self.quotas.is_closed;
        edges.chain(self.visits.values_of(step.to).filter(move |_| is_visit)).copied()
    }

    #[inline]
    fn of_turn(&self, pos: Pos) -> impl Iterator<Item = usize> {
        self.turns.values_of(pos).copied()
    }

    fn accepts(&self, value: impl Fn(usize) -> u64) -> bool {
        let mut negated = self.quotas.list.len()..;
        self.quotas.list.iter().enumerate().all(|(index, quota)| {
            let own = negated.by_ref().take(quota.by_sign().1.len());
            quota.total.contains(value(index) + own.map(|count| 1 - value(count)).sum::<u64>())
        })
    }
}

/// For each of these cells, a quota of at least one visit.
#[derive(Clone, Default)]
pub(crate) struct Visiting(pub(crate) SortedList<Pos>);

impl Counts for Visiting {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn range(&self, _: usize) -> Lengths {
        (1..).into()
    }

    #[inline(always)]
    fn is_far_from(&self, pos: Pos) -> bool {
        self.0.binary_search(&pos).is_err()
    }

    fn of_step(&self, step: Step) -> impl Iterator<Item = usize> {
        self.0.binary_search(&step.to).into_iter()
    }
}

impl Rule for Visiting {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(Tallies::new(self)?))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::Visits(&self.0))
    }

    fn feature(&self) -> Feature {
        Feature::Visiting
    }

    fn needs_first_cell(&self) -> bool {
        false
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        board.check_cells("cell to visit", &self.0)
    }

    fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    fn obstacle(&self, most_steps: u64) -> Option<&'static str> {
        too_many_cells(&self.0, most_steps)
    }
}

/// One quota, of which every turn is a mark.
#[derive(Clone, Default)]
pub(crate) struct Turns(pub(crate) Lengths);

impl Counts for Turns {
    const IS_UNIFORM: bool = true;

    fn len(&self) -> usize {
        1
    }

    fn range(&self, _: usize) -> Lengths {
        self.0
    }

    fn of_turn(&self, _: Pos) -> impl Iterator<Item = usize> {
        0..1
    }
}

impl Rule for Turns {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(WithDirection::new(self)?))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::TurnCount(self.0))
    }

    fn feature(&self) -> Feature {
        Feature::Turns
    }

    fn needs_first_cell(&self) -> bool {
        false
    }

    fn is_idle(&self) -> bool {
        self.0 == Lengths::ANY
    }

    fn obstacle(&self, _: u64) -> Option<&'static str> {
        self.0.is_empty().then_some(EMPTY_RANGE)
    }
}
