//! Checks that the counters for huge sizes share.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gridpaths::{BigUint, Decline, Error, Limits, Query};

use crate::oracle::AWKWARD_MODULI;

/// A counter under test, and the methods that it has been seen to use.
pub struct Forced {
    name: &'static str,
    pub methods: BTreeSet<&'static str>,
}

impl Forced {
    pub fn new(name: &'static str) -> Self {
        let methods = BTreeSet::new();
        Self { name, methods }
    }

    /// Why the counter declines the query, if it does.
    pub fn decline<T: Sync>(&self, query: Query<'_, T>) -> Option<Decline> {
        query.using(self.name).explain().unwrap().decline(self.name)
    }

    /// Asserts that the counter finds `expected`, exactly and by every awkward modulus.
    #[track_caller]
    pub fn check<T: Sync>(
        &mut self,
        query: Query<'_, T>,
        expected: &BigUint,
        case: &dyn std::fmt::Debug,
    ) {
        let query = query.using(self.name);
        for plan in [query.explain(), query.explain_mod(7)] {
            self.methods
                .extend(plan.unwrap().estimate(self.name).map(|estimate| estimate.method()));
        }
        assert_eq!(query.count().as_ref(), Ok(expected), "{case:?}");
        for &modulus in AWKWARD_MODULI {
            let residue = query.count_mod(modulus).map(BigUint::from);
            assert_eq!(residue, Ok(expected % modulus), "modulo {modulus}: {case:?}");
        }
    }

    #[track_caller]
    pub fn assert_used(&self, methods: &[&str]) {
        let unused: Vec<_> =
            methods.iter().filter(|&method| !self.methods.contains(method)).collect();
        assert!(unused.is_empty(), "no case reached {unused:?}");
    }

    /// Asserts that a cancel at the first sign of progress stops the count.
    #[track_caller]
    pub fn assert_cancels<T: Sync>(&self, query: Query<'_, T>, modulus: Option<u64>) {
        let flag = Arc::new(AtomicBool::new(false));
        let limits = Limits::new().cancel_on(flag.clone());
        let limits = limits.on_progress(move |done| flag.store(done < 1.0, Ordering::Relaxed));
        let query = query.using(self.name).limits(limits);
        let error = match modulus {
            Some(modulus) => query.count_mod(modulus).err(),
            None => query.count().err(),
        };
        assert_eq!(error, Some(Error::Cancelled));
    }
}

/// The bytes that an exact count was refused for.
#[track_caller]
pub fn bytes_refused<T: Sync>(query: &Query<'_, T>) -> u128 {
    match query.count() {
        Err(Error::Memory { needed, .. }) => needed,
        other => panic!("expected a lack of memory, got {other:?}"),
    }
}
