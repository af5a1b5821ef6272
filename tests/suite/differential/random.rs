//! Paths drawn at random.

use std::collections::BTreeSet;

use gridpaths::Result;
use rand::{SeedableRng, rngs::StdRng};

use super::{Trial, compare, plain, tally, without};

/// Pearson's statistic, summed over many queries.
pub struct Draws {
    rng: StdRng,
    statistic: f64,
    freedom: f64,
}

impl Draws {
    pub fn seeded(seed: u64) -> Self {
        Self { rng: StdRng::seed_from_u64(seed), statistic: 0.0, freedom: 0.0 }
    }

    /// Every draw must be a path. Where paths are few, each must turn up.
    pub fn check(&mut self, trial: &Trial<'_>) -> Result<()> {
        const EACH: usize = 25;
        let (sampler, paths) = (trial.query.sampler()?, trial.paths);
        let mut draw = || sampler.sample(&mut self.rng).unwrap().map(plain);
        if paths.is_empty() {
            trial.assert_eq(draw(), None);
        } else if paths.len() > 6 {
            let stray = (0..5).map(|_| draw().unwrap()).find(|path| !paths.contains(path));
            trial.assert_eq(stray, None);
        } else {
            let drawn = tally((0..EACH * paths.len()).map(|_| draw().unwrap()));
            trial.assert_eq(BTreeSet::from_iter(drawn.keys()), BTreeSet::from_iter(paths));
            let squares = drawn.values().map(|&times| (times as f64 - EACH as f64).powi(2));
            self.statistic += squares.sum::<f64>() / EACH as f64;
            self.freedom += paths.len() as f64 - 1.0;
        }
        Ok(())
    }

    /// Asserts that the statistic is within four standard deviations of its mean.
    #[track_caller]
    pub fn assert_uniform(&self) {
        let Self { statistic, freedom, .. } = *self;
        assert!(
            freedom > 500.0 && (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
            "{statistic} for {freedom}"
        );
    }
}

#[test]
fn samples_are_uniform() {
    let mut draws = Draws::seeded(5);
    compare(without(&[]), &[], |trial| draws.check(trial)).assert_pairs(&[]);
    draws.assert_uniform();
}
