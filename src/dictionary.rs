//! Words, and lists of them.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use crate::trie::{Trie, TrieBuilder};

/// A word of `T`s: any iterable of them, or for `char` also a string.
///
/// `Kind` only tells those two apart, and is inferred.
pub trait Word<T, Kind> {
    /// Its letters in order.
    fn into_letters(self) -> Vec<T>;
}

/// The kinds of [`Word`].
#[derive(Debug)]
pub enum Iterable {}
#[derive(Debug)]
pub enum Text {}

impl<T, I: IntoIterator<Item = T>> Word<T, Iterable> for I {
    fn into_letters(self) -> Vec<T> {
        Vec::from_iter(self)
    }
}

impl<S: AsRef<str>> Word<char, Text> for S {
    fn into_letters(self) -> Vec<char> {
        self.as_ref().chars().collect()
    }
}

/// A set of words, for [`Query::spelling_any`](crate::Query::spelling_any). Make one to use the same words
/// on many grids: clones share them.
///
/// It converts from any list of strings, and is collected from words of any other letters.
///
/// ```
/// use gridpaths::{Dictionary, Grid, Orthogonal};
///
/// let runs = Dictionary::from_iter([vec![1, 2, 3], vec![3, 4]]);
/// for (digits, traces) in [("12\n43", 2), ("123\n234", 5)] {
///     let grid = Grid::parse_digits(digits)?;
///     assert_eq!(grid.paths(Orthogonal).spelling_any(&runs).count_as::<u32>()?, traces);
/// }
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct Dictionary<T> {
    /// The number by which the trie knows each letter.
    letters: Arc<hashbrown::HashMap<T, u32, foldhash::fast::FixedState>>,
    pub(crate) trie: Arc<Trie>,
}

impl<T: Eq + Hash> Dictionary<T> {
    fn of<W>(words: impl IntoIterator<Item = W>, spell: impl Fn(W, &mut dyn FnMut(T))) -> Self {
        let (mut letters, mut trie) = (hashbrown::HashMap::default(), TrieBuilder::new());
        for word in words {
            spell(word, &mut |letter| {
                let next = letters.len() as u32;
                trie.push(*letters.entry(letter).or_insert(next));
            });
            trie.end_word();
        }
        Self { trie: Arc::new(trie.finish(letters.len())), letters: Arc::new(letters) }
    }

    /// The trie's number for a letter. One that no word has gets a number of its own.
    pub(crate) fn number(&self, letter: &T) -> u32 {
        self.letters.get(letter).map_or(self.letters.len() as u32, |&number| number)
    }
}

impl<T: Eq + Hash, W: IntoIterator<Item = T>> FromIterator<W> for Dictionary<T> {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        Self::of(words, |word, push| word.into_iter().for_each(push))
    }
}

impl<I: IntoIterator<Item: AsRef<str>>> From<I> for Dictionary<char> {
    fn from(words: I) -> Self {
        Self::of(words, |word, push| word.as_ref().chars().for_each(push))
    }
}

impl<T> From<&Self> for Dictionary<T> {
    fn from(dictionary: &Self) -> Self {
        dictionary.clone()
    }
}

impl<T> Clone for Dictionary<T> {
    fn clone(&self) -> Self {
        Self { letters: Arc::clone(&self.letters), trie: Arc::clone(&self.trie) }
    }
}

impl<T> fmt::Debug for Dictionary<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dictionary").field("letters", &self.letters.len()).finish_non_exhaustive()
    }
}
