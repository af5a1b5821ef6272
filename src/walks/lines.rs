//! Going through a window line by line, where each move into a line is one run of parallel steps.

use std::ops::Range;

use crate::batch::Run;
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::geometry::{Offset, Pos, Step};
use crate::limits::{Buffer, tick};
use crate::problem::{Problem, steps_into};
use crate::rules::{Form, Way};

/// Cells are tested along rows, so columns are tested in blocks of so many.
const BLOCK: usize = 64;
/// The planes of flags. After these comes one for each move, if moves have gates of their own.
const OPEN: usize = 0;
const ORIGINS: usize = 1;
const GOALS: usize = 2;
const GATES: usize = 3;

/// The rows or the columns of a window, for plain offsets or slides.
pub(super) struct Lines<'p, 'a> {
    pub(super) problem: &'p Problem<'a>,
    /// The moves that fit the window, or the units of slides.
    pub(super) offsets: Vec<Offset>,
    pub(super) are_columns: bool,
    /// Whether walks run against the moves, from the ends to the starts.
    pub(super) is_backward: bool,
    /// Whether a move's gates look at the cell left too, so that a closure is shown only real steps.
    pub(super) has_gates: bool,
    /// The flags of some lines, and which block of lines that is.
    flags: Buffer<bool>,
    block: Option<usize>,
    moves: Vec<Entry>,
}

/// One line, and the ways into it. Lines, and the cells along them, are counted from the window's corner.
pub(super) struct Line<'l> {
    pub(super) index: usize,
    /// A run of steps that stay on each cell.
    pub(super) cells: Run,
    pub(super) open: &'l [bool],
    /// The passable cells on which walks begin, and those on which they stop.
    pub(super) origins: &'l [bool],
    pub(super) goals: &'l [bool],
    pub(super) moves: &'l [Entry],
    flags: &'l [bool],
}

/// A move that enters a line from within the window.
pub(super) struct Entry {
    /// Its place among the moves.
    pub(super) number: usize,
    /// The line that it comes from, and the first cell that it leaves there and enters here.
    pub(super) line: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    run: Run,
    gates: Range<usize>,
}

impl Line<'_> {
    /// A move into it, in a table in which the line left and this one begin at these cells.
    pub(super) fn way(&self, entry: &Entry, from: usize, to: usize) -> Way<'_> {
        let gates = &self.flags[entry.gates.clone()];
        Way { run: entry.run, gates, from: from + entry.from, to: to + entry.to }
    }
}

impl<'p, 'a> Lines<'p, 'a> {
    pub(super) fn rows(problem: &'p Problem<'a>) -> Option<Self> {
        let fitting = problem.units()?.iter().filter(|&&unit| problem.window().spans(unit));
        Some(Self {
            problem,
            offsets: fitting.copied().collect(),
            are_columns: false,
            is_backward: false,
            has_gates: problem.has(Feature::StepRule),
            flags: Buffer::new(),
            block: None,
            moves: Vec::new(),
        })
    }

    /// Has closures shown only steps between passable cells.
    pub(super) fn gated(self, has_closures: bool) -> Self {
        let has_walls = self.problem.has_any(set_of!(Walls, Avoid, Band));
        Self { has_gates: self.has_gates || has_closures && has_walls, ..self }
    }

    /// The number of lines, and of the cells in each.
    pub(super) fn size(&self) -> (usize, usize) {
        self.turned((self.problem.window().height(), self.problem.window().width()))
    }

    /// How many lines each move goes on, and how many cells along them.
    pub(super) fn shifts(&self) -> impl Iterator<Item = (isize, isize)> + Clone {
        let sign = if self.is_backward { -1 } else { 1 };
        self.offsets.iter().map(move |offset| self.turned((sign * offset.row, sign * offset.col)))
    }

    fn turned<N>(&self, (row, col): (N, N)) -> (N, N) {
        if self.are_columns { (col, row) } else { (row, col) }
    }

    fn pos(&self, line: usize, cell: usize) -> Pos {
        let (row, col) = self.turned((line, cell));
        self.problem.window().pos(row, col)
    }

    /// The line with this index. Its origins and goals are right only if they are `wanted`. A move along
    /// it comes last. In a row, only the cells that have a word's `letter` with this index are open.
    pub(super) fn get(
        &mut self,
        index: usize,
        wanted: [bool; 2],
        letter: Option<usize>,
    ) -> Result<Line<'_>> {
        let ((lines, width), goes_down) = (self.size(), self.are_columns);
        let (block, planes) = (if goes_down { BLOCK.min(lines) } else { 1 }, self.planes());
        tick(24 + width / 8 * planes)?;
        if !goes_down || self.block.replace(index / block) != Some(index / block) {
            let mut flags = std::mem::take(&mut self.flags);
            flags.extend_to((planes * block).saturating_mul(width), false)?;
            match goes_down {
                true => self.test_columns(index / block * block..lines, &mut flags)?,
                false => self.test(self.pos(index, 0), wanted, letter, &mut flags),
            }
            self.flags = flags;
        }
        let plane = |plane: usize| (plane * block + index % block) * width;
        let mut moves = std::mem::take(&mut self.moves);
        moves.clear();
        for (number, (across, along)) in self.shifts().enumerate() {
            let line = index.checked_add_signed(-across).filter(|&line| line < lines);
            let Some(line) = line else { continue };
            let (from, to) = (along.min(0).unsigned_abs(), along.max(0).unsigned_abs());
            let step =
                Step::new(self.pos(line, from), self.pos(index, to), Some(self.offsets[number]));
            let first = plane(if self.has_gates { GATES + number } else { OPEN });
            let (run, gates) = (Run { first: step, goes_down }, first + to..first + width - from);
            moves.push(Entry { number, line, from, to, run, gates });
        }
        moves.sort_by_key(|entry| entry.line == index);
        self.moves = moves;
        let [open, origins, goals] =
            [OPEN, ORIGINS, GOALS].map(|it| &self.flags[plane(it)..][..width]);
        let cells =
            Run { first: Step::new(self.pos(index, 0), self.pos(index, 0), None), goes_down };
        Ok(Line { index, cells, open, origins, goals, moves: &self.moves, flags: &self.flags })
    }

    fn planes(&self) -> usize {
        GATES + if self.has_gates { self.offsets.len() } else { 0 }
    }

    /// Sets each plane in turn for some cells, which run to the right from `first`.
    fn test(&self, first: Pos, wanted: [bool; 2], letter: Option<usize>, flags: &mut [bool]) {
        let (spec, len) = (self.problem.spec(), flags.len() / self.planes());
        let (open, rest) = flags.split_at_mut(len);
        spec.terrain.passable(first, open);
        for (form, index) in spec.rules.forms().zip(letter.into_iter().cycle()) {
            if let Form::Letters(test) = form {
                test(index, first, open);
            }
        }
        let (mut planes, mut sets) = (rest.chunks_mut(len), [&spec.starts, &spec.ends]);
        sets.rotate_left(usize::from(self.is_backward));
        for ((set, is_wanted), flags) in sets.into_iter().zip(wanted).zip(&mut planes) {
            if is_wanted && set.may_be_in_row(first.row) {
                flags.copy_from_slice(open);
                set.retain(first, flags);
            } else {
                flags.fill(false);
            }
        }
        for (flags, &offset) in planes.zip(&self.offsets) {
            steps_into(self.problem, first, offset, self.is_backward, flags);
            flags.iter_mut().zip(&*open).for_each(|(flag, is_open)| *flag &= is_open);
        }
    }

    /// Sets the planes for the first block of some columns. Most flags are mostly as those above them.
    fn test_columns(&self, cols: Range<usize>, flags: &mut [bool]) -> Result<()> {
        let (height, len) = (self.size().1, cols.len().min(BLOCK));
        let (mut row_flags, size) = (vec![false; self.planes() * len], flags.len() / self.planes());
        let usual = |plane: usize| !matches!(plane, ORIGINS | GOALS);
        flags.chunks_mut(size).enumerate().for_each(|(plane, flags)| flags.fill(usual(plane)));
        for row in 0..height {
            tick(8 * self.planes())?;
            self.test(self.pos(cols.start, row), [true; 2], None, &mut row_flags);
            for (plane, (from, to)) in row_flags.chunks(len).zip(flags.chunks_mut(size)).enumerate()
            {
                if from.iter().fold(false, |differs, &flag| differs | (flag != usual(plane))) {
                    to[row..]
                        .iter_mut()
                        .step_by(height)
                        .zip(from)
                        .for_each(|(to, from)| *to = *from);
                }
            }
        }
        Ok(())
    }
}
