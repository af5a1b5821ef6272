//! What the entries of a stencil's layer stand for, and what stepping them costs.

use crate::answer::Answer;
use crate::counter::{Context, Estimate};
use crate::error::Result;
use crate::feature::set_of;
use crate::geometry::Pos;
use crate::graph::Graph;
use crate::kernels::{LaneKind, Stencil};
use crate::limits::Buffer;
use crate::problem::Problem;

/// More terms in a sum would overflow a digit in one step.
pub(super) const MOST_TERMS: usize = 1 << 15;

pub(super) trait Arrangement {
    /// The stencil of a step along the moves, or of one against them.
    fn stencil(&self, backward: bool) -> Result<Stencil>;

    /// Flags the entries of a kind, but for those whose flags `retain` clears in a run of cells.
    fn flags(&self, kind: Kind, retain: &dyn Fn(Pos, &mut [bool])) -> Result<Buffer<i8>>;

    /// Shows `visit` the cell and the number of each entry of a kind.
    fn each(&self, kind: Kind, visit: &mut dyn FnMut(Pos, usize) -> Result<()>) -> Result<()>;

    /// The graph and the entry of each node, if there is a graph.
    fn nodes(&self) -> Option<(&Graph, &[u32])> {
        None
    }
}

/// A set of entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Those on which a walk can be.
    Open,
    Starts,
    Ends,
}

/// The size of a stencil.
pub(super) struct Load {
    pub(super) entries: f64,
    /// The entries on which a walk can be.
    pub(super) open: f64,
    /// The terms that a step adds in vectors. One with a gate counts twice.
    pub(super) terms: f64,
    pub(super) singles: f64,
    /// The mean number of steps from an entry.
    pub(super) degree: f64,
    /// The nanoseconds and the bytes that the stencil and its flags take.
    pub(super) setup: (f64, f64),
    /// The nanoseconds that it takes, at each step, to flag the entries that have the words' letters.
    pub(super) letters: f64,
}

impl Load {
    pub(super) fn estimate(
        self,
        problem: &Problem<'_>,
        steps: u64,
        context: &Context<'_>,
    ) -> Estimate {
        let (Self { entries, open, terms, singles, degree, setup, letters }, steps) =
            (self, steps as f64);
        let planes = 1.0 + steps * degree.max(1.0).log2() / 48.0;
        // Obstacles may keep the counts far smaller, so then their growth is watched, not predicted.
        let is_open = problem.has_only(set_of!(Length, Starts, Ends, Wrap, Cylinder))
            && !problem.is_acyclic();
        // The nanoseconds for a term in a vector, the mean number of planes, and an entry's bytes.
        let (each, depth, bytes) = match (context.answer(), LaneKind::of(context.modulus())) {
            (Answer::Weights | Answer::WeightsByEnd, _) => (0.3, 1.0, 8.0),
            (_, LaneKind::Narrow(_)) => (0.04, 1.0, 4.0),
            (_, LaneKind::Wide(_)) => (0.1, 1.0, 8.0),
            (_, LaneKind::Exact) => {
                (0.07, (1.0 + planes) / 2.0, if is_open { 8.0 * planes } else { 8.0 })
            }
        };
        let step = 30.0 + depth * (each * (entries + terms) + singles) + letters;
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
        Estimate::new(1000.0 + setup.0 + steps * step)
            .with_memory(entries * layers * bytes + setup.1)
    }
}
