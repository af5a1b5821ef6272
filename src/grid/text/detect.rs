//! What `parse()` does: it takes off what stands around a grid, and picks the reader.

use super::cells::{Kind, Reading, Value};
use super::delimited::{DELIMITERS, Delimited};
use super::lines::{Line, is_rectangle, lines, written};
use super::look::is_digits;
use super::{drawing, labels, list, moving_ai, size_line, spaced, table};
use crate::error::{Error, Result, TextFault};
use crate::grid::Grid;

pub(super) fn read<T: Value>(text: &str) -> Result<Grid<T>> {
    let lines = lines(text);
    let lines = unfenced(&lines)?;
    if moving_ai::has_header(written(lines)) {
        return moving_ai::read(written(lines));
    }
    size_line::read(lines, read_rows)
}

/// Reads lines that are all part of the grid, or blank margins.
fn read_rows<T: Value>(lines: &[Line]) -> Reading<T> {
    let rows = written(lines);
    if rows.is_empty() {
        return Err(Error::EmptyGrid).into();
    }
    if let Some(rule) = markdown_rule(rows) {
        return Err(rule.fault(TextFault::Markdown)).into();
    }
    if list::is_list(rows) {
        return list::read(rows).unwrap_or_else(|error| Err(error).into());
    }
    let kind = Kind::of::<T>();
    let texts = || rows.iter().map(|row| row.text.trim());
    let may_be_digits = || texts().all(is_digits) && texts().any(|text| text.len() > 1);
    let mut reading = match read_quoted(rows).or_else(|| table::recognise(rows)) {
        Some(reading) => reading,
        None if kind == Kind::Number && !may_be_digits() => table::read_columns(rows).into(),
        None => drawing::read(lines),
    };
    let has_title = reading.grid.as_ref().is_ok_and(|grid| grid.rows() < rows.len());
    // A row of spaces above or below, as wide as the others, is floor unless dots are.
    let within = rows[0].number..rows[0].number + rows.len();
    let is_rim = |line: &Line| !within.contains(&line.number) && line.width() == rows[0].width();
    let has_dot = |text: &str| text.contains('.');
    if has_margin(rows) {
        reading.doubt = Some(rows[0].fault(TextFault::Frame));
    } else if let Some(comment) = rows.iter().find(|row| !has_title && labels::is_comment(row)) {
        reading.doubt = Some(comment.fault(TextFault::Comment));
    } else if kind == Kind::Symbol && lines.iter().any(is_rim) && !texts().any(has_dot) {
        reading.doubt = Some(rows[0].fault(TextFault::Rim));
    }
    reading
}

/// Drops the fence of a Markdown code block, or the triple quotes of a string.
pub(super) fn unfenced<'l, 't>(lines: &'l [Line<'t>]) -> Result<&'l [Line<'t>]> {
    let rows = written(lines);
    let [first, inside @ .., last] = rows else {
        return Ok(lines);
    };
    let is_fence = |line: &Line, fence: &str| {
        let language = line.text.trim().strip_prefix(fence);
        language.is_some_and(|rest| rest.chars().all(|c| c.is_alphanumeric() || fence.contains(c)))
    };
    let fences = ["```", "~~~", "\"\"\"", "'''"];
    match fences.into_iter().find(|&fence| is_fence(first, fence) && is_fence(last, fence)) {
        Some(fence) if fence == "```" || !is_rectangle(rows) => Ok(inside),
        // It is as wide as the rows. If it is one of them, its sign is likely in others too.
        Some(fence) if !inside.iter().any(|row| row.text.contains(&fence[..1])) => {
            Err(first.fault(TextFault::Frame))
        }
        _ => Ok(lines),
    }
}

/// Whether one sign lines the left or right edge and stands nowhere else, as a mail's `>` does.
fn has_margin(rows: &[Line]) -> bool {
    let starts = |text: &str, sign| {
        text.starts_with(sign) && !text.trim_start_matches([sign, ' ']).contains(sign)
    };
    let ends = |text: &str| text.strip_suffix('\\').is_some_and(|rest| !rest.contains('\\'));
    let texts = || rows.iter().map(|row| row.text.trim());
    rows.len() > 1
        && (texts().all(ends) || ">/%".chars().any(|sign| texts().all(|text| starts(text, sign))))
}

/// The line of dashes below the header of a Markdown table.
fn markdown_rule<'t>(rows: &[Line<'t>]) -> Option<Line<'t>> {
    let [header, rule, body @ ..] = rows else {
        return None;
    };
    let is_dashes = |cell: &str| cell.contains('-') && cell.chars().all(|c| "-: ".contains(c));
    let mut cells = rule.text.trim().trim_matches('|').split('|');
    let is_rule = rule.text.contains('|') && cells.all(is_dashes);
    // A maze of bars and dashes can have such a line too, but has no values between its bars.
    let has_values = || body.first().into_iter().chain([header]).any(table::has_bars);
    (is_rule && (has_values() || !is_rectangle(rows))).then_some(*rule)
}

/// Reads lines that are each one string, as in source code or a spreadsheet of one column.
fn read_quoted<T: Value>(lines: &[Line]) -> Option<Reading<T>> {
    let kind = Kind::of::<T>();
    let mut rows = Vec::new();
    for &Line { number, text } in lines {
        let text = text.trim().trim_end_matches(',');
        let inside = kind.unquoted(text).filter(|&inside| inside != text)?;
        // `" "` and `","` are also two quotes with a separator between them.
        let is_table = inside.starts_with(DELIMITERS) || spaced::is_single_spaced(text);
        if inside.replace("\"\"", "").contains(&text[..1]) || is_table && kind == Kind::Symbol {
            return None;
        }
        rows.push(Line { number, text: inside });
    }
    if kind != Kind::Symbol {
        return Some(Delimited::new::<T>(',').read(lines).into());
    }
    let table = table::recognise(&rows).and_then(|table| table.certain().ok());
    // A spreadsheet that did not split its rows quotes them whole.
    if table.is_some() && rows[0].text.contains(DELIMITERS) {
        return table.map(|table| Ok(table).into());
    }
    // In a program a backslash starts an escape, and in a spreadsheet it is a cell.
    let is_unclear = table.is_some() || rows.iter().any(|row| row.text.contains(['\\', '"']));
    let doubt = is_unclear.then(|| rows[0].fault(TextFault::Frame));
    Some(Reading { grid: drawing::read_exactly(&rows), doubt })
}
