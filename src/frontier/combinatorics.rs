//! The numbers from which the states of a frontier are counted, as floats.

/// The ways to pair points by so many arcs that do not cross. It is exact while it fits in 32 bits.
pub(crate) fn catalan(arcs: usize) -> f64 {
    (0..arcs).fold(1.0, |count, n| count * (4 * n + 2) as f64 / (n + 2) as f64)
}

/// Row `n` of Pascal's triangle, as near as floats can give it.
pub(crate) fn pascal_row(n: usize) -> impl Iterator<Item = f64> {
    (0..=n).scan(1.0, move |next: &mut f64, k| {
        Some(std::mem::replace(next, *next * (n - k) as f64 / (k + 1) as f64))
    })
}

pub(crate) fn choose(n: usize, k: usize) -> f64 {
    pascal_row(n).nth(k).unwrap_or(0.0)
}
