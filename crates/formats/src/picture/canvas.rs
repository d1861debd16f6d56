//! Where each label is drawn: in one of a grid's four spaces, or on a map.
//!
//! A canvas has an *entry* for each slot of its space, such as a cell of the rc space or a region
//! of a map. Within the entry, each of the slot's labels has a *position*, as pencil marks do.

use super::clues::Painter;
use super::graph;
use super::markup::escaped;
use super::outline::outline;
use std::collections::BTreeSet;
use std::fmt::Write;
use sudolog_language::board::{Board, Element, Family, Geometry, Label, Sort};

/// From one candidate to the next.
const PITCH: f64 = 21.0;
const PADDING: f64 = 6.0;
/// Room for the names of lines and entries.
const MARGIN: f64 = 26.0;

/// So that the sum of a cage keeps clear of the candidates.
const ROOM_FOR_CLUES: f64 = 20.0;

pub type Point = (f64, f64);

pub struct Canvas {
    pub family: Family,
    /// The left, the top, the width and the height.
    pub frame: [f64; 4],
    /// What never changes: lines, borders and names.
    pub backdrop: String,
    /// By slot of the family: its middle, and a path that fills it.
    entries: Vec<(Point, String)>,
    /// By label: its entry, and its position there.
    spots: Vec<(usize, usize)>,
    /// How many positions an entry has.
    positions: usize,
    /// On a grid, the side of an entry.
    square: Option<f64>,
}

/// The positions of an entry, as columns and rows.
fn block_of(positions: usize) -> (usize, usize) {
    let columns = (positions - 1).isqrt() + 1;
    (columns, positions.div_ceil(columns))
}

impl Canvas {
    /// One for each space that the board has.
    pub fn all(board: &Board) -> Vec<Canvas> {
        let families = [Family::Rc, Family::Rn, Family::Cn, Family::Bn].into_iter();
        families
            .filter(|family| !board.family(*family).is_empty())
            .map(|family| Canvas::new(board, family))
            .collect()
    }

    pub fn new(board: &Board, family: Family) -> Canvas {
        let geometry = &board.layout.geometry;
        let mut spots = vec![(0, 0); board.size(Sort::Label) as usize];
        for (entry, slot) in board.family(family).enumerate() {
            for (position, &label) in board.members(slot).iter().enumerate() {
                spots[label as usize] = (entry, position);
            }
        }
        let positions = geometry.numbers() as usize;
        let (frame, backdrop, entries) = Default::default();
        let mut canvas =
            Canvas { family, frame, backdrop, entries, spots, positions, square: None };
        let size = block_of(canvas.positions).0 as f64 * PITCH + PADDING;
        let has_figures = family == Family::Rc && !geometry.clues.is_empty();
        let size = size + if has_figures { ROOM_FOR_CLUES } else { 0.0 };
        match geometry.shape {
            None if geometry.has_holes => canvas.lay_out_holes(board, size),
            Some(_) => canvas.lay_out_grid(board, size.max(2.5 * PITCH).round()),
            None if geometry.picture.is_empty() => canvas.lay_out_graph(geometry, size),
            None => canvas.lay_out_picture(geometry, size),
        }
        canvas
    }

    fn lay_out_grid(&mut self, board: &Board, size: f64) {
        let (side, layout) = (self.positions, &board.layout);
        let corner = |entry: usize| ((entry % side) as f64 * size, (entry / side) as f64 * size);
        let entry = |(x, y): Point| {
            ((x + size / 2.0, y + size / 2.0), format!("M{x} {y}h{size}v{size}h-{size}z"))
        };
        self.entries = (0..side * side).map(corner).map(entry).collect();
        let length = side as f64 * size;
        self.square = Some(size);
        let painter = Some(Painter::new(layout, size)).filter(|_| self.family == Family::Rc);
        let around = painter.as_ref().map_or(0.0, Painter::margin);
        let [under, over] = painter.as_ref().map(Painter::layers).unwrap_or_default();
        let (near, whole) = (-MARGIN - around, length + MARGIN + PADDING + 2.0 * around);
        self.frame = [near, near, whole, whole];
        if self.family == Family::Rc {
            let first_clue = layout.clues.first().map_or(u32::MAX, |clue| clue.tag);
            let own: Vec<&str> = board
                .family(Family::Extra)
                .filter(|&slot| board.place(Sort::Slot, slot).tag < first_clue)
                .flat_map(|slot| board.members(slot))
                .map(|&label| self.area(label))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
            self.backdrop = format!(r#"<path class="extra" d="{}"/>"#, own.concat());
        }
        let lines =
            (1..side).map(|line| format!("M0 {0}h{length}M{0} 0v{length}", line as f64 * size));
        let bands = if layout.has_bands() { layout.geometry.shape } else { None };
        let group = |row: usize, column: usize| match (self.family, bands) {
            (Family::Rc, _) => layout.blocks.get(row * side + column).copied().unwrap_or(0),
            (Family::Cn, Some(shape)) => row as Element / shape.block_width,
            (_, Some(shape)) => row as Element / shape.block_height,
            (_, None) => 0,
        };
        let groups: Vec<Vec<_>> = (0..side)
            .map(|row| (0..side).map(|column| Some(group(row, column))).collect())
            .collect();
        let borders = outline(&groups, side, size as usize).borders;
        let _ = write!(
            self.backdrop,
            r#"{under}<path class="thin" d="{}"/><path class="thick" d="{borders}"/>{over}"#,
            lines.collect::<String>()
        );
        if let Some(caption) = painter.map(|own| own.caption()).filter(|own| !own.is_empty()) {
            self.write_name(&caption, (length / 2.0, length + around + MARGIN / 2.0));
            self.frame[3] += MARGIN;
        }
        let (down, across) = self.family.name().split_at(1);
        for (number, middle) in (1..=side).map(|number| (number, (number as f64 - 0.5) * size)) {
            let edge = -MARGIN / 2.0 - around;
            self.write_name(&format!("{down}{number}"), (edge, middle));
            let own = layout.geometry.number_name(number as Element - 1);
            let heading = if across == "n" { own } else { number.to_string() };
            self.write_name(&format!("{across}{heading}"), (middle, edge));
        }
    }

    fn lay_out_holes(&mut self, board: &Board, size: f64) {
        let geometry = &board.layout.geometry;
        let drawn = outline(&geometry.picture, geometry.names.len(), size as usize);
        let middles = drawn.centres.iter().map(|&(x, y)| (x as f64, y as f64));
        let (white, (width, height)) =
            (drawn.areas.concat(), (drawn.width as f64, drawn.height as f64));
        self.entries = middles.zip(drawn.areas).collect();
        self.frame = [-MARGIN, -MARGIN, width + MARGIN + PADDING, height + MARGIN + PADDING];
        self.backdrop = format!(
            r#"<path class="hole" d="M0 0h{width}v{height}H0z"/><path class="paper" d="{white}"/><path class="thin" d="{white}"/>{}"#,
            Painter::new(&board.layout, size).layers().concat()
        );
        let middle = |line: usize| (line as f64 - 0.5) * size;
        (1..=geometry.picture.len())
            .for_each(|row| self.write_name(&format!("r{row}"), (-MARGIN / 2.0, middle(row))));
        (1..=geometry.picture[0].len())
            .for_each(|at| self.write_name(&format!("c{at}"), (middle(at), -MARGIN / 2.0)));
    }

    fn lay_out_picture(&mut self, geometry: &Geometry, size: f64) {
        let drawn = outline(&geometry.picture, geometry.names.len(), (size + PITCH) as usize);
        let middles = drawn.centres.iter().map(|&(x, y)| (x as f64, y as f64 + PADDING));
        self.entries = middles.zip(drawn.areas).collect();
        self.frame = [
            -PADDING,
            -PADDING,
            drawn.width as f64 + 2.0 * PADDING,
            drawn.height as f64 + 2.0 * PADDING,
        ];
        let (land, borders): (String, _) =
            (self.entries.iter().map(|(_, area)| &**area).collect(), drawn.borders);
        self.backdrop =
            format!(r#"<path class="extra" d="{land}"/><path class="thick" d="{borders}"/>"#);
        self.write_region_names(geometry, size / 2.0 + PADDING);
    }

    fn lay_out_graph(&mut self, geometry: &Geometry, size: f64) {
        let radius = (size * 0.68).round();
        let disc = |(x, y): Point| {
            let (x, y) = ((x * 4.2 * radius).round(), (y * 4.2 * radius).round());
            let (left, across) = (x - radius, 2.0 * radius);
            (
                (x, y),
                format!(
                    "M{left} {y}a{radius} {radius} 0 1 0 {across} 0a{radius} {radius} 0 1 0 \
                     -{across} 0z"
                ),
            )
        };
        self.entries = graph::places(&geometry.neighbours).into_iter().map(disc).collect();
        let (right, bottom) = self
            .entries
            .iter()
            .fold((0.0, 0.0), |(x, y): Point, (middle, _)| (x.max(middle.0), y.max(middle.1)));
        let margin = 1.5 * radius + MARGIN;
        self.frame = [-margin, -margin, right + 2.0 * margin, bottom + 2.0 * margin];
        let middles: Vec<Point> = self.entries.iter().map(|(middle, _)| *middle).collect();
        let mut edges = String::new();
        for (region, around) in geometry.neighbours.iter().enumerate() {
            for other in around.iter().map(|&other| other as usize).filter(|&other| other < region)
            {
                edges += &graph::border(&middles, [region, other], radius);
            }
        }
        let discs: String = self.entries.iter().map(|(_, area)| &**area).collect();
        self.backdrop =
            format!(r#"<path class="border" d="{edges}"/><path class="disc" d="{discs}"/>"#);
        self.write_region_names(geometry, radius + 1.5 * PADDING);
    }

    fn write_region_names(&mut self, geometry: &Geometry, above: f64) {
        for (region, name) in geometry.names.iter().enumerate() {
            let (x, y) = self.entries[region].0;
            self.write_name(name, (x, y - above));
        }
    }

    fn write_name(&mut self, name: &str, (x, y): Point) {
        let _ = write!(
            self.backdrop,
            r#"<text class="name" x="{x}" y="{}">{}</text>"#,
            y + 4.0,
            escaped(name)
        );
    }

    /// Where it stands as a candidate.
    pub fn point(&self, label: Label) -> Point {
        let (columns, rows) = block_of(self.positions);
        let ((x, y), position) = (self.middle(label), self.spots[label as usize].1);
        let offset = |index: usize, count: usize| (index as f64 - (count - 1) as f64 / 2.0) * PITCH;
        (x + offset(position % columns, columns), y + offset(position / columns, rows))
    }

    /// Where it stands as a value.
    pub fn middle(&self, label: Label) -> Point {
        self.entries[self.spots[label as usize].0].0
    }

    /// A path that fills its entry.
    pub fn area(&self, label: Label) -> &str {
        &self.entries[self.spots[label as usize].0].1
    }

    /// In the rc space its number, as the puzzle writes it. In the others, its position.
    pub fn symbol(&self, board: &Board, label: Label) -> String {
        let position = self.spots[label as usize].1 as Element;
        match self.family {
            Family::Rc => board.layout.geometry.number_name(position),
            _ => (position + 1).to_string(),
        }
    }

    /// The font size of a value.
    pub fn value_size(&self) -> f64 {
        self.square.map_or(34.0, |square| (square / 2.0).round().max(34.0))
    }

    /// A path around the entries of some labels. If they make a rectangle, it keeps so far inside.
    pub fn outline(&self, labels: &[Label], inset: f64) -> String {
        let entries: BTreeSet<usize> =
            labels.iter().map(|&own| self.spots[own as usize].0).collect();
        let (Some(square), Some(&first), Some(&last)) =
            (self.square, entries.first(), entries.last())
        else {
            return entries.iter().map(|&entry| &*self.entries[entry].1).collect();
        };
        let side = self.positions;
        let (rows, columns) = (first / side..=last / side, first % side..=last % side);
        let whole = rows.flat_map(|row| columns.clone().map(move |column| row * side + column));
        let corners = if whole.eq(entries.iter().copied()) {
            vec![(first, last)]
        } else {
            entries.iter().map(|&entry| (entry, entry)).collect()
        };
        let rectangle = |(first, last): (usize, usize)| {
            let (((left, top), _), ((right, bottom), _)) =
                (&self.entries[first], &self.entries[last]);
            let reach = square / 2.0 - inset;
            format!(
                "M{} {}H{}V{}H{}z",
                left - reach,
                top - reach,
                right + reach,
                bottom + reach,
                left - reach
            )
        };
        corners.into_iter().map(rectangle).collect()
    }
}
