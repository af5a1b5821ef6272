//! Which edges are certain.

use crate::counter::EdgeList;
use crate::geometry::Pos;
use crate::mark::{Edge, edge};

/// How many of the paths use an edge, either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    /// None of them. If no path fits, that holds for every edge.
    Never,
    /// Some, but not all.
    Sometimes,
    /// Every one.
    Always,
}

/// For each edge, whether every path uses it, some do, or none. It comes from
/// [`Query::edges`](crate::Query::edges), which has an example.
///
/// Edges are listed in order, each with its lesser cell first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edges(Vec<(Edge, bool)>);

impl Edges {
    pub(crate) fn new(list: EdgeList) -> Self {
        Self(list.into_vec())
    }

    /// The edges, and whether each is certain.
    pub(crate) fn unzip(&self) -> (Vec<Edge>, Vec<bool>) {
        self.0.iter().copied().unzip()
    }

    /// How many of the paths step between two cells.
    #[must_use]
    pub fn usage(&self, one: impl Into<Pos>, other: impl Into<Pos>) -> Usage {
        let place = self.0.binary_search_by_key(&edge(one.into(), other.into()), |it| it.0);
        place.map_or(Usage::Never, |place| usage(self.0[place].1))
    }

    /// The edges that every path uses.
    pub fn always(&self) -> impl Iterator<Item = (Pos, Pos)> {
        self.0.iter().filter(|it| it.1).map(|it| it.0.into())
    }

    /// The edges that some paths use, and others do not.
    pub fn sometimes(&self) -> impl Iterator<Item = (Pos, Pos)> {
        self.0.iter().filter(|it| !it.1).map(|it| it.0.into())
    }

    /// The edges that any path uses.
    pub fn iter(&self) -> impl Iterator<Item = ((Pos, Pos), Usage)> {
        self.0.iter().map(|&(edge, is_certain)| (edge.into(), usage(is_certain)))
    }
}

fn usage(is_certain: bool) -> Usage {
    if is_certain { Usage::Always } else { Usage::Sometimes }
}
