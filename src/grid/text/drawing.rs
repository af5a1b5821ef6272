//! Rows in which each character is a cell.
//!
//! Any rectangle of characters is one, so this reader also looks for what may be no part of it.

use super::cells::{self, Kind, Reading, Value, characters};
use super::lines::{Line, cropped, written};
use super::look::{is_digits, lacks_floor, most};
use super::{labels, maze};
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;
use crate::grid::rows::with_hint;

/// Left by terminal colours, UTF-16, web pages and escapes. Whoever counts cells does not see them.
const INVISIBLE: [char; 7] = ['\0', '\t', '\n', '\r', '\u{1b}', '\u{200b}', '\u{feff}'];
const QUOTES: [char; 5] = ['"', '\'', '`', '“', '”'];
/// What may part the cells of a table, or end its rows.
const PUNCTUATION: [char; 8] = ['"', ',', ';', ':', '&', '，', '；', '、'];

pub(super) const STRIPPED: &str =
    "if spaces are cells, an editor may have stripped trailing spaces";

/// Reads every character of the rows.
pub(super) fn read_exactly<T: Value>(rows: &[Line]) -> Result<Grid<T>> {
    let kind = Kind::of::<T>();
    for row in rows {
        if kind == Kind::Number && row.text.len() > 1 && is_digits(row.text) {
            return Err(Error::AmbiguousDigits { line: row.number, text: row.text.to_owned() });
        }
        // With no early exit, this test is vectorised.
        let is_plain = row.text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
        if !is_plain && let Some(character) = row.text.chars().find(|c| INVISIBLE.contains(c)) {
            return Err(row.fault(TextFault::Invisible { character }));
        }
    }
    let grid = cells::grid(rows, |row| characters(row.text).map(Some));
    let has_space = || rows.iter().any(|row| row.text.trim_end().contains(' '));
    let may_be_stripped = grid.is_err() && !rows.is_empty() && (has_space() || lacks_floor(rows));
    if may_be_stripped { with_hint(grid, STRIPPED) } else { grid }
}

/// Reads the rows within the blank margins of `lines`, of which one at least is not blank.
pub(super) fn read<'t, T: Value>(lines: &[Line<'t>]) -> Reading<T> {
    let rows = cropped(written(lines));
    let (first, last, above) = (rows[0], rows[rows.len() - 1], &rows[..rows.len() - 1]);
    let cells = |row: Line<'t>| characters(row.text);
    // Spaces that only part columns are no floor. Nor are those that part `# ` from a solid wall.
    let has_gutter = fills_columns(&rows, &[' ']) && !lacks_floor(&rows)
        || first.text.starts_with("# ###") && rows.iter().all(|row| row.text.starts_with("# "));
    let doubt = if maze::has_wide_rooms(&rows) {
        Some(first.fault(TextFault::Maze))
    } else if labels::are_present(&rows, cells, 3) || labels::is_stray_numbers(&first, &rows) {
        Some(first.fault(TextFault::Comment))
    } else if labels::are_labels(cells(last), above.iter().copied().flat_map(cells), 3) {
        Some(last.fault(TextFault::Comment))
    } else if labels::is_stray_numbers(&last, &rows) {
        Some(last.fault(TextFault::Zeros))
    } else if is_in_quotes(&rows) || has_gutter {
        Some(first.fault(TextFault::Frame))
    } else if fills_columns(&rows, &PUNCTUATION) {
        Some(first.fault(TextFault::Separator))
    } else {
        has_open_sides(lines, &rows).then(|| first.fault(TextFault::Rim))
    };
    Reading { grid: read_exactly(&rows), doubt }
}

/// Whether the signs occur, and only in columns that they fill from top to bottom.
fn fills_columns(rows: &[Line], signs: &[char]) -> bool {
    let places = |row: usize| rows[row].text.chars().map(|c| signs.contains(&c));
    rows[0].text.contains(signs) && (1..rows.len()).all(|row| places(row).eq(places(0)))
}

/// Whether this may be a program's string: it has escaped line breaks, or quotes only around it.
fn is_in_quotes(rows: &[Line]) -> bool {
    let (first, last) = (rows[0].text, rows[rows.len() - 1].text);
    let has_inner_quote = |row: &Line| row.text.trim_matches(QUOTES).contains(QUOTES);
    first.contains("\\n")
        || first.starts_with("```")
        || first.starts_with(QUOTES) && last.ends_with(QUOTES) && !rows.iter().any(has_inner_quote)
}

/// Whether the blank columns that were dropped from `lines`, to leave `rows`, could be floor.
fn has_open_sides(lines: &[Line], rows: &[Line]) -> bool {
    let (all, has) = (written(lines), |sign| rows.iter().any(|row| row.text.contains(sign)));
    // A string literal starts with a line break, and its indent is that of the code.
    let has_margin = all.iter().all(|line| line.text.starts_with(' ')) && !lines[0].text.is_empty()
        || all.iter().all(|line| line.text.ends_with(' ') && line.width() == all[0].width());
    // An outer wall with a way in and a way out shows where the drawing ends.
    let is_open = |row: &&Line| row.text.trim() != row.text;
    let is_wall = |row| !is_open(&row) && most(row.text.chars(), |c| c != ' ');
    let is_walled_in = rows.len().min(rows[0].width()) > 2
        && [&rows[0], &rows[rows.len() - 1]].into_iter().all(is_wall)
        && rows.iter().filter(is_open).count() < 3;
    has_margin && (has(' ') || !has('.') && lacks_floor(rows)) && !is_walled_in
}
