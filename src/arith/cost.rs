//! What a computation is expected to take.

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
