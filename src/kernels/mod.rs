//! Vectorised inner loops over flat slices. Nothing here knows of grids.
//!
//! Each kernel is written once, and takes the CPU [`Level`] to run at.

pub(crate) mod ntt;

mod aligned;
mod lanes;
mod linear;
mod pascal;
mod planes;
mod skew;
mod stencil;
mod weighted;

pub(crate) use aligned::ALIGNMENT;
pub(crate) use fearless_simd::Level;
pub(crate) use lanes::{Digits, LaneKind, Lanes, Residues};
pub(crate) use linear::{add_scaled, dot};
pub(crate) use pascal::{ExactLine, LaneLine, Line, OVERRUN, STRIDE, Stretch, pack};
pub(crate) use planes::{Layer, Stepper};
pub(crate) use stencil::{BLOCK, Diagonal, Masked, Single, Stencil, Strip};
pub(crate) use weighted::{Weights, weigh};

/// Runs `work`, compiled for the widest vectors that the CPU has as far as it is inlined.
#[inline]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(Level::new(), _ => work())
}

/// Every level that this CPU can run, scalar code first.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::fallback(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_sse2().map(Level::Sse2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_avx512().and(best.as_avx2()).map(Level::Avx2));
    }
    levels
}
