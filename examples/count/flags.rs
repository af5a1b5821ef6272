//! The command line.

use std::num::ParseIntError;
use std::ops::Bound;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use gridpaths::{Lengths, Offset, Pos};

/// Counts paths on a grid.
#[derive(Parser)]
#[command(name = "count")]
pub struct Flags {
    /// A text file of one-character cells, `-` for standard input, or `RxC` for an open board
    pub grid: PathBuf,
    /// Read every character of the file as a cell
    #[arg(long)]
    pub literal: bool,
    /// `orthogonal`, `king`, `right-down`, `knight`, or offsets such as "-1,1;0,1;1,1"
    #[arg(long, value_name = "M", value_parser = moves, allow_hyphen_values = true)]
    pub moves: MoveList,
    /// Join opposite edges
    #[arg(long)]
    pub wrap: bool,
    /// The impassable characters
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
    /// The length in steps: `N`, `A..=B`, `..=B` or `A..`
    #[arg(long, value_name = "N", value_parser = lengths)]
    pub steps: Vec<Lengths>,
    /// What the path spells
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub word: Vec<String>,
    /// A regular expression for what the path spells (needs the feature `regex`)
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    pub regex: Vec<String>,
    /// How each step's next character relates to the last
    #[arg(long, value_name = "R")]
    pub rule: Vec<Rule>,
    /// No cell twice
    #[arg(long)]
    pub self_avoiding: bool,
    /// Every passable cell once
    #[arg(long)]
    pub hamiltonian: bool,
    /// Closed tours in place of paths
    #[arg(long)]
    pub cycles: bool,
    /// Only the paths with the fewest steps
    #[arg(long)]
    pub shortest: bool,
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
    /// Also write a heat map of visits to this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Clone)]
pub enum MoveList {
    Orthogonal,
    King,
    RightDown,
    Knight,
    Offsets(Vec<Offset>),
}

#[derive(Clone, Copy)]
pub enum Place {
    At(Pos),
    Holding(char),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Rule {
    Rising,
    Falling,
    PlusOne,
}

fn moves(text: &str) -> Result<MoveList, String> {
    Ok(match text {
        "orthogonal" => MoveList::Orthogonal,
        "king" => MoveList::King,
        "right-down" => MoveList::RightDown,
        "knight" => MoveList::Knight,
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
