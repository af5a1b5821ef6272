//! Self-avoiding paths and cycles on a narrow strip of any length, by a transfer matrix.
//!
//! **When.** The board is open and a few cells across, the moves are offsets that go both ways, and
//! starts, ends, avoided cells and cells to visit are lists; starts and ends may also be free.
//!
//! **Why it is right.** Away from the strip's two ends and from any listed cell, every column takes
//! the hashed frontier from one layer to the next by the same matrix. So the sweep runs on a
//! miniature with those stretches cut out, and applies a power of the matrix at each cut. By the
//! Cayley–Hamilton theorem, any count that depends linearly on that power obeys a recurrence in the
//! exponent, whose order is at most the number of states; twice that many terms give any other.
//!
//! **Cost.** With `n` states, which is about `3^w` on an orthogonal strip `w` cells across: `n²·w`
//! for the terms, and a logarithm of the length for the jump. Each cut but the last needs a jump for
//! every state. Exact counts also cost their own size.

mod miniature;
mod transfer;
mod vector;

use num_bigint::BigUint;

use crate::arith::nth_term_cost;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::frontier::hashed::{self, CLOSED, Forecast, Levels};
use crate::limits;
use crate::problem::Problem;
use miniature::Miniature;
use transfer::{Renaming, SparseProduct};
use vector::Vector;

pub(crate) struct Strip;

impl Engine for Strip {
    fn name(&self) -> &str {
        "strip"
    }

    fn features(&self) -> Features {
        set_of!(Starts, Ends, Avoid, Visiting, SelfAvoiding, Hamiltonian, Cycles)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// About how often a column is swept before it finds no new state.
        const ROUNDS: f64 = 2.0;
        problem.require(Feature::SelfAvoiding)?;
        let strip = Miniature::of(problem)?;
        let forecast = Forecast::of(&strip.network, &strip.order)?;
        let sweep = forecast.cost(1.0);
        let (states, links) =
            (forecast.most_states + 1.0, forecast.most_links * strip.across as f64);
        let (mut time, mut method) = (20_000.0 + ROUNDS * sweep.nanoseconds, "column by column");
        for (place, gap) in strip.gaps.iter().enumerate() {
            let is_last = place + 1 == strip.gaps.len();
            let crossing = Crossing::new(problem, context, states, links, gap.columns, is_last);
            time += crossing.stepping.min(crossing.jumping);
            if crossing.jumps() {
                method = "by a recurrence";
            }
        }
        // How fast an exact count grows is known only from its first terms, which refuse it if need be.
        let memory = forecast
            .least_memory(sweep.bytes + 4.0 * links * size_of::<crate::transfer::Link>() as f64);
        Ok(Estimate::new(time).with_memory(memory).with_method(method))
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        count(problem, context).map(Solution::Count)
    }
}

fn count(problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
    let modulus = context.modulus();
    let strip = Miniature::of(problem)?;
    let width = Forecast::of(&strip.network, &strip.order)?.width;
    let mut levels = Levels::new(&strip.network, &strip.order)?;
    let mut states = hashed::states(width)?;
    states.load(&[levels.first_state()])?;
    let mut vector = Vector::new(2, modulus)?;
    vector.counts.add_one(1)?;

    // What lies between one gap and the next, and the cells that it has taken in.
    let (mut stretch, mut passed) = (SparseProduct::new(), 0);
    for (place, gap) in strip.gaps.iter().enumerate() {
        vector.apply(&stretch)?;
        for _ in passed..gap.cell {
            levels.advance()?;
            stretch = SparseProduct::new();
            stretch.append(levels.level(), &mut *states)?;
            vector.apply(&stretch)?;
        }
        let before = Renaming::slots(&levels);
        let column = (0..strip.across).map(|_| levels.advance().map(|_| levels.level().clone()));
        let column = column.collect::<Result<Vec<_>>>()?;
        let renaming = Renaming::new(&before, &Renaming::slots(&levels));
        let matrix = SparseProduct::of_column(&column, &renaming, &mut *states)?;
        vector.counts.resize(states.len())?;

        (stretch, passed) = (SparseProduct::new(), gap.cell + strip.across);
        for level in &column {
            stretch.append(level, &mut *states)?;
        }
        let is_last = place + 1 == strip.gaps.len();
        while is_last && levels.advance()? {
            stretch.append(levels.level(), &mut *states)?;
        }

        let order = vector.counts.len() as f64;
        let crossing = Crossing::new(problem, context, order, matrix.links(), gap.columns, is_last);
        if crossing.jumps() && is_last {
            return limits::part(place, strip.gaps.len(), || {
                vector.tours_after(&matrix, gap.columns, &stretch)
            });
        }
        limits::part(place, strip.gaps.len(), || match crossing.jumps() {
            true => vector.jump(&matrix, gap.columns),
            false => vector.step(&matrix, gap.columns, |_| Ok(())),
        })?;
    }
    vector.apply(&stretch)?;
    Ok(vector.counts.get(CLOSED as usize))
}

/// The nanoseconds to cross a gap a column at a time, and by a recurrence.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    stepping: f64,
    jumping: f64,
}

impl Crossing {
    fn new(
        problem: &Problem<'_>,
        context: &Context<'_>,
        states: f64,
        links: f64,
        columns: u64,
        is_last: bool,
    ) -> Self {
        let moves = problem.offsets().map_or(0, <[_]>::len) as f64;
        let across = problem.rows().min(problem.cols()) as f64;
        let jump_cost = |bits| nth_term_cost(states, columns, bits, context.modulus());
        let mut bits_per_column = (across - 1.0) * (1.0 + moves).log2() / 3.0;
        // A count that would outgrow the memory is refused at once, unless it grows far more slowly.
        if jump_cost(bits_per_column).bytes > limits::available() as f64 {
            bits_per_column = 0.0;
        }
        let stepping = |columns: f64| {
            let words =
                if context.modulus().is_some() { 0.0 } else { columns * bits_per_column / 128.0 };
            columns * (20.0 * across + links * (1.0 + words))
        };
        let jump = jump_cost(bits_per_column).nanoseconds;
        let jumping = match is_last {
            // Each term takes the columns that follow the gap too.
            true => 5.0 * stepping(2.0 * states) + jump,
            false => stepping(2.0 * states) + states * jump,
        };
        Self { stepping: stepping(columns as f64), jumping }
    }

    fn jumps(self) -> bool {
        self.jumping < self.stepping
    }
}
