//! A state of the frontier, packed for hashing.
//!
//! Each node on the frontier has a slot, which holds its *mate*: the slot itself if the node has no
//! edge yet, the slot at the far end of its fragment if it has one edge, and `FULL` if it can take
//! no more. If the fragment reaches the end of a leg, the mate is that leg's *mark*: a number that
//! follows those of the slots.

use super::notes::Notes;

/// The most nodes that a frontier can hold.
pub(crate) const MOST_SLOTS: usize = <Mates as Key>::SLOTS;

/// A state with a byte for each slot: the widest key, and the form in which states are read.
pub(crate) type Mates = [u8; 64];

/// The mate, in [`Mates`], of a node that can take no more edges.
pub(crate) const FULL: u8 = <Mates as Key>::FULL;

/// The state in which no node has an edge.
pub(crate) const UNTOUCHED: Mates = {
    let (mut mates, mut slot) = ([0; 64], 0);
    while slot < mates.len() {
        mates[slot] = slot as u8;
        slot += 1;
    }
    mates
};

/// The mates of up to `SLOTS` nodes.
pub(super) trait Key: Copy + Eq + Send + Sync + 'static {
    const SLOTS: usize;
    const FULL: u8;
    const ZERO: Self;

    fn mate(&self, slot: u8) -> u8;

    /// With `FULL` for a slot the result has no meaning, but is harmless: a caller may work a key
    /// out before it knows whether to keep it.
    fn with(self, slot: u8, mate: u8) -> Self;

    /// A hash of which slots hold the open end of a fragment, among those that are full in `watched`.
    /// The other slots of `watched` are 0.
    fn hash_open_ends(&self, watched: &Self) -> u64;

    /// A hash whose high bits are the good ones.
    fn hash(&self) -> u64;

    /// Only an [`Annotated`] key has any.
    fn notes(&self) -> Notes {
        0
    }

    fn with_notes(self, _: Notes) -> Self {
        self
    }

    fn pack(mates: &Mates) -> Self {
        (0..Self::SLOTS as u8)
            .fold(Self::ZERO, |key, slot| key.with(slot, mates[usize::from(slot)].min(Self::FULL)))
    }

    #[inline]
    fn unpack(&self) -> Mates {
        let mut mates = UNTOUCHED;
        for (slot, place) in (0..).zip(&mut mates[..Self::SLOTS]) {
            let mate = self.mate(slot);
            *place = if mate == Self::FULL { FULL } else { mate };
        }
        mates
    }
}

/// The bit patterns of keys that are one number. Looking them up is quicker than shifting two words.
struct Packing {
    /// For each slot, its bits.
    fields: [u128; 32],
    /// For each mate, the key that has it in every slot.
    everywhere: [u128; 32],
    untouched: u128,
}

impl Packing {
    const fn new(bits: usize, slots: usize) -> Self {
        let mut packing = Self { fields: [0; _], everywhere: [0; _], untouched: 0 };
        let (mut slot, mut mate) = (0, 1);
        while slot < slots {
            packing.fields[slot] = ((1 << bits) - 1) << (bits * slot);
            packing.everywhere[1] |= 1 << (bits * slot);
            packing.untouched |= (slot as u128) << (bits * slot);
            slot += 1;
        }
        while mate < 1 << bits {
            packing.everywhere[mate] = packing.everywhere[1] * mate as u128;
            mate += 1;
        }
        packing
    }
}

macro_rules! packs_into {
    ($word:ty, $bits:literal bits a slot, $slots:literal slots) => {
        impl Key for $word {
            const SLOTS: usize = $slots;
            const FULL: u8 = (1 << $bits) - 1;
            const ZERO: Self = 0;

            #[inline(always)]
            fn mate(&self, slot: u8) -> u8 {
                self.wrapping_shr($bits * u32::from(slot)) as u8 & Self::FULL
            }

            #[inline(always)]
            fn with(self, slot: u8, mate: u8) -> Self {
                let Packing { fields, everywhere, .. } = const { &Packing::new($bits, $slots) };
                let [slot, mate] = [slot, mate].map(|it| usize::from(it & Self::FULL));
                self ^ ((self ^ everywhere[mate] as Self) & fields[slot] as Self)
            }

            #[inline(always)]
            fn hash_open_ends(&self, watched: &Self) -> u64 {
                let Packing { everywhere, untouched, .. } = const { &Packing::new($bits, $slots) };
                let top = 1 << ($bits - 1);
                let (tops, rests) = (everywhere[top] as Self, everywhere[top - 1] as Self);
                // This sets the top bit of each slot that is not 0: if need be, by a carry.
                let nonzero = |key: Self| ((key & rests) + rests) | key;
                (nonzero(self ^ *untouched as Self) & nonzero(!self) & tops & watched).hash()
            }

            #[inline(always)]
            fn hash(&self) -> u64 {
                hash_words(&self.to_le_bytes())
            }
        }
    };
}

packs_into!(u64, 4 bits a slot, 15 slots);
packs_into!(u128, 5 bits a slot, 25 slots);

impl Key for Mates {
    const SLOTS: usize = 63;
    const FULL: u8 = 63;
    const ZERO: Self = [0; 64];

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self[usize::from(slot & FULL)]
    }

    #[inline(always)]
    fn with(mut self, slot: u8, mate: u8) -> Self {
        self[usize::from(slot & FULL)] = mate;
        self
    }

    #[inline(always)]
    fn hash_open_ends(&self, watched: &Self) -> u64 {
        let is_open = |slot: usize| (self[slot] != UNTOUCHED[slot]) & (self[slot] != FULL);
        hash_words(&std::array::from_fn::<_, 64, _>(|slot| u8::from(is_open(slot)) & watched[slot]))
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_words(self)
    }
}

/// Mates with notes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Annotated<K>(K, Notes);

impl<K: Key> Key for Annotated<K> {
    const SLOTS: usize = K::SLOTS;
    const FULL: u8 = K::FULL;
    const ZERO: Self = Self(K::ZERO, 0);

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self.0.mate(slot)
    }

    #[inline(always)]
    fn with(self, slot: u8, mate: u8) -> Self {
        Self(self.0.with(slot, mate), self.1)
    }

    #[inline(always)]
    fn hash_open_ends(&self, watched: &Self) -> u64 {
        self.0.hash_open_ends(&watched.0)
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        (u128::from(self.0.hash()) | u128::from(self.1.hash()) << 64).hash()
    }

    #[inline(always)]
    fn notes(&self) -> Notes {
        self.1
    }

    #[inline(always)]
    fn with_notes(self, notes: Notes) -> Self {
        Self(self.0, notes)
    }
}

#[inline(always)]
fn hash_words(bytes: &[u8]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    bytes.as_chunks().0.iter().fold(0, |hash, &word| {
        let mixed = hash ^ u64::from_le_bytes(word);
        (mixed ^ mixed >> 29).wrapping_mul(GOLDEN_RATIO)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds_every_mate_in_every_slot<K: Key>() {
        for slot in 0..K::SLOTS {
            for mate in (0..K::SLOTS as u8).chain([FULL]) {
                let mut mates = UNTOUCHED;
                mates[slot] = mate;
                assert_eq!(K::pack(&mates).unpack(), mates);
            }
        }
    }

    fn hashes_only_which_watched_slots_are_open<K: Key>() {
        let bare = K::pack(&UNTOUCHED);
        for slot in 0..K::SLOTS as u8 {
            let (watched, other) = (K::ZERO.with(slot, K::FULL), (slot + 1) % K::SLOTS as u8);
            let hash = |key: K| key.hash_open_ends(&watched);
            let (closed, open) = (hash(bare), hash(bare.with(slot, other)));
            assert_ne!(closed, open);
            for (mate, unwatched) in (0..=K::FULL).flat_map(|a| (0..=K::FULL).map(move |b| (a, b)))
            {
                let key = (0..K::SLOTS as u8).fold(bare, |key, it| key.with(it, unwatched));
                let wanted = if mate == slot || mate == K::FULL { closed } else { open };
                assert_eq!(hash(key.with(slot, mate)), wanted, "{mate} in slot {slot}");
            }
        }
    }

    #[test]
    fn the_hash_of_the_open_ends_ignores_all_else() {
        hashes_only_which_watched_slots_are_open::<u64>();
        hashes_only_which_watched_slots_are_open::<u128>();
        hashes_only_which_watched_slots_are_open::<Mates>();
        hashes_only_which_watched_slots_are_open::<Annotated<u128>>();
    }

    #[test]
    fn keys_hold_every_mate_in_every_slot() {
        holds_every_mate_in_every_slot::<u64>();
        holds_every_mate_in_every_slot::<u128>();
        holds_every_mate_in_every_slot::<Mates>();
    }
}
