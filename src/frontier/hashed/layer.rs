//! The states of a layer, and the step from them to the states of the next.
//!
//! A level never opens or closes the end of a fragment on a node that it does not touch. So states
//! that differ in which of those nodes are open have no successor in common (after Iwashita and
//! others). Each such *group* has a hash table small enough for the cache, and threads need no lock.

use std::mem::swap;

use super::key::{Key, RuleData, WideKey};
use super::level::{Choice, Level};
use super::pruning::Profile;
use super::registers::Registers;
use super::transition::{CLOSED, Successors};
use crate::error::{Decline, Result};
use crate::frontier::table::{StateTable, hash_below};
use crate::graph::Csr;
use crate::limits::{self, Buffer, tick};
use crate::transfer::Link;

/// About how many states a group should have, and the most nodes that may tell groups apart.
const GROUP: usize = 1 << 10;
const MOST_WATCHED: u32 = 12;

/// About how many links are made at a time: few enough to stay in the nearest cache.
const BATCH: usize = 1024;

/// A layer of fewer states is not shared among threads.
const SMALL_LAYER: usize = 1 << 15;

/// The states of the current layer, whatever the size of their keys. State 0 is [`CLOSED`].
pub(crate) trait Layer {
    fn len(&self) -> usize;

    fn key_bytes(&self) -> usize;

    fn mates(&self, state: usize) -> WideKey;

    /// Whether a state's rule data, if any, are those of a whole solution.
    fn is_accepted(&self, state: usize, registers: &Registers<'_>) -> bool;

    /// No tour from this state takes fewer steps more.
    fn steps_needed(&self, state: usize, profiles: &[Profile]) -> u64;

    /// Replaces the states from 1 up by these, which must differ.
    fn load(&mut self, states: &[WideKey]) -> Result<()>;

    /// Moves on to the next layer, and replaces `links` by the ways into it, where the new states
    /// are numbered after the old. States that are flagged in `dropped` lead nowhere.
    fn advance(
        &mut self,
        level: (&Level, &[Choice]),
        registers: Option<&Registers<'_>>,
        dropped: &[bool],
        links: &mut Buffer<Link>,
    ) -> Result<()>;
}

/// An empty layer with the smallest keys that hold so many slots and legs.
pub(crate) fn new_layer(slots: usize, legs: u8, has_rule_data: bool) -> Result<Box<dyn Layer>> {
    fn of<K: Key>(slots: usize, legs: u8) -> Option<Box<dyn Layer>> {
        let fits = slots <= K::SLOTS.into() && slots + usize::from(legs) <= K::FULL.into();
        fits.then(|| Box::<Keyed<K>>::default() as _)
    }
    let sizes: &[fn(_, _) -> _] = match has_rule_data {
        false => &[of::<u64>, of::<u128>, of::<WideKey>],
        true => &[of::<(u128, RuleData)>, of::<(WideKey, RuleData)>],
    };
    // The widest key has room for any frontier, but not for any number of legs beside it.
    sizes.iter().find_map(|of| of(slots, legs)).ok_or(Decline::TOO_MANY_LEGS.into())
}

#[derive(Default)]
struct Keyed<K> {
    keys: Buffer<K>,
    /// For each thread, its part of the next layer, the links into that, and room to work in.
    shards: Vec<(StateTable<K>, Buffer<Link>, Successors<K>)>,
}

impl<K: Key> Layer for Keyed<K> {
    fn len(&self) -> usize {
        self.keys.len()
    }

    fn key_bytes(&self) -> usize {
        size_of::<K>()
    }

    fn mates(&self, state: usize) -> WideKey {
        self.keys[state].resized()
    }

    fn is_accepted(&self, state: usize, registers: &Registers<'_>) -> bool {
        { self.keys[state] }.rule_data().is_none_or(|data| registers.accepts(*data))
    }

    fn steps_needed(&self, state: usize, profiles: &[Profile]) -> u64 {
        profiles.iter().map(|profile| profile.steps_needed(&self.keys[state])).max().unwrap_or(0)
    }

    fn load(&mut self, states: &[WideKey]) -> Result<()> {
        self.keys = Buffer::collect([K::BARE].into_iter().chain(states.iter().map(Key::resized)))?;
        Ok(())
    }

    fn advance(
        &mut self,
        (level, choices): (&Level, &[Choice]),
        registers: Option<&Registers<'_>>,
        dropped: &[bool],
        links: &mut Buffer<Link>,
    ) -> Result<()> {
        let Self { keys, shards } = self;
        let (groups, held) = (groups(keys, level, dropped)?, keys.len() as u32);
        let threads = if keys.len() < SMALL_LAYER { 1 } else { limits::threads().min(64) };
        shards.resize_with(threads, Default::default);
        // The first shard's links need no new numbers, so it writes them where they are wanted.
        swap(links, &mut shards[0].1);
        limits::map(shards.iter_mut().zip(0..).collect(), |((table, links, next), first)| {
            links.clear();
            table.reset(0)?;
            let mine = (first..groups.rows() as u32).step_by(threads).map(|group| &groups[group]);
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
}

/// The states of each group, without [`CLOSED`] and those that are dropped.
fn groups<K: Key>(keys: &[K], level: &Level, dropped: &[bool]) -> Result<Csr> {
    let bits = (keys.len() / GROUP).checked_ilog2().unwrap_or(0).min(MOST_WATCHED);
    let idle = (0..64).filter(|slot| level.idle_slots >> slot & 1 == 1).take(bits as usize);
    let watched = idle.fold(K::default(), |key, slot| key.with(slot, K::FULL));
    // With twice as many groups as patterns, few patterns share one.
    let group = |state: usize| hash_below(keys[state].open_ends(&watched), 2 << bits) as u32;
    let live = || (1..keys.len()).filter(|&state| dropped.get(state) != Some(&true));
    Csr::grouped(2 << bits, || live().map(|state| (group(state), state as u32)))
}
