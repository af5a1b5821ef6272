//! A progress bar on standard error.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use gridpaths::Limits;

const WIDTH: usize = 40;

/// Quick work shows no bar.
const DELAY: Duration = Duration::from_millis(300);

/// Adds the bar to `limits`, if standard error is a terminal.
pub fn show(limits: Limits) -> Limits {
    if !stderr().is_terminal() {
        return limits;
    }
    let began = Instant::now();
    limits.on_progress(move |done| {
        if done >= 1.0 {
            clear();
        } else if began.elapsed() > DELAY {
            let bar = "#".repeat((done * WIDTH as f64) as usize);
            eprint!("\r[{bar:WIDTH$}] {:4.1}%", 100.0 * done);
        }
    })
}

pub fn clear() {
    if stderr().is_terminal() {
        eprint!("\r\x1b[K");
    }
}
