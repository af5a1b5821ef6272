//! The forms of the DP that do without the whole graph, on boards too large for the oracle.

use std::collections::{BTreeMap, BTreeSet};

use gridpaths::{
    Answer, BigUint, Cell, ErrorKind, Grid, King, LastDirection, Limits, Moves, Offset, Origin,
    Orthogonal, Pos, Query, RightDown, Sliding,
};

use crate::oracle::dice::Dice;
use crate::oracle::{AWKWARD_MODULI, KING, KNIGHT, Move, ORTHOGONAL, RIGHT_DOWN};

const WALL: u64 = 9;

const ONE_WAY: &[&[Move]] = &[
    RIGHT_DOWN,
    &[(0, -1), (-1, 0)],
    &[(0, 1), (1, 0), (1, 1)],
    &[(0, -2), (1, 1), (1, -1), (2, 1)],
    &[(0, 1), (0, 2), (-1, 0)],
    &[(1, -1), (1, 0), (1, 1)],
];

/// Offsets that the crate takes to differ from cell to cell, so that it has to use another loop.
struct Opaque(&'static [Move]);

impl Moves<u64> for Opaque {
    fn offsets(&self, _: &Origin<'_, u64>, offsets: &mut Vec<Offset>) {
        offsets.extend(self.0.iter().map(Offset::from));
    }
}

/// Small numbers and a few walls, with the starts and the ends of a query on them.
struct Board {
    grid: Grid<u64>,
    starts: Option<Vec<Pos>>,
    ends: Option<Vec<Pos>>,
}

impl Board {
    fn new(dice: &mut Dice<'_>, side: usize) -> Self {
        let (rows, cols) = (dice.within(1..=side), dice.within(1..=side));
        let value = |_| if dice.one_in(14) { WALL } else { dice.below(4) as u64 };
        let grid = Grid::from_fn(rows, cols, value).unwrap();
        let cells = Vec::from_iter(grid.iter().map(|(pos, _)| pos));
        let [starts, ends] = [(); 2].map(|()| dice.one_in(2).then(|| dice.several(1..=2, &cells)));
        Self { grid, starts, ends }
    }

    fn paths<'a>(&'a self, moves: impl Moves<u64> + 'a) -> Query<'a, u64> {
        let query = self.grid.paths(moves).passable(|&value| value != WALL).using("layered");
        self.ends.iter().fold(self.starts.iter().fold(query, Query::starts), Query::ends)
    }

    fn has(&self, cells: &Option<Vec<Pos>>, pos: Pos) -> bool {
        self.grid[pos] != WALL && cells.as_ref().is_none_or(|cells| cells.contains(&pos))
    }
}

fn method(query: &Query<'_, u64>, answer: Answer) -> &'static str {
    let plan = query.explain_for(answer, None).ok();
    plan.and_then(|plan| plan.estimate("layered")).map_or("", |estimate| estimate.method())
}

/// Asserts that two wordings of a query have the same counts and tables, and gives the count's bits.
#[track_caller]
fn assert_same(query: &Query<'_, u64>, other: &Query<'_, u64>, seed: u64) -> u64 {
    let modulus = AWKWARD_MODULI[seed as usize % AWKWARD_MODULI.len()];
    let tables = |query: &Query<'_, u64>| {
        let residues =
            (query.count_mod(modulus), query.by_end_mod(modulus), query.visits_mod(modulus));
        (query.count(), query.by_end(), query.by_length(), residues)
    };
    assert_eq!(tables(query), tables(other), "seed {seed}");
    query.count().map_or(0, |count| count.bits())
}

#[test]
fn a_sweep_of_steps_or_slides_agrees_with_another_loop() {
    let (mut wide_slides, mut by_length) = (0, 0);
    for seed in 0..150 {
        let dice = &mut Dice::new(seed, &[]);
        let (board, moves) =
            (Board::new(dice, if seed % 6 == 0 { 48 } else { 14 }), dice.pick(ONE_WAY));
        let is_swept = |query, answer| method(query, answer) == "a sweep by rows";
        let (slides, steps) = (board.paths(Sliding(moves)), board.paths(moves));
        let bits = assert_same(&slides, &board.paths(Sliding(Opaque(moves))), seed);
        wide_slides += usize::from(bits > 64 && is_swept(&slides, Answer::Total));
        let bits = assert_same(&steps, &board.paths(Opaque(moves)), seed);
        by_length += usize::from(bits > 1 && is_swept(&steps, Answer::ByLength));
    }
    assert!(wide_slides >= 2 && by_length >= 5, "{wide_slides}, {by_length}");
}

#[test]
fn the_fewest_slides_are_those_of_slides_that_are_asked_for() {
    let mut far = 0;
    for seed in 0..150 {
        let dice = &mut Dice::new(seed, &[]);
        let board = Board::new(dice, if seed % 10 == 0 { 90 } else { 14 });
        let moves = dice.pick(&[ORTHOGONAL, KING, KNIGHT, &[(0, 0), (0, -2), (0, -1), (1, 1)]]);
        let has_rule = dice.one_in(2);
        let [slides, asked] = [board.paths(Sliding(moves)), board.paths(Sliding(Opaque(moves)))]
            .map(|query| match has_rule {
                true => query.step_if(|from, to| from.value() != to.value()).shortest(),
                false => query.shortest(),
            });
        let distances = slides.distances::<u32>().unwrap();
        assert_eq!(asked.distances().as_ref(), Ok(&distances), "seed {seed}");
        assert_eq!(slides.optima_by_end(), asked.optima_by_end(), "seed {seed}");
        let is_breadth_first = method(&slides, Answer::Distances) == "a breadth-first search";
        far += usize::from(is_breadth_first && distances.position(|&it| it > Some(2)).is_some());
    }
    assert!(far > 10, "{far}");
}

/// Some rules along a path, and perhaps an objective.
fn with_rules(mut query: Query<'_, u64>, seed: u64) -> Query<'_, u64> {
    let dice = &mut Dice::new(seed, &[]);
    let entered = |_: Cell<'_, u64>, to: Cell<'_, u64>| *to.value();
    if dice.one_in(2) {
        let step = |sum: &u64, from: Cell<'_, u64>, to: Cell<'_, u64>| {
            Some((2 * sum + from.value() + 3 * to.value()) % 7).filter(|&sum| sum != 6)
        };
        query = query.tracking(|first| Some(*first.value()), step, |&sum| sum < 3);
    }
    if dice.one_in(4) {
        query = query.turns(1..=4);
    }
    if dice.one_in(4) {
        query = query.step_if(|from, to| from.value() + to.value() != 6);
    }
    match dice.below(7) {
        0 => query.cheapest(entered),
        1 => query.highest(entered),
        2 => query.longest(),
        3 => query.shortest(),
        4 => query.cheapest_with(LastDirection, |last, _, to| u64::from(*last != to.direction())),
        _ => query,
    }
}

#[test]
fn a_sweep_with_states_agrees_with_another_loop() {
    let mut swept = 0;
    for seed in 0..200 {
        let dice = &mut Dice::new(!seed, &[]);
        let (board, moves) = (Board::new(dice, 12), dice.pick(ONE_WAY));
        let queries =
            [board.paths(moves), board.paths(Opaque(moves))].map(|it| with_rules(it, seed));
        let bits = assert_same(&queries[0], &queries[1], seed);
        let [found, expected] = queries.each_ref().map(|query| {
            let by_sum =
                query.by_state(|_| Some(0), |sum, _, to| Some((sum + to.value()) % 3), |&sum| sum);
            (query.optimum(), query.optima_by_end(), by_sum)
        });
        assert_eq!(found, expected, "seed {seed}");
        let method = method(&queries[0], Answer::Total);
        swept += usize::from(bits > 1 && method == "a sweep by rows");
    }
    assert!(swept > 40, "{swept}");

    // Counts of several words.
    let board = Board { grid: Grid::filled(70, 70, 1), starts: None, ends: None };
    let [found, expected] =
        [board.paths(RightDown), board.paths(Opaque(RIGHT_DOWN))].map(|query| {
            query
                .tracking(|_| Some(0), |sum, _, to| Some((sum + to.pos().row) % 3), |&sum| sum == 0)
                .count()
                .unwrap()
        });
    assert!(found == expected && found.bits() > 128);
}

#[test]
fn cells_in_order_agree_with_another_loop() {
    let (mut ordered, mut infinite) = (0, 0);
    for seed in 0..150 {
        let dice = &mut Dice::new(seed, &[]);
        let (board, moves) = (Board::new(dice, 40), dice.pick(&[ORTHOGONAL, KING, KNIGHT]));
        let height = |cell: Cell<'_, u64>| cell.value() + cell.pos().col as u64;
        let is_level_allowed = u64::from(dice.one_in(5));
        let [query, other] = [board.paths(moves), board.paths(Opaque(moves))]
            .map(|it| it.step_if(move |from, to| height(to) + is_level_allowed > height(from)));
        let bits = assert_same(&query, &other, seed);
        ordered += usize::from(
            bits > 1 && method(&query, Answer::Total) == "a sweep in topological order",
        );
        infinite += usize::from(query.count().is_err());
    }
    assert!(ordered > 50 && infinite > 5, "{ordered}, {infinite}");
}

/// For each end, the least cost of the walks of `least..=most` steps, and how many have it.
/// A step costs `unit` times the number that it enters, and `unit` more if it turns.
fn best_by_end(
    board: &Board,
    moves: &[Move],
    (least, most): (u64, u64),
    unit: i128,
) -> BTreeMap<Pos, (i128, BigUint)> {
    fn offer<K: Ord>(
        table: &mut BTreeMap<K, (i128, BigUint)>,
        key: K,
        cost: i128,
        count: &BigUint,
    ) {
        let best = table.entry(key).or_insert((cost, BigUint::ZERO));
        if cost < best.0 {
            *best = (cost, count.clone());
        } else if cost == best.0 {
            best.1 += count;
        }
    }
    let starts = board.grid.iter().filter(|&(pos, _)| board.has(&board.starts, pos));
    let mut layer = BTreeMap::from_iter(starts.map(|(pos, _)| ((pos, None), (0, 1u32.into()))));
    let mut ends = BTreeMap::new();
    for steps in 0..=most {
        for ((pos, last), (cost, count)) in std::mem::take(&mut layer) {
            if steps >= least && board.has(&board.ends, pos) {
                offer(&mut ends, pos, cost, &count);
            }
            for &step in moves {
                let to = Pos::new(
                    pos.row.wrapping_add_signed(step.0),
                    pos.col.wrapping_add_signed(step.1),
                );
                if let Some(&value) = board.grid.get(to).filter(|&&value| value != WALL) {
                    let price = value + u64::from(last.is_some_and(|last| last != step));
                    offer(&mut layer, (to, Some(step)), cost + unit * i128::from(price), &count);
                }
            }
        }
    }
    ends
}

#[test]
fn the_cheapest_walks_agree_with_a_table_for_each_step() {
    let (mut methods, mut infinite) = (BTreeSet::new(), 0);
    for seed in 0..200 {
        let dice = &mut Dice::new(seed, &[]);
        let (board, moves) = (
            Board::new(dice, 7),
            dice.pick(&[ORTHOGONAL, KING, &[(0, 0), (0, 1), (1, -1), (-1, 0)]]),
        );
        // With the greatest unit, sums pass 64 bits.
        let unit = dice.pick(&[1, 1, 1, 1000, 1 << 61]);
        let cheapest = board.paths(moves).cheapest_with(LastDirection, move |last, _, to| {
            unit * (to.value() + u64::from(last.is_some() && *last != to.direction()))
        });
        let total = |ends: &BTreeMap<Pos, (i128, BigUint)>| {
            let least = ends.values().map(|best| best.0).min();
            let best = ends.values().filter(|best| Some(best.0) == least);
            (least.map(|least| least as u128), best.map(|best| &best.1).sum::<BigUint>())
        };
        let least = dice.pick(&[0, 0, 2, 9]);
        let most = least + dice.below(9) as u64;
        let (bounded, ends) = (
            cheapest.clone().steps(least..=most),
            best_by_end(&board, moves, (least, most), unit.into()),
        );
        assert_eq!(
            (bounded.optimum().unwrap(), bounded.count().unwrap()),
            total(&ends),
            "seed {seed}"
        );
        methods.insert(method(&bounded, Answer::Total));

        // Only a step that stays put can make a cycle that costs nothing.
        let [ends, longer] =
            [30, 32].map(|most| best_by_end(&board, moves, (0, most), unit.into()));
        assert_eq!(cheapest.optimum().unwrap(), total(&ends).0, "seed {seed}");
        let count = cheapest.count().map_err(|error| error.kind());
        let is_finite = total(&ends) == total(&longer);
        assert_eq!(
            count,
            is_finite.then(|| total(&ends).1).ok_or(ErrorKind::Infinite),
            "seed {seed}"
        );
        infinite += usize::from(!is_finite);
        if ends == longer {
            for (pos, best) in cheapest.optima_by_end().unwrap().iter() {
                let expected = ends.get(&pos).map(|(cost, count)| (*cost as u128, count.clone()));
                assert_eq!(*best, expected, "seed {seed}");
            }
        }
    }
    assert!(infinite > 5 && methods.contains("layers of nodes"), "{infinite}, {methods:?}");
}

#[test]
fn a_few_walks_are_found_just_when_there_are_some() {
    let mut scouted = 0;
    for seed in 0..300 {
        let dice = &mut Dice::new(seed, &[]);
        let (board, moves) = (Board::new(dice, 16), dice.pick(&[ORTHOGONAL, KNIGHT, ONE_WAY[2]]));
        let (least, more) = (dice.below(30) as u64, dice.pick(&[0, 0, 1, 20]));
        let mut query = board.paths(moves).steps(least..=least + more);
        if dice.one_in(2) {
            query = query.step_if(|from, to| from.value() != to.value()).turns(..=least / 2);
        }
        let count = query.count().unwrap();
        for cap in [0, 1, 2, 1000, u64::MAX] {
            assert_eq!(
                BigUint::from(query.count_up_to(cap).unwrap()),
                count.clone().min(cap.into()),
                "seed {seed}"
            );
        }
        let path = query.any_path().unwrap();
        assert_eq!(path.is_some(), count.bits() > 0, "seed {seed}");
        if let Some(path) = path {
            let steps = path.len() as u64 - 1;
            let only = (0..)
                .zip(&path)
                .fold(query.clone(), |query, (steps, &pos)| query.at_step(steps, pos));
            assert_eq!(only.steps(steps).count_as(), Ok(1), "seed {seed}");
            scouted += usize::from(method(&query, Answer::AnyPath) == "a search towards the ends");
        }
    }
    assert!(scouted > 50, "{scouted}");
}

#[test]
fn a_vast_board_is_looked_at_only_where_the_walks_are() {
    let board = Grid::open(100_000, 100_000);
    let limits = Limits::new().memory(32 << 20);
    let pillars = |pos: Pos| pos.row % 7 != 3 || pos.col % 5 != 2;
    let walks = board.paths(Orthogonal).passable_at(pillars).start((0, 0)).limits(limits.clone());

    let far = walks.clone().end((9000, 7000));
    assert_eq!(far.count_up_to(1 << 60), Ok(1 << 60));
    assert_eq!(far.clone().shortest().optimum(), Ok(Some(16_000)));
    assert_eq!(far.any_path().unwrap().unwrap().len(), 16_001);
    assert_eq!(far.steps(..=20_000).count_up_to(2), Ok(2));

    let near = walks.clone().end((2, 2));
    assert_eq!(near.clone().cheapest(|_, _| 3).count_as(), Ok(6));
    assert_eq!(near.clone().steps(10u64.pow(18)).count_up_to(1000), Ok(1000));
    assert_eq!(near.steps(100_000).any_path().unwrap().unwrap().len(), 100_001);

    let walled = board.paths(RightDown).passable_at(|pos| pos.row + pos.col != 21).start((0, 0));
    assert_eq!(walled.limits(limits).count_as(), Ok((1 << 21) - 1));
}

#[test]
fn states_and_bounds_take_a_few_rows_of_memory() {
    let (board, limits) = (Grid::open(120, 120), Limits::new().memory(1 << 20));
    let paths = board.paths(RightDown).corner_to_corner().limits(limits.clone());
    let in_row = |steps: &u32, from: Cell<'_, ()>, to: Cell<'_, ()>| {
        Some((steps + u32::from(from.pos().row == 0 && to.pos().row == 0)) % 20)
    };
    let table = paths.by_state_mod(|_| Some(0), in_row, |&steps| steps, 1009).unwrap();
    assert_eq!(
        (table.len(), table.values().sum::<u64>() % 1009),
        (20, paths.count_mod(1009).unwrap())
    );

    let board = Grid::open(20, 20);
    let walks = board.paths(King).start((0, 0)).steps(500).limits(limits);
    assert_eq!(walks.highest(|_, to| to.pos().row as u64).optimum(), Ok(Some(190 + 481 * 19)));
}

#[test]
fn residues_that_cancel_in_one_cell_still_part_ways() {
    // Modulo 2, the two walks into (1, 1) cancel. Only one of them is marked.
    let board = Grid::open(3, 9);
    let paths = board.paths(RightDown).start((0, 0)).using("layered").tracking(
        |_| Some(false),
        |&is_marked, from, to| Some(is_marked || (from.pos(), to.pos().row) == (Pos::new(0, 1), 1)),
        |&is_marked| is_marked,
    );
    let counts = paths.by_end().unwrap();
    assert_eq!(paths.by_end_mod(2), Ok(counts.map(|count| u64::from(count.bit(0)))));
    assert_eq!(counts[(1, 1)], 1u32.into());
}

#[test]
fn many_steps_with_an_automaton_go_to_the_stencil() {
    let board = Grid::from_fn(60, 60, |pos| (pos.row * pos.col % 5) as u64).unwrap();
    let walks = board.paths(Orthogonal).steps(300).tracking(
        |_| Some(None),
        |&back, _, to| {
            (to.direction() != back).then(|| to.direction().map(|it| Offset::new(-it.row, -it.col)))
        },
        |_| true,
    );
    let plan = walks.explain_for(Answer::Total, Some(1009)).unwrap();
    assert_eq!(plan.estimate("layered").unwrap().method(), "a vector stencil on a graph");
}
