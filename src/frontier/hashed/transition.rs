//! The ways in which a level can change a state.
//!
//! States go through in batches, sorted by what the level's cell needs. Each loop then does one
//! thing to every state in it, and keeps or drops the result without a branch.

use super::key::Key;
use super::level::{Cornered, Level};
use super::notes::Update;
use crate::transfer::Link;

/// The number, in every layer, of the state in which the tour has closed.
pub(crate) const CLOSED: u32 = 0;

/// A state whose cell has left its slot.
#[derive(Clone, Copy)]
struct Parent<K> {
    key: K,
    state: u32,
    /// The far end of the fragment that ends at the cell.
    far_end: u8,
}

/// Some states, sorted by the edges that the cell has, and the links that leave them.
pub(super) struct Batch<K> {
    /// Those in which the cell has no edge, one edge, and no room for more.
    sorted: [Vec<Parent<K>>; 3],
    lens: [usize; 3],
    made: NewLinks<K>,
}

/// Links whose new states have no numbers yet, and links that close a tour.
pub(super) struct NewLinks<K> {
    /// Only the first `len` of these and of the links are in use.
    pub(super) keys: Vec<K>,
    pub(super) links: Vec<Link>,
    pub(super) len: usize,
    pub(super) closing: Vec<Link>,
    /// The mark of the first leg, if there are legs.
    first_leg_mark: Option<u8>,
}

impl<K: Key> Batch<K> {
    pub(super) fn new(first_leg_mark: Option<u8>) -> Self {
        Self {
            sorted: Default::default(),
            lens: [0; 3],
            made: NewLinks {
                keys: Vec::new(),
                links: Vec::new(),
                len: 0,
                closing: Vec::new(),
                first_leg_mark,
            },
        }
    }

    pub(super) fn make_room(&mut self, parents: usize, links_each: usize) {
        let blank = Parent { key: K::ZERO, state: 0, far_end: 0 };
        for list in &mut self.sorted {
            list.resize(list.len().max(parents), blank);
        }
        let room = self.made.keys.len().max(parents * links_each);
        self.made.keys.resize(room, K::ZERO);
        self.made.links.resize(room, Link::default());
    }

    /// Takes in the given states.
    pub(super) fn sort(&mut self, level: &Level, keys: &[K], states: &[u32]) {
        let mark = |leg: u8| self.made.first_leg_mark.unwrap_or(0) + leg;
        let mut lens = [0; 3];
        for &state in states {
            // The end of a leg has one edge from the outset, to its mark.
            let (mut key, mut far_end, mut edges) =
                (keys[state as usize], level.leg.map_or(0, mark), usize::from(level.leg.is_some()));
            if let Some(slot) = level.slot {
                far_end = key.mate(slot);
                edges = usize::from(far_end != slot) + usize::from(far_end == K::FULL);
                key = key.with(slot, slot);
            }
            key = level.new_legs.iter().fold(key, |key, &(slot, leg)| key.with(slot, mark(leg)));
            self.sorted[edges][lens[edges]] = Parent { key, state, far_end };
            lens[edges] += 1;
        }
        self.lens = lens;
    }

    /// Makes a link for each way to leave the cell with two edges, or with none.
    pub(super) fn choose_edges(&mut self, level: &Level) -> &mut NewLinks<K> {
        let [bare, ends, full] = [0, 1, 2].map(|edges| &self.sorted[edges][..self.lens[edges]]);
        let made = &mut self.made;
        made.len = 0;
        made.closing.clear();

        made.pass(full);
        if !level.required {
            made.pass(bare);
        }
        for (place, target) in level.targets.iter().enumerate() {
            made.attach(ends.iter().copied(), target.slot, level.label(Some(place), None), level);

            let started = bare.iter().map(|parent| Parent {
                key: parent.key.with(target.slot, K::FULL),
                state: parent.state,
                far_end: parent.key.mate(target.slot),
            });
            let twice = usize::from(level.both_ways && target.is_terminal);
            for (other, second) in level.targets[..place + twice].iter().enumerate() {
                made.attach(
                    started.clone(),
                    second.slot,
                    level.label(Some(place), Some(other)),
                    level,
                );
            }
        }
        for &node in &level.cornered {
            made.settle(node);
        }
        made
    }
}

impl<K: Key> NewLinks<K> {
    /// Takes no edge.
    fn pass(&mut self, parents: &[Parent<K>]) {
        let places = self.keys[self.len..].iter_mut().zip(&mut self.links[self.len..]);
        for (parent, (key, link)) in parents.iter().zip(places) {
            *key = parent.key;
            *link = Link { from: parent.state, to: CLOSED, label: 0 };
        }
        self.len += parents.len();
    }

    /// Extends each parent's fragment from the cell to the node in `slot`.
    #[inline]
    fn attach(
        &mut self,
        parents: impl Iterator<Item = Parent<K>>,
        slot: u8,
        label: u32,
        level: &Level,
    ) {
        let (keys, links, mut len) = (&mut self.keys[..], &mut self.links[..], self.len);
        if let Some(first_leg_mark) = self.first_leg_mark {
            for Parent { key, state, far_end } in parents {
                let other_end = key.mate(slot);
                // A leg mark has no slot to update, so `slot` is filled again, which changes nothing.
                let tell = |key: K, end: u8, mate: u8| {
                    let (place, value) =
                        if end < first_leg_mark { (end, mate) } else { (slot, K::FULL) };
                    key.with(place, value)
                };
                keys[len] =
                    tell(tell(key.with(slot, K::FULL), far_end, other_end), other_end, far_end);
                links[len] = Link { from: state, to: CLOSED, label };
                let may_join = (far_end.min(other_end) < first_leg_mark) | (far_end == other_end);
                len += usize::from(
                    may_join & (far_end != slot) & (far_end != K::FULL) & (other_end != K::FULL),
                );
            }
            self.len = len;
            return;
        }
        for Parent { key, state, far_end } in parents {
            let link = Link { from: state, to: CLOSED, label };
            let other_end = key.mate(slot);
            let key = key.with(slot, K::FULL);
            if level.may_close && far_end == slot && is_whole(key, level) {
                close(link, level, &mut self.closing);
            }
            keys[len] = key.with(far_end, other_end).with(other_end, far_end);
            links[len] = link;
            len += usize::from((far_end != slot) & (far_end != K::FULL) & (other_end != K::FULL));
        }
        self.len = len;
    }

    /// Brings the notes up to date, and drops the links that break a rule. Links that are directed
    /// become one for each direction. `parents` are the keys that the links leave.
    pub(super) fn annotate(&mut self, update: &Update<'_>, parents: &[K]) {
        let directions = |link: Link| {
            let ways = if update.is_directed && link.label != 0 { 2 } else { 1 };
            (0..ways).map(move |back| Link {
                label: link.label << u32::from(update.is_directed) | back,
                ..link
            })
        };
        // The new links go behind the old, and then move to the front.
        let mut len = self.len;
        for place in 0..self.len {
            let key = self.keys[place];
            for link in directions(self.links[place]) {
                if let Some(notes) = update.apply(key.notes(), link.label) {
                    (self.keys[len], self.links[len]) = (key.with_notes(notes), link);
                    len += 1;
                }
            }
        }
        self.keys.copy_within(self.len..len, 0);
        self.links.copy_within(self.len..len, 0);
        self.len = len - self.len;
        let closes = |link: &Link| {
            update
                .apply(parents[link.from as usize].notes(), link.label)
                .is_some_and(|notes| update.may_close(notes))
        };
        self.closing = self.closing.drain(..).flat_map(directions).filter(closes).collect();
    }

    /// Drops the states in which a node can no longer get the edges that it needs. A bare node that
    /// can no longer be used is marked full, so that equal states merge.
    fn settle(&mut self, Cornered { slot, required, leaves }: Cornered) {
        let mut kept = 0;
        for place in 0..self.len {
            let key = self.keys[place];
            let (is_bare, is_full) = (key.mate(slot) == slot, key.mate(slot) == K::FULL);
            let mate = match (leaves, is_bare) {
                (true, _) => slot,
                (false, true) => K::FULL,
                (false, false) => key.mate(slot),
            };
            (self.keys[kept], self.links[kept]) = (key.with(slot, mate), self.links[place]);
            kept += usize::from(is_full | is_bare & !required | !is_bare & !leaves);
        }
        self.len = kept;
    }
}

/// Whether a loop that has just closed leaves no other fragment, and misses no required node.
#[inline]
fn is_whole<K: Key>(key: K, level: &Level) -> bool {
    (0..K::SLOTS as u8).all(|slot| {
        let mate = key.mate(slot);
        (mate == K::FULL) | (mate == slot) & (level.required_slots >> slot & 1 == 0)
    })
}

#[cold]
fn close(link: Link, level: &Level, closing: &mut Vec<Link>) {
    closing.push(link);
    let [first, second] = level.choice(link.label);
    if level.both_ways && first != second {
        closing.push(link);
    }
}
