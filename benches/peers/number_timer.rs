//! Times one query for `number_peers.py`, leaving out start-up and printing.
//!
//! It prints the seconds of the fastest run, and then the answer in hexadecimal.

use std::error::Error;
use std::io::{read_to_string, stdin};
use std::time::Instant;

use gridpaths::{BigUint, Grid, Limits, Orthogonal, RightDown};

const RUNS: usize = 15;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["square", side, threads, ..] => {
            let board = Grid::open(side.parse()?, side.parse()?);
            let limits = Limits::new().threads(threads.parse()?);
            report(|| board.paths(RightDown).corner_to_corner().limits(limits.clone()).count())?;
        }
        ["walks", steps, modulus, ..] => {
            let (steps, modulus): (u64, u64) = (steps.parse()?, modulus.parse()?);
            let maze: Grid<char> = read_to_string(stdin())?.parse()?;
            report(|| {
                let walks = maze.paths(Orthogonal).passable(|&cell| cell != '#').start((0, 0));
                let walks = walks.steps(steps).limits(Limits::new().threads(1));
                walks.count_mod(modulus).map(BigUint::from)
            })?;
        }
        // A plain `cargo bench` comes here, and should not fail.
        _ => eprintln!("number_timer is run by benches/peers/number_peers.py"),
    }
    Ok(())
}

fn report(count: impl Fn() -> gridpaths::Result<BigUint>) -> gridpaths::Result<()> {
    let (mut fastest, mut answer) = (f64::INFINITY, BigUint::ZERO);
    for _ in 0..RUNS {
        let started = Instant::now();
        answer = count()?;
        fastest = fastest.min(started.elapsed().as_secs_f64());
    }
    println!("{fastest} {answer:x}");
    Ok(())
}
