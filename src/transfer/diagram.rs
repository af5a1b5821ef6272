//! All the paths of a system, kept so that they can be read backwards too.
//!
//! The *arrivals* of a state are the ways to reach it from a start, and its *completions* are the ways
//! to go on from it to an end. Their product is the number of paths through it.

use num_bigint::BigUint;

use super::rewind::rewind;
use super::semiring::{BATCH, Semiring};
use super::system::{Label, Link, Stage, System};
use crate::error::Result;
use crate::graph::{Csr, FAR};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::numbers::Counts;

/// One layer of states with links between them: a decision diagram, which for a frontier is a ZDD.
///
/// Or else the layer is repeated, once for each step, and every link leads into the next copy. Its
/// `to` then counts on from the states of its own. So walks of any length store their links once.
#[derive(Debug)]
pub(crate) struct Diagram {
    pub(super) starts: Buffer<u32>,
    /// Each leads to a greater number, and comes after every link to the state that it leaves.
    pub(crate) links: Buffer<Link>,
    /// For each state, its [place](super::End::place) if it is an end, and else [`FAR`].
    ends: Buffer<u32>,
    /// The layers in which paths may stop.
    pub(super) lengths: Lengths,
    pub(super) labels: Buffer<Label>,
    /// Where the labels of each of the system's stages begin.
    pub(super) first_labels: Buffer<u32>,
}

/// The completions of a layer, and of the next if there is one.
#[derive(Clone, Copy)]
struct Completions<'c>(&'c Counts, Option<&'c Counts>);

impl<'c> Completions<'c> {
    /// Those of the state to which `link` leads, in a diagram of so many `states`.
    #[inline]
    fn after(self, link: &Link, states: usize) -> Option<&'c [u64]> {
        match (link.to as usize).checked_sub(states) {
            None => Some(self.0.words(link.to as usize)),
            Some(to) => self.1.map(|later| later.words(to)),
        }
    }
}

impl Diagram {
    /// The diagram with these parts, in which each link's label is the number of its arc.
    pub(crate) fn new(
        starts: Buffer<u32>,
        links: Buffer<Link>,
        ends: Buffer<u32>,
        lengths: Lengths,
    ) -> Self {
        Self { starts, links, ends, lengths, labels: Buffer::new(), first_labels: Buffer::new() }
    }

    /// Runs `system` to its end, and keeps the states and links that lie on a path.
    pub(crate) fn of(system: &mut dyn System) -> Result<Self> {
        let (mut starts, mut links, mut ends) = (Buffer::new(), Buffer::new(), Buffer::new());
        let (mut labels, mut first_labels, mut superseded) = (Buffer::new(), Buffer::new(), 0);
        while system.advance()? {
            let stage = system.stage();
            let (base, label) = (ends.len() - stage.held, Buffer::<Label>::number(labels.len())?);
            if stage.supersedes {
                ends[superseded..].fill(FAR);
                superseded = base;
            }
            ends.fill_up(Buffer::<u32>::number(ends.len() + stage.added)? as usize, FAR)?;
            stage.ends.iter().for_each(|end| ends[base + end.state as usize] = end.place);
            let base = base as u32;
            stage.starts.iter().try_for_each(|start| starts.push(base + start))?;
            stage.each_link().try_for_each(|it| {
                tick(2)?;
                links.push(Link { from: base + it.from, to: base + it.to, label: label + it.label })
            })?;
            first_labels.push(label)?;
            labels.extend_from_slice(stage.labels)?;
        }
        Ok(Self { labels, first_labels, ..Self::trimmed(&starts, &links, &ends, |_| true)? })
    }

    /// The diagram of the paths whose links all pass `keeps`.
    pub(super) fn keeping(&self, keeps: impl Fn(&&Link) -> bool + Copy) -> Result<Self> {
        let mut kept = Self::trimmed(&self.starts, &self.links, &self.ends, keeps)?;
        kept.labels.extend_from_slice(&self.labels).map(|()| kept)
    }

    /// Sorts the links by the states that they leave. It gives where those of each begin, and last where they end.
    pub(super) fn sort_links(&mut self) -> Result<Buffer<u32>> {
        if !self.links.is_sorted_by_key(|link| link.from) {
            let by_source = || self.links.iter().map(|&link| (link.from, link));
            self.links = Csr::grouped(self.states(), by_source)?.into_items();
        }
        let mut firsts = Buffer::with_capacity(self.states() + 1)?;
        for (place, link) in self.links.iter().enumerate() {
            firsts.extend_to(link.from as usize + 1, Buffer::<u32>::number(place)?)?;
        }
        firsts
            .extend_to(self.states() + 1, Buffer::<u32>::number(self.links.len())?)
            .map(|()| firsts)
    }

    /// What lies on a path whose links all pass `keeps`.
    fn trimmed(
        starts: &[u32],
        links: &[Link],
        ends: &[u32],
        keeps: impl Fn(&&Link) -> bool + Copy,
    ) -> Result<Self> {
        const REACHED: u8 = 1;
        const FINISHES: u8 = 2;
        let marks = &mut *Buffer::collect(ends.iter().map(|&end| FINISHES * u8::from(end != FAR)))?;
        starts.iter().for_each(|&start| marks[start as usize] |= REACHED);
        for links in links.chunks(BATCH) {
            tick(2 * links.len())?;
            let links = links.iter().filter(keeps);
            links.for_each(|it| marks[it.to as usize] |= marks[it.from as usize] & REACHED);
        }
        for links in links.rchunks(BATCH) {
            tick(2 * links.len())?;
            let links = links.iter().rev().filter(keeps);
            links.for_each(|it| marks[it.from as usize] |= marks[it.to as usize] & FINISHES);
        }

        let (mut numbers, mut kept_ends) = (Buffer::filled(ends.len(), FAR)?, Buffer::new());
        for state in (0..ends.len()).filter(|&state| marks[state] == REACHED | FINISHES) {
            numbers[state] = kept_ends.len() as u32;
            kept_ends.push(ends[state])?;
        }
        let mut kept_links = Buffer::new();
        for links in links.chunks(BATCH) {
            tick(2 * links.len())?;
            for link in links.iter().filter(keeps) {
                let (from, to) = (numbers[link.from as usize], numbers[link.to as usize]);
                if from.max(to) != FAR {
                    kept_links.push(Link { from, to, ..*link })?;
                }
            }
        }
        let starts = starts.iter().map(|&start| numbers[start as usize]).filter(|&it| it != FAR);
        Ok(Self::new(Buffer::collect(starts)?, kept_links, kept_ends, 0.into()))
    }

    /// The states in a layer.
    pub(crate) fn states(&self) -> usize {
        self.ends.len()
    }

    /// The place of a state, if it is an end.
    pub(crate) fn end(&self, state: u32) -> Option<u32> {
        Some(self.ends[state as usize]).filter(|&place| place != FAR)
    }

    pub(super) fn arcs(&self, link: &Link) -> impl Iterator<Item = usize> {
        Stage { labels: &self.labels, ..Stage::default() }.label(link).arcs()
    }

    /// How many paths take each of the system's `arcs`, and how many paths there are.
    pub(crate) fn arc_uses(&self, arcs: usize, modulus: Option<u64>) -> Result<(Counts, BigUint)> {
        let mut uses = Counts::new(arcs, modulus)?;
        let total = self.meet(modulus, |arrivals, completions| {
            for link in self.links.iter().filter(|it| !arrivals.is_zero(it.from as usize)) {
                let Some(after) = completions.after(link, self.states()) else { break };
                let before = arrivals.words(link.from as usize);
                self.arcs(link).try_for_each(|arc| uses.add_product(arc, before, after))?;
                tick(4 + before.len() * after.len())?;
            }
            Ok(())
        })?;
        Ok((uses, total))
    }

    /// How often paths pass a state, summed under the number that `key` gives to each.
    pub(crate) fn state_uses(&self, key: &[u32], modulus: Option<u64>) -> Result<Counts> {
        let keys = key.iter().max().map_or(0, |&greatest| greatest as usize + 1);
        let mut uses = Counts::new(keys, modulus)?;
        self.meet(modulus, |arrivals, Completions(onward, _)| {
            (0..self.states()).filter(|&state| !arrivals.is_zero(state)).try_for_each(|state| {
                tick(4 + arrivals.width() * onward.width())?;
                uses.add_product(key[state] as usize, arrivals.words(state), onward.words(state))
            })
        })?;
        Ok(uses)
    }

    /// Shows `visit` the arrivals and the completions of each layer, and gives the number of paths.
    fn meet(
        &self,
        modulus: Option<u64>,
        mut visit: impl FnMut(&Counts, Completions<'_>) -> Result<()>,
    ) -> Result<BigUint> {
        let (added, links, last) = (self.states(), &*self.links, self.lengths.limit());
        limits::afford(16 * u128::from(last.isqrt()) * added as u128)?;
        let blank = || Counts::new(0, modulus);
        let (mut first, mut both) = (blank()?, blank()?);
        let is_repeated = links.first().is_some_and(|link| link.to as usize >= added);
        let within = if is_repeated { &[] } else { links };
        first.extend(&Stage { added, starts: &self.starts, links: within, ..Stage::default() })?;
        let step = |_, before: &Counts, after: &mut Counts| {
            both.copy_from(before)?;
            both.extend(&Stage { held: added, added, links, ..Stage::default() })?;
            both.retire(added);
            after.copy_from(&both)
        };
        let (mut here, mut later) = (blank()?, blank()?);
        rewind(first, last, blank, step, |layer, arrivals| {
            std::mem::swap(&mut here, &mut later);
            let later = (layer < last).then_some(&later);
            self.complete(layer, later, &mut here)?;
            visit(arrivals, Completions(&here, later))
        })?;
        Ok(self.starts.iter().map(|&start| here.get(start as usize)).sum())
    }

    /// The backward pass: sets `ways` to the completions of a layer, given those of the next.
    pub(super) fn complete(
        &self,
        layer: u64,
        later: Option<&Counts>,
        ways: &mut Counts,
    ) -> Result<()> {
        let states = self.states();
        ways.reset_from(0, states)?;
        if self.lengths.contains(layer) {
            (0..states).filter(|&it| self.ends[it] != FAR).try_for_each(|end| ways.add_one(end))?;
        }
        for links in self.links.rchunks(BATCH) {
            tick(links.len() * ways.width())?;
            for (from, to) in links.iter().rev().map(|it| (it.from as usize, it.to as usize)) {
                match (to.checked_sub(states), later) {
                    (None, _) => ways.add_within(from, to)?,
                    (Some(to), Some(later)) => ways.add(from, later.words(to))?,
                    (Some(_), None) => {}
                }
            }
        }
        limits::progress(1.0 - (layer as f64 + 1.0) / (self.lengths.limit() as f64 + 1.0))
    }
}
