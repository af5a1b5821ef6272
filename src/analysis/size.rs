//! How large the number of paths can be.

use super::{cell_graph, walks};
use crate::error::{Error, Result};
use crate::feature::{Feature, set_of};
use crate::problem::Problem;

/// A number of bits that is sure to hold the count, which must be finite.
pub(crate) fn most_bits(problem: &Problem<'_>) -> Result<f64> {
    let window = problem.window();
    let at_most = |cells: Option<&[_]>| {
        cells.map_or(window.area(), |cells| cells.len() as f64).max(1.0).log2()
    };
    let (starts, ends) = (at_most(problem.listed_starts()), at_most(problem.listed_ends()));
    let once_each = problem.has(Feature::SelfAvoiding) || problem.is_acyclic();
    let mut longest =
        problem.most_steps().min(problem.lengths().max().map_or(u128::MAX, u128::from));
    // The best walks may be no trails, or fail a test on the path, and then longer ones count.
    let walks_hold_all =
        !problem.has_any(set_of!(PathTest, Trail)) || problem.spec().objectives.is_empty();
    if walks_hold_all && (longest == u128::MAX || problem.has(Feature::Shortest) && !once_each) {
        longest = walks(problem)?.lengths().max().map_or(u128::MAX, u128::from);
    }
    if longest == u128::MAX {
        return Err(Error::Unbounded);
    }
    let longest = longest as f64;
    let degree = match problem.offsets() {
        Some(offsets) => offsets.len(),
        None => cell_graph(problem)?.degree(),
    };
    // Each path is a start, a length, and a choice at each step.
    let mut by_steps = starts + (longest + 1.0).log2() + longest * (degree.max(1) as f64).log2();
    if problem.has(Feature::Loops) {
        // Each cell is left by one of its steps, or by none.
        by_steps = window.area() * (degree as f64 + 1.0).log2();
    }
    // Two paths between the same ends differ by a set of cycles, and on a planar board such a
    // set is a choice of squares to enclose.
    let is_planar = problem.plain_offsets().is_some_and(|offsets| {
        offsets.iter().all(|offset| {
            offset.row.unsigned_abs() as u128 + offset.col.unsigned_abs() as u128 <= 1
        })
    });
    let squares = (window.height() as f64 - 1.0) * (window.width() as f64 - 1.0);
    let by_squares = if once_each && is_planar && !problem.has(Feature::Directed) {
        starts + ends + squares
    } else {
        f64::INFINITY
    };
    // The margin covers rounding.
    Ok(by_steps.min(by_squares) * (1.0 + 1e-9) + 1.0)
}
