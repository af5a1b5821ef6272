//! Rewriting a problem as an easier one with the same paths, so that two wordings get one plan.

use super::enclosure::enclosure;
use crate::analysis::{LARGE, bounded_with_paths, check_cycle_rules, graph_cost};
use crate::answer::Answer;
use crate::batch::{Run, StepFn};
use crate::counter::Context;
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos, Step};
use crate::lengths::Lengths;
use crate::limits::{attempt, tick};
use crate::problem::only_length;
use crate::problem::{MoveSet, Problem, RUN, Revisits, Spec};
use crate::rules::legs::Waypoints;
use crate::rules::quota::{Quotas, Visiting};
use crate::rules::{Measure, Objective, Rule};
use crate::search;

/// Gives a simpler problem, if it finds one.
type Rewrite = for<'a> fn(&Problem<'a>, &Context<'_>) -> Result<Option<Problem<'a>>>;

/// Each is tried once, on the result of those before it.
const REWRITES: &[(Features, Rewrite)] = &[
    (set_of!(LeastSum), without_idle_signs),
    (Features::OBJECTIVES, without_idle_objectives),
    (set_of!(Quota), without_closed_edges),
    (set_of!(Waypoints, Visiting), without_sure_visits),
    (set_of!(Walls, Avoid, StepRule), within_the_enclosure),
    (set_of!(Length), without_idle_lengths),
    (set_of!(Avoid, Band), without_far_walls),
    (set_of!(SelfAvoiding, Trail), a_shortest_will_do),
    (set_of!(Shortest), without_idle_self_avoidance),
    (set_of!(Shortest), straight_on),
    (set_of!(Shortest), near_the_starts),
    (set_of!(Shortest), shortest_as_length),
];

/// The simplest wording of `stated`, unless it is that already.
pub(crate) fn simplify<'a>(
    stated: &Problem<'a>,
    context: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    let mut simple: Option<Problem<'a>> = None;
    for &(concerned, rewrite) in REWRITES {
        let problem = simple.as_ref().unwrap_or(stated);
        if problem.has_any(concerned) {
            simple = rewrite(problem, context)?.or(simple);
        }
    }
    Ok(simple)
}

/// Values of a signed type are mostly none below 0, and then the least sums can be found best first. A sweep
/// gains nothing from that.
fn without_idle_signs<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    let mut objectives = problem.spec().objectives.clone();
    let mut is_simpler = false;
    for objective in objectives.iter_mut().filter(|it| !it.maximises && !problem.is_acyclic()) {
        if let Measure::Cells { values, is_signed: is_signed @ true } = &mut objective.measure {
            *is_signed = has_negative(problem, &**values)?;
            is_simpler |= !*is_signed;
        }
    }
    Ok(is_simpler.then(|| problem.with(|spec| spec.objectives = objectives)))
}

fn has_negative(problem: &Problem<'_>, values: &dyn StepFn<u64>) -> Result<bool> {
    let (mut open, mut words) = ([false; RUN], [0; RUN]);
    for (first, len) in problem.terrain().runs(problem.window()) {
        tick(8 + len / 2)?;
        problem.terrain().passable(first, &mut open[..len]);
        let cells = Run { first: Step::new(first, first, None), goes_down: false };
        values.of_run(cells, &open[..len], &mut words[..len]);
        if (words[..len].iter().fold(0, |bits, word| bits | word) as i64) < 0 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// If any path fits then a best one does, unless a sum can grow without end. With an unknown
/// automaton, it may be only the objective that keeps the states finite.
fn without_idle_objectives<'a>(
    problem: &Problem<'a>,
    context: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    let is_finite = |rule: &dyn Rule| rule.form().is_some() || rule.feature() == Feature::Pattern;
    let is_idle = context.answer() == Answer::Total
        && context.cap() == Some(1)
        && !problem.has_any(Features::HISTORY)
        && (problem.lengths().max().is_some()
            || problem.spec().objectives.iter().all(Objective::only_worsens)
                && problem.spec().rules.iter().all(is_finite));
    Ok(is_idle.then(|| problem.with(|spec| spec.objectives.clear())))
}

/// A quota of no uses is a rule on steps, which needs no memory of the path.
fn without_closed_edges<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    Ok(problem.spec().rules.get().and_then(Quotas::split_closed).map(|(closed, others)| {
        problem.with(|spec| {
            spec.closed_edges.extend(closed);
            spec.rules.replace(others);
        })
    }))
}

/// Drops the waypoints and cells to visit that every path passes anyway. On a self-avoiding path a
/// lone waypoint has no order to keep, so it becomes a cell to visit, which more counters take.
fn without_sure_visits<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    let (start, end) = (problem.only_start(), problem.only_end());
    let mut waypoints = problem.waypoints();
    waypoints = waypoints.strip_prefix(start.as_slice()).unwrap_or(waypoints);
    waypoints = waypoints.strip_suffix(end.as_slice()).unwrap_or(waypoints);
    let mut visiting = problem.visiting().to_vec();
    if problem.has(Feature::SelfAvoiding) && waypoints.len() == 1 {
        visiting.extend(std::mem::take(&mut waypoints));
    }
    if !visiting.is_empty() {
        let mut passed = Vec::from_iter(waypoints.iter().copied().chain(start).chain(end));
        passed.sort_unstable();
        let is_covered = |pos: Pos| problem.has(Feature::Hamiltonian) && problem.is_passable(pos);
        visiting.retain(|&pos| passed.binary_search(&pos).is_err() && !is_covered(pos));
    }
    let is_simpler = waypoints != problem.waypoints() || visiting != problem.visiting();
    Ok(is_simpler.then(|| {
        problem.with(|spec| {
            spec.rules.replace(Waypoints(waypoints.to_vec()));
            spec.rules.replace(Visiting(visiting.into_iter().collect()));
        })
    }))
}

/// Walls may shut the paths into a part of the board. Counters that spread from listed starts stay
/// there by themselves. Without those, it takes a flood fill to find that part.
fn within_the_enclosure<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    if problem.listed_starts().is_some() || problem.has_any(set_of!(Hamiltonian, Family, Loops)) {
        return Ok(None);
    }
    let enclosure = enclosure(problem)?;
    Ok(enclosure.map(|enclosure| problem.with(|spec| spec.enclosure = enclosure)))
}

/// Drops a least length that every path has, and a greatest that none passes.
fn without_idle_lengths<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    let lengths = problem.lengths();
    if problem.has(Feature::Hamiltonian) && !problem.spec().rules.has_word() {
        let only = only_length(problem)?;
        return Ok(only
            .filter(|&steps| lengths.holds(steps))
            .map(|_| problem.with_lengths(Lengths::ANY)));
    }
    if lengths.is_empty() || lengths.exact().is_some() {
        return Ok(None);
    }
    let least = if lengths.min() <= problem.fewest_steps() { 0 } else { lengths.min() };
    let most = lengths.max().filter(|&most| u128::from(most) < problem.most_steps());
    let simpler = most.map_or(Lengths::from(least..), |most| (least..=most).into());
    Ok((simpler != lengths).then(|| problem.with_lengths(simpler)))
}

/// Drops the avoided cells that no path could reach, and a band that none could leave.
fn without_far_walls<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    let (window, band) = (problem.window(), problem.band());
    // What is passable out of reach still matters to a path that must cover it, and to the check
    // that cycles have no one-way step.
    let is_checked = problem.has_undirected_cycles() && !problem.has_two_way_steps();
    // It also ends a slide, which would otherwise be followed to the edge of the board.
    let matters = is_checked || problem.has_any(set_of!(Hamiltonian, VariableMoves));
    if matters || window.area() == 0.0 {
        return Ok(None);
    }
    let corners =
        [(window.rows.end - 1, window.cols.start), (window.rows.start, window.cols.end - 1)];
    let is_band_idle = problem.has(Feature::Band)
        && corners.into_iter().all(|corner| band.contains(&Pos::from(corner).diagonal()));
    let is_simpler = is_band_idle || problem.avoided().iter().any(|&pos| !window.contains(pos));
    Ok(is_simpler.then(|| {
        problem.with(|spec| {
            spec.terrain.avoided.filter_map(|pos| window.contains(pos).then_some(pos));
            if is_band_idle {
                spec.terrain.band = spec.terrain.whole_band();
            }
        })
    }))
}

/// Whether a shortest walk has nothing to do on its way, and so never comes back to a cell. If every move
/// is a step both ways, it does not even come next to one.
fn shortest_never_revisits(problem: &Problem<'_>) -> bool {
    let kinds = set_of!(SelfAvoiding, Trail, Induced);
    let has_shortcuts = problem.has_symmetric_offsets() && !problem.has(Feature::StepRule);
    problem.has_only(
        set_of!(Length, DistinctWords; Features::STEPS, Features::OBJECTIVES).union(kinds),
    ) && (has_shortcuts || !problem.has(Feature::Induced))
        && problem.lengths().min() == 0
}

/// If any one path is enough, a shortest is the easiest to find.
fn a_shortest_will_do<'a>(
    problem: &Problem<'a>,
    context: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    let wants_any =
        context.cap() == Some(1) && matches!(context.answer(), Answer::Total | Answer::AnyPath);
    let suits =
        wants_any && shortest_never_revisits(problem) && problem.spec().objectives.is_empty();
    Ok(suits.then(|| problem.with(|spec| spec.objectives.push(Objective::SHORTEST))))
}

fn without_idle_self_avoidance<'a>(
    problem: &Problem<'a>,
    _: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    let is_idle = shortest_never_revisits(problem)
        && problem.has_any(Features::HISTORY)
        && problem.is_shortest_first();
    let change =
        |spec: &mut Spec<'a>| (spec.revisits, spec.is_induced) = (Revisits::Allowed, false);
    Ok(is_idle.then(|| problem.with(change)))
}

/// On an open board, the shortest orthogonal paths between two cells never step away.
fn straight_on<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Result<Option<Problem<'a>>> {
    let is_open =
        problem.has_only(set_of!(Starts, Ends, Length, Shortest)) && problem.lengths().min() == 0;
    let ends = problem.only_ends().ok().filter(|_| is_open && problem.is_orthogonal());
    Ok(ends.map(|(start, end)| {
        let towards = |from: usize, to: usize| if to < from { -1 } else { 1 };
        let mut moves = [
            Offset::new(0, towards(start.col, end.col)),
            Offset::new(towards(start.row, end.row), 0),
        ];
        moves.sort_unstable();
        problem.with(|spec| spec.moves = MoveSet::Uniform(moves.into()))
    }))
}

/// If any path fits a bound on the length, then all the shortest do. On a vast board, that keeps
/// the work near the starts.
fn near_the_starts<'a>(
    problem: &Problem<'a>,
    context: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    let suits =
        problem.is_shortest_first() && !problem.spec().per_end && problem.listed_starts().is_some();
    // One walk is found sooner by a search that heads for the ends.
    let is_one_enough = !problem.has(Feature::SelfAvoiding)
        && (matches!(context.answer(), Answer::Optimum | Answer::AnyPath)
            || context.answer() == Answer::Total && context.cap() == Some(1));
    if !suits || is_one_enough || problem.window().area() <= LARGE {
        return Ok(None);
    }
    bounded_with_paths(problem.spec())
}

/// The shortest self-avoiding paths are those of one length, which a short search often finds. A
/// length lets a frontier drop most of its states.
fn shortest_as_length<'a>(
    problem: &Problem<'a>,
    context: &Context<'_>,
) -> Result<Option<Problem<'a>>> {
    /// The search may take as long as building so many graphs of the cells.
    const GRAPHS: f64 = 30.0;
    let suits = problem.is_shortest_first()
        && !problem.spec().per_end
        && problem.has(Feature::SelfAvoiding)
        && !problem.has(Feature::Loops);
    if !suits || context.answer() == Answer::Optimum || problem.window().area() > LARGE {
        return Ok(None);
    }
    // The search follows each cycle one way round.
    check_cycle_rules(problem)?;
    attempt(GRAPHS * graph_cost(problem), || {
        let steps = search::first_optimum(problem)?;
        Ok(Some(problem.with_lengths(steps.map_or(Lengths::NONE, |steps| (steps as u64).into()))))
    })
}
