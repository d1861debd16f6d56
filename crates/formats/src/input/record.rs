//! One puzzle of the input, or something that stands where one should.

use super::{CELLS, Mistake, Puzzle, Reading, line, trimmed};
use std::ops::Range;

pub struct Record {
    /// Of its first line, from 1.
    pub line: usize,
    /// The puzzle on one line: as given, or a grid's cells in a row.
    pub text: String,
    /// Its label: what else its line holds, or the words that go with its grid.
    pub rest: String,
    pub puzzle: Result<Puzzle, Mistake>,
}

impl Record {
    /// The record of what a reader found in a line.
    pub(super) fn new(number: usize, line: &str, Reading { place, puzzle }: Reading) -> Record {
        let written = &line[place.clone()];
        let is_one_word = written.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'|');
        let text = match &puzzle {
            _ if is_one_word => written.to_owned(),
            Ok(puzzle) if written.contains(['\n', '|']) && !puzzle.marks.is_empty() => {
                puzzle.on_one_line().unwrap_or_else(|| format!("(from line {number})"))
            }
            Ok(_) if written.contains([' ', '\u{A0}']) && written.chars().count() == CELLS => {
                written.replace([' ', '\u{A0}'], ".")
            }
            _ => written.replace(['\n', '\u{A0}'], " "),
        };
        let puzzle = puzzle.map_err(|flaw| flaw.on_line(number));
        Record { line: number, text, rest: without(line, place), puzzle }
    }

    /// The record of a line that no reader recognised: words, or a damaged puzzle.
    pub(super) fn without_puzzle(number: usize, line: &str) -> Record {
        let mut record = Record::new(number, line, line::explain(line));
        if let Err(mistake) = &mut record.puzzle {
            mistake.is_prose = line::is_prose(line) || is_figure(trimmed(line));
        }
        record
    }

    /// The record of a puzzle that takes many lines.
    pub(super) fn whole(line: usize, puzzle: Result<Puzzle, Mistake>) -> Record {
        let cells = puzzle.as_ref().ok().and_then(Puzzle::on_one_line);
        let text = cells.unwrap_or_else(|| format!("(from line {line})"));
        Record { line, text, rest: String::new(), puzzle }
    }

    pub(super) fn refused(line: usize, message: impl Into<String>) -> Record {
        let puzzle = Err(Mistake::on(line, message));
        Record { line, text: format!("(line {line})"), rest: String::new(), puzzle }
    }

    /// Whether it is words rather than a puzzle, sound or damaged.
    pub fn is_prose(&self) -> bool {
        self.puzzle.as_ref().is_err_and(|mistake| mistake.is_prose)
    }

    pub(super) fn remark(&mut self, remark: String) {
        if let Ok(puzzle) = &mut self.puzzle {
            puzzle.remarks.push(remark);
        }
    }
}

/// Whether a line is a count, a puzzle's number or a rating, being too short for a row.
fn is_figure(line: &str) -> bool {
    line.len() <= 5 && line.trim_end_matches(['.', ')', ':']).parse::<f32>().is_ok()
}

/// What stands before and after a part of a text, on one line.
pub(super) fn without(text: &str, part: Range<usize>) -> String {
    let sides = [&text[..part.start], &text[part.end..]];
    let lines = sides.into_iter().flat_map(|side| side.split('\n')).map(trimmed);
    let mut joined = String::with_capacity(text.len() - part.len());
    for line in lines.filter(|line| !line.is_empty()) {
        joined.extend([if joined.is_empty() { "" } else { " " }, line]);
    }
    joined
}
