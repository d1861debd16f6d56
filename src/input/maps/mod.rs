//! Maps and graphs, told apart by their content.

mod dimacs;
mod lists;
mod pictures;

use super::cells::Standing;
use super::{Mistake, Puzzle};
use crate::board::{Element, Terrain};
use crate::engine::Setup;
use std::collections::HashMap;

pub const MAX_REGIONS: usize = 1 << 17;
const USUAL_COLOURS: u32 = 4;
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
    pub warnings: Vec<(usize, String)>,
    by_name: HashMap<String, Element>,
    /// By name, in lower case: how it was last written.
    spellings: HashMap<String, String>,
}

/// A line's number and what is wrong there.
type Flaw = (usize, String);

/// Whether a line holds a whole map.
pub fn is_one_line(line: &str) -> bool {
    line.trim_start().starts_with("(solve") || pictures::game_id(line).is_some()
}

/// Whether a text is a map beyond doubt.
pub fn is_evident(text: &str) -> bool {
    super::lines(text).any(|line| is_one_line(line) || dimacs::is_header_or_edge(line))
}

pub fn read(text: &str) -> Result<Map, Mistake> {
    let is_content = |(_, line): &(usize, &str)| {
        let is_wrapping = ["#", "```", "sep=", "[code]", "[/code]"]
            .iter()
            .any(|start| line.trim_start().starts_with(start));
        !super::grid::is_void(line) && !is_wrapping
    };
    let lines: Vec<(usize, &str)> =
        (1..).zip(super::lines(text.trim_start_matches('\u{FEFF}'))).filter(is_content).collect();
    let starts = |word: &str| {
        lines.iter().position(|(_, line)| line.trim_start().to_lowercase().starts_with(word))
    };
    let mut map = Map::default();
    let outcome = if let Some(first) = starts("(solve") {
        lists::csp_rules(&lines[first..], &mut map)
    } else if let Some((line, id)) =
        lines.iter().find_map(|(number, line)| Some((*number, pictures::game_id(line)?)))
    {
        pictures::tatham(id, &mut map).map_err(|message| (line, message))
    } else if lines.iter().any(|(_, line)| dimacs::is_header_or_edge(line)) {
        dimacs::read(&lines, &mut map)
    } else if let Some(table) = lists::border_table(&lines) {
        map.pass_over_title(&lines[..lines.len() - table.len()]);
        lists::borders(table, &mut map)
    } else if lines.iter().any(|(_, line)| line.contains([':', '='])) {
        let is_title = |(_, line): &&(usize, &str)| {
            !line.contains([':', '=', ',']) && line.split_whitespace().count() > 1
        };
        let (title, list) = lines.split_at(lines.iter().take_while(is_title).count());
        map.pass_over_title(title);
        lists::named(list, &mut map)
    } else if lines.iter().all(|(_, line)| lists::pair(line).is_some()) {
        lists::borders(&lines, &mut map)
    } else {
        pictures::letters(&lines, &mut map)
    };
    outcome
        .and_then(|()| map.finish())
        .map(|()| map)
        .map_err(|(line, message)| Mistake::on(line, message))
}

impl Map {
    fn pass_over_title(&mut self, lines: &[(usize, &str)]) {
        self.warnings
            .extend(lines.iter().map(|(line, _)| (*line, "this is taken for a title".to_owned())));
    }

    /// The region of that name, which is added if it is new.
    fn region(&mut self, name: &str, line: usize) -> Result<Element, Flaw> {
        if let Some(&known) = self.by_name.get(name) {
            return Ok(known);
        } else if self.names.len() == MAX_REGIONS {
            return Err((line, format!("a map may have at most {MAX_REGIONS} regions")));
        }
        self.by_name.insert(name.to_owned(), self.names.len() as Element);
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
            Terrain::digits(colours)
        };
        let terrain = Terrain {
            alphabet,
            names: self.names.clone(),
            neighbours: self.neighbours.clone(),
            picture: self.picture.clone(),
            ..Terrain::default()
        };
        Ok(Puzzle::new(terrain, setup))
    }
}
