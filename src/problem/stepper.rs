//! Where the moves from a cell land, in which directions, and which of those steps are allowed.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::corners::Corners;
use super::spec::{MoveSet, Revisits, Spec};
use crate::batch::{Exit, Exits, Node};
use crate::error::{Error, Result};
use crate::geometry::{Offset, Pos, Step};
use crate::limits::{self, tick};
use crate::rules::{Measure, Rule};

/// Appends an exit for each move from each of `sources`, as a [`MovesFrom`](super::spec::MovesFrom) does.
#[inline]
pub(super) fn list_moves(
    spec: &Spec<'_>,
    sources: &[Node],
    is_passable: impl Fn(Pos) -> bool,
    scratch: &mut Vec<Offset>,
    exits: &mut Exits,
) -> Result<()> {
    let moves = match &spec.moves {
        MoveSet::Varying(moves) => moves,
        MoveSet::Uniform(offsets) => {
            return sources.iter().enumerate().try_for_each(|(source, node)| {
                exits.extend_if(offsets.iter().map(|&it| (Exit::by(source, node.pos, it), true)))
            });
        }
    };
    // A slide across a vast board is cut short when it passes a limit.
    let (looks, has_failed, failure) = (Cell::new(0u64), Cell::new(false), RefCell::new(Ok(())));
    let target = |from, offset| {
        looks.set(looks.get() + 1);
        if looks.get() % 4096 == 0 && !has_failed.get() {
            let bytes = u128::from(looks.get()) * 8 * size_of::<Offset>() as u128;
            *failure.borrow_mut() = limits::check().and(limits::afford(bytes));
            has_failed.set(failure.borrow().is_err());
        }
        spec.terrain.land(from, offset).filter(|&to| !has_failed.get() && is_passable(to))
    };
    moves(sources, &target, scratch, exits)?;
    failure.into_inner()
}

/// The offset of an exit that [`list_moves`] has given.
#[inline(always)]
pub(super) fn offset_of(exit: &Exit, from: Pos) -> Offset {
    let gap = |to: usize, from: usize| to.wrapping_sub(from) as isize;
    Offset::new(gap(exit.to.row, from.row), gap(exit.to.col, from.col))
}

/// Finds the steps from a cell.
pub(crate) struct Stepper<'a> {
    spec: Arc<Spec<'a>>,
    /// Whether the moves are the same offsets everywhere, and no edge wraps.
    is_plain: bool,
    has_jumps: bool,
    offsets: Vec<Offset>,
    /// The cell that was last asked about, and where its moves land, sorted.
    origin: Option<Pos>,
    landings: Exits,
}

impl<'a> Stepper<'a> {
    pub(crate) fn new(spec: &Arc<Spec<'a>>) -> Self {
        Self {
            spec: Arc::clone(spec),
            is_plain: matches!(spec.moves, MoveSet::Uniform(_)) && spec.terrain.wraps == [false; 2],
            has_jumps: spec.family().is_some(),
            offsets: Vec::new(),
            origin: None,
            landings: Exits::default(),
        }
    }

    /// The steps that the moves from `from` make, in order. The caller must still ask whether each
    /// lands on a passable cell and [is allowed](Spec::allows_step).
    #[inline]
    pub(crate) fn steps_from(&mut self, from: Pos) -> Result<impl Iterator<Item = Step>> {
        Ok(self.exits_from(from)?.iter().map(move |landing| landing.step_from(from)))
    }

    /// The step between two cells that follow each other on a path, or in a family.
    #[inline(always)]
    pub(crate) fn step(&mut self, from: Pos, to: Pos) -> Result<Step> {
        let jump = Step::new(from, to, None);
        Ok(if self.has_jumps && self.spec.ends_a_pair(from) {
            jump
        } else if self.is_plain {
            Step::new(from, to, Some(to - from))
        } else {
            self.find(from, to)?.unwrap_or(jump)
        })
    }

    /// The step between two passable cells, if a move makes it and the rules allow it.
    pub(crate) fn allowed_step(&mut self, from: Pos, to: Pos) -> Result<Option<Step>> {
        Ok(self.find(from, to)?.filter(|&step| self.spec.allows_step(step)))
    }

    /// The directions of the moves from `from`, even of those that leave the board.
    pub(crate) fn directions_from(&mut self, from: Pos) -> Result<impl Iterator<Item = Offset>> {
        self.list_moves(from)?;
        Ok(self.landings.iter().map(|exit| exit.direction))
    }

    fn find(&mut self, from: Pos, to: Pos) -> Result<Option<Step>> {
        let landings = self.exits_from(from)?;
        let place = landings.binary_search_by_key(&to, |landing| landing.to);
        Ok(place.ok().map(|place| landings[place].step_from(from)))
    }

    #[inline]
    fn list_moves(&mut self, pos: Pos) -> Result<()> {
        let Self { spec, offsets, landings, .. } = self;
        self.origin = None;
        landings.clear();
        let sources = &[Node { pos, ..Node::default() }];
        list_moves(spec, sources, |to| spec.terrain.is_passable(to), offsets, landings)?;
        tick(1 + landings.len() * if self.is_plain { 1 } else { 4 })
    }

    /// As [`steps_from`](Self::steps_from).
    #[inline]
    pub(super) fn exits_from(&mut self, from: Pos) -> Result<&[Exit]> {
        if self.origin == Some(from) {
            return Ok(&self.landings);
        }
        self.list_moves(from)?;
        let (terrain, landings, mut kept) = (&self.spec.terrain, &mut *self.landings, 0);
        let tests_corners =
            !self.spec.may_cut_corners && matches!(self.spec.moves, MoveSet::Varying(_));
        let mut corners = tests_corners.then(|| Corners::new(terrain, from));
        for place in 0..landings.len() {
            let (exit, offset) = (landings[place], offset_of(&landings[place], from));
            if let Some(to) = terrain.land(from, offset)
                && corners.as_mut().is_none_or(|corners| corners.allow(offset, exit.direction))
            {
                landings[kept] = Exit { to, ..exit };
                kept += 1;
            }
        }
        self.landings.truncate(kept);
        if !self.is_plain && !self.landings.is_sorted_by(|a, b| a.to < b.to) {
            self.merge_landings(from)?;
        }
        self.origin = Some(from);
        Ok(&self.landings)
    }

    /// Sorts the landings, and leaves one for each cell, since moves to the same cell are one step.
    fn merge_landings(&mut self, from: Pos) -> Result<()> {
        self.landings.sort_unstable_by_key(|landing| landing.to);
        let first_repeat = self.landings.windows(2).position(|pair| pair[0].to == pair[1].to);
        let Some(mut next) = first_repeat else { return Ok(()) };
        let mut kept = next;
        while let Some(&first) = self.landings.get(next) {
            let rest = &self.landings[next..];
            let same = &rest[..rest.iter().take_while(|landing| landing.to == first.to).count()];
            next += same.len();
            let is_one_move = same.iter().all(|landing| landing.direction == first.direction);
            if let Some(landing) = if is_one_move { Some(first) } else { self.merged(from, same)? }
            {
                self.landings[kept] = landing;
                kept += 1;
            }
        }
        self.landings.truncate(kept);
        Ok(())
    }

    /// The one step that moves in several directions make, if the rules on steps allow any of them.
    ///
    /// If they allow more than one, the step is ambiguous. That is an error for the rules that are
    /// known to depend on its direction. The user's other rules are watched as they run.
    fn merged(&self, from: Pos, landings: &[Exit]) -> Result<Option<Exit>> {
        let (spec, to) = (&self.spec, landings[0].to);
        if !spec.terrain.is_passable(to) || from == to && spec.revisits >= Revisits::SelfAvoiding {
            return Ok(None);
        }
        let mut allowed =
            landings.iter().filter(|landing| spec.allows_step(landing.step_from(from)));
        let Some(mut merged) = allowed.next().copied() else { return Ok(None) };
        for other in allowed.filter(move |other| other.direction != merged.direction) {
            let costs_differ = spec.objectives.iter().any(|objective| {
                matches!(&objective.measure, Measure::Cost(cost)
                    if cost.of(merged.step_from(from)) != cost.of(other.step_from(from)))
            });
            if costs_differ || spec.rules.iter().any(Rule::reads_directions) {
                return Err(Error::AmbiguousDirection { from, to });
            }
            merged.origin |= Exit::AMBIGUOUS;
        }
        Ok(Some(merged))
    }
}
