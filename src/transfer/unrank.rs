//! Unranking: finding the path of a diagram that has a given number.

use num_bigint::BigUint;

use super::diagram::{Completions, Diagram};
use crate::error::Result;
use crate::graph::Csr;
use crate::limits::{self, Buffer};
use crate::numbers::{Counts, from_words};

/// A diagram with the completions of every layer. Paths are numbered in the order of their starts and
/// then of their links, and each comes before those that continue it.
pub(crate) struct Unranker {
    diagram: Diagram,
    /// The links are sorted by the states that they leave, and this is where each state's begin.
    first_links: Buffer<u32>,
    /// From the last layer to the first.
    layers: Buffer<Counts>,
    /// For each start, the number of paths from the starts before it. Last comes the total.
    firsts: Vec<BigUint>,
    _firsts_memory: limits::Reservation,
}

impl Unranker {
    pub(crate) fn new(mut diagram: Diagram) -> Result<Self> {
        if !diagram.links.is_sorted_by_key(|link| link.from) {
            let by_source = || diagram.links.iter().map(|&link| (link.from, link));
            diagram.links = Csr::grouped(diagram.states(), by_source)?.into_items();
        }
        let mut first_links = Buffer::filled(diagram.states(), 0)?;
        for (place, link) in diagram.links.iter().enumerate().rev() {
            first_links[link.from as usize] = Buffer::<u32>::number(place)?;
        }

        let (last, mut layers) = (diagram.lengths.limit(), Buffer::new());
        limits::afford((u128::from(last) + 1) * 8 * diagram.states() as u128)?;
        for layer in (0..=last).rev() {
            let mut ways = Counts::new(diagram.states(), None)?;
            diagram.complete(layer, layers.last(), &mut ways)?;
            layers.push(ways)?;
        }
        let ways: &Counts = &layers[layers.len() - 1];
        let bytes = diagram.starts.len() * (size_of::<BigUint>() + 8 * ways.width() + 8);
        let (_firsts_memory, mut firsts) = (limits::reserve(bytes as u128)?, vec![BigUint::ZERO]);
        for &start in diagram.starts.iter() {
            firsts.push(&firsts[firsts.len() - 1] + ways.get(start as usize));
        }
        Ok(Self { diagram, first_links, layers, firsts, _firsts_memory })
    }

    pub(crate) fn diagram(&self) -> &Diagram {
        &self.diagram
    }

    pub(crate) fn total(&self) -> BigUint {
        self.firsts[self.firsts.len() - 1].clone()
    }

    /// Shows `visit` the arcs of the path with this number, which is less than the total. Gives the
    /// place of its start among the starts.
    ///
    /// The completions of a state are a sum over its links. The number picks one term, and what is
    /// left of it picks among that term's terms.
    pub(crate) fn unrank(
        &self,
        number: &BigUint,
        mut visit: impl FnMut(usize) -> Result<()>,
    ) -> Result<usize> {
        let (diagram, states) = (&self.diagram, self.diagram.states() as u32);
        let start = self.firsts.partition_point(|first| first <= number) - 1;
        let mut rest = number - &self.firsts[start];
        let mut falls_in = |paths: BigUint| {
            let is_inside = rest < paths;
            if !is_inside {
                rest -= paths;
            }
            is_inside
        };
        let (mut state, mut layer) = (diagram.starts[start], 0);
        loop {
            let may_stop = diagram.end(state).is_some() && diagram.lengths.contains(layer as u64);
            if may_stop && falls_in(1u8.into()) {
                return Ok(start);
            }
            let mut ahead = self.layers.iter().rev().skip(layer);
            let completions = Completions(ahead.next().expect("paths stop in time"), ahead.next());
            let paths = |link| completions.after(link, states as usize).map(from_words);
            let mut links = diagram.links[self.first_links[state as usize] as usize..].iter();
            let link = links.find(|link| paths(link).is_some_and(&mut falls_in));
            let link = link.expect("the number is less than the completions");
            diagram.arcs(link).try_for_each(&mut visit)?;
            (state, layer) = (link.to % states, layer + usize::from(link.to >= states));
        }
    }
}
