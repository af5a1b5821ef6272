//! A word that the path spells: `spelling`.

use std::sync::Arc;

use super::{Dfa, Form, Rule};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::Buffer;

/// See [`Form::Letters`].
pub(crate) type LetterTest<'a> = Box<dyn Fn(usize, Pos, &mut [bool]) + Send + Sync + 'a>;

pub(crate) struct Word<'a> {
    pub(crate) len: usize,
    pub(crate) test: LetterTest<'a>,
}

impl Rule for Word<'_> {
    fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>>
    where
        Self: 'r,
    {
        Ok(Box::new(self))
    }

    fn form(&self) -> Option<Form<'_>> {
        Some(Form::Letters(&*self.test))
    }

    fn feature(&self) -> Feature {
        Feature::Word
    }
}

/// The state is the number of letters read.
impl Dfa for Arc<Word<'_>> {
    fn step(&mut self, read: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let (read, mut matches) = (read as usize, [(read as usize) < self.len]);
        if matches[0] {
            (self.test)(read, to, &mut matches);
        }
        matches[0].then(|| Buffer::<Pos>::number(read + 1)).transpose()
    }

    fn accepts(&mut self, read: u32) -> Result<bool> {
        Ok(read as usize == self.len)
    }
}
