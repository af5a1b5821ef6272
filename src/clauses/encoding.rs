//! A problem as a formula, with a literal for each thing that a path can do.
//!
//! Starting or ending on a cell counts as one of its edges, so every cell has two edges or none.

use std::sync::Arc;

use batsat::Lit;

use super::forms::Forms;
use super::formula::Formula;
use super::literals::{constant, edge_lit};
use super::network::Network;
use crate::analysis::touching_pairs;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::{Buffer, Interner};
use crate::mark::{Event, Mark};
use crate::problem::{Problem, Spec, Stepper};
use crate::rules::Form;

pub(super) struct Encoding<'a> {
    pub(super) formula: Formula,
    pub(super) network: Arc<Network>,
    pub(super) spec: Arc<Spec<'a>>,
    pub(super) stepper: Stepper<'a>,
    /// The number of each cell is its node.
    pub(super) cells: Interner<Pos>,
    /// For each node, whether a path starts there, and whether one ends there.
    pub(super) terminals: Buffer<[Lit; 2]>,
    /// For each edge, whether it is taken forwards, and backwards. Where the direction does not matter, both
    /// are the literal of the edge.
    arcs: Buffer<[Lit; 2]>,
    pub(super) is_directed: bool,
    /// For each node, whether it is visited and whether the path turns there, once a rule has asked.
    visits: Buffer<Option<Lit>>,
    pub(super) turns: Buffer<Option<Lit>>,
}

impl<'a> Encoding<'a> {
    pub(super) fn new(problem: &Problem<'a>, forms: &Forms<'_>) -> Result<Self> {
        let (network, spec) = (Arc::new(Network::new(problem)?), problem.shared_spec());
        let nodes = network.graph.len();
        let mut this = Self {
            formula: Formula::new(problem, &network)?,
            spec: Arc::clone(spec),
            stepper: Stepper::new(spec),
            cells: network.graph.cells()?,
            terminals: Buffer::filled(nodes, [constant(false); 2])?,
            arcs: Buffer::collect((0..network.edges.len() as u32).map(|it| [edge_lit(it); 2]))?,
            is_directed: needs_directions(problem, forms, &network),
            visits: Buffer::filled(
                nodes,
                problem.has(Feature::Hamiltonian).then(|| constant(true)),
            )?,
            turns: Buffer::filled(nodes, None)?,
            network,
        };
        let required =
            forms.in_order.iter().chain(&forms.visits).chain(forms.at_steps.iter().map(|it| &it.1));
        // The graph is empty if it would lack one of them.
        for node in required.filter_map(|pos| this.cells.find(pos)) {
            this.visits[node as usize] = Some(constant(true));
        }
        this.add_terminals(problem)?;
        if this.is_directed {
            this.network.graph.nodes().try_for_each(|node| this.direct(node))?;
        }
        this.add_rules(problem, forms)?;
        Ok(this)
    }

    /// Adds what ties the literals together. No rule may ask for a new one after that.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.network.graph.nodes().try_for_each(|node| self.add_degree(node))
    }

    fn add_terminals(&mut self, problem: &Problem<'_>) -> Result<()> {
        let graph = Arc::clone(&self.network.graph);
        if problem.has(Feature::Cycles) {
            let edges = (0..self.network.edges.len() as u32).map(edge_lit);
            return self.formula.clause(edges.chain([constant(problem.allows_no_loop()?)]));
        }
        for (side, nodes) in
            [graph.starts(), &Buffer::collect(graph.end_nodes())?].into_iter().enumerate()
        {
            for &node in nodes {
                self.terminals[node as usize][side] =
                    if nodes.len() == 1 { constant(true) } else { self.formula.variable()? };
            }
            self.formula
                .between(nodes.iter().map(|&node| self.terminals[node as usize][side]), 1)?;
        }
        for (side, pos) in problem.pairs().iter().flat_map(|&(start, end)| [(0, start), (1, end)]) {
            if let Some(node) = self.cells.find(&pos) {
                self.terminals[node as usize][side] = constant(true);
            }
        }
        Ok(())
    }

    fn add_rules(&mut self, problem: &Problem<'_>, forms: &Forms<'_>) -> Result<()> {
        let (nodes, mut lits) = (self.network.graph.nodes(), Vec::new());
        for quota in &forms.quotas {
            for &mark in &quota.marks {
                lits.push(self.mark(mark)?);
            }
            self.formula.between(lits.drain(..), quota.total)?;
        }
        for &turns in &forms.turns {
            let lits = nodes.clone().map(|node| self.turn(node)).collect::<Result<Vec<_>>>()?;
            self.formula.between(lits, turns)?;
        }
        if problem.has(Feature::Length) {
            let lits = nodes.clone().map(|node| self.visit(node)).collect::<Result<Vec<_>>>()?;
            let paths = if problem.has(Feature::Cycles) { 0 } else { 1 + problem.jumps() };
            self.formula.between(lits, problem.lengths().plus(paths))?;
        }
        if problem.has(Feature::Induced) {
            for &[one, other] in touching_pairs(problem)?.iter() {
                let clause = [!self.visit(one)?, !self.visit(other)?, self.edge(one, other)];
                self.formula.clause(clause)?;
            }
        }
        for node in nodes.take_while(|_| forms.has_pass_tests) {
            self.add_pass_tests(node)?;
        }
        self.add_legs(problem.pairs(), forms.in_order)?;
        self.add_schedule(problem, forms.at_steps)
    }

    fn mark(&mut self, mark: Mark) -> Result<Lit> {
        let node = |place: usize| self.cells.find(&mark.event.cells()[place]);
        let lit = match (mark.event, node(0)) {
            (Event::Edge(_), Some(one)) => {
                node(1).map_or(constant(false), |other| self.edge(one, other))
            }
            (Event::Visit(_), Some(node)) => self.visit(node)?,
            (Event::Turn(_), Some(node)) => self.turn(node)?,
            (_, None) => constant(false),
        };
        Ok(lit ^ mark.is_negated)
    }

    /// Whether a step joins two nodes, either way.
    #[inline]
    pub(super) fn edge(&self, one: u32, other: u32) -> Lit {
        self.network.edge_between(one, other).map_or(constant(false), edge_lit)
    }

    /// Whether `node` is left by an edge, or where the direction does not matter, whether that edge is taken.
    #[inline]
    pub(super) fn arc(&self, node: u32, edge: u32) -> Lit {
        self.arcs[edge as usize][usize::from(self.network.edges[edge as usize][0] != node)]
    }

    /// Whether a node is visited. [`add_degree`](Self::add_degree) gives it that meaning.
    pub(super) fn visit(&mut self, node: u32) -> Result<Lit> {
        match &mut self.visits[node as usize] {
            Some(lit) => Ok(*lit),
            none => Ok(*none.insert(self.formula.variable()?)),
        }
    }

    pub(super) fn is_required(&self, node: u32) -> bool {
        self.visits[node as usize] == Some(constant(true))
    }

    /// Gives the edges of a node their directions, of which at most one leads in and one out.
    pub(super) fn direct(&mut self, node: u32) -> Result<()> {
        let network = Arc::clone(&self.network);
        for &(_, edge) in &network.sides[node] {
            let (lit, arcs) = (edge_lit(edge), &mut self.arcs[edge as usize]);
            if !network.is_two_way[edge as usize] {
                arcs[1] = constant(false);
            } else if arcs[0] == lit {
                *arcs = [self.formula.variable()?, self.formula.variable()?];
                self.formula.between([!lit, arcs[0], arcs[1]], 1)?;
            }
        }
        let [start, end] = self.terminals[node as usize];
        let inward =
            Vec::from_iter(network.sides[node].iter().map(|&(from, edge)| self.arc(from, edge)));
        let outward =
            Vec::from_iter(network.sides[node].iter().map(|&(_, edge)| self.arc(node, edge)));
        let visit = self.visit(node)?;
        self.formula.between(inward.into_iter().chain([start, !visit]), 1)?;
        self.formula.between(outward.into_iter().chain([end, !visit]), 1)
    }

    /// A node has two edges if it is visited, and otherwise none.
    fn add_degree(&mut self, node: u32) -> Result<()> {
        let Self { formula, network, terminals, visits, .. } = self;
        let edges = network.sides[node].iter().map(|side| edge_lit(side.1));
        let lits = Vec::from_iter(
            edges.chain(terminals[node as usize]).filter(|&it| formula.known(it) != Some(false)),
        );
        let visit = visits[node as usize];
        if visit.iter().chain(&lits).any(|&lit| formula.known(lit) == Some(true)) {
            formula.clause([visit.unwrap_or(constant(true))])?;
            return formula.between(lits, 2);
        }
        for (place, &lit) in lits.iter().enumerate() {
            let others = lits[..place].iter().chain(&lits[place + 1..]).copied();
            formula.clause(others.chain([!visit.unwrap_or(lit)]))?;
            visit.map_or(Ok(()), |visit| formula.clause([!lit, visit]))?;
        }
        visit.filter(|_| lits.is_empty()).map_or(Ok(()), |visit| formula.clause([!visit]))?;
        formula.between(lits, ..=2)
    }
}

/// Whether it matters which way an edge is taken, beyond what the ends of the paths say.
fn needs_directions(problem: &Problem<'_>, forms: &Forms<'_>, network: &Network) -> bool {
    if problem.has(Feature::Cycles) {
        return problem.has(Feature::Directed);
    }
    // No path of a family could enter its start, or leave its end.
    let is_moot = |&[from, to]: &[u32; 2]| {
        problem.spec().family().is_some_and(|family| {
            let [from, to] = [from, to].map(|node| network.graph.pos(node));
            family.starting_on(from).or(family.ending_on(to)).is_some()
        })
    };
    let mut edges = network.edges.iter().zip(network.is_two_way.iter());
    forms.has_pass_tests
        || problem.has(Feature::VariableMoves)
            && problem.spec().rules.forms().any(Form::counts_turns)
        || edges.any(|(nodes, is_two_way)| !is_two_way && !is_moot(nodes))
}
