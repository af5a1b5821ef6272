//! What can go wrong.

mod bytes;
mod decline;
mod text;

use std::fmt;
use std::time::Duration;

pub(crate) use bytes::Bytes;
pub use decline::Decline;
use decline::Reasons;
pub use text::TextFault;

use crate::feature::Feature;
use crate::geometry::{Offset, Pos};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. [`kind`](Self::kind) sorts the causes into a few groups.
///
/// ```
/// use gridpaths::{ErrorKind, Grid, RightDown};
///
/// let error = Grid::open(3, 4).paths(RightDown).end((3, 2)).count().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert!(error.to_string().starts_with("end (3, 2) is outside the 3×4 grid"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The grid has no rows or no columns.
    #[error("the grid has no cells")]
    EmptyGrid,

    /// The rows differ in length.
    #[error(
        "line {line} has {found} cells, but the usual row has {expected}{}",
        hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default()
    )]
    #[non_exhaustive]
    Ragged {
        /// The line of the text, or the number of the row, from 1.
        line: usize,
        /// The most common length of a row.
        expected: usize,
        /// The cells in this one.
        found: usize,
        /// A likely cause, or where in the line to look.
        hint: Option<String>,
    },

    /// A line keeps the text from being read as a grid.
    #[error("line {line}: {fault}")]
    #[non_exhaustive]
    Text {
        /// The line of the text, from 1.
        line: usize,
        /// What is wrong with it.
        fault: TextFault,
    },

    /// A flat list of cells does not fill the grid exactly.
    #[error("{found} cells do not make a {rows}×{cols} grid")]
    #[non_exhaustive]
    CellCount {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
        /// The cells given.
        found: usize,
    },

    /// Two grids that must be of one size are not.
    #[error("the counts are for a {}×{} grid, but this one is {}×{}", found.0, found.1, expected.0, expected.1)]
    #[non_exhaustive]
    SizeMismatch {
        /// The rows and columns of the grid.
        expected: (usize, usize),
        /// Those of the other.
        found: (usize, usize),
    },

    /// A cell's text is not a value of the grid's type.
    #[error("cannot read {text:?} (line {line}, cell {cell}): {reason}")]
    #[non_exhaustive]
    BadCell {
        /// The line of the text, from 1.
        line: usize,
        /// The cell's place in that line, from 1.
        cell: usize,
        /// What stands there.
        text: String,
        /// What the type's parser said, and the way out if there is one.
        reason: String,
    },

    /// Digits with no separator could be one number or several.
    #[error(
        "{text:?} (line {line}) could be one number or one for each digit; \
         use `Grid::parse_digits`, or `Grid::parse_columns` for one number a line"
    )]
    #[non_exhaustive]
    AmbiguousDigits {
        /// The line of the text, from 1.
        line: usize,
        /// What stands there.
        text: String,
    },

    /// A position lies outside the grid.
    #[error("{role} {pos} is outside the {rows}×{cols} grid; positions are (row, col) from 0")]
    #[non_exhaustive]
    OffGrid {
        /// What the position was given as, such as `"start"`.
        role: &'static str,
        /// The position.
        pos: Pos,
        /// The grid's rows.
        rows: usize,
        /// The grid's columns.
        cols: usize,
    },

    /// A modulus of 0.
    #[error("the modulus is 0; it must be at least 1")]
    ZeroModulus,

    /// The count cannot have all the given residues.
    #[error("{residue} modulo {modulus} does not fit the query and the residues before it")]
    #[non_exhaustive]
    Residues {
        /// The first residue that does not fit.
        residue: u64,
        /// Its modulus.
        modulus: u64,
    },

    /// The given residues leave more than one count possible.
    #[error(
        "the residues settle {known} bits, but the count may have {needed}; \
         give one for each of the query's `moduli`"
    )]
    #[non_exhaustive]
    TooFewResidues {
        /// The bits that the residues settle.
        known: u64,
        /// The bits that are sure to hold the count.
        needed: u64,
    },

    /// A regular expression does not compile.
    #[error("cannot use the pattern {pattern:?}: {reason}")]
    #[non_exhaustive]
    Pattern {
        /// The pattern.
        pattern: String,
        /// What is wrong with it.
        reason: String,
    },

    /// Something was asked for that has no meaning beside a feature of the query.
    #[error("{asked} have no meaning with {feature}")]
    #[non_exhaustive]
    Conflict {
        /// What was asked for, such as `"cycles"`.
        asked: &'static str,
        /// The feature that rules it out.
        feature: Feature,
    },

    /// Cycles were asked for, but a step cannot be taken backwards.
    #[error("cycles need steps that go both ways, but {from} to {to} is one-way")]
    #[non_exhaustive]
    OneWayStep {
        /// Where the step starts.
        from: Pos,
        /// Where it lands.
        to: Pos,
    },

    /// Cycles were asked for, but a cost, a weight or a test tells the two ways round one apart.
    #[error(
        "a cycle counts once for both ways round, but {rule} differs between {} and the way back; \
         make it the same both ways",
        Vec::from_iter(cells.iter().map(Pos::to_string)).join(" → ")
    )]
    #[non_exhaustive]
    OneWayCycle {
        /// What differs, such as `"the cost"`.
        rule: &'static str,
        /// The cycle, or the three cells of it at which the rule differs.
        cells: Vec<Pos>,
    },

    /// Cycles were to be weighed in a type whose products may depend on the order of their factors.
    #[error(
        "a cycle has no first step, so its weights must commute; \
         if those of `{weight}` do, use `weighted_sum_commutative`"
    )]
    #[non_exhaustive]
    CycleWeights {
        /// The type's name.
        weight: &'static str,
    },

    /// A rule needs the direction of a step that moves in several directions make.
    #[error(
        "a rule needs the direction of the step from {from} to {to}, but several moves make that step; \
         leave one of them out, or forbid it with `step_if`"
    )]
    #[non_exhaustive]
    AmbiguousDirection {
        /// Where the step starts.
        from: Pos,
        /// Where it lands.
        to: Pos,
    },

    /// A direction was given that no move has.
    #[error("no move has the direction {direction}; a direction is (rows down, columns right)")]
    #[non_exhaustive]
    NoSuchDirection {
        /// The direction.
        direction: Offset,
    },

    /// A quota names two cells that no move joins.
    #[error("a quota has an edge from {from} to {to}, but no move joins those cells")]
    #[non_exhaustive]
    NoSuchEdge {
        /// The lesser cell.
        from: Pos,
        /// The other.
        to: Pos,
    },

    /// Rows of hexagons are shifted in turn, so an odd number of them does not close up.
    #[error("hexagons can wrap only an even number of rows, and the grid has {rows}")]
    #[non_exhaustive]
    OddHexagonRows {
        /// The grid's rows.
        rows: usize,
    },

    /// Counts by width were asked for, and it is unclear whether a cell moves with the last column.
    #[error(
        "a test finds the {role} {pos} in the last column, and others elsewhere, so it may or may not \
         move with the width; give the cells as a list, and those in the last column will move"
    )]
    #[non_exhaustive]
    AmbiguousEdgeCell {
        /// `"start"` or `"end"`.
        role: &'static str,
        /// The cell in the last column.
        pos: Pos,
    },

    /// A path was asked for by a number below 0.
    #[error("the number of a path cannot be negative; the first is 0")]
    NegativeNumber,

    /// An optimum was asked for, but nothing says which paths are best.
    #[error("there is no optimum without `shortest`, `longest`, `cheapest` or `highest`")]
    NoObjective,

    /// No counter has the name that was forced.
    #[error("there is no counter named {name:?}; the counters are {}", known.join(", "))]
    #[non_exhaustive]
    UnknownCounter {
        /// The name given.
        name: String,
        /// The names that exist.
        known: Vec<String>,
    },

    /// Infinitely many paths fit the query, or none is the longest or highest because they grow
    /// without end.
    #[error(
        "infinitely many paths fit; bound their length, or ask for self-avoiding or shortest ones"
    )]
    Infinite,

    /// The answer does not fit the type that was asked for.
    #[error(
        "the answer has at least {bits} bits and does not fit `{target}`; ask for a big integer"
    )]
    #[non_exhaustive]
    Overflow {
        /// The size of a count. For a weighted sum, the least that it can be.
        bits: u64,
        /// The type's name.
        target: &'static str,
    },

    /// An optimum does not fit the type that was asked for.
    #[error(
        "the optimum {optimum} does not fit `{target}`; name a type that it fits, with `optimum_as` or `distances`"
    )]
    #[non_exhaustive]
    OptimumOverflow {
        /// Its value.
        optimum: i128,
        /// The type's name.
        target: &'static str,
    },

    /// A counter's way to tell the planner that a problem is not for it.
    #[error("the counter {0}")]
    Declined(#[from] Decline),

    /// Every counter that was asked declined.
    #[error("no counter takes this query{}", Reasons(declines))]
    #[non_exhaustive]
    Unsupported {
        /// Each counter's name and reason.
        declines: Vec<(String, Decline)>,
    },

    /// No bound on the length of the paths can be found, and so none on their number.
    #[error(
        "cannot bound the count, as the paths have no known greatest length; give one with `steps`"
    )]
    Unbounded,

    /// A time limit was set on a target that has no clock, such as `wasm32-unknown-unknown`.
    #[error("this target has no clock, so it cannot keep a time limit")]
    NoClock,

    /// The work needs more memory than the limit allows.
    #[error("needs at least {} of memory, but the limit is {}", Bytes(*needed), Bytes(*limit))]
    #[non_exhaustive]
    Memory {
        /// The bytes known to be needed. The whole job may need more.
        needed: u128,
        /// The limit in bytes.
        limit: u128,
    },

    /// The system cannot give the memory that the work needs, whatever the limit.
    #[error("needs at least {} of memory, which is more than the system gives", Bytes(*needed))]
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes known to be needed. The whole job may need more.
        needed: u128,
    },

    /// The time limit passed.
    #[error("no answer within the time limit of {limit:?}")]
    #[non_exhaustive]
    Time {
        /// The limit.
        limit: Duration,
    },

    /// The cancel flag was raised.
    #[error("the work was cancelled")]
    Cancelled,
}

/// The broad cause of an [`Error`]. It displays as one lower-case word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The grid or the query is wrong.
    Input,
    /// Infinitely many paths fit.
    Infinite,
    /// The answer does not fit the type asked for.
    Overflow,
    /// The query is sound, but the counters asked cannot take it.
    Unsupported,
    /// The memory limit was reached, or would be.
    Memory,
    /// The time limit was reached.
    Time,
    /// The cancel flag was raised.
    Cancelled,
}

impl Error {
    /// The broad cause.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::EmptyGrid
            | Self::Ragged { .. }
            | Self::Text { .. }
            | Self::CellCount { .. }
            | Self::SizeMismatch { .. }
            | Self::BadCell { .. }
            | Self::AmbiguousDigits { .. }
            | Self::OffGrid { .. }
            | Self::ZeroModulus
            | Self::Residues { .. }
            | Self::Pattern { .. }
            | Self::Conflict { .. }
            | Self::OneWayStep { .. }
            | Self::OneWayCycle { .. }
            | Self::CycleWeights { .. }
            | Self::AmbiguousDirection { .. }
            | Self::NoSuchDirection { .. }
            | Self::NoSuchEdge { .. }
            | Self::OddHexagonRows { .. }
            | Self::AmbiguousEdgeCell { .. }
            | Self::NegativeNumber
            | Self::TooFewResidues { .. }
            | Self::NoObjective
            | Self::UnknownCounter { .. } => ErrorKind::Input,
            Self::Infinite => ErrorKind::Infinite,
            Self::Overflow { .. } | Self::OptimumOverflow { .. } => ErrorKind::Overflow,
            Self::Declined(_) | Self::Unsupported { .. } | Self::Unbounded | Self::NoClock => {
                ErrorKind::Unsupported
            }
            Self::Memory { .. } | Self::OutOfMemory { .. } => ErrorKind::Memory,
            Self::Time { .. } => ErrorKind::Time,
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Infinite => "infinite",
            Self::Overflow => "overflow",
            Self::Unsupported => "unsupported",
            Self::Memory => "memory",
            Self::Time => "time",
            Self::Cancelled => "cancelled",
        })
    }
}
