//! What the crate infers from a list of offsets never changes the answer.
//!
//! The same moves, given cell by cell, get no window, no parity and no closed form.

use std::collections::BTreeSet;

use gridpaths::{ErrorKind, Grid, Query};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{bool::weighted, option};

use crate::oracle::{At, KING, KNIGHT, ORTHOGONAL, RIGHT_DOWN, seeded};

#[derive(Clone, Debug)]
struct Rules {
    start: Option<At>,
    end: Option<At>,
    avoid: Vec<At>,
    lengths: (Option<u64>, Option<u64>),
    wrap: bool,
    shortest: bool,
}

impl Rules {
    fn apply<'a>(&self, mut query: Query<'a, ()>) -> Query<'a, ()> {
        query = self.start.into_iter().fold(query, Query::start);
        query = self.end.into_iter().fold(query, Query::end);
        let least = self.lengths.0.unwrap_or(0);
        query = match self.lengths.1 {
            Some(more) => query.steps(least..=least + more),
            None => query.steps(least..),
        };
        query = if self.wrap { query.wrapping() } else { query };
        query = if self.shortest { query.shortest() } else { query };
        query.avoid(&self.avoid)
    }
}

#[test]
fn a_list_of_offsets_counts_as_the_same_moves_given_cell_by_cell() {
    let named =
        [ORTHOGONAL, KING, KNIGHT, RIGHT_DOWN, &[(0, 1), (1, 0), (1, 1)], &[(0, 1), (1, -3)]];
    let moves = prop_oneof![
        select(named.map(<[_]>::to_vec).to_vec()),
        vec((-3isize..=3, -3isize..=3), 1..5)
    ];
    let boards = (1usize..=9, 1usize..=9).prop_flat_map(|(rows, cols)| {
        let at = || (0..rows, 0..cols);
        let lengths = (option::of(0u64..16), option::of(prop_oneof![Just(0u64), 0u64..24]));
        let rules = (
            option::weighted(0.7, at()),
            option::weighted(0.7, at()),
            vec(at(), 0..2),
            lengths,
            weighted(0.25),
            weighted(0.25),
        );
        let rules = rules.prop_map(|(start, end, avoid, lengths, wrap, shortest)| Rules {
            start,
            end,
            avoid,
            lengths,
            wrap,
            shortest,
        });
        (Just((rows, cols)), rules)
    });
    let mut chosen = BTreeSet::new();
    for (moves, ((rows, cols), rules)) in seeded(4000, (moves, boards)) {
        let board = Grid::open(rows, cols);
        let [listed, by_cell] = [board.paths(&moves), board.paths_by(|_| moves.clone())]
            .map(|query| rules.apply(query));
        let count = listed.count();
        assert_eq!(count, by_cell.count(), "{moves:?} on {rows}×{cols}, {rules:?}");
        chosen.insert(match count {
            Ok(_) => listed.explain().unwrap().chosen().unwrap_or("none").to_owned(),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Infinite);
                "infinite".to_owned()
            }
        });
    }
    for outcome in ["closed-form", "layered", "none", "infinite"] {
        assert!(chosen.contains(outcome), "{chosen:?}");
    }
}
