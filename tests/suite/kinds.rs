//! Induced paths, trails, directed cycles, sets of loops and certain edges, beyond what random queries reach.

use gridpaths::{Error, Feature, Grid, Mark, Orthogonal, Pos, RightDown, Usage};

#[test]
fn counts_match_known_terms() {
    let square = |side| Grid::open(side, side);
    // The 2-factors of a square of even side.
    for (side, count) in [(2, 1), (4, 18), (6, 13_903), (8, 360_783_593u64)] {
        assert_eq!(square(side).paths(Orthogonal).loops(1..).hamiltonian().count_as(), Ok(count));
    }
    // OEIS A006817: trails on the square lattice.
    let trails =
        square(41).paths(Orthogonal).start((20, 20)).trails().steps(1..=8).by_length_mod(u64::MAX);
    assert!(trails.unwrap().into_values().eq([4, 12, 36, 108, 316, 916, 2628, 7500]));
    // Each set of loops is the outline of some squares, but those may not meet at a corner alone.
    assert_eq!(square(3).paths(Orthogonal).loops(..).count_as(), Ok(16 - 2));
}

#[test]
fn the_empty_set_of_loops_counts_where_it_fits() {
    let (board, row) = (Grid::open(3, 3), Grid::open(1, 5));
    let none = board.paths(Orthogonal).loops(0);
    assert_eq!(none.any_path(), Ok(Some(Vec::new())));
    assert_eq!(none.clone().quota([Mark::cell((1, 1)).never()], 1).count_as(), Ok(1));
    assert_eq!(none.clone().visiting([(1, 1)]).count_as(), Ok(0));
    assert_eq!(none.clone().hamiltonian().count_as(), Ok(0));
    assert_eq!(none.hamiltonian().passable(|()| false).count_as(), Ok(1));
    assert_eq!(row.paths(Orthogonal).loops(..).count_as(), Ok(1));
    assert_eq!(board.paths(Orthogonal).loops(..).steps(1..).count_as(), Ok(13));
}

#[test]
fn loops_lie_anywhere_whatever_one_of_them_must_pass() {
    let board = Grid::open(2, 40);
    let two = board.paths(Orthogonal).loops(2).steps(8).visiting([(0, 0)]);
    assert_eq!(two.count_as(), Ok(37));
    assert_eq!(two.avoid([(0, 2), (1, 2)]).count_as(), Ok(36));
}

#[test]
fn a_closed_edge_does_not_part_the_cells_of_an_induced_path() {
    let board = Grid::open(2, 2);
    let round = board.paths(Orthogonal).start((0, 0)).end((0, 1)).avoid_edges([((0, 0), (0, 1))]);
    assert_eq!(round.clone().self_avoiding().shortest().count_as(), Ok(1));
    assert_eq!(round.clone().induced().shortest().count_as(), Ok(0));
    assert_eq!(round.induced().exists(), Ok(false));
}

#[test]
fn mistakes_are_named() {
    let board = Grid::open(3, 3);
    let off = board.paths(RightDown).quota([Mark::turn((3, 0)).never()], 1).count();
    assert!(matches!(off, Err(Error::OffGrid { role: "cell of a mark", .. })), "{off:?}");
    let tested = board.paths(Orthogonal).loops(1..).path_if(|_| true).count();
    assert!(
        matches!(tested, Err(Error::Conflict { feature: Feature::PathTest, .. })),
        "{tested:?}"
    );
}

#[test]
fn the_edges_of_endless_walks_are_told_apart() {
    // Two rooms, and a corridor of more edges than one pass looks at.
    let board = Grid::from_fn(2, 100, |pos| pos.row == 0 || !(2..98).contains(&pos.col)).unwrap();
    let walks = board.paths(Orthogonal).passable(|&is_open| is_open).start((1, 0)).end((1, 99));
    assert_eq!(walks.count(), Err(Error::Infinite));
    let edges = walks.edges().unwrap();
    assert!(edges.always().eq((1..98).map(|col| (Pos::new(0, col), Pos::new(0, col + 1)))));
    assert_eq!((edges.sometimes().count(), edges.usage((1, 1), (1, 2))), (8, Usage::Never));
}
