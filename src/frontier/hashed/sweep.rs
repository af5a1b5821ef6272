//! The frontier as a [`System`], and what its arcs mean on the grid.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use super::costs;
use super::key::{Key, with_key};
use super::layer::Layer;
use super::level::Levels;
use super::network::{Role, Terminals, Way};
use super::plan::Plan;
use super::pruning::Profile;
use super::registers::Registers;
use super::transition::CLOSED;
use super::unrank::Paths;
use crate::counter::{EdgeList, Numbering, Transfer};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{self, Buffer};
use crate::mark::edge;
use crate::numbers::{Counts, Numbers};
use crate::sorted::SortedList;
use crate::transfer::{End, Stage, StageBuffer, System, only_cheapest};

/// Bounding a state's steps costs about as much as carrying it, so it is done only every so many cells.
const CELLS_PER_BOUND: usize = 3;

/// A stage for each level, after one that holds the first state.
struct Sweep<'a, K> {
    plan: &'a Plan,
    levels: Levels<'a>,
    registers: Option<Registers<'a>>,
    layer: Layer<K>,
    profiles: Vec<Profile>,
    made: StageBuffer,
}

fn sweep<K: Key>(plan: &Plan) -> Result<Box<dyn System + '_>> {
    let mut levels = Levels::new(&plan.network, &plan.order.cells)?;
    levels.level.marks = plan.marks.clone();
    let registers = plan.rules.as_ref().map(Registers::new).transpose()?;
    let (layer, profiles, made) = Default::default();
    Ok(Box::new(Sweep::<K> { plan, levels, registers, layer, profiles, made }))
}

impl<K: Key> System for Sweep<'_, K> {
    fn advance(&mut self) -> Result<bool> {
        let Self { plan, levels, registers, layer, profiles, made } = self;
        made.begin();
        if made.held == 0 {
            layer.keys.refill(2, levels.first_state())?;
            made.starts.push(1)?;
            if plan.allows_no_loop {
                made.starts.push(CLOSED)?;
            }
        } else if levels.advance()? {
            let (level, choices) = (&levels.level, &levels.choices());
            registers.iter_mut().try_for_each(|registers| registers.advance(level, choices))?;
            made.parts = layer.advance(level, choices, registers.as_ref(), &mut made.links)?;
            choices.iter().try_for_each(|choice| made.labels.push(choice.label))?;
        } else {
            return Ok(false);
        }
        let (first, left) = (made.add_states(layer.keys.len())?, levels.order.len());
        made.retired = made.held;
        // A tour has closed. Legs are complete when no node is left, as all open ends have gone.
        for (state, mut key) in (0..).zip(layer.keys.iter().copied()).take_while(|_| left == 0) {
            let data = key.rule_data().copied().unwrap_or(0);
            let has_legs = state != CLOSED && registers.iter().all(|it| it.accepts(data));
            if plan.network.legs.map_or(state == CLOSED, |_| has_legs) {
                made.ends.push(End { state: first + state, ..End::default() })?;
            }
        }
        let pruning = plan.pruning.as_ref().filter(|_| left.is_multiple_of(CELLS_PER_BOUND));
        *profiles = pruning.map(|(landmarks, _)| landmarks.profiles(levels)).unwrap_or_default();
        limits::progress(1.0 - left as f64 / plan.order.cells.len() as f64).map(|()| true)
    }

    fn stage(&self) -> Stage<'_> {
        self.made.stage()
    }

    fn steps_left(&self, state: usize) -> RangeInclusive<u32> {
        if state == CLOSED as usize {
            return 0..=0;
        }
        let key = &self.layer.keys[state];
        let needed = self.profiles.iter().map(|it| it.steps_needed(key)).max().unwrap_or(0);
        let most = self.levels.order.len() + self.plan.network.corridors.len();
        needed.try_into().unwrap_or(u32::MAX)..=most as u32
    }

    fn abandon(&mut self, state: usize) {
        // Without the room to note this, the state is merely carried on.
        if self.layer.dropped.resize(self.layer.keys.len(), false).is_ok() {
            self.layer.dropped[state] = true;
        }
    }
}

impl Transfer for Plan {
    fn system(&self) -> Result<Box<dyn System + '_>> {
        let (slots, marks) =
            (self.order.forecast.width, self.marks.as_ref().map_or(0, |it| it.len));
        let sweep = with_key!(slots, marks, self.rules.is_some(), sweep(self))??;
        let graded = self.grading.apply(sweep);
        Ok(self.costs.iter().fold(graded, |system, costs| only_cheapest(system, costs)))
    }

    fn each_arc(&self, visit: &mut dyn FnMut(&[Pos]) -> Result<()>) -> Result<()> {
        let network = &self.network;
        let cells = |arc| network.cells_of(arc).take_while(move |_| network.way(arc) == Way::Open);
        network.arcs().try_for_each(|arc| visit(&Vec::from_iter(cells(arc))))
    }

    fn rank_of(&self, cost: i128) -> i128 {
        (cost + self.fixed_cost) / costs::SCALE
    }

    /// A path ends where it takes an edge to the last terminal, or else on the end of its last leg.
    fn by_end(&self, modulus: Option<u64>) -> Result<Numbers<Pos>> {
        let network = &self.network;
        let (uses, total) = self.diagram()?.arc_uses(network.arcs().len(), modulus)?;
        if network.terminals == Terminals::Pair {
            let count = |&arc: &u32| (network[network.head(arc)].pos, edge_uses(&uses, arc));
            return Numbers::collect(network.arcs_from[network.nodes().end - 1].iter().map(count));
        }
        let last_leg = Role::Ends(network.legs.unwrap_or(1).saturating_sub(1));
        let end = network.cells().find(|&cell| network[cell].role == last_leg);
        Numbers::collect(end.map(|cell| (network[cell].pos, total)))
    }

    /// A path that visits a cell takes two of its edges. All paths visit the ends of the legs.
    fn visits(&self, _: Option<u64>) -> Result<Numbers<Pos>> {
        let network = &self.network;
        // The counts are halved, which a residue cannot be.
        let (uses, total) = self.diagram()?.arc_uses(network.arcs().len(), None)?;
        let is_inner = |&cell: &u32| network[cell].role == Role::Inner;
        let inner = network.cells().filter(is_inner).map(|cell| {
            let edges = network.arcs_from[cell].iter().map(|&arc| edge_uses(&uses, arc));
            (network[cell].pos, edges.sum::<BigUint>() / 2u32)
        });
        let in_corridors = network.arcs().step_by(2).flat_map(|arc| {
            let count = edge_uses(&uses, arc);
            network.steps_of(arc).skip(1).map(move |(pos, _)| (pos, count.clone()))
        });
        let ends = network.cells().filter(|cell| !is_inner(cell)).map(|cell| network[cell].pos);
        let ends = SortedList::from_iter(ends.chain(self.pairs.iter().map(|pair| pair.0)));
        let ends = ends.iter().map(|&pos| (pos, total.clone()));
        Numbers::collect(inner.chain(in_corridors).chain(ends))
    }

    fn edges(&self) -> Result<EdgeList> {
        let (network, mut edges) = (&self.network, Buffer::new());
        let (uses, total) = self.diagram()?.arc_uses(network.arcs().len(), None)?;
        for arc in network.arcs().step_by(2) {
            network.steps_of(arc).try_for_each(|(from, to)| edges.push((edge(from, to), arc)))?;
        }
        // An edge at a waypoint is two edges of the network.
        edges.sort_unstable();
        let summed = edges.chunk_by(|one, other| one.0 == other.0).filter_map(|same| {
            let sum: BigUint = same.iter().map(|&(_, arc)| edge_uses(&uses, arc)).sum();
            (sum != BigUint::ZERO).then(|| (same[0].0, sum == total))
        });
        Buffer::collect(summed)
    }

    fn numbering(self: Box<Self>) -> Result<Box<dyn Numbering>> {
        Ok(Box::new(Paths::new(self.diagram()?, *self)?))
    }
}

/// The paths that take an edge, either way.
fn edge_uses(uses: &Counts, arc: u32) -> BigUint {
    uses.get(arc as usize) + uses.get(arc as usize ^ 1)
}
