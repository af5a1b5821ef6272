//! The ways in which a stage can change a state.
//!
//! States go through in batches, sorted by what the stage's cell needs. Each loop then does one
//! thing to every state in it, and keeps or drops the result without a branch.

use super::key::Key;
use super::stage::{Cornered, Stage};

/// The number, in every layer, of the state in which the tour has closed.
pub(crate) const CLOSED: u32 = 0;

/// One way to get from a state to a state of the next layer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(super) choice: Choice,
}

impl Link {
    /// A link that takes no edge.
    pub(crate) fn new(from: u32, to: u32) -> Self {
        Self { from, to, choice: Choice::default() }
    }
}

/// The edges that a link takes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
pub(super) struct Choice {
    /// Places among the stage's targets, from 1; 0 is no edge.
    targets: [u8; 2],
    pub(super) steps: u8,
    /// Marks the second of two links that close the same tour, once for each direction.
    #[cfg_attr(not(feature = "rand"), allow(dead_code, reason = "only sampling reads it"))]
    pub(super) reversed: bool,
}

impl Choice {
    /// This choice, with the edge to the stage's target at `place` too.
    fn and(self, place: usize, stage: &Stage) -> Self {
        Self {
            targets: [place as u8 + 1, self.targets[0]],
            steps: self.steps + u8::from(!stage.targets[place].is_terminal),
            ..self
        }
    }

    /// The places of its edges among the stage's targets.
    pub(super) fn targets(self) -> impl Iterator<Item = usize> {
        self.targets.into_iter().filter_map(|place| usize::from(place).checked_sub(1))
    }
}

/// A state whose cell has left its slot.
#[derive(Clone, Copy)]
struct Source<K> {
    key: K,
    state: u32,
    /// The far end of the fragment that ends at the cell.
    far_end: u8,
}

/// Some states, sorted by the edges that the cell has, and the links that leave them.
pub(super) struct Batch<K> {
    /// Those in which the cell has no edge, one edge, and no room for more.
    sorted: [Vec<Source<K>>; 3],
    lens: [usize; 3],
    made: Made<K>,
}

/// Links whose new states have no numbers yet, and links that close a tour.
pub(super) struct Made<K> {
    /// Only the first `len` of these and of the links are in use.
    pub(super) keys: Vec<K>,
    pub(super) links: Vec<Link>,
    pub(super) len: usize,
    pub(super) closing: Vec<Link>,
}

impl<K: Key> Batch<K> {
    pub(super) fn new() -> Self {
        Self {
            sorted: Default::default(),
            lens: [0; 3],
            made: Made { keys: Vec::new(), links: Vec::new(), len: 0, closing: Vec::new() },
        }
    }

    pub(super) fn make_room(&mut self, sources: usize, links_each: usize) {
        let blank = Source { key: K::ZERO, state: 0, far_end: 0 };
        for list in &mut self.sorted {
            list.resize(list.len().max(sources), blank);
        }
        let room = self.made.keys.len().max(sources * links_each);
        self.made.keys.resize(room, K::ZERO);
        self.made.links.resize(room, Link::default());
    }

    pub(super) fn sort(
        &mut self,
        stage: &Stage,
        keys: &[K],
        states: std::ops::Range<usize>,
        doomed: &[bool],
    ) {
        let mut lens = [0; 3];
        for state in states {
            let (mut key, mut far_end, mut edges) = (keys[state], 0, 0);
            if let Some(slot) = stage.slot {
                far_end = key.mate(slot);
                edges = usize::from(far_end != slot) + usize::from(far_end == K::FULL);
                key = key.with(slot, slot);
            }
            self.sorted[edges][lens[edges]] = Source { key, state: state as u32, far_end };
            lens[edges] += usize::from(doomed.get(state) != Some(&true));
        }
        self.lens = lens;
    }

    /// Makes a link for each way to leave the cell with two edges, or with none.
    pub(super) fn choose_edges(&mut self, stage: &Stage) -> &mut Made<K> {
        let [bare, ends, full] = [0, 1, 2].map(|edges| &self.sorted[edges][..self.lens[edges]]);
        let made = &mut self.made;
        made.len = 0;
        made.closing.clear();

        made.pass(full);
        if !stage.required {
            made.pass(bare);
        }
        for (place, target) in stage.targets.iter().enumerate() {
            let choice = Choice::default().and(place, stage);
            made.attach(ends.iter().copied(), target.slot, choice, stage);

            let started = bare.iter().map(|source| Source {
                key: source.key.with(target.slot, K::FULL),
                state: source.state,
                far_end: source.key.mate(target.slot),
            });
            let twice = usize::from(stage.both_ways && target.is_terminal);
            for (other, second) in stage.targets[..place + twice].iter().enumerate() {
                made.attach(started.clone(), second.slot, choice.and(other, stage), stage);
            }
        }
        for &node in &stage.cornered {
            made.settle(node);
        }
        made
    }
}

impl<K: Key> Made<K> {
    /// Takes no edge.
    fn pass(&mut self, sources: &[Source<K>]) {
        let places = self.keys[self.len..].iter_mut().zip(&mut self.links[self.len..]);
        for (source, (key, link)) in sources.iter().zip(places) {
            *key = source.key;
            *link = Link::new(source.state, CLOSED);
        }
        self.len += sources.len();
    }

    /// Extends each source's fragment from the cell to the node in `slot`.
    #[inline]
    fn attach(
        &mut self,
        sources: impl Iterator<Item = Source<K>>,
        slot: u8,
        choice: Choice,
        stage: &Stage,
    ) {
        let (keys, links, mut len) = (&mut self.keys[..], &mut self.links[..], self.len);
        for Source { key, state, far_end } in sources {
            let link = Link { from: state, to: CLOSED, choice };
            let other_end = key.mate(slot);
            let key = key.with(slot, K::FULL);
            if stage.may_close && far_end == slot && is_whole(key, stage) {
                close(link, stage, &mut self.closing);
            }
            keys[len] = key.with(far_end, other_end).with(other_end, far_end);
            links[len] = link;
            len += usize::from((far_end != slot) & (far_end != K::FULL) & (other_end != K::FULL));
        }
        self.len = len;
    }

    /// Drops the states that strand a node, and merges those that differ only in why it is spent.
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
fn is_whole<K: Key>(key: K, stage: &Stage) -> bool {
    (0..K::SLOTS as u8).all(|slot| {
        let mate = key.mate(slot);
        (mate == K::FULL) | (mate == slot) & (stage.required_slots >> slot & 1 == 0)
    })
}

#[cold]
fn close(link: Link, stage: &Stage, closing: &mut Vec<Link>) {
    closing.push(link);
    let [first, second] = link.choice.targets;
    if stage.both_ways && first != second {
        let choice = Choice { reversed: true, ..link.choice };
        closing.push(Link { choice, ..link });
    }
}
