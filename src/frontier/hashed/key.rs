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

    fn mate(&self, slot: u8) -> u8;

    /// With `FULL` for a slot the result has no meaning, but is harmless: a caller may work a key
    /// out before it knows whether to keep it.
    fn with(self, slot: u8, mate: u8) -> Self;

    /// A flag in each slot that holds the open end of a fragment, and is `FULL` in `watched`. The
    /// other slots of `watched` are 0, and `bare` is [`Key::bare`].
    fn open_ends(&self, bare: &Self, watched: &Self) -> Self;

    /// The state in which no node has an edge.
    fn bare() -> Self {
        (0..Self::SLOTS).fold(Self::default(), |key, slot| key.with(slot, slot))
    }

    /// Only a key that is paired with [`RuleData`] has any.
    fn rule_data(&mut self) -> Option<&mut RuleData> {
        None
    }

    fn holds(slots: usize, marks: u8) -> bool {
        slots <= Self::SLOTS.into() && slots + usize::from(marks) <= Self::FULL.into()
    }
}

/// Calls a generic function with the smallest key for so many slots and marks, and perhaps rule data.
/// The widest key has room for any frontier, but declines too many marks beside it.
macro_rules! with_key {
    ($slots:expr, $marks:expr, $has_rule_data:expr, $function:ident $arguments:tt) => {{
        use $crate::frontier::hashed::key::{Key, Long, RuleData, Short, ShortMarked, WideKey};
        match $has_rule_data {
            false if Short::holds($slots, $marks) => Ok($function::<Short> $arguments),
            false if ShortMarked::holds($slots, $marks) => Ok($function::<ShortMarked> $arguments),
            false if Long::holds($slots, $marks) => Ok($function::<Long> $arguments),
            false if WideKey::holds($slots, $marks) => Ok($function::<WideKey> $arguments),
            true if Short::holds($slots, $marks) => Ok($function::<(Short, RuleData)> $arguments),
            true if Long::holds($slots, $marks) => Ok($function::<(Long, RuleData)> $arguments),
            true if WideKey::holds($slots, $marks) => Ok($function::<(WideKey, RuleData)> $arguments),
            _ => Err($crate::error::Decline::TOO_MANY_LEGS),
        }
    }};
}
pub(crate) use with_key;

/// For an integer key: the bits of each slot, and the key that has each mate in every slot. Looking
/// them up makes a sweep a tenth quicker than shifting two words does.
const fn masks(bits: usize, slots: usize) -> [[u128; 32]; 2] {
    let (mut masks, full, mut at) = ([[0; 32]; 2], (1 << bits) - 1, 0);
    while at < 1 << bits {
        masks[0][at] = if at < slots { full << (bits * at) } else { 0 };
        masks[1][at] = ((1 << (bits * slots)) - 1) / full * at as u128;
        at += 1;
    }
    masks
}

macro_rules! packed_key {
    ($(#[$doc:meta])* $name:ident($word:ty), $bits:literal bits a slot, $slots:literal slots) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub(crate) struct $name($word);

        impl Key for $name {
            const SLOTS: u8 = $slots;
            const FULL: u8 = (1 << $bits) - 1;

            #[inline(always)]
            fn mate(&self, slot: u8) -> u8 {
                self.0.wrapping_shr($bits * u32::from(slot)) as u8 & Self::FULL
            }

            #[inline(always)]
            fn with(self, slot: u8, mate: u8) -> Self {
                if <$word>::BITS == 64 {
                    let change = <$word>::from(self.mate(slot) ^ mate);
                    return Self(self.0 ^ change.wrapping_shl($bits * u32::from(slot)));
                }
                let [fields, everywhere] = const { &masks($bits, $slots) };
                let [slot, mate] = [slot, mate].map(|it| usize::from(it & Self::FULL));
                Self(self.0 ^ ((self.0 ^ everywhere[mate] as $word) & fields[slot] as $word))
            }

            #[inline(always)]
            fn open_ends(&self, bare: &Self, watched: &Self) -> Self {
                let ones = const { masks($bits, $slots)[1][1] as $word };
                let (tops, rests) = (ones << ($bits - 1), (ones << ($bits - 1)) - ones);
                // This sets the top bit of each slot that is not 0: if need be, by a carry.
                let nonzero = |key: $word| ((key & rests) + rests) | key;
                Self(nonzero(self.0 ^ bare.0) & nonzero(!self.0) & tops & watched.0)
            }
        }
    };
}

packed_key!(Short(u64), 4 bits a slot, 15 slots);
packed_key!(
    /// It has fewer slots than [`Short`], but room for many marks beside them all.
    ShortMarked(u64), 5 bits a slot, 12 slots
);
packed_key!(Long(u128), 5 bits a slot, 25 slots);

/// A byte for each slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct WideKey([u8; 64]);

impl Default for WideKey {
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Key for WideKey {
    const SLOTS: u8 = 63;
    const FULL: u8 = 63;

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self.0[usize::from(slot & Self::FULL)]
    }

    #[inline(always)]
    fn with(mut self, slot: u8, mate: u8) -> Self {
        self.0[usize::from(slot & Self::FULL)] = mate;
        self
    }

    #[inline(always)]
    fn open_ends(&self, bare: &Self, watched: &Self) -> Self {
        let is_open = |slot: usize| (self.0[slot] != bare.0[slot]) & (self.0[slot] != Self::FULL);
        Self(std::array::from_fn(|slot| u8::from(is_open(slot)) & watched.0[slot]))
    }
}

impl<K: Key> Key for (K, RuleData) {
    const SLOTS: u8 = K::SLOTS;
    const FULL: u8 = K::FULL;

    #[inline(always)]
    fn mate(&self, slot: u8) -> u8 {
        self.0.mate(slot)
    }

    #[inline(always)]
    fn with(self, slot: u8, mate: u8) -> Self {
        (self.0.with(slot, mate), self.1)
    }

    #[inline(always)]
    fn open_ends(&self, bare: &Self, watched: &Self) -> Self {
        (self.0.open_ends(&bare.0, &watched.0), 0)
    }

    #[inline(always)]
    fn rule_data(&mut self) -> Option<&mut RuleData> {
        Some(&mut self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<K: Key>() {
        let bare = K::bare();
        for slot in 0..K::SLOTS {
            let watched = K::default().with(slot, K::FULL);
            for (mate, other) in (0..=K::FULL).flat_map(|a| (0..=K::FULL).map(move |b| (a, b))) {
                let key = (0..K::SLOTS).fold(bare, |key, it| key.with(it, other)).with(slot, mate);
                assert!(
                    (0..K::SLOTS).all(|it| key.mate(it) == if it == slot { mate } else { other })
                );
                let is_open = mate != slot && mate != K::FULL;
                let like = if is_open { bare.with(slot, (slot + 1) % K::SLOTS) } else { bare };
                assert!(key.open_ends(&bare, &watched) == like.open_ends(&bare, &watched));
                assert_eq!(key.open_ends(&bare, &watched) != K::default(), is_open);
            }
        }
    }

    #[test]
    fn keys_hold_every_mate_and_open_ends_ignore_all_else() {
        check::<Short>();
        check::<ShortMarked>();
        check::<Long>();
        check::<WideKey>();
        check::<(Long, RuleData)>();
    }
}
