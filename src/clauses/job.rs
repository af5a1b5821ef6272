//! Each kind of answer, from the solutions one by one.

use num_bigint::BigUint;

use super::backbone::find_backbone;
use super::ordered::Ordered;
use super::solutions::Solutions;
use super::store::Store;
use crate::answer::Answer;
use crate::counter::{Context, EdgeList, EdgeTally, Job, Listing, Numbering, judge};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features};
use crate::geometry::Pos;
use crate::limits::{self, Buffer};
use crate::mark::edge;
use crate::numbers::Numbers;
use crate::problem::{Problem, Stepper};
use crate::rules::{Automata, RuleSet};

/// With more solutions than this, an answer that need not find them all does without.
const FEW: u64 = 16;

pub(super) struct Learning<'p, 'a> {
    problem: &'p Problem<'a>,
    answer: Answer,
    cap: u64,
    /// About how many solutions it has gone through.
    found: u64,
    /// `None` once all have been found.
    solutions: Option<Solutions<'a>>,
    /// One that has been found, but not yet ranked.
    latest: Option<Vec<Pos>>,
    /// The best so far, and their ranks by the objectives.
    store: Store,
    ranks: Vec<i128>,
    /// For each edge, whether some solution so far leaves it out, and whether one takes it.
    seen: Buffer<[bool; 2]>,
    /// Whether a listing has taken the solutions over.
    is_spent: bool,
}

impl<'p, 'a> Learning<'p, 'a> {
    pub(super) fn new(problem: &'p Problem<'a>, context: &Context<'_>) -> Result<Self> {
        Ok(Self {
            problem,
            answer: context.answer(),
            cap: context.cap().unwrap_or(u64::MAX),
            solutions: Some(Solutions::new(problem, true)?),
            found: 0,
            latest: None,
            store: Store::new(problem.has(Feature::Loops)),
            ranks: Vec::new(),
            seen: Buffer::new(),
            is_spent: false,
        })
    }

    /// Finds solutions until it has `enough`. Which are the best is known only when it has all.
    fn gather(&mut self, enough: u64) -> Result<&[Vec<Pos>]> {
        let has_objectives = self.problem.has_any(Features::OBJECTIVES);
        while has_objectives || (self.store.paths().len() as u64) < enough {
            if self.latest.is_none() {
                self.latest = self.solutions.as_mut().map_or(Ok(None), Solutions::next)?;
            }
            let Some(path) = &self.latest else {
                self.solutions = None;
                break;
            };
            self.found += 1;
            let ranks = if has_objectives { ranks_of(self.problem, path)? } else { Vec::new() };
            if self.store.paths().is_empty() || ranks < self.ranks {
                drop(self.store.take());
                self.ranks.clone_from(&ranks);
            }
            if let Some(path) = self.latest.take().filter(|_| ranks == self.ranks) {
                self.store.push(path)?;
            }
            // Its priority has just fallen, so it gives up the rest of its turn.
            if [FEW + 1, 8 * FEW].contains(&self.found)
                && enough > 8 * FEW
                && limits::has_allowance()
            {
                return Err(Decline::Spent.into());
            }
        }
        Ok(self.store.paths())
    }

    /// How often each key turns up among all the solutions.
    fn table<K: Ord + Copy>(&mut self, keys: impl Fn(&[Pos]) -> Vec<K>) -> Result<Numbers<K>> {
        let mut all = Buffer::collect(self.gather(u64::MAX)?.iter().flat_map(|path| keys(path)))?;
        all.sort_unstable();
        Numbers::collect(all.chunk_by(K::eq).map(|same| (same[0], same.len().into())))
    }

    /// Makes the formula one for all the solutions that are not in the store.
    fn loosen(&mut self) -> Result<()> {
        if self.solutions.as_ref().is_some_and(Solutions::is_tightened) {
            let mut all = Solutions::new(self.problem, false)?;
            self.store.paths().iter().try_for_each(|path| all.rule_out(&all.decisions(path)))?;
            self.solutions = Some(all);
        }
        Ok(())
    }
}

/// What a solution comes to by each objective, where less is better.
fn ranks_of(problem: &Problem<'_>, path: &[Pos]) -> Result<Vec<i128>> {
    let (spec, mut no_rules) = (problem.shared_spec(), Automata::new(&RuleSet::default())?);
    Ok(judge(spec, &mut Stepper::new(spec), &mut no_rules, path)?.unwrap_or_default())
}

impl<'a> Job<'a> for Learning<'_, 'a> {
    fn keeps_progress(&self) -> bool {
        !self.is_spent
    }

    /// The more solutions it has had to go through, the more are likely to be left.
    fn priority(&self) -> Option<f64> {
        (self.found > FEW).then(|| 1.0 / self.found.min(256) as f64)
    }

    fn count(&mut self) -> Result<BigUint> {
        Ok(self.gather(self.cap)?.len().into())
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let spec = self.problem.spec();
        self.table(|path| vec![spec.steps_of(path).count() as u64])
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        self.table(|path| Vec::from_iter(path.last().copied()))
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        let spec = self.problem.spec();
        self.table(|path| spec.parts_of(path).flatten().copied().collect())
    }

    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        let spec = self.problem.spec();
        self.table(|path| spec.steps_of(path).collect())
    }

    /// A few solutions are compared. More are not listed, but asked about.
    fn edges(&mut self) -> Result<EdgeList> {
        let (spec, mut tally) = (self.problem.spec(), EdgeTally::new());
        self.gather(FEW)?;
        self.loosen()?;
        self.store.paths().iter().try_for_each(|path| tally.add(spec.steps_of(path)))?;
        let (known, Some(solutions)) = (tally.list()?, &mut self.solutions) else {
            return tally.list();
        };
        let network = solutions.encoding.network.clone();
        let cells =
            |nodes: &[u32; 2]| edge(network.graph.pos(nodes[0]), network.graph.pos(nodes[1]));
        if self.seen.is_empty() {
            self.seen = Buffer::collect(network.edges.iter().map(|nodes| {
                let place = known.binary_search_by_key(&cells(nodes), |it| it.0);
                place.map_or([true, false], |place| [!known[place].1, true])
            }))?;
        }
        find_backbone(solutions, &mut self.seen)?;
        let used = network.edges.iter().zip(self.seen.iter()).filter(|(_, seen)| seen[1]);
        let mut list = Buffer::collect(used.map(|(nodes, seen)| (cells(nodes), !seen[0])))?;
        list.sort_unstable();
        Ok(list)
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        self.gather(u64::MAX)?;
        let first =
            self.problem.spec().objectives.first().ok_or(Decline::Answer(Answer::Optimum))?;
        Ok(self.ranks.first().map(|&rank| first.ranked(rank)))
    }

    /// Only samples need the total. One number is found sooner by skipping along the list.
    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        if self.answer != Answer::Samples {
            return Ok(None);
        }
        self.gather(u64::MAX)?;
        self.is_spent = true;
        Ok(Some(Box::new(self.store.take())))
    }

    fn list(&mut self) -> Result<Box<dyn Listing + 'a>> {
        self.gather(if self.answer == Answer::Weights { u64::MAX } else { FEW })?;
        self.loosen()?;
        self.is_spent = true;
        Ok(Box::new(Ordered::new(self.solutions.take(), self.store.take())))
    }

    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        Ok(self.gather(1)?.first().cloned())
    }
}
