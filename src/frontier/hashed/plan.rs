//! All that is settled before a sweep: the network, the order of its cells, and what a state holds.

use super::build::network_of;
use super::corridors::contracted;
use super::costs;
use super::forms::Forms;
use super::key::with_key;
use super::marks::Marks;
use super::network::{Network, Way};
use super::order::{NANOSECONDS_TO_PLAN_A_CELL, Order};
use super::pruning::Landmarks;
use super::rules::Rules;
use crate::answer::Answer;
use crate::counter::Estimate;
use crate::error::{Decline, Result};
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
    /// Whether the empty set of loops is a solution.
    pub(super) allows_no_loop: bool,
    pub(super) order: Order,
    pub(super) marks: Option<Marks>,
    pub(super) rules: Option<Rules>,
    has_quotas: bool,
    pub(super) grading: Grading,
    /// For each objective, what each arc costs.
    pub(super) costs: Vec<Buffer<i128>>,
    /// What the first objective costs beyond the arcs.
    pub(super) fixed_cost: i128,
    /// If a bound on the length can rule states out: how, and the steps allowed beyond the fewest.
    pub(super) pruning: Option<(Landmarks, u64)>,
}

impl Plan {
    /// `None` if it is plain that no path fits.
    pub(super) fn new(problem: &Problem<'_>, answer: Answer) -> Result<Option<Self>> {
        let (mut forms, objectives) = (Forms::of(problem)?, &problem.spec().objectives);
        let _memory =
            problem.has(Feature::Induced).then(|| forms.add_induced(problem)).transpose()?;
        let earlier_loops = problem.spec().loops.map(|loops| loops.minus(1));
        let has_rules = forms.judges_passes()
            || !forms.quotas.is_empty()
            || earlier_loops.is_some_and(|loops| loops != Lengths::ANY);
        let has_costs = !objectives.iter().all(Objective::counts_steps);
        let is_a_number = matches!(answer, Answer::Total | Answer::ByLength | Answer::Optimum);
        let network = network_of(problem, &forms, is_a_number && !has_rules && !has_costs)?;
        let allows_no_loop = problem.allows_no_loop()?;
        let Some(mut network) = network else {
            return if allows_no_loop {
                Err(Decline::Board("room for a loop").into())
            } else {
                Ok(None)
            };
        };
        let (lengths, is_planar) = (problem.lengths(), network.is_planar());
        let is_exact = answer == Answer::ByLength;
        let grading = Grading { lengths, is_exact, alternates: network.alternates_colours() };
        // A cycle is read from its least cell, which must then be a node.
        let is_read =
            has_costs || !is_a_number && !matches!(answer, Answer::Visits | Answer::Edges);
        if !(forms.judges_passes() || problem.has(Feature::Cycles) && is_read) {
            network = contracted(network)?;
        }

        (network.counts_both_ways, network.earlier_loops) =
            (problem.has(Feature::Directed), earlier_loops);
        network.is_directed = matches!(answer, Answer::Weights | Answer::StepUses)
            || network.counts_both_ways
            || network.arcs().any(|arc| network.way(arc) == Way::Closed);
        let is_clockwise = problem.is_orthogonal() && problem.plain_offsets().is_some();
        if answer == Answer::StepUses
            && earlier_loops.is_some()
            && network.picks_a_way_round()
            && !is_clockwise
        {
            return Err(
                Decline::Moves("orthogonal moves, to take each loop as it is listed").into()
            );
        }
        let (mut stepper, mut costs) = (Stepper::new(problem.shared_spec()), Vec::new());
        for objective in objectives {
            let directed = costs::directed(&network, objective, &mut stepper)?;
            let even = costs::undirected(&network, &directed)?;
            network.is_directed = even.is_none();
            costs.push(even.unwrap_or(directed));
        }
        let needs_registers = has_rules || network.is_directed;
        let pairs = problem.pairs().to_vec();
        let rules = needs_registers.then(|| Rules::new(&mut network, &forms, &pairs, &mut stepper));
        let (rules, mut pruning, mut most_used) = (rules.transpose()?, None, None);

        let (most, cells) = (lengths.limit(), network.cells().len() + network.corridors.len());
        if most < cells as u64 && network.legs.is_none() && earlier_loops.is_none() {
            let landmarks = Landmarks::new(&network)?;
            let slack = most.saturating_sub(landmarks.shortest(&network).into());
            // A detour of two steps crosses the frontier twice. The steps that an open end stands for
            // are fitted to measured sweeps.
            most_used = Some(slack.min(most / if is_planar { 6 } else { 3 }) as usize + 1);
            pruning = Some((landmarks, slack));
        }
        let is_wide = problem.window().width() > problem.window().height();
        let mut order = Order::best(&network, is_wide, is_planar, most_used)?;
        let slots = order.forecast.width;
        let marks = network.legs.map(|legs| Marks::new(legs, slots));
        order.forecast.key_bytes =
            with_key!(slots, marks.as_ref().map_or(0, |it| it.len), needs_registers, size_of())?;
        let has_quotas = problem.has(Feature::Quota);
        let fixed_cost = objectives.first().map_or(0, |it| costs::fixed(&network, &pairs, it));
        Ok(Some(Self {
            answer,
            network,
            pairs,
            allows_no_loop,
            order,
            marks,
            rules,
            has_quotas,
            grading,
            costs,
            fixed_cost,
            pruning,
        }))
    }

    pub(super) fn estimate(&self, modulus: Option<u64>) -> Estimate {
        use Answer::*;
        let Self { network, order: Order { name, forecast, .. }, grading, pruning, .. } = self;
        let keeps_layers = !matches!(self.answer, Total | ByLength | Optimum | Weights);
        let cells = network.cells().len() as f64;
        let steps = cells.min(grading.lengths.limit() as f64);
        // The edges outside a spanning tree decide a tour.
        let bits = (network.arcs().len() as f64 / 2.0 - cells).clamp(0.0, 1.5 * steps);
        let words = match self.answer {
            Paths | Numbered | Samples | AnyPath => 2.0,
            _ if modulus.is_some() && !keeps_layers => 1.0,
            _ => 1.0 + bits / 128.0,
        };
        // How far apart the lengths lie that a state must tell apart. With no upper bound, those
        // from the least allowed are one.
        let spread = match pruning {
            Some((_, slack)) => *slack as f64,
            None if grading.is_exact || grading.lengths.max().is_some() => steps,
            None => steps.min(grading.lengths.min() as f64),
        };
        // A path that must be long can have left out only so many cells.
        let spare = cells + network.corridors.len() as f64 - grading.lengths.min() as f64;
        let lengths = 1.0 + spread.min(spare).max(0.0) / 4.0;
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
        let planning = 2000.0 + cells * 8.0 * NANOSECONDS_TO_PLAN_A_CELL;
        let (time, taking) =
            (cost.nanoseconds, |it| Estimate::new(planning + it).with_method(name));
        // Marks and registers split each state into several. But legs and quotas may also leave hardly
        // any, and only a try shows that.
        let split = (forecast.width as f64 / 2.0).max(1.0);
        let with_luck = planning + (time / 16.0).min(20.0 * planning);
        let plain = taking(time).with_memory(cost.bytes / forecast.doubt);
        match &self.rules {
            _ if network.legs.is_some() => taking(time).guessed(with_luck),
            Some(_) if self.has_quotas => taking(time * split).guessed(with_luck),
            Some(_) => taking(time * split).guessed(planning + time / 2.0),
            // How many states a bound on the length rules out is hard to foresee.
            None if pruning.is_some() => plain.guessed(planning + time),
            None => plain,
        }
    }
}
