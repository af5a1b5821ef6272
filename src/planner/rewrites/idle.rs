//! Dropping what cannot bind.

use crate::answer::Answer;
use crate::batch::{Run, StepFn};
use crate::counter::Context;
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Pos, Step};
use crate::lengths::Lengths;
use crate::limits::tick;
use crate::problem::{MoveSet, Problem, RUN, Revisits, Simpler, Spec, only_length};
use crate::rules::legs::Waypoints;
use crate::rules::quota::Visiting;
use crate::rules::{Facts, Measure, Objective, Rule};

/// Values of a signed type are mostly none below 0, and then the least sums can be found best first. A sweep
/// gains nothing from that.
pub(super) fn signs<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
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
pub(super) fn objectives<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let is_finite = |rule: &dyn Rule| rule.form().is_some() || rule.feature() == Feature::Pattern;
    let spec = problem.spec();
    let is_idle = context.answer() == Answer::Total
        && context.cap() == Some(1)
        && match spec.revisits {
            // It stays an error that a cycle has two costs.
            _ if problem.has_undirected_cycles() => {
                spec.objectives.iter().all(Objective::counts_steps)
            }
            Revisits::Allowed if problem.lengths().max().is_none() => {
                !problem.has(Feature::PathTest)
                    && spec.objectives.iter().all(Objective::only_worsens)
                    && spec.rules.iter().all(is_finite)
            }
            _ => true,
        };
    Ok(is_idle.then(|| problem.with(|spec| spec.objectives.clear())))
}

/// Lets each rule drop the bounds that every path keeps.
pub(super) fn rules<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let (spec, window) = (problem.spec(), problem.window());
    // It stays an error to count turns where a step has two directions.
    let has_rings = spec.per_width && problem.has_any(set_of!(Wrap, Cylinder));
    if (has_rings || problem.may_land_twice()) && spec.rules.iter().any(Rule::reads_directions) {
        return Ok(None);
    }
    let may_visit = |pos: Pos| window.contains(pos) && problem.is_passable(pos);
    let loosened = |most_steps: u128, repeats_cells: bool| {
        let most_steps = most_steps.min(problem.lengths().max().map_or(u128::MAX, u128::from));
        let most_turns = match problem.is_right_down() && !problem.has(Feature::Family) {
            true => 2 * window.height().min(window.width()) as u128,
            false => u128::MAX,
        };
        let facts = Facts {
            most_steps,
            most_turns: most_turns.min(most_steps.saturating_sub((!spec.is_closed).into())),
            repeats_cells,
            repeats_edges: repeats_cells && spec.revisits == Revisits::Allowed,
            may_visit: &may_visit,
        };
        spec.rules.loosened(&facts).map(|rules| problem.with(|spec| spec.rules = rules))
    };
    // If the shortest walks of all keep the rules, then they are the shortest that do.
    if problem.is_shortest_first()
        && let Some(bare) = loosened(problem.rows() as u128 * problem.cols() as u128, false)
        && shortest_never_revisits(&bare)
    {
        return Ok(Some(bare));
    }
    Ok(loosened(problem.most_steps(), !problem.has(Feature::SelfAvoiding) && !problem.is_acyclic()))
}

/// Drops the waypoints and cells to visit that every path passes anyway. On a self-avoiding path a
/// lone waypoint has no order to keep, so it becomes a cell to visit, which more counters take.
pub(super) fn visits<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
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

/// Drops a least length that every path has and a greatest that none passes, and rounds either to one that the
/// colours of the ends allow.
pub(super) fn lengths<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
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
    let wrong = |steps: u64| u64::from(!problem.colours_allow(steps));
    let most = lengths.max().filter(|&most| u128::from(most) < problem.most_steps());
    let most = most.map(|most| most - wrong(most));
    let least = match lengths.min() <= problem.fewest_steps() {
        true => 0,
        false => lengths.min().saturating_add(wrong(lengths.min())),
    };
    let simpler = most.map_or(Lengths::from(least..), |most| (least..=most).into());
    Ok((simpler != lengths).then(|| problem.with_lengths(simpler)))
}

/// Drops the avoided cells that no path could reach, and a band that none could leave.
pub(super) fn far_walls<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let (window, band) = (problem.window(), problem.band());
    if problem.minds_far_walls() || window.area() == 0.0 {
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
pub(super) fn shortest_never_revisits(problem: &Problem<'_>) -> bool {
    let kinds = set_of!(SelfAvoiding, Trail, Induced);
    let has_shortcuts = problem.has_symmetric_offsets() && !problem.has(Feature::StepRule);
    problem.has_only(
        set_of!(Length, DistinctWords; Features::STEPS, Features::OBJECTIVES).union(kinds),
    ) && (has_shortcuts || !problem.has(Feature::Induced))
        && problem.lengths().min() == 0
}

pub(super) fn self_avoidance<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    let is_idle = shortest_never_revisits(problem)
        && problem.has_any(Features::HISTORY)
        && problem.is_shortest_first();
    let change =
        |spec: &mut Spec<'a>| (spec.revisits, spec.is_induced) = (Revisits::Allowed, false);
    Ok(is_idle.then(|| problem.with(change)))
}

/// Drops the moves that no path has the time for. With no step to spare, orthogonal paths are right/down ones.
pub(super) fn moves<'a>(problem: &Problem<'a>, _: &Context<'_>) -> Simpler<'a> {
    // What is induced depends on the moves that are not made too.
    let kept = problem.offsets_in_time().filter(|_| !problem.has(Feature::Induced));
    let kept = kept.filter(|kept| Some(&**kept) != problem.offsets());
    Ok(kept.map(|kept| problem.with(|spec| spec.moves = MoveSet::Uniform(kept.into()))))
}
