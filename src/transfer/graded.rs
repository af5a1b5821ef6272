//! Telling the paths of a system apart by their length.
//!
//! Each state becomes a *span* of states, one for each length with which a path can reach it and
//! still finish in time: the coefficients of a short polynomial. Each link becomes a run of links.

use super::{End, Link, Stage, StageBuffer, System};
use crate::error::Result;
use crate::lengths::Lengths;
use crate::limits::{Buffer, tick};

/// Which lengths count, and how far they must be told apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grading {
    pub(crate) lengths: Lengths,
    /// Whether each end must know its length. If not, lengths that are sure to fit are merged.
    pub(crate) is_exact: bool,
    /// Whether each state is reached only by odd lengths or only by even ones.
    pub(crate) alternates: bool,
}

impl Grading {
    /// Whether there is anything to tell apart.
    pub(crate) fn is_needed(self) -> bool {
        self.is_exact || self.lengths != Lengths::ANY
    }

    /// `system`, graded if that is needed.
    pub(crate) fn apply<'s>(self, system: Box<dyn System + 's>) -> Box<dyn System + 's> {
        if !self.is_needed() {
            return system;
        }
        let clamp = |length: u64| length.min(u64::from(u32::MAX / 2)) as u32;
        let (least, most) = (clamp(self.lengths.min()), clamp(self.lengths.limit()));
        let merges = !self.is_exact && self.lengths.max().is_none();
        Box::new(Graded {
            inner: system,
            least,
            most,
            ceiling: if merges { least } else { u32::MAX },
            shift: u32::from(self.alternates && !merges),
            spans: Buffer::new(),
            inner_retired: 0,
            made: StageBuffer::default(),
        })
    }
}

/// The lengths `from..until`, whose states are numbered from `first`.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: u32,
    from: u32,
    until: u32,
}

impl Span {
    const EMPTY: Self = Self { first: 0, from: u32::MAX / 2, until: 0 };
}

/// The paths of a system that have an allowed length.
struct Graded<'s> {
    inner: Box<dyn System + 's>,
    least: u32,
    most: u32,
    /// Greater lengths are counted as this one.
    ceiling: u32,
    /// The binary logarithm of the gap between a state's lengths.
    shift: u32,
    /// For each state of the inner system that is held.
    spans: Buffer<Span>,
    inner_retired: usize,
    made: StageBuffer,
}

impl Graded<'_> {
    /// Gives each new state the lengths that reach it and can still be completed.
    fn lay_out(&mut self) -> Result<()> {
        let (stage, spans) = (self.inner.stage(), &mut self.spans);
        spans.fill_up(stage.held + stage.added, Span::EMPTY)?;
        for &start in stage.starts {
            spans[start as usize] = Span { first: 0, from: 0, until: 1 };
        }
        for link in stage.links {
            let (source, steps) = (spans[link.from as usize], stage.label(link).steps);
            if source.from < source.until {
                let span = &mut spans[link.to as usize];
                span.from = span.from.min(self.ceiling.min(source.from + steps));
                span.until = span.until.max(self.ceiling.min(source.until - 1 + steps) + 1);
            }
            tick(2)?;
        }
        for (state, span) in spans[stage.held..].iter_mut().enumerate() {
            if span.from < span.until {
                let left = self.inner.steps_left(state);
                let too_short = self.least.saturating_sub(*left.end()).saturating_sub(span.from);
                span.from += too_short + (too_short & self.shift);
                span.until = span.until.min((self.most + 1).saturating_sub(*left.start()));
            }
            let lengths = span.until.saturating_sub(span.from);
            span.first = self.made.add_states(((lengths + self.shift) >> self.shift) as usize)?;
            tick(8)?;
        }
        Ok(())
    }

    fn link_up(&mut self) -> Result<()> {
        let (stage, spans, made) = (self.inner.stage(), &self.spans, &mut self.made);
        let shift = self.shift;
        let state = |span: Span, length: u32| span.first + ((length - span.from) >> shift);
        for span in stage.starts.iter().map(|&start| spans[start as usize]) {
            if (span.from..span.until).contains(&0) {
                made.starts.push(span.first)?;
            }
        }
        for link in stage.links {
            let (source, target) = (spans[link.from as usize], spans[link.to as usize]);
            let steps = stage.label(link).steps;
            let mut add_run = |length: u32, longer: u32, run: u32| {
                let (from, to) = (state(source, length), state(target, longer));
                made.links.push(Link { from, to, ..*link }).and_then(|()| made.runs.push(run))
            };
            let from = source.from.max(target.from.saturating_sub(steps));
            let until = source.until.min(target.until.saturating_sub(steps));
            if from < until {
                add_run(from, from + steps, (until - from + shift) >> shift)?;
            }
            if (target.from..target.until).contains(&self.ceiling) {
                (until.max(source.from)..source.until)
                    .try_for_each(|length| add_run(length, self.ceiling, 1))?;
            }
            tick(2)?;
        }
        for end in stage.ends {
            let span = spans[end.state as usize];
            for length in (span.from..span.until).step_by(1 << shift) {
                if length >= self.least {
                    made.ends.push(End {
                        state: state(span, length),
                        steps: length.into(),
                        ..*end
                    })?;
                }
            }
        }
        let kept = spans.get(stage.retired);
        made.retired = kept.map_or(made.held + made.added, |span| span.first as usize);
        self.inner_retired = stage.retired;
        Ok(())
    }
}

impl System for Graded<'_> {
    fn advance(&mut self) -> Result<bool> {
        if self.inner_retired > 0 {
            self.spans.remove_first(self.inner_retired);
            self.spans.iter_mut().for_each(|span| span.first -= self.made.retired as u32);
        }
        self.made.begin();
        if !self.inner.advance()? {
            return Ok(false);
        }
        let held = self.spans.len();
        self.lay_out()?;
        self.link_up()?;
        for (state, span) in self.spans[held..].iter().enumerate() {
            if span.from >= span.until {
                self.inner.abandon(state);
            }
        }
        Ok(true)
    }

    fn stage(&self) -> Stage<'_> {
        Stage { labels: self.inner.stage().labels, ..self.made.stage() }
    }
}
