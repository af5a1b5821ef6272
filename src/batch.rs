//! Many steps at once.
//!
//! A method knows neither the type of the cells nor the user's closures, and a call through a pointer
//! for each step would cost more than the step. So each closure is compiled into small loops where the
//! query is built, and a method calls those: over a [`Run`] of parallel steps, or over a [`Batch`] of
//! any steps.

use crate::geometry::{Offset, Pos, Step};
use crate::limits::Scratch;

/// Stands for `None` in a list of states.
pub(crate) const DEAD: u32 = u32::MAX;
/// Stands for a state that is not known at a glance.
pub(crate) const UNKNOWN: u32 = u32::MAX - 1;

/// Parallel steps side by side. Each is one cell to the right of the one before, or one cell below it.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) first: Step,
    pub(crate) goes_down: bool,
}

impl Run {
    #[inline(always)]
    pub(crate) fn step(self, index: usize) -> Step {
        let (rows, cols) = if self.goes_down { (index, 0) } else { (0, index) };
        let along = |pos: Pos| Pos::new(pos.row + rows, pos.col + cols);
        Step::new(along(self.first.from), along(self.first.to), self.first.direction)
    }

    /// Its part from the step with this index on.
    #[inline(always)]
    pub(crate) fn from(self, index: usize) -> Self {
        Self { first: self.step(index), ..self }
    }
}

/// Where a walk can stand: a cell, together with a state of the automata.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub(crate) pos: Pos,
    /// The number of the cell.
    pub(crate) cell: u32,
    pub(crate) state: u32,
    /// The number of the node, by which a method indexes its arrays.
    pub(crate) number: u32,
}

/// A step out of one of some nodes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exit {
    /// The node that it enters. Its fields are set one by one, as the step passes its tests.
    pub(crate) to: Pos,
    pub(crate) cell: u32,
    pub(crate) state: u32,
    pub(crate) number: u32,
    /// The place of the node that it leaves, and above that [`Self::AMBIGUOUS`].
    pub(crate) origin: u32,
    pub(crate) direction: Offset,
}

impl Exit {
    pub(crate) const AMBIGUOUS: u32 = 1 << 16;

    /// The place of the node that it leaves.
    #[inline(always)]
    pub(crate) fn source(&self) -> usize {
        usize::from(self.origin as u16)
    }

    #[inline(always)]
    pub(crate) fn is_ambiguous(&self) -> bool {
        self.origin >= Self::AMBIGUOUS
    }

    /// A move from a cell, which is its own direction.
    #[inline(always)]
    pub(crate) fn by(source: usize, from: Pos, offset: Offset) -> Self {
        Self {
            to: from.wrapping_add(offset),
            origin: source as u32,
            direction: offset,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn step(&self, sources: &[Node]) -> Step {
        // With no panic, the compiler drops this lookup for a closure that ignores the cell left.
        self.step_from(sources.get(self.source()).map_or(self.to, |node| node.pos))
    }

    #[inline(always)]
    pub(crate) fn step_from(&self, from: Pos) -> Step {
        Step {
            from,
            to: self.to,
            direction: Some(self.direction),
            is_ambiguous: self.is_ambiguous(),
        }
    }

    #[inline(always)]
    pub(crate) fn node(&self) -> Node {
        Node { pos: self.to, cell: self.cell, state: self.state, number: self.number }
    }
}

/// The steps out of some nodes.
pub(crate) type Exits = Scratch<Exit>;

/// Some nodes, and the steps out of them.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'b> {
    pub(crate) sources: &'b [Node],
    pub(crate) exits: &'b [Exit],
}

/// A function of a step.
pub(crate) trait StepFn<V> {
    fn of(&self, step: Step) -> V;

    /// Sets the values of those steps of a run whose `gates` are set.
    fn of_run(&self, run: Run, gates: &[bool], values: &mut [V]);

    fn of_batch(&self, batch: Batch<'_>, values: &mut [V]);
}

/// A rule on steps.
pub(crate) trait StepTest: Send + Sync {
    /// Tests the given step, and each next one a column further right. It tests only those whose flag
    /// is set, and clears the ones that fail.
    fn test_row(&self, first: Step, flags: &mut [bool]);

    fn retain(&self, sources: &[Node], exits: &mut Exits);
}

impl<V, F: Fn(Step) -> V> StepFn<V> for F {
    #[inline]
    fn of(&self, step: Step) -> V {
        self(step)
    }

    fn of_run(&self, run: Run, gates: &[bool], values: &mut [V]) {
        (0..values.len()).filter(|&at| gates[at]).for_each(|at| values[at] = self(run.step(at)));
    }

    fn of_batch(&self, Batch { sources, exits }: Batch<'_>, values: &mut [V]) {
        exits.iter().zip(values).for_each(|(exit, value)| *value = self(exit.step(sources)));
    }
}

/// With no early exit, this and the next run on vectors.
#[inline]
pub(crate) fn are_all_set(flags: &[bool]) -> bool {
    flags.iter().fold(true, |all, &flag| all & flag)
}

#[inline]
pub(crate) fn is_any_set(flags: &[bool]) -> bool {
    flags.iter().fold(false, |any, &flag| any | flag)
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize % 64);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// At most 64 flags as the bits of a word.
#[inline]
pub(crate) fn bits_of(flags: &[bool]) -> u64 {
    let (eights, rest) = flags.as_chunks::<8>();
    let top = rest.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    // The product gathers the low bit of each byte in the top byte.
    let byte = |eight: &[bool; 8]| {
        u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    eights.iter().rev().fold(top, |bits, eight| bits << 8 | byte(eight))
}
