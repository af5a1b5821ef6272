//! Tasks of the kind that contests set, each as the obvious query and as the loop that a solver would
//! submit: `cargo bench --bench contests`.
//!
//! The boards are random, counts are modulo 10^9+7, and all work is on one thread. Ours is timed from the
//! grid to the answer, planning included.

mod answers;
mod board;
mod routes;
#[path = "../side_by_side/mod.rs"]
mod side_by_side;
mod tallies;

use side_by_side::timing::Bench;

fn main() {
    let tasks = [
        routes::three_ways,
        routes::dear_turns,
        routes::arrows,
        routes::traffic_lights,
        routes::warps,
        routes::rising_columns,
        tallies::off_the_edge,
        tallies::brackets,
        tallies::queen,
        tallies::simple_paths,
    ];
    let answers =
        [answers::boggle, answers::distances, answers::exact, answers::table, answers::list];
    Bench::run(&[&tasks[..], &answers].concat()).print_ratios();
}
