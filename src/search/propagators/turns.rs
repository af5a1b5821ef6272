//! A range for the turns of a self-avoiding path or cycle, by plain offsets.
//!
//! It counts the turns so far, and adds those that must come: one unless the path heads straight for where it
//! must end, and for a cycle one more at its least cell. It does not know of walls on the way.

use super::interface::Propagator;
use crate::error::Result;
use crate::geometry::{Offset, Pos};
use crate::lengths::Lengths;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

pub(super) struct Turns {
    allowed: Lengths,
    so_far: Variable,
    only_end: Option<Pos>,
}

impl Turns {
    pub(super) fn new(allowed: Lengths, space: &mut Space) -> Result<Self> {
        let only_end = space.graph.only_end().map(|end| space.graph.pos(end));
        Ok(Self { allowed, so_far: space.add_variable(0)?, only_end })
    }
}

impl Propagator for Turns {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let &[.., from, to] = &*path.cells else { return Ok(true) };
        let has_turned = matches!(*path.cells, [.., before, _, _] if from - before != to - from);
        let so_far = path.get(self.so_far) + u32::from(has_turned);
        path.set(self.so_far, so_far)?;
        let target = if path.space.closed { Some(path.cells[0]) } else { self.only_end };
        let is_astray = target.is_some_and(|target| !is_ahead(target - to, to - from));
        Ok(u64::from(so_far) + u64::from(is_astray) + u64::from(path.space.closed)
            <= self.allowed.limit())
    }

    fn accepts(&self, path: &Path) -> bool {
        let closing = match *path.cells {
            [first, .., before, last] if path.space.closed => {
                1 + u64::from(last - before != first - last)
            }
            _ => 0,
        };
        self.allowed.contains(u64::from(path.get(self.so_far)) + closing)
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}

/// Whether `gap` is 0, or points the same way as `direction`.
fn is_ahead(gap: Offset, direction: Offset) -> bool {
    let [gap, direction] = [gap, direction].map(|it| [it.row as i128, it.col as i128]);
    gap[0] * direction[1] == gap[1] * direction[0]
        && (0..2).all(|axis| gap[axis] * direction[axis] >= 0)
}
