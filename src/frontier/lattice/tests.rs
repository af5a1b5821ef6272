use std::collections::BTreeSet;
use std::time::Duration;

use super::*;
use crate::error::Error;
use crate::limits::{Budget, Limits};

/// OEIS A001411.
#[rustfmt::skip]
const WALKS: [u64; 25] = [
    1, 4, 12, 36, 100, 284, 780, 2172, 5916, 16268, 44100, 120292, 324932, 881500, 2374444, 6416596,
    17245332, 46466676, 124658732, 335116620, 897697164, 2408806028, 6444560484, 17266613812,
    46146397316,
];

/// OEIS A002931, from 0 steps and for even lengths only.
#[rustfmt::skip]
const POLYGONS: [u64; 21] = [
    0, 0, 1, 2, 7, 28, 124, 588, 2938, 15268, 81826, 449572, 2521270, 14385376, 83290424, 488384528,
    2895432660, 17332874364, 104653427012, 636737003384, 3900770002646,
];

fn big(counts: impl IntoIterator<Item = u64>) -> Vec<BigUint> {
    counts.into_iter().map(BigUint::from).collect()
}

fn within(limits: Limits) -> Budget {
    Budget::new(&limits).unwrap()
}

/// Shows `see` every walk that extends `walk`, up to `most_steps`.
fn search(walk: &mut Vec<(i32, i32)>, most_steps: usize, see: &mut impl FnMut(&[(i32, i32)])) {
    see(walk);
    let (x, y) = walk[walk.len() - 1];
    for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
        if walk.len() <= most_steps && !walk.contains(&next) {
            walk.push(next);
            search(walk, most_steps, see);
            walk.pop();
        }
    }
}

#[test]
fn every_greatest_length_matches_a_search() {
    let (mut open, mut closed) = ([0; 13], [0; 14]);
    search(&mut vec![(0, 0)], 12, &mut |walk| {
        let (x, y) = walk[walk.len() - 1];
        open[walk.len() - 1] += 1;
        closed[walk.len()] += u64::from(walk.len() > 2 && x.abs() + y.abs() == 1);
    });
    for most in 0..=12 {
        assert_eq!(walks(most as u64), Ok(big(open[..=most].to_vec())));
        let unrooted = (0..=most).map(|steps| closed[steps] / (2 * steps.max(1) as u64));
        assert_eq!(polygons(most as u64), Ok(big(unrooted)));
    }
}

#[test]
fn each_height_of_box_matches_a_search() {
    let mut directed = [[0; 12]; 6];
    search(&mut vec![(0, 0)], 11, &mut |walk| {
        let (xs, ys): (BTreeSet<_>, BTreeSet<_>) = walk.iter().copied().unzip();
        directed[xs.len().min(ys.len()) - 1][walk.len() - 1] += 1;
    });
    for (bottom, counts) in (0..).zip(directed) {
        let sweep = BoxSweep::new(PathKind::Walk, 11);
        sweep.add_boxes(bottom).unwrap();
        assert_eq!(sweep.into_totals(), big(counts.map(|count| count / 2)));
    }
}

#[test]
fn published_terms_that_take_several_shards() {
    assert_eq!(walks(24), Ok(big(WALKS)));
    let by_length = POLYGONS.into_iter().flat_map(|count| [count, 0]);
    assert_eq!(polygons(41), Ok(big(by_length)));
}

fn choose(n: u32, k: u32) -> BigUint {
    (0..k).fold(BigUint::from(1u32), |choices, i| choices * (n - i) / (i + 1))
}

/// The paths that fill out a square of this side with no step to spare.
fn tightest(kind: PathKind, side: u32, steps: u32) -> BigUint {
    let sweep = BoxSweep::new(kind, steps as u8);
    sweep.add_boxes(side).unwrap();
    sweep.into_totals().pop().unwrap()
}

#[test]
fn staircases_cross_the_highest_box() {
    let staircases = choose(2 * LAST_ROW, LAST_ROW) * 2u32;
    assert_eq!(tightest(PathKind::Walk, LAST_ROW, 2 * LAST_ROW), staircases);
}

#[test]
fn convex_polygons_match_gessels_formula_beyond_one_word() {
    let m = 17;
    let convex = choose(4 * m, 2 * m) * (m + 2) / 2u32 - choose(2 * m, m).pow(2) * m;
    assert!(convex.bits() > 64);
    assert_eq!(tightest(PathKind::Polygon, m + 1, 4 * (m + 1)), convex);
}

#[test]
fn longer_paths_are_declined() {
    assert!(walks_cost(59).is_ok() && polygons_cost(119).is_ok());
    for (walk, polygon) in [(60, 120), (256, 256), (u64::MAX, u64::MAX)] {
        let errors = [
            walks(walk).err(),
            walks_cost(walk).err(),
            polygons(polygon).err(),
            polygons_cost(polygon).err(),
        ];
        assert!(errors.iter().all(|it| matches!(it, Some(Error::Declined(Decline::Length(_))))));
    }
}

#[test]
fn the_estimated_memory_is_about_right() {
    let fits = |bytes: f64, count: &dyn Fn() -> Result<Vec<BigUint>>| match within(
        Limits::new().threads(1).memory(bytes as usize),
    )
    .run(count)
    {
        Err(Error::Memory { .. }) => false,
        other => other.map(|_| true).unwrap(),
    };
    for steps in [4, 14, 19] {
        let (for_walks, for_polygons) =
            (walks_cost(steps).unwrap(), polygons_cost(2 * steps - 6).unwrap());
        for (share, is_enough) in [(1.0, true), (0.1, false)] {
            assert_eq!(fits(share * for_walks.bytes, &|| walks(steps)), is_enough);
            let count = || polygons(2 * steps - 6);
            assert_eq!(fits(share * for_polygons.bytes, &count), is_enough);
        }
    }
}

#[test]
fn a_time_limit_stops_the_longest_count() {
    let limit = Duration::from_millis(20);
    assert_eq!(within(Limits::new().time(limit)).run(|| walks(59)), Err(Error::Time { limit }));
}
