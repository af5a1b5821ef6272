//! What a computation is expected to take, and the counts of states that go into that.

/// One thread's time, and the most memory held at once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cost {
    pub(crate) nanoseconds: f64,
    pub(crate) bytes: f64,
}

impl Cost {
    /// This work followed by `next`, which reuses its memory.
    pub(crate) fn then(self, next: Self) -> Self {
        Self { nanoseconds: self.nanoseconds + next.nanoseconds, bytes: self.bytes.max(next.bytes) }
    }
}

/// About how many ways there are to pair points by so many arcs that do not cross.
pub(crate) fn catalan(arcs: usize) -> f64 {
    (0..arcs).fold(1.0, |count, n| count * (4 * n + 2) as f64 / (n + 2) as f64)
}

/// Row `n` of Pascal's triangle, as near as floats can give it.
pub(crate) fn pascal_row(n: usize) -> impl Iterator<Item = f64> {
    (0..=n).scan(1.0, move |next: &mut f64, k| {
        Some(std::mem::replace(next, *next * (n - k) as f64 / (k + 1) as f64))
    })
}
