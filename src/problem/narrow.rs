//! A problem on only the first columns of its board.

use super::{CellSet, Problem, Spec, Window};
use crate::error::{Error, Result};
use crate::geometry::Pos;
use crate::limits::{Buffer, tick};
use crate::rules::legs::Family;

impl<'a> Problem<'a> {
    /// The same problem, in which the starts and ends that move with the last column are listed.
    pub(crate) fn with_edge_cells_listed(&self) -> Result<Self> {
        let starts = self.listing_edge_cells("start", &self.spec.starts)?;
        let ends = self.listing_edge_cells("end", &self.spec.ends)?;
        Ok(Self::new(Spec { starts, ends, ..self.spec().clone() }))
    }

    /// A test that finds cells in the last column alone means that edge, so they become a list. One
    /// that finds whole rows needs no moving. Of any other, such as a chessboard's colour, it cannot
    /// be told whether its cells in the last column are there by chance.
    fn listing_edge_cells(&self, role: &'static str, cells: &CellSet<'a>) -> Result<CellSet<'a>> {
        let Some(tested) = cells.tested() else { return Ok(cells.clone()) };
        let last = self.cols() - 1;
        let mut on_edge = Buffer::new();
        for pos in (0..self.rows()).map(|row| Pos::new(row, last)) {
            tick(4)?;
            if tested.contains(pos) {
                on_edge.push(pos)?;
            }
        }
        let (mut has_inner, mut unclear) = (false, None);
        let inner =
            Window { rows: 0..self.rows(), cols: 0..if on_edge.is_empty() { 0 } else { last } };
        self.terrain().scan(&inner, &CellSet::default(), |pos| {
            let edge = Pos::new(pos.row, last);
            has_inner |= tested.contains(pos);
            if !cells.contains(pos) && on_edge.binary_search(&edge).is_ok() {
                unclear.get_or_insert(edge);
            }
            Ok(!has_inner || unclear.is_none())
        })?;
        match unclear {
            None => Ok(cells.clone()),
            Some(pos) if has_inner => Err(Error::AmbiguousEdgeCell { role, pos }),
            Some(_) => {
                let mut listed = CellSet::default();
                listed.add_named(cells.named().iter().chain(&*on_edge).copied());
                Ok(listed)
            }
        }
    }

    /// The problem on the first `width` columns, as [`Query::by_width`](crate::Query::by_width)
    /// defines it. It is `None` if that cuts off a cell which every path must visit.
    pub(crate) fn narrowed(&self, width: usize) -> Option<Self> {
        let is_kept = |pos: &Pos| pos.col < width;
        let moved = |pos: Pos| {
            let col = if pos.col == self.cols() - 1 { width - 1 } else { pos.col };
            Some(Pos::new(pos.row, col)).filter(is_kept)
        };
        let mut spec = Spec { per_width: false, ..self.spec().clone() };
        if spec.family().is_some() {
            let pairs = self.pairs().iter().map(|&(start, end)| moved(start).zip(moved(end)));
            let mut narrower = Family::default();
            narrower.extend(pairs.collect::<Option<Vec<_>>>()?);
            spec.rules.replace(narrower);
        }
        if !spec.rules.required_cells().all(|pos| is_kept(&pos)) {
            return None;
        }
        spec.starts.move_named(moved);
        spec.ends.move_named(moved);
        spec.terrain.avoided.filter_map(|pos| Some(pos).filter(is_kept));
        spec.terrain.cols = width;
        spec.narrow_band(i128::MIN..=width as i128 - 1);
        Some(Self::new(spec))
    }
}
