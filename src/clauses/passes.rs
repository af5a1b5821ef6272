//! The pairs of edges by which a path may pass through a cell, and which of those are turns.

use batsat::Lit;

use super::encoding::Encoding;
use super::literals::{constant, edge_lit};
use crate::error::Result;
use crate::geometry::Step;
use crate::limits::tick;

/// One way in which a path may meet a cell: by an edge, or by starting or ending there.
struct Side {
    lit: Lit,
    edge: Option<u32>,
    /// Its step into the cell, and its step out of it, if it may stand for them.
    into: Option<Step>,
    out: Option<Step>,
}

/// The literals of a cell's sides, and for each two of them, whether they make a turn if they go together.
struct Table {
    lits: Vec<Lit>,
    is_turn: Vec<Option<bool>>,
}

impl Table {
    fn row(&self, side: usize) -> impl Iterator<Item = (Lit, Option<bool>)> + Clone {
        self.lits.iter().copied().zip(self.is_turn[side * self.lits.len()..].iter().copied())
    }

    /// The sides that make a turn with this one, or that go with it and make none.
    fn partners(&self, side: usize, is_turn: bool) -> impl Iterator<Item = Lit> {
        self.row(side).filter(move |it| it.1 == Some(is_turn)).map(|it| it.0)
    }
}

impl Encoding<'_> {
    /// Whether the path turns on a node.
    pub(super) fn turn(&mut self, node: u32) -> Result<Lit> {
        if let Some(turn) = self.turns[node as usize] {
            return Ok(turn);
        }
        let (table, turn) = (self.table(node)?, self.formula.variable()?);
        self.turns[node as usize] = Some(turn);
        let sides = 0..table.lits.len();
        for (side, &lit) in table.lits.iter().enumerate() {
            self.formula.clause(table.partners(side, false).chain([!lit, turn]))?;
            for (other, (other_lit, is_turn)) in table.row(side).enumerate().take(side) {
                let Some(is_turn) = is_turn else { continue };
                self.formula.clause([!lit, !other_lit, turn ^ !is_turn])?;
                // If the rest make no turn among themselves, one of these two is needed for it.
                let rest = sides.clone().filter(|it| ![side, other].contains(it));
                let turns =
                    |one| rest.clone().any(|it| table.is_turn[one * sides.end + it] == Some(true));
                if !is_turn && !rest.clone().any(turns) {
                    self.formula.clause([lit, other_lit, !turn])?;
                }
            }
        }
        self.formula.clause(table.lits.iter().copied().chain([!turn]))?;
        Ok(turn)
    }

    /// Forbids the pairs of edges that fail a test on passing.
    pub(super) fn add_pass_tests(&mut self, node: u32) -> Result<()> {
        let table = self.table(node)?;
        for (side, &lit) in table.lits.iter().enumerate() {
            let mut forbidden = table.row(side).take(side).filter(|it| it.1.is_none());
            forbidden.try_for_each(|(other, _)| self.formula.clause([!lit, !other]))?;
            let allowed = table.row(side).filter(|it| it.1.is_some()).map(|it| it.0);
            self.formula.clause(allowed.chain([!lit]))?;
        }
        Ok(())
    }

    fn table(&mut self, node: u32) -> Result<Table> {
        let sides = self.sides(node)?;
        tick(8 * sides.len().pow(2))?;
        let mut is_turn = vec![None; sides.len().pow(2)];
        for (row, one) in sides.iter().enumerate() {
            for (col, other) in sides[..row].iter().enumerate() {
                let pass = match one.into.zip(other.out).or(other.into.zip(one.out)) {
                    _ if one.edge.is_none() || other.edge.is_none() => Some(false),
                    Some((into, out)) if one.edge != other.edge => {
                        let is_allowed = self.spec.rules.allows_passing(into, out)?;
                        is_allowed.then_some(into.direction != out.direction)
                    }
                    _ => None,
                };
                (is_turn[row * sides.len() + col], is_turn[col * sides.len() + row]) = (pass, pass);
            }
        }
        Ok(Table { lits: sides.iter().map(|side| side.lit).collect(), is_turn })
    }

    fn sides(&mut self, node: u32) -> Result<Vec<Side>> {
        let terminals = self.terminals[node as usize].into_iter();
        let mut sides =
            Vec::from_iter(terminals.map(|lit| Side { lit, edge: None, into: None, out: None }));
        let network = self.network.clone();
        for &(next, edge) in &network.sides[node] {
            let mut step = |from: u32, to: u32| {
                let exists =
                    network.is_two_way[edge as usize] || network.edges[edge as usize][0] == from;
                exists
                    .then(|| self.stepper.step(network.graph.pos(from), network.graph.pos(to)))
                    .transpose()
            };
            let (into, out) = (step(next, node)?, step(node, next)?);
            let side = |lit, into, out| Side { lit, edge: Some(edge), into, out };
            if self.is_directed {
                sides.extend([
                    side(self.arc(next, edge), into, None),
                    side(self.arc(node, edge), None, out),
                ]);
            } else {
                sides.push(side(edge_lit(edge), into, out));
            }
        }
        sides.retain(|side| side.lit != constant(false));
        Ok(sides)
    }
}
