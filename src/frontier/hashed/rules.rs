//! The rules as [registers](super::registers), and what each arc does to them.
//!
//! A quota, or the bound on turns, is a *count* of events. An edge's event happens when it is taken, and a
//! cell's when its second edge is, which makes a [pass](super::passes). A negated mark adds 1 to its count
//! as soon as its event could happen, and takes that back if it does.
//!
//! To keep a new form of rule, state it as quotas, or add its registers in [`Rules::new`].

use super::forms::Forms;
use super::network::{Network, Role};
use super::passes::{Pass, each_table};
use crate::error::Result;
use crate::geometry::Pos;
use crate::graph::Csr;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};
use crate::mark::{Event, edge};
use crate::problem::Stepper;
use crate::sorted::SortedList;

/// A range for the total of some marks.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) allowed: Lengths,
    pub(super) marks: u32,
    pub(super) negated: u32,
}

/// A mark's place in a count.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub(super) count: u32,
    pub(super) is_negated: bool,
}

/// Taking an arc stores one more than `code` in the register of a cell's pass. If a code is stored already,
/// the two make the pass that is in the given row.
#[derive(Clone, Copy, Default)]
pub(super) struct Meeting {
    pub(super) cell: u32,
    pub(super) code: u8,
    pub(super) row: u32,
}

/// The rules that need registers.
pub(super) struct Rules {
    pub(super) counts: Buffer<Count>,
    /// For each cell whose pass matters, the numbers of its codes and of its edges.
    pub(super) cells: Buffer<[u32; 2]>,
    /// The marks of each event. The edges come first, and then a visit and a turn for each of those cells.
    members: Csr<Member>,
    /// For each arc.
    pub(super) meetings: Csr<Meeting>,
    pub(super) passes: Buffer<Pass>,
    pub(super) earlier_loops: Lengths,
}

impl Rules {
    /// Makes the network directed, if a pass depends on which way it is made. The cells of `pairs` are
    /// visited even if they have no node.
    pub(super) fn new(
        net: &mut Network,
        forms: &Forms<'_>,
        pairs: &[(Pos, Pos)],
        stepper: &mut Stepper<'_>,
    ) -> Result<Self> {
        let edges = net.arcs().end / 2;
        let (mut cells, mut meetings, mut passes) = (Buffer::new(), Buffer::new(), Buffer::new());
        let mut events = Buffer::new();
        let is_tabulated = each_table(net, forms, stepper, |pos, arcs, rows| {
            let cell = cells.len() as u32;
            for &(arc, code) in arcs {
                let row = Buffer::<Pass>::number(passes.len() + code * rows.len())?;
                meetings.push((arc, Meeting { cell, code: code as u8, row }))?;
            }
            rows.iter().try_for_each(|row| passes.extend_from_slice(row))?;
            let visit = edges + 2 * cell;
            events
                .extend_from_slice(&[(Event::Visit(pos), visit), (Event::Turn(pos), visit + 1)])?;
            cells.push([rows.len() as u32, arcs.len() as u32 / 2])
        })?;
        if !is_tabulated {
            net.is_directed = true;
            return Self::new(net, forms, pairs, stepper);
        }
        for arc in net.arcs().step_by(2).take_while(|_| !forms.quotas.is_empty()) {
            net.steps_of(arc)
                .try_for_each(|(a, b)| events.push((Event::Edge(edge(a, b)), arc / 2)))?;
        }
        events.sort_unstable();
        // Every solution visits the ends of the legs, though it need not pass through them.
        let ends = net.cells().map(|cell| net[cell]).filter(|cell| cell.role != Role::Inner);
        let ends = ends.map(|cell| cell.pos).chain(pairs.iter().map(|pair| pair.0));
        let certain = SortedList::from_iter(ends.map(Event::Visit));

        let (mut counts, mut members) = (Buffer::new(), Buffer::new());
        for (index, quota) in (0..).zip(&forms.quotas) {
            let (mut count, mut fixed) = (Count { allowed: quota.total, marks: 0, negated: 0 }, 0);
            for mark in &quota.marks {
                tick(32)?;
                let is_certain = certain.binary_search(&mark.event).is_ok();
                let later = events[events.partition_point(|it| it.0 < mark.event)..].iter();
                // An edge at a waypoint is two edges of the network, of which at most one is taken.
                let same = later.take_while(|it| it.0 == mark.event && !is_certain);
                let len = same.clone().count() as u32;
                let member = Member { count: index, is_negated: mark.is_negated };
                same.into_iter().try_for_each(|&(_, event)| members.push((event, member)))?;
                count.marks += len;
                if mark.is_negated && len > 0 {
                    count.negated += len;
                    count.allowed = count.allowed.plus(u64::from(len - 1));
                }
                fixed += u64::from(len == 0 && is_certain != mark.is_negated);
            }
            counts.push(Count { allowed: count.allowed.minus(fixed), ..count })?;
        }
        if let Some(allowed) = forms.turns {
            let member = Member { count: counts.len() as u32, is_negated: false };
            (0..cells.len() as u32)
                .try_for_each(|it| members.push((edges + 2 * it + 1, member)))?;
            counts.push(Count { allowed, marks: cells.len() as u32, negated: 0 })?;
        }
        Ok(Self {
            counts,
            members: Csr::grouped(edges as usize + 2 * cells.len(), || members.iter().copied())?,
            cells,
            meetings: Csr::grouped(net.arcs().len(), || meetings.iter().copied())?,
            passes,
            earlier_loops: net.earlier_loops.unwrap_or(Lengths::ANY),
        })
    }

    /// The marks of an arc's edge.
    pub(super) fn of_arc(&self, arc: u32) -> &[Member] {
        &self.members[arc / 2]
    }

    /// The marks of a visit to one of the [`cells`](Self::cells), and those of a turn there.
    pub(super) fn of_cell(&self, cell: u32) -> [&[Member]; 2] {
        let visit = self.meetings.rows() as u32 / 2 + 2 * cell;
        [&self.members[visit], &self.members[visit + 1]]
    }
}
