//! Choosing a counter for any kind of answer: the cheapest that understands the problem and fits in
//! memory.
//!
//! The problem is first made into the easiest [`Question`] that gives the answer. Unless that
//! settles it, the counters bid in an [`Auction`].

mod auction;
mod plan;
mod question;
mod simplify;

use auction::Auction;
pub use plan::Plan;
use question::Question;
pub(crate) use simplify::simplify;

use crate::counters::{BUILT_IN, Counter, Engine, Outside};
use crate::error::{Error, Result};
use crate::problem::{Context, Estimate, Problem, Solution, Solver};

/// Takes a counter's solution, while that counter still has its turn: if this fails as a counter
/// might, the next one is tried.
type Finish<'f, 'a> = &'f mut dyn FnMut(Solution<'a>, &Context<'_>) -> Result<()>;

/// The counters that a query may use.
#[derive(Clone, Default)]
pub(crate) struct Planner<'c> {
    added: Vec<Outside<'c>>,
    /// The name of the counter that must take the query. Its parts may go to any.
    pub(crate) forced: Option<String>,
}

impl<'c> Planner<'c> {
    pub(crate) fn add(&mut self, counter: impl Counter + 'c) {
        self.added.push(Outside::new(counter));
    }

    /// Fails if the forced counter does not exist.
    pub(crate) fn check(&self) -> Result<()> {
        match &self.forced {
            Some(name) if self.engines(Some(name)).next().is_none() => {
                let mut known: Vec<_> =
                    self.engines(None).map(|(engine, _)| engine.name().to_owned()).collect();
                known.dedup();
                Err(Error::UnknownCounter { name: name.clone(), known })
            }
            _ => Ok(()),
        }
    }

    /// What `finish` makes of the solution of the best counter, or of the forced one. It is called as
    /// a [`Finish`] is.
    pub(crate) fn answer<'a, R>(
        &self,
        problem: &Problem<'a>,
        context: &Context<'_>,
        mut finish: impl FnMut(Solution<'a>, &Context<'_>) -> Result<R>,
    ) -> Result<R> {
        let mut answer = None;
        self.run_with(self.forced.as_deref(), problem, context, &mut |solution, context| {
            answer = Some(finish(solution, context)?);
            Ok(())
        })?;
        context.budget().report(1.0);
        Ok(answer.expect("the planner succeeds only once a solution has been taken"))
    }

    /// What [`answer`](Self::answer) would do first.
    pub(crate) fn explain(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Plan> {
        let question = Question::new(problem, self.forced.is_some(), context)?;
        if let Some(settled) = question.settled {
            return Ok(Plan::settled(settled));
        }
        let mut auction = Auction::new(self.engines(self.forced.as_deref()), &question);
        let first = auction.first(&question.context);
        Plan::new(first.map(|(engine, _)| engine.name().to_owned()), auction.estimates())
    }

    fn run_with<'a>(
        &self,
        forced: Option<&str>,
        problem: &Problem<'a>,
        context: &Context<'_>,
        finish: Finish<'_, 'a>,
    ) -> Result<()> {
        let question = Question::new(problem, forced.is_some(), context)?;
        if let Some(settled) = question.settled {
            return finish(settled.solution(), context);
        }
        Auction::new(self.engines(forced), &question).hold(
            &question.context,
            &mut |bid, context| {
                finish(question.translate(bid.engine.solve(bid.problem, context)?)?, context)
            },
        )
    }

    /// The engines named `forced`, or else all, each with whether the user added or named it.
    /// The user's come first, the latest foremost, so one may take a built-in's name.
    fn engines<'s>(
        &'s self,
        forced: Option<&'s str>,
    ) -> impl Iterator<Item = (&'s dyn Engine, bool)> {
        let is_wanted = move |(engine, _): &(&dyn Engine, bool)| {
            forced.is_none_or(|name| engine.name() == name)
        };
        let added =
            self.added.iter().rev().map(|counter| (counter as &dyn Engine, true)).filter(is_wanted);
        let is_taken = forced.is_some() && added.clone().next().is_some();
        let built_in = BUILT_IN
            .iter()
            .copied()
            .flatten()
            .map(move |&engine| (engine as &dyn Engine, forced.is_some()));
        added.chain(built_in.filter(is_wanted)).take(if is_taken { 1 } else { usize::MAX })
    }
}

impl Solver for Planner<'_> {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let question = Question::new(problem, false, context)?;
        match question.settled {
            Some(_) => Ok(Estimate::new(0.0)),
            None => Ok(Auction::new(self.engines(None), &question).first(&question.context)?.1),
        }
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        let mut found = Solution::Nothing;
        self.run_with(None, problem, context, &mut |solution, _| {
            found = solution;
            Ok(())
        })?;
        Ok(found)
    }
}
