//! Maps and graphs. Their formats are told apart by content: JSON by its first bracket, and the
//! others by the readers in [`FORMATS`], in turn. To add one, write its reader in this folder and
//! give it a row there.

mod borders;
mod csp_rules;
mod dimacs;
mod headings;
mod json;
mod lists;
mod map;
mod matrix;
mod pictures;

pub use map::Map;

use super::{Mistake, Puzzle, grid, markup};

pub const MAX_REGIONS: usize = 1 << 17;
/// The colours as CSP-Rules writes them.
const LETTERS: &str = "RGBY";

/// The first row that recognises the lines reads them, so the formats with the clearest signs come
/// first. What none recognises is read as a picture in letters.
const FORMATS: &[Format] = &[
    Format {
        read: csp_rules::read,
        is_whole: |line| line.trim_start().starts_with("(solve"),
        is_evident: csp_rules::is_call_for_map,
    },
    Format {
        read: pictures::read_game_id,
        is_whole: |line| pictures::game_id(line).is_some(),
        is_evident: |line| pictures::game_id(line).is_some_and(|id| id.parameters.contains('n')),
    },
    Format { is_evident: dimacs::is_header_or_edge, ..Format::new(dimacs::read) },
    Format::new(refuse_foreign),
    Format::new(matrix::read),
    Format::new(borders::read),
    Format::new(lists::read),
];

struct Format {
    /// It gets the lines without comments, tags and empty ones.
    read: fn(&[Line], &mut Map) -> Outcome,
    /// Whether a line holds a whole map, so that a file may hold one such map to a line.
    is_whole: fn(&str) -> bool,
    /// Whether a line shows that its text is a map and no grid, for a hint at `--kind map`.
    is_evident: fn(&str) -> bool,
}

impl Format {
    /// One that takes many lines, of which none shows by itself that it is a map.
    const fn new(read: fn(&[Line], &mut Map) -> Outcome) -> Format {
        Format { read, is_whole: |_| false, is_evident: |_| false }
    }
}

/// What a reader returns: `None`, with the map untouched, if the lines are not of its format.
type Outcome = Option<Result<(), Mistake>>;

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

/// Whether a line holds a whole map.
pub fn is_one_line(line: &str) -> bool {
    FORMATS.iter().any(|format| (format.is_whole)(line))
}

/// Whether a text is a map beyond doubt.
pub fn is_evident(text: &str) -> bool {
    super::lines(text).any(|line| FORMATS.iter().any(|format| (format.is_evident)(line)))
}

/// The map in a text that starts at a line of the input, with its warnings as remarks.
pub(super) fn puzzle(text: &str, line: usize, colours: Option<u32>) -> Result<Puzzle, Mistake> {
    let moved = |mistake: Mistake| Mistake { line: mistake.line + line - 1, ..mistake };
    let map = read(text).map_err(moved)?;
    let mut puzzle = map.puzzle(colours).map_err(moved)?;
    let remark = |(own, warning)| format!("at line {}, {warning}", own + line - 1);
    puzzle.remarks = map.warnings().into_iter().map(remark).collect();
    Ok(puzzle)
}

pub fn read(text: &str) -> Result<Map, Mistake> {
    let text = text.trim_start_matches('\u{FEFF}');
    let plain: Vec<_> = super::lines(text).map(markup::without_tags).collect();
    let plain: Vec<&str> =
        plain.iter().map(|line| if is_wrapping(line) { "" } else { &**line }).collect();
    let mut map = Map::default();
    if json::opens(&plain) {
        json::read(&plain.join("\n"), &mut map)?;
    } else {
        let lines: Vec<Line> = (1..).zip(plain).filter(|(_, line)| !grid::is_void(line)).collect();
        let outcome = FORMATS.iter().find_map(|format| (format.read)(&lines, &mut map));
        outcome.unwrap_or_else(|| pictures::letters(&lines, &mut map))?;
    }
    map.finish()?;
    Ok(map)
}

/// Whether a line is a comment, a rule or fence of Markdown, or a spreadsheet's note of its
/// delimiter.
fn is_wrapping(line: &str) -> bool {
    let starts = ["#", "//", "```", "sep=", "\"sep="];
    // `#1` is a name.
    let is_numbered = matches!(line.trim_start().as_bytes(), [b'#', b'0'..=b'9', ..])
        && line.contains([',', ';', '\t', ':']);
    !is_numbered && starts.iter().any(|start| line.trim_start().starts_with(start))
        || grid::is_border(line)
}

/// Recognises the files of programs that draw graphs, only to say that they are not read.
fn refuse_foreign(lines: &[Line], _: &mut Map) -> Outcome {
    let &(number, line) = lines.first()?;
    let line = line.trim();
    let is_graph = ["graph", "digraph", "strict "].iter().any(|word| line.starts_with(word));
    let is_foreign = line.starts_with("<?xml")
        || line.starts_with("<graphml")
        || is_graph && line.contains(['{', '[']);
    let message = "GraphML, GML and DOT are not read; export the borders as CSV";
    is_foreign.then(|| Err(Mistake::on(number, message)))
}
