//! A list that is given in any order, and read as a sorted set.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// It reads as a sorted slice with no repeats. Sorting waits for the first read, so adding items one
/// by one stays cheap. Clones share the items.
#[derive(Clone, Debug)]
pub(crate) struct SortedList<T>(Arc<Items<T>>);

#[derive(Clone, Debug)]
struct Items<T> {
    given: Vec<T>,
    /// It holds `None` if they were given in order.
    sorted: OnceLock<Option<Vec<T>>>,
}

impl<T> Default for SortedList<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T> FromIterator<T> for SortedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(Arc::new(Items { given: Vec::from_iter(items), sorted: OnceLock::new() }))
    }
}

impl<T: Clone> SortedList<T> {
    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = T>) {
        let items = Arc::make_mut(&mut self.0);
        items.given.extend(more);
        items.sorted.take();
    }

    /// Keeps what `change` makes of each item, if anything.
    pub(crate) fn filter_map(&mut self, change: impl Fn(T) -> Option<T>) {
        *self = self.0.given.iter().cloned().filter_map(change).collect();
    }
}

impl<K: Ord + Copy, V: Ord + Clone> SortedList<(K, V)> {
    /// The values that come with `key`.
    #[inline]
    pub(crate) fn values_of(&self, key: K) -> impl Iterator<Item = &V> {
        let from_key = &self[self.partition_point(|entry| entry.0 < key)..];
        from_key.iter().take_while(move |entry| entry.0 == key).map(|entry| &entry.1)
    }
}

impl<T: Ord + Clone> Deref for SortedList<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let Items { given, sorted } = &*self.0;
        let sort = || {
            let mut items = given.clone();
            items.sort_unstable();
            items.dedup();
            items
        };
        let sorted = sorted.get_or_init(|| (!given.is_sorted_by(|a, b| a < b)).then(sort));
        sorted.as_ref().unwrap_or(given)
    }
}
