//! The paths that are any order of so many steps of two kinds, by number or at random.

use num_bigint::BigUint;

use super::quadrant::Quadrant;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job, Numbering};
use crate::error::{Decline, Result};
use crate::feature::{Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits::{Buffer, tick};
use crate::numbers::{Random, word_below};
use crate::problem::Problem;
use crate::transfer::falls_in;

pub(super) struct AnyOrder;

impl Counter for AnyOrder {
    fn name(&self) -> &str {
        "closed-form"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Ends, Band)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Numbered, Answer::Samples, Answer::AnyPath]
    }

    fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
        let steps: f64 = Orders::of(problem)?.steps.iter().map(|&(_, times)| times as f64).sum();
        Ok(Estimate::new(100.0 + 10.0 * steps).with_method("an order of the steps"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        _: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Orders::of(problem)?))
    }
}

#[derive(Clone, Copy)]
struct Orders {
    start: Pos,
    /// The two moves in order, each with how often it is made.
    steps: [(Offset, u64); 2],
}

impl<'a> Job<'a> for Orders {
    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        Ok(Some(Box::new(*self)))
    }
}

impl Orders {
    fn of(problem: &Problem<'_>) -> Result<Self, Decline> {
        let is_free = |it: &Quadrant| {
            it.whole().is_free() && problem.offsets().is_some_and(|all| all.len() == 2)
        };
        let Quadrant { axes, start, end, .. } = Quadrant::of(problem)?
            .filter(is_free)
            .ok_or(Decline::Moves("two moves that may come in any order"))?;
        let mut steps = [(axes.moves[0], end.row as u64), (axes.moves[1], end.col as u64)];
        steps.sort_unstable();
        Ok(Self { start, steps })
    }

    /// The path that makes the lesser move wherever `takes_lesser` says so, given how many of each are left.
    fn path_by(&self, mut takes_lesser: impl FnMut([u64; 2]) -> Result<bool>) -> Result<Vec<Pos>> {
        let mut left = self.steps.map(|(_, times)| times);
        let cells = usize::try_from(u128::from(left[0]) + u128::from(left[1]) + 1);
        let (mut path, mut pos) = (Buffer::with_capacity(cells.unwrap_or(usize::MAX))?, self.start);
        path.push(pos)?;
        while left != [0; 2] {
            let kind = usize::from(left[0] == 0 || left[1] > 0 && !takes_lesser(left)?);
            (pos, left[kind]) = (pos.wrapping_add(self.steps[kind].0), left[kind] - 1);
            path.push(pos).and_then(|()| tick(4))?;
        }
        Ok(path.into_vec())
    }
}

impl Numbering for Orders {
    /// Of the orders that are left, those that begin with a move are to all as its steps are to all. The first
    /// paths all begin with the lesser move, so those steps need no arithmetic.
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        let ([(_, lesser), (_, greater)], mut rest) = (self.steps, number.clone());
        let (mut unsure, mut orders) = (0, BigUint::from(1u8));
        while orders <= rest && unsure < lesser {
            unsure += 1;
            orders = orders * (u128::from(greater) + u128::from(unsure)) / unsure;
            tick(16 + orders.iter_u64_digits().len() * 4)?;
        }
        if orders <= rest {
            return Ok(None);
        }
        let takes_lesser = |left: [u64; 2]| {
            if left[0] > unsure {
                return Ok(true);
            }
            tick(16 + orders.iter_u64_digits().len() * 4)?;
            let beginning = &orders * left[0] / (u128::from(left[0]) + u128::from(left[1]));
            let is_lesser = falls_in(&mut rest, beginning.clone());
            orders = if is_lesser { beginning } else { &orders - beginning };
            Ok(is_lesser)
        };
        self.path_by(takes_lesser).map(Some)
    }

    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>> {
        self.path_by(|left| Ok(word_below(left[0] + left[1], random) < left[0])).map(Some)
    }
}
