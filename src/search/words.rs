//! Remembering the words that paths have spelt.

use super::space::Space;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::Alphabet;

/// A trie of the words seen so far.
pub(super) struct SeenWords<'a> {
    alphabet: Alphabet<'a>,
    /// Each node of the trie, as its parent and its letter. The root is the parent `u32::MAX`.
    branches: Interner<(u32, u32)>,
    is_word: Buffer<bool>,
    /// The cells of the last path, with their nodes: the next path mostly begins alike.
    trail: Buffer<(Pos, u32)>,
}

impl<'a> SeenWords<'a> {
    /// `None` unless words are wanted, and two of the space's paths may spell the same one.
    pub(super) fn of(space: &Space<'a>) -> Option<Self> {
        let alphabet = space.rules.as_ref()?.alphabet.as_ref()?();
        Some(Self {
            alphabet,
            branches: Interner::new(),
            is_word: Buffer::new(),
            trail: Buffer::new(),
        })
    }

    /// Whether `path` spells a new word.
    pub(super) fn insert(&mut self, path: &[Pos]) -> Result<bool> {
        let shared =
            self.trail.iter().zip(path).take_while(|((known, _), pos)| known == *pos).count();
        self.trail.truncate(shared);
        let mut node = self.trail.last().map_or(u32::MAX, |&(_, node)| node);
        for &pos in &path[shared..] {
            (node, _) = self.branches.intern((node, (self.alphabet)(pos)?))?;
            self.trail.push((pos, node))?;
        }
        self.is_word.resize(self.branches.keys().len(), false)?;
        Ok(!std::mem::replace(&mut self.is_word[node as usize], true))
    }
}
