//! A state of the frontier, packed for hashing.
//!
//! Each node on the frontier has a slot, which holds its *mate*: the slot itself if the node has no
//! edge yet, the slot at the far end of its fragment if it has one edge, and `FULL` if it can take
//! no more. If the fragment reaches the end of a leg, the mate is that leg's *mark*. The marks are
//! the numbers just below `FULL`.

use std::hash::Hash;

/// The most nodes that a frontier can hold.
pub(crate) const MOST_SLOTS: usize = WideKey::SLOTS as usize;

/// The values of all the [registers](super::registers).
pub(crate) type RuleData = u128;

/// The mates of up to `SLOTS` nodes. The default has 0 in every slot.
pub(crate) trait Key: Copy + Default + Eq + Hash + Send + Sync + 'static {
    const SLOTS: u8;
    const FULL: u8;
    /// The state in which no node has an edge.
    const BARE: Self;

    fn mate(&self, slot: u8) -> u8;

    /// With `FULL` for a slot the result has no meaning, but is harmless: a caller may work a key
    /// out before it knows whether to keep it.
    fn with(self, slot: u8, mate: u8) -> Self;

    /// Which slots hold the open end of a fragment, among those that are not 0 but full in `watched`.
    fn open_ends(&self, watched: &Self) -> impl Hash;

    /// Only a key that is paired with some has any.
    fn rule_data(&mut self) -> Option<&mut RuleData> {
        None
    }

    /// The same mates in another size of key, as far as they fit. There must be no marks.
    fn resized<K: Key>(&self) -> K {
        let mate = |slot| if self.mate(slot) == Self::FULL { K::FULL } else { self.mate(slot) };
        (0..Self::SLOTS.min(K::SLOTS)).fold(K::BARE, |key, slot| key.with(slot, mate(slot)))
    }
}

/// Implements [`Key`] for an integer. Looking its masks up is quicker than shifting two words.
macro_rules! packs_into {
    ($word:ty, $bits:literal bits a slot, $slots:literal slots) => {
        const _: () = {
            /// For each slot, its bits. For each mate, the key that has it in every slot. And `BARE`.
            const MASKS: ([$word; 32], [$word; 32], $word) = {
                let (mut fields, mut everywhere, mut bare, mut at) = ([0; 32], [0; 32], 0, 0);
                while at < 1 << $bits {
                    everywhere[at] =
                        ((1 << ($bits * $slots)) - 1) / <$word>::FULL as $word * at as $word;
                    if at < $slots {
                        fields[at] = (<$word>::FULL as $word) << ($bits * at);
                        bare |= fields[at] & everywhere[at];
                    }
                    at += 1;
                }
                (fields, everywhere, bare)
            };

            impl Key for $word {
                const SLOTS: u8 = $slots;
                const FULL: u8 = (1 << $bits) - 1;
                const BARE: Self = MASKS.2;

                #[inline(always)]
                fn mate(&self, slot: u8) -> u8 {
                    self.wrapping_shr($bits * u32::from(slot)) as u8 & Self::FULL
                }

                #[inline(always)]
                fn with(self, slot: u8, mate: u8) -> Self {
                    let (fields, everywhere, _) = &MASKS;
                    let [slot, mate] = [slot, mate].map(|it| usize::from(it & Self::FULL));
                    self ^ ((self ^ everywhere[mate]) & fields[slot])
                }

                #[inline(always)]
                fn open_ends(&self, watched: &Self) -> impl Hash {
                    let (tops, rests) =
                        (MASKS.1[1 << ($bits - 1)], MASKS.1[(1 << ($bits - 1)) - 1]);
                    // This sets the top bit of each slot that is not 0: if need be, by a carry.
                    let nonzero = |key: Self| ((key & rests) + rests) | key;
                    nonzero(self ^ Self::BARE) & nonzero(!self) & tops & watched
                }
            }
        };
    };
}

packs_into!(u64, 4 bits a slot, 15 slots);
packs_into!(u128, 5 bits a slot, 25 slots);

/// A byte for each slot.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct WideKey([[u8; 32]; 2]);

impl Key for WideKey {
    const SLOTS: u8 = 63;
    const FULL: u8 = 63;
    const BARE: Self = {
        let (mut mates, mut slot) = ([[0; 32]; 2], 0);
        while slot < 64 {
            mates[slot / 32][slot % 32] = slot as u8;
            slot += 1;
        }
        Self(mates)
    };

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self.0.as_flattened()[usize::from(slot & Self::FULL)]
    }

    #[inline(always)]
    fn with(mut self, slot: u8, mate: u8) -> Self {
        self.0.as_flattened_mut()[usize::from(slot & Self::FULL)] = mate;
        self
    }

    #[inline(always)]
    fn open_ends(&self, watched: &Self) -> impl Hash {
        let is_open = |slot| (self.mate(slot) != slot) & (self.mate(slot) != Self::FULL);
        std::array::from_fn::<_, 64, _>(|slot| {
            u8::from(is_open(slot as u8)) & watched.mate(slot as u8)
        })
    }
}

impl<K: Key> Key for (K, RuleData) {
    const SLOTS: u8 = K::SLOTS;
    const FULL: u8 = K::FULL;
    const BARE: Self = (K::BARE, 0);

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self.0.mate(slot)
    }

    #[inline(always)]
    fn with(self, slot: u8, mate: u8) -> Self {
        (self.0.with(slot, mate), self.1)
    }

    #[inline(always)]
    fn open_ends(&self, watched: &Self) -> impl Hash {
        self.0.open_ends(&watched.0)
    }

    #[inline(always)]
    fn rule_data(&mut self) -> Option<&mut RuleData> {
        Some(&mut self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontier::table::hash_below;

    fn check<K: Key>() {
        for slot in 0..K::SLOTS {
            for mate in (0..K::SLOTS).chain([WideKey::FULL]) {
                let wide = WideKey::BARE.with(slot, mate);
                assert!(wide.resized::<K>().resized::<WideKey>() == wide, "{mate} in slot {slot}");
            }
            let watched = K::default().with(slot, K::FULL);
            let hash = |key: K| hash_below(key.open_ends(&watched), usize::MAX);
            let (closed, open) = (hash(K::BARE), hash(K::BARE.with(slot, (slot + 1) % K::SLOTS)));
            assert_ne!(closed, open);
            for (mate, other) in (0..=K::FULL).flat_map(|a| (0..=K::FULL).map(move |b| (a, b))) {
                let key = (0..K::SLOTS).fold(K::BARE, |key, it| key.with(it, other));
                let wanted = if mate == slot || mate == K::FULL { closed } else { open };
                assert_eq!(hash(key.with(slot, mate)), wanted, "{mate} in slot {slot}");
            }
        }
    }

    #[test]
    fn keys_hold_every_mate_and_open_ends_ignore_all_else() {
        check::<u64>();
        check::<u128>();
        check::<WideKey>();
        check::<(u128, RuleData)>();
    }
}
