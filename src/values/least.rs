//! Values that are just the best rank by one objective, in a word. They count no ties.

use std::ops::Range;

use super::interface::{Keys, Reads, Steps, Values};
use super::run::merge_run;
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::kernels::vectorised;
use crate::limits::{Buffer, Scratch};
use crate::numbers::{MOST_RANK, NO_RANK, ZERO_RANK, is_rank};
use crate::rules::{Measure, Merge, Objective, Way};
use crate::transfer::Link;

pub(crate) struct Least<'p, 'a> {
    objective: &'p Objective<'a>,
    slots: Buffer<u64>,
    totals: Buffer<u64>,
    /// What each step adds to a rank. One whose gate is not set adds [`NO_RANK`].
    costs: Scratch<u64>,
    /// The bits of the sizes of all costs so far.
    bits: u64,
}

impl<'p, 'a> Least<'p, 'a> {
    pub(crate) fn new(objective: &'p Objective<'a>) -> Self {
        let (slots, totals, costs, bits) = Default::default();
        Self { objective, slots, totals, costs, bits }
    }

    /// Declines if the sums of walks of so many steps may have passed their words.
    pub(crate) fn check(&self, most_steps: f64) -> Result<()> {
        let fits = (self.bits as f64 + 1.0) * (most_steps + 1.0) <= MOST_RANK as f64 / 2.0;
        if fits { Ok(()) } else { Err(Decline::TOO_COSTLY.into()) }
    }

    /// The best rank under a key, if any walk has that.
    #[inline]
    pub(crate) fn rank(&self, key: usize) -> Option<i128> {
        let word = self.totals.get(key).filter(|&&word| is_rank(word))?;
        Some(i128::from(*word) - i128::from(ZERO_RANK))
    }

    /// Each key that some walk has, with the best sum.
    pub(crate) fn sums(&self) -> impl Iterator<Item = (usize, i128)> {
        (0..self.totals.len()).filter_map(|key| Some((key, self.objective.ranked(self.rank(key)?))))
    }

    /// Turns the words of the costs into what they add to a rank.
    #[inline(always)]
    fn rank_costs(&mut self, gates: impl Iterator<Item = bool>) {
        let mask = |flag: bool| u64::from(flag).wrapping_neg();
        let (signed, negated) = (mask(self.objective.is_signed()), mask(self.objective.maximises));
        let mut bits = 0;
        for (cost, gate) in self.costs.iter_mut().zip(gates) {
            bits |= (*cost ^ (*cost as i64 >> 63) as u64 & signed) & mask(gate);
            *cost = if gate { (*cost ^ negated).wrapping_sub(negated) } else { NO_RANK };
        }
        self.bits |= bits;
    }
}

impl Values for Least<'_, '_> {
    fn reads(&self) -> Reads {
        Reads::of(self.objective)
    }

    fn resize(&mut self, len: usize) -> Result<()> {
        self.slots.resize(len, NO_RANK)
    }

    fn clear(&mut self, slots: Range<usize>) {
        self.slots[slots].fill(NO_RANK);
    }

    fn remove_first(&mut self, slots: usize) {
        self.slots.remove_first(slots);
    }

    fn spread(&mut self, old: usize, new: usize) -> Result<()> {
        self.slots.spread(old, new, NO_RANK)
    }

    fn start(&mut self, slots: &[u32], pos: &dyn Fn(usize) -> Pos) -> Result<()> {
        let words = self.costs.reuse(slots.len())?;
        match self.objective.measure {
            Measure::Cells { .. } => (0..words.len())
                .for_each(|place| words[place] = self.objective.first_word(pos(place))),
            _ => words.fill(0),
        }
        self.rank_costs(std::iter::repeat(true));
        for (&slot, &cost) in slots.iter().zip(self.costs.iter()) {
            let least = &mut self.slots[slot as usize];
            *least = ZERO_RANK.wrapping_add(cost).min(*least);
        }
        Ok(())
    }

    fn load(&mut self, steps: Steps<'_, '_>) -> Result<()> {
        match steps {
            _ if !steps.price(self.objective, &mut self.costs)? => {}
            Steps::Run(_, gates) => vectorised(
                #[inline(always)]
                || self.rank_costs(gates.iter().copied()),
            ),
            Steps::Batch(..) => self.rank_costs(std::iter::repeat(true)),
        }
        Ok(())
    }

    fn carry(&mut self, links: &[Link]) -> Result<()> {
        let (slots, costs) = (&mut *self.slots, &*self.costs);
        for &Link { from, to, label } in links {
            let offer = slots[from as usize].wrapping_add(costs[label as usize]);
            slots[to as usize] = offer.min(slots[to as usize]);
        }
        Ok(())
    }

    fn carry_run(&mut self, way: Way<'_>, first: usize) -> bool {
        let costs = self.costs[first..].iter();
        merge_run(&mut self.slots, way, costs, |rank, &cost, least| {
            *least = rank.wrapping_add(cost).min(*least)
        });
        true
    }

    fn words(&mut self) -> Option<(&mut [u64], Merge<'_>)> {
        let (subtracts, bits) = (self.objective.maximises, &mut self.bits);
        let merge = match self.objective.measure {
            Measure::StateCost(rule) => Merge::Charge { rule, subtracts, bits },
            _ => Merge::Least(&self.costs),
        };
        Some((&mut self.slots, merge))
    }

    fn finish(&mut self, ends: &[(u32, usize)]) -> Result<()> {
        self.totals.extend_to(ends.iter().fold(0, |len, end| len.max(end.1 + 1)), NO_RANK)?;
        for &(slot, key) in ends {
            self.totals[key] = self.totals[key].min(self.slots[slot as usize]);
        }
        Ok(())
    }

    fn finish_run(&mut self, slot: usize, keys: Keys, flags: &[bool]) -> Result<bool> {
        self.totals.extend_to(keys.end(flags.len()), NO_RANK)?;
        let ranks = self.slots[slot..]
            .iter()
            .zip(flags)
            .map(|(&rank, &flag)| if flag { rank } else { NO_RANK });
        let totals = &mut *self.totals;
        vectorised(
            #[inline(always)]
            || match keys {
                Keys::From(key) => totals[key..]
                    .iter_mut()
                    .zip(ranks)
                    .for_each(|(least, rank)| *least = rank.min(*least)),
                Keys::Same(key) => totals[key] = ranks.fold(totals[key], u64::min),
            },
        );
        Ok(true)
    }
}
