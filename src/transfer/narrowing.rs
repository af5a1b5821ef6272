//! Counting the paths of a diagram that take an arc, while arcs are required or ruled out one after another.
//!
//! The paths through a link are the arrivals before it times the completions after it. A decision at one stage
//! changes only the arrivals at later stages and the completions at earlier ones. So if the next question is about
//! a nearby stage, only the stages between the two need be summed again.

use std::ops::{Range, SubAssign};

use num_bigint::BigUint;

use super::diagram::Diagram;
use super::system::Link;
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// A count that is exact, or stops at the greatest word.
pub(crate) trait Count: Clone + Default + Ord + From<u8> + SubAssign {
    fn add(&mut self, term: &Self);
    fn times(&self, factor: &Self) -> Self;
    fn words(&self) -> usize;
}

impl Count for u64 {
    fn add(&mut self, term: &Self) {
        *self = self.saturating_add(*term);
    }

    fn times(&self, factor: &Self) -> Self {
        self.saturating_mul(*factor)
    }

    fn words(&self) -> usize {
        1
    }
}

impl Count for BigUint {
    fn add(&mut self, term: &Self) {
        *self += term;
    }

    fn times(&self, factor: &Self) -> Self {
        self * factor
    }

    fn words(&self) -> usize {
        8 + self.iter_u64_digits().len() / 2
    }
}

/// It needs a diagram with sorted links, each path of which has one link of every stage.
pub(crate) struct Narrowing<'d, N> {
    diagram: &'d Diagram,
    /// Where the links of each stage begin, and last where they end.
    first_links: Buffer<usize>,
    /// For each arc, its stage.
    stages: Buffer<u32>,
    /// For each label.
    is_allowed: Buffer<bool>,
    /// For each state. Both are up to date around the stage `at`.
    arrivals: Buffer<N>,
    completions: Buffer<N>,
    at: usize,
}

impl<'d, N: Count> Narrowing<'d, N> {
    pub(crate) fn new(diagram: &'d Diagram, arcs: usize) -> Result<Self> {
        let (labels, states) = (&diagram.labels, 0..diagram.states() as u32);
        let firsts = diagram.first_labels.iter().copied().chain([labels.len() as u32]);
        let first_links =
            firsts.clone().map(|first| diagram.links.partition_point(|link| link.label < first));
        let mut stages = Buffer::filled(arcs, 0)?;
        for (stage, (first, end)) in (0..).zip(firsts.clone().zip(firsts.skip(1))) {
            let arcs = labels[first as usize..end as usize].iter().flat_map(|label| label.arcs());
            arcs.for_each(|arc| stages[arc] = stage);
        }
        let mut this = Self {
            diagram,
            first_links: Buffer::collect(first_links)?,
            stages,
            is_allowed: Buffer::filled(labels.len(), true)?,
            arrivals: Buffer::filled(states.len(), N::default())?,
            completions: Buffer::collect(
                states.map(|state| u8::from(diagram.end(state).is_some()).into()),
            )?,
            at: diagram.first_labels.len() - 1,
        };
        diagram.starts.iter().for_each(|&start| this.arrivals[start as usize] = 1.into());
        this.move_to(0).map(|()| this)
    }

    fn links(&self, stage: usize) -> Range<usize> {
        self.first_links[stage]..self.first_links[stage + 1]
    }

    fn move_to(&mut self, stage: usize) -> Result<()> {
        while self.at != stage {
            let (links, is_forward) = (&self.diagram.links[self.links(self.at)], self.at < stage);
            let sums = if is_forward { &mut self.arrivals } else { &mut self.completions };
            let ends = |it: &Link| {
                if is_forward { [it.from, it.to] } else { [it.to, it.from] }.map(|it| it as usize)
            };
            links.iter().for_each(|link| sums[ends(link)[1]] = N::default());
            for link in links.iter().filter(|link| self.is_allowed[link.label as usize]) {
                let [term, sum] =
                    sums.get_disjoint_mut(ends(link)).expect("a link leads to another state");
                sum.add(term);
                tick(sum.words())?;
            }
            self.at = if is_forward { self.at + 1 } else { self.at - 1 };
        }
        Ok(())
    }

    fn takes(&self, link: &Link, arcs: [u32; 2]) -> bool {
        self.diagram.labels[link.label as usize].arcs.iter().any(|arc| arcs.contains(arc))
    }

    /// How many of the paths that are left take one of two arcs, which are of the same stage.
    pub(crate) fn taking(&mut self, arcs: [u32; 2]) -> Result<N> {
        self.move_to(self.stages[arcs[0] as usize].max(self.stages[arcs[1] as usize]) as usize)?;
        let mut paths = N::default();
        for link in &self.diagram.links[self.links(self.at)] {
            if self.is_allowed[link.label as usize] && self.takes(link, arcs) {
                let (before, after) =
                    (&self.arrivals[link.from as usize], &self.completions[link.to as usize]);
                paths.add(&before.times(after));
                tick(before.words() * after.words())?;
            }
        }
        Ok(paths)
    }

    /// Keeps the paths that take one of the arcs that were last [asked about](Self::taking), or those that do not.
    pub(crate) fn keep(&mut self, arcs: [u32; 2], is_taken: bool) {
        for link in &self.diagram.links[self.links(self.at)] {
            self.is_allowed[link.label as usize] &= self.takes(link, arcs) == is_taken;
        }
    }

    /// The diagram of the paths that are left.
    pub(crate) fn rest(&self) -> Result<Diagram> {
        self.diagram.keeping(|link| self.is_allowed[link.label as usize])
    }
}
