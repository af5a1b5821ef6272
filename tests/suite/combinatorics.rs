//! The open plane, paths that never meet, generating functions and counts by width: each against
//! search on small sizes, and against published terms.

use std::collections::BTreeMap;

use gridpaths::{
    Answer, BigUint, Decline, ErrorKind, Grid, King, Knight, Limits, Orthogonal, Query, RightDown,
};

use crate::differential::SAMPLES;
use crate::oracle::dice::Dice;
use crate::oracle::{
    AWKWARD_MODULI, At, Case, Event, Move, ORTHOGONAL, Objective, Quota, RIGHT_DOWN,
};

const PRIME: u64 = 1_000_000_007;

fn big(counts: &[u64]) -> Vec<BigUint> {
    counts.iter().map(|&count| count.into()).collect()
}

#[test]
fn walks_and_polygons_on_the_plane_match_published_terms() {
    let plane = Grid::open(1000, 1000);
    // OEIS A001411.
    let walks = plane.paths(Orthogonal).start((500, 500)).self_avoiding().steps(23..=24);
    assert_eq!(walks.explain().unwrap().chosen(), Some("finite-lattice"));
    let known = [(23, 17_266_613_812u64.into()), (24, 46_146_397_316u64.into())];
    assert_eq!(walks.by_length(), Ok(known.into()));
    // OEIS A002931, times the length.
    let cycles = plane.paths(Orthogonal).cycles().visiting([(500, 500)]).steps(36);
    assert_eq!(cycles.explain().unwrap().chosen(), Some("finite-lattice"));
    assert_eq!(cycles.count_as(), Ok(3_767_523_372_432u64));
}

/// The edges and one wall lie just within reach, or just beyond it.
#[test]
fn the_finite_lattice_takes_a_board_just_when_nothing_is_in_reach() {
    fn around(board: &Grid<()>, centre: At, closed: bool) -> Query<'_, ()> {
        let paths = board.paths(Orthogonal).self_avoiding();
        if closed { paths.cycles().visiting([centre]) } else { paths.start(centre) }
    }
    let plane = Grid::open(21, 21);
    let on_plane = [(false, 7), (true, 10)].map(|(closed, most)| {
        around(&plane, (10, 10), closed).steps(..=most).using("enumerate").by_length().unwrap()
    });
    let (mut dice, mut taken, mut declined) = (Dice::new(13, &[]), [0; 2], 0);
    for &modulus in AWKWARD_MODULI.iter().cycle().take(400) {
        let closed = dice.one_in(2);
        let most = if closed { 2 * dice.within(2..=5) } else { dice.within(1..=7) };
        let reach = if closed { most / 2 - 1 } else { most };
        let mut margin = || reach + usize::from(dice.one_in(4)) - usize::from(dice.one_in(8));
        let (centre, below, beside) = ((margin(), margin()), margin(), margin());
        let board = Grid::open(centre.0 + 1 + below, centre.1 + 1 + beside);
        let wall = (dice.below(board.rows()), dice.below(board.cols()));
        let steps = dice.within(0..=most) as u64..=most as u64;
        let query = around(&board, centre, closed).steps(steps.clone()).avoid([wall]);
        let expected = query.clone().using("enumerate").by_length().unwrap();
        let query = query.using("finite-lattice");
        if let Some(reason) = query.explain().unwrap().decline("finite-lattice") {
            let unhindered = on_plane[usize::from(closed)].range(steps);
            assert!(expected.iter().ne(unhindered), "{reason}: {query:?}");
            declined += 1;
            continue;
        }
        let total: BigUint = expected.values().sum();
        assert_eq!(query.count_mod(modulus).map(BigUint::from), Ok(&total % modulus), "{query:?}");
        taken[usize::from(closed)] += total.bits().min(1);
        assert_eq!((query.count(), query.by_length()), (Ok(total), Ok(expected)), "{query:?}");
    }
    assert!(taken[0] > 30 && taken[1] > 30 && declined > 100, "{taken:?}, {declined}");
}

#[test]
fn determinants_match_search_wherever_the_pairs_lie() {
    const MOVES: &[&[Move]] = &[
        RIGHT_DOWN,
        &[(0, -1), (1, 0)],
        &[(0, 1), (1, 0), (1, 1)],
        &[(0, 1), (1, 1)],
        &[(-1, 1), (1, 1)],
        &[(-1, 1), (0, 2), (1, 1)],
        &[(-1, 1), (0, 1), (1, 1)],
        &[(0, 1), (1, 0), (1, -1)],
        &[(0, 1), (0, 2), (1, 0)],
        &[(-1, 0), (0, 1), (1, 0)],
    ];
    let (mut dice, mut taken) = (Dice::new(13, &[]), BTreeMap::new());
    for &modulus in AWKWARD_MODULI.iter().cycle().take(20_000) {
        let (moves, rows, cols) = (dice.pick(MOVES), dice.within(3..=6), dice.within(4..=7));
        let board = Grid::from_fn(rows, cols, |_| dice.below(24)).unwrap();
        let band =
            if dice.one_in(2) { -9..=9 } else { -(dice.below(3) as i64)..=dice.below(6) as i64 };
        // Each end lies a few steps from its start, so that most pairs have a path.
        let pairs = Vec::from_iter((0..dice.within(2..=3)).map(|_| {
            let start = (dice.below(rows), dice.below(cols));
            let step = |(row, col): At, &(down, right): &Move| {
                let to = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
                if to.0 < rows && to.1 < cols { to } else { (row, col) }
            };
            (start, dice.several(0..=9, moves).iter().fold(start, step))
        }));
        let mut query = board.paths(moves).joining(pairs.clone()).band(band.clone());
        if dice.one_in(3) {
            query =
                query.passable(|&value| value > 0).step_if(|from, to| from.value() != to.value());
        }
        let forced = query.clone().using("determinant");
        if forced.explain().unwrap().chosen().is_some() {
            let expected = query.using("enumerate").count_as::<u64>().unwrap();
            let found = (forced.count_as(), forced.count_mod(modulus));
            assert_eq!(
                found,
                (Ok(expected), Ok(expected % modulus)),
                "{moves:?} {pairs:?} {band:?}"
            );
            *taken.entry(moves).or_insert(0) += usize::from(expected > 1);
        }
    }
    assert!(taken.len() == 7 && taken.values().all(|&cases| cases > 20), "{taken:?}");
}

#[test]
fn the_determinant_declines_what_it_would_get_wrong() {
    let (square, oblong) = (Grid::open(6, 6), Grid::open(4, 5));
    let nested = square.paths(RightDown).joining([((0, 0), (5, 5)), ((1, 2), (3, 3))]);
    let crossing =
        oblong.paths([(0, 1), (1, 1), (-1, 1)]).joining([((0, 0), (1, 4)), ((1, 0), (3, 4))]);
    let reason = |query: &Query<'_, ()>| {
        query.clone().using("determinant").explain().unwrap().decline("determinant")
    };
    assert!(matches!(reason(&nested), Some(Decline::Ends(_))));
    assert!(matches!(reason(&crossing), Some(Decline::Moves(_))));
    assert_eq!((nested.count_as(), crossing.count_as()), (Ok(154), Ok(58)));
}

#[test]
fn plane_partitions_match_macmahon() {
    const SIDE: usize = 30;
    let hooks = || (0..SIDE).flat_map(|row| (0..SIDE).map(move |col| row + col + 1));
    let expected =
        hooks().map(|hook| hook + SIDE).product::<BigUint>() / hooks().product::<BigUint>();
    let board = Grid::from_fn(2 * SIDE, 2 * SIDE, |pos| pos.row + pos.col).unwrap();
    let pairs = (0..SIDE).map(|k| ((SIDE - 1 - k, k), (2 * SIDE - 1 - k, SIDE + k)));
    let open = board.paths(RightDown).joining(pairs);
    let ruled = open.clone().step_if(|from, to| from.value() < to.value());
    let method = ruled.explain().unwrap().estimate("determinant").unwrap().method();
    assert_eq!(method, "a table for each start");
    for query in [open, ruled] {
        assert_eq!(query.count().as_ref(), Ok(&expected));
        assert_eq!(query.count_mod(1 << 63).map(BigUint::from), Ok(&expected % (1u64 << 63)));
    }
}

/// Two paths across a square are the sides of a parallelogram polyomino.
#[test]
fn two_paths_across_a_large_board_match_narayana() {
    const LAST: usize = 2000;
    let choose =
        |n: usize, k: usize| (0..k).fold(BigUint::from(1u32), |c, i| c * (n - i) / (i + 1));
    let expected = choose(2 * LAST - 1, LAST) * choose(2 * LAST - 1, LAST - 1) / (2 * LAST - 1);
    let board = Grid::open(LAST + 1, LAST + 1);
    let sides =
        board.paths(RightDown).joining([((1, 0), (LAST, LAST - 1)), ((0, 1), (LAST - 1, LAST))]);
    let method = sides.explain().unwrap().estimate("determinant").unwrap().method();
    assert_eq!((method, sides.count()), ("a count for each entry", Ok(expected)));
}

/// De Sainte-Catherine and Viennot's product counts the nests of `k` Dyck paths around one of `n`
/// steps up.
#[test]
fn nested_dyck_paths_match_their_product_formula() {
    for (k, n) in [(2, 3), (4, 0), (3, 5), (9, 12)] {
        let sums = || (1..n).flat_map(|j| (1..=j).map(move |i| i + j));
        let expected =
            sums().map(|sum| sum + 2 * k).product::<BigUint>() / sums().product::<BigUint>();
        let last = n + 2 * (k - 1);
        let (square, hills) = (Grid::open(last + 1, last + 1), Grid::open(last + 1, 2 * last + 1));
        let on_diagonal = (0..k).map(|i| ((i, i), (last - i, last - i)));
        let on_ground = (0..k).map(|i| ((last, 2 * i), (last, 2 * (last - i))));
        for query in [
            square.paths(RightDown).band(0..=last as i64).joining(on_diagonal),
            hills.paths([(-1, 1), (1, 1)]).joining(on_ground),
        ] {
            assert_eq!(query.using("determinant").count().as_ref(), Ok(&expected), "{k} {n}");
        }
    }
}

#[test]
fn a_finite_generating_function_lists_the_oracles_lengths() {
    for sample in SAMPLES.iter().step_by(3) {
        let (case, mut expected) = (&sample.case, vec![0u64]);
        for steps in sample.paths.iter().map(|path| case.steps_of(path).count()) {
            expected.resize(expected.len().max(steps + 1), 0);
            expected[steps] += 1;
        }
        let function = case.query(&case.grid()).generating_function().unwrap();
        assert_eq!(
            function.numerator(),
            Vec::from_iter(expected.into_iter().map(Into::into)),
            "{case:?}"
        );
        assert_eq!(function.denominator(), [1.into()], "{case:?}");
    }
}

/// The counts are compared far beyond those that the fraction was found from.
#[test]
fn an_infinite_generating_function_gives_later_counts() {
    let mut fractions = BTreeMap::new();
    let walks = SAMPLES.iter().map(|sample| &sample.case);
    let walks = walks.filter(|case| case.may_revisit() && case.path_test.is_none());
    for (index, case) in
        walks.filter(|case| case.passable_cells().len() <= 9).take(1000).enumerate()
    {
        let case = Case { steps: Some((index as u64 % 4, u64::MAX)), ..case.clone() };
        let (grid, is_distinct) = (case.grid(), index % 3 == 0);
        let query =
            if is_distinct { case.query(&grid).distinct_words() } else { case.query(&grid) };
        let function = match query.generating_function() {
            Ok(function) => function,
            Err(error) => {
                let may_gain =
                    |it: &Objective| it.maximises() || matches!(it, Objective::LeastSum(_));
                assert!(case.objectives.iter().any(may_gain), "{error}: {case:?}");
                assert_eq!(error.kind(), ErrorKind::Infinite, "{case:?}");
                continue;
            }
        };
        let most = 60 + 3 * function.numerator().len().max(function.denominator().len()) as u64;
        let counts = (0..=most).zip(function.coefficients()).filter(|(_, count)| count.bits() > 0);
        assert_eq!(Ok(counts.collect()), query.steps(..=most).by_length(), "{case:?}");
        *fractions.entry((is_distinct, case.objectives.is_empty())).or_insert(0) +=
            usize::from(function.denominator().len() > 1);
    }
    assert!(fractions.len() == 4 && fractions.values().all(|&cases| cases > 3), "{fractions:?}");
}

#[test]
fn known_generating_functions() {
    let formula = |query: Query<'_, ()>| query.generating_function().unwrap().to_string();
    let (corridor, triangle) = (Grid::open(1, 4), Grid::open(1, 3));
    let walks = corridor.paths(Orthogonal).start((0, 0));
    assert_eq!(formula(walks.clone()), "1 / (1 - x - x²)");
    assert_eq!(formula(walks.clone().steps(10..)), "(89x¹⁰ + 55x¹¹) / (1 - x - x²)");
    assert_eq!(formula(walks.clone().self_avoiding()), "1 + x + x² + x³");
    assert_eq!(formula(walks.clone().avoid([(0, 0)])), "0");
    // OEIS A078008.
    let closed = triangle.paths([(0, 1), (0, -1)]).wrapping_cols().start((0, 0)).end((0, 0));
    assert_eq!(formula(closed), "(1 - x) / (1 - x - 2x²)");

    let chosen = |query: &Query<'_, ()>| {
        query.explain_for(Answer::GeneratingFunction, None).unwrap().chosen().map(str::to_owned)
    };
    assert_eq!(chosen(&walks).as_deref(), Some("recurrence"));
    assert_eq!(chosen(&walks.steps(..9)).as_deref(), Some("layered"));
}

#[test]
fn a_sequence_too_long_for_the_memory_is_refused() {
    let (pair, row) = (Grid::open(1, 2), Grid::open(1, usize::MAX));
    let pacing = pair.paths(Orthogonal).limits(Limits::new().memory(1 << 20));
    let endless = pacing.clone().tracking(|_| Some(0u64), |steps, _, _| Some(steps + 1), |_| true);
    for query in [pacing.clone().steps(u64::MAX), pacing.steps(u64::MAX..), endless] {
        assert_eq!(query.generating_function().unwrap_err().kind(), ErrorKind::Memory);
    }
    assert_eq!(row.paths(RightDown).by_width().unwrap_err().kind(), ErrorKind::Memory);
}

/// The count of the case on a grid that has only its first `width` columns.
fn count_narrowed(case: &Case, width: usize) -> gridpaths::Result<BigUint> {
    let (mut case, last) = (case.clone(), case.cells[0].len() - 1);
    let moved = |&(row, col): &At| (row, if col == last { width - 1 } else { col });
    let is_kept = |at: &At| at.1 < width;
    case.cells.iter_mut().for_each(|row| row.truncate(width));
    case.avoid.retain(is_kept);
    case.pairs.iter_mut().for_each(|pair| *pair = (moved(&pair.0), moved(&pair.1)));
    let narrow = case.clone();
    for quota in &mut case.quotas {
        let all = quota.marks.clone();
        quota.marks.retain(|mark| match mark.0 {
            Event::Edge(a, b) => is_kept(&a) && is_kept(&b) && narrow.joins(a, b),
            Event::Visit(at) | Event::Turn(at) => is_kept(&at),
        });
        // A negated mark that is cut off counts for every path.
        let cut_off = (Quota { marks: all, ..quota.clone() }.total(&[]) - quota.total(&[])) as u64;
        let (least, most) = quota.range;
        quota.range = most.checked_sub(cut_off).map_or((1, 0), |_| {
            (least.saturating_sub(cut_off), if most == u64::MAX { most } else { most - cut_off })
        });
    }
    for cells in [&mut case.starts, &mut case.ends].into_iter().flatten() {
        *cells = cells.iter().map(moved).filter(is_kept).collect();
    }
    match case.query(&case.grid()).count() {
        Err(gridpaths::Error::OffGrid { .. } | gridpaths::Error::NoSuchDirection { .. }) => {
            Ok(BigUint::ZERO)
        }
        count => count,
    }
}

#[test]
fn counts_by_width_are_the_counts_on_narrower_grids() {
    // On a narrow ring a turn has no one meaning, which is an error even once its mark is cut off.
    let is_clear =
        |case: &&Case| !(case.wrap || case.wrap_cols) || !case.quotas.iter().any(Quota::has_turns);
    for case in SAMPLES.iter().map(|sample| &sample.case).filter(is_clear) {
        let widths = (1..=case.cells[0].len()).rev();
        let expected: Result<Vec<_>, _> = widths.map(|width| count_narrowed(case, width)).collect();
        let found = case.query(&case.grid()).by_width();
        // Of several steps with no one direction, either may be met first.
        let kind = |error: gridpaths::Error| std::mem::discriminant(&error);
        let found = found.map(|counts| counts.into_iter().rev().collect());
        assert_eq!(found.map_err(kind), expected.map_err(kind), "{case:?}");
    }
}

#[test]
fn one_sweep_gives_every_width() {
    let (mut dice, mut swept) = (Dice::new(13, &[]), BTreeMap::new());
    for &modulus in AWKWARD_MODULI.iter().cycle().take(3000) {
        let (rows, cols) = (dice.within(1..=5), dice.within(2..=6));
        let (cycles, hamiltonian) = (dice.one_in(3), dice.one_in(3));
        let mut end = || (!cycles).then(|| vec![(dice.below(rows), dice.pick(&[0, cols - 1]))]);
        let (starts, ends) = (end(), end());
        let sides = starts.iter().chain(&ends).filter(|cells| cells[0].1 == 0).count();
        let cells = Vec::from_iter((0..rows * cols).map(|cell| (cell / cols, cell % cols)));
        let mut avoid = dice.several(0..=2, &cells);
        if dice.one_in(6) {
            let col = dice.below(cols);
            avoid = (0..rows).map(|row| (row, col)).collect();
        }
        let visiting = if dice.one_in(4) { dice.several(1..=2, &cells) } else { Vec::new() };
        let open = Case::open(rows, cols, ORTHOGONAL);
        let case = Case {
            starts,
            ends,
            avoid,
            visiting,
            cycles,
            hamiltonian,
            self_avoiding: true,
            ..open
        };
        let grid = case.grid();
        let query = case.query(&grid).using("ranked-frontier");
        if query.explain_for(Answer::ByWidth, None).unwrap().chosen().is_none() {
            continue;
        }
        let expected =
            Vec::from_iter((1..=cols).map(|width| count_narrowed(&case, width).unwrap()));
        let residues = Vec::from_iter(expected.iter().map(|count| count % modulus));
        *swept.entry((cycles, hamiltonian, sides)).or_insert(0) +=
            usize::from(expected[..cols - 1].iter().any(|count| count.bits() > 0));
        assert_eq!(query.by_width_mod(modulus).map(|found| big(&found)), Ok(residues), "{case:?}");
        assert_eq!(query.by_width(), Ok(expected), "{case:?}");
    }
    assert!(swept.len() == 8 && swept.values().all(|&cases| cases > 10), "{swept:?}");
}

#[test]
fn counts_by_width_match_published_terms() {
    let (six, four, three) = (Grid::open(6, 8), Grid::open(4, 7), Grid::open(3, 12));
    // OEIS A145401, A007786 and A070030.
    let tours = six.paths(Orthogonal).cycles().hamiltonian();
    assert_eq!(tours.by_width(), Ok(big(&[0, 1, 4, 37, 154, 1072, 5320, 32675])));
    let paths = four.paths(Orthogonal).corner_to_corner().self_avoiding();
    assert_eq!(paths.by_width(), Ok(big(&[1, 8, 38, 184, 976, 5382, 29739])));
    let knights = three.paths(Knight).cycles().hamiltonian();
    assert_eq!(knights.by_width_mod(PRIME).unwrap()[7..], [0, 0, 16, 0, 176]);

    // What is true of the whole board need not be of a narrower one.
    let short = four.paths(RightDown).corner_to_corner().steps(5);
    assert_eq!(short.by_width(), Ok(big(&[0, 0, 10, 0, 0, 0, 0])));
    assert_eq!(four.paths(King).by_width().unwrap_err().kind(), ErrorKind::Infinite);

    let long = Grid::open(10, 200);
    let plan = long.paths(Orthogonal).cycles().hamiltonian().explain_for(Answer::ByWidth, None);
    assert_eq!(plan.unwrap().chosen(), Some("ranked-frontier"));
}
