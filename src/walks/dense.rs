//! The values of whole lines of cells, with a slot for each cell and state.
//!
//! With no rules, a move into a line is one loop on vectors. With rules it is one call of the automaton,
//! whose steps are inlined in that loop. The states are numbered once for the whole board, and the table
//! is spread out whenever it has too few slots for them.

use super::layered::UNSUITED;
use super::lines::{Entry, Line};
use super::pass::{By, Ends};
use crate::batch::is_any_set;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Buffer, Scratch, tick};
use crate::problem::{Problem, Window};
use crate::rules::{Automata, Carry, Findings, Merge, Way};
use crate::transfer::Link;
use crate::values::{Looks, Steps, Values};

pub(super) struct Dense<'p, 'a> {
    problem: &'p Problem<'a>,
    pub(super) values: &'p mut dyn Values,
    automata: Option<Automata<'a>>,
    cells: usize,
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

impl<'p, 'a> Dense<'p, 'a> {
    pub(super) fn new(
        problem: &'p Problem<'a>,
        values: &'p mut dyn Values,
        cells: usize,
    ) -> Result<Self> {
        values.resize(Buffer::<u64>::number(cells)? as usize)?;
        let automata =
            problem.has_rules().then(|| Automata::new(&problem.spec().rules)).transpose()?;
        let has_marks = automata.is_some() && values.words().is_none();
        let marks = has_marks.then(|| Buffer::filled(cells, 0)).transpose()?;
        let (links, slots, costs, findings) = Default::default();
        Ok(Self {
            problem,
            values,
            automata,
            cells,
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
            self.clear(here, line.open.len());
            let fits = self.start(line, here)? && enter(self)?;
            // The first lines are sparse in any table.
            let Window { rows, cols } = self.problem.window();
            let slack = rows.len().min(1 << 11) * cols.len().min(1 << 11) + (1 << 16);
            let Findings { seen, unused, .. } = self.findings;
            if self.states > SPARSE && seen / SPARSE > seen - unused + slack {
                return Err(UNSUITED.into());
            } else if fits {
                return Ok(());
            }
            let (old, new) = (self.states, self.states + self.states / 4 + 1);
            Buffer::<u64>::number(self.cells.saturating_mul(new))?;
            self.values.spread(old, new)?;
            self.marks.iter_mut().try_for_each(|marks| marks.spread(old, new, 0))?;
            self.states = new;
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
        if self.automata.is_none()
            && !self.problem.has(Feature::StepRule)
            && self.values.looks_at() == Looks::AtTarget
        {
            self.values.load(Steps::Run(line.cells, line.open))?;
            return line
                .moves
                .iter()
                .try_for_each(|it| self.add_run(way(it), it.to))
                .map(|()| true);
        }
        let mut moves = line.moves;
        while let [first, rest @ ..] = moves {
            let has_twins = self.automata.is_some() && !self.findings.reads_source;
            let twins = self.values.words().map(|it| it.1).filter(|_| has_twins);
            let fits;
            (fits, moves) = match (twins, rest) {
                (Some(Merge::Add(_) | Merge::Least(_)), [second, rest @ ..]) => {
                    (self.carry(way(second), Some(way(first)))?, rest)
                }
                _ => (self.carry(way(first), None)?, rest),
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes the steps of a way, after those of its twin. If it runs along its own cells, walks go on.
    pub(super) fn carry(&mut self, way: Way<'_>, twin: Option<Way<'_>>) -> Result<bool> {
        let Self { values, states, links, costs, findings, .. } = self;
        let (Way { run, gates, .. }, states) = (way, *states);
        if let Some(twin) = twin {
            values.load(Steps::Run(twin.run, twin.gates))?;
            if let Some((_, Merge::Least(loaded))) = values.words() {
                costs.reuse(loaded.len())?.copy_from_slice(loaded);
            }
        }
        values.load(Steps::Run(run, gates))?;
        let Some(automata) = &mut self.automata else { return self.add_run(way, 0).map(|()| true) };
        tick(gates.len() * (4 + states) / 2)?;
        links.clear();
        let marks = self.marks.as_deref_mut().map(|marks| (marks, Merge::Mark(links)));
        let (words, merge) = marks.or_else(|| values.words()).ok_or(UNSUITED)?;
        let twin = twin.map(|twin| (twin, &**costs));
        let fits = automata.carry(&mut Carry { way, twin, words, states, merge, findings })?;
        values.carry(links).map(|()| fits)
    }

    /// Takes the steps of a way with no rules. They are those that have been loaded, from the `first` on.
    fn add_run(&mut self, way @ Way { gates, from, to, .. }: Way<'_>, first: usize) -> Result<()> {
        tick(gates.len() / 4)?;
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
        steps: impl Fn(Pos) -> u64,
        ends: &mut Ends,
    ) -> Result<()> {
        let is_by_cell = matches!(ends.by, By::Cell | By::Passing { .. });
        let is_a_run = is_by_cell && self.automata.is_none() && !line.cells.goes_down;
        let key = self.problem.window().index(line.cells.first.to);
        if !is_any_set(goals) || is_a_run && self.values.finish_run(here, key, goals)? {
            return Ok(());
        }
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
