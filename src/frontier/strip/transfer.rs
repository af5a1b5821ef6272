//! The frontier's steps as sparse matrices, which can be applied again and again.

use crate::error::Result;
use crate::frontier::hashed::{CLOSED, FULL, Level, Levels, Mates, States, UNTOUCHED};
use crate::limits::{self, Buffer, Interner, tick};
use crate::numbers::Counts;
use crate::transfer::{Link, Semiring, Stage};

/// A product of sparse matrices, each a list of links and the number of states that they lead to.
#[derive(Debug)]
pub(super) struct SparseProduct {
    factors: Buffer<(Buffer<Link>, usize)>,
}

impl SparseProduct {
    /// The matrix that changes nothing.
    pub(super) fn new() -> Self {
        Self { factors: Buffer::new() }
    }

    /// The square matrix of a column of `levels`, which `renaming` brings back to the slots that it
    /// began with. `states` gains, after its own, all that the column can lead to if repeated.
    pub(super) fn of_column(
        levels: &[Level],
        renaming: &Renaming,
        states: &mut dyn States,
    ) -> Result<Self> {
        let mut known = Interner::new();
        for state in 1..states.len() {
            known.intern(states.mates(state))?;
            tick(16)?;
        }
        loop {
            let sources = known.keys().len();
            let mut column = Self::new();
            for level in levels {
                column.append(level, states)?;
            }
            let mut renamed = Buffer::with_capacity(states.len())?;
            let link = |from: u32, to: u32| Link { from, to: states.len() as u32 + to, label: 0 };
            renamed.push(link(CLOSED, CLOSED))?;
            for state in 1..states.len() {
                let (number, _) = known.intern(renaming.apply(&states.mates(state)))?;
                renamed.push(link(state as u32, number + 1))?;
                tick(16)?;
            }
            states.load(known.keys())?;
            if known.keys().len() == sources {
                column.factors.push((renamed, states.len()))?;
                return Ok(column);
            }
        }
    }

    /// Takes `states` through one more level.
    pub(super) fn append(&mut self, level: &Level, states: &mut dyn States) -> Result<()> {
        let mut links = Buffer::new();
        states.advance(level, None, &[], &mut links)?;
        self.factors.push((links, states.len()))
    }

    /// Multiplies `counts` by the matrix.
    pub(super) fn apply(&self, counts: &mut Counts) -> Result<()> {
        for &(ref links, added) in self.factors.iter() {
            let held = counts.len();
            counts.extend(&Stage { held, added, links, ..Stage::default() })?;
            counts.retire(held);
        }
        limits::check()
    }

    /// The additions that [`apply`](Self::apply) takes.
    pub(super) fn links(&self) -> f64 {
        self.factors.iter().map(|(links, _)| links.len() as f64).sum()
    }
}

/// For each slot after a column, the slot that the same place had before it.
#[derive(Debug)]
pub(super) struct Renaming(Vec<(u8, u8)>, Mates);

impl Renaming {
    /// The frontier's slots in the order of their nodes, which a column keeps.
    pub(super) fn slots(levels: &Levels<'_>) -> Vec<u8> {
        let mut frontier: Vec<_> = levels.frontier().collect();
        frontier.sort_unstable_by_key(|&(_, node)| node);
        frontier.into_iter().map(|(slot, _)| slot).collect()
    }

    pub(super) fn new(before: &[u8], after: &[u8]) -> Self {
        debug_assert_eq!(before.len(), after.len());
        let pairs: Vec<_> = after.iter().copied().zip(before.iter().copied()).collect();
        let mut names = [FULL; size_of::<Mates>()];
        for &(after, before) in &pairs {
            names[usize::from(after)] = before;
        }
        Self(pairs, names)
    }

    fn apply(&self, mates: &Mates) -> Mates {
        let (Self(pairs, names), mut renamed) = (self, UNTOUCHED);
        for &(after, before) in pairs {
            renamed[usize::from(before)] = names[usize::from(mates[usize::from(after)])];
        }
        renamed
    }
}
