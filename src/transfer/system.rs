//! A system: states that are made in stages, and the links that lead to them.
//!
//! The states are a table, which grows at the back and shrinks at the front:
//!
//! ```text
//!   0                held          held + added
//!   ├─────────┬────────┼──────────────┤
//!   │ retired │        │  the stage's │      a link leads to one of the stage's states,
//!   │  after  │        │    states    │      from any state before that one
//!   └─────────┴────────┴──────────────┘
//! ```
//!
//! A path of the system leads from a start, along links, to an end.

use std::ops::{Range, RangeInclusive};

use crate::error::Result;
use crate::limits::Buffer;

/// A source of stages.
pub(crate) trait System {
    /// Moves on to the next stage, and says whether there is one.
    fn advance(&mut self) -> Result<bool>;

    /// The stage at hand.
    fn stage(&self) -> Stage<'_>;

    /// The least cost of a path so far, in a system that keeps only the cheapest.
    fn optimum(&self) -> Option<i128> {
        None
    }

    /// Bounds on the steps from a state of the stage at hand, counted from its first, to an end.
    fn steps_left(&self, state: usize) -> RangeInclusive<u32> {
        let _ = state;
        0..=u32::MAX
    }

    /// Hears that no path of interest passes a state of the stage at hand, counted from its first.
    /// The system may then leave out the links from it.
    fn abandon(&mut self, state: usize) {
        let _ = state;
    }
}

/// A way from one state to a later one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// What [`Stage::label`] looks up.
    pub(crate) label: u32,
}

/// What a link adds to a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    /// The system's numbers for the arcs that it takes, or [`Label::NO_ARC`].
    pub(crate) arcs: [u32; 2],
    pub(crate) steps: u32,
}

impl Label {
    pub(crate) const NO_ARC: u32 = u32::MAX;

    pub(crate) fn arcs(self) -> impl Iterator<Item = usize> {
        self.arcs.into_iter().filter(|&arc| arc != Self::NO_ARC).map(|arc| arc as usize)
    }
}

/// A state in which paths may stop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct End {
    pub(crate) state: u32,
    /// The system's own number for the place where they stop.
    pub(crate) place: u32,
    /// Their steps beyond the stage's, if the system tells lengths apart.
    pub(crate) steps: u64,
}

/// Links from held states, and the new states that they lead to. Each part comes right after the one before.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) links: Range<usize>,
    pub(crate) states: Range<usize>,
}

/// Some new states, and all the links to them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stage<'s> {
    pub(crate) held: usize,
    pub(crate) added: usize,
    /// How many of the oldest states no later stage needs.
    pub(crate) retired: usize,
    pub(crate) starts: &'s [u32],
    /// A link from a state comes after every link to it.
    pub(crate) links: &'s [Link],
    /// If not empty, each link stands for so many, between states that follow its own.
    pub(crate) runs: &'s [u32],
    /// Some first links and the states that they lead to, in parts that threads can follow on their own.
    pub(crate) parts: &'s [Part],
    /// If empty, each link is one step, and its label is the number of its arc.
    pub(crate) labels: &'s [Label],
    pub(crate) ends: &'s [End],
    /// The steps that every path to this stage has taken, in a system that goes step by step.
    pub(crate) steps: u64,
    /// Whether the ends of earlier stages no longer count, as better ones have been found.
    pub(crate) supersedes: bool,
}

impl<'s> Stage<'s> {
    #[inline]
    pub(crate) fn label(&self, link: &Link) -> Label {
        let step = Label { arcs: [link.label, Label::NO_ARC], steps: 1 };
        self.labels.get(link.label as usize).copied().unwrap_or(step)
    }

    /// The links one by one, with runs spelt out.
    #[inline]
    pub(crate) fn each_link(&self) -> impl Iterator<Item = Link> + use<'s> {
        let runs = self.runs.iter().copied().chain(std::iter::repeat(1));
        self.links.iter().zip(runs).flat_map(|(&link, run)| {
            (0..run).map(move |place| Link { from: link.from + place, to: link.to + place, ..link })
        })
    }
}

/// Room in which to make stages, one after another.
#[derive(Debug, Default)]
pub(crate) struct StageBuffer {
    pub(crate) held: usize,
    pub(crate) added: usize,
    pub(crate) retired: usize,
    pub(crate) starts: Buffer<u32>,
    pub(crate) links: Buffer<Link>,
    pub(crate) runs: Buffer<u32>,
    pub(crate) parts: Vec<Part>,
    pub(crate) labels: Buffer<Label>,
    pub(crate) ends: Buffer<End>,
}

impl StageBuffer {
    /// Begins the next stage, which holds what this one has not retired.
    pub(crate) fn begin(&mut self) {
        self.held = self.held + self.added - self.retired;
        (self.added, self.retired) = (0, 0);
        self.starts.clear();
        self.links.clear();
        self.runs.clear();
        self.labels.clear();
        self.ends.clear();
    }

    /// Adds `count` states, and gives the number of the first.
    #[inline]
    pub(crate) fn add_states(&mut self, count: usize) -> Result<u32> {
        let first = self.held + self.added;
        Buffer::<u64>::number(first.saturating_add(count))?;
        self.added += count;
        Ok(first as u32)
    }

    pub(crate) fn stage(&self) -> Stage<'_> {
        Stage {
            held: self.held,
            added: self.added,
            retired: self.retired,
            starts: &self.starts,
            links: &self.links,
            runs: &self.runs,
            parts: &self.parts,
            labels: &self.labels,
            ends: &self.ends,
            ..Stage::default()
        }
    }
}
