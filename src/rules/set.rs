//! The rules of one query.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::sync::Arc;

use super::form::Form;
use super::objective::Measure;
use super::rule::{Facts, OwnedRule, Rule};
use crate::error::Result;
use crate::feature::Features;
use crate::geometry::{Pos, Step};

/// Clones share the rules.
#[derive(Clone, Default)]
pub(crate) struct RuleSet<'a> {
    /// Those whose automata charge costs. An objective knows one by its index, so none is ever dropped.
    priced: Vec<Arc<dyn Rule + 'a>>,
    /// One for each call of the builder, in order.
    added: Vec<Arc<dyn Rule + 'a>>,
    /// One of each type, which gathers what all the calls have said.
    gathered: Vec<(TypeId, Arc<dyn OwnedRule>)>,
}

impl<'a> RuleSet<'a> {
    pub(crate) fn add(&mut self, rule: impl Rule + 'a) {
        self.added.push(Arc::new(rule));
    }

    /// Adds a rule whose automaton has [costs](super::Dfa::cost), and gives their measure.
    pub(crate) fn add_priced(&mut self, rule: impl Rule + 'a) -> Measure<'a> {
        self.priced.push(Arc::new(rule));
        Measure::StateCost(self.priced.len() - 1)
    }

    /// Changes the one rule of type `R`, which begins as its default.
    pub(crate) fn edit<R: Rule + Any + Clone + Default>(&mut self, change: impl FnOnce(&mut R)) {
        let place = self.gathered.iter().position(|(id, _)| *id == TypeId::of::<R>());
        let old = place.map(|place| self.gathered.remove(place).1 as Arc<dyn Any + Send + Sync>);
        let mut rule: Arc<R> = old.and_then(|old| old.downcast().ok()).unwrap_or_default();
        change(Arc::make_mut(&mut rule));
        self.gathered.push((TypeId::of::<R>(), rule));
    }

    /// Puts `rule` in the place of the one of its type.
    pub(crate) fn replace<R: Rule + Any>(&mut self, rule: R) {
        self.gathered.retain(|(id, _)| *id != TypeId::of::<R>());
        self.gathered.push((TypeId::of::<R>(), Arc::new(rule)));
    }

    /// The rule of type `R`, if it has been [edited](Self::edit).
    #[inline]
    pub(crate) fn get<R: Rule + Any>(&self) -> Option<&R> {
        let (_, rule) = self.gathered.iter().find(|(id, _)| *id == TypeId::of::<R>())?;
        (&**rule as &dyn Any).downcast_ref()
    }

    /// The rules as they are [loosened](Rule::loosened), if any is.
    pub(crate) fn loosened(&self, facts: &Facts<'_>) -> Option<Self> {
        let mut all = None;
        for (place, (_, rule)) in self.gathered.iter().enumerate() {
            if let Some(looser) = rule.loosened(facts) {
                all.get_or_insert_with(|| self.clone()).gathered[place].1 = looser;
            }
        }
        all
    }

    /// It is not shown the priced rules.
    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(&dyn Rule) -> bool) {
        self.added.retain(|rule| keeps(&**rule));
        self.gathered.retain(|(_, rule)| keeps(&**rule));
    }

    /// Moves the rules that are `taken` to a set of their own. It is not shown the priced rules.
    pub(crate) fn split_off(&mut self, is_taken: impl Fn(&dyn Rule) -> bool) -> Self {
        let added = self.added.extract_if(.., |rule| is_taken(&**rule)).collect();
        let gathered = self.gathered.extract_if(.., |(_, rule)| is_taken(&**rule)).collect();
        Self { priced: Vec::new(), added, gathered }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.priced.is_empty() && self.added.is_empty() && self.gathered.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &(dyn Rule + 'a)> {
        let gathered = self.gathered.iter().map(|(_, rule)| &**rule as &(dyn Rule + 'a));
        self.priced.iter().chain(&self.added).map(|rule| &**rule).chain(gathered)
    }

    /// As [`iter`](Self::iter), to keep. The priced rules come first.
    pub(super) fn shared(&self) -> impl Iterator<Item = Arc<dyn Rule + 'a>> {
        let gathered = self.gathered.iter().map(|(_, rule)| rule.clone() as Arc<dyn Rule + 'a>);
        self.priced.iter().chain(&self.added).cloned().chain(gathered)
    }

    pub(crate) fn features(&self) -> Features {
        self.iter().map(Rule::feature).collect()
    }

    /// The forms of the rules that have one. That is enough to learn facts from. To count by forms,
    /// use [`Problem::read_forms`](crate::Problem::read_forms), which misses no rule.
    pub(crate) fn forms(&self) -> impl Iterator<Item = Form<'_>> {
        self.iter().filter_map(Rule::form)
    }

    /// Whether a rule is a word, and so relies on the problem to keep its length.
    pub(crate) fn has_word(&self) -> bool {
        self.forms().any(|form| matches!(form, Form::Letters(_)))
    }

    /// Sets of cells, such that every path has a cell of each.
    pub(crate) fn landmarks(&self) -> impl Iterator<Item = Cow<'_, [Pos]>> {
        self.forms().flat_map(Form::landmarks)
    }

    /// The cells that every path visits.
    pub(crate) fn required_cells(&self) -> impl Iterator<Item = Pos> {
        self.landmarks().filter(|cells| cells.len() == 1).map(|cells| cells[0])
    }

    /// Whether the empty set of loops keeps them all.
    pub(crate) fn allow_nothing(&self) -> bool {
        self.iter().all(|rule| rule.form().is_some_and(Form::allows_nothing))
    }

    /// Whether the tests on passing let a path enter a cell by one step and leave it by the next.
    pub(crate) fn allows_passing(&self, into: Step, out: Step) -> Result<bool> {
        for form in self.forms() {
            if let Form::Passing(test) = form
                && !test(into, out)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
