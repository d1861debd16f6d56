//! The JSON of f-puzzles, with the keys that its common extensions add.
//!
//! A key that is not listed here becomes a clue of that name, so that a user can declare it.

use super::lines::cell_named;
use crate::input::cells::{Cell, Standing};
use crate::input::sizes::SIDES;
use crate::input::{Mistake, Puzzle, lines, trimmed};
use serde_json::Value;
use std::ops::Range;
use sudolog_language::board::{Element, Geometry, Shape};

/// Keys whose clues differ from ours only in name, and in the value that they have by default.
const RENAMED: [(&str, &str, Option<i64>); 25] = [
    ("antiking", "anti-king", None),
    ("antiknight", "anti-knight", None),
    ("betweenline", "between-line", None),
    ("boxindexer", "block-indexer", None),
    ("columnindexer", "column-indexer", None),
    ("diagonal+", "rising-diagonal", None),
    ("diagonal-", "falling-diagonal", None),
    ("difference", "difference", Some(1)),
    ("disjointgroups", "disjoint-groups", None),
    ("doublearrow", "double-arrow", None),
    ("entropicline", "entropic-line", None),
    ("extraregion", "region", None),
    ("killercage", "cage", None),
    ("littlekillersum", "little-killer", None),
    ("lockout", "lockout-line", None),
    ("lockoutline", "lockout-line", None),
    ("modularline", "modular-line", None),
    ("nonconsecutive", "no-other-difference", Some(1)),
    ("ratio", "ratio", Some(2)),
    ("regionsumline", "region-sum-line", None),
    ("rowindexer", "row-indexer", None),
    ("sandwichsum", "sandwich", None),
    ("slowthermometer", "slow-thermometer", None),
    ("xsum", "x-sum", None),
    ("zipperline", "zipper", None),
];
/// They say nothing about the solution.
const IDLE: [&str; 9] = [
    "size",
    "grid",
    "title",
    "author",
    "solution",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
    "successMessage",
];
const DRAWINGS: [&str; 7] = ["line", "rectangle", "circle", "text", "cage", "foglight", "fogofwar"];
const OUTSIDE: [&str; 4] = ["littlekillersum", "sandwichsum", "xsum", "skyscraper"];
/// Only so many clues are traced to their keys.
const MAX_PLACED: usize = 500;

type Imported<T> = Result<T, String>;

pub fn is_json(text: &str) -> bool {
    trimmed(text).starts_with('{')
        && text.contains("\"size\"")
        && text.split_once("\"grid\"").is_some_and(|(_, rest)| {
            rest.trim_start_matches([':', '[', ' ', '\n', '\r', '\t']).starts_with('{')
        })
}

pub fn is_puzzle(json: &Value) -> bool {
    !json["size"].is_null() && json["grid"][0][0].is_object()
}

pub fn read(text: &str) -> Result<Puzzle, Mistake> {
    let (body, skipped) = (trimmed(text), text.len() - text.trim_start().len());
    let json: Value = serde_json::from_str(body).map_err(|error| {
        Mistake::on(
            text[..skipped].matches('\n').count() + error.line().max(1),
            format!("this is no JSON of f-puzzles: {error}"),
        )
    })?;
    let mistake = |(key, message)| {
        let (line, columns) = place_of(key, text);
        Mistake { columns, ..Mistake::on(line, message) }
    };
    let importer = Importer::new(&json).map_err(|message| mistake(("size", message)))?;
    importer.finish(text).map_err(mistake)
}

/// The line of a key, and its bytes there.
fn place_of(key: &str, text: &str) -> (usize, Range<usize>) {
    let quoted = format!("\"{key}\"");
    let find = |(number, line): (usize, &str)| {
        let mut places = line.match_indices(&quoted).map(|(at, _)| at..at + quoted.len());
        Some((number, places.find(|own| line[own.end..].trim_start().starts_with(':'))?))
    };
    (1..).zip(lines(text)).find_map(find).unwrap_or((1, 0..0))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

struct Importer<'j> {
    json: &'j Value,
    side: u32,
    puzzle: Puzzle,
    /// What is passed over, although it may carry a constraint.
    unread: Vec<String>,
}

impl<'j> Importer<'j> {
    fn new(json: &'j Value) -> Imported<Self> {
        let side =
            integer(&json["size"]).map(|size| size as u32).filter(|side| SIDES.contains(side));
        let side = side.ok_or("the `size` of a grid is from 4 to 25")?;
        let puzzle = Puzzle::of_cells(Geometry::grid(Shape::of_side(side)), Vec::new());
        Ok(Importer { json, side, puzzle, unread: Vec::new() })
    }

    /// Fails with the key that is to blame, and the reason.
    fn finish(mut self, text: &str) -> Result<Puzzle, (&'j str, String)> {
        self.grid().map_err(|reason| ("grid", reason))?;
        self.place_new_clues("grid", text);
        for (key, value) in self.json.as_object().into_iter().flatten() {
            let outcome = match value {
                _ if IDLE.contains(&&**key) || DRAWINGS.contains(&&**key) => Ok(()),
                Value::Null | Value::Bool(false) => Ok(()),
                Value::Bool(true) => self.clue(key, &Value::Null),
                Value::Array(entries) if key == "negative" => {
                    entries.iter().try_for_each(|own| self.negative(own))
                }
                Value::Array(entries) => entries.iter().try_for_each(|entry| self.clue(key, entry)),
                Value::String(text) if key == "ruleset" => {
                    self.rule_text(text);
                    Ok(())
                }
                _ => {
                    self.unread.push(format!("`{key}`"));
                    Ok(())
                }
            };
            outcome.map_err(|reason| (&**key, format!("in `{key}`: {reason}")))?;
            self.place_new_clues(key, text);
        }
        for key in DRAWINGS {
            let count = items(&self.json[key]).iter().filter(|own| !self.shows_a_clue(own)).count();
            self.unread.extend((count > 0).then(|| format!("{count} × `{key}`")));
        }
        self.unread.dedup();
        if !self.unread.is_empty() {
            let list = self.unread.join(", ");
            self.puzzle
                .remarks
                .push(format!("these are not read, and may carry a constraint: {list}"));
        }
        Ok(self.puzzle)
    }

    fn place_new_clues(&mut self, key: &str, text: &str) {
        let Puzzle { geometry, clue_places, .. } = &mut self.puzzle;
        if clue_places.len() < geometry.clues.len() {
            // Each search reads the whole text, and a text may have any number of keys.
            let is_early = clue_places.len() < MAX_PLACED;
            let place = if is_early { place_of(key, text) } else { (1, 0..0) };
            clue_places.resize(geometry.clues.len(), place);
        }
    }

    fn rule_text(&mut self, text: &str) {
        let words = Vec::from_iter(text.split_whitespace()).join(" ");
        let end = words.floor_char_boundary(100);
        if end > 0 {
            let more = if end < words.len() { "…" } else { "" };
            let remark = format!(
                "the rule text is not read, and may say more than the clues: \"{}{more}\"",
                &words[..end]
            );
            self.puzzle.remarks.push(remark);
        }
    }

    /// An extension stores each of its clues as a drawing too, for those who lack it.
    fn shows_a_clue(&self, drawing: &Value) -> bool {
        let is_of_clue = |line: &Value| {
            let clues = &self.puzzle.geometry.clues;
            self.cells(line).is_ok_and(|line| clues.iter().any(|clue| clue.cells.concat() == line))
        };
        let lines = items(&drawing["lines"]);
        !drawing["fromConstraint"].is_null()
            || drawing["isNewConstraint"] == true
            || !lines.is_empty() && lines.iter().all(is_of_clue)
    }

    fn grid(&mut self) -> Imported<()> {
        let (side, rows) = (self.side, items(&self.json["grid"]));
        if rows.len() != side as usize || rows.iter().any(|row| items(row).len() != side as usize) {
            return Err(format!("`grid` must have {side} rows of {side} cells"));
        }
        let (shape, mut regions) = (Shape::of_side(side), Vec::new());
        for ((cell, entry), usual) in (0..).zip(rows.iter().flat_map(items)).zip(shape.rectangles())
        {
            let bit = |number: &Value| match integer(number) {
                Some(number @ 1..) if number <= side.into() => Ok(1 << (number - 1)),
                _ => Err(format!(
                    "{} has {number}, which is no number from 1 to {side}",
                    self.puzzle.geometry.cell_name(cell)
                )),
            };
            let marks = match entry["given"] == true {
                true => Cell::known(bit(&entry["value"])?, Standing::Given),
                false => {
                    let numbers = items(&entry["givenPencilMarks"])
                        .iter()
                        .try_fold(0, |all, own| bit(own).map(|own| all | own));
                    Cell::known(numbers?, Standing::Candidate)
                }
            };
            self.puzzle.marks.push(marks);
            regions.push(entry.get("region").map_or(Some(usual.into()), integer));
        }
        let has = |key: &str| {
            rows.iter()
                .flat_map(items)
                .any(|entry| entry[key].as_str().is_some_and(|own| own != "#FFFFFF"))
        };
        self.unread.extend(has("c").then(|| "the colours of cells".to_owned()));
        self.regions(shape, &regions)
    }

    /// Regions that do not tile the grid in equal parts become clues, and the rows stand for blocks.
    fn regions(&mut self, shape: Shape, regions: &[Option<i64>]) -> Imported<()> {
        let mut groups: Vec<(i64, Vec<Element>)> = Vec::new();
        for (cell, region) in (0..).zip(regions).filter_map(|(cell, own)| Some((cell, (*own)?))) {
            match groups.iter_mut().find(|(own, _)| *own == region) {
                Some((_, cells)) => cells.push(cell),
                None => groups.push((region, vec![cell])),
            }
        }
        let mut blocks: Vec<Element> = (0..self.side.pow(2)).map(|cell| cell / self.side).collect();
        if groups.iter().filter(|(_, cells)| cells.len() == self.side as usize).count()
            == self.side as usize
        {
            (0..).zip(&groups).for_each(|(block, (_, cells))| {
                cells.iter().for_each(|&cell| blocks[cell as usize] = block)
            });
        } else if ["regionsumline", "boxindexer", "disjointgroups"]
            .iter()
            .any(|key| self.json[key] == true || !items(&self.json[key]).is_empty())
        {
            return Err(format!(
                "a clue speaks of blocks, but the regions are not {0} of {0} cells",
                self.side
            ));
        } else {
            groups
                .into_iter()
                .for_each(|(_, cells)| self.puzzle.add_clue("region", &[], vec![cells]));
        }
        if !shape.has_blocks(&blocks) || shape.block_height == 1 {
            self.puzzle.geometry.blocks = blocks;
        }
        Ok(())
    }

    fn cell(&self, name: &Value) -> Imported<Element> {
        let cell = name
            .as_str()
            .and_then(|name| cell_named(name.strip_prefix(['R', 'r'])?, &self.puzzle.geometry));
        cell.ok_or_else(|| format!("{name} is no cell of this board"))
    }

    fn cells(&self, names: &Value) -> Imported<Vec<Element>> {
        items(names).iter().map(|name| self.cell(name)).collect()
    }

    /// The cells that a clue outside the grid looks along.
    fn ray(&self, entry: &Value) -> Imported<Vec<Element>> {
        let square = entry["cell"].as_str().and_then(|name| {
            let (row, column) = name.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
            row.parse::<u8>().ok().zip(column.parse::<u8>().ok())
        });
        let (row, column) =
            square.map_or((-1, -1), |(row, column)| (i32::from(row), i32::from(column)));
        let inward = |line: i32| i32::from(line == 0) - i32::from(line > self.side as i32);
        let (down, across) = match entry["direction"].as_str() {
            Some(way) => {
                (if way.contains('U') { -1 } else { 1 }, if way.contains('L') { -1 } else { 1 })
            }
            None => (inward(row), inward(column)),
        };
        let cell = |step: i32| {
            self.puzzle
                .geometry
                .cell_at((row + step * down - 1) as u32, (column + step * across - 1) as u32)
        };
        let cells: Vec<Element> = (1..=self.side as i32).map_while(cell).collect();
        if cells.is_empty() || (down, across) == (0, 0) {
            return Err(format!("{} is no place beside the board", entry["cell"]));
        }
        Ok(cells)
    }

    /// "All such dots are given."
    fn negative(&mut self, key: &Value) -> Imported<()> {
        let (name, usual) = match key.as_str() {
            Some("ratio") => ("no-other-ratio", 2),
            Some("difference") => ("no-other-difference", 1),
            Some("xv") => {
                self.puzzle.add_clue("no-other-xv", &[], Vec::new());
                return Ok(());
            }
            _ => return Err(format!("there is no way to say that all {key} clues are given")),
        };
        let dots = items(&self.json[key.as_str().unwrap_or_default()]).iter();
        let mut values: Vec<i64> =
            dots.map(|dot| integer(&dot["value"]).unwrap_or(usual)).collect();
        values.extend(values.is_empty().then_some(usual));
        values.sort_unstable();
        values.dedup();
        values.into_iter().for_each(|value| self.puzzle.add_clue(name, &[value], Vec::new()));
        Ok(())
    }

    /// The entry is null for a key that is just true.
    fn clue(&mut self, key: &str, entry: &Value) -> Imported<()> {
        let renamed = RENAMED.iter().find(|own| own.0 == key);
        let (mut name, usual) = renamed.map_or((key, None), |own| (own.1, own.2));
        let (written, half) =
            (entry["value"].as_str().unwrap_or_default().trim(), i64::from(self.side.div_ceil(2)));
        let mut integers = Vec::from_iter(integer(&entry["value"]).or(usual));
        if key != "xv" && !written.is_empty() && integer(&entry["value"]).is_none() {
            self.unread.push(format!("the value \"{written}\" in `{key}`"));
            if key != "killercage" {
                return Ok(());
            }
        }
        let fields = entry.as_object().into_iter().flatten();
        let strange = fields.filter(|(name, own)| {
            !["value", "width"].contains(&name.as_str()) && integer(own).is_some()
        });
        self.unread.extend(strange.map(|(name, _)| format!("`{name}` in `{key}`")));
        let (cells, lines) = (
            if OUTSIDE.contains(&key) { self.ray(entry)? } else { self.cells(&entry["cells"])? },
            items(&entry["lines"]),
        );
        let mut lines = lines.iter().map(|line| self.cells(line)).collect::<Imported<Vec<_>>>()?;
        let groups: Vec<Vec<Vec<Element>>> = match key {
            _ if entry.is_null() => vec![Vec::new()],
            _ if integers.is_empty() && OUTSIDE.contains(&key)
                || key == "xv" && written.is_empty() =>
            {
                self.unread.push(format!("an empty `{key}`"));
                Vec::new()
            }
            "arrow" => {
                let mut bulb = cells;
                bulb.sort_unstable();
                if lines.iter().any(|line| line.first().is_some_and(|first| !bulb.contains(first)))
                {
                    return Err("each line must start in the arrow's circle".to_owned());
                }
                name = if bulb.len() > 1 { "pill" } else { name };
                let shafts =
                    lines.iter().filter(|line| line.len() > 1).map(|line| line[1..].to_vec());
                shafts
                    .map(|shaft| {
                        if bulb.len() > 1 {
                            vec![bulb.clone(), shaft]
                        } else {
                            vec![[&bulb[..], &shaft].concat()]
                        }
                    })
                    .collect()
            }
            "clone" => vec![vec![cells, self.cells(&entry["cloneCells"])?]],
            "rowindexer" | "columnindexer" | "boxindexer" => {
                cells.into_iter().map(|cell| vec![vec![cell]]).collect()
            }
            _ if !lines.is_empty() => {
                // A loop names its first cell again, but these clues take each cell once.
                for line in lines.iter_mut().filter(|_| matches!(key, "renban" | "nabner")) {
                    let is_loop = line.len() > 1 && line.first() == line.last();
                    line.pop_if(|_| is_loop);
                }
                lines.into_iter().map(|line| vec![line]).collect()
            }
            _ if cells.is_empty() => vec![vec![vec![self.cell(&entry["cell"])?]]],
            _ => vec![vec![cells]],
        };
        match key {
            "killercage" if integers.is_empty() => name = "region",
            "xv" if written.eq_ignore_ascii_case("x") => name = "ten",
            "xv" if written.eq_ignore_ascii_case("v") => name = "five",
            "quadruple" => integers = items(&entry["values"]).iter().filter_map(integer).collect(),
            "whispers" | "germanwhispers" => {
                (name, integers) = ("whisper", vec![integers.pop().unwrap_or(half)])
            }
            "dutchwhispers" => {
                (name, integers) = ("whisper", vec![integers.pop().unwrap_or(half - 1)])
            }
            "lockout" | "lockoutline" if integers.is_empty() => {
                integers.push((self.side / 2).into())
            }
            _ => {}
        }
        groups.into_iter().for_each(|cells| self.puzzle.add_clue(name, &integers, cells));
        Ok(())
    }
}

/// It may be written as a text.
fn integer(value: &Value) -> Option<i64> {
    let integer = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|own| own.fract() == 0.0)? as i64;
    (0..=i32::MAX.into()).contains(&integer).then_some(integer)
}
