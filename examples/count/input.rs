//! From the text of a file to its grid.

use clap::ValueEnum;
use gridpaths::{Grid, Passages, Pos, Query, Result};

/// The readers that an error can name as its way out.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// Whichever one takes the text, as `parse()` finds it
    #[default]
    Auto,
    /// `Grid::parse_literal`: every character is a cell
    Literal,
    /// `Grid::parse_columns`: white space between cells
    Columns,
    /// `Grid::parse_delimited` with `,`
    Commas,
    /// `Grid::parse_delimited` with `;`
    Semicolons,
    /// `Grid::parse_delimited` with tabs
    Tabs,
    /// `Grid::parse_delimited` with `|`
    Bars,
    /// `Grid::parse_list`: nested lists
    List,
    /// `Grid::parse_moving_ai`: a MovingAI map
    MovingAi,
    /// `Grid::parse_spaced`: a diamond or triangle of spaced letters
    Spaced,
    /// `Grid::parse_maze`: rooms with walls between them, as in `+---+`
    Maze,
}

/// A grid, and what else its text says of where paths can go.
pub struct Input {
    pub grid: Grid<char>,
    /// The characters that the format itself makes impassable.
    pub walls: &'static str,
    gaps: Vec<Pos>,
    passages: Option<Passages>,
}

impl From<Grid<char>> for Input {
    fn from(grid: Grid<char>) -> Self {
        Self { grid, walls: "", gaps: Vec::new(), passages: None }
    }
}

impl Input {
    pub fn read(text: &str, format: Format) -> Result<Self> {
        Ok(match format {
            Format::Auto => match Self::read(text, Format::MovingAi) {
                Ok(map) => map,
                Err(_) => text.parse::<Grid<char>>()?.into(),
            },
            Format::Literal => Grid::parse_literal(text)?.into(),
            Format::Columns => Grid::parse_columns(text)?.into(),
            Format::Commas => Grid::parse_delimited(text, ',')?.into(),
            Format::Semicolons => Grid::parse_delimited(text, ';')?.into(),
            Format::Tabs => Grid::parse_delimited(text, '\t')?.into(),
            Format::Bars => Grid::parse_delimited(text, '|')?.into(),
            Format::List => Grid::parse_list(text)?.into(),
            Format::MovingAi => Self { walls: "@OTW", ..Grid::parse_moving_ai(text)?.into() },
            Format::Spaced => {
                let (grid, gaps) = Grid::parse_spaced(text)?;
                Self { gaps, ..grid.into() }
            }
            Format::Maze => {
                let (grid, passages) = Grid::parse_maze(text)?;
                Self { passages: Some(passages), ..grid.into() }
            }
        })
    }

    /// Keeps a query on the grid off a shape's gaps, and within a maze's walls.
    pub fn confine<'a>(&'a self, mut query: Query<'a, char>) -> Query<'a, char> {
        if !self.gaps.is_empty() {
            query = query.avoid(self.gaps.iter().copied());
        }
        if let Some(passages) = &self.passages {
            query = query.step_if(|from, to| passages.allow(from, to));
        }
        query
    }
}
