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
use crate::transfer::Link;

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
    /// For each thread, its part of the next layer, the links into that, and room to work in.
    shards: Vec<(StateTable<K>, Buffer<Link>, Successors<K>)>,
}

impl<K: Key> Layer<K> {
    /// Moves on to the next layer, and replaces `links` by the ways into it, where the new states
    /// are numbered after the old.
    pub(crate) fn advance(
        &mut self,
        level: &Level,
        choices: &[Choice],
        registers: Option<&Registers<'_>>,
        links: &mut Buffer<Link>,
    ) -> Result<()> {
        let groups = self.groups(level)?;
        let (held, Self { keys, shards, .. }) = (self.keys.len() as u32, self);
        let threads = if keys.len() < SMALL_LAYER { 1 } else { limits::threads().min(64) };
        shards.resize_with(threads, Default::default);
        // The first shard's links need no new numbers, so it writes them where they are wanted.
        swap(links, &mut shards[0].1);
        limits::map(shards.iter_mut().zip(0..).collect(), |((table, links, next), first)| {
            links.clear();
            table.reset(0)?;
            let mine = (first..groups.rows() as u32 - 1).step_by(threads).map(|it| &groups[it]);
            for group in mine.filter(|group| !group.is_empty()) {
                table.begin_group(group.len())?;
                for states in group.chunks((2 * BATCH / choices.len()).clamp(1, BATCH)) {
                    next.find(states, keys, level, choices);
                    registers.inspect(|registers| next.apply(registers, keys));
                    let made = &mut next.links[..next.len];
                    table.number(next.keys[..next.len].iter().copied(), |place, to| {
                        made[place].to = held.wrapping_add(to);
                        Ok(())
                    })?;
                    next.closing.iter_mut().for_each(|link| link.to = held + CLOSED);
                    links.extend_from_slice(made)?;
                    links.extend_from_slice(&next.closing)?;
                    tick(16 + (states.len() + next.len) * (2 + size_of::<K>() / 8))?;
                }
            }
            Ok(())
        })?;

        let added: usize = shards.iter().map(|(table, ..)| table.keys.len()).sum();
        Buffer::<K>::number(keys.len() + added)?;
        swap(links, &mut shards[0].1);
        swap(keys, &mut shards[0].0.keys);
        for (table, more, _) in &shards[1..] {
            let (before, first) = (keys.len() as u32 - 1, links.len());
            keys.extend_from_slice(&table.keys[1..])?;
            links.extend_from_slice(more)?;
            for link in &mut links[first..] {
                link.to += if link.to == held + CLOSED { 0 } else { before };
            }
        }
        links.push(Link { from: CLOSED, to: held + CLOSED, label: 0 })
    }

    /// The states of each group. The last holds those that lead nowhere.
    fn groups(&mut self, level: &Level) -> Result<Csr> {
        let bits = (self.keys.len() / GROUP).checked_ilog2().unwrap_or(0).min(MOST_WATCHED);
        let idle = (0..64).filter(|slot| level.idle_slots >> slot & 1 == 1).take(bits as usize);
        let watched = idle.fold(K::default(), |key, slot| key.with(slot, K::FULL));
        // With twice as many groups as patterns, few patterns share one.
        let (count, bare) = (2 << bits, if bits > 0 { K::bare() } else { watched });
        self.group_of.refill(self.keys.len(), 0)?;
        let parts = self.keys.chunks(HASHED_AT_ONCE).zip(self.group_of.chunks_mut(HASHED_AT_ONCE));
        limits::map(parts.take_while(|_| bits > 0).collect(), |(keys, groups)| {
            for (key, group) in keys.iter().zip(groups) {
                *group = hash_below(key.open_ends(&bare, &watched), count) as u16;
            }
            limits::check()
        })?;
        self.group_of[CLOSED as usize] = count as u16;
        for (group, &is_dropped) in self.group_of.iter_mut().zip(&*self.dropped) {
            *group = if is_dropped { count as u16 } else { *group };
        }
        self.dropped.clear();
        Csr::grouped(count + 1, || self.group_of.iter().map(|&group| group.into()).zip(0..))
    }
}
