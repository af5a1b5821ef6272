//! Puts a case to the crate.

use gridpaths::{
    Cell, Grid, Hexagonal, LastDirection, Lengths, Mark, Moves, Offset, Origin, Query, Sliding,
};

use super::{Case, Event, Objective};

impl Case {
    pub fn grid(&self) -> Grid<char> {
        Grid::from_rows(self.cells.clone()).unwrap()
    }

    /// The same query, for the crate. A board with no `#` gets no test for walls.
    pub fn query<'a>(&'a self, grid: &'a Grid<char>) -> Query<'a, char> {
        let mut query = self.moving(grid).avoid(&self.avoid).visiting(&self.visiting);
        query = self.starts.iter().fold(query, Query::starts);
        query = self.ends.iter().fold(query, Query::ends);
        // Both ways to give waypoints append.
        let (first, rest) = self.via.split_at(self.via.len().min(1));
        query = first.iter().fold(query, Query::via).through(rest);
        query = self.band.iter().fold(query, |query, &(low, high)| query.band(low..=high));
        query = self.steps.map(range).into_iter().fold(query, Query::steps);
        query = self.loops.map(range).into_iter().fold(query, Query::loops);
        query = self.turns.map(range).into_iter().fold(query, Query::turns);
        for &(steps, at) in &self.at_steps {
            query = query.at_step(steps as u64, at);
        }
        if let Some(directions) = &self.directions {
            query = query.directions(directions.iter().map(|wanted| wanted.map(Offset::from)));
        }
        query = self.word.iter().fold(query, |query, word| query.spelling(word));
        query = self.dictionary.iter().fold(query, Query::spelling_any);
        if let Some(rule) = self.rule {
            query = query.step_if(on_letters(rule));
        }
        if let Some(barred) = self.barred_direction.map(Offset::from) {
            query =
                query.step_if(move |_, to| *to.value() != 'b' || to.direction() != Some(barred));
        }
        if !self.pairs.is_empty() {
            query = query.joining(self.pairs.iter().copied());
        }
        for quota in &self.quotas {
            query = query.quota(quota.marks.iter().copied().map(mark), range(quota.range));
        }
        if let Some(test) = self.pass_test {
            query = query.pass_if(move |before, cell, after| {
                test([before, cell, after].map(|cell| (cell.pos().into(), *cell.value())))
            });
        }
        if let Some(k) = self.a_multiple {
            let add =
                move |seen: usize, letter: &char| Some((seen + usize::from(*letter == 'a')) % k);
            query = query.tracking(
                move |cell| add(0, cell.value()),
                move |&seen, _, to| add(seen, to.value()),
                |&seen| seen == 0,
            );
        }
        if let Some(test) = self.path_test {
            query = query
                .path_if(move |path| test(&path.iter().map(|&pos| pos.into()).collect::<Vec<_>>()));
        }
        query = self.objectives.iter().copied().fold(query, aiming);
        type Call<'a> = fn(Query<'a, char>) -> Query<'a, char>;
        let switches: &[(bool, Call<'a>)] = &[
            (grid.find(&'#').is_some(), |query| query.passable(|&cell| cell != '#')),
            (self.wrap, Query::wrapping),
            (self.wrap_rows, Query::wrapping_rows),
            (self.wrap_cols, Query::wrapping_cols),
            (self.no_corner_cutting, Query::no_corner_cutting),
            (self.self_avoiding, Query::self_avoiding),
            (self.hamiltonian, Query::hamiltonian),
            (self.induced, Query::induced),
            (self.trail, Query::trails),
            (self.cycles, Query::cycles),
            (self.directed, Query::directed_cycles),
        ];
        switches.iter().filter(|(on, _)| *on).fold(query, |query, (_, apply)| apply(query))
    }

    fn moving<'a>(&'a self, grid: &'a Grid<char>) -> Query<'a, char> {
        match (self.hexagonal, self.mirrored_rows, self.sliding) {
            (true, _, false) => grid.paths(Hexagonal),
            (true, _, true) => grid.paths(Sliding(Hexagonal)),
            (_, true, false) => grid.paths_by(|from| self.moves_in_row(from.pos().row)),
            (_, true, true) => grid.paths(Sliding(ByRow(self))),
            (_, _, false) => grid.paths(&self.moves),
            (_, _, true) => grid.paths(Sliding(&self.moves)),
        }
    }
}

struct ByRow<'a>(&'a Case);

impl Moves<char> for ByRow<'_> {
    fn offsets(&self, from: &Origin<'_, char>, offsets: &mut Vec<Offset>) {
        offsets.extend(self.0.moves_in_row(from.pos().row).iter().map(Offset::from));
    }
}

fn aiming(query: Query<'_, char>, objective: Objective) -> Query<'_, char> {
    match objective {
        Objective::Shortest => query.shortest(),
        Objective::Cheapest(cost) => query.cheapest(on_letters(cost)),
        Objective::CheapestWithTurns(cost) => query
            .cheapest_with(LastDirection, move |before, from, to| {
                on_letters(cost)(from, to) + turn(before, to)
            }),
        Objective::Longest => query.longest(),
        Objective::Highest(score) => query.highest(on_letters(score)),
        Objective::HighestWithTurns(score) => query
            .highest_with(LastDirection, move |before, from, to| {
                on_letters(score)(from, to) * turn(before, to)
            }),
        Objective::LeastSum(value) => query.least_sum(move |&letter| value(letter)),
        Objective::GreatestSum(value) => query.greatest_sum(move |&letter| value(letter)),
    }
}

fn mark((event, is_negated): (Event, bool)) -> Mark {
    let mark = match event {
        Event::Edge(one, other) => Mark::edge(one, other),
        Event::Visit(at) => Mark::cell(at),
        Event::Turn(at) => Mark::turn(at),
    };
    if is_negated { mark.never() } else { mark }
}

fn turn(before: &Option<Offset>, to: Cell<'_, char>) -> u64 {
    u64::from(before.is_some() && *before != to.direction())
}

fn on_letters<R>(rule: fn(char, char) -> R) -> impl Fn(Cell<'_, char>, Cell<'_, char>) -> R {
    move |from, to| rule(*from.value(), *to.value())
}

fn range((least, most): (u64, u64)) -> Lengths {
    if most == u64::MAX { (least..).into() } else { (least..=most).into() }
}
