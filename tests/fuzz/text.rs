//! Any text gives a grid or an input error, and what is read can be shown and read again.
#![no_main]

use gridpaths::{Error, ErrorKind, Grid, Result, TextFault};

fn read<T>(outcome: Result<Grid<T>>) -> Option<Grid<T>> {
    let grid = outcome.map_err(|error| assert_eq!(error.kind(), ErrorKind::Input)).ok()?;
    assert_eq!(grid.iter().count(), grid.rows() * grid.cols());
    Some(grid)
}

/// Each row's cells, as `write` gives them, with commas between.
fn rows(grid: &Grid<String>, write: impl Fn(&str) -> String) -> Vec<String> {
    let cells: Vec<_> = grid.iter().map(|(_, cell)| write(cell)).collect();
    cells.chunks(grid.cols()).map(|row| row.join(",")).collect()
}

fn write_and_read_again(grid: &Grid<String>) {
    let escaped = |cell: &str| cell.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    let json = rows(grid, |cell| ["\"".to_owned(), escaped(cell), "\"".to_owned()].concat());
    assert_eq!(format!("[[{}]]", json.join("],[")).parse().as_ref(), Ok(grid));

    // CSV drops empty margins, and keeps a row to a line.
    let breaks = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    if grid.iter().all(|(_, cell)| !cell.is_empty() && !cell.contains(breaks)) {
        let csv = rows(grid, |cell| format!("\"{}\"", cell.replace('"', "\"\"")));
        assert_eq!(Grid::parse_delimited(&csv.join("\n"), ',').as_ref(), Ok(grid));
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    read(text.parse::<Grid<f64>>());
    read(Grid::<char>::parse_moving_ai(text));
    read(Grid::<char>::parse_list(text));
    read(Grid::<char>::parse_delimited(text, ','));
    read(Grid::parse_spaced(text).map(|(letters, _)| letters));
    read(Grid::parse_maze(text).map(|(rooms, _)| rooms));
    let delimiter = text.chars().next().unwrap_or(',');
    let tables = [
        text.parse(),
        Grid::parse_list(text),
        Grid::parse_columns(text),
        Grid::parse_delimited(text, delimiter),
    ];
    tables.into_iter().filter_map(read).for_each(|strings| write_and_read_again(&strings));
    read(Grid::parse_digits(text));
    if let Some(numbers) = read(text.parse::<Grid<i64>>()).filter(|grid| grid.cols() > 1) {
        // The first row may look like the size of the others.
        let shown = numbers.to_string();
        let again = match shown.parse() {
            Err(Error::Text { fault: TextFault::SizeOrRow, .. }) => Grid::parse_columns(&shown),
            again => again,
        };
        assert_eq!(again, Ok(numbers));
    }
    for letters in [text.parse(), Grid::parse_literal(text)].into_iter().filter_map(read) {
        assert_eq!(Grid::parse_literal(&format!("\u{feff}{letters}")), Ok(letters));
    }
    if !text.contains('\r') {
        assert_eq!(text.replace('\n', "\r\n").parse::<Grid<char>>(), text.parse());
    }
});
