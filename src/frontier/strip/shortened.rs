//! The strip with its long, featureless stretches cut out.
//!
//! Here a *column* is a line of cells across the strip, whichever way the strip lies.

use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::frontier::hashed::forecast::Forecast;
use crate::frontier::hashed::key::MOST_SLOTS;
use crate::frontier::hashed::network::{Edge, Network, Node, Role, Terminals, Way};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Buffer};
use crate::problem::Problem;
use crate::sorted::SortedList;

/// A place where columns were cut out.
pub(super) struct Gap {
    /// The first cell of the column after it, whose levels are like those of each column cut out.
    pub(super) cell: usize,
    pub(super) columns: u64,
}

/// A short strip whose sweep differs from the real one only at its gaps.
pub(super) struct Shortened {
    /// The cells in a column, and the moves that fit on the strip.
    pub(super) across: usize,
    pub(super) moves: usize,
    /// Its cells are numbered column by column, and `order` lists them so.
    pub(super) network: Network,
    pub(super) order: Buffer<u32>,
    pub(super) forecast: Forecast,
    pub(super) gaps: Buffer<Gap>,
}

impl Shortened {
    pub(super) fn of(problem: &Problem<'_>) -> Result<Self> {
        problem.require(Feature::SelfAvoiding)?;
        let is_upright = problem.rows() > problem.cols();
        let turned = |pos: Pos| if is_upright { Pos::new(pos.col, pos.row) } else { pos };
        let Pos { row: across, col: along } = turned(Pos::new(problem.rows(), problem.cols()));
        let offsets = problem.offsets().ok_or(Decline::Feature(Feature::VariableMoves))?;
        let turn = |&step: &Offset| if is_upright { Offset::new(step.col, step.row) } else { step };
        let fits = |it: &Offset| it.row.unsigned_abs() < across && it.col.unsigned_abs() < along;
        let moves = SortedList::from_iter(offsets.iter().map(turn).filter(fits));
        if !moves.iter().all(|it| it.reversed().is_some_and(|it| moves.binary_search(&it).is_ok()))
        {
            return Err(Decline::Moves("steps that go both ways").into());
        }
        let reach = moves.iter().map(|step| step.col.unsigned_abs()).max().unwrap_or(0);
        if across.saturating_mul(reach.max(1)) > MOST_SLOTS {
            return Err(Decline::TOO_WIDE.into());
        }
        let listed = |feature, cells| match problem.has(feature) {
            true => Option::ok_or(cells, Decline::Ends("starts and ends that are listed or free")),
            false => Ok(&[][..]),
        };
        let starts = listed(Feature::Starts, problem.listed_starts())?;
        let ends = listed(Feature::Ends, problem.listed_ends())?;
        let named = [starts, ends, problem.avoided(), problem.visiting()].into_iter().flatten();
        let mut named = Buffer::collect(named.map(|&pos| turned(pos).col).chain([0, along - 1]))?;
        named.sort_unstable();
        // A level sees its cell's neighbours, and how many neighbours those have.
        let columns = kept_columns(&named, 2 * reach + 1)?;
        if columns.len() == along {
            return Err(Decline::Board("a long stretch in which no cell is named").into());
        }

        let (mut cells, mut edges, mut gaps) = (Buffer::new(), Buffer::new(), Buffer::new());
        // The node on each cell so far.
        let mut numbers: Buffer<Option<u32>> = Buffer::new();
        for (col, &real) in columns.iter().enumerate() {
            if let cut @ 2.. = real - columns[col.saturating_sub(1)] {
                gaps.push(Gap { cell: cells.len(), columns: cut as u64 - 1 })?;
            }
            for (row, pos) in (0..across).map(|row| (row, turned(Pos::new(row, real)))) {
                let number =
                    problem.is_passable(pos).then_some(Buffer::<Node>::number(cells.len())?);
                let earlier = moves.iter().filter_map(|step| {
                    let row = row.checked_add_signed(step.row).filter(|&row| row < across)?;
                    numbers.get(col.checked_add_signed(step.col)? * across + row)?.zip(number)
                });
                for nodes in earlier {
                    edges.push(Edge { nodes: nodes.into(), ways: [Way::Open; 2], inner: 0..0 })?;
                }
                numbers.push(number)?;
                if number.is_some() {
                    let (is_start, is_end) = (problem.is_start(pos), problem.is_end(pos));
                    let (is_required, pos) = (problem.must_visit(pos), Pos::new(row, col));
                    cells.push(Node { pos, is_start, is_end, is_required, role: Role::Inner })?;
                }
            }
            limits::check()?;
        }
        let terminals =
            if problem.has(Feature::Cycles) { Terminals::Absent } else { Terminals::Hub };
        let network = Network::new(cells, edges, terminals, None)?;
        let order = Buffer::collect(network.cells())?;
        let forecast = Forecast::new(&network, &order, network.is_planar(), None, f64::INFINITY)?;
        Ok(Self { across, moves: moves.len(), network, order, forecast, gaps })
    }

    /// The states and the links that a column's matrix is expected to have.
    pub(super) fn matrix_size(&self) -> [f64; 2] {
        [self.forecast.most_states + 1.0, self.forecast.most_links * self.across as f64]
    }
}

/// The columns that stay. The one after a gap has `margin` more on each side before any named one.
fn kept_columns(named: &[usize], margin: usize) -> Result<Buffer<usize>> {
    let mut columns = Buffer::filled(1, 0)?;
    for (from, to) in named.windows(2).map(|pair| (pair[0], pair[1])) {
        let near = from.saturating_add(margin).min(to);
        let far = to.saturating_sub(margin + 2).max(near);
        (from..near).chain(far..to).try_for_each(|column| columns.push(column + 1))?;
    }
    Ok(columns)
}
