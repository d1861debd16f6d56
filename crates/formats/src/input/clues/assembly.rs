//! Makes a puzzle of a passage. What is left without the clues is read as any grid is, and if there
//! is none, the grid is an empty one of side 9.

use super::passage::Passage;
use super::{holes, lines, needs_kind};
use crate::input::reader::read_after;
use crate::input::{Form, Puzzle, Record, sequence, trimmed};
use crate::notation::grid::block_letters;
use sudolog_engine::Setup;
use sudolog_language::board::Geometry;

fn grids(text: &str, before: usize, form: Form) -> Vec<Record> {
    if form.has_holes {
        holes::read(text, before + 1).into_iter().collect()
    } else {
        read_after(before, text, Form { takes_clues: false, ..form })
    }
}

/// `before` is the number of lines before the passage.
pub fn records_of(passage: &Passage, before: usize, form: Form) -> Vec<Record> {
    let text = String::from_iter(passage.lines.iter().flat_map(|line| [&*line.rest, "\n"]));
    let first_clue = passage.lines.iter().position(|line| !line.clues.is_empty());
    let mut own = if text.is_empty() { Vec::new() } else { grids(&text, before, form) };
    if let Some(line) = first_clue.map(|at| before + at + 1) {
        let mut grids = (0..own.len()).filter(|&at| !own[at].is_prose());
        let nearest = if passage.has_clues_first() { grids.next() } else { grids.next_back() };
        let is_kakuro = passage.lines.iter().any(|line| holes::is_evident(&line.rest));
        let is_read = |at: usize| own[at].puzzle.is_ok();
        let at = match nearest {
            _ if is_kakuro && !form.has_holes && !nearest.is_some_and(is_read) => {
                own = vec![Record::refused(line, needs_kind("kakuro"))];
                0
            }
            Some(at) => at,
            None => {
                let mut blank = without_grid(form, line, passage.has_grid());
                sequence::pass_over(&mut blank, own.iter().map(|words| words.line));
                own = vec![blank];
                0
            }
        };
        let record = with_clues_of(passage, before, own.remove(at));
        own.insert(at, record);
    }
    own
}

fn without_grid(form: Form, line: usize, seems_to_have_one: bool) -> Record {
    if form.has_holes {
        let message = "these clues need a board: a row of `x` and `.` on each line";
        return Record::refused(line, message);
    } else if seems_to_have_one {
        let message = "what stands before these clues is no grid; a title starts with `#`";
        return Record::refused(line, message);
    }
    let mut puzzle = Puzzle::classic(Setup::default());
    if let Some(shape) = form.shape {
        puzzle.geometry = Geometry::grid(shape);
    }
    let text = ".".repeat(puzzle.geometry.cells() as usize);
    Record { line, text, rest: String::new(), puzzle: Ok(puzzle) }
}

fn with_clues_of(passage: &Passage, before: usize, mut record: Record) -> Record {
    let numbered = || (before + 1..).zip(&passage.lines);
    let label = String::from_iter(passage.lines.iter().map(|line| &*line.label));
    record.rest = trimmed(&format!("{} {label}", record.rest)).to_owned();
    let Ok(puzzle) = &mut record.puzzle else { return record };
    puzzle.kind = passage.lines.iter().rev().find_map(|line| line.kind.clone());
    let has_black = puzzle.geometry.picture.iter().flatten().any(Option::is_none);
    puzzle.usual_kind = Some(if has_black { "kakuro" } else { "variant" });
    for (line, (text, columns)) in
        numbered().flat_map(|(line, own)| own.clues.iter().map(move |clue| (line, clue)))
    {
        match lines::read(text, &puzzle.geometry) {
            Ok(clue) => puzzle.geometry.clues.push(clue),
            Err(flaw) => {
                return Record {
                    puzzle: Err(flaw.moved_by(columns.start).on_line(line)),
                    ..record
                };
            }
        }
        puzzle.clue_places.push((line, columns.clone()));
    }
    // Each of these lines could be a whole puzzle.
    let mut lists = numbered().filter(|(_, own)| own.clues.len() + usize::from(own.has_cells) > 1);
    if let Some((first, _)) = lists.next().filter(|own| own.1.has_cells || !passage.has_grid())
        && let Some((second, _)) = lists.next()
    {
        record.remark(format!(
            "lines {first} and {second} are read as one puzzle; another would begin with its \
             grid or its `kind`"
        ));
    }
    with_clues(record)
}

/// Adds the blocks and the clues to the text of a record, so that it reads back as its puzzle.
pub fn with_clues(mut record: Record) -> Record {
    if let Ok(Puzzle { geometry, kind, .. }) = &record.puzzle {
        let grid = format!("{} {}", record.text, String::from_iter(block_letters(geometry)));
        let kind = kind.iter().map(|kind| format!("kind {kind}"));
        let clues = geometry.clues.iter().map(|clue| geometry.clue_text(clue));
        let parts = [grid.trim_end().to_owned()].into_iter().chain(kind).chain(clues);
        record.text = Vec::from_iter(parts).join("; ");
    }
    record
}
