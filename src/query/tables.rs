//! The answers that are tables of counts.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::Zero;

use super::Query;
use super::automata::{Closures, rule_of};
use crate::answer::Answer;
use crate::answers::{CellCounts, Edges, Exact, Modulo, Output, grid_of, map_of};
use crate::automaton::Cell;
use crate::counter::Job;
use crate::error::Result;
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::limits::Buffer;
use crate::numbers::Numbers;

/// # Tables of counts
///
/// A table takes about as long as a few counts. For self-avoiding paths, the widest board that fits
/// in memory is a few cells narrower than for a total. They fail as [`count`](Self::count) and
/// [`count_mod`](Self::count_mod) do.
impl<'a, T: Sync> Query<'a, T> {
    /// The number of paths for each number of steps. Lengths with a count of 0 are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.by_length()?[&6], 4u32.into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_length(&self) -> Result<BTreeMap<u64, BigUint>> {
        self.map_table(Answer::ByLength, Exact, |job| job.by_length())
    }

    /// [`by_length`](Self::by_length), modulo any number. Residues of 0 are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let walks = Grid::open(2, 2).paths(Orthogonal).steps(1..=3).by_length_mod(10)?;
    /// assert_eq!(walks, [(1, 8), (2, 6), (3, 2)].into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_length_mod(&self, modulus: u64) -> Result<BTreeMap<u64, u64>> {
        self.map_table(Answer::ByLength, Modulo(modulus), |job| job.by_length())
    }

    /// For each cell, the number of paths that end there. For cycles and families that is an error.
    ///
    /// With [`shortest`](Self::shortest) or its kin, only the best paths of all are counted. For the
    /// best paths to each cell, use [`optima_by_end`](Self::optima_by_end).
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let pascal = Grid::open(3, 3).paths(RightDown).start((0, 0)).by_end()?;
    /// assert_eq!(pascal.to_string(), "1 1 1\n1 2 3\n1 3 6");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_end(&self) -> Result<Grid<BigUint>> {
        self.grid_table(Answer::ByEnd, Exact, |job| job.by_end())
    }

    /// [`by_end`](Self::by_end), modulo any number.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let parities = Grid::open(3, 4).paths(RightDown).start((0, 0)).by_end_mod(2)?;
    /// assert_eq!(parities.to_string(), "1 1 1 1\n1 0 1 0\n1 1 0 0");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_end_mod(&self, modulus: u64) -> Result<Grid<u64>> {
        self.grid_table(Answer::ByEnd, Modulo(modulus), |job| job.by_end())
    }

    /// For each cell, how often the paths visit it. A path that passes twice adds 2.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let visits = Grid::open(3, 3).paths(RightDown).corner_to_corner().visits()?;
    /// assert_eq!(visits.to_string(), "6 3 1\n3 4 3\n1 3 6");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn visits(&self) -> Result<Grid<BigUint>> {
        self.grid_table(Answer::Visits, Exact, |job| job.visits())
    }

    /// [`visits`](Self::visits), modulo any number.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let visits = Grid::open(3, 3).paths(RightDown).corner_to_corner().visits_mod(5)?;
    /// assert_eq!((visits[(0, 0)], visits[(1, 1)]), (1, 4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn visits_mod(&self, modulus: u64) -> Result<Grid<u64>> {
        self.grid_table(Answer::Visits, Modulo(modulus), |job| job.visits())
    }

    /// How often the paths take each step, keyed by the cell left and the cell entered. Steps that
    /// no path takes are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, Pos, RightDown};
    ///
    /// let uses = Grid::open(3, 3).paths(RightDown).corner_to_corner().step_uses()?;
    /// assert_eq!(uses[&(Pos::new(1, 1), Pos::new(1, 2))], 2u32.into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn step_uses(&self) -> Result<BTreeMap<(Pos, Pos), BigUint>> {
        self.map_table(Answer::StepUses, Exact, |job| job.step_uses())
    }

    /// For each edge, either way: whether every path uses it, some do, or none. That gives a player a hint,
    /// and shows a maker where a puzzle is loose. [`edges_text`](Self::edges_text) and
    /// [`edges_svg`](Self::edges_svg) draw it.
    ///
    /// It needs no count, so the paths may be too many to count, or infinitely many.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal, Usage};
    ///
    /// let edges = Grid::open(3, 4).paths(Orthogonal).cycles().hamiltonian().edges()?;
    /// assert_eq!(edges.usage((0, 0), (0, 1)), Usage::Always);
    /// assert_eq!(edges.usage((0, 1), (0, 2)), Usage::Sometimes);
    /// assert_eq!(edges.usage((1, 0), (1, 1)), Usage::Never);
    /// assert_eq!((edges.always().count(), edges.sometimes().count()), (9, 6));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges(&self) -> Result<Edges> {
        self.ask(Answer::Edges, None, |job| job.edges()).map(Edges::new)
    }

    /// The number of paths by a key of a state that is carried along them, all from one run.
    ///
    /// `start` and `step` are as in [`tracking`](Self::tracking), and `key` sees each path's last
    /// state. Keys that no path has are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// let by_turns = board.paths(RightDown).corner_to_corner().by_state(
    ///     |_| Some((None, 0)),
    ///     |&(last, turns), _, to| {
    ///         Some((to.direction(), turns + u32::from(last.is_some() && last != to.direction())))
    ///     },
    ///     |&(_, turns)| turns,
    /// )?;
    /// assert_eq!(by_turns, [(1, 2u32.into()), (2, 2u32.into()), (3, 2u32.into())].into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_state<S: Eq + Hash + Send + 'a, K: Ord + Send + 'a>(
        &self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        key: impl Fn(&S) -> K + Send + Sync + 'a,
    ) -> Result<BTreeMap<K, BigUint>> {
        self.states_table(start, step, key, Exact)
    }

    /// [`by_state`](Self::by_state), modulo any number. Residues of 0 are left out.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let numbers = Grid::parse_digits("12\n34")?;
    /// let paths = numbers.paths(RightDown).corner_to_corner();
    /// let by_sum = paths.by_state_mod(|first| Some(*first.value()), |sum, _, to| Some(sum + to.value()), |&sum| sum, 1009)?;
    /// assert_eq!(by_sum, [(7, 1), (8, 1)].into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn by_state_mod<S: Eq + Hash + Send + 'a, K: Ord + Send + 'a>(
        &self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        key: impl Fn(&S) -> K + Send + Sync + 'a,
        modulus: u64,
    ) -> Result<BTreeMap<K, u64>> {
        self.states_table(start, step, key, Modulo(modulus))
    }

    fn states_table<S: Eq + Hash + Send + 'a, K: Ord + Send + 'a, O: Output>(
        &self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        key: impl Fn(&S) -> K + Send + Sync + 'a,
        output: O,
    ) -> Result<BTreeMap<K, O::Number>> {
        // Counters see a number for each key. There are no more keys than states, which are paid for.
        let keys = Arc::new(Mutex::new(BTreeMap::new()));
        let shared = Arc::clone(&keys);
        let number = move |state: &S| {
            let (key, mut keys) =
                (key(state), shared.lock().unwrap_or_else(PoisonError::into_inner));
            let next = Buffer::<K>::number(keys.len())?;
            Ok(Some(*keys.entry(key).or_insert(next)))
        };
        self.spec.forbid(Answer::ByState.name(), Answer::ByState.conflicts())?;
        let (mut query, automaton) = (self.clone(), Closures::new(start, step, |_: &S| true));
        query.spec.rules.add(rule_of(self.grid, automaton, |_, _, _| 0, number));
        let mut counts = query.map_table(Answer::ByState, output, |job| job.by_state())?;
        let keys = std::mem::take(&mut *keys.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(keys
            .into_iter()
            .filter_map(|(key, number)| Some((key, counts.remove(&number.into())?)))
            .collect())
    }

    /// The counts that `read` gets from the job for `answer`, as a map.
    fn map_table<K: Ord + Copy, O: Output>(
        &self,
        answer: Answer,
        output: O,
        read: impl Fn(&mut dyn Job<'a>) -> Result<Numbers<K>>,
    ) -> Result<BTreeMap<K, O::Number>> {
        self.prepared(answer, output.modulus(), |problem, context| {
            map_of(self.planner.answer(&problem, &context, read)?, output)
        })
    }

    /// The same, as a grid.
    fn grid_table<O: Output>(
        &self,
        answer: Answer,
        output: O,
        read: impl Fn(&mut dyn Job<'a>) -> Result<Numbers<Pos>>,
    ) -> Result<Grid<O::Number>> {
        self.prepared(answer, output.modulus(), |problem, context| {
            let read = |job: &mut dyn Job<'a>| match job.by_cell()? {
                Some((counts, window)) => Ok(CellCounts::Dense(counts, window)),
                None => read(job).map(CellCounts::Listed),
            };
            let counts = || self.planner.answer(&problem, &context, read);
            grid_of(problem.terrain(), O::Number::zero(), counts, |counts, cells| {
                counts.write(cells, output)
            })
        })
    }
}
