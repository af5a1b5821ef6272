//! Settling a question by a bound that turns out to be met.
//!
//! **When.** The most or the fewest steps of a self-avoiding path are wanted, or a count up to a cap where the
//! exact one would have very many digits.
//!
//! **Why it is right.** No path is longer than the colours of the cells allow, or shorter than the distances
//! between its given cells. So from such a bound on, the first length that some path has is the optimum. And a
//! count is no less than any of its residues.
//!
//! **Cost.** That of finding one path or showing that there is none, for each length that is tried. Or that of
//! a residue.

use num_bigint::BigUint;

use crate::analysis::{LARGE, cell_graph, graph_cost};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::problem::Problem;

const NAME: &str = "bound";

/// The best number of steps, by trying one after another.
pub(super) struct EachLength;

impl Counter for EachLength {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Shortest, Longest; Features::STEPS, Features::DISJOINT, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Optimum]
    }

    /// A search under a widening bound mostly finds a shortest path sooner.
    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        let is_searched = problem.has(Feature::Shortest) && problem.has(Feature::SelfAvoiding);
        if is_searched { 10.0 * graph_cost(problem) } else { 0.0 }
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        problem.require(Feature::SelfAvoiding)?;
        // In a maze of corridors, no path comes near to having every cell.
        if problem.has(Feature::Longest)
            && problem.lengths().max().is_none()
            && problem.window().area() <= LARGE
        {
            let graph = cell_graph(problem)?;
            if 2 * graph.steps().items().len() < 5 * graph.len() {
                return Err(Decline::Board("a board with more than corridors").into());
            }
        }
        let (cells, best_case) = (problem.window().area(), 4.0 * graph_cost(problem).min(1e9));
        Ok(Estimate::new(best_case + cells.exp2())
            .with_method("each length from a bound")
            .guessed(best_case))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let mut cells = [0; 2];
        match problem.window().area() > LARGE {
            true => cells = problem.cells_by_colour()?.ok_or(Decline::Board("a smaller board"))?,
            false => {
                let graph = cell_graph(problem)?;
                graph.nodes().for_each(|node| cells[graph.pos(node).colour()] += 1);
            }
        }
        let most = problem.most_steps_among(cells).unwrap_or(0);
        let most = u64::try_from(most)
            .ok()
            .filter(|&most| most < u64::MAX)
            .ok_or(Decline::Board("a smaller board"))?;
        let lengths = problem.lengths().and(problem.fewest_steps()..=most);
        Ok(Box::new(LengthByLength {
            problem,
            context,
            untried: lengths.min()..lengths.limit() + 1,
        }))
    }
}

struct LengthByLength<'p, 'a> {
    problem: &'p Problem<'a>,
    context: &'p Context<'p>,
    untried: std::ops::Range<u64>,
}

impl Job<'_> for LengthByLength<'_, '_> {
    fn keeps_progress(&self) -> bool {
        true
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        loop {
            let mut rest = self.untried.clone();
            let best =
                if self.problem.has(Feature::Longest) { rest.next_back() } else { rest.next() };
            let Some(steps) = best else { return Ok(None) };
            if self.context.exists(&self.problem.with_lengths(steps.into()))? {
                return Ok(Some(steps.into()));
            }
            self.untried = rest;
        }
    }
}

/// A count up to a cap, by a residue that reaches the cap.
pub(super) struct Residue;

impl Residue {
    /// The context for a residue that is very likely to reach the cap, if the count does.
    fn context<'c>(problem: &Problem<'_>, context: &Context<'c>) -> Result<Context<'c>, Decline> {
        let is_vast = problem.window().area().max(problem.lengths().min() as f64) > 4096.0;
        let cap =
            context.cap().filter(|_| is_vast).ok_or(Decline::Length("a cap on a vast count"))?;
        Ok(context.modulo(if cap < 1 << 10 { 998_244_353 } else { u64::MAX - 58 }))
    }
}

impl Counter for Residue {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Visiting, Waypoints, SelfAvoiding, Hamiltonian, Cycles, Family; Features::CELLS)
    }

    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        Self::context(problem, context).map_or(0.0, |_| 1e4)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let residue = Self::context(problem, context)?.estimate(problem)?;
        if residue.best_case().is_some() {
            return Err(Decline::Modulus("a residue whose cost is known").into());
        }
        // The work is lost if the paths are few, so it must be brief, or far quicker than a rival's.
        let risk = if residue.nanoseconds() < 1e6 { 0.5 } else { 4.0 };
        Ok(Estimate::new(risk * residue.nanoseconds())
            .with_memory(residue.memory())
            .with_method("a residue"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let residue = Self::context(problem, context)?.count(problem)?;
        let is_enough = context.cap().is_some_and(|cap| residue >= cap.into());
        if is_enough { Ok(residue) } else { Err(Decline::Board("more paths to stop early").into()) }
    }
}
