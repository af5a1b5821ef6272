//! Numbered lines, and the blank margins around them.

use crate::error::{Error, TextFault};

/// A line, or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    /// From 1.
    pub number: usize,
    pub text: &'t str,
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn width(&self) -> usize {
        self.text.chars().count()
    }

    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).count()
    }

    pub fn fault(&self, fault: TextFault) -> Error {
        Error::Text { line: self.number, fault }
    }
}

/// Drops a byte order mark, and splits at any line ending.
pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut push = |text| lines.push(Line { number: lines.len() + 1, text });
    for line in text.strip_prefix('\u{feff}').unwrap_or(text).lines() {
        if line.is_ascii() && !line.contains('\r') {
            push(line);
        } else {
            line.split_terminator(['\r', '\u{85}', '\u{2028}', '\u{2029}']).for_each(&mut push);
        }
    }
    lines
}

/// The items from the first to the last that is not empty.
pub(super) fn trimmed<I>(items: &[I], is_empty: impl Fn(&I) -> bool) -> &[I] {
    let first = items.iter().position(|item| !is_empty(item)).unwrap_or(0);
    let end = items.iter().rposition(|item| !is_empty(item)).map_or(0, |last| last + 1);
    &items[first..end]
}

/// Drops the blank lines above and below.
pub(super) fn written<'l, 't>(lines: &'l [Line<'t>]) -> &'l [Line<'t>] {
    trimmed(lines, Line::is_blank)
}

/// Drops the columns to the left and right that are blank in every line.
pub(super) fn cropped<'t>(lines: &[Line<'t>]) -> Vec<Line<'t>> {
    let rows = || lines.iter().filter(|line| !line.is_blank());
    let left = rows().map(Line::indent).min();
    let right = rows().map(|row| row.text.trim_end().chars().count()).max();
    let crop = |&Line { number, text }: &Line<'t>| {
        let [start, end] = [left, right].map(|column| match column.unwrap_or(0) {
            column if text.is_ascii() => column.min(text.len()),
            column => text.char_indices().nth(column).map_or(text.len(), |(byte, _)| byte),
        });
        Line { number, text: &text[start..end] }
    };
    lines.iter().map(crop).collect()
}

/// Whether the lines are of one length, once their margins are dropped.
pub(super) fn is_rectangle(lines: &[Line]) -> bool {
    cropped(lines).windows(2).all(|pair| pair[0].width() == pair[1].width())
}
