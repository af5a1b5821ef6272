//! The stored form of grids, positions and offsets.
#![cfg(feature = "serde")]

use gridpaths::{Grid, Offset, Pos};
use serde_json::{from_str, to_string};

/// Users keep files in this form, so it must never change.
#[test]
fn the_format_is_pinned() {
    let value = (Grid::parse_literal("ab#\n#cd").unwrap(), Pos::new(1, 2), Offset::new(-1, 2));
    let json = concat!(
        r##"[{"rows":2,"cols":3,"cells":["a","b","#","#","c","d"]},"##,
        r#"{"row":1,"col":2},{"row":-1,"col":2}]"#
    );
    assert_eq!(to_string(&value).unwrap(), json);
    assert_eq!(from_str::<(Grid<char>, Pos, Offset)>(json).unwrap(), value);
    // Formats without names rely on the order of the fields.
    let unnamed = r##"[[2,3,["a","b","#","#","c","d"]],[1,2],[-1,2]]"##;
    assert_eq!(from_str::<(Grid<char>, Pos, Offset)>(unnamed).unwrap(), value);
}

#[test]
fn a_filled_grid_is_written_in_full() {
    let json = to_string(&Grid::filled(1, 3, 7)).unwrap();
    assert_eq!(json, r#"{"rows":1,"cols":3,"cells":[7,7,7]}"#);
    assert!(to_string(&Grid::open(0, 3)).unwrap_err().to_string().contains("no cells"));
    let vast = Grid::open(usize::MAX, 2);
    assert!(to_string(&vast).unwrap_err().to_string().contains("too many cells"));
}

#[test]
fn a_wrong_size_is_rejected() {
    // The last two products wrap around to the number of cells.
    let half = usize::MAX / 2 + 1;
    for (rows, cols, cells, cause) in [
        (2, 2, "[1,2,3]", "3 cells do not make a 2×2 grid"),
        (2, 2, "[1]", "1 cells do not make"),
        (0, 5, "[]", "no cells"),
        (half, 2, "[]", "0 cells do not make"),
        (half + 1, 2, "[1,2]", "2 cells do not make"),
    ] {
        let json = format!(r#"{{"rows":{rows},"cols":{cols},"cells":{cells}}}"#);
        let message = from_str::<Grid<u8>>(&json).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(from_str::<Pos>(r#"{"row":-1,"col":0}"#).is_err());
    assert!(from_str::<Pos>(r#"{"row":1,"col":0,"layer":2}"#).is_err());
}

#[test]
fn errors_name_the_public_type() {
    for json in ["7", "[1,1]"] {
        let message = from_str::<Grid<u8>>(json).unwrap_err().to_string();
        assert!(message.contains("expected struct Grid"), "{message}");
    }
}
