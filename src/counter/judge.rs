//! How a counter outside the crate reads the constraints that are closures or automata.

use std::fmt;
use std::sync::Arc;

use super::Context;
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::limits::Budget;
use crate::problem::{Alphabet, Problem, Spec, Stepper};
use crate::rules::Automata;

/// Judges single steps and paths by a problem's rules. See [`Problem::rules`].
///
/// ```
/// use gridpaths::{BigUint, Context, Counter, Decline, Estimate, Feature, Grid, Orthogonal, Pos, Problem, Result};
///
/// /// Tries every self-avoiding path from one start.
/// struct Search;
///
/// impl Counter for Search {
///     fn name(&self) -> &str {
///         "search"
///     }
///
///     fn features(&self) -> &[Feature] {
///         &[Feature::Starts, Feature::SelfAvoiding, Feature::Cylinder, Feature::Turns]
///     }
///
///     fn estimate(&self, problem: &Problem<'_>, _: &Context<'_>) -> Result<Estimate> {
///         if !problem.has(Feature::SelfAvoiding) {
///             return Err(Decline::Missing(Feature::SelfAvoiding).into());
///         }
///         problem.only_start().ok_or(Decline::Ends("one start"))?;
///         Ok(Estimate::new(1e6))
///     }
///
///     fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
///         let (mut rules, mut count) = (problem.rules(context)?, 0u64);
///         let mut open: Vec<Vec<Pos>> = vec![problem.only_start().into_iter().collect()];
///         while let Some(path) = open.pop() {
///             count += u64::from(rules.judge(&path)?.is_some());
///             let steps = rules.steps_from(path[path.len() - 1])?.into_iter();
///             open.extend(steps.filter(|to| !path.contains(to)).map(|to| [&path[..], &[to]].concat()));
///         }
///         Ok(count.into())
///     }
/// }
///
/// let board = Grid::open(3, 3);
/// let paths = board.paths(Orthogonal).wrapping_cols().self_avoiding().start((0, 0)).turns(..=2);
/// assert_eq!(paths.clone().with_counter(Search).using("search").count()?, paths.count()?);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct Rules<'a> {
    spec: Arc<Spec<'a>>,
    stepper: Stepper<'a>,
    automata: Automata<'a>,
    alphabet: Option<Alphabet<'a>>,
    budget: Budget,
}

impl<'a> Problem<'a> {
    /// The constraints that cannot be read as plain data.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn rules(&self, context: &Context<'_>) -> Result<Rules<'a>> {
        let spec = self.shared_spec();
        context.within_limits(|| {
            Ok(Rules {
                spec: Arc::clone(spec),
                stepper: Stepper::new(spec),
                automata: Automata::new(&spec.rules)?,
                alphabet: spec.alphabet.as_ref().map(|alphabet| alphabet()),
                budget: Budget::current(),
            })
        })
    }
}

impl Rules<'_> {
    /// The passable cells to which a path may step from `from`, in order. There are none if `from`
    /// is not passable itself.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn steps_from(&mut self, from: Pos) -> Result<Vec<Pos>> {
        let spec = &self.spec;
        if !spec.terrain.is_passable(from) {
            return Ok(Vec::new());
        }
        self.budget.run(|| {
            let steps = self.stepper.steps_from(from)?;
            let allowed =
                steps.filter(|&step| spec.terrain.is_passable(step.to) && spec.allows_step(step));
            Ok(allowed.map(|step| step.to).collect())
        })
    }

    /// Whether `path` keeps the rules that run along it, and if so how good it is.
    ///
    /// Those rules are waypoints, cells to visit, words, patterns, automata, turns, directions,
    /// cells at steps, quotas and tests on passing. A path with a step that is not among the
    /// [`steps_from`](Self::steps_from) its cell fails too. Give a cycle, a family or a set of loops as it is
    /// [listed](crate::Query::iter).
    ///
    /// The result has a sum for each objective in order, negated if it is to be made great. So the
    /// best paths are those with the least result.
    ///
    /// # Errors
    /// If a cell is off the grid, or a limit is reached.
    pub fn judge(&mut self, path: &[Pos]) -> Result<Option<Vec<i128>>> {
        self.spec.terrain.check("cell of a path", path)?;
        self.budget.run(|| judge(&self.spec, &mut self.stepper, &mut self.automata, path))
    }

    /// For a problem about distinct words, a number that two cells share just when their values
    /// are equal. For any other problem it is 0.
    ///
    /// # Errors
    /// If the cell is off the grid, or a limit is reached.
    pub fn letter(&mut self, pos: Pos) -> Result<u32> {
        self.spec.terrain.check("cell", &[pos])?;
        self.alphabet.as_mut().map_or(Ok(0), |alphabet| self.budget.run(|| alphabet(pos)))
    }
}

pub(crate) fn judge(
    spec: &Spec<'_>,
    stepper: &mut Stepper<'_>,
    automata: &mut Automata<'_>,
    path: &[Pos],
) -> Result<Option<Vec<i128>>> {
    let (objectives, mut state) = (&spec.objectives, None);
    let mut sums = vec![0; objectives.len()];
    if !path.iter().all(|&pos| spec.terrain.is_passable(pos)) {
        return Ok(None);
    }
    for part in spec.parts_of(path) {
        let (first, is_closed) = (part[0], spec.is_closed && part.len() > 1);
        state = match state {
            Some(before) => automata.step(before, Step::new(first, first, None))?,
            None => automata.start(first)?,
        };
        for (sum, objective) in sums.iter_mut().zip(objectives).filter(|_| !is_closed) {
            *sum += objective.first_rank(first);
        }
        for (from, to) in spec.steps_of(part) {
            let Some((before, step)) = state.zip(stepper.allowed_step(from, to)?) else {
                return Ok(None);
            };
            for (sum, objective) in sums.iter_mut().zip(objectives) {
                *sum += automata.rank(objective, before, step);
            }
            state = automata.step(before, step)?;
        }
        state = match state {
            Some(state) if is_closed => automata.close(state, stepper.step(first, part[1])?)?,
            open => open,
        };
        if state.is_none() {
            return Ok(None);
        }
    }
    let is_accepted = match state {
        Some(state) => automata.accepts(state)?,
        None => spec.loops.is_some() && spec.rules.allow_nothing(),
    };
    Ok(is_accepted.then_some(sums))
}

impl fmt::Debug for Rules<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.describe(f.debug_struct("Rules"))
    }
}
