//! Finding that a board has too few of a letter for a word on a self-avoiding path.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::error::Result;
use crate::feature::Feature;
use crate::geometry::Pos;
use crate::limits::briefly;
use crate::problem::Problem;
use crate::rules::Form;

/// A search for a shorter word fails soon enough by itself, and a longer one would take much memory here.
const STEPS: RangeInclusive<u64> = 8..=512;

/// Whether some letters of a word, which fit just the same cells, are more than those (Hall's condition). If the
/// colours alternate, that is asked for each colour of the first cell.
pub(crate) fn lacks_letters(problem: &Problem<'_>) -> Result<bool> {
    let steps = problem.lengths().exact().filter(|_| problem.has(Feature::SelfAvoiding));
    let Some(len) = steps.filter(|steps| STEPS.contains(steps)).map(|steps| steps as usize + 1)
    else {
        return Ok(false);
    };
    let first_colours: &[_] =
        if problem.alternates_colours() { &[Some(0), Some(1)] } else { &[None] };
    briefly(f64::INFINITY, || {
        for form in problem.spec().rules.forms() {
            let Form::Letters(test) = form else { continue };
            let (mut letters, mut lacks) = (BTreeMap::new(), vec![false; first_colours.len()]);
            for index in 0..len {
                let has_letter = |first, flags: &mut [bool]| {
                    problem.terrain().passable(first, flags);
                    test(index, first, flags);
                };
                let Some(cells) = problem.few_cells(2 * len, has_letter)? else {
                    continue;
                };
                for (&first, lacks) in first_colours.iter().zip(&mut lacks) {
                    let fits =
                        |pos: &&Pos| first.is_none_or(|first| pos.colour() == (first + index) % 2);
                    let cells = Vec::from_iter(cells.iter().filter(fits).copied());
                    let (room, needed) = (cells.len(), letters.entry((first, cells)).or_insert(0));
                    *needed += 1;
                    *lacks |= *needed > room;
                }
            }
            if lacks.iter().all(|&lacks| lacks) {
                return Ok(true);
            }
        }
        Ok(false)
    })
}
