//! A trail: it may use no edge twice.

use super::interface::Propagator;
use crate::error::Result;
use crate::limits::Buffer;
use crate::search::path::Path;
use crate::search::space::{Space, Variable};

/// For each step of the graph, whether its edge has been used. A step and its reverse share a variable.
pub(crate) struct Trail(Buffer<Variable>);

impl Trail {
    pub(crate) fn new(space: &mut Space) -> Result<Self> {
        let (graph, mut used) = (space.graph.clone(), Buffer::new());
        for (from, to) in graph.steps().pairs() {
            let back = graph.step_between(to, from).and_then(|back| used.get(back).copied());
            used.push(back.map_or_else(|| space.add_variable(0), Ok)?)?;
        }
        Ok(Self(used))
    }
}

impl Propagator for Trail {
    fn admits(&self, path: &mut Path) -> Result<bool> {
        let [.., from, to] = path.nodes[..] else { return Ok(true) };
        let step = path.space.graph.steps().leaving(from).find(|step| step.1 == to);
        match step.map(|(step, _)| self.0[step]) {
            Some(used) if path.get(used) == 0 => path.set(used, 1).map(|()| true),
            _ => Ok(false),
        }
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
