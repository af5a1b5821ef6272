//! A system with every stage kept, so that it can be read backwards too.

use num_bigint::BigUint;

use super::{End, Label, Link, Semiring, StageBuffer, System};
use crate::error::Result;
use crate::limits::{Buffer, tick};
use crate::numbers::Counts;

/// All the paths of a system, as one stage: a decision diagram. Every link lies on a path.
#[derive(Debug)]
pub(crate) struct Diagram {
    /// Its links are sorted by the states that they lead to.
    whole: StageBuffer,
    /// Where the labels of each of the system's stages begin.
    first_labels: Buffer<u32>,
}

impl Diagram {
    /// Runs `system` to its end.
    pub(crate) fn of(system: &mut dyn System) -> Result<Self> {
        let (mut whole, mut firsts) = (StageBuffer::new(), Buffer::new());
        let mut first_labels = Buffer::new();
        while system.advance()? {
            let stage = system.stage();
            let base = whole.add_states(stage.added)? - stage.held as u32;
            let first_label = Buffer::<Label>::number(whole.labels.len())?;
            first_labels.push(first_label)?;
            whole.labels.extend_from_slice(stage.labels)?;
            stage.starts.iter().try_for_each(|start| whole.starts.push(base + start))?;
            if stage.supersedes {
                whole.ends.clear();
            }
            for end in stage.ends {
                whole.ends.push(End { state: base + end.state, ..*end })?;
            }

            // A counting sort.
            firsts.refill(stage.added + 1, 0usize)?;
            stage.each_link().for_each(|link| firsts[link.to as usize - stage.held + 1] += 1);
            firsts[0] = whole.links.len();
            (0..stage.added).for_each(|state| firsts[state + 1] += firsts[state]);
            whole.links.fill_up(firsts[stage.added], Link::default())?;
            stage.each_link().try_for_each(|Link { from, to, label }| {
                let place = &mut firsts[to as usize - stage.held];
                whole.links[*place] =
                    Link { from: base + from, to: base + to, label: first_label + label };
                *place += 1;
                tick(3)
            })?;
        }
        Self { whole, first_labels }.filtered(|_| true)
    }

    /// A measure of its memory, and of the time for a pass.
    pub(crate) fn size(&self) -> usize {
        self.whole.links.len()
    }

    /// The diagram of the paths that take one of `arcs`, or of those that take none. The arcs must
    /// be among the labels of just one stage, which every path passes.
    pub(crate) fn taking(&self, arcs: &[u32], is_taken: bool) -> Result<Self> {
        let labels = &self.whole.labels;
        let takes = |label: &Label| label.arcs.iter().any(|arc| arcs.contains(arc));
        let example = labels.iter().position(takes).unwrap_or(0) as u32;
        let next = self.first_labels.partition_point(|&first| first <= example);
        let stage =
            self.first_labels[next - 1]..self.first_labels.get(next).copied().unwrap_or(u32::MAX);
        self.filtered(|link| {
            !stage.contains(&link.label) || takes(&labels[link.label as usize]) == is_taken
        })
    }

    /// The diagram of the paths whose links all pass `keeps`.
    fn filtered(&self, keeps: impl Fn(&Link) -> bool) -> Result<Self> {
        const REACHED: u32 = u32::MAX - 1;
        const USED: u32 = u32::MAX;
        let old = &self.whole;
        let mut marks = Buffer::filled(old.added, 0)?;
        old.starts.iter().for_each(|&start| marks[start as usize] = REACHED);
        for link in old.links.iter().filter(|link| keeps(link)) {
            marks[link.to as usize] |= marks[link.from as usize];
            tick(3)?;
        }
        let mut new = StageBuffer::new();
        for end in old.ends.iter() {
            if marks[end.state as usize] != 0 {
                marks[end.state as usize] = USED;
                new.ends.push(*end)?;
            }
        }
        for link in old.links.iter().rev() {
            if marks[link.to as usize] == USED && marks[link.from as usize] != 0 && keeps(link) {
                marks[link.from as usize] = USED;
                new.links.push(*link)?;
            }
            tick(1)?;
        }
        new.links.reverse();
        for &start in old.starts.iter().filter(|&&start| marks[start as usize] == USED) {
            new.starts.push(start)?;
        }

        for mark in marks.iter_mut().filter(|mark| **mark == USED) {
            *mark = new.add_states(1)?;
        }
        let ends = new.ends.iter_mut().map(|end| &mut end.state);
        let linked = new.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
        for state in new.starts.iter_mut().chain(ends).chain(linked) {
            *state = marks[*state as usize];
        }
        new.labels.extend_from_slice(&old.labels)?;
        Ok(Self { whole: new, first_labels: Buffer::collect(self.first_labels.iter().copied())? })
    }

    /// The number of paths to each state.
    pub(crate) fn arrivals(&self, modulus: Option<u64>) -> Result<Counts> {
        let mut counts = Counts::new(0, modulus)?;
        counts.extend(&self.whole.stage()).map(|()| counts)
    }

    /// The number of paths, given the exact [`arrivals`](Self::arrivals).
    pub(crate) fn total(&self, arrivals: &Counts) -> BigUint {
        self.whole.ends.iter().map(|end| arrivals.get(end.state as usize)).sum()
    }

    /// How many paths take each of the system's `arcs`, and how many stop at each end.
    ///
    /// The paths through a link are the ways to reach it times the ways to go on from it.
    pub(crate) fn uses(
        &self,
        arcs: usize,
        modulus: Option<u64>,
        mut note_end: impl FnMut(&End, &[u64]) -> Result<()>,
    ) -> Result<Counts> {
        let (stage, arrivals) = (self.whole.stage(), self.arrivals(modulus)?);
        let mut onward = Counts::new(stage.added, modulus)?;
        for end in stage.ends {
            onward.add_one(end.state as usize)?;
            note_end(end, arrivals.words(end.state as usize))?;
        }
        let mut uses = Counts::new(arcs, modulus)?;
        for link in stage.links.iter().rev() {
            let (from, to) = (link.from as usize, link.to as usize);
            onward.add_within(from, to)?;
            for arc in stage.label(link).arcs() {
                uses.add_product(arc, arrivals.words(from), onward.words(to))?;
            }
            tick(4 + arrivals.width() * onward.width())?;
        }
        Ok(uses)
    }

    /// The arcs of the path with this number, in an order of the paths that has no other use.
    /// `arrivals` are exact, and the number is less than the total.
    ///
    /// Each count is a sum of earlier ones, so the number picks one term, and what is left of it
    /// picks among that term's terms.
    pub(crate) fn arcs_of(&self, mut number: BigUint, arrivals: &Counts) -> Vec<usize> {
        let (stage, mut arcs) = (self.whole.stage(), Vec::new());
        let mut falls_in = |state: u32| {
            let count = arrivals.get(state as usize);
            let inside = number < count;
            if !inside {
                number -= count;
            }
            inside
        };
        let mut at = stage.ends.iter().map(|end| end.state).find(|&state| falls_in(state));
        while let Some(state) = at {
            let links = &stage.links[stage.links.partition_point(|link| link.to < state)..];
            let mut into = links.iter().take_while(|link| link.to == state);
            let link = into.find(|link| falls_in(link.from));
            arcs.extend(link.into_iter().flat_map(|link| stage.label(link).arcs()));
            at = link.map(|link| link.from);
        }
        arcs
    }
}
