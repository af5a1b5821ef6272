//! The vocabulary in which queries and counters say what they need and what they offer.

use std::fmt;

/// A kind of constraint that a query can hold.
///
/// A [`Counter`](crate::Counter) is called only if it names every feature of the problem, so it
/// cannot ignore one. A constraint that is proven to change nothing is not listed: right/down
/// paths are self-avoiding anyway. Each variant says where a counter reads the constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Only some cells are starts: [`Problem::is_start`](crate::Problem::is_start).
    Starts,
    /// Only some cells are ends: [`Problem::is_end`](crate::Problem::is_end).
    Ends,
    /// A test says which cells are passable: [`Problem::is_passable`](crate::Problem::is_passable).
    Walls,
    /// Listed cells are not passable: [`Problem::is_passable`](crate::Problem::is_passable).
    Avoid,
    /// Only a band of diagonals is passable: [`Problem::is_passable`](crate::Problem::is_passable).
    Band,
    /// The number of steps is bounded: [`Problem::lengths`](crate::Problem::lengths).
    Length,
    /// Opposite edges are joined. Part of [`Problem::walks`](crate::Problem::walks).
    Wrap,
    /// The moves differ from cell to cell. Part of [`Problem::walks`](crate::Problem::walks).
    VariableMoves,
    /// A test says which steps are allowed. Part of [`Problem::walks`](crate::Problem::walks).
    StepRule,
    /// Cells to pass in order: [`Problem::waypoints`](crate::Problem::waypoints). Also part of
    /// [`Problem::walks`](crate::Problem::walks).
    Waypoints,
    /// Cells to pass in any order. Part of [`Problem::walks`](crate::Problem::walks).
    Visiting,
    /// The path spells a word. Part of [`Problem::walks`](crate::Problem::walks).
    Word,
    /// The path matches a pattern. Part of [`Problem::walks`](crate::Problem::walks).
    Pattern,
    /// The user's automaton accepts the path. Part of [`Problem::walks`](crate::Problem::walks).
    Automaton,
    /// A test sees the path so far: [`Problem::allows`](crate::Problem::allows).
    PathTest,
    /// No cell twice.
    SelfAvoiding,
    /// Every passable cell once. Always comes with [`SelfAvoiding`](Self::SelfAvoiding).
    Hamiltonian,
    /// Closed tours in place of paths. Always comes with [`SelfAvoiding`](Self::SelfAvoiding).
    Cycles,
    /// Words are counted in place of paths. Part of [`Problem::walks`](crate::Problem::walks).
    DistinctWords,
    /// Only the fewest steps. Part of [`Problem::walks`](crate::Problem::walks).
    Shortest,
    /// Only the least cost. Part of [`Problem::walks`](crate::Problem::walks).
    Cheapest,
}

impl Feature {
    /// In the order of their numbers. No counter may return this: it would claim future features too.
    pub(crate) const LIST: [Self; 21] = [
        Self::Starts,
        Self::Ends,
        Self::Walls,
        Self::Avoid,
        Self::Band,
        Self::Length,
        Self::Wrap,
        Self::VariableMoves,
        Self::StepRule,
        Self::Waypoints,
        Self::Visiting,
        Self::Word,
        Self::Pattern,
        Self::Automaton,
        Self::PathTest,
        Self::SelfAvoiding,
        Self::Hamiltonian,
        Self::Cycles,
        Self::DistinctWords,
        Self::Shortest,
        Self::Cheapest,
    ];
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Starts => "starts",
            Self::Ends => "ends",
            Self::Walls => "a test for passable cells",
            Self::Avoid => "avoided cells",
            Self::Band => "a band",
            Self::Length => "a length",
            Self::Wrap => "edges that wrap",
            Self::VariableMoves => "moves that vary by cell",
            Self::StepRule => "a rule on steps",
            Self::Waypoints => "waypoints",
            Self::Visiting => "cells to visit",
            Self::Word => "a word",
            Self::Pattern => "a pattern",
            Self::Automaton => "an automaton",
            Self::PathTest => "a test on the path so far",
            Self::SelfAvoiding => "self-avoiding paths",
            Self::Hamiltonian => "Hamiltonian paths",
            Self::Cycles => "cycles",
            Self::DistinctWords => "distinct words",
            Self::Shortest => "shortest paths",
            Self::Cheapest => "cheapest paths",
        })
    }
}

/// What a [`Counter`](crate::Counter) can be asked for.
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
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Total => "totals",
            Self::ByLength => "counts by length",
            Self::ByEnd => "counts by end",
            Self::Visits => "visits",
        })
    }
}
