//! Walks along an open strip of any length, from their counts on short ones.
//!
//! **When.** No move leads back along the strip, no walk can come back to a cell, and starts, ends and avoided
//! cells are lists; starts and ends may also be free.
//!
//! **Why it is right.** Where no cell is named, the walks to each line of cells across the strip follow from those
//! to the few lines before it, always by the same matrix. So the count obeys a linear recurrence in the length of
//! that stretch (Cayley–Hamilton), whose order is at most those cells, and two more for free starts and ends.
//!
//! **Cost.** Twice that many counts on short strips, and a logarithm of the length.

use num_bigint::BigUint;

use crate::arith::{nth_term, nth_term_cost};
use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits;
use crate::problem::Problem;

pub(super) struct LongStrip;

impl Counter for LongStrip {
    fn name(&self) -> &str {
        "recurrence"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Ends, Avoid)
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        100.0 * Estimate::PLANNING * problem.rows().min(problem.cols()) as f64
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let stretch = Stretch::of(problem)?;
        let terms =
            context.estimate_parts([stretch.cut_to(stretch.terms)], stretch.terms as f64)?;
        let growth = (stretch.terms as f64 / 2.0).log2();
        let jump = nth_term_cost(
            stretch.terms as f64 / 2.0,
            stretch.len as u64,
            growth,
            context.modulus(),
        );
        // How fast an exact count grows is known only from its first terms, which refuse it if need be.
        let time = if jump.bytes > limits::available() as f64 { 0.0 } else { jump.nanoseconds };
        Ok(Estimate::new(terms.nanoseconds() + time)
            .with_memory(terms.memory())
            .with_method("a jump along a strip"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let stretch = Stretch::of(problem)?;
        let term =
            |len| limits::part(len, 2 * stretch.terms, || context.count(&stretch.cut_to(len)));
        let terms = (0..stretch.terms).map(term).collect::<Result<Vec<_>>>()?;
        limits::stage(0.5, 1.0, || nth_term(&terms, stretch.len as u64, context.modulus()))
    }
}

/// The longest run of lines across the strip that is far from any named cell.
struct Stretch<'p, 'a> {
    problem: &'p Problem<'a>,
    is_upright: bool,
    first: usize,
    len: usize,
    terms: usize,
}

impl<'p, 'a> Stretch<'p, 'a> {
    fn of(problem: &'p Problem<'a>) -> Result<Self, Decline> {
        const MOVES: Decline = Decline::Moves("moves that never lead back along a strip");
        let (spec, is_upright) = (problem.spec(), problem.rows() > problem.cols());
        let offsets = problem.offsets().filter(|_| problem.is_acyclic()).ok_or(MOVES)?;
        let gains = offsets.iter().map(|&Offset { row, col }| if is_upright { row } else { col });
        if gains.clone().any(|gain| gain < 0) && gains.clone().any(|gain| gain > 0) {
            return Err(MOVES);
        }
        let reach = gains.map(isize::unsigned_abs).max().unwrap_or(0).max(1);
        let (across, along) =
            (problem.rows().min(problem.cols()), problem.rows().max(problem.cols()));
        let mut named = problem.avoided().to_vec();
        for set in [&spec.starts, &spec.ends].into_iter().filter(|set| !set.is_all()) {
            named.extend(
                set.listed().ok_or(Decline::Ends("starts and ends that are listed or free"))?,
            );
        }
        let line = |pos: Pos| if is_upright { pos.row } else { pos.col };
        let mut lines = Vec::from_iter(named.into_iter().map(line).chain([0, along - 1]));
        lines.sort_unstable();
        let (gap, before) =
            lines.windows(2).map(|pair| (pair[1] - pair[0], pair[0])).max().unwrap_or_default();
        let terms = across.saturating_mul(reach).saturating_add(2).saturating_mul(2);
        if gap / 4 < terms || terms > 1 << 14 {
            return Err(Decline::Board("a long stretch in which no cell is named"));
        }
        Ok(Self { problem, is_upright, first: before + reach + 1, len: gap - 2 * reach - 1, terms })
    }

    /// The problem in which it has only so many lines.
    fn cut_to(&self, len: usize) -> Problem<'a> {
        let moved = |line: usize| if line < self.first { line } else { line - (self.len - len) };
        let moved_cell = |Pos { row, col }| {
            Some(if self.is_upright {
                Pos::new(moved(row), col)
            } else {
                Pos::new(row, moved(col))
            })
        };
        self.problem.with(|spec| {
            let terrain = &mut spec.terrain;
            *(if self.is_upright { &mut terrain.rows } else { &mut terrain.cols }) -=
                self.len - len;
            (terrain.band, spec.enclosure) = (terrain.whole_band(), terrain.whole_window());
            terrain.avoided.filter_map(moved_cell);
            spec.starts.move_named(moved_cell);
            spec.ends.move_named(moved_cell);
        })
    }
}
