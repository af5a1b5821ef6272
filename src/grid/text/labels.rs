//! Rows and columns that are written for people, and could pass for cells: names, numbers, titles.

use std::collections::HashSet;

use super::lines::Line;
use super::look::{has_digit, is_digits, most};

/// So many cells show what a grid is made of.
const SAMPLE: usize = 500;

/// Whether the first row or the first column labels the others, with `least` labels or more.
pub(super) fn are_present<'t, C: AsRef<str>, I: Iterator<Item = C>>(
    rows: &[Line<'t>],
    cells: impl Fn(Line<'t>) -> I,
    least: usize,
) -> bool {
    let cells = &cells;
    let side = || rows.iter().filter_map(|&row| cells(row).next());
    let below = |skipped| rows[1..].iter().flat_map(move |&row| cells(row).skip(skipped));
    // Where the rows are numbered too, the corner may hold anything.
    let is_numbered = || rows.len() > 2 && is_count(&Vec::from_iter(side().skip(1).take(9)));
    are_labels(cells(rows[0]), below(0), least)
        || are_labels(side(), rows.iter().flat_map(|&row| cells(row).skip(1)), least)
        || is_numbered() && are_labels(cells(rows[0]).skip(1), below(1), least)
}

/// Whether `edge` is letters, words or a count, and unlike the other cells: few of its cells recur
/// there, and most of those are of another class. It may start with a sign, as in numpy's `# x y`.
pub(super) fn are_labels<C: AsRef<str>>(
    edge: impl Iterator<Item = C>,
    others: impl Iterator<Item = C>,
    least: usize,
) -> bool {
    let edge = edge.skip_while(|cell| matches!(cell.as_ref(), "#" | "/")).take(SAMPLE);
    let edge = edge.map(|cell| (!matches!(cell.as_ref(), "." | "#")).then_some(cell));
    let edge = edge.collect::<Option<Vec<C>>>().unwrap_or_default();
    let labels = Vec::from_iter(edge.iter().map(C::as_ref).filter(|cell| class(cell).is_some()));
    let usual = labels.get(labels.len() / 2).and_then(|label| class(label));
    // Two capitals are more likely marks, such as `S` and `E`.
    let enough = if usual == Some('A') { 3 } else { least };
    let names = labels.iter().filter(|label| label.starts_with(char::is_alphabetic));
    let is_count = labels.len() >= least && is_count(&labels[..labels.len().min(9)]);
    let may_label = is_count || names.clone().count() >= enough;
    let others = Vec::from_iter(others.take(if may_label { SAMPLE } else { 0 }));
    most(&others, |cell| class(cell.as_ref()) != usual)
        && most(&labels, |&label| others.iter().all(|cell| cell.as_ref() != label))
        && (is_count || HashSet::<&&str>::from_iter(names).len() >= enough)
}

/// `A` for a word that starts with a capital, `a` for another, `0` for a number, `None` for a sign.
fn class(cell: &str) -> Option<char> {
    match cell.chars().next()? {
        c if c.is_alphabetic() => Some(if c.is_uppercase() { 'A' } else { 'a' }),
        _ => has_digit(cell).then_some('0'),
    }
}

/// Whether the cells run up or down by one, as `1 2 3`, `3 2 1` and `a b c` do.
pub(super) fn is_count(cells: &[impl AsRef<str>]) -> bool {
    let rank = |cell: &str| {
        let letter = || cell.parse().ok().filter(char::is_ascii_alphabetic).map(u32::from);
        cell.parse().ok().or_else(letter).map(i64::from)
    };
    let step = |at: usize| Some(rank(cells[at].as_ref())? - rank(cells[at - 1].as_ref())?);
    [1, -1].into_iter().any(|by| (1..cells.len()).all(|at| step(at) == Some(by)))
}

/// Whether the line is a comment sign and a word, and not a row between two walls.
pub(super) fn is_comment(line: &Line) -> bool {
    let is_word = |word: &str| HashSet::<char>::from_iter(word.chars()).len() > 2;
    let text = ["# ", "//", "; ", "% "].iter().find_map(|sign| line.text.trim().strip_prefix(sign));
    text.is_some_and(|text| {
        !text.contains(['#', '/']) && text.split(|c: char| !c.is_lowercase()).any(is_word)
    })
}

/// Whether the line is numbers with spaces around them, unlike the rows of the drawing.
pub(super) fn is_stray_numbers(line: &Line, rows: &[Line]) -> bool {
    let is_numbers = |row: &Line| {
        let text = row.text.trim().trim_start_matches("# ");
        row.text.contains(' ') && text.split([' ', 'x']).all(is_digits)
    };
    let drawn = || rows.iter().filter(|row| !is_numbers(row)).map(|row| row.text.trim());
    // In a sliding puzzle, such as `1 2` over `345`, the one space is a cell.
    let mut seen = HashSet::new();
    is_numbers(line)
        && drawn().next().is_some()
        && (!drawn().any(has_digit) || !drawn().any(|row| row.contains(' ')))
        && !rows.iter().flat_map(|row| row.text.trim().chars()).all(|c| seen.insert(c))
}
