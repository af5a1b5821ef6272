//! Stepping a stencil, and reading each kind of answer off its layers.

use std::ops::Range;

use num_bigint::BigUint;

use super::arrangement::{Arrangement, Kind};
use crate::answer::Answer;
use crate::counter::Job;
use crate::error::{Decline, Result};
use crate::geometry::Pos;
use crate::kernels::{Digits, LaneKind, Lanes, Layer, Level, Masked, Residues, Stencil, Stepper};
use crate::lengths::Lengths;
use crate::limits::{self, Buffer, tick};
use crate::numbers::{Counts, Numbers, from_words};
use crate::rules::{Form, RuleSet};
use crate::transfer::rewind;

/// The job of stepping `entries`. The `lengths` have a maximum, and the rules in `words` are all
/// words.
pub(super) fn start<'p, 'a>(
    entries: Box<dyn Arrangement + 'p>,
    words: Option<&'p RuleSet<'a>>,
    lengths: Lengths,
    modulus: Option<u64>,
) -> Result<Box<dyn Job<'a> + 'p>> {
    let (open, stencil) = (entries.flags(Kind::Open, &|_, _| {})?, entries.stencil(false)?);
    macro_rules! pass {
        ($lanes:expr, $visits:expr) => {{
            let stepper = Stepper::new(Level::new(), $lanes, open.len(), stencil.reach);
            let visits = $visits;
            Box::new(Pass { entries, words, lengths, stencil, open, stepper, modulus, visits })
        }};
    }
    Ok(match LaneKind::of(modulus) {
        LaneKind::Narrow(lanes) => pass!(lanes, Pass::residue_visits),
        LaneKind::Wide(lanes) => pass!(lanes, Pass::residue_visits),
        LaneKind::Exact => pass!(Digits, Pass::exact_visits),
    })
}

struct Pass<'p, 'a, A: Lanes> {
    entries: Box<dyn Arrangement + 'p>,
    /// The words whose letters must be looked at in each step, as the stencil does not know them.
    words: Option<&'p RuleSet<'a>>,
    lengths: Lengths,
    stencil: Stencil,
    /// The entries on which a walk can be, whatever its letter.
    open: Buffer<i8>,
    stepper: Stepper<A>,
    modulus: Option<u64>,
    /// Sums, over each number of steps, the ways to arrive times the ways to finish.
    visits: fn(&Self) -> Result<Numbers<Pos>>,
}

/// The layers that meet after some number of steps.
struct Meeting<'m, A: Lanes> {
    /// The ways to arrive on each entry.
    arrivals: &'m Layer<A>,
    /// The ways to finish from each entry, now and one step later.
    onward: &'m Layer<A>,
    later: &'m Layer<A>,
}

impl<A: Lanes> Job<'_> for Pass<'_, '_, A> {
    fn count(&mut self) -> Result<BigUint> {
        let mut words = Vec::new();
        self.stepper.sum(&self.all_lengths()?, &self.ends()?, &mut words);
        Ok(from_words(&words))
    }

    fn by_length(&mut self) -> Result<Numbers<u64>> {
        let (ends, mut words, mut counts) = (self.ends()?, Vec::new(), Numbers::new());
        self.walk(0, 1, &mut |steps, layer| {
            if !self.lengths.contains(steps) {
                return Ok(());
            }
            self.stepper.sum(layer, &ends, &mut words);
            counts.push(steps, &words)
        })?;
        Ok(counts)
    }

    fn by_end(&mut self) -> Result<Numbers<Pos>> {
        let (layer, mut words, mut counts) = (self.all_lengths()?, Vec::new(), Numbers::new());
        self.entries.each(Kind::Ends, &mut |pos, entry| {
            let is_reached = self.stepper.read(&layer, entry, &mut words);
            if is_reached { counts.push(pos, &words) } else { Ok(()) }
        })?;
        Ok(counts)
    }

    fn by_state(&mut self) -> Result<Numbers<u64>> {
        let (graph, entries) = self.entries.nodes().ok_or(Decline::Answer(Answer::ByState))?;
        let (layer, mut words, mut counts) = (self.all_lengths()?, Vec::new(), self.counts(0)?);
        for node in graph.end_nodes() {
            if self.stepper.read(&layer, entries[node as usize] as usize, &mut words) {
                counts.add_at_any(graph.key(node).unwrap_or(0) as usize, &words)?;
            }
            tick(4 + words.len())?;
        }
        counts.to_numbers(|key| key as u64)
    }

    fn visits(&mut self) -> Result<Numbers<Pos>> {
        (self.visits)(self)
    }

    /// As the visits, with a step between the arrival and the ways to finish. A diagram is as fast,
    /// but for a word, or a graph with no cycle, it keeps every layer.
    fn step_uses(&mut self) -> Result<Numbers<(Pos, Pos)>> {
        let (graph, entries) = self.entries.nodes().ok_or(Decline::Answer(Answer::StepUses))?;
        let mut uses = self.counts(graph.steps().items().len())?;
        let (mut before, mut after) = (Vec::new(), self.counts(0)?);
        self.meet(&mut |Meeting { arrivals, later, .. }| {
            self.stepper.read_all(later, &mut after)?;
            for from in graph.nodes() {
                tick(2)?;
                if self.stepper.read(arrivals, entries[from as usize] as usize, &mut before) {
                    for (step, to) in graph.steps().leaving(from) {
                        tick(4 + before.len() * after.width())?;
                        uses.add_product(
                            step,
                            &before,
                            after.words(entries[to as usize] as usize),
                        )?;
                    }
                }
            }
            Ok(())
        })?;
        let mut table = Numbers::new();
        for (step, (from, to)) in graph.steps().pairs().enumerate() {
            table.push((graph.pos(from), graph.pos(to)), uses.words(step))?;
        }
        Ok(table)
    }
}

impl<A: Lanes> Pass<'_, '_, A> {
    /// A graph's [`Diagram`](crate::transfer::Diagram) takes up to twice as long.
    fn exact_visits(&self) -> Result<Numbers<Pos>> {
        let len = self.open.len();
        let (mut visits, mut before, mut after) = (self.counts(len)?, Vec::new(), Vec::new());
        self.meet(&mut |Meeting { arrivals, onward, .. }| {
            (0..len).try_for_each(|entry| {
                if !self.stepper.read(arrivals, entry, &mut before)
                    || !self.stepper.read(onward, entry, &mut after)
                {
                    return tick(1);
                }
                tick(8 + before.len() * after.len())?;
                visits.add_product(entry, &before, &after)
            })
        })?;
        self.by_cell(&|entry| visits.words(entry))
    }

    /// Residues can be multiplied in vectors too.
    fn residue_visits(&self) -> Result<Numbers<Pos>>
    where
        A: Residues,
    {
        let mut sums = Buffer::filled(self.open.len(), 0)?;
        self.meet(&mut |Meeting { arrivals, onward, .. }| {
            self.stepper.add_products(&mut sums, arrivals, onward);
            Ok(())
        })?;
        self.by_cell(&|entry| std::slice::from_ref(&sums[entry]))
    }

    /// For each entry, the walks of any allowed length that stop there.
    fn all_lengths(&self) -> Result<Layer<A>> {
        self.walk(self.lengths.limit() - self.lengths.min(), u64::MAX, &mut |_, _| Ok(()))
    }

    /// Takes all the steps from the starts, and feeds those in again at the first `fed` of them.
    /// `note` sees the first layer, and then one at least every `stride` steps, with the steps so far.
    fn walk(
        &self,
        fed: u64,
        stride: u64,
        note: &mut dyn FnMut(u64, &Layer<A>) -> Result<()>,
    ) -> Result<Layer<A>> {
        let (starts, steps) = (self.flags(Kind::Starts, 0)?, self.lengths.limit());
        let (mut layer, mut next) = (self.stepper.layer(&starts)?, self.stepper.layer(&[])?);
        let mut done = 0;
        note(done, &layer)?;
        while done < steps {
            let most = stride.min(if done < fed { fed } else { steps } - done);
            let feed = (done < fed).then_some(&starts[..]);
            done += self.advance(&self.stencil, done + 1, feed, &layer, &mut next, most)?;
            std::mem::swap(&mut layer, &mut next);
            note(done, &layer)?;
            limits::progress(done as f64 / steps as f64)?;
        }
        Ok(layer)
    }

    /// Shows `note` the layers from the starts and from the ends, for each number of steps.
    fn meet(&self, note: &mut dyn FnMut(Meeting<'_, A>) -> Result<()>) -> Result<()> {
        let (stepper, most) = (&self.stepper, self.lengths.limit());
        let (starts, ends) = (self.flags(Kind::Starts, 0)?, self.flags(Kind::Ends, most)?);
        let backward = self.entries.stencil(true)?;
        let (mut onward, mut later) = (stepper.layer(&ends)?, stepper.layer(&[])?);
        let step = |taken, from: &Layer<A>, to: &mut Layer<A>| {
            self.advance(&self.stencil, taken, None, from, to, 1).map(drop)
        };
        let visit = |taken: u64, arrivals: &Layer<A>| {
            note(Meeting { arrivals, onward: &onward, later: &later })?;
            if let Some(sooner) = taken.checked_sub(1) {
                let feed = self.lengths.contains(sooner).then_some(&ends[..]);
                self.advance(&backward, sooner, feed, &onward, &mut later, 1)?;
                std::mem::swap(&mut onward, &mut later);
            }
            limits::progress(1.0 - taken as f64 / (most as f64 + 1.0))
        };
        rewind(stepper.layer(&starts)?, most, || stepper.layer(&[]), step, visit)
    }

    /// Sets `to` to `from` after one or more steps, at most `most`, and says how many. The first
    /// of them leads to the words' letter with the given index.
    fn advance(
        &self,
        stencil: &Stencil,
        letter: u64,
        feed: Option<&[i8]>,
        from: &Layer<A>,
        to: &mut Layer<A>,
        most: u64,
    ) -> Result<u64> {
        let lettered = self.words.map(|_| self.flags(Kind::Open, letter)).transpose()?;
        let (open, most) = lettered.as_ref().map_or((&self.open, most), |open| (open, 1));
        self.stepper.advance(Masked { stencil, open, feed }, from, to, most)
    }

    /// Flags the entries of a kind that have, in every word, the letter with this index.
    fn flags(&self, kind: Kind, letter: u64) -> Result<Buffer<i8>> {
        let forms = Vec::from_iter(self.words.iter().flat_map(|words| words.forms()));
        self.entries.flags(kind, &|first, flags| {
            for form in &forms {
                if let Form::Letters(test) = form {
                    test(letter as usize, first, flags);
                }
            }
        })
    }

    /// The runs of entries that hold the ends, and no other open entry.
    fn ends(&self) -> Result<Buffer<Range<usize>>> {
        let ends = self.entries.flags(Kind::Ends, &|_, _| {})?;
        let (mut runs, mut done) = (Buffer::new(), 0);
        while let Some(skipped) = ends[done..].iter().position(|&is_end| is_end != 0) {
            let first = done + skipped;
            let mut rest = ends[first..].iter().zip(&self.open[first..]);
            done = rest.position(|(end, open)| end != open).map_or(ends.len(), |len| first + len);
            runs.push(first..done)?;
        }
        Ok(runs)
    }

    fn by_cell<'w>(&self, words: &dyn Fn(usize) -> &'w [u64]) -> Result<Numbers<Pos>> {
        let mut counts = Numbers::new();
        self.entries.each(Kind::Open, &mut |pos, entry| counts.push(pos, words(entry)))?;
        Ok(counts)
    }

    fn counts(&self, len: usize) -> Result<Counts> {
        Counts::new(len, self.modulus)
    }
}
