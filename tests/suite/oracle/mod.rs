//! A naive oracle: it lists every path straight from the definitions, and shares no code with the crate.

pub mod generator;

use gridpaths::{Grid, Query};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

pub type At = (usize, usize);

pub const ORTHOGONAL: &[(isize, isize)] = &[(-1, 0), (0, -1), (0, 1), (1, 0)];
pub const KING: &[(isize, isize)] =
    &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
pub const KNIGHT: &[(isize, isize)] =
    &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
pub const RIGHT_DOWN: &[(isize, isize)] = &[(0, 1), (1, 0)];
pub const AWKWARD_MODULI: &[u64] =
    &[1, 2, 3, 4, 6, 7, 1_000_000_007, 1 << 30, (1 << 31) - 1, 1 << 32, (1 << 63) + 29, u64::MAX];

pub const COUNTERS: [&str; 9] = [
    "closed-form",
    "sparse-walls",
    "waypoint-product",
    "layered",
    "recurrence",
    "strip",
    "ranked-frontier",
    "hashed-frontier",
    "enumerate",
];

/// A query as plain data. Walks need a most in `steps`, unless the moves cannot come back.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// `#` is a wall.
    pub cells: Vec<Vec<char>>,
    pub moves: Vec<(isize, isize)>,
    /// Odd rows mirror the moves from left to right.
    pub mirrored_rows: bool,
    pub wrap: bool,
    pub starts: Option<Vec<At>>,
    pub ends: Option<Vec<At>>,
    pub avoid: Vec<At>,
    pub band: Option<(i64, i64)>,
    pub via: Vec<At>,
    pub visiting: Vec<At>,
    /// The least and the most.
    pub steps: Option<(u64, u64)>,
    pub word: Option<String>,
    /// A rule on steps, given the two letters.
    pub rule: Option<fn(char, char) -> bool>,
    /// The number of `a`s must be a multiple of this.
    pub a_multiple: Option<usize>,
    pub path_test: Option<fn(&[At]) -> bool>,
    pub self_avoiding: bool,
    pub hamiltonian: bool,
    pub cycles: bool,
    /// The cost of a step, given the two letters. It takes precedence over `shortest`.
    pub cheapest: Option<fn(char, char) -> u64>,
    pub shortest: bool,
}

impl Case {
    pub fn open(rows: usize, cols: usize, moves: &[(isize, isize)]) -> Self {
        Self { cells: vec![vec!['.'; cols]; rows], moves: moves.to_vec(), ..Self::default() }
    }

    /// Every path, in dictionary order. A cycle runs from its least cell to the lesser neighbour.
    pub fn paths(&self) -> Vec<Vec<At>> {
        let mut found = Vec::new();
        for start in self.passable_cells() {
            if self.starts.as_ref().is_none_or(|starts| starts.contains(&start)) {
                self.extend(&mut vec![start], &mut found);
            }
        }
        if let Some(cost) = self.cheapest {
            keep_least(&mut found, |path| {
                self.steps_of(path).map(|(a, b)| cost(self.at(a), self.at(b))).sum()
            });
        }
        if self.shortest {
            keep_least(&mut found, |path| path.len() as u64);
        }
        found
    }

    pub fn count(&self) -> u64 {
        self.paths().len() as u64
    }

    fn extend(&self, path: &mut Vec<At>, found: &mut Vec<Vec<At>>) {
        let too_long = self.steps.is_some_and(|(_, most)| path.len() as u64 - 1 > most);
        let misspelt =
            self.word.as_ref().is_some_and(|word| !word.starts_with(&self.spelling(path)));
        if too_long || misspelt || self.path_test.is_some_and(|test| !test(path)) {
            return;
        }
        if self.fits(path) {
            found.push(path.clone());
        }
        for next in self.neighbours(path[path.len() - 1]) {
            if !(path.contains(&next) && (self.self_avoiding || self.hamiltonian || self.cycles)) {
                path.push(next);
                self.extend(path, found);
                path.pop();
            }
        }
    }

    fn fits(&self, path: &[At]) -> bool {
        let (first, last) = (path[0], path[path.len() - 1]);
        let steps = self.steps_of(path).count() as u64;
        let mut rest = path;
        let mut meets = |waypoint: &At| {
            rest.iter()
                .position(|at| at == waypoint)
                .inspect(|&index| rest = &rest[index..])
                .is_some()
        };
        let closes = || {
            path.len() >= 3
                && path.iter().all(|&at| at >= first)
                && path[1] < last
                && self.neighbours(last).contains(&first)
        };
        self.ends.as_ref().is_none_or(|ends| ends.contains(&last))
            && self.steps.is_none_or(|(least, most)| least <= steps && steps <= most)
            && self.via.iter().all(&mut meets)
            && self.visiting.iter().all(|at| path.contains(at))
            && self.word.as_ref().is_none_or(|word| *word == self.spelling(path))
            && self
                .a_multiple
                .is_none_or(|k| self.spelling(path).matches('a').count().is_multiple_of(k))
            && (!self.cycles || closes())
            && (!self.hamiltonian || path.len() == self.passable_cells().len())
    }

    pub fn neighbours(&self, from: At) -> Vec<At> {
        let (rows, cols) = (self.cells.len() as isize, self.cells[0].len() as isize);
        let mut found = Vec::new();
        for (down, right) in self.moves_in_row(from.0) {
            let (row, col) = (from.0 as isize + down, from.1 as isize + right);
            let to = (row.rem_euclid(rows) as usize, col.rem_euclid(cols) as usize);
            let on_board = self.wrap || (row, col) == (to.0 as isize, to.1 as isize);
            if on_board
                && self.is_passable(to)
                && self.rule.is_none_or(|rule| rule(self.at(from), self.at(to)))
            {
                found.push(to);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn moves_in_row(&self, row: usize) -> Vec<(isize, isize)> {
        let side = if self.mirrored_rows && row % 2 == 1 { -1 } else { 1 };
        self.moves.iter().map(|&(down, right)| (down, side * right)).collect()
    }

    fn is_passable(&self, at: At) -> bool {
        let diagonal = at.1 as i64 - at.0 as i64;
        self.at(at) != '#'
            && !self.avoid.contains(&at)
            && self.band.is_none_or(|(low, high)| low <= diagonal && diagonal <= high)
    }

    pub fn passable_cells(&self) -> Vec<At> {
        let all = (0..self.cells.len())
            .flat_map(|row| (0..self.cells[0].len()).map(move |col| (row, col)));
        all.filter(|&at| self.is_passable(at)).collect()
    }

    pub fn steps_of(&self, path: &[At]) -> impl Iterator<Item = (At, At)> {
        let closing = self.cycles.then(|| (path[path.len() - 1], path[0]));
        path.windows(2).map(|step| (step[0], step[1])).chain(closing)
    }

    pub fn spelling(&self, path: &[At]) -> String {
        path.iter().map(|&at| self.at(at)).collect()
    }

    pub fn at(&self, (row, col): At) -> char {
        self.cells[row][col]
    }

    pub fn grid(&self) -> Grid<char> {
        Grid::from_rows(self.cells.clone()).unwrap()
    }

    /// The same query, for the crate. A board with no `#` gets no test for walls.
    pub fn query<'a>(&'a self, grid: &'a Grid<char>) -> Query<'a, char> {
        let mut query = if self.mirrored_rows {
            grid.paths_by(|from| self.moves_in_row(from.pos().row))
        } else {
            grid.paths(&self.moves)
        };
        query = query.avoid(&self.avoid).visiting(&self.visiting);
        query = self.starts.iter().fold(query, Query::starts);
        query = self.ends.iter().fold(query, Query::ends);
        query = self.via.iter().fold(query, Query::via);
        query = self.band.iter().fold(query, |query, &(low, high)| query.band(low..=high));
        query = self.steps.iter().fold(query, |query, &(least, most)| query.steps(least..=most));
        query = self.word.iter().fold(query, |query, word| query.spelling(word.chars()));
        query = self
            .rule
            .iter()
            .fold(query, |query, rule| query.step_if(|from, to| rule(*from.value(), *to.value())));
        query = self
            .cheapest
            .iter()
            .fold(query, |query, cost| query.cheapest(|from, to| cost(*from.value(), *to.value())));
        if let Some(k) = self.a_multiple {
            let add =
                move |seen: usize, letter: &char| Some((seen + usize::from(*letter == 'a')) % k);
            query = query.tracking(
                move |cell| add(0, cell.value()),
                move |&seen, _, to| add(seen, to.value()),
                |&seen| seen == 0,
            );
        }
        if let Some(test) = self.path_test {
            query = query
                .path_if(move |path| test(&path.iter().map(|&pos| pos.into()).collect::<Vec<_>>()));
        }
        type Call<'a> = fn(Query<'a, char>) -> Query<'a, char>;
        let switches: [(bool, Call<'a>); 6] = [
            (grid.find(&'#').is_some(), |query| query.passable(|&cell| cell != '#')),
            (self.wrap, Query::wrapping),
            (self.self_avoiding, Query::self_avoiding),
            (self.hamiltonian, Query::hamiltonian),
            (self.cycles, Query::cycles),
            (self.shortest, Query::shortest),
        ];
        switches.into_iter().filter(|(on, _)| *on).fold(query, |query, (_, apply)| apply(query))
    }
}

fn keep_least(paths: &mut Vec<Vec<At>>, measure: impl Fn(&[At]) -> u64) {
    let least = paths.iter().map(|path| measure(path)).min();
    paths.retain(|path| Some(measure(path)) == least);
}

/// `count` values of a strategy, the same on every run.
pub fn seeded<S: Strategy>(count: usize, strategy: S) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}
