//! The builder's calls that put rules on steps, on what a path spells, and on its cost.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Query;
use super::cells::test_values;
use crate::automaton::{Automaton, Cell};
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::problem::{Objective, Run, StateTable, Word};

/// # Rules along the path
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps the paths whose values, first cell included, are exactly `word`.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let letters: Grid<char> = "ca\nat".parse()?;
    /// assert_eq!(letters.paths(King).spelling("cat".chars()).count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn spelling(mut self, word: impl IntoIterator<Item = T>) -> Self
    where
        T: PartialEq + Send,
    {
        let (grid, letters) = (self.grid, Vec::from_iter(word));
        let len = letters.len();
        let test = move |index: usize, first, flags: &mut [bool]| {
            let letter = &letters[index];
            test_values(grid, first, flags, |value| value == letter);
        };
        self.spec.words.push(Word { len, test: Arc::new(test) });
        self.cells(len as u64).with(Feature::Word)
    }

    /// Allows only the steps that pass `test`, which sees the cell left and the cell entered.
    /// Both are passable.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let heights = Grid::parse_digits("32\n21")?;
    /// let downhill = heights.paths(Orthogonal).step_if(|from, to| to.value() < from.value());
    /// assert_eq!(downhill.corner_to_corner().count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn step_if(
        mut self,
        test: impl Fn(Cell<'_, T>, Cell<'_, T>) -> bool + Send + Sync + 'a,
    ) -> Self {
        let grid = self.grid;
        self.spec.step_tests.push(Arc::new(move |from, to, flags| {
            for (index, flag) in flags.iter_mut().enumerate() {
                let along = |first: Pos| cell(grid, Pos::new(first.row, first.col + index));
                *flag = *flag && test(along(from), along(to));
            }
        }));
        self.with(Feature::StepRule)
    }

    /// Keeps the paths that an [`Automaton`] accepts. That trait has an example.
    pub fn automaton(self, automaton: impl Automaton<T> + 'a) -> Self {
        self.with_machine(automaton, |_, _, _| 0).with(Feature::Automaton)
    }

    /// Carries a state along the path: an [`Automaton`] made of its three methods.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let numbers = Grid::parse_digits("12\n34")?;
    /// let even_sums = numbers.paths(RightDown).corner_to_corner().tracking(
    ///     |first| Some(first.value() % 2),
    ///     |sum, _, to| Some((sum + to.value()) % 2),
    ///     |sum| *sum == 0,
    /// );
    /// assert_eq!(even_sums.count_as::<u32>()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn tracking<S: Eq + Hash + Send + 'a>(
        self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        accepts: impl Fn(&S) -> bool + Send + Sync + 'a,
    ) -> Self {
        self.automaton(Closures { start, step, accepts, state: PhantomData })
    }

    /// Keeps the paths whose every prefix, the whole path too, passes `test`.
    ///
    /// Only enumeration can honour this, so prefer a state that [`tracking`](Self::tracking) can
    /// carry. If the test lets paths go on for ever, the count ends only at a limit.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal, Pos};
    ///
    /// // Each cell at most twice.
    /// let twice = |path: &[Pos]| path.iter().filter(|&pos| Some(pos) == path.last()).count() <= 2;
    /// assert_eq!(Grid::open(1, 2).paths(Orthogonal).path_if(twice).count_as::<u32>()?, 8);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_if(mut self, test: impl Fn(&[Pos]) -> bool + Send + Sync + 'a) -> Self {
        self.spec.path_tests.push(Arc::new(test));
        self.with(Feature::PathTest)
    }

    fn with_machine<A: Automaton<T> + 'a>(
        mut self,
        automaton: A,
        cost: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        let (grid, rule) = (self.grid, Arc::new((automaton, cost)));
        self.spec.machines.push(Arc::new(move |budget| {
            Ok(Box::new(Follower {
                grid,
                rule: Arc::clone(&rule),
                states: StateTable::new(budget),
            }))
        }));
        self
    }
}

#[cfg(feature = "regex")]
impl Query<'_, char> {
    /// Keeps the paths whose letters, as a whole, match a regular expression in the syntax of the
    /// `regex` crate. A path counts once however it matches. Needs the feature `regex`.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let letters: Grid<char> = "ab\nba".parse()?;
    /// assert_eq!(letters.paths(King).matching("ab{1,3}a").count_as::<u32>()?, 24);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn matching(mut self, pattern: &str) -> Self {
        let grid = self.grid;
        match crate::problem::pattern_machine(pattern, move |pos| grid[pos]) {
            Ok(machine) => self.spec.machines.push(machine),
            Err(error) => self.spec.mistake = self.spec.mistake.or(Some(error)),
        }
        self.with(Feature::Pattern)
    }
}

/// # The best paths only
///
/// Each of these picks among the paths that fit everything else. If there are several, a later one
/// breaks the ties of an earlier one.
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps the paths with the fewest steps.
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert_eq!(Grid::open(8, 8).paths(Knight).corner_to_corner().shortest().count_as::<u32>()?, 108);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn shortest(mut self) -> Self {
        if !self.spec.objectives.contains(&Objective::Steps) {
            self.spec.objectives.push(Objective::Steps);
        }
        self.with(Feature::Shortest)
    }

    /// Keeps the paths with the least sum of `cost` over their steps. A cycle of cost 0 on such a
    /// path makes the count infinite.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let tolls = Grid::parse_digits("111\n191\n111")?;
    /// let routes = tolls.paths(Orthogonal).corner_to_corner().cheapest(|_, to| u64::from(*to.value()));
    /// assert_eq!(routes.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cheapest(
        self,
        cost: impl Fn(Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        self.with_machine(Stateless, move |(), from, to| cost(from, to)).priced()
    }

    /// Keeps the cheapest paths that `automaton` accepts, where a step's cost may depend on the
    /// state before it.
    ///
    /// ```
    /// use gridpaths::{Grid, Heading, RightDown};
    ///
    /// let board = Grid::open(9, 9);
    /// let fewest_turns = board.paths(RightDown).corner_to_corner().cheapest_with(Heading, |last, from, to| {
    ///     u64::from(*last != Some(to.pos() - from.pos()))
    /// });
    /// assert_eq!(fewest_turns.count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cheapest_with<A: Automaton<T> + 'a>(
        self,
        automaton: A,
        cost: impl Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync + 'a,
    ) -> Self {
        self.with_machine(automaton, cost).priced().with(Feature::Automaton)
    }

    /// Makes the costs of the latest machine the next objective.
    fn priced(mut self) -> Self {
        self.spec.objectives.push(Objective::Cost(self.spec.machines.len() - 1));
        self.with(Feature::Cheapest)
    }
}

#[inline]
pub(super) fn cell<T>(grid: &Grid<T>, pos: Pos) -> Cell<'_, T> {
    Cell { pos, value: &grid[pos] }
}

/// Runs the user's automaton and costs over positions.
struct Follower<'a, T, A: Automaton<T>, C> {
    grid: &'a Grid<T>,
    rule: Arc<(A, C)>,
    states: StateTable<A::State>,
}

impl<T: Sync, A: Automaton<T>, C> Run for Follower<'_, T, A, C>
where
    C: Fn(&A::State, Cell<'_, T>, Cell<'_, T>) -> u64 + Send + Sync,
{
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.states.number(self.rule.0.start(cell(self.grid, pos)))
    }

    fn step(&mut self, state: u32, from: Pos, to: Pos) -> Result<Option<u32>> {
        self.states.number(self.rule.0.step(
            &self.states[state],
            cell(self.grid, from),
            cell(self.grid, to),
        ))
    }

    fn accepts(&mut self, state: u32) -> Result<bool> {
        Ok(self.rule.0.accepts(&self.states[state]))
    }

    fn cost(&self, state: u32, from: Pos, to: Pos) -> u64 {
        self.rule.1(&self.states[state], cell(self.grid, from), cell(self.grid, to))
    }
}

/// The automaton that remembers nothing and allows everything.
struct Stateless;

impl<T> Automaton<T> for Stateless {
    type State = ();

    fn start(&self, _: Cell<'_, T>) -> Option<()> {
        Some(())
    }

    fn step(&self, (): &(), _: Cell<'_, T>, _: Cell<'_, T>) -> Option<()> {
        Some(())
    }
}

struct Closures<S, Start, Step, Accepts> {
    start: Start,
    step: Step,
    accepts: Accepts,
    state: PhantomData<fn() -> S>,
}

impl<T, S: Eq + Hash + Send, Start, Step, Accepts> Automaton<T>
    for Closures<S, Start, Step, Accepts>
where
    Start: Fn(Cell<'_, T>) -> Option<S> + Send + Sync,
    Step: Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync,
    Accepts: Fn(&S) -> bool + Send + Sync,
{
    type State = S;

    fn start(&self, cell: Cell<'_, T>) -> Option<S> {
        (self.start)(cell)
    }

    fn step(&self, state: &S, from: Cell<'_, T>, to: Cell<'_, T>) -> Option<S> {
        (self.step)(state, from, to)
    }

    fn accepts(&self, state: &S) -> bool {
        (self.accepts)(state)
    }
}
