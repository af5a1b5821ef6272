//! The states of a layer, and the step from them to the states of the next.
//!
//! A level never opens or closes the end of a fragment on a node that it does not touch. So states
//! that differ in which of those nodes are open have no successor in common (after Iwashita and
//! others). Each such *group* has a hash table small enough for the cache, and threads need no lock.

use std::mem::swap;

use super::key::Key;
use super::level::{Choice, Level};
use super::registers::Registers;
use super::transition::{CLOSED, Successors};
use crate::error::Result;
use crate::frontier::table::{StateTable, hash_below};
use crate::graph::Csr;
use crate::limits::{self, Buffer, tick};
use crate::transfer::{Link, Part};

/// About how many states a group should have, and the most nodes that may tell groups apart.
const GROUP: usize = 1 << 10;
const MOST_WATCHED: u32 = 12;

/// About how many links are made at a time: few enough to stay in the nearest cache.
const BATCH: usize = 1024;

/// The fewest states that threads share, and the most that one hashes between looks at the limits.
const SMALL_LAYER: usize = 1 << 15;
const HASHED_AT_ONCE: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Layer<K> {
    /// The states by number. That of [`CLOSED`] has no meaning.
    pub(crate) keys: Buffer<K>,
    /// The states that are to lead nowhere. It may be shorter than the keys.
    pub(super) dropped: Buffer<bool>,
    group_of: Buffer<u16>,
    shards: Vec<Shard<K>>,
}

/// One thread's part of the next layer, the links into that, and room to work in.
#[derive(Default)]
struct Shard<K> {
    table: StateTable<K>,
    links: Buffer<Link>,
    closing: Buffer<Link>,
    next: Successors<K>,
}

impl<K: Key> Layer<K> {
    /// Moves on to the next layer, and replaces `links` by the ways into it, where the new states
    /// are numbered after the old. It gives the parts, if threads shared the work.
    pub(crate) fn advance(
        &mut self,
        level: &Level,
        choices: &[Choice],
        registers: Option<&Registers<'_>>,
        links: &mut Buffer<Link>,
    ) -> Result<Vec<Part>> {
        let threads = if self.keys.len() < SMALL_LAYER { 1 } else { limits::threads().min(64) };
        let groups = self.groups(level, threads)?;
        let (held, Self { keys, shards, .. }) = (self.keys.len() as u32, &mut *self);
        shards.resize_with(threads, Default::default);
        // The first shard's links need no new numbers, so it writes them where they are wanted.
        swap(links, &mut shards[0].links);
        limits::map(
            shards.iter_mut().zip(0..).collect(),
            |(Shard { table, links, closing, next }, shard)| {
                links.clear();
                closing.clear();
                table.reset(0)?;
                for group in (shard..groups[0].rows() as u32 - 1).step_by(threads) {
                    let states = || groups.iter().map(|some| &some[group]);
                    match states().map(<[u32]>::len).sum() {
                        0 => continue,
                        len => table.begin_group(len)?,
                    }
                    for states in states()
                        .flat_map(|some| some.chunks((2 * BATCH / choices.len()).clamp(1, BATCH)))
                    {
                        next.find(states, keys, level, choices);
                        registers.inspect(|registers| next.apply(registers, keys));
                        let made = &mut next.links[..next.len];
                        table.number(next.keys[..next.len].iter().copied(), |place, to| {
                            made[place].to = held.wrapping_add(to);
                            Ok(())
                        })?;
                        links.extend_from_slice(made)?;
                        closing.extend_from_slice(&next.closing)?;
                        tick(16 + (states.len() + next.len) * (1 + size_of::<K>() / 16))?;
                    }
                }
                Ok(())
            },
        )?;
        swap(links, &mut shards[0].links);
        self.merge(links)
    }

    /// Puts the shards' keys and links after those of the first, and then the links that close a tour.
    fn merge(&mut self, links: &mut Buffer<Link>) -> Result<Vec<Part>> {
        let (held, Self { keys, shards, .. }) = (self.keys.len(), self);
        swap(keys, &mut shards[0].table.keys);
        let mut parts = vec![Part { links: 0..links.len(), states: held + 1..held + keys.len() }];
        for Shard { table, links: more, .. } in &shards[1..] {
            let Part { links, states } = &parts[parts.len() - 1];
            let (links, states) =
                (links.end..links.end + more.len(), states.end..states.end + table.keys.len() - 1);
            parts.push(Part { links, states });
        }
        Buffer::<K>::number(parts[parts.len() - 1].states.end)?;
        let later = || shards.iter().zip(&parts).skip(1);
        let jobs: [&mut (dyn FnMut() -> Result<()> + Send); 2] = [
            &mut || {
                later().try_for_each(|(shard, _)| keys.extend_from_slice(&shard.table.keys[1..]))
            },
            &mut || {
                later().try_for_each(|(shard, part)| {
                    let before = (part.states.start - held - 1) as u32;
                    links.extend_exactly(
                        shard.links.iter().map(|&link| Link { to: link.to + before, ..link }),
                    )
                })
            },
        ];
        limits::map_if(parts.len() > 1, jobs.into(), |job| job())?;
        let closing = shards.iter().flat_map(|shard| shard.closing.iter().copied());
        for link in closing.chain([Link { from: CLOSED, to: CLOSED, label: 0 }]) {
            links.push(Link { to: held as u32 + CLOSED, ..link })?;
        }
        parts.truncate(if parts.len() > 1 { parts.len() } else { 0 });
        Ok(parts)
    }

    /// The states of each group, for each of so many runs of states. The last group holds those that lead nowhere.
    fn groups(&mut self, level: &Level, runs: usize) -> Result<Vec<Csr>> {
        let bits = (self.keys.len() / GROUP).checked_ilog2().unwrap_or(0).min(MOST_WATCHED);
        let idle = (0..64).filter(|slot| level.idle_slots >> slot & 1 == 1).take(bits as usize);
        let watched = idle.fold(K::default(), |key, slot| key.with(slot, K::FULL));
        // With twice as many groups as patterns, few patterns share one.
        let (count, bare) = (2 << bits, if bits > 0 { K::bare() } else { watched });
        self.group_of.resize(self.keys.len(), 0)?;
        let (len, dropped) = (self.keys.len().div_ceil(runs), &*self.dropped);
        let runs = self.keys.chunks(len).zip(self.group_of.chunks_mut(len)).zip((0..).step_by(len));
        let groups = limits::map(runs.collect(), |((keys, groups), first)| {
            for (keys, groups) in keys.chunks(HASHED_AT_ONCE).zip(groups.chunks_mut(HASHED_AT_ONCE))
            {
                for (key, group) in keys.iter().zip(groups) {
                    *group = if bits > 0 {
                        hash_below(key.open_ends(&bare, &watched), count) as u16
                    } else {
                        0
                    };
                }
                tick(keys.len() / 2)?;
            }
            for (group, &is_dropped) in
                groups.iter_mut().zip(dropped.get(first..).unwrap_or_default())
            {
                *group = if is_dropped { count as u16 } else { *group };
            }
            if first == CLOSED as usize {
                groups[0] = count as u16;
            }
            Csr::grouped(count + 1, || groups.iter().map(|&group| group.into()).zip(first as u32..))
        });
        self.dropped.clear();
        groups
    }
}
