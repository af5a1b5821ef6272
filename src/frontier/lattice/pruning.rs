//! A lower bound on the steps that complete a path, by which most states are dropped.
//!
//! Each arc spans the rows between its ends, and goes out and back far enough to clear whatever it
//! encloses. Some piece must also reach each side of the box that is still untouched, and the
//! column that makes the box as wide as it is high. A tail gets there in one step for each row or
//! column, and an arc in two.
//!
//! The kinds of the edges come in no order that a CPU could predict. So the code has no branches,
//! and takes many signatures at once, which the compiler puts in the lanes of vectors.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};

use super::signature::{BOTTOM, Signature, Site, TOP};

/// The signatures that are bounded at once.
pub(super) const LANES: usize = 16;

/// More steps than any path has.
const NEVER: i32 = 1 << 16;

/// The bits of a column in [`Pieces::outer`].
const COLUMN_BITS: u32 = 5;

/// The bound for each of `signatures`, before the vertex `site`.
pub(super) fn steps_needed(
    level: Level,
    signatures: &[Signature; LANES],
    site: Site,
) -> [i32; LANES] {
    dispatch!(level, _ => {
        let (opens, closes) = (signatures.map(Signature::opens), signatures.map(Signature::closes));
        let far = [[NEVER; LANES]; 2];
        let mut pieces = Pieces { opens, closes, to_top: far, to_bottom: far, ..Pieces::default() };
        for at in 0..site.bottom + 2 {
            pieces.read_edge(at, site);
        }
        from_fn(#[inline(always)] |lane| pieces.steps_needed(lane, signatures[lane], site))
    })
}

/// What the edges so far, from the top, tell of each signature's pieces.
/// Columns count from that of the next vertex.
#[derive(Default)]
struct Pieces {
    opens: [u32; LANES],
    closes: [u32; LANES],
    /// The steps that the arcs take to join their ends.
    steps: [i32; LANES],
    /// The first column that the pieces within the present arc leave free.
    free: [i32; LANES],
    /// A stack of the same for the arcs around it. What falls off its end only weakens the bound.
    outer: [u32; LANES],
    /// The furthest column that an arc must reach.
    furthest: [i32; LANES],
    /// The rows from the top of the box to the nearest arc, and to the nearest tail.
    to_top: [[i32; LANES]; 2],
    /// The same from the bottom.
    to_bottom: [[i32; LANES]; 2],
}

impl Pieces {
    #[inline(always)]
    fn read_edge(&mut self, at: u32, site: Site) {
        // The vertex that the edge leads to.
        let (x, y) = (i32::from(at < site.row), (at - u32::from(at > site.row)) as i32);
        let to_bottom = site.bottom as i32 - y;
        for lane in 0..LANES {
            // Masks, which are all ones for true.
            let [opens, closes] =
                [self.opens[lane], self.closes[lane]].map(|bits| (bits << (31 - at)) as i32 >> 31);
            let (is_open, is_close, is_tail) = (opens & !closes, closes & !opens, opens & closes);
            let (free, outer) = (self.free[lane], self.outer[lane]);
            let around = (outer % (1 << COLUMN_BITS)) as i32;

            // An arc goes from its upper end out to the free column, down, and back.
            self.steps[lane] += (is_close & (2 * free + y - x)) - (is_open & (y + x));
            self.furthest[lane] = self.furthest[lane].max(is_close & free);
            // A closed arc takes up the free column, and a tail the column that it enters.
            let kept = (free - is_close).max(is_close & around).max(is_tail & (x + 1));
            self.free[lane] = either(is_open, x, kept);
            let (pushed, popped) = (outer << COLUMN_BITS | free as u32, outer >> COLUMN_BITS);
            self.outer[lane] = either(is_open, pushed, either(is_close, popped, outer));
            for (kind, is_kind) in [opens ^ closes, is_tail].into_iter().enumerate() {
                self.to_top[kind][lane] = self.to_top[kind][lane].min(either(is_kind, y, NEVER));
                self.to_bottom[kind][lane] = either(is_kind, to_bottom, self.to_bottom[kind][lane]);
            }
        }
    }

    #[inline(always)]
    fn steps_needed(&self, lane: usize, signature: Signature, site: Site) -> i32 {
        let by_arc = |side: u64, rows: i32| if signature.touches(side) { 0 } else { 2 * rows };
        let arc_up = by_arc(TOP, self.to_top[0][lane]);
        let arc_down = by_arc(BOTTOM, self.to_bottom[0][lane]);
        let (tail_up, tail_down) = (self.to_top[1][lane], self.to_bottom[1][lane]);
        // A lone tail must turn back at one side to reach the other.
        let is_lone = tail_up + tail_down == site.bottom as i32;
        let by_tails = tail_up + tail_down + if is_lone { tail_up.min(tail_down) } else { 0 };
        let across =
            (arc_up + arc_down).min(tail_up + arc_down).min(arc_up + tail_down).min(by_tails);

        let ahead = site.bottom as i32 - site.column as i32;
        let (opens, closes) = (self.opens[lane], self.closes[lane]);
        let arc_ahead = if opens == closes { NEVER } else { 2 * (ahead - self.furthest[lane]) };
        let tail_ahead =
            if opens & closes == 0 { NEVER } else { ahead - i32::from(tail_up < site.row as i32) };
        self.steps[lane] + across + arc_ahead.min(tail_ahead).max(0)
    }
}

#[inline(always)]
fn either<T>(mask: i32, if_set: T, otherwise: T) -> T {
    if mask < 0 { if_set } else { otherwise }
}
