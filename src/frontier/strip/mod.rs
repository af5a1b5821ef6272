//! Self-avoiding paths and cycles on a narrow strip of any length, by a transfer matrix.
//!
//! **When.** The board is open and a few cells across, the moves are offsets that go both ways, and
//! starts, ends, avoided cells and cells to visit are lists; starts and ends may also be free.
//!
//! **Why it is right.** Away from the strip's two ends and from any listed cell, every column takes
//! the hashed frontier from one layer to the next by the same matrix. So the sweep runs on a
//! [shortened] strip that lacks those stretches, and applies a power of the matrix at each gap.
//! By the Cayley–Hamilton theorem, a count that is linear in that power obeys a recurrence in the
//! exponent, whose order is at most the number of states; twice that many terms give any other.
//!
//! **Cost.** With `n` states, which is about `3^w` on an orthogonal strip `w` cells across: `n²·w`
//! for the terms, and a logarithm of the length for the jump. Each gap but the last needs a jump for
//! every state. Exact counts also cost their own size.

mod matrix;
mod shortened;

use num_bigint::BigUint;

use super::hashed::key::{Key, with_key};
use super::hashed::layer::Layer;
use super::hashed::level::Levels;
use crate::arith::nth_term_cost;
use crate::counter::{Context, Counter, Estimate};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::limits::{self, Buffer};
use crate::numbers::Counts;
use crate::problem::Problem;
use crate::transfer::Link;
use matrix::{Factor, apply};
use shortened::Shortened;

pub(super) struct Strip;

impl Counter for Strip {
    fn name(&self) -> &str {
        "strip"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Ends, Avoid, Visiting, SelfAvoiding, Hamiltonian, Cycles)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// About how often a column is swept before it finds no new state.
        const ROUNDS: f64 = 2.0;
        let strip = Shortened::of(problem)?;
        let (sweep, size) = (strip.forecast.cost(1.0), strip.matrix_size());
        let (mut time, mut method) =
            (20_000.0 + ROUNDS * sweep.nanoseconds, "by powers of a matrix");
        for gap in 0..strip.gaps.len() {
            let (nanoseconds, jumps) = crossing(&strip, gap, size, context.modulus());
            time += nanoseconds;
            if jumps {
                method = "by a recurrence";
            }
        }
        // How fast an exact count grows is known only from its first terms, which refuse it if need be.
        let bytes = sweep.bytes + 4.0 * size[1] * size_of::<Link>() as f64;
        Ok(Estimate::new(time).with_memory(bytes / strip.forecast.doubt).with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (strip, modulus) = (Shortened::of(problem)?, context.modulus());
        with_key!(strip.forecast.width, 0, false, count(&strip, modulus))?
    }
}

fn count<K: Key>(strip: &Shortened, modulus: Option<u64>) -> Result<BigUint> {
    let mut levels = Levels::new(&strip.network, &strip.order)?;
    let (layer, mut counts, mut passed) = (&mut Layer::<K>::default(), Counts::new(2, modulus)?, 0);
    layer.keys.refill(2, levels.first_state())?;
    counts.add_one(1)?;
    for (place, gap) in strip.gaps.iter().enumerate() {
        for _ in passed..gap.cell {
            levels.advance()?;
            apply(&[Factor::new(&levels.level, &levels.choices(), layer)?], &mut counts)?;
        }
        let column = matrix::column(&mut levels, strip.across, layer, &mut counts)?;
        passed = gap.cell + strip.across;
        let mut rest = Buffer::new();
        while place + 1 == strip.gaps.len() && levels.advance()? {
            rest.push(Factor::new(&levels.level, &levels.choices(), layer)?)?;
        }
        // It jumps wherever the estimate said so, and also where the forecast turns out too high.
        let links = column.iter().map(|factor| factor.0.len() as f64).sum();
        let sizes = [strip.matrix_size(), [counts.len() as f64, links]];
        let jumps = sizes.iter().any(|&size| crossing(strip, place, size, modulus).1);
        limits::part(place, strip.gaps.len(), || {
            if jumps {
                return matrix::jump(&column, gap.columns, &rest, &mut counts, modulus);
            }
            matrix::step(&column, gap.columns, &mut counts, |_| Ok(()))?;
            apply(&rest, &mut counts)
        })?;
    }
    Ok(counts.get(0))
}

/// The nanoseconds to cross a gap, and whether that is by a recurrence rather than column by column.
/// The column's matrix has so many states and links.
fn crossing(strip: &Shortened, gap: usize, size: [f64; 2], modulus: Option<u64>) -> (f64, bool) {
    let (columns, across, [states, links]) = (strip.gaps[gap].columns, strip.across as f64, size);
    let jump = |bits| nth_term_cost(states, columns, bits, modulus);
    let mut bits_per_column = (across - 1.0) * (1.0 + strip.moves as f64).log2() / 3.0;
    // A count that would outgrow the memory is refused at once, unless it grows far more slowly.
    if modulus.is_some() || jump(bits_per_column).bytes > limits::available() as f64 {
        bits_per_column = 0.0;
    }
    let stepping = |n: f64| n * (20.0 * across + links * (1.0 + n * bits_per_column / 128.0));
    // After the last gap, one recurrence is enough, but each term takes the rest of the strip too.
    let (sweeps, jumps) = if gap + 1 == strip.gaps.len() { (5.0, 1.0) } else { (1.0, states) };
    let jumping = sweeps * stepping(2.0 * states) + jumps * jump(bits_per_column).nanoseconds;
    (jumping.min(stepping(columns as f64)), jumping < stepping(columns as f64))
}
