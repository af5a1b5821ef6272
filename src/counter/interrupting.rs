//! For tests: a counter that checks another, which claims to keep its progress.

use num_bigint::BigUint;

use super::{Context, Counter, Estimate, Job};
use crate::answer::Answer;
use crate::error::{Decline, Error, Result};
use crate::feature::Features;
use crate::limits;
use crate::problem::Problem;

/// Reads an answer, up to a cap, in many short turns, and compares that with one long turn.
pub(crate) struct Interrupting(
    pub(crate) &'static dyn Counter,
    pub(crate) Answer,
    pub(crate) Option<u64>,
);

impl Counter for Interrupting {
    fn name(&self) -> &str {
        "interrupting"
    }

    fn takes(&self) -> Features {
        self.0.takes()
    }

    fn estimate(&self, _: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        Ok(Estimate::new(0.0))
    }

    /// The number of interruptions.
    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let (&Self(counter, answer, cap), context) =
            (self, context.asking(self.1).with_cap(self.2));
        let read = |job: &mut dyn Job<'_>| match answer {
            Answer::AnyPath => Ok(format!("{:?}", job.any_path()?)),
            Answer::Edges => Ok(format!("{:?}", &*job.edges()?)),
            _ => Ok(job.count()?.min(cap.unwrap_or(u64::MAX).into()).to_string()),
        };
        let expected = read(&mut *counter.start(problem, &context)?)?;
        let mut job = counter.start(problem, &context)?;
        // The turns vary in length, so that some are long enough for the preparation.
        for turn in 0u32.. {
            assert!(job.keeps_progress());
            match limits::allowing(2e4 * f64::from(turn % 100), || read(&mut *job)) {
                Err(Error::Declined(Decline::Spent)) => assert!(turn < 10_000, "no progress"),
                answer => return answer.map(|it| assert_eq!(it, expected)).map(|()| turn.into()),
            }
        }
        unreachable!()
    }
}
