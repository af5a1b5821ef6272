//! Reading each kind of answer from a loop that goes forward over the walks, once.

use num_bigint::BigUint;

use super::layered::{NAME, modulus_for};
use crate::analysis::reaches_little;
use crate::answer::Answer::{self, *};
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Error, Result};
use crate::feature::Features;
use crate::geometry::{Pos, Step};
use crate::limits::{self, Buffer, Scratch, tick};
use crate::numbers::{Counts, Numbers};
use crate::problem::{Problem, Window};
use crate::rules::{Automata, Measure, Objective};
use crate::values::{Counted, Least, Table, Values};

/// A loop that sums up the walks in any [`Values`].
pub(super) struct Pass {
    pub(super) takes: Features,
    /// It declines unless the loop suits the problem and the answer.
    pub(super) estimate: fn(&Problem<'_>, &Context<'_>) -> Result<Estimate>,
    /// See [`Counter::threshold`].
    pub(super) threshold: fn(&Problem<'_>) -> f64,
    /// Whether it keeps only the shortest walks by itself, if that is the first objective.
    pub(super) finds_shortest: bool,
    /// Whether it can key its totals [by every cell](By::Passing).
    pub(super) notes_passing: bool,
    pub(super) run: fn(&Problem<'_>, &mut dyn Values, &mut Ends) -> Result<()>,
}

/// What the totals are keyed by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum By {
    Nothing,
    /// The steps beyond the least allowed.
    Steps,
    /// The place of the last cell in the window.
    Cell,
    State,
    /// As `Cell`, but every cell is an end. Backward walks run from the ends, against the moves.
    Passing {
        is_backward: bool,
    },
}

/// The walks that have ended, on their way to the totals.
pub(super) struct Ends {
    pub(super) by: By,
    waiting: Scratch<(u32, usize)>,
}

impl Ends {
    /// The key of some walks, given their last cell, their steps and the key of their state.
    #[inline(always)]
    pub(super) fn key(&self, problem: &Problem<'_>, (pos, steps, state): (Pos, u64, u32)) -> usize {
        match self.by {
            By::Nothing => 0,
            By::Steps => (steps - problem.lengths().min()) as usize,
            By::Cell | By::Passing { .. } => problem.window().index(pos),
            By::State => state as usize,
        }
    }

    /// Notes the slot of some walks, with what their [key](Self::key) is made of.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        problem: &Problem<'_>,
        slot: usize,
        end: (Pos, u64, u32),
    ) -> Result<()> {
        self.waiting.push((slot as u32, self.key(problem, end)))
    }

    /// Adds the slots that have been noted to the totals, and says whether there were any.
    pub(super) fn flush(&mut self, values: &mut dyn Values) -> Result<bool> {
        let has_any = !self.waiting.is_empty();
        if has_any {
            values.finish(&self.waiting)?;
            self.waiting.clear();
        }
        Ok(has_any)
    }
}

impl Counter for Pass {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        self.takes
    }

    fn answers(&self) -> &[Answer] {
        &[
            Total,
            ByLength,
            ByEnd,
            ByState,
            Visits,
            Optimum,
            OptimaByEnd,
            Distances,
            AnyPath,
            Weights,
            WeightsByEnd,
        ]
    }

    fn needs_finite(&self) -> bool {
        false
    }

    fn threshold(&self, problem: &Problem<'_>, _: &Context<'_>) -> f64 {
        1000.0 + (self.threshold)(problem)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let is_weighed = matches!(context.answer(), Weights | WeightsByEnd);
        let looks_back = matches!(context.answer(), Visits | AnyPath);
        if is_weighed && !self.objectives(problem).is_empty() || looks_back && !self.notes_passing {
            return Err(Decline::Answer(context.answer()).into());
        }
        let estimate = (self.estimate)(problem, context)?;
        if reaches_little(problem, estimate.nanoseconds())? {
            return Err(Decline::Board("walks that reach more of the board").into());
        }
        Ok(estimate)
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(PassJob { pass: self, problem, context }))
    }
}

impl Pass {
    /// The objectives that are left to the values.
    fn objectives<'p, 'a>(&self, problem: &'p Problem<'a>) -> &'p [Objective<'a>] {
        let is_found =
            self.finds_shortest && problem.is_shortest_first() && !problem.spec().per_end;
        &problem.spec().objectives[usize::from(is_found)..]
    }
}

struct PassJob<'p, 'a> {
    pass: &'p Pass,
    problem: &'p Problem<'a>,
    context: &'p Context<'p>,
}

impl<'a> PassJob<'_, 'a> {
    fn run(&self, values: &mut dyn Values, by: By) -> Result<()> {
        (self.pass.run)(self.problem, values, &mut Ends { by, waiting: Scratch::default() })
    }

    fn totals(&self, by: By) -> Result<Table> {
        let modulus = modulus_for(self.problem, self.context);
        let mut values = Counted::new(self.pass.objectives(self.problem), modulus)?;
        self.run(&mut values, by).map(|()| values.totals)
    }

    /// The counts under the keys that have the best walks of all.
    fn best(&self, by: By) -> Result<Counts> {
        let mut totals = self.totals(by)?;
        let keys =
            0..if self.problem.spec().objectives.is_empty() { 0 } else { totals.counts.len() };
        let best = Vec::from(keys.clone().map(|key| totals.ranks(key)).min().unwrap_or(&[]));
        for key in keys {
            if totals.ranks(key) != best {
                totals.counts.set_zero(key);
            }
        }
        Ok(totals.counts)
    }

    /// The best ranks by the first objective. It declines if they may not fit their words.
    fn least(&self, by: By) -> Result<Least<'_, 'a>> {
        let problem = self.problem;
        // With no bound on its length, a walk meets each node once.
        let nodes = if problem.has_rules() { f64::INFINITY } else { problem.window().area() };
        let steps = problem.lengths().max().map_or(nodes.min(u32::MAX.into()), |max| max as f64);
        let mut least = Least::new(&problem.spec().objectives[0]);
        self.run(&mut least, by)?;
        least.check(steps.min(problem.most_steps() as f64)).map(|()| least)
    }

    /// Shows `note` each key that some walk has, with the best sum by the first objective.
    fn optima(&self, by: By, mut note: impl FnMut(usize, i128) -> Result<()>) -> Result<()> {
        match self.least(by) {
            Err(Error::Declined(Decline::TOO_COSTLY)) => {}
            least => return least?.sums().try_for_each(|(key, sum)| note(key, sum)),
        }
        let objective = &self.problem.spec().objectives[..1];
        // Wider ranks come with counts, of which residues are the cheapest.
        let mut wide = Counted::new(objective, Some(1))?;
        self.run(&mut wide, by)?;
        let mut keys = (0..wide.totals.counts.len()).filter(|&key| wide.totals.is_reached(key));
        keys.try_for_each(|key| note(key, objective[0].ranked(wide.totals.ranks(key)[0])))
    }
}

impl Job<'_> for PassJob<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        // Whether there is a walk takes one word for each slot, whatever the count. Slides need counts.
        if self.context.cap() == Some(1) && self.problem.offsets().is_some() {
            let steps = Objective { measure: Measure::Steps, maximises: false };
            let mut reached = Least::new(&steps);
            return self.run(&mut reached, By::Nothing).map(|()| reached.rank(0).is_some().into());
        }
        let totals = self.totals(By::Nothing)?.counts;
        Ok(if totals.len() == 0 { BigUint::ZERO } else { totals.get(0) })
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        self.best(By::Steps)?.to_numbers(|more| self.problem.lengths().min() + more as u64)
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        self.best(By::State)?.to_numbers(|key| key as u64)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.best(By::Cell)?.to_numbers(|cell| self.problem.window().cell(cell))
    }

    /// A cell's visits are the ways to it from the starts, times the ways to it backwards from the ends.
    fn by_cell(&mut self) -> Result<Option<(Counts, Window)>> {
        let window = self.problem.window().clone();
        if self.context.answer() == ByEnd {
            return Ok(Some((self.best(By::Cell)?, window)));
        }
        let ways = |is_backward| {
            limits::part(usize::from(is_backward), 2, || self.totals(By::Passing { is_backward }))
        };
        let (before, after) = (ways(false)?.counts, ways(true)?.counts);
        let mut visits = Counts::new(before.len().min(after.len()), self.context.modulus())?;
        for cell in 0..visits.len() {
            tick(before.width() * after.width())?;
            visits.add_product(cell, before.words(cell), after.words(cell))?;
        }
        Ok(Some((visits, window)))
    }

    /// From the best end it goes back, by steps that account for the best sum of each cell.
    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        let (spec, window) = (self.problem.spec(), self.problem.window());
        let (least, objective) =
            (self.least(By::Passing { is_backward: false })?, &spec.objectives[0]);
        let rank =
            |pos: Pos| least.rank(window.index(Some(pos).filter(|&it| window.contains(it))?));
        let (mut best, automata) = (None, Automata::new(&spec.rules)?);
        spec.terrain.scan(window, &spec.ends, |end| {
            best = best.into_iter().chain(rank(end).zip(Some(end))).min();
            Ok(true)
        })?;
        let (mut path, offsets) = (Buffer::new(), self.problem.offsets().unwrap_or_default());
        while let Some((so_far, to)) = best {
            tick(16 * offsets.len())?;
            path.push(to)?;
            let is_first = spec.starts.contains(to) && objective.first_rank(to) == so_far;
            best = offsets.iter().filter(|_| !is_first).find_map(|&offset| {
                let step = Step::new((to + offset.reversed()?)?, to, Some(offset));
                let before = rank(step.from).filter(|_| spec.allows_step(step))?;
                (before + automata.rank(objective, 0, step) == so_far)
                    .then_some((before, step.from))
            });
        }
        path.reverse();
        Ok(Some(path.into_vec()).filter(|path| !path.is_empty()))
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        let mut optimum = None;
        self.optima(By::Nothing, |_, sum| {
            optimum = Some(sum);
            Ok(())
        })?;
        Ok(optimum)
    }

    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, i128)>> {
        let (totals, objective) = (self.totals(By::Cell)?, &self.problem.spec().objectives[0]);
        let key =
            |cell| (self.problem.window().cell(cell), objective.ranked(totals.ranks(cell)[0]));
        totals.counts.to_numbers(key)
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        self.optima(By::Cell, |cell, sum| note(self.problem.window().cell(cell), sum))
    }

    fn sum_up(&mut self, values: &mut dyn Values) -> Result<Option<Window>> {
        let by = if self.context.answer() == WeightsByEnd { By::Cell } else { By::Nothing };
        self.run(values, by).map(|()| Some(self.problem.window().clone()))
    }
}
