//! Self-avoiding paths and cycles by orthogonal moves, counted over a dense table of states.
//!
//! **When.** The ends lie on the border of the smallest rectangle around the cells that a path can
//! use, or there are no ends. Walls, cells to visit and Hamiltonian paths are all allowed.
//!
//! **Why it is right.** A frontier sweeps the board a cell at a time. Behind it a path is a set of
//! strands, and the rest of the board sees only which columns they cross and how those crossings
//! pair up. An end that lies behind is the *tail*, one more point to the left of all columns; two
//! such ends are joined around the top, so that the path becomes a loop. Each step decides one
//! edge, and drops the states that close a loop too soon or pass by a required cell. So each path
//! is one sequence of states.
//!
//! For counts by width the frontier moves from the first column to the last, and the states that
//! would be answers if the board stopped there are read after each.
//!
//! **Why it is fast.** Strands on a plane cannot cross, so a state is a set of columns and a word
//! of balanced brackets, and the word's rank is an index into that set's block of counts. A step
//! changes two columns of the set, in place. It either keeps the word, and adds whole blocks, or
//! splices it by a small table that all sets share. Blocks that walls or parity leave at zero are
//! skipped. The sets that agree outside a window of columns form a tile, which takes all the
//! window's steps while it is in cache, and needs no lock against other threads.
//!
//! **Cost.** A board of width w (its short side) has about 3^w / w^1.5 states, times a constant
//! from 2 to 4. Each takes one counter, and about one addition for each cell. An end on a long side
//! adds a column to the width. Exact counters grow by about 0.8 bits a cell.
//!
//! **Credit.** The transfer matrix of brackets is Enting's. Ranking the states, updating in place
//! and splitting the work by occupied columns are due to Iwashita, Nakazawa, Kawahara, Uno and
//! Minato.

mod board;
mod cost;
mod headroom;
mod layout;
mod pairings;
mod step;
mod sweep;
mod table;

use self::board::{Board, MAX_WIDTH};
use self::cost::{Growth, SweepCost};
use self::layout::Layout;
use crate::analysis::cell_graph;
use crate::answer::Answer;
use crate::counter::{Context, Engine, Estimate, Solution};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Pos, bounding_box};
use crate::limits::{self, Buffer};
use crate::problem::Problem;

/// What may block a cell.
const WALLS: Features = set_of!(Walls, Avoid, Band);

pub(crate) struct RankedFrontier;

impl Engine for RankedFrontier {
    fn name(&self) -> &str {
        "ranked-frontier"
    }

    fn features(&self) -> Features {
        set_of!(Visiting, SelfAvoiding, Hamiltonian, Cycles; Features::CELLS)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByWidth]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let (layout, cost) = match Work::new(problem, context)? {
            Work::Known(_) => return Ok(Estimate::new(0.0).with_method("no step to take")),
            Work::Sweep(board, cost) => (board.layout, cost),
            Work::TooWide(layout, cost) => (layout, cost),
        };
        let method = match layout.leads {
            None => "cycles",
            Some(leads) if leads.iter().any(|lead| lead.col != lead.end.col) => "ends by lanes",
            Some(_) if layout.has_tail() => "ends on opposite sides",
            Some(_) => "ends on one side",
        };
        let estimate = Estimate::new(cost.nanoseconds).with_memory(cost.bytes);
        Ok(estimate.with_method(method))
    }

    fn solve<'a>(&self, problem: &Problem<'a>, context: &Context<'_>) -> Result<Solution<'a>> {
        match Work::new(problem, context)? {
            Work::Known(count) => Ok(Solution::Count(count.into())),
            Work::Sweep(board, cost) => {
                limits::afford(cost.bytes as u128)?;
                let mut counts = sweep::by_height(&board, context.modulus(), cost.words)?;
                Ok(match context.answer() {
                    Answer::ByWidth => Solution::Table(counts),
                    _ => Solution::Count(counts.drain().map(|(_, count)| count).sum()),
                })
            }
            Work::TooWide(_, cost) => {
                limits::afford(cost.bytes as u128)?;
                Err(Decline::Board("a board with a side of at most 31 cells").into())
            }
        }
    }
}

/// What a problem comes to.
enum Work {
    Known(u8),
    Sweep(Board, SweepCost),
    TooWide(Layout, SweepCost),
}

impl Work {
    fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        let ends = check(problem)?;
        if context.answer() == Answer::ByWidth {
            return Self::by_width(problem, ends, context);
        }
        let hamiltonian = problem.has(Feature::Hamiltonian);

        // An open board is taken whole, so that its size costs nothing here.
        let walled = problem.has_any(WALLS);
        let graph = walled.then(|| cell_graph(problem)).transpose()?;
        let live = graph.map(|graph| graph.nodes().map(|node| graph.pos(node)));
        let corners = match live.clone() {
            Some(cells) => bounding_box(cells),
            None => Some((Pos::new(0, 0), Pos::new(problem.rows() - 1, problem.cols() - 1))),
        };
        let Some((first, last)) = corners else {
            return Ok(Self::Known(0));
        };
        if let Some([start, end]) = ends
            && start == end
        {
            let visits_all = problem.visiting().iter().all(|&cell| cell == start);
            let fits = visits_all && (!hamiltonian || first == last);
            return Ok(Self::Known(fits.into()));
        }

        let layout = Layout::new(first, last, ends).ok_or(Decline::Ends("ends on the border"))?;
        Self::on(layout, live, problem, context)
    }

    /// The board is taken whole and swept from left to right, as a narrower one may use cells that
    /// lead nowhere on this.
    fn by_width(
        problem: &Problem<'_>,
        ends: Option<[Pos; 2]>,
        context: &Context<'_>,
    ) -> Result<Self> {
        if problem.has(Feature::Hamiltonian) && problem.has(Feature::Visiting) {
            return Err(Decline::Feature(Feature::Visiting).into());
        }
        let last = Pos::new(problem.rows() - 1, problem.cols() - 1);
        let suits = |[start, end]: [Pos; 2]| {
            start != end && last.col > 0 && [start, end].iter().all(|end| end.col % last.col == 0)
        };
        let layout = Layout::turned(Pos::new(0, 0), last, ends, true)
            .filter(|_| ends.is_none_or(suits))
            .ok_or(Decline::Ends("two ends in the first or last column"))?;
        let walled =
            (problem.has_any(WALLS) || problem.terrain().sealed) && layout.width <= MAX_WIDTH;
        let mut cells = Buffer::new();
        if walled {
            problem.terrain().scan_all(|pos| cells.push(pos).map(|()| true))?;
        }
        Self::on(layout, walled.then(|| cells.iter().copied()), problem, context)
    }

    /// `live` holds the cells that a path may use; `None` is all of them.
    fn on(
        layout: Layout,
        live: Option<impl Iterator<Item = Pos>>,
        problem: &Problem<'_>,
        context: &Context<'_>,
    ) -> Result<Self> {
        let hamiltonian = problem.has(Feature::Hamiltonian);
        let growth = match context.modulus() {
            Some(_) => Growth::Residues,
            None if hamiltonian => Growth::Hamiltonian,
            None => Growth::SelfAvoiding,
        };
        if layout.width > MAX_WIDTH {
            return Ok(Self::TooWide(layout, SweepCost::if_open(&layout, growth)));
        }
        let required = (!hamiltonian).then(|| problem.visiting());
        let mut board = Board::new(layout, live, required)?;
        board.every_height = context.answer() == Answer::ByWidth;
        let cost = SweepCost::of(&board, growth);
        Ok(Self::Sweep(board, cost))
    }
}

/// Declines what needs no look at the cells, and returns the path's ends.
fn check(problem: &Problem<'_>) -> Result<Option<[Pos; 2]>, Decline> {
    problem.require(Feature::SelfAvoiding)?;
    if !problem.is_orthogonal() {
        return Err(Decline::Moves("orthogonal moves"));
    }
    if problem.has(Feature::Cycles) {
        return Ok(None);
    }
    problem.only_ends().map(|ends| Some(ends.into()))
}
