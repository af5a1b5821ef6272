//! All that is settled before a sweep: the network, the order of its cells, and what a state holds.

use std::sync::Arc;

use super::corridors::contracted;
use super::costs;
use super::distance::Landmarks;
use super::forecast::Forecast;
use super::model::network_of;
use super::network::{Network, Way};
use super::notes::{Annotator, LocalRules};
use super::order::{NANOSECONDS_TO_PLAN_A_CELL, Order, best_order};
use super::passes::Passes;
use super::states::KeyShape;
use super::sweep::FrontierSystem;
use crate::answer::Answer;
use crate::counter::Estimate;
use crate::error::Result;
use crate::feature::{Feature, set_of};
use crate::limits::Buffer;
use crate::problem::{Problem, Stepper};
use crate::rules::Objective;
use crate::transfer::{Grading, Link, System, cheapest};

/// How a problem will be swept.
#[derive(Debug)]
pub(super) struct SweepPlan {
    pub(super) network: Network,
    order: Order,
    pub(super) cells: Buffer<u32>,
    forecast: Forecast,
    pub(super) key: KeyShape,
    rules: Option<LocalRules>,
    grading: Grading,
    /// For each objective, what each arc costs.
    costs: Vec<Buffer<i128>>,
    /// Present if a bound on the length can rule states out.
    pub(super) landmarks: Option<Landmarks>,
    /// How many steps a path may take beyond the fewest.
    slack: Option<u32>,
}

impl SweepPlan {
    /// `None` if it is plain that no path fits.
    pub(super) fn new(problem: &Problem<'_>, answer: Answer) -> Result<Option<Self>> {
        let (spec, is_closed) = (problem.spec(), problem.has(Feature::Cycles));
        let (has_passes, has_costs) = (
            problem.has_any(set_of!(Turns, PassTest)),
            !spec.objectives.iter().all(Objective::counts_steps),
        );
        let is_a_number = matches!(answer, Answer::Total | Answer::ByLength | Answer::Optimum);
        let may_use_hub = is_a_number && !has_passes && !has_costs && !problem.has(Feature::Quota);
        let Some(mut network) = network_of(problem, may_use_hub)? else {
            return Ok(None);
        };
        // A cycle is read from its least cell, which must then be a node.
        let needs_least_cell = is_closed && (has_costs || !is_a_number && answer != Answer::Visits);
        if !has_passes && !needs_least_cell {
            network = contracted(network)?;
        }

        let mut stepper = Stepper::new(problem.shared_spec());
        let costs = spec
            .objectives
            .iter()
            .map(|objective| costs::directed(&network, objective, &mut stepper));
        let mut costs = costs.collect::<Result<Vec<_>>>()?;
        let mut is_directed = matches!(answer, Answer::Weights | Answer::StepUses)
            || network.arcs().any(|arc| network.way(arc) == Way::Closed);
        if !is_directed {
            let symmetric = costs.iter().map(|costs| costs::undirected(&network, costs));
            let symmetric = symmetric.collect::<Result<Option<Vec<_>>>>()?;
            is_directed = symmetric.is_none();
            costs = symmetric.unwrap_or(costs);
        }
        let rules = (is_directed || has_passes || problem.has(Feature::Quota)).then(|| {
            let (mut quotas, mut turns) = (Vec::new(), crate::lengths::Lengths::ANY);
            for form in spec.rules.forms() {
                match form {
                    crate::rules::Form::EdgeCounts(more) => quotas.extend_from_slice(more),
                    crate::rules::Form::TurnCount(allowed) => turns = turns.and(allowed),
                    _ => {}
                }
            }
            let passes = Passes::new(problem, &network, is_directed)?;
            Result::<_>::Ok(LocalRules { passes, quotas: Arc::new(quotas), turns })
        });
        let rules = rules.transpose()?;

        let all_cells = (network.cells() + network.corridors.len()) as u64;
        let lengths = problem.lengths();
        let most = lengths
            .max()
            .filter(|&most| most < all_cells && network.legs.is_none())
            .map(|most| most as u32);
        let landmarks = most.map(|_| Landmarks::new(&network)).transpose()?;
        let slack = most
            .zip(landmarks.as_ref())
            .map(|(most, landmarks)| most.saturating_sub(landmarks.shortest(&network)));
        // A detour of two steps crosses the frontier twice. The steps that an open end stands for
        // are fitted to measured sweeps.
        let most_used = slack.zip(most).map(|(slack, most)| {
            slack.min(most / if network.geometry.is_planar { 6 } else { 3 }) + 1
        });
        // Only a sweep by rows meets a cycle's least cell first, and so knows which way it runs.
        let is_by_rows = is_closed && rules.as_ref().is_some_and(|rules| rules.passes.is_directed);
        let orders = Order::all(problem.window().width() > problem.window().height());
        let (order, cells, forecast) =
            best_order(&network, if is_by_rows { &[Order::Rows] } else { &orders }, most_used)?;

        let key =
            KeyShape { slots: forecast.width, legs: network.legs, has_notes: rules.is_some() };
        let grading = Grading {
            lengths,
            is_exact: answer == Answer::ByLength,
            alternates: network.geometry.alternates_colours,
        };
        Ok(Some(Self {
            network,
            order,
            cells,
            forecast,
            key,
            rules,
            grading,
            costs,
            landmarks,
            slack,
        }))
    }

    /// The system whose paths are the problem's, and whose arcs are the network's.
    pub(super) fn system(&self) -> Result<Box<dyn System + '_>> {
        let graded = self.grading.apply(Box::new(FrontierSystem::new(self)?));
        self.costs.iter().try_fold(graded, |system, costs| cheapest(system, costs, 1))
    }

    /// Whether the states know which way their fragments run.
    pub(super) fn is_directed(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.passes.is_directed)
    }

    pub(super) fn annotator(&self) -> Result<Option<Annotator<'_>>> {
        self.rules.as_ref().map(|rules| Annotator::new(rules, &self.network)).transpose()
    }

    /// The cost of a sweep, which may keep all its layers.
    pub(super) fn estimate(&self, modulus: Option<u64>, keeps_layers: bool) -> Result<Estimate> {
        let (cells, forecast) = (self.network.cells() as f64, &self.forecast);
        let steps = cells.min(self.grading.lengths.limit() as f64);
        // The edges outside a spanning tree decide a tour.
        let bits = (self.network.arcs().len() as f64 / 2.0 - cells).clamp(0.0, 1.5 * steps);
        let words = if modulus.is_some() && !keeps_layers { 1.0 } else { 1.0 + bits / 128.0 };
        let lengths = match self.grading.lengths {
            _ if !self.grading.is_needed() => 1.0,
            lengths if lengths.max().is_none() && !self.grading.is_exact => {
                1.0 + steps.min(lengths.min() as f64) / 4.0
            }
            _ => 1.0 + self.slack.map_or(steps, f64::from) / 4.0,
        };
        let mut cost = forecast.cost_with(self.key.bytes()?, words * lengths);
        if self.grading.is_needed() {
            let bounding = if self.landmarks.is_some() { 3.0 * forecast.width as f64 } else { 0.0 };
            cost.nanoseconds += forecast.links * (10.0 + lengths + bounding);
        }
        cost.nanoseconds += forecast.links * lengths * 4.0 * self.costs.len() as f64;
        if keeps_layers {
            cost.nanoseconds += forecast.links * lengths * 40.0;
            cost.bytes += forecast.links * lengths * (2.0 * size_of::<Link>() as f64 + 8.0 * words);
        }
        let planning = 2000.0 + cells * 8.0 * NANOSECONDS_TO_PLAN_A_CELL;
        let estimate =
            Estimate::new(planning + cost.nanoseconds).with_method(self.order.description());
        if self.key.legs.is_none() && self.rules.is_none() {
            let estimate = estimate.with_memory(forecast.least_memory(cost.bytes));
            // How many states a bound on the length rules out is hard to foresee.
            return Ok(match self.landmarks {
                Some(_) => estimate.guessed(estimate.nanoseconds()),
                None => estimate,
            });
        }
        // Leg marks and notes split each state into several. But waypoints, pairs and quotas may also
        // leave hardly any, and only a try shows that.
        let split = (forecast.width as f64 / 2.0).max(1.0);
        let likely = planning
            + cost.nanoseconds * if self.key.legs.is_some() { split * split } else { split };
        let may_thin = self.key.legs.is_some()
            || self.rules.as_ref().is_some_and(|rules| !rules.quotas.is_empty());
        let hope = planning
            + if may_thin { cost.nanoseconds.min(100.0 * planning) } else { cost.nanoseconds };
        Ok(Estimate::new(likely).with_method(estimate.method()).guessed(hope))
    }
}
