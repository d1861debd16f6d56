//! A series of scenes on one board: as JSON for `web/viewer.js`, or one of them as SVG.

use super::canvas::Canvas;
use super::caption::Caption;
use super::draw;
use super::markup::escaped;
use super::signs::{Key, legend};
use crate::explain::Scene;
use crate::notation::grid;
use serde::Serialize;
use std::ops::Range;
use sudolog_language::board::{Board, Family, Label, Mark, Sort, State};

/// For the SVG elements.
pub const STYLE: &str = include_str!("picture.css");
/// Where the frames of a digit end if it stays.
const FOREVER: usize = usize::MAX;

#[derive(Clone, Serialize)]
pub struct Film {
    pub title: String,
    /// The puzzle and its kind.
    pub puzzle: String,
    pub summary: String,
    pub warnings: Vec<String>,
    spaces: Vec<Space>,
    frames: Vec<Frame>,
}

#[derive(Clone, Serialize)]
struct Space {
    name: &'static str,
    meaning: &'static str,
    frame: [f64; 4],
    backdrop: String,
    /// The digits of all frames together. Each shows from the frame that its attribute `data-from`
    /// names, and before the one that `data-until` names.
    digits: String,
    /// The same, each with the frames in which it shows.
    #[serde(skip)]
    timed_digits: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Serialize)]
struct Frame {
    text: String,
    sentence: String,
    /// A sentence for each link. A part of a scene with `data-link` shows from that link on.
    links: Vec<String>,
    /// As pencil marks; `None` if it is that of the frame before.
    state: Option<String>,
    /// None for what is no step of a rule.
    level: Option<u32>,
    /// By space.
    scenes: Vec<String>,
    legend: Vec<Key>,
    caption: Caption,
}

/// How a label shows on the grid.
#[derive(Clone, Copy, PartialEq)]
enum Digit {
    Candidate,
    Value,
    Given,
}

pub struct Recorder<'a> {
    board: &'a Board,
    canvases: Vec<Canvas>,
    frames: Vec<Frame>,
    puzzle: String,
    last_state: String,
    /// Whether only the first frame gets its state as text, which on a large map is long.
    pub is_frugal: bool,
    /// By label: how it shows, and in which frames.
    digits: Vec<Vec<(Digit, Range<usize>)>>,
}

impl<'a> Recorder<'a> {
    pub fn new(board: &'a Board) -> Self {
        Recorder {
            board,
            canvases: Canvas::all(board),
            frames: Vec::new(),
            puzzle: String::new(),
            last_state: String::new(),
            is_frugal: false,
            digits: vec![Vec::new(); board.size(Sort::Label) as usize],
        }
    }

    pub fn add(&mut self, state: &State, text: String, level: Option<u32>, scene: Scene) {
        let (board, frame) = (self.board, self.frames.len());
        for (label, history) in (0..).zip(&mut self.digits) {
            let now = match (state.is(Mark::Value, label), state.is(Mark::Given, label)) {
                (true, true) => Some(Digit::Given),
                (true, false) => Some(Digit::Value),
                _ => state.is_open(label).then_some(Digit::Candidate),
            };
            match history.last_mut().filter(|(_, frames)| frames.end == FOREVER) {
                Some((before, _)) if Some(*before) == now => continue,
                Some((_, frames)) => frames.end = frame,
                None => {}
            }
            history.extend(now.map(|now| (now, frame..FOREVER)));
        }
        let mut marks = None;
        if frame == 0 || !self.is_frugal {
            let now = grid::pencil_marks(board, state);
            marks = (std::mem::replace(&mut self.last_state, now.clone()) != now).then_some(now);
        }
        if frame == 0 {
            self.puzzle = match board.layout.geometry.is_map() {
                false => format!("{}: {}", board.layout.kind, grid::line(board, state)),
                true => format!("{}: {} regions", board.layout.kind, board.size(Sort::Cell)),
            };
        }
        let scenes = self.canvases.iter().map(|own| draw::scene(board, own, state, &scene));
        let (scenes, legend) = (scenes.collect(), legend(&scene));
        let Scene { sentence, links, .. } = scene;
        let caption = Caption::new(self.canvases[0].frame, &text, &sentence, &legend);
        self.frames.push(Frame {
            text,
            sentence,
            links,
            state: marks,
            level,
            scenes,
            legend,
            caption,
        });
    }

    /// There must be a frame.
    pub fn finish(self, title: &str, summary: String) -> Film {
        let spaces = self.canvases.iter().map(|canvas| self.space(canvas)).collect();
        let Recorder { puzzle, frames, .. } = self;
        Film { title: title.to_owned(), puzzle, summary, warnings: Vec::new(), spaces, frames }
    }

    fn space(&self, canvas: &Canvas) -> Space {
        let mut timed_digits = Vec::new();
        for (label, history) in (0 as Label..).zip(&self.digits) {
            for (digit, frames) in history {
                let attributes = match *frames {
                    Range { start, end: FOREVER } => format!(r#" data-from="{start}""#),
                    Range { start: 0, end } => format!(r#" data-until="{end}""#),
                    Range { start, end } => format!(r#" data-from="{start}" data-until="{end}""#),
                };
                let svg = match digit {
                    Digit::Candidate => draw::candidate(self.board, canvas, label, &attributes),
                    _ => {
                        draw::value(self.board, canvas, label, *digit == Digit::Given, &attributes)
                    }
                };
                timed_digits.push((frames.clone(), svg));
            }
        }
        let meaning = match canvas.family {
            Family::Rc if self.board.layout.geometry.is_map() => "each region lists its colours",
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
    /// One frame with its caption; by default the first of the highest level.
    pub fn svg(&self, step: Option<usize>, space: Option<&str>) -> Result<String, String> {
        let (index, space) = self.choose(step, space)?;
        let (frame, Space { backdrop, timed_digits, .. }) =
            (&self.frames[index], &self.spaces[space]);
        let Caption { svg: caption, frame: [left, top, width, height] } = &frame.caption;
        let digits = timed_digits.iter().filter(|(frames, _)| frames.contains(&index));
        let digits: String = digits.map(|(_, digit)| &**digit).collect();
        let title = escaped(if frame.text.is_empty() { &self.title } else { &frame.text });
        let about =
            escaped(&[std::slice::from_ref(&self.puzzle), &self.warnings].concat().join("; "));
        Ok(format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" viewBox="{left} {top} {width} {height}" width="{width}" height="{height}" role="img">
<title>{title}</title>
<desc>{about}</desc>
<style>{STYLE}</style>
<rect class="paper" x="{left}" y="{top}" width="{width}" height="{height}"/>
{backdrop}
{}
{digits}
{caption}
</svg>
"#,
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
