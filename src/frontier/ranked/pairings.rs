//! The ways to join points on a line in pairs without crossings, and how a step changes them.
//!
//! A pairing is a Dyck word, of balanced brackets, held as bits from the lowest up, with 1 for `(`. Its
//! rank is its place among the words of its length, in numerical order.

use crate::error::Result;
use crate::frontier::combinatorics::catalan;
use crate::limits::{Buffer, tick};

/// What an edge between two neighbouring points does to ranks. The *small* pairings lack those two
/// points, and the *large* ones have them.
pub(super) struct Splice {
    pub(super) small: usize,
    pub(super) large: usize,
    /// From small to large: the two points appear as a new arc.
    pub(super) open: Buffer<(u32, u32)>,
    /// From large to small: the two points vanish and their partners pair up. A pairing in which
    /// they are each other's partners is left out, as it would close a loop.
    pub(super) join: Buffer<(u32, u32)>,
}

/// Every [`Splice`] for pairings of up to some number of arcs.
pub(super) struct Splices(Vec<Splice>);

impl Splices {
    pub(super) fn new(most_arcs: usize) -> Result<Self> {
        let (mut splices, mut small) = (Vec::new(), Buffer::filled(1, 0)?);
        for arcs in 1..=most_arcs {
            let large = grown(&small)?;
            for point in 0..2 * arcs - 1 {
                splices.push(Splice::new(&small, &large, point)?);
            }
            small = large;
        }
        Ok(Self(splices))
    }

    /// The memory that [`new`](Self::new) takes.
    pub(super) fn bytes(most_arcs: usize) -> f64 {
        let entries = (1..=most_arcs).map(|arcs| (2 * arcs) as f64 * catalan(arcs));
        entries.sum::<f64>() * size_of::<(u32, u32)>() as f64
    }

    /// The splice that has `before` points to its left, in small pairings of `arcs` arcs.
    #[inline]
    pub(super) fn at(&self, arcs: usize, before: usize) -> &Splice {
        &self.0[arcs * arcs + before]
    }
}

impl Splice {
    fn new(small: &[u32], large: &[u32], point: usize) -> Result<Self> {
        let mut open = Buffer::with_capacity(small.len())?;
        let mut join = Buffer::with_capacity(large.len() - small.len())?;
        for (rank, &word) in (0..).zip(large) {
            tick(16)?;
            let pair = (word >> point & 1, word >> (point + 1) & 1);
            let joined = match pair {
                (1, 1) => word ^ 1 << partner(word, point + 1),
                (0, 0) => word ^ 1 << partner(word, point),
                _ => word,
            };
            let rest = joined & ((1 << point) - 1) | joined >> point >> 2 << point;
            let rest = small.partition_point(|&other| other < rest) as u32;
            match pair {
                (1, 0) => open.push((rest, rank))?,
                _ => join.push((rank, rest))?,
            }
        }
        Ok(Self { small: small.len(), large: large.len(), open, join })
    }
}

/// The point at the other end of an arc.
fn partner(word: u32, mut point: usize) -> usize {
    let bracket = word >> point & 1;
    let mut depth = 1;
    while depth > 0 {
        point = if bracket == 1 { point + 1 } else { point - 1 };
        depth += if word >> point & 1 == bracket { 1 } else { -1 };
    }
    point
}

/// The pairings with one more arc than the `small` ones, in order of rank. Each has a `()` somewhere.
fn grown(small: &[u32]) -> Result<Buffer<u32>> {
    let with_arc = |word: u32, at: u32| (word >> at << 2 | 1) << at | word & ((1 << at) - 1);
    // The first `()` comes among the leading `(`, so this makes each word once.
    let each = |&word: &u32| (0..=word.trailing_ones()).map(move |at| with_arc(word, at));
    let mut large = Buffer::collect(small.iter().flat_map(each))?;
    large.sort_unstable();
    Ok(large)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(arcs: usize) -> Buffer<u32> {
        (0..arcs).fold(Buffer::filled(1, 0).unwrap(), |small, _| grown(&small).unwrap())
    }

    fn partners(word: u32, arcs: usize) -> Vec<usize> {
        (0..2 * arcs).map(|point| partner(word, point)).collect()
    }

    #[test]
    fn words_are_sorted_and_counted_by_catalan() {
        for (arcs, count) in [1, 1, 2, 5, 14, 42, 132, 429].into_iter().enumerate() {
            let words = words(arcs);
            assert_eq!((words.len(), catalan(arcs)), (count, count as f64));
            assert!(words.is_sorted_by(|a, b| a < b));
        }
        assert_eq!(catalan(19), 1_767_263_190.0);
    }

    #[test]
    fn splices_agree_with_rewiring_the_partners() {
        let splices = Splices::new(6).unwrap();
        for (arcs, at) in (0..6).flat_map(|arcs| (0..=2 * arcs).map(move |at| (arcs, at))) {
            let [small, large] = [arcs, arcs + 1].map(words);
            let splice = splices.at(arcs, at);
            assert_eq!(splice.open.len() + splice.join.len(), large.len());
            let opens = splice.open.iter().map(|&(from, to)| (to, from, true));
            let joins = splice.join.iter().map(|&(from, to)| (from, to, false));
            for (large_rank, small_rank, is_arc) in opens.chain(joins) {
                let mut mate = partners(large[large_rank as usize], arcs + 1);
                let (left, right) = (mate[at], mate[at + 1]);
                assert_eq!(left == at + 1, is_arc);
                (mate[left], mate[right]) = (right, left);
                mate.drain(at..at + 2);
                mate.iter_mut().filter(|p| **p > at).for_each(|p| *p -= 2);
                assert_eq!(mate, partners(small[small_rank as usize], arcs));
            }
        }
    }
}
