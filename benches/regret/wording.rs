//! The ways to state a case, none of which changes its answer.

use std::hint::black_box;

use gridpaths::{
    Answer, Cell, Grid, Hexagonal, King, Knight, Mark, Orthogonal, Pos, Query, Sliding,
};

use crate::case::{Case, MoveKind, Place, Rule, WALL};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wording {
    Plain,
    /// Each path from its last cell to its first.
    Reversed,
    Transposed,
    /// From left to right.
    Mirrored,
    /// With a bound that every path keeps.
    IdleTurns,
    IdleQuota,
    /// With a test that every cell passes.
    IdleWalls,
    /// The starts and the ends are found by tests.
    ByTests,
    /// With a range of lengths, of which the paths have the same as before.
    WiderLengths,
    FamilyOfOne,
}

/// A test must be put to every cell, which no plan can make quick on a board of more cells than this.
const MOST_TESTED: usize = 1 << 20;

impl Wording {
    pub const OTHERS: [Self; 9] = {
        use Wording::*;
        [
            Reversed,
            Transposed,
            Mirrored,
            IdleTurns,
            IdleQuota,
            IdleWalls,
            ByTests,
            WiderLengths,
            FamilyOfOne,
        ]
    };

    /// Whether the case can be stated so, and is then another query with the same answer.
    pub fn suits(self, case: &Case) -> bool {
        use {Answer::*, Rule::*};
        let is_by_end =
            matches!(case.asked, ByEnd | WeightsByEnd | OptimaByEnd | Distances | ByState);
        let is_testable = case.grid.rows() * case.grid.cols() <= MOST_TESTED;
        let turns_freely = case.moves != MoveKind::Hexagonal && case.asked != ByWidth;
        // A cycle's steps are listed from its least cell, which is another on another board.
        let is_listed = case.asked == StepUses && case.has(|it| *it == Cycles);
        match self {
            Self::Plain => true,
            Self::Reversed => {
                !is_by_end && !case.has(|it| matches!(it, Cycles | AtStep(..) | Cheapest))
            }
            Self::Transposed => turns_freely && !is_listed,
            Self::Mirrored => turns_freely && !is_listed && !case.has(|it| matches!(it, Band(..))),
            // On a torus two moves may make one step, which then has no direction.
            Self::IdleTurns => most_steps(case).is_some() && !case.has(|it| *it == Wrapping),
            Self::IdleQuota => most_steps(case).is_some(),
            Self::IdleWalls => is_testable && !case.has(|it| *it == Walls),
            Self::ByTests => {
                is_testable
                    && case.asked != ByWidth
                    && case.has(|it| matches!(it, Starts(_) | Ends(_)))
            }
            Self::WiderLengths => match case.lengths() {
                None => most_steps(case).is_some(),
                // The ends of a path of one more step would have the wrong colours.
                Some(lengths) => {
                    matches!(case.moves, MoveKind::Orthogonal | MoveKind::Knight)
                        && !case.has(|it| *it == Wrapping)
                        && case.asked != ByWidth
                        && lengths.max().zip(case.only_ends()).is_some_and(
                            |(most, (start, end))| {
                                most % 2 == (start.0 + start.1 + end.0 + end.1) as u64 % 2
                            },
                        )
                }
            },
            Self::FamilyOfOne => {
                case.only_ends().is_some()
                    && case.has(|it| *it == SelfAvoiding)
                    && !is_by_end
                    && !case
                        .has(|it| matches!(it, Via(_) | AtStep(..) | Word(_) | SumDivisibleBy(_)))
            }
        }
    }
}

/// A number of steps that no path passes, if there is a plain one.
fn most_steps(case: &Case) -> Option<u64> {
    let is_monotone = matches!(case.moves, MoveKind::RightDown | MoveKind::Delannoy);
    let is_finite = is_monotone || case.has(|it| matches!(it, Rule::SelfAvoiding | Rule::Cycles));
    let letters = case.rules.iter().find_map(|rule| match rule {
        Rule::Word(word) => Some(word.len() as u64),
        _ => None,
    });
    let cells = is_finite.then(|| (case.grid.rows() * case.grid.cols()) as u64);
    case.lengths().and_then(|lengths| lengths.max()).or(letters).or(cells)
}

/// A case in one wording.
pub struct Worded<'c> {
    pub case: &'c Case,
    pub wording: Wording,
    grid: Grid<char>,
}

impl<'c> Worded<'c> {
    pub fn new(case: &'c Case, wording: Wording) -> Self {
        let (rows, cols) = (case.grid.rows(), case.grid.cols());
        let mut worded = Self { case, wording, grid: case.grid.clone() };
        let (rows, cols) = if wording == Wording::Transposed { (cols, rows) } else { (rows, cols) };
        worded.grid = match rows * cols {
            ..=MOST_TESTED => {
                Grid::from_fn(rows, cols, |pos| case.grid[worded.place(pos)]).unwrap()
            }
            _ => Grid::filled(rows, cols, case.grid[(0, 0)]),
        };
        worded
    }

    /// Where a cell of the case is on this board, or the other way round.
    pub fn place(&self, cell: impl Into<Pos>) -> Place {
        let Pos { row, col } = cell.into();
        match self.wording {
            Wording::Transposed => (col, row),
            Wording::Mirrored => (row, self.case.grid.cols() - 1 - col),
            _ => (row, col),
        }
    }

    /// Two things that follow each other, in the order of the other wording.
    pub fn ordered<T>(&self, first: T, second: T) -> (T, T) {
        if self.wording == Wording::Reversed { (second, first) } else { (first, second) }
    }

    pub fn query(&self) -> Query<'_, char> {
        let onward = |(down, right): (isize, isize)| match self.wording {
            Wording::Reversed => (-down, -right),
            Wording::Mirrored => (down, -right),
            _ => (down, right),
        };
        let query = match self.case.moves {
            MoveKind::RightDown => self.grid.paths([(0, 1), (1, 0)].map(onward)),
            MoveKind::Delannoy => self.grid.paths([(0, 1), (1, 0), (1, 1)].map(onward)),
            MoveKind::Orthogonal => self.grid.paths(Orthogonal),
            MoveKind::King => self.grid.paths(King),
            MoveKind::Knight => self.grid.paths(Knight),
            MoveKind::Hexagonal => self.grid.paths(Hexagonal),
            MoveKind::Rook => self.grid.paths(Sliding(Orthogonal)),
        };
        let query = self.case.rules.iter().fold(query, |query, rule| self.narrow(query, rule));
        let most = most_steps(self.case).unwrap_or(0);
        match self.wording {
            Wording::IdleTurns => query.turns(..=most),
            Wording::IdleQuota => query.quota([Mark::cell((1, 0))], ..=most + 1),
            Wording::IdleWalls => query.passable(|&cell| cell != WALL),
            Wording::WiderLengths if self.case.lengths().is_none() => query.steps(..=most),
            Wording::FamilyOfOne => query.joining(self.case.only_ends()),
            _ => query,
        }
    }

    /// How many cells pass each test that this wording has and the plain one lacks.
    pub fn test_every_cell(&self) -> usize {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| Pos::new(row, col)));
        let passing = |rule: &Rule| match rule {
            Rule::Starts(listed) | Rule::Ends(listed) => {
                let test = among(listed.clone());
                cells().filter(|&pos| test(pos)).count()
            }
            _ => 0,
        };
        black_box(match self.wording {
            Wording::ByTests => self.case.rules.iter().map(passing).sum(),
            Wording::IdleWalls => self.grid.iter().filter(|(_, cell)| **cell != WALL).count(),
            _ => 0,
        })
    }

    fn narrow<'a>(&'a self, query: Query<'a, char>, rule: &Rule) -> Query<'a, char> {
        let is_reversed = self.wording == Wording::Reversed;
        let places = |cells: &[Place]| Vec::from_iter(cells.iter().map(|&cell| self.place(cell)));
        match *rule {
            Rule::Walls => query.passable(|&cell| cell != WALL),
            Rule::Avoid(ref cells) => query.avoid(places(cells)),
            Rule::Band(low, high) if self.wording == Wording::Transposed => {
                query.band(-high..=-low)
            }
            Rule::Band(low, high) => query.band(low..=high),
            Rule::Wrapping => query.wrapping(),
            Rule::Starts(ref cells) | Rule::Ends(ref cells) => {
                let cells = places(cells);
                match (self.wording, matches!(rule, Rule::Starts(_)) != is_reversed) {
                    (Wording::FamilyOfOne, _) => query,
                    (Wording::ByTests, true) => query.starts_at(among(cells)),
                    (Wording::ByTests, false) => query.ends_at(among(cells)),
                    (_, true) => query.starts(cells),
                    (_, false) => query.ends(cells),
                }
            }
            Rule::Pairs(ref pairs) => query.joining(
                pairs.iter().map(|&(start, end)| self.ordered(self.place(start), self.place(end))),
            ),
            Rule::Via(ref cells) if is_reversed => query.through(cells.iter().rev()),
            Rule::Via(ref cells) => query.through(places(cells)),
            Rule::Visiting(ref cells) => query.visiting(places(cells)),
            Rule::AtStep(steps, cell) => query.at_step(steps, self.place(cell)),
            Rule::Steps(lengths) if self.wording == Wording::WiderLengths => {
                query.steps(lengths.min()..=lengths.max().unwrap() + 1)
            }
            Rule::Steps(lengths) => query.steps(lengths),
            Rule::Turns(turns) => query.turns(turns),
            Rule::Quota(ref cells, total) => {
                query.quota(places(cells).into_iter().map(Mark::cell), total)
            }
            Rule::Word(ref word) if is_reversed => query.spelling(word.chars().rev()),
            Rule::Word(ref word) => query.spelling(word.chars()),
            Rule::OneWaySteps => query.step_if(move |from, to| {
                let (from, to) = self.ordered(self.place(from.pos()), self.place(to.pos()));
                (from.0 + 2 * to.1) % 7 != 3
            }),
            Rule::SumDivisibleBy(divisor) => query.tracking(
                move |first| Some(code(first) % divisor),
                move |sum, _, to| Some((sum + code(to)) % divisor),
                |&sum| sum == 0,
            ),
            Rule::SelfAvoiding => query.self_avoiding(),
            Rule::Hamiltonian => query.hamiltonian(),
            Rule::Cycles => query.cycles(),
            Rule::Shortest => query.shortest(),
            Rule::Longest => query.longest(),
            Rule::Cheapest => query.cheapest(|_, to| u64::from(code(to)) % 32),
        }
    }
}

pub fn code(cell: Cell<'_, char>) -> u32 {
    u32::from(*cell.value())
}

/// A test for one cell or two.
fn among(cells: Vec<Place>) -> impl Fn(Pos) -> bool {
    let (first, last) = (cells[0], cells[cells.len() - 1]);
    move |pos| pos == first || pos == last
}
