//! Vectorised inner loops over flat slices. Nothing here knows of grids.
//!
//! Each kernel is written once, and takes the CPU [`Level`] to run at.

pub(crate) mod transform;

pub(crate) use fearless_simd::Level;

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
