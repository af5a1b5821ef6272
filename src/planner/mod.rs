//! The one place where a method is chosen, for every kind of answer.
//!
//! The problem is first [rewritten](rewrites) as an easier one with the same answer. If its
//! [`verdict()`] does not settle the answer, the counters are [compared](choice), and the quickest
//! that understands the problem and fits in memory does the work.

mod choice;
mod plan;
mod question;
mod rewrites;
mod verdict;

use std::sync::Arc;

use choice::Choice;
pub use plan::Plan;
use question::Question;
pub(crate) use rewrites::simplify;
pub(crate) use verdict::{Verdict, has_endless_walks, verdict};

use crate::counter::{Context, Counter, Estimate, Job, Reader, Solver};
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::{clauses, formulas, frontier, limits, search, split, walks};

/// Of two counters with the same estimate, the earlier is chosen.
const BUILT_IN: &[&[&dyn Counter]] = &[
    formulas::COUNTERS,
    split::COUNTERS,
    walks::COUNTERS,
    frontier::COUNTERS,
    search::COUNTERS,
    clauses::COUNTERS,
];

/// The counters that a query may use.
#[derive(Clone, Default)]
pub(crate) struct Planner<'c> {
    pub(crate) added: Vec<Arc<dyn Counter + 'c>>,
    /// The name of the counter that must take the query. Its parts may go to any.
    pub(crate) forced: Option<String>,
}

impl Planner<'_> {
    /// Fails if the forced counter does not exist.
    pub(crate) fn check(&self) -> Result<()> {
        match &self.forced {
            Some(name) if self.counters(Some(name)).next().is_none() => {
                let mut known = Vec::from_iter(self.counters(None).map(|it| it.0.name().into()));
                known.dedup();
                Err(Error::UnknownCounter { name: name.clone(), known })
            }
            _ => Ok(()),
        }
    }

    /// What `read` gets from the job of the best counter, or of the forced one. If `read` fails as a
    /// counter might, it is called again with another job.
    pub(crate) fn answer<'a, R>(
        &self,
        problem: &Problem<'a>,
        context: &Context<'_>,
        read: impl FnMut(&mut dyn Job<'a>) -> Result<R>,
    ) -> Result<R> {
        let forced = self.forced.as_deref();
        let answer = Context::read(read, |read| self.run(forced, problem, context, read))?;
        limits::report(1.0);
        Ok(answer)
    }

    /// What [`answer`](Self::answer) would do first.
    pub(crate) fn explain(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Plan> {
        let question = Question::new(problem, self.forced.is_some(), context)?;
        let plan = question.unless_settled(|| {
            let mut choice = Choice::new(self.counters(self.forced.as_deref()), &question);
            let first = choice.first().map(|(counter, _)| counter.name().to_owned());
            question.check_finite()?;
            Plan::new(first, choice.estimates())
        });
        Ok(plan?.unwrap_or_else(Plan::settled))
    }

    fn run<'a>(
        &self,
        forced: Option<&str>,
        problem: &Problem<'a>,
        context: &Context<'_>,
        read: Reader<'_, 'a>,
    ) -> Result<()> {
        let question = Question::new(problem, forced.is_some(), context)?;
        let outcome =
            question.unless_settled(|| Choice::new(self.counters(forced), &question).run(read))?;
        outcome.or_else(|settled| settled.read(read))
    }

    /// The counters named `forced`, or else all. The user's come first, the latest foremost, so that
    /// one may take the name of a built-in counter.
    fn counters<'s>(
        &'s self,
        forced: Option<&'s str>,
    ) -> impl Iterator<Item = (&'s dyn Counter, choice::Origin)> {
        use choice::Origin::{Added, BuiltIn, Forced};
        let is_wanted =
            move |counter: &&dyn Counter| forced.is_none_or(|name| counter.name() == name);
        let added = self.added.iter().rev().map(|it| &**it as &dyn Counter).filter(is_wanted);
        let is_taken = forced.is_some() && added.clone().next().is_some();
        let built_in = BUILT_IN.iter().copied().flatten().map(|&it| it as &dyn Counter);
        let origin = if forced.is_some() { Forced } else { BuiltIn };
        (added.map(|counter| (counter, Added)))
            .chain(built_in.filter(is_wanted).map(move |counter| (counter, origin)))
            .take(if is_taken { 1 } else { usize::MAX })
    }
}

impl Solver for Planner<'_> {
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let question = Question::new(problem, false, context)?;
        let first =
            question.unless_settled(|| Choice::new(self.counters(None), &question).first())?;
        Ok(first.map_or(Estimate::new(0.0), |(_, estimate)| estimate))
    }

    fn solve<'a>(
        &self,
        problem: &Problem<'a>,
        context: &Context<'_>,
        read: Reader<'_, 'a>,
    ) -> Result<()> {
        self.run(None, problem, context, read)
    }
}
