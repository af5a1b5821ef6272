//! Layers that list the nodes on which walks stand, and so cost nothing for the rest of the board.

use std::hint::select_unpredictable;

use num_bigint::BigUint;

use super::super::layered::{NAME, UNSUITED, likely_states, value_cost};
use super::super::pass::{Ends, Pass};
use super::super::sweep::steps_from;
use super::after_the_graph;
use crate::analysis::likely_moves;
use crate::answer::Answer;
use crate::batch::{Exit, Node};
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::Result;
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Offset, Pos};
use crate::limits::{self, Buffer, Scratch};
use crate::problem::{Expander, Problem, Window};
use crate::rules::Automata;
use crate::transfer::Link;
use crate::values::{Steps, Values};

pub(crate) const LIST: Pass = Pass {
    takes: set_of!(Length; Features::STEPS, Features::RULES, Features::OBJECTIVES),
    estimate,
    threshold,
    finds_shortest: true,
    notes_passing: false,
    run,
};

/// Whether only the walks that are the first to reach a node can be among the best.
fn is_breadth_first(problem: &Problem<'_>) -> bool {
    problem.is_shortest_first() && problem.lengths().min() == 0
}

fn threshold(problem: &Problem<'_>) -> f64 {
    match problem.lengths().max() {
        None if !is_breadth_first(problem) => 5.0 * problem.window().area(),
        _ => after_the_graph(problem),
    }
}

fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    let (area, moves, answer) = (problem.window().area(), likely_moves(problem), context.answer());
    let is_once = is_breadth_first(problem) || steps_from(problem, problem.only_start()).is_some();
    let needs_no_values = problem.is_shortest_first() && answer == Answer::Optimum;
    let steps = match problem.lengths().max() {
        _ if needs_no_values => return Err(UNSUITED.into()),
        _ if is_once => area.sqrt(),
        most => most.ok_or(UNSUITED)? as f64,
    };
    // Few walks keep to a word, and those from a few starts fill little of their window.
    let layers = match problem.listed_starts() {
        _ if is_once => 1.0,
        _ if problem.spec().rules.has_word() => steps.min(2.0 + steps / 4.0),
        Some(starts) => steps * (starts.len() as f64 * steps * steps / area).min(0.35),
        None => steps,
    };
    let asking = match problem.offsets() {
        Some(_) => 0.0,
        None if problem.has_any(set_of!(Wrap, Cylinder)) => 30.0,
        None => 3.0,
    };
    let finding = asking + if problem.has_rules() && !is_once { 12.0 } else { 2.5 };
    let each = likely_states(problem)
        * (5.0 + moves * (finding + value_cost(problem, context, steps, moves)));
    // Every start gets a number and a rank.
    let starts = if problem.spec().starts.is_all() { area } else { 0.0 };
    Buffer::<u32>::number(starts as usize)?;
    Ok(Estimate::new(2000.0 + 150.0 * steps + layers * area * each)
        .with_memory(5.0 * starts)
        .with_method(if is_breadth_first(problem) { BREADTH_FIRST } else { "layers of nodes" }))
}

fn run(problem: &Problem<'_>, values: &mut dyn Values, ends: &mut Ends) -> Result<()> {
    let mut automata = Automata::new(&problem.spec().rules)?;
    let mut layers = Layers::new(problem, &mut automata, is_breadth_first(problem))?;
    let stops = problem.is_shortest_first() && !problem.spec().per_end;
    let (window, limit) = (problem.window(), problem.lengths().limit());
    // Short walks from many starts are taken a band of starts at a time, to stay in the cache.
    let rows = |offset: &Offset| (offset.row.unsigned_abs() as u64).saturating_mul(limit);
    let reach = problem.offsets().filter(|_| !problem.is_shortest_first());
    let reach = reach.and_then(|offsets| offsets.iter().map(rows).max()?.try_into().ok());
    let band = reach.filter(|_| problem.listed_starts().is_none());
    let band = band.map_or(usize::MAX, |reach: usize| reach.max(2).saturating_mul(8));
    let bands = window.rows.clone().step_by(band);
    for (index, top) in bands.clone().enumerate() {
        let part =
            Window { rows: top..window.rows.end.min(top.saturating_add(band)), ..window.clone() };
        limits::part(index, bands.len(), || -> Result<()> {
            layers.start(&part, Some(values))?;
            loop {
                layers.each_end(|slot, end| ends.push(problem, slot, end))?;
                if ends.flush(values)? && stops || !layers.advance(Some(values))? {
                    return Ok(());
                }
            }
        })?;
    }
    Ok(())
}

struct Layers<'p, 'a> {
    problem: &'p Problem<'a>,
    expander: Expander<'p, 'a>,
    is_breadth_first: bool,
    steps: u64,
    /// The nodes of this layer, each of which has its place as its slot, and of the one being made.
    layer: Scratch<Node>,
    next: Scratch<Node>,
    /// For each node, 0 or how many nodes had been listed once it was. Breadth first, that is since the
    /// start, and otherwise within the layer being made.
    ranks: Buffer<u32>,
    /// The same figure just before the layer being made.
    listed: u32,
    /// The exits of a batch that are the first to reach their nodes.
    firsts: Scratch<u32>,
    links: Scratch<Link>,
}

impl<'p, 'a> Layers<'p, 'a> {
    fn new(
        problem: &'p Problem<'a>,
        automata: &'p mut Automata<'a>,
        is_breadth_first: bool,
    ) -> Result<Self> {
        let expander = Expander::new(problem, automata, problem.listed_starts().is_none())?;
        let (steps, layer, next, ranks, listed, firsts, links) = Default::default();
        Ok(Self {
            problem,
            expander,
            is_breadth_first,
            steps,
            layer,
            next,
            ranks,
            listed,
            firsts,
            links,
        })
    }

    /// Makes the layer of the starts in a part of the window.
    fn start(&mut self, part: &Window, values: Option<&mut dyn Values>) -> Result<()> {
        let Self { expander, next, .. } = self;
        expander.each_start(part, |_, nodes| {
            next.extend_if(nodes.iter().map(|&it| (it, true))).map(|()| true)
        })?;
        self.ranks.extend_to(expander.len(), 0)?;
        (1..).zip(next.iter()).for_each(|(rank, node)| self.ranks[node.number as usize] = rank);
        if let Some(values) = values {
            values.resize(0)?;
            values.resize(next.len())?;
            values.start(&Buffer::collect(0..next.len() as u32)?, &|place| next[place].pos)?;
        }
        self.steps = 0;
        self.turn();
        Ok(())
    }

    /// Moves on to the layer that has been made.
    fn turn(&mut self) {
        std::mem::swap(&mut self.layer, &mut self.next);
        self.next.clear();
        if self.is_breadth_first {
            self.listed += self.layer.len() as u32;
            self.expander.close(&self.layer);
            limits::report(f64::from(self.listed) / self.problem.window().area());
        } else {
            self.layer.iter().for_each(|node| self.ranks[node.number as usize] = 0);
            self.expander.forget_numbers(self.layer.len());
            limits::report(self.steps as f64 / self.problem.lengths().limit() as f64);
        }
    }

    /// Shows `note` the slot of each node on which the layer's walks may end, with its cell, the steps and
    /// the key of its state.
    #[inline]
    fn each_end(
        &mut self,
        mut note: impl FnMut(usize, (Pos, u64, u32)) -> Result<()>,
    ) -> Result<()> {
        let nodes = if self.problem.lengths().contains(self.steps) { &*self.layer } else { &[] };
        for (slot, node) in nodes.iter().enumerate() {
            if let Some(key) = self.expander.ending(node)? {
                note(slot, (node.pos, self.steps, key))?;
            }
        }
        Ok(())
    }

    /// Takes one more step, and says whether any walk could.
    fn advance(&mut self, mut values: Option<&mut dyn Values>) -> Result<bool> {
        let Self { expander, layer, next, ranks, listed, links, .. } = self;
        if self.steps >= self.problem.lengths().limit() {
            return Ok(false);
        }
        let (mut rest, mut first, listed) = (&**layer, 0, *listed);
        while let Some(sources) = expander.next_batch(&mut rest) {
            expander.expand(sources)?;
            ranks.extend_to(expander.len(), 0)?;
            let (ranks, exits, before) = (&mut **ranks, &*expander.exits, next.len() as u32);
            let room = self.firsts.reuse(exits.len())?;
            let added = if values.is_some() {
                let (shift, mut kept) = ((layer.len() as u32).wrapping_sub(listed + 1), 0);
                let slots = links.reuse(exits.len())?;
                let added = rank_all(exits, ranks, listed + before, room, |label, exit, rank| {
                    let (from, to) = (first + exit.source() as u32, rank.wrapping_add(shift));
                    slots[kept] = Link { from, to, label };
                    kept += usize::from(rank > listed);
                });
                links.truncate(kept);
                added
            } else {
                rank_all(exits, ranks, listed + before, room, |_, _, _| {})
            };
            next.extend_if(room[..added].iter().map(|&it| (exits[it as usize].node(), true)))?;
            if let Some(values) = &mut values {
                let slots = Buffer::<Node>::number(layer.len() + next.len())?;
                values.resize(slots as usize)?;
                values.load(Steps::Batch(expander.batch(sources), expander.automata))?;
                values.carry(links)?;
            }
            first += sources.len() as u32;
        }
        values.into_iter().for_each(|values| values.remove_first(layer.len()));
        self.steps += 1;
        self.turn();
        Ok(!self.layer.is_empty())
    }
}

/// Gives the nodes of some exits that have no rank those after `last`, and lists the exits that are the `firsts`
/// to reach them. It shows `note` each exit with its place and its node's rank, and says how many are new.
#[inline(never)]
fn rank_all(
    exits: &[Exit],
    ranks: &mut [u32],
    last: u32,
    firsts: &mut [u32],
    mut note: impl FnMut(u32, &Exit, u32),
) -> usize {
    let mut added = 0;
    for (place, exit) in (0..).zip(exits) {
        let old = ranks[exit.number as usize];
        let rank = select_unpredictable(old == 0, last + 1 + added as u32, old);
        (ranks[exit.number as usize], firsts[added]) = (rank, place);
        added += usize::from(old == 0);
        note(place, exit, rank);
    }
    added
}

const BREADTH_FIRST: &str = "a breadth-first search";

/// The answers that need only the first walk to reach each node, and so no values at all.
pub(crate) struct BreadthFirst;

impl Counter for BreadthFirst {
    fn name(&self) -> &str {
        NAME
    }

    fn takes(&self) -> Features {
        set_of!(Length, Shortest; Features::STEPS, Features::RULES)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::Optimum, Answer::Distances]
    }

    fn needs_finite(&self) -> bool {
        false
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        if problem.lengths().min() > 0
            || context.answer() == Answer::Total && context.cap() != Some(1)
        {
            return Err(UNSUITED.into());
        }
        let each = 3.0
            + 2.0 * likely_moves(problem)
            + if problem.has(Feature::StepRule) { 2.0 } else { 0.0 };
        Ok(Estimate::new(1500.0 + problem.window().area() * each).with_method(BREADTH_FIRST))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        _: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Flood(problem)))
    }
}

struct Flood<'p, 'a>(&'p Problem<'a>);

impl Flood<'_, '_> {
    /// Shows `note` each end as it is reached, with its steps. It gives those of the first.
    fn spread(&self, mut note: impl FnMut(Pos, u64) -> Result<()>) -> Result<Option<u64>> {
        let (mut automata, mut least) = (Automata::new(&self.0.spec().rules)?, None);
        let mut layers = Layers::new(self.0, &mut automata, true)?;
        layers.expander.seeks_first_arrivals = true;
        layers.start(self.0.window(), None)?;
        loop {
            layers.each_end(|_, (pos, steps, _)| {
                note(pos, steps).map(|()| _ = least.get_or_insert(steps))
            })?;
            if least.is_some() && !self.0.spec().per_end || !layers.advance(None)? {
                return Ok(least);
            }
        }
    }
}

impl Job<'_> for Flood<'_, '_> {
    fn count(&mut self) -> Result<BigUint> {
        Ok(self.optimum()?.is_some().into())
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        Ok(self.spread(|_, _| Ok(()))?.map(i128::from))
    }

    fn distances(&mut self, note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        self.spread(|pos, steps| note(pos, steps.into())).map(drop)
    }
}
