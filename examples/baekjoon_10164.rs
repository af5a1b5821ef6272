//! Baekjoon 10164: right/down paths between the corners of an N×M board, through cell K.
//!
//! Standard input holds `N M K`. Cells are numbered from 1, row by row, and K = 0 means no waypoint.

use std::error::Error;
use std::io::{read_to_string, stdin};

use gridpaths::{BigUint, Grid, RightDown};

fn solve(input: &str) -> Result<BigUint, Box<dyn Error>> {
    let numbers: Vec<usize> = input.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let [rows, cols, number] = numbers[..] else {
        return Err("expected `N M K`".into());
    };

    let board = Grid::open(rows, cols);
    let mut paths = board.paths(RightDown).corner_to_corner();
    if number > 0 {
        paths = paths.via(board.pos_of(number - 1).ok_or("there is no cell K")?);
    }
    Ok(paths.count()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", solve(&read_to_string(stdin())?)?);
    Ok(())
}

#[test]
fn solves_the_samples() {
    for (input, paths) in
        [("3 5 8", 9u32), ("1 1 1", 1), ("7 11 76\n", 5005), ("3 5 0", 15), ("3 5 10", 5)]
    {
        assert_eq!(solve(input).unwrap(), paths.into(), "{input}");
    }
    assert!(solve("3 5 16").is_err());
}
