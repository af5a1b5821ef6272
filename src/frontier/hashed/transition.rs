//! The ways in which a level can change a state.
//!
//! A cell must be left with two edges, or with none if it is not required. The end of a leg counts
//! as having one from the outset. Taking the edge from cell `c` to target `t` joins two fragments,
//! and makes mates of their far ends `x` and `y`. A node with no edge is its own far end.
//!
//! ```text
//!   x╶╶╶╶╶c     t╶╶╶╶╶y      becomes      x╶╶╶╶╶c─────t╶╶╶╶╶y
//! ```
//!
//! | The cell has | It takes | And then |
//! |---|---|---|
//! | two edges | none | nothing changes |
//! | no edge | none | nothing changes, unless it is required: then the state is dropped |
//! | one edge | one, to `t` | `x` is the cell's mate |
//! | no edge | two, to `s` and `t` | `s` is full unless it was bare, and `x` is its mate |
//!
//! | When joining | The state |
//! |---|---|
//! | `s` or `t` was full | is dropped |
//! | `x` is `t`, which closes a loop | becomes [`CLOSED`] if that is a whole tour. If more loops may follow, it also goes on |
//! | `x` and `y` are marks | has a whole leg if they are equal, else is dropped |
//! | otherwise | has `x` and `y` as mates, and `t` is full unless it is `y` |
//!
//! States go through in batches, sorted by the edges that the cell has. Each loop then does one
//! thing to every state in it, and keeps or drops the result without a branch.

use super::key::Key;
use super::level::{Choice, Level};
use super::marks::Marks;
use super::registers::Registers;
use crate::transfer::Link;

/// The number, in every layer, of the state in which the tour has closed.
pub(super) const CLOSED: u32 = 0;

/// Until a link knows its target, this in its place says that it has closed a loop, and that more follow.
const LOOPED: u32 = 1;

/// A state whose cell has left its slot.
#[derive(Clone, Copy, Default)]
struct Parent<K> {
    key: K,
    state: u32,
    /// `x` in the picture.
    far_end: u8,
}

/// The successors of a batch of states.
#[derive(Default)]
pub(super) struct Successors<K> {
    /// Only the first `len` keys and links are in use. The links do not know their targets yet.
    pub(super) keys: Vec<K>,
    pub(super) links: Vec<Link>,
    pub(super) len: usize,
    /// The links that close a tour.
    pub(super) closing: Vec<Link>,
    /// Room for the parents whose cell has no edge, one edge, and two.
    sorted: [Vec<Parent<K>>; 3],
}

impl<K: Key> Successors<K> {
    /// Finds the successors of these `states`, whose keys are among `keys`.
    pub(super) fn find(&mut self, states: &[u32], keys: &[K], level: &Level, choices: &[Choice]) {
        let room = self.keys.len().max(states.len() * choices.len());
        self.keys.resize(room, K::default());
        self.links.resize(room, Link::default());
        self.closing.clear();
        self.len = 0;

        let (mut sorted, mut lens) = (std::mem::take(&mut self.sorted), [0; 3]);
        sorted.iter_mut().for_each(|it| it.resize(it.len().max(states.len()), Parent::default()));
        let mark = Marks::mate::<K>;
        for &state in states {
            let (key, mut far_end) = (keys[state as usize], level.leg.map_or(0, mark));
            let mut key = level.marks.as_ref().map_or(key, |marks| marks.vacate(key));
            let mut edges = usize::from(level.leg.is_some());
            if let Some(slot) = level.slot {
                far_end = key.mate(slot);
                edges = usize::from(far_end != slot) + usize::from(far_end == K::FULL);
                key = key.with(slot, slot);
            }
            key = level.new_legs.iter().fold(key, |key, &(slot, leg)| key.with(slot, mark(leg)));
            sorted[edges][lens[edges]] = Parent { key, state, far_end };
            lens[edges] += 1;
        }

        let [bare, open, full] = [0, 1, 2].map(|edges| &sorted[edges][..lens[edges]]);
        for (label, choice) in (0..).zip(choices) {
            // A path of no steps is its own reverse.
            let stands_for_two = level.has_hub && choice.slots[0] != choice.slots[1];
            let closings = usize::from(choice.may_close) + usize::from(stands_for_two);
            match choice.slots {
                [None, _] => {
                    self.pass(full, label);
                    self.pass(if level.is_required { &[] } else { bare }, label);
                }
                [Some(t), None] => self.join(open.iter().copied(), t, label, level, closings),
                [Some(s), Some(t)] => {
                    let started = bare.iter().map(|&Parent { key, state, .. }| Parent {
                        key: key.with(s, K::FULL),
                        state,
                        far_end: key.mate(s),
                    });
                    self.join(started, t, label, level, closings);
                }
            }
        }
        self.sorted = sorted;
        self.finish_targets(level);
    }

    /// Takes no edge.
    fn pass(&mut self, parents: &[Parent<K>], label: u32) {
        let places = self.keys[self.len..].iter_mut().zip(&mut self.links[self.len..]);
        for (parent, (key, link)) in parents.iter().zip(places) {
            (*key, *link) = (parent.key, Link { from: parent.state, to: CLOSED, label });
        }
        self.len += parents.len();
    }

    /// Joins each parent's fragment to the node in slot `t`. If that closes a tour, it counts so many `closings`.
    #[inline]
    fn join(
        &mut self,
        parents: impl Iterator<Item = Parent<K>>,
        t: u8,
        label: u32,
        level: &Level,
        closings: usize,
    ) {
        let (keys, links, mut len) = (&mut self.keys[..], &mut self.links[..], self.len);
        if let Some(first_mark) = level.marks.as_ref().map(|marks| K::FULL - marks.len) {
            for Parent { key, state, far_end: x } in parents {
                // A mark has no slot to update, so `t` is filled again, which changes nothing.
                let tell = |key: K, end: u8, mate: u8| {
                    let (slot, mate) = if end < first_mark { (end, mate) } else { (t, K::FULL) };
                    key.with(slot, mate)
                };
                let y = key.mate(t);
                keys[len] = tell(tell(key.with(t, K::FULL), x, y), y, x);
                links[len] = Link { from: state, to: CLOSED, label };
                let may_join = (x.min(y) < first_mark) | (x == y);
                len += usize::from(may_join & (x != t) & (x != K::FULL) & (y != K::FULL));
            }
        } else {
            let closes_loops = level.may_close || level.has_loops;
            for Parent { key, state, far_end: x } in parents {
                let (y, key) = (key.mate(t), key.with(t, K::FULL));
                let link = Link { from: state, to: CLOSED, label };
                if closes_loops && x == t {
                    if level.may_close && is_whole(key, level) {
                        close(link, closings, &mut self.closing);
                    }
                    (keys[len], links[len]) = (key, Link { to: LOOPED, ..link });
                    len += usize::from(level.has_loops && closings > 0);
                    continue;
                }
                (keys[len], links[len]) = (key.with(x, y).with(y, x), link);
                len += usize::from((x != t) & (x != K::FULL) & (y != K::FULL));
            }
        }
        self.len = len;
    }

    /// Drops the states in which a target can no longer get the edges that it needs.
    fn finish_targets(&mut self, level: &Level) {
        let is_optional = |slot: u8| level.required_slots >> slot & 1 == 0;
        // A bare node with one edge to come cannot be used. It is marked full, so equal states merge.
        // Not waiting for that edge makes knight's tours 1.3 times as fast.
        for (slot, is_optional) in level.nearly_done.iter().map(|&it| (it, is_optional(it))) {
            self.retain(|key, _| {
                let (mate, is_bare) = (key.mate(slot), key.mate(slot) == slot);
                *key = key.with(slot, if is_bare { K::FULL } else { mate });
                !is_bare | is_optional
            });
        }
        for (slot, is_optional) in level.done.iter().map(|&it| (it, is_optional(it))) {
            self.retain(|key, _| {
                let mate = key.mate(slot);
                *key = key.with(slot, slot);
                (mate == K::FULL) | (mate == slot) & is_optional
            });
        }
    }

    /// Brings the rule data up to date, and drops the links that break a rule. `keys` are the parents'.
    pub(super) fn apply(&mut self, registers: &Registers<'_>, keys: &[K]) {
        self.retain(|key, link| {
            let after = |data| registers.apply(data, link.label, link.to == LOOPED);
            key.rule_data().and_then(|data| after(*data).map(|new| *data = new)).is_some()
        });
        self.closing.retain(|link| {
            let data = { keys[link.from as usize] }.rule_data().copied();
            data.and_then(|it| registers.apply(it, link.label, false))
                .is_some_and(|it| registers.accepts(it))
        });
    }

    /// Lets `keeps` change each key, given its link, and say whether it stays.
    #[inline(always)]
    fn retain(&mut self, keeps: impl Fn(&mut K, Link) -> bool) {
        let (keys, links, mut kept) = (&mut self.keys[..self.len], &mut self.links[..self.len], 0);
        for place in 0..keys.len() {
            let (mut key, link) = (keys[place], links[place]);
            let stays = keeps(&mut key, link);
            (keys[kept], links[kept]) = (key, link);
            kept += usize::from(stays);
        }
        self.len = kept;
    }
}

/// Whether a loop that has just closed leaves no other fragment, and misses no required node.
#[inline]
fn is_whole<K: Key>(key: K, level: &Level) -> bool {
    (0..K::SLOTS).all(|slot| {
        let mate = key.mate(slot);
        (mate == K::FULL) | (mate == slot) & (level.required_slots >> slot & 1 == 0)
    })
}

#[cold]
fn close(link: Link, times: usize, closing: &mut Vec<Link>) {
    closing.extend(std::iter::repeat_n(link, times));
}
