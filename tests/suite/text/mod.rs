//! Text is read as people save it.

mod shapes;
mod two_readings;

use gridpaths::{Error, Grid, TextFault};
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
        match grid.to_string().parse() {
            Err(Error::Text { fault: TextFault::SizeOrRow, .. }) => {
                assert_eq!(Grid::parse_columns(&grid.to_string()).as_ref(), Ok(&grid));
            }
            read => assert_eq!(read.as_ref(), Ok(&grid)),
        }
        let letters = grid.map(|&cell| ['a', '#', 'ß'][cell as usize % 3]);
        assert_eq!(letters.to_string().parse(), Ok(letters));
    }
}

#[test]
fn any_text_gives_a_grid_or_an_input_error() {
    let mut read = 0;
    for text in seeded(
        5000,
        vec(select(Vec::from_iter("012a[]|.+-#=\\ ,;\t\r\n\n\"é\u{feff}\u{a0}".chars())), 0..12)
            .prop_map(String::from_iter),
    ) {
        for outcome in [
            text.parse::<Grid<char>>().map(drop),
            text.parse::<Grid<u8>>().map(drop),
            text.parse::<Grid<String>>().map(drop),
            Grid::<String>::parse_list(&text).map(drop),
            Grid::<char>::parse_delimited(&text, 'é').map(drop),
            Grid::parse_digits(&text).map(drop),
            Grid::<char>::parse_moving_ai(&text).map(drop),
            Grid::parse_spaced(&text).map(drop),
            Grid::parse_maze(&text).map(drop),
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

fn strings(rows: &[&[&str]]) -> Result<Grid<String>, Error> {
    Grid::from_rows(rows.iter().map(|row| row.iter().map(|&cell| cell.to_owned())))
}

#[test]
fn one_table_as_characters_numbers_and_strings() {
    let digits = chars(&["001", "100"]).unwrap();
    for text in [
        "[[0,0,1],[1,0,0]]",
        "[[\"0\", \"0\", \"1\"],\n [\"1\", \"0\", \"0\"]]",
        "[\n  [\n    0,\n    0,\n    1\n  ],\n  [1, 0, 0,],\n]\n",
        "['0', '0', '1']\n['1', '0', '0']",
        "[0, 0, 1],\n[1, 0, 0],",
        "[[0 0 1]\n [1 0 0]]",
        "[['0' '0' '1']\n ['1' '0' '0']]",
        "[[“0”,“0”,“1”],[“1”,“0”,“0”]]",
        "array([[0, 0, 1],\n       [1, 0, 0]], dtype=int32)",
        "Input: m = 2, grid = [[0,0,1],[1,0,0]], k = 1",
        "grid =\n[[0,0,1],[1,0,0]]",
        "int g[2][3] = {{0,0,1},{1,0,0}};",
        "vec![vec![0, 0, 1], vec![1, 0, 0]]",
        "let g: [[u8; 3]; 2] = [[0, 0, 1], [1, 0, 0]];",
        "int[][] g = new int[][]{{0, 0, 1}, {1, 0, 0}};",
        "var g = new int[,] { { 0, 0, 1 }, { 1, 0, 0 } };",
        "np.array([[0, 0, 1], [1, 0, 0]], np.int8)",
        "grid = [\n  [0, 0, 1],  # top\n  [1, 0, 0],  // bottom\n]",
        "Input: grid = [[0,0,1],[1,0,0]], word = \"AB\"\nOutput: true",
        "((0 0 1) (1 0 0))",
        "~~~\n0 0 1\n1 0 0\n~~~",
        "\"\"\"\n0,0,1\n1,0,0\n\"\"\"",
        "((0, 0, 1), (1, 0, 0))",
        "```json\n[[0,0,1],[1,0,0]]\n```",
        "type octile\nheight 2\nwidth 3\nmap\n001\n100\n",
        "0,0,1,\n1,0,0,",
        "0,0,1,\n1,0,0",
        "0;0;1;;\n1;0;0;;",
        ",,,\n,0,0,1\n,1,0,0\n,,,\n",
        "\t\t\t\n\t0\t0\t1\t\n\t1\t0\t0\t\n",
        "\"\",\"0\",\"0\",\"1\"\n\"\",\"1\",\"0\",\"0\"",
        "\"0\", \"0\" , \"1\"\n\"1\", \"0\", \"0\" ",
        "Maze,,\n0,0,1\n1,0,0",
        "\"Maze; the first, by far\",,\n,,\n0,0,1\n1,0,0",
        "My maze\n0\t0\t1\n1\t0\t0",
        "# exported today\n# by hand\n0,0,1\n1,0,0",
        "sep=;\n0;0;1\n1;0;0",
        "  0  0  1\n  1  0  0",
        "0 0 1\n    1 0 0",
        "0\t0\t1\n1 0\t0",
        "0\u{a0}0\u{a0}1\n1\u{3000}0\u{2003}0",
        "0|0|1\n1|0|0",
        "| 0 | 0 | 1 |\n| 1 | 0 | 0 |",
        "2 3 7 7\n0 0 1\n1 0 0",
        "2 3 7\n0,0,1\n1,0,0",
        "2,3,\n0,0,1\n1,0,0",
        "2,3\n\t0,0,1\n\t1,0,0",
        "2x3\n0 0 1\n1 0 0",
        "2 3\n[[0,0,1],[1,0,0]]",
        "2 3\n0 0 1\n1 0 0\n0 0",
    ] {
        let numbers = Ok(digits.map(|&digit| u32::from(digit == '1')));
        assert_eq!(text.parse().as_ref(), Ok(&digits), "{text:?}");
        assert_eq!(text.parse(), numbers, "{text:?}");
        assert_eq!(Grid::parse_digits(text), numbers, "{text:?}");
        assert_eq!(text.parse(), Ok(digits.map(char::to_string)), "{text:?}");
    }
}

#[test]
fn a_maze_in_lists_quotes_and_contest_input() {
    for text in [
        "[\"..#\",\"#..\"]",
        "maze = [\n  '..#',\n  '#..',\n]",
        "[[., ., #], [#, ., .]]",
        "[[. . #] [# . .]]",
        "[. . #]\n[# . .]",
        "const MAZE: &[&str] = &[\"..#\", \"#..\"];",
        "char maze[2][4] = {\"..#\", \"#..\"};",
        "\"..#\",\n\"#..\"",
        "\".,.,#\"\n\"#,.,.\"",
        "'.','.','#'\n'#','.','.'",
        ".  .  #\n#  .  .",
        ".,.,#,\n#,.,.,",
        "| . | . | # |\n| # | . | . |",
        "```\n..#\n#..\n```",
        "2 3 1\n..#\n#..",
        "2 3 1\n. . #\n# . .",
        "2 3\n..#\n#..\n0 0\n",
        "2\n..#\n#..\n0",
        " 2 \n..#\n#..",
        "2  \n..#\n#..",
        "2x3\n..#\n#..",
    ] {
        assert_eq!(text.parse(), chars(&["..#", "#.."]), "{text:?}");
    }
    assert_eq!(r#"[" /", "\\ "]"#.parse(), chars(&[" /", "\\ "]));
    assert_eq!(r#"[["\u00e9", "\ud83d\ude00", "]"]]"#.parse(), chars(&["é😀]"]));
}

#[test]
fn drawings_with_separators_in_them_stay_characters() {
    for rows in [
        &["[][]", "[].#"][..],
        &["[..]", "[.#]"],
        &["[.][#]", "[.][.]"],
        &["(()", ")()"],
        &["|.|", "|.|"],
        &["|.|.|.|", "|.|#|.|"],
        &["|...|", "|---|", "|...|"],
        &["|   |   |", "|---|---|", "|   |   |"],
        &["+-+-+", "|S  |", "+ +-+", "|  E|", "+-+-+"],
        &["#######", "# # # #", "# # # #", "# # # #", "#######"],
        &["#####", "# . #", "# $ #", "# @ #", "#####"],
        &["S  #", "#  E"],
        &["## ##", "## ##"],
        &["XX XX", "X XXX"],
        &["X X X", "XXXXX", "X O X"],
        &["11111", "1 1 1", "1 2 1", "1 1 1", "11111"],
        &["O   X", "X  OO", "XO XX"],
        &["2  11", " 0 3 ", "  23 ", "10333"],
        &["  2 ", "1  2", " 1  "],
        &["2  5 1", "1    2", " 5    "],
        &["#####", "# ooo", "#  ##"],
        &["1 2", "345", "678"],
        &[".,.,", ",.,."],
        &[",,,", ",#,", ",,,"],
        &["S,,.", ".,#,", "...E"],
        &[">.v", "^.<"],
        &["./\\", "|-."],
        &["F-7", "|.|", "L-J"],
        &[".\".", "'#\""],
        &["~~~", "~.~", "~~~"],
        &["~~~", "...", ".#."],
        &["SSS", "...", "EEE"],
        &["@.a.", "##.#", "b.AB"],
        &["0123", "5041", "9962"],
        &["CAT", "DOG", "EMU"],
        &["+---+", "|S.#|", "|..E|", "+---+"],
    ] {
        assert_eq!(rows.join("\n").parse(), chars(rows), "{rows:?}");
    }
    assert_eq!(", , ,\n. , .".parse(), chars(&[",,,", ".,."]));
    assert_eq!("\",a,\"\nb,\",c".parse(), chars(&["\"a\"", "b\"c"]));
}

#[test]
fn strings_keep_their_quoted_delimiters_and_empty_cells() {
    assert_eq!("\"a,b\",c\nd,\"e\"\"f\"".parse(), strings(&[&["a,b", "c"], &["d", "e\"f"]]));
    assert_eq!("6\",a b".parse(), strings(&[&["6\"", "a b"]]));
    assert_eq!("New York|a|b".parse(), strings(&[&["New York", "a", "b"]]));
    assert_eq!("c,\"a;b\"".parse(), strings(&[&["c", "a;b"]]));
    assert_eq!("a,,c\nd,e,".parse(), strings(&[&["a", "", "c"], &["d", "e", ""]]));
    assert_eq!("New York\tb\nc\td".parse(), strings(&[&["New York", "b"], &["c", "d"]]));
    assert_eq!("\"a b\"\n\"c,d\"".parse(), strings(&[&["a b"], &["c,d"]]));
    assert_eq!("wall\t\nQu\t".parse(), strings(&[&["wall"], &["Qu"]]));
    assert_eq!("(1,2);(3,4)".parse(), strings(&[&["(1,2)", "(3,4)"]]));
    assert_eq!("Qu I\nA  E".parse(), strings(&[&["Qu", "I"], &["A", "E"]]));
    assert_eq!("⬜\u{fe0f}🇳🇴".parse(), strings(&[&["⬜\u{fe0f}", "🇳🇴"]]));
    assert_eq!("\",\",a".parse(), chars(&[",a"]));
}

#[test]
fn a_table_never_falls_through_to_characters() {
    for (text, start, cause) in [
        ("Qu I T\nA  E S", "cannot read \"Qu\" (line 1, cell 1)", "Grid<String>"),
        (" 1  2\n10 11", "cannot read \"10\" (line 2, cell 1)", "Grid::parse_literal"),
        ("10,2\n3,40", "cannot read \"10\" (line 1, cell 1)", "Grid<String>"),
        ("7,5;2,5\n3,5;4,5", "cannot read \"7,5\" (line 1", ""),
        ("0.0e+00 1.0e+00", "cannot read \"0.0e+00\"", ""),
        ("..\n.⬜\u{fe0f}", "cannot read \"⬜", "line 2, cell 2"),
        ("0,,1\n,1,0", "cannot read \"\" (line 1, cell 2)", "fill the cell"),
        ("S, ,#\n#, ,.", "cannot read \"\" (line 1, cell 2)", ""),
        ("7\t\t3\t4\n\t5\t6\t7", "cannot read \"\" (line 1, cell 2)", ""),
        ("0 0 0\n0   0\n0 0 0", "line 2 has 2 cells", "usual row has 3"),
        ("My maze\n0 0 0 0\n0 1 0 0", "line 1: ", "labels"),
        ("[[0,0],\n[10,1]]", "cannot read \"10\" (line 2, cell 1)", "row 2 of the list"),
        ("[[0,0],[0],[0,0]]", "line 1 has 1 cells", "row 2 of the list"),
        ("[[0,0],\n[0,1]", "line 1: ", "never closed"),
        ("[[0,0],\n[0,1)]", "line 2: ", "cell's place"),
        ("[[0,,0]]", "line 1: ", "no item"),
        ("[[[0,0]]]", "line 1: ", "cell's place"),
        ("[0,[0,1]]", "line 1: ", "cell's place"),
        ("[[0,1]]\n[[0,1]]", "line 2: ", "other text"),
        ("[[0 0 ... 0 0]]", "line 1: ", "left out"),
        ("[0 1; 1 0]", "line 1: ", "semicolon"),
        ("{\"rows\": 1}", "line 1: ", "other text"),
        ("My grid\n[[0,1]]", "line 1: ", "other text"),
        ("| 0 | 0 |\n|---|---|\n| 0 | 1 |", "line 2: ", "Markdown"),
        ("a | b\n--|--\n0 | 1", "line 2: ", "Markdown"),
        ("# maze\n0 0 0 0\n0 1 0 0", "line 1: ", "comment"),
        ("......\n# maze\n.#....", "line 2: ", "comment"),
        ("maze 1\n......\n.#....", "line 1: ", "title"),
        ("# 3x4\n.....\n.#...", "line 1: ", "comment"),
        ("MAZE\n0000\n0100", "line 1: ", "title"),
        ("| . | # |\n| - | - |\n| # | . |", "line 2: ", "Markdown"),
        ("0,1],[1,0]]", "line 1: ", "list"),
        ("0，1\n1，0", "line 1: ", "Grid::parse_delimited"),
        ("0;1\n1,0", "cannot read \"0;1\" (line 1", ""),
        ("  a b c\n1 . . #\n2 # . .", "line 1: ", "labels"),
        ("+1 +2\n+3 +4", "cannot read \"+1\"", ""),
        ("AA BB\nCC DD", "line 1: ", "Grid::parse_columns"),
        ("..\t##\n##\t..", "cannot read \"..\"", ""),
        ("3 3\n#S#\n# #\n# #\n#E#", "line 1: ", "4×3 grid"),
        ("2 3\n...\n.#.\n1 1", "line 4: ", "other numbers"),
        ("Maze\n....\n.#..", "line 1: ", "title"),
        ("3 3\n...\n...", "line 1: ", "2×3 grid"),
        ("3 4 \n0000\n0100", "line 1: ", "2×4 grid"),
        ("3 5\n0 0 0\n0 1 0", "line 1: ", "2×3 grid"),
        ("...\n.#.\n0 0", "line 3: ", "zeros"),
        ("type octile\nheight 1\nwidth 3\nmap\n..", "line 3: ", "1×2 grid"),
        ("type octile\nheight one\nwidth 2\nmap\n..", "line 2: ", "MovingAI"),
        ("\u{1b}[32m..\n\u{1b}[31m.#", "line 1: ", "invisible"),
    ] {
        let message = text.parse::<Grid<char>>().expect_err(text).to_string();
        assert!(message.starts_with(start) && message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn numbers_and_strings_are_not_split_by_a_guess() {
    let fault = |text: &str| match text.parse::<Grid<String>>() {
        Err(Error::Text { line, fault, .. }) => (line, fault),
        other => panic!("{text:?}: {other:?}"),
    };
    assert_eq!(fault("x,\"a\nb\",y"), (1, TextFault::OpenQuote));
    assert_eq!(fault("\"a b\" c"), (1, TextFault::OpenQuote));
    assert_eq!(fault("start,,\nwall,wall,end"), (1, TextFault::TitleOrRow));
    assert!(matches!("a,b c\nd,e,f g".parse::<Grid<String>>(), Err(Error::Ragged { .. })));
    for text in ["5 234\t2 000\n3 000\t4 000", "7\t\t3\t4\n\t5\t6\t7", "7,5;2\n3;4,5"] {
        assert!(matches!(text.parse::<Grid<f64>>(), Err(Error::BadCell { line: 1, .. })), "{text}");
    }
    assert!(matches!("[\"52\",\"30\"]".parse::<Grid<u8>>(), Err(Error::AmbiguousDigits { .. })));
}

#[test]
fn a_ragged_grid_blames_the_odd_line() {
    let blamed = |text: &str| match text.parse::<Grid<char>>() {
        Err(Error::Ragged { line, expected, found, hint, .. }) => {
            (line, found, expected, hint.is_some_and(|hint| hint.contains("trailing spaces")))
        }
        other => panic!("{text:?}: {other:?}"),
    };
    assert_eq!(blamed("...\n....\n...."), (1, 3, 4, false));
    assert_eq!(blamed("0,0,0,0\n0,0,0\n0,0,0"), (1, 4, 3, false));
    assert_eq!(blamed("1 2 3\n4 5"), (2, 2, 3, false));
    assert_eq!(blamed("S #\n## #\n#  E"), (1, 3, 4, true));
    assert_eq!(blamed("####\n#\n####"), (2, 1, 4, true));
    assert_eq!(blamed("..\n\n..\n\n\n.."), (2, 0, 2, false));
}

#[test]
fn named_readers_guess_nothing() {
    assert_eq!(Grid::parse_columns("#  #\n#  #"), chars(&["##", "##"]));
    assert_eq!(Grid::parse_columns("524\n305"), Grid::from_rows([[524], [305]]));
    assert!(matches!(Grid::<u8>::parse_columns("1 3\n1 2 3"), Err(Error::Ragged { .. })));
    assert_eq!(Grid::parse_delimited("ab,\ncd,ef", ','), strings(&[&["ab", ""], &["cd", "ef"]]));
    assert_eq!(Grid::parse_delimited("\"a→b\"→c,d", '→'), strings(&[&["a→b", "c,d"]]));
    assert_eq!(Grid::parse_delimited("|.|#|", '|'), chars(&[".#"]));
    assert_eq!(Grid::parse_list("[# #]\n[# #]"), chars(&["##", "##"]));
    assert_eq!(Grid::<u8>::parse_list("[[]]"), Err(Error::EmptyGrid));
    assert!(matches!(Grid::<u8>::parse_list("1,2"), Err(Error::Text { line: 1, .. })));
    assert!(matches!(Grid::<char>::parse_moving_ai("..\n.."), Err(Error::Text { line: 1, .. })));
}

#[test]
fn any_strings_read_back_from_a_list_and_from_csv() {
    let cell = vec(select(Vec::from_iter("a1 ,;\"'\\[]é😀".chars())), 1..5);
    let cell = cell.prop_map(String::from_iter);
    let table = (1usize..4, 2usize..4).prop_flat_map(move |(r, c)| vec(vec(cell.clone(), c), r));
    for rows in seeded(500, table) {
        let grid = Grid::from_rows(rows.clone());
        assert_eq!(Grid::parse_list(&format!("{rows:#?}")), grid);
        assert_eq!(format!("{rows:?}").parse(), grid);
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let lines = rows.iter().map(|row| Vec::from_iter(row.iter().map(quoted)).join(",") + "\n");
        let csv = String::from_iter(lines);
        assert_eq!(Grid::parse_delimited(&csv, ','), grid);
        let read = csv.parse();
        let has_labels = matches!(read, Err(Error::Text { fault: TextFault::Labels, .. }));
        assert!(read == grid || has_labels, "{csv}");
    }
}

#[test]
fn floats_and_booleans_in_a_list_suit_any_type_that_holds_them() {
    let bits = Grid::from_rows([[0u8, 1], [1, 0]]).unwrap();
    let floats = ["[[0.0, 1.0], [1.0, 0.0]]", "array([[0., 1.],\n       [1., 0.]])"];
    let booleans = ["[[False, True], [True, False]]", "[[false,true],[true,false]]"];
    for text in floats.into_iter().chain(booleans) {
        assert_eq!(text.parse().as_ref(), Ok(&bits), "{text}");
        assert_eq!(text.parse(), Ok(bits.map(|&bit| f64::from(bit))), "{text}");
        assert_eq!(text.parse(), chars(&["01", "10"]), "{text}");
    }
    assert_eq!("[[ True False]]".parse(), Grid::from_rows([[true, false]]));
    assert_eq!("[[True, 10.0]]".parse(), strings(&[&["True", "10.0"]]));
    assert_eq!("[[10.0, 200.]]".parse(), Grid::from_rows([[10u8, 200]]));
    assert!(matches!("[[0.5, 1.0]]".parse::<Grid<u8>>(), Err(Error::BadCell { cell: 1, .. })));
}

#[test]
fn long_rows_are_recognised_like_short_ones() {
    let row = ".#".repeat(500);
    let cells = Vec::from_iter(row.chars().map(String::from));
    for text in [
        format!("{:?}", [&row, &row]),
        format!("{:?}", [&cells, &cells]),
        format!("[{0}]\n[{0}]", cells.join(" ")),
        format!("{0}\n{0}", cells.join(",")),
    ] {
        assert_eq!(text.parse(), chars(&[&row, &row]), "{}", &text[..20]);
    }
}
