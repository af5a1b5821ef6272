//! Bounds on how often something happens: `quota`, `visiting` and `turns`.
//!
//! Each is a list of quotas, and a quota is a range for the number of times that a path meets one of
//! its *marks*. They differ only in the marks: edges, one cell, or every turn.

use std::sync::Arc;

use super::rule::too_many_cells;
use super::{Board, Dfa, Edge, Form, Quota, Rule, StateTable, edge};
use crate::batch::{DEAD, UNKNOWN};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{Buffer, ListInterner, tick};
use crate::sorted::SortedList;

/// Some quotas, numbered from 0, as their automaton sees them.
trait Quotas: Send + Sync {
    fn len(&self) -> usize;

    fn allowed(&self, quota: usize) -> Lengths;

    /// The quotas of which `step` meets a mark, if the step before it had the direction `last`.
    fn met_by(&self, last: Option<Offset>, step: Step) -> impl Iterator<Item = usize>;
}

const EMPTY_RANGE: &str = "a range of turns or uses is empty";

/// Quotas whose marks are edges.
#[derive(Clone, Default)]
pub(crate) struct EdgeQuotas {
    quotas: Vec<Quota>,
    /// Each edge with the index of a quota that has it.
    members: SortedList<(Edge, usize)>,
}

impl EdgeQuotas {
    pub(crate) fn push(&mut self, edges: impl IntoIterator<Item = Edge>, uses: Lengths) {
        let edges = SortedList::from_iter(edges).to_vec();
        self.members.extend(edges.iter().map(|&edge| (edge, self.quotas.len())));
        self.quotas.push(Quota { edges, uses });
    }

    /// Removes the quotas that allow no use, if there are any, and gives their edges.
    pub(crate) fn take_closed(&mut self) -> Option<Vec<Edge>> {
        let is_closed = |quota: &Quota| quota.uses.exact() == Some(0);
        self.quotas.iter().any(is_closed).then(|| {
            let mut closed = Vec::new();
            for quota in std::mem::take(self).quotas {
                match is_closed(&quota) {
                    true => closed.extend(quota.edges),
                    false => self.push(quota.edges, quota.uses),
                }
            }
            closed
        })
    }
}

impl Quotas for EdgeQuotas {
    fn len(&self) -> usize {
        self.quotas.len()
    }

    fn allowed(&self, quota: usize) -> Lengths {
        self.quotas[quota].uses
    }

    fn met_by(&self, _: Option<Offset>, step: Step) -> impl Iterator<Item = usize> {
        let quotas = self.members.values_of(edge(step.from, step.to)).copied();
        quotas.filter(move |_| step.direction.is_some())
    }
}

impl Rule for EdgeQuotas {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(Tallies::new(self)?))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::EdgeCounts(&self.quotas))
    }

    fn feature(&self) -> Feature {
        Feature::Quota
    }

    fn needs_first_cell(&self) -> bool {
        false
    }

    fn check(&self, board: &dyn Board) -> Result<()> {
        board.check_edges(&mut self.quotas.iter().flat_map(|quota| &quota.edges).copied())
    }

    fn is_idle(&self) -> bool {
        self.quotas.is_empty()
    }

    fn obstacle(&self, _: u64) -> Option<&'static str> {
        self.quotas.iter().any(|quota| quota.uses.is_empty()).then_some(EMPTY_RANGE)
    }
}

/// For each of these cells, a quota of at least one visit.
#[derive(Clone, Default)]
pub(crate) struct Visiting(pub(crate) SortedList<Pos>);

impl Quotas for Visiting {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn allowed(&self, _: usize) -> Lengths {
        (1..).into()
    }

    fn met_by(&self, _: Option<Offset>, step: Step) -> impl Iterator<Item = usize> {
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

impl Quotas for Turns {
    fn len(&self) -> usize {
        1
    }

    fn allowed(&self, _: usize) -> Lengths {
        self.0
    }

    fn met_by(&self, last: Option<Offset>, step: Step) -> impl Iterator<Item = usize> {
        0..usize::from(last.zip(step.direction).is_some_and(|(last, next)| last != next))
    }
}

impl Rule for Turns {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(WithDirection {
            tallies: Tallies::new(self)?,
            states: StateTable::new(),
            known: Buffer::new(),
        }))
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

/// The state is the sorted list of the quotas that have been met, each followed by how often.
struct Tallies<Q> {
    quotas: Arc<Q>,
    /// How many quotas need more than 0.
    demanding: usize,
    lists: ListInterner,
    /// A cache of [`add_one`]: for each state, so many `slots` of a quota and the state that it leads to.
    known: Buffer<(u32, u32)>,
    slots: usize,
    scratch: Vec<[u32; 2]>,
}

impl<Q: Quotas> Tallies<Q> {
    const UNKNOWN: (u32, u32) = (u32::MAX, DEAD);

    /// In state 0, no mark has been met.
    fn new(quotas: Arc<Q>) -> Result<Self> {
        let demanding = (0..quotas.len()).filter(|&quota| quotas.allowed(quota).min() > 0).count();
        let mut lists = ListInterner::new();
        lists.intern(&[])?;
        let slots = (Buffer::<Quota>::number(quotas.len())? as usize).min(8).next_power_of_two();
        let known = Buffer::filled(slots, Self::UNKNOWN)?;
        Ok(Self { quotas, demanding, lists, known, slots, scratch: Vec::new() })
    }

    #[inline]
    fn after(&mut self, mut state: u32, last: Option<Offset>, step: Step) -> Result<Option<u32>> {
        let Self { quotas, lists, known, slots, scratch, .. } = self;
        for quota in quotas.met_by(last, step) {
            let slot = state as usize * *slots + (quota & (*slots - 1));
            if known[slot].0 != quota as u32 {
                let next = add_one(lists, state, quota as u32, quotas.allowed(quota), scratch)?;
                known.resize(lists.len() * *slots, Self::UNKNOWN)?;
                known[slot] = (quota as u32, next.unwrap_or(DEAD));
            }
            state = known[slot].1;
            if state == DEAD {
                return Ok(None);
            }
        }
        Ok(Some(state))
    }
}

/// The state in which `quota` has been met once more, unless that is too often.
#[cold]
fn add_one(
    lists: &mut ListInterner,
    state: u32,
    quota: u32,
    allowed: Lengths,
    list: &mut Vec<[u32; 2]>,
) -> Result<Option<u32>> {
    let (pairs, _) = lists.get(state).as_chunks::<2>();
    let (before, rest) = pairs.split_at(pairs.partition_point(|pair| pair[0] < quota));
    let (count, after) = match rest {
        [[first, count], after @ ..] if *first == quota => (*count, after),
        _ => (0, rest),
    };
    // Each count has a state, so the states' numbers run out before a count overflows.
    match allowed.tally(u64::from(count) + 1).map(|more| more as u32) {
        Some(more) if more != count => {
            list.clear();
            list.extend(before.iter().chain([&[quota, more]]).chain(after));
            tick(8 + list.len())?;
            Ok(Some(lists.intern(list.as_flattened())?.0))
        }
        unchanged => Ok(unchanged.map(|_| state)),
    }
}

impl<Q: Quotas> Dfa for Tallies<Q> {
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        self.after(state, None, step)
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        if self.quotas.met_by(None, step).next().is_none() { state } else { UNKNOWN }
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        let (pairs, _) = self.lists.get(state).as_chunks::<2>();
        let is_reached = |&&[quota, count]: &&[u32; 2]| {
            (1..=count.into()).contains(&self.quotas.allowed(quota as usize).min())
        };
        Ok(pairs.len() >= self.demanding
            && pairs.iter().filter(is_reached).count() == self.demanding)
    }
}

/// The state is that of the tallies, and the last direction, by which a turn is told.
struct WithDirection<Q> {
    tallies: Tallies<Q>,
    states: StateTable<(u32, Option<Offset>)>,
    /// A step depends only on its direction. So each state has a small cache of directions, each with the
    /// state that it leads to.
    known: Buffer<(Offset, u32)>,
}

/// The place of a state and a direction in the cache. The king's moves each have their own.
#[inline(always)]
fn place_of(state: u32, direction: Offset) -> usize {
    const PLACES: usize = 16;
    PLACES * state as usize
        + direction.row.wrapping_mul(3).wrapping_add(direction.col) as usize % PLACES
}

impl<Q: Quotas> Dfa for WithDirection<Q> {
    fn start(&mut self, _: Pos) -> Result<Option<u32>> {
        self.states.number(Some((0, None)))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        let (tallies, last) = self.states[state];
        let tallies = self.tallies.after(tallies, last, step)?;
        let next = self.states.number(tallies.map(|tallies| (tallies, step.direction)))?;
        if let Some(direction) = step.direction {
            self.known.extend_to(place_of(state, direction) + 1, (direction, UNKNOWN))?;
            self.known[place_of(state, direction)] = (direction, next.unwrap_or(DEAD));
        }
        Ok(next)
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        let known = step.direction.and_then(|direction| self.known.get(place_of(state, direction)));
        known.filter(|known| Some(known.0) == step.direction).map_or(UNKNOWN, |known| known.1)
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        self.tallies.accepts(self.states[state].0)
    }

    fn closes(&mut self, state: u32, first: Step) -> Result<bool> {
        self.step(state, first)?.map_or(Ok(false), |state| self.accepts(state))
    }
}
