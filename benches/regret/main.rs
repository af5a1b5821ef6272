//! How much time the planner's choices lose: `cargo bench --features rand --bench regret`.
//!
//! Most queries are reworded in a way that cannot change the answer. The regret of one is its time over
//! that of the fastest counter, in that wording or the plain one, planning included, on one thread.
//! Where a wording has tests for lists, the plain one is charged a bare loop that tests each cell. Add
//! `-- 500` for the first 500 queries only, or `-- --seed 17` to see every run and the plan of that one.

mod case;
mod generator;
mod race;
mod reply;
#[path = "../side_by_side/stopwatch.rs"]
mod stopwatch;
mod wording;

use std::time::Duration;

use case::Case;
use clap::Parser;
use gridpaths::{Plan, Result};
use race::Outcome;
use wording::{Worded, Wording};

/// Regret is reported for the queries whose chosen run takes longer than this.
const NOTICEABLE: Duration = Duration::from_millis(1);

#[derive(Parser)]
struct Flags {
    /// How many queries to run
    #[arg(default_value_t = 3000)]
    queries: u64,
    /// The seed of the first
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Run only the query with this seed, and show every counter's time
    #[arg(long)]
    seed: Option<u64>,
    /// How many of the worst queries to show
    #[arg(long, default_value_t = 12)]
    worst: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let flags = Flags::parse();
    let counters = race::counters();
    let run = |seed| race::race(seed, &generator::case(seed), counters, flags.seed.is_some());
    if let Some(seed) = flags.seed {
        let case = generator::case(seed);
        match run(seed) {
            Some(outcome) => show(seed, &outcome),
            None => println!("\nnothing answers {}", case.0),
        }
        match plan(&case) {
            Ok(plan) => println!("\n{plan}"),
            Err(error) => println!("\nno plan: {error}"),
        }
    } else {
        let outcomes =
            (flags.from..flags.from + flags.queries).filter_map(|seed| Some((seed, run(seed)?)));
        report(outcomes.collect(), &flags);
    }
}

fn report(mut outcomes: Vec<(u64, Outcome)>, flags: &Flags) {
    let zeros = outcomes.iter().filter(|(_, outcome)| outcome.is_zero).count();
    println!(
        "{} queries, {} answered within {:?} by some counter, {zeros} of those with 0",
        flags.queries,
        outcomes.len(),
        race::MEDIUM
    );
    outcomes.retain(|(_, outcome)| !matches!(outcome.chosen, Ok(time) if time <= NOTICEABLE));
    outcomes.sort_by(|(_, a), (_, b)| b.regret().total_cmp(&a.regret()));
    let Some((_, worst)) = outcomes.first() else { return };

    let above = |bound| outcomes.iter().filter(|(_, outcome)| outcome.regret() > bound).count();
    let share = 100.0 * (1.0 - above(2.0) as f64 / outcomes.len() as f64);
    println!("{} take over {NOTICEABLE:?}, and {share:.1}% of them are within 2×", outcomes.len());
    println!("{} above 2×, {} above 10×, {} unbounded", above(2.0), above(10.0), above(f64::MAX));
    println!("worst: {}", times(worst.regret()));
    for (seed, outcome) in outcomes.iter().take(flags.worst) {
        show(*seed, outcome);
    }
}

fn show(seed: u64, outcome: &Outcome) {
    let case = generator::case(seed);
    println!("\nseed {seed}, regret {}: {}", times(outcome.regret()), case.0);
    let plan = plan(&case).ok();
    let counter = plan.as_ref().and_then(Plan::chosen).unwrap_or("no counter");
    let counter = format!("{counter} ({:?})", case.1);
    match &outcome.chosen {
        Ok(time) => println!("  chosen: {counter}, {time:.2?}"),
        Err(error) => println!("  chosen: {counter}, {error}"),
    }
    if let Some((counter, time)) = &outcome.rival {
        println!("  best:   {counter}, {time:.2?}");
    }
}

fn plan((case, wording): &(Case, Wording)) -> Result<Plan> {
    let worded = Worded::new(case, *wording);
    worded.query().limits(race::limits(race::LONGEST_RUN)).explain_for(case.asked, case.modulus)
}

fn times(regret: f64) -> String {
    if regret.is_finite() { format!("{regret:.1}×") } else { "unbounded".to_owned() }
}
