//! The command line.

use std::ffi::OsString;
use std::num::ParseIntError;
use std::ops::Bound;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum};
use gridpaths::{Lengths, Mark, Offset, Pos};

use crate::input::Format;

/// Counts paths on a grid.
#[derive(Parser)]
#[command(name = "count")]
pub struct Flags {
    /// A text file of one-character cells, `-` for standard input, or `RxC` for an open board
    pub grid: PathBuf,
    /// The reader for the file
    #[arg(long, value_enum, default_value_t, default_value_if("literal", "true", "literal"))]
    pub format: Format,
    /// Short for `--format literal`
    #[arg(long, conflicts_with = "format")]
    literal: bool,
    /// `orthogonal`, `king`, `right-down`, `knight`, `hexagonal`, or offsets such as "-1,1;0,1;1,1"
    #[arg(long, value_name = "M", value_parser = moves, allow_hyphen_values = true)]
    pub moves: MoveList,
    /// Repeat a move as often as wished, as one step
    #[arg(long)]
    pub slide: bool,
    /// A diagonal move of one cell needs both cells beside it passable, also within a slide
    #[arg(long)]
    pub no_corner_cutting: bool,
    /// Join opposite edges
    #[arg(long)]
    pub wrap: bool,
    /// Join the first and last row
    #[arg(long)]
    pub wrap_rows: bool,
    /// Join the first and last column
    #[arg(long)]
    pub wrap_cols: bool,
    /// The impassable characters. In a MovingAI map, `@`, `O`, `T` and `W` are too
    #[arg(long, value_name = "CHARS", default_value = "#", allow_hyphen_values = true)]
    pub blocked: String,
    /// Keep `col - row` in this range
    #[arg(long, value_name = "A..=B", value_parser = range::<i64>, allow_hyphen_values = true)]
    pub band: Vec<(Bound<i64>, Bound<i64>)>,
    /// A start: `row,col`, or a character for every cell that holds it
    #[arg(long, value_name = "X", value_parser = place)]
    pub from: Vec<Place>,
    /// An end, likewise
    #[arg(long, value_name = "X", value_parser = place)]
    pub to: Vec<Place>,
    /// A cell to avoid, likewise
    #[arg(long, value_name = "X", value_parser = place)]
    pub avoid: Vec<Place>,
    /// A waypoint; they are passed in order
    #[arg(long, value_name = "ROW,COL", value_parser = pair::<usize, Pos>)]
    pub via: Vec<Pos>,
    /// A cell to visit, in any order
    #[arg(long, value_name = "ROW,COL", value_parser = pair::<usize, Pos>)]
    pub visit: Vec<Pos>,
    /// The cell after N steps
    #[arg(long, value_name = "N:ROW,COL", value_parser = cell_at_step)]
    pub at: Vec<(u64, Pos)>,
    /// No step between these two cells, either way
    #[arg(long, value_name = "ROW,COL:ROW,COL", value_parser = two_cells)]
    pub close: Vec<(Pos, Pos)>,
    /// The total of some marks, such as "1..=2@0,0:0,1;!2,2;^1,1". A mark is an edge `P:P`, a cell `P` or a
    /// turn `^P`. With `!` before it, it counts if it never happens
    #[arg(long, value_name = "N@MARKS", value_parser = quota)]
    pub uses: Vec<Quota>,
    /// A start and an end that one path of a family joins
    #[arg(long, value_name = "ROW,COL:ROW,COL", value_parser = two_cells)]
    pub pair: Vec<(Pos, Pos)>,
    /// Each character but `.`, a space and the walls marks a pair, taken in reading order
    #[arg(long)]
    pub pairs: bool,
    /// The number of turns, written as for --steps
    #[arg(long, value_name = "N", value_parser = lengths)]
    pub turns: Vec<Lengths>,
    /// One of U, D, L, R or ? (any) for each step
    #[arg(long, value_name = "PATTERN", value_parser = directions)]
    pub directions: Vec<Directions>,
    /// The length in steps: `N`, `A..=B`, `..=B` or `A..`
    #[arg(long, value_name = "N", value_parser = lengths)]
    pub steps: Vec<Lengths>,
    /// What the path spells
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub word: Vec<String>,
    /// A regular expression for what the path spells (needs the feature `regex`)
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regex: Vec<String>,
    /// A rule for each step, on the characters that it leaves and enters
    #[arg(long, value_name = "R")]
    pub rule: Vec<Rule>,
    /// No cell twice
    #[arg(long)]
    pub self_avoiding: bool,
    /// No cell twice, and no two cells one move apart unless a step joins them
    #[arg(long)]
    pub induced: bool,
    /// No edge twice
    #[arg(long)]
    pub trail: bool,
    /// Every passable cell once
    #[arg(long)]
    pub hamiltonian: bool,
    /// Closed tours in place of paths
    #[arg(long)]
    pub cycles: bool,
    /// Each way round a cycle counts
    #[arg(long, requires = "cycles")]
    pub directed: bool,
    /// Sets of so many cycles that share no cell, written as for --steps
    #[arg(long, value_name = "N", value_parser = lengths, requires = "cycles")]
    pub loops: Vec<Lengths>,
    /// Only the paths with the fewest steps. Of this flag and the next three, a later one on the
    /// command line breaks the ties of an earlier one
    #[arg(long)]
    shortest: bool,
    /// Only those with the most steps
    #[arg(long)]
    longest: bool,
    /// Only those that cost least; a step costs the digit that it enters, or else 1
    #[arg(long)]
    cheapest: bool,
    /// Only those that score most, by the same digits
    #[arg(long)]
    highest: bool,
    /// Only those with the least sum of their cells, the first too: a digit is its value, `a` to `i` are -1
    /// to -9, and any other cell is 0
    #[arg(long)]
    least_sum: bool,
    /// Only those with the greatest such sum
    #[arg(long)]
    greatest_sum: bool,
    /// Distinct words in place of paths
    #[arg(long)]
    pub distinct: bool,
    /// Count modulo M
    #[arg(long = "mod", value_name = "M")]
    pub modulus: Option<u64>,
    /// Force a counter, such as `enumerate` or `layered`
    #[arg(long, value_name = "NAME")]
    pub counter: Option<String>,
    /// Print the plan, and do not count
    #[arg(long)]
    pub explain: bool,
    /// The most threads to use
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The most memory to use
    #[arg(long, value_name = "MIB")]
    pub memory_limit: Option<usize>,
    /// Print lines of `steps count`
    #[arg(long, group = "output")]
    pub by_length: bool,
    /// Print lines of `width count`, for the board's first column, its first two, and so on
    #[arg(long, group = "output")]
    pub by_width: bool,
    /// Print two lines of coefficients from x⁰ up: the numerator, then the denominator
    #[arg(long, group = "output", conflicts_with = "modulus")]
    pub generating_function: bool,
    /// Print the steps, cost, score or sum of the best paths, or `none`
    #[arg(long, group = "output", conflicts_with = "modulus")]
    pub optimum: bool,
    /// Print the lesser of the count and N
    #[arg(long, value_name = "N", group = "output", conflicts_with = "modulus")]
    pub up_to: Option<u64>,
    /// Print lines of `P P always` or `P P sometimes`, for the edges that some path uses
    #[arg(long, group = "output", conflicts_with = "modulus")]
    pub edges: bool,
    /// Print the first N paths, one on a line, or N words with --distinct
    #[arg(long, value_name = "N", group = "output")]
    pub list: Option<usize>,
    /// Print N uniformly random paths (needs the feature `rand`)
    #[arg(long, value_name = "N", group = "output")]
    pub sample: Option<usize>,
    /// The seed for --sample; by default each run differs
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Print the moduli whose residues settle the count, one on a line
    #[arg(long, group = "output")]
    pub moduli: bool,
    /// Print the count, from a file with a line `residue modulus` for each of --moduli
    #[arg(long, value_name = "FILE", group = "output", conflicts_with = "modulus")]
    pub combine: Option<PathBuf>,
    /// Also write a heat map of visits to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// The flags that ask for the best paths, in the order in which they were given.
    #[arg(skip)]
    pub objectives: Vec<Objective>,
}

impl Flags {
    /// Reads a command line, or exits with a message.
    pub fn read(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> Self {
        let given = Self::command().get_matches_from(arguments);
        let flags = Self::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
        let mut objectives = vec![
            ("shortest", Objective::Shortest),
            ("longest", Objective::Longest),
            ("cheapest", Objective::Cheapest),
            ("highest", Objective::Highest),
            ("least_sum", Objective::LeastSum),
            ("greatest_sum", Objective::GreatestSum),
        ];
        objectives.retain(|(name, _)| given.value_source(name) == Some(ValueSource::CommandLine));
        objectives.sort_by_key(|(name, _)| given.index_of(name));
        Self {
            objectives: objectives.into_iter().map(|(_, objective)| objective).collect(),
            ..flags
        }
    }
}

#[derive(Clone, Copy)]
pub enum Objective {
    Shortest,
    Longest,
    Cheapest,
    Highest,
    LeastSum,
    GreatestSum,
}

#[derive(Clone)]
pub enum MoveList {
    Orthogonal,
    King,
    RightDown,
    Knight,
    Hexagonal,
    Offsets(Vec<Offset>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    At(Pos),
    Holding(char),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Rule {
    Rising,
    Falling,
    PlusOne,
    /// A cell holding `^`, `>`, `v` or `<` is left only that way
    Slopes,
}

#[derive(Clone)]
pub struct Quota {
    pub total: Lengths,
    pub marks: Vec<Mark>,
}

#[derive(Clone)]
pub struct Directions(pub Vec<Option<Offset>>);

/// The direction for which `symbol` stands, where `symbols` are up, down, left and right.
pub fn direction(symbol: char, symbols: &str) -> Option<Offset> {
    let directions = symbols.chars().zip([(-1, 0), (1, 0), (0, -1), (0, 1)]);
    directions.filter(|&(known, _)| known == symbol).map(|(_, offset)| offset.into()).next()
}

fn directions(text: &str) -> Result<Directions, String> {
    let step = |symbol| match direction(symbol, "UDLR") {
        None if symbol != '?' => Err(format!("{symbol:?} is none of U, D, L, R and ?")),
        direction => Ok(direction),
    };
    text.chars().map(step).collect::<Result<_, _>>().map(Directions)
}

fn quota(text: &str) -> Result<Quota, String> {
    let (total, marks) =
        text.split_once('@').ok_or("expected a number or a range, `@` and marks")?;
    Ok(Quota {
        total: lengths(total)?,
        marks: marks.split_terminator(';').map(mark).collect::<Result<_, _>>()?,
    })
}

fn mark(text: &str) -> Result<Mark, String> {
    let (is_negated, text) =
        text.trim().strip_prefix('!').map_or((false, text), |rest| (true, rest));
    let mark = match text.trim().strip_prefix('^') {
        Some(cell) => Mark::turn(pair::<usize, Pos>(cell)?),
        None if text.contains(':') => two_cells(text)?.into(),
        None => Mark::cell(pair::<usize, Pos>(text)?),
    };
    Ok(if is_negated { mark.never() } else { mark })
}

fn two_cells(text: &str) -> Result<(Pos, Pos), String> {
    let (one, other) = text.split_once(':').ok_or("expected `row,col:row,col`")?;
    Ok((pair::<usize, Pos>(one)?, pair::<usize, Pos>(other)?))
}

fn cell_at_step(text: &str) -> Result<(u64, Pos), String> {
    let (steps, cell) = text.split_once(':').ok_or("expected `steps:row,col`")?;
    Ok((number(steps)?, pair::<usize, Pos>(cell)?))
}

fn moves(text: &str) -> Result<MoveList, String> {
    Ok(match text {
        "orthogonal" => MoveList::Orthogonal,
        "king" => MoveList::King,
        "right-down" => MoveList::RightDown,
        "knight" => MoveList::Knight,
        "hexagonal" => MoveList::Hexagonal,
        _ => {
            let offsets =
                text.split_terminator(';').map(pair::<isize, Offset>).collect::<Result<_, _>>();
            MoveList::Offsets(
                offsets.map_err(|_| "expected a name, or offsets as `row,col;row,col`")?,
            )
        }
    })
}

fn place(text: &str) -> Result<Place, String> {
    text.parse().map(Place::Holding).or_else(|_| pair::<usize, Pos>(text).map(Place::At))
}

fn pair<N: FromStr<Err = ParseIntError>, P: From<(N, N)>>(text: &str) -> Result<P, String> {
    let (row, col) = text.split_once(',').ok_or("expected `row,col`")?;
    Ok((number(row)?, number(col)?).into())
}

fn number<N: FromStr<Err = ParseIntError>>(text: &str) -> Result<N, String> {
    text.trim().parse().map_err(|error| format!("{text:?}: {error}"))
}

/// A number, or a range as Rust writes it.
fn range<N: FromStr<Err = ParseIntError>>(text: &str) -> Result<(Bound<N>, Bound<N>), String> {
    let Some((low, high)) = text.split_once("..") else {
        return Ok((Bound::Included(number(text)?), Bound::Included(number(text)?)));
    };
    let low = if low.is_empty() { Bound::Unbounded } else { Bound::Included(number(low)?) };
    Ok(match high.strip_prefix('=') {
        Some(high) => (low, Bound::Included(number(high)?)),
        None if high.is_empty() => (low, Bound::Unbounded),
        None => (low, Bound::Excluded(number(high)?)),
    })
}

fn lengths(text: &str) -> Result<Lengths, String> {
    let (low, high) = range::<u64>(text)?;
    let low = if let Bound::Included(low) = low { low } else { 0 };
    Ok(match high {
        Bound::Included(high) => (low..=high).into(),
        Bound::Excluded(high) => (low..high).into(),
        Bound::Unbounded => (low..).into(),
    })
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().map_err(|_| "expected a number of seconds")?;
    Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string())
}
