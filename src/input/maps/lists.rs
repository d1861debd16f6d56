//! Maps as lists of neighbours: by name, or as CSP-Rules writes them.

use super::{Flaw, LETTERS, Map, Standing};
use crate::board::{Element, Terrain};

const HEADINGS: [[&str; 2]; 4] =
    [["from", "to"], ["source", "target"], ["region", "neighbour"], ["region", "neighbor"]];
const MAX_TITLE_LINES: usize = 3;

fn count_of_colours(word: &str, line: usize) -> Result<u32, Flaw> {
    let count = word.trim().parse().ok().filter(|count| (1..=Terrain::MAX_NUMBERS).contains(count));
    count.ok_or_else(|| {
        (
            line,
            format!(
                "`{}` is not a number of colours from 1 to {}",
                word.trim().escape_debug(),
                Terrain::MAX_NUMBERS
            ),
        )
    })
}

/// As a bit.
fn colour(word: &str, line: usize) -> Result<u32, Flaw> {
    let named = ["red", "green", "blue", "yellow"]
        .iter()
        .position(|name| word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1]));
    let colour =
        named.map(|colour| colour as u32).or_else(|| Some(count_of_colours(word, line).ok()? - 1));
    colour.map(|colour| 1 << colour).ok_or_else(|| {
        (
            line,
            format!(
                "`{}` is not a colour: write a number from 1, or red, green, blue or yellow",
                word.escape_debug()
            ),
        )
    })
}

impl Map {
    /// Steps print names as single words, so two spellings may come to one.
    fn spelt(&mut self, name: &str, line: usize) -> Result<Element, Flaw> {
        let (name, word) = (
            name.trim(),
            one_word(name).ok_or((line, "a region's name needs a letter or a digit".to_owned()))?,
        );
        // Single letters of both cases are a usual way to have enough names.
        let key = if word.chars().count() > 1 { word.to_lowercase() } else { word.clone() };
        if let Some(other) =
            self.spellings.insert(key, name.to_owned()).filter(|other| other != name)
        {
            let taken = match one_word(&other).as_ref() == Some(&word) {
                true => format!("one region, {word}"),
                false => "two regions".to_owned(),
            };
            self.warnings.push((line, format!("`{name}` and `{other}` are taken as {taken}")));
        }
        self.region(&word, line)
    }
}

fn one_word(name: &str) -> Option<String> {
    let word = name
        .split(|c: char| !c.is_alphanumeric() && !('\u{300}'..'\u{370}').contains(&c))
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    Some(if word.chars().next()?.is_ascii_digit() { format!("v{word}") } else { word })
}

/// The rows of a table of borders, without a title or a heading above them.
pub fn border_table<'a>(lines: &'a [(usize, &'a str)]) -> Option<&'a [(usize, &'a str)]> {
    let is_row = |(_, line): &&(usize, &str)| {
        let is_heading = |[a, b]: [&str; 2]| {
            HEADINGS.iter().any(|[x, y]| a.eq_ignore_ascii_case(x) && b.eq_ignore_ascii_case(y))
        };
        line.trim().contains([',', ';', '\t'])
            && !line.contains([':', '='])
            && pair(line).is_some_and(|names| !is_heading(names))
    };
    let (above, rows) = lines.split_at(lines.len() - lines.iter().rev().take_while(is_row).count());
    (above.len() <= rows.len().min(MAX_TITLE_LINES)
        && !rows.is_empty()
        && !above.iter().any(|line| is_row(&line)))
    .then_some(rows)
}

/// A line for each border, with the names of its two regions.
pub fn borders(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    for &(line, text) in lines {
        let [a, b] = pair(text).expect("every line is one").map(|name| map.spelt(name, line));
        map.join(a?, b?, line);
    }
    Ok(())
}

pub fn pair(line: &str) -> Option<[&str; 2]> {
    let separator = [',', ';', '\t']
        .into_iter()
        .find(|&separator| line.trim().contains(separator))
        .unwrap_or(' ');
    line.trim()
        .split(|c: char| c == separator || separator == ' ' && c.is_whitespace())
        .map(|name| name.trim_matches([' ', '"']))
        .filter(|name| !name.is_empty())
        .collect::<Vec<_>>()
        .try_into()
        .ok()
}

/// Lines such as `Spain = red: France, Portugal`.
pub fn named(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    let mut entries = Vec::new();
    for &(line, text) in lines {
        let text = text.split(" # ").next().unwrap_or(text);
        let (head, neighbours) = text.split_once(':').unwrap_or((text, ""));
        let (name, colours) = head.split_once('=').unwrap_or((head, ""));
        if ["colours", "colors"].contains(&&*name.trim().to_lowercase())
            && !(head.contains('=') && text.contains(':'))
        {
            map.colours = Some(count_of_colours(&[colours, neighbours].concat(), line)?);
            continue;
        } else if !text.contains([':', '='])
            && (text.split_whitespace().count() > 1 || text.contains(','))
        {
            return Err((
                line,
                "expected a region and its neighbours, as in `Spain: France, Portugal`".to_owned(),
            ));
        }
        let region = map.spelt(name, line)?;
        let mut words = colours
            .split(|c: char| c.is_whitespace() || ",|+()".contains(c))
            .filter(|word| !word.is_empty());
        let allowed = words.try_fold(0, |bits, word| Ok::<_, Flaw>(bits | colour(word, line)?))?;
        if allowed != 0
            && map.allowed[region as usize]
                .replace((allowed, line))
                .is_some_and(|(known, _)| known != allowed)
        {
            return Err((line, format!("{} was given another colour before", name.trim())));
        }
        map.standings.extend((allowed != 0).then(|| (region, Standing::of(colours.trim()))));
        entries.push((line, region, neighbours));
    }
    let has_commas = |list: &str| list.contains([',', ';']);
    let uses_commas = entries.iter().any(|(.., list)| has_commas(list));
    // The lists without commas come last, when the most names are known.
    entries.sort_by_key(|(.., list)| !has_commas(list));
    for (line, region, list) in entries {
        let is_known =
            |name: &str| one_word(name).is_some_and(|word| map.by_name.contains_key(&word));
        let is_spaced = !has_commas(list)
            && !is_known(list)
            && (!uses_commas || list.split_whitespace().all(is_known));
        for name in list
            .split(|c: char| ",;".contains(c) || is_spaced && c.is_whitespace())
            .filter(|name| !name.trim().is_empty())
        {
            let other = map.spelt(name, line)?;
            map.join(region, other, line);
        }
    }
    Ok(())
}

/// `(solve 4 3 "R.." 1 2 3 : 2 3 :)`, perhaps over several lines and with anything after it.
pub fn csp_rules(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    let first = lines[0].0;
    let last = lines
        .iter()
        .position(|(_, text)| text.contains(')'))
        .ok_or((first, "this `(solve` is never closed".to_owned()))?;
    let spaced: Vec<(usize, String)> = lines[..=last]
        .iter()
        .map(|(line, text)| (*line, text.split(')').next().unwrap_or("").replace(':', " : ")))
        .collect();
    let words: Vec<(usize, &str)> = spaced
        .iter()
        .flat_map(|(line, text)| text.split_whitespace().map(|word| (*line, word)))
        .collect();
    let [_, (_, colours), (_, count), (line, clues), ref lists @ ..] = words[..] else {
        return Err((first, "expected `(solve COLOURS REGIONS \"CLUES\" …)`".to_owned()));
    };
    (map.colours, map.is_lettered) = (Some(count_of_colours(colours, first)?), true);
    let clues: Vec<char> = clues.trim_matches('"').to_uppercase().chars().collect();
    if count.parse() != Ok(clues.len()) {
        return Err((
            line,
            format!("there are {} clues for `{}` regions", clues.len(), count.escape_debug()),
        ));
    }
    map.number_regions(clues.len() as u64, first)?;
    for (allowed, clue) in map.allowed.iter_mut().zip(clues).filter(|(_, clue)| *clue != '.') {
        let colour = LETTERS.find(clue).ok_or_else(|| {
            (line, format!("`{}` is none of R, G, B, Y and `.`", clue.escape_debug()))
        })?;
        *allowed = Some((1 << colour, line));
    }
    for (&(line, region), others) in
        lists.split(|(_, word)| *word == ":").filter_map(<[_]>::split_first)
    {
        let region = map.numbered(region, line)?;
        for &(line, other) in others {
            map.join(region, map.numbered(other, line)?, line);
        }
    }
    Ok(())
}
