//! The automaton of a rule.

use super::carry::{self, Carry};
use super::trace::{self, Trace, Tracer};
use crate::batch::{Batch, DEAD, Exit, Exits, Node, UNKNOWN};
use crate::error::Result;
use crate::geometry::{Pos, Step};
use crate::limits::Scratch;

/// A deterministic automaton at work, which numbers its states as it reaches them. `None` is the state
/// from which nothing is accepted.
///
/// A step with no direction is no move: it is the jump between two paths of a family or two
/// loops, or the arrival on a first cell.
///
/// The methods from [`start_all`](Self::start_all) on are loops over the others. Each automaton gets its own
/// copy, in which its steps are inlined.
pub(crate) trait Dfa: Send {
    /// The state on a path's first cell. By default, that after arriving there in state 0.
    #[inline]
    fn start(&mut self, pos: Pos) -> Result<Option<u32>> {
        self.step(0, Step::new(pos, pos, None))
    }

    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>>;

    /// The state that [`step`](Self::step) would give, or [`DEAD`], if that is known at a glance. It is
    /// shown no ambiguous step. As
    /// this changes nothing, a loop over it keeps all that it needs in registers.
    #[inline(always)]
    fn peek(&self, _state: u32, _step: Step) -> u32 {
        UNKNOWN
    }

    /// It may say `true` if the step would have the same outcome from any other cell and in any direction.
    #[inline(always)]
    fn ignores_source(&self, _state: u32, _step: Step) -> bool {
        false
    }

    /// Whether a path may end in this state.
    fn accepts(&mut self, _state: u32) -> Result<bool> {
        Ok(true)
    }

    /// The state once a cycle, which is back on its first cell, has met the step by which it left.
    fn close(&mut self, state: u32, _first: Step) -> Result<Option<u32>> {
        Ok(Some(state))
    }

    /// What a step that it allows costs, in the state before it. Only a product of automata needs the
    /// index of the `rule` that charges.
    fn cost(&self, _rule: usize, _state: u32, _step: Step) -> u64 {
        0
    }

    /// If paths are counted by this automaton's last state, the number of the state's key.
    fn key(&mut self, _state: u32) -> Result<Option<u32>> {
        Ok(None)
    }

    /// Gives each node its first state, and drops those that have none.
    fn start_all(&mut self, nodes: &mut Scratch<Node>) -> Result<()> {
        for node in nodes.iter_mut() {
            node.state = self.start(node.pos)?.unwrap_or(DEAD);
        }
        nodes.retain(|node| node.state != DEAD);
        Ok(())
    }

    /// Gives each exit its state, and drops those that have none, after which they are in no order. It may
    /// change their numbers only if it is a product.
    fn step_all(&mut self, sources: &[Node], exits: &mut Exits) -> Result<()> {
        const CHUNK: usize = 256;
        for first in (0..exits.len()).step_by(CHUNK).rev() {
            let (mut undone, end) = ([0; CHUNK], exits.len().min(first + CHUNK));
            let len = peek_all(self, sources, &mut exits[first..end], &mut undone);
            for place in undone[..len].iter().rev().map(|&place| first + usize::from(place)) {
                let exit = &mut exits[place];
                if exit.state == UNKNOWN {
                    exit.state = self
                        .step(sources[exit.source()].state, exit.step(sources))?
                        .unwrap_or(DEAD);
                }
                if exit.state == DEAD {
                    exits.swap_remove(place);
                }
            }
        }
        Ok(())
    }

    /// The [cost](Self::cost) of each step.
    fn cost_all(&self, rule: usize, Batch { sources, exits }: Batch<'_>, costs: &mut [u64]) {
        for (exit, cost) in exits.iter().zip(costs) {
            *cost = self.cost(rule, sources[exit.source()].state, exit.step(sources));
        }
    }

    /// See [`Carry`].
    fn carry(&mut self, run: &mut Carry<'_>) -> Result<bool> {
        run.through(self)
    }

    fn into_tracer<'r>(self: Box<Self>) -> Box<dyn Tracer + 'r>
    where
        Self: 'r,
    {
        Box::new(Trace::new(self))
    }
}

/// Gives each exit the state that a [peek](Dfa::peek) shows. It lists the places of those that are dead or
/// unknown, and says how many there are.
#[inline(never)]
fn peek_all<D: Dfa + ?Sized>(
    dfa: &D,
    sources: &[Node],
    exits: &mut [Exit],
    undone: &mut [u8; 256],
) -> usize {
    let mut len = 0;
    for (place, exit) in exits.iter_mut().enumerate() {
        // The origin of an ambiguous step is beyond the sources.
        exit.state = sources.get(exit.origin as usize).map_or(UNKNOWN, |source| {
            dfa.peek(source.state, Step::new(source.pos, exit.to, Some(exit.direction)))
        });
        undone[len % undone.len()] = place as u8;
        len += usize::from(exit.state >= UNKNOWN);
    }
    len
}

impl<D: Dfa + ?Sized> carry::Transitions for D {
    #[inline(never)]
    fn step(&mut self, state: u32, step: Step) -> Result<Option<u32>> {
        Dfa::step(self, state, step)
    }

    #[inline(always)]
    fn peek(&self, state: u32, step: Step) -> u32 {
        Dfa::peek(self, state, step)
    }

    #[inline(always)]
    fn ignores_source(&self, state: u32, step: Step) -> bool {
        Dfa::ignores_source(self, state, step)
    }

    #[inline(always)]
    fn cost(&self, rule: usize, state: u32, step: Step) -> u64 {
        Dfa::cost(self, rule, state, step)
    }
}

impl<D: Dfa + ?Sized> trace::Stepping for Box<D> {
    type State = u32;

    #[inline(always)]
    fn is_alive(&state: &u32) -> bool {
        state != DEAD
    }

    #[inline(always)]
    fn start(&mut self, pos: Pos) -> Result<u32> {
        Ok(D::start(self, pos)?.unwrap_or(DEAD))
    }

    #[inline(always)]
    fn step(&mut self, &state: &u32, step: Step) -> Result<u32> {
        match self.peek(state, step) {
            UNKNOWN => Ok(D::step(self, state, step)?.unwrap_or(DEAD)),
            next => Ok(next),
        }
    }

    #[inline(always)]
    fn accepts(&mut self, &state: &u32) -> Result<bool> {
        D::accepts(self, state)
    }
}
