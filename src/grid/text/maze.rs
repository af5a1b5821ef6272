//! Mazes in which lines of posts, such as `+---+   +`, alternate with lines of rooms: `| S     |`.

use super::lines::{Line, cropped};
use crate::error::{Error, Result, TextFault};
use crate::grid::{Grid, Passages};

const ACROSS: [char; 2] = ['-', '─'];
const UPRIGHT: [char; 2] = ['|', '│'];

fn is_post(c: char) -> bool {
    "+o.:*'".contains(c) || matches!(c, '┌'..='╋' | '╭'..='╰' | '╴'..='╷')
}

/// The columns from one post to the next, and the number of rooms in a row.
fn measure(rows: &[Line]) -> Option<(usize, usize)> {
    let distances = |row: &Line| {
        let posts = row.text.chars().enumerate().filter(|&(_, c)| is_post(c));
        Vec::from_iter(posts.clone().zip(posts.skip(1)).map(|(left, right)| right.0 - left.0))
    };
    let spacing = rows.iter().step_by(2).flat_map(distances).min()?;
    Some((spacing, rows[0].text.trim_end().chars().count().saturating_sub(1) / spacing))
}

/// Whether the text has the posts of a maze with rooms that are wider than its walls. Read as
/// characters, such a room would be several cells, with many paths through it.
pub(super) fn has_wide_rooms(rows: &[Line]) -> bool {
    rows.len() > 2
        && rows[0].text.chars().all(|c| is_post(c) || c == ' ' || ACROSS.contains(&c))
        && rows.iter().step_by(2).all(|row| row.text.contains(is_post))
        && rows.iter().skip(1).step_by(2).any(|row| row.text.contains(UPRIGHT))
        && measure(rows).is_some_and(|(spacing, cols)| spacing > 2 && cols * (rows.len() / 2) > 1)
}

pub(super) fn read(lines: &[Line]) -> Result<(Grid<char>, Passages)> {
    let rows = cropped(lines);
    let last = rows.last().ok_or(Error::EmptyGrid)?;
    let (spacing, cols) = measure(&rows)
        .filter(|&(spacing, cols)| spacing > 1 && cols > 0 && rows.len() % 2 == 1)
        .ok_or_else(|| last.fault(TextFault::Wall { column: 1 }))?;
    let width = cols * spacing + 1;
    let (mut marks, mut right, mut below) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (row, line)) in rows.iter().zip(lines).enumerate() {
        let margin = line.indent() - row.indent();
        let fault = |at: usize| row.fault(TextFault::Wall { column: margin + at + 1 });
        let mut chars = Vec::from_iter(row.text.trim_end().chars());
        if chars.len() > width || index % 2 == 0 && chars.len() < width {
            return Err(fault(chars.len().min(width)));
        }
        // An editor may have stripped the spaces before an exit on the right.
        chars.resize(width, ' ');
        for (at, stretch) in (0..).step_by(spacing).zip(chars.chunks(spacing)) {
            let (edge, inside) = (stretch[0], &stretch[1..]);
            let is_between_rooms = edge == ' ' || UPRIGHT.contains(&edge);
            if !(is_between_rooms || index % 2 == 0 && (is_post(edge) || ACROSS.contains(&edge))) {
                return Err(fault(at));
            }
            let mut ink = inside.iter().filter(|c| !c.is_whitespace());
            if index % 2 == 0 {
                let is_open = ink.next().is_none();
                if !is_open && !inside.iter().all(|c| ACROSS.contains(c)) {
                    return Err(fault(at + 1));
                }
                below.extend((index > 0 && !inside.is_empty()).then_some(is_open));
            } else {
                let mark = ink.next().copied().unwrap_or(' ');
                if ink.next().is_some() || UPRIGHT.contains(&mark) {
                    return Err(fault(at + 1));
                }
                marks.extend((!inside.is_empty()).then_some(mark));
                right.extend((at > 0).then_some(edge == ' '));
            }
        }
    }
    let [right, below] =
        [right, below].map(|open| Grid { rows: rows.len() / 2, cols, cells: open });
    Ok((Grid::from_vec(rows.len() / 2, cols, marks)?, Passages { right, below }))
}
