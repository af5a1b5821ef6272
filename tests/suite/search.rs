//! The pruning of `enumerate` loses no path, and makes puzzles quick.

use std::collections::{BTreeMap, BTreeSet};

use gridpaths::{Answer, BigUint, Grid, Knight, Offset, Orthogonal, Pos, Query};

use crate::oracle::dice::Dice;
use crate::oracle::{KING, KNIGHT, Move, ORTHOGONAL};

type Path = Vec<Pos>;

/// Moves, with the most rows and columns on which their paths are few enough to list.
const BOARDS: [(&[Move], usize, usize); 6] = [
    (ORTHOGONAL, 4, 4),
    (ORTHOGONAL, 3, 5),
    (ORTHOGONAL, 3, 4),
    (KNIGHT, 4, 4),
    (KING, 2, 4),
    (&[(0, 1), (1, 0), (-1, -1), (0, -1)], 4, 4),
];

/// Every self-avoiding path of at most so many `steps`, with no pruning at all.
fn all_paths(open: &Grid<bool>, moves: &[Move], steps: usize) -> Vec<Path> {
    let mut paths = Vec::from_iter(open.iter().filter(|cell| *cell.1).map(|cell| vec![cell.0]));
    let mut done = 0;
    while let Some(path) = paths.get(done).cloned() {
        let Pos { row, col } = path[path.len() - 1];
        for &(down, right) in moves {
            let next = Pos::new(row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            if open.get(next) == Some(&true) && !path.contains(&next) && path.len() <= steps {
                paths.push([&path[..], &[next]].concat());
            }
        }
        done += 1;
    }
    paths.sort();
    paths
}

/// The families that join `pairs`, each as its paths end to end.
fn families(paths: &[Path], pairs: &[(Pos, Pos)]) -> Vec<Path> {
    let mut families = vec![Vec::new()];
    for &pair in pairs {
        let joining = Vec::from_iter(paths.iter().filter(|it| (it[0], it[it.len() - 1]) == pair));
        let with_one_more = |family: Path| {
            let apart = joining.iter().filter(|path| !path.iter().any(|pos| family.contains(pos)));
            Vec::from_iter(apart.map(|path| [&family[..], path].concat()))
        };
        families = families.into_iter().flat_map(with_one_more).collect();
    }
    families.sort();
    families
}

/// A query and its paths, to which rules are added in step.
struct Puzzle<'a> {
    query: Query<'a, bool>,
    paths: Vec<Path>,
    closed: bool,
    moves: &'a [Move],
    pairs: Vec<(Pos, Pos)>,
}

impl<'a> Puzzle<'a> {
    fn edges(&self, path: &[Pos]) -> Vec<(Pos, Pos)> {
        let onward = path.iter().skip(1).chain(path.first().filter(|_| self.closed));
        let is_step = |step: &(&Pos, &Pos)| self.pairs.iter().all(|pair| pair.1 != *step.0);
        path.iter().zip(onward).filter(is_step).map(|(&a, &b)| (a.min(b), a.max(b))).collect()
    }

    fn add(
        &mut self,
        rule: impl FnOnce(Query<'a, bool>) -> Query<'a, bool>,
        keeps: impl Fn(&Self, &Path) -> bool,
    ) {
        self.query = rule(self.query.clone());
        self.paths = self.paths.iter().filter(|path| keeps(self, path)).cloned().collect();
    }

    /// Adds a rule that is read off `planted`.
    fn add_rule(&mut self, planted: &Path, dice: &mut Dice<'_>) {
        let (index, steps) = (dice.below(planted.len()), self.edges(planted).len());
        let (cell, is_lone) = (planted[index], !self.closed && self.pairs.is_empty());
        match dice.below(if is_lone { 9 } else { 4 }) {
            0 => self.add(|it| it.visiting([cell]), |_, path| path.contains(&cell)),
            1 => {
                let range = steps.saturating_sub(dice.below(3))..=steps + dice.below(3);
                let allowed = *range.start() as u64..=*range.end() as u64;
                self.add(|it| it.steps(allowed), |it, path| range.contains(&it.edges(path).len()));
            }
            2 | 3 => {
                let ends = |_| (dice.pick(planted), dice.pick(planted));
                let edges =
                    (0..20).map(ends).filter(|&(a, b)| self.moves.contains(&(b - a).into()));
                let edges = BTreeSet::from_iter(edges.map(|(a, b)| (a.min(b), a.max(b))));
                let uses = |it: &Self, path: &Path| {
                    it.edges(path).iter().filter(|edge| edges.contains(edge)).count() as u64
                };
                let range = uses(self, planted)..=uses(self, planted) + dice.below(2) as u64;
                let rule = |it: Query<'a, bool>| it.quota(edges.iter().copied(), range.clone());
                self.add(rule, |it, path| range.contains(&uses(it, path)));
            }
            4 => {
                self.add(|it| it.at_step(index as u64, cell), |_, it| it.get(index) == Some(&cell))
            }
            5 => {
                let given = |step: &[Pos]| dice.one_in(5).then(|| step[1] - step[0]);
                let given = Vec::from_iter(planted.windows(2).map(given));
                let fits = |(step, given): (&[Pos], &Option<Offset>)| {
                    given.is_none_or(|given| step[1] - step[0] == given)
                };
                self.add(
                    |it| it.directions(given.clone()),
                    |_, path| path.len() == planted.len() && path.windows(2).zip(&given).all(fits),
                );
            }
            _ => {}
        }
    }
}

fn draw<'a>(open: &'a Grid<bool>, moves: &'a [Move], dice: &mut Dice<'_>) -> Option<Puzzle<'a>> {
    let paths = all_paths(open, moves, usize::MAX);
    let offsets = Vec::from_iter(moves.iter().map(|&step| Offset::from(step)));
    let query = open.paths(offsets).passable(|&open| open).self_avoiding().using("enumerate");
    let mut puzzle = Puzzle { query, paths, closed: false, moves, pairs: Vec::new() };
    let is_move = |step: Offset| moves.contains(&(step.row, step.col));
    let kind = dice.below(4);
    if kind == 0 && moves.iter().all(|&(down, right)| moves.contains(&(-down, -right))) {
        puzzle.closed = true;
        puzzle.add(Query::cycles, |_, path| {
            let (first, last) = (path[0], path[path.len() - 1]);
            path.len() > 2
                && is_move(first - last)
                && path[1] < last
                && path.iter().min() == Some(&first)
        });
    }
    let cells = open.iter().filter(|cell| *cell.1).count();
    let is_tour = dice.one_in(2);
    let long = Vec::from_iter(puzzle.paths.iter().filter(|path| !is_tour || path.len() == cells));
    let planted = (*long.get(dice.below(long.len().max(1)))?).clone();
    let (first, last) = (planted[0], planted[planted.len() - 1]);
    if kind == 1 {
        let parts = planted.chunks(dice.within(planted.len().div_ceil(3)..=planted.len()));
        puzzle.pairs = parts.map(|part| (part[0], part[part.len() - 1])).collect();
        puzzle.paths = families(&puzzle.paths, &puzzle.pairs);
        puzzle.query = puzzle.query.joining(puzzle.pairs.clone());
    } else if !puzzle.closed {
        if dice.one_in(2) {
            puzzle.add(|it| it.start(first), |_, path| path[0] == first);
        }
        if dice.one_in(2) {
            puzzle.add(|it| it.end(last), |_, path| path[path.len() - 1] == last);
        }
        let sparseness = dice.pick(&[4, 8, 100]);
        let waypoints = Vec::from_iter(planted.iter().copied().filter(|_| dice.one_in(sparseness)));
        let keeps = |path: &Path| path.iter().filter(|pos| waypoints.contains(pos)).eq(&waypoints);
        puzzle.add(|it| it.through(waypoints.clone()), |_, path| keeps(path));
    }
    if is_tour {
        puzzle.add(Query::hamiltonian, |_, path| path.len() == cells);
    }
    (0..dice.below(3)).for_each(|_| puzzle.add_rule(&planted, dice));
    assert!(puzzle.paths.contains(&planted));
    if dice.one_in(6) {
        let least = puzzle.paths.iter().map(Vec::len).min();
        puzzle.add(Query::shortest, |_, path| Some(path.len()) == least);
    }
    Some(puzzle)
}

#[test]
fn the_last_steps_are_counted_rightly_without_being_taken() {
    let mut reached = 0;
    for seed in 0..40 {
        let dice = &mut Dice::new(seed, &[]);
        let moves = dice.pick(&[ORTHOGONAL, &[(0, 0), (0, 1), (1, 0), (-1, -1), (0, -1)]]);
        let open = Grid::from_fn(10, 10, |_| !dice.one_in(8)).unwrap();
        let (ends, most) =
            (Grid::from_fn(10, 10, |_| !dice.one_in(3)).unwrap(), dice.within(4..=7));
        let least = dice.within(0..=most);
        let mut by_length = BTreeMap::<u64, BigUint>::new();
        for path in all_paths(&open, moves, most) {
            if path.len() > least && ends[path[path.len() - 1]] {
                *by_length.entry(path.len() as u64 - 1).or_default() += 1u8;
            }
        }
        let query = open.paths(moves).passable(|&open| open).ends_at(|pos| ends[pos]);
        let query = query.self_avoiding().steps(least as u64..=most as u64).using("enumerate");
        assert_eq!(query.by_length(), Ok(by_length), "seed {seed}: {query:?}");
        let method = query.explain().unwrap().estimate("enumerate").map(|it| it.method());
        reached += usize::from(method == Some("a depth-first search"));
    }
    assert!(reached > 30, "{reached}");
}

/// OEIS A001668. With so few moves, many last steps are counted at once.
#[test]
fn walks_on_the_honeycomb() {
    let plane = Grid::open(41, 41);
    let bricks = plane.paths_by(|from| {
        [(0, -1), (0, 1), (if (from.pos().row + from.pos().col) % 2 == 0 { 1 } else { -1 }, 0)]
    });
    let walks = bricks.self_avoiding().start((20, 20)).steps(14..=20).using("enumerate");
    let counts = [15_780u32, 29_892, 56_268, 106_200, 199_350, 375_504, 704_304];
    assert_eq!(walks.by_length(), Ok((14..).zip(counts.map(BigUint::from)).collect()));
}

#[test]
fn pruning_loses_no_path() {
    let mut methods = BTreeMap::<_, usize>::new();
    for seed in 0..400 {
        let dice = &mut Dice::new(seed, &[]);
        let (moves, rows, cols) = dice.pick(&BOARDS);
        let open = Grid::from_fn(rows, cols, |_| !dice.one_in(14)).unwrap();
        let Some(puzzle) = draw(&open, moves, dice) else { continue };
        let Puzzle { query, paths, .. } = &puzzle;
        let listed: Vec<Path> = query.iter().unwrap().map(Result::unwrap).collect();
        assert_eq!(&listed, paths, "seed {seed}: {query:?}");
        let count = paths.len() as u64;
        assert_eq!(query.count_as(), Ok(count), "seed {seed}: {query:?}");
        for bound in [1, 2, count, count + 1, 1500] {
            assert_eq!(query.count_up_to(bound), Ok(bound.min(count)), "seed {seed}: {query:?}");
        }
        assert!(paths.contains(&query.any_path().unwrap().unwrap()), "seed {seed}: {query:?}");
        let mut by_length = BTreeMap::<u64, BigUint>::new();
        for path in paths {
            *by_length.entry(puzzle.edges(path).len() as u64).or_default() += 1u8;
        }
        assert_eq!(query.by_length(), Ok(by_length), "seed {seed}: {query:?}");
        if let Some(estimate) = query.explain().unwrap().estimate("enumerate") {
            *methods.entry(estimate.method()).or_default() += 1;
        }
    }
    for method in ["a pruned search on bitboards", "a pruned depth-first search"] {
        assert!(methods[method] > 50, "{methods:?}");
    }
}

/// Asserts that `query` gives a path of so many distinct cells, whose steps are all of one length.
fn assert_finds(query: Query<'_, bool>, cells: usize, squared_step: isize) -> Path {
    let query = query.using("enumerate");
    let plan = query.explain_for(Answer::AnyPath, None).unwrap();
    assert_eq!(plan.estimate("enumerate").unwrap().method(), "a pruned search for a few paths");
    assert_eq!(query.count_up_to(3), Ok(3));
    let path = query.any_path().unwrap().unwrap();
    assert_eq!((path.len(), BTreeSet::from_iter(&path).len()), (cells, cells));
    let mut steps = path.windows(2).map(|step| step[1] - step[0]);
    assert!(steps.all(|step| step.row.pow(2) + step.col.pow(2) == squared_step));
    path
}

#[test]
fn tours_are_found_on_boards_too_large_to_go_through() {
    for side in [8, 20] {
        let board = Grid::filled(side, side, true);
        let tour = assert_finds(board.paths(Knight).cycles().hamiltonian(), side * side, 5);
        assert_eq!([tour[0], tour[1], tour[tour.len() - 1]], [(0, 0), (1, 2), (2, 1)]);
    }
    let board = Grid::filled(12, 12, true);
    let path =
        assert_finds(board.paths(Orthogonal).hamiltonian().start((3, 4)).end((8, 8)), 144, 1);
    assert_eq!([path[0], path[143]], [(3, 4), (8, 8)]);
}

#[test]
fn a_large_bound_stops_the_count() {
    for side in [8, 30] {
        let board = Grid::open(side, side);
        let paths = board.paths(Orthogonal).start((0, 0)).self_avoiding().using("enumerate");
        assert_eq!(paths.count_up_to(200_000), Ok(200_000));
    }
}

#[test]
fn the_sample_of_cses_1625() {
    let direction = |letter| match letter {
        'U' => Some(Offset::new(-1, 0)),
        'D' => Some(Offset::new(1, 0)),
        'L' => Some(Offset::new(0, -1)),
        'R' => Some(Offset::new(0, 1)),
        _ => None,
    };
    let pattern = "??????R??????U??????????????????????????LD????D?".chars().map(direction);
    let board = Grid::open(7, 7);
    let paths = board.paths(Orthogonal).start((0, 0)).end((6, 0)).self_avoiding();
    assert_eq!(paths.directions(pattern).count_as(), Ok(201u32));
}

#[test]
fn short_walks_and_cycles_on_a_huge_board() {
    let (board, middle) = (Grid::open(1 << 30, 1 << 30), (1 << 29, 1 << 29));
    let paths = board.paths(Orthogonal).using("enumerate");
    // OEIS A001411.
    let walks = paths.clone().self_avoiding().start(middle).steps(..=9).by_length().unwrap();
    let expected = [1u32, 4, 12, 36, 100, 284, 780, 2172, 5916, 16268];
    assert_eq!(Vec::from_iter(walks.into_values()), expected.map(BigUint::from));
    // OEIS A002931, times the cells of a polygon.
    let cycles = paths.cycles().visiting([middle]).steps(..=12).by_length().unwrap();
    let expected = [4u32, 6 * 2, 8 * 7, 10 * 28, 12 * 124];
    assert_eq!(Vec::from_iter(cycles.into_values()), expected.map(BigUint::from));
}
