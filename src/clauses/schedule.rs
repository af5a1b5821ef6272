//! Cells at given steps: a variable for each step up to the last, and each node that the path could then be on.

use super::encoding::Encoding;
use super::literals::constant;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::graph::{Csr, FAR};
use crate::limits::{Buffer, tick};
use crate::problem::Problem;

impl Encoding<'_> {
    pub(super) fn add_schedule(
        &mut self,
        problem: &Problem<'_>,
        given: &[(u64, Pos)],
    ) -> Result<()> {
        let (network, Some(&(last, _))) = (self.network.clone(), given.last()) else {
            return Ok(());
        };
        let nodes = network.graph.len();
        if last >= nodes as u64 {
            return self.formula.clause([]);
        }
        // Each cell of a tour has its step, and knowing that helps the solver.
        let is_tour = problem.has(Feature::Hamiltonian);
        let layers = self.layers(given, if is_tour { nodes } else { last as usize + 1 })?;
        let mut lits = Buffer::with_capacity(layers.items().len())?;
        layers.items().iter().try_for_each(|_| lits.push(self.formula.variable()?))?;
        let layer = |step: usize| {
            layers[step as u32].iter().copied().zip(lits[layers.range(step as u32)].iter().copied())
        };

        let mut near = Buffer::filled(nodes, constant(false))?;
        for step in 0..layers.rows() {
            self.formula.between(layer(step).map(|it| it.1), 1)?;
            // The path comes from a neighbour in the layer before, and goes on to one in the next.
            for other in
                [step.wrapping_sub(1), step + 1].into_iter().filter(|&it| it < layers.rows())
            {
                layer(other).for_each(|(node, lit)| near[node as usize] = lit);
                for (node, lit) in layer(step) {
                    let sides = network.sides[node]
                        .iter()
                        .filter(|it| near[it.0 as usize] != constant(false));
                    self.formula
                        .clause(sides.clone().map(|it| near[it.0 as usize]).chain([!lit]))?;
                    for &(next, edge) in sides.take_while(|_| other > step) {
                        self.formula.clause([!lit, !near[next as usize], self.arc(node, edge)])?;
                    }
                }
                layer(other).for_each(|(node, _)| near[node as usize] = constant(false));
            }
        }
        layer(0).try_for_each(|(node, lit)| {
            self.formula.clause([!lit, self.terminals[node as usize][0]])
        })?;
        for (node, lit) in layer(layers.rows() - 1).take_while(|_| is_tour) {
            self.formula.clause([!lit, self.terminals[node as usize][1]])?;
        }
        let of_node = Csr::grouped(nodes, || layers.items().iter().copied().zip(0u32..))?;
        for node in network.graph.nodes() {
            let steps = of_node[node].iter().map(|&place| lits[place as usize]);
            self.formula.between(steps, u64::from(is_tour)..=1)?;
        }
        Ok(())
    }

    /// For each of so many steps from 0, the nodes on which a walk that keeps what is `given` may be.
    fn layers(&self, given: &[(u64, Pos)], steps: usize) -> Result<Csr> {
        let graph = &self.network.graph;
        // The step that each node is given for, and the number of cells that each step is given.
        let (mut step_of, mut cells) =
            (Buffer::filled(graph.len(), FAR)?, Buffer::filled(steps, 0)?);
        for &(step, pos) in given {
            self.cells.find(&pos).into_iter().for_each(|node| step_of[node as usize] = step as u32);
            cells[step as usize] += 1;
        }
        let fits = |step: usize, node: u32| match cells[step] {
            0 => step_of[node as usize] == FAR,
            cells => cells == 1 && step_of[node as usize] == step as u32,
        };
        // For each node, the last step whose layer has it.
        let (mut latest, mut reached) = (Buffer::filled(graph.len(), FAR)?, Csr::new()?);
        let mut next = Buffer::collect(graph.starts().iter().copied())?;
        for step in 0..steps {
            tick(2 * next.len())?;
            for &node in next.iter().filter(|&&node| fits(step, node)) {
                if std::mem::replace(&mut latest[node as usize], step as u32) != step as u32 {
                    reached.push(node)?;
                }
            }
            reached.end_row()?;
            next.clear();
            reached[step as u32]
                .iter()
                .try_for_each(|&node| next.extend_from_slice(graph.successors(node)))?;
        }
        // Going back, keep those that lead on.
        let mut kept = Buffer::new();
        latest.fill(FAR);
        for step in (0..steps as u32).rev() {
            tick(4 * reached[step].len())?;
            let leads_on = |node: u32| {
                graph.successors(node).iter().any(|&it| latest[it as usize] == step + 1)
            };
            let first = kept.len();
            for &node in
                reached[step].iter().filter(|&&node| step as usize + 1 == steps || leads_on(node))
            {
                kept.push((step, node))?;
            }
            kept[first..].iter().for_each(|&(_, node)| latest[node as usize] = step);
        }
        Csr::grouped(steps, || kept.iter().copied())
    }
}
