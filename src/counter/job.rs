//! A counter's work on one problem, and what can be read from it.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::answer::Answer;
use crate::error::{Decline, Result};
use crate::generating_function::GeneratingFunction;
use crate::geometry::Pos;
use crate::graph::Walks;
use crate::limits::{self, Buffer};
use crate::mark::Edge;
use crate::numbers::{Counts, Numbers, Random};
use crate::problem::Window;
use crate::transfer::{Diagram, System};
use crate::values::Values;

/// The work on one problem, for one [`Context`](crate::Context).
///
/// There is a method for each answer, which has that answer's type. A job implements those that its
/// counter gives, and the rest decline or are derived. Counts need not be reduced by the modulus.
pub(crate) trait Job<'a> {
    /// Whether a call that ran out of its allowance goes on where it stopped, when it is made again.
    /// The planner then keeps the job while a rival has its turn. Otherwise it starts a new one.
    fn keeps_progress(&self) -> bool {
        false
    }

    /// For a job that keeps its progress, a new [priority](super::Estimate::with_priority) from what it has seen.
    fn priority(&self) -> Option<f64> {
        None
    }

    /// If the context has a cap, any number from there up stands for a greater count.
    fn count(&mut self) -> Result<BigUint> {
        Err(Decline::Answer(Answer::Total).into())
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        Err(Decline::Answer(Answer::ByLength).into())
    }

    fn by_width(&mut self) -> Result<Numbers<u64>> {
        Err(Decline::Answer(Answer::ByWidth).into())
    }

    /// By the number of the [key](crate::rules::Dfa::key) of the last state.
    fn by_state(&mut self) -> Result<Numbers<u64>> {
        Err(Decline::Answer(Answer::ByState).into())
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        Err(Decline::Answer(Answer::ByEnd).into())
    }

    /// For counts by end or visits: the counts of a window's first cells, row by row, if it has them so.
    fn by_cell(&mut self) -> Result<Option<(Counts, Window)>> {
        Ok(None)
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        Err(Decline::Answer(Answer::Visits).into())
    }

    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        Err(Decline::Answer(Answer::StepUses).into())
    }

    fn edges(&mut self) -> Result<EdgeList> {
        Err(Decline::Answer(Answer::Edges).into())
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        Err(Decline::Answer(Answer::Optimum).into())
    }

    /// The counts by end, each keyed by the optimum there too.
    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, i128)>> {
        Err(Decline::Answer(Answer::OptimaByEnd).into())
    }

    /// Shows `note` each cell on which a path ends, with the optimum there. If it shows a cell again, the
    /// first sum stands.
    fn distances(&mut self, _note: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        Err(Decline::Answer(Answer::Distances).into())
    }

    /// Sums up the paths in values of the caller's, if it can. The key of a total is 0, or by end the place of
    /// the cell in the window that it gives.
    fn sum_up(&mut self, _values: &mut dyn Values) -> Result<Option<Window>> {
        Ok(None)
    }

    /// By default the paths are finitely many, so that it is the polynomial of their counts by length.
    fn generating_function(&mut self) -> Result<GeneratingFunction> {
        let mut counts = self.by_length()?;
        GeneratingFunction::polynomial(counts.drain().map(|(steps, count)| (steps, count.into())))
    }

    /// The paths by number, in dictionary order unless only samples are wanted, which need this.
    /// A single number can also be looked up in the list.
    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        Ok(None)
    }

    /// The paths in dictionary order. By default, number by number.
    fn list(&mut self) -> Result<Box<dyn Listing + 'a>> {
        let numbering = self.numbering()?.ok_or(Decline::Answer(Answer::Paths))?;
        Ok(Box::new(ByNumber { numbering, next: BigUint::ZERO, path: Vec::new() }))
    }

    /// By default, the first of the list.
    fn any_path(&mut self) -> Result<Option<Vec<Pos>>> {
        self.list()?.nth(&BigUint::ZERO)
    }

    /// What the caller needs to sum weights of its own type. By default, the list.
    fn weighable(&mut self) -> Result<Weighable<'a>> {
        self.list().map(Weighable::Paths)
    }
}

/// The edges that some path uses, in order, each with whether every path does.
pub(crate) type EdgeList = Buffer<(Edge, bool)>;

/// The paths of a problem, in a form over which any number type can be summed.
pub(crate) enum Weighable<'a> {
    Paths(Box<dyn Listing + 'a>),
    Transfer(Box<dyn Transfer + 'a>),
    /// To be stepped as a stencil.
    Walks(Arc<Walks>),
}

/// Goes through paths, one after another.
pub(crate) trait Listing: Send {
    /// Moves on to the next path, and says whether there is one.
    fn advance(&mut self) -> Result<bool>;

    /// The cells of the current path.
    fn path(&self) -> &[Pos];
}

impl dyn Listing + '_ {
    /// The path that is so many after the next one.
    pub(crate) fn nth(&mut self, number: &BigUint) -> Result<Option<Vec<Pos>>> {
        // No search gets as far as the greatest `u128`.
        for _ in 0..=u128::try_from(number).unwrap_or(u128::MAX) {
            if !self.advance()? {
                return Ok(None);
            }
        }
        Ok(Some(self.path().to_vec()))
    }
}

/// Matches the numbers from 0 with the paths. Finding a number's path is called unranking.
pub(crate) trait Numbering: Send + Sync {
    /// The path with this number, if there are that many.
    fn path(&self, number: &BigUint) -> Result<Option<Vec<Pos>>>;

    /// A path, each as likely as any other, if there is one.
    #[cfg_attr(not(feature = "rand"), allow(dead_code))]
    fn sample(&self, random: Random<'_>) -> Result<Option<Vec<Pos>>>;
}

/// The order of a list. A prefix comes first, but last among sets of loops.
pub(crate) fn dictionary_order(one: &[Pos], other: &[Pos], are_loops: bool) -> Ordering {
    let (shared, by_length) = (one.len().min(other.len()), one.len().cmp(&other.len()));
    one[..shared].cmp(&other[..shared]).then(if are_loops {
        by_length.reverse()
    } else {
        by_length
    })
}

/// A system whose paths are a problem's, with what its arcs and ends mean on the grid.
pub(crate) trait Transfer {
    /// The system, before its first stage.
    fn system(&self) -> Result<Box<dyn System + '_>>;

    /// Shows `visit` the cells that each arc passes, in the order of the arcs' numbers. An arc that
    /// is no step has fewer than two.
    fn each_arc(&self, visit: &mut dyn FnMut(&[Pos]) -> Result<()>) -> Result<()>;

    /// The cell on which paths stop at a [place](crate::transfer::End::place), if the system knows it.
    fn last_cell(&self, _place: u32) -> Option<Pos> {
        None
    }

    /// The rank by the first objective, given the system's least cost.
    fn rank_of(&self, cost: i128) -> i128 {
        cost
    }

    /// All the paths, for the answers that need a backward pass.
    fn diagram(&self) -> Result<Diagram> {
        limits::stage(0.0, 0.5, || Diagram::of(&mut *self.system()?))
    }

    // These answers depend on what the system's states and ends stand for. See `Job`.

    fn by_end(&self, _modulus: Option<u64>) -> Result<Numbers<Pos>> {
        Err(Decline::Answer(Answer::ByEnd).into())
    }

    fn by_state(&self, _modulus: Option<u64>) -> Result<Numbers<u64>> {
        Err(Decline::Answer(Answer::ByState).into())
    }

    fn optima_by_end(&self, _modulus: Option<u64>) -> Result<Numbers<(Pos, i128)>> {
        Err(Decline::Answer(Answer::OptimaByEnd).into())
    }

    fn visits(&self, _modulus: Option<u64>) -> Result<Numbers<Pos>> {
        Err(Decline::Answer(Answer::Visits).into())
    }

    fn edges(&self) -> Result<EdgeList> {
        Err(Decline::Answer(Answer::Edges).into())
    }

    fn numbering(self: Box<Self>) -> Result<Box<dyn Numbering>> {
        Err(Decline::Answer(Answer::Numbered).into())
    }
}

struct ByNumber<'a> {
    numbering: Box<dyn Numbering + 'a>,
    next: BigUint,
    path: Vec<Pos>,
}

impl Listing for ByNumber<'_> {
    fn advance(&mut self) -> Result<bool> {
        limits::check()?;
        let Some(path) = self.numbering.path(&self.next)? else { return Ok(false) };
        self.next += 1u32;
        self.path = path;
        Ok(true)
    }

    fn path(&self) -> &[Pos] {
        &self.path
    }
}

/// The job for a problem that no path fits. It gives every answer.
pub(crate) struct NoPaths;

impl<'a> Job<'a> for NoPaths {
    fn count(&mut self) -> Result<BigUint> {
        Ok(BigUint::ZERO)
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        Ok(Numbers::new())
    }

    fn by_width(&mut self) -> Result<Numbers<u64>> {
        Ok(Numbers::new())
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        Ok(Numbers::new())
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        Ok(Numbers::new())
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        Ok(Numbers::new())
    }

    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        Ok(Numbers::new())
    }

    fn edges(&mut self) -> Result<EdgeList> {
        Ok(EdgeList::new())
    }

    fn optimum(&mut self) -> Result<Option<i128>> {
        Ok(None)
    }

    fn optima_by_end(&mut self) -> Result<Numbers<(Pos, i128)>> {
        Ok(Numbers::new())
    }

    fn distances(&mut self, _: &mut dyn FnMut(Pos, i128) -> Result<()>) -> Result<()> {
        Ok(())
    }

    fn numbering(&mut self) -> Result<Option<Box<dyn Numbering + 'a>>> {
        Ok(Some(Box::new(Self)))
    }
}

impl Numbering for NoPaths {
    fn path(&self, _: &BigUint) -> Result<Option<Vec<Pos>>> {
        Ok(None)
    }

    fn sample(&self, _: Random<'_>) -> Result<Option<Vec<Pos>>> {
        Ok(None)
    }
}
