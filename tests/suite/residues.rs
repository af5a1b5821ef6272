//! Splitting a large count by modulus.

use gridpaths::{BigUint, Error, ErrorKind, Grid, Hexagonal, King, Orthogonal, RightDown};

#[test]
fn the_moduli_settle_the_count_and_are_not_many_more_than_needed() {
    let (square, thin, pair) = (Grid::open(40, 40), Grid::open(5, 90), Grid::open(1, 2));
    let large = Grid::open(200, 200);
    let rising = || square.paths(King).step_if(|from, to| from.pos() < to.pos());
    for (query, most_spare) in [
        (large.paths(RightDown).corner_to_corner(), 1),
        (large.paths(RightDown), 1),
        (large.paths([(0, 1), (1, 0), (1, 1)]).corner_to_corner(), 3),
        (large.paths([(-1, 1), (0, 1), (1, 1)]).steps(..=199), 1),
        (square.paths(King).steps(300), 1),
        (square.paths(King).start((20, 20)).steps(..=300), 1),
        (square.paths(Hexagonal).steps(200), 1),
        (square.paths(King).start((0, 0)).end((39, 0)).shortest().steps(150..), 1),
        (square.paths(King).start((0, 0)).end((39, 0)).shortest().steps(..=1 << 40), 1),
        (rising(), 80),
        (thin.paths(Orthogonal).corner_to_corner().self_avoiding(), 2),
        (thin.paths(Orthogonal).self_avoiding(), 2),
        (thin.paths(Orthogonal).cycles(), 2),
        (thin.paths(King).corner_to_corner().self_avoiding(), 14),
        (pair.paths([(0, 1), (0, -1)]).steps(..=100), 2),
    ] {
        let (count, moduli) = (query.count().unwrap(), query.moduli().unwrap());
        let residues =
            moduli.iter().map(|&modulus| (u64::try_from(&count % modulus).unwrap(), modulus));
        assert_eq!(
            query.combine_residues(residues.clone().rev()).as_ref(),
            Ok(&count),
            "{query:?}"
        );
        // One job's result is lost, or another's is given in its place.
        let rest = residues.skip(1);
        for too_few in
            [query.combine_residues(rest.clone()), query.combine_residues(rest.clone().chain(rest))]
        {
            assert!(matches!(too_few, Err(Error::TooFewResidues { .. })), "{query:?}");
        }
        assert!(
            count > BigUint::ZERO && moduli.len() as u64 <= count.bits().div_ceil(63) + most_spare,
            "{} for {query:?}",
            moduli.len()
        );
    }
}

#[test]
fn residues_that_the_count_cannot_have_are_refused() {
    let board = Grid::open(6, 6);
    let paths = board.paths(RightDown).corner_to_corner();
    let prime = paths.moduli().unwrap()[0];
    assert_eq!(paths.combine_residues([(252, prime)]), Ok(252u32.into()));
    for wrong in [vec![(prime, 252)], vec![(1 << 60, prime)], vec![(252, prime), (1, 2)]] {
        assert!(matches!(paths.combine_residues(wrong), Err(Error::Residues { .. })));
    }
    assert_eq!(paths.combine_residues([(0, 0)]), Err(Error::ZeroModulus));
}

#[test]
fn a_test_on_the_path_needs_a_greatest_length() {
    let pair = Grid::open(1, 2);
    let short = pair.paths(Orthogonal).path_if(|path| path.len() < 5);
    for query in [short.clone(), short.clone().shortest(), short.clone().cheapest(|_, _| 1)] {
        let error = query.moduli().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        // No counter was named, so none is to blame.
        assert!(!error.to_string().contains("the counter"), "{error}");
    }
    assert_eq!(short.steps(..=20).shortest().moduli().map(|moduli| moduli.len()), Ok(1));
}
