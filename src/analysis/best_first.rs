//! Dijkstra's search over cells and the states of the automata, both made as they are reached.
//!
//! The queue is ordered by *buckets* of costs, and the nodes of one bucket are expanded together, as a batch
//! (the Δ-stepping of Meyer and Sanders). One that is then reached more cheaply has its turn again. Buckets
//! begin one cost wide. Their width is then fitted so that each has about a hundred nodes, unless second
//! turns become common.
//!
//! The search counts nothing. It can record how
//! each node was reached, and hand over the part of the graph that leads to the ends. Every answer is
//! then read off that part like any other graph, so steps that cost nothing, and cycles of them, need no
//! care here.

use crate::batch::{Exit, Node};
use crate::error::{Decline, Result};
use crate::geometry::{Pos, Reach, bounding_box};
use crate::graph::{Builder, FAR, Graph, RadixHeap};
use crate::limits::{Buffer, Scratch, tick};
use crate::problem::{Expander, Problem};
use crate::rules::{Automata, Objective};

/// What a step costs the search.
#[derive(Clone, Copy)]
pub(super) enum Price<'p, 'a> {
    /// Nothing, so the search goes deep first.
    Free,
    /// One, and a node also pays for the steps that it is sure to need yet. That is the A* search of
    /// Hart, Nilsson and Raphael.
    Steps,
    Of(&'p Objective<'a>),
}

/// Which of the steps into a node are recorded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    None,
    /// One that reaches it at its least cost.
    One,
    /// All those that do.
    Tight,
    All,
}

pub(super) struct BestFirst<'p, 'a> {
    problem: &'p Problem<'a>,
    pub(super) expander: Expander<'p, 'a>,
    price: Price<'p, 'a>,
    /// For A*: two corners of the rectangle around the ends, and how far a step goes.
    goal: Option<((Pos, Pos), Reach)>,
    labels: Labels,
    /// The nodes that were last taken from the queue, and the walk to each.
    pub(super) taken: Scratch<Node>,
    pub(super) walks: Scratch<Walk>,
    /// The last bucket, and the buckets and nodes that have been taken since their width was last judged.
    bucket: u64,
    buckets: usize,
    nodes: usize,
    costs: Scratch<u64>,
    /// The exits that may matter, with their costs.
    offers: Scratch<(usize, u64)>,
}

/// The cheapest walk to a node so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Walk {
    pub(super) cost: u64,
    pub(super) steps: u32,
}

/// What is known of the nodes that have been reached.
struct Labels {
    record: Record,
    /// The least cost of each so far.
    least: Buffer<u64>,
    /// Its keys are costs shifted right.
    queue: RadixHeap<u64, (Node, Walk)>,
    shift: u32,
    /// The greatest shift that has not proved too wide, and the nodes that have been reached more cheaply
    /// within their bucket since that was last judged.
    most_shift: u32,
    corrections: usize,
    /// The steps that have been recorded: the node that each left, or [`FAR`] for a start, and the arrival
    /// on the same node before it.
    arrivals: Buffer<(u32, u32)>,
    /// The latest arrival on each node.
    latest: Buffer<u32>,
}

impl Labels {
    #[inline(always)]
    fn make_room(&mut self, nodes: usize) -> Result<()> {
        self.least.extend_to(nodes, u64::MAX)?;
        self.latest.extend_to(if self.record == Record::None { 0 } else { nodes }, FAR)
    }

    /// Fits the width of the buckets, given how many have been begun while so many nodes were taken.
    #[cold]
    fn judge_buckets(&mut self, buckets: usize, nodes: usize) -> Result<()> {
        if 4 * std::mem::take(&mut self.corrections) > nodes {
            self.most_shift = self.shift.saturating_sub(2);
        }
        let shift = match nodes.checked_div(buckets).map(|each| each.max(1).ilog2()) {
            None => self.shift / 2,
            Some(6..=8) => self.shift,
            Some(bits) => (self.shift + 7).saturating_sub(bits),
        };
        let shift = shift.min(self.most_shift);
        if std::mem::replace(&mut self.shift, shift) != shift {
            let mut old = std::mem::replace(&mut self.queue, RadixHeap::new());
            while let Some(entry) = old.least().and_then(|least| old.pop_if(least)) {
                tick(4)?;
                self.queue.push(entry.1.cost >> shift, entry)?;
            }
        }
        Ok(())
    }

    /// Takes in a walk to `node`, whose last step left the node `from`.
    #[inline(always)]
    fn offer(&mut self, node: Node, walk @ Walk { cost, .. }: Walk, from: u32) -> Result<()> {
        let least = &mut self.least[node.number as usize];
        let needed = if cost < *least {
            self.corrections +=
                usize::from((std::mem::replace(least, cost) ^ cost) >> self.shift == 0);
            self.queue.push(cost >> self.shift, (node, walk))?;
            Record::One
        } else if cost == *least {
            Record::Tight
        } else {
            Record::All
        };
        if self.record >= needed {
            let arrival = Buffer::<(u32, u32)>::number(self.arrivals.len())?;
            let earlier = std::mem::replace(&mut self.latest[node.number as usize], arrival);
            let is_beaten = needed == Record::One && self.record != Record::All;
            self.arrivals.push((from, if is_beaten { FAR } else { earlier }))?;
        }
        Ok(())
    }
}

impl<'p, 'a> BestFirst<'p, 'a> {
    /// A search from about the first `most_starts` cells on which walks may start.
    pub(super) fn new(
        problem: &'p Problem<'a>,
        automata: &'p mut Automata<'a>,
        price: Price<'p, 'a>,
        record: Record,
        mut most_starts: usize,
    ) -> Result<Self> {
        let has_goal = matches!(price, Price::Steps) && !problem.spec().per_end;
        let corners = problem.listed_ends().filter(|_| has_goal);
        let corners = corners.and_then(|ends| bounding_box(ends.iter().copied()));
        let goal = corners.zip(problem.plain_offsets().map(Reach::of));
        let (least, arrivals, latest, taken, walks, costs, offers) = Default::default();
        let (queue, most_shift) =
            (RadixHeap::new(), if matches!(price, Price::Of(_)) { 60 } else { 0 });
        let mut labels =
            Labels { record, least, queue, shift: 0, most_shift, corrections: 0, arrivals, latest };
        let mut expander = Expander::new(problem, automata, false)?;
        expander.each_start(problem.window(), |expander, starts| {
            labels.make_room(expander.len())?;
            for &node in starts {
                let cost = match price {
                    Price::Of(objective) => Some(objective.first_word(node.pos))
                        .filter(|&it| it < u64::MAX)
                        .ok_or(Decline::TOO_COSTLY)?,
                    _ => steps_needed(goal, node.pos),
                };
                labels.offer(node, Walk { cost, steps: 0 }, FAR)?;
            }
            most_starts = most_starts.saturating_sub(starts.len());
            Ok(most_starts > 0)
        })?;
        Ok(Self {
            problem,
            expander,
            price,
            goal,
            labels,
            taken,
            walks,
            bucket: 0,
            buckets: 0,
            nodes: 0,
            costs,
            offers,
        })
    }

    /// Whether no cheaper walk to a node has been found.
    #[inline(always)]
    pub(super) fn is_least(&self, node: &Node, walk: Walk) -> bool {
        self.labels.least[node.number as usize] == walk.cost
    }

    /// Sets [`taken`](Self::taken) to some nodes of the cheapest bucket. It gives the least cost of that
    /// bucket, below which no more walks will be found.
    #[inline]
    pub(super) fn take(&mut self) -> Result<Option<u64>> {
        /// A search that heads somewhere takes only the latest few, so as to go deep first.
        const FEW: usize = 8;
        let goes_deep = self.goal.is_some() || matches!(self.price, Price::Free);
        let most = self.expander.batch_len.min(if goes_deep { FEW } else { usize::MAX });
        // Judging may go through the whole queue, so it must be rare beside that.
        if self.labels.most_shift > 0 && self.nodes > 1024 + self.labels.queue.most_len() / 4 {
            self.labels.judge_buckets(self.buckets, self.nodes)?;
            (self.buckets, self.nodes) = (0, 0);
        }
        let Labels { queue, least, record, shift, .. } = &mut self.labels;
        self.taken.clear();
        self.walks.clear();
        let (nodes, walks, mut len) = (self.taken.room(most)?, self.walks.room(most)?, 0);
        while let Some(bucket) = queue.least() {
            while len < most
                && let Some(entry @ (node, walk)) = queue.pop_if(bucket)
            {
                (nodes[len], walks[len]) = entry;
                len += usize::from(least[node.number as usize] == walk.cost);
            }
            if len > 0 {
                self.taken.keep(len);
                self.walks.keep(len);
                self.buckets += usize::from(std::mem::replace(&mut self.bucket, bucket) != bucket);
                self.nodes += len;
                if *record <= Record::One && *shift == 0 {
                    self.expander.close(&self.taken);
                }
                return Ok(Some(bucket << *shift));
            }
        }
        Ok(None)
    }

    /// Takes every step from the nodes that were taken. It says `false` if the walk to one of them has the
    /// greatest length already.
    #[inline]
    pub(super) fn expand(&mut self) -> Result<bool> {
        let Self { expander, taken, walks, labels, costs, .. } = self;
        let limit = self.problem.lengths().limit();
        let may_step = |walk: &Walk| u64::from(walk.steps) < limit;
        let is_unhindered = limit == u64::MAX || walks.iter().all(may_step);
        if !is_unhindered {
            let mut all = walks.iter();
            taken.retain(|_| all.next().is_some_and(may_step));
            walks.retain(may_step);
        }
        expander.expand(taken)?;
        tick(30 + 10 * taken.len())?;
        labels.make_room(expander.len())?;
        let (exits, taken, walks) = (&*expander.exits, &**taken, &**walks);
        let costs = costs.reuse(exits.len())?;
        let before = |exit: &Exit| walks[exit.source()];
        match self.price {
            Price::Free => costs.fill(0),
            Price::Steps => exits.iter().zip(&mut *costs).for_each(|(exit, cost)| {
                *cost = u64::from(before(exit).steps) + 1 + steps_needed(self.goal, exit.to)
            }),
            Price::Of(objective) => {
                expander.automata.price(objective, expander.batch(taken), costs)
            }
        }
        // Most steps are of no interest, and which is as good as random. So those are dropped first.
        let (is_sum, least, mut is_too_costly) =
            (matches!(self.price, Price::Of(_)), &*labels.least, false);
        let slack = [0, 0, 1, u64::MAX][labels.record as usize];
        self.offers.clear();
        self.offers.extend_if(exits.iter().zip(&*costs).enumerate().map(
            |(place, (exit, &cost))| {
                let cost = if is_sum { cost.saturating_add(before(exit).cost) } else { cost };
                is_too_costly |= cost == u64::MAX;
                ((place, cost), cost < least[exit.number as usize].saturating_add(slack))
            },
        ))?;
        for &(place, cost) in self.offers.iter() {
            let exit = &exits[place];
            let walk = Walk { cost, steps: before(exit).steps + 1 };
            labels.offer(exit.node(), walk, taken[exit.source()].number)?;
        }
        if is_too_costly { Err(Decline::TOO_COSTLY.into()) } else { Ok(is_unhindered) }
    }

    /// The graph of the recorded steps that lead to `ends`, which are distinct nodes.
    pub(super) fn graph_to(&self, ends: impl Iterator<Item = u32>) -> Result<Graph> {
        let (mut builder, mut starts) = (Builder::new(u64::MAX)?, Buffer::new());
        let (mut numbers, mut latest) = (Buffer::filled(self.expander.len(), FAR)?, Buffer::new());
        let mut keep = |old: u32, is_end: bool, builder: &mut Builder, latest: &mut Buffer<u32>| {
            let new = &mut numbers[old as usize];
            if *new == FAR {
                let Node { pos, state, .. } = self.expander.node(old);
                *new = builder.add_node(pos, is_end, self.problem.has_rules().then_some(state))?;
                latest.push(self.labels.latest[old as usize])?;
            }
            builder.add_step(*new)
        };
        ends.into_iter().try_for_each(|end| keep(end, true, &mut builder, &mut latest))?;
        while let Some(node) = builder.next_node()? {
            let mut arrival = latest[node as usize];
            while let Some(&(from, earlier)) = self.labels.arrivals.get(arrival as usize) {
                match from {
                    FAR => starts.push(node)?,
                    from => keep(from, false, &mut builder, &mut latest)?,
                }
                arrival = earlier;
            }
        }
        builder.finish_backwards(starts)
    }
}

/// A lower bound on the steps to an end, which no step lessens by more than one.
#[inline]
fn steps_needed(goal: Option<((Pos, Pos), Reach)>, pos: Pos) -> u64 {
    let Some(((low, high), reach)) = goal else { return 0 };
    // Gaps are cut off where sums could overflow. That only weakens the bound.
    let gap = |at: usize, low, high| (at.abs_diff(at.clamp(low, high)) as u64).min(1 << 61);
    reach.fewest_steps(gap(pos.row, low.row, high.row), gap(pos.col, low.col, high.col))
}
