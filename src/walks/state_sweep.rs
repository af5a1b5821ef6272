//! A sweep over the rows that carries the states of the automata, and the best sum for each.
//!
//! Each cell has a list of *entries*: the states in which walks reach it, with their counts. Only the
//! rows that a move can span are kept, and no graph is built. A step takes all the states of a cell
//! through the automaton in one call, so a user's closure is inlined in that loop.

use std::ops::Range;

use super::rows::RowOrder;
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Pos, Step};
use crate::limits::{Buffer, tick};
use crate::numbers::Counts;
use crate::problem::Problem;
use crate::rules::{Automata, DEAD, Objective};

pub(crate) struct StateSweep<'p, 'a> {
    order: RowOrder<'p, 'a>,
}

impl<'p, 'a> StateSweep<'p, 'a> {
    pub(crate) const FEATURES: Features =
        set_of!(StepRule; Features::CELLS, Features::RULES, Features::OBJECTIVES);

    pub(crate) fn of(problem: &'p Problem<'a>, answer: Answer) -> Option<Self> {
        let has_state = problem.has_rules() || problem.has_any(Features::OBJECTIVES);
        if !has_state || problem.spec().objectives.len() > 1 {
            return None;
        }
        let order = RowOrder::of(problem)?;
        let knows_lengths = || problem.only_start().is_some() && order.steps_between().is_some();
        (answer != Answer::ByLength || knows_lengths()).then_some(Self { order })
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let (problem, moves) = (self.order.problem, self.order.offsets.len() as f64);
        // How many states a cell has is not known, but every rival pays more for each than this does.
        let states = 1 + problem.waypoints().len() + usize::from(problem.has(Feature::Turns));
        let width = problem.window().width() as f64;
        Estimate::new(
            1000.0 + problem.window().area() * (20.0 + moves * (10.0 + 2.0 * states as f64)),
        )
        .with_memory(28.0 * width * self.order.rows_kept() as f64)
        .with_method("one sweep over the rows, with states")
    }

    pub(crate) fn solve(&self, context: &Context<'_>) -> Result<Solution<'a>> {
        let (problem, answer) = (self.order.problem, context.answer());
        // An optimum needs no counts, and residues are the cheapest that can be carried.
        let modulus = if answer == Answer::Optimum { Some(1) } else { context.modulus() };
        let (mut entries, steps_between) =
            (Entries::new(problem, modulus)?, self.order.steps_between());
        // The counts by key. For a table of cells, the key is a place in `cells`.
        let (mut table, mut cells) = (Counts::new(0, modulus)?, Buffer::new());
        let (mut best, mut last) = (None, None);
        self.run(&mut entries, |entries, pos, entry| {
            let (sum, is_new_cell) =
                (entries.sums.get(entry).copied(), last.replace(pos) != Some(pos));
            if is_new_cell && problem.spec().per_end {
                best = None;
            }
            if best.is_some_and(|best| sum > Some(best)) {
                return Ok(());
            }
            if std::mem::replace(&mut best, sum) != sum {
                let rivals =
                    if problem.spec().per_end { usize::from(!is_new_cell) } else { cells.len() };
                cells.truncate(cells.len() - rivals);
                table.resize(cells.len())?;
            }
            let key = match (answer, &steps_between) {
                (Answer::ByEnd | Answer::OptimaByEnd, _) => {
                    if cells.last().is_none_or(|&(cell, _)| cell != pos) {
                        cells.push((pos, sum.unwrap_or(0).unsigned_abs()))?;
                    }
                    cells.len() - 1
                }
                (Answer::ByState, _) => {
                    entries.automata.key(entries.states[entry])?.unwrap_or(0) as usize
                }
                (Answer::ByLength, Some(steps)) => {
                    steps(problem.only_start().unwrap_or(pos), pos) as usize
                }
                _ => 0,
            };
            table.add_at_any(key, entries.counts.words(entry))
        })?;
        drop(entries);
        Ok(match answer {
            _ if last.is_none() => Solution::Nothing,
            Answer::Optimum => Solution::Optimum(best.unwrap_or(0).unsigned_abs()),
            Answer::ByEnd => Solution::Cells(table.to_numbers(|key| cells[key].0)?),
            Answer::OptimaByEnd => Solution::Optima(table.to_numbers(|key| cells[key])?),
            Answer::ByState | Answer::ByLength => {
                Solution::Table(table.to_numbers(|key| key as u64)?)
            }
            _ => Solution::Count(table.get(0)),
        })
    }

    /// Shows `note` each entry in which walks may end, with its cell.
    fn run(
        &self,
        entries: &mut Entries<'p, 'a>,
        mut note: impl FnMut(&mut Entries<'p, 'a>, Pos, usize) -> Result<()>,
    ) -> Result<()> {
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
                entries
                    .add_cell(row.origins().is_some_and(|it| it[col]).then_some(to), &arrivals)?;
                let added = first..entries.states.len();
                spans[here * width + col] = gone + added.start..gone + added.end;
                if row.goals().is_some_and(|goals| goals[col]) {
                    for entry in added {
                        if entries.automata.accepts(entries.states[entry])? {
                            note(entries, to, entry)?;
                        }
                    }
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
    /// For each walk that arrives on the cell at hand: first its state and then its place, and its sum.
    targets: Buffer<u32>,
    offers: Buffer<i128>,
}

impl<'p, 'a> Entries<'p, 'a> {
    fn new(problem: &'p Problem<'a>, modulus: Option<u64>) -> Result<Self> {
        Ok(Self {
            automata: Automata::new(&problem.spec().rules)?,
            objective: problem.spec().objectives.first(),
            states: Buffer::new(),
            counts: Counts::new(0, modulus)?,
            sums: Buffer::new(),
            places: Buffer::new(),
            targets: Buffer::new(),
            offers: Buffer::new(),
        })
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
            return if rest[0] == DEAD {
                Ok(())
            } else {
                self.counts.add_one(first + rest[0] as usize)
            };
        }
    }

    /// Appends an entry for each distinct state among the targets, and turns those into places
    /// among the new entries.
    fn give_entries(&mut self) -> Result<()> {
        let (first, most) = (self.states.len(), self.targets.len());
        Buffer::<u64>::number(most)?;
        self.states.resize(first + most, DEAD)?;
        // Mostly the states are just the first so many, and each is its own place.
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
        for (step, span) in arrivals {
            for from in span.clone() {
                let is_alive = self.targets[self.offers.len()] != DEAD;
                let cost =
                    is_alive.then(|| self.automata.cost(objective, self.states[from], *step));
                let cost = i128::from(cost.unwrap_or(0));
                self.offers
                    .push(self.sums[from] + if objective.maximises { -cost } else { cost })?;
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
