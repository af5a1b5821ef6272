//! A word that the path spells: `spelling`.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::{Dfa, Form, Rule};
use crate::batch::{DEAD, UNKNOWN};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Pos, Step};
use crate::limits::Buffer;

type LetterTest<'a> = dyn Fn(usize, Pos, &mut [bool]) + Send + Sync + 'a;

pub(crate) struct Spelling<'a, F> {
    pub(crate) len: usize,
    /// Whether a cell has the letter with an index.
    pub(crate) has: F,
    /// The same for many cells. See [`Form::Letters`].
    pub(crate) test: Box<LetterTest<'a>>,
}

impl<F: Fn(usize, Pos) -> bool + Send + Sync> Rule for Spelling<'_, F> {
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
impl<F: Fn(usize, Pos) -> bool + Send + Sync> Dfa for Arc<Spelling<'_, F>> {
    #[inline(always)]
    fn step(&mut self, read: u32, Step { to, .. }: Step) -> Result<Option<u32>> {
        let next = Buffer::<Pos>::number(read as usize + 1)?;
        Ok((self.has)(read as usize, to).then_some(next))
    }

    #[inline(always)]
    fn peek(&self, read: u32, Step { to, .. }: Step) -> u32 {
        // With this bound the compiler sees that the choice below is never unknown, and keeps it free of branches.
        if read >= 1 << 31 {
            return UNKNOWN;
        }
        select_unpredictable((self.has)(read as usize, to), read + 1, DEAD)
    }

    #[inline(always)]
    fn accepts(&mut self, read: u32) -> Result<bool> {
        Ok(read as usize == self.len)
    }
}
