//! What cells and rows look like, whatever their type.

use std::collections::HashSet;

use super::cells::{Kind, characters};
use super::lines::{Line, is_rectangle};
use crate::grid::rows::most_common;

pub(super) fn is_one_character(text: &str) -> bool {
    text.len() == 1 || characters(text).take(2).count() == 1
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && has_digit(text)
}

/// Whether text could be a cell of a table: a character, a number, a word or something in quotes.
/// `#..` and `XXX` are none of these, but parts of a drawing.
pub(super) fn is_value(text: &str) -> bool {
    let is_word =
        || most(text.chars(), char::is_alphanumeric) && !text.chars().all(|c| text.starts_with(c));
    is_one_character(text)
        || is_number(text)
        || is_word()
        || Kind::Symbol.unquoted(text) != Some(text)
}

/// Whether `test` holds for more than half of the items.
pub(super) fn most<I>(items: impl IntoIterator<Item = I>, test: impl Fn(I) -> bool) -> bool {
    items.into_iter().map(|item| if test(item) { 1 } else { -1 }).sum::<isize>() > 0
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether only values stand between the separators, as many in one row as in most others.
pub(super) fn holds_values(lines: &[Line], is_separator: impl Fn(char) -> bool) -> bool {
    let width = |line: &Line| {
        let mut cells = line.text.split(&is_separator).filter(|cell| !cell.is_empty());
        cells.try_fold(0, |width, cell| is_value(cell).then_some(width + 1))
    };
    lines.iter().map(width).collect::<Option<Vec<usize>>>().is_some_and(|widths| {
        let usual = most_common(widths.iter().filter(|&&width| width > 1));
        let agreeing = widths.iter().filter(|&width| Some(width) == usual).count();
        2 * agreeing >= lines.len() && (!widths[1..].contains(&1) || !is_rectangle(lines))
    })
}

/// Whether the text is walls and a few marks, so that only its spaces could be the floor.
pub(super) fn lacks_floor(lines: &[Line]) -> bool {
    let is_signed = lines[0].text.split_whitespace().any(|cell| cell.len() > 1 && is_number(cell));
    let is_wall = |c: char| matches!(c, '#' | '|' | '*' | '─'..='▟') || c == '+' && !is_signed;
    let ink = || lines.iter().flat_map(|line| line.text.chars()).filter(|c| !c.is_whitespace());
    let first = ink().next().filter(|&c| c != '.' && !c.is_ascii_digit());
    let mut marks = HashSet::new();
    ink().all(|c| Some(c) == first)
        || ink().all(|c| is_wall(c) || !matches!(c, '.' | '0') && marks.insert(c))
            && (!most(ink(), |c| !is_wall(c)) || marks.iter().all(|&mark| "SEG".contains(mark)))
}
