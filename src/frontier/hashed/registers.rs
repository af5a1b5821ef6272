//! What a state remembers for the rules, beside its mates.
//!
//! A *register* is a small number that some edges change: a count of turns or of a quota's edges, or
//! the code of the first edge of a [pass](super::passes). It has some bits of the state's
//! [`RuleData`] from the first level that decides one of its edges to the last, and leaves them clear.
//! A rule is its registers, in [`Registers::new`], and the [`Effect`]s of arcs on them.

use std::iter::repeat;

use super::key::RuleData;
use super::level::{Choice, Level};
use super::network::Network;
use super::passes::{Pass, Passes, site_of};
use crate::error::{Decline, Result};
use crate::graph::Csr;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::rules::{Quota, edge};

/// The rules that need registers.
pub(super) struct LocalRules {
    pub(super) passes: Passes,
    pub(super) quotas: Vec<Quota>,
    pub(super) turns: Lengths,
}

#[derive(Clone, Copy)]
struct Register {
    /// Its bits are `mask << shift`.
    mask: u32,
    shift: u8,
    has_begun: bool,
    /// The most that the edges still to be decided could add.
    left: u32,
    /// What it may be in the end.
    allowed: Lengths,
}

impl Register {
    #[inline]
    fn get(&self, data: RuleData) -> u64 {
        u64::from((data >> self.shift) as u32 & self.mask)
    }

    #[inline]
    fn set(&self, data: &mut RuleData, value: u64) {
        *data ^= RuleData::from(self.get(*data) ^ value) << self.shift;
    }

    /// Says whether it is still low enough.
    #[inline]
    fn add_one(&self, data: &mut RuleData) -> bool {
        self.allowed.tally(self.get(*data) + 1).map(|count| self.set(data, count)).is_some()
    }
}

/// What taking an arc does to a register.
#[derive(Clone, Copy)]
enum Effect<'p> {
    /// Adds one.
    Count,
    /// Stores one more than this code. If a code is stored already, the two make one of these passes.
    Meet(u8, &'p [Pass]),
}

/// Follows a sweep, and knows how the level at hand changes the rule data.
pub(crate) struct Registers<'p> {
    network: &'p Network,
    passes: &'p Passes,
    /// The turns, then the quotas, and from `first_site` on one for each node.
    all: Buffer<Register>,
    first_site: usize,
    /// For each edge, the registers that count it, once for each of its steps that they count.
    counted_by: Csr<usize>,
    bits_in_use: RuleData,
    /// For each choice: whether a solution may begin with it, and its effects.
    choices: Vec<(bool, Vec<(Register, Effect<'p>)>)>,
    /// The counts whose edges the level decides.
    touched: Vec<Register>,
}

impl<'p> Registers<'p> {
    pub(super) fn new(rules: &'p LocalRules, network: &'p Network) -> Result<Self> {
        let LocalRules { passes, quotas, turns } = rules;
        let members = quotas.iter().zip(1..).flat_map(|(it, at)| it.edges.iter().zip(repeat(at)));
        let (mut members, mut counted_by) = (Buffer::collect(members)?, Csr::new()?);
        members.sort_unstable();
        for arc in network.arcs().step_by(2) {
            for step in network.steps_of(arc).map(|(from, to)| edge(from, to)) {
                tick(16)?;
                let from_step = members[members.partition_point(|it| *it.0 < step)..].iter();
                from_step
                    .take_while(|it| *it.0 == step)
                    .try_for_each(|it| counted_by.push(it.1))?;
            }
            counted_by.end_row()?;
        }
        let ranges = [*turns].into_iter().chain(quotas.iter().map(|quota| quota.uses));
        let ranges = ranges.chain(network.nodes().map(|_| Lengths::ANY));
        let unused = |allowed| Register { mask: 0, shift: 0, has_begun: false, left: 0, allowed };
        let (all, first_site) = (Buffer::collect(ranges.map(unused))?, 1 + quotas.len());
        let (bits_in_use, choices, touched) = Default::default();
        let mut this =
            Self { network, passes, all, first_site, counted_by, bits_in_use, choices, touched };
        for arc in network.arcs().step_by(2) {
            tick(16)?;
            this.effects(&[arc]).into_iter().for_each(|(index, _)| this.all[index].left += 1);
        }
        // Any cell may be a turn, so that count is never done.
        this.all[0].left = network.nodes().end + 1;
        this.begin(0, Effect::Count).map(|()| this)
    }

    /// The effects of taking these arcs, each with the index of its register.
    fn effects(&self, arcs: &[u32]) -> Vec<(usize, Effect<'p>)> {
        let (network, mut effects) = (self.network, Vec::new());
        for &arc in arcs {
            for (end, node) in [network.tail(arc), network.head(arc)].into_iter().enumerate() {
                let site = site_of(network, node);
                if let Some((code, passes)) = self.passes.at(site, arc, end) {
                    effects.push((self.first_site + site as usize, Effect::Meet(code, passes)));
                }
            }
            effects.extend(self.counted_by[arc / 2].iter().map(|&index| (index, Effect::Count)));
        }
        effects
    }

    /// Gives a register its bits, unless it has them. It declines if there is no room.
    fn begin(&mut self, index: usize, effect: Effect<'_>) -> Result<()> {
        let Register { mask, shift, has_begun, left, allowed } = &mut self.all[index];
        if !std::mem::replace(has_begun, true) {
            let most = match effect {
                Effect::Count => allowed.max().unwrap_or(allowed.min()).min((*left).into()) as u32,
                Effect::Meet(_, passes) => passes.len() as u32,
            };
            *mask = u32::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
            let is_free = |&shift: &u32| RuleData::from(*mask) << shift & self.bits_in_use == 0;
            let mut shifts = 0..=RuleData::BITS - mask.count_ones().max(1);
            *shift = shifts.find(is_free).ok_or(Decline::TOO_WIDE)? as u8;
            self.bits_in_use |= RuleData::from(*mask) << *shift;
        }
        Ok(())
    }

    /// Moves on to the next level.
    pub(super) fn advance(&mut self, level: &Level, choices: &[Choice]) -> Result<()> {
        let mut decided = self.effects(&Vec::from_iter(level.targets.iter().map(|&(arc, _)| arc)));
        for &(index, effect) in &decided {
            self.begin(index, effect)?;
            self.all[index].left -= 1;
        }
        let prepare = |choice: &Choice| {
            let arcs = Vec::from_iter(choice.label.arcs().map(|arc| arc as u32));
            let effects = self.effects(&arcs).into_iter().map(|(at, it)| (self.all[at], it));
            (may_begin(self.network, &arcs), effects.collect())
        };
        self.choices = choices.iter().map(prepare).collect();
        decided.sort_unstable_by_key(|&(index, _)| index);
        decided.dedup_by_key(|&mut (index, _)| index);
        self.touched.clear();
        for (index, _) in decided {
            let register = self.all[index];
            self.touched.extend((index < self.first_site).then_some(register));
            if register.left == 0 {
                self.bits_in_use &= !(RuleData::from(register.mask) << register.shift);
                // This level checks it for the last time.
                self.all[index].allowed = Lengths::ANY;
            }
        }
        Ok(())
    }

    /// Changes `data` by the choice with this label, and says whether that keeps the rules.
    #[inline]
    pub(super) fn apply(&self, data: &mut RuleData, label: u32) -> bool {
        let (may_begin, effects) = &self.choices[label as usize];
        let takes = |data: &mut RuleData, (register, effect): &(Register, Effect<'_>)| match *effect
        {
            Effect::Count => register.add_one(data),
            Effect::Meet(code, passes) => {
                let earlier = register.get(*data).checked_sub(1).map(|code| passes[code as usize]);
                register.set(data, if earlier.is_none() { u64::from(code) + 1 } else { 0 });
                earlier.is_none_or(|it| {
                    it == Pass::Free || it == Pass::Turn && self.all[0].add_one(data)
                })
            }
        };
        (*may_begin || *data != 0)
            && effects.iter().all(|effect| takes(data, effect))
            && self.touched.iter().all(|register| {
                let count = register.get(*data);
                if register.left == 0 {
                    register.set(data, 0);
                }
                count + u64::from(register.left) >= register.allowed.min()
            })
    }

    /// Whether a solution that takes no edge after this level may have these data.
    pub(super) fn accepts(&self, data: RuleData) -> bool {
        self.all[..self.first_site].iter().all(|count| count.get(data) >= count.allowed.min())
    }
}

/// Whether these may be a solution's first arcs. A directed cycle is taken only one way round: from
/// its least cell towards the lesser neighbour.
fn may_begin(network: &Network, arcs: &[u32]) -> bool {
    let &[one, other] = arcs else { return true };
    let (into, out) =
        if network.head(one) == network.tail(other) { (one, other) } else { (other, one) };
    !(network.is_directed && network.is_for_cycles())
        || network[network.head(out)].pos < network[network.tail(into)].pos
}
