//! Self-avoiding paths, cycles, families and sets of loops, by a solver that learns clauses.
//!
//! **When.** Each rule has one of the [forms] that become clauses. It suits a puzzle with many clues and few
//! solutions, on a board of any width.
//!
//! **Why it is right.** The [encoding] has a variable for each edge, and clauses that give each cell two edges
//! or none, and that keep the rules. That leaves the solutions, and the same with stray loops, which the
//! [theory] rules out. Each of the [solutions] is then forbidden in turn, until the solver proves that none is
//! left.
//!
//! **Cost.** Some microseconds for each cell and solution, if the clues are local. From each dead end the solver
//! learns a clause, so it never meets that one again. It is exponential at worst, as where only counting would
//! show that nothing fits.
//!
//! | File | Is |
//! |---|---|
//! | [`network`], [`encoding`] | the edges, and the clauses for cells, quotas and lengths |
//! | [`passes`], [`legs`], [`schedule`] | the clauses for turns, for pairs and waypoints, and for cells at steps |
//! | [`taut`] | leaving out the legs that could be pulled tighter |
//! | [`formula`] | the solver, kept within the limits |
//! | [`theory`] | [`bounds`] on large sums, [`fragments`] that close too soon, and [`cuts`] |
//! | [`solutions`], [`ordered`] | the solutions in any order, and in dictionary order |
//! | [`backbone`], [`job`] | the edges that are certain, and every kind of answer |
//!
//! **Credit.** Clause learning is Marques-Silva and Sakallah's. The solver is `batsat`, which descends from Eén
//! and Sörensson's MiniSat. Counting in place of clauses is after Liffiton and Maglalang, and the cuts are
//! Dantzig, Fulkerson and Johnson's.

mod assignment;
mod backbone;
mod bounds;
mod cuts;
mod encoding;
mod forms;
mod formula;
mod fragments;
mod job;
mod legs;
mod literals;
mod network;
mod ordered;
mod passes;
mod schedule;
mod solutions;
mod store;
mod taut;
mod theory;

use crate::analysis::graph_cost;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::problem::Problem;
use forms::Forms;

pub(crate) const COUNTERS: &[&dyn Counter] = &[&Clauses];

struct Clauses;

impl Counter for Clauses {
    fn name(&self) -> &str {
        "clauses"
    }

    fn takes(&self) -> Features {
        set_of!(Length, Loops; Features::STEPS, Features::DISJOINT, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[
            Total, ByLength, ByEnd, Visits, StepUses, Edges, Optimum, Weights, Paths, Numbered,
            Samples, AnyPath,
        ]
    }

    /// It is always a guess.
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        /// More solutions than this are found sooner by a search, if there are that many.
        const MANY: u64 = 100;
        let (forms, area) = (Forms::of(problem)?, problem.window().area());
        let wants_few = !problem.has_any(Features::OBJECTIVES)
            && (context.cap().is_some_and(|cap| cap <= MANY)
                || matches!(context.answer(), Answer::Edges | Answer::Paths));
        // Where clues are sparse, the solutions are many, and a search soon finds some.
        let clues_per_hundred = 100.0 * forms.clues(problem) / area;
        let priority = clues_per_hundred.clamp(0.5, 16.0) / if wants_few { 1.0 } else { 4.0 };
        let label_bits = (forms.in_order.len() as f64).max(1.0).log2();
        let best_case = graph_cost(problem) * (12.0 + 4.0 * label_bits);
        let estimate =
            Estimate::new(best_case * area.exp2()).with_method("a solver that learns clauses");
        Ok(match wants_few || clues_per_hundred >= 1.0 {
            true => estimate.guessed(best_case).with_priority(priority),
            false => estimate.guessed(f64::INFINITY),
        })
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(job::Learning::new(problem, context)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counter::interrupting::Interrupting;
    use crate::{Grid, Orthogonal};

    #[test]
    fn an_interrupted_job_loses_and_repeats_no_solution() {
        let (five, nine) = (Grid::open(5, 5), Grid::open(9, 9));
        let flow = five.paths(Orthogonal).joining([((0, 0), (4, 3)), ((0, 3), (2, 4))]);
        let tours =
            nine.paths(Orthogonal).hamiltonian().corner_to_corner().through([(4, 4), (0, 8)]);
        for (query, answer, cap) in [
            (flow.clone(), Answer::Total, None),
            (flow.longest(), Answer::Total, None),
            (five.paths(Orthogonal).loops(2..).steps(..=14), Answer::Total, None),
            (tours.clone(), Answer::Total, Some(200)),
            (tours, Answer::Edges, None),
        ] {
            let query =
                query.with_counter(Interrupting(&Clauses, answer, cap)).using("interrupting");
            assert!(query.count_as::<u32>().unwrap() > 5, "{query:?}");
        }
    }
}
