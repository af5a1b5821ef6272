//! Draws rules that a given path obeys.

use crate::oracle::case::{self, Cost, Value};
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::feature::OF_THE_PATH;
use crate::oracle::{At, Case, Event, Objective, Oracle};

/// The last two can pass a cycle one way round only.
pub const PATH_TESTS: &[fn(&[At]) -> bool] = &[
    |path| path[path.len() - 1].0 >= path[0].0,
    |path| path.len() < 5,
    |path| path.len() < 3 || path[path.len() - 3].0 != path[path.len() - 1].0,
    |path| path.get(2) != Some(&(1, 1)),
];

/// The first two are the pearls of Masyu. The last two depend on the way in which a cell is passed.
pub const PASS_TESTS: &[case::PassTest] = &[
    |[(before, _), (_, letter), (after, _)]| letter != 'b' || is_in_line(before, after),
    |[(before, _), (_, letter), (after, _)]| letter != 'b' || !is_in_line(before, after),
    |[(_, before), (_, letter), (_, after)]| before != letter || letter != after,
    |[(_, before), _, (_, after)]| (before, after) != ('b', 'a'),
    |[(before, _), (at, _), (after, _)]| before.0 >= at.0 || after.1 >= at.1,
];

fn is_in_line(one: At, other: At) -> bool {
    one.0 == other.0 || one.1 == other.1
}

/// They leave many ties. By the last two, a cycle can cost more one way round than the other.
pub const COSTS: &[Cost] = &[
    |_, b| b as u64 % 3,
    |_, b| 1 + 8 * u64::from(b == 'b'),
    |a, b| 1 + u64::from(a != b),
    |a, b| 5 * u64::from(a == b),
    |a, b| u64::from(a < b),
    |a, b| 1 + 2 * u64::from((a, b) == ('b', 'a')),
];

/// Of both signs, of one sign with zeros, and so large that a few of them pass 32 bits.
const VALUES: &[Value] = &[
    |letter| letter as i64 - 'b' as i64,
    |letter| if letter == 'a' { 2 } else { -3 },
    |letter| i64::from(letter == 'b'),
    |letter| -i64::from(letter != 'a'),
    |letter| 1 + letter as i64 % 2,
    |letter| if letter == 'b' { -1 << 40 } else { 1 << 40 },
];

/// Gives the case a rule of this kind that `path` obeys, if it finds one.
pub fn read_off(case: &mut Case, feature: Feature, path: &[At], dice: &mut Dice<'_>) -> Option<()> {
    let places = Vec::from_iter(0..path.len());
    match feature {
        Joining => {
            let mut cuts = [dice.several(0..=2, &places), vec![0, path.len()]].concat();
            cuts.sort_unstable();
            cuts.dedup();
            case.pairs = cuts.windows(2).map(|cut| (path[cut[0]], path[cut[1] - 1])).collect();
        }
        Starts => case.starts = Some(among_others(path[0], case, dice)),
        Ends => case.ends = Some(among_others(path[path.len() - 1], case, dice)),
        Length => case.steps = Some(around(case.steps_of(path).count(), dice)),
        Turns => case.turns = Some(around(Oracle::new(case).turns(path).len(), dice)),
        Directions => {
            let oracle = Oracle::new(case);
            let wanted = |step| oracle.direction(step).filter(|_| dice.one_in(2));
            case.directions = Some(case.steps_of(path).map(wanted).collect());
        }
        AtStep => {
            let places = dice.several(1..=2, &places).into_iter();
            case.at_steps = places.map(|place| (place, path[place])).collect();
        }
        Waypoints => {
            let mut places = dice.several(1..=4, &places);
            places.sort_unstable();
            case.via = places.into_iter().map(|place| path[place]).collect();
        }
        Visiting => case.visiting = dice.several(1..=3, path),
        Word => case.word = Some(case.spelling(path)),
        Dictionary => {
            // Words that share the path's beginning, some of which are prefixes of others.
            let spelt = case.spelling(path);
            let mut words = vec![spelt.clone()];
            for _ in 0..dice.below(8) {
                let stem = &spelt[..dice.within(0..=spelt.len())];
                words
                    .push(stem.chars().chain(dice.several(0..=3, &['a', 'a', 'b', 'z'])).collect());
            }
            case.dictionary = Some(dice.shuffled(words));
        }
        Automaton => {
            let a_count = case.spelling(path).matches('a').count();
            let mut divisors = dice.shuffled(vec![2, 3]).into_iter();
            case.a_multiple = Some(divisors.find(|&k| a_count.is_multiple_of(k))?);
        }
        PathTest => {
            let mut tests = dice.shuffled(suited(PATH_TESTS, case).to_vec()).into_iter();
            case.path_test = Some(tests.find(|test| places.iter().all(|&to| test(&path[..=to])))?);
        }
        PassTest => {
            let passes = case.passes_of(path);
            dice.shuffled(suited(PASS_TESTS, case).to_vec()).into_iter().find(|&test| {
                case.pass_test = Some(test);
                passes.iter().all(|&cells| case.may_pass(cells))
            })?;
        }
        Quota | Marks => {
            let quotas =
                Vec::from_iter((0..dice.within(1..=2)).map(|_| quota(case, feature, path, dice)));
            case.quotas.extend(quotas);
        }
        _ => unreachable!("{feature:?} is not read off a path"),
    }
    Some(())
}

/// Those of some rules that the case may have. An undirected cycle may not have the last two.
fn suited<'r, R>(rules: &'r [R], case: &Case) -> &'r [R] {
    &rules[..rules.len() - if case.cycles && !case.directed { 2 } else { 0 }]
}

pub fn objective(feature: Feature, case: &Case, dice: &mut Dice<'_>) -> Objective {
    let costs = suited(COSTS, case);
    match feature {
        Shortest => Objective::Shortest,
        Cheapest => Objective::Cheapest(dice.pick(costs)),
        CheapestWithTurns => Objective::CheapestWithTurns(dice.pick(costs)),
        Longest => Objective::Longest,
        Highest => Objective::Highest(dice.pick(costs)),
        HighestWithTurns => Objective::HighestWithTurns(dice.pick(costs)),
        LeastSum => Objective::LeastSum(dice.pick(VALUES)),
        GreatestSum => Objective::GreatestSum(dice.pick(VALUES)),
        _ => unreachable!("{feature:?} is no objective"),
    }
}

/// Empties one rule, or reads it off cells that need be neither passable nor a path.
pub fn spoil(case: &mut Case, dice: &mut Dice<'_>) {
    let mut features = dice.shuffled(case.features()).into_iter();
    match (features.find(|it| OF_THE_PATH.contains(it)), dice.one_in(6)) {
        (Some(Starts), true) => case.starts = Some(Vec::new()),
        (Some(Ends), true) => case.ends = Some(Vec::new()),
        (Some(Length), true) => case.steps = Some((2, 1)),
        (Some(Turns), true) => case.turns = Some((2, 1)),
        (Some(Word), true) => case.word = Some(String::new()),
        (Some(Dictionary), true) => case.dictionary = Some(Vec::new()),
        (Some(feature), _) => {
            let (stray, loops) = (dice.several(1..=6, &case.all_cells()), case.loops.take());
            read_off(case, feature, &stray, dice);
            case.loops = loops;
        }
        (None, _) => {}
    }
}

/// Some events of the path and some others. They may repeat, either way round, or lie on a wall.
fn quota(case: &Case, feature: Feature, path: &[At], dice: &mut Dice<'_>) -> case::Quota {
    let happening = Oracle::new(case).events(path);
    let mut events = dice.shuffled(happening.clone());
    events.retain(|event| feature == Marks || matches!(event, Event::Edge(..)));
    events.truncate(dice.below(3));
    for from in dice.several(1..=3, path) {
        let stray = dice.one_in(8).then(|| dice.pick(&case.all_cells()));
        let Some(to) = stray.or(dice.shuffled(case.neighbours(from)).pop()) else { continue };
        let kinds = [Event::Edge(to, from), Event::Visit(to), Event::Turn(to)];
        events.push(dice.pick(&kinds[..if feature == Marks { 3 } else { 1 }]));
    }
    let marks =
        events.into_iter().map(|event| (event, feature == Marks && dice.one_in(3))).collect();
    let quota = case::Quota { marks, range: (0, 0) };
    case::Quota { range: around(quota.total(&happening), dice), ..quota }
}

fn among_others(cell: At, case: &Case, dice: &mut Dice<'_>) -> Vec<At> {
    let most = dice.pick(&[0, 0, 3]);
    [vec![cell], dice.several(0..=most, &case.all_cells())].concat()
}

/// A range that holds `number`.
pub fn around(number: usize, dice: &mut Dice<'_>) -> (u64, u64) {
    let far = u64::MAX;
    let (less, more) = dice.pick(&[(0, 0), (0, 0), (far, 0), (far, 1), (1, 0), (2, 2), (1, far)]);
    ((number as u64).saturating_sub(less), (number as u64).saturating_add(more))
}
