//! Every counter that takes a query agrees with the oracle, and so do the lists and tables.
#![no_main]

#[path = "../suite/oracle/mod.rs"]
#[expect(dead_code, reason = "the seeded generators are not used here")]
mod oracle;

use gridpaths::{Error, Pos};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use oracle::{AWKWARD_MODULI, At, COUNTERS, Case, KING, KNIGHT, ORTHOGONAL, RIGHT_DOWN};

fn case(bytes: &mut Unstructured<'_>) -> Result<Case> {
    let rows = bytes.int_in_range(1..=5)?;
    let cols = bytes.int_in_range(1..=24 / rows)?;
    let places = |bytes: &mut Unstructured<'_>| -> Result<Vec<At>> {
        let count = bytes.int_in_range(0..=3)?;
        (0..count).map(|_| Ok((bytes.choose_index(rows)?, bytes.choose_index(cols)?))).collect()
    };
    let moves = *bytes.choose(&[ORTHOGONAL, KING, KNIGHT, RIGHT_DOWN, &[]])?;
    let mut case = Case::open(rows, cols, moves);
    for _ in 0..bytes.int_in_range(0..=12)? {
        match bytes.int_in_range(0..=19)? {
            0 => places(bytes)?.into_iter().for_each(|(row, col)| case.cells[row][col] = '#'),
            1 => places(bytes)?.into_iter().for_each(|(row, col)| case.cells[row][col] = 'a'),
            2 if moves.is_empty() && case.moves.len() < 5 => {
                case.moves.push((bytes.int_in_range(-3..=3)?, bytes.int_in_range(-3..=3)?))
            }
            3 => case.starts = Some(places(bytes)?),
            4 => case.ends = Some(places(bytes)?),
            5 => case.avoid = places(bytes)?,
            6 => case.via = places(bytes)?,
            7 => case.visiting = places(bytes)?,
            8 => case.band = Some((bytes.int_in_range(-5..=2)?, bytes.int_in_range(-2..=9)?)),
            9 => case.steps = Some((bytes.int_in_range(0..=5)?, bytes.int_in_range(0..=5)?)),
            10 => case.word = Some((*bytes.choose(&["", "a", ".a.", "....", "a..a"])?).into()),
            11 => {
                case.rule =
                    Some(*bytes.choose::<fn(char, char) -> bool>(&[|a, b| a <= b, |a, b| a != b])?)
            }
            12 => case.cheapest = Some(|_, to| u64::from(to == 'a')),
            13 => case.a_multiple = Some(2),
            14 => case.wrap = true,
            15 => case.mirrored_rows = true,
            16 => case.hamiltonian = true,
            17 => case.cycles = true,
            18 => case.shortest = true,
            _ => case.self_avoiding = true,
        }
    }
    Ok(oracle::generator::listable(case))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = Unstructured::new(bytes);
    let (Ok(&modulus), Ok(case)) = (bytes.choose(AWKWARD_MODULI), case(&mut bytes)) else { return };
    let (grid, paths) = (case.grid(), case.paths());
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
    assert_eq!(visits, paths.iter().flatten().count() as u64, "{case:?}");
    let listed = query.iter().unwrap().map(|path| path.unwrap());
    assert!(
        listed.eq(paths.iter().map(|path| Vec::from_iter(path.iter().map(Pos::from)))),
        "{case:?}"
    );
});
