//! The values of whole lines of cells, with a slot for each cell and state.
//!
//! With no rules, a move into a line is one loop on vectors. A bound on turns keeps that, as each of its
//! states has a *plane* of cells to itself. With other rules a move is one call of their automaton,
//! whose steps are inlined in that loop. Its states are numbered once for the whole board, and the table
//! is spread out whenever it has too few slots for them.

use super::layered::UNSUITED;
use super::lines::{Entry, Line, Lines};
use super::pass::{By, Ends};
use crate::batch::is_any_set;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Buffer, Scratch, tick};
use crate::problem::{Problem, Window};
use crate::rules::{Automata, Carry, Findings, Form, Merge, RuleSet, TurnTable, Way};
use crate::transfer::Link;
use crate::values::{Keys, Reads, Steps, Values};

/// On shorter lines, planes cost more than they save.
const LONG_LINE: usize = 8;

/// About how many planes a table has, and how many runs of steps enter a line of them.
pub(super) fn planes(lines: &Lines<'_, '_>) -> (f64, f64) {
    let (moves, is_long) = (lines.offsets.len(), lines.size().1 >= LONG_LINE);
    let planes = lines.problem.spec().rules.forms().find_map(|form| match form {
        Form::TurnCount(turns) if is_long => TurnTable::states(turns, moves),
        _ => None,
    });
    // From the last planes, one for each move, walks can only go straight on.
    let runs = planes.map_or(moves, |planes| (planes - moves - 1) * moves + moves);
    (planes.unwrap_or(1) as f64, runs as f64)
}

pub(super) struct Dense<'p, 'a> {
    problem: &'p Problem<'a>,
    pub(super) values: &'p mut dyn Values,
    automata: Option<Automata<'a>>,
    turns: TurnTable,
    /// The cells of a plane, and of a line.
    cells: usize,
    width: usize,
    /// For each line of each plane, whether it is in use. One that is not may hold anything.
    is_live: Buffer<bool>,
    /// The slots of each cell.
    states: usize,
    /// If there are rules and the values are no words: which slots walks have reached.
    marks: Option<Buffer<u64>>,
    links: Scratch<Link>,
    slots: Scratch<u32>,
    /// The costs of a [twin](Carry::twin).
    costs: Scratch<u64>,
    findings: Findings,
}

/// The steps that the walks to the cells of a line have taken.
#[derive(Clone, Copy)]
pub(super) enum Taken<'t> {
    Same(u64),
    ByCell(&'t dyn Fn(Pos) -> u64),
}

impl<'p, 'a> Dense<'p, 'a> {
    /// A table with room for so many of the `lines`, whose walks obey `rules`.
    pub(super) fn new(
        lines: &Lines<'p, 'a>,
        mut rules: RuleSet<'a>,
        values: &'p mut dyn Values,
        count: usize,
    ) -> Result<Self> {
        let (problem, width) = (lines.problem, lines.size().1);
        let turns = TurnTable::take_from(&mut rules, &lines.offsets, |_| width >= LONG_LINE)?;
        let (cells, planes) = (count.saturating_mul(width), turns.next.len());
        values.resize(Buffer::<u64>::number(cells.saturating_mul(planes))? as usize)?;
        let is_live = Buffer::filled(count * planes, false)?;
        let automata = (!rules.is_empty()).then(|| Automata::new(&rules)).transpose()?;
        let has_marks = automata.is_some() && values.words().is_none();
        let marks = has_marks.then(|| Buffer::filled(cells * planes, 0)).transpose()?;
        let (links, slots, costs, findings) = Default::default();
        Ok(Self {
            problem,
            values,
            automata,
            turns,
            cells,
            width,
            is_live,
            states: 1,
            marks,
            links,
            slots,
            costs,
            findings,
        })
    }

    /// Sets the line whose cells begin `here`, by `enter`. If that finds too many states, it begins again.
    pub(super) fn fill(
        &mut self,
        line: &Line<'_>,
        here: usize,
        mut enter: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        /// A hash table is quicker where fewer slots than one in so many have walks.
        const SPARSE: usize = 32;
        loop {
            let planes =
                self.is_live[here / self.width..].iter_mut().step_by(self.cells / self.width);
            planes.for_each(|is_live| *is_live = false);
            if is_any_set(line.origins) {
                self.revive(here);
            }
            let fits = self.start(line, here)? && enter(self)?;
            // The first lines are sparse in any table.
            let Window { rows, cols } = self.problem.window();
            let slack = rows.len().min(1 << 11) * cols.len().min(1 << 11) + (1 << 16);
            let Findings { seen, unused, .. } = self.findings;
            if self.states > SPARSE && seen / SPARSE > seen - unused + slack {
                return Err(UNSUITED.into());
            } else if fits {
                self.drop_if_empty(here);
                return Ok(());
            }
            let (old, new) = (self.states, self.states + self.states / 4 + 1);
            Buffer::<u64>::number((self.cells * self.turns.next.len()).saturating_mul(new))?;
            self.values.spread(old, new)?;
            self.marks.iter_mut().try_for_each(|marks| marks.spread(old, new, 0))?;
            self.states = new;
        }
    }

    /// Takes a line out of use if the rules have ended all its walks, so that the next ones cost little.
    fn drop_if_empty(&mut self, here: usize) {
        let marks = self.marks.as_deref_mut().map(|marks| (marks, Merge::Add(0)));
        if self.automata.is_some()
            && let Some((words, merge)) = marks.or_else(|| self.values.words())
        {
            for first in (0..self.turns.next.len()).map(|plane| plane * self.cells + here) {
                let words = &words[first * self.states..][..self.width * self.states];
                let is_live = &mut self.is_live[first / self.width];
                *is_live = *is_live && words.iter().any(|&word| merge.is_used(word));
            }
        }
    }

    /// Empties the line of a cell, unless it is in use.
    pub(super) fn revive(&mut self, cell: usize) {
        let line = cell / self.width;
        if !std::mem::replace(&mut self.is_live[line], true) {
            self.clear(line * self.width, self.width);
        }
    }

    pub(super) fn clear(&mut self, first: usize, cells: usize) {
        let slots = first * self.states..(first + cells) * self.states;
        self.marks.iter_mut().for_each(|marks| marks[slots.clone()].fill(0));
        self.values.clear(slots);
    }

    fn start(&mut self, line: &Line<'_>, here: usize) -> Result<bool> {
        self.slots.clear();
        if is_any_set(line.origins) {
            self.slots
                .extend_if((0..line.origins.len() as u32).zip(line.origins.iter().copied()))?;
        }
        let (states, pos) = (self.states, |cell: usize| line.cells.step(cell).to);
        for slot in self.slots.iter_mut() {
            let automata = self.automata.as_mut();
            *slot = match automata.map_or(Ok(Some(0)), |it| it.start(pos(*slot as usize)))? {
                Some(state) if state as usize >= states => return Ok(false),
                Some(state) => ((here + *slot as usize) * states) as u32 + state,
                None => u32::MAX,
            };
        }
        if self.automata.is_some() {
            self.slots.retain(|&slot| slot != u32::MAX);
        }
        if let Some(marks) = &mut self.marks {
            self.slots.iter().for_each(|&slot| marks[slot as usize] = 1);
        }
        self.values.start(&self.slots, &|place| pos(self.slots[place] as usize / states - here))?;
        Ok(true)
    }

    /// Makes the moves into the line whose cells begin `here`. `place` says where another line's begin. It
    /// says `false` if there are too few slots for the states.
    pub(super) fn enter(
        &mut self,
        line: &Line<'_>,
        here: usize,
        place: impl Fn(usize) -> usize,
    ) -> Result<bool> {
        let way = |entry: &Entry| line.way(entry, place(entry.line), here);
        let is_loaded_once = self.automata.is_none()
            && !self.problem.has(Feature::StepRule)
            && self.values.reads() == Reads::Target;
        if is_loaded_once {
            self.values.load(Steps::Run(line.cells, line.open))?;
        }
        let mut moves = line.moves;
        while let [entry, rest @ ..] = moves {
            let has_twins = self.automata.is_some()
                && !self.findings.reads_source
                && self.turns.next.len() == 1;
            let merge = self.values.words().map(|it| it.1).filter(|_| has_twins);
            let (twin, entry, rest) = match (merge, rest) {
                (Some(Merge::Add(_) | Merge::Least(_)), [second, rest @ ..]) => {
                    (Some(way(entry)), second, rest)
                }
                _ => (None, entry, rest),
            };
            let (way, first) = (way(entry), if is_loaded_once { entry.to } else { 0 });
            if !is_loaded_once {
                self.load(way, twin)?;
            }
            if !self.carry_planes(entry.number, way, twin, first)? {
                return Ok(false);
            }
            moves = rest;
        }
        Ok(true)
    }

    /// Makes the move with some `number` from each plane that has walks.
    fn carry_planes(
        &mut self,
        number: usize,
        way: Way<'_>,
        twin: Option<Way<'_>>,
        first: usize,
    ) -> Result<bool> {
        // Along a line, walks go on within a plane once all the others have entered it.
        for stays in [false, true] {
            for plane in 0..self.turns.next.len() {
                let next = self.turns.next[plane][number].filter(|&it| (it == plane) == stays);
                let Some(next) = next else { continue };
                let (from, to) = (plane * self.cells + way.from, next * self.cells + way.to);
                let sources = [from, twin.map_or(from, |twin| twin.from)];
                if sources.iter().any(|cell| self.is_live[cell / self.width]) {
                    sources.into_iter().chain([to]).for_each(|cell| self.revive(cell));
                    if !self.carry(Way { from, to, ..way }, twin, first)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    fn load(&mut self, way: Way<'_>, twin: Option<Way<'_>>) -> Result<()> {
        if let Some(twin) = twin {
            self.values.load(Steps::Run(twin.run, twin.gates))?;
            if let Some((_, Merge::Least(loaded))) = self.values.words() {
                self.costs.reuse(loaded.len())?.copy_from_slice(loaded);
            }
        }
        self.values.load(Steps::Run(way.run, way.gates))
    }

    /// Takes the steps of a way, after those of its twin. If it runs along its own cells, walks go on.
    fn carry(&mut self, way: Way<'_>, twin: Option<Way<'_>>, first: usize) -> Result<bool> {
        let Self { values, states, links, costs, findings, .. } = self;
        let Some(automata) = &mut self.automata else {
            return self.add_run(way, first).map(|()| true);
        };
        tick(way.gates.len() * (4 + *states) / 2)?;
        links.clear();
        let marks = self.marks.as_deref_mut().map(|marks| (marks, Merge::Mark(links)));
        let (words, merge) = marks.or_else(|| values.words()).ok_or(UNSUITED)?;
        let (twin, states) = (twin.map(|twin| (twin, &**costs)), *states);
        let fits = automata.carry(&mut Carry { way, twin, words, states, merge, findings })?;
        values.carry(links).map(|()| fits)
    }

    /// Takes the steps of a way with no rules. They are those that have been loaded, from the `first` on.
    pub(super) fn add_run(
        &mut self,
        way @ Way { gates, from, to, .. }: Way<'_>,
        first: usize,
    ) -> Result<()> {
        tick(8 + gates.len() / 4)?;
        if self.values.carry_run(way, first) {
            return Ok(());
        }
        let link =
            |at| Link { from: from as u32 + at, to: to as u32 + at, label: first as u32 + at };
        self.links.clear();
        self.links
            .extend_if((0..gates.len() as u32).zip(gates).map(|(at, &gate)| (link(at), gate)))?;
        if way.is_reversed() {
            self.links.reverse();
        }
        self.values.carry(&self.links)
    }

    /// Ends the walks on the `goals` of the line whose cells begin `here`.
    pub(super) fn finish(
        &mut self,
        (line, goals): (&Line<'_>, &[bool]),
        here: usize,
        steps: Taken<'_>,
        ends: &mut Ends,
    ) -> Result<()> {
        for plane in 0..if is_any_set(goals) { self.turns.next.len() } else { 0 } {
            let here = plane * self.cells + here;
            if self.turns.accepts[plane] && self.is_live[here / self.width] {
                self.finish_plane((line, goals), here, steps, ends)?;
            }
        }
        Ok(())
    }

    fn finish_plane(
        &mut self,
        (line, goals): (&Line<'_>, &[bool]),
        here: usize,
        steps: Taken<'_>,
        ends: &mut Ends,
    ) -> Result<()> {
        let key = |steps| ends.key(self.problem, (line.cells.first.to, steps, 0));
        let keys = match (ends.by, steps) {
            _ if self.automata.is_some() => None,
            (By::Cell | By::Passing { .. }, _) => {
                (!line.cells.goes_down).then(|| Keys::From(key(0)))
            }
            (_, Taken::Same(steps)) => Some(Keys::Same(key(steps))),
            (_, Taken::ByCell(_)) => None,
        };
        if keys.map_or(Ok(false), |keys| self.values.finish_run(here, keys, goals))? {
            return Ok(());
        }
        let steps = |pos| match steps {
            Taken::Same(steps) => steps,
            Taken::ByCell(steps) => steps(pos),
        };
        self.slots.clear();
        self.slots.extend_if((0..goals.len() as u32).zip(goals.iter().copied()))?;
        for cell in self.slots.iter().map(|&cell| cell as usize) {
            let (pos, first) = (line.cells.step(cell).to, (here + cell) * self.states);
            let Some(automata) = &mut self.automata else {
                ends.push(self.problem, first, (pos, steps(pos), 0))?;
                continue;
            };
            let marks = self.marks.as_deref_mut().map(|marks| (marks, Merge::Add(0)));
            let (words, merge) = marks.or_else(|| self.values.words()).ok_or(UNSUITED)?;
            for state in (0..self.states).filter(|state| merge.is_used(words[first + state])) {
                if let Some(key) = automata.ending(state as u32)? {
                    ends.push(self.problem, first + state, (pos, steps(pos), key))?;
                }
            }
        }
        ends.flush(self.values).map(drop)
    }
}
