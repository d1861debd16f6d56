//! Scenes and digits as SVG.

use super::canvas::{Canvas, Point};
use super::colouring::PALETTE;
use super::markup::escaped;
use super::signs::{part_class, sign, underline};
use crate::explain::{Area, Arrow, Role, Scene, Sign};
use std::collections::BTreeSet;
use sudolog_language::board::{Board, Family, Function, Label, Mark, Sort, State};

const RADIUS: f64 = 10.0;
/// A sign around a value is so much larger than one around a candidate.
const VALUE_SCALE: f64 = 2.1;

/// An arrow bends, so that it misses the candidates in line with its ends. It bends to the side
/// with more room: `taken` has the positions of all signs, and the middles of the arrows so far.
fn arrow(from: Point, to: Point, is_strong: bool, taken: &mut Vec<Point>) -> String {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = dx.hypot(dy).max(1.0);
    let bend = if length < 45.0 { 30.0 } else { 14.0 + length * 0.05 } / length;
    let aside = |bend: f64| (from.0 + dx / 2.0 + dy * bend, from.1 + dy / 2.0 - dx * bend);
    let room = |(x, y): Point| {
        let others = taken.iter().filter(|point| ![from, to].contains(point));
        others.map(|point| (point.0 - x).hypot(point.1 - y)).fold(4.0 * RADIUS, f64::min)
    };
    let bend = if room(aside(-bend / 2.0)) > room(aside(bend / 2.0)) { -bend } else { bend };
    let control = aside(bend);
    taken.push(aside(bend / 2.0));
    let towards_control = |(x, y): Point, distance: f64| {
        let share = distance / (control.0 - x).hypot(control.1 - y).max(1.0);
        (x + (control.0 - x) * share, y + (control.1 - y) * share)
    };
    let (start, tip, neck) = (
        towards_control(from, RADIUS),
        towards_control(to, RADIUS),
        towards_control(to, RADIUS + 8.0),
    );
    let wing = ((tip.1 - neck.1) * 0.5, (neck.0 - tip.0) * 0.5);
    let at = |(x, y): Point| format!("{x:.1} {y:.1}");
    format!(
        r#"<g class="arrow {}"><path class="shaft" d="M{}Q{} {}"/><path class="head" d="M{}L{}L{}z"/></g>"#,
        if is_strong { "strong" } else { "weak" },
        at(start),
        at(control),
        at(neck),
        at(tip),
        at((neck.0 + wing.0, neck.1 + wing.1)),
        at((neck.0 - wing.0, neck.1 - wing.1)),
    )
}

/// Wraps what shows only once so many links are unfolded.
fn from_link(link: usize, svg: String) -> String {
    if link == 0 { svg } else { format!(r#"<g data-link="{link}">{svg}</g>"#) }
}

/// One label of each entry of an area. A unit is an area only in the rc space.
fn labels_in(board: &Board, canvas: &Canvas, area: Area) -> Vec<Label> {
    let unit = match area {
        Area::Slot(slot) => return board.members(slot).to_vec(),
        Area::Unit(_) if canvas.family != Family::Rc => return Vec::new(),
        Area::Unit(unit) => unit,
    };
    let is_in_unit = |&cell: &u32| {
        let place = board.place(Sort::Cell, cell);
        let block = board.layout.blocks.get(cell as usize).map_or(0, |block| 1 << block);
        unit.row & place.row | unit.column & place.column | unit.block & block != 0
    };
    (0..board.size(Sort::Cell)).filter(is_in_unit).map(|cell| board.label(0, cell)).collect()
}

/// The shading, arrows and signs of a scene, as a layer that goes under the digits.
pub fn scene(board: &Board, canvas: &Canvas, state: &State, scene: &Scene) -> String {
    let mut svg = shading(board, canvas, scene);
    let mut taken = scene.signs.keys().map(|&label| canvas.point(label)).collect();
    for &Arrow { from, to, is_strong, link } in &scene.arrows {
        svg += &from_link(link, arrow(canvas.point(from), canvas.point(to), is_strong, &mut taken));
    }
    for (&label, &Sign { role, link }) in &scene.signs {
        let mut drawn = sign(role, canvas.point(label));
        if state.is(Mark::Value, label) {
            let ((x, y), large) = (canvas.middle(label), sign(role, (0.0, 0.0)));
            drawn =
                format!(r#"<g transform="translate({x} {y}) scale({VALUE_SCALE})">{large}</g>"#);
        } else if !state.is(Mark::Candidate, label) {
            drawn += &candidate(board, canvas, label, "");
        }
        svg += &from_link(link, drawn);
    }
    svg.extend(scene.solution.iter().map(|&label| underline(canvas.point(label))));
    svg
}

/// The areas of the named parts have their colours. Elsewhere, an entry with a sign is shaded, and
/// the rest of the scene's slots more lightly.
fn shading(board: &Board, canvas: &Canvas, scene: &Scene) -> String {
    let (mut svg, mut shaded) = (String::new(), BTreeSet::new());
    for (index, part) in scene.parts.iter().enumerate() {
        let mut outlines = String::new();
        for &area in &part.areas {
            let labels = labels_in(board, canvas, area);
            shaded.extend(labels.iter().map(|&label| canvas.area(label)));
            // Outlines that share a side lie within each other.
            outlines += &canvas.outline(&labels, 2.5 + 2.5 * (index % 2) as f64);
        }
        if !outlines.is_empty() {
            let path = format!(r#"<path class="area {}" d="{outlines}"/>"#, part_class(index));
            svg += &from_link(part.link, path);
        }
    }
    let mut signs: Vec<_> = scene.signs.iter().filter(|own| own.1.role <= Role::Placed).collect();
    signs.sort_by_key(|(_, sign)| sign.link);
    for group in signs.chunk_by(|a, b| a.1.link == b.1.link) {
        let entries = group.iter().map(|(label, _)| canvas.area(**label));
        let entries: String = entries.filter(|entry| shaded.insert(entry)).collect();
        svg += &from_link(group[0].1.link, format!(r#"<path class="within" d="{entries}"/>"#));
    }
    let around = scene.slots.iter().flat_map(|&slot| board.members(slot));
    let around = around.map(|&label| canvas.area(label)).filter(|entry| shaded.insert(entry));
    svg + &format!(r#"<path class="around" d="{}"/>"#, around.collect::<String>())
}

/// `attributes` are added to the element, as for the next function.
pub fn candidate(board: &Board, canvas: &Canvas, label: Label, attributes: &str) -> String {
    let ((x, y), mut symbol) = (canvas.point(label), canvas.symbol(board, label));
    if symbol.len() > 2 {
        symbol = symbol.chars().take(1).flat_map(char::to_uppercase).collect();
    }
    let symbol = escaped(&symbol);
    format!(r#"<text class="candidate" x="{x}" y="{}"{attributes}>{symbol}</text>"#, y + 5.0)
}

/// On a map, the region takes the colour too.
pub fn value(
    board: &Board,
    canvas: &Canvas,
    label: Label,
    is_given: bool,
    attributes: &str,
) -> String {
    let ((x, y), symbol) = (canvas.middle(label), escaped(&canvas.symbol(board, label)));
    let class = if is_given { "value given" } else { "value" };
    let size = if symbol.len() > 2 { 16.0 } else { canvas.value_size() };
    let digit = format!(
        r#"<text class="{class}" font-size="{size}" x="{x}" y="{}"{attributes}>{symbol}</text>"#,
        y + (size * 0.35).round()
    );
    if !board.layout.geometry.is_map() {
        return digit;
    }
    let colour = PALETTE[board.apply(Function::NumberOf, label, 0) as usize % PALETTE.len()];
    format!(
        r#"<path class="colour" fill="{colour}" d="{}"{attributes}/>{digit}"#,
        canvas.area(label)
    )
}
