//! Sets puzzles for printing, with their answers after them.

use super::canvas::Canvas;
use super::draw;
use super::film::STYLE;
use super::markup::{escaped, plain_page};
use sudolog_language::board::{Board, Family, Label};

/// The room for a grid, with its caption above it.
const WIDTH: usize = 400;
const HEIGHT: usize = 420;

pub struct Printed {
    caption: String,
    /// The puzzle and its answer, each as an SVG element that fills that room below the caption.
    grids: [String; 2],
}

impl Printed {
    pub fn new(caption: String, board: &Board, givens: &[Label], solution: &[Label]) -> Printed {
        let canvas = Canvas::new(board, Family::Rc);
        let ([left, top, width, height], backdrop) = (canvas.frame, &canvas.backdrop);
        let grids = [givens, solution].map(|labels| {
            let digit = |label: &Label| draw::value(board, &canvas, *label, givens.contains(label), "");
            let digits: String = labels.iter().map(digit).collect();
            format!(r#"<svg x="10" y="36" width="380" height="380" viewBox="{left} {top} {width} {height}">{backdrop}{digits}</svg>"#)
        });
        Printed { caption, grids }
    }

    fn grid(&self, is_answer: bool) -> String {
        let (caption, grid) = (escaped(&self.caption), &self.grids[usize::from(is_answer)]);
        format!(r#"<text class="heading" x="20" y="28">{caption}</text>{grid}"#)
    }
}

/// Paper is white, whatever the screen is.
fn style() -> String {
    let light = STYLE.split("@media").next().unwrap_or_default();
    format!(
        "{light}.picture .heading {{ font-size: 16px; text-anchor: start; }}\n.picture .thin {{ stroke: #7b8496; }}\n.picture .thick {{ stroke-width: 4; }}\n.picture .corner {{ font-size: 22px; translate: 2px 9px; }}"
    )
}

fn picture(width: usize, height: usize, content: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" viewBox="0 0 {width} {height}"><rect class="paper" width="{width}" height="{height}"/>{content}</svg>
"#
    )
}

/// The answers begin on a new sheet of paper.
pub fn sheet_page(puzzles: &[Printed]) -> String {
    let grids = |is_answer| {
        String::from_iter(puzzles.iter().map(|own| picture(WIDTH, HEIGHT, &own.grid(is_answer))))
    };
    let layout = "div { display: grid; grid-template-columns: 1fr 1fr } h2 + div { grid-template-columns: 1fr 1fr 1fr }\n\
                  h2 { break-before: page } svg { break-inside: avoid } svg svg { width: 380px; height: 380px }";
    plain_page(
        "Sudoku",
        &format!("{}\n{layout}", style()),
        &format!("<div>\n{}</div>\n<h2>Answers</h2>\n<div>\n{}</div>", grids(false), grids(true)),
    )
}

/// Two puzzles in a row, and below them four answers in a row.
pub fn sheet_picture(puzzles: &[Printed]) -> String {
    let answers = puzzles.len().div_ceil(2) * HEIGHT + 50;
    let mut content = format!(
        r#"<style>{}</style><text class="heading" x="20" y="{}">Answers</text>"#,
        style(),
        answers - 6
    );
    for (position, own) in puzzles.iter().enumerate() {
        let (x, y) = (position % 2 * WIDTH, position / 2 * HEIGHT);
        content += &format!("\n<g transform=\"translate({x} {y})\">{}</g>", own.grid(false));
        let (x, y) = (position % 4 * WIDTH / 2, answers + position / 4 * HEIGHT / 2);
        content +=
            &format!("\n<g transform=\"translate({x} {y}) scale(.5)\">{}</g>", own.grid(true));
    }
    picture(2 * WIDTH, answers + puzzles.len().div_ceil(4) * HEIGHT / 2, &content)
}
