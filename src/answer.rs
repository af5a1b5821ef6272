//! The kinds of answer, and what is known of each.

use std::fmt;

use crate::feature::{Features, set_of};

/// A kind of answer. [`Query::explain_for`](crate::Query::explain_for) shows the plan for one.
///
/// A [`Counter`](crate::Counter) of your own is asked only for `Total`, `ByLength`, `ByEnd` and
/// `Visits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// The number of paths.
    Total,
    /// The number of paths of each length.
    ByLength,
    /// The number of paths that end on each cell.
    ByEnd,
    /// The number of visits to each cell.
    Visits,
    /// The paths, or their words, one after another.
    Paths,
    /// The paths by their numbers.
    Numbered,
    /// Uniformly random paths.
    Samples,
    /// The sum of the paths' weights.
    Weights,
    /// The sum of the weights of the paths that end on each cell.
    WeightsByEnd,
    /// The lesser of the number of paths and a bound. `explain_for` takes the bound to be 2.
    UpTo,
    /// Any one path.
    AnyPath,
    /// The steps, cost or score of the best paths.
    Optimum,
    /// For each cell, the optimum of the paths that end there, and how many reach it.
    OptimaByEnd,
    /// The number of paths by the last state of an automaton.
    ByState,
    /// How often each step is taken.
    StepUses,
    /// The number of paths on the board's first columns, for each number of those.
    ByWidth,
    /// The generating function of the counts by length.
    GeneratingFunction,
    /// For each cell, the optimum of the paths that end there.
    Distances,
    /// Which edges every path uses, and which some do.
    Edges,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Answer {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Total => "totals",
            Self::ByLength => "counts by length",
            Self::ByEnd => "counts by end",
            Self::Visits => "visits",
            Self::Paths => "lists of paths",
            Self::Numbered => "numbered paths",
            Self::Samples => "random paths",
            Self::Weights => "weights",
            Self::WeightsByEnd => "weights by end",
            Self::UpTo => "counts up to a bound",
            Self::AnyPath => "single paths",
            Self::Optimum => "optima",
            Self::OptimaByEnd => "optima by end",
            Self::ByState => "counts by state",
            Self::StepUses => "uses of steps",
            Self::ByWidth => "counts by width",
            Self::GeneratingFunction => "generating functions",
            Self::Distances => "distances",
            Self::Edges => "edges",
        }
    }

    /// The answer that counters are asked for in its place, and from which it is derived.
    pub(crate) fn source(self) -> Self {
        use Answer::*;
        match self {
            UpTo => Total,
            Total | ByLength | ByEnd | Visits | Paths | Numbered | Samples | Weights
            | WeightsByEnd | AnyPath | Optimum | OptimaByEnd | ByState | StepUses | ByWidth
            | GeneratingFunction | Distances | Edges => self,
        }
    }

    /// Whether it has a meaning even if infinitely many paths fit.
    pub(crate) fn allows_infinite(self) -> bool {
        matches!(self, Self::Optimum | Self::Distances | Self::Edges | Self::GeneratingFunction)
    }

    /// The features beside which it has no meaning.
    pub(crate) fn conflicts(self) -> Features {
        use Answer::*;
        match self {
            Total | ByLength | UpTo | Optimum | Paths | ByWidth | GeneratingFunction => set_of!(),
            ByEnd | OptimaByEnd | Distances | WeightsByEnd | ByState => {
                set_of!(DistinctWords, Cycles, Family)
            }
            Visits | StepUses | Numbered | AnyPath | Samples | Weights | Edges => {
                set_of!(DistinctWords)
            }
        }
    }
}
