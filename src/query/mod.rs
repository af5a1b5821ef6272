//! The builder that describes paths. It erases the type of the cells as it goes.

mod automata;
mod best;
mod cells;
mod closures;
mod counts;
mod listing;
mod pictures;
mod rules;
mod series;
mod tables;
#[cfg(test)]
mod tests;
mod weights;

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use crate::answer::Answer;
use crate::counter::{Context, Counter, Job};
use crate::error::{Error, Result};
use crate::feature::Features;
use crate::geometry::{Offset, Pos};
use crate::grid::Grid;
use crate::lengths::Lengths;
use crate::limits::{Budget, Interner, Limits};
use crate::moves::{Moves, Origin, Shape};
use crate::planner::{Plan, Planner};
use crate::problem::{MoveSet, Problem, Revisits, Spec};
use crate::rules::Objective;
use crate::rules::legs::Family;
use crate::rules::quota::Quotas;

/// A description of paths on a grid. [`Grid::paths`] makes one.
///
/// At first it holds every path: from any cell to any cell, of any length, with revisits. Each
/// call narrows it, and mistakes are reported when an answer is asked for.
///
/// | To say | Use |
/// |---|---|
/// | where paths begin and end | [`start`](Self::start), [`end`](Self::end), [`corner_to_corner`](Self::corner_to_corner) and their kin |
/// | where they may go | [`passable`](Self::passable), [`avoid`](Self::avoid), [`avoid_edges`](Self::avoid_edges), [`band`](Self::band), [`wrapping`](Self::wrapping), [`wrapping_cols`](Self::wrapping_cols), [`step_if`](Self::step_if), [`no_corner_cutting`](Self::no_corner_cutting) |
/// | what they must pass | [`via`](Self::via), [`through`](Self::through), [`visiting`](Self::visiting), [`at_step`](Self::at_step), [`quota`](Self::quota), [`spelling`](Self::spelling), [`spelling_any`](Self::spelling_any), `matching` |
/// | how long they are, and how they bend | [`steps`](Self::steps), [`cells`](Self::cells), [`turns`](Self::turns), [`directions`](Self::directions), [`pass_if`](Self::pass_if) |
/// | that only the best count | [`shortest`](Self::shortest), [`longest`](Self::longest), [`cheapest`](Self::cheapest), [`highest`](Self::highest), [`least_sum`](Self::least_sum), [`greatest_sum`](Self::greatest_sum) |
/// | that no cell repeats, or no edge | [`self_avoiding`](Self::self_avoiding), [`hamiltonian`](Self::hamiltonian), [`induced`](Self::induced), [`trails`](Self::trails) |
/// | that they are closed, or several | [`cycles`](Self::cycles), [`directed_cycles`](Self::directed_cycles), [`loops`](Self::loops), [`joining`](Self::joining) |
/// | a rule of your own | [`tracking`](Self::tracking), [`automaton`](Self::automaton), [`path_if`](Self::path_if) |
/// | how to work | [`limits`](Self::limits), [`using`](Self::using), [`with_counter`](Self::with_counter), [`explain`](Self::explain) |
///
/// | To get | Use |
/// |---|---|
/// | a number | [`count`](Self::count), [`count_as`](Self::count_as), [`count_mod`](Self::count_mod), [`count_up_to`](Self::count_up_to), [`exists`](Self::exists), [`optimum`](Self::optimum), [`optimum_as`](Self::optimum_as), [`weighted_sum`](Self::weighted_sum), [`weighted_sum_commutative`](Self::weighted_sum_commutative) |
/// | a table | [`by_length`](Self::by_length), [`by_end`](Self::by_end), [`by_state`](Self::by_state), [`visits`](Self::visits), [`step_uses`](Self::step_uses), [`edges`](Self::edges), [`distances`](Self::distances), [`optima_by_end`](Self::optima_by_end), [`weighted_by_end`](Self::weighted_by_end) |
/// | a sequence | [`by_width`](Self::by_width), [`generating_function`](Self::generating_function) |
/// | the paths | [`any_path`](Self::any_path), [`iter`](Self::iter), [`words`](Self::words), [`nth`](Self::nth), [`numbered`](Self::numbered), `sampler` |
/// | a picture | [`path_text`](Self::path_text), [`path_svg`](Self::path_svg), [`edges_text`](Self::edges_text), [`edges_svg`](Self::edges_svg) |
///
/// Closures must give the same result for the same arguments. They may be called in any order, any
/// number of times, and from several threads.
#[must_use = "a query does nothing until it is asked for an answer"]
pub struct Query<'a, T> {
    grid: &'a Grid<T>,
    spec: Spec<'a>,
    planner: Planner<'a>,
    limits: Limits,
}

impl<T: Sync> Grid<T> {
    /// Starts a query for the paths that use `moves`.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).corner_to_corner().count_as::<u32>()?, 6);
    /// assert_eq!(board.paths([(0, 1), (1, 0), (1, 1)]).corner_to_corner().count_as::<u32>()?, 13);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn paths<'a>(&'a self, moves: impl Moves<T> + 'a) -> Query<'a, T> {
        let is_uniform = moves.is_uniform();
        let shape = if is_uniform { Shape::Unknown } else { moves.shape() };
        let (grid, mut offsets) = (self.view(), Vec::new());
        let corner =
            Origin { pos: Pos::default(), value: grid.at(Pos::default()), target: &|_, _| None };
        let is_asked = is_uniform && self.get(corner.pos).is_some();
        if is_asked {
            moves.offsets(&corner, &mut offsets);
        }
        let mut directions = offsets.clone();
        if is_asked {
            moves.replace_by_directions(&corner, &mut directions);
        }
        // The counters take a uniform move to be its own direction.
        let moves = if is_uniform && offsets == directions {
            offsets.sort_unstable();
            offsets.dedup();
            MoveSet::Uniform(offsets.into())
        } else {
            closures::by_trait(grid, moves)
        };
        self.query(moves, shape)
    }

    /// Starts a query whose moves depend on the cell that they leave.
    ///
    /// ```
    /// // Jump right by one or by the cell's digit.
    /// let row = gridpaths::Grid::parse_digits("21311")?;
    /// let jumps = row.paths_by(|from| [(0, 1), (0, *from.value() as isize)]);
    /// assert_eq!(jumps.corner_to_corner().count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn paths_by<'a, I>(
        &'a self,
        offsets: impl Fn(&Origin<'_, T>) -> I + Send + Sync + 'a,
    ) -> Query<'a, T>
    where
        I: IntoIterator<Item: Into<Offset>>,
    {
        self.query(closures::by_closure(self.view(), offsets), Shape::Unknown)
    }

    fn query<'a>(&'a self, moves: MoveSet<'a>, shape: Shape) -> Query<'a, T> {
        let spec = Spec { shape, ..Spec::new(self.rows(), self.cols(), moves) };
        Query { grid: self, spec, planner: Planner::default(), limits: Limits::new() }
    }
}

/// # The shape of a path
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps the paths with this many moves: a `u64` or a range of them. Give a `usize` by reference, as `&n`.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(2, 2);
    /// assert_eq!(board.paths(Orthogonal).steps(2).count_as::<u32>()?, 16);
    /// assert_eq!(board.paths(Orthogonal).steps(..=2).count_as::<u32>()?, 4 + 8 + 16);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn steps(mut self, steps: impl Into<Lengths>) -> Self {
        self.spec.lengths = self.spec.lengths.and(steps);
        self
    }

    /// Keeps the paths with this many cells, which is one more than their [`steps`](Self::steps).
    /// A cycle has as many cells as steps, and a family one more for each of its paths.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// assert_eq!(Grid::open(2, 2).paths(Orthogonal).cells(2).count_as::<u32>()?, 8);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cells(mut self, cells: impl Into<Lengths>) -> Self {
        self.spec.cells = self.spec.cells.and(cells);
        self
    }

    /// Keeps the paths that visit no cell twice. Diagonal steps may still cross.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(3, 3);
    /// let paths = board.paths(Orthogonal).corner_to_corner();
    /// assert_eq!(paths.self_avoiding().count_as::<u32>()?, 12);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn self_avoiding(mut self) -> Self {
        self.spec.revisits = self.spec.revisits.max(Revisits::SelfAvoiding);
        self
    }

    /// Keeps the self-avoiding paths that never touch themselves: no two of their cells are one move apart,
    /// unless one of their steps joins them. That holds across a family or a set of loops too.
    ///
    /// Cells are one move apart even if a rule on steps, or a closed edge, forbids that move.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let snakes = Grid::open(5, 5).paths(Orthogonal).corner_to_corner().induced().count()?;
    /// assert_eq!(snakes, 92u32.into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn induced(mut self) -> Self {
        self.spec.is_induced = true;
        self.self_avoiding()
    }

    /// Keeps the paths that use no edge twice, either way. Cells may repeat, and the paths are finitely many
    /// with no bound on the length.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// assert_eq!(Grid::open(4, 4).paths(Orthogonal).corner_to_corner().trails().count_as::<u32>()?, 800);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn trails(mut self) -> Self {
        self.spec.revisits = self.spec.revisits.max(Revisits::Trail);
        self
    }

    /// Keeps the paths that visit every passable cell once.
    ///
    /// ```
    /// use gridpaths::{Grid, Knight};
    ///
    /// assert_eq!(Grid::open(5, 5).paths(Knight).hamiltonian().count_as::<u32>()?, 1728);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn hamiltonian(mut self) -> Self {
        self.spec.revisits = Revisits::Hamiltonian;
        self
    }

    /// Asks for closed self-avoiding tours of three or more cells, in place of paths.
    ///
    /// Each counts once, whatever its first cell and direction. It is listed from its least cell
    /// towards the lesser neighbour.
    ///
    /// It is an error if a step is one-way, or if a cost, a weight or a test differs between the two
    /// ways round a cycle of the board: those need [`directed_cycles`](Self::directed_cycles). Cycles are an
    /// error too with a start, end, waypoint, word, pattern, automaton, given direction, cell at a step,
    /// family or distinct words.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(4, 4);
    /// assert_eq!(board.paths(Orthogonal).cycles().count_as::<u32>()?, 213);
    /// assert_eq!(board.paths(Orthogonal).cycles().hamiltonian().count_as::<u32>()?, 6);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn cycles(mut self) -> Self {
        self.spec.is_closed = true;
        self.spec.rules.edit(|quotas: &mut Quotas| quotas.is_closed = true);
        self.self_avoiding()
    }

    /// Asks for [`cycles`](Self::cycles), and counts each way round apart. So steps may be one-way, and
    /// costs, weights and tests may depend on the direction. A cycle is listed from its least cell.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal, RightDown};
    ///
    /// assert_eq!(Grid::open(4, 4).paths(Orthogonal).directed_cycles().count_as::<u32>()?, 2 * 213);
    /// let tours = Grid::open(3, 3).paths(RightDown).wrapping().directed_cycles().hamiltonian().count()?;
    /// assert_eq!(tours, 6u32.into());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn directed_cycles(mut self) -> Self {
        self.spec.is_directed = true;
        self.cycles()
    }

    /// Asks for sets of [`cycles`](Self::cycles) that share no cell, whose number is a `u64` or lies in a
    /// range. If that holds 0, the empty set is one of them.
    ///
    /// Lengths, turns, costs and quotas are totals over the set, and [`hamiltonian`](Self::hamiltonian)
    /// makes it cover the board. A set is listed as its loops in the order of their least cells, each of
    /// which ends on its first cell again. With [`path_if`](Self::path_if) it is an error.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(4, 4);
    /// let two_factors = board.paths(Orthogonal).loops(1..).hamiltonian();
    /// assert_eq!(two_factors.count_as::<u32>()?, 18);
    /// let squares = two_factors.loops(4).any_path()?.unwrap();
    /// assert_eq!(squares[..6], [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0), (0, 2)]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn loops(mut self, loops: impl Into<Lengths>) -> Self {
        self.spec.loops = Some(self.spec.loops.unwrap_or(Lengths::ANY).and(loops));
        self.cycles()
    }

    /// Joins opposite edges, so that the board is a torus.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// assert_eq!(Grid::open(5, 5).paths(King).wrapping().steps(1).count_as::<u32>()?, 25 * 8);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn wrapping(self) -> Self {
        self.wrapping_rows().wrapping_cols()
    }

    /// Joins the last row to the first, so that the board is a cylinder.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(5, 5);
    /// assert_eq!(board.paths(Orthogonal).wrapping_rows().start((0, 2)).steps(1).count_as::<u32>()?, 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn wrapping_rows(mut self) -> Self {
        self.spec.terrain.wraps[0] = true;
        self
    }

    /// Joins the last column to the first, so that the board is a cylinder.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(5, 5);
    /// assert_eq!(board.paths(Orthogonal).wrapping_cols().start((0, 0)).steps(1).count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn wrapping_cols(mut self) -> Self {
        self.spec.terrain.wraps[1] = true;
        self
    }

    /// Asks for families of paths, in place of paths: one from the first cell of each pair to its
    /// second, with no cell used twice. Pairs from all calls add up.
    ///
    /// A pair of one cell twice is a path of 0 steps. Lengths, turns, costs and quotas are totals over
    /// the family, and [`hamiltonian`](Self::hamiltonian) makes it cover the board. A family is listed
    /// as its paths one after another. With starts, ends, waypoints, cycles, or a rule that reads one
    /// path from its beginning, a family is an error.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let board = Grid::open(2, 3);
    /// let flow = board.paths(Orthogonal).joining([((0, 0), (1, 0)), ((0, 2), (1, 2))]);
    /// assert_eq!(flow.count_as::<u32>()?, 3);
    /// assert_eq!(flow.hamiltonian().count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn joining(
        mut self,
        pairs: impl IntoIterator<Item = (impl Into<Pos>, impl Into<Pos>)>,
    ) -> Self {
        let pairs = pairs.into_iter().map(|(start, end)| (start.into(), end.into()));
        self.spec.rules.edit(|family: &mut Family| family.extend(pairs));
        self.self_avoiding()
    }

    /// Counts the different sequences of values that the paths spell, in place of the paths.
    ///
    /// Totals and counts by length apply. Answers about single paths or cells are an error;
    /// [`words`](Self::words) lists the words.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let letters: Grid<char> = "ab\nba".parse()?;
    /// assert_eq!(letters.paths(Orthogonal).cells(3).distinct_words().count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distinct_words(mut self) -> Self
    where
        T: Eq + Hash,
    {
        let grid = self.grid;
        self.spec.alphabet = Some(Arc::new(move || {
            let mut letters = Interner::new();
            Box::new(move |pos| Ok(letters.intern(&grid[pos])?.0))
        }));
        self
    }
}

/// # How to work
impl<'a, T: Sync> Query<'a, T> {
    /// Sets the [`Limits`] on memory, time and threads.
    ///
    /// ```
    /// use gridpaths::{ErrorKind, Grid, King, Limits};
    ///
    /// let board = Grid::open(1000, 1000);
    /// let walks = board.paths(King).steps(1000).limits(Limits::new().memory(1 << 20));
    /// assert_eq!(walks.count().unwrap_err().kind(), ErrorKind::Memory);
    /// ```
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Forces the [counter](crate::manual::counters) with this name. If it declines, that is an error.
    ///
    /// A counter that splits the problem has the planner choose for each part. None runs if it is plain
    /// that no path fits.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // A second opinion, by a method that shares no reasoning with the first.
    /// let board = Grid::open(5, 5);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.clone().using("ranked-frontier").count()?, paths.using("enumerate").count()?);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn using(mut self, counter: &str) -> Self {
        self.planner.forced = Some(counter.to_owned());
        self
    }

    /// Lets the planner choose your own [`Counter`] too. That trait has an example.
    pub fn with_counter(mut self, counter: impl Counter + 'a) -> Self {
        self.planner.added.push(Arc::new(counter));
        self
    }

    /// Says which counter [`count`](Self::count) would use, and why the others would not.
    ///
    /// # Errors
    /// If the query is wrong, infinitely many paths fit, or planning itself reaches a limit.
    ///
    /// ```
    /// use gridpaths::{Decline, Grid, King};
    ///
    /// let letters: Grid<char> = "COMBINATORICS\n".repeat(13).parse()?;
    /// let plan = letters.paths(King).spelling("COMBINATORICS").self_avoiding().explain()?;
    /// println!("{plan}");
    /// assert_eq!(plan.chosen(), Some("layered"));
    /// assert!(matches!(plan.decline("closed-form"), Some(Decline::Feature(_))));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn explain(&self) -> Result<Plan> {
        self.explain_for(Answer::Total, None)
    }

    /// Says which counter [`count_mod`](Self::count_mod) would use.
    ///
    /// # Errors
    /// As [`explain`](Self::explain), or if the modulus is 0.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let plan = Grid::open(8, 8).paths(King).steps(1 << 60).explain_mod(1_000_000_007)?;
    /// assert_eq!(plan.chosen(), Some("recurrence"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn explain_mod(&self, modulus: u64) -> Result<Plan> {
        self.explain_for(Answer::Total, Some(modulus))
    }

    /// Says which counter would give any kind of answer, exactly or by a modulus. Weights are taken
    /// to commute.
    ///
    /// # Errors
    /// As [`explain_mod`](Self::explain_mod), or if the answer has no meaning for this query.
    ///
    /// ```
    /// use gridpaths::{Answer, Grid, Orthogonal};
    ///
    /// let board = Grid::open(9, 9);
    /// let paths = board.paths(Orthogonal).corner_to_corner().self_avoiding();
    /// assert_eq!(paths.explain()?.chosen(), Some("ranked-frontier"));
    /// assert_eq!(paths.explain_for(Answer::ByLength, None)?.chosen(), Some("hashed-frontier"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn explain_for(&self, answer: Answer, modulus: Option<u64>) -> Result<Plan> {
        self.prepared(answer, modulus, |problem, context| self.planner.explain(&problem, &context))
    }

    /// What `read` gets from the job that the planner starts for a kind of answer.
    fn ask<R>(
        &self,
        answer: Answer,
        modulus: Option<u64>,
        read: impl FnMut(&mut dyn Job<'a>) -> Result<R>,
    ) -> Result<R> {
        self.prepared(answer, modulus, |problem, context| {
            self.planner.answer(&problem, &context, read)
        })
    }

    /// Starts the clock, and gives `work` the problem for a kind of answer.
    fn prepared<R>(
        &self,
        answer: Answer,
        modulus: Option<u64>,
        work: impl FnOnce(Problem<'a>, Context<'_>) -> Result<R>,
    ) -> Result<R> {
        Budget::new(&self.limits)?.run(|| {
            let (problem, context) = prepare(&self.spec, &self.planner, answer, modulus)?;
            work(problem, context)
        })
    }
}

/// Checks a query, and words it for a kind of answer.
fn prepare<'a, 'c>(
    spec: &Spec<'a>,
    planner: &'c Planner<'_>,
    answer: Answer,
    modulus: Option<u64>,
) -> Result<(Problem<'a>, Context<'c>)> {
    spec.check()?;
    planner.check()?;
    if modulus == Some(0) {
        return Err(Error::ZeroModulus);
    }
    if matches!(answer, Answer::Optimum | Answer::OptimaByEnd) && spec.objectives.is_empty() {
        return Err(Error::NoObjective);
    }
    spec.forbid(answer.name(), answer.conflicts())?;

    let (stated, mut spec, mut context) =
        (spec, spec.clone(), Context::new(modulus, answer.source(), planner));
    spec.per_end = matches!(answer, Answer::OptimaByEnd | Answer::Distances);
    spec.per_width = answer == Answer::ByWidth;
    if matches!(answer, Answer::Optimum | Answer::Distances) {
        spec.add_objective(Objective::SHORTEST);
        spec.objectives.truncate(1);
    } else if answer == Answer::UpTo {
        context = context.up_to(2);
    } else if answer == Answer::AnyPath {
        context = context.with_cap(Some(1));
    }
    let mut problem = Problem::new(spec);
    // Of walks, a shortest is the quickest to find, unless a sweep finds a best one.
    let is_swept = problem.is_acyclic() && problem.has_any(Features::OBJECTIVES);
    if answer == Answer::AnyPath && stated.revisits == Revisits::Allowed && !is_swept {
        problem = problem.with(|spec| spec.add_objective(Objective::SHORTEST));
    }
    Ok((
        if answer == Answer::ByWidth { problem.with_edge_cells_listed()? } else { problem },
        context,
    ))
}

impl<T> Clone for Query<'_, T> {
    fn clone(&self) -> Self {
        Self {
            grid: self.grid,
            spec: self.spec.clone(),
            planner: self.planner.clone(),
            limits: self.limits.clone(),
        }
    }
}

impl<T> fmt::Debug for Query<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.describe(f.debug_struct("Query"))
    }
}
