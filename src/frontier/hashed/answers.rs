//! Each kind of answer from a sweep, and what it costs.

use num_bigint::BigUint;

use super::costs::SCALE;
use super::network::{Network, Role, Terminals, Way};
use super::paths::{Decoder, PathsInOrder, edge_uses};
use super::plan::SweepPlan;
use crate::answer::Answer;
use crate::counter::{Context, Estimate, Solution, Transfer};
use crate::error::Result;
use crate::geometry::Pos;
use crate::numbers::{Counts, Numbers};
use crate::problem::Problem;
use crate::transfer::{Diagram, System, tally};

pub(crate) fn estimate(problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
    let is_one_pass = matches!(
        context.answer(),
        Answer::Total | Answer::ByLength | Answer::Optimum | Answer::Weights
    );
    match SweepPlan::new(problem, context.answer())? {
        Some(plan) => plan.estimate(context.modulus(), !is_one_pass),
        None => Ok(Estimate::new(0.0).with_method("no path fits")),
    }
}

pub(crate) fn solve<'a>(problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
    let (answer, modulus) = (context.answer(), context.modulus());
    let Some(plan) = SweepPlan::new(problem, answer)? else {
        return Ok(Solution::Nothing);
    };
    let network = &plan.network;
    let diagram = || crate::limits::stage(0.0, 0.5, || Diagram::of(&mut *plan.system()?));
    // How many paths take each arc, and how many there are.
    let uses = |modulus: Option<u64>| -> Result<(Counts, BigUint)> {
        let mut total = Counts::new(1, modulus)?;
        let uses =
            diagram()?.uses(network.arcs().len(), modulus, |_, count| total.add(0, count))?;
        Ok((uses, total.get(0)))
    };
    Ok(match answer {
        Answer::Total => Solution::Count(tally(&mut *plan.system()?, modulus, |_, _| 0)?.get(0)),
        Answer::ByLength => {
            let counts = tally(&mut *plan.system()?, modulus, |_, steps| steps as usize)?;
            Solution::Table(counts.to_numbers(|steps| steps as u64)?)
        }
        Answer::Optimum => {
            let mut system = plan.system()?;
            while system.advance()? {}
            system
                .optimum()
                .map_or(Solution::Nothing, |best| Solution::Optimum(best.unsigned_abs() / SCALE))
        }
        Answer::ByEnd => Solution::Cells(by_end(network, uses(modulus)?)?),
        // Visits are halved, which a residue cannot be.
        Answer::Visits => Solution::Cells(visits(problem, network, uses(None)?)?),
        Answer::StepUses => {
            let (uses, _) = uses(modulus)?;
            let steps = network
                .arcs()
                .flat_map(|arc| network.steps_of(arc).map(move |step| (step, arc as usize)));
            Solution::Steps(Numbers::collect(steps.map(|(step, arc)| (step, uses.get(arc))))?)
        }
        Answer::Weights => Solution::Transfer(Box::new(plan)),
        _ => {
            let (diagram, is_ordered) =
                (diagram()?, matches!(answer, Answer::Paths | Answer::Numbered));
            let paths = Decoder::new(plan.network, problem.pairs(), diagram, is_ordered)?;
            match answer {
                Answer::Paths => Solution::Paths(Box::new(PathsInOrder {
                    paths,
                    next: BigUint::ZERO,
                    path: Vec::new(),
                })),
                _ => Solution::Numbering(Box::new(paths)),
            }
        }
    })
}

/// A path ends where it takes an edge to the last terminal, or else on the end of its last leg.
fn by_end(network: &Network, (uses, total): (Counts, BigUint)) -> Result<Numbers<Pos>> {
    if network.terminals() == Terminals::Pair {
        let arcs = network.arcs_from(network.nodes() as u32 - 1).iter();
        return Numbers::collect(
            arcs.map(|&arc| (network.cell(network.head(arc)).pos, edge_uses(&uses, arc))),
        );
    }
    let last_leg = Role::Ends(network.legs.unwrap_or(1) - 1);
    let end = (0..network.cells() as u32).find(|&cell| network.role(cell) == last_leg);
    Numbers::collect(end.map(|cell| (network.cell(cell).pos, total)))
}

/// A path that visits a cell takes two of its edges. All paths visit the cells that the problem names.
fn visits(
    problem: &Problem<'_>,
    network: &Network,
    (uses, total): (Counts, BigUint),
) -> Result<Numbers<Pos>> {
    let mut named = Vec::from_iter(problem.pairs().iter().map(|pair| pair.0));
    let mut visits = Numbers::new();
    for cell in 0..network.cells() as u32 {
        let edges = network.arcs_from(cell).iter().map(|&arc| edge_uses(&uses, arc));
        match network.role(cell) {
            Role::Inner => {
                visits.push_number(network.cell(cell).pos, edges.sum::<BigUint>() / 2u32)?
            }
            _ => named.push(network.cell(cell).pos),
        }
    }
    named.sort_unstable();
    named.dedup();
    named.into_iter().try_for_each(|pos| visits.push_number(pos, total.clone()))?;
    for arc in network.arcs().step_by(2) {
        network
            .inner_cells(arc)
            .iter()
            .try_for_each(|&pos| visits.push_number(pos, edge_uses(&uses, arc)))?;
    }
    Ok(visits)
}

impl Transfer for SweepPlan {
    fn system(&self) -> Result<Box<dyn System + '_>> {
        SweepPlan::system(self)
    }

    fn each_arc(&self, visit: &mut dyn FnMut(&[Pos]) -> Result<()>) -> Result<()> {
        let network = &self.network;
        network.arcs().try_for_each(|arc| {
            visit(&Vec::from_iter(
                network.cells_of(arc).take_while(|_| network.way(arc) == Way::Open),
            ))
        })
    }

    /// A sweep does not keep track of it.
    fn end_cell(&self, _: u32) -> Pos {
        Pos::default()
    }
}
