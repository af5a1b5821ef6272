//! Finding that two parts of a self-avoiding path or family would have to cross.

use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::problem::Problem;

/// Whether the steps cannot cross between cells, and the cells of two legs alternate round the edge of the window.
/// One leg then parts the window, with a cell of the other on each side (the Jordan curve theorem).
pub(crate) fn legs_must_cross(problem: &Problem<'_>) -> bool {
    let is_planar = |offsets: &[Offset]| offsets.iter().all(|it| Offset::ORTHOGONAL.contains(it));
    let has_legs = problem.pairs().len().max(problem.waypoints().len()) > 1;
    if !has_legs
        || !problem.has(Feature::SelfAvoiding)
        || !problem.plain_offsets().is_some_and(is_planar)
    {
        return false;
    }
    let (rows, cols) = (&problem.window().rows, &problem.window().cols);
    // The side and the place along it, clockwise.
    let place = |Pos { row, col }| match () {
        () if row == rows.start => Some((0, col)),
        () if col + 1 == cols.end => Some((1, row)),
        () if row + 1 == rows.end => Some((2, !col)),
        () => (col == cols.start).then_some((3, !row)),
    };
    // A leg may pass any cells that are not on the edge.
    let stops = problem.only_start().into_iter().chain(problem.waypoints().iter().copied());
    let stops = Vec::from_iter(stops.chain(problem.only_end()).filter_map(place));
    let pairs = problem.pairs().iter().filter_map(|&(start, end)| place(start).zip(place(end)));
    let legs = stops.windows(2).map(|stops| (stops[0], stops[1])).chain(pairs);
    let mut legs = Vec::from_iter(legs.map(|(one, other)| (one.min(other), one.max(other))));
    legs.sort_unstable_by_key(|&(first, last)| (first, std::cmp::Reverse(last)));
    // The last places of the legs that enclose the one at hand.
    let mut open = Vec::new();
    legs.into_iter().any(|(first, last)| {
        while open.pop_if(|end| *end <= first).is_some() {}
        let crosses = open.last().is_some_and(|&end| end < last);
        open.push(last);
        crosses
    })
}
