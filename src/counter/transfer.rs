//! Reading answers off a [`System`](crate::transfer::System) whose paths are a problem's.

use num_bigint::BigUint;

use super::Context;
use super::job::{EdgeList, Job, Numbering, Transfer, Weighable};
use crate::answer::Answer;
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::numbers::Numbers;
use crate::problem::Problem;
use crate::transfer::tally;

/// The job of any [`Transfer`].
pub(crate) struct TransferJob<'a> {
    /// The answer that is read uses it up.
    transfer: Result<Box<dyn Transfer + 'a>, Decline>,
    modulus: Option<u64>,
    least_steps: u64,
    maximises: bool,
}

impl<'a> TransferJob<'a> {
    /// If the context asks for counts by length, the system's ends must know their steps.
    pub(crate) fn new(
        transfer: impl Transfer + 'a,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Self {
        let (modulus, least_steps) = (context.modulus(), problem.lengths().min());
        let maximises = problem.spec().objectives.first().is_some_and(|first| first.maximises);
        Self { transfer: Ok(Box::new(transfer)), modulus, least_steps, maximises }
    }

    fn take(&mut self, answer: Answer) -> Result<Box<dyn Transfer + 'a>, Decline> {
        std::mem::replace(&mut self.transfer, Err(Decline::Answer(answer)))
    }
}

impl<'a> Job<'a> for TransferJob<'a> {
    fn count(&mut self) -> Result<BigUint> {
        Ok(tally(&mut *self.take(Answer::Total)?.system()?, self.modulus, |_, _| 0)?.get(0))
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let (transfer, least) = (self.take(Answer::ByLength)?, self.least_steps);
        tally(&mut *transfer.system()?, self.modulus, |_, steps| (steps - least) as usize)?
            .to_numbers(|more| least + more as u64)
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        self.take(Answer::ByState)?.by_state(self.modulus)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.take(Answer::ByEnd)?.by_end(self.modulus)
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        self.take(Answer::Visits)?.visits(self.modulus)
    }

    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        let (transfer, mut arcs) = (self.take(Answer::StepUses)?, 0);
        transfer.each_arc(&mut |_| {
            arcs += 1;
            Ok(())
        })?;
        let (uses, _) = transfer.diagram()?.arc_uses(arcs, self.modulus)?;
        let (mut table, mut arc) = (Numbers::new(), 0);
        transfer.each_arc(&mut |cells| {
            arc += 1;
            cells.windows(2).try_for_each(|it| table.push((it[0], it[1]), uses.words(arc - 1)))
        })?;
        Ok(table)
    }

    fn edges(&mut self) -> Result<EdgeList> {
        self.take(Answer::Edges)?.edges()
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        let transfer = self.take(Answer::Optimum)?;
        let mut system = transfer.system()?;
        while system.advance()? {}
        let rank = system.optimum().map(|cost| transfer.rank_of(cost));
        Ok(rank.map(|rank| if self.maximises { -rank } else { rank }))
    }

    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, i128)>> {
        self.take(Answer::OptimaByEnd)?.optima_by_end(self.modulus)
    }

    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        Ok(Some(self.take(Answer::Numbered)?.numbering()?))
    }

    fn weighable(&mut self) -> Result<Weighable<'a>> {
        Ok(Weighable::Transfer(self.take(Answer::Weights)?))
    }
}
