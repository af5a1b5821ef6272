//! The strongly connected components of a graph, by Gabow's path-based search.

use super::Graph;
use crate::error::Result;
use crate::limits::{Buffer, tick};

const UNSET: u32 = u32::MAX;

/// The components that the starts lead to.
pub(crate) struct Components {
    /// The node by which the search entered each node's component.
    pub(crate) roots: Buffer<u32>,
    /// Each node's depth in the search.
    pub(crate) depths: Buffer<u32>,
    /// The nodes, component by component. No step leads to a later component.
    pub(crate) order: Buffer<u32>,
}

impl Components {
    pub(crate) fn of(graph: &Graph) -> Result<Self> {
        let mut roots = Buffer::filled(graph.len(), UNSET)?;
        let mut depths = Buffer::filled(graph.len(), UNSET)?;
        // The nodes with no component yet, each node's place among them, and the places of those
        // that may still be roots.
        let (mut open, mut candidates) = (Buffer::new(), Buffer::new());
        let mut places = Buffer::filled(graph.len(), 0)?;
        let (mut path, mut order) = (Buffer::new(), Buffer::new());
        for &start in graph.starts() {
            if depths[start as usize] == UNSET {
                path.push((start as usize, 0))?;
            }
            while let Some((node, tried)) = path.pop() {
                tick(2)?;
                if tried == 0 {
                    (depths[node], places[node]) = (path.len() as u32, open.len());
                    candidates.push(open.len())?;
                    open.push(node)?;
                }
                if let Some(&next) = graph.successors(node as u32).get(tried) {
                    let next = next as usize;
                    path.push((node, tried + 1))?;
                    if depths[next] == UNSET {
                        path.push((next, 0))?;
                    } else if roots[next] == UNSET {
                        let kept = candidates.partition_point(|&place| place <= places[next]);
                        candidates.truncate(kept);
                    }
                } else if candidates.last() == Some(&places[node]) {
                    candidates.pop();
                    for &member in &open[places[node]..] {
                        roots[member] = node as u32;
                        order.push(member as u32)?;
                    }
                    open.truncate(places[node]);
                }
            }
        }
        Ok(Self { roots, depths, order })
    }

    /// The successors of a node within its component.
    pub(crate) fn successors(&self, graph: &Graph, node: usize) -> impl Iterator<Item = usize> {
        let all = graph.successors(node as u32).iter().map(|&next| next as usize);
        all.filter(move |&next| self.roots[next] == self.roots[node])
    }
}
