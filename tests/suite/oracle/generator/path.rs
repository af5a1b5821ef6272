//! Plants a random path on a board.

use std::collections::BTreeMap;

use crate::oracle::dice::Dice;
use crate::oracle::{At, Case, Oracle};

/// A path of so many steps, or through every cell, in the form in which the oracle lists it.
pub fn draw(case: &Case, steps: usize, dice: &mut Dice<'_>) -> Option<Vec<At>> {
    let oracle = Oracle::new(case);
    let goes_back =
        |(&from, all): (&At, &BTreeMap<At, _>)| all.keys().all(|&to| oracle.has_step(to, from));
    if case.cycles && !case.directed && !oracle.neighbours.iter().all(goes_back) {
        return None;
    }
    let cells = if case.hamiltonian { oracle.neighbours.len() } else { steps + 1 };
    if case.loops.is_none() {
        return draw_one(case, &oracle, cells, &[], dice);
    }
    // Loops are added while there is room, and a tour must be left with none.
    let (single, mut loops) = (case.bare_cycles(), Vec::<Vec<At>>::new());
    for _ in 0..4 {
        let taken = loops.concat();
        let size =
            [4, 6, oracle.neighbours.len() - taken.len().min(oracle.neighbours.len()), cells];
        loops.extend(draw_one(&single, &oracle, dice.pick(&size), &taken, dice));
    }
    loops.sort_unstable();
    let set =
        Vec::from_iter(loops.iter().flat_map(|cycle| cycle.iter().chain(&cycle[..1]).copied()));
    let covers = !case.hamiltonian || loops.concat().len() == cells;
    (covers && !set.is_empty() && (!case.induced || case.is_induced(&set))).then_some(set)
}

/// A path or a cycle of so many cells, none of which is `taken`.
fn draw_one(
    case: &Case,
    oracle: &Oracle<'_>,
    cells: usize,
    taken: &[At],
    dice: &mut Dice<'_>,
) -> Option<Vec<At>> {
    if cells == 0 || case.cycles && cells < 3 {
        return None;
    }
    // A depth-first search in random order, which soon gives up.
    let mut open = dice.shuffled(oracle.neighbours.keys().map(|&start| vec![start]).collect());
    for _ in 0..20 * cells {
        let path = open.pop()?;
        let last = path[path.len() - 1];
        let is_spoilt = case.trail && !case.cycles && !case.is_trail(&path)
            || case.induced && (!case.cycles || path.len() == cells) && !case.is_induced(&path);
        if is_spoilt || taken.contains(&last) {
            continue;
        } else if path.len() < cells {
            let onward = dice.shuffled(case.neighbours(last)).into_iter();
            let onward = onward.filter(|next| case.may_revisit() || !path.contains(next));
            open.extend(onward.map(|next| [&path[..], &[next]].concat()));
        } else if !case.cycles {
            return Some(path);
        } else if oracle.has_step(last, path[0]) {
            return Some(from_least_cell(path, case.directed));
        }
    }
    None
}

fn from_least_cell(mut cycle: Vec<At>, is_directed: bool) -> Vec<At> {
    let least = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap();
    cycle.rotate_left(least);
    if !is_directed && cycle[1] > cycle[cycle.len() - 1] {
        cycle[1..].reverse();
    }
    cycle
}
