//! The answers that are tables of counts.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::Zero;

use super::Query;
use super::counts::residue;
use super::machines::Closures;
use crate::automaton::Cell;
use crate::error::Result;
use crate::feature::Answer;
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::limits::{Budget, Buffer};
use crate::numbers::{self, Numbers};
use crate::problem::{Context, Problem, Solution};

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
        self.numbered_table(Answer::ByLength, None, |count| count)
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
        self.numbered_table(Answer::ByLength, Some(modulus), residue)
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
        self.cells_table(Answer::ByEnd, None, |sum: &mut BigUint, count| *sum += count)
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
        self.residues_table(Answer::ByEnd, modulus)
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
        self.cells_table(Answer::Visits, None, |sum: &mut BigUint, count| *sum += count)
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
        self.residues_table(Answer::Visits, modulus)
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
        let (problem, context) = self.prepare(None, Answer::StepUses)?;
        self.planner.answer(&problem, &context, |solution, context| match solution {
            Solution::Steps(uses) => map_of(uses, context, |count| count),
            other => other.into_nothing(Ok(BTreeMap::new())),
        })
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
        self.states_table(start, step, key, None, |count| count)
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
        self.states_table(start, step, key, Some(modulus), residue)
    }

    fn states_table<S: Eq + Hash + Send + 'a, K: Ord + Send + 'a, N>(
        &self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        key: impl Fn(&S) -> K + Send + Sync + 'a,
        modulus: Option<u64>,
        convert: fn(BigUint) -> N,
    ) -> Result<BTreeMap<K, N>> {
        // Counters see a number for each key. There are no more keys than states, which are paid for.
        let keys = Arc::new(Mutex::new(BTreeMap::new()));
        let shared = Arc::clone(&keys);
        let number = move |state: &S| {
            let (key, mut keys) =
                (key(state), shared.lock().unwrap_or_else(PoisonError::into_inner));
            let next = Buffer::<K>::number(keys.len())?;
            Ok(Some(*keys.entry(key).or_insert(next)))
        };
        self.check_meaning(Answer::ByState)?;
        let query = self.clone().with_machine(
            Closures::new(start, step, |_: &S| true),
            |_, _, _| 0,
            number,
        );
        let mut counts = query.numbered_table(Answer::ByState, modulus, convert)?;
        let keys = std::mem::take(&mut *keys.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(keys
            .into_iter()
            .filter_map(|(key, number)| Some((key, counts.remove(&number.into())?)))
            .collect())
    }

    fn numbered_table<N>(
        &self,
        answer: Answer,
        modulus: Option<u64>,
        convert: fn(BigUint) -> N,
    ) -> Result<BTreeMap<u64, N>> {
        let (problem, context) = self.prepare(modulus, answer)?;
        self.planner.answer(&problem, &context, |solution, context| match solution {
            Solution::Table(counts) => map_of(counts, context, convert),
            other => other.into_nothing(Ok(BTreeMap::new())),
        })
    }

    fn residues_table(&self, answer: Answer, modulus: u64) -> Result<Grid<u64>> {
        self.cells_table(answer, Some(modulus), |sum, count| {
            *sum = numbers::add_mod(*sum, residue(count), modulus)
        })
    }

    fn cells_table<N: Clone + Default>(
        &self,
        answer: Answer,
        modulus: Option<u64>,
        add: impl Fn(&mut N, BigUint),
    ) -> Result<Grid<N>> {
        let (problem, context) = self.prepare(modulus, answer)?;
        afford_grid::<N>(&problem, context.budget())?;
        self.planner.answer(&problem, &context, |solution, context| {
            let (mut table, mut pace) =
                (grid_of(&problem, N::default(), context.budget())?, context.budget().pace());
            if let Solution::Cells(mut counts) = solution {
                for (pos, count) in counts.drain() {
                    pace.tick(4)?;
                    problem.terrain().check("a counter's cell", &[pos])?;
                    add(table.cell(pos), context.reduce(count));
                }
            } else {
                solution.into_nothing(());
            }
            table.finish()
        })
    }
}

/// The sum for each key, reduced, unless it is 0. The map is paid for while it is made.
fn map_of<K: Ord + Copy, N>(
    mut counts: Numbers<K>,
    context: &Context<'_>,
    convert: fn(BigUint) -> N,
) -> Result<BTreeMap<K, N>> {
    /// A map is collected through a list, which is sorted in a copy, and its nodes have some room.
    const COPIES: u128 = 4;
    let _held =
        context.budget().reserve(COPIES * (counts.len() as u128) * size_of::<(K, N)>() as u128)?;
    counts.add_up();
    let mut pace = context.budget().pace();
    let reduced = counts.drain().map(|(key, count)| (key, context.reduce(count)));
    reduced
        .filter(|(_, count)| !count.is_zero())
        .map(|(key, count)| pace.tick(16).map(|()| (key, convert(count))))
        .collect()
}

/// A value for each cell of a problem's grid, which counts against the memory limit until it is done.
pub(super) struct CellTable<N> {
    cells: Buffer<N>,
    cols: usize,
}

/// Refuses a table that cannot fit, before any counter works on it.
pub(super) fn afford_grid<N>(problem: &Problem<'_>, budget: &Budget) -> Result<()> {
    let cells = problem.rows() as u128 * problem.cols() as u128;
    budget.afford(cells.saturating_mul(size_of::<N>() as u128))
}

pub(super) fn grid_of<N: Clone>(
    problem: &Problem<'_>,
    value: N,
    budget: &Budget,
) -> Result<CellTable<N>> {
    let cells = Buffer::filled(problem.rows().saturating_mul(problem.cols()), value, budget)?;
    Ok(CellTable { cells, cols: problem.cols() })
}

impl<N> CellTable<N> {
    pub(super) fn cell(&mut self, pos: Pos) -> &mut N {
        &mut self.cells[pos.row * self.cols + pos.col]
    }

    pub(super) fn finish(self) -> Result<Grid<N>> {
        Grid::from_vec(self.cells.len() / self.cols, self.cols, self.cells.into_vec())
    }
}
