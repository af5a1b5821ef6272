//! Every counter that takes a query agrees with the oracle, and so do the lists and tables.
#![no_main]

#[path = "../suite/oracle/mod.rs"]
#[expect(dead_code, unused_imports, reason = "only the test suite uses the rest")]
mod oracle;

use gridpaths::{Error, Pos};
use oracle::dice::Dice;
use oracle::generator::{Recipe, Sample};
use oracle::{AWKWARD_MODULI, COUNTERS, feature};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut dice = Dice::new(0, bytes);
    let modulus = dice.pick(AWKWARD_MODULI);
    let pair = dice.pick(&feature::pairs(&feature::all()));
    let recipe = Recipe { rows: 1..=5, cols: 1..=6, effort: 20_000, ..Recipe::small(&pair) };
    let Sample { case, paths, .. } = recipe.sample(&mut dice);
    let grid = case.grid();
    let (query, count) = (case.query(&grid), paths.len() as u64);
    assert_eq!(query.count_as(), Ok(count), "{case:?}");
    for name in COUNTERS {
        let forced = query.clone().using(name);
        for (found, expected) in
            [(forced.count_as(), count), (forced.count_mod(modulus), count % modulus)]
        {
            assert!(
                found == Ok(expected) || matches!(found, Err(Error::Unsupported { .. })),
                "{name} gave {found:?}: {case:?}"
            );
        }
    }
    let visits: u64 = query.visits_mod(u64::MAX).unwrap().iter().map(|(_, visits)| visits).sum();
    assert_eq!(visits, paths.iter().flat_map(|it| case.visits_of(it)).count() as u64, "{case:?}");
    let listed = query.iter().unwrap().map(|path| path.unwrap());
    assert!(
        listed.eq(paths.iter().map(|path| Vec::from_iter(path.iter().map(Pos::from)))),
        "{case:?}"
    );
});
