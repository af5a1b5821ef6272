//! Answers that are more than one small number.

use std::collections::VecDeque;

use gridpaths::{BigUint, Dictionary, Grid, King, Orthogonal, RightDown};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::board::{AROUND, Board};
use crate::side_by_side::PRIME;
use crate::side_by_side::boards::{KING, one_thread};
use crate::side_by_side::timing::Bench;

/// A trie over 26 letters, in which 0 is both the root and no child.
struct Trie {
    children: Vec<[u32; 26]>,
    is_word: Vec<bool>,
}

impl Trie {
    fn of(words: &[String]) -> Self {
        let (mut children, mut is_word) = (vec![[0; 26]], vec![false]);
        for word in words {
            let mut node = 0;
            for letter in word.bytes().map(|letter| usize::from(letter - b'a')) {
                if children[node][letter] == 0 {
                    children[node][letter] = children.len() as u32;
                    children.push([0; 26]);
                    is_word.push(false);
                }
                node = children[node][letter] as usize;
            }
            is_word[node] = true;
        }
        Self { children, is_word }
    }

    /// How many of its words a board has.
    fn search(&self, board: &Board) -> usize {
        let (mut is_used, mut found) = (vec![false; board.cells.len()], Vec::new());
        (0..board.cells.len())
            .for_each(|cell| self.enter(board, cell, 0, &mut is_used, &mut found));
        found.sort_unstable();
        found.dedup();
        found.len()
    }

    fn enter(
        &self,
        board: &Board,
        cell: usize,
        node: usize,
        is_used: &mut [bool],
        found: &mut Vec<usize>,
    ) {
        let node = self.children[node][board.cells[cell] as usize] as usize;
        if node == 0 || is_used[cell] {
            return;
        }
        found.extend(self.is_word[node].then_some(node));
        let at = board.at(cell);
        is_used[cell] = true;
        for next in KING.into_iter().filter_map(|step| board.moved(at, step)) {
            self.enter(board, next, node, is_used, found);
        }
        is_used[cell] = false;
    }
}

/// The words of a list of 100,000 that a board has. Some letters are far more common than others.
pub fn boggle(bench: &mut Bench) {
    let rng = &mut StdRng::seed_from_u64(1);
    let letter = |rng: &mut StdRng| (26.0 * rng.random::<f64>().powi(2)) as u8;
    let word = |_| {
        String::from_iter((0..rng.random_range(3..=10)).map(|_| char::from(b'a' + letter(rng))))
    };
    let mut words = Vec::from_iter((0..100_000).map(word));
    words.sort();
    let (dictionary, trie) = (Dictionary::from(&words), Trie::of(&words));
    for side in [4, 30] {
        let board = Board::of(Grid::from_fn(side, side, |_| letter(rng).into()).unwrap());
        let letters = board.grid.map(|&letter| char::from(b'a' + letter as u8));
        let found = |words: Dictionary<char>| {
            let traces =
                letters.paths(King).limits(one_thread()).self_avoiding().spelling_any(words);
            traces.words().unwrap().map(Result::unwrap).count()
        };
        bench.compare(
            &format!("Boggle {side}"),
            || found(dictionary.clone()),
            &[("trie", &|| trie.search(&board))],
        );
        bench.compare(
            &format!("Boggle {side}, from the list"),
            || found(Dictionary::from(&words)),
            &[("trie", &|| Trie::of(&words).search(&board))],
        );
    }
}

/// The steps from a corner to each cell of a maze.
pub fn distances(bench: &mut Bench) {
    let board = &Board::random(1000, 4);
    let ours = || board.open_paths(Orthogonal).start((0, 0)).distances::<u32>().unwrap();
    let search = || {
        let (mut steps, mut queue) = (vec![None; board.cells.len()], VecDeque::from([(0, 0)]));
        steps[0] = Some(0);
        while let Some((cell, so_far)) = queue.pop_front() {
            let at = board.at(cell);
            for next in AROUND.into_iter().filter_map(|step| board.open(at, step)) {
                if steps[next].is_none() {
                    steps[next] = Some(so_far + 1);
                    queue.push_back((next, so_far + 1));
                }
            }
        }
        Grid::from_vec(board.side, board.side, steps).unwrap()
    };
    bench.compare("distances", ours, &[("loop", &search)]);
}

/// The exact number of right/down paths whose sum is a multiple of 5.
pub fn exact(bench: &mut Bench) {
    const DIVISOR: usize = 5;
    let board @ Board { side, .. } = &Board::random(300, DIVISOR as u32);
    let ours = || {
        let paths = board.paths(RightDown).corner_to_corner().tracking(
            |first| Some(*first.value()),
            |sum, _, to| Some((sum + to.value()) % DIVISOR as u32),
            |&sum| sum == 0,
        );
        paths.count().unwrap()
    };
    let in_place = || {
        let mut ways = vec![[BigUint::ZERO; DIVISOR]; side + 1];
        ways[1][0] = 1u32.into();
        for (at, &cell) in board.cells.iter().enumerate() {
            let [left, here] = ways.get_disjoint_mut([at % side, at % side + 1]).unwrap();
            here.iter_mut().zip(left).for_each(|(sum, term)| *sum += &*term);
            here.rotate_right(cell as usize);
        }
        ways[*side][0].clone()
    };
    bench.compare("exact count with a rule", ours, &[("loop", &in_place)]);
}

/// For each cell, the paths to it from the top row by three moves downwards.
pub fn table(bench: &mut Bench) {
    let board @ Board { side, cells, .. } = &Board::random(1000, 10);
    let ours = || {
        let paths = board.open_paths([(1, -1), (1, 0), (1, 1)]).starts_at(|pos| pos.row == 0);
        paths.by_end_mod(PRIME).unwrap()
    };
    let by_rows = || {
        let mut ways = vec![0; cells.len()];
        (0..*side).for_each(|col| ways[col] = u64::from(cells[col] != 0));
        for row in 1..*side {
            for col in (0..*side).filter(|col| cells[row * side + col] != 0) {
                let above = &ways[(row - 1) * side..][col.saturating_sub(1)..(col + 2).min(*side)];
                ways[row * side + col] = above.iter().sum::<u64>() % PRIME;
            }
        }
        Grid::from_vec(*side, *side, ways).unwrap()
    };
    bench.compare("counts by end", ours, &[("loop", &by_rows)]);
}

/// Every right/down path through a small maze, as a list of cells.
pub fn list(bench: &mut Bench) {
    fn extend(board: &Board, path: &mut Vec<(usize, usize)>, paths: &mut Vec<Vec<(usize, usize)>>) {
        let at = path[path.len() - 1];
        if at == (board.side - 1, board.side - 1) {
            paths.push(path.clone());
        }
        for next in [(0, 1), (1, 0)].into_iter().filter_map(|step| board.open(at, step)) {
            path.push(board.at(next));
            extend(board, path, paths);
            path.pop();
        }
    }
    let board = &Board::random(12, 10);
    let ours = || {
        let paths = board.open_paths(RightDown).corner_to_corner().iter().unwrap();
        paths.collect::<Result<Vec<_>, _>>().unwrap().len()
    };
    let search = || {
        let mut paths = Vec::new();
        extend(board, &mut vec![(0, 0)], &mut paths);
        paths.len()
    };
    bench.compare("list of paths", ours, &[("loop", &search)]);
}
