//! How many partial tours reach each state of a layer, by length where that matters.

use num_bigint::BigUint;

use super::transition::{CLOSED, Link};
use crate::arith::Counts;
use crate::error::Result;
use crate::limits::{Budget, Buffer};

/// The ceiling of a tally that tells all lengths apart.
pub(super) const NO_CEILING: u32 = u32::MAX;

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
    const EMPTY: Self = Self {
        first: 0,
        from: u32::MAX,
        until: 0,
    };

    pub(super) fn is_empty(self) -> bool {
        self.from >= self.until
    }

    fn place(self, length: u32) -> usize {
        self.first + (length - self.from) as usize
    }
}

/// The counts of one layer.
#[derive(Debug)]
pub(crate) struct Tally {
    pub(crate) counts: Counts,
    /// Each state's window. If lengths are not told apart there are none, and a count is a state's.
    windows: Buffer<Window>,
    /// Greater lengths are counted as this one.
    ceiling: u32,
}

impl Tally {
    /// A tally with no states, which tells lengths apart up to `ceiling`.
    pub(crate) fn new(ceiling: u32, modulus: Option<u64>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            counts: Counts::new(0, modulus, budget)?,
            windows: Buffer::new(budget),
            ceiling,
        })
    }

    /// The tally before the first stage: no closed tour, and one way to be in state 1.
    pub(crate) fn first(ceiling: u32, modulus: Option<u64>, budget: &Budget) -> Result<Self> {
        let mut tally = Self::new(ceiling, modulus, budget)?;
        if ceiling > 0 {
            tally.windows.push(Window::EMPTY)?;
            tally.windows.push(Window {
                first: 1,
                from: 0,
                until: 1,
            })?;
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
        if self.ceiling == 0 {
            return carry(&before.counts, links, states, &mut self.counts, budget);
        }
        let places = self.lay_out(before, links, states, trim, budget)?;
        self.counts.resize(0)?;
        self.counts.resize(places)?;
        let mut pace = budget.pace();
        for link in links {
            let mut flows = self.flows(before, link);
            let len = flows.len();
            pace.tick(1 + len * self.counts.width())?;
            if self.ceiling < NO_CEILING {
                flows.try_for_each(|(from, to)| self.counts.add(to, before.counts.words(from)))?;
            } else if let Some((from, to)) = flows.next() {
                self.counts.add_run(to, &before.counts, from, len)?;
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
        let mut pace = budget.pace();
        self.windows.clear();
        self.windows.resize(states, Window::EMPTY)?;
        for link in links {
            let (source, steps) = (
                before.windows[link.from as usize],
                u32::from(link.choice.steps),
            );
            if !source.is_empty() {
                let window = &mut self.windows[link.to as usize];
                window.from = window.from.min(self.ceiling.min(source.from + steps));
                window.until = window
                    .until
                    .max(self.ceiling.min(source.until - 1 + steps) + 1);
            }
            pace.tick(1)?;
        }
        let mut places = 0usize;
        for (state, window) in self.windows.iter_mut().enumerate() {
            trim(state, window);
            window.first = places;
            places = places.saturating_add(window.until.saturating_sub(window.from) as usize);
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
    ) -> impl ExactSizeIterator<Item = (usize, usize)> + use<> {
        let (source, target) = (before.window(link.from), self.window(link.to));
        let (steps, ceiling) = (u32::from(link.choice.steps), self.ceiling);
        let from = source.from.max(target.from.saturating_sub(steps));
        let until = match target.until {
            _ if target.is_empty() => 0,
            until if until > ceiling => source.until,
            until => source.until.min(until.saturating_sub(steps)),
        };
        (from..until).map(move |length| {
            (
                source.place(length),
                target.place(ceiling.min(length + steps)),
            )
        })
    }

    /// The number of counts.
    pub(super) fn places(&self) -> usize {
        self.counts.len()
    }

    fn window(&self, state: u32) -> Window {
        let only = Window {
            first: state as usize,
            from: 0,
            until: 1,
        };
        self.windows.get(state as usize).copied().unwrap_or(only)
    }

    /// For each state, whether it has no length left. Empty if lengths are not told apart.
    pub(super) fn doomed(&self) -> impl Iterator<Item = bool> {
        self.windows.iter().map(|window| window.is_empty())
    }

    /// The closed tours of each length: the length, the count's place, and the count.
    pub(super) fn closed(&self) -> impl Iterator<Item = (u32, usize, BigUint)> {
        let window = self.window(CLOSED);
        (window.from..window.until).map(move |length| {
            let place = window.place(length);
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
    after.resize(0)?;
    after.resize(states)?;
    for some in links.chunks(256) {
        for link in some {
            after.add(link.to as usize, before.words(link.from as usize))?;
        }
        pace.tick(some.len() * after.width())?;
    }
    Ok(())
}
