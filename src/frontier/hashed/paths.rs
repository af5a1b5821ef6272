//! Reading single paths off a sweep whose layers have all been kept.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::network::{Network, Role};
use crate::counter::{Listing, Numbering};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits;
use crate::numbers::Counts;
use crate::transfer::Diagram;

/// So few paths are sorted outright.
const MOST_TO_SORT: u32 = 16;

/// Some of the paths: those numbered from `first`, which all begin with the arcs of `prefix`.
struct Part {
    diagram: Diagram,
    arrivals: Counts,
    first: BigUint,
    count: BigUint,
    prefix: Vec<u32>,
}

impl Part {
    fn new(diagram: Diagram, first: BigUint, prefix: Vec<u32>) -> Result<Self> {
        let arrivals = diagram.arrivals(None)?;
        Ok(Self { count: diagram.total(&arrivals), diagram, arrivals, first, prefix })
    }

    fn holds(&self, number: &BigUint) -> bool {
        *number >= self.first && number - &self.first < self.count
    }
}

/// A number for each path.
pub(super) struct Decoder {
    network: Network,
    /// The pairs of a family.
    pairs: Vec<(Pos, Pos)>,
    all: Part,
    /// If the numbers follow dictionary order: ever smaller parts around the path that was last
    /// looked up, which is mostly near the next.
    nested: Option<Mutex<Vec<Part>>>,
}

impl Decoder {
    pub(super) fn new(
        network: Network,
        pairs: &[(Pos, Pos)],
        diagram: Diagram,
        is_ordered: bool,
    ) -> Result<Self> {
        let all = Part::new(diagram, BigUint::ZERO, Vec::new())?;
        Ok(Self { network, pairs: pairs.to_vec(), all, nested: is_ordered.then(Mutex::default) })
    }

    /// The half of `part` that holds `number`. It is split by the first arc that may follow its
    /// prefix and that not all its paths take: those that take it come before the others.
    fn half(&self, part: &Part, number: &BigUint) -> Result<Part> {
        let uses = part.diagram.uses(self.network.arcs().len(), None, |_, _| Ok(()))?;
        let mut prefix = part.prefix.clone();
        loop {
            let is_used =
                |&arc: &u32| !uses.is_zero(arc as usize) || !uses.is_zero(arc as usize ^ 1);
            let order = |&arc: &u32| {
                let mut cells = self.network.cells_of(arc);
                (cells.next(), cells.next())
            };
            let next = self
                .arcs_after(prefix.last().copied())
                .into_iter()
                .filter(is_used)
                .min_by_key(order);
            let arc = next.expect("paths that differ have an arc after what they share");
            let taking = edge_uses(&uses, arc);
            let is_taken = number - &part.first < taking;
            if is_taken {
                prefix.push(arc);
            }
            if taking != part.count {
                let first = if is_taken { part.first.clone() } else { &part.first + taking };
                return Part::new(part.diagram.taking(&[arc, arc ^ 1], is_taken)?, first, prefix);
            }
        }
    }

    /// The arcs with which a solution could go on after `last`, or begin.
    fn arcs_after(&self, last: Option<u32>) -> Vec<u32> {
        let network = &self.network;
        let beginning = |leg: u8| {
            (0..network.nodes() as u32).find(|&node| network.role(node) == Role::Begins(leg))
        };
        let node = match last.map(|arc| network.head(arc)) {
            None if network.legs.is_some() => beginning(0),
            None if network.is_for_cycles() => return network.arcs().collect(),
            None => Some(network.cells() as u32),
            Some(node) => match network.role(node) {
                Role::Ends(leg) => beginning(leg + 1),
                _ => Some(node).filter(|&node| !network.is_terminal(node)),
            },
        };
        let arcs = node.map_or(&[][..], |node| network.arcs_from(node));
        arcs.iter().copied().filter(|&arc| Some(arc ^ 1) != last).collect()
    }

    /// The path with this number in `part`, in the diagram's own order, as it is listed.
    fn unordered(&self, part: &Part, number: BigUint) -> Vec<Pos> {
        let network = &self.network;
        let mut edges = BTreeSet::from_iter(
            part.diagram.arcs_of(number, &part.arrivals).into_iter().map(|arc| arc as u32 / 2),
        );
        let (mut cells, mut last) = (Vec::new(), None);
        while let Some(arc) =
            self.arcs_after(last).into_iter().find(|arc| edges.contains(&(arc / 2)))
        {
            edges.remove(&(arc / 2));
            cells.extend(network.cells_of(arc));
            last = Some(arc);
        }
        cells.dedup();
        if network.is_for_cycles() {
            // A cycle is listed from its least cell towards the lesser neighbour.
            cells.pop();
            let least = (0..cells.len()).min_by_key(|&place| cells[place]).unwrap_or(0);
            cells.rotate_left(least);
            if cells.last() < cells.get(1) {
                cells[1..].reverse();
            }
        }
        // The paths of no steps have no leg.
        let mut place = 0;
        for &(start, end) in &self.pairs {
            if start == end {
                cells.insert(place, start);
            }
            place += 1 + cells[place..].iter().take_while(|&&cell| cell != end).count();
        }
        cells
    }
}

impl Numbering for Decoder {
    fn total(&self) -> BigUint {
        self.all.count.clone()
    }

    fn path(&self, number: &BigUint) -> Result<Vec<Pos>> {
        let Some(nested) = &self.nested else {
            return Ok(self.unordered(&self.all, number.clone()));
        };
        let mut nested = nested.lock().unwrap_or_else(PoisonError::into_inner);
        nested.retain(|part| part.holds(number));
        let mut passing = None;
        loop {
            let kept = nested.last().unwrap_or(&self.all);
            let part = passing.as_ref().unwrap_or(kept);
            if let Some(count) =
                u32::try_from(&part.count).ok().filter(|&count| count <= MOST_TO_SORT)
            {
                let mut paths =
                    Vec::from_iter((0..count).map(|number| self.unordered(part, number.into())));
                paths.sort_unstable();
                return Ok(paths.swap_remove(usize::try_from(number - &part.first).unwrap_or(0)));
            }
            // Keeping only those that halve the size bounds their memory by that of the whole.
            let half = self.half(part, number)?;
            passing = None;
            if 2 * half.diagram.size() <= kept.diagram.size() {
                nested.push(half);
            } else {
                passing = Some(half);
            }
        }
    }
}

/// The paths that take an edge, either way.
pub(super) fn edge_uses(uses: &Counts, arc: u32) -> BigUint {
    uses.get(arc as usize) + uses.get(arc as usize ^ 1)
}

/// Goes through numbered paths.
pub(super) struct PathsInOrder {
    pub(super) paths: Decoder,
    pub(super) next: BigUint,
    pub(super) path: Vec<Pos>,
}

impl Listing for PathsInOrder {
    fn advance(&mut self) -> Result<bool> {
        let is_left = self.next < self.paths.all.count;
        if is_left {
            limits::check()?;
            self.path = self.paths.path(&self.next)?;
            self.next += 1u32;
        }
        Ok(is_left)
    }

    fn path(&self) -> &[Pos] {
        &self.path
    }
}
