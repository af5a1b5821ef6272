//! Unranking: finding the path with a given number in the ZDD of a sweep.
//!
//! The ZDD numbers its paths in the order of the sweep. For dictionary order it is split again and
//! again by the next edge along the path, since the paths that take the least edge come first.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::One;

use super::network::Role;
use super::plan::Plan;
use crate::answer::Answer;
use crate::counter::Numbering;
use crate::error::Result;
use crate::geometry::Pos;
use crate::numbers::Counts;
use crate::transfer::{Diagram, Unranker};

/// Some of the paths: those with these numbers, which all begin with the same arcs up to `last`.
struct Part {
    zdd: Unranker,
    numbers: std::ops::Range<BigUint>,
    last: Option<u32>,
}

impl Part {
    fn new(diagram: Diagram, first: BigUint, last: Option<u32>) -> Result<Self> {
        let zdd = Unranker::new(diagram)?;
        Ok(Self { numbers: first.clone()..first + zdd.total(), zdd, last })
    }
}

/// A number for each path.
pub(super) struct Paths {
    plan: Plan,
    all: Part,
    /// Ever smaller parts around the path that was last looked up, which is mostly near the next.
    nested: Mutex<Vec<Part>>,
}

impl Paths {
    pub(super) fn new(diagram: Diagram, plan: Plan) -> Result<Self> {
        Ok(Self { plan, all: Part::new(diagram, BigUint::ZERO, None)?, nested: Mutex::default() })
    }

    /// The half of `part` that holds `number`. It is split by the first arc that may come next and
    /// that not all its paths take.
    fn half(&self, part: &Part, number: &BigUint) -> Result<Part> {
        let (network, diagram, mut last) = (&self.plan.network, part.zdd.diagram(), part.last);
        let (uses, total) = diagram.arc_uses(network.arcs().len(), None)?;
        let first = &part.numbers.start;
        loop {
            let is_used = |&arc: &u32| edge_uses(&uses, arc) != BigUint::ZERO;
            let order = |&arc: &u32| [0, 1].map(|place| network.cells_of(arc).nth(place));
            let next = self.arcs_after(last).filter(is_used).min_by_key(order);
            let arc = next.expect("paths that differ have an arc after what they share");
            let taking = edge_uses(&uses, arc);
            if number - first >= taking {
                return Part::new(diagram.taking(&[arc, arc ^ 1], false)?, first + taking, last);
            }
            last = Some(arc);
            if taking != total {
                return Part::new(diagram.taking(&[arc, arc ^ 1], true)?, first.clone(), last);
            }
        }
    }

    /// The arcs with which a solution could go on after `last`, or begin.
    fn arcs_after(&self, last: Option<u32>) -> impl Iterator<Item = u32> {
        let network = &self.plan.network;
        let beginning = |leg| network.nodes().find(|&node| network[node].role == Role::Begins(leg));
        let node = match last.map(|arc| (network.head(arc), network[network.head(arc)].role)) {
            None if network.legs.is_some() => beginning(0),
            None => network.nodes().find(|&node| network.is_terminal(node)),
            Some((_, Role::Ends(leg))) => beginning(leg + 1),
            Some((node, _)) => Some(node).filter(|&node| !network.is_terminal(node)),
        };
        let arcs = node.into_iter().flat_map(|node| network.arcs_from[node].iter().copied());
        let anywhere =
            network.arcs().take_while(move |_| last.is_none() && network.is_for_cycles());
        arcs.chain(anywhere).filter(move |&arc| Some(arc ^ 1) != last)
    }

    /// The cells of the path with this number in `part`, by the ZDD's own order.
    fn unordered(&self, part: &Part, number: &BigUint) -> Result<Vec<Pos>> {
        let (mut edges, mut cells, mut last) = (BTreeSet::new(), Vec::new(), None);
        part.zdd.unrank(number, |arc| Ok(_ = edges.insert(arc as u32 / 2)))?;
        while let Some(arc) = self.arcs_after(last).find(|arc| edges.remove(&(arc / 2))) {
            cells.extend(self.plan.network.cells_of(arc));
            last = Some(arc);
        }
        cells.dedup();
        if self.plan.network.is_for_cycles() {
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
        for &(start, end) in &self.plan.pairs {
            if start == end {
                cells.insert(place, start);
            }
            place += 1 + cells[place..].iter().take_while(|&&cell| cell != end).count();
        }
        Ok(cells)
    }
}

impl Numbering for Paths {
    fn total(&self) -> BigUint {
        self.all.zdd.total()
    }

    fn path(&self, number: &BigUint) -> Result<Vec<Pos>> {
        if !matches!(self.plan.answer, Answer::Paths | Answer::Numbered) {
            return self.unordered(&self.all, number);
        }
        let mut nested = self.nested.lock().unwrap_or_else(PoisonError::into_inner);
        nested.retain(|part| part.numbers.contains(number));
        let mut passing = None;
        loop {
            let kept = nested.last().unwrap_or(&self.all);
            let part = passing.as_ref().unwrap_or(kept);
            if part.zdd.total().is_one() {
                return self.unordered(part, &BigUint::ZERO);
            }
            // Keeping only those that halve the size bounds their memory by that of the whole.
            let most = kept.zdd.diagram().size() / 2;
            passing = Some(self.half(part, number)?);
            nested.extend(passing.take_if(|half| half.zdd.diagram().size() <= most));
        }
    }
}

/// The paths that take an edge, either way.
pub(super) fn edge_uses(uses: &Counts, arc: u32) -> BigUint {
    uses.get(arc as usize) + uses.get(arc as usize ^ 1)
}
