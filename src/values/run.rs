//! Taking a run of steps over a table that has one slot for each cell.

use crate::kernels::vectorised;
use crate::rules::Way;

/// For each step of a way, shows `merge` the value of the slot that it leaves, its item of `steps` and the slot
/// that it enters. If the way runs along its own cells, walks go on.
#[inline(always)]
pub(crate) fn merge_run<V: Clone, S>(
    slots: &mut [V],
    Way { from, to, gates, .. }: Way<'_>,
    steps: impl DoubleEndedIterator<Item = S> + ExactSizeIterator,
    merge: impl Fn(V, S, &mut V),
) {
    let len = gates.len();
    if let Ok([terms, sums]) = slots.get_disjoint_mut([from..from + len, to..to + len]) {
        let all = sums.iter_mut().zip(&*terms).zip(steps);
        return vectorised(
            #[inline(always)]
            || all.for_each(|((sum, term), step)| merge(term.clone(), step, sum)),
        );
    }
    // From one cell to the next, the value stays in a register.
    let pass = |term: V, (sum, step): (&mut V, S)| {
        merge(term, step, sum);
        sum.clone()
    };
    if to == from + 1 {
        let first = slots[from].clone();
        slots[to..][..len].iter_mut().zip(steps).fold(first, pass);
    } else if from == to + 1 {
        let last = slots[to + len].clone();
        slots[to..][..len].iter_mut().zip(steps).rev().fold(last, pass);
    } else {
        let take =
            |(at, step): (usize, S)| merge(slots[from + at].clone(), step, &mut slots[to + at]);
        if to < from {
            (0..len).zip(steps).rev().for_each(take)
        } else {
            (0..len).zip(steps).for_each(take)
        }
    }
}
