//! Right/down paths on a board of any size, round a list of walls.
//!
//! **When.** There is one start and one end, there are two moves, such as right and down, and
//! the only other constraints are avoided cells, a band and the length.
//!
//! **Why it is right.** A path that meets a wall has a first one. So the paths that reach a cell and
//! meet no wall before it are all the paths there, less those that reach some earlier wall in this
//! way and go on freely. The walls are taken in order, and the end last.
//!
//! **Cost.** One binomial for each pair of walls that a path could join; no cell is looked at. With
//! a modulus the binomials come from a table of factorials, where one fits and pays.

use num_bigint::BigUint;

use super::binomial::{Binomials, Demand, ModularBinomials, binomial_bits};
use super::quadrant::Quadrant;
use super::staircase::Staircase;
use crate::arith::{multiply, multiply_nanoseconds};
use crate::counter::{Context, Counter, Estimate};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::Pos;
use crate::limits::{self, Buffer, Reservation, tick};
use crate::numbers::difference;
use crate::problem::Problem;

pub(super) struct SparseWalls;

impl Counter for SparseWalls {
    fn name(&self) -> &str {
        "sparse-walls"
    }

    fn takes(&self) -> Features {
        set_of!(Starts, Ends, Avoid, Band, Length)
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let Some(rectangle) = Rectangle::of(problem)? else {
            return Ok(Estimate::new(20.0).with_method("no path fits"));
        };
        let modulus = context.modulus();
        let stops = rectangle.walls().count() + 1;
        let demand = rectangle.demand(stops);
        let binomials = Binomials::cost(demand, modulus);
        let (nanoseconds, bytes_each, method) = match modulus {
            Some(_) if rectangle.whole.is_free() => {
                (binomials.nanoseconds, 0.0, "first walls, in words")
            }
            Some(_) => {
                (binomials.nanoseconds + 150.0 * demand.calls, 0.0, "first walls, by reflection")
            }
            None => {
                // Two walls are about a third of the way apart.
                let bits = binomial_bits(demand.n, demand.k);
                let products = pairs(stops) * (60.0 + multiply_nanoseconds(bits / 3.0));
                (binomials.nanoseconds / 2.5 + products, bits / 16.0, "first walls, exactly")
            }
        };
        Ok(Estimate::new(500.0 + 100.0 * stops as f64 + nanoseconds)
            .with_memory(binomials.bytes + stops as f64 * (56.0 + bytes_each))
            .with_method(method))
    }

    fn count(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<BigUint> {
        let Some(rectangle) = Rectangle::of(problem)? else {
            return Ok(BigUint::ZERO);
        };
        let mut stops = Buffer::collect(rectangle.walls().chain([rectangle.quadrant.end]))?;
        stops.sort_unstable();
        Binomials::with(rectangle.demand(stops.len()), context.modulus(), |source| match source {
            Binomials::Modular(source) if rectangle.whole.is_free() => {
                count_in_words(&stops, source)
            }
            _ => rectangle.count_by_staircases(&stops, source),
        })
    }
}

/// The box between the start and the end. Its positions count from the start.
struct Rectangle<'a> {
    quadrant: Quadrant,
    whole: Staircase,
    /// At their places on the board.
    avoided: &'a [Pos],
}

impl<'a> Rectangle<'a> {
    /// `None` if no path fits.
    fn of(problem: &'a Problem<'_>) -> Result<Option<Self>, Decline> {
        problem.require(Feature::Avoid)?;
        if problem.offsets().is_none_or(|offsets| offsets.len() != 2) {
            return Err(Decline::Moves("two moves, such as right and down"));
        }
        let quadrant =
            Quadrant::of(problem)?.filter(|it| problem.lengths().holds(it.whole().steps()));
        Ok(quadrant.map(|quadrant| Self {
            whole: quadrant.whole(),
            quadrant,
            avoided: problem.avoided(),
        }))
    }

    fn walls(&self) -> impl Iterator<Item = Pos> {
        self.avoided.iter().filter_map(|&wall| self.quadrant.place(wall))
    }

    fn demand(&self, stops: usize) -> Demand {
        let whole = self.whole.demand();
        Demand { n: self.whole.steps(), calls: whole.calls * pairs(stops), ..whole }
    }

    fn count_by_staircases(&self, stops: &[Pos], binomials: &Binomials) -> Result<BigUint> {
        let mut held = Reservation::new();
        let between = |from, to| self.quadrant.staircase(from, to).add_up(binomials);
        first_arrivals(stops, |to, earlier| {
            let mut blocked = BigUint::ZERO;
            for (wall, paths) in earlier {
                tick(40)?;
                blocked += multiply(paths, &between(*wall, to)?)?;
            }
            let paths = difference(between(Pos::default(), to)?, blocked, binomials.modulus());
            held.grow(8 * paths.iter_u64_digits().len())?;
            Ok(paths)
        })
    }
}

/// The count modulo one prime power, where there is no band to mind.
fn count_in_words(stops: &[Pos], binomials: &ModularBinomials) -> Result<BigUint> {
    let residue = first_arrivals(stops, |to, earlier| {
        let all = binomials.weighted_sum([(1, to.row, to.col)].into_iter())?;
        let onward =
            earlier.iter().map(|&(wall, paths)| (paths, to.row - wall.row, to.col - wall.col));
        Ok(binomials.modulus().sub(all, binomials.weighted_sum(onward)?))
    });
    residue.map(BigUint::from)
}

/// About how many pairs a path could join among the start and the stops: the walls and the end.
fn pairs(stops: usize) -> f64 {
    stops as f64 * (stops as f64 + 4.0) / 4.0
}

/// The paths that reach the last of the sorted `stops` and meet none of the others.
///
/// `arrivals` gives that number for one stop, from those of the stops that can come before it.
fn first_arrivals<T: Default>(
    stops: &[Pos],
    mut arrivals: impl FnMut(Pos, &[(Pos, T)]) -> Result<T>,
) -> Result<T> {
    // Stops come by row and are kept by column, so those that can come before one are a prefix.
    let mut by_column: Buffer<(Pos, T)> = Buffer::with_capacity(stops.len())?;
    for (done, &stop) in stops.iter().enumerate() {
        let before = by_column.partition_point(|(wall, _)| wall.col <= stop.col);
        let paths = limits::stage(0.0, 0.0, || arrivals(stop, &by_column[..before]))?;
        by_column.push((stop, paths))?;
        by_column[before..].rotate_right(1);
        limits::progress((done as f64 / stops.len() as f64).powi(2))?;
    }
    Ok(by_column.pop().map(|(_, paths)| paths).unwrap_or_default())
}
