//! Keeping only the cheapest paths of a system.
//!
//! A cheapest path reaches each of its states at the least cost. So it is enough to know that cost
//! for each state, and to pass on the links that are *tight*: those that achieve it.

use std::ops::Add;

use super::{End, Link, Stage, System};
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The paths of `system` with the least sum of `costs` over their arcs. A path takes an arc at most
/// `most_uses` times. To break ties by other costs, apply it again.
pub(crate) fn cheapest<'s>(
    system: Box<dyn System + 's>,
    costs: &[i128],
    most_uses: u64,
) -> Result<Box<dyn System + 's>> {
    // Narrow sums keep more of the table in the cache.
    let bound: u128 = costs.iter().map(|cost| cost.unsigned_abs()).sum();
    if bound.saturating_mul(most_uses.max(1).into()) < 1 << 28 {
        Best::<i32>::boxed(system, costs)
    } else {
        Best::<i128>::boxed(system, costs)
    }
}

trait Cost: Copy + Ord + Default + Add<Output = Self> + Into<i128> + TryFrom<i128> + 'static {
    /// The cost of a state that no path reaches. Adding a path's costs leaves it above `FAR`.
    const UNREACHED: Self;
    const FAR: Self;
}

impl Cost for i32 {
    const UNREACHED: Self = 1 << 30;
    const FAR: Self = 1 << 29;
}

impl Cost for i128 {
    const UNREACHED: Self = 1 << 126;
    const FAR: Self = 1 << 125;
}

struct Best<'s, C> {
    inner: Box<dyn System + 's>,
    arc_costs: Buffer<C>,
    label_costs: Vec<C>,
    /// The least cost of each state that is held.
    least: Buffer<C>,
    links: Buffer<Link>,
    ends: Buffer<End>,
    optimum: Option<C>,
    supersedes: bool,
    retired: usize,
}

impl<'s, C: Cost> Best<'s, C> {
    fn boxed(inner: Box<dyn System + 's>, costs: &[i128]) -> Result<Box<dyn System + 's>> {
        let narrowed = costs.iter().filter_map(|&cost| C::try_from(cost).ok());
        Ok(Box::new(Self {
            inner,
            arc_costs: Buffer::collect(narrowed)?,
            label_costs: Vec::new(),
            least: Buffer::new(),
            links: Buffer::new(),
            ends: Buffer::new(),
            optimum: None,
            supersedes: false,
            retired: 0,
        }))
    }
}

impl<C: Cost> System for Best<'_, C> {
    fn advance(&mut self) -> Result<bool> {
        if !self.inner.advance()? {
            return Ok(false);
        }
        let (stage, links) = (self.inner.stage(), &mut self.links);
        self.least.remove_first(std::mem::replace(&mut self.retired, stage.retired));
        self.least.fill_up(stage.held + stage.added, C::UNREACHED)?;
        let least = &mut *self.least;
        stage.starts.iter().for_each(|&start| least[start as usize] = C::default());

        self.label_costs.clear();
        self.label_costs.extend(
            stage
                .labels
                .iter()
                .map(|label| label.arcs().fold(C::default(), |sum, arc| sum + self.arc_costs[arc])),
        );
        let costs = if stage.labels.is_empty() { &*self.arc_costs } else { &*self.label_costs };
        let cost_by =
            |link: &Link, least: &[C]| least[link.from as usize] + costs[link.label as usize];

        links.clear();
        match stage.runs {
            [] => links.extend_from_slice(stage.links)?,
            _ => stage.each_link().try_for_each(|link| links.push(link))?,
        }
        for links in links.chunks(1024) {
            for link in links {
                least[link.to as usize] = least[link.to as usize].min(cost_by(link, least));
            }
            tick(2 * links.len())?;
        }
        // Whether a link is tight cannot be predicted, so this loop does not branch on it.
        let (all, mut kept) = (&mut **links, 0);
        for place in 0..all.len() {
            let link = all[place];
            all[kept] = link;
            kept += usize::from(cost_by(&link, least) == least[link.to as usize]);
        }
        links.truncate(kept);

        let cost_of = |end: &End| Some(least[end.state as usize]).filter(|&cost| cost < C::FAR);
        let before = self.optimum.filter(|_| !stage.supersedes);
        self.optimum = stage.ends.iter().filter_map(cost_of).chain(before).min();
        self.supersedes = stage.supersedes || self.optimum != before;
        self.ends.clear();
        for end in
            stage.ends.iter().filter(|end| self.optimum.is_some() && cost_of(end) == self.optimum)
        {
            self.ends.push(*end)?;
        }
        Ok(true)
    }

    fn stage(&self) -> Stage<'_> {
        let (links, ends, supersedes) = (&*self.links, &*self.ends, self.supersedes);
        Stage { links, runs: &[], ends, supersedes, ..self.inner.stage() }
    }

    fn optimum(&self) -> Option<i128> {
        self.optimum.map(Into::into)
    }
}
