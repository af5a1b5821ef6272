//! What a state remembers for the rules, beside its mates.
//!
//! A *register* is a small number that some arcs change: a count of turns or of a quota's edges, or
//! the code of the first edge of a [pass](super::passes). It has some bits of the state's
//! [`RuleData`] from the first level that decides one of its edges to the last, and leaves them clear.
//! To keep a new form of rule, add its registers in [`Rules::new`], with an [`Action`] for each arc.

use super::forms::Forms;
use super::key::RuleData;
use super::level::{Choice, Level};
use super::network::Network;
use super::passes::{Pass, each_table};
use crate::error::{Decline, Result};
use crate::graph::Csr;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::problem::Stepper;
use crate::rules::edge;

#[derive(Clone, Copy)]
struct Register {
    /// What it may be in the end, and the greatest value that it must hold on the way.
    allowed: Lengths,
    most: u32,
    /// Its edges that are still to be decided.
    left: u32,
    /// Its bits are `mask << shift`. It has none before its first edge.
    mask: u32,
    shift: u32,
}

impl Register {
    /// A count of up to so many edges. With no upper bound, it stops at the least that is allowed.
    fn count(allowed: Lengths, left: u32) -> Self {
        let most = allowed.max().unwrap_or(allowed.min()).min(left.into()) as u32;
        Self { allowed, most, left, mask: 0, shift: 0 }
    }

    /// Takes some bits that are not `in_use`, unless it has them. It declines if there is no room.
    fn take_bits(&mut self, in_use: &mut RuleData) -> Result<()> {
        if self.mask == 0 && self.most > 0 {
            self.mask = u32::MAX >> self.most.leading_zeros();
            let bits = |shift| RuleData::from(self.mask) << shift;
            let mut shifts = 0..=RuleData::BITS - self.mask.count_ones();
            self.shift = shifts.find(|&it| bits(it) & *in_use == 0).ok_or(Decline::TOO_WIDE)?;
            *in_use |= bits(self.shift);
        }
        Ok(())
    }

    #[inline]
    fn get(&self, data: RuleData) -> u64 {
        u64::from((data >> self.shift) as u32 & self.mask)
    }

    #[inline]
    fn set(&self, data: &mut RuleData, value: u64) {
        *data ^= RuleData::from(self.get(*data) ^ value) << self.shift;
    }
}

/// What taking an arc does to a register.
#[derive(Clone, Copy, Default)]
enum Action {
    #[default]
    AddOne,
    /// Stores one more than `code`. If another is stored, the two make a pass, in the given row.
    Meet { code: u8, row: u32 },
}

/// The rules that need registers.
pub(super) struct Rules {
    /// The first `counts` are counts, and the very first is that of the turns.
    registers: Buffer<Register>,
    counts: usize,
    /// For each arc, its actions and the indices of their registers.
    actions: Csr<(u32, Action)>,
    passes: Buffer<Pass>,
}

impl Rules {
    /// Makes the network directed, if a pass depends on which way it is made.
    pub(super) fn new(
        net: &mut Network,
        forms: &Forms<'_>,
        stepper: &mut Stepper<'_>,
    ) -> Result<Self> {
        // Any cell may be a turn, so that count is never done.
        let turns = Register::count(forms.turns.unwrap_or(Lengths::ANY), net.nodes().end + 1);
        let (mut registers, mut actions) = (Buffer::filled(1, turns)?, Buffer::new());

        let arcs = net.arcs().take_while(|_| !forms.quotas.is_empty());
        let steps = arcs.flat_map(|arc| net.steps_of(arc).map(move |(a, b)| (edge(a, b), arc)));
        let mut steps = Buffer::collect(steps)?;
        steps.sort_unstable();
        for (index, quota) in (1..).zip(&forms.quotas) {
            let before = actions.len();
            for &edge in &quota.edges {
                tick(16)?;
                let from_edge = steps[steps.partition_point(|step| step.0 < edge)..].iter();
                let mut arcs = from_edge.take_while(|step| step.0 == edge);
                arcs.try_for_each(|&(_, arc)| actions.push((arc, (index, Action::AddOne))))?;
            }
            registers.push(Register::count(quota.uses, ((actions.len() - before) / 2) as u32))?;
        }

        let (counts, mut passes) = (registers.len(), Buffer::new());
        let is_tabulated = each_table(net, forms, stepper, |arcs, rows| {
            for &(arc, code) in arcs {
                let row = Buffer::<Pass>::number(passes.len() + code * rows.len())?;
                actions.push((
                    arc,
                    (registers.len() as u32, Action::Meet { code: code as u8, row }),
                ))?;
            }
            rows.iter().try_for_each(|row| passes.extend_from_slice(row))?;
            let edges = Register::count(Lengths::ANY, arcs.len() as u32 / 2);
            registers.push(Register { most: rows.len() as u32, ..edges })
        })?;
        if !is_tabulated {
            net.is_directed = true;
            return Self::new(net, forms, stepper);
        }
        let actions = Csr::grouped(net.arcs().len(), || actions.iter().copied())?;
        Ok(Self { registers, counts, actions, passes })
    }

    pub(super) fn has_quotas(&self) -> bool {
        self.counts > 1
    }
}

/// Follows a sweep, and knows how the level at hand changes the rule data.
pub(crate) struct Registers<'r> {
    rules: &'r Rules,
    all: Buffer<Register>,
    bits_in_use: RuleData,
    /// For each choice: whether a solution may begin with it, and its actions.
    choices: Vec<(bool, Vec<(Register, Action)>)>,
    /// The counts whose edges the level decides.
    touched: Vec<Register>,
}

impl<'r> Registers<'r> {
    pub(super) fn new(rules: &'r Rules) -> Result<Self> {
        let (mut all, mut bits_in_use) = (Buffer::collect(rules.registers.iter().copied())?, 0);
        all[0].take_bits(&mut bits_in_use)?;
        Ok(Self { rules, all, bits_in_use, choices: Vec::new(), touched: Vec::new() })
    }

    /// Moves on to the next level.
    pub(super) fn advance(&mut self, level: &Level, choices: &[Choice]) -> Result<()> {
        let Self { rules, all, bits_in_use, .. } = self;
        let actions = level.targets.iter().flat_map(|&(arc, _)| &rules.actions[arc]);
        let mut decided = Vec::from_iter(actions.map(|&(index, _)| index as usize));
        for &index in &decided {
            all[index].take_bits(bits_in_use)?;
            all[index].left -= 1;
        }
        let prepare = |choice: &Choice| {
            let actions = choice.label.arcs().flat_map(|arc| &rules.actions[arc as u32]);
            (choice.may_begin, actions.map(|&(at, action)| (all[at as usize], action)).collect())
        };
        self.choices = choices.iter().map(prepare).collect();
        decided.sort_unstable();
        decided.dedup();
        self.touched = decided.iter().filter(|&&at| at < rules.counts).map(|&at| all[at]).collect();
        for index in decided {
            // One that is done is checked for the last time at this level.
            if let Register { left: 0, mask, shift, allowed, .. } = &mut all[index] {
                *bits_in_use &= !(RuleData::from(*mask) << *shift);
                *allowed = Lengths::ANY;
            }
        }
        Ok(())
    }

    /// `data` after the choice with this label, if that keeps the rules.
    #[inline(always)]
    pub(super) fn apply(&self, mut data: RuleData, label: u32) -> Option<RuleData> {
        let (may_begin, actions) = &self.choices[label as usize];
        if data == 0 && !may_begin {
            return None;
        }
        for &(ref register, action) in actions {
            let counted = match (action, register.get(data)) {
                (Action::AddOne, _) => register,
                (Action::Meet { code, .. }, 0) => {
                    register.set(&mut data, u64::from(code) + 1);
                    continue;
                }
                (Action::Meet { row, .. }, stored) => {
                    register.set(&mut data, 0);
                    match self.rules.passes[row as usize + stored as usize - 1] {
                        Pass::Forbidden => return None,
                        Pass::Free => continue,
                        Pass::Turn => &self.all[0],
                    }
                }
            };
            let count = counted.allowed.tally(counted.get(data) + 1)?;
            counted.set(&mut data, count);
        }
        for count in &self.touched {
            if count.get(data) + u64::from(count.left) < count.allowed.min() {
                return None;
            } else if count.left == 0 {
                count.set(&mut data, 0);
            }
        }
        Some(data)
    }

    /// Whether a solution that takes no edge after this level may have these data.
    pub(super) fn accepts(&self, data: RuleData) -> bool {
        self.all[..self.rules.counts].iter().all(|count| count.get(data) >= count.allowed.min())
    }
}
