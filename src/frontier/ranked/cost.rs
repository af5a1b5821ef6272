//! Predicting the time and memory of a sweep.

use super::board::Board;
use super::layout::Layout;
use super::pairings::Splices;
use super::table::BlockTable;
use crate::arith::{catalan, pascal_row};

/// Measured growth of the counts at each cell where states fork: 1.74 on a large open board, and
/// 1.47 when every cell must be visited.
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

#[derive(Clone, Copy, Debug)]
pub(super) struct SweepCost {
    pub(super) nanoseconds: f64,
    pub(super) bytes: f64,
    /// The words that the counters are expected to reach. They grow further if they must.
    pub(super) words: usize,
}

/// How fast the counters grow.
#[derive(Clone, Copy, Debug)]
pub(super) enum Growth {
    Residues,
    Hamiltonian,
    SelfAvoiding,
}

/// What an average row holds.
struct Load {
    states: f64,
    forks: f64,
}

impl SweepCost {
    pub(super) fn of(board: &Board, growth: Growth) -> Self {
        let layout = &board.layout;
        let rows = (0..layout.height).step_by(layout.height.div_ceil(SAMPLED_ROWS));
        let share = 1.0 / rows.len() as f64;
        let mut load = Load { states: 0.0, forks: 0.0 };
        for row in rows.map(|row| board.row(row)) {
            load.states += share * states(row.down.count_ones() as usize, layout);
            // Half a fork more for each row fits narrow boards as well as wide ones.
            let forks = f64::from(row.forks().count_ones());
            load.forks += share * (forks + forks.min(0.5));
        }
        Self::new(layout, &load, growth)
    }

    /// The cost if there were no walls, for a layout too wide to have a [`Board`].
    pub(super) fn if_open(layout: &Layout, growth: Growth) -> Self {
        let load = Load {
            states: states(layout.width.min(COSTED_WIDTH), layout),
            forks: layout.width as f64,
        };
        Self::new(layout, &load, growth)
    }

    fn new(layout: &Layout, load: &Load, growth: Growth) -> Self {
        let (width, rows) = (layout.width.min(COSTED_WIDTH), layout.height as f64);
        let bits_per_fork = match growth {
            Growth::Residues => 0.0,
            Growth::Hamiltonian => HAMILTONIAN_BITS_PER_FORK,
            Growth::SelfAvoiding => BITS_PER_FORK,
        };
        let words = (bits_per_fork * load.forks * rows / 64.0).floor() + 1.0;
        let bytes = 8.0 * words * states(width, layout)
            + BlockTable::overhead(width)
            + Splices::bytes(layout.most_arcs().min(COSTED_WIDTH / 2));
        let state = NANOSECONDS_PER_STATE + NANOSECONDS_PER_WORD * (words + 1.0) / 2.0;
        let step = BlockTable::blocks(width) * NANOSECONDS_PER_BLOCK + load.states * state;
        let row = NANOSECONDS_PER_ROW + layout.width as f64 * step;
        Self {
            nanoseconds: rows * row + bytes * NANOSECONDS_PER_BYTE,
            bytes,
            words: words as usize,
        }
    }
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
        Layout::new(first, last, corner_to_corner.then_some([first, last])).unwrap()
    }

    fn exact_cost(side: usize) -> SweepCost {
        let (layout, walls) = (square(side, true), None::<std::iter::Empty<Pos>>);
        let board = Board::new(layout, walls, Some(&[])).unwrap();
        SweepCost::of(&board, Growth::SelfAvoiding)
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
        let words = [16, 17, 18, 19].map(|side| exact_cost(side).words);
        assert_eq!(words, [3, 4, 4, 5]);
        assert!(exact_cost(16).bytes < 60e6);
        assert!(exact_cost(19).bytes < 2f64.powi(31));
    }
}
