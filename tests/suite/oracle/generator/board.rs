//! Draws the part of a case that comes before its path: the cells and the steps between them.

use super::Recipe;
use crate::oracle::dice::Dice;
use crate::oracle::feature::Feature::{self, *};
use crate::oracle::{Case, Move};

const LETTERS: &[&[char]] = &[&['a', 'b'], &['a', 'a', 'a', 'b'], &['a', 'a', 'b', 'b', 'c']];

const STEP_RULES: &[fn(char, char) -> bool] =
    &[|a, b| a < b, |a, b| a <= b, |a, b| a != b, |a, b| (a, b) != ('b', 'b')];

pub fn draw(recipe: &Recipe, features: &[Feature], dice: &mut Dice<'_>) -> Case {
    let has = |feature| features.contains(&feature);
    let (rows, cols) = (dice.within(recipe.rows.clone()), dice.within(recipe.cols.clone()));
    let letters = dice.pick(LETTERS);
    let mut case = Case {
        cells: (0..rows).map(|_| dice.several(cols..=cols, letters)).collect(),
        moves: moves(recipe, dice),
        mirrored_rows: has(MirroredRows),
        hexagonal: has(Hexagonal),
        sliding: has(Sliding),
        wrap: has(Wrap),
        wrap_rows: has(WrapRows),
        wrap_cols: has(WrapCols),
        no_corner_cutting: has(NoCornerCutting),
        band: has(Band).then(|| (-(dice.below(rows) as i64), dice.below(cols) as i64)),
        rule: has(StepRule).then(|| dice.pick(STEP_RULES)),
        self_avoiding: has(SelfAvoiding),
        hamiltonian: has(Hamiltonian),
        induced: has(Induced),
        trail: has(Trail),
        cycles: has(Cycles) || has(Directed) || has(Loops),
        directed: has(Directed),
        loops: has(Loops).then_some((0, u64::MAX)),
        ..Case::default()
    };
    let (cells, few) = (case.all_cells(), 1..=1 + rows * cols / 8);
    // Only a wall has a corner to cut.
    if has(Walls) || has(NoCornerCutting) && !has(Avoid) && !has(Band) {
        for (row, col) in dice.several(few.clone(), &cells) {
            case.cells[row][col] = '#';
        }
    }
    if has(Avoid) {
        case.avoid = dice.several(few, &cells);
    }
    if has(DirectionRule) {
        let directions = case.steps_from(dice.pick(&cells)).into_values();
        case.barred_direction = dice.shuffled(directions.collect()).pop().or(Some((0, 1)));
    }
    case
}

fn moves(recipe: &Recipe, dice: &mut Dice<'_>) -> Vec<Move> {
    let mut moves = dice.pick(recipe.moves).to_vec();
    if moves.is_empty() {
        let parts = [-2, -1, -1, 0, 0, 1, 1, 2];
        moves.extend((0..dice.below(5)).map(|_| (dice.pick(&parts), dice.pick(&parts))));
        if dice.one_in(3) {
            moves.extend(moves.clone().into_iter().map(|(down, right)| (-down, -right)));
        }
    }
    moves
}
