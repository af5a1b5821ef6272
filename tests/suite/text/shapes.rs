//! Shapes of spaced letters, and mazes with walls between their rooms.

use gridpaths::{Error, Grid, Orthogonal, Pos, Sliding, TextFault};
use proptest::collection::vec;
use proptest::prelude::*;

use super::chars;
use crate::oracle::seeded;

fn refusal(text: &str) -> String {
    text.parse::<Grid<char>>().expect_err(text).to_string()
}

#[test]
fn a_diamond_in_any_spacing() {
    let rows = ["  C  ", " CAC ", "CATAC", " CAC ", "  C  "];
    for (gap, ending) in [(" ", "\n"), ("  ", "\r\n"), ("   ", "\n\n"), ("\t", "\n")] {
        let padded = rows.map(|row| {
            let cells =
                row.chars().map(|c| if (gap, c) == ("\t", ' ') { "".into() } else { c.into() });
            Vec::<String>::from_iter(cells).join(gap)
        });
        let stripped = padded.each_ref().map(|row| row.trim_end());
        for text in [padded.join(ending), stripped.join(ending)] {
            let (letters, gaps) = Grid::parse_spaced(&text).unwrap();
            assert_eq!(Ok(&letters), chars(&rows).as_ref(), "{text:?}");
            let paths = letters.paths(Orthogonal).avoid(gaps);
            assert_eq!(paths.clone().steps(0).count_as::<u32>(), Ok(13));
            assert_eq!(paths.spelling("CAT".chars()).count_as::<u32>(), Ok(12));
            assert!(refusal(&text).contains("Grid::parse_spaced"), "{text:?}");
        }
    }
}

#[test]
fn triangles_and_shapes_with_holes() {
    for (text, rows) in [
        ("C\nA A\nT T T", &["C  ", "AA ", "TTT"][..]),
        ("C    \nA A  \nT T T", &["C  ", "AA ", "TTT"]),
        ("    C\n  A A\nT T T", &["  C", " AA", "TTT"]),
        ("  C  \n A A \nT T T", &["  C  ", " A A ", "T T T"]),
        ("    C\n  A   A\nT   T   T", &["  C  ", " A A ", "T T T"]),
        ("A B C\nD   E\nF G H", &["ABC", "D E", "FGH"]),
    ] {
        assert_eq!(Grid::parse_spaced(text).map(|(letters, _)| letters), chars(rows), "{text:?}");
        assert!(refusal(text).contains("Grid::parse_spaced"), "{text:?}");
    }
    let (pascal, gaps) = Grid::parse_spaced("   C\n  A A\n T T T\nS S S S").unwrap();
    let down = pascal.paths([(1, -1), (1, 1)]).avoid(gaps);
    assert_eq!(down.spelling("CATS".chars()).count_as::<u32>(), Ok(8));
}

#[test]
fn a_shape_out_of_line_is_refused() {
    for (text, odd) in [("  A  \nB C D\n E F \nG H I", 3), ("  A\nB CD", 2), ("A B C\nD  E", 2)] {
        let error = Grid::parse_spaced(text).unwrap_err();
        assert!(
            matches!(error, Error::Text { line, fault: TextFault::Spacing, .. } if line == odd)
        );
        assert!(text.parse::<Grid<char>>().is_err(), "{text:?}");
    }
    let vast = "A ".repeat(2000) + &"\nA".repeat(2000);
    assert!(matches!(Grid::parse_spaced(&vast), Err(Error::Text { fault: TextFault::Sparse, .. })));
    assert_eq!(Grid::parse_spaced(" \n"), Err(Error::EmptyGrid));
}

/// A maze of 3×4 rooms with `S` in the first. Each room says whether it is open right and below.
fn drawn(open: &[(bool, bool)], post: &str, width: usize) -> String {
    let across = |is_open| post.to_owned() + &if is_open { " " } else { "-" }.repeat(width);
    let mut text = across(false).repeat(4) + post;
    for (row, rooms) in open.chunks(4).enumerate() {
        text += "\n|";
        for (col, &(right, _)) in rooms.iter().enumerate() {
            let mark = if (row, col) == (0, 0) { "S" } else { "" };
            text += &format!("{mark:^width$}{}", if right { ' ' } else { '|' });
        }
        text = format!("{}\n", text.trim_end());
        text.extend(rooms.iter().map(|&(_, below)| across(below)).chain([post.to_owned()]));
    }
    text
}

#[test]
fn a_maze_of_any_width_has_the_paths_of_its_walls() {
    for open in seeded(40, vec((prop::bool::weighted(0.7), prop::bool::weighted(0.7)), 12)) {
        let is_open = |from: Pos, to: Pos| {
            let (right, below) = open[from.min(to).row * 4 + from.min(to).col];
            if from.row == to.row { right } else { below }
        };
        let board = Grid::open(3, 4);
        let routes = board.paths(Orthogonal).step_if(|from, to| is_open(from.pos(), to.pos()));
        let expected = routes.start((0, 0)).self_avoiding().by_length();
        for (post, width) in [("+", 1), ("+", 2), ("+", 3), ("o", 3), (".", 3), ("+", 5)] {
            let text = drawn(&open, post, width);
            let (rooms, passages) = Grid::parse_maze(&text).unwrap();
            assert_eq!(Ok(&rooms), chars(&["S   ", "    ", "    "]).as_ref(), "{text}");
            let routes = rooms.paths(passages).starts_where(|&mark| mark == 'S');
            assert_eq!(routes.self_avoiding().by_length(), expected, "{text}");
            assert!(width == 1 || refusal(&text).contains("Grid::parse_maze"), "{text}");
        }
    }
}

#[test]
fn slides_and_cycles_keep_to_the_passages() {
    let text = "┌───────┬───┐\n│       │   │\n│   ┼   ┼   │\n│           │\n└───────────┘";
    let (rooms, passages) = Grid::parse_maze(text).unwrap();
    assert_eq!(rooms.paths(&passages).cycles().count_as::<u32>(), Ok(1));
    let slides = |from| rooms.paths(Sliding(&passages)).start(from).steps(1).count_as::<u32>();
    assert_eq!((slides((0, 0)), slides((1, 0))), (Ok(2), Ok(3)));
    let kept = rooms.paths(gridpaths::King).wrapping().step_if(|from, to| passages.allow(from, to));
    assert_eq!(kept.steps(1).count(), rooms.paths(&passages).steps(1).count());
}

#[test]
fn a_broken_maze_names_the_place() {
    for (text, place) in [
        ("+--+--+\n|     |\n+- +--+", (3, 2)),
        ("+--+--+\n|SG   |\n+--+--+", (2, 2)),
        ("+--+--+\n|   | |\n+--+--+", (2, 5)),
        ("  +--+--+\n  |  S  |\n  +--+--+", (2, 6)),
        ("+--+--+\n|     | x\n+--+--+", (2, 8)),
        ("+--+--+\n|     |\n+--+", (3, 5)),
        ("+--+--+\n|     |", (2, 1)),
        ("..#", (1, 1)),
    ] {
        match Grid::parse_maze(text) {
            Err(Error::Text { line, fault: TextFault::Wall { column, .. }, .. }) => {
                assert_eq!((line, column), place, "{text}");
            }
            other => panic!("{text}: {other:?}"),
        }
    }
}
