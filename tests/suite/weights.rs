//! Weighted sums keep their order, never wrap, and have one rule for infinities.

use std::marker::PhantomData;
use std::num::Wrapping;
use std::ops::{Add, Mul};

use gridpaths::{
    Answer, BigInt, BigUint, Cell, Decline, Error, ErrorKind, Grid, King, Orthogonal, Pos, Query,
    RightDown,
};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::oracle::dice::Dice;
use crate::oracle::{KING, ORTHOGONAL};

/// A 2×2 matrix of wrapping integers, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matrix([Wrapping<u64>; 4]);

impl Matrix {
    /// One that hardly commutes with that of any other step.
    pub fn of(from: Pos, to: Pos) -> Self {
        Self([from.row + 1, from.col, to.row, to.col + 2].map(|entry| Wrapping(entry as u64)))
    }
}

impl Add for Matrix {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl Mul for Matrix {
    type Output = Self;

    fn mul(self, Self([e, f, g, h]): Self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h])
    }
}

impl Zero for Matrix {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }
}

impl One for Matrix {
    fn one() -> Self {
        Self([1, 0, 0, 1].map(Wrapping))
    }
}

fn snakes(board: &Grid<()>) -> Query<'_, ()> {
    board.paths(Orthogonal).corner_to_corner().self_avoiding()
}

#[test]
fn matrices_are_multiplied_in_path_order() {
    let board = Grid::open(5, 5);
    let product = |path: Vec<Pos>| {
        path.windows(2).fold(Matrix::one(), |it, step| it * Matrix::of(step[0], step[1]))
    };
    let paths = snakes(&board).iter().unwrap().map(Result::unwrap);
    let weight = |from: Cell<'_, ()>, to: Cell<'_, ()>| Matrix::of(from.pos(), to.pos());
    assert_eq!(
        snakes(&board).weighted_sum(weight),
        Ok(paths.map(product).fold(Matrix::zero(), Add::add))
    );
    let Err(Error::Unsupported { declines, .. }) =
        snakes(&board).using("hashed-frontier").weighted_sum(weight)
    else {
        panic!("the frontier cannot keep the order");
    };
    assert_eq!(declines, [("hashed-frontier".into(), Decline::WeightOrder)]);
}

#[test]
fn weights_that_commute_stay_on_the_frontier() {
    // OEIS A007764.
    const COUNT: u64 = 789_360_053_252;
    let board = Grid::open(8, 8);
    let paths = snakes(&board).using("hashed-frontier");
    assert_eq!(paths.weighted_sum(|_, _| 1.0), Ok(COUNT as f64));
    assert!(
        paths.weighted_sum(|_, _| 1f32).is_ok_and(|sum| (sum / COUNT as f32 - 1.0).abs() < 1e-4)
    );
    assert_eq!(paths.weighted_sum(|_, _| 1), Ok(COUNT));
    assert_eq!(paths.weighted_sum(|_, _| Wrapping(1)), Ok(Wrapping(COUNT as u8)));
    assert_eq!(paths.weighted_sum(|_, _| BigUint::one()), Ok(COUNT.into()));
    assert_eq!(paths.weighted_sum(|_, _| -BigInt::one()), Ok(COUNT.into()));
    let rational = paths.weighted_sum_commutative(|_, _| BigRational::one());
    assert_eq!(rational, Ok(BigRational::from_integer(COUNT.into())));
}

#[test]
fn a_weight_may_borrow_and_need_not_be_comparable() {
    #[derive(Clone)]
    struct Bare<'a>(u32, PhantomData<&'a u8>);
    impl Add for Bare<'_> {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self(self.0 + other.0, self.1)
        }
    }
    impl Mul for Bare<'_> {
        type Output = Self;
        fn mul(self, other: Self) -> Self {
            Self(self.0 * other.0, self.1)
        }
    }
    impl Zero for Bare<'_> {
        fn zero() -> Self {
            Self(0, PhantomData)
        }
        fn is_zero(&self) -> bool {
            self.0 == 0
        }
    }
    impl One for Bare<'_> {
        fn one() -> Self {
            Self(1, PhantomData)
        }
    }
    fn total<W: Zero + One + Clone + Send + Sync>() -> W {
        snakes(&Grid::open(3, 3)).weighted_sum(|_, _| W::one()).unwrap()
    }
    assert_eq!(total::<Bare<'_>>().0, 12);
}

#[test]
fn an_integer_sum_is_exact_or_an_overflow() {
    let board = Grid::open(35, 35);
    let across = board.paths(RightDown).corner_to_corner();
    assert_eq!(across.weighted_sum(|_, _| 1u128), Ok(28_453_041_475_240_576_740));
    let error = across.weighted_sum(|_, _| 1u64).unwrap_err();
    assert!(matches!(error, Error::Overflow { bits: 65, target: "u64", .. }), "{error}");
    let from_the_corner = board.paths(RightDown).start((0, 0));
    assert_eq!(
        from_the_corner.weighted_by_end(|_, _| 1i32).unwrap_err().kind(),
        ErrorKind::Overflow
    );
    let long = board.paths(King).steps(400);
    assert_eq!(long.weighted_sum(|_, _| 1u8).unwrap_err().kind(), ErrorKind::Overflow);
    assert_eq!(long.weighted_sum(|_, _| -1i64).unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn parts_that_do_not_matter_may_overflow() {
    let board = Grid::open(90, 90);
    let across = board.paths(RightDown).corner_to_corner();
    // Only the path along the top comes into the last column with a weight.
    let along_the_top = |from: Cell<'_, ()>, to: Cell<'_, ()>| {
        u8::from(to.pos().col < 89 || from.pos().col == 89 || to.pos().row == 0)
    };
    assert_eq!(across.weighted_sum(along_the_top), Ok(1));
    assert_eq!(across.weighted_by_end(along_the_top).map(|sums| sums[(89, 89)]), Ok(1));
    // The paths that begin to the right cancel those that begin downwards.
    let mirrored = |_: Cell<'_, ()>, to: Cell<'_, ()>| if to.pos() == (0, 1) { -1 } else { 1i8 };
    assert_eq!(across.weighted_sum(mirrored), Ok(0));
}

#[test]
fn the_ends_of_each_range_fit() {
    let row = Grid::open(1, 3);
    let path = row.paths(RightDown).corner_to_corner();
    fn product<W: Zero + One + Copy + Send + Sync>(
        path: &Query<'_, ()>,
        factors: [W; 2],
    ) -> Result<W, ErrorKind> {
        path.weighted_sum(|from, _| factors[from.pos().col]).map_err(|error| error.kind())
    }
    assert_eq!(product(&path, [u128::MAX / 3, 3]), Ok(u128::MAX));
    assert_eq!(product(&path, [1u128 << 64, 1 << 64]), Err(ErrorKind::Overflow));
    assert_eq!(product(&path, [i128::MIN / 2, 2]), Ok(i128::MIN));
    assert_eq!(product(&path, [i128::MIN, -1]), Err(ErrorKind::Overflow));
    assert_eq!(product(&path, [i128::MIN, i128::MIN]), Err(ErrorKind::Overflow));
    assert_eq!(product(&path, [u64::MAX / 3, 3]), Ok(u64::MAX));
    assert_eq!(product(&path, [(1u64 << 53) + 1, 1]), Ok((1 << 53) + 1));
    assert_eq!(product(&path, [-3i64, (1 << 52) + 1]), Ok(-3 * ((1 << 52) + 1)));
    assert_eq!(product(&path, [-64i8, 2]), Ok(i8::MIN));
    assert_eq!(product(&path, [64i8, 2]), Err(ErrorKind::Overflow));
}

#[test]
fn every_counter_has_the_same_rule_for_infinities() {
    let mut dice = Dice::new(9, &[]);
    let (mut finite, mut infinite, mut undefined) = (0, 0, 0);
    for round in 0..600 {
        let rare = dice.pick(&[f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
        let common = dice.pick(&[[0.0, 0.0, 0.0, 1.0, 2.0], [0.0, 0.0, 1.0, -1.0, 2.0]]);
        let mut board = Grid::from_fn(3, 3, |_| dice.pick(&common)).unwrap();
        board[(dice.below(3), dice.below(3))] = rare;
        let (query, counters) = match round % 3 {
            0 => (board.paths(RightDown).start((0, 0)), ["layered", "enumerate"]),
            1 => (board.paths(Orthogonal).start((0, 0)).steps(6), ["layered", "enumerate"]),
            _ => (
                board.paths(Orthogonal).start((0, 0)).self_avoiding(),
                ["hashed-frontier", "enumerate"],
            ),
        };
        let paths = query.iter().unwrap().map(Result::unwrap);
        let factors = paths.map(|path| Vec::from_iter(path[1..].iter().map(|&pos| board[pos])));
        let products =
            factors.filter(|all| !all.contains(&0.0)).map(|all| all.iter().product::<f64>());
        let expected: f64 = products.sum();
        for counter in counters {
            let found = query.clone().using(counter).weighted_sum(|_, to| *to.value()).unwrap();
            assert!(
                found == expected || found.is_nan() && expected.is_nan(),
                "{counter}: {found} for {expected}\n{board}"
            );
        }
        finite += usize::from(expected.is_finite());
        infinite += usize::from(expected.is_infinite());
        undefined += usize::from(expected.is_nan());
    }
    assert!(finite.min(infinite).min(undefined) > 30, "{finite}, {infinite}, {undefined}");
}

#[test]
fn floats_keep_their_range_and_their_small_terms() {
    // Every path weighs 1, but not every set of its steps.
    let board = Grid::open(5, 5);
    for extreme in [1e-120, 1e120, 1e300] {
        let weight = |from: Cell<'_, ()>, _: Cell<'_, ()>| {
            if (from.pos().row + from.pos().col).is_multiple_of(2) {
                extreme
            } else {
                1.0 / extreme
            }
        };
        let sum: f64 = snakes(&board).using("hashed-frontier").weighted_sum(weight).unwrap();
        assert!((sum - 8512.0).abs() < 1e-6, "{sum}");
    }
    assert_eq!(snakes(&board).weighted_sum(|_, _| 1e300), Ok(f64::INFINITY));
    assert_eq!(snakes(&board).weighted_sum(|_, _| 1e-300), Ok(0.0));
    // The first path is so heavy that an `f32` would not notice any one of the others.
    let across = board.paths(RightDown).corner_to_corner().using("enumerate");
    let sum = across.weighted_sum(|_, to| if to.pos() == (0, 4) { 16_777_217f32 } else { 1.0 });
    assert_eq!(sum, Ok((16_777_216.0 + 69.0f64) as f32));
}

/// The stencil multiplies once for a whole row if the weights into each of its cells are equal.
#[test]
fn weights_of_the_cell_entered_have_the_same_sum_as_any() {
    for seed in 0..12 {
        let dice = &mut Dice::new(seed, &[]);
        let grid = Grid::from_fn(20, 45, |_| dice.below(12) as i64 - 2).unwrap();
        let moves = dice.pick(&[KING, ORTHOGONAL, &[(0, 1), (1, 0), (-1, -1)], &KING[..6]]);
        let mut walks = grid.paths(moves).passable(|&value| value != 9).steps(24..=30);
        if dice.one_in(2) {
            walks = walks.wrapping_cols();
        }
        // In some rows the weights depend on the cell left too.
        let weight = |from: Cell<'_, i64>, to: Cell<'_, i64>| {
            to.value() + if to.pos().row % 7 == 3 { from.value() % 2 } else { 0 }
        };
        let exact = walks.weighted_sum(|from, to| BigInt::from(weight(from, to))).unwrap();
        let float = walks.weighted_sum(|from, to| weight(from, to) as f64).unwrap();
        assert!((float / exact.to_f64().unwrap() - 1.0).abs() < 1e-9, "seed {seed}");
        let plan = walks.explain_for(Answer::Weights, None).unwrap();
        assert_eq!(plan.estimate("layered").unwrap().method(), "a vector stencil on a graph");
    }
}
