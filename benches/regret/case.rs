//! A query and the answer asked of it, as data that can be printed.

use std::fmt;

use gridpaths::{Answer, Grid, Lengths};

pub type Place = (usize, usize);

pub const WALL: char = '#';

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoveKind {
    RightDown,
    Delannoy,
    Orthogonal,
    King,
    Knight,
    Hexagonal,
    Rook,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    /// The grid's [`WALL`] cells are impassable.
    Walls,
    Avoid(Vec<Place>),
    Band(i64, i64),
    Wrapping,
    Starts(Vec<Place>),
    Ends(Vec<Place>),
    Pairs(Vec<(Place, Place)>),
    Via(Vec<Place>),
    Visiting(Vec<Place>),
    AtStep(u64, Place),
    Steps(Lengths),
    Turns(Lengths),
    /// A range for the visits to these cells.
    Quota(Vec<Place>, Lengths),
    Word(String),
    /// About one step in seven is closed, in one direction.
    OneWaySteps,
    /// The sum of the cells' code points is a multiple of this.
    SumDivisibleBy(u32),
    SelfAvoiding,
    Hamiltonian,
    Cycles,
    Shortest,
    Longest,
    /// Entering `a` costs 1, `b` 2, and so on.
    Cheapest,
}

pub struct Case {
    pub grid: Grid<char>,
    pub moves: MoveKind,
    pub rules: Vec<Rule>,
    pub asked: Answer,
    pub modulus: Option<u64>,
}

impl Case {
    pub fn has(&self, is_meant: impl Fn(&Rule) -> bool) -> bool {
        self.rules.iter().any(is_meant)
    }

    pub fn lengths(&self) -> Option<Lengths> {
        self.rules.iter().find_map(|rule| if let &Rule::Steps(it) = rule { Some(it) } else { None })
    }

    /// The start and the end, if there is just one of each.
    pub fn only_ends(&self) -> Option<(Place, Place)> {
        let (mut start, mut end) = (None, None);
        for rule in &self.rules {
            match rule {
                Rule::Starts(cells) if cells.len() == 1 => start = Some(cells[0]),
                Rule::Ends(cells) if cells.len() == 1 => end = Some(cells[0]),
                _ => {}
            }
        }
        start.zip(end)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |range: Lengths| match Lengths::max(range) {
            Some(max) => format!("{}..={max}", Lengths::min(range)),
            None => format!("{}..", Lengths::min(range)),
        };
        write!(f, "{}×{} {:?}", self.grid.rows(), self.grid.cols(), self.moves)?;
        for rule in &self.rules {
            match rule {
                Rule::Avoid(cells) if cells.len() > 3 => write!(f, ", Avoid({})", cells.len())?,
                Rule::Word(word) if word.len() > 20 => write!(f, ", Word({})", word.len())?,
                &Rule::Steps(steps) => write!(f, ", Steps({})", range(steps))?,
                &Rule::Turns(turns) => write!(f, ", Turns({})", range(turns))?,
                Rule::Quota(cells, total) => write!(f, ", Quota({cells:?}, {})", range(*total))?,
                _ => write!(f, ", {rule:?}")?,
            }
        }
        write!(f, ": {:?}", self.asked)?;
        self.modulus.map_or(Ok(()), |modulus| write!(f, " modulo {modulus}"))
    }
}
