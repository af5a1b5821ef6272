//! The sweep as a list of levels, each of which decides the edges from one cell to later nodes.

use super::key::{Key, MOST_SLOTS};
use super::marks::Marks;
use super::network::{Network, Terminals, Way};
use crate::error::{Decline, Result};
use crate::limits::Buffer;
use crate::transfer::Label;

/// All that the [transition](super::transition) needs to know about one cell.
#[derive(Clone, Default)]
pub(crate) struct Level {
    /// The cell's slot, if an earlier cell is its neighbour. A target may take it over.
    pub(super) slot: Option<u8>,
    pub(super) is_required: bool,
    /// The mark of the leg that begins or ends on the cell, if it has no slot.
    pub(super) leg: Option<u8>,
    /// The *targets*: the arc to each later neighbour, and that neighbour's slot.
    pub(super) targets: Vec<(u32, u8)>,
    /// The slots of the targets that join the frontier here and begin or end a leg, with its mark.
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
    /// If there are legs, and the levels are for a sweep.
    pub(super) marks: Option<Marks>,
    /// The same at every level: whether a tour stands for its reverse too, and whether more tours may follow one
    /// that has closed.
    pub(super) has_hub: bool,
    pub(super) has_loops: bool,
}

/// Up to two edges that a cell may take. Its index in the level's list is the label of its links.
pub(crate) struct Choice {
    /// The slots that the edges lead to.
    pub(super) slots: [Option<u8>; 2],
    pub(super) label: Label,
    /// These keep a cycle to one way round, where the network must pick one. A single cycle begins from its
    /// least cell towards the lesser neighbour. A state cannot tell where the loops of a set begin, so each of
    /// those closes by an arc into the cell at hand. For orthogonal moves in the plane, both are clockwise.
    pub(super) may_begin: bool,
    pub(super) may_close: bool,
}

/// Works out the levels one at a time, and knows which node has which slot between them.
pub(crate) struct Levels<'a> {
    network: &'a Network,
    /// The cells still to come.
    pub(super) order: std::slice::Iter<'a, u32>,
    /// How many of each node's edges are still to be decided. A node with none is behind.
    pub(super) undecided: Buffer<u32>,
    /// The slot of each node on the frontier.
    slots: Buffer<Option<u8>>,
    /// The last node in each slot that has been used so far.
    pub(super) occupants: Vec<u32>,
    /// The slots that hold a node now, and those whose last node is required, as bits.
    occupied: u64,
    required: u64,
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
            undecided: Buffer::collect(network.nodes().map(|node| network.degree(node)))?,
            slots: Buffer::filled(network.nodes().len(), None)?,
            occupants: Vec::new(),
            occupied: 0,
            required: 0,
            unmet: network.nodes().filter(|&node| network[node].is_required).count(),
            level: Level {
                has_hub,
                has_loops: network.earlier_loops.is_some(),
                ..Level::default()
            },
        };
        for terminal in network.nodes().skip(network.cells().len()).filter(|_| legs.is_none()) {
            levels.enter(terminal)?;
        }
        Ok(levels)
    }

    /// The state before the first level. A tour's pair of terminals are mates.
    pub(crate) fn first_state<K: Key>(&self) -> K {
        let has_pair = self.network.terminals == Terminals::Pair && self.network.legs.is_none();
        if has_pair { K::bare().with(0, 1).with(1, 0) } else { K::bare() }
    }

    /// Moves on by one cell, and says whether there was one. Fails with [`Decline::TOO_WIDE`].
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let (network, Some(&cell)) = (self.network, self.order.next()) else { return Ok(false) };
        let (is_new, slot) = (self.meet(cell), self.leave(cell));
        // A cell is behind before its turn if all its neighbours came first.
        self.level.is_required = network[cell].is_required && (is_new || slot.is_some());
        self.level.marks.iter_mut().for_each(Marks::next_level);
        (self.level.slot, self.level.leg) = (slot, if is_new { self.mark_of(cell)? } else { None });
        self.level.idle_slots = self.occupied;
        self.level.targets.clear();
        self.level.new_legs.clear();
        for (arc, node) in network.arcs_from[cell].iter().map(|&arc| (arc, network.head(arc))) {
            if self.undecided[node as usize] > 0 {
                let slot = self.slots[node as usize].map_or_else(|| self.enter(node), Ok)?;
                self.meet(node);
                self.undecided[node as usize] -= 1;
                self.level.idle_slots &= !(1 << slot);
                self.level.targets.push((arc, slot));
            }
        }
        self.level.may_close = self.unmet == 0;
        self.level.required_slots = self.required & self.occupied;

        let Level { targets, nearly_done, done, has_hub, .. } = &mut self.level;
        nearly_done.clear();
        done.clear();
        for (node, slot) in targets.iter().map(|&(arc, slot)| (network.head(arc), slot)) {
            // The edge between a cell and a hub can be taken twice, by a path of no steps.
            let may_double = network.is_terminal(node) || *has_hub && network[node].is_start;
            if self.undecided[node as usize] == 0 {
                self.slots[node as usize] = None;
                self.occupied &= !(1 << slot);
                done.push(slot);
            } else if self.undecided[node as usize] == 1 && !may_double {
                nearly_done.push(slot);
            }
        }
        Ok(true)
    }

    /// The ways to take no edge, one or two at the last level. In a directed network each comes once
    /// for each open direction: one edge enters the cell and the other leaves it.
    pub(crate) fn choices(&self) -> Vec<Choice> {
        let (network, Level { targets, has_hub, has_loops, .. }) = (self.network, &self.level);
        let (directed, pos) = (network.is_directed, |arc| network[network.head(arc)].pos);
        let mut choices = Vec::with_capacity((targets.len() + 1).pow(2));
        let either_way = !network.picks_a_way_round();
        let mut offer = |edges: [Option<(u32, u8)>; 2], is_from_lesser: bool, is_inward: bool| {
            let arcs = edges.map(|edge| edge.map_or(Label::NO_ARC, |(arc, _)| arc));
            let taken = || edges.iter().flatten().map(|&(arc, _)| arc);
            if !directed || taken().all(|arc| network.way(arc) == Way::Open) {
                let label = Label { arcs, steps: taken().map(|arc| network.length(arc)).sum() };
                choices.push(Choice {
                    slots: edges.map(|it| Some(it?.1)),
                    label,
                    may_begin: either_way || *has_loops || is_from_lesser,
                    may_close: either_way || !*has_loops || is_inward,
                });
            }
        };
        offer([None; 2], true, false);
        let inwards = |(arc, slot): (u32, u8)| (arc ^ 1, slot);
        for (place, &first) in targets.iter().enumerate() {
            let twice = usize::from(*has_hub && network.is_terminal(network.head(first.0)));
            for second in targets[..place + twice].iter().copied().map(Some).chain([None]) {
                let is_lesser = second.is_some_and(|(second, _)| pos(first.0) < pos(second));
                offer([Some(first), second.map(inwards)], is_lesser, false);
                if directed {
                    offer([Some(inwards(first)), second], !is_lesser, true);
                }
            }
        }
        choices
    }

    /// Each occupied slot, with its node.
    pub(crate) fn frontier(&self) -> impl Iterator<Item = (u8, u32)> {
        let used = (0..).zip(self.occupants.iter().copied());
        used.filter(|&(slot, _)| self.occupied >> slot & 1 == 1)
    }

    /// Says whether none of a node's edges has been decided, as one is about to be.
    fn meet(&mut self, node: u32) -> bool {
        let is_new = self.undecided[node as usize] == self.network.degree(node);
        self.unmet -= usize::from(is_new && self.network[node].is_required);
        is_new
    }

    /// Gives a node the first free slot.
    fn enter(&mut self, node: u32) -> Result<u8> {
        let slot = self.occupied.trailing_ones() as usize;
        if slot == MOST_SLOTS {
            return Err(Decline::TOO_WIDE.into());
        }
        self.occupants.resize(self.occupants.len().max(slot + 1), node);
        (self.occupants[slot], self.slots[node as usize]) = (node, Some(slot as u8));
        self.occupied |= 1 << slot;
        self.required &= !(1 << slot);
        self.required |= u64::from(self.network[node].is_required) << slot;
        let mark = self.mark_of(node)?;
        self.level.new_legs.extend(mark.map(|mark| (slot as u8, mark)));
        Ok(slot as u8)
    }

    /// The mark of the leg that begins or ends on a node, which has just been met.
    fn mark_of(&mut self, node: u32) -> Result<Option<u8>, Decline> {
        let both = self.level.marks.as_mut().zip(self.network[node].leg());
        both.map(|(marks, leg)| marks.meet(leg)).transpose()
    }

    /// Puts a cell behind the frontier, and gives the slot that it had.
    fn leave(&mut self, cell: u32) -> Option<u8> {
        self.undecided[cell as usize] = 0;
        self.slots[cell as usize].take().inspect(|slot| self.occupied &= !(1 << slot))
    }
}
