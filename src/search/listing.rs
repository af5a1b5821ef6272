//! The paths in dictionary order. For distinct words, the first path that spells each.

use std::sync::Arc;

use super::model::Model;
use super::walker::Walker;
use crate::counter::Listing;
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::problem::{Alphabet, Spec};

pub(super) fn paths_of<'a>(model: &Arc<Model<'a>>) -> Result<Box<dyn Listing + 'a>> {
    let walker = Walker::new(model)?;
    Ok(match &model.rest {
        Some((spec, _)) => Distinct::if_wanted(walker, spec),
        None => Box::new(walker),
    })
}

impl Listing for Walker<'_> {
    fn advance(&mut self) -> Result<bool> {
        Walker::advance(self)
    }

    fn path(&self) -> &[Pos] {
        &self.path.cells
    }
}

/// Leaves out the paths that spell the word of an earlier one.
pub(super) struct Distinct<'a, L> {
    paths: L,
    alphabet: Alphabet<'a>,
    /// The trie of the words so far: each node is its parent and its letter, and the root is `u32::MAX`.
    trie: Interner<(u32, u32)>,
    is_word: Buffer<bool>,
    /// The last path, with the trie's node at each cell, as the next mostly begins alike.
    spelt: Buffer<(Pos, u32)>,
}

impl<'a, L: Listing + 'a> Distinct<'a, L> {
    pub(super) fn if_wanted(paths: L, spec: &Spec<'a>) -> Box<dyn Listing + 'a> {
        let Some(alphabet) = spec.alphabet.as_ref().map(|it| it()) else { return Box::new(paths) };
        let (trie, is_word, spelt) = (Interner::new(), Buffer::new(), Buffer::new());
        Box::new(Self { paths, alphabet, trie, is_word, spelt })
    }
}

impl<L: Listing> Listing for Distinct<'_, L> {
    fn advance(&mut self) -> Result<bool> {
        while self.paths.advance()? {
            let path = self.paths.path();
            let shared =
                self.spelt.iter().zip(path).take_while(|(spelt, pos)| spelt.0 == **pos).count();
            self.spelt.truncate(shared);
            let mut node = self.spelt.last().map_or(u32::MAX, |last| last.1);
            for &pos in &path[shared..] {
                (node, _) = self.trie.intern((node, (self.alphabet)(pos)?))?;
                self.spelt.push((pos, node))?;
            }
            self.is_word.extend_to(self.trie.keys().len(), false)?;
            if !std::mem::replace(&mut self.is_word[node as usize], true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn path(&self) -> &[Pos] {
        self.paths.path()
    }
}
