//! All that is settled before a sweep: the network, the order of its cells, and what a state holds.

use super::build::network_of;
use super::corridors::contracted;
use super::costs;
use super::forecast::Forecast;
use super::forms::Forms;
use super::layer::new_layer;
use super::network::{Network, Way};
use super::order::{NANOSECONDS_TO_PLAN_A_CELL, ORDERS, best_order};
use super::passes::Passes;
use super::pruning::Landmarks;
use super::registers::LocalRules;
use crate::answer::Answer;
use crate::counter::Estimate;
use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::lengths::Lengths;
use crate::limits::Buffer;
use crate::problem::{Problem, Stepper};
use crate::rules::Objective;
use crate::transfer::{Grading, Link};

/// How a problem will be swept for one kind of answer.
pub(super) struct Plan {
    pub(super) answer: Answer,
    pub(super) network: Network,
    /// The pairs of a family.
    pub(super) pairs: Vec<(Pos, Pos)>,
    /// The order of the cells, in words and in full.
    method: &'static str,
    pub(super) order: Buffer<u32>,
    pub(super) forecast: Forecast,
    pub(super) rules: Option<LocalRules>,
    pub(super) grading: Grading,
    /// For each objective, what each arc costs.
    pub(super) costs: Vec<Buffer<i128>>,
    /// If a bound on the length can rule states out: how, and the steps allowed beyond the fewest.
    pub(super) pruning: Option<(Landmarks, u64)>,
}

impl Plan {
    /// `None` if it is plain that no path fits.
    pub(super) fn new(problem: &Problem<'_>, answer: Answer) -> Result<Option<Self>> {
        let (forms, objectives) = (Forms::of(problem)?, &problem.spec().objectives);
        let has_rules = forms.judges_passes() || !forms.quotas.is_empty();
        let has_costs = !objectives.iter().all(Objective::counts_steps);
        let is_a_number = matches!(answer, Answer::Total | Answer::ByLength | Answer::Optimum);
        let network = network_of(problem, &forms, is_a_number && !has_rules && !has_costs)?;
        let Some(mut network) = network else { return Ok(None) };
        // A cycle is read from its least cell, which must then be a node.
        let is_read = has_costs || !is_a_number && answer != Answer::Visits;
        if !(forms.judges_passes() || problem.has(Feature::Cycles) && is_read) {
            network = contracted(network)?;
        }

        network.is_directed = matches!(answer, Answer::Weights | Answer::StepUses)
            || network.arcs().any(|arc| network.way(arc) == Way::Closed);
        let (mut stepper, mut costs) = (Stepper::new(problem.shared_spec()), Vec::new());
        for objective in objectives {
            let directed = costs::directed(&network, objective, &mut stepper)?;
            let even =
                if network.is_directed { None } else { costs::undirected(&network, &directed)? };
            network.is_directed = even.is_none();
            costs.push(even.unwrap_or(directed));
        }
        let mut rules = None;
        if has_rules || network.is_directed {
            let passes = Passes::new(&mut network, &forms, &mut stepper)?;
            let quotas = forms.quotas.into_iter().cloned().collect();
            rules = Some(LocalRules { passes, quotas, turns: forms.turns.unwrap_or(Lengths::ANY) });
        }

        let (lengths, mut pruning, mut most_used) = (problem.lengths(), None, None);
        let (most, cells) = (lengths.limit(), network.cells().len() + network.corridors.len());
        if most < cells as u64 && network.legs.is_none() {
            let landmarks = Landmarks::new(&network)?;
            let slack = most.saturating_sub(landmarks.shortest(&network).into());
            // A detour of two steps crosses the frontier twice. The steps that an open end stands for
            // are fitted to measured sweeps.
            most_used = Some(slack.min(most / if network.is_planar { 6 } else { 3 }) as usize + 1);
            pruning = Some((landmarks, slack));
        }
        let mut orders = ORDERS.to_vec();
        if network.is_directed && network.is_for_cycles() {
            // Only a sweep by rows meets a cycle's least cell first, and so knows which way it runs.
            orders.truncate(1);
        } else if problem.window().width() > problem.window().height() {
            orders.swap(0, 1);
        }
        let (method, order, mut forecast) = best_order(&network, &orders, most_used)?;
        let legs = network.legs.unwrap_or(0);
        forecast.key_bytes = new_layer(forecast.width, legs, rules.is_some())?.key_bytes();

        let (is_exact, alternates) = (answer == Answer::ByLength, network.alternates_colours);
        let (grading, pairs) =
            (Grading { lengths, is_exact, alternates }, problem.pairs().to_vec());
        Ok(Some(Self {
            answer,
            network,
            pairs,
            method,
            order,
            forecast,
            rules,
            grading,
            costs,
            pruning,
        }))
    }

    pub(super) fn estimate(&self, modulus: Option<u64>) -> Estimate {
        use Answer::*;
        let Self { network, forecast, grading, pruning, .. } = self;
        let keeps_layers = !matches!(self.answer, Total | ByLength | Optimum | Weights);
        let cells = network.cells().len() as f64;
        let steps = cells.min(grading.lengths.limit() as f64);
        // The edges outside a spanning tree decide a tour.
        let bits = (network.arcs().len() as f64 / 2.0 - cells).clamp(0.0, 1.5 * steps);
        let words = if modulus.is_some() && !keeps_layers { 1.0 } else { 1.0 + bits / 128.0 };
        // How far apart the lengths lie that a state must tell apart. With no upper bound, those
        // from the least allowed are one.
        let spread = match pruning {
            Some((_, slack)) => *slack as f64,
            None if grading.is_exact || grading.lengths.max().is_some() => steps,
            None => steps.min(grading.lengths.min() as f64),
        };
        let lengths = 1.0 + spread / 4.0;
        let mut cost = forecast.cost(words * lengths);
        if grading.is_needed() {
            let bounding = if pruning.is_some() { 3.0 * forecast.width as f64 } else { 0.0 };
            cost.nanoseconds += forecast.links * (10.0 + lengths + bounding);
        }
        cost.nanoseconds += forecast.links * lengths * 4.0 * self.costs.len() as f64;
        if keeps_layers {
            cost.nanoseconds += forecast.links * lengths * 40.0;
            cost.bytes += forecast.links * lengths * (2.0 * size_of::<Link>() as f64 + 8.0 * words);
        }
        let (planning, time) =
            (2000.0 + cells * 8.0 * NANOSECONDS_TO_PLAN_A_CELL, cost.nanoseconds);
        let taking = |time| Estimate::new(planning + time).with_method(self.method);
        if network.legs.is_none() && self.rules.is_none() {
            let estimate = taking(time).with_memory(cost.bytes / forecast.doubt);
            // How many states a bound on the length rules out is hard to foresee.
            return if pruning.is_some() { estimate.guessed(planning + time) } else { estimate };
        }
        // Marks and registers split each state into several. But legs and quotas may also leave hardly
        // any, and only a try shows that.
        let split =
            (forecast.width as f64 / 2.0).max(1.0).powi(1 + i32::from(network.legs.is_some()));
        let has_quotas = self.rules.as_ref().is_some_and(|rules| !rules.quotas.is_empty());
        let best_case =
            if network.legs.is_some() || has_quotas { time.min(100.0 * planning) } else { time };
        taking(time * split).guessed(planning + best_case)
    }
}
