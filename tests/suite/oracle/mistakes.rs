//! The cases that the crate must refuse for their geometry, straight from the definitions.

use super::{At, Case, Event, Quota};

impl Case {
    /// Whether it is free of all these mistakes.
    pub fn is_sound(&self) -> bool {
        !(self.wraps_odd_hexagons()
            || self.has_quota_on_no_edge()
            || self.asks_for_no_direction()
            || self.needs_directions() && self.has_ambiguous_step())
    }

    fn wraps_odd_hexagons(&self) -> bool {
        self.hexagonal && (self.wrap || self.wrap_rows) && self.cells.len() % 2 == 1
    }

    fn has_quota_on_no_edge(&self) -> bool {
        let mut marks = self.quotas.iter().flat_map(|quota| &quota.marks);
        marks.any(|mark| matches!(mark.0, Event::Edge(one, other) if !self.joins(one, other)))
    }

    /// Whether a move would lead either way between two cells, if there were no walls and no rules.
    pub fn joins(&self, one: At, other: At) -> bool {
        let &Self { mirrored_rows, hexagonal, sliding, wrap, wrap_rows, wrap_cols, .. } = self;
        let open = Self::open(self.cells.len(), self.cells[0].len(), &self.moves);
        let open = Self { mirrored_rows, hexagonal, sliding, wrap, wrap_rows, wrap_cols, ..open };
        open.neighbours(one).contains(&other) || open.neighbours(other).contains(&one)
    }

    fn asks_for_no_direction(&self) -> bool {
        let moves = self.passable_cells().into_iter().flat_map(|(row, _)| self.moves_in_row(row));
        let known = Vec::from_iter(moves.map(|step| self.direction_of(step)));
        self.directions.iter().flatten().flatten().any(|wanted| !known.contains(wanted))
    }

    fn needs_directions(&self) -> bool {
        self.turns.is_some()
            || self.quotas.iter().any(Quota::has_turns)
            || self.directions.is_some()
            || self.objectives.iter().any(|objective| objective.prices_turns())
    }

    /// Whether moves in two directions make one step.
    pub fn has_ambiguous_step(&self) -> bool {
        let cells = self.passable_cells();
        cells.into_iter().any(|from| self.moves_from(from).len() > self.steps_from(from).len())
    }
}
