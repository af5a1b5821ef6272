//! The builder's calls that put rules on steps, on a path's shape, and on what it spells.

use std::hash::Hash;
use std::sync::Arc;

use super::Query;
use super::automata::{Closures, rule_of};
use super::cells::test_values;
use super::closures::{OnRows, cells_of, check_direction};
use crate::automaton::{Automaton, Cell};
use crate::dictionary::{Dictionary, Word};
use crate::geometry::{Offset, Pos};
use crate::lengths::Lengths;
use crate::mark::Mark;
use crate::moves::Shape;
use crate::rules::any_word::AnyWord;
use crate::rules::passing::Passing;
use crate::rules::quota::{Quotas, Turns};
use crate::rules::schedule::Schedule;
use crate::rules::word::Spelling;

/// # Rules along the path
impl<'a, T: Sync> Query<'a, T> {
    /// Keeps the paths whose values, first cell included, are exactly `word`: a list of values, or on a
    /// grid of characters a string.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let letters: Grid<char> = "ca\nat".parse()?;
    /// assert_eq!(letters.paths(King).spelling("cat").count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn spelling<K>(mut self, word: impl Word<T, K>) -> Self
    where
        T: PartialEq + Send,
    {
        let (grid, letters) = (self.grid.view(), Arc::<[T]>::from(word.into_letters()));
        let (len, shared) = (letters.len(), Arc::clone(&letters));
        let has =
            move |index: usize, pos| shared.get(index).is_some_and(|letter| grid.at(pos) == letter);
        let test = Box::new(move |index: usize, first, flags: &mut [bool]| {
            let letter = &letters[index];
            test_values(grid, first, flags, |value| value == letter);
        });
        self.spec.rules.add(Spelling { len, has, test });
        self.cells(len as u64)
    }

    /// Keeps the paths that spell any word of a [`Dictionary`], or of a list of strings.
    /// [`words`](Self::words) says which are found.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let letters: Grid<char> = "tea\nrso".parse()?;
    /// let traces = letters.paths(King).self_avoiding().spelling_any(["rest", "sea", "test", "toast"]);
    /// let found: Result<Vec<String>, _> = traces.words()?.map(|word| word.map(String::from_iter)).collect();
    /// assert_eq!(found?, ["rest", "sea"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn spelling_any(mut self, words: impl Into<Dictionary<T>>) -> Self
    where
        T: Eq + Hash,
    {
        let words: Dictionary<T> = words.into();
        let (letters, longest) = (self.grid.map(|letter| words.number(letter)), words.trie.longest);
        self.spec.rules.add(AnyWord { trie: words.trie, letters });
        self.cells(..=longest)
    }

    /// Allows only the steps that pass `test`, which sees the cell left and the cell entered.
    /// Both are passable.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// let heights = Grid::parse_digits("32\n21")?;
    /// let downhill = heights.paths(Orthogonal).step_if(|from, to| to.value() < from.value());
    /// assert_eq!(downhill.corner_to_corner().count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn step_if(
        mut self,
        test: impl Fn(Cell<'_, T>, Cell<'_, T>) -> bool + Send + Sync + 'a,
    ) -> Self {
        self.spec.step_tests.push(Arc::new(OnRows(self.grid.view(), test)));
        self
    }

    /// Allows a diagonal move of one cell only if both cells beside it are passable. A diagonal
    /// [slide](crate::Sliding) must pass that test at each cell. Leaps, and steps between hexagons,
    /// have no corners.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let board = Grid::open(2, 2);
    /// let paths = board.paths(King).avoid([(0, 1)]).corner_to_corner().shortest();
    /// assert_eq!(paths.optimum()?, Some(1));
    /// assert_eq!(paths.no_corner_cutting().optimum()?, Some(2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn no_corner_cutting(mut self) -> Self {
        if matches!(self.spec.shape, Shape::Hexagonal { .. }) {
            return self;
        }
        self.spec.may_cut_corners = false;
        self
    }

    /// Keeps the paths with this many turns: a `u64` or a range of them.
    ///
    /// A turn is a step whose [direction](Cell::direction) differs from the one before, so going back
    /// is one. On a cycle, the closing step comes before the first.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let board = Grid::open(3, 3);
    /// assert_eq!(board.paths(RightDown).corner_to_corner().turns(..=2).count_as::<u32>()?, 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn turns(mut self, turns: impl Into<Lengths>) -> Self {
        self.spec.rules.edit(|Turns(allowed)| *allowed = allowed.and(turns));
        self
    }

    /// Keeps the paths that have one step for each item, in that [direction](Cell::direction).
    /// `None` allows any. A direction that no move has is an error. Moves of your own that vary by cell
    /// are searched for it on boards of up to 2^22 cells; on a larger one the count is 0.
    ///
    /// ```
    /// use gridpaths::{Grid, Offset, Orthogonal};
    ///
    /// let (board, down) = (Grid::open(3, 3), Some(Offset::new(1, 0)));
    /// let paths = board.paths(Orthogonal).start((0, 0)).directions([None, down, None]);
    /// assert_eq!(paths.count_as::<u32>()?, 4 + 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn directions(mut self, directions: impl IntoIterator<Item = Option<Offset>>) -> Self {
        let directions = Vec::from_iter(directions);
        let steps = directions.len() as u64;
        let given = (1..).zip(directions).filter_map(|(step, direction)| Some((step, direction?)));
        self.spec.rules.edit(|Schedule::<Offset>(all)| all.extend(given));
        self.steps(steps)
    }

    /// Keeps the paths in which the total of a set of [`Mark`]s is a `u64` or lies in a range. A mark that is
    /// given twice is one mark. For a family or a set of loops, it is the total over all of them.
    ///
    /// A pair of cells stands for their edge. It is an error if no move would join them, even with every
    /// cell passable.
    ///
    /// ```
    /// use gridpaths::{Grid, Mark, Orthogonal};
    ///
    /// // A Slitherlink clue: the loop takes three sides of the top left square.
    /// let sides = [((0, 0), (0, 1)), ((0, 1), (1, 1)), ((1, 1), (1, 0)), ((1, 0), (0, 0))];
    /// assert_eq!(Grid::open(2, 3).paths(Orthogonal).cycles().quota(sides, 3).count_as::<u32>()?, 1);
    ///
    /// // A Yajilin clue: two cells of the top row stay off the loop.
    /// let off = (0..4).map(|col| Mark::cell((0, col)).never());
    /// assert_eq!(Grid::open(2, 4).paths(Orthogonal).cycles().quota(off, 2).count_as::<u32>()?, 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn quota(
        mut self,
        marks: impl IntoIterator<Item: Into<Mark>>,
        total: impl Into<Lengths>,
    ) -> Self {
        let marks = marks.into_iter().map(Into::into);
        self.spec.rules.edit(|quotas: &mut Quotas| quotas.push(marks, total.into()));
        self
    }

    /// Closes these edges, so that no step joins their two cells either way. It is a [`quota`](Self::quota) of 0.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let (town, roadworks) = (Grid::open(3, 3), [((0, 0), (0, 1)), ((2, 1), (2, 0))]);
    /// assert_eq!(town.paths(RightDown).corner_to_corner().avoid_edges(roadworks).count_as::<u32>()?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn avoid_edges(
        self,
        edges: impl IntoIterator<Item = (impl Into<Pos>, impl Into<Pos>)>,
    ) -> Self {
        self.quota(edges, 0)
    }

    /// Allows a path to pass through a cell only as `test` says. It sees the cell before, the cell
    /// itself and the cell after, wherever a path both enters and leaves a cell. For
    /// [`cycles`](Self::cycles), it must say the same of the way back.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal};
    ///
    /// // Straight on through each `o`.
    /// let board: Grid<char> = "...\n.o.\n...".parse()?;
    /// let loops = board.paths(Orthogonal).cycles().visiting([(1, 1)]);
    /// let loops = loops.pass_if(|_, cell, after| *cell.value() != 'o' || cell.direction() == after.direction());
    /// assert_eq!(loops.count_as::<u32>()?, 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn pass_if(
        mut self,
        test: impl Fn(Cell<'_, T>, Cell<'_, T>, Cell<'_, T>) -> bool + Send + Sync + 'a,
    ) -> Self {
        let grid = self.grid.view();
        self.spec.rules.add(Passing(Box::new(move |into, out| {
            let ([before, cell], [_, after]) = (cells_of(grid, into), cells_of(grid, out));
            check_direction(into, cell, |cell| _ = test(before, cell, after))?;
            check_direction(out, after, |after| _ = test(before, cell, after))?;
            Ok(test(before, cell, after))
        })));
        self
    }

    /// Keeps the paths that an [`Automaton`] accepts. That trait has an example.
    pub fn automaton(mut self, automaton: impl Automaton<T> + 'a) -> Self {
        self.spec.rules.add(rule_of(self.grid, automaton, |_, _, _| 0, |_| Ok(None)));
        self
    }

    /// Carries a state along the path: an [`Automaton`] made of its three methods.
    ///
    /// ```
    /// use gridpaths::{Grid, RightDown};
    ///
    /// let numbers = Grid::parse_digits("12\n34")?;
    /// let even_sums = numbers.paths(RightDown).corner_to_corner().tracking(
    ///     |first| Some(first.value() % 2),
    ///     |sum, _, to| Some((sum + to.value()) % 2),
    ///     |sum| *sum == 0,
    /// );
    /// assert_eq!(even_sums.count_as::<u32>()?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn tracking<S: Eq + Hash + Send + 'a>(
        self,
        start: impl Fn(Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        step: impl Fn(&S, Cell<'_, T>, Cell<'_, T>) -> Option<S> + Send + Sync + 'a,
        accepts: impl Fn(&S) -> bool + Send + Sync + 'a,
    ) -> Self {
        self.automaton(Closures::new(start, step, accepts))
    }

    /// Keeps the paths whose every prefix, the whole path too, passes `test`.
    ///
    /// Only enumeration can honour this, so prefer a state that [`tracking`](Self::tracking) can
    /// carry. If the test lets paths go on for ever, the count ends only at a limit.
    ///
    /// ```
    /// use gridpaths::{Grid, Orthogonal, Pos};
    ///
    /// // Each cell at most twice.
    /// let twice = |path: &[Pos]| path.iter().filter(|&pos| Some(pos) == path.last()).count() <= 2;
    /// assert_eq!(Grid::open(1, 2).paths(Orthogonal).path_if(twice).count_as::<u32>()?, 8);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path_if(mut self, test: impl Fn(&[Pos]) -> bool + Send + Sync + 'a) -> Self {
        self.spec.path_tests.push(Arc::new(test));
        self
    }
}

#[cfg(feature = "regex")]
impl Query<'_, char> {
    /// Keeps the paths whose letters, as a whole, match a regular expression in the syntax of the
    /// `regex` crate. A path counts once however it matches. Classes and `\b` are
    /// Unicode's, on any grid. Needs the feature `regex`.
    ///
    /// ```
    /// use gridpaths::{Grid, King};
    ///
    /// let letters: Grid<char> = "ab\nba".parse()?;
    /// assert_eq!(letters.paths(King).matching("ab{1,3}a").count_as::<u32>()?, 24);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn matching(mut self, pattern: &str) -> Self {
        let grid = self.grid;
        match crate::rules::pattern::compile(pattern, move |pos| grid[pos]) {
            Ok(rule) => self.spec.rules.add(rule),
            Err(error) => self.spec.mistake = self.spec.mistake.or(Some(error)),
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::error::{Error, Result};
    use crate::geometry::Step;
    use crate::rules::{Dfa, Form, Rule};
    use crate::{ErrorKind, Grid, LastDirection, Orthogonal, RightDown};

    /// A rule that no method has heard of: a visit to each of two cells. It may have a form.
    #[derive(Clone, Default)]
    struct Both {
        cells: [Pos; 2],
        has_form: bool,
    }

    impl Rule for Both {
        fn automaton<'r>(self: Arc<Self>) -> Result<Box<dyn Dfa + 'r>> {
            Ok(Box::new(self))
        }

        fn form(&self) -> Option<Form<'_>> {
            self.has_form.then_some(Form::Visits(&self.cells))
        }

        fn needs_first_cell(&self) -> bool {
            false
        }

        fn is_idle(&self) -> bool {
            self.cells[0] == self.cells[1]
        }
    }

    impl Dfa for Arc<Both> {
        fn step(&mut self, met: u32, step: Step) -> Result<Option<u32>> {
            let [one, other] = self.cells.map(|cell| u32::from(cell == step.to));
            Ok(Some(met | one | other << 1))
        }

        fn accepts(&mut self, met: u32) -> Result<bool> {
            Ok(met == 3)
        }
    }

    #[test]
    fn every_counter_keeps_a_new_rule_or_declines() {
        let (board, cells) = (Grid::open(4, 4), [Pos::new(1, 1), Pos::new(2, 3)]);
        let simple = || board.paths(Orthogonal).self_avoiding();
        let queries = [
            board.paths(RightDown).corner_to_corner(),
            board.paths(RightDown).corner_to_corner().via((0, 1)),
            board.paths(Orthogonal).start((0, 0)).steps(..=7),
            simple().corner_to_corner(),
            simple().corner_to_corner().visiting([(3, 0)]),
            simple().start((0, 0)).steps(7).through([(0, 1), (2, 2)]),
            simple().cycles().turns(..=6),
            simple().joining([((0, 0), (0, 3)), ((3, 0), (3, 3))]),
        ];
        let Err(Error::UnknownCounter { known, .. }) = simple().using("").count() else {
            panic!("no counter has an empty name")
        };
        for has_form in [false, true] {
            let mut takers = BTreeSet::new();
            for mut query in queries.clone() {
                let all = Vec::from_iter(query.iter().unwrap().map(Result::unwrap));
                let kept = all.iter().filter(|path| cells.iter().all(|cell| path.contains(cell)));
                let kept = kept.count();
                assert!(0 < kept && kept < all.len(), "{query:?}");
                query.spec.rules.add(Both { cells, has_form });
                assert_eq!(query.count_as(), Ok(kept), "{query:?}");
                for name in &known {
                    match query.clone().using(name).count_as::<usize>() {
                        Ok(count) => {
                            assert_eq!(count, kept, "{name}: {query:?}");
                            takers.insert(&name[..]);
                        }
                        Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported, "{name}"),
                    }
                }
            }
            assert!(takers.contains("layered") && takers.contains("enumerate"), "{takers:?}");
            assert_eq!(takers.contains("hashed-frontier"), has_form);
        }
    }

    #[test]
    fn a_cost_keeps_to_its_automaton_however_other_rules_come_and_go() {
        let (board, corners) = (Grid::open(4, 4), [Pos::new(0, 0), Pos::new(3, 3)]);
        let mut queries = [(); 3].map(|()| board.paths(RightDown).corner_to_corner());
        queries[0].spec.rules.add(Both { cells: corners, has_form: false });
        queries[1].spec.rules.edit(|rule: &mut Both| rule.cells = corners);
        queries[2].spec.rules.add(Both::default());
        for query in queries {
            let fewest_turns = query
                .cheapest_with(LastDirection, |last, _, to| u64::from(*last != to.direction()));
            assert_eq!(fewest_turns.count_as(), Ok(2));
        }
    }

    #[test]
    fn a_rule_with_no_form_is_taken_to_read_directions() {
        let ring = Grid::open(1, 2);
        for has_form in [false, true] {
            let mut query = ring.paths(Orthogonal).wrapping_cols().steps(1);
            query.spec.rules.add(Both { cells: [Pos::new(0, 0), Pos::new(0, 1)], has_form });
            match query.count_as::<u32>() {
                Err(error) => {
                    assert!(!has_form && matches!(error, Error::AmbiguousDirection { .. }))
                }
                Ok(count) => assert_eq!((has_form, count), (true, 2)),
            }
        }
    }
}
