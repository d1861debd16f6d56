//! Maps and graphs, told apart by their content.

mod borders;
mod csp_rules;
mod dimacs;
mod headings;
mod json;
mod lists;
mod matrix;
mod pictures;

use super::cells::Standing;
use super::{Mistake, Puzzle, grid, markup};
use std::collections::HashMap;
use sudolog_engine::Setup;
use sudolog_language::board::{Element, Geometry};
use unicode_normalization::UnicodeNormalization;

pub const MAX_REGIONS: usize = 1 << 17;
const USUAL_COLOURS: u32 = 4;
const MAX_WARNINGS: usize = 20;
const LETTERS: &str = "RGBY";

#[derive(Default)]
pub struct Map {
    pub names: Vec<String>,
    /// By region, in ascending order.
    pub neighbours: Vec<Vec<Element>>,
    /// By region: the colours that it may take, as bits, and the line that says so.
    pub allowed: Vec<Option<(u32, usize)>>,
    /// For the regions whose one colour is marked as placed, or as a candidate.
    standings: HashMap<Element, Standing>,
    /// How many the input says that there are.
    pub colours: Option<u32>,
    /// Whether its colours are written R, G, B and Y.
    is_lettered: bool,
    /// Rows of squares, each in a region or in none.
    pub picture: Vec<Vec<Option<Element>>>,
    /// What was passed over, with its line.
    warnings: Vec<(usize, String)>,
    /// By [`key`].
    by_name: HashMap<String, Element>,
    /// By name, in lower case: how it was last written.
    spellings: HashMap<String, String>,
}

/// A line's number and what is wrong there.
type Flaw = (usize, String);

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

/// Whether a line holds a whole map.
pub fn is_one_line(line: &str) -> bool {
    line.trim_start().starts_with("(solve") || pictures::game_id(line).is_some()
}

/// Whether a text is a map beyond doubt.
pub fn is_evident(text: &str) -> bool {
    let is_map = |line| {
        csp_rules::is_call_for_map(line)
            || pictures::game_id(line).is_some_and(|[parameters, ..]| parameters.contains('n'))
            || dimacs::is_header_or_edge(line)
    };
    super::lines(text).any(is_map)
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
    let outcome = if json::opens(&plain) {
        json::read(&plain.join("\n"), &mut map)
    } else {
        let lines = (1..).zip(plain).filter(|(_, line)| !grid::is_void(line));
        read_lines(&lines.collect::<Vec<_>>(), &mut map)
    };
    outcome.and_then(|()| map.finish()).map_err(|(line, message)| Mistake::on(line, message))?;
    Ok(map)
}

/// Whether a line is a comment, a rule or fence of Markdown, or a spreadsheet's note of its delimiter.
fn is_wrapping(line: &str) -> bool {
    let starts = ["#", "//", "```", "sep=", "\"sep="];
    // `#1` is a name.
    let is_numbered = matches!(line.trim_start().as_bytes(), [b'#', b'0'..=b'9', ..])
        && line.contains([',', ';', '\t', ':']);
    !is_numbered && starts.iter().any(|start| line.trim_start().starts_with(start))
        || grid::is_border(line)
}

fn read_lines(lines: &[Line], map: &mut Map) -> Result<(), Flaw> {
    let position = |test: fn(&str) -> bool| lines.iter().position(|(_, line)| test(line));
    if let Some(first) = position(csp_rules::is_call) {
        let count = csp_rules::read(&lines[first..], map)?;
        map.pass_over_around(lines, first..first + count);
        Ok(())
    } else if let Some((index, id)) = lines
        .iter()
        .enumerate()
        .find_map(|(index, (_, line))| Some((index, pictures::game_id(line)?)))
    {
        map.pass_over_around(lines, index..index + 1);
        pictures::tatham(&id, map).map_err(|message| (lines[index].0, message))
    } else if position(dimacs::is_header_or_edge).is_some() {
        dimacs::read(lines, map)
    } else if let Some(&(line, _)) = lines.first().filter(|(_, line)| is_foreign(line)) {
        let message = "GraphML, GML and DOT are not read; export the borders as CSV";
        Err((line, message.to_owned()))
    } else if let Some(rows) = matrix::find(lines) {
        matrix::read(&rows, lines[0].0, map)
    } else if let Some(table) = borders::Table::find(lines)? {
        table.read(map)
    } else if position(|line| line.contains([':', '='])).is_some() {
        let is_title = |(_, line): &&Line| {
            let line = line.trim_end_matches([',', ';', '\t', ' ']);
            !line.contains([':', '=', ',']) && line.split_whitespace().count() > 1
        };
        let (title, list) = lines.split_at(lines.iter().take_while(is_title).count());
        map.pass_over_title(title.iter().map(|(line, _)| *line));
        lists::named(list, map)
    } else {
        pictures::letters(lines, map)
    }
}

/// Whether a line starts a file of a program that draws graphs.
fn is_foreign(line: &str) -> bool {
    let line = line.trim();
    let is_graph = ["graph", "digraph", "strict "].iter().any(|word| line.starts_with(word));
    line.starts_with("<?xml")
        || line.starts_with("<graphml")
        || is_graph && line.contains(['{', '['])
}

/// A name in the one form of Unicode that its look-alikes share: `é` may be one character or two.
fn key(name: &str) -> String {
    name.nfkc().collect()
}

impl Map {
    fn warn(&mut self, line: usize, warning: impl Into<String>) {
        self.warnings.push((line, warning.into()));
    }

    /// The first warnings with their lines, and then one that counts the rest.
    pub fn warnings(&self) -> Vec<(usize, String)> {
        let (shown, rest) = self.warnings.split_at(self.warnings.len().min(MAX_WARNINGS));
        let count = rest.first().map(|(line, _)| {
            (*line, format!("further warnings are not shown: {}, the first here", rest.len()))
        });
        shown.iter().cloned().chain(count).collect()
    }

    fn pass_over_title(&mut self, lines: impl Iterator<Item = usize>) {
        lines.for_each(|line| self.warn(line, "this is taken for a title"));
    }

    /// Warns of the lines before and after those of the map.
    fn pass_over_around(&mut self, lines: &[Line], own: std::ops::Range<usize>) {
        for others in [&lines[..own.start], &lines[own.end..]] {
            // `;` starts a comment of CSP-Rules.
            let others: Vec<&Line> =
                others.iter().filter(|(_, text)| !text.trim_start().starts_with(';')).collect();
            if let Some((line, _)) = others.iter().find(|(_, text)| is_one_line(text)) {
                self.warn(*line, "a second map is passed over; `rate` takes many, one to a line");
            } else if let [(line, _), rest @ ..] = &others[..] {
                let more = if rest.is_empty() {
                    String::new()
                } else {
                    format!(", and so are {} more", rest.len())
                };
                self.warn(*line, format!("this line is passed over{more}"));
            }
        }
    }

    /// The region of that name, which is added if it is new.
    fn region(&mut self, name: &str, line: usize) -> Result<Element, Flaw> {
        if let Some(&known) = self.by_name.get(&key(name)) {
            return Ok(known);
        } else if self.names.len() == MAX_REGIONS {
            return Err((line, format!("a map may have at most {MAX_REGIONS} regions")));
        }
        self.by_name.insert(key(name), self.names.len() as Element);
        self.names.push(name.to_owned());
        self.neighbours.push(Vec::new());
        self.allowed.push(None);
        Ok(self.names.len() as Element - 1)
    }

    /// Adds the regions `v1` and so on.
    fn number_regions(&mut self, count: u64, line: usize) -> Result<(), Flaw> {
        (1..=count).try_for_each(|number| self.region(&format!("v{number}"), line).map(|_| ()))
    }

    fn numbered(&self, word: &str, line: usize) -> Result<Element, Flaw> {
        let number = word
            .parse::<Element>()
            .ok()
            .filter(|number| (1..=self.names.len()).contains(&(*number as usize)));
        number.map(|number| number - 1).ok_or_else(|| {
            (
                line,
                format!("`{}` is not a region from 1 to {}", word.escape_debug(), self.names.len()),
            )
        })
    }

    fn join(&mut self, a: Element, b: Element, line: usize) {
        if a == b {
            return self.warnings.push((
                line,
                format!(
                    "{} is listed as its own neighbour, which is passed over",
                    self.names[a as usize]
                ),
            ));
        }
        self.neighbours[a as usize].push(b);
        self.neighbours[b as usize].push(a);
    }

    pub fn given(&self, region: Element) -> Option<Element> {
        self.allowed[region as usize]
            .map(|(colours, _)| colours)
            .filter(|colours| colours.is_power_of_two())
            .map(u32::ilog2)
    }

    fn finish(&mut self) -> Result<(), Flaw> {
        self.warnings.sort_by_key(|(line, _)| *line);
        for around in &mut self.neighbours {
            around.sort_unstable();
            around.dedup();
        }
        if self.names.is_empty() {
            return Err((1, "there is no map here".to_owned()));
        }
        Ok(())
    }

    /// Two neighbours that are given one colour, with the line of the second.
    pub fn clash(&self) -> Option<Mistake> {
        (0..self.names.len() as Element).find_map(|a| {
            let (colour, (_, line)) = (self.given(a)?, self.allowed[a as usize]?);
            let b = self.neighbours[a as usize]
                .iter()
                .find(|&&b| b < a && self.given(b) == Some(colour))?;
            let [a, b] = [a, *b].map(|region| &self.names[region as usize]);
            Some(Mistake::on(
                line,
                format!("the neighbours {b} and {a} are both given colour {}", colour + 1),
            ))
        })
    }

    /// With so many colours; else as many as the input says; else four.
    pub fn puzzle(&self, colours: Option<u32>) -> Result<Puzzle, Mistake> {
        let colours = colours.or(self.colours).unwrap_or(USUAL_COLOURS);
        let mut setup = Setup::default();
        for (region, &(allowed, line)) in (0..)
            .zip(&self.allowed)
            .filter_map(|(region, allowed)| Some((region, allowed.as_ref()?)))
        {
            if allowed.trailing_zeros() >= colours {
                let name = &self.names[region as usize];
                return Err(Mistake::on(
                    line,
                    format!(
                        "{name} is given colour {}, but there are only {colours}; see --colours",
                        allowed.trailing_zeros() + 1
                    ),
                ));
            }
            // As among pencil marks, a colour that a neighbour still lists is left as a naked single.
            let lists_it = |&other: &Element| {
                self.allowed[other as usize]
                    .is_some_and(|(own, _)| own & allowed != 0 && own != allowed)
            };
            let standing = self.standings.get(&region).copied().unwrap_or_default();
            let is_value = match standing {
                Standing::Unsaid => !self.neighbours[region as usize].iter().any(lists_it),
                _ => standing != Standing::Candidate,
            };
            match self.given(region).filter(|_| is_value) {
                Some(colour) if standing == Standing::Placed => {
                    setup.placed.push(region * colours + colour)
                }
                Some(colour) => setup.givens.push(region * colours + colour),
                None => setup.eliminated.extend(
                    (0..colours)
                        .filter(|colour| allowed >> colour & 1 == 0)
                        .map(|colour| region * colours + colour),
                ),
            }
        }
        let alphabet = if self.is_lettered && colours <= 4 {
            LETTERS.chars().take(colours as usize).collect()
        } else {
            Geometry::digits(colours)
        };
        let geometry = Geometry {
            alphabet,
            names: self.names.clone(),
            neighbours: self.neighbours.clone(),
            picture: self.picture.clone(),
            ..Geometry::default()
        };
        Ok(Puzzle::new(geometry, setup))
    }
}
