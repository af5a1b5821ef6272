//! From flags to a query.

use std::collections::BTreeMap;

use gridpaths::{
    Cell, Grid, Hexagonal, King, Knight, Moves, Orthogonal, Pos, Query, RightDown, Sliding,
};

use crate::Failure;
use crate::flags::{Flags, MoveList, Objective, Place, Rule, direction};
use crate::input::Input;

/// Up, down, left and right.
const SLOPES: &str = "^v<>";

pub fn describe<'a>(input: &'a Input, flags: &'a Flags) -> Result<Query<'a, char>, Failure> {
    let (grid, walls) = (&input.grid, flags.blocked.clone() + input.walls);
    check_marks(grid, flags)?;
    let moves: &dyn Moves<char> = match &flags.moves {
        MoveList::Orthogonal => &Orthogonal,
        MoveList::King => &King,
        MoveList::RightDown => &RightDown,
        MoveList::Knight => &Knight,
        MoveList::Hexagonal => &Hexagonal,
        MoveList::Offsets(offsets) => offsets,
    };
    let mut query = if flags.slide { grid.paths(Sliding(moves)) } else { grid.paths(moves) };
    query = input.confine(query);
    // A board with no test for walls is open to more counters.
    for wall in walls.chars().filter(|wall| grid.find(wall).is_some()) {
        query = query.passable(move |&cell| cell != wall);
    }
    query = flags.from.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.start(pos),
        Place::Holding(value) => query.starts_where(move |&cell| cell == value),
    });
    query = flags.to.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.end(pos),
        Place::Holding(value) => query.ends_where(move |&cell| cell == value),
    });
    query = flags.avoid.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.avoid([pos]),
        Place::Holding(value) => query.passable(move |&cell| cell != value),
    });
    query = flags.rule.iter().fold(query, |query, rule| match rule {
        Rule::Rising => query.step_if(|from, to| to.value() > from.value()),
        Rule::Falling => query.step_if(|from, to| to.value() < from.value()),
        Rule::PlusOne => query.step_if(|from, to| *to.value() as u32 == *from.value() as u32 + 1),
        Rule::Slopes => query.step_if(|from, to| {
            direction(*from.value(), SLOPES).is_none_or(|slope| to.direction() == Some(slope))
        }),
    });
    query = flags.close.iter().fold(query, |query, &edge| query.quota([edge], 0));
    query = flags.uses.iter().fold(query, |query, quota| query.quota(&quota.marks, quota.total));
    query = flags.loops.iter().copied().fold(query, Query::loops);
    query = flags.at.iter().fold(query, |query, &(steps, pos)| query.at_step(steps, pos));
    query = flags.visit.iter().fold(query, |query, &pos| query.visiting([pos]));
    query = flags.pair.iter().fold(query, |query, &pair| query.joining([pair]));
    if flags.pairs {
        query = query.joining(marked_pairs(grid, &walls, flags)?);
    }
    query = flags.turns.iter().copied().fold(query, Query::turns);
    query = flags.directions.iter().map(|steps| steps.0.clone()).fold(query, Query::directions);
    query = flags.band.iter().copied().fold(query, Query::band);
    query = flags.via.iter().fold(query, Query::via);
    query = flags.steps.iter().copied().fold(query, Query::steps);
    query = flags.word.iter().fold(query, Query::spelling);
    query = flags.regex.iter().map(String::as_str).try_fold(query, matching)?;
    query = flags.counter.iter().map(String::as_str).fold(query, Query::using);
    query = flags.objectives.iter().fold(query, |query, objective| match objective {
        Objective::Shortest => query.shortest(),
        Objective::Longest => query.longest(),
        Objective::Cheapest => query.cheapest(digit),
        Objective::Highest => query.highest(digit),
        Objective::LeastSum => query.least_sum(signed_digit),
        Objective::GreatestSum => query.greatest_sum(signed_digit),
    });
    type Call<'a> = fn(Query<'a, char>) -> Query<'a, char>;
    let switches: [(bool, Call<'a>); 11] = [
        (flags.no_corner_cutting, Query::no_corner_cutting),
        (flags.wrap_rows, Query::wrapping_rows),
        (flags.wrap_cols, Query::wrapping_cols),
        (flags.wrap, Query::wrapping),
        (flags.self_avoiding, Query::self_avoiding),
        (flags.hamiltonian, Query::hamiltonian),
        (flags.induced, Query::induced),
        (flags.trail, Query::trails),
        (flags.cycles, Query::cycles),
        (flags.directed, Query::directed_cycles),
        (flags.distinct, Query::distinct_words),
    ];
    Ok(switches.into_iter().filter(|(on, _)| *on).fold(query, |query, (_, apply)| apply(query)))
}

/// What it costs, or scores, to enter a cell.
fn digit(_: Cell<'_, char>, to: Cell<'_, char>) -> u64 {
    to.value().to_digit(10).map_or(1, u64::from)
}

/// The two cells of each character that is neither floor nor wall, in reading order.
fn marked_pairs(grid: &Grid<char>, walls: &str, flags: &Flags) -> Result<Vec<(Pos, Pos)>, Failure> {
    let is_slope = |cell| flags.rule.contains(&Rule::Slopes) && SLOPES.contains(cell);
    let is_floor = |cell: char| cell == '.' || cell.is_whitespace() || is_slope(cell);
    let is_wall = |cell| walls.contains(cell) || flags.avoid.contains(&Place::Holding(cell));
    let mut marks = BTreeMap::<char, Vec<Pos>>::new();
    for (pos, &mark) in grid.iter().filter(|&(_, &cell)| !is_floor(cell) && !is_wall(cell)) {
        marks.entry(mark).or_default().push(pos);
    }
    let pair = |(mark, cells): (char, Vec<Pos>)| match cells[..] {
        [start, end] => Ok((start, end)),
        _ => Err(Failure::input(format!(
            "--pairs needs {mark:?} on two cells, not on {}; \
             the floor is `.` or a space, and --blocked names the walls",
            cells.len()
        ))),
    };
    let mut pairs = marks.into_iter().map(pair).collect::<Result<Vec<_>, _>>()?;
    if pairs.is_empty() {
        return Err(Failure::input("--pairs finds no mark on the grid".into()));
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// Fails if a character is to mark starts or ends, but is on no cell.
fn check_marks(grid: &Grid<char>, flags: &Flags) -> Result<(), Failure> {
    let unused = |places: &[Place]| {
        places.iter().find_map(|&place| match place {
            Place::Holding(mark) if grid.find(&mark).is_none() => Some(mark),
            _ => None,
        })
    };
    for (flag, places) in [("from", &flags.from), ("to", &flags.to)] {
        if let Some(mark) = unused(places) {
            return Err(Failure::input(format!(
                "--{flag} {mark} matches no cell; give a character of the grid, or `row,col`"
            )));
        }
    }
    // There is then nothing to avoid, and the count is right.
    if let Some(mark) = unused(&flags.avoid) {
        eprintln!("warning: --avoid {mark} matches no cell");
    }
    Ok(())
}

#[cfg(feature = "regex")]
fn matching<'a>(query: Query<'a, char>, pattern: &str) -> Result<Query<'a, char>, Failure> {
    Ok(query.matching(pattern))
}

#[cfg(not(feature = "regex"))]
fn matching<'a>(_: Query<'a, char>, _: &str) -> Result<Query<'a, char>, Failure> {
    Err(Failure::Reported(
        gridpaths::ErrorKind::Unsupported,
        "--regex needs a build with `--features regex`".into(),
    ))
}

/// What a cell adds to a sum.
fn signed_digit(&cell: &char) -> i64 {
    match cell {
        '0'..='9' => cell as i64 - '0' as i64,
        'a'..='i' => 'a' as i64 - 1 - cell as i64,
        _ => 0,
    }
}
