//! The sweep as a list of levels, each of which decides the edges from one cell to later nodes.

use super::key::{Key, MOST_SLOTS, WideKey};
use super::network::{Network, Role, Terminals, Way};
use crate::error::{Decline, Result};
use crate::limits::Buffer;
use crate::transfer::Label;

/// All that the [transition](super::transition) needs to know about one cell.
#[derive(Clone, Default)]
pub(crate) struct Level {
    /// The cell's slot, if an earlier cell is its neighbour. A target may take it over.
    pub(super) slot: Option<u8>,
    pub(super) is_required: bool,
    /// The leg that begins or ends on the cell, if it has no slot.
    pub(super) leg: Option<u8>,
    /// The *targets*: the arc to each later neighbour, and that neighbour's slot.
    pub(super) targets: Vec<(u32, u8)>,
    /// The slots of the targets that join the frontier here and begin or end a leg, with the leg.
    pub(super) new_legs: Vec<(u8, u8)>,
    /// The slots of the targets that are left with only one undecided edge, and with none.
    pub(super) nearly_done: Vec<u8>,
    pub(super) done: Vec<u8>,
    /// The slots of the nodes that this level does not touch, as bits.
    pub(super) idle_slots: u64,
    /// The slots of the nodes that a tour must pass, as bits.
    pub(super) required_slots: u64,
    /// Whether every required node has been met, so that a tour may close here.
    pub(super) may_close: bool,
    /// The same at every level: the number of legs, and whether a tour stands for its reverse too.
    pub(super) legs: Option<u8>,
    pub(super) has_hub: bool,
}

/// Up to two edges that a cell may take. Its index in the level's list is the label of its links.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    /// The slots that the edges lead to.
    pub(super) slots: [Option<u8>; 2],
    pub(super) label: Label,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Ahead,
    Frontier(u8),
    Behind,
}

/// Works out the levels one at a time, and knows which node has which slot between them.
pub(crate) struct Levels<'a> {
    network: &'a Network,
    /// The cells still to come.
    pub(super) order: std::slice::Iter<'a, u32>,
    places: Buffer<Place>,
    /// How many of each node's edges are still to be decided.
    pub(super) undecided: Buffer<u32>,
    /// The node in each slot that has been used so far.
    pub(super) occupants: Vec<Option<u32>>,
    /// The required nodes none of whose edges has been decided.
    unmet: usize,
    /// The level of the last cell passed.
    pub(crate) level: Level,
}

impl<'a> Levels<'a> {
    pub(crate) fn new(network: &'a Network, order: &'a [u32]) -> Result<Self> {
        let (legs, has_hub) = (network.legs, network.terminals == Terminals::Hub);
        let mut levels = Self {
            network,
            order: order.iter(),
            places: Buffer::filled(network.nodes().len(), Place::Ahead)?,
            undecided: Buffer::collect(network.nodes().map(|node| network.degree(node)))?,
            occupants: Vec::new(),
            unmet: network.nodes().filter(|&node| network[node].is_required).count(),
            level: Level { legs, has_hub, ..Level::default() },
        };
        for terminal in network.nodes().skip(network.cells().len()).filter(|_| legs.is_none()) {
            levels.enter(terminal)?;
        }
        Ok(levels)
    }

    /// The state before the first level. A tour's pair of terminals are mates.
    pub(crate) fn first_state(&self) -> WideKey {
        let has_pair = self.network.terminals == Terminals::Pair && self.network.legs.is_none();
        if has_pair { WideKey::BARE.with(0, 1).with(1, 0) } else { WideKey::BARE }
    }

    /// Moves on by one cell, and says whether there was one. Fails with [`Decline::TOO_WIDE`].
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let (network, Some(&cell)) = (self.network, self.order.next()) else { return Ok(false) };
        let (place, level) = (self.places[cell as usize], &mut self.level);
        level.targets.clear();
        level.new_legs.clear();
        level.nearly_done.clear();
        level.done.clear();
        level.leg = leg_of(network, cell).filter(|_| place == Place::Ahead);
        // A cell is behind before its turn if all its neighbours came first.
        level.is_required = network[cell].is_required && place != Place::Behind;
        self.meet(cell);
        self.level.slot = self.leave(cell);

        self.level.idle_slots = self.slots_where(|_| true);
        for &arc in &network.arcs_from[cell] {
            let node = network.head(arc);
            let slot = match self.places[node as usize] {
                Place::Ahead => self.enter(node)?,
                Place::Frontier(slot) => slot,
                Place::Behind => continue,
            };
            self.meet(node);
            self.undecided[node as usize] -= 1;
            self.level.idle_slots &= !(1 << slot);
            self.level.targets.push((arc, slot));
        }
        self.level.may_close = self.unmet == 0;
        self.level.required_slots = self.slots_where(|node| network[node].is_required);

        for index in 0..self.level.targets.len() {
            let (arc, slot) = self.level.targets[index];
            let node = network.head(arc);
            // The edge between a cell and a hub can be taken twice, by a path of no steps.
            let may_double =
                network.is_terminal(node) || self.level.has_hub && network[node].is_start;
            if self.undecided[node as usize] == 0 {
                self.leave(node);
                self.level.done.push(slot);
            } else if self.undecided[node as usize] == 1 && !may_double {
                self.level.nearly_done.push(slot);
            }
        }
        Ok(true)
    }

    /// The ways to take no edge, one or two at the last level. In a directed network each comes once
    /// for each open direction: one edge enters the cell and the other leaves it.
    pub(crate) fn choices(&self) -> Vec<Choice> {
        let (network, Level { targets, has_hub, .. }) = (self.network, &self.level);
        let mut choices = Vec::with_capacity((targets.len() + 1).pow(2));
        let mut offer = |edges: [Option<(u32, u8)>; 2]| {
            let arcs = edges.map(|edge| edge.map(|(arc, _)| arc));
            if !network.is_directed || arcs.iter().flatten().all(|&it| network.way(it) == Way::Open)
            {
                let steps = arcs.iter().flatten().map(|&arc| network.length(arc)).sum();
                let label = Label { arcs: arcs.map(|arc| arc.unwrap_or(Label::NO_ARC)), steps };
                choices.push(Choice { slots: edges.map(|edge| edge.map(|(_, slot)| slot)), label });
            }
        };
        offer([None; 2]);
        for (place, &(arc, slot)) in targets.iter().enumerate() {
            let twice = usize::from(*has_hub && network.is_terminal(network.head(arc)));
            for second in targets[..place + twice].iter().copied().map(Some).chain([None]) {
                if network.is_directed {
                    offer([Some((arc, slot)), second.map(|(arc, slot)| (arc ^ 1, slot))]);
                }
                offer([Some((arc ^ u32::from(network.is_directed), slot)), second]);
            }
        }
        choices
    }

    /// Each occupied slot, with its node.
    pub(crate) fn frontier(&self) -> impl Iterator<Item = (u8, u32)> {
        (0..).zip(&self.occupants).filter_map(|(slot, &node)| Some((slot, node?)))
    }

    fn slots_where(&self, test: impl Fn(u32) -> bool) -> u64 {
        self.frontier().map(|(slot, node)| u64::from(test(node)) << slot).sum()
    }

    fn meet(&mut self, node: u32) {
        let is_first = self.undecided[node as usize] == self.network.degree(node);
        self.unmet -= usize::from(is_first && self.network[node].is_required);
    }

    fn enter(&mut self, node: u32) -> Result<u8> {
        let slot = self.occupants.iter().take_while(|node| node.is_some()).count();
        if slot == MOST_SLOTS {
            return Err(Decline::TOO_WIDE.into());
        }
        self.occupants.resize(self.occupants.len().max(slot + 1), None);
        (self.occupants[slot], self.places[node as usize]) =
            (Some(node), Place::Frontier(slot as u8));
        self.level.new_legs.extend(leg_of(self.network, node).map(|leg| (slot as u8, leg)));
        Ok(slot as u8)
    }

    /// Puts a node behind the frontier, and gives the slot that it had.
    fn leave(&mut self, node: u32) -> Option<u8> {
        let place = std::mem::replace(&mut self.places[node as usize], Place::Behind);
        let Place::Frontier(slot) = place else { return None };
        self.occupants[usize::from(slot)] = None;
        Some(slot)
    }
}

fn leg_of(network: &Network, node: u32) -> Option<u8> {
    let (Role::Begins(leg) | Role::Ends(leg)) = network[node].role else { return None };
    Some(leg)
}
