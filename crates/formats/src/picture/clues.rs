//! Draws the figures of clues.

use super::canvas::Point;
use super::markup::escaped;
use std::collections::BTreeMap;
use sudolog_language::board::{Element, Figure, Layout, Motif};

/// How far the dashes of an outline keep inside their cells.
const INSET: f64 = 5.0;
/// In squares: how much farther out a clue stands for each other one at its spot.
const STACKED: f64 = 0.5;

pub struct Painter<'p> {
    layout: &'p Layout,
    squares: Vec<(u32, u32)>,
    /// The side of a square.
    size: f64,
}

fn path(points: impl IntoIterator<Item = Point>) -> String {
    let points = points.into_iter().map(|(x, y)| format!("{x:.1} {y:.1}"));
    format!("M{}", Vec::from_iter(points).join("L"))
}

/// One step from a point towards another.
fn direction(from: Point, to: Point) -> Point {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
    ((to.0 - from.0) / length, (to.1 - from.1) / length)
}

fn moved((x, y): Point, (across, down): Point, distance: f64) -> Point {
    (x + across * distance, y + down * distance)
}

fn arrowhead(tip: Point, way: Point, length: f64) -> String {
    let base = moved(tip, way, -length);
    path([
        moved(base, (-way.1, way.0), length * 0.7),
        tip,
        moved(base, (way.1, -way.0), length * 0.7),
    ])
}

fn text(class: &str, (x, y): Point, size: f64, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!(
        r#"<text class="{class}" font-size="{size:.0}" x="{x:.1}" y="{:.1}">{}</text>"#,
        y + 0.35 * size,
        escaped(words)
    )
}

/// The clues of a square grid alone, as an SVG element that is as large as the grid. Those outside
/// it overflow. Empty if there are none.
pub fn clues_alone(layout: &Layout) -> String {
    const SQUARE: f64 = 80.0;
    if layout.clues.is_empty() {
        return String::new();
    }
    let length = SQUARE * f64::from(layout.geometry.numbers());
    let figures = Painter::new(layout, SQUARE).layers().concat();
    format!(r#"<svg class="picture" viewBox="0 0 {length} {length}">{figures}</svg>"#)
}

impl<'p> Painter<'p> {
    pub fn new(layout: &'p Layout, size: f64) -> Self {
        Painter { layout, squares: layout.geometry.squares(), size }
    }

    fn figures(&self) -> impl Iterator<Item = &'p Figure> {
        self.layout
            .clues
            .iter()
            .flat_map(|clue| &clue.figures)
            .filter(|figure| !figure.cells.is_empty())
    }

    /// How much room the figures take around the grid.
    pub fn margin(&self) -> f64 {
        let outside = self.figures().filter(|figure| figure.motif == Motif::Outside);
        match self.ranked(outside).map(|(_, rank)| rank).reduce(f64::max) {
            Some(rank) if !self.layout.geometry.has_holes => {
                ((0.7 + rank * STACKED) * self.size).round()
            }
            _ => 0.0,
        }
    }

    /// Each with how many before it have their text at the same spot, so that it can give way.
    fn ranked<'f>(
        &self,
        figures: impl Iterator<Item = &'f Figure>,
    ) -> impl Iterator<Item = (&'f Figure, f64)> {
        let mut taken = BTreeMap::new();
        figures.map(move |figure| {
            let Figure { motif, cells, text, .. } = figure;
            let (x, y) = match motif {
                _ if text.is_empty() => return (figure, 0.0),
                Motif::Outside => moved(self.middle(cells[0]), self.first_step(cells), -self.size),
                Motif::Outline => self.middle(cells.iter().copied().min().unwrap_or(0)),
                _ => return (figure, 0.0),
            };
            let count = taken.entry((motif, x as i64, y as i64)).or_insert(0.0);
            *count += 1.0;
            (figure, *count - 1.0)
        })
    }

    /// What goes under the lines of the grid, and what goes over them.
    pub fn layers(&self) -> [String; 2] {
        let geometry = &self.layout.geometry;
        // A clue whose type says nothing of its looks shows by name.
        let plain = self
            .layout
            .clues
            .iter()
            .zip(&geometry.clues)
            .filter(|(clue, _)| clue.figures.is_empty());
        let plain = plain.map(|(clue, written)| {
            let text = geometry.clue_text(written).split(':').next().unwrap_or_default().to_owned();
            Figure { motif: Motif::Outline, cells: clue.named().collect(), colour: None, text }
        });
        let mut figures: Vec<Figure> =
            self.figures().cloned().chain(plain.filter(|own| !own.cells.is_empty())).collect();
        figures.sort_by_key(|figure| figure.motif);
        let (under, over) =
            figures.split_at(figures.partition_point(|figure| figure.motif < Motif::Outline));
        [under, over].map(|figures| {
            self.ranked(figures.iter()).map(|(figure, rank)| self.figure(figure, rank)).collect()
        })
    }

    /// The clues that name no cell, in a line.
    pub fn caption(&self) -> String {
        let geometry = &self.layout.geometry;
        let general = geometry.clues.iter().filter(|clue| clue.cells.is_empty());
        Vec::from_iter(general.map(|clue| geometry.clue_text(clue))).join(", ")
    }

    fn middle(&self, cell: Element) -> Point {
        let (row, column) = self.squares[cell as usize];
        ((f64::from(column) + 0.5) * self.size, (f64::from(row) + 0.5) * self.size)
    }

    fn figure(&self, Figure { motif, cells, colour, text: words }: &Figure, rank: f64) -> String {
        let (size, points) =
            (self.size, Vec::from_iter(cells.iter().map(|&cell| self.middle(cell))));
        let (first, last, count) = (points[0], points[points.len() - 1], points.len() as f64);
        let centre = points.iter().fold((0.0, 0.0), |sum, &point| moved(sum, point, 1.0 / count));
        let stroked = |class: &str, width: f64, d: String| {
            format!(r#"<path class="{class}" stroke-width="{width:.1}" d="{d}"/>"#)
        };
        let each = |shape: &dyn Fn(Point) -> String| {
            points.iter().map(|&point| shape(point)).collect::<String>()
        };
        let circle = |class: &str, (x, y): Point, radius: f64| {
            format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#)
        };
        let polygon = |class: &str, at: Point, corners: [Point; 4], reach: f64| {
            format!(
                r#"<path class="{class}" d="{}z"/>"#,
                path(corners.map(|corner| moved(at, corner, reach)))
            )
        };
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let diamond = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
        // A path needs a second point even to show as a spot.
        let through = path(points.iter().copied().chain([last]));
        let shape = match motif {
            Motif::Shade => each(&|at| polygon("filled", at, square, size / 2.0)),
            Motif::Line => stroked("band", 0.26 * size, through),
            Motif::Disc => each(&|at| circle("filled", at, 0.38 * size)),
            Motif::Square => each(&|at| polygon("filled", at, square, 0.38 * size)),
            Motif::Thread => stroked("thread", 3.0, through),
            Motif::Arrow => {
                let way = direction(points[points.len().saturating_sub(2)], last);
                let tip = moved(last, way, 0.15 * size);
                stroked(
                    "thread",
                    3.0,
                    path(points.iter().copied().chain([tip])) + &arrowhead(tip, way, 0.16 * size),
                )
            }
            Motif::Ring => each(&|at| circle("hollow", at, 0.43 * size)),
            Motif::Diamond => each(&|at| polygon("hollow", at, diamond, 0.48 * size)),
            Motif::Pill => {
                stroked("thread", 0.86 * size + 3.0, through.clone())
                    + &stroked("blank", 0.86 * size - 3.0, through)
            }
            Motif::Outline => return self.tinted(*colour, &self.outline(cells, words, rank)),
            Motif::Dot => {
                let radius = if words.len() > 2 { 0.2 * size } else { 0.11 * size };
                let lines: Vec<&str> = words.split(' ').collect();
                let lines: Vec<String> = lines.chunks(2).map(|pair| pair.join(" ")).collect();
                let line = |(row, own): (usize, &String)| {
                    text(
                        "on-dot",
                        moved(centre, (0.0, 13.0), row as f64 - (lines.len() - 1) as f64 / 2.0),
                        13.0,
                        own,
                    )
                };
                let words: String = lines.iter().enumerate().map(line).collect();
                return self
                    .tinted(colour.or(Some("white")), &(circle("dot", centre, radius) + &words));
            }
            Motif::Sign => {
                // `<` and `>` point along the way from the first cell to the last.
                let (way, turns) =
                    (direction(first, last), matches!(&**words, "<" | ">") && first != last);
                let angle = if turns { way.1.atan2(way.0).to_degrees() } else { 0.0 };
                let sign = text("clue-text", centre, 0.3 * size, words);
                return self.tinted(
                    *colour,
                    &format!(
                        r#"<g transform="rotate({angle:.0} {:.1} {:.1})">{sign}</g>"#,
                        centre.0, centre.1
                    ),
                );
            }
            Motif::Outside => return self.tinted(*colour, &self.outside(cells, words, rank)),
        };
        self.tinted(
            *colour,
            &(shape + &text("clue-text", moved(first, (0.38, -0.38), size), 13.0, words)),
        )
    }

    fn tinted(&self, colour: Option<&str>, svg: &str) -> String {
        format!(r#"<g class="clue {}">{svg}</g>"#, colour.unwrap_or("grey"))
    }

    /// Dashes around the cells, with the text in the corner of the first in reading order.
    fn outline(&self, cells: &[Element], words: &str, rank: f64) -> String {
        let (geometry, half, mut dashes) = (&self.layout.geometry, self.size / 2.0, String::new());
        let inset = INSET + 4.0 * rank.min(3.0);
        for &cell in cells {
            let ((row, column), middle) = (self.squares[cell as usize], self.middle(cell));
            let has = |(across, down): Point| {
                let other = geometry.cell_at(
                    row.wrapping_add_signed(down as i32),
                    column.wrapping_add_signed(across as i32),
                );
                other.is_some_and(|other| cells.contains(&other))
            };
            for out in [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)]
                .into_iter()
                .filter(|&out| !has(out))
            {
                let end = |along: Point| {
                    let reach = match (has(along), has(moved(along, out, 1.0))) {
                        (false, _) => half - inset,
                        (true, false) => half,
                        (true, true) => half + inset,
                    };
                    moved(moved(middle, out, half - inset), along, reach)
                };
                dashes += &path([end((-out.1, out.0)), end((out.1, -out.0))]);
            }
        }
        let corner =
            moved(self.middle(cells.iter().copied().min().unwrap_or(0)), (-1.0, -1.0), half - 3.0);
        format!(
            r#"<path class="dashes" d="{dashes}"/>{}"#,
            text("clue-text corner", moved(corner, (0.0, 1.0), 6.0 + 13.0 * rank), 13.0, words)
        )
    }

    /// The way from the square outside a line to its first cell.
    fn first_step(&self, cells: &[Element]) -> Point {
        let (size, first) = (self.size, self.middle(cells[0]));
        let (row, column) = self.squares[cells[0] as usize];
        let last = self.layout.geometry.shape.map_or(u32::MAX, |shape| shape.side() - 1);
        match cells.get(1).map(|&next| self.middle(next)) {
            Some(next) => (
                ((next.0 - first.0) / size).clamp(-1.0, 1.0),
                ((next.1 - first.1) / size).clamp(-1.0, 1.0),
            ),
            None if self.layout.geometry.has_holes => (1.0, 0.0),
            // One cell in a corner is a whole diagonal.
            None => (if column == last { 1.0 } else { -1.0 }, if row == last { -1.0 } else { 1.0 }),
        }
    }

    /// Before the first cell of a line. On a board with holes, that is in half of a black square.
    fn outside(&self, cells: &[Element], words: &str, rank: f64) -> String {
        let (size, first) = (self.size, self.middle(cells[0]));
        let step = self.first_step(cells);
        if self.layout.geometry.has_holes {
            let black = moved(first, step, -size);
            let slash = path([-0.5, 0.5].map(|own| moved(black, (1.0, 1.0), own * size)));
            let at = moved(black, (step.0 - step.1, step.1 - step.0), 0.22 * size);
            return format!(
                r#"<path class="slash" d="{slash}"/>{}"#,
                text("on-black", at, 0.27 * size, words)
            );
        }
        let first = moved(first, step, -rank * STACKED * size);
        let words = text("clue-text", moved(first, step, -0.9 * size), 0.3 * size, words);
        if step.0 == 0.0 || step.1 == 0.0 {
            return words;
        }
        let (tail, tip) = (moved(first, step, -0.72 * size), moved(first, step, -0.54 * size));
        let arrow = path([tail, tip]) + &arrowhead(tip, direction(tail, tip), 7.0);
        format!(r#"<path class="thread" stroke-width="2" d="{arrow}"/>{words}"#)
    }
}
