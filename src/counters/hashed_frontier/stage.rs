//! The sweep as a list of stages, each of which decides the edges from one cell to later nodes.

use super::key::{MOST_SLOTS, Mates, UNTOUCHED};
use super::network::{Network, Terminals};
use crate::error::{Decline, Result};
use crate::limits::{Budget, Buffer};

/// What the frontier declines with when a sweep would need more slots than a key has.
pub(crate) const TOO_WIDE: Decline = Decline::Board("a board that is at most 63 cells across");

/// All that the transition needs to know about one cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    pub(super) cell: u32,
    /// The cell's slot, if an earlier cell is its neighbour. A target may take it over.
    pub(super) slot: Option<u8>,
    pub(super) required: bool,
    /// The neighbours that come later.
    pub(super) targets: Vec<Target>,
    /// The targets that have at most one undecided edge after this stage.
    pub(super) cornered: Vec<Cornered>,
    /// Whether every required node has been met, so that a tour may close here.
    pub(super) may_close: bool,
    /// The slots of the nodes that a tour must pass, as bits.
    pub(super) required_slots: u64,
    /// Whether a tour stands for a path and for its reverse.
    pub(super) both_ways: bool,
}

/// The far end of an edge that a stage decides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) node: u32,
    pub(super) slot: u8,
    /// An edge to a terminal is no step of the path.
    pub(super) is_terminal: bool,
}

/// A node that can no longer gain two edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cornered {
    pub(super) slot: u8,
    pub(super) required: bool,
    /// Whether it can gain none, and so leaves the frontier.
    pub(super) leaves: bool,
}

#[derive(Clone, Copy, Debug)]
enum Place {
    Ahead,
    Frontier(u8),
    Behind,
}

/// Works out the stages one at a time, and knows which node has which slot between them.
#[derive(Debug)]
pub(crate) struct Stages<'a> {
    network: &'a Network,
    order: std::slice::Iter<'a, u32>,
    places: Buffer<Place>,
    /// How many of each node's edges are still to be decided.
    undecided: Buffer<u32>,
    occupants: [u32; MOST_SLOTS],
    occupied_slots: u64,
    /// The required nodes none of whose edges has been decided.
    unmet: usize,
    width: usize,
    stage: Stage,
}

impl<'a> Stages<'a> {
    pub(crate) fn new(network: &'a Network, order: &'a [u32], budget: &Budget) -> Result<Self> {
        let nodes = 0..network.nodes() as u32;
        let mut stages = Self {
            network,
            order: order.iter(),
            places: Buffer::filled(nodes.len(), Place::Ahead, budget)?,
            undecided: Buffer::collect(nodes.clone().map(|node| network.degree(node)), budget)?,
            occupants: [0; MOST_SLOTS],
            occupied_slots: 0,
            unmet: nodes.filter(|&node| network.is_required(node)).count(),
            width: 0,
            stage: Stage::default(),
        };
        stages.stage.both_ways = network.terminals() == Terminals::Hub;
        for terminal in network.cells()..network.nodes() {
            stages.enter(terminal as u32)?;
        }
        Ok(stages)
    }

    /// The state before the first stage.
    pub(crate) fn first_state(&self) -> Mates {
        let mut mates = UNTOUCHED;
        if self.network.terminals() == Terminals::Pair {
            mates.swap(0, 1);
        }
        mates
    }

    /// Moves on by one cell, and says whether there was one. Fails with [`TOO_WIDE`].
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let network = self.network;
        let Some(&cell) = self.order.next() else {
            return Ok(false);
        };
        let stage = &mut self.stage;
        stage.cell = cell;
        stage.targets.clear();
        stage.cornered.clear();
        (stage.slot, stage.required) = match self.places[cell as usize] {
            Place::Ahead => (None, network.is_required(cell)),
            Place::Frontier(slot) => (Some(slot), network.is_required(cell)),
            Place::Behind => (None, false),
        };
        self.meet(cell);
        self.leave(cell);

        for &node in network.neighbours(cell) {
            let slot = match self.places[node as usize] {
                Place::Ahead => self.enter(node)?,
                Place::Frontier(slot) => slot,
                Place::Behind => continue,
            };
            self.meet(node);
            self.undecided[node as usize] -= 1;
            let is_terminal = network.is_terminal(node);
            self.stage.targets.push(Target { node, slot, is_terminal });
        }
        self.stage.may_close = self.unmet == 0;
        self.stage.required_slots =
            self.frontier().map(|(slot, node)| u64::from(network.is_required(node)) << slot).sum();

        for index in 0..self.stage.targets.len() {
            let Target { node, slot, is_terminal } = self.stage.targets[index];
            let leaves = self.undecided(node) == 0;
            // The edge between a cell and a hub can be taken twice, by a path of no steps.
            let may_double = is_terminal || self.stage.both_ways && network.cell(node).is_start;
            if leaves || self.undecided(node) == 1 && !may_double {
                let required = network.is_required(node);
                self.stage.cornered.push(Cornered { slot, required, leaves });
            }
            if leaves {
                self.leave(node);
            }
        }
        Ok(true)
    }

    /// The stage of the last cell passed.
    pub(crate) fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Each occupied slot, with its node.
    pub(crate) fn frontier(&self) -> impl Iterator<Item = (u8, u32)> + Clone {
        let slots = (0..).zip(self.occupants[..self.width].iter().copied());
        slots.filter(|&(slot, _)| self.occupied_slots >> slot & 1 == 1)
    }

    pub(super) fn undecided(&self, node: u32) -> u32 {
        self.undecided[node as usize]
    }

    pub(super) fn cells_left(&self) -> usize {
        self.order.len()
    }

    /// The slots that have been used so far.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    fn meet(&mut self, node: u32) {
        let is_first = self.undecided(node) == self.network.degree(node);
        self.unmet -= usize::from(is_first && self.network.is_required(node));
    }

    fn enter(&mut self, node: u32) -> Result<u8> {
        let slot = self.occupied_slots.trailing_ones() as usize;
        *self.occupants.get_mut(slot).ok_or(TOO_WIDE)? = node;
        self.occupied_slots |= 1 << slot;
        self.width = self.width.max(slot + 1);
        self.places[node as usize] = Place::Frontier(slot as u8);
        Ok(slot as u8)
    }

    fn leave(&mut self, node: u32) {
        if let Place::Frontier(slot) = self.places[node as usize] {
            self.occupied_slots &= !(1 << slot);
        }
        self.places[node as usize] = Place::Behind;
    }
}
