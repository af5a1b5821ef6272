//! The strip with its long, featureless stretches cut short.
//!
//! Here a *column* is a line of cells across the strip, whichever way the strip lies.

use crate::error::{Decline, Result};
use crate::feature::Feature;
use crate::frontier::hashed::{Cell, MOST_SLOTS, Network};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Buffer};
use crate::problem::Problem;

/// A place where columns were cut out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// The first cell of a column whose levels are like those of each column cut out before it.
    pub(super) cell: usize,
    pub(super) columns: u64,
}

/// The place among the columns that stay of the one after a cut, and how many were cut out.
type Cut = (usize, u64);

/// A short strip whose sweep differs from the real one only at its gaps.
#[derive(Debug)]
pub(super) struct Miniature {
    /// The cells in a column.
    pub(super) across: usize,
    /// Its cells are numbered column by column, and `order` lists them so.
    pub(super) network: Network,
    pub(super) order: Buffer<u32>,
    pub(super) gaps: Buffer<Gap>,
}

impl Miniature {
    pub(super) fn of(problem: &Problem<'_>) -> Result<Self> {
        let is_upright = problem.rows() > problem.cols();
        let turned = |pos: Pos| {
            if is_upright { Pos::new(pos.col, pos.row) } else { pos }
        };
        let size = turned(Pos::new(problem.rows(), problem.cols()));
        let (across, along) = (size.row, size.col);
        let moves = moves_that_fit(problem, is_upright, size)?;
        let reach = moves.iter().map(|step| step.col.unsigned_abs()).max().unwrap_or(0);
        if across.saturating_mul(reach.max(1)) > MOST_SLOTS {
            return Err(Decline::TOO_WIDE.into());
        }

        let named = [
            listed(problem, Feature::Starts, problem.listed_starts())?,
            listed(problem, Feature::Ends, problem.listed_ends())?,
            problem.avoided(),
            problem.visiting(),
        ];
        let landmarks = named.into_iter().flatten().map(|&pos| turned(pos).col);
        let mut landmarks = Buffer::collect(landmarks.chain([0, along - 1]))?;
        landmarks.sort_unstable();
        // A level sees its cell's neighbours, and how many neighbours those have.
        let (columns, cuts) = cut_short(&landmarks, 2 * reach + 1)?;
        if cuts.is_empty() {
            return Err(Decline::Board("a long stretch in which no cell is named").into());
        }

        let mut cells = Buffer::new();
        let mut numbers = Buffer::new();
        let mut firsts = Buffer::new();
        for (col, &real) in columns.iter().enumerate() {
            firsts.push(cells.len())?;
            for row in 0..across {
                let pos = turned(Pos::new(row, real));
                let is_passable = problem.is_passable(pos);
                numbers.push(is_passable.then_some(Buffer::<Cell>::number(cells.len())?))?;
                if is_passable {
                    cells.push(Cell {
                        pos: Pos::new(row, col),
                        is_start: problem.is_start(pos),
                        is_end: problem.is_end(pos),
                        is_required: problem.must_visit(pos),
                        ..Cell::default()
                    })?;
                }
            }
            limits::check()?;
        }
        let positions = Buffer::collect(cells.iter().map(|cell| cell.pos))?;
        let steps_from = |cell: u32| {
            let (from, numbers) = (positions[cell as usize], &numbers);
            moves.iter().filter_map(move |step| {
                let row = from.row.checked_add_signed(step.row).filter(|&row| row < across)?;
                *numbers.get(from.col.checked_add_signed(step.col)? * across + row)?
            })
        };
        let gaps = cuts.iter().map(|&(col, columns)| Gap { cell: firsts[col], columns });
        Ok(Self {
            across,
            order: Buffer::collect(0..cells.len() as u32)?,
            gaps: Buffer::collect(gaps)?,
            network: Network::new(cells, problem.has(Feature::Cycles), steps_from)?,
        })
    }
}

/// The moves that fit on a board of `size`, with columns running along the strip.
fn moves_that_fit(problem: &Problem<'_>, is_upright: bool, size: Pos) -> Result<Vec<Offset>> {
    let offsets = problem.offsets().ok_or(Decline::Feature(Feature::VariableMoves))?;
    let mut moves: Vec<_> = offsets
        .iter()
        .map(|&step| if is_upright { Offset::new(step.col, step.row) } else { step })
        .filter(|step| step.row.unsigned_abs() < size.row && step.col.unsigned_abs() < size.col)
        .collect();
    moves.sort_unstable();
    let goes_back =
        |step: &Offset| step.reversed().is_some_and(|back| moves.binary_search(&back).is_ok());
    if moves.iter().all(goes_back) {
        Ok(moves)
    } else {
        Err(Decline::Moves("steps that go both ways").into())
    }
}

/// The starts or ends that make their columns differ from the rest.
fn listed<'p>(
    problem: &Problem<'_>,
    feature: Feature,
    cells: Option<&'p [Pos]>,
) -> Result<&'p [Pos]> {
    match cells {
        _ if !problem.has(feature) => Ok(&[]),
        Some(cells) => Ok(cells),
        None => Err(Decline::Ends("starts and ends that are listed or free").into()),
    }
}

/// The columns that stay, and the cuts. The column after a cut has `margin` more on each side of it
/// before any landmark.
fn cut_short(landmarks: &[usize], margin: usize) -> Result<(Buffer<usize>, Buffer<Cut>)> {
    let (mut columns, mut cuts) = (Buffer::new(), Buffer::new());
    columns.push(0)?;
    for pair in landmarks.windows(2) {
        let (mut from, to) = (pair[0], pair[1]);
        if let Some(cut @ 1..) = (to - from).checked_sub(2 * margin + 2) {
            (from + 1..=from + margin).try_for_each(|column| columns.push(column))?;
            cuts.push((columns.len(), cut as u64))?;
            from += margin + cut;
        }
        (from + 1..=to).try_for_each(|column| columns.push(column))?;
    }
    Ok((columns, cuts))
}
