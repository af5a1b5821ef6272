//! Nested lists, as programs write and print them.
//!
//! No JSON parser will do: Python has other quotes, numpy no commas, and C other brackets. Every
//! character must fit this grammar, so code that computes a list is refused:
//!
//! ```text
//! [name =] [array(] rows [, dtype=int32] [)] [, k = 1] [;]
//! ```

mod scanner;

use scanner::{Item, Scanner};

use super::cells::{self, Reading, Value};
use super::lines::Line;
use super::look::{is_number, is_one_character, is_value};
use super::{drawing, table};
use crate::error::{Error, Result};
use crate::grid::Grid;

const CODE: &str = "it holds code or other text (only rows of plain values can be read)";
const SEPARATORS: &str = "its strings hold separators (`Grid::parse_list` takes them for cells)";
const UNCLOSED: &str = "a bracket is never closed";

/// Whether a bracket in the first lines opens a list, so that the text is read as one or refused.
/// Brackets in quotes are text, and `(1,2);(3,4)` is a table of pairs.
pub(super) fn is_list(lines: &[Line]) -> bool {
    let text = Vec::from_iter(lines.iter().take(8).map(|line| line.text)).join("\n");
    let is_pairs = text.starts_with('(') && (text.contains(");(") || text.contains(")\t("));
    let is_closed = lines.last().is_some_and(|line| line.text.contains(']'));
    let brackets = text.match_indices(['[', '{', '(', '"']).take_while(|&(_, sign)| sign != "\"");
    !is_pairs && brackets.take(20).any(|(at, _)| opens_list(&text[..at], &text[at..], is_closed))
}

/// Whether the bracket that starts `text` is followed by items as in no drawing and no title.
fn opens_list(before: &str, text: &str, is_closed: bool) -> bool {
    let value = before.rsplit('=').next().unwrap_or(before).replace("vec!", "");
    let leads = value.chars().all(|c| "[{( \n".contains(c));
    let is_remark = text.starts_with('(') && before.ends_with([' ', ',']);
    let after_letters = text[1..].trim_start().trim_start_matches(char::is_alphabetic);
    let mut scanner = Scanner { rest: &text[1..], line: 0 };
    let mut next = || Some((scanner.item().ok()?.text, scanner.eat(',')));
    let is_row = leads && text.starts_with('[');
    match [next(), next()].map(|item| item.filter(|(item, _)| is_value(item))) {
        _ if !leads && (is_remark || text[1..].starts_with('\n')) => false,
        _ if after_letters.starts_with(['"', '\'', '“', '‘']) => true,
        [Some((a, true)), second] => second.is_some() || is_number(&a),
        [Some((a, _)), Some((b, _))] if is_number(&a) && is_number(&b) => true,
        [Some((a, _)), Some((b, _))] => is_row && is_closed && [a, b] != ["#"; 2],
        [first, _] => is_row && first.is_some_and(|(a, _)| is_number(&a)),
    }
}

/// The scanner at the list in the first line: at its start, or after a name such as `grid =`.
fn after_name(text: &str) -> Option<Scanner<'_>> {
    let list = |at: usize| {
        let mut scanner = Scanner { rest: &text[at..], line: 0 };
        scanner.space();
        let mut call = scanner.clone();
        let name = call.take(|c| c.is_ascii_alphabetic() || c == '.').rsplit('.').next()?;
        if ["array", "asarray", "matrix", "tensor"].contains(&name) && call.eat('(') {
            scanner = call;
        } else if name == "new" {
            scanner.take(|c| c.is_alphanumeric() || " [],".contains(c));
        }
        scanner.clone().open().map(|_| scanner)
    };
    let name = text.lines().next().filter(|line| line.trim().starts_with(char::is_alphabetic));
    let after = |sign| name?.match_indices(sign).find_map(|(at, _)| list(at + 1));
    list(0).or_else(|| after('=')).or_else(|| after(':'))
}

pub(super) fn read<T: Value>(lines: &[Line]) -> Result<Reading<T>> {
    let start = Scanner { rest: "", line: lines.first().ok_or(Error::EmptyGrid)?.number };
    let text = Vec::from_iter(lines.iter().map(|line| line.text)).join("\n");
    let mut scanner = after_name(&text).ok_or(start.fault(CODE))?;
    scanner.line += start.line;
    let name = &text[..text.len() - scanner.rest.len()];

    // The first bracket is the outer one if another follows it.
    let mut inner = scanner.clone();
    let outer = inner.open();
    inner.comments();
    let outer = outer.filter(|_| inner.clone().open().is_some());
    let mut scanner = if outer.is_some() { inner } else { scanner };
    // `strings` has the items of a flat list, if all are quoted.
    let (mut starts, mut rows, mut strings) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(closer) = scanner.open() {
        starts.push(scanner.line);
        let items = row(&mut scanner, closer)?;
        rows.push(values(&items, rows.len() + 1));
        let is_flat = outer.is_none() && rows.len() == 1 && items.iter().all(|item| item.is_quoted);
        strings = if is_flat { items } else { Vec::new() };
        let is_parted = scanner.space() | scanner.eat(',');
        scanner.comments();
        if outer.is_none() && !(is_parted && name.trim().is_empty()) {
            break;
        }
    }
    if outer.is_some_and(|closer| !scanner.eat(closer)) {
        let is_cut_short = scanner.rest.is_empty();
        return Err(if is_cut_short { start.fault(UNCLOSED) } else { scanner.fault(CODE) });
    }
    trailer(scanner)?;

    // Each string of a flat list is a row, unless each is one character.
    if strings.iter().any(|item| !is_one_character(&item.text)) {
        let rows = Vec::from_iter(strings.iter().map(|s| Line { number: s.line, text: &s.text }));
        let table = table::recognise::<T>(&rows).and_then(|table| table.certain().ok());
        let doubt = table.map(|_| start.fault(SEPARATORS));
        return Ok(Reading { grid: drawing::read_exactly(&rows), doubt });
    }
    let rows = rows.into_iter().collect::<Result<Vec<_>>>()?;
    let grid = Grid::from_rows(rows).map_err(|mut error| {
        if let Error::Ragged { line, hint, .. } = &mut error {
            *hint = Some(format!("that is row {line} of the list"));
            *line = starts[*line - 1];
        }
        error
    })?;
    // C fills up `int grid[3][3]` with zeros, and folds a flat list into it.
    let lengths = name.split(['[', ']']).filter_map(|length| length.parse::<usize>().ok());
    if lengths.clone().count() == 2 && lengths.ne([grid.rows(), grid.cols()]) {
        return Err(start.fault("it is not of the size that its type gives"));
    }
    Ok(Ok(grid).into())
}

/// The items up to `closer`, with either commas or white space between them all.
fn row<'t>(scanner: &mut Scanner<'t>, closer: char) -> Result<Vec<Item<'t>>> {
    let (start, mut items, mut separator) = (scanner.clone(), Vec::new(), None);
    while !scanner.eat(closer) {
        if scanner.rest.is_empty() {
            return Err(start.fault(UNCLOSED));
        }
        items.push(scanner.item()?);
        let (space, comma) = (scanner.space(), scanner.eat(','));
        let ends = scanner.rest.is_empty() || scanner.rest.starts_with([']', '}', ')', ';']);
        if !ends && (!space && !comma || *separator.get_or_insert(comma) != comma) {
            return Err(scanner.fault(CODE));
        }
    }
    Ok(items)
}

/// Passes what can follow a list and leave it as it is: the end of a call or a statement,
/// a type, and names with a number or a string, such as LeetCode's `k = 1`.
fn trailer(mut scanner: Scanner) -> Result<()> {
    loop {
        while [')', ',', ';'].into_iter().any(|sign| scanner.eat(sign)) {}
        scanner.comments();
        if scanner.rest.is_empty() {
            return Ok(());
        }
        let name = scanner.take(|c| c.is_alphanumeric() || "_.".contains(c));
        if name.starts_with(char::is_alphabetic) && scanner.eat(')') {
            continue;
        }
        let is_plain = |item: Item| item.is_quoted || respelled::<f64>(&item.text).is_some();
        let value = (scanner.eat('=') || scanner.eat(':')).then(|| scanner.item());
        if !value.transpose()?.is_some_and(|value| name == "dtype" || is_plain(value)) {
            return Err(scanner.fault(CODE));
        }
    }
}

/// An error names the row as well as the line, since one line may hold every row.
fn values<T: Value>(items: &[Item], row: usize) -> Result<Vec<T>> {
    let value = |(place, item): (usize, &Item)| {
        respelled(&item.text).map_or_else(|| cells::value(&item.text, item.line, place), Ok)
    };
    (1..).zip(items).map(value).collect::<Result<_>>().map_err(|mut error| {
        if let Error::BadCell { reason, .. } = &mut error {
            *reason = format!("in row {row} of the list, {reason}");
        }
        error
    })
}

/// The value of an item, which `T` may spell otherwise: `True` as `true` or `1`, and `2.0` as `2`.
fn respelled<T: Value>(item: &str) -> Option<T> {
    item.parse().ok().or_else(|| match item {
        "True" | "true" => "true".parse().or("1".parse()).ok(),
        "False" | "false" => "false".parse().or("0".parse()).ok(),
        _ => item.trim_end_matches('0').strip_suffix('.').filter(|n| is_number(n))?.parse().ok(),
    })
}
