//! The paths in dictionary order. For distinct words, the first path that spells each.

use std::sync::Arc;

use super::model::Model;
use super::walker::Walker;
use crate::counter::Listing;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::Alphabet;

pub(super) struct Paths<'a> {
    walker: Walker<'a>,
    /// `None` unless words are wanted, and two paths may spell the same one.
    alphabet: Option<Alphabet<'a>>,
    /// The trie of the words so far: each node is its parent and its letter, and the root is `u32::MAX`.
    trie: Interner<(u32, u32)>,
    is_word: Buffer<bool>,
    /// The trie's nodes for the last path, as the next mostly begins alike.
    spelt: Buffer<u32>,
}

impl<'a> Paths<'a> {
    pub(super) fn of(model: &Arc<Model<'a>>) -> Result<Box<dyn Listing + 'a>> {
        Ok(Box::new(Self {
            walker: Walker::new(model)?,
            alphabet: model.rest.as_ref().and_then(|(spec, _)| Some(spec.alphabet.as_ref()?())),
            trie: Interner::new(),
            is_word: Buffer::new(),
            spelt: Buffer::new(),
        }))
    }

    /// Whether the walker's path is no repeat of a word.
    fn is_new(&mut self) -> Result<bool> {
        let Some(alphabet) = &mut self.alphabet else { return Ok(true) };
        let path = &mut self.walker.path;
        self.spelt.truncate(std::mem::replace(&mut path.unchanged, path.nodes.len()));
        let mut node = self.spelt.last().copied().unwrap_or(u32::MAX);
        for &pos in &path.cells[self.spelt.len()..] {
            (node, _) = self.trie.intern((node, alphabet(pos)?))?;
            self.spelt.push(node)?;
        }
        self.is_word.resize(self.trie.keys().len(), false)?;
        Ok(!std::mem::replace(&mut self.is_word[node as usize], true))
    }
}

impl Listing for Paths<'_> {
    fn advance(&mut self) -> Result<bool> {
        while self.walker.advance()? {
            if self.is_new()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn path(&self) -> &[Pos] {
        &self.walker.path.cells
    }
}
