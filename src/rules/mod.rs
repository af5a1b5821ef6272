//! The rules along a path, each in a file of its own. They know nothing of methods.
//!
//! Every [`Rule`] has an automaton, so walks and search take every rule. A rule may also have a
//! [`Form`], which says the same as plain data. That is what the other methods read.

pub(crate) mod any_word;
pub(crate) mod legs;
pub(crate) mod passing;
#[cfg(feature = "regex")]
pub(crate) mod pattern;
pub(crate) mod quota;
pub(crate) mod schedule;
pub(crate) mod word;

// What the rules are made of, and how they are put together.
mod carry;
mod dfa;
mod form;
mod merge;
mod objective;
mod product;
mod rule;
mod set;
mod states;
mod tallies;
mod trace;
mod turn_table;

pub(crate) use carry::{Carry, Findings, Way};
pub(crate) use dfa::Dfa;
pub(crate) use form::{Form, Quota};
pub(crate) use merge::{Merge, add_small};
pub(crate) use objective::{Measure, Objective};
pub(crate) use product::Automata;
pub(crate) use rule::{Board, Facts, Rule};
pub(crate) use set::RuleSet;
pub(crate) use states::StateTable;
pub(crate) use trace::{Field, Move, Stepping, Sums, Trace, Tracer};
pub(crate) use turn_table::TurnTable;
