//! How many partial tours reach each state of a layer, by length where that matters.

use std::ops::Range;

use num_bigint::BigUint;

use super::transition::{CLOSED, Link};
use crate::error::Result;
use crate::limits::{Budget, Buffer};
use crate::numbers::Counts;

/// Which lengths a tally tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resolution {
    None,
    /// Greater lengths are counted as this one.
    UpTo(u32),
    All,
    /// All, where each state has only odd lengths or only even ones.
    Alternate,
}

impl Resolution {
    pub(super) fn ceiling(self) -> u32 {
        match self {
            Self::None => 0,
            Self::UpTo(ceiling) => ceiling,
            Self::All | Self::Alternate => u32::MAX,
        }
    }

    /// The binary logarithm of the gap between a state's lengths.
    fn shift(self) -> u32 {
        u32::from(self == Self::Alternate)
    }

    fn each(self, lengths: Range<u32>) -> impl Iterator<Item = u32> {
        lengths.step_by(1 << self.shift())
    }

    fn count(self, lengths: Range<u32>) -> usize {
        (lengths.len() + self.shift() as usize) >> self.shift()
    }

    fn place(self, window: Window, length: u32) -> usize {
        window.first + ((length - window.from) >> self.shift()) as usize
    }
}

/// The lengths for which a state has counts: a short polynomial in the number of steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    /// The place of its first count.
    first: usize,
    /// The lengths `from..until`.
    pub(super) from: u32,
    pub(super) until: u32,
}

impl Window {
    const EMPTY: Self = Self { first: 0, from: u32::MAX, until: 0 };

    /// The window of the one count at `place`.
    fn single(place: usize) -> Self {
        Self { first: place, from: 0, until: 1 }
    }

    fn is_empty(self) -> bool {
        self.from >= self.until
    }

    /// Its lengths that are in `target` after so many more `steps`.
    fn overlap(self, steps: u32, target: Self) -> Range<u32> {
        self.from.max(target.from.saturating_sub(steps))
            ..self.until.min(target.until.saturating_sub(steps))
    }
}

/// The counts of one layer.
#[derive(Debug)]
pub(super) struct Tally {
    pub(super) counts: Counts,
    /// Each state's window. If lengths are not told apart there are none, and a count is a state's.
    windows: Buffer<Window>,
    resolution: Resolution,
}

impl Tally {
    /// A tally with no states.
    pub(super) fn new(
        resolution: Resolution,
        modulus: Option<u64>,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self {
            counts: Counts::new(0, modulus, budget)?,
            windows: Buffer::new(budget),
            resolution,
        })
    }

    /// The tally before the first stage: no closed tour, and one way to be in state 1.
    pub(super) fn first(
        resolution: Resolution,
        modulus: Option<u64>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut tally = Self::new(resolution, modulus, budget)?;
        if resolution != Resolution::None {
            tally.windows.extend_from_slice(&[Window::EMPTY, Window::single(1)])?;
        }
        tally.counts.resize(2)?;
        tally.counts.add_one(1)?;
        Ok(tally)
    }

    /// Becomes the tally of the `states` that `links` reach from `before`. `trim` may narrow each
    /// state's window.
    pub(super) fn follow(
        &mut self,
        before: &Self,
        links: &[Link],
        states: usize,
        trim: impl FnMut(usize, &mut Window),
        budget: &Budget,
    ) -> Result<()> {
        let (resolution, mut pace) = (self.resolution, budget.pace());
        if resolution == Resolution::None {
            return carry(&before.counts, links, states, &mut self.counts, budget);
        }
        let places = self.lay_out(before, links, states, trim, budget)?;
        self.counts.reset(places)?;
        for link in links {
            let (source, target) =
                (before.windows[link.from as usize], self.windows[link.to as usize]);
            let steps = u32::from(link.choice.steps);
            let lengths = source.overlap(steps, target);
            pace.tick(2 + lengths.len() * self.counts.width())?;
            if let Resolution::UpTo(_) = resolution {
                for (from, to) in self.flows(before, link) {
                    self.counts.add(to, before.counts.words(from))?;
                }
            } else if !lengths.is_empty() {
                let from = resolution.place(source, lengths.start);
                let to = resolution.place(target, lengths.start + steps);
                self.counts.add_run(to, &before.counts, from, resolution.count(lengths))?;
            }
        }
        Ok(())
    }

    /// Sets the windows, and returns the number of counts in them.
    fn lay_out(
        &mut self,
        before: &Self,
        links: &[Link],
        states: usize,
        mut trim: impl FnMut(usize, &mut Window),
        budget: &Budget,
    ) -> Result<usize> {
        let (resolution, mut pace) = (self.resolution, budget.pace());
        let ceiling = resolution.ceiling();
        self.windows.refill(states, Window::EMPTY, budget)?;
        for link in links {
            let (source, steps) =
                (before.windows[link.from as usize], u32::from(link.choice.steps));
            if !source.is_empty() {
                let window = &mut self.windows[link.to as usize];
                window.from = window.from.min(ceiling.min(source.from + steps));
                window.until = window.until.max(ceiling.min(source.until - 1 + steps) + 1);
            }
            pace.tick(1)?;
        }
        let mut places = 0usize;
        for (state, window) in self.windows.iter_mut().enumerate() {
            let reached = window.from;
            trim(state, window);
            // A window begins with a length that its state can have.
            window.from += (window.from - reached) & resolution.shift();
            window.first = places;
            places = places.saturating_add(resolution.count(window.from..window.until));
            pace.tick(16)?;
        }
        Ok(places)
    }

    /// The places of each count in `before` that `link` carries, and of the count here that gets it.
    #[inline]
    pub(super) fn flows(
        &self,
        before: &Self,
        link: &Link,
    ) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (source, target) = (before.window(link.from), self.window(link.to));
        let (steps, resolution) = (u32::from(link.choice.steps), self.resolution);
        let mut lengths = source.overlap(steps, target);
        if target.until > resolution.ceiling() && !target.is_empty() {
            lengths.end = source.until;
        }
        resolution.each(lengths).map(move |length| {
            let longer = resolution.ceiling().min(length + steps);
            (resolution.place(source, length), resolution.place(target, longer))
        })
    }

    fn window(&self, state: u32) -> Window {
        let state = state as usize;
        self.windows.get(state).copied().unwrap_or(Window::single(state))
    }

    /// For each state, whether it has no length left. Empty if lengths are not told apart.
    pub(super) fn doomed(&self) -> impl ExactSizeIterator<Item = bool> {
        self.windows.iter().map(|window| window.is_empty())
    }

    /// The closed tours of each length: the length, the count's place, and the count.
    pub(super) fn closed(&self) -> impl Iterator<Item = (u32, usize, BigUint)> {
        let window = self.window(CLOSED);
        self.resolution.each(window.from..window.until).map(move |length| {
            let place = self.resolution.place(window, length);
            (length, place, self.counts.get(place))
        })
    }
}

/// Makes `after` the counts of the `states` that `links` reach from `before`, whatever the length.
pub(crate) fn carry(
    before: &Counts,
    links: &[Link],
    states: usize,
    after: &mut Counts,
    budget: &Budget,
) -> Result<()> {
    let mut pace = budget.pace();
    after.reset(states)?;
    for some in links.chunks(256) {
        for link in some {
            after.add(link.to as usize, before.words(link.from as usize))?;
        }
        pace.tick(some.len() * after.width())?;
    }
    Ok(())
}
