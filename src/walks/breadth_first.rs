//! Shortest paths by plain offsets: a breadth-first search that carries counts.
//!
//! It keeps only two layers of cells and counts, where [`breadth_first`](crate::graph::breadth_first)
//! keeps every node. The best-first search and its graph take over twenty times as long.

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED};
use super::layout::Layout;
use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::limits::{self, Buffer, tick};
use crate::numbers::Counts;
use crate::problem::Problem;

/// The mark of a wall. A cell that has been reached is marked with its number in the search, from 1.
const CLOSED: u32 = 0;
const UNSEEN_END: u32 = u32::MAX - 1;
const UNSEEN: u32 = u32::MAX;

pub(super) struct BreadthFirst;

fn layout<'p, 'a>(problem: &'p Problem<'a>) -> Result<Layout<'p, 'a>, Decline> {
    let suits = problem.has(Feature::Shortest) && problem.lengths().min() == 0;
    let layout = suits.then(|| Layout::of(problem)).flatten();
    layout.filter(|it| it.len + 2 * it.reach < UNSEEN_END as usize).ok_or(UNSUITED)
}

impl Counter for BreadthFirst {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Shortest; Features::CELLS)
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        let Layout { len, offsets, .. } = layout(problem)?;
        Ok(Estimate::new(500.0 + len as f64 * (4.0 + 3.0 * offsets.len() as f64))
            .with_memory(4.0 * len as f64)
            .with_method("a breadth-first flood"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (layout, spec) = (layout(problem)?, problem.spec());
        let mut marks = Buffer::filled(layout.len + 2 * layout.reach, CLOSED)?;
        let cells = &mut marks[layout.reach..];
        let mark = |is_open| if is_open { UNSEEN } else { CLOSED };
        layout.write(cells, |first, flags| spec.terrain.passable(first, flags), mark)?;
        layout.each_in(&spec.ends, |_, index| {
            cells[index] = UNSEEN_END;
            Ok(())
        })?;

        let new_layer =
            || Counts::new(0, context.modulus()).map(|counts| (Buffer::<u32>::new(), counts));
        let (mut layer, mut next) = (new_layer()?, new_layer()?);
        let mut search = Search { marks: &mut marks, first_number: 1, ends: Buffer::new() };
        layout.each_in(&spec.starts, |_, index| {
            let slot = search.slot(layout.reach + index, &mut layer)?;
            slot.map_or(Ok(()), |slot| layer.1.add_one(slot))
        })?;

        let shifts = Vec::from_iter(layout.offsets.iter().map(|&offset| layout.distance(offset)));
        let mut steps_left = problem.lengths().limit();
        while search.ends.is_empty() && !layer.0.is_empty() && steps_left > 0 {
            steps_left -= 1;
            search.first_number += layer.0.len() as u32;
            limits::report(f64::from(search.first_number) / layout.len as f64);
            next.0.clear();
            next.1.resize(0)?;
            for (index, &cell) in layer.0.iter().enumerate() {
                let count = layer.1.words(index);
                tick(1 + shifts.len() * count.len())?;
                for to in shifts.iter().map(|&shift| (cell as usize).wrapping_add_signed(shift)) {
                    if let Some(slot) = search.slot(to, &mut next)? {
                        next.1.add(slot, count)?;
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
        }
        let mut total = Counts::new(1, context.modulus())?;
        search.ends.iter().try_for_each(|&slot| total.add(0, layer.1.words(slot)))?;
        Ok(total.get(0))
    }
}

struct Search<'m> {
    marks: &'m mut [u32],
    /// The number of the first cell of the layer that is being made.
    first_number: u32,
    /// The places in that layer of its ends.
    ends: Buffer<usize>,
}

impl Search<'_> {
    /// The place of `cell` in the layer being made, unless it is a wall or was reached sooner.
    #[inline(always)]
    fn slot(
        &mut self,
        cell: usize,
        (cells, counts): &mut (Buffer<u32>, Counts),
    ) -> Result<Option<usize>> {
        let mark = &mut self.marks[cell];
        if *mark >= UNSEEN_END {
            if *mark == UNSEEN_END {
                self.ends.push(cells.len())?;
            }
            *mark = self.first_number + cells.len() as u32;
            cells.push(cell as u32)?;
            counts.push_zero()?;
        }
        Ok(mark.checked_sub(self.first_number).map(|slot| slot as usize))
    }
}
