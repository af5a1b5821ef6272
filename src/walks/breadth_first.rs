//! Shortest paths by plain offsets: a breadth-first search that carries counts.

use num_bigint::BigUint;

use super::layout::Layout;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::limits::{self, Buffer, tick};
use crate::numbers::Counts;
use crate::problem::Problem;

/// The mark of a wall. A cell that has been reached is marked with its number in the search, from 1.
const CLOSED: u32 = 0;
const UNSEEN_END: u32 = u32::MAX - 1;
const UNSEEN: u32 = u32::MAX;

pub(crate) struct BreadthFirst<'p, 'a> {
    problem: &'p Problem<'a>,
    layout: Layout<'p, 'a>,
}

impl<'p, 'a> BreadthFirst<'p, 'a> {
    pub(crate) const FEATURES: Features = set_of!(Length, Shortest; Features::CELLS);

    pub(crate) fn of(problem: &'p Problem<'a>) -> Option<Self> {
        let suits = problem.has(Feature::Shortest) && problem.lengths().min() == 0;
        let layout = suits.then(|| Layout::of(problem))??;
        (layout.len + 2 * layout.reach < UNSEEN_END as usize).then_some(Self { problem, layout })
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let cells = self.layout.len as f64;
        Estimate::new(500.0 + cells * (4.0 + 3.0 * self.layout.offsets.len() as f64))
            .with_memory(4.0 * cells)
            .with_method("a breadth-first flood")
    }

    pub(crate) fn total(&self, context: &Context<'_>) -> Result<BigUint> {
        let (layout, spec) = (&self.layout, self.problem.spec());
        let mut marks = Buffer::filled(layout.len + 2 * layout.reach, CLOSED)?;
        let cells = &mut marks[layout.reach..];
        layout.write(
            cells,
            |first, flags| spec.terrain.passable(first, flags),
            |_, open| if open { UNSEEN } else { CLOSED },
        )?;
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

        let shifts: Vec<isize> =
            layout.offsets.iter().map(|&offset| layout.distance(offset)).collect();
        let mut steps_left = self.problem.lengths().limit();
        while search.ends.is_empty() && !layer.0.is_empty() && steps_left > 0 {
            steps_left -= 1;
            search.first_number += layer.0.len() as u32;
            limits::report(f64::from(search.first_number) / layout.len as f64);
            next.0.clear();
            next.1.resize(0)?;
            for (index, &cell) in layer.0.iter().enumerate() {
                let count = layer.1.words(index);
                tick(1 + shifts.len() * count.len())?;
                for &shift in &shifts {
                    if let Some(slot) =
                        search.slot((cell as usize).wrapping_add_signed(shift), &mut next)?
                    {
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
