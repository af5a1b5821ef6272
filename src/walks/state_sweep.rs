//! A sweep over the rows that carries the states of the automata, and the best sum for each.
//!
//! Each cell has a list of *entries*: the states in which walks reach it, with their counts. Only the
//! rows that a move can span are kept, and no graph is built. A step takes all the states of a cell
//! through the automaton in one call, so a user's closure is inlined in that loop.

use std::ops::Range;

use num_bigint::BigUint;

use super::layered::{NAME, UNSUITED, likely_states};
use super::rows::RowOrder;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Features, set_of};
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, tick};
use crate::numbers::{Counts, Numbers};
use crate::problem::Problem;
use crate::rules::{Automata, DEAD, Objective};

pub(super) struct StateSweep;

impl Counter for StateSweep {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(StepRule; Features::CELLS, Features::RULES, Features::OBJECTIVES)
    }

    fn answers(&self) -> &[Answer] {
        use Answer::*;
        &[Total, ByLength, ByEnd, ByState, Optimum, OptimaByEnd]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let objectives = problem.spec().objectives.len();
        let suits = objectives == 1 || objectives == 0 && problem.has_rules();
        let order = suits.then(|| RowOrder::of(problem)).flatten().ok_or(UNSUITED)?;
        if context.answer() == Answer::ByLength {
            order.steps_from(problem.only_start()).map(drop).ok_or(UNSUITED)?;
        }
        // How many states a cell has is not known, but every rival pays more for each than this does.
        let each = 20.0 + order.offsets.len() as f64 * (10.0 + 2.0 * likely_states(problem));
        Ok(Estimate::new(1000.0 + problem.window().area() * each)
            .with_memory(28.0 * problem.window().width() as f64 * order.rows_kept() as f64)
            .with_method("one sweep over the rows, with states"))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let order = RowOrder::of(problem).ok_or(UNSUITED)?;
        Ok(Box::new(Pass { order, modulus: context.modulus() }))
    }
}

struct Pass<'p, 'a> {
    order: RowOrder<'p, 'a>,
    modulus: Option<u64>,
}

impl Job<'_> for Pass<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        let (table, _) = self.tally(|_, _| Ok(0))?;
        Ok((0..table.len()).map(|key| table.get(key)).sum())
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let steps = self.order.steps_from(self.order.problem.only_start()).ok_or(UNSUITED)?;
        self.tally(|_, end| Ok(steps(end.pos)))?.0.to_numbers(|steps| steps as u64)
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        let (table, _) =
            self.tally(|automata, end| Ok(automata.key(end.state)?.unwrap_or(0) as usize))?;
        table.to_numbers(|key| key as u64)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.by_cell(|pos, _| pos)
    }

    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, u128)>> {
        self.by_cell(|pos, sum| (pos, sum))
    }

    fn optimum(&mut self) -> Result<Option<u128>> {
        // An optimum needs no counts, and residues are the cheapest that can be carried.
        self.modulus = Some(1);
        Ok(self.tally(|_, _| Ok(0))?.1.map(i128::unsigned_abs))
    }
}

/// Where some of the best walks so far end.
struct Ending {
    pos: Pos,
    state: u32,
    sum: i128,
    /// The keys that the table has so far. It starts afresh when better walks are found.
    keys: usize,
}

impl<'p, 'a> Pass<'p, 'a> {
    /// The best walks to each end, under what `key` makes of its cell and their sum.
    fn by_cell<K: Copy + Eq>(&self, key: fn(Pos, u128) -> K) -> Result<Numbers<K>> {
        let mut keys = Buffer::new();
        let (table, _) = self.tally(|_, end| {
            let key = key(end.pos, end.sum.unsigned_abs());
            keys.truncate(end.keys);
            if keys.last() != Some(&key) {
                keys.push(key)?;
            }
            Ok(keys.len() - 1)
        })?;
        table.to_numbers(|index| keys[index])
    }

    /// Counts the best walks by a key, and gives their sum too.
    fn tally(
        &self,
        mut key: impl FnMut(&mut Automata<'a>, Ending) -> Result<usize>,
    ) -> Result<(Counts, Option<i128>)> {
        let (mut table, mut best) = (Counts::new(0, self.modulus)?, None);
        let per_end = self.order.problem.spec().per_end;
        self.run(|entries, pos, accepted| {
            let sum_of = |entry: usize| entries.sums.get(entry).copied().unwrap_or(0);
            let Some(mut sum) = accepted.iter().map(|&entry| sum_of(entry)).min() else {
                return Ok(());
            };
            match best.filter(|_| !per_end) {
                Some(best) if sum < best => table.resize(0)?,
                rival => sum = rival.unwrap_or(sum),
            }
            best = Some(sum);
            for &entry in accepted.iter().filter(|&&entry| sum_of(entry) == sum) {
                let end = Ending { pos, state: entries.states[entry], sum, keys: table.len() };
                table.add_at_any(key(&mut entries.automata, end)?, entries.counts.words(entry))?;
            }
            Ok(())
        })?;
        Ok((table, best))
    }

    /// Shows `note` each cell on which walks may end, with the entries in which they may.
    fn run(
        &self,
        mut note: impl FnMut(&mut Entries<'p, 'a>, Pos, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let (mut entries, mut accepted) =
            (Entries::new(self.order.problem, self.modulus)?, Buffer::new());
        let (window, kept) = (self.order.problem.window(), self.order.rows_kept());
        let width = window.width();
        // Where the entries of each cell of the last few rows are, counting those that have gone.
        let mut spans = Buffer::filled(kept.saturating_mul(width), 0..0)?;
        let (mut row_ends, mut gone) = (Buffer::filled(kept, 0)?, 0);
        let (mut sources, mut arrivals) = (Vec::new(), Vec::new());
        self.order.each(false, |row| {
            let here = row.index % kept;
            // Moving the entries that stay is put off until it costs no more than making them did.
            if 2 * row_ends[here] >= 2 * gone + entries.states.len() {
                entries.remove_first(row_ends[here] - gone);
                gone = row_ends[here];
            }
            sources.clear();
            sources.extend(row.moves.iter().map(|row_move| row_move.row % kept * width));
            for col in row.cols() {
                let (to, first) = (window.pos(row.index, col), entries.states.len());
                arrivals.clear();
                for (row_move, source) in row.moves.iter().zip(&sources) {
                    if row_move.cols.contains(&col) && row.gate(row_move)[col] {
                        let from = col.wrapping_add_signed(row_move.shift);
                        let span: &Range<usize> = &spans[source + from];
                        if !span.is_empty() {
                            let direction = Some(self.order.offsets[row_move.number]);
                            let step = Step::new(window.pos(row_move.row, from), to, direction);
                            arrivals.push((step, span.start - gone..span.end - gone));
                        }
                    }
                }
                entries.add_cell((row.origins.get(col) == Some(&true)).then_some(to), &arrivals)?;
                let added = first..entries.states.len();
                spans[here * width + col] = gone + added.start..gone + added.end;
                if row.goals.get(col) == Some(&true) {
                    accepted.clear();
                    for entry in added {
                        if entries.automata.accepts(entries.states[entry])? {
                            accepted.push(entry)?;
                        }
                    }
                    note(&mut entries, to, &accepted)?;
                }
            }
            row_ends[here] = gone + entries.states.len();
            Ok(())
        })
    }
}

/// The entries of the cells that are kept, cell after cell.
struct Entries<'p, 'a> {
    automata: Automata<'a>,
    objective: Option<&'p Objective<'a>>,
    states: Buffer<u32>,
    counts: Counts,
    /// The best sum of each, negated if it is to be made great. Empty with no objective.
    sums: Buffer<i128>,
    /// Where each state's latest entry was put. It is only a hint, to be checked against `states`.
    places: Buffer<u32>,
    /// For each walk that arrives on the cell at hand: first its state and then its place, and its
    /// sum.
    targets: Buffer<u32>,
    offers: Buffer<i128>,
}

impl<'p, 'a> Entries<'p, 'a> {
    fn new(problem: &'p Problem<'a>, modulus: Option<u64>) -> Result<Self> {
        let (automata, counts) = (Automata::new(&problem.spec().rules)?, Counts::new(0, modulus)?);
        let objective = problem.spec().objectives.first();
        let (states, sums, places, targets, offers) = Default::default();
        Ok(Self { automata, objective, states, counts, sums, places, targets, offers })
    }

    fn remove_first(&mut self, count: usize) {
        self.states.remove_first(count);
        self.counts.remove_first(count);
        self.sums.remove_first(count.min(self.sums.len()));
    }

    /// Appends the entries of a cell, given the steps to it with the entries that each leaves, and
    /// its position if walks start there.
    fn add_cell(&mut self, start: Option<Pos>, arrivals: &[(Step, Range<usize>)]) -> Result<()> {
        let start = start.map_or(Ok(None), |pos| self.automata.start(pos))?;
        let walks = arrivals.iter().map(|(_, span)| span.len()).sum::<usize>();
        tick(4 + 2 * walks * self.counts.width())?;
        if walks == 0 && start.is_none() {
            return Ok(());
        }
        // The last of the targets is that of the walk with no steps.
        self.targets.resize(walks + 1, DEAD)?;
        let mut rest = &mut *self.targets;
        for (step, span) in arrivals {
            let targets;
            (targets, rest) = rest.split_at_mut(span.len());
            self.automata.step_all(&self.states[span.clone()], *step, targets)?;
        }
        rest[0] = start.unwrap_or(DEAD);

        let first = self.states.len();
        self.give_entries()?;
        if let Some(objective) = self.objective {
            self.keep_best(objective, first, arrivals)?;
        }
        // Exact counters seldom overflow, so it is cheaper to begin again than to test each sum.
        'attempt: loop {
            self.counts.reset_from(first, self.states.len())?;
            let mut rest = &*self.targets;
            for (_, span) in arrivals {
                let targets;
                (targets, rest) = rest.split_at(span.len());
                if !self.counts.try_scatter(span.start, first, targets)? {
                    continue 'attempt;
                }
            }
            return match rest[0] {
                DEAD => Ok(()),
                place => self.counts.add_one(first + place as usize),
            };
        }
    }

    /// Appends an entry for each distinct state among the targets, and turns those into places
    /// among the new entries.
    fn give_entries(&mut self) -> Result<()> {
        let (first, most) = (self.states.len(), self.targets.len());
        Buffer::<u64>::number(most)?;
        self.states.resize(first + most, DEAD)?;
        // Mostly the states are just the first so many, and each is its own place. That saves a fifth
        // of the time.
        let (states, mut is_dense) = (&mut self.states[first..], true);
        for &target in self.targets.iter() {
            match states.get_mut(target as usize) {
                Some(state) => *state = target,
                None => is_dense &= target == DEAD,
            }
        }
        let len = states.iter().map(|&state| u32::from(state != DEAD)).sum::<u32>() as usize;
        if is_dense && states[len..].iter().fold(DEAD, |all, state| all & state) == DEAD {
            self.states.truncate(first + len);
            return Ok(());
        }

        states.fill(DEAD);
        let bound = self.targets.iter().fold(0, |bound, state| state.wrapping_add(1).max(bound));
        self.places.resize(self.places.len().max(bound as usize), 0)?;
        let (states, places, mut len) = (&mut self.states[first..], &mut *self.places, 0);
        for target in self.targets.iter_mut() {
            let Some(place) = places.get_mut(*target as usize) else { continue };
            if states.get(*place as usize) != Some(target) {
                (states[len], *place) = (*target, len as u32);
                len += 1;
            }
            *target = *place;
        }
        self.states.truncate(first + len);
        Ok(())
    }

    /// Gives the new entries their best sums, and drops the walks that fall short of those.
    fn keep_best(
        &mut self,
        objective: &Objective<'_>,
        first: usize,
        arrivals: &[(Step, Range<usize>)],
    ) -> Result<()> {
        self.sums.resize(self.states.len(), i128::MAX)?;
        self.offers.clear();
        let sign = if objective.maximises { -1 } else { 1 };
        for (step, span) in arrivals {
            for from in span.clone() {
                let is_alive = self.targets[self.offers.len()] != DEAD;
                let cost =
                    is_alive.then(|| self.automata.cost(objective, self.states[from], *step));
                self.offers.push(self.sums[from] + sign * i128::from(cost.unwrap_or(0)))?;
            }
        }
        self.offers.push(0)?;
        for (&target, &offer) in self.targets.iter().zip(self.offers.iter()) {
            if let Some(sum) = self.sums[first..].get_mut(target as usize) {
                *sum = offer.min(*sum);
            }
        }
        for (target, offer) in self.targets.iter_mut().zip(self.offers.iter()) {
            if self.sums[first..].get(*target as usize) != Some(offer) {
                *target = DEAD;
            }
        }
        Ok(())
    }
}
