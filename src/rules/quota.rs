//! Bounds on how often something happens: `quota`, `visiting` and `turns`.
//!
//! All three keep [tallies](super::tallies). The last two are quotas too, of single cells and of every
//! turn, but have forms of their own because more methods can read those.

use std::sync::Arc;

use super::rule::{OwnedRule, too_many_cells};
use super::tallies::{Counts, Tallies, WithDirection};
use super::{Board, Dfa, Facts, Form, Quota, Rule};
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

    /// If some quotas can be said without a count: what they say, and the other quotas.
    pub(crate) fn split(&self, may_close_cells: bool) -> Option<(Plainer, Self)> {
        let can_close = |mark: &Mark| match mark.event {
            Event::Edge(_) => !mark.is_negated,
            Event::Visit(_) => !mark.is_negated && may_close_cells,
            Event::Turn(_) => false,
        };
        let closes = |it: &Quota| it.total.exact() == Some(0) && it.marks.iter().all(can_close);
        let visit = |quota: &Quota| match quota.marks[..] {
            [Mark { is_negated: false, event: Event::Visit(pos) }]
                if quota.total == (1..).into() =>
            {
                Some(pos)
            }
            _ => None,
        };
        let is_plain = |quota: &&Quota| closes(quota) || visit(quota).is_some();
        self.list.iter().find(is_plain)?;
        let mut plainer =
            Plainer { visits: self.list.iter().filter_map(visit).collect(), ..Plainer::default() };
        for mark in self.list.iter().filter(|it| closes(it)).flat_map(|quota| &quota.marks) {
            match mark.event {
                Event::Edge(edge) => plainer.closed_edges.push(edge),
                Event::Visit(pos) | Event::Turn(pos) => plainer.closed_cells.push(pos),
            }
        }
        let list = self.list.iter().filter(|quota| !is_plain(quota)).cloned().collect();
        Some((plainer, Self { list, ..*self }))
    }
}

/// What some quotas come to.
#[derive(Default)]
pub(crate) struct Plainer {
    pub(crate) closed_edges: Vec<Edge>,
    pub(crate) closed_cells: Vec<Pos>,
    pub(crate) visits: Vec<Pos>,
}

/// A number that the total of a quota's marks never passes, or else one that passes `enough`.
fn most_total(quota: &Quota, facts: &Facts<'_>, enough: u128) -> u128 {
    let (counted, negated) = quota.by_sign();
    // For each kind of mark, how often they can happen. A family has a cell for each jump too.
    let mut most = [0u128; 3];
    for mark in counted {
        let (kind, repeats, bound) = match mark.event {
            Event::Edge(_) => (0, facts.repeats_edges, facts.most_steps),
            Event::Visit(_) if !facts.repeats_cells => (1, false, u128::MAX),
            Event::Visit(_) => (1, true, facts.most_steps.saturating_add(1)),
            Event::Turn(_) => (2, facts.repeats_cells, facts.most_turns),
        };
        if most[kind] <= enough && mark.event.cells().iter().all(|&pos| (facts.may_visit)(pos)) {
            most[kind] = if repeats { bound } else { bound.min(most[kind] + 1) };
        }
    }
    most.into_iter().fold(negated.len() as u128, u128::saturating_add)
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

    fn loosened(&self, facts: &Facts<'_>) -> Option<Arc<dyn OwnedRule>> {
        let total = |quota: &Quota| {
            // A puzzle's many exact quotas are not worth a look.
            let most = quota
                .total
                .max()
                .filter(|&most| quota.total.min() < most || quota.marks.len() == 1);
            most.map_or(quota.total, |most| {
                quota.total.given(most_total(quota, facts, most.into()))
            })
        };
        self.list.iter().find(|it| total(it) != it.total || it.total == Lengths::ANY)?;
        let looser = self.list.iter().map(|it| Quota { total: total(it), ..it.clone() });
        let list = looser.filter(|quota| quota.total != Lengths::ANY).collect();
        Some(Arc::new(Self { list, ..*self }))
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

    fn loosened(&self, facts: &Facts<'_>) -> Option<Arc<dyn OwnedRule>> {
        let turns = self.0.given(facts.most_turns);
        (turns != self.0).then(|| Arc::new(Self(turns)) as _)
    }

    fn obstacle(&self, most_steps: u64) -> Option<&'static str> {
        (self.0.is_empty().then_some(EMPTY_RANGE))
            .or((self.0.min() > most_steps).then_some("there are more turns than a path has steps"))
    }
}
