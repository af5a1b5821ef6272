//! Text is read as people save it.

use gridpaths::{Error, Grid};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::seeded;

fn chars(rows: &[&str]) -> Result<Grid<char>, Error> {
    Grid::from_rows(rows.iter().map(|row| row.chars()))
}

#[test]
fn one_maze_saved_in_many_ways() {
    for text in [
        "..#\n#..",
        "..#\r\n#..\r\n",
        "..#\r#..\r",
        "\u{feff}..#\n#..\n",
        "\n \n..#\n#..\n\n\t\n",
        "..#  \n#..\t\n",
        "    ..#\n    #..",
        "\t..#\n\t#..",
        ". . #\n# . .",
        ".,.,#\n#,.,.",
        "., ., #\n#, ., .",
        ".;.;#\r\n#;.;.",
        ".\t.\t#\n#\t.\t.",
        "\".\",\".\",\"#\"\n\"#\",\".\",\".\"",
        "2 3\n..#\n#..",
        "3 2\n\n..#\n#..",
        "2\n..#\n#..",
        "2,3\n.,.,#\n#,.,.",
        "2 3\n  . . #\n  # . .",
    ] {
        assert_eq!(text.parse(), chars(&["..#", "#.."]), "{text:?}");
    }
}

#[test]
fn what_only_looks_like_a_separator_or_a_size_is_kept() {
    for rows in [
        &["S  ", " # ", "  E"][..],
        &["#  #", "#  #"],
        &["a,b", "cde"],
        &["#.", "  ", ".#"],
        &["2", "1", "3"],
        &["é ß", "αβγ"],
    ] {
        assert_eq!(rows.join("\n").parse(), chars(rows));
    }
    assert_eq!("1 2\n3 4".parse(), chars(&["12", "34"]));
    assert_eq!("3 3\n...\n.#.\n...".parse(), chars(&["...", ".#.", "..."]));
    assert_eq!(Grid::parse_literal("\u{feff}1 1\r\n # \r\n"), chars(&["1 1", " # "]));
}

#[test]
fn numbers_may_be_padded_signed_or_alone_on_a_line() {
    let expected = Grid::from_rows([[5, -20], [130, 7]]);
    for text in [
        "5 -20\n130 7",
        "  5  -20\n130    7\n",
        "5,-20,\n130,7,",
        "5; -20\n130; 7",
        "2\n5\t-20\n130\t7",
    ] {
        assert_eq!(text.parse::<Grid<i32>>(), expected, "{text:?}");
    }
    assert_eq!("1.5\n-2".parse(), Grid::from_rows([[1.5], [-2.0]]));
    assert_eq!("52,\n30,".parse(), Grid::from_rows([[52u8], [30]]));
    assert_eq!("true false".parse(), Grid::from_rows([[true, false]]));
    assert_eq!(Grid::parse_digits("2 3\n524\n305"), Grid::from_rows([[5, 2, 4], [3, 0, 5]]));
}

#[test]
fn errors_name_the_line_and_the_way_out() {
    let message = |error: Option<Error>| error.unwrap().to_string();
    for text in ["\n....\n.#.\n....", "3 4\n....\n.#.\n....", "\n....\n\n....", "\r. .\r. . .\r"] {
        assert!(message(text.parse::<Grid<char>>().err()).starts_with("line 3 has"), "{text:?}");
    }
    assert!(message("524\n305".parse::<Grid<u32>>().err()).contains("Grid::parse_digits"));
    assert!(message("1 2\n3 300".parse::<Grid<u8>>().err()).contains("\"300\" (line 2, cell 2)"));
    assert!(message(Grid::parse_digits("12\n3x").err()).contains("\"x\" (line 2, cell 2)"));
    for text in ["", "\n", " \r\n\t", "\u{feff}"] {
        assert_eq!(text.parse::<Grid<char>>(), Err(Error::EmptyGrid));
    }
}

#[test]
fn a_grid_reads_back_from_its_display() {
    let table = |cells: std::ops::Range<u32>| {
        (1usize..5, 2usize..5)
            .prop_flat_map(move |(rows, cols)| vec(vec(cells.clone(), cols), rows))
    };
    for rows in seeded(300, prop_oneof![table(0..10), table(0..2000)]) {
        let grid = Grid::from_rows(rows).unwrap();
        assert_eq!(grid.to_string().parse().as_ref(), Ok(&grid));
        let letters = grid.map(|&cell| ['a', '#', 'ß'][cell as usize % 3]);
        assert_eq!(letters.to_string().parse(), Ok(letters));
    }
}

#[test]
fn any_text_gives_a_grid_or_an_input_error() {
    let mut read = 0;
    for text in seeded(
        5000,
        vec(select(Vec::from_iter("12. ,;\t\r\n\n\"é\u{feff}\u{a0}".chars())), 0..12)
            .prop_map(String::from_iter),
    ) {
        for outcome in [
            text.parse::<Grid<char>>().map(drop),
            text.parse::<Grid<u8>>().map(drop),
            Grid::parse_digits(&text).map(drop),
        ] {
            read += usize::from(outcome.is_ok());
            assert!(
                outcome.err().is_none_or(|error| error.kind() == gridpaths::ErrorKind::Input),
                "{text:?}"
            );
        }
    }
    assert!(read > 1000);
}
