//! Each kind of answer, by search.

use std::sync::Arc;

use num_bigint::BigUint;

use super::census::Census;
use super::checkpoints::Checkpoints;
use super::greedy::Greedy;
use super::listing::paths_of;
use super::model::Model;
use super::optimum::{best_paths, first_optimum};
use super::tally::{By, Tally};
use super::walker::Walker;
use crate::answer::Answer;
use crate::counter::{Context, EdgeList, EdgeTally, Job, Listing, NoPaths, Numbering};
use crate::error::Result;
use crate::geometry::Pos;
use crate::limits::Buffer;
use crate::numbers::Numbers;
use crate::problem::Problem;

pub(super) struct Search<'p, 'a> {
    problem: &'p Problem<'a>,
    model: Arc<Model<'a>>,
    answer: Answer,
    cap: u64,
    /// The count that is under way, or the two searches for any path.
    census: Option<Census<'a>>,
    rivals: Option<(Greedy<'a>, Walker<'a>)>,
}

impl<'p, 'a> Search<'p, 'a> {
    pub(super) fn start(
        problem: &'p Problem<'a>,
        context: &Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        let Some(model) = best_paths(problem)? else { return Ok(Box::new(NoPaths)) };
        let (answer, cap) = (context.answer(), context.cap().unwrap_or(u64::MAX));
        Ok(Box::new(Self { problem, model, answer, cap, census: None, rivals: None }))
    }

    fn table(&mut self, by: By, enough: u64) -> Result<Buffer<u128>> {
        // Only a listing tells the words apart.
        if self.model.repeats_words() {
            let (mut words, mut tally) = (paths_of(&self.model)?, Tally::new(by));
            while tally.added < enough && words.advance()? {
                tally.add(words.path().len() - 1, 1)?;
            }
            return Ok(tally.table);
        }
        match &mut self.census {
            Some(census) => census.run(),
            none => none.insert(Census::new(&self.model, by, enough)?).run(),
        }
    }

    /// The entries of the table that are not 0, each under the key that `keys` has in its place.
    fn numbers<K>(&mut self, by: By, keys: impl Iterator<Item = Option<K>>) -> Result<Numbers<K>> {
        let table = self.table(by, u64::MAX)?;
        let used = table.iter().zip(keys).filter(|(count, _)| **count > 0);
        Numbers::collect(used.filter_map(|(&count, key)| Some((key?, count.into()))))
    }

    fn by_cell(&mut self, by: By) -> Result<Numbers<Pos>> {
        let graph = Arc::clone(&self.model.space.graph);
        self.numbers(by, graph.nodes().map(|node| Some(graph.pos(node))))
    }
}

impl<'a> Job<'a> for Search<'_, 'a> {
    /// Not for counts by state, as finding a key may fail after the walker has moved on. A list
    /// begins again, and so do samples and a count of distinct words.
    fn keeps_progress(&self) -> bool {
        use Answer::*;
        matches!(self.answer, Total | ByLength | ByEnd | Visits | StepUses | AnyPath)
            && !self.model.repeats_words()
    }

    fn count(&mut self) -> Result<BigUint> {
        Ok(self.table(By::Steps, self.cap)?.iter().sum::<u128>().into())
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let space = Arc::clone(&self.model.space);
        let length = |steps| (steps >= space.jumps).then(|| space.length(steps));
        self.numbers(By::Steps, (0..).map(length))
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        self.numbers(By::Key, (0..).map(Some))
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.by_cell(By::LastNode)
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        self.by_cell(By::EachNode)
    }

    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        let (graph, spec) = (Arc::clone(&self.model.space.graph), self.problem.spec());
        let steps = graph.steps().pairs().map(|(from, to)| (graph.pos(from), graph.pos(to)));
        self.numbers(By::EachStep, steps.map(|step| (!spec.ends_a_pair(step.0)).then_some(step)))
    }

    fn edges(&mut self) -> Result<EdgeList> {
        let (mut paths, mut tally) = (paths_of(&self.model)?, EdgeTally::new());
        while paths.advance()? {
            tally.add(self.problem.spec().steps_of(paths.path()))?;
        }
        tally.list()
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        match self.model.optima.first() {
            Some(&rank) => Ok(Some(self.model.objectives()[0].ranked(rank))),
            None => first_optimum(self.problem),
        }
    }

    /// Only samples need the total. One number is found sooner by skipping along the list.
    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        if self.answer != Answer::Samples {
            return Ok(None);
        }
        Ok(Some(Box::new(Checkpoints::new(&self.model)?)))
    }

    fn list(&mut self) -> Result<Box<dyn Listing + 'a>> {
        paths_of(&self.model)
    }

    /// A greedy search and a thorough one take turns. Only the second can tell that there is no path.
    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        const STEPS: usize = 1 << 10;
        let (greedy, walker) = match &mut self.rivals {
            Some(rivals) => rivals,
            none => none.insert((Greedy::new(&self.model)?, Walker::new(&self.model)?)),
        };
        let found = 'search: loop {
            if self.model.space.self_avoiding && greedy.finds(1, STEPS)? {
                break Some(greedy.walker.path.cells.to_vec());
            }
            for _ in 0..STEPS {
                match walker.step()? {
                    Some(false) => {}
                    outcome => break 'search outcome.map(|_| walker.path.cells.to_vec()),
                }
            }
        };
        self.rivals = None;
        Ok(found)
    }
}
