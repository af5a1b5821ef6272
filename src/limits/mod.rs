//! Bounds on memory, time and threads. [`Limits`] states them, and a [`Budget`] keeps them.
//!
//! | To | Call |
//! |---|---|
//! | count work in a loop, which checks the time and cancelling | [`tick`] |
//! | hold memory | [`Buffer`] in place of `Vec`, or [`reserve`] |
//! | use threads | [`map`] |
//! | report progress | [`progress`], within a [`stage`] |
//! | try something for a while | [`briefly`], or [`allowing`] |

mod attempt;
mod budget;
mod buffer;
mod interner;
mod memory;
mod parallel;
#[cfg(feature = "threads")]
mod pool;
mod scratch;
mod settings;

pub(crate) use attempt::briefly;
pub(crate) use budget::{
    Budget, allowing, check, has_allowance, part, progress, report, stage, tick,
};
pub(crate) use buffer::Buffer;
pub(crate) use interner::{Interner, ListInterner};
pub use memory::Reservation;
pub(crate) use memory::{afford, available, reserve};
pub(crate) use parallel::{map, map_if, threads};
pub(crate) use scratch::Scratch;
pub use settings::Limits;
