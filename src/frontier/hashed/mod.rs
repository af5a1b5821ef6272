//! Self-avoiding paths, cycles and families by frontier-based search.
//!
//! A sweep passes the cells one at a time. At each *level* it decides the edges from one cell to
//! later ones. The edges taken so far form *fragments*, whose open ends lie on the *frontier*: the
//! cells still to come that have a neighbour behind. Here a sweep by rows has passed two rows:
//!
//! ```text
//!   S───o   o───o───o   ·      behind: every edge is decided
//!       │   │       │
//!   ·   o   o   ·   o   ·
//!       │   │       │
//!   a   b   c   d   e   f      the frontier
//!
//!   ·   ·   ·   ·   ·   ·      ahead
//! ```
//!
//! What can still happen depends only on each frontier cell's *mate*: `c` and `e` are the two ends of
//! one fragment, `b` leads to the start, and `a`, `d` and `f` have no edge. That is the *state*. All
//! ways to reach one state are counted together, and that is the whole saving.
//!
//! | Rule | Becomes | In |
//! |---|---|---|
//! | walls, moves, starts and ends | the network | [`model`], [`corridors`] |
//! | waypoints, pairs | leg marks as mates | [`key`], [`transition`] |
//! | one-way steps, turns, tests on passing, quotas | notes beside the mates | [`passes`], [`notes`] |
//! | lengths | a polynomial as the value, and states that are dropped | [`distance`] |
//! | costs and scores | the least cost as the value | [`costs`] |

mod answers;
mod corridors;
mod costs;
pub(super) mod counter;
mod distance;
mod forecast;
mod groups;
mod key;
mod level;
mod model;
mod network;
mod notes;
mod order;
mod passes;
mod paths;
mod plan;
mod states;
mod sweep;
mod table;
mod transition;

pub(crate) use answers::{estimate, solve};
pub(crate) use forecast::Forecast;
pub(crate) use key::{FULL, MOST_SLOTS, Mates, UNTOUCHED};
pub(crate) use level::{Level, Levels};
pub(crate) use network::{Cell, Network};
pub(crate) use states::{States, states};
pub(crate) use transition::CLOSED;
