//! Makes a Slitherlink: draw one loop on the dots, that takes so many sides of each square with a number.
//!
//! Try `cargo run --release --features rand --example slitherlink -- 7 --seed 1`.

use std::collections::HashSet;

use clap::Parser;
use gridpaths::{Grid, Orthogonal, Pos, Query, Result};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// Makes a Slitherlink with exactly one solution and no number to spare, and draws both.
#[derive(Parser)]
struct Flags {
    /// The side of the board, in squares
    #[arg(default_value_t = 7, value_parser = clap::value_parser!(u8).range(2..))]
    side: u8,
    /// Each seed gives another puzzle
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Two dots, the lesser first.
type Edge = (Pos, Pos);

/// A square, by the dot at its top left, and how many of its sides the loop takes.
type Clue = (Pos, usize);

fn corners(Pos { row, col }: Pos) -> [Pos; 4] {
    [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)].map(Pos::from)
}

fn sides(square: Pos) -> [Edge; 4] {
    let [a, b, c, d] = corners(square);
    [(a, b), (a, c), (b, d), (c, d)]
}

fn clue(square: Pos, solution: &HashSet<Edge>) -> Clue {
    (square, sides(square).iter().filter(|side| solution.contains(side)).count())
}

fn solutions<'a>(dots: &'a Grid<char>, clues: &[Clue]) -> Query<'a, char> {
    let loops = dots.paths(Orthogonal).cycles();
    clues.iter().fold(loops, |loops, (square, taken)| loops.quota(sides(*square), taken))
}

/// Starts round one square, and again and again moves the loop to the other sides of a random one.
fn random_loop(squares: &[Pos], rng: &mut StdRng) -> HashSet<Edge> {
    let first = squares[squares.len() / 2];
    let (mut edges, mut dots) = (HashSet::from(sides(first)), HashSet::from(corners(first)));
    for _ in 0..100 * squares.len() {
        let (square, taken) = clue(*squares.choose(rng).expect("there are squares"), &edges);
        let touched = corners(square).iter().filter(|dot| dots.contains(dot)).count();
        // It stays one loop if it meets the square in one stretch. It seldom gets to shrink.
        if taken == 0 || touched != taken + 1 || (taken == 3 && rng.random_bool(0.8)) {
            continue;
        }
        let (old, new): (Vec<Edge>, _) = sides(square).iter().partition(|it| edges.contains(it));
        for (a, b) in old {
            edges.remove(&(a, b));
            dots.remove(&a);
            dots.remove(&b);
        }
        dots.extend(new.iter().flat_map(|&(a, b)| [a, b]));
        edges.extend(new);
    }
    edges
}

/// Writes the clues into a picture that has a dot at every second place of every second line.
fn with_clues(picture: &str, clues: &[Clue]) -> String {
    let mut lines: Vec<Vec<char>> = picture.lines().map(|line| line.chars().collect()).collect();
    for &(Pos { row, col }, taken) in clues {
        lines[2 * row + 1][2 * col + 1] = ['0', '1', '2', '3', '4'][taken];
    }
    Vec::from_iter(lines.into_iter().map(String::from_iter)).join("\n")
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    let (side, mut rng) = (usize::from(flags.side), StdRng::seed_from_u64(flags.seed));
    let dots = Grid::filled(side + 1, side + 1, '·');
    let squares = Vec::from_iter(Grid::open(side, side).iter().map(|(square, ())| square));

    // Choose the solution first. Now and then another loop has all the same clues.
    let mut clues = loop {
        let solution = random_loop(&squares, &mut rng);
        let clues = Vec::from_iter(squares.iter().map(|&square| clue(square, &solution)));
        if solutions(&dots, &clues).count_up_to(2)? == 1 {
            break clues;
        }
    };

    // Take each clue away, in a random order, and put it back if another loop then fits.
    clues.shuffle(&mut rng);
    for place in (0..clues.len()).rev() {
        let clue = clues.swap_remove(place);
        if solutions(&dots, &clues).count_up_to(2)? > 1 {
            clues.push(clue);
        }
    }

    let puzzle = solutions(&dots, &clues);
    let solved = with_clues(&puzzle.edges_text(&puzzle.edges()?)?, &clues);
    println!("{}\n\n{solved}", solved.replace(['─', '│'], " "));
    Ok(())
}
