//! Values that count the walks, or under objectives the best of them.

use std::cell::Cell;
use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::interface::{Keys, Reads, Steps, Values};
use super::run::merge_run;
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::kernels::vectorised;
use crate::limits::{Buffer, Scratch, tick};
use crate::numbers::{Counts, add_mod, one};
use crate::rules::{Merge, Objective, Way, add_small};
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

    /// The ranks by the only objective, and the residues.
    fn cells(&mut self) -> (&[Cell<i128>], &[Cell<u64>]) {
        let (ranks, counts) = (&mut *self.ranks, self.counts.residues());
        (Cell::from_mut(ranks).as_slice_of_cells(), Cell::from_mut(counts).as_slice_of_cells())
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

/// Offers some walks, by their rank and residue, to a slot. Which are better is as good as random, so this
/// does not branch on it.
#[inline(always)]
fn keep_best((offer, ways): (i128, u64), (rank, count): (&Cell<i128>, &Cell<u64>), modulus: u64) {
    let (is_better, is_worse) = (offer < rank.get(), rank.get() < offer);
    let (kept, added) =
        (select_unpredictable(is_better, 0, count.get()), select_unpredictable(is_worse, 0, ways));
    count.set(add_mod(kept, added, modulus));
    rank.set(select_unpredictable(is_better, offer, rank.get()));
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
    fn reads(&self) -> Reads {
        self.objectives.iter().map(Reads::of).max().unwrap_or(Reads::Target)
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
            ([objective], [costs], Some(modulus)) => {
                let ((ranks, counts), costs) = (slots.cells(), &**costs);
                for [from, to, step] in indices {
                    let offer = ranks[from].get() + objective.rank_of(costs[step]);
                    keep_best((offer, counts[from].get()), (&ranks[to], &counts[to]), modulus);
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

    fn carry_run(&mut self, way @ Way { gates, from, to, .. }: Way<'_>, first: usize) -> bool {
        if let Some((words, Merge::Add(modulus))) = self.words() {
            merge_run(words, way, gates.iter(), move |word, &gate, sum| {
                *sum = add_small(*sum, word & u64::from(gate).wrapping_neg(), modulus)
            });
            return true;
        }
        let ([objective], [costs], Some(modulus)) = (self.objectives, &*self.costs, self.modulus)
        else {
            return false;
        };
        let ((ranks, counts), len, is_reversed) =
            (self.slots.cells(), gates.len(), way.is_reversed());
        let [(ranks, counts), best] =
            [from, to].map(|at| (&ranks[at..][..len], &counts[at..][..len]));
        let (costs, is_signed, negation) =
            (&costs[first..][..len], objective.is_signed(), -i128::from(objective.maximises));
        for at in (0..len).map(|at| if is_reversed { len - 1 - at } else { at }) {
            let cost = if is_signed { i128::from(costs[at] as i64) } else { costs[at].into() };
            let before = select_unpredictable(gates[at], ranks[at].get(), UNREACHED / 2 * 3);
            let offer = (before + ((cost ^ negation) - negation), counts[at].get());
            keep_best(offer, (&best.0[at], &best.1[at]), modulus);
        }
        true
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

    fn finish_run(&mut self, slot: usize, keys: Keys, flags: &[bool]) -> Result<bool> {
        let Some(modulus) = self.modulus.filter(|_| self.objectives.is_empty()) else {
            return Ok(false);
        };
        self.totals.resize(self.totals.counts.len().max(keys.end(flags.len())))?;
        let words = self.slots.counts.residues()[slot..].iter().zip(flags);
        let words = words.map(|(&word, &flag)| word & u64::from(flag).wrapping_neg());
        let sums = self.totals.counts.residues();
        vectorised(
            #[inline(always)]
            || match keys {
                Keys::From(key) => sums[key..]
                    .iter_mut()
                    .zip(words)
                    .for_each(|(sum, word)| *sum = add_mod(*sum, word, modulus)),
                Keys::Same(key) => {
                    // There are fewer than 2^32 slots, so the sums of the words' halves fit.
                    let (high, low) = words.fold((0, 0), |(high, low), word| {
                        (high + (word >> 32), low + u64::from(word as u32))
                    });
                    let sum = (u128::from(high) << 32) + u128::from(low) + u128::from(sums[key]);
                    sums[key] = (sum % u128::from(modulus)) as u64;
                }
            },
        );
        Ok(true)
    }
}
