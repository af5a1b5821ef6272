//! Lists of lists in compressed sparse row (CSR) form, and the directed graphs that they stand for.

use std::ops::{Index, Range};

use super::bfs::{breadth_first, distances};
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// Rows of items, end to end. As a graph, row `n` holds the nodes one step on from node `n`, and a
/// step's number is its place among all the items.
#[derive(Debug)]
pub(crate) struct Csr<T = u32> {
    /// Where each row begins, and last where they all end.
    firsts: Buffer<u32>,
    items: Buffer<T>,
}

impl<T> Csr<T> {
    /// No rows. Each is added by [`push`](Self::push) and [`end_row`](Self::end_row).
    pub(crate) fn new() -> Result<Self> {
        Ok(Self { firsts: Buffer::filled(1, 0)?, items: Buffer::new() })
    }

    /// Puts each item of `entries` in its row, by a stable counting sort that reads them twice.
    pub(crate) fn grouped<I: Iterator<Item = (u32, T)>>(
        rows: usize,
        entries: impl Fn() -> I,
    ) -> Result<Self>
    where
        T: Clone + Default,
    {
        let pace = |done: usize| if done % 256 == 255 { tick(256) } else { Ok(()) };
        // Rows are counted two places on, so that filling them moves each total to where it belongs.
        let (mut firsts, mut len) = (Buffer::filled(rows + 2, 0u32)?, 0);
        entries().try_for_each(|(row, _)| {
            firsts[row as usize + 2] += 1;
            len += 1;
            pace(Buffer::<T>::number(len)? as usize)
        })?;
        (2..firsts.len()).for_each(|index| firsts[index] += firsts[index - 1]);
        let mut items = Buffer::filled(len, T::default())?;
        entries().enumerate().try_for_each(|(done, (row, item))| {
            let next = &mut firsts[row as usize + 1];
            items[*next as usize] = item;
            *next += 1;
            pace(done)
        })?;
        firsts.pop();
        Ok(Self { firsts, items })
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) -> Result<()> {
        self.items.push(item)
    }

    /// Makes a row of the items that were pushed since the last.
    #[inline]
    pub(crate) fn end_row(&mut self) -> Result<()> {
        self.firsts.push(Buffer::<T>::number(self.items.len())?)
    }

    pub(crate) fn rows(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        &self.items
    }

    /// The places of a row's items among all.
    #[inline]
    pub(crate) fn range(&self, row: u32) -> Range<usize> {
        self.firsts[row as usize] as usize..self.firsts[row as usize + 1] as usize
    }

    pub(super) fn row_mut(&mut self, row: u32) -> &mut [T] {
        let range = self.range(row);
        &mut self.items[range]
    }
}

impl<T> Index<u32> for Csr<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: u32) -> &[T] {
        &self.items[self.range(row)]
    }
}

impl Csr {
    /// The number and the target of each step from `node`.
    #[inline]
    pub(crate) fn leaving(&self, node: u32) -> impl Iterator<Item = (usize, u32)> {
        self.range(node).zip(self[node].iter().copied())
    }

    /// Every step, as source and target.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.rows() as u32).flat_map(|from| self[from].iter().map(move |&to| (from, to)))
    }

    pub(crate) fn reversed(&self) -> Result<Self> {
        Self::grouped(self.rows(), || self.pairs().map(|(from, to)| (to, from)))
    }

    /// See [`distances`].
    pub(crate) fn distances(&self, sources: impl Iterator<Item = u32>) -> Result<Buffer<u32>> {
        distances(self.rows(), sources, |node| self[node].iter().copied())
    }

    /// The nodes in an order in which every step leads forward, unless there is a cycle (Kahn).
    pub(crate) fn topological_order(&self) -> Result<Option<Buffer<u32>>> {
        let mut waiting = Buffer::filled(self.rows(), 0u32)?;
        for &to in self.items.iter() {
            waiting[to as usize] += 1;
            tick(1)?;
        }
        let ready = (0..self.rows() as u32).filter(|&node| waiting[node as usize] == 0);
        let mut order = Buffer::collect(ready)?;
        let is_ready = |_, to: u32| {
            waiting[to as usize] -= 1;
            waiting[to as usize] == 0
        };
        breadth_first(&mut order, |node| self[node].iter().copied(), is_ready)?;
        Ok((order.len() == self.rows()).then_some(order))
    }
}

// The former names, until their last users have moved.
pub(crate) type Steps = Csr;

#[allow(dead_code)]
impl Csr {
    pub(crate) fn count(&self) -> usize {
        self.items.len()
    }
    pub(crate) fn numbers(&self, node: u32) -> Range<usize> {
        self.range(node)
    }
    pub(crate) fn target(&self, step: usize) -> u32 {
        self.items[step]
    }
    #[inline]
    pub(crate) fn from(&self, node: u32) -> &[u32] {
        &self[node]
    }
    pub(crate) fn spread(
        &self,
        queue: &mut Buffer<u32>,
        mut admits: impl FnMut(usize, usize) -> bool,
    ) -> Result<()> {
        breadth_first(queue, |it| self[it].iter().copied(), |a, b| admits(a as usize, b as usize))
    }
}
