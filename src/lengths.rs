//! Ranges of lengths.

use std::ops::{
    Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};

/// A range of lengths. A `u64`, or any range of them, converts into one. So does a reference to a `usize`,
/// or to a range of those: `.cells(&word.len())`.
///
/// ```
/// use gridpaths::Lengths;
///
/// assert_eq!(Lengths::from(2..5).max(), Some(4));
/// assert!(Lengths::from(7..).contains(u64::MAX));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths {
    min: u64,
    max: Option<u64>,
}

impl Lengths {
    pub(crate) const ANY: Self = Self { min: 0, max: None };
    pub(crate) const NONE: Self = Self { min: 1, max: Some(0) };

    fn new(min: u64, max: Option<u64>) -> Self {
        if max.is_some_and(|max| max < min) { Self::NONE } else { Self { min, max } }
    }

    /// The least length.
    #[must_use]
    pub fn min(self) -> u64 {
        self.min
    }

    /// The greatest length, if there is one. It is less than the least if the range is empty.
    #[must_use]
    pub fn max(self) -> Option<u64> {
        self.max
    }

    /// Whether `length` is in the range.
    #[must_use]
    pub fn contains(self, length: u64) -> bool {
        self.min <= length && length <= self.limit()
    }

    /// Whether a length that may be beyond any `u64` is in the range.
    pub(crate) fn holds(self, length: u128) -> bool {
        u64::try_from(length).map_or(self.max.is_none(), |length| self.contains(length))
    }

    /// The greatest length, or one that no loop reaches.
    pub(crate) fn limit(self) -> u64 {
        self.max.unwrap_or(u64::MAX)
    }

    /// The length, if there is just one.
    pub(crate) fn exact(self) -> Option<u64> {
        self.max.filter(|&max| max == self.min)
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// What to remember of a count that only rises and must end in the range. It is `None` once the
    /// count is too great, and stays at the least if there is no greatest.
    pub(crate) fn tally(self, count: u64) -> Option<u64> {
        match self.max {
            Some(max) => (count <= max).then_some(count),
            None => Some(count.min(self.min)),
        }
    }

    /// The same for a count that is known to be at most `most`: it has no greatest, if that cannot be passed.
    pub(crate) fn given(self, most: u128) -> Self {
        Self { max: self.max.filter(|&max| u128::from(max) < most || self.is_empty()), ..self }
    }

    /// The lengths in both ranges.
    pub(crate) fn and(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self::new(self.min.max(other.min), self.max.into_iter().chain(other.max).min())
    }

    /// Each length with `more` added. The sums saturate.
    pub(crate) fn plus(self, more: u64) -> Self {
        Self::new(self.min.saturating_add(more), self.max.map(|max| max.saturating_add(more)))
    }

    /// The lengths that `fewer` can be taken from, with it taken.
    pub(crate) fn minus(self, fewer: u64) -> Self {
        match self.max {
            Some(max) if max < fewer => Self::NONE,
            max => Self::new(self.min.saturating_sub(fewer), max.map(|max| max - fewer)),
        }
    }
}

impl From<u64> for Lengths {
    fn from(length: u64) -> Self {
        Self::new(length, Some(length))
    }
}

impl From<RangeInclusive<u64>> for Lengths {
    fn from(range: RangeInclusive<u64>) -> Self {
        if range.is_empty() { Self::NONE } else { Self::new(*range.start(), Some(*range.end())) }
    }
}

impl From<Range<u64>> for Lengths {
    fn from(range: Range<u64>) -> Self {
        range.end.checked_sub(1).map_or(Self::NONE, |max| Self::new(range.start, Some(max)))
    }
}

impl From<RangeFrom<u64>> for Lengths {
    fn from(range: RangeFrom<u64>) -> Self {
        Self::new(range.start, None)
    }
}

impl From<RangeTo<u64>> for Lengths {
    fn from(range: RangeTo<u64>) -> Self {
        Self::from(0..range.end)
    }
}

impl From<RangeToInclusive<u64>> for Lengths {
    fn from(range: RangeToInclusive<u64>) -> Self {
        Self::from(0..=range.end)
    }
}

/// A `usize` is taken by reference. If it were taken by value too, a literal such as `1 << 60` would have two
/// types to choose from, and the compiler would make it an `i32`.
impl From<&usize> for Lengths {
    fn from(&length: &usize) -> Self {
        Self::from(length as u64)
    }
}

macro_rules! from_ranges_of_usize {
    ($($range:ident),*) => {$(
        impl From<&$range<usize>> for Lengths {
            fn from(range: &$range<usize>) -> Self {
                let least = if let Bound::Included(&least) = range.start_bound() { least as u64 } else { 0 };
                match range.end_bound() {
                    Bound::Included(&most) => Self::from(least..=most as u64),
                    Bound::Excluded(&end) => Self::from(least..end as u64),
                    Bound::Unbounded => Self::from(least..),
                }
            }
        }
    )*};
}

from_ranges_of_usize!(Range, RangeInclusive, RangeFrom, RangeTo, RangeToInclusive);

impl From<RangeFull> for Lengths {
    fn from(_: RangeFull) -> Self {
        Self::ANY
    }
}
