//! Predicting the time and memory of a sweep.

use super::board::Board;
use super::layout::Layout;
use super::pairings::Splices;
use super::table::BlockTable;
use crate::counter::Estimate;
use crate::frontier::combinatorics::{catalan, pascal_row};

/// A *fork* is a cell with an edge to the right and one down, where a state has two successors. At
/// each, the counts were measured to grow 1.74 times, or 1.47 times if every cell must be visited.
const BITS_PER_FORK: f64 = 0.81;
const HAMILTONIAN_BITS_PER_FORK: f64 = 0.57;

const NANOSECONDS_PER_ROW: f64 = 600.0;
const NANOSECONDS_PER_BYTE: f64 = 0.8;
/// These three are paid at every step.
const NANOSECONDS_PER_BLOCK: f64 = 6.0;
const NANOSECONDS_PER_STATE: f64 = 0.8;
const NANOSECONDS_PER_WORD: f64 = 0.8;

/// A longer board is judged by this many rows, evenly spaced.
const SAMPLED_ROWS: usize = 256;

/// A wider frontier is costed as this one, which is beyond any machine and within an `f64`.
const COSTED_WIDTH: usize = 64;

/// What a sweep takes, and the words that its counters should reach. They grow further if they must.
pub(super) fn estimate(board: &Board, modulus: Option<u64>) -> (Estimate, usize) {
    let layout = &board.layout;
    let (width, rows) = (layout.width.min(COSTED_WIDTH), layout.height as f64);
    let (mut mean_states, mut mean_forks) = (states(width, layout), layout.width as f64);
    if layout.fits() {
        let sample = (0..layout.height).step_by(layout.height.div_ceil(SAMPLED_ROWS));
        let share = 1.0 / sample.len() as f64;
        (mean_states, mean_forks) = (0.0, 0.0);
        for row in sample.map(|row| board.row(row)) {
            mean_states += share * states(row.down.count_ones() as usize, layout);
            // Half a fork more for each row fits narrow boards as well as wide ones.
            let forks = f64::from((row.right & row.down).count_ones());
            mean_forks += share * (forks + forks.min(0.5));
        }
    }
    let bits_per_fork = match (modulus, &board.required) {
        (Some(_), _) => 0.0,
        (None, None) => HAMILTONIAN_BITS_PER_FORK,
        (None, Some(_)) => BITS_PER_FORK,
    };
    let words = (bits_per_fork * mean_forks * rows / 64.0).floor() + 1.0;
    let blocks = 0.75 * 2f64.powi(width as i32);
    let bytes = 8.0 * words * states(width, layout)
        + blocks * BlockTable::BYTES_PER_BLOCK as f64
        + Splices::bytes(layout.most_arcs().min(COSTED_WIDTH / 2));
    let state = NANOSECONDS_PER_STATE + NANOSECONDS_PER_WORD * (words + 1.0) / 2.0;
    let step = blocks * NANOSECONDS_PER_BLOCK + mean_states * state;
    let row = NANOSECONDS_PER_ROW + layout.width as f64 * step;
    (Estimate::new(rows * row + bytes * NANOSECONDS_PER_BYTE).with_memory(bytes), words as usize)
}

/// The states that strands in so many columns can form, those with a full cell included.
fn states(columns: usize, layout: &Layout) -> f64 {
    let tail = usize::from(layout.has_tail());
    let plain = |columns: usize| {
        let sets = (tail..).zip(pascal_row(columns)).filter(|(ends, _)| ends % 2 == 0);
        sets.map(|(ends, sets)| sets * catalan(ends / 2)).sum::<f64>()
    };
    plain(columns) + plain(columns.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Pos;

    fn square(side: usize, corner_to_corner: bool) -> Layout {
        let (first, last) = (Pos::new(0, 0), Pos::new(side - 1, side - 1));
        Layout::new((first, last), corner_to_corner.then_some([first, last])).unwrap()
    }

    #[test]
    fn states_are_counted_by_motzkin_numbers() {
        // M(8), M(9) and M(10) are 323, 835 and 2188.
        assert_eq!(states(9, &square(9, false)).round(), 835.0 + 323.0);
        assert_eq!(states(9, &square(9, true)).round(), 2188.0 - 323.0);
    }

    #[test]
    fn the_expected_width_holds_the_known_answers() {
        // OEIS A007764 has 181, 206, 232 and 260 bits at these sides.
        let board = |side| Board::new(square(side, true), None, Some(&[]), false).unwrap();
        let costs = [16, 17, 18, 19].map(|side| estimate(&board(side), None));
        assert_eq!(costs.map(|(_, words)| words), [3, 4, 4, 5]);
        assert!(costs[0].0.memory() < 60e6 && costs[3].0.memory() < 2f64.powi(31));
    }
}
