//! The sweep as a list of levels, each of which decides the edges from one cell to later nodes.

use super::key::{MOST_SLOTS, Mates, UNTOUCHED};
use super::network::{Network, Terminals};
use crate::error::{Decline, Result};
use crate::limits::Buffer;

/// All that the transition needs to know about one cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Level {
    /// The cell's slot, if an earlier cell is its neighbour. A target may take it over.
    pub(super) slot: Option<u8>,
    pub(super) required: bool,
    /// The leg that begins or ends on the cell, if no earlier cell is its neighbour.
    pub(super) leg: Option<u8>,
    /// The slots of the targets that join the frontier here and begin or end a leg, with the leg.
    pub(super) new_legs: Vec<(u8, u8)>,
    /// The slots of the nodes that this level does not touch, as bits.
    pub(super) idle_slots: u64,
    /// The neighbours that come later.
    pub(super) targets: Vec<Target>,
    /// The targets that have at most one undecided edge after this level.
    pub(super) cornered: Vec<Cornered>,
    /// Whether every required node has been met, so that a tour may close here.
    pub(super) may_close: bool,
    /// The slots of the nodes that a tour must pass, as bits.
    pub(super) required_slots: u64,
    /// Whether a tour stands for a path and for its reverse.
    pub(super) both_ways: bool,
}

impl Level {
    /// The number of the choice of the edges to the targets at these places. Taking none is 0.
    pub(super) fn label(&self, first: Option<usize>, second: Option<usize>) -> u32 {
        let digit = |place: Option<usize>| place.map_or(0, |place| place + 1);
        (digit(first) + digit(second) * (self.targets.len() + 1)) as u32
    }

    /// The inverse of [`label`](Self::label).
    pub(super) fn choice(&self, label: u32) -> [Option<usize>; 2] {
        let base = self.targets.len() + 1;
        [label as usize % base, label as usize / base].map(|digit| digit.checked_sub(1))
    }

    /// One more than the greatest label.
    pub(super) fn labels(&self) -> u32 {
        (self.targets.len() as u32 + 1).pow(2)
    }

    /// The arcs of a choice. A directed label has one more bit, at the bottom, which says whether
    /// the first edge is taken towards the cell. The second is taken the other way.
    pub(super) fn arcs(&self, label: u32, is_directed: bool) -> [Option<u32>; 2] {
        let back = if is_directed { [label & 1, !label & 1] } else { [0; 2] };
        let choice = self.choice(label >> u32::from(is_directed));
        [0, 1].map(|edge| choice[edge].map(|place| self.targets[place].arc ^ back[edge]))
    }
}

/// The far end of an edge that a level decides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) node: u32,
    /// The arc from the cell to it.
    pub(super) arc: u32,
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

/// Works out the levels one at a time, and knows which node has which slot between them.
#[derive(Debug)]
pub(crate) struct Levels<'a> {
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
    level: Level,
}

impl<'a> Levels<'a> {
    pub(crate) fn new(network: &'a Network, order: &'a [u32]) -> Result<Self> {
        let nodes = 0..network.nodes() as u32;
        let mut levels = Self {
            network,
            order: order.iter(),
            places: Buffer::filled(nodes.len(), Place::Ahead)?,
            undecided: Buffer::collect(nodes.clone().map(|node| network.degree(node)))?,
            occupants: [0; MOST_SLOTS],
            occupied_slots: 0,
            unmet: nodes.filter(|&node| network.is_required(node)).count(),
            width: 0,
            level: Level::default(),
        };
        levels.level.both_ways = network.terminals() == Terminals::Hub;
        for terminal in (network.cells()..network.nodes()).filter(|_| network.legs.is_none()) {
            levels.enter(terminal as u32)?;
        }
        Ok(levels)
    }

    /// The state before the first level.
    pub(crate) fn first_state(&self) -> Mates {
        let mut mates = UNTOUCHED;
        if self.network.terminals() == Terminals::Pair && self.network.legs.is_none() {
            mates.swap(0, 1);
        }
        mates
    }

    /// Moves on by one cell, and says whether there was one. Fails with [`Decline::TOO_WIDE`].
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let network = self.network;
        let Some(&cell) = self.order.next() else {
            return Ok(false);
        };
        let level = &mut self.level;
        level.targets.clear();
        level.cornered.clear();
        level.new_legs.clear();
        level.leg =
            network.leg(cell).filter(|_| matches!(self.places[cell as usize], Place::Ahead));
        (level.slot, level.required) = match self.places[cell as usize] {
            Place::Ahead => (None, network.is_required(cell)),
            Place::Frontier(slot) => (Some(slot), network.is_required(cell)),
            Place::Behind => (None, false),
        };
        self.meet(cell);
        self.leave(cell);

        self.level.idle_slots = self.occupied_slots;
        for &arc in network.arcs_from(cell) {
            let node = network.head(arc);
            let slot = match self.places[node as usize] {
                Place::Ahead => self.enter(node)?,
                Place::Frontier(slot) => slot,
                Place::Behind => continue,
            };
            self.level.idle_slots &= !(1 << slot);
            self.meet(node);
            self.undecided[node as usize] -= 1;
            let is_terminal = network.is_terminal(node);
            self.level.targets.push(Target { node, arc, slot, is_terminal });
        }
        self.level.may_close = self.unmet == 0 && network.legs.is_none();
        self.level.required_slots =
            self.frontier().map(|(slot, node)| u64::from(network.is_required(node)) << slot).sum();

        for index in 0..self.level.targets.len() {
            let Target { node, slot, is_terminal, .. } = self.level.targets[index];
            let leaves = self.undecided(node) == 0;
            // The edge between a cell and a hub can be taken twice, by a path of no steps.
            let may_double = is_terminal || self.level.both_ways && network.cell(node).is_start;
            if leaves || self.undecided(node) == 1 && !may_double {
                let required = network.is_required(node);
                self.level.cornered.push(Cornered { slot, required, leaves });
            }
            if leaves {
                self.leave(node);
            }
        }
        Ok(true)
    }

    /// The level of the last cell passed.
    pub(crate) fn level(&self) -> &Level {
        &self.level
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
        *self.occupants.get_mut(slot).ok_or(Decline::TOO_WIDE)? = node;
        self.occupied_slots |= 1 << slot;
        self.width = self.width.max(slot + 1);
        self.level.new_legs.extend(self.network.leg(node).map(|leg| (slot as u8, leg)));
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
