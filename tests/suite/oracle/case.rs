//! A query as plain data.

use std::collections::BTreeSet;

use super::{At, Move};

/// The cost of a step, given the two letters.
pub type Cost = fn(char, char) -> u64;

/// The value of a cell, given its letter.
pub type Value = fn(char) -> i64;

/// A test on a cell, between the cells before and after it. It sees their places and letters.
pub type PassTest = fn([(At, char); 3]) -> bool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Edge(At, At),
    Visit(At),
    Turn(At),
}

/// The total of the marks lies in the range. Each is an event, and whether it is negated.
#[derive(Clone, Debug)]
pub struct Quota {
    pub marks: Vec<(Event, bool)>,
    pub range: (u64, u64),
}

impl Quota {
    /// The total for a path on which these things happen.
    pub fn total(&self, events: &[Event]) -> usize {
        let either_way = |event| match event {
            Event::Edge(one, other) => Event::Edge(one.min(other), one.max(other)),
            other => other,
        };
        let marks = BTreeSet::from_iter(
            self.marks.iter().map(|&(event, never)| (either_way(event), never)),
        );
        let count = |(event, never)| {
            let times = events.iter().filter(|&&it| either_way(it) == event).count();
            if never { usize::from(times == 0) } else { times }
        };
        marks.into_iter().map(count).sum()
    }

    pub fn has_turns(&self) -> bool {
        self.marks.iter().any(|mark| matches!(mark.0, Event::Turn(_)))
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
    pub induced: bool,
    pub trail: bool,
    pub cycles: bool,
    /// These two come only with `cycles`. Each loop of a set is written with its first cell again.
    pub directed: bool,
    pub loops: Option<(u64, u64)>,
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
        !(self.self_avoiding || self.hamiltonian || self.induced || self.cycles)
            && self.pairs.is_empty()
    }

    /// The loops of a set without their repeated cells, or else the one path.
    pub fn parts_of<'p>(&self, mut path: &'p [At]) -> Vec<&'p [At]> {
        if self.loops.is_none() {
            return vec![path];
        }
        let mut loops = Vec::new();
        while let Some(last) = path.iter().rposition(|&at| at == path[0]) {
            loops.push(&path[..last]);
            path = &path[last + 1..];
        }
        loops
    }

    /// The cell of each visit.
    pub fn visits_of(&self, path: &[At]) -> Vec<At> {
        self.parts_of(path).concat()
    }

    /// The steps of a path, with those that close cycles. No step joins two paths of a family.
    pub fn steps_of(&self, path: &[At]) -> impl Iterator<Item = (At, At)> {
        self.parts_of(path).into_iter().flat_map(|part| self.steps_of_part(part))
    }

    fn steps_of_part(&self, path: &[At]) -> impl Iterator<Item = (At, At)> {
        let closing = self.cycles.then(|| (path[path.len() - 1], path[0]));
        let steps = path.windows(2).map(|step| (step[0], step[1])).chain(closing);
        steps.filter(|&(from, _)| self.pairs.iter().all(|&(_, end)| end != from))
    }

    /// Each cell that the path both enters and leaves, between the cells before and after it.
    pub fn passes_of(&self, path: &[At]) -> Vec<[At; 3]> {
        let mut passes = Vec::new();
        for part in self.parts_of(path) {
            let mut steps = Vec::from_iter(self.steps_of_part(part));
            if self.cycles {
                steps.push(steps[0]);
            }
            let joined = steps.windows(2).filter(|pair| pair[0].1 == pair[1].0);
            passes.extend(joined.map(|pair| [pair[0].0, pair[0].1, pair[1].1]));
        }
        passes
    }

    /// Whether each step is the first along its edge.
    pub fn is_trail(&self, path: &[At]) -> bool {
        let mut edges = BTreeSet::new();
        self.steps_of(path).all(|(from, to)| edges.insert((from.min(to), from.max(to))))
    }

    /// Whether a step joins any two of its cells that are one move apart, whatever the rules on steps say.
    pub fn is_induced(&self, path: &[At]) -> bool {
        let bare =
            Self { rule: None, barred_direction: None, no_corner_cutting: false, ..self.clone() };
        let steps = Vec::from_iter(self.steps_of(path));
        path.iter().all(|&from| {
            let mut touching =
                bare.neighbours(from).into_iter().filter(|to| *to != from && path.contains(to));
            touching.all(|to| steps.contains(&(from, to)) || steps.contains(&(to, from)))
        })
    }

    pub fn may_pass(&self, cells: [At; 3]) -> bool {
        self.pass_test.is_none_or(|test| test(cells.map(|at| (at, self.at(at)))))
    }

    pub fn spelling(&self, path: &[At]) -> String {
        path.iter().map(|&at| self.at(at)).collect()
    }
}
