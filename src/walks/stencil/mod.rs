//! Walks of bounded length, where every step is one vector stencil over a layer of entries.
//!
//! An [`Arrangement`] says what each entry stands for. With plain offsets the entries are the
//! [window's cells](plain), and no graph is built. Under any other rule they are the nodes of a
//! graph, [in strips](strips).
//!
//! For a range of lengths, the starts are fed in again at each of the first `max - min` steps. The
//! last layer then holds the walks of all those lengths together.

mod plain;
mod run;
mod strips;

use num_traits::{One, Zero};

use self::run::StencilPass;
use self::strips::Strips;
use super::layout::Layout;
use crate::analysis::{cell_graph, walks};
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::graph::{Graph, Walks};
use crate::kernels::{self, Digits, LaneKind, Stencil};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::numbers::Numbers;
use crate::problem::Problem;
use crate::transfer::Weighted;

/// More terms in a sum would overflow a digit in one step.
const MOST_TERMS: usize = 1 << 15;

/// What the entries of a layer stand for.
trait Arrangement {
    fn load(&self) -> Result<Load>;

    /// The stencil of a step along the moves, or of one against them.
    fn stencil(&self, backward: bool) -> Result<Stencil>;

    /// Flags the entries of a kind. With a letter, only those that hold it in every word.
    fn flags(&self, kind: Kind, letter: Option<u64>) -> Result<Buffer<i8>>;

    /// Shows `visit` the entries of a kind.
    fn each(&self, kind: Kind, visit: Visit<'_>) -> Result<()>;

    /// The graph and the entry of each node, if there is a graph.
    fn nodes(&self) -> Option<(&Graph, &[u32])> {
        None
    }
}

/// Takes an entry and its cell.
type Visit<'v> = &'v mut dyn FnMut(usize, Pos) -> Result<()>;

/// A set of entries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Those on which a walk can be.
    Open,
    Starts,
    Ends,
}

/// The size of a stencil, for estimates.
struct Load {
    entries: f64,
    /// The entries on which a walk can be.
    open: f64,
    /// The terms that a step adds in vectors. One with a gate counts twice.
    terms: f64,
    singles: f64,
    /// The mean number of steps from an entry.
    degree: f64,
    /// The nanoseconds and the bytes that the stencil and its flags take.
    setup: (f64, f64),
    /// The nanoseconds that it takes to flag the entries with one letter of a word.
    letter: f64,
}

pub(crate) struct Stenciled<'p, 'a> {
    problem: &'p Problem<'a>,
    entries: Box<dyn Arrangement + 'p>,
    /// They have a maximum.
    lengths: Lengths,
    /// Whether the letter of each step must be looked at, as the stencil does not know the words.
    spells: bool,
}

impl<'p, 'a> Stenciled<'p, 'a> {
    /// What [`plain`](Self::plain) honours.
    pub(crate) const FEATURES: Features = set_of!(Length, StepRule, Word; Features::CELLS);

    /// What [`on_graph`](Self::on_graph) honours.
    pub(crate) const GRAPH_FEATURES: Features = set_of!(Length; Features::STEPS, Features::RULES);

    /// The stencil on the window's cells, if the moves are plain offsets.
    pub(crate) fn plain(problem: &'p Problem<'a>) -> Option<Self> {
        let lengths = problem.lengths();
        let suits =
            problem.has_only(Self::FEATURES) && lengths.max().is_some() && !lengths.is_empty();
        let layout = suits.then(|| Layout::of(problem))??;
        let spells = problem.has(Feature::Word);
        (layout.offsets.len() <= MOST_TERMS).then(|| Self {
            problem,
            entries: Box::new(layout),
            lengths,
            spells,
        })
    }

    /// The stencil on the nodes of the problem's graph. It declines where that is of no use.
    pub(crate) fn on_graph(problem: &'p Problem<'a>, context: &Context<'_>) -> Result<Self> {
        const ONE_PASS: Decline = Decline::Length("lengths that take more than one pass");
        /// Laying the nodes out costs as much as so many steps on the graph itself.
        const FEWEST_STEPS: u64 = 6;
        let answer = context.answer();
        problem.require_only(Self::GRAPH_FEATURES)?;
        if problem.lengths().max().is_none() && answer != Answer::ByLength {
            return Err(ONE_PASS.into());
        }
        // A word's state is the number of steps, so it needs no nodes of its own.
        let spells = problem.has(Feature::Word)
            && problem.has_only(set_of!(Length, Word; Features::STEPS))
            && !matches!(answer, Answer::Weights | Answer::WeightsByEnd);
        if !spells && problem.lengths().limit() < FEWEST_STEPS {
            return Err(Decline::Length("more steps").into());
        }
        let (graph, lengths): (&Graph, _) = match spells {
            true => (cell_graph(problem)?, problem.lengths()),
            false => match walks(problem)? {
                walks if walks.all_fit() && answer != Answer::ByLength => {
                    return Err(ONE_PASS.into());
                }
                walks => (walks.graph(), walks.lengths()),
            },
        };
        if graph.is_empty() || lengths.is_empty() || lengths.max().is_none() {
            return Err(ONE_PASS.into());
        }
        let entries = Box::new(Strips::of(problem, graph)?);
        Ok(Self { problem, entries, lengths, spells })
    }

    pub(crate) fn estimate(&self, context: &Context<'_>) -> Result<Estimate> {
        let (problem, steps) = (self.problem, self.lengths.limit() as f64);
        let Load { entries, open, terms, singles, degree, setup, letter } = self.entries.load()?;
        let planes = 1.0 + steps * degree.max(1.0).log2() / 48.0;
        // Obstacles may keep the counts far smaller, so then their growth is watched, not predicted.
        let is_open = problem.has_only(set_of!(Length, Starts, Ends, Wrap, Cylinder))
            && !problem.is_acyclic();
        // The nanoseconds for a term in a vector, the mean number of planes, and an entry's bytes.
        let (each, depth, bytes) = match (context.answer(), LaneKind::of(context.modulus())) {
            (Answer::Weights | Answer::WeightsByEnd, _) => (0.3, 1.0, 8.0),
            (_, LaneKind::Narrow(_)) => (0.04, 1.0, 4.0),
            (_, LaneKind::Wide(_)) => (0.2, 1.0, 8.0),
            (_, LaneKind::Exact) => {
                (0.07, (1.0 + planes) / 2.0, 8.0 * if is_open { planes } else { 1.0 })
            }
        };
        let letters = if self.spells {
            problem.spec().rules.iter().filter(|rule| rule.feature() == Feature::Word).count()
                as f64
        } else {
            0.0
        };
        let step = 30.0 + depth * (each * (entries + terms) + 2.0 * singles) + letters * letter;
        // Layers are read out of their planes for products of long numbers, and for single steps.
        let (reading, product) = (entries + open * (10.0 + 6.0 * depth), 4.0 + depth * depth / 2.0);
        let rewound = 4.0 + 2.0 * steps.sqrt();
        let (step, layers) = match context.answer() {
            Answer::Visits if context.modulus().is_some() => (4.5 * step, rewound),
            Answer::Visits => (4.0 * step + reading + open * product, rewound),
            Answer::StepUses => (4.0 * step + reading + open * degree * product, rewound),
            Answer::ByLength => (200.0 + 2.0 * step, 2.0),
            _ => (step, 2.0),
        };
        let method = match self.entries.nodes() {
            Some(_) => "a vector stencil on a graph",
            None => "a vector stencil",
        };
        Ok(Estimate::new(1000.0 + setup.0 + steps * step)
            .with_memory(entries * layers * bytes + setup.1)
            .with_method(method))
    }

    /// Any answer but weights.
    pub(crate) fn solve<'s>(&self, context: &Context<'_>) -> Result<Solution<'s>> {
        self.solve_for(context.answer(), self.lengths, context)
    }

    /// The walks of each of `lengths`, which need not be the problem's. Residues are not reduced.
    pub(super) fn by_length(
        &self,
        lengths: Lengths,
        context: &Context<'_>,
    ) -> Result<Numbers<u64>> {
        match self.solve_for(Answer::ByLength, lengths, context)? {
            Solution::Table(counts) => Ok(counts),
            _ => unreachable!(),
        }
    }

    fn solve_for<'s>(
        &self,
        answer: Answer,
        lengths: Lengths,
        context: &Context<'_>,
    ) -> Result<Solution<'s>> {
        /// Residues have a quicker way to visits.
        macro_rules! by_residues {
            ($lanes:expr) => {
                match StencilPass::new(self, $lanes, lengths, context)? {
                    run if answer == Answer::Visits => run.residue_visits().map(Solution::Cells),
                    run => run.solve(answer),
                }
            };
        }
        match LaneKind::of(context.modulus()) {
            LaneKind::Narrow(lanes) => by_residues!(lanes),
            LaneKind::Wide(lanes) => by_residues!(lanes),
            LaneKind::Exact => StencilPass::new(self, Digits, lengths, context)?.solve(answer),
        }
    }
}

/// Shows `note` the sum of the weights of the walks to each end node, with its cell. `weight` is
/// asked once for each step of the graph, in their order.
pub(crate) fn weigh_on_vectors<W: Zero + One + Clone>(
    problem: &Problem<'_>,
    walks: &Walks,
    mut weight: impl FnMut(Pos, Pos) -> Result<W>,
    mut note: impl FnMut(Pos, W),
) -> Result<()> {
    let (graph, lengths) = (walks.graph(), walks.lengths());
    let strips = Strips::of(problem, graph)?;
    let (stencil, gates) = strips.gated(false, Strips::WEIGHTED_LANES)?;
    let mut weights = Buffer::filled(stencil.gates.len(), W::zero())?;
    for ((from, to), &gate) in graph.steps().pairs().zip(gates.iter()) {
        weights[gate as usize] = weight(graph.pos(from), graph.pos(to))?;
    }
    let (starts, most) = (strips.flags(Kind::Starts, None)?, lengths.limit());
    let sums = kernels::weigh(&stencil, &weights, &starts, most, most - lengths.min())?;
    strips.each(Kind::Ends, &mut |entry, pos| {
        note(pos, sums[entry].clone());
        tick(Weighted::<W>::WORK)
    })
}
