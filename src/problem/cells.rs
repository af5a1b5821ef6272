//! Which cells are passable, and which are starts or ends.
//!
//! Every question is answered for a run of cells in one row, because a call through a pointer for
//! each cell would cost more than counting the paths.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::window::Window;
use crate::batch::{Node, is_any_set};
use crate::error::{Error, Result};
use crate::geometry::{Offset, Pos};
use crate::limits::{Scratch, tick};
use crate::sorted::SortedList;

/// Clears the flags of the cells that fail a test. They run to the right from a position.
pub(crate) type RowTest<'a> = Arc<dyn Fn(Pos, &mut [bool]) + Send + Sync + 'a>;

/// The most cells that a scan looks at in one go.
pub(crate) const RUN: usize = 1024;

/// The board, and what is passable on it.
#[derive(Clone)]
pub(crate) struct Terrain<'a> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// Whether the last row is next to the first, and the last column next to the first.
    pub(crate) wraps: [bool; 2],
    pub(crate) tests: Vec<RowTest<'a>>,
    pub(crate) avoided: SortedList<Pos>,
    pub(crate) band: RangeInclusive<i128>,
    /// Whether it is known that nothing is passable.
    pub(crate) is_all_walls: bool,
}

impl Terrain<'_> {
    pub(super) fn open(rows: usize, cols: usize) -> Self {
        let terrain = Self {
            rows,
            cols,
            wraps: [false; 2],
            tests: Vec::new(),
            avoided: SortedList::default(),
            band: 0..=0,
            is_all_walls: false,
        };
        Self { band: terrain.whole_band(), ..terrain }
    }

    pub(crate) fn whole_window(&self) -> Window {
        Window { rows: 0..self.rows, cols: 0..self.cols }
    }

    /// The diagonals of the whole board.
    pub(crate) fn whole_band(&self) -> RangeInclusive<i128> {
        1 - self.rows as i128..=self.cols as i128 - 1
    }

    /// Fails if one of `cells`, which were given as `role`, is off the grid.
    pub(crate) fn check(&self, role: &'static str, cells: &[Pos]) -> Result<()> {
        let Self { rows, cols, .. } = *self;
        let outside = cells.iter().find(|pos| pos.row >= rows || pos.col >= cols);
        outside.map_or(Ok(()), |&pos| Err(Error::OffGrid { role, pos, rows, cols }))
    }

    /// Where `offset` lands, passable or not.
    #[inline]
    pub(crate) fn land(&self, from: Pos, offset: Offset) -> Option<Pos> {
        let along = |at: usize, by: isize, size: usize, wraps: bool| match at.checked_add_signed(by)
        {
            Some(to) if to < size => Some(to),
            _ if wraps => Some((at as i128 + by as i128).rem_euclid(size as i128) as usize),
            _ => None,
        };
        Some(Pos::new(
            along(from.row, offset.row, self.rows, self.wraps[0])?,
            along(from.col, offset.col, self.cols, self.wraps[1])?,
        ))
    }

    /// Whether a diagonal move of one cell passes the corner of a cell that is not passable.
    pub(super) fn cuts_corner(&self, from: Pos, to: Pos) -> bool {
        !(self.is_passable(Pos::new(from.row, to.col))
            && self.is_passable(Pos::new(to.row, from.col)))
    }

    /// Sets each flag to whether its cell is passable. The cells run to the right from `first`.
    pub(crate) fn passable(&self, first: Pos, flags: &mut [bool]) {
        flags.fill(!self.is_all_walls);
        for test in &self.tests {
            test(first, flags);
        }
        let open = self.band_columns(first.row);
        let index = |col: usize| col.saturating_sub(first.col).min(flags.len());
        let (from, to) = (index(open.start), index(open.end));
        if from > 0 || to < flags.len() {
            flags[..from].fill(false);
            flags[to..].fill(false);
        }
        for index in listed_in_run(&self.avoided, first, flags.len()) {
            flags[index] = false;
        }
    }

    pub(crate) fn is_passable(&self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols && single(|flag| self.passable(pos, flag))
    }

    /// The runs that cover the part of a window that lies in the band: first cell and length.
    pub(crate) fn runs(
        &self,
        Window { rows, cols }: &Window,
    ) -> impl Iterator<Item = (Pos, usize)> {
        let row_at =
            |row: i128| row.clamp(rows.start as i128, rows.end.max(rows.start) as i128) as usize;
        let top = row_at((cols.start as i128).saturating_sub(*self.band.end()));
        let bottom = row_at((cols.end as i128).saturating_sub(*self.band.start()));
        let is_void = self.is_all_walls || self.band.is_empty() || cols.is_empty();
        (top..if is_void { top } else { bottom }).flat_map(move |row| {
            let open = self.band_columns(row);
            let (left, right) = (open.start.max(cols.start), open.end.min(cols.end));
            (left..right).step_by(RUN).map(move |col| (Pos::new(row, col), RUN.min(right - col)))
        })
    }

    /// Shows `visit` each passable cell of a set within a window, row by row, until it returns `false`.
    pub(crate) fn scan(
        &self,
        window: &Window,
        among: &CellSet<'_>,
        mut visit: impl FnMut(Pos) -> Result<bool>,
    ) -> Result<()> {
        let mut flags = [false; RUN];
        if let Some(cells) = among.listed() {
            for &pos in cells.iter().filter(|&&pos| window.contains(pos) && self.is_passable(pos)) {
                tick(8)?;
                if !visit(pos)? {
                    break;
                }
            }
            return Ok(());
        }
        for (first, len) in self.runs(window) {
            tick(len + 8)?;
            self.passable(first, &mut flags[..len]);
            among.retain(first, &mut flags[..len]);
            for index in (0..len).filter(|&index| flags[index]) {
                if !visit(Pos::new(first.row, first.col + index))? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// As [`scan`](Self::scan), with many cells at a time, as the positions of `nodes`.
    pub(super) fn scan_nodes(
        &self,
        window: &Window,
        among: &CellSet<'_>,
        nodes: &mut Scratch<Node>,
        mut visit: impl FnMut(&mut Scratch<Node>) -> Result<bool>,
    ) -> Result<()> {
        const MANY: usize = 256;
        let (node, mut goes_on) = (|pos| Node { pos, ..Node::default() }, true);
        let mut flush = |nodes: &mut Scratch<Node>, least: usize| -> Result<bool> {
            if goes_on && nodes.len() >= least {
                goes_on = visit(nodes)?;
                nodes.clear();
            }
            Ok(goes_on)
        };
        if among.listed().is_some() {
            self.scan(window, among, |pos| {
                nodes.push(node(pos)).and_then(|()| flush(nodes, MANY))
            })?;
            return flush(nodes, 1).map(drop);
        }
        let mut flags = [false; RUN];
        for (first, len) in self.runs(window) {
            tick(len / 4 + 8)?;
            self.passable(first, &mut flags[..len]);
            among.retain(first, &mut flags[..len]);
            for (col, flags) in (0..).step_by(64).zip(flags[..len].chunks(64)) {
                if is_any_set(flags) {
                    let node = |at: usize| node(Pos::new(first.row, first.col + col + at));
                    nodes
                        .extend_if(flags.iter().enumerate().map(|(at, &flag)| (node(at), flag)))?;
                    if !flush(nodes, MANY)? {
                        return Ok(());
                    }
                }
            }
        }
        flush(nodes, 1).map(drop)
    }

    /// Shows `visit` each passable cell of the board, until it returns `false`.
    pub(crate) fn scan_all(&self, visit: impl FnMut(Pos) -> Result<bool>) -> Result<()> {
        self.scan(&self.whole_window(), &CellSet::default(), visit)
    }

    fn band_columns(&self, row: usize) -> Range<usize> {
        let column = |diagonal: i128| (row as i128 + diagonal).clamp(0, self.cols as i128) as usize;
        column(*self.band.start())..column(self.band.end() + 1)
    }
}

/// The starts, or the ends: every cell by default. It does not know what is passable.
#[derive(Clone, Default)]
pub(crate) struct CellSet<'a> {
    /// Whether anything has replaced the default.
    stated: bool,
    /// Whether a test is known to pass every cell.
    universal: bool,
    named: SortedList<Pos>,
    tests: Vec<RowTest<'a>>,
}

impl<'a> CellSet<'a> {
    pub(crate) fn of(pos: Pos) -> Self {
        Self::from_iter([pos])
    }

    pub(crate) fn add_named(&mut self, cells: impl IntoIterator<Item = Pos>) {
        self.stated = true;
        self.named.extend(cells);
    }

    pub(crate) fn add_test(&mut self, test: RowTest<'a>) {
        self.stated = true;
        self.tests.push(test);
    }

    /// Adds a test that gives the same verdict on every cell.
    pub(crate) fn add_verdict(&mut self, passes: bool) {
        self.stated = true;
        self.universal |= passes;
    }

    /// Moves each named cell to where `moved` puts it, or drops it.
    pub(crate) fn move_named(&mut self, moved: impl Fn(Pos) -> Option<Pos>) {
        self.named.filter_map(moved);
    }

    pub(super) fn is_stated(&self) -> bool {
        self.stated
    }

    pub(crate) fn is_all(&self) -> bool {
        !self.stated || self.universal
    }

    pub(crate) fn named(&self) -> &[Pos] {
        &self.named
    }

    /// The cells that its tests find, if it depends on any.
    pub(super) fn tested(&self) -> Option<Self> {
        (!self.is_all() && !self.tests.is_empty())
            .then(|| Self { named: SortedList::default(), ..self.clone() })
    }

    /// The whole set, if it is a list.
    pub(crate) fn listed(&self) -> Option<&[Pos]> {
        (!self.is_all() && self.tests.is_empty()).then_some(&self.named)
    }

    /// It is `false` if the set is a list with no cell in this row.
    #[inline]
    pub(crate) fn may_be_in_row(&self, row: usize) -> bool {
        self.listed().is_none_or(|cells| cells.binary_search_by_key(&row, |pos| pos.row).is_ok())
    }

    /// Clears the flags of the cells outside the set. They run to the right from `first`.
    pub(crate) fn retain(&self, first: Pos, flags: &mut [bool]) {
        const CHUNK: usize = 128;
        if self.is_all() {
            return;
        }
        for (chunk, flags) in flags.chunks_mut(CHUNK).enumerate() {
            let first = Pos::new(first.row, first.col + chunk * CHUNK);
            let mut inside = [false; CHUNK];
            for index in listed_in_run(&self.named, first, flags.len()) {
                inside[index] = true;
            }
            for test in &self.tests {
                let mut passes = [true; CHUNK];
                test(first, &mut passes[..flags.len()]);
                inside.iter_mut().zip(passes).for_each(|(inside, passes)| *inside |= passes);
            }
            flags.iter_mut().zip(inside).for_each(|(flag, inside)| *flag &= inside);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, pos: Pos) -> bool {
        self.is_all()
            || self.named.binary_search(&pos).is_ok()
            || self.tests.iter().any(|test| single(|flag| test(pos, flag)))
    }
}

impl FromIterator<Pos> for CellSet<'_> {
    fn from_iter<I: IntoIterator<Item = Pos>>(cells: I) -> Self {
        Self { stated: true, named: cells.into_iter().collect(), ..Self::default() }
    }
}

/// The verdict of a test on runs, for a run of one.
#[inline]
pub(super) fn single(test: impl FnOnce(&mut [bool])) -> bool {
    let mut flag = [true];
    test(&mut flag);
    flag[0]
}

/// The indices, within a run, of the cells that are in a sorted list.
fn listed_in_run(sorted: &[Pos], first: Pos, len: usize) -> impl Iterator<Item = usize> {
    sorted[sorted.partition_point(|&pos| pos < first)..]
        .iter()
        .take_while(move |pos| pos.row == first.row && pos.col - first.col < len)
        .map(move |pos| pos.col - first.col)
}
