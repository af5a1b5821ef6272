//! Any word of a dictionary: `spelling_any`.

use std::sync::Arc;

use super::{Board, Dfa, Rule};
use crate::batch::DEAD;
use crate::error::{Error, Result};
use crate::feature::Feature;
use crate::geometry::Step;
use crate::grid::Grid;
use crate::trie::Trie;

pub(crate) struct AnyWord {
    pub(crate) trie: Arc<Trie>,
    /// The trie's number for each cell's letter.
    pub(crate) letters: Grid<u32>,
}

impl Rule for AnyWord {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
        Ok(Box::new(self))
    }

    fn feature(&self) -> Feature {
        Feature::Dictionary
    }

    fn reads_directions(&self) -> bool {
        false
    }

    fn check(&self, _: &dyn Board) -> Result<()> {
        if self.trie.has_overflowed { Err(Error::OutOfMemory { needed: 1 << 36 }) } else { Ok(()) }
    }
}

/// The state is the trie's node for the letters so far.
impl Dfa for Arc<AnyWord> {
    #[inline(always)]
    fn step(&mut self, node: u32, step: Step) -> Result<Option<u32>> {
        Ok(Some(self.peek(node, step)).filter(|&next| next != DEAD))
    }

    #[inline(always)]
    fn peek(&self, node: u32, step: Step) -> u32 {
        self.trie.child(node, *self.letters.view().at(step.to))
    }

    #[inline(always)]
    fn accepts(&mut self, node: u32) -> Result<bool> {
        Ok(self.trie.is_word(node))
    }
}
