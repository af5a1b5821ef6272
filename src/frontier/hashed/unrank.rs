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

/// How far a solution has been followed.
#[derive(Clone, Copy, Default)]
struct Cursor {
    last: Option<u32>,
    /// The node from which it last set out.
    origin: u32,
}

/// Some of the paths: those with these numbers, which all begin with the same arcs up to the cursor.
struct Part {
    zdd: Unranker,
    numbers: std::ops::Range<BigUint>,
    cursor: Cursor,
}

impl Part {
    fn new(diagram: Diagram, first: BigUint, cursor: Cursor) -> Result<Self> {
        let zdd = Unranker::new(diagram)?;
        Ok(Self { numbers: first.clone()..first + zdd.total(), zdd, cursor })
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
        let all = Part::new(diagram, BigUint::ZERO, Cursor::default())?;
        Ok(Self { plan, all, nested: Mutex::default() })
    }

    /// The half of `part` that holds `number`. It is split by the first arc that may come next and
    /// that not all its paths take.
    fn half(&self, part: &Part, number: &BigUint) -> Result<Part> {
        let (diagram, mut cursor, first) = (part.zdd.diagram(), part.cursor, &part.numbers.start);
        let (uses, total) = diagram.arc_uses(self.plan.network.arcs().len(), None)?;
        let taking = |arc| self.alike(arc).iter().map(|&it| uses.get(it as usize)).sum::<BigUint>();
        loop {
            let next = self.next_arc(cursor, |arc| taking(arc) != BigUint::ZERO);
            let arc = next.expect("paths that differ have an arc after what they share");
            let (taking, arcs) = (taking(arc), self.alike(arc));
            if number - first >= taking {
                return Part::new(diagram.taking(&arcs, false)?, first + taking, cursor);
            }
            cursor = self.after(cursor, arc);
            if taking != total {
                return Part::new(diagram.taking(&arcs, true)?, first.clone(), cursor);
            }
        }
    }

    /// The arcs by which the ZDD may take the step of `arc`.
    fn alike(&self, arc: u32) -> Vec<u32> {
        if self.plan.network.counts_both_ways { vec![arc] } else { vec![arc, arc ^ 1] }
    }

    /// Whether a loop comes next, if anything does.
    fn is_between_loops(&self, Cursor { last, origin }: Cursor) -> bool {
        self.plan.network.is_for_cycles()
            && last.is_none_or(|arc| self.plan.network.head(arc) == origin)
    }

    fn after(&self, cursor: Cursor, arc: u32) -> Cursor {
        let sets_out = self.is_between_loops(cursor);
        Cursor {
            last: Some(arc),
            origin: if sets_out { self.plan.network.tail(arc) } else { cursor.origin },
        }
    }

    /// The least arc that `is_used`, among those with which a solution could go on or begin.
    fn next_arc(&self, cursor: Cursor, is_used: impl Fn(u32) -> bool) -> Option<u32> {
        let (network, last) = (&self.plan.network, cursor.last);
        let least_from = |node: u32| {
            let arcs = network.arcs_from[node].iter().copied();
            let order = |&arc: &u32| [0, 1].map(|place| network.cells_of(arc).nth(place));
            arcs.filter(|&arc| Some(arc ^ 1) != last && is_used(arc)).min_by_key(order)
        };
        if self.is_between_loops(cursor) {
            // The cells of cycles are numbered in reading order.
            return (last.map_or(0, |_| cursor.origin + 1)..network.cells().end)
                .find_map(least_from);
        }
        let beginning = |leg| network.nodes().find(|&node| network[node].role == Role::Begins(leg));
        least_from(match last.map(|arc| (network.head(arc), network[network.head(arc)].role)) {
            None if network.legs.is_some() => beginning(0),
            None => network.nodes().find(|&node| network.is_terminal(node)),
            Some((_, Role::Ends(leg))) => beginning(leg + 1),
            Some((node, _)) => Some(node).filter(|&node| !network.is_terminal(node)),
        }?)
    }

    /// The cells of the path with this number in `part`, by the ZDD's own order.
    fn unordered(&self, part: &Part, number: &BigUint) -> Result<Vec<Pos>> {
        let (network, mut cursor) = (&self.plan.network, Cursor::default());
        let (mut arcs, mut cells) = (BTreeSet::new(), Vec::new());
        part.zdd.unrank(number, |arc| {
            arcs.extend(self.alike(arc as u32));
            Ok(())
        })?;
        while let Some(arc) = self.next_arc(cursor, |arc| arcs.contains(&arc)) {
            arcs.remove(&arc);
            arcs.remove(&(arc ^ 1));
            cells.extend(network.cells_of(arc));
            cursor = self.after(cursor, arc);
        }
        cells.dedup();
        // Only the loops of a set are listed with their first cells again.
        if network.is_for_cycles() && network.earlier_loops.is_none() {
            cells.pop();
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
