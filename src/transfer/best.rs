//! Keeping only the cheapest paths of a system.
//!
//! A cheapest path reaches each of its states at the least cost. So it is enough to know that cost
//! for each state, and to pass on the links that are *tight*: those that achieve it.

use super::{End, Link, Stage, System};
use crate::error::Result;
use crate::limits::{Buffer, tick};

/// The cost of a state that no path reaches. Adding a path's costs leaves it above half of this.
const UNREACHED: i128 = 1 << 126;

/// The paths of `system` with the least sum of `costs` over their arcs. To break ties by other costs,
/// apply it again.
pub(crate) fn only_cheapest<'s>(
    inner: Box<dyn System + 's>,
    costs: &'s [i128],
) -> Box<dyn System + 's> {
    let (label_costs, least, links, ends, optimum, supersedes, retired) = Default::default();
    Box::new(Best { inner, costs, label_costs, least, links, ends, optimum, supersedes, retired })
}

struct Best<'s> {
    inner: Box<dyn System + 's>,
    costs: &'s [i128],
    label_costs: Vec<i128>,
    /// The least cost of each state that is held.
    least: Buffer<i128>,
    links: Buffer<Link>,
    ends: Buffer<End>,
    optimum: Option<i128>,
    supersedes: bool,
    retired: usize,
}

impl System for Best<'_> {
    fn advance(&mut self) -> Result<bool> {
        if !self.inner.advance()? {
            return Ok(false);
        }
        let (stage, links) = (self.inner.stage(), &mut self.links);
        self.least.remove_first(std::mem::replace(&mut self.retired, stage.retired));
        self.least.fill_up(stage.held + stage.added, UNREACHED)?;
        let least = &mut *self.least;
        stage.starts.iter().for_each(|&start| least[start as usize] = 0);

        self.label_costs.clear();
        let sums =
            stage.labels.iter().map(|label| label.arcs().map(|arc| self.costs[arc]).sum::<i128>());
        self.label_costs.extend(sums);
        let costs = if stage.labels.is_empty() { self.costs } else { &self.label_costs };
        let cost_by =
            |link: &Link, least: &[i128]| least[link.from as usize] + costs[link.label as usize];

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

        let cost_of =
            |end: &End| Some(least[end.state as usize]).filter(|&cost| cost < UNREACHED / 2);
        let before = self.optimum.filter(|_| !stage.supersedes);
        self.optimum = stage.ends.iter().filter_map(cost_of).chain(before).min();
        self.supersedes = stage.supersedes || self.optimum != before;
        self.ends.clear();
        let is_best = |end: &&End| self.optimum.is_some() && cost_of(end) == self.optimum;
        stage.ends.iter().filter(is_best).try_for_each(|end| self.ends.push(*end))?;
        Ok(true)
    }

    fn stage(&self) -> Stage<'_> {
        let (links, ends, supersedes) = (&*self.links, &*self.ends, self.supersedes);
        Stage { links, runs: &[], parts: &[], ends, supersedes, ..self.inner.stage() }
    }

    fn optimum(&self) -> Option<i128> {
        self.optimum
    }
}
