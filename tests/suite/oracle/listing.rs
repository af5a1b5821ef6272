//! Lists every path of a case, straight from the definitions.

use std::collections::BTreeMap;

use super::{At, Case, Event, Move, Objective};

/// A path this long shows that the case has no end of them.
const ENDLESS: usize = 100;

pub struct Oracle<'a> {
    case: &'a Case,
    /// Each passable cell, where a step from it leads, and in which direction.
    pub neighbours: BTreeMap<At, BTreeMap<At, Move>>,
}

impl Case {
    /// Every path, in dictionary order. A cycle runs from its least cell, and unless it is directed, to the
    /// lesser neighbour.
    pub fn paths(&self) -> Vec<Vec<At>> {
        let oracle = Oracle::new(self);
        oracle.best(oracle.fitting(usize::MAX).expect("the paths have no greatest length"))
    }

    /// The single cycles of the same board.
    pub fn bare_cycles(&self) -> Self {
        let (visiting, quotas) = Default::default();
        let (steps, turns, loops, hamiltonian) = Default::default();
        Self { visiting, quotas, steps, turns, loops, hamiltonian, ..self.clone() }
    }

    pub fn count(&self) -> u64 {
        self.paths().len() as u64
    }
}

impl<'a> Oracle<'a> {
    pub fn new(case: &'a Case) -> Self {
        let cells = case.passable_cells().into_iter();
        Self { case, neighbours: cells.map(|at| (at, case.steps_from(at))).collect() }
    }

    /// The paths that fit all but the objectives, unless there are over `effort` prefixes to try.
    pub fn fitting(&self, mut effort: usize) -> Option<Vec<Vec<At>>> {
        let mut found = Vec::new();
        if self.case.loops.is_some() {
            let cycles = Oracle::new(&self.case.bare_cycles()).fitting(effort)?;
            return self.add_loops(&[], &cycles, &mut found, &mut effort).map(|()| found);
        }
        for start in self.neighbours.keys() {
            if self.case.starts.as_ref().is_none_or(|starts| starts.contains(start))
                && self.case.pairs.first().is_none_or(|(first, _)| first == start)
            {
                self.extend(&mut vec![*start], &mut found, &mut effort)?;
            }
        }
        Some(found)
    }

    /// Adds the sets that have the loops of `set`, and perhaps some of `cycles`. A prefix comes last.
    fn add_loops(
        &self,
        set: &[At],
        cycles: &[Vec<At>],
        found: &mut Vec<Vec<At>>,
        effort: &mut usize,
    ) -> Option<()> {
        *effort = effort.checked_sub(1)?;
        for (place, cycle) in cycles.iter().enumerate() {
            if cycle.iter().all(|at| !set.contains(at)) {
                self.add_loops(
                    &[set, cycle, &cycle[..1]].concat(),
                    &cycles[place + 1..],
                    found,
                    effort,
                )?;
            }
        }
        let is_counted = within(self.case.loops?, self.case.parts_of(set).len());
        found.extend((is_counted && self.keeps_totals(set)).then(|| set.to_vec()));
        Some(())
    }

    fn extend(
        &self,
        path: &mut Vec<At>,
        found: &mut Vec<Vec<At>>,
        effort: &mut usize,
    ) -> Option<()> {
        if !self.may_begin(path) {
            return Some(());
        }
        *effort = effort.checked_sub(1).filter(|_| path.len() < ENDLESS)?;
        if self.is_complete(path) {
            found.push(path.clone());
        }
        for next in self.onward(path) {
            if self.case.may_revisit() || !path.contains(&next) {
                path.push(next);
                self.extend(path, found, effort)?;
                path.pop();
            }
        }
        Some(())
    }

    /// The cells that can come next. Where a path of a family ends, the next one begins.
    fn onward(&self, path: &[At]) -> Vec<At> {
        let (pairs, last) = (&self.case.pairs, path[path.len() - 1]);
        let joined = self.pairs_joined(&path[..path.len() - 1]);
        if pairs.get(joined).is_some_and(|&(_, end)| end == last) {
            let start = pairs.get(joined + 1).map(|&(start, _)| start);
            Vec::from_iter(start.filter(|start| self.neighbours.contains_key(start)))
        } else {
            self.neighbours[&last].keys().copied().collect()
        }
    }

    /// How many paths of a family have reached their ends.
    fn pairs_joined(&self, path: &[At]) -> usize {
        let mut ends = self.case.pairs.iter().map(|(_, end)| end).peekable();
        path.iter().filter(|at| ends.next_if_eq(at).is_some()).count()
    }

    /// The rules that every prefix of a path obeys.
    fn may_begin(&self, path: &[At]) -> bool {
        let (case, index) = (self.case, path.len() - 1);
        let steps = index - self.pairs_joined(&path[..index]);
        let begins = |word: &String| word.starts_with(&case.spelling(path));
        case.steps.is_none_or(|(_, most)| steps as u64 <= most)
            && case.word.as_ref().is_none_or(begins)
            && case.dictionary.as_ref().is_none_or(|words| words.iter().any(begins))
            && case.directions.as_ref().is_none_or(|all| self.follows(all, path))
            && case.at_steps.iter().all(|&(steps, at)| path.get(steps).is_none_or(|&it| it == at))
            && case.path_test.is_none_or(|test| test(path))
            && (!case.cycles || path[index] >= path[0])
            && (!case.trail || case.cycles || case.is_trail(path))
    }

    /// The rules that only the whole path obeys.
    fn is_complete(&self, path: &[At]) -> bool {
        let (case, first, last) = (self.case, path[0], path[path.len() - 1]);
        let mut rest = path;
        let mut meets = |waypoint: &At| {
            let index = rest.iter().position(|at| at == waypoint);
            index.inspect(|&index| rest = &rest[index..]).is_some()
        };
        let is_listed = || case.directed || path[1] < last;
        let closes = || path.len() >= 3 && is_listed() && self.has_step(last, first);
        let a_count = || case.spelling(path).matches('a').count();
        case.ends.as_ref().is_none_or(|ends| ends.contains(&last))
            && self.pairs_joined(path) == case.pairs.len()
            && (!case.cycles || closes())
            && case.directions.as_ref().is_none_or(|all| all.len() + 1 == path.len())
            && case.at_steps.iter().all(|&(steps, _)| steps < path.len())
            && case.via.iter().all(&mut meets)
            && case.word.as_ref().is_none_or(|word| word.len() == path.len())
            && case.dictionary.as_ref().is_none_or(|words| words.contains(&case.spelling(path)))
            && case.a_multiple.is_none_or(|k| a_count().is_multiple_of(k))
            && self.keeps_totals(path)
    }

    /// The rules that a set of loops may have too.
    fn keeps_totals(&self, path: &[At]) -> bool {
        let case = self.case;
        (!case.hamiltonian || case.visits_of(path).len() == self.neighbours.len())
            && case.steps.is_none_or(|range| within(range, case.steps_of(path).count()))
            && case.turns.is_none_or(|range| within(range, self.turns(path).len()))
            && case.visiting.iter().all(|at| path.contains(at))
            && case.quotas.iter().all(|quota| within(quota.range, quota.total(&self.events(path))))
            && case.passes_of(path).into_iter().all(|cells| case.may_pass(cells))
            && (!case.induced || case.is_induced(path))
    }

    /// All that happens on a path, as often as it does.
    pub fn events(&self, path: &[At]) -> Vec<Event> {
        let edges = self.case.steps_of(path).map(|(from, to)| Event::Edge(from, to));
        let visits = self.case.visits_of(path).into_iter().map(Event::Visit);
        edges.chain(visits).chain(self.turns(path).into_iter().map(Event::Turn)).collect()
    }

    pub fn has_step(&self, from: At, to: At) -> bool {
        self.neighbours[&from].contains_key(&to)
    }

    /// The direction of a step, or `None` if there is no such step.
    pub fn direction(&self, (from, to): (At, At)) -> Option<Move> {
        self.neighbours.get(&from)?.get(&to).copied()
    }

    /// Whether each step so far has the direction that is asked of it.
    fn follows(&self, directions: &[Option<Move>], path: &[At]) -> bool {
        let mut steps = self.case.steps_of(path).zip(directions);
        path.len() <= directions.len() + 1
            && steps.all(|(step, &wanted)| wanted.is_none() || wanted == self.direction(step))
    }

    pub fn is_turn(&self, before: (At, At), step: (At, At)) -> bool {
        self.direction(before) != self.direction(step)
    }

    /// The cell of each turn.
    pub fn turns(&self, path: &[At]) -> Vec<At> {
        let passes = self.case.passes_of(path).into_iter();
        passes
            .filter(|&[before, at, after]| self.is_turn((before, at), (at, after)))
            .map(|it| it[1])
            .collect()
    }

    /// Those of `paths` that the objectives keep.
    pub fn best(&self, mut paths: Vec<Vec<At>>) -> Vec<Vec<At>> {
        for &objective in &self.case.objectives {
            let rank = |path: &Vec<At>| objective.rank(self.score(objective, path));
            let best = paths.iter().map(rank).min();
            paths.retain(|path| Some(rank(path)) == best);
        }
        paths
    }

    pub fn score(&self, objective: Objective, path: &[At]) -> i64 {
        let mut before = None;
        let score = |step| self.step_score(objective, before.replace(step), step) as i64;
        let cells =
            self.case.visits_of(path).into_iter().map(|at| objective.of_cell(self.case.at(at)));
        self.case.steps_of(path).map(score).chain(cells).sum()
    }

    pub fn step_score(
        &self,
        objective: Objective,
        before: Option<(At, At)>,
        step: (At, At),
    ) -> u64 {
        let (from, to) = (self.case.at(step.0), self.case.at(step.1));
        let turn = || u64::from(before.is_some_and(|it| self.is_turn(it, step)));
        match objective {
            Objective::Shortest | Objective::Longest => 1,
            Objective::Cheapest(cost) | Objective::Highest(cost) => cost(from, to),
            Objective::CheapestWithTurns(cost) => cost(from, to) + turn(),
            Objective::HighestWithTurns(score) => score(from, to) * turn(),
            Objective::LeastSum(_) | Objective::GreatestSum(_) => 0,
        }
    }
}

fn within((least, most): (u64, u64), count: usize) -> bool {
    (least..=most).contains(&(count as u64))
}
