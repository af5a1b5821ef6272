//! What a state remembers beside its mates: half-made [passes](super::passes), and the running
//! counts of quotas and turns.
//!
//! The notes are one word. Each of those things has some of its bits from the first level that
//! concerns it to the last, and leaves them clear.

use std::sync::Arc;

use super::level::Level;
use super::network::{Network, Way};
use super::passes::{Pass, Passes, site_of};
use crate::error::{Decline, Result};
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::rules::Quota;

pub(super) type Notes = u128;

/// Some bits of the notes.
#[derive(Clone, Copy, Debug, Default)]
struct Field {
    shift: u32,
    mask: u32,
}

impl Field {
    #[inline]
    fn get(self, notes: Notes) -> u32 {
        (notes >> self.shift) as u32 & self.mask
    }

    #[inline]
    fn set(self, notes: Notes, value: u32) -> Notes {
        notes & !self.bits() | Notes::from(value) << self.shift
    }

    #[inline]
    fn bits(self) -> Notes {
        Notes::from(self.mask) << self.shift
    }
}

/// A count that must end in a range.
#[derive(Clone, Copy, Debug)]
struct BoundedCount {
    field: Field,
    allowed: Lengths,
    /// The most that the edges still to be decided could add.
    left: u64,
    /// Whether it has its field: some of its edges have been decided, but not all.
    is_live: bool,
}

impl BoundedCount {
    #[inline]
    fn add_one(&self, notes: Notes) -> Option<Notes> {
        let count = self.allowed.tally(u64::from(self.field.get(notes)) + 1)?;
        Some(self.field.set(notes, count as u32))
    }
}

/// The rules that need notes.
#[derive(Debug)]
pub(super) struct LocalRules {
    pub(super) passes: Passes,
    pub(super) quotas: Arc<Vec<Quota>>,
    pub(super) turns: Lengths,
}

/// Follows a sweep, and works out how each level changes the notes.
#[derive(Debug)]
pub(super) struct Annotator<'p> {
    network: &'p Network,
    passes: &'p Passes,
    /// For each site, its field, and how many of its edges are still to be decided.
    sites: Buffer<(Option<Field>, u32)>,
    /// One for each quota, and last that of the turns.
    tallies: Vec<BoundedCount>,
    /// An edge and a tally for each of the edge's steps that adds to one, sorted by edge.
    members: Buffer<(u32, usize)>,
    bits_in_use: Notes,
}

/// How one level changes the notes.
#[derive(Debug)]
pub(crate) struct Update<'p> {
    /// Whether each choice of edges is two, one for each direction.
    pub(super) is_directed: bool,
    choices: Vec<Choice<'p>>,
    turns: BoundedCount,
    /// The tallies that the level concerns, as they stand after it.
    touched: Vec<BoundedCount>,
    /// The tallies that must be high enough for a solution to be complete after this level. `None`
    /// if one that has not begun needs more than 0.
    closing: Option<Vec<BoundedCount>>,
}

/// What taking some arcs does.
#[derive(Debug, Default)]
struct Choice<'p> {
    is_open: bool,
    /// Whether a cycle may begin so: from its least cell towards the lesser neighbour.
    may_begin: bool,
    meetings: Vec<(Field, u8, &'p [Pass])>,
    counts: Vec<BoundedCount>,
}

impl<'p> Annotator<'p> {
    pub(super) fn new(rules: &'p LocalRules, network: &'p Network) -> Result<Self> {
        let LocalRules { passes, quotas, turns } = rules;
        let edges = quotas
            .iter()
            .enumerate()
            .flat_map(|(index, quota)| quota.edges.iter().map(move |&edge| (edge, index)));
        let mut edges = Buffer::collect(edges)?;
        edges.sort_unstable();
        let tally =
            |allowed| BoundedCount { field: Field::default(), allowed, left: 0, is_live: false };
        let mut tallies = Vec::from_iter(quotas.iter().map(|quota| tally(quota.uses)));
        let mut members = Buffer::new();
        for arc in network.arcs().step_by(2).take_while(|_| !edges.is_empty()) {
            for edge in network.steps_of(arc).map(|(from, to)| crate::rules::edge(from, to)) {
                tick(16)?;
                let from_edge = edges[edges.partition_point(|member| member.0 < edge)..].iter();
                for &(_, index) in from_edge.take_while(|member| member.0 == edge) {
                    members.push((arc / 2, index))?;
                    tallies[index].left += 1;
                }
            }
        }
        let mut sites = Buffer::filled(network.nodes(), (None, 0))?;
        network.arcs().for_each(|arc| sites[site_of(network, network.tail(arc)) as usize].1 += 1);
        let mut annotator = Self { network, passes, sites, tallies, members, bits_in_use: 0 };
        let turns =
            annotator.begin(BoundedCount { left: network.nodes() as u64 + 1, ..tally(*turns) })?;
        annotator.tallies.push(turns);
        Ok(annotator)
    }

    /// Moves on to the next level. It declines if the notes have no room.
    pub(super) fn advance(&mut self, level: &Level) -> Result<Update<'p>> {
        let (network, is_directed) = (self.network, self.passes.is_directed);
        let arcs = || level.targets.iter().map(|target| target.arc);
        let sites = || {
            arcs()
                .flat_map(|arc| [network.tail(arc), network.head(arc)])
                .map(|node| site_of(network, node) as usize)
        };
        let members = Vec::from_iter(arcs().flat_map(|arc| self.members_of(arc)));
        for site in sites() {
            if self.sites[site].0.is_none() {
                self.sites[site].0 = Some(self.take_bits(self.passes.sites[site].codes.into())?);
            }
        }
        for &(_, index) in &members {
            self.tallies[index] = self.begin(self.tallies[index])?;
            self.tallies[index].left -= 1;
        }
        let choices = (0..level.labels() << u32::from(is_directed))
            .map(|label| self.choice(level.arcs(label, is_directed)));
        let choices = choices.collect();

        for site in sites() {
            let (field, undecided) = &mut self.sites[site];
            *undecided -= 1;
            self.bits_in_use &= !field.filter(|_| *undecided == 0).map_or(0, Field::bits);
        }
        let mut touched = Vec::from_iter(members.iter().map(|member| member.1));
        touched.sort_unstable();
        touched.dedup();
        for &index in &touched {
            let tally = &mut self.tallies[index];
            if tally.left == 0 {
                self.bits_in_use &= !tally.field.bits();
            }
        }
        let update = Update {
            is_directed,
            choices,
            turns: self.tallies[self.tallies.len() - 1],
            touched: touched.iter().map(|&index| self.tallies[index]).collect(),
            closing: None,
        };
        // A tally that is done has been checked, so it asks for nothing more.
        for tally in self.tallies.iter_mut().filter(|tally| tally.is_live && tally.left == 0) {
            (tally.allowed, tally.is_live) = (Lengths::ANY, false);
        }
        Ok(Update { closing: self.closing(), ..update })
    }

    /// Whether a solution whose edges have all been decided may have these notes.
    pub(super) fn accepts(&self, notes: Notes) -> bool {
        are_met(self.closing().as_deref(), notes)
    }

    fn closing(&self) -> Option<Vec<BoundedCount>> {
        let demanding = self.tallies.iter().filter(|tally| tally.allowed.min() > 0);
        demanding.map(|tally| tally.is_live.then_some(*tally)).collect()
    }

    fn choice(&self, arcs: [Option<u32>; 2]) -> Choice<'p> {
        let (network, is_directed) = (self.network, self.passes.is_directed);
        let mut choice = Choice { is_open: true, may_begin: true, ..Choice::default() };
        for arc in arcs.into_iter().flatten() {
            choice.is_open &= !is_directed || network.way(arc) == Way::Open;
            for (end, node) in [network.tail(arc), network.head(arc)].into_iter().enumerate() {
                let site = site_of(network, node);
                let meeting = self.sites[site as usize].0.zip(self.passes.meeting(site, arc, end));
                choice
                    .meetings
                    .extend(meeting.map(|(field, (code, passes))| (field, code, passes)));
            }
            choice.counts.extend(self.members_of(arc).map(|(_, index)| self.tallies[index]));
        }
        if let [Some(one), Some(other)] = arcs
            && is_directed
            && network.is_for_cycles()
        {
            let (into, out) =
                if network.head(one) == network.tail(other) { (one, other) } else { (other, one) };
            choice.may_begin =
                network.cell(network.head(out)).pos < network.cell(network.tail(into)).pos;
        }
        choice
    }

    fn members_of(&self, arc: u32) -> impl Iterator<Item = (u32, usize)> {
        let from_edge = &self.members[self.members.partition_point(|member| member.0 < arc / 2)..];
        from_edge.iter().copied().take_while(move |member| member.0 == arc / 2)
    }

    /// Gives a tally its field, unless it has one.
    fn begin(&mut self, tally: BoundedCount) -> Result<BoundedCount> {
        if tally.is_live {
            return Ok(tally);
        }
        let most = tally.allowed.max().unwrap_or(tally.allowed.min()).min(tally.left);
        Ok(BoundedCount { field: self.take_bits(most as u32)?, is_live: true, ..tally })
    }

    /// Finds room for the numbers up to `most`.
    fn take_bits(&mut self, most: u32) -> Result<Field> {
        let mask = u32::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        let mut fields =
            (0..=Notes::BITS - mask.count_ones().max(1)).map(|shift| Field { shift, mask });
        let field =
            fields.find(|field| field.bits() & self.bits_in_use == 0).ok_or(Decline::TOO_WIDE)?;
        self.bits_in_use |= field.bits();
        Ok(field)
    }
}

impl Update<'_> {
    /// The notes after the choice with this label, if it keeps the rules.
    #[inline]
    pub(super) fn apply(&self, mut notes: Notes, label: u32) -> Option<Notes> {
        let choice = &self.choices[label as usize];
        if !choice.is_open || notes == 0 && !choice.may_begin {
            return None;
        }
        for &(field, code, passes) in &choice.meetings {
            notes = match field.get(notes).checked_sub(1).map(|earlier| passes[earlier as usize]) {
                None => field.set(notes, code.into()),
                Some(Pass::Forbidden) => return None,
                Some(Pass::Free) => field.set(notes, 0),
                Some(Pass::Turn) => self.turns.add_one(field.set(notes, 0))?,
            };
        }
        for tally in &choice.counts {
            notes = tally.add_one(notes)?;
        }
        for tally in &self.touched {
            if u64::from(tally.field.get(notes)) + tally.left < tally.allowed.min() {
                return None;
            }
            if tally.left == 0 {
                notes = tally.field.set(notes, 0);
            }
        }
        Some(notes)
    }

    /// Whether a tour may close at this level and leave these notes.
    pub(super) fn may_close(&self, notes: Notes) -> bool {
        are_met(self.closing.as_deref(), notes)
    }
}

fn are_met(tallies: Option<&[BoundedCount]>, notes: Notes) -> bool {
    tallies.is_some_and(|tallies| {
        tallies.iter().all(|tally| u64::from(tally.field.get(notes)) >= tally.allowed.min())
    })
}
