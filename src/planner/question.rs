//! What a problem and a kind of answer come to before any counter is asked.

use std::cell::Cell;

use num_bigint::BigUint;

use super::rewrites::simplify;
use super::verdict::{Verdict, has_endless_walks, verdict};
use crate::answer::Answer;
use crate::counter::{Context, Job, NoPaths, Reader};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::numbers::Numbers;
use crate::problem::Problem;
use crate::problem::only_length;

/// Why no counter is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Settled {
    NoPaths(&'static str),
    /// Infinitely many paths fit, and so many were enough.
    Enough(u64),
}

impl Settled {
    pub(super) fn read(self, read: Reader<'_, '_>) -> Result<()> {
        struct Known(u64);
        impl Job<'_> for Known {
            fn count(&mut self) -> Result<BigUint> {
                Ok(self.0.into())
            }
        }
        match self {
            Self::NoPaths(_) => read(&mut NoPaths),
            Self::Enough(cap) => read(&mut Known(cap)),
        }
    }
}

/// The easiest question that gives the answer.
pub(super) struct Question<'s, 'a, 'c> {
    pub(super) stated: &'s Problem<'a>,
    simple: Option<Problem<'a>>,
    /// It may ask for another kind of answer than was wanted.
    pub(super) context: Context<'c>,
    settled: Option<Settled>,
    /// If a total stands in for a table or an optimum, the length of every path.
    one_length: Option<u128>,
    /// If a total or an optimum stands in for a table by end, the end of every path.
    one_end: Option<Pos>,
    /// Whether it is still to be shown that finitely many paths fit.
    is_unchecked: Cell<bool>,
}

impl<'s, 'a, 'c> Question<'s, 'a, 'c> {
    /// A counter that `is_forced` is asked for a table even if that has one entry.
    pub(super) fn new(
        stated: &'s Problem<'a>,
        is_forced: bool,
        context: &Context<'c>,
    ) -> Result<Self> {
        let mut question = Self {
            stated,
            simple: None,
            context: context.clone(),
            settled: None,
            one_length: None,
            one_end: None,
            is_unchecked: Cell::new(false),
        };
        question.simple = simplify(stated, context)?;
        // Each width is a board of its own, and no verdict holds for them all.
        if stated.spec().per_width {
            return Ok(question);
        }
        if let (Some(end), Answer::ByEnd | Answer::Distances, false) =
            (question.problem().only_end(), context.answer(), is_forced)
        {
            let whole = question.problem().with(|spec| spec.per_end = false);
            let answer =
                if context.answer() == Answer::ByEnd { Answer::Total } else { Answer::Optimum };
            (question.context, question.one_end) = (context.asking(answer), Some(end));
            question.simple = simplify(&whole, &question.context)?.or(Some(whole));
        }
        let context = &question.context.clone();
        // Under a cap, the error of an objective that grows without end must be told from enough paths.
        let may_wait = context.answer() != Answer::GeneratingFunction
            && (context.cap().is_none() || question.problem().spec().objectives.is_empty());
        let verdict = match verdict(question.problem())? {
            Verdict::Unchecked if may_wait => Verdict::Unchecked,
            Verdict::Unchecked if has_endless_walks(question.problem())? => Verdict::Infinite,
            Verdict::Unchecked => Verdict::Open,
            known => known,
        };
        match (verdict, context.answer(), context.cap()) {
            (Verdict::Unchecked, ..) => question.is_unchecked.set(true),
            (Verdict::NoPaths(reason), ..) => question.settled = Some(Settled::NoPaths(reason)),
            // With finitely many paths, the counts by length are the generating function.
            (Verdict::Open, Answer::GeneratingFunction, _) => {
                question.context = context.asking(Answer::ByLength)
            }
            (Verdict::Open, ..) => {}
            (Verdict::Infinite, answer, _) if answer.allows_infinite() => {}
            (Verdict::Infinite, Answer::Total, Some(cap)) => {
                question.settled = Some(Settled::Enough(cap))
            }
            (Verdict::Infinite, ..) => return Err(Error::Infinite),
        }
        let (problem, answer) = (question.problem(), question.context.answer());
        let (steps, total) = match answer {
            _ if question.settled.is_some() => return Ok(question),
            // `shortest` or `longest` was dropped as all paths have one length, which is the optimum.
            Answer::Optimum if problem.spec().objectives.is_empty() => {
                (Some(only_length(problem)?.ok_or(Error::Unbounded)?), context.up_to(1))
            }
            Answer::ByLength if !is_forced => (
                only_length(problem)?.filter(|&steps| steps <= u64::MAX.into()),
                context.asking(Answer::Total),
            ),
            _ => return Ok(question),
        };
        if let Some(steps) = steps {
            (question.context, question.one_length) = (total, Some(steps));
        }
        Ok(question)
    }

    pub(super) fn problem(&self) -> &Problem<'a> {
        self.simple.as_ref().unwrap_or(self.stated)
    }

    pub(super) fn is_unchecked(&self) -> bool {
        self.is_unchecked.get()
    }

    /// Fails if infinitely many paths fit, unless the answer has a meaning even so.
    pub(super) fn check_finite(&self) -> Result<()> {
        let is_endless = self.is_unchecked.replace(false) && has_endless_walks(self.problem())?;
        if is_endless && !self.context.answer().allows_infinite() {
            Err(Error::Infinite)
        } else {
            Ok(())
        }
    }

    /// What `choose` gives, unless no counter is needed. That may turn out only as it chooses.
    pub(super) fn unless_settled<R>(
        &self,
        choose: impl FnOnce() -> Result<R>,
    ) -> Result<Result<R, Settled>> {
        let enough = self
            .context
            .cap()
            .filter(|_| self.is_unchecked() && self.context.answer() == Answer::Total);
        match (self.settled.map_or_else(|| choose().map(Ok), |settled| Ok(Err(settled))), enough) {
            (Err(Error::Infinite), Some(cap)) => Ok(Err(Settled::Enough(cap))),
            (outcome, _) => outcome,
        }
    }

    /// Shows `read` the job that was wanted, given one for this question.
    pub(super) fn read(&self, job: &mut dyn Job<'a>, read: Reader<'_, 'a>) -> Result<()> {
        let mut read = |job: &mut dyn Job<'a>| match self.one_end {
            Some(end) => read(&mut OneEnd { job, end }),
            None => read(job),
        };
        match self.one_length {
            Some(steps) => read(&mut OneLength { job, steps }),
            None => read(job),
        }
    }
}

/// What follows from the count, if every path has so many steps.
struct OneLength<'j, 'a> {
    job: &'j mut dyn Job<'a>,
    steps: u128,
}

impl<'a> Job<'a> for OneLength<'_, 'a> {
    fn by_length(&mut self) -> Result<Numbers<u64>> {
        Numbers::collect([(self.steps as u64, self.job.count()?)])
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        Ok((self.job.count()?.bits() > 0).then_some(self.steps as i128))
    }
}

/// What follows from the count or the optimum, if every path has this end.
struct OneEnd<'j, 'a> {
    job: &'j mut dyn Job<'a>,
    end: Pos,
}

impl<'a> Job<'a> for OneEnd<'_, 'a> {
    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        Numbers::collect([(self.end, self.job.count()?)])
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        self.job.optimum()?.map_or(Ok(()), |best| note(self.end, best))
    }
}
