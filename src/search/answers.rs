//! Each kind of answer by search, and what it costs.

use std::sync::Arc;

use super::greedy::Greedy;
use super::optimum::first_optimum;
use super::space::Space;
use super::symmetry::Symmetries;
use super::walker::Walker;
use super::words::SeenWords;
use super::{bitboard, count, prefixes, probe};
use crate::analysis::{cell_graph, graph_cost};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Listing, Solution};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::Buffer;
use crate::numbers::Numbers;
use crate::problem::Problem;

/// A search's estimate is always a guess.
pub(crate) fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    /// A sampler searches again for each draw, and is taken to make so many.
    const DRAWS: f64 = 100.0;
    /// In nanoseconds.
    const GREEDY_STEP: f64 = 100.0;
    let setup = graph_cost(problem);
    let wants_few = context.answer() == Answer::AnyPath
        || context.cap().is_some_and(|cap| cap <= count::SMALL_CAP);
    if wants_few && problem.has(Feature::SelfAvoiding) && problem.spec().objectives.is_empty() {
        // Probes say nothing of how soon a path turns up, and would take longer than it often does.
        let cells = cell_graph(problem)?.len() as f64;
        let hope = setup + GREEDY_STEP * (cells + context.cap().unwrap_or(1) as f64);
        let estimate = Estimate::new(hope + (cells / 2.0).exp2());
        return Ok(estimate.with_method("a pruned search for a few paths").guessed(hope));
    }
    let space = Arc::new(Space::unbounded(problem)?);
    let partial_paths = probe::partial_paths(&space)?.max(space.lengths.min() as f64);
    let is_count = matches!(context.answer(), Answer::Total | Answer::ByLength);
    let (method, each) = method(&space, is_count);
    let images = match is_count && partial_paths * each > 20.0 * setup {
        true => Symmetries::of(&space)?.order(),
        false => 1,
    };
    let searches = if context.answer() == Answer::Samples {
        DRAWS
    } else {
        1.0 + space.objectives().len() as f64
    };
    let time = partial_paths * each * searches / f64::from(images);
    let hope = match context.cap() {
        _ if space.objectives().iter().any(|objective| objective.maximises) => time,
        Some(cap) => each * cap as f64,
        None if !space.objectives().is_empty() || context.answer() == Answer::Paths => 0.0,
        None => time,
    };
    Ok(Estimate::new(setup + time).with_method(method).guessed(setup + hope))
}

/// How the space is searched, and the nanoseconds for each partial path.
fn method(space: &Space<'_>, is_count: bool) -> (&'static str, f64) {
    let is_pruned = !space.is_plain() || space.required.is_some();
    match (is_pruned, is_count && bitboard::suits(space)) {
        _ if space.rules.is_some() => ("a depth-first search with rules", 100.0),
        (true, true) => ("a pruned search on bitboards", 20.0),
        (true, false) => ("a pruned depth-first search", 80.0),
        (false, true) => ("a search on bitboards", 6.0),
        // The last steps of a path are counted, and not taken.
        (false, false) if is_count && !space.closed => ("a depth-first search", 4.0),
        (false, false) => ("a depth-first search", 30.0),
    }
}

pub(crate) fn solve<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
    if context.answer() == Answer::Optimum {
        return Ok(first_optimum(problem)?.map_or(Solution::Nothing, Solution::Optimum));
    }
    let space = Space::new(problem)?;
    let (graph, closing) = (&space.graph, usize::from(space.closed));
    let cells = |last: usize| {
        let counts = tally(&space, |walker, counts| {
            walker.nodes().rev().take(last).try_for_each(|node| bump(counts, node as usize))
        })?;
        table(&counts, |node| graph.pos(node as u32)).map(Solution::Cells)
    };
    let by_length = |by_steps: Buffer<u128>| {
        let used = (0..).zip(by_steps.iter()).filter(|(_, count)| **count > 0);
        let rows = used.map(|(steps, &count)| (space.counted_steps(steps), count.into()));
        Numbers::collect(rows).map(Solution::Table)
    };
    match context.answer() {
        Answer::Total if space.repeats_words() => {
            let (mut paths, mut count) = (Search::new(&space)?, 0);
            while context.cap() != Some(count) && paths.advance()? {
                count += 1;
            }
            Ok(Solution::Count(count.into()))
        }
        Answer::Total => Ok(Solution::Count(match context.cap() {
            Some(cap) => count::up_to(&space, cap)?.into(),
            None => count::by_steps(&space)?.iter().sum::<u128>().into(),
        })),
        Answer::ByLength if space.repeats_words() => {
            let (mut paths, mut counts) = (Search::new(&space)?, Buffer::new());
            while paths.advance()? {
                bump(&mut counts, paths.path().len() - 1)?;
            }
            by_length(counts)
        }
        Answer::ByLength => by_length(count::by_steps(&space)?),
        Answer::ByState => {
            let counts = tally(&space, |walker, counts| bump(counts, walker.key()? as usize))?;
            table(&counts, |key| key as u64).map(Solution::Table)
        }
        Answer::AnyPath if space.self_avoiding => any_path(&space),
        Answer::ByEnd => cells(1),
        Answer::Visits => cells(usize::MAX),
        Answer::StepUses => {
            let counts = tally(&space, |walker, counts| {
                let onward = walker.nodes().skip(1).chain(walker.nodes().take(closing));
                walker.nodes().zip(onward).try_for_each(|(from, to)| {
                    graph.step_between(from, to).map_or(Ok(()), |step| bump(counts, step))
                })
            })?;
            let steps = graph.steps().pairs().map(|(from, to)| (graph.pos(from), graph.pos(to)));
            let used =
                steps.zip(counts.iter()).filter(|(step, _)| !problem.spec().ends_a_pair(step.0));
            Numbers::collect(used.map(|(step, &count)| (step, count.into()))).map(Solution::Steps)
        }
        _ => Ok(Solution::Paths(Box::new(Search::new(&space)?))),
    }
}

/// One path, from a greedy search or a thorough one, which take turns. Only the thorough one can
/// tell that there is none.
fn any_path<'a>(space: &Arc<Space<'a>>) -> Result<Solution<'a>> {
    const TURN: usize = 1 << 10;
    let (mut greedy, mut walker) = (Greedy::new(space)?, Walker::new(space)?);
    let found = 'search: loop {
        if greedy.finds(1, TURN)? {
            break greedy.walker;
        }
        for _ in 0..4 * TURN {
            match walker.try_next()? {
                None => return Ok(Solution::Nothing),
                Some(true) => break 'search walker,
                Some(false) => {}
            }
        }
    };
    Ok(Solution::Paths(Box::new(OnePath { walker: found, is_shown: false })))
}

/// The path that a walker stands on, and no more.
struct OnePath<'a> {
    walker: Walker<'a>,
    is_shown: bool,
}

impl Listing for OnePath<'_> {
    fn advance(&mut self) -> Result<bool> {
        Ok(!std::mem::replace(&mut self.is_shown, true))
    }

    fn path(&self) -> &[Pos] {
        self.walker.path()
    }
}

/// The paths in order. For distinct words, it stands on one path for each.
struct Search<'a> {
    walker: Walker<'a>,
    seen: Option<SeenWords<'a>>,
}

impl<'a> Search<'a> {
    fn new(space: &Arc<Space<'a>>) -> Result<Self> {
        Ok(Self { walker: Walker::new(space)?, seen: SeenWords::of(space) })
    }
}

impl Listing for Search<'_> {
    fn advance(&mut self) -> Result<bool> {
        while self.walker.advance()? {
            if self.seen.as_mut().map_or(Ok(true), |seen| seen.insert(self.walker.path()))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn path(&self) -> &[Pos] {
        self.walker.path()
    }
}

fn table<K>(counts: &[u128], key: impl Fn(usize) -> K) -> Result<Numbers<K>> {
    Numbers::collect(counts.iter().enumerate().map(|(index, &count)| (key(index), count.into())))
}

/// The sum of what `note` adds to a table for each path.
fn tally(
    space: &Arc<Space<'_>>,
    note: impl Fn(&mut Walker<'_>, &mut Buffer<u128>) -> Result<()> + Sync,
) -> Result<Buffer<u128>> {
    count::sum(prefixes::visit_all(space, || Buffer::new(), note)?)
}

#[inline]
fn bump(counts: &mut Buffer<u128>, index: usize) -> Result<()> {
    if index >= counts.len() {
        counts.resize(index + 1, 0)?;
    }
    counts[index] += 1;
    Ok(())
}
