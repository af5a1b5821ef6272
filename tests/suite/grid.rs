//! Building, reading and changing grids.

use std::hash::{BuildHasher, RandomState};

use gridpaths::{Error, ErrorKind, Grid, King, Pos};

#[test]
fn a_filled_grid_behaves_like_a_stored_one() {
    let (mut filled, mut stored) =
        (Grid::filled(2, 3, 7), Grid::from_vec(2, 3, vec![7; 6]).unwrap());
    let hasher = RandomState::new();
    assert_eq!((&filled, hasher.hash_one(&filled)), (&stored, hasher.hash_one(&stored)));
    assert!(filled.iter().eq(stored.iter()));
    stored[(1, 1)] = 8;
    assert_ne!(filled, stored);
    *filled.get_mut((1, 1)).unwrap() = 8;
    assert_eq!(filled, stored);
    assert_eq!((filled.find(&8), filled.find(&9)), (Some(Pos::new(1, 1)), None));
    assert_eq!((filled.get((2, 0)), filled.get((0, 3))), (None, None));
}

#[test]
fn a_vast_grid_is_never_stored() {
    let mut vast = Grid::open(usize::MAX, usize::MAX).map(|()| 'x');
    assert_eq!(vast[(usize::MAX - 1, 5)], 'x');
    assert_eq!(vast.number_of((2, 0)), None);
    assert_eq!(vast.get_mut((0, 0)), None);
    assert_eq!(Grid::from_fn(usize::MAX, 2, |_| 0u8).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn cell_numbers_and_positions_are_inverse() {
    let board = Grid::open(3, 5);
    for (number, (pos, ())) in board.iter().enumerate() {
        assert_eq!((board.pos_of(number), board.number_of(pos)), (Some(pos), Some(number)));
    }
    assert_eq!(Grid::open(3, 0).pos_of(0), None);
}

#[test]
fn bad_shapes_are_errors() {
    assert!(matches!(
        Grid::from_rows([vec![1, 2], vec![3]]),
        Err(Error::Ragged { line: 2, expected: 2, found: 1, .. })
    ));
    assert!(matches!(Grid::from_vec(2, 2, vec![1, 2, 3]), Err(Error::CellCount { found: 3, .. })));
    assert_eq!(Grid::<u8>::from_rows([[], []]), Err(Error::EmptyGrid));
    assert_eq!(Grid::from_fn(usize::MAX, 0, |_| 1), Err(Error::EmptyGrid));
    assert_eq!(Grid::open(0, 3).paths(King).corner_to_corner().count(), Err(Error::EmptyGrid));
}

#[test]
#[should_panic = "index (0, 2) is outside the 1×2 grid"]
fn an_index_off_the_grid_says_so() {
    Grid::filled(1, 2, 0)[(0, 2)] = 1;
}
