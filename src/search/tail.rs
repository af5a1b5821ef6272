//! Counting the last steps of a search without the walker, as nearly all of its paths lie there.
//!
//! The ways to finish from a node are listed once, whatever the path so far, with a bit for each. Every node
//! that they pass has the set of those that do. A path can finish in the ways that are in the set of none of
//! its own nodes, so a few words count thousands of paths.

use std::ops::Range;

use super::model::Model;
use super::path::Path;
use super::space::Space;
use super::tally::Tally;
use crate::error::Result;
use crate::graph::FAR;
use crate::kernels::vectorised;
use crate::limits::{self, Buffer, Scratch, tick};

const MOST_STEPS: usize = 16;

pub(super) struct Tail {
    pub(super) steps: usize,
    /// For each node, the place of its table, or [`FAR`].
    places: Buffer<u32>,
    tables: Buffer<Table>,
    /// The nodes of all tables, and their sets.
    nodes: Buffer<u32>,
    words: Buffer<u64>,
    /// For each node, its row in the table being made, or [`FAR`].
    rows: Buffer<u32>,
    lister: Lister,
    /// The rows of the path's nodes, and the union of their sets.
    met: Scratch<u32>,
    blocked: Scratch<u64>,
}

/// The ways to finish from one node. It has a set for each number of steps, and then one for each node.
struct Table {
    head: u32,
    nodes: Range<usize>,
    first_word: usize,
    /// The words in a set.
    width: usize,
}

/// Lists the ways depth first, so that those which share a beginning are neighbours.
#[derive(Default)]
struct Lister {
    is_taken: Buffer<bool>,
    /// The steps of each way.
    ways: Scratch<u8>,
    /// The last node of each beginning, and the ways that have it.
    beginnings: Scratch<(u32, [u32; 2])>,
}

impl Tail {
    pub(super) fn suits(model: &Model<'_>) -> bool {
        model.is_plain() && !model.space.closed
    }

    /// The steps that it takes over, and about the nanoseconds for each partial path that the whole search
    /// then takes. Longer ways leave fewer paths to the walker, but take longer to list.
    pub(super) fn plan(space: &Space) -> (usize, f64) {
        let choices =
            (space.graph.degree() as f64 - f64::from(u8::from(space.self_avoiding))).max(1.5);
        let most = space.lengths.limit().min(100) as i32;
        let paths = |steps: i32| space.starts.len() as f64 * choices.powi(steps);
        let time = |steps: i32| {
            let (ways, stems) = (choices.powi(steps), paths(most - steps));
            (stems.min(space.graph.len() as f64) * (200.0 + 20.0 * ways)
                + stems * (60.0 + ways / 16.0))
                / paths(most)
        };
        let is_small = |&steps: &i32| steps == 1 || choices.powi(steps) <= 8192.0;
        let plans = (1..=(most - 1).clamp(1, MOST_STEPS as i32))
            .filter(is_small)
            .map(|it| (it as usize, time(it)));
        plans.min_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or((1, 30.0))
    }

    pub(super) fn new(space: &Space) -> Result<Self> {
        let (len, (tables, nodes, words, met, blocked)) = (space.graph.len(), Default::default());
        let (places, rows) = (Buffer::filled(len, FAR)?, Buffer::filled(len, FAR)?);
        let lister = Lister { is_taken: Buffer::filled(len, false)?, ..Lister::default() };
        Ok(Self {
            steps: Self::plan(space).0,
            places,
            tables,
            nodes,
            words,
            rows,
            lister,
            met,
            blocked,
        })
    }

    /// If `path` has just its steps left, counts the longer paths that begin with it, and says so. If it
    /// fails, it has counted none.
    #[inline]
    pub(super) fn counts_extensions(&mut self, path: &Path, tally: &mut Tally) -> Result<bool> {
        let (space, len, steps) = (&*path.space, path.len(), self.steps);
        if space.lengths.limit() - (len as u64 - 1) != steps as u64 {
            return Ok(false);
        }
        // The ways of fewer steps are too short.
        let least = space.lengths.min().saturating_sub(len as u64 - 1).max(1) as usize;
        if self.places[path.head() as usize] == FAR {
            self.add_table(space, path.head(), least)?;
        }
        let Table { ref nodes, first_word, width, .. } =
            self.tables[self.places[path.head() as usize] as usize];
        let rows = (steps as u32..(steps + nodes.len()) as u32).zip(&self.nodes[nodes.clone()]);
        self.met.clear();
        self.met.extend_if(rows.map(|(row, &node)| (row, !path.is_free(node))))?;
        tick(20 + nodes.len() / 4 + self.met.len() * width / 16)?;
        tally.table.extend_to(len + steps, 0)?;
        let (blocked, mut counts) = (self.blocked.reuse(width)?, [0; MOST_STEPS]);
        let set = |row: usize| &self.words[first_word + row * width..][..width];
        vectorised(
            #[inline(always)]
            || {
                blocked.fill(0);
                for &row in self.met.iter() {
                    blocked.iter_mut().zip(set(row as usize)).for_each(|(all, word)| *all |= word);
                }
                for (row, count) in counts.iter_mut().enumerate().take(steps).skip(least - 1) {
                    let free =
                        set(row).iter().zip(&*blocked).map(|(ways, blocked)| ways & !blocked);
                    *count = free.map(|word| u64::from(word.count_ones())).sum();
                }
            },
        );
        (least - 1..steps).try_for_each(|row| tally.add(len + row, counts[row])).map(|()| true)
    }

    /// Makes the table of the ways from `head` that have at least so many steps.
    #[cold]
    fn add_table(&mut self, space: &Space, head: u32, least: usize) -> Result<()> {
        /// The tables are dropped at so many words. Paths come in order, so few of them are needed again.
        const MOST_WORDS: usize = 1 << 21;
        let Self { steps, places, tables, nodes, words, rows, lister, .. } = self;
        if words.len() + nodes.len() > MOST_WORDS.min(limits::available() / 64) {
            tables.iter().for_each(|table| places[table.head as usize] = FAR);
            tables.clear();
            nodes.clear();
            words.clear();
        }
        lister.ways.clear();
        lister.beginnings.clear();
        lister.list(space, head, 0, &(least..*steps + 1))?;
        tick(6 * lister.beginnings.len())?;
        let (first, first_word, width) = (nodes.len(), words.len(), lister.ways.len().div_ceil(64));
        // The last beginning is the head's own.
        let beginnings = lister
            .beginnings
            .split_last()
            .filter(|_| space.self_avoiding)
            .map_or(&[][..], |it| it.1);
        let outcome = beginnings.iter().try_for_each(|&(node, _)| match rows[node as usize] {
            FAR => nodes
                .push(node)
                .map(|()| rows[node as usize] = (*steps + nodes.len() - 1 - first) as u32),
            _ => Ok(()),
        });
        let outcome = outcome
            .and_then(|()| words.fill_up(first_word + (*steps + nodes.len() - first) * width, 0));
        if outcome.is_ok() {
            let sets = &mut words[first_word..];
            for (way, &len) in lister.ways.iter().enumerate() {
                sets[usize::from(len - 1) * width + way / 64] |= 1 << (way % 64);
            }
            for &(node, [mut way, end]) in beginnings {
                while way < end {
                    let bits = (end - way).min(64 - way % 64);
                    sets[rows[node as usize] as usize * width + way as usize / 64] |=
                        u64::MAX >> (64 - bits) << (way % 64);
                    way += bits;
                }
            }
        }
        nodes[first..].iter().for_each(|&node| rows[node as usize] = FAR);
        outcome?;
        tables.push(Table { head, nodes: first..nodes.len(), first_word, width })?;
        places[head as usize] = tables.len() as u32 - 1;
        Ok(())
    }
}

impl Lister {
    /// Lists the ways whose steps lie in a range, and which are on `node` after `taken` of them.
    fn list(&mut self, space: &Space, node: u32, taken: usize, steps: &Range<usize>) -> Result<()> {
        let first = self.ways.len() as u32;
        if taken >= steps.start && space.graph.is_end(node) {
            self.ways.push(taken as u8)?;
        }
        let (left, mut outcome) = (steps.end - 1 - taken, Ok(()));
        self.is_taken[node as usize] = space.self_avoiding;
        for &next in if left > 0 { space.graph.successors(node) } else { &[] } {
            if outcome.is_ok()
                && !self.is_taken[next as usize]
                && (space.to_end[next as usize] as usize) < left
            {
                outcome = self.list(space, next, taken + 1, steps);
            }
        }
        self.is_taken[node as usize] = false;
        outcome?;
        let end = self.ways.len() as u32;
        if end > first { self.beginnings.push((node, [first, end])) } else { Ok(()) }
    }
}
