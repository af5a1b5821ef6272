//! The best sums of cells, on boards too large for the oracle, and where they have no bound.

use gridpaths::{
    Answer, Error, ErrorKind, Grid, King, Limits, Offset, Orthogonal, Pos, Query, RightDown,
};

use crate::oracle::dice::Dice;
use crate::oracle::{KING, KNIGHT, Move, ORTHOGONAL};

/// The least sum to each cell from the first, by Bellman and Ford's method. It is `None` if one has no bound.
fn least_sums(grid: &Grid<i64>, moves: &[Move]) -> Option<Grid<Option<i128>>> {
    let mut least = Grid::from_fn(grid.rows(), grid.cols(), |_| None).unwrap();
    least[(0, 0)] = Some(i128::from(grid[(0, 0)]));
    for _ in 0..=grid.rows() * grid.cols() {
        let before = least.clone();
        for (from, _) in grid.iter() {
            let targets = moves.iter().filter_map(|&step| from + step.into());
            for (to, &value) in targets.filter_map(|to: Pos| Some((to, grid.get(to)?))) {
                let offer = least[from].map(|sum| sum + i128::from(value));
                least[to] = least[to].into_iter().chain(offer).min();
            }
        }
        if least == before {
            return Some(least);
        }
    }
    None
}

#[test]
fn the_least_sums_are_those_of_bellman_and_ford() {
    let (mut unbounded, mut with_negatives, mut wide) = (0, 0, 0);
    for seed in 0..120 {
        let dice = &mut Dice::new(seed, &[]);
        let moves = dice.pick(&[ORTHOGONAL, KING, KNIGHT, &[(0, 1), (0, -1), (1, 0)]]);
        // Large boards have the search change the width of its buckets.
        let (side, negatives) = dice.pick(&[(70, 0), (40, 0), (12, 2), (12, 5), (5, 9)]);
        let (range, unit) = dice.pick(&[(2, 1), (10, 1), (100_000, 1), (1 << 20, 1 << 42)]);
        let value = |_| {
            let size = unit * dice.below(range) as i64;
            if dice.below(100) < negatives { -size / 4 - 1 } else { size }
        };
        let grid = Grid::from_fn(side, side + 1, value).unwrap();
        let walks = grid.paths(moves).start((0, 0));
        let least = walks.clone().least_sum(|&value| value);
        let greatest = walks.greatest_sum(|&value| -value);
        let Some(expected) = least_sums(&grid, moves) else {
            for query in [least, greatest] {
                assert_eq!(query.distances::<i128>(), Err(Error::Infinite), "seed {seed}");
                assert_eq!(query.optimum_as::<i128>(), Err(Error::Infinite), "seed {seed}");
                assert_eq!(query.count_up_to(2), Err(Error::Infinite), "seed {seed}");
            }
            unbounded += 1;
            continue;
        };
        assert_eq!(least.distances().as_ref(), Ok(&expected), "seed {seed}");
        assert_eq!(
            greatest.distances(),
            Ok(expected.map(|sum| sum.map(|sum| -sum))),
            "seed {seed}"
        );
        let end = Pos::new(side - 1, side - 2);
        assert_eq!(least.end(end).optimum_as(), Ok(expected[end]), "seed {seed}");
        with_negatives += usize::from(grid.position(|&value| value < 0).is_some());
        wide += usize::from(expected[end] > Some(u64::MAX.into()));
    }
    assert!(
        unbounded > 10 && with_negatives > 5 && wide > 0,
        "{unbounded}, {with_negatives}, {wide}"
    );
}

#[test]
fn the_best_of_many_short_self_avoiding_paths_are_those_of_their_list() {
    let mut traced = 0;
    for seed in 0..12 {
        let dice = &mut Dice::new(seed, &[]);
        let (range, moves) = (dice.pick(&[3, 1000]), dice.pick(&[ORTHOGONAL, KNIGHT]));
        let grid = Grid::from_fn(22, 25, |_| dice.below(range) as i64 - 1).unwrap();
        let steps = dice.within(0..=3) as u64..=if moves == KNIGHT { 3 } else { 4 };
        let paths = grid.paths(moves).passable_at(|pos| pos.row * pos.col % 11 != 5);
        let paths = paths.self_avoiding().steps(steps).limits(Limits::new().threads(3));
        let listed = Vec::from_iter(paths.iter().unwrap().map(Result::unwrap));
        let mut check = |best: Query<'_, i64>, sign: i64, sum: &dyn Fn(&[Pos]) -> i64| {
            let ranks = Vec::from_iter(listed.iter().map(|path| sign * sum(path)));
            let least = *ranks.iter().min().unwrap();
            let ties = ranks.iter().filter(|&&rank| rank == least).count();
            assert_eq!(best.optimum_as(), Ok(Some(sign * least)), "seed {seed}");
            assert_eq!(best.count_as(), Ok(ties), "seed {seed}");
            assert_eq!(best.count_up_to(2), Ok(ties.min(2) as u64), "seed {seed}");
            let plan = best.explain_for(Answer::Optimum, None).unwrap();
            let method = plan.estimate("enumerate").map(|estimate| estimate.method());
            traced += usize::from(method == Some("a depth-first search with no graph"));
        };
        let cells = |path: &[Pos]| path.iter().map(|&pos| grid[pos]).sum();
        check(paths.clone().least_sum(|&value| value), 1, &cells);
        check(paths.clone().greatest_sum(|&value| value), -1, &cells);
        let score = |from: Pos, step: Offset| (grid[from] + 2 + step.row as i64).unsigned_abs();
        check(paths.highest(|from, to| score(from.pos(), to.direction().unwrap())), -1, &|path| {
            path.windows(2).map(|pair| score(pair[0], pair[1] - pair[0]) as i64).sum()
        });
    }
    assert!(traced >= 24, "{traced}");
}

#[test]
fn a_gain_that_leads_to_no_end_leaves_the_sum_bounded() {
    let grid = Grid::from_rows([[3, 4], [-1, -1]]).unwrap();
    let walks = grid.paths([(0, 1), (0, -1), (1, 0)]).start((0, 0)).least_sum(|&value| value);
    assert_eq!(walks.clone().end((0, 1)).optimum(), Ok(Some(7)));
    assert_eq!(walks.clone().end((1, 1)).optimum(), Err(Error::Infinite));
    assert_eq!(walks.end((1, 1)).steps(..=6).optimum_as(), Ok(Some(-3)));
}

#[test]
fn a_sum_that_does_not_fit_its_type_is_an_error() {
    let grid = Grid::filled(2, 3, i64::MIN);
    let paths = grid.paths(RightDown).corner_to_corner().least_sum(|&value| value);
    assert_eq!(paths.optimum_as(), Ok(Some(4 * i128::from(i64::MIN))));
    assert_eq!(paths.optimum_as::<i64>().unwrap_err().kind(), ErrorKind::Overflow);
    assert!(paths.optimum().unwrap_err().to_string().contains("optimum_as"));

    let grid = Grid::filled(2, 3, u64::MAX);
    let paths = grid.paths(King).corner_to_corner().least_sum(|&value| value);
    assert_eq!(paths.optimum(), Ok(Some(3 * u128::from(u64::MAX))));

    let line = Grid::open(1, 257);
    let walks = line.paths(Orthogonal).start((0, 0));
    assert_eq!(walks.distances::<u8>().unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(walks.steps(..=255).distances::<u8>().unwrap()[(0, 255)], Some(255));
}

#[test]
fn a_sweep_keeps_a_few_rows_and_a_short_trip_little_of_the_map() {
    let grid = Grid::from_fn(1500, 1500, |pos| (pos.row * pos.col % 7) as u8).unwrap();
    let limits = Limits::new().memory(1 << 20);
    let across = grid.paths(RightDown).corner_to_corner().limits(limits.clone());
    // The first row and the column of 1498 = 7 · 214 are all zeros.
    let across = across.end((1499, 1498)).least_sum(|&value| value);
    assert_eq!(across.optimum(), Ok(Some(0)));
    let trip = grid.paths(Orthogonal).start((701, 701)).end((701, 704)).limits(limits);
    assert_eq!(trip.least_sum(|&value| value + 10).optimum(), Ok(Some(11 + 12 + 13 + 14)));
}
