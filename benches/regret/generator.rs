//! Random cases that mostly take milliseconds. Each is built around a planted path, so that few of
//! them have the answer 0.

use std::collections::HashSet;

use gridpaths::{Answer, Grid, Lengths};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::case::{Case, MoveKind, Place, Rule, WALL};
use crate::wording::Wording;

/// Primes of three sizes, and two numbers that are not prime.
const MODULI: [u64; 5] = [1_000_000_007, 998_244_353, (1 << 61) - 1, 1_000_000_000, 1 << 32];

/// The case for a seed, and the wording that it is timed in. The seeds take the kinds of query in turn.
pub fn case(seed: u64) -> (Case, Wording) {
    let kinds: [fn(&mut Draft); 10] = [
        Draft::monotone_paths,
        Draft::huge_board,
        Draft::walks,
        Draft::long_walks,
        Draft::best_routes,
        Draft::word,
        Draft::self_avoiding_on_a_small_board,
        Draft::self_avoiding_on_a_strip,
        Draft::short_self_avoiding,
        Draft::family,
    ];
    let mut draft = Draft {
        rng: StdRng::seed_from_u64(seed),
        planted: Vec::new(),
        case: Case {
            grid: Grid::filled(1, 1, 'a'),
            moves: MoveKind::Orthogonal,
            rules: Vec::new(),
            asked: Answer::Total,
            modulus: None,
        },
    };
    kinds[(seed % kinds.len() as u64) as usize](&mut draft);
    let others = Vec::from_iter(Wording::OTHERS.into_iter().filter(|it| it.suits(&draft.case)));
    let wording = others.choose(&mut draft.rng).copied().filter(|_| draft.chance(0.8));
    (draft.case, wording.unwrap_or(Wording::Plain))
}

struct Draft {
    rng: StdRng,
    /// A path that the walls leave open, and from which ends, waypoints and words are taken.
    planted: Vec<Place>,
    case: Case,
}

/// # The kinds of query
impl Draft {
    fn monotone_paths(&mut self) {
        let moves = self.pick(&[MoveKind::RightDown, MoveKind::RightDown, MoveKind::Delannoy]);
        let (rows, cols) = (self.size(40, 700), self.size(40, 700));
        self.board(rows, cols, moves);
        self.plant_staircase();
        self.walls();
        self.ends(0.85, 0.85);
        self.waypoints(0.25);
        self.maybe(0.1, Rule::Band(-(rows as i64) * 3 / 4, cols as i64 * 3 / 4));
        self.maybe(0.1, Rule::Steps((1..).into()));
        self.maybe(0.1, Rule::SelfAvoiding);
        self.maybe(0.1, Rule::Shortest);
        if rows * cols < 30_000 {
            self.rules_on_steps();
            self.maybe(0.1, Rule::Cheapest);
            self.few_turns(0.1);
            self.answer(0.7);
        }
        self.modulus(0.6);
    }

    fn huge_board(&mut self) {
        let (rows, cols) = (self.size(500, 50_000), self.size(500, 50_000));
        self.case.grid = Grid::filled(rows, cols, 'a');
        self.case.moves = MoveKind::RightDown;
        // The path is only known at a few cells.
        self.planted = (0..=8).map(|part| ((rows - 1) * part / 8, (cols - 1) * part / 8)).collect();
        self.modulus(0.7);
        let most_walls = if self.case.modulus.is_some() { 1500 } else { 8 };
        let walls = (0..self.size(1, most_walls)).map(|_| self.place()).collect();
        self.maybe(0.7, Rule::Avoid(walls));
        self.ends(1.0, 1.0);
        self.waypoints(0.3);
        self.maybe(0.15, Rule::Band(-(rows as i64), cols as i64 - cols.min(rows) as i64 / 2));
        self.maybe(0.1, Rule::Steps((1..).into()));
        self.maybe(0.1, Rule::Shortest);
        self.one_of(0.3, &[Answer::UpTo, Answer::AnyPath, Answer::Paths, Answer::ByLength]);
    }

    fn walks(&mut self) {
        let moves = self.two_way_moves();
        let widest = if moves == MoveKind::Rook { 25 } else { 100 };
        let (rows, cols, steps) = (self.size(8, widest), self.size(8, widest), self.size(8, 300));
        self.board(rows, cols, moves);
        self.plant_walk(steps, false);
        self.walls();
        self.ends(0.6, 0.5);
        self.waypoints(0.25);
        self.lengths(steps as u64);
        self.wrapping(0.15);
        self.rules_on_steps();
        self.at_a_step(0.1);
        self.quota(0.1);
        self.answer(0.6);
        self.modulus(0.7);
    }

    fn long_walks(&mut self) {
        let (rows, cols, moves) = (self.size(3, 20), self.size(4, 20), self.two_way_moves());
        self.board(rows, cols, moves);
        self.plant_walk(20, false);
        self.walls();
        self.ends(0.6, 0.5);
        self.waypoints(0.15);
        self.wrapping(0.15);
        self.rules_on_steps();
        self.modulus(0.8);
        let half = match (self.case.modulus, self.chance(0.3)) {
            (Some(_), true) => self.rng.random_range(1 << 30..1 << 60),
            (Some(_), false) => self.size(100, 100_000) as u64,
            (None, _) => self.size(100, 1500) as u64,
        };
        // An even length, like the planted walk's, suits the colours of the ends.
        self.lengths(2 * half);
        self.at_a_step(0.1);
        self.one_of(0.3, &[Answer::UpTo, Answer::ByEnd]);
        if half < 1000 && self.case.grid.rows() * self.case.grid.cols() < 40 && self.chance(0.5) {
            self.case.rules.retain(|rule| !matches!(rule, Rule::Steps(_)));
            self.case.asked = Answer::GeneratingFunction;
        }
    }

    fn best_routes(&mut self) {
        let moves = self.two_way_moves();
        let widest = if moves == MoveKind::Rook { 50 } else { 250 };
        let (rows, cols) = (self.size(15, widest), self.size(15, widest));
        self.board(rows, cols, moves);
        self.plant_walk(rows * cols / 2, false);
        self.walls();
        self.ends(1.0, 1.0);
        self.waypoints(0.2);
        self.wrapping(0.15);
        self.rules_on_steps();
        self.maybe(0.1, Rule::SelfAvoiding);
        let objective = if self.chance(0.6) { Rule::Shortest } else { Rule::Cheapest };
        self.case.rules.push(objective);
        self.maybe(0.1, Rule::Cheapest);
        self.answer(0.6);
        self.modulus(0.5);
    }

    fn word(&mut self) {
        let moves = self.pick(&[MoveKind::Orthogonal, MoveKind::King, MoveKind::Hexagonal]);
        let self_avoiding = self.chance(0.3);
        let (widest, longest) = if self_avoiding { (30, 10) } else { (120, 1500) };
        let (rows, cols) = (self.size(8, widest), self.size(8, widest));
        self.board(rows, cols, moves);
        let steps = self.size(4, longest);
        self.plant_walk(steps, self_avoiding);
        self.walls();
        let word = self.planted.iter().map(|&cell| self.case.grid[cell]).collect();
        self.case.rules.push(Rule::Word(word));
        self.case.rules.extend(self_avoiding.then_some(Rule::SelfAvoiding));
        self.ends(0.2, 0.2);
        self.answer(if steps < 100 { 0.6 } else { 0.0 });
        self.modulus(0.6);
    }

    fn self_avoiding_on_a_small_board(&mut self) {
        let moves = self.two_way_moves();
        let (least, most) = match moves {
            MoveKind::Orthogonal => (5, 11),
            MoveKind::Hexagonal => (4, 7),
            MoveKind::Rook => (3, 4),
            _ => (4, 6),
        };
        let (rows, cols) = (self.size(least, most), self.size(least, most));
        self.board(rows, cols, moves);
        self.plant_walk(rows * cols / 2, true);
        self.self_avoiding_rules();
    }

    fn self_avoiding_on_a_strip(&mut self) {
        let moves = self.pick(&[MoveKind::Orthogonal, MoveKind::Orthogonal, MoveKind::King]);
        let rows = self.size(2, if moves == MoveKind::King { 4 } else { 7 });
        let cols = self.size(10, 2000 / rows);
        self.board(rows, cols, moves);
        self.plant_staircase();
        self.self_avoiding_rules();
    }

    fn short_self_avoiding(&mut self) {
        let moves = self.pick(&[MoveKind::Orthogonal, MoveKind::King, MoveKind::Knight]);
        let (rows, cols) = (self.size(6, 40), self.size(6, 40));
        self.board(rows, cols, moves);
        let steps = if moves == MoveKind::Orthogonal { self.size(8, 17) } else { self.size(4, 8) };
        self.plant_walk(steps, true);
        self.walls();
        let steps = self.planted.len() as u64 - 1;
        if self.chance(0.2) {
            self.case.rules.push(Rule::Cycles);
            self.maybe(0.7, Rule::Visiting(vec![self.planted[0]]));
            self.lengths(steps.next_multiple_of(2));
        } else {
            self.case.rules.push(Rule::SelfAvoiding);
            self.ends(0.9, 0.4);
            self.waypoints(0.2);
            self.lengths(steps);
        }
        self.wrapping(0.1);
        self.maybe(0.1, Rule::Shortest);
        self.few_turns(0.1);
        self.answer(0.5);
        self.modulus(0.3);
    }

    fn family(&mut self) {
        let moves = self.pick(&[MoveKind::Orthogonal, MoveKind::RightDown]);
        let (rows, cols) = (self.size(5, 10), self.size(5, 14));
        self.board(rows, cols, moves);
        self.plant_staircase();
        self.walls();
        let legs = self.planted.chunks(self.planted.len().div_ceil(self.rng.random_range(2..=3)));
        self.case.rules.push(Rule::Pairs(legs.map(|leg| (leg[0], leg[leg.len() - 1])).collect()));
        self.case.rules.push(Rule::SelfAvoiding);
        self.maybe(0.3, Rule::Shortest);
        self.answer(0.5);
        self.modulus(0.3);
    }
}

/// # Parts of a query
impl Draft {
    /// A board of one, two or three letters.
    fn board(&mut self, rows: usize, cols: usize, moves: MoveKind) {
        let last = self.pick(&['a', 'b', 'c']);
        self.case.grid = Grid::from_fn(rows, cols, |_| self.rng.random_range('a'..=last)).unwrap();
        self.case.moves = moves;
    }

    fn two_way_moves(&mut self) -> MoveKind {
        use MoveKind::{Hexagonal, King, Knight, Orthogonal, Rook};
        self.pick(&[Orthogonal, Orthogonal, Orthogonal, King, King, Knight, Hexagonal, Rook])
    }

    /// Plants a random path of right and down steps from corner to corner.
    fn plant_staircase(&mut self) {
        let (mut down, mut right) = (self.case.grid.rows() - 1, self.case.grid.cols() - 1);
        let (mut row, mut col) = (0, 0);
        self.planted = vec![(row, col)];
        while down + right > 0 {
            if self.rng.random_range(0..down + right) < down {
                (row, down) = (row + 1, down - 1);
            } else {
                (col, right) = (col + 1, right - 1);
            }
            self.planted.push((row, col));
        }
    }

    /// Plants a random walk, which is shorter than `steps` if it gets stuck.
    fn plant_walk(&mut self, steps: usize, self_avoiding: bool) {
        let offsets: &[(isize, isize)] = match self.case.moves {
            MoveKind::Knight => {
                &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]
            }
            // Kings, rooks and hexagons all have these moves.
            _ => &[(-1, 0), (0, -1), (0, 1), (1, 0)],
        };
        let mut here = if self.chance(0.4) { (0, 0) } else { self.place() };
        self.planted = vec![here];
        for _ in 0..steps {
            let exits: Vec<Place> = offsets
                .iter()
                .map(|&(down, right)| {
                    (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(right))
                })
                .filter(|&cell| self.case.grid.get(cell).is_some())
                .filter(|cell| !(self_avoiding && self.planted.contains(cell)))
                .collect();
            let Some(&next) = exits.choose(&mut self.rng) else { break };
            here = next;
            self.planted.push(here);
        }
    }

    /// No walls, a list of a few, or many in the grid.
    fn walls(&mut self) {
        let kept: HashSet<Place> = self.planted.iter().copied().collect();
        let cells = self.case.grid.rows() * self.case.grid.cols();
        let (few, many) = (self.size(1, 4), cells / self.pick(&[5, 10, 30]));
        let count = self.pick(&[0, 0, few, many, many]);
        let walls: Vec<Place> =
            (0..count).map(|_| self.place()).filter(|cell| !kept.contains(cell)).collect();
        if walls.len() > few {
            walls.into_iter().for_each(|cell| self.case.grid[cell] = WALL);
            self.case.rules.push(Rule::Walls);
        } else if !walls.is_empty() {
            self.case.rules.push(Rule::Avoid(walls));
        }
    }

    /// The planted path's start and end, each with the given chance, and sometimes a second one.
    fn ends(&mut self, start_chance: f64, end_chance: f64) {
        let (first, last) = (self.planted[0], self.planted[self.planted.len() - 1]);
        let starts: fn(Vec<Place>) -> Rule = Rule::Starts;
        for (rule, cell, chance) in [(starts, first, start_chance), (Rule::Ends, last, end_chance)]
        {
            let second = self.chance(0.08).then(|| self.place());
            self.maybe(chance, rule([cell].into_iter().chain(second).collect()));
        }
    }

    /// Up to three cells of the planted path, in order or not.
    fn waypoints(&mut self, chance: f64) {
        if !self.chance(chance) {
            return;
        }
        let mut indices: Vec<usize> =
            (0..self.size(1, 3)).map(|_| self.rng.random_range(0..self.planted.len())).collect();
        indices.sort_unstable();
        let cells: Vec<Place> = indices.into_iter().map(|index| self.planted[index]).collect();
        if self.chance(0.7) {
            self.case.rules.push(Rule::Via(cells));
        } else {
            self.case.rules.push(Rule::Visiting(cells));
        }
    }

    fn at_a_step(&mut self, chance: f64) {
        let steps = self.rng.random_range(0..self.planted.len());
        self.maybe(chance, Rule::AtStep(steps as u64, self.planted[steps]));
    }

    fn quota(&mut self, chance: f64) {
        let (cells, most) = (vec![self.place(), self.place()], self.rng.random_range(0..3));
        self.maybe(chance, Rule::Quota(cells, (..=most).into()));
    }

    /// On a torus two moves may make one step, which then has no direction.
    fn few_turns(&mut self, chance: f64) {
        let (most, is_flat) =
            (self.rng.random_range(2..=6), !self.case.has(|it| *it == Rule::Wrapping));
        self.maybe(if is_flat { chance } else { 0.0 }, Rule::Turns((..=most).into()));
    }

    /// A length of `steps`, or a range that ends there.
    fn lengths(&mut self, steps: u64) {
        let ranges: [Lengths; 4] =
            [steps.into(), steps.into(), (..=steps).into(), (steps / 2..=steps).into()];
        let lengths = self.pick(&ranges);
        self.case.rules.push(Rule::Steps(lengths));
    }

    /// A torus, unless the board is an odd number of rows of hexagons, whose edges would not meet.
    fn wrapping(&mut self, chance: f64) {
        let fits =
            self.case.moves != MoveKind::Hexagonal || self.case.grid.rows().is_multiple_of(2);
        self.maybe(if fits { chance } else { 0.0 }, Rule::Wrapping);
    }

    fn rules_on_steps(&mut self) {
        let divisor = self.rng.random_range(2..=5);
        self.maybe(0.12, Rule::OneWaySteps);
        self.maybe(0.08, Rule::SumDivisibleBy(divisor));
    }

    /// Self-avoiding paths or cycles that may reach all over the board.
    fn self_avoiding_rules(&mut self) {
        let (cycles, hamiltonian) = (self.chance(0.25), self.chance(0.2));
        self.case.rules.push(if cycles { Rule::Cycles } else { Rule::SelfAvoiding });
        if !cycles {
            self.ends(0.9, if hamiltonian { 0.6 } else { 0.85 });
            self.waypoints(0.15);
            self.maybe(0.04, Rule::OneWaySteps);
        }
        if hamiltonian {
            self.case.rules.push(Rule::Hamiltonian);
        } else {
            self.walls();
            let most = (self.planted.len() + self.size(1, 12)) as u64;
            self.maybe(0.2, Rule::Steps((..=most).into()));
            self.maybe(0.08, Rule::Steps((1..).into()));
            self.maybe(0.08, Rule::Shortest);
            self.maybe(0.04, Rule::Cheapest);
            self.maybe(0.06, Rule::Longest);
            self.few_turns(0.06);
            self.quota(0.06);
        }
        self.answer(0.5);
        self.modulus(0.4);
    }

    /// Any answer that the query has, in place of the total.
    fn answer(&mut self, chance: f64) {
        use Answer::*;
        let has_ends = !self.case.has(|it| matches!(it, Rule::Cycles | Rule::Pairs(_)));
        let has_best =
            self.case.has(|it| matches!(it, Rule::Shortest | Rule::Longest | Rule::Cheapest));
        let kinds: [(bool, &[Answer]); 5] = [
            (
                true,
                &[
                    ByLength, Visits, UpTo, AnyPath, Paths, Numbered, Samples, Weights, StepUses,
                    Edges,
                ],
            ),
            (has_ends, &[ByEnd, WeightsByEnd, ByState, Distances]),
            (has_best, &[Optimum, Optimum]),
            (has_best && has_ends, &[OptimaByEnd]),
            (!self.case.has(|it| *it == Rule::Wrapping), &[ByWidth]),
        ];
        let kinds = kinds.into_iter().filter(|kind| kind.0).flat_map(|kind| kind.1);
        self.one_of(chance, &Vec::from_iter(kinds.copied()));
    }

    fn one_of(&mut self, chance: f64, answers: &[Answer]) {
        use Answer::*;
        if self.chance(chance) {
            self.case.asked = self.pick(answers);
            let has_residues = matches!(self.case.asked, ByLength | ByEnd | Visits | ByWidth);
            self.case.modulus = self.case.modulus.filter(|_| has_residues);
        }
    }

    fn modulus(&mut self, chance: f64) {
        use Answer::*;
        let has_residues = matches!(self.case.asked, Total | ByLength | ByEnd | Visits | ByWidth);
        self.case.modulus = (has_residues && self.chance(chance)).then(|| self.pick(&MODULI));
    }
}

/// # Random choices
impl Draft {
    fn chance(&mut self, chance: f64) -> bool {
        self.rng.random_bool(chance)
    }

    fn maybe(&mut self, chance: f64, rule: Rule) {
        if self.chance(chance) {
            self.case.rules.push(rule);
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).unwrap()
    }

    /// A number in `least..=most` whose logarithm is uniform.
    fn size(&mut self, least: usize, most: usize) -> usize {
        let log = self.rng.random_range((least as f64).ln()..((most + 1) as f64).ln());
        (log.exp() as usize).clamp(least, most)
    }

    fn place(&mut self) -> Place {
        let (rows, cols) = (self.case.grid.rows(), self.case.grid.cols());
        (self.rng.random_range(0..rows), self.rng.random_range(0..cols))
    }
}
