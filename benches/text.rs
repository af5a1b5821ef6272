//! `parse()` beside a reader written by hand, which knows the format and checks nothing.

mod side_by_side;

use gridpaths::Grid;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use side_by_side::timing::Bench;

fn main() {
    Bench::run(&[drawings, tables]).print_ratios();
}

/// A square of random cells, with `separator` between those of a row.
fn rows(side: usize, cells: &[&str], separator: &str) -> Vec<String> {
    let mut rng = StdRng::seed_from_u64(1);
    let mut row = || Vec::from_iter((0..side).map(|_| cells[rng.random_range(..cells.len())]));
    (0..side).map(|_| row().join(separator)).collect()
}

fn drawings(bench: &mut Bench) {
    for side in [10, 5000] {
        let drawing = rows(side, &[".", ".", "#"], "").join("\n");
        let contest = format!("{side} {side}\n{drawing}");
        for (name, text, header) in [("drawing", drawing, 0), ("size line", contest, 1)] {
            let by_hand = || {
                let cells = text.lines().skip(header).flat_map(str::chars);
                Grid::from_vec(side, side, cells.collect())
            };
            let work = format!("{name}, {side}×{side}");
            bench.compare(&work, || text.parse(), &[("by hand", &by_hand)]);
        }
    }
}

fn tables(bench: &mut Bench) {
    for side in [10, 2500] {
        let rows = |separator| rows(side, &["125", "250", "999"], separator);
        for (name, text) in [
            ("CSV", rows(",").join("\n")),
            ("columns", rows(" ").join("\n")),
            ("list", format!("[[{}]]", rows(",").join("],\n["))),
        ] {
            let by_hand = || {
                let cells = text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
                Grid::from_vec(side, side, cells.collect())
            };
            let work = format!("{name}, {side}×{side}");
            bench.compare(&work, || text.parse(), &[("by hand", &by_hand)]);
        }
    }
}
