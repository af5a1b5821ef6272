//! The states of a layer, and the step from them to the states of the next.
//!
//! Each thread takes a *shard* of the layer, which is some of its [groups](super::groups).

use super::distance::StepBound;
use super::groups::Groups;
use super::key::{Annotated, Key, Mates};
use super::level::Level;
use super::notes::{Notes, Update};
use super::table::KeyNumbers;
use super::transition::{Batch, CLOSED};
use crate::error::{Decline, Result};
use crate::limits::{self, Buffer, tick};
use crate::transfer::Link;

/// The states of the current layer, numbered from 1, whatever the size of their keys.
pub(crate) trait States {
    /// One more than the last state's number.
    fn len(&self) -> usize;

    fn mates(&self, state: usize) -> Mates;

    fn notes(&self, state: usize) -> Notes;

    /// No tour from this state takes fewer steps more.
    fn steps_needed(&self, state: usize, bound: &StepBound) -> u64;

    /// Replaces the states by these, which must differ.
    fn load(&mut self, states: &[Mates]) -> Result<()>;

    /// Moves on to the next layer, and replaces `links` by the ways into it, where the new states
    /// are numbered after the old. The states marked in `doomed`, which may be empty, lead nowhere.
    fn advance(
        &mut self,
        level: &Level,
        update: Option<&Update<'_>>,
        doomed: &[bool],
        links: &mut Buffer<Link>,
    ) -> Result<()>;
}

/// What the keys of a sweep must hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeyShape {
    pub(super) slots: usize,
    pub(super) legs: Option<u8>,
    pub(super) has_notes: bool,
}

type NewLayer = fn(KeyShape) -> Box<dyn States>;

impl KeyShape {
    fn fits<K: Key>(self) -> bool {
        self.slots <= K::SLOTS
            && self.slots + usize::from(self.legs.unwrap_or(0)) <= usize::from(K::FULL)
    }

    /// The size of the smallest key that holds it, and a way to make a layer of such keys.
    fn choose(self) -> Result<(usize, NewLayer)> {
        fn of<K: Key>() -> (usize, NewLayer) {
            (size_of::<K>(), |shape| Box::new(Keyed::<K>::new(shape)))
        }
        Ok(match self.has_notes {
            false if self.fits::<u64>() => of::<u64>(),
            false if self.fits::<u128>() => of::<u128>(),
            false if self.fits::<Mates>() => of::<Mates>(),
            true if self.fits::<u128>() => of::<Annotated<u128>>(),
            true if self.fits::<Mates>() => of::<Annotated<Mates>>(),
            // The widest key has room for any frontier, but not for any number of legs beside it.
            _ => return Err(Decline::TOO_MANY_LEGS.into()),
        })
    }

    pub(super) fn bytes(self) -> Result<usize> {
        Ok(self.choose()?.0)
    }

    /// A layer that holds no states yet.
    pub(super) fn states(self) -> Result<Box<dyn States>> {
        Ok(self.choose()?.1(self))
    }
}

/// An empty layer for tours with no notes.
pub(crate) fn states(slots: usize) -> Result<Box<dyn States>> {
    KeyShape { slots, legs: None, has_notes: false }.states()
}

/// About how many links are made at a time: few enough to stay in the nearest cache.
const BATCH: usize = 1024;

/// A layer of fewer states is not shared among threads.
const SMALL_LAYER: usize = 1 << 15;

struct Keyed<K> {
    keys: Buffer<K>,
    groups: Groups,
    shards: Vec<Shard<K>>,
    first_leg_mark: Option<u8>,
}

/// One thread's part of the next layer.
struct Shard<K> {
    /// The states that it takes, group after group.
    members: Buffer<u32>,
    next: KeyNumbers<K>,
    batch: Batch<K>,
    links: Buffer<Link>,
}

impl<K: Key> Keyed<K> {
    fn new(shape: KeyShape) -> Self {
        let (keys, groups, first_leg_mark) =
            (Buffer::new(), Groups::new(), shape.legs.map(|_| shape.slots as u8));
        Self { keys, groups, shards: Vec::new(), first_leg_mark }
    }
}

impl<K: Key> Shard<K> {
    /// Makes the links from the groups that `is_mine` picks, and numbers their targets from 1.
    fn advance(
        &mut self,
        keys: &[K],
        groups: &Groups,
        is_mine: impl Fn(usize) -> bool,
        level: &Level,
        update: Option<&Update<'_>>,
    ) -> Result<()> {
        let (held, targets) = (keys.len() as u32, level.targets.len());
        let most_links = 1 + targets * (targets + 1) / 2;
        let parents = (2 * BATCH / most_links).clamp(1, BATCH).min(keys.len());
        self.batch.make_room(parents, most_links * if update.is_some() { 3 } else { 1 });
        self.links.clear();
        self.next.clear()?;
        for group in groups.gather(is_mine, &mut self.members)? {
            self.next.begin_group(group.len())?;
            for states in group.chunks(parents) {
                self.batch.sort(level, keys, states);
                let made = self.batch.choose_edges(level);
                update.inspect(|update| made.annotate(update, keys));
                self.next.number(&made.keys[..made.len], |place, to| {
                    made.links[place].to = held.wrapping_add(to)
                })?;
                made.closing.iter_mut().for_each(|link| link.to = held + CLOSED);
                self.links.extend_from_slice(&made.links[..made.len])?;
                self.links.extend_from_slice(&made.closing)?;
                tick(16 + (states.len() + made.len) * (2 + size_of::<K>() / 8))?;
            }
        }
        Ok(())
    }
}

impl<K: Key> States for Keyed<K> {
    fn len(&self) -> usize {
        self.keys.len()
    }

    fn mates(&self, state: usize) -> Mates {
        self.keys[state].unpack()
    }

    fn notes(&self, state: usize) -> Notes {
        self.keys[state].notes()
    }

    fn steps_needed(&self, state: usize, bound: &StepBound) -> u64 {
        bound.steps_needed(&self.keys[state])
    }

    fn load(&mut self, states: &[Mates]) -> Result<()> {
        let keys = std::iter::once(K::ZERO).chain(states.iter().map(K::pack));
        self.keys = Buffer::collect(keys)?;
        Ok(())
    }

    fn advance(
        &mut self,
        level: &Level,
        update: Option<&Update<'_>>,
        doomed: &[bool],
        links: &mut Buffer<Link>,
    ) -> Result<()> {
        let count = if self.keys.len() < SMALL_LAYER { 1 } else { limits::threads().min(64) };
        self.groups.assign(&self.keys, level, doomed)?;
        let Self { keys, groups, shards, first_leg_mark } = self;
        shards.resize_with(count, || Shard {
            members: Buffer::new(),
            next: KeyNumbers::new(),
            batch: Batch::new(*first_leg_mark),
            links: Buffer::new(),
        });
        // The first shard's links need no new numbers, so it writes them where they are wanted.
        std::mem::swap(links, &mut shards[0].links);
        limits::map(shards.iter_mut().enumerate().collect(), |(number, shard)| {
            shard.advance(keys, groups, |group| group % count == number, level, update)
        })?;

        let closed = keys.len() as u32 + CLOSED;
        let added: usize = shards.iter().map(|shard| shard.next.keys.len()).sum();
        Buffer::<K>::number(keys.len() + added)?;
        std::mem::swap(links, &mut shards[0].links);
        std::mem::swap(keys, &mut shards[0].next.keys);
        for shard in &shards[1..] {
            let (before, first) = (keys.len() as u32 - 1, links.len());
            keys.extend_from_slice(&shard.next.keys[1..])?;
            links.extend_from_slice(&shard.links)?;
            links[first..]
                .iter_mut()
                .for_each(|link| link.to += if link.to == closed { 0 } else { before });
        }
        links.push(Link { from: CLOSED, to: closed, label: 0 })
    }
}
