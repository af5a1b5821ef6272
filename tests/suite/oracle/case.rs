//! A query as plain data.

use super::{At, Move};

/// The cost of a step, given the two letters.
pub type Cost = fn(char, char) -> u64;

/// The value of a cell, given its letter.
pub type Value = fn(char) -> i64;

/// A test on a cell, between the cells before and after it. It sees their places and letters.
pub type PassTest = fn([(At, char); 3]) -> bool;

/// The number of steps that use one of the edges, either way, lies in the range.
#[derive(Clone, Debug)]
pub struct Quota {
    pub edges: Vec<(At, At)>,
    pub range: (u64, u64),
}

impl Quota {
    pub fn covers(&self, (from, to): (At, At)) -> bool {
        self.edges.contains(&(from, to)) || self.edges.contains(&(to, from))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Objective {
    Shortest,
    Cheapest(Cost),
    /// A step costs 1 more if it is a turn.
    CheapestWithTurns(Cost),
    Longest,
    Highest(Cost),
    /// A step scores only if it is a turn.
    HighestWithTurns(Cost),
    LeastSum(Value),
    GreatestSum(Value),
}

impl Objective {
    pub fn maximises(self) -> bool {
        use Objective::*;
        matches!(self, Longest | Highest(_) | HighestWithTurns(_) | GreatestSum(_))
    }

    pub fn prices_turns(self) -> bool {
        matches!(self, Self::CheapestWithTurns(_) | Self::HighestWithTurns(_))
    }

    /// A score in the form in which less is better, or the other way.
    pub fn rank(self, score: i64) -> i64 {
        if self.maximises() { -score } else { score }
    }

    /// What a visit to a cell with this letter adds, beside the steps.
    pub fn of_cell(self, letter: char) -> i64 {
        match self {
            Self::LeastSum(value) | Self::GreatestSum(value) => value(letter),
            _ => 0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// `#` is a wall.
    pub cells: Vec<Vec<char>>,
    pub moves: Vec<Move>,
    /// Odd rows mirror the moves from left to right.
    pub mirrored_rows: bool,
    /// The six moves of hexagons take the place of `moves`.
    pub hexagonal: bool,
    pub sliding: bool,
    pub wrap: bool,
    /// The first row and the last are joined.
    pub wrap_rows: bool,
    pub wrap_cols: bool,
    pub no_corner_cutting: bool,
    pub starts: Option<Vec<At>>,
    pub ends: Option<Vec<At>>,
    /// The ends of a family's paths. A family is written as its paths, one after another.
    pub pairs: Vec<(At, At)>,
    pub avoid: Vec<At>,
    pub band: Option<(i64, i64)>,
    pub via: Vec<At>,
    pub visiting: Vec<At>,
    /// The least and the most, where `u64::MAX` is no bound.
    pub steps: Option<(u64, u64)>,
    pub turns: Option<(u64, u64)>,
    /// The direction of each step, or `None` for any.
    pub directions: Option<Vec<Option<Move>>>,
    /// Where the path is after so many steps.
    pub at_steps: Vec<(usize, At)>,
    pub word: Option<String>,
    /// The path spells one of these.
    pub dictionary: Option<Vec<String>>,
    /// A rule on steps, given the two letters.
    pub rule: Option<fn(char, char) -> bool>,
    /// No step enters a `b` in this direction.
    pub barred_direction: Option<Move>,
    /// The number of `a`s must be a multiple of this.
    pub a_multiple: Option<usize>,
    pub path_test: Option<fn(&[At]) -> bool>,
    pub pass_test: Option<PassTest>,
    pub quotas: Vec<Quota>,
    pub self_avoiding: bool,
    pub hamiltonian: bool,
    pub cycles: bool,
    /// Each breaks the ties of those before it.
    pub objectives: Vec<Objective>,
}

impl Case {
    pub fn open(rows: usize, cols: usize, moves: &[Move]) -> Self {
        Self { cells: vec![vec!['.'; cols]; rows], moves: moves.to_vec(), ..Self::default() }
    }

    pub fn at(&self, (row, col): At) -> char {
        self.cells[row][col]
    }

    pub fn may_revisit(&self) -> bool {
        !(self.self_avoiding || self.hamiltonian || self.cycles) && self.pairs.is_empty()
    }

    /// The steps of a path, with the one that closes a cycle. No step joins two paths of a family.
    pub fn steps_of(&self, path: &[At]) -> impl Iterator<Item = (At, At)> {
        let closing = self.cycles.then(|| (path[path.len() - 1], path[0]));
        let steps = path.windows(2).map(|step| (step[0], step[1])).chain(closing);
        steps.filter(|&(from, _)| self.pairs.iter().all(|&(_, end)| end != from))
    }

    /// Each cell that the path both enters and leaves, between the cells before and after it.
    pub fn passes_of(&self, path: &[At]) -> Vec<[At; 3]> {
        let mut steps = Vec::from_iter(self.steps_of(path));
        if self.cycles {
            steps.push(steps[0]);
        }
        let joined = steps.windows(2).filter(|pair| pair[0].1 == pair[1].0);
        joined.map(|pair| [pair[0].0, pair[0].1, pair[1].1]).collect()
    }

    pub fn may_pass(&self, cells: [At; 3]) -> bool {
        self.pass_test.is_none_or(|test| test(cells.map(|at| (at, self.at(at)))))
    }

    pub fn spelling(&self, path: &[At]) -> String {
        path.iter().map(|&at| self.at(at)).collect()
    }
}
