//! Constraints on at most 64 nodes, with each set of nodes in one word.

use crate::search::space::Space;

pub(crate) struct Masks {
    pub(crate) successors: [u64; 64],
    /// For the step with each number, if its direction is given, the successors in that direction.
    pub(crate) directed: [Option<Box<[u64; 64]>>; 65],
    /// For each number of steps taken, the nodes on which the path may be.
    pub(crate) in_time: [u64; 65],
    pub(crate) required: u64,
    /// For each number of waypoints met, those that are left.
    pub(crate) ahead: [u64; 66],
    /// For each number of waypoints met and each node, the fewest steps left. It may be empty.
    pub(crate) distances: Vec<Vec<u32>>,
}

impl Masks {
    /// What the space alone says.
    pub(crate) fn new(space: &Space) -> Self {
        let (mut successors, mut in_time) = ([0; 64], [0; 65]);
        let (graph, only_end) = (&space.graph, space.graph.only_end());
        for node in graph.nodes() {
            if only_end != Some(node) {
                successors[node as usize] = bits_of(graph.successors(node).iter().copied());
            }
            let to_end = space.to_end[node as usize].into();
            if let Some(latest) = space.lengths.limit().checked_sub(to_end) {
                in_time[latest.min(64) as usize] |= 1 << node;
            }
        }
        (0..64).rev().for_each(|taken| in_time[taken] |= in_time[taken + 1]);
        for (in_time, layer) in in_time.iter_mut().zip((0..).map_while(|it| space.layer(it))) {
            *in_time &= bits_of(layer.ones().map(|node| node as u32));
        }
        let directed = [const { None }; 65];
        Self { successors, directed, in_time, required: 0, ahead: [0; 66], distances: Vec::new() }
    }
}

pub(crate) fn bits_of(nodes: impl Iterator<Item = u32>) -> u64 {
    nodes.fold(0, |set, node| set | 1 << node)
}
