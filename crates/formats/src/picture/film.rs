//! A series of scenes on one board: as JSON for `web/viewer.js`, or one of them as SVG.

use super::canvas::Canvas;
use super::draw::{self, Key};
use super::markup::{escaped, wrapped};
use super::scene::Scene;
use serde::Serialize;
use std::fmt::Write;
use sudolog_language::board::{Board, Family, Label, Mark, Sort, State};

/// For the SVG elements.
pub const STYLE: &str = include_str!("picture.css");
/// The least width of a saved picture, so that its caption has room.
const MIN_WIDTH: f64 = 600.0;
const LINE_HEIGHT: f64 = 21.0;

#[derive(Clone, Serialize)]
pub struct Film {
    pub title: String,
    pub summary: String,
    spaces: Vec<Space>,
    frames: Vec<Frame>,
}

#[derive(Clone, Serialize)]
struct Space {
    name: &'static str,
    meaning: &'static str,
    frame: [f64; 4],
    backdrop: String,
    /// The digits of all frames together. A candidate shows before the frame that its attribute
    /// `data-until` names, and a value from the frame `data-from` on.
    digits: String,
    /// The same, each with the frames in which it shows.
    #[serde(skip)]
    timed_digits: Vec<(std::ops::Range<usize>, String)>,
}

#[derive(Clone, Serialize)]
struct Frame {
    text: String,
    sentence: String,
    /// As pencil marks; `None` if it is that of the frame before.
    state: Option<String>,
    /// None for what is no step of a rule.
    level: Option<u32>,
    /// By space.
    scenes: Vec<String>,
    legend: Vec<Key>,
}

pub struct Recorder<'a> {
    board: &'a Board,
    canvases: Vec<Canvas>,
    frames: Vec<Frame>,
    last_state: String,
    /// By label: for how many frames it is open, and from which it is a value.
    open_until: Vec<usize>,
    value_from: Vec<Option<Placement>>,
}

#[derive(Clone, Copy)]
struct Placement {
    frame: usize,
    is_given: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(board: &'a Board) -> Self {
        let labels = board.size(Sort::Label) as usize;
        let (open_until, value_from) = (vec![0; labels], vec![None; labels]);
        Recorder {
            board,
            canvases: Canvas::all(board),
            frames: Vec::new(),
            last_state: String::new(),
            open_until,
            value_from,
        }
    }

    /// The state may only have lost candidates since the last frame.
    pub fn add(&mut self, state: &State, text: String, level: Option<u32>, scene: Scene) {
        let frame = self.frames.len();
        state.open().iter().for_each(|label| self.open_until[label as usize] = frame + 1);
        for label in state.marked(Mark::Value).iter() {
            self.value_from[label as usize]
                .get_or_insert(Placement { frame, is_given: state.is(Mark::Given, label) });
        }
        let scenes =
            self.canvases.iter().map(|canvas| draw::scene(self.board, canvas, &scene)).collect();
        let marks = crate::notation::grid::pencil_marks(self.board, state);
        let state =
            (std::mem::replace(&mut self.last_state, marks.clone()) != marks).then_some(marks);
        self.frames.push(Frame {
            state,
            text,
            level,
            scenes,
            legend: draw::legend(&scene),
            sentence: scene.sentence,
        });
    }

    /// There must be a frame.
    pub fn finish(self, title: &str, summary: String) -> Film {
        let spaces = self.canvases.iter().map(|canvas| self.space(canvas)).collect();
        Film { title: title.to_owned(), summary, spaces, frames: self.frames }
    }

    fn space(&self, canvas: &Canvas) -> Space {
        let mut timed_digits = Vec::new();
        for (label, (&until, &value)) in
            (0 as Label..).zip(self.open_until.iter().zip(&self.value_from))
        {
            if let Some(Placement { frame: from, is_given }) = value {
                let digit = draw::value(
                    self.board,
                    canvas,
                    label,
                    is_given,
                    &format!(r#" data-from="{from}""#),
                );
                timed_digits.push((from..usize::MAX, digit));
            }
            if until > 0 {
                timed_digits.push((
                    0..until,
                    draw::candidate(canvas, label, &format!(r#" data-until="{until}""#)),
                ));
            }
        }
        let meaning = match canvas.family {
            Family::Rc if self.board.layout.geometry.shape.is_none() => {
                "each region lists its colours"
            }
            Family::Rc => "each cell lists its numbers",
            Family::Rn => "for each row and number, the columns where it can go",
            Family::Cn => "for each column and number, the rows where it can go",
            _ => "for each block and number, the places where it can go, in reading order",
        };
        let digits = timed_digits.iter().map(|(_, digit)| &**digit).collect();
        let (frame, backdrop) = (canvas.frame, canvas.backdrop.clone());
        Space { name: canvas.family.name(), meaning, frame, backdrop, digits, timed_digits }
    }
}

impl Film {
    /// One frame with its caption and legend; by default the first of the highest level.
    pub fn svg(&self, step: Option<usize>, space: Option<&str>) -> Result<String, String> {
        let (index, space) = self.choose(step, space)?;
        let (frame, Space { frame: [left, top, width, height], backdrop, timed_digits, .. }) =
            (&self.frames[index], &self.spaces[space]);
        let (full_width, mut y, mut caption) =
            (width.max(MIN_WIDTH), top + height + 4.0, String::new());
        for (class, text, advance) in
            [("notation", &frame.text, 7.9), ("sentence", &frame.sentence, 7.6)]
        {
            for line in wrapped(text, ((full_width - 32.0) / advance) as usize) {
                y += LINE_HEIGHT;
                let _ = write!(
                    caption,
                    r#"<text class="{class}" x="{}" y="{y}">{}</text>"#,
                    left + 16.0,
                    escaped(&line)
                );
            }
            y += 6.0;
        }
        for pair in frame.legend.chunks(2) {
            y += LINE_HEIGHT + 6.0;
            for (Key { sign, meaning }, x) in pair.iter().zip([left + 30.0, left + 320.0]) {
                let _ = write!(
                    caption,
                    r#"<g transform="translate({x} {})">{sign}<text class="key" x="20" y="4">{meaning}</text></g>"#,
                    y - 6.0
                );
            }
        }
        let digits = timed_digits.iter().filter(|(frames, _)| frames.contains(&index));
        let (digits, full_height): (String, _) =
            (digits.map(|(_, digit)| &**digit).collect(), y + 16.0 - top);
        Ok(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" viewBox="{left} {top} {full_width} {full_height}" width="{full_width}" height="{full_height}" role="img">
<title>{}</title>
<style>{STYLE}</style>
<rect class="paper" x="{left}" y="{top}" width="{full_width}" height="{full_height}"/>
{backdrop}
{}
{digits}
{caption}
</svg>
"#,
            escaped(&frame.text),
            frame.scenes[space]
        ))
    }

    /// The positions of a frame and a space. `step` counts from 1.
    pub fn choose(
        &self,
        step: Option<usize>,
        space: Option<&str>,
    ) -> Result<(usize, usize), String> {
        // Trials and guesses have no level, and count as the hardest.
        let hardness = |frame: &Frame| (!frame.legend.is_empty(), frame.level.unwrap_or(u32::MAX));
        let hardest =
            (0..self.frames.len()).rev().max_by_key(|&frame| hardness(&self.frames[frame]));
        let frame = step
            .map_or(hardest, |step| step.checked_sub(1))
            .filter(|&frame| frame < self.frames.len());
        let frame =
            frame.ok_or_else(|| format!("--step goes from 1 to {} here", self.frames.len()))?;
        let name = space.unwrap_or("rc");
        let space = self.spaces.iter().position(|space| space.name == name);
        Ok((frame, space.ok_or_else(|| format!("this puzzle has no {name} space"))?))
    }
}
