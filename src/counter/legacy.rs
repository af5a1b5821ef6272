//! The former interface of the built-in counters, until the last of them implements `Counter`.

use std::sync::Arc;

use num_bigint::BigUint;

use super::{Context, Estimate, Job, Listing, NoPaths, Numbering, Transfer, Weighable};
use crate::answer::Answer;
use crate::error::Result;
use crate::feature::Features;
use crate::generating_function::GeneratingFunction;
use crate::geometry::Pos;
use crate::graph::Walks;
use crate::limits;
use crate::numbers::Numbers;
use crate::problem::Problem;

pub(crate) trait Engine: Send + Sync {
    fn name(&self) -> &str;
    fn features(&self) -> Features;
    fn answers(&self) -> &[Answer] {
        &[Answer::Total]
    }
    fn threshold(&self, _: &Problem<'_>, _: &Context<'_>) -> f64 {
        0.0
    }
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate>;
    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>>;
}

#[allow(dead_code)]
pub(crate) enum Solution<'a> {
    Nothing,
    Count(BigUint),
    Optimum(u128),
    Table(Numbers<u64>),
    Terms { least: u64, counts: Vec<BigUint> },
    Cells(Numbers<Pos>),
    Optima(Numbers<(Pos, u128)>),
    Steps(Numbers<(Pos, Pos)>),
    Paths(Box<dyn Listing + 'a>),
    Numbering(Box<dyn Numbering>),
    Transfer(Box<dyn Transfer + 'a>),
    Walks(Arc<Walks>),
}

#[allow(private_interfaces)]
impl<E: Engine> super::Counter for E {
    fn name(&self) -> &str {
        Engine::name(self)
    }
    fn takes(&self) -> Features {
        Engine::features(self)
    }
    fn answers(&self) -> &[Answer] {
        Engine::answers(self)
    }
    fn threshold(&self, problem: &Problem<'_>, context: &Context<'_>) -> f64 {
        Engine::threshold(self, problem, context)
    }
    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        Engine::estimate(self, problem, context)
    }
    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(match self.solve(problem, context)? {
            Solution::Nothing => Box::new(NoPaths),
            Solution::Paths(_) if context.answer() == Answer::Samples => {
                let total = self.solve(problem, &context.asking(Answer::Total))?;
                let Solution::Count(total) = total else { unreachable!() };
                let paths = Arc::new(std::sync::Mutex::new(Vec::new()));
                let Solution::Paths(mut list) = self.solve(problem, context)? else {
                    unreachable!()
                };
                while list.advance()? {
                    paths.lock().unwrap().push(list.path().to_vec());
                }
                let paths = std::mem::take(&mut *paths.lock().unwrap());
                Box::new(Some(Solution::Numbering(Box::new((total, paths)))))
            }
            other => Box::new(Some(other)),
        })
    }
}

impl Numbering for (BigUint, Vec<Vec<Pos>>) {
    fn total(&self) -> BigUint {
        self.0.clone()
    }
    fn path(&self, number: &BigUint) -> Result<Vec<Pos>> {
        Ok(self.1[usize::try_from(number).unwrap()].clone())
    }
}

macro_rules! take {
    ($($name:ident: $variant:ident $type:ty,)*) => {$(
        fn $name(&mut self) -> Result<$type> {
            let Some(Solution::$variant(it)) = self.take() else { unreachable!() };
            Ok(it.into())
        }
    )*};
}

impl<'a> Job<'a> for Option<Solution<'a>> {
    take! {
        count: Count BigUint,
        by_length: Table Numbers<u64>,
        by_width: Table Numbers<u64>,
        by_state: Table Numbers<u64>,
        by_end: Cells Numbers<Pos>,
        visits: Cells Numbers<Pos>,
        step_uses: Steps Numbers<(Pos, Pos)>,
        optimum: Optimum Option<u128>,
        optima_by_end: Optima Numbers<(Pos, u128)>,
        list: Paths Box<dyn Listing + 'a>,
    }
    fn generating_function(&mut self) -> Result<GeneratingFunction> {
        match self.take() {
            Some(Solution::Terms { least, counts }) => {
                limits::stage(0.5, 1.0, || GeneratingFunction::from_terms(least, &counts))
            }
            Some(Solution::Table(mut counts)) => GeneratingFunction::polynomial(
                counts.drain().map(|(steps, count)| (steps, count.into())),
            ),
            _ => unreachable!(),
        }
    }
    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        let Some(Solution::Numbering(it)) = self.take_if(|it| matches!(it, Solution::Numbering(_)))
        else {
            return Ok(None);
        };
        Ok(Some(it))
    }
    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        if let Some(it) = self.numbering()? {
            return (it.total().bits() > 0).then(|| it.path(&BigUint::ZERO)).transpose();
        }
        let mut paths = self.list()?;
        Ok(paths.advance()?.then(|| paths.path().to_vec()))
    }
    fn weighable(&mut self) -> Result<Weighable<'a>> {
        Ok(match self.take() {
            Some(Solution::Paths(it)) => Weighable::Paths(it),
            Some(Solution::Transfer(it)) => Weighable::Transfer(it),
            Some(Solution::Walks(it)) => Weighable::Walks(it),
            _ => unreachable!(),
        })
    }
}
