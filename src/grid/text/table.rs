//! Finding what separates the cells of a table.
//!
//! Among symbols, a space, comma or bar can be a cell too. It is a separator if all that stands
//! between such signs could be [values](is_value).

use std::borrow::Cow;

use super::cells::{self, Kind, Reading, Value};
use super::delimited::{DELIMITERS, Delimited};
use super::lines::{Line, is_rectangle};
use super::look::{holds_values, is_digits, is_number, is_one_character, is_value, lacks_floor};
use super::{labels, spaced};
use crate::error::{Result, TextFault};
use crate::grid::Grid;
use crate::grid::rows::with_hint;

const RAGGED: &str = "for a diamond or triangle use `Grid::parse_spaced`, \
                      and `Grid::parse_literal` if spaces are cells";

/// Reads cells that any run of white space sets apart.
pub(super) fn read_columns<T: Value>(lines: &[Line]) -> Result<Grid<T>> {
    let kind = Kind::of::<T>();
    cells::grid(lines, |line| line.text.split_whitespace().map(move |cell| kind.unquoted(cell)))
}

/// The text as a table, or `None` if it is none.
pub(super) fn recognise<T: Value>(lines: &[Line]) -> Option<Reading<T>> {
    let bars = || lines.iter().all(has_bars).then(|| read_sheet(Delimited::new::<T>('|'), lines));
    let sheet = DELIMITERS.into_iter().find_map(|delimiter| recognise_sheet(lines, delimiter));
    sheet.or_else(bars).or_else(|| recognise_columns(lines))
}

fn recognise_sheet<T: Value>(lines: &[Line], delimiter: char) -> Option<Reading<T>> {
    let table = Delimited::new::<T>(delimiter);
    let kind = Kind::of::<T>();
    // Between quotes a delimiter is text, but among symbols a quote can be a cell.
    let splits = |line: &&Line| {
        let parts = line.text.trim_start().split('"');
        let has_quoting = kind != Kind::Symbol && parts.clone().count() % 2 == 1;
        parts.step_by(if has_quoting { 2 } else { 1 }).any(|part| part.contains(delimiter))
    };
    let sample = || lines.iter().rev().filter(|line| !line.is_blank()).take(20);
    if 2 * sample().filter(splits).count() < sample().count() {
        return None;
    }
    let reading = read_sheet(table, lines);
    let has = |sign| lines.iter().any(|line| line.text.trim().contains(sign));
    let filled = |&line: &Line| table.filled(line).take(2).count();
    let len = |line| table.cells(line).count();
    let is_column = || lines.iter().all(|line| filled(line) < 2);
    let is_alphanumeric = |line: &Line| line.text.contains(char::is_alphanumeric);
    let is_table = match (delimiter, kind, reading.grid.is_ok()) {
        ('\t', _, true) => kind == Kind::Text && !is_rectangle(lines) || has('\t'),
        // Tabs that differ in number from row to row only pad the columns.
        ('\t', _, false) => has('\t') && lines.iter().all(|&line| len(line) == len(lines[0])),
        (_, Kind::Symbol, true) if is_column() => lines.iter().all(is_alphanumeric),
        // A spreadsheet's empty row is shorter than a full one.
        (_, Kind::Symbol, true) => lines.iter().all(|l| filled(l) > 0) || !is_rectangle(lines),
        // Empty cells may be the floor, unless dots are: `.,.,` over `,.,.` is a drawing.
        (_, Kind::Symbol, false) => {
            holds_values(lines, |c| c == delimiter || c.is_whitespace())
                && !lines.iter().all(|line| spaced::is_single_spaced(line.text))
                && (has(' ') || !is_rectangle(lines) || !has('.') || has('0'))
        }
        _ => true,
    };
    is_table.then_some(reading)
}

/// Reads a spreadsheet, below any title: lines of a single cell of words.
fn read_sheet<'t, T: Value>(table: Delimited, lines: &[Line<'t>]) -> Reading<T> {
    let filled = |line| table.filled(line).map(|(_, cell)| cell);
    let top = lines.iter().position(|&line| filled(line).nth(1).is_some()).unwrap_or(0);
    let (above, rows) = lines.split_at(top);
    let is_no_letter = |c: char| !c.is_alphabetic();
    let is_word = |cell: &str| cell.split(is_no_letter).any(|word| word.chars().nth(1).is_some());
    let has_word = |&line: &Line<'t>| filled(line).any(|cell| is_word(&cell));
    let mut titles = above.iter().filter(|&&line| filled(line).next().is_some());
    // Above a single row, only its delimiters tell a title from the first row of a drawing.
    let is_padded = |line| table.cells(line).count() == table.cells(rows[0]).count();
    if !titles.clone().all(|line| has_word(line) && (rows.len() > 1 || is_padded(*line))) {
        return table.read(lines).into();
    }
    // A title could be a cell too. Among words, only an empty row sets it apart.
    let is_text = Kind::of::<T>() == Kind::Text;
    let is_cell = |&&title: &&Line<'t>| filled(title).any(|cell| cell.parse::<T>().is_ok());
    if let Some(title) = titles.next_back().filter(is_cell)
        && (!is_text || title.number + 1 == rows[0].number && rows.iter().any(has_word))
    {
        return Err(title.fault(TextFault::TitleOrRow)).into();
    }
    // pandas numbers rows and columns from 0. In a numbered grid, the next one counts too.
    let row = |index| Vec::from_iter(rows.get(index).into_iter().flat_map(|&row| filled(row)));
    let column = |index| Vec::from_iter(rows.iter().filter_map(|&row| filled(row).nth(index)));
    let is_index = |[edge, next]: [Vec<Cow<str>>; 2]| {
        next.len() > 2 && edge[0] == "0" && labels::is_count(&edge) && !labels::is_count(&next)
    };
    let has_labels = labels::are_present(rows, filled, 2)
        || is_index([0, 1].map(row))
        || is_index([0, 1].map(column));
    Reading { grid: table.read(rows), doubt: has_labels.then(|| rows[0].fault(TextFault::Labels)) }
}

/// Whether bars separate cells, as in `1|2` or `| . | # |`, and are not walls, as in `|.|.|`.
pub(super) fn has_bars(line: &Line) -> bool {
    let text = line.text.trim();
    let mut cells = text.strip_prefix('|').unwrap_or(text).split_terminator('|').map(str::trim);
    let len = cells.clone().take(3).count();
    let is_padded = text.contains(" | ") && (len > 2 || text.starts_with('|'));
    let is_name = |cell: &str| len > 2 && cell.contains(char::is_alphanumeric);
    len > 1 && cells.all(|cell| is_value(cell) && (is_padded || is_number(cell) || is_name(cell)))
}

fn recognise_columns<T: Value>(lines: &[Line]) -> Option<Reading<T>> {
    lines.iter().take(20).find(|line| line.text.trim().contains(char::is_whitespace))?;
    let grid = with_hint(read_columns(lines), RAGGED);
    let has = |sign| lines.iter().any(|line| line.text.trim().contains(sign));
    let spaces = |row: usize| lines[row].text.trim_end().chars().map(char::is_whitespace);
    let is_aligned = || (1..lines.len()).all(|row| spaces(row).eq(spaces(0)));
    let is_spaced = |line: &Line| spaced::is_single_spaced(line.text);
    let may_draw_spaces = Kind::of::<T>() == Kind::Symbol && " ".parse::<T>().is_ok();
    // A shape that is badly aligned, or made of numbers, is no drawing either.
    let all = |test: fn(&str) -> bool| lines.iter().all(|l| l.text.split_whitespace().all(test));
    let is_shape = || {
        all(|word| word.len() == 2 && is_digits(word))
            || all(is_one_character) && (lines.iter().all(is_spaced) || spaced::read(lines).is_ok())
    };
    let is_ambiguous = if !may_draw_spaces || has('\t') {
        false
    } else if grid.is_err() && !holds_values(lines, char::is_whitespace) && !is_shape() {
        return None;
    } else if lacks_floor(lines) {
        // The spaces are the floor, unless they alternate with all cells, or with three in a row.
        let is_long = |line: &Line| is_spaced(line) && line.text.trim().chars().count() > 3;
        let alternate = grid.is_ok() && lines.iter().all(is_spaced) || lines.iter().any(is_long);
        alternate.then(|| spaced::read(lines))?.ok()?;
        has('#') || !is_aligned()
    } else {
        grid.is_ok() && is_rectangle(lines) && !is_aligned()
    };
    let has_labels = labels::are_present(lines, |line| line.text.split_whitespace(), 2);
    let fault = if is_ambiguous { TextFault::Spaces } else { TextFault::Labels };
    Some(Reading { grid, doubt: (is_ambiguous || has_labels).then(|| lines[0].fault(fault)) })
}
