//! Showing steps to the user's closures, and asking the user's moves.

use std::sync::Arc;

use crate::automaton::Cell;
use crate::batch::{
    Batch, Exit, Exits, Node, Run, StepFn, StepTest, are_all_set, bits_of, members,
};
use crate::error::{Error, Result};
use crate::geometry::{Offset, Pos, Step};
use crate::grid::View;
use crate::moves::{Moves, Origin};
use crate::problem::MoveSet;

/// The cell that a step leaves, and the one that it enters.
#[inline(always)]
pub(super) fn cells_of<T>(grid: View<'_, T>, step: Step) -> [Cell<'_, T>; 2] {
    let cell = |pos: Pos, direction| Cell::new(pos, grid.at(pos), direction);
    [cell(step.from, None), cell(step.to, step.direction)]
}

/// Fails if `step` has no one direction, and `rule` asks for it when it is shown the cell entered.
#[inline(always)]
pub(super) fn check_direction<T>(
    step: Step,
    entered: Cell<'_, T>,
    rule: impl FnOnce(Cell<'_, T>),
) -> Result<()> {
    if step.is_ambiguous && entered.is_direction_used_by(rule) {
        return Err(Error::AmbiguousDirection { from: step.from, to: step.to });
    }
    Ok(())
}

/// Moves that vary by cell, as [`Moves`] gives them.
pub(super) fn by_trait<'a, T: Sync>(grid: View<'a, T>, moves: impl Moves<T> + 'a) -> MoveSet<'a> {
    MoveSet::Varying(Arc::new(move |sources, target, offsets, exits| {
        for (source, &Node { pos, .. }) in sources.iter().enumerate() {
            let origin = Origin { pos, value: grid.at(pos), target };
            offsets.clear();
            moves.offsets(&origin, offsets);
            let room = exits.room(offsets.len())?;
            room.iter_mut()
                .zip(&*offsets)
                .for_each(|(exit, &it)| *exit = Exit::by(source, pos, it));
            moves.replace_by_directions(&origin, offsets);
            room.iter_mut().zip(&*offsets).for_each(|(exit, &it)| exit.direction = it);
            exits.keep(offsets.len());
        }
        Ok(())
    }))
}

/// The same, as a closure gives them.
pub(super) fn by_closure<'a, T: Sync, I: IntoIterator<Item: Into<Offset>>>(
    grid: View<'a, T>,
    offsets: impl Fn(&Origin<'_, T>) -> I + Send + Sync + 'a,
) -> MoveSet<'a> {
    MoveSet::Varying(Arc::new(move |sources, target, _, exits| {
        let grid = grid;
        exits.append(|list| {
            for (source, &Node { pos, .. }) in sources.iter().enumerate() {
                for offset in offsets(&Origin { pos, value: grid.at(pos), target }) {
                    list.push(Exit::by(source, pos, offset.into()));
                }
            }
        })
    }))
}

/// A closure on the cells of a step, as one on the step.
#[inline(always)]
pub(super) fn on_steps<T, V>(
    grid: View<'_, T>,
    closure: impl Fn(Cell<'_, T>, Cell<'_, T>) -> V,
) -> impl Fn(Step) -> V {
    #[inline(always)]
    move |step| {
        let [from, to] = cells_of(grid, step);
        closure(from, to)
    }
}

/// The same, for a closure that is worth a loop over the values of a row, which can run on vectors.
pub(super) struct OnRows<'a, T, F>(pub(super) View<'a, T>, pub(super) F);

impl<T, F> OnRows<'_, T, F> {
    /// Sets the `values` of a run whose bits are among the `gates`, or with none all.
    #[inline(always)]
    fn fill<V>(&self, run: Run, gates: Option<u64>, values: &mut [V])
    where
        F: Fn(Cell<'_, T>, Cell<'_, T>) -> V,
    {
        let (&Self(grid, ref closure), first, len) = (self, run.first, values.len());
        let rows = (!run.goes_down).then(|| grid.run(first.from, len).zip(grid.run(first.to, len)));
        let Some((sources, targets)) = rows.flatten() else {
            return each_of(gates, len, |at| values[at] = on_steps(grid, closure)(run.step(at)));
        };
        each_of(gates, len, |at| {
            let Step { from, to, direction, .. } = Run { first, goes_down: false }.step(at);
            values[at] = closure(
                Cell::new(from, &sources[at], None),
                Cell::new(to, &targets[at], direction),
            );
        });
    }
}

impl<T, V, F: Fn(Cell<'_, T>, Cell<'_, T>) -> V> StepFn<V> for OnRows<'_, T, F> {
    fn of(&self, step: Step) -> V {
        on_steps(self.0, &self.1)(step)
    }

    fn of_run(&self, run: Run, gates: &[bool], values: &mut [V]) {
        if are_all_set(gates) {
            return self.fill(run, None, values);
        }
        for (chunk, (gates, values)) in gates.chunks(64).zip(values.chunks_mut(64)).enumerate() {
            self.fill(run.from(64 * chunk), Some(bits_of(gates)), values);
        }
    }

    fn of_batch(&self, batch: Batch<'_>, values: &mut [V]) {
        on_steps(self.0, &self.1).of_batch(batch, values);
    }
}

impl<T: Sync, F: Fn(Cell<'_, T>, Cell<'_, T>) -> bool + Send + Sync> StepTest for OnRows<'_, T, F> {
    fn test_row(&self, first: Step, flags: &mut [bool]) {
        let run = Run { first, goes_down: false };
        match flags {
            [flag] => *flag = *flag && self.of(first),
            _ if are_all_set(flags) => self.fill(run, None, flags),
            _ => (0..)
                .step_by(64)
                .zip(flags.chunks_mut(64))
                .for_each(|(at, flags)| self.fill(run.from(at), Some(bits_of(flags)), flags)),
        }
    }

    fn retain(&self, sources: &[Node], exits: &mut Exits) {
        let test = on_steps(self.0, &self.1);
        exits.retain(|exit| test(exit.step(sources)));
    }
}

/// Shows `visit` the place of each bit of a set, or with none each number below `len`. Walls are as good as
/// random, so they are not branched on.
#[inline(always)]
fn each_of(set: Option<u64>, len: usize, visit: impl FnMut(usize)) {
    match set {
        Some(set) => members(set).for_each(visit),
        None => (0..len).for_each(visit),
    }
}
