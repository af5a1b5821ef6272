//! Unranking: finding the path with a given number in the ZDD of a sweep.
//!
//! The ZDD numbers its paths in the order of the sweep. For dictionary order it is [narrowed](Narrowing) by one
//! edge after another along the path, since the paths that take the least edge come first. Once few are left,
//! they are all found and sorted, for the next number is mostly among them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::network::Role;
use super::plan::Plan;
use crate::answer::Answer;
use crate::counter::{Numbering, dictionary_order};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{self, Reservation};
use crate::numbers::Random;
use crate::transfer::{Count, Diagram, Narrowing, Route, Unranker, falls_in};

/// A number for each path.
pub(super) struct Paths {
    plan: Plan,
    zdd: Unranker,
    /// Around the one that was last looked up.
    nearby: Mutex<Nearby>,
}

/// The paths from some number on.
#[derive(Default)]
struct Nearby {
    first: BigUint,
    paths: Vec<Vec<Pos>>,
    _memory: Option<Reservation>,
}

impl Paths {
    pub(super) fn new(diagram: Diagram, plan: Plan) -> Result<Self> {
        Ok(Self { plan, zdd: Unranker::new(diagram)?, nearby: Mutex::default() })
    }

    /// The paths around the one with this number, if there is one.
    fn around<N: Count + Into<BigUint>>(&self, number: N) -> Result<Nearby> {
        let (diagram, cells) = (self.zdd.diagram(), self.plan.network.cells().len().max(1));
        // Finding so many takes about as long as a pass over the ZDD.
        let most =
            if self.plan.answer == Answer::Paths { diagram.links.len() / cells / 4 } else { 0 };
        let (mut narrowing, mut rest) =
            (Narrowing::<N>::new(diagram, self.plan.network.arcs().len())?, number.clone());
        self.follow(|arc| {
            let arcs = self.alike(arc);
            let paths = narrowing.taking(arcs)?;
            let is_taken = falls_in(&mut rest, paths.clone());
            narrowing.keep(arcs, is_taken);
            Ok(Some(is_taken).filter(|_| !is_taken || paths.into() > BigUint::from(most.max(1))))
        })?;
        let (few, mut paths, mut memory) =
            (Unranker::new(narrowing.rest()?)?, Vec::new(), Reservation::new());
        while let Some(route) = few.unrank(&paths.len().into())? {
            let path = self.cells_of(route)?;
            memory.grow(size_of::<Pos>() * (path.capacity() + 2))?;
            paths.push(path);
        }
        let has_loops = self.plan.network.earlier_loops.is_some();
        paths.sort_unstable_by(|one, other| dictionary_order(one, other, has_loops));
        Ok(Nearby { first: number.into() - rest.into(), paths, _memory: Some(memory) })
    }

    /// The arcs by which the ZDD may take the step of `arc`.
    fn alike(&self, arc: u32) -> [u32; 2] {
        [arc, arc ^ u32::from(!self.plan.network.counts_both_ways)]
    }

    /// The arcs of a solution, in the order in which it is listed. `takes` is asked about each that might come next,
    /// from the least, and may say `None` to stop.
    fn follow(&self, mut takes: impl FnMut(u32) -> Result<Option<bool>>) -> Result<Vec<u32>> {
        let (network, mut arcs, mut edges) = (&self.plan.network, Vec::new(), BTreeSet::new());
        let beginning = |leg| network.nodes().find(|&node| network[node].role == Role::Begins(leg));
        // The cells of cycles are numbered in reading order. This is the least at which one may still begin.
        let (mut origin, mut last) = (0, None::<u32>);
        loop {
            let from = match last.map(|arc| (network.head(arc), network[network.head(arc)].role)) {
                None if network.is_for_cycles() => {
                    network.cells().contains(&origin).then_some(origin)
                }
                None if network.legs.is_some() => beginning(0),
                None => network.nodes().find(|&node| network.is_terminal(node)),
                Some((_, Role::Ends(leg))) => beginning(leg + 1),
                Some((node, _)) => Some(node).filter(|&node| !network.is_terminal(node)),
            };
            let Some(from) = from else { return Ok(arcs) };
            let mut choices = Vec::from_iter(
                network.arcs_from[from].iter().filter(|&arc| !edges.contains(&(arc / 2))),
            );
            choices
                .sort_unstable_by_key(|&&arc| [0, 1].map(|place| network.cells_of(arc).nth(place)));
            last = None;
            for &arc in choices {
                let Some(is_taken) = takes(arc)? else { return Ok(arcs) };
                if is_taken {
                    last = Some(arc);
                    break;
                }
            }
            arcs.extend(last);
            edges.extend(last.map(|arc| arc / 2));
            if network.is_for_cycles() && last.is_none_or(|arc| network.head(arc) == origin) {
                (origin, last) = (origin + 1, None);
            } else if last.is_none() {
                return Ok(arcs);
            }
        }
    }

    fn cells_of(&self, (_, arcs): Route) -> Result<Vec<Pos>> {
        let network = &self.plan.network;
        let taken = BTreeSet::from_iter(arcs.iter().flat_map(|&arc| self.alike(arc)));
        let arcs = self.follow(|arc| limits::tick(32).map(|()| Some(taken.contains(&arc))))?;
        let mut cells = Vec::from_iter(arcs.into_iter().flat_map(|arc| network.cells_of(arc)));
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
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        let mut nearby = self.nearby.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |Nearby { first, paths, .. }: &Nearby| {
            let place = (number >= first).then(|| usize::try_from(number - first).ok())??;
            paths.get(place).cloned()
        };
        if find(&nearby).is_none() && self.zdd.may_have(number) {
            *nearby = match u64::try_from(number) {
                Ok(number) if number < u64::MAX => self.around(number)?,
                _ => {
                    let _digits = limits::reserve(2 * self.zdd.exact_bytes())?;
                    self.around(number.clone())?
                }
            };
        }
        Ok(find(&nearby))
    }

    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>> {
        self.zdd.sample(random)?.map(|route| self.cells_of(route)).transpose()
    }
}
