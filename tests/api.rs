//! Uses every public entry point that the user docs show, as a program that depends on the crate would.
//!
//! An edit that is needed to keep this passing is a break, and needs an upgrade step in the changelog.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridpaths::*;

#[test]
fn grids() -> Result<()> {
    let mut grid: Grid<u32> = "1 2\n3 4".parse()?;
    assert_eq!(grid, Grid::from_rows([[1, 2], [3, 4]])?);
    assert_eq!(grid, Grid::from_vec(2, 2, vec![1, 2, 3, 4])?);
    assert_eq!(grid, Grid::from_fn(2, 2, |pos: Pos| (2 * pos.row + pos.col + 1) as u32)?);
    assert_eq!(grid, Grid::parse_digits("12\n34")?);
    assert_eq!(Grid::parse_literal("..")?, Grid::filled(1, 2, '.'));
    assert_eq!(Grid::open(1, 2).map(|()| '.').to_string(), "..");
    grid[(0, 0)] = 5;
    *grid.get_mut(Pos::new(0, 1)).unwrap() = 6;
    assert_eq!((grid.rows(), grid.cols(), grid[(0, 0)], grid.get((0, 1))), (2, 2, 5, Some(&6)));
    assert_eq!(grid.iter().last(), Some((Pos { row: 1, col: 1 }, &4)));
    assert_eq!((grid.find(&3), grid.position(|&cell| cell < 4)), (grid.pos_of(2), grid.pos_of(2)));
    assert_eq!(grid.number_of((1, 0)), Some(2));
    assert_eq!(<(usize, usize)>::from(Pos::from(&(1, 2))), (1, 2));
    assert_eq!(Pos::new(1, 0) - Pos::new(0, 1), Offset { row: 1, col: -1 });
    assert_eq!(<(isize, isize)>::from(Offset::new(1, -1)), (1, -1));

    let path = [Pos::new(0, 0), Pos::new(1, 1)];
    let pictures: [String; 3] = [
        grid.path_text(&path)?,
        grid.path_svg(&path)?,
        grid.heat_map_svg(&grid.map(|&cell| cell.into()))?,
    ];
    assert!(pictures.iter().all(|picture| picture.contains('6')));
    Ok(())
}

struct Diagonal;

impl Moves<()> for Diagonal {
    fn offsets(&self, from: &Origin<'_, ()>, offsets: &mut Vec<Offset>) {
        let (&(), _): (&(), Pos) = (from.value(), from.pos());
        offsets.extend(from.target((1, 1)).map(|_| Offset::from((1, 1))));
    }

    fn is_uniform(&self) -> bool {
        false
    }

    fn repeated(&self, _: Pos, _: Offset, times: isize) -> Option<Offset> {
        Some(Offset::new(times, times))
    }
}

#[test]
fn moves() -> Result<()> {
    let board = Grid::open(3, 3);
    let list = vec![(0, 1), (1, 0)];
    for (query, count) in [
        (board.paths(Orthogonal), 24),
        (board.paths(King), 40),
        (board.paths(RightDown), 12),
        (board.paths(Knight), 16),
        (board.paths(Hexagonal), 32),
        (board.paths(Sliding(Orthogonal)), 36),
        (board.paths([Offset::new(0, 1)]), 6),
        (board.paths(&list[..]), 12),
        (board.paths(list.clone()), 12),
        (board.paths(Box::new(Diagonal)), 4),
        (board.paths(Sliding(&Diagonal)), 5),
        (board.paths_by(|from| [(0, from.pos().row as isize)]), 6),
    ] {
        assert_eq!(query.steps(1).count_as::<u32>()?, count);
    }
    Ok(())
}

struct Parity;

impl Automaton<char> for Parity {
    type State = bool;

    fn start(&self, _: Cell<'_, char>) -> Option<bool> {
        Some(true)
    }

    fn step(&self, even: &bool, _: Cell<'_, char>, _: Cell<'_, char>) -> Option<bool> {
        Some(!even)
    }

    fn accepts(&self, even: &bool) -> bool {
        *even
    }
}

#[test]
fn constraints() -> Result<()> {
    let grid: Grid<char> = "ab\ncd".parse()?;
    let paths: Query<'_, char> = grid.paths(Orthogonal).self_avoiding();
    let limits = Limits::new().memory(1 << 20).time(Duration::from_secs(600)).threads(1);
    let limits = limits
        .cancel_on(Arc::new(AtomicBool::new(false)))
        .on_progress(|done: f64| assert!(done <= 1.0));
    let cells = [(0, 0)];
    for (query, count) in [
        (paths.clone().corner_to_corner().limits(limits).using("enumerate"), 2),
        (paths.clone().start((0, 0)).end(Pos::new(0, 1)), 2),
        (paths.clone().starts(cells).ends(cells.iter()), 1),
        (paths.clone().starts_where(|&cell| cell == 'a').ends_at(|pos| pos.row == 1), 4),
        (paths.clone().starts_at(|pos| pos.row == 1).ends_where(|&cell| cell == 'a'), 4),
        (paths.clone().passable(|&cell| cell != 'a').passable_at(|pos| pos.row == 1), 4),
        (paths.clone().avoid(cells).band(0..=1), 4),
        (paths.clone().via((0, 0)).visiting([(1, 1)]).steps(2), 4),
        (
            paths
                .clone()
                .steps(1..)
                .steps(..9)
                .steps(..=8)
                .steps(0..5)
                .steps(..)
                .cells(1..=2)
                .wrapping(),
            8,
        ),
        (paths.clone().spelling("abd".chars()).distinct_words(), 1),
        (paths.clone().step_if(|from, to| from.value() < to.value() && from.pos() < to.pos()), 10),
        (paths.clone().automaton(Parity).automaton(LastDirection), 12),
        (
            paths.clone().tracking(|_| Some(0), |steps, _, _| Some(steps + 1), |&steps| steps == 3),
            8,
        ),
        (paths.clone().path_if(|path: &[Pos]| path.len() < 2), 4),
        (paths.clone().hamiltonian().cycles(), 1),
        (paths.clone().shortest(), 4),
        (paths.clone().cheapest(|_, _| 1), 4),
        (paths.clone().cheapest_with(Parity, |&even, _, _| u64::from(even)), 4),
    ] {
        assert_eq!(query.count_as::<u32>()?, count, "{query:?}");
    }
    #[cfg(feature = "regex")]
    assert_eq!(paths.matching("a.d").count_as::<u32>()?, 2);
    Ok(())
}

#[test]
fn answers() -> Result<()> {
    let grid: Grid<char> = "ab\nbd".parse()?;
    let paths = grid.paths(RightDown).corner_to_corner();
    let two = BigUint::from(2u8);
    assert_eq!(
        (paths.count()?, paths.count_as::<i8>()?, paths.count_mod(5)?),
        (two.clone(), 2, 2u64)
    );
    assert_eq!(
        (paths.by_length()?, paths.by_length_mod(5)?),
        (BTreeMap::from([(2u64, two.clone())]), BTreeMap::from([(2, 2u64)]))
    );
    assert_eq!((&paths.by_end()?[(1, 1)], paths.by_end_mod(5)?[(1, 1)]), (&two, 2u64));
    assert_eq!((&paths.visits()?[(0, 0)], paths.visits_mod(5)?[(0, 1)]), (&two, 1u64));
    assert_eq!(paths.weighted_sum(|_, _| 0.5)?, 0.5);
    let moduli: Vec<u64> = paths.moduli()?;
    assert_eq!(paths.combine_residues(moduli.into_iter().map(|modulus| (2, modulus)))?, two);

    let (listed, words, numbered): (Paths<'_>, Words<'_, char>, Numbered<'_>) =
        (paths.iter()?, paths.words()?, paths.numbered()?);
    let listed = listed.collect::<Result<Vec<Vec<Pos>>>>()?;
    assert_eq!(
        (paths.nth(0)?, numbered.get(BigUint::from(1u8))?),
        (Some(listed[0].clone()), Some(listed[1].clone()))
    );
    assert_eq!(words.collect::<Result<Vec<_>>>()?, [[&'a', &'b', &'d']]);
    #[cfg(feature = "rand")]
    {
        use rand::SeedableRng;
        let sampler: Sampler<'_> = paths.sampler()?;
        assert!(
            listed.contains(&sampler.sample(&mut rand::rngs::StdRng::seed_from_u64(0))?.unwrap())
        );
    }
    Ok(())
}

/// Looks at all that a counter can see, and hands the work on.
struct Inspector;

impl Counter for Inspector {
    fn name(&self) -> &str {
        "inspector"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::Starts, Feature::Ends, Feature::Waypoints]
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByLength, Answer::ByEnd, Answer::Visits]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if problem.waypoints().is_empty() {
            return Err(Decline::Missing(Feature::Waypoints).into());
        }
        let leg = context.estimate(&problem.leg(None, None)?)?;
        Ok(Estimate::new(leg.nanoseconds()).with_memory(leg.memory()).with_method(leg.method()))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (start, end) = (problem.only_start().unwrap(), problem.only_end().unwrap());
        assert!(
            problem.is_start(start)
                && problem.is_end(end)
                && problem.is_passable(end)
                && problem.allows(&[start])
        );
        assert!(problem.features().all(|feature| problem.has(feature)));
        assert_eq!(
            (problem.rows(), problem.cols(), problem.offsets().map(<[Offset]>::len)),
            (3, 3, Some(2))
        );
        assert_eq!(
            (context.modulus(), context.answer(), problem.lengths()),
            (None, Answer::Total, Lengths::from(..))
        );
        let walks: &Walks = problem.walks(context)?;
        let (graph, lengths): (&Graph, Lengths) = (walks.graph(), walks.lengths());
        let first: u32 = graph.starts()[0];
        assert_eq!(
            (graph.pos(first), graph.is_end(first), graph.successors(first).len()),
            (start, false, 2)
        );
        assert!(graph.len() > 1 && !graph.is_empty() && !walks.never_revisit());
        assert!(lengths.contains(lengths.min()) && lengths.max() == Some(4));
        let mut memory: Reservation = context.reserve(100)?;
        memory.grow(100)?;
        context.check()?;
        context.progress(0.5)?;
        by_legs(problem, context)
    }

    fn by_length(
        &self,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<BTreeMap<u64, BigUint>> {
        Ok([(4, by_legs(problem, context)?)].into())
    }

    fn by_end(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        Ok(vec![(problem.only_end().unwrap(), by_legs(problem, context)?)])
    }

    fn visits(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Vec<(Pos, BigUint)>> {
        Ok(vec![(problem.waypoints()[0], by_legs(problem, context)?)])
    }
}

fn by_legs(problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
    let via = Some(problem.waypoints()[0]);
    Ok(context.count(&problem.leg(None, via)?)? * context.count(&problem.leg(via, None)?)?)
}

#[test]
fn counters_and_plans() -> Result<()> {
    let board = Grid::open(3, 3);
    let paths =
        board.paths(RightDown).corner_to_corner().with_counter(Inspector).using("inspector");
    assert_eq!(
        paths.explain_mod(7)?.decline("inspector"),
        Some(Decline::Missing(Feature::Waypoints))
    );
    let paths = paths.via((1, 1));
    let plan: Plan = paths.explain()?;
    assert!(
        plan.chosen() == Some("inspector")
            && plan.estimate("inspector").is_some()
            && !plan.to_string().is_empty()
    );
    assert_eq!((paths.count_as::<u8>()?, paths.by_length_mod(9)?[&4]), (4, 4));
    assert_eq!((paths.by_end_mod(9)?[(2, 2)], paths.visits_mod(9)?[(1, 1)]), (4, 4));

    let names = "closed-form sparse-walls waypoint-product layered recurrence strip ranked-frontier hashed-frontier enumerate";
    for name in names.split(' ') {
        assert!(paths.clone().using(name).explain()?.to_string().contains(name));
    }
    Ok(())
}

#[test]
fn errors_and_their_names() {
    use Feature::*;
    let features = [
        Starts,
        Ends,
        Walls,
        Avoid,
        Band,
        Length,
        Wrap,
        VariableMoves,
        StepRule,
        Waypoints,
        Visiting,
        Word,
        Pattern,
        Automaton,
        PathTest,
        SelfAvoiding,
        Hamiltonian,
        Cycles,
        DistinctWords,
        Shortest,
        Cheapest,
    ];
    let texts = [Decline::Moves, Decline::Ends, Decline::Length, Decline::Board, Decline::Modulus]
        .map(|reason| reason("more"));
    for reason in features
        .map(Decline::Feature)
        .into_iter()
        .chain(texts)
        .chain([Decline::Answer(Answer::Visits), Decline::Revisits])
    {
        assert_eq!(Error::from(reason).kind(), ErrorKind::Unsupported);
    }
    let kind = |error: &Error| match error {
        Error::EmptyGrid
        | Error::Ragged { line: _, expected: _, found: _, .. }
        | Error::CellCount { rows: _, cols: _, found: _, .. }
        | Error::SizeMismatch { expected: _, found: _, .. }
        | Error::BadCell { line: _, cell: _, text: _, reason: _, .. }
        | Error::AmbiguousDigits { line: _, text: _, .. }
        | Error::OffGrid { role: _, pos: _, rows: _, cols: _, .. }
        | Error::ZeroModulus
        | Error::Residues { residue: _, modulus: _, .. }
        | Error::Pattern { pattern: _, reason: _, .. }
        | Error::Conflict { asked: _, feature: _, .. }
        | Error::OneWayStep { from: _, to: _, .. }
        | Error::UnknownCounter { name: _, known: _, .. } => Some(ErrorKind::Input),
        Error::Infinite => Some(ErrorKind::Infinite),
        Error::Overflow { bits: _, target: _, .. } => Some(ErrorKind::Overflow),
        Error::Declined(_) | Error::Unsupported { declines: _, .. } | Error::NoClock => {
            Some(ErrorKind::Unsupported)
        }
        Error::Memory { needed: _, limit: _, .. } | Error::OutOfMemory { needed: _, .. } => {
            Some(ErrorKind::Memory)
        }
        Error::Time { limit: _, .. } => Some(ErrorKind::Time),
        Error::Cancelled => Some(ErrorKind::Cancelled),
        _ => None,
    };
    for error in [Error::EmptyGrid, Error::Infinite, Error::Cancelled, Error::NoClock] {
        assert_eq!(kind(&error), Some(error.kind()));
    }
}

/// The traits that each type has. This is checked when the file compiles.
const _: fn() = || {
    fn shared<T: Send + Sync + Debug>() {}
    fn cloned<T: Send + Sync + Debug + Clone>() {}
    fn value<T: Send + Sync + Debug + Copy + Eq + Hash>() {}
    fn sent<T: Send + Debug + std::iter::FusedIterator>() {}
    fn error<T: std::error::Error + Send + Sync + Clone + Eq + 'static>() {}
    shared::<(Problem<'_>, Walks, Graph, Reservation, Numbered<'_>)>();
    cloned::<(Grid<char>, Query<'_, char>, Limits, Plan, Estimate, Context<'_>)>();
    value::<(Pos, Offset, Lengths, Feature, Answer, Decline, ErrorKind, Cell<'_, char>)>();
    value::<(Orthogonal, King, RightDown, Knight, Hexagonal, Sliding<King>)>();
    sent::<Paths<'_>>();
    sent::<Words<'_, char>>();
    error::<Error>();
    #[cfg(feature = "rand")]
    shared::<Sampler<'_>>();
};

/// Further readers, rules and answers.
mod more {
    use super::*;

    #[test]
    fn readers() -> Result<()> {
        let grid = Grid::from_rows([[1, 2], [3, 4]])?;
        assert_eq!(grid, Grid::parse_list("[[1, 2], [3, 4]]")?);
        assert_eq!(grid, Grid::parse_delimited("1;2\n3;4", ';')?);
        assert_eq!(grid, Grid::parse_columns("1  2\n3\t4")?);
        let map = Grid::parse_moving_ai("type octile\nheight 1\nwidth 2\nmap\n.@")?;
        assert_eq!(map, Grid::from_rows([['.', '@']])?);
        let Err(Error::Text { line, fault, .. }) = "[[1, 2], [3".parse::<Grid<u32>>() else {
            panic!("the list is not closed");
        };
        let _: (usize, TextFault) = (line, fault);
        assert_eq!(reexports::num_bigint::BigInt::from(1u8), BigInt::from(1u8));
        Ok(())
    }

    #[test]
    fn rules() -> Result<()> {
        let (board, right) = (Grid::open(3, 3), Some(Offset::new(0, 1)));
        let across = || board.paths(RightDown).corner_to_corner();
        let count = |query: Query<'_, ()>| query.count_as::<u32>();
        assert_eq!(count(board.paths(King).wrapping_rows().wrapping_cols().steps(1))?, 72);
        assert_eq!(count(across().turns(1))?, 2);
        assert_eq!(count(across().directions([right, None, None, None]))?, 3);
        assert_eq!(count(across().at_step(2, (1, 1)).through([(0, 1), (1, 2)]))?, 1);
        assert_eq!(count(across().quota([((0, 0), (0, 1))], 1..))?, 3);
        assert_eq!(
            count(across().pass_if(|_, cell, after| cell.direction() != after.direction()))?,
            2
        );
        assert_eq!(
            count(board.paths(King).avoid([(0, 1)]).no_corner_cutting().start((0, 0)).steps(1))?,
            1
        );
        assert_eq!(count(board.paths(RightDown).joining([((0, 1), (1, 2)), ((1, 0), (2, 1))]))?, 3);
        assert_eq!(count(board.paths(RightDown).longest())?, 6);
        assert_eq!(count(across().highest(|_, to| to.pos().row as u64))?, 1);
        assert_eq!(
            count(
                across()
                    .cheapest_with(LastDirection, |last, _, to| u64::from(*last != to.direction()))
            )?,
            2
        );

        struct Drift;
        impl<T> Moves<T> for Drift {
            fn offsets(&self, from: &Origin<'_, T>, offsets: &mut Vec<Offset>) {
                offsets.push(Offset::new(1, from.pos().row as isize));
            }

            fn replace_by_directions(&self, _: &Origin<'_, T>, offsets: &mut [Offset]) {
                offsets.fill(Offset::new(1, 0));
            }
        }
        assert_eq!(count(board.paths(Drift).steps(2).turns(0))?, 2);
        Ok(())
    }

    #[test]
    fn answers() -> Result<()> {
        let board = Grid::open(2, 2);
        let paths = board.paths(RightDown).corner_to_corner();
        assert_eq!((paths.exists()?, paths.count_up_to(1)?), (true, 1u64));
        assert_eq!(paths.any_path()?.map(|path: Vec<Pos>| path.len()), Some(3));
        assert_eq!((paths.iter()?.try_count()?, paths.words()?.try_count()?), (2usize, 1usize));
        assert_eq!(paths.optimum(), Err(Error::NoObjective));
        assert_eq!(paths.clone().shortest().optimum()?, Some(2u128));
        assert_eq!(
            paths.clone().shortest().optima_by_end()?[(1, 1)],
            Some((2u128, BigUint::from(2u8)))
        );
        let uses: BTreeMap<(Pos, Pos), BigUint> = paths.step_uses()?;
        assert_eq!(uses.len(), 4);
        assert_eq!(paths.weighted_by_end(|_, _| 0.5)?[(1, 1)], 0.5);
        assert_eq!(paths.clone().using("layered").weighted_by_end(|_, _| 2)?[(1, 1)], 8);
        assert_eq!(paths.weighted_sum_commutative(|_, _| 3)?, 18);
        assert_eq!((paths.iter()?.count()?, paths.words()?.count()?), (2usize, 1usize));
        let by_row = paths.by_state(|_| Some(0), |_, from, _| Some(from.pos().row), |&row| row)?;
        assert_eq!(by_row, BTreeMap::from([(0, BigUint::from(1u8)), (1, BigUint::from(1u8))]));
        assert_eq!(
            paths.by_state_mod(|_| Some(()), |_, _, _| Some(()), |_| (), 7)?,
            BTreeMap::from([((), 2u64)])
        );
        let endless = board.paths(King).path_if(|path| path.len() < 3);
        assert_eq!(endless.moduli(), Err(Error::Unbounded));

        use Answer::*;
        for answer in [
            Paths,
            Numbered,
            Samples,
            Weights,
            WeightsByEnd,
            UpTo,
            AnyPath,
            Optimum,
            OptimaByEnd,
            ByState,
            StepUses,
        ] {
            assert!(paths.clone().longest().explain_for(answer, None)?.chosen().is_some());
        }
        Ok(())
    }

    #[test]
    fn series() -> Result<()> {
        let board = Grid::open(2, 3);
        let across = board.paths(RightDown).corner_to_corner();
        assert_eq!(across.by_width()?, [1u8, 2, 3].map(BigUint::from));
        assert_eq!(across.by_width_mod(2)?, [1u64, 0, 1]);
        let pair = Grid::open(1, 2);
        let series: GeneratingFunction = pair.paths(Orthogonal).generating_function()?;
        assert_eq!(series.numerator(), [BigInt::from(2)]);
        assert_eq!(series.denominator(), [1, -1].map(BigInt::from));
        assert_eq!(series.recurrence(), [BigInt::from(1)]);
        assert_eq!(series.coefficients().nth(9), Some(BigUint::from(2u8)));
        assert!(series.to_string().contains('x'));
        Ok(())
    }

    #[test]
    fn pictures() -> Result<()> {
        let family = [[Pos::new(0, 0), Pos::new(0, 1)], [Pos::new(1, 0), Pos::new(1, 1)]];
        assert!(Grid::filled(2, 2, '.').paths_svg(family)?.contains("<svg"));
        let board = Grid::filled(2, 2, '.');
        let rows = board.paths(RightDown).joining(family.map(|[start, end]| (start, end)));
        assert_eq!(rows.path_text(family.as_flattened())?, "→●\n→●");
        assert!(rows.path_svg(family.as_flattened())?.contains("<svg"));
        Ok(())
    }

    #[test]
    #[cfg(all(feature = "rand", feature = "serde"))]
    fn other_crates() -> Result<()> {
        use reexports::rand::{SeedableRng, rngs::StdRng};

        fn stored<T: serde::Serialize + serde::de::DeserializeOwned>() {}
        stored::<(Grid<char>, Pos, Offset)>();
        let cell = Grid::open(1, 1);
        let sample = cell.paths(RightDown).sampler()?.sample(&mut StdRng::seed_from_u64(1))?;
        assert_eq!(sample, Some(vec![Pos::new(0, 0)]));
        Ok(())
    }

    struct Reader;

    impl Counter for Reader {
        fn name(&self) -> &str {
            "reader"
        }

        fn features(&self) -> &[Feature] {
            use Feature::*;
            &[
                SelfAvoiding,
                Family,
                Avoid,
                Visiting,
                Cylinder,
                Turns,
                Directions,
                AtStep,
                Quota,
                PassTest,
                Longest,
                Highest,
            ]
        }

        fn estimate(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
            Ok(Estimate::new(1.0))
        }

        fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
            let (&[(start, end)], &[wall], &[middle]) =
                (problem.pairs(), problem.avoided(), problem.visiting())
            else {
                panic!("{problem:?}");
            };
            assert_eq!((wall, problem.band()), (Pos::new(1, 0), -1i128..=1));
            let mut rules: Rules<'_> = problem.rules(context)?;
            assert_eq!((rules.steps_from(start)?, rules.letter(start)?), (vec![middle], 0u32));
            assert_eq!(rules.judge(&[start, middle, end])?, Some(vec![-2i128]));
            Ok(1u8.into())
        }
    }

    #[test]
    fn counters() -> Result<()> {
        let board = Grid::open(2, 2);
        let family = board
            .paths(Orthogonal)
            .joining([((0, 0), (1, 1))])
            .avoid([(1, 0)])
            .visiting([(0, 1)])
            .longest();
        assert_eq!(family.clone().with_counter(Reader).using("reader").count()?, family.count()?);
        Ok(())
    }

    const _: fn() = || {
        fn value<T: Send + Sync + Debug + Copy + Eq + Hash + Default>() {}
        fn sent<T: Send + Debug>() {}
        value::<LastDirection>();
        sent::<Rules<'_>>();
        sent::<GeneratingFunction>();
        let _: Error = Decline::Spent.into();
    };
}

#[test]
fn readers_of_shapes_and_mazes() -> gridpaths::Result<()> {
    use gridpaths::{Grid, Passages, Pos};

    let (letters, gaps): (Grid<char>, Vec<Pos>) = Grid::parse_spaced("A\nB C")?;
    assert_eq!((letters.cols(), gaps), (2, vec![Pos::new(0, 1)]));
    let (rooms, passages): (Grid<char>, Passages) = Grid::parse_maze("+-+-+\n|S G|\n+-+-+")?;
    let steps = rooms.paths(King).step_if(|from, to| passages.allow(from, to)).steps(1);
    assert_eq!(steps.count()?, rooms.paths(&passages).steps(1).count()?);
    assert_eq!(rooms.paths(&passages).steps(1).count_as::<u32>()?, 2);
    Ok(())
}

#[test]
fn sums_distances_and_dictionaries() -> Result<()> {
    let grid = Grid::from_rows([[1, -4], [2, 1]])?;
    let paths = grid.paths(RightDown).corner_to_corner();
    assert_eq!(paths.clone().least_sum(|&value| value).optimum_as::<i8>()?, Some(-2));
    assert_eq!(paths.clone().greatest_sum(|&value| value).optimum()?, Some(4));
    let turns = paths.clone().highest_with(LastDirection, |last, _, _| u64::from(last.is_some()));
    assert_eq!(turns.optimum()?, Some(1));
    assert_eq!(paths.clone().avoid_edges([((0, 0), (0, 1))]).count_as::<u8>()?, 1);
    let steps: usize = 2;
    assert_eq!(paths.clone().steps(&steps).count()?, paths.clone().steps(&(1..=steps)).count()?);
    let steps: Grid<Option<u8>> = grid.paths(King).start((0, 0)).distances()?;
    assert_eq!(steps, Grid::from_rows([[Some(0), Some(1)], [Some(1), Some(1)]])?);
    assert_eq!(Pos::new(0, 1) + Offset::new(1, -1), Some(Pos::new(1, 0)));
    assert_eq!(Pos::new(0, 1) + Offset::new(-1, 0), None);

    let letters: Grid<char> = "ab\nba".parse()?;
    let paths = letters.paths(Orthogonal);
    assert_eq!(paths.clone().spelling("ab").count_as::<u8>()?, 4);
    assert_eq!(paths.clone().spelling(String::from("ab")).count_as::<u8>()?, 4);
    let words: Dictionary<char> = ["a", "ab", "c"].into();
    assert_eq!(paths.clone().spelling_any(&words).count_as::<u8>()?, 6);
    assert_eq!(paths.spelling_any(["b"]).count_as::<u8>()?, 2);
    Ok(())
}

#[test]
fn marks_kinds_of_path_and_edges() -> Result<()> {
    use gridpaths::{Edges, Mark, Usage};
    let board = Grid::filled(3, 3, '.');
    let paths = || board.paths(Orthogonal);
    let marks: [Mark; 5] = [
        Mark::edge((0, 0), (0, 1)),
        Mark::cell((1, 1)).never(),
        Mark::turn((2, 2)),
        Pos::new(2, 0).into(),
        ((0, 2), (1, 2)).into(),
    ];
    assert_eq!(paths().cycles().quota(marks, 5).quota(&marks[..1], 1..).count_as::<u8>()?, 1);
    assert_eq!(paths().corner_to_corner().induced().count_as::<u8>()?, 6);
    assert_eq!(paths().corner_to_corner().trails().count_as::<u8>()?, 16);
    assert_eq!(paths().directed_cycles().loops(1..).count_as::<u8>()?, 26);

    let ring = paths().cycles().avoid([(1, 1)]);
    let edges: Edges = ring.edges()?;
    assert_eq!((edges.always().count(), edges.sometimes().next()), (8, None::<(Pos, Pos)>));
    assert!(edges.iter().all(|((one, other), usage)| usage == Usage::Always && edges.usage(other, one) == usage));
    assert_ne!(ring.edges_text(&edges)?, ring.edges_svg(&edges)?);
    assert!(ring.explain_for(Answer::Edges, None)?.chosen().is_some());
    Ok(())
}
