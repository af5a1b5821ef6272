//! Finding the path of a diagram that has a given number, which is called unranking, or one at random.
//!
//! The completions of a state are a sum: 1 if a path may stop there, and those of the state after each link. A
//! number picks one term, and what is left of it picks among that term's terms.
//!
//! The completions are kept [rounded](Rounded), which serves every number below 2^60. It serves random paths too:
//! a draw that falls into what rounding has added begins again, so each path has exactly the same chance (after
//! Denise and Zimmermann). Only a greater number needs them exactly.

use std::sync::OnceLock;

use num_bigint::BigUint;

use super::diagram::Diagram;
use super::system::Link;
use crate::error::Result;
use crate::limits::{self, Buffer, Reservation, tick};
use crate::numbers::{Counts, Random, Rounded, from_words, word_below};

/// Paths are numbered in the order of their starts and then of their links, and each comes before those that
/// continue it. Its *nodes* are the states of all the layers, one layer after another.
pub(crate) struct Unranker {
    diagram: Diagram,
    /// The links are sorted by the states that they leave, and this is where each state's begin.
    first_links: Buffer<u32>,
    /// For each node.
    completions: Buffer<Rounded>,
    total: Rounded,
    /// For each start, the paths from it and those before it: capped, and in the units of the total.
    up_to_starts: Buffer<[u64; 2]>,
    exact: OnceLock<Exact>,
}

struct Exact {
    /// The completions, from the last layer to the first.
    layers: Buffer<Counts>,
    up_to_starts: Vec<BigUint>,
    _memory: Reservation,
}

/// A path of a diagram: the place of its start among the starts, and its arcs.
pub(crate) type Route = (usize, Buffer<u32>);

/// A link with the node that it leads to, or `None` for stopping.
type Term<'u> = Option<(&'u Link, usize)>;

impl Unranker {
    pub(crate) fn new(mut diagram: Diagram) -> Result<Self> {
        let (first_links, states) = (diagram.sort_links()?, diagram.states());
        let nodes = (u128::from(diagram.lengths.limit()) + 1) * states as u128;
        limits::afford(nodes * size_of::<Rounded>() as u128)?;
        let completions = Buffer::filled(nodes as usize, Rounded::default())?;
        let (total, up_to_starts, exact) = Default::default();
        let mut this = Self { diagram, first_links, completions, total, up_to_starts, exact };
        for first in (0..nodes as usize).step_by(states.max(1)).rev() {
            for state in (0..states).rev() {
                tick(8)?;
                let terms = this.terms(first / states, state).map(|term| this.rounded(term));
                this.completions[first + state] = Rounded::sum(terms);
            }
            limits::report(1.0 - first as f64 / nodes as f64);
        }
        let starts = this.diagram.starts.iter().map(|&start| this.completions[start as usize]);
        this.total = Rounded::sum(starts.clone());
        this.up_to_starts = Buffer::collect(starts.scan([0u64; 2], |sums, paths| {
            *sums = [
                sums[0].saturating_add(paths.capped()),
                sums[1] + paths.units_at(this.total.scale),
            ];
            Some(*sums)
        }))?;
        Ok(this)
    }

    pub(crate) fn diagram(&self) -> &Diagram {
        &self.diagram
    }

    /// It is `false` if no path has this number, unless only a few more would be needed.
    pub(crate) fn may_have(&self, number: &BigUint) -> bool {
        number >> self.total.scale < self.total.units.into()
    }

    /// About the bytes that exact completions would take.
    pub(crate) fn exact_bytes(&self) -> u128 {
        self.completions.iter().map(|it| u128::from(it.scale / 8 + 8)).sum()
    }

    #[inline]
    fn terms(&self, layer: usize, state: usize) -> impl Iterator<Item = Term<'_>> + Clone {
        let diagram = &self.diagram;
        let may_stop =
            diagram.end(state as u32).is_some() && diagram.lengths.contains(layer as u64);
        let links =
            &diagram.links[self.first_links[state] as usize..self.first_links[state + 1] as usize];
        let onward =
            links.iter().map(move |link| (link, layer * diagram.states() + link.to as usize));
        may_stop
            .then_some(None)
            .into_iter()
            .chain(onward.filter(|it| it.1 < self.completions.len()).map(Some))
    }

    #[inline]
    fn rounded(&self, term: Term<'_>) -> Rounded {
        term.map_or(Rounded::ONE, |(_, node)| self.completions[node])
    }

    /// The path from a start by the first term of each node that `picks`. It is shown the node before the node's
    /// first term. `None` if there is no such start, or it picks no term.
    fn follow(
        &self,
        start: usize,
        mut picks: impl FnMut(Option<usize>, Term<'_>) -> bool,
    ) -> Result<Option<Route>> {
        let Some(&first) = self.diagram.starts.get(start) else { return Ok(None) };
        let (mut node, mut arcs, states) = (first as usize, Buffer::new(), self.diagram.states());
        loop {
            tick(16)?;
            let mut entered = Some(node);
            let picked =
                self.terms(node / states, node % states).find(|&term| picks(entered.take(), term));
            let Some(Some((link, next))) = picked else { return Ok(picked.map(|_| (start, arcs))) };
            self.diagram.arcs(link).try_for_each(|arc| arcs.push(arc as u32))?;
            node = next;
        }
    }

    /// The path with this number, if there is one.
    pub(crate) fn unrank(&self, number: &BigUint) -> Result<Option<Route>> {
        if let Ok(number @ ..Rounded::EXACT) = u64::try_from(number) {
            let start = self.up_to_starts.partition_point(|sums| sums[0] <= number);
            let mut rest =
                number - start.checked_sub(1).map_or(0, |before| self.up_to_starts[before][0]);
            return self.follow(start, |_, term| falls_in(&mut rest, self.rounded(term).capped()));
        } else if !self.may_have(number) {
            return Ok(None);
        }
        let (Exact { layers, up_to_starts, .. }, states) = (self.exact()?, self.diagram.states());
        let start = up_to_starts.partition_point(|sum| sum <= number);
        let mut rest =
            number - start.checked_sub(1).map_or(&BigUint::ZERO, |before| &up_to_starts[before]);
        let words = |(_, node): (&Link, usize)| {
            layers[layers.len() - 1 - node / states].words(node % states)
        };
        self.follow(start, |_, term| falls_in(&mut rest, from_words(term.map_or(&[1], words))))
    }

    /// A path, each as likely as any other, if there is one.
    pub(crate) fn sample(&self, random: Random<'_>) -> Result<Option<Route>> {
        if self.total.units == 0 {
            return Ok(None);
        }
        loop {
            let unit = word_below(self.total.units, random);
            let start = self.up_to_starts.partition_point(|sums| sums[1] <= unit);
            let paths = self.completions[self.diagram.starts[start] as usize];
            let unit = unit + paths.units_at(self.total.scale) - self.up_to_starts[start][1];
            let (mut is_within, mut rest, mut scale) =
                (paths.covers(unit, self.total.scale, random), 0, 0);
            let route = self.follow(start, |entered, term| {
                if let Some(sum) = entered.map(|node| self.completions[node]) {
                    (rest, scale) = (word_below(sum.units, random), sum.scale);
                }
                let is_picked = falls_in(&mut rest, self.rounded(term).units_at(scale));
                is_within &= !is_picked || self.rounded(term).covers(rest, scale, random);
                is_picked
            })?;
            if is_within {
                return Ok(route);
            }
        }
    }

    fn exact(&self) -> Result<&Exact> {
        if let Some(exact) = self.exact.get() {
            return Ok(exact);
        }
        limits::afford(self.exact_bytes())?;
        let (diagram, mut layers) = (&self.diagram, Buffer::<Counts>::new());
        for layer in (0..=diagram.lengths.limit()).rev() {
            let mut ways = Counts::new(diagram.states(), None)?;
            diagram.complete(layer, layers.last(), &mut ways)?;
            layers.push(ways)?;
        }
        let ways = &layers[layers.len() - 1];
        let _memory = limits::reserve(
            (diagram.starts.len() * (size_of::<BigUint>() + 8 * ways.width() + 8)) as u128,
        )?;
        let sums = diagram.starts.iter().scan(BigUint::ZERO, |sum, &start| {
            *sum += ways.get(start as usize);
            Some(sum.clone())
        });
        let up_to_starts = sums.collect();
        Ok(self.exact.get_or_init(|| Exact { layers, up_to_starts, _memory }))
    }
}

/// Whether a number is among the next so many `paths`. If not, it counts on from after them.
#[inline]
pub(crate) fn falls_in<N: Ord + std::ops::SubAssign>(number: &mut N, paths: N) -> bool {
    let is_inside = *number < paths;
    if !is_inside {
        *number -= paths;
    }
    is_inside
}
