//! A state of the frontier, packed for hashing.
//!
//! Each node on the frontier has a slot, which holds its *mate*: the slot itself if the node has no
//! edge yet, the slot at the far end of its fragment if it has one edge, and `FULL` if it can take
//! no more.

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
pub(super) trait Key: Copy + Eq + 'static {
    const SLOTS: usize;
    const FULL: u8;
    const ZERO: Self;

    fn mate(&self, slot: u8) -> u8;

    /// With `FULL` for a slot the result has no meaning, but is harmless: a caller may work a key
    /// out before it knows whether to keep it.
    fn with(self, slot: u8, mate: u8) -> Self;

    /// A hash whose high bits are the good ones.
    fn hash(&self) -> u64;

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
                let place = |field: u8| Self::from(field).wrapping_shl($bits * u32::from(slot));
                self & !place(Self::FULL) | place(mate)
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
    fn hash(&self) -> u64 {
        hash_words(self)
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

    #[test]
    fn keys_hold_every_mate_in_every_slot() {
        holds_every_mate_in_every_slot::<u64>();
        holds_every_mate_in_every_slot::<u128>();
        holds_every_mate_in_every_slot::<Mates>();
    }
}
