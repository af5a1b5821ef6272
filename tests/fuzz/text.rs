//! Any text gives a grid or an input error, and what is read can be shown and read again.
#![no_main]

use gridpaths::{ErrorKind, Grid, Result};

fn read<T>(outcome: Result<Grid<T>>) -> Option<Grid<T>> {
    let grid = outcome.map_err(|error| assert_eq!(error.kind(), ErrorKind::Input)).ok()?;
    assert_eq!(grid.iter().count(), grid.rows() * grid.cols());
    Some(grid)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    read(text.parse::<Grid<f64>>());
    read(text.parse::<Grid<String>>());
    read(Grid::parse_digits(text));
    if let Some(numbers) = read(text.parse::<Grid<i64>>()).filter(|grid| grid.cols() > 1) {
        assert_eq!(numbers.to_string().parse(), Ok(numbers));
    }
    for letters in [text.parse(), Grid::parse_literal(text)].into_iter().filter_map(read) {
        assert_eq!(Grid::parse_literal(&format!("\u{feff}{letters}")), Ok(letters));
    }
    if !text.contains('\r') {
        assert_eq!(text.replace('\n', "\r\n").parse::<Grid<char>>(), text.parse());
    }
});
