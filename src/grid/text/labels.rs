//! Rows and columns that are written for people, and could pass for cells: names, numbers, titles.

use std::collections::HashSet;

use super::lines::Line;
use super::look::{has_digit, is_digits, most};
use crate::grid::rows::most_common;

/// So many cells show what a grid is made of.
const SAMPLE: usize = 500;

/// Whether the first row or the first column labels the others, with `least` labels or more.
pub(super) fn are_present<'t, C: AsRef<str>, I: Iterator<Item = C>>(
    rows: &[Line<'t>],
    cells: impl Fn(Line<'t>) -> I,
    least: usize,
) -> bool {
    let side = rows.iter().filter_map(|&row| cells(row).next());
    are_labels(cells(rows[0]), rows[1..].iter().flat_map(|&row| cells(row)), least)
        || are_labels(side, rows.iter().flat_map(|&row| cells(row).skip(1)), least)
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
    let names = || labels.iter().filter(|label| label.starts_with(char::is_alphabetic));
    // Two capitals are more likely marks, such as `S` and `E`.
    let enough = if names().all(|name| class(name) == Some('A')) { 3 } else { least };
    let is_count = labels.len() >= least && is_count(&labels[..labels.len().min(9)]);
    (is_count || HashSet::<&&str>::from_iter(names()).len() >= enough) && {
        let others = Vec::from_iter(others.take(SAMPLE));
        let usual = most_common(labels.iter().map(|label| class(label)));
        most(&others, |cell| Some(class(cell.as_ref())) != usual)
            && most(&labels, |&label| others.iter().all(|cell| cell.as_ref() != label))
    }
}

/// `A` if the cell ends in a capital, `a` in another letter, `0` in a digit, and `None` in a sign.
fn class(cell: &str) -> Option<char> {
    match cell.chars().next_back()? {
        c if c.is_alphabetic() => Some(if c.is_uppercase() { 'A' } else { 'a' }),
        c => c.is_numeric().then_some('0'),
    }
}

/// Whether the cells run up or down by one, as `1 2 3`, `3 2 1` and `a b c` do.
pub(super) fn is_count(cells: &[impl AsRef<str>]) -> bool {
    let rank = |cell: &str| {
        let letter = || cell.parse().ok().filter(char::is_ascii_alphabetic).map(u32::from);
        cell.parse().ok().or_else(letter).map(i64::from)
    };
    let steps =
        cells.windows(2).map(|pair| Some(rank(pair[1].as_ref())? - rank(pair[0].as_ref())?));
    [1, -1].into_iter().any(|by| steps.clone().all(|step| step == Some(by)))
}

/// Whether the line is a comment sign and a word, and not a row between two walls.
pub(super) fn is_comment(line: &Line) -> bool {
    let is_word = |word: &str| HashSet::<char>::from_iter(word.chars()).len() > 2;
    let text = ["# ", "//", "; ", "% "].iter().find_map(|sign| line.text.trim().strip_prefix(sign));
    text.is_some_and(|text| {
        !text.contains(['#', '/']) && text.split(|c: char| !c.is_lowercase()).any(is_word)
    })
}

/// Whether two letters stand side by side.
pub(super) fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().nth(1).is_some())
}

/// Whether the line is numbers with spaces around them, unlike the rows of the drawing.
pub(super) fn is_stray_numbers(line: &Line, rows: &[Line]) -> bool {
    let is_numbers =
        |row: &Line| row.text.contains(' ') && row.text.trim().split([' ', 'x']).all(is_digits);
    let drawn = || rows.iter().filter(|row| !is_numbers(row)).map(|row| row.text.trim());
    // In a sliding puzzle, such as `1 2` over `345`, the one space is a cell.
    let mut seen = HashSet::new();
    is_numbers(line)
        && drawn().next().is_some()
        && (!drawn().any(has_digit) || !drawn().any(|row| row.contains(' ')))
        && !rows.iter().flat_map(|row| row.text.trim().chars()).all(|c| seen.insert(c))
}
