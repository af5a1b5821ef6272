//! Writing cells, labels, paths and a legend as SVG.

use std::fmt::{self, Display, Write};

use super::stroke::Stroke;
use crate::geometry::Pos;

/// Red, green and blue.
#[derive(Clone, Copy)]
pub(super) struct Colour(pub(super) [u8; 3]);

pub(super) const PAPER: Colour = Colour([238, 238, 234]);
const INK: &str = "#222";

/// The colour of the path with this index. Each turns the hue of the one before by the golden
/// angle, which keeps any number of them apart. All are light enough to bear a label.
pub(super) fn trail(index: usize) -> Colour {
    let hue = 25.0 + 137.508 * index as f64;
    Colour([0.0, 120.0, 240.0].map(|primary: f64| {
        let away = ((hue - primary + 180.0).rem_euclid(360.0) - 180.0).abs();
        (72.0 + 160.0 * (2.0 - away / 60.0).clamp(0.0, 1.0)) as u8
    }))
}

/// The side of a cell, and the margin around the picture, in the picture's units.
const CELL: usize = 28;
const MARGIN: usize = 10;
const LEGEND_HEIGHT: usize = 48;
const LEGEND_WIDTH: usize = 320;

/// With more cells than this on a side, the picture is scaled down and labels could not be read.
const MOST_LABELLED: usize = 100;
const WIDEST: usize = 1400;

pub(super) struct Canvas {
    body: String,
    width: usize,
    height: usize,
    is_detailed: bool,
}

impl Canvas {
    pub(super) fn new(rows: usize, cols: usize) -> Self {
        Self {
            body: String::new(),
            width: cols * CELL,
            height: rows * CELL,
            is_detailed: rows.max(cols) <= MOST_LABELLED,
        }
    }

    /// A square, with text that shows when the pointer rests on it.
    pub(super) fn cell(&mut self, pos: Pos, fill: Colour, tip: Option<&str>) {
        let (x, y, side) = (pos.col * CELL, pos.row * CELL, CELL - usize::from(self.is_detailed));
        let tip = tip
            .filter(|_| self.is_detailed)
            .map_or(String::new(), |tip| format!("<title>{}</title>", Escaped(tip)));
        self.add(format_args!(r#"<rect x="{x}" y="{y}" width="{side}" height="{side}" fill="{fill}" shape-rendering="crispEdges">{tip}</rect>"#));
    }

    /// Text in a cell, in a colour that stands out from `background`.
    pub(super) fn label(&mut self, pos: Pos, text: &str, background: Colour) {
        if !self.is_detailed || text.trim_matches(' ').is_empty() {
            return;
        }
        let ((x, y), text_width) = (centre(pos), text.chars().count());
        let size = (3.0 * CELL as f64 / (2 * text_width) as f64).min(14.0);
        let [red, green, blue] = background.0.map(u32::from);
        let ink = if 3 * red + 6 * green + blue > 1300 { INK } else { "#fff" };
        self.add(format_args!(r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size:.1}" fill="{ink}" pointer-events="none" xml:space="preserve">{}</text>"#, Escaped(text)));
    }

    /// A line from a ring to a dot, or a closed one.
    pub(super) fn path(&mut self, stroke: &Stroke<'_>, colour: Colour) {
        self.line(stroke, colour, false);
        if let Some((&first, &last)) = stroke.cells.first().zip(stroke.cells.last())
            && !stroke.is_closed
        {
            for ((x, y), fill) in [(centre(first), Colour([255; 3])), (centre(last), colour)] {
                self.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="9" fill="{fill}" stroke="{colour}" stroke-width="3"/>"#));
            }
        }
    }

    pub(super) fn line(&mut self, stroke: &Stroke<'_>, colour: Colour, is_dotted: bool) {
        let Some(&first) = stroke.cells.first() else { return };
        let style = if is_dotted {
            r#"stroke-width="3" stroke-dasharray="0 5.6""#
        } else {
            r#"stroke-width="5""#
        };
        let point = |(x, y): (usize, usize)| format!("{x},{y}");
        let (mut lines, mut line) = (Vec::new(), vec![point(centre(first))]);
        for (index, (from, to)) in stroke.steps().enumerate() {
            // A step over a seam leaves by one edge of its cell, and comes in by the opposite one.
            if let Some(direction) = stroke.seams.get(&index) {
                let edge = |pos: Pos, sign: isize| {
                    let half = |part: isize| sign * part.signum() * (CELL / 2) as isize;
                    let (x, y) = centre(pos);
                    point((
                        x.wrapping_add_signed(half(direction.col)),
                        y.wrapping_add_signed(half(direction.row)),
                    ))
                };
                line.push(edge(from, 1));
                lines.push(std::mem::replace(&mut line, vec![edge(to, -1)]));
            }
            line.push(point(centre(to)));
        }
        lines.push(line);
        for line in lines {
            self.add(format_args!(r#"<polyline points="{}" fill="none" stroke="{colour}" {style} stroke-linejoin="round" stroke-linecap="round"/>"#, line.join(" ")));
        }
    }

    /// A bar of `colours` below the cells, with a label at each end and in the middle, and a key
    /// for the cells that are left blank.
    pub(super) fn legend(&mut self, colours: &[Colour], labels: [String; 3]) {
        // It keeps its size on the screen when the cells are scaled down.
        let scale = self.width.max(self.height).div_ceil(WIDEST);
        let (top, left) = (self.height + MARGIN * scale, 36);
        self.add(format_args!(
            r#"<g transform="translate(0 {top}) scale({scale})" font-size="12" fill="{INK}">"#
        ));
        self.add(format_args!(
            r#"<rect width="24" height="14" fill="{PAPER}"/><text x="12" y="30">0</text>"#
        ));
        let (bar, step) =
            (LEGEND_WIDTH - left, (LEGEND_WIDTH - left) as f64 / colours.len() as f64);
        for (index, colour) in colours.iter().enumerate() {
            let x = left as f64 + index as f64 * step;
            self.add(format_args!(
                r#"<rect x="{x:.1}" width="{:.1}" height="14" fill="{colour}"/>"#,
                LEGEND_WIDTH as f64 - x
            ));
        }
        for ((label, anchor), x) in
            labels.iter().zip(["start", "middle", "end"]).zip([left, left + bar / 2, LEGEND_WIDTH])
        {
            self.add(format_args!(
                r#"<text x="{x}" y="30" text-anchor="{anchor}">{}</text>"#,
                Escaped(label)
            ));
        }
        self.add(format_args!(
            r#"<text x="{}" y="11" text-anchor="start">log scale</text></g>"#,
            LEGEND_WIDTH + 8
        ));
        self.width = self.width.max((LEGEND_WIDTH + 70) * scale);
        self.height += LEGEND_HEIGHT * scale;
    }

    pub(super) fn finish(self) -> String {
        let (width, height) = (self.width + 2 * MARGIN, self.height + 2 * MARGIN);
        let scale = width.max(height).div_ceil(WIDEST + 2 * MARGIN);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">
<rect width="{width}" height="{height}" fill="#fff"/>
<g transform="translate({MARGIN} {MARGIN})">
{}</g>
</svg>
"##,
            width.div_ceil(scale),
            height.div_ceil(scale),
            self.body
        )
    }

    fn add(&mut self, element: fmt::Arguments<'_>) {
        writeln!(self.body, "{element}").expect("writing to a string cannot fail");
    }
}

fn centre(pos: Pos) -> (usize, usize) {
    (pos.col * CELL + CELL / 2, pos.row * CELL + CELL / 2)
}

impl Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Displays text so that it stays text in XML.
struct Escaped<'t>(&'t str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            // Written plainly, a tab or a line ending would be read back as another character.
            '<' | '>' | '&' | '"' | '\'' | '\t' | '\n' | '\r' => {
                write!(f, "&#{};", character as u32)
            }
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    }
}
