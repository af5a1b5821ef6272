//! Going through the rows of a window in an order in which every move leads on.

use std::ops::Range;

use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Buffer, tick};
use crate::problem::{Problem, steps_into};

/// Moves that never lead back to an earlier row, or to an earlier cell of their own.
pub(super) struct RowOrder<'p, 'a> {
    pub(super) problem: &'p Problem<'a>,
    /// The moves that fit the window, or the units of slides.
    pub(super) offsets: Vec<Offset>,
    upward: bool,
    leftward: bool,
}

/// A row of the window, and the ways into it. Rows and columns are counted from the window's corner.
#[derive(Default)]
pub(super) struct SweptRow {
    pub(super) index: usize,
    /// Whether walks run along it to the left.
    pub(super) is_reversed: bool,
    pub(super) open: Buffer<bool>,
    /// The passable cells on which walks begin, and those on which they stop. Each is empty if there
    /// are surely none.
    pub(super) origins: Buffer<bool>,
    pub(super) goals: Buffer<bool>,
    /// For each move in turn, the cells that a rule on steps lets it enter. Empty with no such rule.
    gates: Buffer<bool>,
    pub(super) moves: Vec<RowMove>,
}

/// A move that enters a row from within the window.
pub(super) struct RowMove {
    /// Its place among the moves.
    pub(super) number: usize,
    /// The row that it comes from, and what to add to a column to get the one that it comes from.
    pub(super) row: usize,
    pub(super) shift: isize,
    /// The columns that it can enter.
    pub(super) cols: Range<usize>,
}

impl<'p, 'a> RowOrder<'p, 'a> {
    pub(super) fn of(problem: &'p Problem<'a>) -> Option<Self> {
        let fitting = problem.units()?.iter().filter(|&&unit| problem.window().spans(unit));
        let offsets = Vec::from_iter(fitting.copied());
        let upward = offsets.iter().any(|offset| offset.row < 0);
        let leftward = offsets.iter().any(|offset| offset.row == 0 && offset.col < 0);
        let leads_on = |offset: &Offset| match offset.row {
            0 => offset.col != 0 && (offset.col < 0) == leftward,
            row => (row < 0) == upward,
        };
        offsets.iter().all(leads_on).then_some(Self { problem, offsets, upward, leftward })
    }

    /// The rows that a move can span.
    pub(super) fn rows_kept(&self) -> usize {
        1 + self.offsets.iter().map(|offset| offset.row.unsigned_abs()).max().unwrap_or(0)
    }

    /// The number of steps between `origin` and a cell, if all walks between them have the same, as
    /// with right and down.
    pub(super) fn steps_from(&self, origin: Option<Pos>) -> Option<impl Fn(Pos) -> usize + use<>> {
        let wide = |offset: Offset| (offset.row as i128, offset.col as i128);
        let (origin, &[first, second]) = (origin?, self.offsets.first_chunk()?);
        // Cramer's rule gives the linear form that is `scale` on the first two moves.
        let ((a, b), (c, d)) = (wide(first), wide(second));
        let (form, scale) = (move |(rows, cols)| rows * (d - b) + cols * (a - c), a * d - b * c);
        let is_small = self.problem.window().area() < (1u64 << 62) as f64;
        let suits = is_small && scale != 0 && self.problem.offsets().is_some();
        (suits && self.offsets.iter().all(|&offset| form(wide(offset)) == scale))
            .then_some(move |pos: Pos| (form(wide(pos - origin)) / scale).unsigned_abs() as usize)
    }

    /// Shows `visit` each row in turn. With `backward`, walks run against the moves, and starts and
    /// ends change places.
    pub(super) fn each(
        &self,
        backward: bool,
        mut visit: impl FnMut(&SweptRow) -> Result<()>,
    ) -> Result<()> {
        let (spec, window) = (self.problem.spec(), self.problem.window());
        let (height, width) = (window.height(), window.width());
        let (origins, goals) =
            if backward { (&spec.ends, &spec.starts) } else { (&spec.starts, &spec.ends) };
        let gated = if self.problem.has(Feature::StepRule) { self.offsets.len() } else { 0 };
        let mut row = SweptRow { is_reversed: self.leftward != backward, ..SweptRow::default() };
        row.open.refill(width, false)?;
        row.gates.refill(width.saturating_mul(gated), false)?;
        for done in 0..height {
            tick(24 + width / 8 + gated * width)?;
            row.index = if self.upward != backward { height - 1 - done } else { done };
            let first = window.pos(row.index, 0);
            spec.terrain.passable(first, &mut row.open);
            for (set, flags) in [(origins, &mut row.origins), (goals, &mut row.goals)] {
                let has_row =
                    |cells: &[Pos]| cells.binary_search_by_key(&first.row, |it| it.row).is_ok();
                flags.clear();
                if set.listed().is_none_or(has_row) {
                    flags.extend_from_slice(&row.open)?;
                    set.retain(first, flags);
                }
            }
            row.moves.clear();
            for (number, &offset) in self.offsets.iter().enumerate() {
                let back = if backward { offset } else { Offset::new(-offset.row, -offset.col) };
                let source = row.index.checked_add_signed(back.row).filter(|&it| it < height);
                let Some(source) = source else { continue };
                if gated > 0 {
                    let gates = &mut row.gates[number * width..][..width];
                    steps_into(self.problem, first, offset, backward, gates);
                }
                let cols = back.col.min(0).unsigned_abs()..width - back.col.max(0) as usize;
                row.moves.push(RowMove { number, row: source, shift: back.col, cols });
            }
            visit(&row)?;
            limits::report(done as f64 / height as f64);
        }
        Ok(())
    }
}

impl SweptRow {
    /// The cells that a move may enter, if a walk stands where it comes from.
    #[inline]
    pub(super) fn gate(&self, row_move: &RowMove) -> &[bool] {
        let width = self.open.len();
        self.gates.get(row_move.number * width..(row_move.number + 1) * width).unwrap_or(&self.open)
    }

    /// The columns in the order in which walks pass them.
    pub(super) fn cols(&self) -> impl Iterator<Item = usize> + use<> {
        let (width, is_reversed) = (self.open.len(), self.is_reversed);
        (0..width).map(move |done| if is_reversed { width - 1 - done } else { done })
    }
}
