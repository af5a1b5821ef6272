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
mod layout;
mod pairings;
mod sweep;
mod table;

use num_bigint::BigUint;

use crate::analysis::cell_graph;
use crate::answer::Answer;
use crate::counter::{Context, Counter, Estimate, Job};
use crate::error::{Decline, Result};
use crate::feature::{Feature, Features, set_of};
use crate::geometry::{Pos, bounding_box};
use crate::limits::Buffer;
use crate::numbers::Numbers;
use crate::problem::Problem;
use board::Board;
use layout::Layout;

pub(super) struct RankedFrontier;

impl Counter for RankedFrontier {
    fn name(&self) -> &str {
        "ranked-frontier"
    }

    fn takes(&self) -> Features {
        set_of!(Visiting, SelfAvoiding, Hamiltonian, Cycles; Features::CELLS)
    }

    fn answers(&self) -> &[Answer] {
        &[Answer::Total, Answer::ByWidth]
    }

    fn estimate(&self, problem: &Problem<'_>, context: &Context<'_>) -> Result<Estimate> {
        let Plan::Sweep(board, modulus) = Plan::new(problem, context)? else {
            return Ok(Estimate::new(0.0).with_method("no step to take"));
        };
        let method = match board.layout.leads {
            None => "cycles",
            Some(leads) if leads.iter().any(|lead| lead.col != lead.end.col) => "ends by lanes",
            Some(_) if board.layout.has_tail() => "ends on opposite sides",
            Some(_) => "ends on one side",
        };
        Ok(cost::estimate(&board, modulus).0.with_method(method))
    }

    fn start<'p, 'a>(
        &'p self,
        problem: &'p Problem<'a>,
        context: &'p Context<'_>,
    ) -> Result<Box<dyn Job<'a> + 'p>> {
        Ok(Box::new(Plan::new(problem, context)?))
    }
}

enum Plan {
    /// The total is 0 or 1.
    Known(bool),
    /// With the modulus, if any.
    Sweep(Box<Board>, Option<u64>),
}

impl Plan {
    fn new(problem: &Problem<'_>, context: &Context<'_>) -> Result<Self> {
        problem.require(Feature::SelfAvoiding)?;
        if !problem.is_orthogonal() {
            return Err(Decline::Moves("orthogonal moves").into());
        }
        let ends = (!problem.has(Feature::Cycles)).then(|| problem.only_ends().map(<[_; 2]>::from));
        let (ends, is_hamiltonian) = (ends.transpose()?, problem.has(Feature::Hamiltonian));
        let required = (!is_hamiltonian).then(|| problem.visiting());
        let has_walls = problem.has_any(set_of!(Walls, Avoid, Band));
        let whole = (Pos::new(0, 0), Pos::new(problem.rows() - 1, problem.cols() - 1));

        if context.answer() == Answer::ByWidth {
            if is_hamiltonian && problem.has(Feature::Visiting) {
                return Err(Decline::Feature(Feature::Visiting).into());
            }
            let last = whole.1.col;
            let suits = |[start, end]: [Pos; 2]| {
                start != end && last > 0 && start.col % last == 0 && end.col % last == 0
            };
            let layout = Layout::turned(whole, ends, true)
                .filter(|_| ends.is_none_or(suits))
                .ok_or(Decline::Ends("two ends in the first or last column"))?;
            // Dead ends are kept, as a narrower board may use cells that lead nowhere on this one.
            let mut cells = None;
            if (has_walls || problem.terrain().is_all_walls) && layout.fits() {
                let cells = cells.insert(Buffer::new());
                problem.terrain().scan_all(|pos| cells.push(pos).map(|()| true))?;
            }
            let board = Board::new(layout, cells.as_deref(), required, true)?;
            return Ok(Self::Sweep(board.into(), context.modulus()));
        }

        // The cells of an open board are not listed, so its size costs nothing here.
        let graph = has_walls.then(|| cell_graph(problem)).transpose()?;
        let cells = graph.map(|graph| Buffer::collect(graph.nodes().map(|node| graph.pos(node))));
        let cells = cells.transpose()?;
        let corners = cells.as_ref().map_or(Some(whole), |it| bounding_box(it.iter().copied()));
        let Some(corners) = corners else { return Ok(Self::Known(false)) };
        if let Some([start, _]) = ends.filter(|[start, end]| start == end) {
            let visits_all = problem.visiting().iter().all(|&cell| cell == start);
            return Ok(Self::Known(visits_all && (!is_hamiltonian || corners.0 == corners.1)));
        }
        let layout = Layout::new(corners, ends).ok_or(Decline::Ends("ends on the border"))?;
        let board = Board::new(layout, cells.as_deref(), required, false)?;
        Ok(Self::Sweep(board.into(), context.modulus()))
    }
}

impl Job<'_> for Plan {
    fn count(&mut self) -> Result<BigUint> {
        match self {
            Self::Known(count) => Ok(BigUint::from(*count)),
            Self::Sweep(board, modulus) => sweep::run(board, *modulus, &mut |_, _| Ok(())),
        }
    }

    fn by_width(&mut self) -> Result<Numbers<u64>> {
        let Self::Sweep(board, modulus) = self else {
            return Err(Decline::Answer(Answer::ByWidth).into());
        };
        let mut counts = Numbers::new();
        sweep::run(board, *modulus, &mut |width, count| counts.push_number(width, count))?;
        Ok(counts)
    }
}
