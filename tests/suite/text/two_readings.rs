//! Text that could be read in two ways is refused, and the way out gives each reading.

use gridpaths::{Error, Grid, TextFault};

use super::chars;

fn fault(text: &str) -> (usize, TextFault) {
    match text.parse::<Grid<char>>() {
        Err(Error::Text { line, fault, .. }) => (line, fault),
        other => panic!("{text:?}: {other:?}"),
    }
}

#[test]
fn code_that_computes_a_list_is_no_list() {
    for text in [
        "grid = [[0,0,1]] * 3",
        "[[0] * 3] * 2",
        "vec![vec![0; 3]; 2]",
        "[[0,0,1] for _ in range(3)]",
        "np.array([[0,0,1],[1,0,0]]).T",
        "np.array([0,0,1,1,0,0]).reshape(2, 3)",
        "np.flipud([[0,0,1],[1,0,0]])",
        "[[0,0,1],[1,0,0]][::-1]",
        "grid = [[0,0,1],[1,0,0]]\ngrid = grid.T",
        "int g[2][3] = {0,0,1,1,0,0};",
        "int g[3][3] = {{0,0,1},{1,0,0}};",
        "[[np.str_('.'), np.str_('#')]]",
        "[array([0, 0, 1]), array([1, 0, 0])]",
        "[b'..#', b'#..']",
        "['..' '#', '#..']",
        "arrayOf(intArrayOf(0, 1), intArrayOf(1, 0))",
        "g := [][]int{{0, 1}, {1, 0}}",
        "     [,1] [,2]\n[1,]    0    1\n[2,]    1    0",
        r"['.\/.', '.\/.']",
    ] {
        assert!(matches!(fault(text).1, TextFault::List { .. }), "{text}");
        assert!(text.parse::<Grid<String>>().is_err(), "{text}");
        assert!(Grid::<String>::parse_list(text).is_err(), "{text}");
    }
    assert_eq!(r#"[["\/", "\\"]]"#.parse(), chars(&[r"/\"]));
    assert_eq!(r#"["\\/", "/\\"]"#.parse(), chars(&[r"\/", r"/\"]));
    assert!(matches!(fault(r"['..#\n', '#..\n']").1, TextFault::Invisible { .. }));
}

#[test]
fn strings_that_hold_separators_may_be_rows_of_a_table() {
    for (text, rows) in [(r#"["0 1", "1 0"]"#, ["0 1", "1 0"]), ("['a,b', 'c,d']", ["a,b", "c,d"])]
    {
        assert!(matches!(fault(text), (1, TextFault::List { .. })));
        assert_eq!(Grid::parse_list(text), chars(&rows));
    }
}

#[test]
fn a_frame_may_be_cells() {
    for text in [
        "~~~\n..#\n#..\n~~~",
        "\"\"\"\n..#\n#..\n\"\"\"",
        "'''\n..#\n#..\n'''",
        "```\n..#\n#..",
        "> ..#\n> #..",
        ">..#\n>#..",
        "> > ..#\n> > #..",
        "> . . #\n> # . .",
        "> #####\n> #S E#\n> #####",
        "# #####\n# #S E#\n# #####",
        "// ..#\n// #..",
        "- ..#\n- #..",
        "1: ..#\n2: #..",
        "..# ..#\n#.. #..",
        "..#\\\n#..\\",
        "\"..#\\n#..\"",
        "\"..#\n#..\"",
        "`..#`\n`#..`",
        "\"..#\\n\"\n\"#..\\n\"",
    ] {
        assert_eq!(fault(text), (1, TextFault::Frame), "{text:?}");
        assert_eq!(Grid::parse_literal(text), chars(&Vec::from_iter(text.lines())));
    }
    for text in ["..#,\n#..,", "b\"..#\"\nb\"#..\"", "0:1\n1:0"] {
        assert_eq!(fault(text), (1, TextFault::Separator), "{text:?}");
    }
    assert_eq!("~~~text\n.#\n#.\n~~~".parse(), chars(&[".#", "#."]));
}

#[test]
fn labels_may_be_cells() {
    for text in [
        "a,b,c\n0,0,1\n1,0,0",
        "x\ty\n0\t1\n1\t0",
        "A,B,C\nS,.,#\n#,.,E",
        "# x y\n0 0 1\n1 0 0",
        "1 2 3\n. . #\n# . .\n. . .\n. . .",
        "a . #\nb # .",
        "3 . #\n2 # .\n1 . .",
        ". a b c\n1 . . #\n2 # . .",
        "0,1,2\n0,0,1\n1,0,0",
        "0,0,1\n1,1,0\n2,0,0",
        ",0,1\n0,0,1\n1,1,0",
        "   a  b\n0  .  #\n1  #  .",
    ] {
        assert_eq!(fault(text), (1, TextFault::Labels), "{text:?}");
        assert!(text.parse::<Grid<String>>().is_err(), "{text:?}");
    }
    let printed_by_pandas = "   0  1\n0  5  7\n1  6  8".parse::<Grid<char>>();
    assert!(matches!(printed_by_pandas, Err(Error::Ragged { line: 1, .. })));
    assert_eq!(Grid::parse_delimited("a,b\n0,1", ','), chars(&["ab", "01"]));
    for text in ["0123\n....\n.#..", "1..\n2.#\n3..", "MAP\n110\n010", "CAT\n...\n..."] {
        assert_eq!(fault(text), (1, TextFault::Comment), "{text:?}");
    }
    assert_eq!(fault("S.#\n#..\nEND"), (3, TextFault::Comment));
}

#[test]
fn rows_like_the_others_are_no_labels() {
    for rows in [
        &["ABC", "DEF"][..],
        &["abc", "xyz", "qrs"],
        &["012", "345", "678"],
        &["123", "894", "765"],
        &["SE", ".."],
        &["S..", "E.."],
        &["ABC", "...", "CBA"],
    ] {
        for separator in [",", " ", "\t"] {
            let join = |row: &&str| Vec::from_iter(row.chars().map(String::from)).join(separator);
            let text = Vec::from_iter(rows.iter().map(join)).join("\n");
            assert_eq!(text.parse(), chars(rows), "{text:?}");
        }
    }
    assert_eq!("1 2 3\n-4 -5 -6".parse(), Grid::from_rows([[1, 2, 3], [-4, -5, -6]]));
}

#[test]
fn a_blank_rim_may_be_floor() {
    for text in ["     \n # # \n     ", " # \n # ", "S  \n#  ", "  ##\n  # \n # #", "   \n###"] {
        assert_eq!(fault(text).1, TextFault::Rim, "{text:?}");
        let rows = Vec::from_iter(text.lines());
        assert_eq!(Grid::parse_literal(text), chars(&rows));
        let sized = format!("{} {}\n{text}", rows.len(), rows[0].len());
        assert_eq!(sized.parse(), chars(&rows), "{sized:?}");
    }
}

#[test]
fn an_outer_wall_or_a_string_literal_shows_a_margin() {
    let walled = ["# ###", "#   #", "### #"];
    assert_eq!("  # ###  \n  #   #  \n  ### #  ".parse(), chars(&walled));
    let literal = "
        S  #
         #  
        #  E
    ";
    assert_eq!(literal.parse(), chars(&["S  #", " #  ", "#  E"]));
}

#[test]
fn spaces_may_be_cells_or_gaps() {
    for text in ["# #\n# #", "S #\n# E", "# # #\n#   #\n# # #", ". . . \n . # ."] {
        assert_eq!(fault(text), (1, TextFault::Spaces), "{text:?}");
    }
}

#[test]
fn a_first_line_may_be_a_size_or_a_row() {
    for text in ["2 2\n1 2\n3 4", "2 3 7\n0 0 1\n1 0 0"] {
        assert_eq!(fault(text), (1, TextFault::SizeOrRow), "{text:?}");
        assert_eq!(Grid::<u8>::parse_columns(text).map(|grid| grid.rows()), Ok(3));
    }
    assert_eq!("2x2\n1 2\n3 4".parse(), chars(&["12", "34"]));
    assert_eq!("2,2\n1,2\n3,4".parse(), chars(&["22", "12", "34"]));
    assert_eq!("3 3\nCAT\n...\n...".parse(), chars(&["CAT", "...", "..."]));
    assert!("2 3\n..#\n#..\n0 0\n1 2".parse::<Grid<char>>().is_err());
}

#[test]
fn a_board_with_its_coordinates_is_no_drawing() {
    assert_eq!(fault("  012\n0 ..#\n1 #..\n2 ..."), (1, TextFault::Comment));
}

#[test]
fn dots_do_not_show_that_a_floor_of_spaces_has_ended() {
    assert_eq!(fault(".@@ \n$$# \n ## \n").1, TextFault::Rim);
}
