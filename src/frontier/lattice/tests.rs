use std::collections::BTreeSet;
use std::time::Duration;

use super::PathKind::{Polygon, Walk};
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

/// By length, the paths whose boxes have a shorter side of so many steps.
fn in_boxes(kind: PathKind, side: u32, most_steps: u32) -> Vec<BigUint> {
    let mut totals = vec![BigUint::ZERO; most_steps as usize + 1];
    BoxSweep::new(kind, most_steps as u8).add_boxes(side, &mut totals).unwrap();
    totals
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
        assert_eq!(count(Walk, most as u64, Walls::NONE), Ok(big(open[..=most].to_vec())));
        let unrooted = (0..=most).map(|steps| closed[steps] / (2 * steps.max(1) as u64));
        assert_eq!(count(Polygon, most as u64, Walls::NONE), Ok(big(unrooted)));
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
        assert_eq!(in_boxes(Walk, bottom, 11), big(counts.map(|count| count / 2)));
    }
}

#[test]
fn published_terms_that_take_several_shards() {
    assert_eq!(count(Walk, 24, Walls::NONE), Ok(big(WALKS)));
    let by_length = POLYGONS.into_iter().flat_map(|count| [count, 0]);
    assert_eq!(count(Polygon, 41, Walls::NONE), Ok(big(by_length)));
}

fn choose(n: u32, k: u32) -> BigUint {
    (0..k).fold(BigUint::from(1u32), |choices, i| choices * (n - i) / (i + 1))
}

#[test]
fn staircases_cross_the_highest_box() {
    let staircases = choose(2 * LAST_ROW, LAST_ROW) * 2u32;
    assert_eq!(in_boxes(Walk, LAST_ROW, 2 * LAST_ROW).pop(), Some(staircases));
}

#[test]
fn convex_polygons_match_gessels_formula_beyond_one_word() {
    let m = 17;
    let convex = choose(4 * m, 2 * m) * (m + 2) / 2u32 - choose(2 * m, m).pow(2) * m;
    assert!(convex.bits() > 64);
    assert_eq!(in_boxes(Polygon, m + 1, 4 * (m + 1)).pop(), Some(convex));
}

#[test]
fn longer_paths_are_declined() {
    for (kind, most) in [(Walk, 59), (Polygon, 119)] {
        assert!(estimate(kind, most).is_ok());
        for steps in [most + 1, 256, u64::MAX] {
            assert!(matches!(
                count(kind, steps, Walls::NONE),
                Err(Error::Declined(Decline::Length(_)))
            ));
            assert_eq!(estimate(kind, steps).err(), count(kind, steps, Walls::NONE).err());
        }
    }
}

#[test]
fn the_estimated_memory_is_about_right() {
    for (kind, steps) in [4, 14, 19].into_iter().flat_map(|n| [(Walk, n), (Polygon, 2 * n - 6)]) {
        let bytes = estimate(kind, steps).unwrap().memory() as usize;
        let budget = |bytes| Budget::new(&Limits::new().threads(1).memory(bytes)).unwrap();
        assert_eq!(budget(bytes).run(|| count(kind, steps, Walls::NONE)).err(), None);
        assert!(matches!(
            budget(bytes / 10).run(|| count(kind, steps, Walls::NONE)),
            Err(Error::Memory { .. })
        ));
    }
}

#[test]
fn a_time_limit_stops_the_longest_count() {
    let limit = Duration::from_millis(20);
    let mut budget = Budget::new(&Limits::new().time(limit)).unwrap();
    assert_eq!(budget.run(|| count(Walk, 59, Walls::NONE)), Err(Error::Time { limit }));
}
