//! Why a text is not read as a grid.

/// What is wrong with the line that an [`Error::Text`](super::Error::Text) names.
///
/// ```
/// use gridpaths::{Error, Grid, TextFault};
///
/// let error = "3 3\n...\n...".parse::<Grid<char>>().unwrap_err();
/// assert!(matches!(error, Error::Text { line: 1, fault: TextFault::Size { rows: 2, .. }, .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextFault {
    /// It is part of a list that is malformed, or that is no list of rows.
    #[error(
        "this looks like a list, but {problem}; mend it, or use `Grid::parse_literal` for a drawing"
    )]
    #[non_exhaustive]
    List {
        /// What is wrong, such as `"a bracket is never closed"`.
        problem: &'static str,
    },

    /// It is not what the header of a MovingAI map has there.
    #[error("a MovingAI map starts with the lines `type NAME`, `height N`, `width N` and `map`")]
    MapHeader,

    /// It is the rule of a Markdown table, whose header may or may not be a row of the grid.
    #[error(
        "this is a Markdown table; remove this line, and the header unless it is a row, \
         and use `Grid::parse_delimited` with '|'"
    )]
    Markdown,

    /// It gives a size that the grid does not have.
    #[error(
        "this is neither a row nor the size of the {rows}×{cols} grid below it; \
         mend or remove it, or use `Grid::parse_literal` for a drawing"
    )]
    #[non_exhaustive]
    Size {
        /// The rows that the grid has.
        rows: usize,
        /// The columns that it has.
        cols: usize,
    },

    /// It is a closing `0 0` or other numbers, and no size line shows that the grid ends above it.
    #[error(
        "these zeros or other numbers look like no row of the grid; remove them, \
         or use `Grid::parse_literal`"
    )]
    Zeros,

    /// It starts a table whose separator is unknown, or is not the same throughout.
    #[error(
        "this looks like a table, but no one tab, `;`, `,` or space separates all its cells; \
         remove what is no cell, use `Grid::parse_delimited`, or `Grid::parse_literal` for a drawing"
    )]
    Separator,

    /// It is a comment or a title, or it starts a drawing whose rows or columns are numbered.
    #[error(
        "this looks like a comment, a title or numbering; remove it, or use `Grid::parse_literal`"
    )]
    Comment,

    /// It could be a spreadsheet's title, or a row with empty cells.
    #[error("this could be a title or a row; remove it, or use `Grid::parse_delimited` to keep it")]
    TitleOrRow,

    /// A cell starts with a quote that does not close.
    #[error(
        "a quote does not close within its cell; a cell cannot span lines, \
         and one with spaces needs `Grid::parse_delimited`"
    )]
    OpenQuote,

    /// It holds a character that would be a cell although nobody sees it.
    #[error(
        "{character:?} is invisible; save the grid as plain UTF-8, or use `Grid::parse_literal`"
    )]
    #[non_exhaustive]
    Invisible {
        /// The character.
        character: char,
    },

    /// It could be the size of the grid below it, or its first row.
    #[error(
        "this could be the size of the grid or its first row; write a size as `3x4`, \
         or use `Grid::parse_columns` to keep the row"
    )]
    SizeOrRow,

    /// It starts a table whose first row or column could be names or numbers for the others.
    #[error(
        "the first row or column looks like labels; remove it, \
         or use `Grid::parse_delimited` or `Grid::parse_columns` to keep it"
    )]
    Labels,

    /// It has a fence, quotes, escapes or a margin, which may or may not be cells.
    #[error(
        "a fence, quotes, escapes or a column of signs, spaces or line numbers may be no part of \
         the grid; remove them, or use `Grid::parse_literal` or `Grid::parse_columns` to keep them"
    )]
    Frame,

    /// Its spaces could be cells, or the gaps between cells.
    #[error(
        "the spaces could be cells or the gaps between them; use `Grid::parse_literal` for cells, \
         and `Grid::parse_columns` or `Grid::parse_spaced` for gaps"
    )]
    Spaces,

    /// It is at the edge of a drawing whose blank rim could be floor, or a margin.
    #[error(
        "the spaces around the drawing could be floor or a margin; remove a margin, \
         and use `Grid::parse_literal` to keep the floor"
    )]
    Rim,

    /// It starts a maze with walls between its rooms, in which a room is several characters.
    #[error(
        "this is a maze with walls between its rooms; use `Grid::parse_maze`, \
         or `Grid::parse_literal` to make each character a cell"
    )]
    Maze,

    /// It does not fit the posts and walls of a maze.
    #[error(
        "column {column} does not fit the maze: lines of posts and whole walls, as in `+--+  +`, \
         must enclose lines of rooms with at most one mark each, as in `|S    |`"
    )]
    #[non_exhaustive]
    Wall {
        /// The column, from 1.
        column: usize,
    },

    /// It is out of line with the other rows of a shape of spaced characters.
    #[error(
        "a shape needs single characters at even distances, with each row in line with the one \
         above or half a cell off it; align this row"
    )]
    Spacing,

    /// It starts a shape that is almost all gaps.
    #[error("this shape is almost all gaps; pad its rows to one length with spaces")]
    Sparse,
}
