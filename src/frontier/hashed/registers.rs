//! What a state remembers for the [rules](super::rules), beside its mates.
//!
//! A *register* is a small number that some arcs change: a count, the code of the first edge of a pass, or the
//! number of loops so far. It has some bits of the state's [`RuleData`] from the first level that could change
//! it to the last, and leaves them clear.

use std::ops::{Range, RangeInclusive};

use super::key::RuleData;
use super::level::{Choice, Level};
use super::passes::Pass;
use super::rules::{Count, Member, Rules};
use crate::error::{Decline, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

/// The bits `mask << shift`.
#[derive(Clone, Copy, Default)]
struct Register {
    mask: u32,
    shift: u32,
}

impl Register {
    /// Takes some bits that are not `in_use`, for values up to `most`. It declines if there is no room.
    fn take(most: u64, in_use: &mut RuleData) -> Result<Self> {
        let mask = u32::MAX.unbounded_shr(u32::try_from(most).map_or(0, u32::leading_zeros));
        let mut places =
            (0..=RuleData::BITS - mask.count_ones().max(1)).map(|shift| Self { mask, shift });
        let register = places.find(|it| it.bits() & *in_use == 0).ok_or(Decline::TOO_WIDE)?;
        *in_use |= register.bits();
        Ok(register)
    }

    fn bits(self) -> RuleData {
        RuleData::from(self.mask) << self.shift
    }

    #[inline]
    fn get(self, data: RuleData) -> u64 {
        u64::from((data >> self.shift) as u32 & self.mask)
    }

    #[inline]
    fn set(self, data: &mut RuleData, value: u64) {
        *data ^= RuleData::from(self.get(*data) ^ value) << self.shift;
    }
}

/// A count, part of the way through the sweep.
#[derive(Clone, Copy)]
struct Tally {
    count: Count,
    register: Option<Register>,
    /// The marks that are undecided and not negated.
    rising: u32,
    /// The negated marks that have yet to add their 1, and those that have but may take it back.
    waiting: u32,
    falling: u32,
}

impl Tally {
    /// The range by which it is [tallied](Lengths::tally), which leaves room for what may be taken back.
    fn range(&self) -> Lengths {
        self.count.allowed.plus(self.count.negated.into())
    }

    fn is_done(&self) -> bool {
        self.rising + self.waiting + self.falling == 0
    }

    fn check(&self) -> Check {
        let (allowed, rise) = (self.count.allowed, u64::from(self.rising + self.waiting));
        let least_safe = allowed.min().saturating_add(self.falling.into());
        Check {
            register: self.register.unwrap_or_default(),
            possible: allowed.min().saturating_sub(rise)
                ..=allowed.plus(self.falling.into()).limit(),
            safe: least_safe..allowed.limit().saturating_add(1).saturating_sub(rise),
            if_safe: if self.is_done() { 0 } else { least_safe },
        }
    }
}

/// What a count must be after a level.
struct Check {
    register: Register,
    possible: RangeInclusive<u64>,
    /// From these values it ends in its range whatever comes. They are all replaced by one, so states merge.
    safe: Range<u64>,
    if_safe: u64,
}

/// What happens to a register.
enum Action {
    Raise(Register, Lengths),
    Lower(Register),
    /// See [`Meeting`](super::rules::Meeting). A pass has the effects in the first range, and a turn those in
    /// the second.
    Meet {
        register: Register,
        code: u8,
        row: u32,
        effects: [Range<usize>; 2],
    },
}

/// Follows a sweep, and knows how the level at hand changes the rule data.
pub(crate) struct Registers<'r> {
    rules: &'r Rules,
    tallies: Buffer<Tally>,
    /// For each cell whose pass matters, its register and its edges that are still to be decided.
    cells: Buffer<(Register, u32)>,
    loops: Register,
    bits_in_use: RuleData,
    /// The bits of the passes. In a directed network, they are all clear only if no fragment is open.
    bits_of_passes: RuleData,
    /// For each choice: whether a solution may begin with it, and its actions.
    choices: Vec<(bool, Vec<Action>)>,
    /// The actions of the level's visits and turns.
    effects: Vec<Action>,
    checks: Vec<Check>,
}

impl<'r> Registers<'r> {
    pub(super) fn new(rules: &'r Rules) -> Result<Self> {
        let tallies = rules.counts.iter().map(|&count| {
            let (rising, waiting) = (count.marks - count.negated, count.negated);
            Tally { count, register: None, rising, waiting, falling: 0 }
        });
        let (loops, mut bits_in_use) = (rules.earlier_loops, 0);
        Ok(Self {
            rules,
            tallies: Buffer::collect(tallies)?,
            cells: Buffer::collect(
                rules.cells.iter().map(|&[_, edges]| (Register::default(), edges)),
            )?,
            loops: Register::take(loops.max().unwrap_or(loops.min()), &mut bits_in_use)?,
            bits_in_use,
            bits_of_passes: 0,
            choices: Vec::new(),
            effects: Vec::new(),
            checks: Vec::new(),
        })
    }

    /// Moves on to the next level.
    pub(super) fn advance(&mut self, level: &Level, choices: &[Choice]) -> Result<()> {
        let (rules, mut freed) = (self.rules, 0);
        self.bits_of_passes &= self.bits_in_use;
        // The marks whose events may happen here, each with whether that is for the first time and the last.
        let mut members = Vec::new();
        for &(arc, _) in &level.targets {
            members.extend(rules.of_arc(arc).iter().map(|&member| (member, true, true)));
            for cell in rules.meetings[arc].iter().map(|meeting| meeting.cell) {
                let ([codes, edges], (register, left)) =
                    (rules.cells[cell as usize], &mut self.cells[cell as usize]);
                let (is_first, is_last) = (*left == edges, *left == 1);
                if is_first {
                    *register = Register::take(codes.into(), &mut self.bits_in_use)?;
                    self.bits_of_passes |= register.bits();
                }
                *left -= 1;
                freed |= if is_last { register.bits() } else { 0 };
                let of_cell = rules.of_cell(cell).into_iter().flatten();
                members.extend(of_cell.map(|&member| (member, is_first, is_last)));
            }
        }
        tick(16 * members.len() * choices.len())?;
        for &(Member { count, is_negated }, is_first, is_last) in &members {
            let tally = &mut self.tallies[count as usize];
            if tally.register.is_none() {
                let most = tally.range().max().unwrap_or(tally.range().min());
                let most = most.min(tally.count.marks.into());
                tally.register = Some(Register::take(most, &mut self.bits_in_use)?);
            }
            if is_negated {
                tally.waiting -= u32::from(is_first);
                tally.falling = tally.falling + u32::from(is_first) - u32::from(is_last);
            } else {
                tally.rising -= u32::from(is_last);
            }
        }
        let begun = members.iter().filter(|(member, is_first, _)| member.is_negated && *is_first);
        let begun = Vec::from_iter(begun.map(|it| Member { is_negated: false, ..it.0 }));
        self.effects.clear();
        self.choices = choices.iter().map(|it| (it.may_begin, self.actions(it, &begun))).collect();

        members.sort_unstable_by_key(|it| it.0.count);
        members.dedup_by_key(|it| it.0.count);
        let touched = members.iter().map(|it| &self.tallies[it.0.count as usize]);
        self.checks = touched.clone().map(Tally::check).collect();
        let done = touched.filter(|tally| tally.is_done()).filter_map(|tally| tally.register);
        self.bits_in_use &= !done.fold(freed, |bits, register| bits | register.bits());
        Ok(())
    }

    /// What a choice does, after the negated marks that have `begun` have added their 1.
    fn actions(&mut self, choice: &Choice, begun: &[Member]) -> Vec<Action> {
        let action = |member: &Member| {
            let tally = &self.tallies[member.count as usize];
            let register = tally.register.unwrap_or_default();
            if member.is_negated {
                Action::Lower(register)
            } else {
                Action::Raise(register, tally.range())
            }
        };
        let mut actions = Vec::from_iter(begun.iter().map(action));
        for arc in choice.label.arcs().map(|arc| arc as u32) {
            actions.extend(self.rules.of_arc(arc).iter().map(action));
            for meeting in &self.rules.meetings[arc] {
                let first = self.effects.len();
                let effects = self.rules.of_cell(meeting.cell).map(|members| {
                    self.effects.extend(members.iter().map(action));
                    first..self.effects.len()
                });
                let (register, _) = self.cells[meeting.cell as usize];
                actions.push(Action::Meet {
                    register,
                    code: meeting.code,
                    row: meeting.row,
                    effects,
                });
            }
        }
        actions
    }

    /// `data` after the choice with this label, if that keeps the rules. With `has_looped`, it has closed a
    /// loop that is not the last.
    #[inline(always)]
    pub(super) fn apply(
        &self,
        mut data: RuleData,
        label: u32,
        has_looped: bool,
    ) -> Option<RuleData> {
        let (may_begin, actions) = &self.choices[label as usize];
        if !may_begin && data & self.bits_of_passes == 0 {
            return None;
        }
        if has_looped {
            count(&Action::Raise(self.loops, self.rules.earlier_loops), &mut data)?;
        }
        for action in actions {
            let &Action::Meet { register, code, row, ref effects } = action else {
                count(action, &mut data)?;
                continue;
            };
            let Some(stored) = (register.get(data) as usize).checked_sub(1) else {
                register.set(&mut data, u64::from(code) + 1);
                continue;
            };
            register.set(&mut data, 0);
            let effects = match self.rules.passes[row as usize + stored] {
                Pass::Forbidden => return None,
                Pass::Free => &self.effects[effects[0].clone()],
                Pass::Turn => &self.effects[effects[1].clone()],
            };
            effects.iter().try_for_each(|effect| count(effect, &mut data))?;
        }
        for check in &self.checks {
            let value = Some(check.register.get(data)).filter(|it| check.possible.contains(it))?;
            if check.safe.contains(&value) {
                check.register.set(&mut data, check.if_safe);
            }
        }
        Some(data)
    }

    /// Whether a solution that takes no edge after this level may have these data.
    pub(super) fn accepts(&self, data: RuleData) -> bool {
        let fits = |tally: &Tally| match tally.register {
            Some(_) if tally.is_done() => true,
            register => {
                let value = register.map_or(0, |register| register.get(data));
                tally.count.allowed.contains(value + u64::from(tally.waiting))
            }
        };
        self.rules.earlier_loops.contains(self.loops.get(data)) && self.tallies.iter().all(fits)
    }
}

/// Raises or lowers a count, unless it would be too great.
#[inline(always)]
fn count(action: &Action, data: &mut RuleData) -> Option<()> {
    match *action {
        Action::Raise(register, range) => register.set(data, range.tally(register.get(*data) + 1)?),
        Action::Lower(register) => register.set(data, register.get(*data) - 1),
        Action::Meet { .. } => {}
    }
    Some(())
}
