//! Puzzles with one solution, made from a seed: choose the solution, then remove clues while the count stays 1.
//!
//! No clue of such a puzzle can be spared, which makes it harder than most that are published.

use gridpaths::{Grid, King, Lengths, Mark, Offset, Orthogonal, Pos, Query};
use rand::{RngExt, rngs::StdRng, seq::SliceRandom};

const SIDES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

/// Quotas that are given or left out together.
type Clue = Vec<(Vec<Mark>, Lengths)>;

enum Rules {
    /// One loop.
    Loop(Vec<Clue>),
    /// Pairs to join.
    Numberlink(Vec<(Pos, Pos)>),
    /// A king's path through every cell, with the cells of some steps.
    Hidato(Vec<(u64, Pos)>),
}

pub struct Puzzle {
    board: Grid<()>,
    rules: Rules,
}

/// A genre's name, and what makes a puzzle with so many cells on a side.
pub type Genre = (&'static str, fn(usize, &mut StdRng) -> Puzzle);

pub const SLITHERLINK: Genre = ("Slitherlink", slitherlink);
pub const MASYU: Genre = ("Masyu", masyu);
pub const NUMBERLINK: Genre = ("Numberlink", numberlink);
pub const HIDATO: Genre = ("Hidato", hidato);

impl Puzzle {
    fn new(side: usize, rules: Rules) -> Self {
        Self { board: Grid::open(side, side), rules }
    }

    pub fn query(&self) -> Query<'_, ()> {
        match &self.rules {
            Rules::Loop(clues) => {
                let cycles = self.board.paths(Orthogonal).cycles();
                clues
                    .iter()
                    .flatten()
                    .fold(cycles, |query, (marks, total)| query.quota(marks, *total))
            }
            Rules::Numberlink(pairs) => self.board.paths(Orthogonal).joining(pairs.iter().copied()),
            Rules::Hidato(given) => {
                let tours = self.board.paths(King).hamiltonian();
                given.iter().fold(tours, |query, &(steps, pos)| query.at_step(steps, pos))
            }
        }
    }

    fn is_unique(&self) -> bool {
        self.query().count_up_to(2).unwrap() == 1
    }
}

/// The puzzle with as few of `clues` as a random order leaves, unless all of them are too few.
fn thinned<C: Clone>(
    mut clues: Vec<C>,
    rng: &mut StdRng,
    with: impl Fn(&[C]) -> Puzzle,
) -> Option<Puzzle> {
    with(&clues).is_unique().then_some(())?;
    clues.shuffle(rng);
    for place in (0..clues.len()).rev() {
        let clue = clues.swap_remove(place);
        if !with(&clues).is_unique() {
            clues.push(clue);
        }
    }
    Some(with(&clues))
}

fn cells(side: usize) -> impl Iterator<Item = Pos> + Clone {
    (0..side * side).map(move |index| Pos::new(index / side, index % side))
}

/// The cells from `pos` to the edge of the board, without `pos` itself.
fn ray(pos: Pos, (down, right): (isize, isize), side: usize) -> impl Iterator<Item = Pos> {
    let next = move |pos: &Pos| {
        let next = Pos::new(pos.row.wrapping_add_signed(down), pos.col.wrapping_add_signed(right));
        (next.row < side && next.col < side).then_some(next)
    };
    std::iter::successors(Some(pos), next).skip(1)
}

/// A loop on so many cells a side, as the squares between them that it encloses.
struct Loop(Grid<bool>);

impl Loop {
    /// Changes random squares, where that leaves one loop, and mostly where it makes that longer.
    fn new(side: usize, rng: &mut StdRng) -> Self {
        const RING: [(usize, usize); 8] =
            [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];
        // There is a margin of outer squares.
        let mut inside =
            Grid::from_fn(side + 1, side + 1, |pos| pos == (side / 2, side / 2)).unwrap();
        for _ in 0..40 * side * side {
            let (row, col) = (rng.random_range(1..side), rng.random_range(1..side));
            let ring = RING.map(|(down, right)| inside[(row + down - 1, col + right - 1)]);
            let changes = (0..8).filter(|&at| ring[at] != ring[(at + 1) % 8]).count();
            let alike = (1..8).step_by(2).filter(|&at| ring[at] == inside[(row, col)]).count();
            if changes == 2 && (1..4).contains(&alike) && (alike > 1 || rng.random_bool(0.1)) {
                inside[(row, col)] ^= true;
            }
        }
        Self(inside)
    }

    /// Whether it leaves a cell by one of the [`SIDES`].
    fn leaves(&self, Pos { row, col }: Pos, side: usize) -> bool {
        let around = [(row, col + 1), (row + 1, col + 1), (row + 1, col), (row, col)];
        self.0[around[side % 4]] != self.0[around[(side + 1) % 4]]
    }

    fn turns(&self, pos: Pos) -> bool {
        self.leaves(pos, 0) != self.leaves(pos, 2)
    }
}

fn slitherlink(side: usize, rng: &mut StdRng) -> Puzzle {
    loop {
        let solution = Loop::new(side + 1, rng);
        let clue = |pos: Pos| {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(down, right)| Pos::new(pos.row + down, pos.col + right));
            let sides = (0..4).map(|at| Mark::edge(corners[at], corners[(at + 1) % 4]));
            let taken = (0..4).filter(|&at| solution.leaves(corners[at], at)).count();
            vec![(sides.collect(), (&taken).into())]
        };
        let with = |clues: &[Clue]| Puzzle::new(side + 1, Rules::Loop(clues.to_vec()));
        if let Some(puzzle) = thinned(cells(side).map(clue).collect(), rng, with) {
            return puzzle;
        }
    }
}

/// Pearls alone seldom settle a random loop, so a clue may also say that a cell is a turn, or is none.
fn masyu(side: usize, rng: &mut StdRng) -> Puzzle {
    loop {
        let solution = Loop::new(side, rng);
        let clue = |pos: Pos| -> Clue {
            let rays = SIDES.map(|towards| Vec::from_iter(ray(pos, towards, side).take(2)));
            let mut next = (0..4).filter(|&at| solution.leaves(pos, at)).map(|at| rays[at][0]);
            let (turns, turns_next) = (solution.turns(pos), next.any(|it| solution.turns(it)));
            let mut clue = vec![(vec![Mark::turn(pos)], u64::from(turns).into())];
            if turns && !turns_next {
                let beside = rays.iter().filter_map(|ray| ray.first().copied());
                clue.extend(
                    beside.map(|it| (vec![Mark::edge(pos, it), Mark::turn(it)], (..=1).into())),
                );
            } else if !turns && turns_next {
                clue.push((vec![Mark::cell(pos)], 1.into()));
                for at in 0..2 {
                    let line =
                        Vec::from_iter(rays[at].iter().rev().chain([&pos]).chain(&rays[at + 2]));
                    clue.push((
                        line.windows(2).map(|it| Mark::edge(*it[0], *it[1])).collect(),
                        (..=3).into(),
                    ));
                }
            }
            clue
        };
        let with = |clues: &[Clue]| Puzzle::new(side, Rules::Loop(clues.to_vec()));
        if let Some(puzzle) = thinned(cells(side).map(clue).collect(), rng, with) {
            return puzzle;
        }
    }
}

/// A path through every cell, by moves that cover at most this Manhattan distance.
fn random_tour(side: usize, stride: usize, rng: &mut StdRng) -> Vec<Pos> {
    let snake = |pos: Pos| {
        Pos::new(pos.row, if pos.row.is_multiple_of(2) { pos.col } else { side - 1 - pos.col })
    };
    let mut path = Vec::from_iter(cells(side).map(snake));
    // The backbite move: join an end to a neighbour, and cut the loop that this closes.
    for _ in 0..200 * side * side {
        if rng.random_bool(0.5) {
            path.reverse();
        }
        let step =
            Offset::new(rng.random_range(-1..=1i8).into(), rng.random_range(-1..=1i8).into());
        let is_move = step.row.unsigned_abs() + step.col.unsigned_abs() <= stride;
        if let Some(index) = path.iter().position(|&pos| is_move && pos - path[0] == step) {
            path[..index].reverse();
        }
    }
    path
}

/// A clue is a place where a path through every cell is cut.
fn numberlink(side: usize, rng: &mut StdRng) -> Puzzle {
    let path = random_tour(side, 1, rng);
    let with = |cuts: &[usize]| {
        let mut cuts = [cuts, &[0, path.len()]].concat();
        cuts.sort_unstable();
        Puzzle::new(
            side,
            Rules::Numberlink(cuts.windows(2).map(|it| (path[it[0]], path[it[1] - 1])).collect()),
        )
    };
    thinned((2..path.len() - 1).step_by(2).collect(), rng, with)
        .expect("dominoes have no room to move")
}

fn hidato(side: usize, rng: &mut StdRng) -> Puzzle {
    let given = (0..).zip(random_tour(side, 2, rng)).collect();
    let with = |given: &[(u64, Pos)]| Puzzle::new(side, Rules::Hidato(given.to_vec()));
    thinned(given, rng, with).expect("every cell is given")
}
