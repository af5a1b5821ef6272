//! Sizes of memory, for people to read.

use std::fmt;

/// Displays a size in the largest binary unit that it fills.
pub(crate) struct Bytes(pub(crate) u128);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        match self.0.max(1).ilog2() as usize / 10 {
            0 => write!(f, "{} B", self.0),
            power @ 1..=6 => {
                let size = self.0 as f64 / 1024f64.powi(power as i32);
                write!(f, "{size:.1} {}", UNITS[power - 1])
            }
            _ => write!(f, "{:.1e} B", self.0 as f64),
        }
    }
}
