//! Scenes and digits as SVG. Each role has a shape of its own, so that colour only adds to it.

use super::canvas::{Canvas, Point};
use super::colouring::PALETTE;
use super::scene::{Arrow, Role, Scene};
use serde::Serialize;
use std::collections::BTreeSet;
use sudolog_language::board::{Board, Family, Label, Sort};

const RADIUS: f64 = 10.0;

/// A sign, drawn around the origin, and what it means.
#[derive(Clone, Serialize)]
pub struct Key {
    pub sign: String,
    pub meaning: &'static str,
}

/// How a role is drawn.
struct Look {
    /// For the style sheet.
    class: &'static str,
    /// An SVG path around the candidate.
    shape: &'static str,
    /// For the legend.
    meaning: &'static str,
}

fn look(role: Role) -> Look {
    const DISC: &str = "m-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0 -19 0z";
    let (class, shape, meaning) = match role {
        Role::Pattern => ("pattern", "m-8.5 -9h17v18h-17z", "in the pattern"),
        Role::TExtra => {
            ("t-extra", "m0 -12l11 12l-11 12l-11 -12z", "t-candidate: the chain rules it out")
        }
        Role::ZExtra => ("z-extra", "m0 -13l12 21h-24z", "z-candidate: the target rules it out"),
        Role::Left => ("left", DISC, "left candidate: would be false"),
        Role::Right => ("right", DISC, "right candidate: would be true"),
        Role::Placed => ("placed", "m-6 -10.5h12l6 10.5l-6 10.5h-12l-6 -10.5z", "placed"),
        Role::Eliminated => (
            "eliminated",
            "m-9.5 0a9.5 9.5 0 1 0 19 0a9.5 9.5 0 1 0 -19 0zm-1.5 11l22 -22",
            "eliminated",
        ),
        Role::Wrong => (
            "wrong",
            "m0 -15l4 6l7 -2l-2 7l6 4l-6 4l2 7l-7 -2l-4 6l-4 -6l-7 2l2 -7l-6 -4l6 -4l-2 -7l7 2z",
            "the mistake",
        ),
    };
    Look { class, shape, meaning }
}

fn sign(role: Role, (x, y): Point) -> String {
    let Look { class, shape, .. } = look(role);
    format!(r#"<path class="sign {class}" d="M{x} {y}{shape}"/>"#)
}

fn underline((x, y): Point) -> String {
    format!(r#"<path class="solution" d="M{x} {y}m-6 8h12"/>"#)
}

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

/// The shading, arrows and signs of a scene, as a layer that goes under the digits.
pub fn scene(board: &Board, canvas: &Canvas, scene: &Scene) -> String {
    let is_in_unit = |&label: &Label| {
        let cell = board.apply(sudolog_language::board::Function::CellOf, label, 0);
        let place = board.place(Sort::Cell, cell);
        let block = board.layout.blocks.get(cell as usize).map_or(0, |block| 1 << block);
        scene
            .units
            .iter()
            .any(|unit| unit.row & place.row | unit.column & place.column | unit.block & block != 0)
    };
    let has_units = canvas.family == Family::Rc && !scene.units.is_empty();
    let labels = if has_units { board.size(Sort::Label) } else { 0 };
    let in_units = (0..labels).filter(is_in_unit);
    let in_slots = scene.slots.iter().flat_map(|&slot| canvas.areas_of(board, slot));
    let around: BTreeSet<&str> = in_units.map(|label| canvas.area(label)).chain(in_slots).collect();
    let in_pattern = scene.roles.iter().filter(|(_, role)| **role <= Role::Placed);
    let within: BTreeSet<&str> = in_pattern.map(|(&label, _)| canvas.area(label)).collect();
    let mut svg = format!(
        r#"<path class="around" d="{}"/><path class="within" d="{}"/>"#,
        around.difference(&within).copied().collect::<String>(),
        within.iter().copied().collect::<String>()
    );
    let mut taken = scene.roles.keys().map(|&label| canvas.point(label)).collect();
    svg.extend(scene.arrows.iter().map(|&Arrow { from, to, is_strong }| {
        arrow(canvas.point(from), canvas.point(to), is_strong, &mut taken)
    }));
    svg.extend(scene.roles.iter().map(|(&label, &role)| sign(role, canvas.point(label))));
    svg.extend(scene.solution.iter().map(|&label| underline(canvas.point(label))));
    svg
}

pub fn legend(scene: &Scene) -> Vec<Key> {
    let roles: BTreeSet<Role> = scene.roles.values().copied().collect();
    let mut keys: Vec<Key> = roles
        .into_iter()
        .rev()
        .map(|role| Key { sign: sign(role, (0.0, 0.0)), meaning: look(role).meaning })
        .collect();
    for (is_strong, class, meaning) in
        [(true, "strong", "if not this, then that"), (false, "weak", "if this, then not that")]
    {
        let sign = format!(
            r#"<g class="arrow {class}"><path class="shaft" d="M-13 0H6"/><path class="head" d="M13 0l-8 4v-8z"/></g>"#
        );
        if scene.arrows.iter().any(|arrow| arrow.is_strong == is_strong) {
            keys.push(Key { sign, meaning });
        }
    }
    if !scene.solution.is_empty() {
        keys.push(Key { sign: underline((0.0, -2.0)), meaning: "true in a solution" });
    }
    keys
}

/// `attributes` are added to the element, as for the next function.
pub fn candidate(canvas: &Canvas, label: Label, attributes: &str) -> String {
    let ((x, y), symbol) = (canvas.point(label), canvas.number(label));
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
    let ((x, y), symbol) = (canvas.middle(label), canvas.number(label));
    let class = if is_given { "value given" } else { "value" };
    let digit =
        format!(r#"<text class="{class}" x="{x}" y="{}"{attributes}>{symbol}</text>"#, y + 12.0);
    if board.layout.geometry.shape.is_some() {
        return digit;
    }
    let colour = PALETTE[(label % board.size(Sort::Number)) as usize % PALETTE.len()];
    format!(
        r#"<path class="colour" fill="{colour}" d="{}"{attributes}/>{digit}"#,
        canvas.area(label)
    )
}
