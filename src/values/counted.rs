//! Values that count the walks, or under objectives the best of them.

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::interface::{Looks, Steps, Values};
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::limits::{Buffer, Scratch, tick};
use crate::numbers::{Counts, add_mod, one};
use crate::rules::{Merge, Objective};
use crate::transfer::Link;

/// The ranks where no walk arrives. The steps from there leave them above half of this.
const UNREACHED: i128 = 1 << 126;

/// Counts, each with the ranks of its walks by every objective.
pub(crate) struct Table {
    pub(crate) counts: Counts,
    ranks: Buffer<i128>,
    objectives: usize,
}

impl Table {
    #[inline(always)]
    pub(crate) fn ranks(&self, slot: usize) -> &[i128] {
        &self.ranks[slot * self.objectives..][..self.objectives]
    }

    pub(crate) fn is_reached(&self, slot: usize) -> bool {
        self.ranks(slot).iter().all(|&rank| rank < UNREACHED / 2)
    }

    fn resize(&mut self, len: usize) -> Result<()> {
        self.ranks.resize(len.saturating_mul(self.objectives), UNREACHED)?;
        self.counts.resize(len)
    }

    /// Whether walks with these ranks are among the best in a slot. Any that they beat are dropped.
    #[inline(always)]
    fn admits(&mut self, slot: usize, ranks: &[i128]) -> bool {
        let order = ranks.cmp(self.ranks(slot));
        if order == Ordering::Less {
            self.ranks[slot * ranks.len()..]
                .iter_mut()
                .zip(ranks)
                .for_each(|(old, new)| *old = *new);
            self.counts.set_zero(slot);
        }
        order.is_le()
    }
}

pub(crate) struct Counted<'p, 'a> {
    objectives: &'p [Objective<'a>],
    modulus: Option<u64>,
    slots: Table,
    pub(crate) totals: Table,
    /// For each objective, the word that each step adds.
    costs: Vec<Scratch<u64>>,
    offer: Vec<i128>,
}

impl<'p, 'a> Counted<'p, 'a> {
    pub(crate) fn new(objectives: &'p [Objective<'a>], modulus: Option<u64>) -> Result<Self> {
        let len = objectives.len();
        let table = |counts| Table { counts, ranks: Buffer::new(), objectives: len };
        let (slots, totals) = (table(Counts::new(0, modulus)?), table(Counts::new(0, modulus)?));
        let costs = Vec::from_iter(objectives.iter().map(|_| Scratch::default()));
        Ok(Self { objectives, modulus, slots, totals, costs, offer: vec![0; len] })
    }
}

impl Values for Counted<'_, '_> {
    fn looks_at(&self) -> Looks {
        self.objectives.iter().map(Looks::of).max().unwrap_or(Looks::AtTarget)
    }

    fn resize(&mut self, len: usize) -> Result<()> {
        self.slots.resize(len)
    }

    fn clear(&mut self, Range { start, end }: Range<usize>) {
        self.slots.counts.clear(start, end - start);
        self.slots.ranks[start * self.offer.len()..end * self.offer.len()].fill(UNREACHED);
    }

    fn remove_first(&mut self, slots: usize) {
        self.slots.counts.remove_first(slots);
        self.slots.ranks.remove_first(slots * self.offer.len());
    }

    fn spread(&mut self, old: usize, new: usize) -> Result<()> {
        self.slots.counts.spread(old, new)?;
        self.slots.ranks.spread(old * self.offer.len(), new * self.offer.len(), UNREACHED)
    }

    fn start(&mut self, slots: &[u32], pos: &dyn Fn(usize) -> Pos) -> Result<()> {
        if let Some((words, Merge::Add(modulus))) = self.words() {
            slots.iter().for_each(|&it| {
                words[it as usize] = add_mod(words[it as usize], one(modulus), modulus)
            });
            return Ok(());
        }
        for (place, &slot) in slots.iter().enumerate() {
            for (rank, objective) in self.offer.iter_mut().zip(self.objectives) {
                *rank = objective.first_rank(pos(place));
            }
            if self.offer.is_empty() || self.slots.admits(slot as usize, &self.offer) {
                self.slots.counts.add_one(slot as usize)?;
            }
        }
        Ok(())
    }

    fn load(&mut self, steps: Steps<'_, '_>) -> Result<()> {
        for (objective, costs) in self.objectives.iter().zip(&mut self.costs) {
            if !steps.price(objective, costs)? {
                return Err(Decline::Feature(objective.feature()).into());
            }
        }
        Ok(())
    }

    fn carry(&mut self, links: &[Link]) -> Result<()> {
        let Self { objectives, slots, costs, offer, .. } = self;
        tick(links.len() * (slots.counts.width() + 2 * objectives.len()))?;
        let indices = links.iter().map(|it| [it.from, it.to, it.label].map(|index| index as usize));
        match (&**objectives, &**costs, self.modulus) {
            ([], ..) => return slots.counts.add_all(indices.map(|[from, to, _]| (from, to))),
            // Which of two walks is better is as good as random, so this does not branch on it.
            ([objective], [costs], Some(modulus)) => {
                let (ranks, counts, costs) = (&mut *slots.ranks, slots.counts.residues(), &**costs);
                for [from, to, step] in indices {
                    let (offer, old) = (ranks[from] + objective.rank_of(costs[step]), ranks[to]);
                    let kept = select_unpredictable(old <= offer, counts[to], 0);
                    counts[to] =
                        add_mod(kept, select_unpredictable(offer <= old, counts[from], 0), modulus);
                    ranks[to] = select_unpredictable(offer < old, offer, old);
                }
                return Ok(());
            }
            _ => {}
        }
        for [from, to, step] in indices {
            if slots.is_reached(from) {
                for (index, (rank, before)) in offer.iter_mut().zip(slots.ranks(from)).enumerate() {
                    *rank = before + objectives[index].rank_of(costs[index][step]);
                }
                if slots.admits(to, offer) {
                    slots.counts.add_within(to, from)?;
                }
            }
        }
        Ok(())
    }

    fn words(&mut self) -> Option<(&mut [u64], Merge<'_>)> {
        let modulus = self.modulus.filter(|&it| it < 1 << 63 && self.objectives.is_empty())?;
        Some((self.slots.counts.residues(), Merge::Add(modulus)))
    }

    fn finish(&mut self, ends: &[(u32, usize)]) -> Result<()> {
        let Self { slots, totals, .. } = self;
        tick(ends.len() * slots.counts.width())?;
        totals.resize(ends.iter().fold(totals.counts.len(), |len, end| len.max(end.1 + 1)))?;
        if let (0, Some(modulus)) = (slots.objectives, self.modulus) {
            let (sums, words) = (totals.counts.residues(), slots.counts.residues());
            ends.iter().for_each(|&(slot, key)| {
                sums[key] = add_mod(sums[key], words[slot as usize], modulus)
            });
            return Ok(());
        }
        for (slot, key) in ends.iter().map(|&(slot, key)| (slot as usize, key)) {
            if slots.objectives == 0 || totals.admits(key, slots.ranks(slot)) {
                totals.counts.add(key, slots.counts.words(slot))?;
            }
        }
        Ok(())
    }

    fn finish_run(&mut self, slot: usize, key: usize, flags: &[bool]) -> Result<bool> {
        let Some(modulus) = self.modulus.filter(|_| self.objectives.is_empty()) else {
            return Ok(false);
        };
        self.totals.resize(self.totals.counts.len().max(key + flags.len()))?;
        let words = self.slots.counts.residues()[slot..].iter().zip(flags);
        let all = self.totals.counts.residues()[key..].iter_mut().zip(words);
        all.for_each(|(sum, (&word, &flag))| *sum = add_mod(*sum, word * u64::from(flag), modulus));
        Ok(true)
    }
}
