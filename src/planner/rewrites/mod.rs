//! Rewriting a problem as an easier one with the same answer, so that two wordings get one plan.
//!
//! | File | Its rewrites |
//! |---|---|
//! | [`restate`] | say the same in the terms that most counters take |
//! | [`idle`], [`enclosure`] | drop what cannot bind, and the part of the board that cannot matter |
//! | [`bound`] | turn the fewest or the most steps into a length |

mod bound;
mod enclosure;
mod idle;
mod restate;

use crate::counter::Context;
use crate::feature::{Features, set_of};
use crate::problem::{Problem, Simpler};

type Rewrite = for<'a> fn(&Problem<'a>, &Context<'_>) -> Simpler<'a>;

/// Each is tried once, on the result of those before it, if that has one of the features.
const REWRITES: &[(Features, Rewrite)] = &[
    (set_of!(Family), restate::one_pair_as_a_path),
    (set_of!(Starts, Ends), restate::tested_ends_as_lists),
    (set_of!(AtStep), restate::outermost_steps_as_ends),
    (set_of!(Walls), restate::few_walls_as_a_list),
    (set_of!(LeastSum), idle::signs),
    (Features::OBJECTIVES, idle::objectives),
    (set_of!(Quota, Turns), idle::rules),
    (set_of!(Quota), restate::quotas_as_plainer_rules),
    (set_of!(Length), restate::every_cell_as_hamiltonian),
    (set_of!(Visiting), restate::ordered_visits_as_waypoints),
    (set_of!(Waypoints, Visiting), idle::visits),
    (set_of!(Ends), restate::reversed),
    (set_of!(Family), restate::aligned_pairs),
    (set_of!(Walls, Avoid, StepRule), enclosure::within_the_enclosure),
    (set_of!(Length), idle::lengths),
    (set_of!(Avoid, Band), idle::far_walls),
    (set_of!(SelfAvoiding, Trail), bound::a_shortest_will_do),
    (set_of!(Shortest), idle::self_avoidance),
    (set_of!(Shortest), bound::straight_on),
    (set_of!(Shortest), bound::near_the_starts),
    (set_of!(Shortest, Longest), bound::best_length),
    (set_of!(Length), idle::moves),
];

/// Those whose result is right for the narrower boards too.
const FOR_EVERY_WIDTH: &[(Features, Rewrite)] = &[
    (set_of!(Family), restate::one_pair_as_a_path),
    (set_of!(Walls), restate::few_walls_as_a_list),
    (set_of!(Quota, Turns), idle::rules),
];

/// The simplest wording of `stated`, unless it is that already.
pub(crate) fn simplify<'a>(stated: &Problem<'a>, context: &Context<'_>) -> Simpler<'a> {
    let mut simple: Option<Problem<'a>> = None;
    for &(concerned, rewrite) in if stated.spec().per_width { FOR_EVERY_WIDTH } else { REWRITES } {
        let problem = simple.as_ref().unwrap_or(stated);
        if problem.has_any(concerned) {
            simple = rewrite(problem, context)?.or(simple);
        }
    }
    Ok(simple)
}
