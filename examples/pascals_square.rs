//! Pascal's Square, from Brilliant: thirteen rows of COMBINATORICS. In how many ways can a king
//! trace the word without using a cell twice?

use gridpaths::{Grid, King, Result};

const WORD: &str = "COMBINATORICS";

fn main() -> Result<()> {
    let letters: Grid<char> = format!("{WORD}\n").repeat(WORD.len()).parse()?;
    let traces = letters.paths(King).spelling(WORD).self_avoiding();
    eprintln!("{}", traces.explain()?);
    println!("{}", traces.count()?);
    Ok(())
}
