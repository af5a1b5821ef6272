//! Splitting the paths into classes that are easier to count, and having the planner count each.
//!
//! **When.** There are a few starts or ends, and the best counters want one of each; or only a
//! least length stands in their way; or a table by end is wanted; or each width
//! of the board is asked for; or directed cycles are the same both ways round.
//!
//! **Why it is right.** A path has one start, one end and one length, and a cycle one way round, so it is in
//! just one class.
//!
//! **Cost.** The sum of the parts.

use num_bigint::BigUint;

use crate::analysis::{cell_graph, graph_cost};
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::lengths::Lengths;
use crate::limits;
use crate::numbers::{Numbers, difference};
use crate::problem::{Problem, Spec};

const NAME: &str = "sum";

/// What the counters that profit from a split understand.
const PLAIN: Features = set_of!(Length, Visiting, SelfAvoiding, Hamiltonian; Features::CELLS);

/// A part's estimate may study the board, which must cost little beside the best rival.
fn threshold(problem: &Problem<'_>, parts: usize) -> f64 {
    let studies =
        problem.has(Feature::SelfAvoiding) && problem.has_any(set_of!(Walls, Avoid, Band));
    10.0 * parts as f64 * if studies { graph_cost(problem) } else { Estimate::PLANNING }
}

/// One part for each start and each end.
pub(super) struct Pairs;

impl Pairs {
    fn of(problem: &Problem<'_>) -> Result<Vec<(Pos, Pos)>, Decline> {
        const MOST_PAIRS: usize = 4096;
        let suits = problem.is_acyclic() && problem.offsets().is_some_and(|it| it.len() <= 3)
            || problem.is_orthogonal();
        let listed = problem.listed_starts().zip(problem.listed_ends());
        match listed {
            _ if !suits => Err(Decline::Moves("right/down or orthogonal moves")),
            _ if problem.has(Feature::Visiting) && !problem.has(Feature::SelfAvoiding) => {
                Err(Decline::Feature(Feature::Visiting))
            }
            Some((starts, ends))
                if (2..=MOST_PAIRS).contains(&starts.len().saturating_mul(ends.len())) =>
            {
                Ok(starts
                    .iter()
                    .flat_map(|&start| ends.iter().map(move |&end| (start, end)))
                    .collect())
            }
            _ => Err(Decline::Ends("a few listed starts and ends")),
        }
    }

    fn part<'a>(problem: &Problem<'a>, (start, end): (Pos, Pos)) -> Problem<'a> {
        Problem::new(problem.spec().between(Some(start), Some(end)))
    }
}

impl Counter for Pairs {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        PLAIN
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        let count = |cells: Option<&[Pos]>| cells.map_or(0, <[_]>::len);
        threshold(
            problem,
            count(problem.listed_starts()).saturating_mul(count(problem.listed_ends())),
        )
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let parts = Self::of(problem)?.into_iter().map(|pair| Self::part(problem, pair));
        Ok(context.estimate_parts(parts, 1.0)?.with_method("each start with each end"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (pairs, mut sum) = (Self::of(problem)?, BigUint::ZERO);
        for (done, &pair) in pairs.iter().enumerate() {
            let count = || context.solve(&Self::part(problem, pair), |job| job.count());
            sum += limits::part(done, pairs.len(), count)?;
        }
        Ok(sum)
    }
}

/// The paths of any length, less those that are too short.
pub(super) struct Complement;

impl Complement {
    fn parts<'a>(problem: &Problem<'a>) -> Result<[Problem<'a>; 2], Decline> {
        let lengths = problem.lengths();
        if lengths.min() == 0 || lengths.max().is_some() {
            return Err(Decline::Length("a least length, and no greatest"));
        }
        if !problem.is_acyclic() && !problem.has(Feature::SelfAvoiding) {
            return Err(Decline::Revisits);
        }
        Ok([Lengths::ANY, (..lengths.min()).into()].map(|lengths| problem.with_lengths(lengths)))
    }
}

impl Counter for Complement {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Cycles, StepRule; PLAIN)
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        threshold(problem, 2)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Ok(context
            .asking(Answer::Total)
            .estimate_parts(Self::parts(problem)?, 1.0)?
            .with_method("all paths less the short ones"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let [all, short] = Self::parts(problem)?;
        let (all, short) = (
            limits::stage(0.0, 0.5, || context.count(&all))?,
            limits::stage(0.5, 1.0, || context.count(&short))?,
        );
        Ok(difference(all, short, context.modulus()))
    }
}

/// Directed cycles that nothing tells from their reverses: twice the undirected ones.
pub(super) struct BothWays;

impl BothWays {
    fn part<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Result<Problem<'a>, Decline> {
        problem.require(Feature::Directed)?;
        if !problem.has_two_way_steps() || context.cap().is_some() {
            return Err(Decline::Moves("steps that go both ways, and a whole count"));
        }
        Ok(problem.with(|spec| spec.is_directed = false))
    }
}

impl Counter for BothWays {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Cycles, Directed, Induced, Wrap, Cylinder, Quota, Turns, Shortest, Longest; PLAIN)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        // It is never slower than going both ways, so it stands for whichever counter is tried first.
        let first = context.estimate(&Self::part(problem, context)?)?;
        let time = first.best_case().unwrap_or(first.nanoseconds()) / first.priority().max(1.0);
        Ok(Estimate::new(time / 2.0).with_method("each cycle twice"))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        Ok(context.count(&Self::part(problem, context)?)? * 2u32)
    }
}

/// The paths to each end, or the best of them, found one end at a time.
pub(super) struct EachEnd;

impl EachEnd {
    fn ends<'p>(problem: &'p Problem<'_>) -> Result<impl Iterator<Item = Pos> + Clone + use<'p>> {
        let graph = cell_graph(problem)?;
        Ok(graph.end_nodes().map(|node| graph.pos(node)))
    }

    /// The problem for one end, with its first `objectives` only.
    fn part<'a>(problem: &Problem<'a>, end: Pos, objectives: usize) -> Problem<'a> {
        let mut spec = Spec { per_end: false, ..problem.spec().between(None, Some(end)) };
        spec.objectives.truncate(objectives);
        Problem::new(spec)
    }
}

impl Counter for EachEnd {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Hamiltonian, Induced; Features::WALKS, Features::HISTORY)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::ByEnd, Answer::OptimaByEnd, Answer::Distances]
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        let ends = problem.listed_ends().map_or(problem.window().area(), |ends| ends.len() as f64);
        ends * graph_cost(problem)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        // Otherwise the best paths to one end may beat those to another.
        if let Some(objective) =
            problem.spec().objectives.first().filter(|_| !problem.spec().per_end)
        {
            return Err(Decline::Feature(objective.feature()).into());
        }
        let ends = Self::ends(problem)?;
        let sample = ends.clone().last().map(|end| Self::part(problem, end, usize::MAX));
        if let Some(sample) = sample.as_ref().filter(|_| context.answer() == Answer::ByEnd)
            && context.estimate(sample)?.best_case().is_some()
        {
            return Err(Decline::Ends("ends whose counts have a known cost").into());
        }
        // The paths that reach an optimum may be infinitely many.
        if context.answer() == Answer::Distances {
            let each = sample.map(|it| context.asking(Answer::Optimum).estimate_answer(&it));
            let each = each.transpose()?.map_or(0.0, |estimate| estimate.nanoseconds());
            return Ok(Estimate::new(each * ends.count() as f64).with_method("each end on its own"));
        }
        Ok(context
            .estimate_parts(sample, 2.0 * ends.count() as f64)?
            .with_method("each end on its own"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Parts { problem, context }))
    }
}

/// The counts by width, found one width at a time.
pub(super) struct EachWidth;

impl Counter for EachWidth {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Loops; Features::WALKS, Features::DISJOINT, Features::HISTORY)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::ByWidth]
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        problem.cols() as f64 * graph_cost(problem)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        const SAMPLES: usize = 8;
        // An odd stride meets both even and odd widths, of which one kind may have no paths.
        let stride = (problem.cols() / SAMPLES) | 1;
        let widths = (1..=problem.cols()).rev().step_by(stride);
        let parts = widths.filter_map(|width| problem.narrowed(width));
        Ok(context.estimate_parts(parts, stride as f64)?.with_method("each width on its own"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Parts { problem, context }))
    }
}

/// The job of [`EachEnd`] and of [`EachWidth`].
struct Parts<'p, 'a> {
    problem: &'p Problem<'a>,
    context: &'p Context<'p>,
}

impl<'a> Job<'a> for Parts<'_, 'a> {
    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        let (ends, mut table) = (EachEnd::ends(self.problem)?, Numbers::new());
        let parts = ends.clone().count();
        for (done, end) in ends.enumerate() {
            let count = || self.context.count(&EachEnd::part(self.problem, end, 0));
            table.push_number(end, limits::part(done, parts, count)?)?;
        }
        Ok(table)
    }

    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, i128)>> {
        let (problem, context, mut table) = (self.problem, self.context, Numbers::new());
        let count = |end| context.count(&EachEnd::part(problem, end, usize::MAX));
        self.distances(&mut |end, best| table.push_number((end, best), count(end)?))?;
        Ok(table)
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        let context = self.context.asking(Answer::Optimum);
        limits::stage(0.0, 0.0, || {
            EachEnd::ends(self.problem)?.try_for_each(|end| {
                let best =
                    context.solve(&EachEnd::part(self.problem, end, 1), |job| job.optimum())?;
                best.map_or(Ok(()), |best| note(end, best))
            })
        })
    }

    fn by_width(&mut self) -> Result<Numbers<u64>> {
        let (Self { problem, context }, mut table) = (self, Numbers::new());
        let done = |left: usize| 1.0 - (left as f64 / problem.cols() as f64).powi(2);
        // The widest is the likeliest to fail, so it goes first.
        for width in (1..=problem.cols()).rev() {
            let Some(part) = problem.narrowed(width) else { break };
            let count = limits::stage(done(width), done(width - 1), || context.count(&part))?;
            table.push_number(width as u64, count)?;
        }
        Ok(table)
    }
}
