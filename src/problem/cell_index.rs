//! Numbering the cells of a window, so that most moves add a constant to the number.

use std::ops::Range;

use super::{Problem, Window};
use crate::batch::{Exit, Exits};
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::limits::{Buffer, Interner, tick};

/// The marks of a cell: that walks may enter it, that they may end on it, that it is passable even if it
/// has been closed, and that every move from it stays within its tile.
const OPEN: u8 = 1;
const END: u8 = 2;
const PASSABLE: u8 = 4;
const INNER: u8 = 8;
/// The number of every position outside the window.
const OUTSIDE: u32 = u32::MAX;

/// A tile that the directory lacks, and the place of a cell in it.
type Unlisted = ((usize, usize), u32);

/// The cells are numbered row by row within *tiles*, each of which is tested when it is first touched. So
/// a short walk on a vast board costs little. If all of the window will be needed, it is one tile.
pub(crate) struct CellIndex<'p, 'a> {
    problem: &'p Problem<'a>,
    /// The window's first cell and its size.
    corner: Pos,
    size: (usize, usize),
    /// The binary logarithms of a tile's rows and columns, unless the window is one tile.
    bits: Option<(u32, u32)>,
    /// The tiles in a row of them, and in all.
    across: usize,
    all: usize,
    /// The row and column of each tile that has been touched.
    tiles: Interner<(usize, usize)>,
    /// The first cell of every tile of the window that has been touched. This is quicker than `tiles`, but
    /// stays empty until the walks have spread far enough to pay for it.
    directory: Buffer<u32>,
    marks: Buffer<u8>,
}

impl<'p, 'a> CellIndex<'p, 'a> {
    pub(crate) fn new(problem: &'p Problem<'a>, needs_all: bool) -> Result<Self> {
        /// On a window of more cells than this, walks are likely to be thin, and tiles are smaller.
        const VAST: f64 = (1 << 26) as f64;
        let window = problem.window();
        let (height, width) = (window.height(), window.width());
        // Moves across the edge of a tile are slower, so walks that go far get large ones.
        let side =
            if window.area() > VAST { 4 } else { 6 + u32::from(problem.fewest_steps() > 512) };
        let log = |size: usize| size.min(1 << (2 * side)).next_power_of_two().ilog2();
        let col_bits = log(width).min(2 * side - log(height).min(side));
        let row_bits = log(height).min(2 * side - col_bits);
        let across = width.div_ceil(1 << col_bits);
        let all = height.div_ceil(1 << row_bits).saturating_mul(across);
        let is_whole = all <= 1 || needs_all && window.area() < f64::from(i32::MAX);
        let (bits, corner) = ((!is_whole).then_some((row_bits, col_bits)), window.pos(0, 0));
        let (tiles, directory, marks) = (Interner::new(), Buffer::new(), Buffer::new());
        let mut index = Self {
            problem,
            corner,
            size: (height, width),
            bits,
            across,
            all,
            tiles,
            directory,
            marks,
        };
        if is_whole {
            index.add_tile(window.clone(), height * width)?;
        }
        Ok(index)
    }

    /// A bound on the numbers so far.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.marks.len()
    }

    /// What a move from an [inner](Self::is_inner) cell adds to its number, with wrapping.
    pub(super) fn shift(&self, Offset { row, col }: Offset) -> u32 {
        row.wrapping_mul(self.stride() as isize).wrapping_add(col) as u32
    }

    /// The number of any position.
    #[inline(always)]
    pub(crate) fn number(&mut self, pos: Pos) -> Result<u32> {
        self.find(pos).or_else(|(tile, within)| Ok(self.touch(tile)? + within))
    }

    /// Numbers the cells that some exits enter, and keeps those that are open, in order.
    pub(super) fn keep_open(&mut self, exits: &mut Exits) -> Result<()> {
        let (mut done, mut are_open) = (0, true);
        while let Some((place, (tile, within))) =
            self.number_found(&mut exits[done..], &mut are_open)
        {
            let (exit, cell) = (&mut exits[done + place], self.touch(tile)? + within);
            (exit.cell, exit.number, are_open, done) = (cell, cell, false, done + place + 1);
        }
        if !are_open {
            let marks = &*self.marks;
            exits.retain(|exit| {
                marks.get(exit.cell as usize).is_some_and(|marks| marks & OPEN != 0)
            });
        }
        Ok(())
    }

    /// Numbers them up to the first that is not [found](Self::find), and gives its place and its tile.
    #[inline(never)]
    fn number_found(&self, exits: &mut [Exit], are_open: &mut bool) -> Option<(usize, Unlisted)> {
        let mut marks = OPEN;
        let unlisted = exits.iter_mut().enumerate().find_map(|(place, exit)| {
            let cell = match self.find(exit.to) {
                Ok(cell) => cell,
                Err(unlisted) => return Some((place, unlisted)),
            };
            (exit.cell, exit.number) = (cell, cell);
            marks &= self.marks.get(cell as usize).unwrap_or(&0);
            None
        });
        *are_open &= marks != 0;
        unlisted
    }

    #[inline(always)]
    fn has(&self, cell: u32, mark: u8) -> bool {
        self.marks.get(cell as usize).is_some_and(|marks| marks & mark != 0)
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, cell: u32) -> bool {
        self.has(cell, OPEN)
    }

    /// Whether it is passable, even if it has been closed.
    #[inline(always)]
    pub(super) fn may_be_passed(&self, cell: u32) -> bool {
        self.has(cell, PASSABLE)
    }

    #[inline(always)]
    pub(crate) fn is_end(&self, cell: u32) -> bool {
        self.has(cell, END)
    }

    #[inline(always)]
    pub(super) fn is_inner(&self, cell: u32) -> bool {
        self.has(cell, INNER)
    }

    /// Whether the window is one tile, so that its cells are numbered row by row.
    pub(super) fn is_whole(&self) -> bool {
        self.bits.is_none()
    }

    /// Lets no more walks enter a cell.
    #[inline(always)]
    pub(crate) fn close(&mut self, cell: u32) {
        self.marks[cell as usize] &= !OPEN;
    }

    /// As [`Problem::is_passable`], but quicker near the walks.
    #[inline]
    pub(super) fn is_passable(&self, pos: Pos) -> bool {
        match self.find(pos) {
            Ok(cell) if cell != OUTSIDE => self.may_be_passed(cell),
            _ => self.problem.is_passable(pos),
        }
    }

    pub(crate) fn pos(&self, cell: u32) -> Pos {
        let (cell, window) = (cell as usize, self.problem.window());
        let Some((row_bits, col_bits)) = self.bits else { return window.cell(cell) };
        let (row, col) = self.tiles.keys()[cell >> (row_bits + col_bits)];
        window.pos(
            (row << row_bits) + (cell >> col_bits) % (1 << row_bits),
            (col << col_bits) + cell % (1 << col_bits),
        )
    }

    fn stride(&self) -> usize {
        self.bits.map_or(self.size.1, |(_, col_bits)| 1 << col_bits)
    }

    /// The number of a position, if the directory has its tile.
    #[inline(always)]
    fn find(&self, pos: Pos) -> Result<u32, Unlisted> {
        let (row, col) =
            (pos.row.wrapping_sub(self.corner.row), pos.col.wrapping_sub(self.corner.col));
        if row >= self.size.0 || col >= self.size.1 {
            return Ok(OUTSIDE);
        }
        let Some((row_bits, col_bits)) = self.bits else {
            return Ok((row * self.size.1 + col) as u32);
        };
        let tile = (row >> row_bits, col >> col_bits);
        let within =
            (((row - (tile.0 << row_bits)) << col_bits) + (col - (tile.1 << col_bits))) as u32;
        match self.directory.get(tile.0.wrapping_mul(self.across).wrapping_add(tile.1)) {
            Some(&first) if first != OUTSIDE => Ok(first + within),
            _ => Err((tile, within)),
        }
    }

    /// The first cell of a tile.
    #[inline(never)]
    fn touch(&mut self, tile: (usize, usize)) -> Result<u32> {
        /// The directory is made once it has no more entries than this for each tile in use.
        const WORTHWHILE: usize = 1 << 12;
        let ((number, is_new), (row_bits, col_bits)) =
            (self.tiles.intern(tile)?, self.bits.unwrap_or_default());
        let bits = row_bits + col_bits;
        if is_new {
            let (window, first) = (self.problem.window(), self.pos(number << bits));
            let rows = first.row..window.rows.end.min(first.row.saturating_add(1 << row_bits));
            let cols = first.col..window.cols.end.min(first.col.saturating_add(1 << col_bits));
            self.add_tile(Window { rows, cols }, 1 << bits)?;
        }
        if is_new && self.all / WORTHWHILE <= number as usize {
            let unlisted = if self.directory.is_empty() { 0 } else { number };
            self.directory.extend_to(self.all, OUTSIDE)?;
            for (number, (row, col)) in (unlisted..).zip(&self.tiles.keys()[unlisted as usize..]) {
                self.directory[row * self.across + col] = number << bits;
            }
        }
        Ok(number << bits)
    }

    /// Gives so many numbers to a new tile, and tests its cells.
    fn add_tile(&mut self, Window { rows, cols }: Window, numbers: usize) -> Result<()> {
        let (spec, first, stride) = (self.problem.spec(), self.marks.len(), self.stride().max(1));
        self.marks.fill_up(Buffer::<u8>::number(first + numbers)? as usize, 0)?;
        let offsets = self.problem.offsets().unwrap_or_default();
        let inner = |len: usize, part: fn(&Offset) -> isize| -> Range<usize> {
            let [back, forth] =
                [isize::min, isize::max].map(|most| offsets.iter().map(part).fold(0, most));
            back.unsigned_abs().min(len)..len.saturating_sub(forth.unsigned_abs())
        };
        let inner = (inner(rows.len(), |it| it.row), inner(cols.len(), |it| it.col));
        let mut flags = Buffer::filled(cols.len(), false)?;
        for ((index, row), marks) in rows.enumerate().zip(self.marks[first..].chunks_mut(stride)) {
            tick(8 + cols.len() / 8)?;
            spec.terrain.passable(Pos::new(row, cols.start), &mut flags);
            let bits = PASSABLE | OPEN | if spec.ends.is_all() { END } else { 0 };
            marks.iter_mut().zip(&*flags).for_each(|(mark, &flag)| *mark = u8::from(flag) * bits);
            if !spec.ends.is_all() && spec.ends.may_be_in_row(row) {
                spec.ends.retain(Pos::new(row, cols.start), &mut flags);
                marks
                    .iter_mut()
                    .zip(&*flags)
                    .for_each(|(mark, &flag)| *mark |= u8::from(flag) * END);
            }
            let inner = marks.get_mut(inner.1.clone()).filter(|_| inner.0.contains(&index));
            inner.unwrap_or_default().iter_mut().for_each(|mark| *mark |= INNER);
        }
        Ok(())
    }
}
