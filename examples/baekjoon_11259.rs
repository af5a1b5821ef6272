//! Baekjoon 11259: the words of L letters that orthogonal moves spell without an a, c or m, and
//! how many of them are distinct.
//!
//! Standard input holds `R C L`, and then R rows of C letters.

use std::error::Error;
use std::io::{read_to_string, stdin};

use gridpaths::{BigUint, Grid, Orthogonal};

fn solve(input: &str) -> Result<[BigUint; 2], Box<dyn Error>> {
    let mut fields = input.split_whitespace();
    let mut number =
        || Ok::<usize, Box<dyn Error>>(fields.next().ok_or("expected `R C L`")?.parse()?);
    let (rows, cols, length) = (number()?, number()?, number()?);

    let table = Grid::from_vec(rows, cols, fields.flat_map(str::chars).collect())?;
    let words =
        table.paths(Orthogonal).passable(|letter| !"acm".contains(*letter)).cells(length as u64);
    Ok([words.count()?, words.distinct_words().count()?])
}

fn main() -> Result<(), Box<dyn Error>> {
    let [all, distinct] = solve(&read_to_string(stdin())?)?;
    println!("{all}\n{distinct}");
    Ok(())
}

#[test]
fn solves_the_samples() {
    assert_eq!(solve("3 4 2\nicpc\nhijk\nacmr\n").unwrap(), [12u32, 10].map(BigUint::from));
    assert_eq!(
        solve("4 4 3\r\nabox\r\nbtoy\r\ngitc\r\nmeui").unwrap(),
        [100u32, 73].map(BigUint::from)
    );
    assert!(solve("3 4 2\nicpc\n").is_err());
}
