//! Why a counter may decline.

use std::fmt;

use crate::answer::Answer;
use crate::feature::Feature;

/// Why a counter does not take a problem.
///
/// The variant says what stands in the way. Its text, if any, completes the sentence
/// "the counter needs …" and is for people: it may change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Decline {
    /// It does not understand a feature of the problem.
    #[error("does not handle {0}")]
    Feature(Feature),
    /// It does not give this kind of answer.
    #[error("does not give {0}")]
    Answer(Answer),
    /// It works only with this feature, which the problem lacks.
    #[error("needs {0}")]
    Missing(Feature),
    /// It cannot rule out that a path visits a cell twice.
    #[error("cannot rule out a second visit to a cell")]
    Revisits,
    /// The moves do not suit it.
    #[error("needs {0}")]
    Moves(&'static str),
    /// The starts or ends do not suit it.
    #[error("needs {0}")]
    Ends(&'static str),
    /// The lengths do not suit it.
    #[error("needs {0}")]
    Length(&'static str),
    /// The board's size or shape does not suit it.
    #[error("needs {0}")]
    Board(&'static str),
    /// The modulus, or the lack of one, does not suit it. This is for a counter of your own: the
    /// built-in ones take any.
    #[error("needs {0}")]
    Modulus(&'static str),
    /// It meets a path's steps out of order, and the weights are not known to commute.
    #[error("needs weights that commute; if these do, use `weighted_sum_commutative`")]
    WeightOrder,
    /// It has used up the time that the planner allowed it, before another counter is tried. The planner never
    /// passes this on. A counter that gets it from [`Context`](crate::Context) should return it.
    #[error("has done the work that it was allowed")]
    Spent,
}

impl Decline {
    /// How a loop ends if a sum of costs may not fit its words.
    pub(crate) const TOO_COSTLY: Self = Self::Board("smaller costs");
    /// A frontier's states would have to hold more than they can.
    pub(crate) const TOO_WIDE: Self = Self::Board("a narrower board, or fewer rules across it");
    pub(crate) const TOO_MANY_LEGS: Self = Self::Board("fewer waypoints or pairs");
    /// A graph has grown past the size that its maker allowed.
    pub(crate) const TOO_MANY_NODES: Self = Self::Board("a smaller graph of cells and states");
}

/// Displays each counter's reason to decline.
pub(super) struct Reasons<'a>(pub(super) &'a [(String, Decline)]);

impl fmt::Display for Reasons<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, reason)| write!(f, "; `{name}` {reason}"))
    }
}
