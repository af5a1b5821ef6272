//! Colouring counts of any size.

use std::fmt::Display;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::svg::{Canvas, Colour, PAPER};
use crate::grid::Grid;

/// From few to many. The lightness falls throughout, so the order survives in grey.
const RAMP: [[u8; 3]; 5] =
    [[255, 240, 170], [253, 184, 90], [228, 96, 72], [150, 44, 110], [40, 22, 84]];
const LEGEND_STEPS: u8 = 48;

pub(super) fn draw<T: Display>(grid: &Grid<T>, counts: &Grid<BigUint>) -> String {
    let logs = counts.map(log10);
    let known = || logs.iter().filter_map(|(_, log)| *log);
    let (low, high) =
        (known().reduce(f64::min).unwrap_or(0.0), known().reduce(f64::max).unwrap_or(0.0));
    let mut canvas = Canvas::new(grid.rows(), grid.cols());
    for (pos, value) in grid.iter() {
        let fill = logs[pos]
            .map_or(PAPER, |log| shade(if high > low { (log - low) / (high - low) } else { 0.5 }));
        canvas.cell(
            pos,
            fill,
            Some(&format!("{pos}: {}", logs[pos].map_or("0".to_owned(), magnitude))),
        );
        canvas.label(pos, &value.to_string(), fill);
    }
    let colours: Vec<_> =
        (0..=LEGEND_STEPS).map(|step| shade(f64::from(step) / f64::from(LEGEND_STEPS))).collect();
    canvas.legend(&colours, [low, low.midpoint(high), high].map(magnitude));
    canvas.finish()
}

/// From the top bits, as the whole count may be far beyond an `f64`. `None` for 0.
fn log10(count: &BigUint) -> Option<f64> {
    let dropped = count.bits().saturating_sub(64);
    let top = (count >> dropped).to_f64().filter(|&top| top > 0.0)?;
    Some(top.log10() + dropped as f64 * 2f64.log10())
}

/// The number with this logarithm: in full if it is short, and otherwise to two digits.
fn magnitude(log: f64) -> String {
    if log < 7.0 {
        return format!("{:.0}", 10f64.powf(log));
    }
    // From 9.95 on, the two digits round up to the next power.
    let exponent = (log + 1.0 - 9.95f64.log10()).floor();
    format!("{:.1}e{exponent}", 10f64.powf(log - exponent))
}

/// The colour at a share of the way along the ramp.
fn shade(share: f64) -> Colour {
    let place = share * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    let mix = |channel: usize| {
        let (from, to) = (f64::from(RAMP[below][channel]), f64::from(RAMP[below + 1][channel]));
        (from + (to - from) * (place - below as f64)).round() as u8
    };
    Colour(std::array::from_fn(mix))
}
