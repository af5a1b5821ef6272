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
        // Rows are counted two places on, so that filling them moves each total to where it belongs.
        let mut firsts = Buffer::filled(rows + 2, 0u32)?;
        let counts = &mut *firsts;
        let len = for_each(entries(), |(row, _)| counts[row as usize + 2] += 1)?;
        (2..counts.len()).for_each(|index| counts[index] += counts[index - 1]);
        let mut items = Buffer::filled(len, T::default())?;
        let slots = &mut *items;
        for_each(entries(), |(row, item)| {
            let next = &mut counts[row as usize + 1];
            slots[*next as usize] = item;
            *next += 1;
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

    pub(crate) fn into_items(self) -> Buffer<T> {
        self.items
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

/// Shows `visit` each of `items` within the limits, and gives their number, which fits 32 bits.
#[inline(always)]
fn for_each<T>(items: impl Iterator<Item = T>, mut visit: impl FnMut(T)) -> Result<usize> {
    let mut done = 0;
    for item in items {
        if done % 256 == 0 {
            Buffer::<T>::number(done + 256)?;
            tick(done.min(256))?;
        }
        visit(item);
        done += 1;
    }
    Ok(done)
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
    #[inline]
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let mut from = 0;
        (0..).zip(self.items()).map(move |(step, &to)| {
            while self.firsts[from + 1] <= step {
                from += 1;
            }
            (from as u32, to)
        })
    }

    pub(super) fn copy(&self) -> Result<Self> {
        let mut copy = Self { firsts: Buffer::new(), items: Buffer::new() };
        copy.firsts.extend_from_slice(&self.firsts)?;
        copy.items.extend_from_slice(&self.items)?;
        tick(self.items.len() / 8).map(|()| copy)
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

/// The place of each node in `order`.
pub(crate) fn places_in(order: &[u32]) -> Result<Buffer<u32>> {
    let mut places = Buffer::filled(order.len(), 0)?;
    (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
    Ok(places)
}
