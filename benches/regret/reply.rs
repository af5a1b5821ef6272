//! Asking for each kind of answer, and putting it in a form that is the same in every wording.

use std::collections::BTreeMap;

use gridpaths::{Answer, BigInt, BigUint, Cell, Grid, Pos, Query, Result, Usage};
use rand::{SeedableRng, rngs::StdRng};

use crate::wording::{Worded, code};

/// The numbers that are not 0, each under a key. Of paths it has only how many there were, as their
/// order depends on the wording.
pub type Reply = BTreeMap<Vec<usize>, BigInt>;

/// Makes the reply, which is not part of the time that is measured.
pub type Answered<'a> = Box<dyn FnOnce() -> Reply + 'a>;

/// How many paths are listed or drawn, and the number of the one that is looked up.
const SOME_PATHS: usize = 10;
const NUMBER: u64 = 1_000_000;

impl Worded<'_> {
    /// Asks the case's question of `query`, which may have limits or a forced counter.
    pub fn ask<'a>(&'a self, query: &Query<'_, char>) -> Result<Answered<'a>> {
        use Answer::*;
        // It is the same either way, and the sums of its products are exact.
        let weight = |from: Cell<'_, char>, to: Cell<'_, char>| u64::from(code(from) == code(to));
        let big_weight =
            |from: Cell<'_, char>, to: Cell<'_, char>| BigUint::from(1 + weight(from, to));
        let rest = |sum: &u32, _: Cell<'_, char>, to: Cell<'_, char>| Some((sum + code(to)) % 3);
        Ok(match (self.case.asked, self.case.modulus) {
            (Total, None) => number(query.count()?),
            (Total, Some(modulus)) => number(query.count_mod(modulus)?),
            (ByLength, None) => table(query.by_length()?),
            (ByLength, Some(modulus)) => table(query.by_length_mod(modulus)?),
            (ByEnd, None) => self.cells(query.by_end()?, |count| count.clone()),
            (ByEnd, Some(modulus)) => self.cells(query.by_end_mod(modulus)?, |&residue| residue),
            (Visits, None) => self.cells(query.visits()?, |count| count.clone()),
            (Visits, Some(modulus)) => self.cells(query.visits_mod(modulus)?, |&residue| residue),
            (ByWidth, None) => table((0..).zip(query.by_width()?)),
            (ByWidth, Some(modulus)) => table((0..).zip(query.by_width_mod(modulus)?)),
            (ByState, _) => {
                table(query.by_state(|it| Some(code(it) % 3), rest, |&it| it.into())?)
            }
            (UpTo, _) => number(query.count_up_to(2)?),
            (AnyPath, _) => number(query.any_path()?.is_some()),
            (Paths, _) => number(query.iter()?.take(SOME_PATHS).collect::<Result<Vec<_>>>()?.len()),
            (Numbered, _) => number(query.nth(NUMBER)?.is_some()),
            (Samples, _) => {
                let (sampler, mut rng) = (query.sampler()?, StdRng::seed_from_u64(0));
                let draws = (0..SOME_PATHS).map(|_| sampler.sample(&mut rng));
                number(draws.collect::<Result<Option<Vec<_>>>>()?.is_some())
            }
            (Weights, _) => number(query.weighted_sum_commutative(big_weight)?),
            (WeightsByEnd, _) => self.cells(query.weighted_by_end(big_weight)?, |sum| sum.clone()),
            (Optimum, _) => number(query.optimum()?.map_or(0, |best| best + 1)),
            (Distances, _) => {
                self.cells(query.distances::<u64>()?, |it| it.map_or(0, |sum| sum + 1))
            }
            (OptimaByEnd, _) => self.cells(query.optima_by_end()?, |it| {
                it.as_ref().map_or(BigUint::ZERO, |(best, count)| (count << 32) + best)
            }),
            (StepUses, _) => {
                let uses = query.step_uses()?.into_iter();
                let key = |from, to| self.key(<[_; 2]>::from(self.ordered(from, to)));
                entries(uses.map(move |((from, to), count)| (key(from, to), count)))
            }
            (Edges, _) => {
                let edges = Vec::from_iter(query.edges()?.iter());
                entries(edges.into_iter().map(|((one, other), usage)| {
                    let key = self.key([one, other]).min(self.key([other, one]));
                    (key, 1 + u8::from(usage == Usage::Always))
                }))
            }
            (GeneratingFunction, _) => {
                let fraction = query.generating_function()?;
                table((0..).zip([fraction.numerator(), fraction.denominator()].concat()))
            }
            (other, _) => unreachable!("no case asks for {other}"),
        })
    }

    fn key<const N: usize>(&self, cells: [Pos; N]) -> Vec<usize> {
        cells.into_iter().flat_map(|pos| <[usize; 2]>::from(self.place(pos))).collect()
    }

    fn cells<'a, T: 'a, N: Into<BigInt> + 'a>(
        &'a self,
        grid: Grid<T>,
        read: fn(&T) -> N,
    ) -> Answered<'a> {
        Box::new(move || entries(grid.iter().map(|(pos, it)| (self.key([pos]), read(it))))())
    }
}

fn number<'a>(number: impl Into<BigInt> + 'a) -> Answered<'a> {
    table([(0, number)])
}

fn table<'a, N: Into<BigInt>>(table: impl IntoIterator<Item = (u64, N)> + 'a) -> Answered<'a> {
    Box::new(|| entries(table.into_iter().map(|(key, number)| (vec![key as usize], number)))())
}

fn entries<'a, N: Into<BigInt>>(all: impl Iterator<Item = (Vec<usize>, N)> + 'a) -> Answered<'a> {
    let numbers = all.map(|(key, number)| (key, number.into()));
    Box::new(|| numbers.filter(|(_, number)| *number != BigInt::ZERO).collect())
}
