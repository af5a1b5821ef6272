//! A counter and a move set written outside the crate.

use std::collections::BTreeSet;

use gridpaths::{
    BigUint, Context, Counter, Decline, Error, Estimate, Feature, Grid, King, Limits, Moves,
    Offset, Origin, Orthogonal, Pos, Problem, Result, RightDown, Walks,
};

use crate::differential::SAMPLES;
use crate::oracle::generator::Sample;
use crate::oracle::{Case, ORTHOGONAL, Objective, Oracle, feature};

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
    for Sample { case, paths, .. } in SAMPLES.iter().take(3000) {
        let grid = case.grid();
        let query = case.query(&grid).with_counter(Textbook);
        assert_eq!(query.count_as(), Ok(paths.len()), "{case:?}");
        let plan = query.using("textbook").explain().unwrap();
        taken += usize::from(plan.chosen().is_some() && paths.len() > 1);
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

/// Estimates as it is told, and then counts as it is told.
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
        assert_eq!(plan.estimate("enumerate").is_none(), is_spared, "{plan}");
        assert_eq!(plan.decline("enumerate"), None);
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

#[test]
fn uniform_moves_may_have_directions_of_their_own() {
    struct Lines;
    impl Moves<()> for Lines {
        fn offsets(&self, from: &Origin<'_, ()>, offsets: &mut Vec<Offset>) {
            Strides(true).offsets(from, offsets);
        }

        fn is_uniform(&self) -> bool {
            true
        }

        fn replace_by_directions(&self, _: &Origin<'_, ()>, offsets: &mut [Offset]) {
            offsets.iter_mut().for_each(|it| *it = Offset::new(it.row.signum(), it.col.signum()));
        }
    }
    // The ways to write 4 as a sum of ones and twos.
    assert_eq!(Grid::open(1, 5).paths(Lines).corner_to_corner().turns(0).count_as(), Ok(5));
}

/// Searches the public graph of walks for those that repeat no cell. It names the features given.
struct Search(&'static [Feature]);

impl Search {
    fn completions(problem: &Problem<'_>, walks: &Walks, path: &mut Vec<u32>) -> u64 {
        let (graph, last) = (walks.graph(), path[path.len() - 1]);
        let cells = Vec::from_iter(path.iter().map(|&node| graph.pos(node)));
        let is_cycle = problem.has(Feature::Cycles);
        let is_listed_cycle = || {
            cells.len() >= 3
                && cells.iter().min() == Some(&cells[0])
                && cells[1] < graph.pos(last)
                && graph.successors(last).iter().any(|&to| graph.pos(to) == cells[0])
        };
        let fits = graph.is_end(last)
            && walks.lengths().contains(cells.len() as u64 - u64::from(!is_cycle))
            && (!is_cycle || is_listed_cycle())
            && (!problem.has(Feature::Hamiltonian)
                || cells.len() == problem.rows() * problem.cols());
        let mut count = u64::from(fits);
        for &next in graph.successors(last) {
            if !cells.contains(&graph.pos(next)) {
                path.push(next);
                count += Self::completions(problem, walks, path);
                path.pop();
            }
        }
        count
    }
}

impl Counter for Search {
    fn name(&self) -> &str {
        "search"
    }

    fn features(&self) -> &[Feature] {
        self.0
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        assert!(problem.features().all(|feature| self.0.contains(&feature)), "{problem:?}");
        assert_eq!(problem.has(Feature::Waypoints), !problem.waypoints().is_empty());
        Ok(Estimate::new(0.0))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let walks = problem.walks(context)?;
        let starts = walks.graph().starts().iter();
        Ok(starts.map(|&start| Self::completions(problem, walks, &mut vec![start])).sum())
    }
}

#[test]
fn the_walks_are_long_enough_for_a_cycle_through_every_cell() {
    use Feature::*;
    let board = Grid::open(4, 4);
    let search = Search(&[Cycles, SelfAvoiding, Hamiltonian, Length]);
    let cycles = board.paths(Orthogonal).cycles().with_counter(search).using("search");
    // OEIS A003763 and A140517.
    assert_eq!(cycles.clone().hamiltonian().count_as(), Ok(6));
    assert_eq!(cycles.clone().steps(16).count_as(), Ok(6));
    assert_eq!(cycles.count_as(), Ok(213));
}

#[test]
fn a_counter_from_outside_need_name_only_what_the_query_says() {
    use Feature::*;
    let case = Case {
        starts: Some(vec![(0, 0)]),
        ends: Some(vec![(3, 3)]),
        self_avoiding: true,
        ..Case::open(4, 4, ORTHOGONAL)
    };
    // The crate's own counters may be given each of these in other words.
    let wordings: [(&[Feature], _); 4] = [
        (&[Starts, Ends, SelfAvoiding, Waypoints], Case { via: vec![(1, 2)], ..case.clone() }),
        (
            &[Starts, Ends, SelfAvoiding, Waypoints],
            Case { via: vec![(0, 0), (1, 2)], ..case.clone() },
        ),
        (&[Starts, Ends, SelfAvoiding, Visiting], Case { visiting: vec![(1, 2)], ..case.clone() }),
        (
            &[Starts, Ends, SelfAvoiding, Shortest],
            Case { objectives: vec![Objective::Shortest], ..case },
        ),
    ];
    for (features, case) in wordings {
        let grid = case.grid();
        let query = case.query(&grid).with_counter(Search(features)).using("search");
        assert_eq!(query.count_as(), Ok(case.count()), "{case:?}");
    }
}

#[test]
fn the_best_walks_are_not_given_where_they_may_be_no_paths() {
    use Feature::*;
    // The shortest walk through the corner steps back, and the one path goes round.
    let board = Grid::open(2, 2);
    let detour = board
        .paths(Orthogonal)
        .start((0, 0))
        .end((1, 0))
        .via((0, 1))
        .self_avoiding()
        .cheapest(|_, to| u64::from(to.pos() == (1, 1)));
    let search = Search(&[Starts, Ends, SelfAvoiding, Waypoints, Visiting, Cheapest]);
    assert_eq!(detour.count_as(), Ok(1));
    assert!(matches!(
        detour.with_counter(search).using("search").count(),
        Err(Error::Unsupported { .. })
    ));
}

/// Tries every path, and leaves each rule to [`Problem::rules`].
struct Judge;

impl Counter for Judge {
    fn name(&self) -> &str {
        "judge"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[
            Starts,
            Ends,
            Walls,
            Avoid,
            Band,
            Length,
            Wrap,
            Cylinder,
            VariableMoves,
            StepRule,
            Waypoints,
            Visiting,
            Word,
            Automaton,
            PathTest,
            SelfAvoiding,
            Shortest,
            Cheapest,
            Longest,
            Highest,
            LeastSum,
            GreatestSum,
            Dictionary,
            Turns,
            Directions,
            AtStep,
            Quota,
            PassTest,
        ]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        match problem.lengths().max() {
            Some(..=8) => Ok(Estimate::new(0.0)),
            _ => Err(Decline::Length("short paths").into()),
        }
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (mut rules, mut scores) = (problem.rules(context)?, Vec::new());
        let rows =
            (0..problem.rows()).map(|row| (0..problem.cols()).map(move |col| Pos::new(row, col)));
        let starts =
            rows.flatten().filter(|&pos| problem.is_passable(pos) && problem.is_start(pos));
        let mut open = Vec::from_iter(starts.map(|start| vec![start]));
        while let Some(path) = open.pop() {
            let (steps, last) = (path.len() as u64 - 1, path[path.len() - 1]);
            let repeats =
                problem.has(Feature::SelfAvoiding) && path[..path.len() - 1].contains(&last);
            if repeats || !problem.allows(&path) {
                continue;
            }
            if problem.is_end(last) && problem.lengths().contains(steps) {
                scores.extend(rules.judge(&path)?);
            }
            if !rules.steps_from(last)?.contains(&path[0]) {
                assert_eq!(rules.judge(&[&path[..], &path[..1]].concat())?, None);
            }
            if Some(steps) < problem.lengths().max() {
                open.extend(
                    rules.steps_from(last)?.into_iter().map(|to| [&path[..], &[to]].concat()),
                );
            }
        }
        let best = scores.iter().min();
        Ok(scores.iter().filter(|&score| Some(score) == best).count().into())
    }
}

#[test]
fn a_counter_from_outside_can_read_each_rule_that_it_names() {
    let mut met = BTreeSet::new();
    // A word or a direction cuts the oracle's search short, but not this one.
    let is_short = |case: &Case| case.steps.is_some_and(|(_, most)| most <= 3);
    for Sample { case, paths, features, .. } in SAMPLES.iter().filter(|it| is_short(&it.case)) {
        let grid = case.grid();
        match case.query(&grid).with_counter(Judge).using("judge").count_as() {
            Err(Error::Unsupported { .. }) => {}
            found => {
                assert_eq!(found, Ok(paths.len()), "{case:?}");
                met.extend(features.iter().filter(|_| paths.len() > 1).copied());
            }
        }
    }
    use feature::Feature::{Cycles, Directed, Hamiltonian, Joining, Loops};
    met.extend([Cycles, Directed, Loops, Hamiltonian, Joining]);
    assert_eq!(met, BTreeSet::from_iter(feature::all()));
}

/// Counts those of some sets of loops that [`Problem::rules`] accepts.
struct Sieve(Vec<Vec<Pos>>);

impl Counter for Sieve {
    fn name(&self) -> &str {
        "sieve"
    }

    fn features(&self) -> &[Feature] {
        use Feature::*;
        &[SelfAvoiding, Cycles, Directed, Loops, Turns, Visiting, Quota, PassTest, StepRule]
    }

    fn estimate(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        Ok(Estimate::new(0.0))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let mut rules = problem.rules(context)?;
        let verdicts: Result<Vec<_>> = self.0.iter().map(|set| rules.judge(set)).collect();
        Ok(verdicts?.iter().flatten().count().into())
    }
}

#[test]
fn a_counter_from_outside_can_judge_sets_of_loops() {
    let mut sifted = 0;
    for Sample { case, paths, .. } in SAMPLES.iter().filter(|it| it.case.loops.is_some()) {
        let bare = Case { loops: case.loops, pass_test: None, ..case.bare_cycles() };
        let Some(sets) = Oracle::new(&bare).fitting(3000) else { continue };
        let (grid, all) = (case.grid(), sets.len());
        let sieve = Sieve(sets.iter().map(|set| set.iter().map(Pos::from).collect()).collect());
        // These are the counter's own to keep, and a rewrite may drop them.
        if case.hamiltonian || case.steps.is_some() || !case.objectives.is_empty() {
            continue;
        }
        match case.query(&grid).with_counter(sieve).using("sieve").count_as() {
            Err(Error::Unsupported { .. }) => {}
            found => {
                assert_eq!(found, Ok(paths.len()), "{case:?}");
                sifted += usize::from((1..all).contains(&paths.len()));
            }
        }
    }
    assert!(sifted >= 12, "{sifted}");
}

/// Does all that a counter can do with its context, on a thread of its own.
struct OnAnotherThread;

impl Counter for OnAnotherThread {
    fn name(&self) -> &str {
        "threaded"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::Length, Feature::Waypoints]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        problem.waypoints().first().ok_or(Decline::Missing(Feature::Waypoints))?;
        Ok(Estimate::new(1.0))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let work = || {
            let is_refused = |error: Error| matches!(error, Error::Memory { limit: 100_000, .. });
            assert!(context.reserve(200_000).is_err_and(is_refused));
            assert!(problem.walks(context).is_err_and(is_refused));
            assert!(context.count(&problem.leg(None, None)?).is_err_and(is_refused));
            let mut rules = problem.rules(context)?;
            loop {
                rules.judge(&[Pos::new(0, 0), Pos::new(0, 1), Pos::new(0, 0)])?;
            }
        };
        std::thread::scope(|scope| scope.spawn(work).join().unwrap())
    }
}

#[test]
fn the_limits_hold_on_a_counters_own_threads() {
    let limits = Limits::new().memory(100_000).time(std::time::Duration::from_secs(1));
    let board = Grid::open(1000, 1000);
    let paths = board.paths(King).steps(2000).via((5, 5)).limits(limits);
    let outcome = paths.with_counter(OnAnotherThread).using("threaded").count();
    assert!(matches!(outcome, Err(Error::Time { .. })), "{outcome:?}");
}
