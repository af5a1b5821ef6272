//! A counter and a move set written outside the crate.

use gridpaths::{
    BigUint, Context, Counter, Decline, Error, Estimate, Feature, Grid, King, Limits, Moves,
    Offset, Origin, Pos, Problem, Result, RightDown,
};

use crate::oracle::generator::any_case;
use crate::oracle::seeded;

/// The textbook DP, on the public graph of walks.
struct Textbook;

impl Counter for Textbook {
    fn name(&self) -> &str {
        "textbook"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[Starts, Ends, Walls, Avoid, Length, Waypoints, Word, Automaton, Shortest, SelfAvoiding]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if problem.has(Feature::SelfAvoiding) && !problem.walks(context)?.never_revisit() {
            return Err(Decline::Revisits.into());
        }
        Ok(Estimate::new(0.0))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let walks = problem.walks(context)?;
        let graph = walks.graph();
        let _layers = context.reserve(2 * graph.len() * size_of::<u64>())?;
        let (mut total, mut layer) = (0, vec![0u64; graph.len()]);
        graph.starts().iter().for_each(|&start| layer[start as usize] = 1);
        for steps in 0..=walks.lengths().max().ok_or(Error::Infinite)? {
            context.check()?;
            let mut next = vec![0; graph.len()];
            for (node, &count) in (0..).zip(&layer) {
                total += count * u64::from(graph.is_end(node) && walks.lengths().contains(steps));
                graph.successors(node).iter().for_each(|&to| next[to as usize] += count);
            }
            layer = next;
        }
        Ok(total.into())
    }
}

#[test]
fn a_counter_from_outside_is_chosen_and_never_misses_a_constraint() {
    let (mut taken, mut spared) = (0, 0);
    for case in seeded(1500, any_case()) {
        let grid = case.grid();
        let query = case.query(&grid).with_counter(Textbook);
        assert_eq!(query.count_mod(7), Ok(case.count() % 7), "{case:?}");
        let plan = query.using("textbook").explain().unwrap();
        taken += usize::from(plan.chosen().is_some());
        spared += usize::from(matches!(plan.decline("textbook"), Some(Decline::Feature(_))));
    }
    assert!(taken > 100 && spared > 100, "{taken} taken, {spared} spared");
}

/// Tries every list of two cells, by the problem's plain questions.
struct Pairs;

impl Counter for Pairs {
    fn name(&self) -> &str {
        "pairs"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::Starts, Feature::Ends, Feature::Avoid, Feature::Length, Feature::PathTest]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        assert!(problem.features().eq(self.features().iter().copied()), "{problem:?}");
        assert!(format!("{problem:?}").contains("PathTest"));
        Ok(Estimate::new(0.0))
    }

    fn count(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<BigUint> {
        let cells = || {
            (0..problem.rows())
                .flat_map(|row| (0..problem.cols()).map(move |col| Pos::new(row, col)))
        };
        let pairs = cells().flat_map(|from| cells().map(move |to| [from, to]));
        let fits = |&[from, to]: &[Pos; 2]| {
            problem.is_start(from)
                && problem.is_end(to)
                && problem.offsets().is_some_and(|offsets| offsets.contains(&(to - from)))
                && problem.allows(&[from])
                && problem.allows(&[from, to])
        };
        Ok(pairs.filter(fits).count().into())
    }
}

#[test]
fn a_counter_from_outside_can_ask_about_single_cells() {
    let board = Grid::open(4, 4);
    let paths = board.paths(King).steps(1).starts_at(|pos| pos.row < 2).ends_at(|pos| pos.col < 3);
    let paths = paths.avoid([(1, 1)]).path_if(|path| !path.contains(&Pos::new(2, 0)));
    assert_eq!(paths.clone().with_counter(Pairs).using("pairs").count(), paths.count());
}

/// Bids as it is told, and then counts as it is told.
struct Scripted(&'static str, Result<Estimate>, Result<u32>);

impl Counter for Scripted {
    fn name(&self) -> &str {
        self.0
    }

    fn features(&self) -> &[Feature] {
        &[Feature::PathTest, Feature::SelfAvoiding]
    }

    fn estimate(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        self.1.clone()
    }

    fn count(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<BigUint> {
        self.2.clone().map(Into::into)
    }
}

#[test]
fn the_next_counter_takes_over_only_if_that_is_of_use() {
    // Enumerating this would take for ever, so the scripted counters decide.
    let board = Grid::open(20, 20);
    let paths =
        board.paths(King).self_avoiding().path_if(|_| true).limits(Limits::new().memory(1 << 24));
    let outcome = |first: Scripted, second_time: f64| {
        let paths = paths.clone().with_counter(first).with_counter(Scripted(
            "second",
            Ok(Estimate::new(second_time)),
            Ok(2),
        ));
        paths.count_as::<u32>().map_err(|error| error.kind().to_string())
    };
    let first = |time: f64, memory: f64, count| {
        Scripted("first", Ok(Estimate::new(time).with_memory(memory)), count)
    };
    assert_eq!(outcome(first(5.0, 1e6, Ok(1)), 6.0), Ok(1));
    assert_eq!(outcome(first(7.0, 1e6, Ok(1)), 6.0), Ok(2));
    assert_eq!(outcome(first(f64::NAN, 0.0, Ok(1)), 6.0), Ok(2));
    assert_eq!(outcome(first(5.0, 0.0, Err(Decline::Revisits.into())), 1e15), Ok(2));
    assert_eq!(outcome(first(5.0, 0.0, Err(Error::Cancelled)), 6.0), Err("cancelled".into()));
    let failing = |error: Error| Scripted("first", Err(error), Ok(1));
    let too_large =
        Grid::open(9, 9).paths(King).steps(1).limits(Limits::new().memory(1)).count().unwrap_err();
    assert_eq!(outcome(failing(Error::Cancelled), 6.0), Err("cancelled".into()));
    assert_eq!(outcome(failing(too_large.clone()), 5e10), Ok(2));
    assert_eq!(outcome(failing(too_large), 7e10), Err("memory".into()));
    assert_eq!(outcome(first(5.0, 1e9, Ok(1)), 5e10), Ok(2));
    assert_eq!(outcome(first(5.0, 1e9, Ok(1)), 7e10), Err("memory".into()));
    assert_eq!(outcome(first(1e10, 1e9, Ok(1)), 9e11), Ok(2));
    assert_eq!(outcome(first(1e10, 1e9, Ok(1)), 2e12), Err("memory".into()));
    assert!(matches!(
        paths.with_counter(first(1.0, 0.0, Ok(1))).using("first").by_length(),
        Err(Error::Unsupported { .. })
    ));
}

#[test]
fn a_cheap_bid_spares_the_others_their_analysis_only_if_it_fits() {
    let board = Grid::open(5, 5);
    let paths = board.paths(King).self_avoiding().limits(Limits::new().memory(1 << 24));
    for (memory, is_spared) in [(1e3, true), (1e9, false)] {
        let cheap = Scripted("cheap", Ok(Estimate::new(1.0).with_memory(memory)), Ok(1));
        let plan = paths.clone().with_counter(cheap).explain().unwrap();
        let method = plan.estimate("enumerate").unwrap().method();
        assert_eq!(method == "not looked into", is_spared, "{plan}");
    }
}

/// Right or down, by one cell or two.
struct Strides(bool);

impl<T> Moves<T> for Strides {
    fn offsets(&self, _: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
        offsets.extend([(0, 1), (0, 2), (1, 0), (2, 0), (0, 1)].map(Offset::from));
    }

    fn is_uniform(&self) -> bool {
        self.0
    }
}

#[test]
fn moves_from_outside_count_alike_whether_or_not_they_are_uniform() {
    let board = Grid::open(5, 5);
    let all: [Box<dyn Moves<()>>; 3] =
        [Box::new(Strides(true)), Box::new(Strides(false)), Box::new(RightDown)];
    // OEIS A036355, and a binomial.
    assert_eq!(
        all.map(|moves| board.paths(moves).corner_to_corner().count_as()),
        [Ok(556), Ok(556), Ok(70)]
    );
}
