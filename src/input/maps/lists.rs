//! Maps as lists of neighbours: by name, or as CSP-Rules writes them.

use super::{Flaw, LETTERS, Map};
use crate::board::Terrain;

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

/// Steps print names as single words.
fn one_word(name: &str, line: usize) -> Result<String, Flaw> {
    let word = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    match word.chars().next() {
        None => Err((line, "a region's name needs a letter or a digit".to_owned())),
        Some(first) => Ok(if first.is_ascii_digit() { format!("v{word}") } else { word }),
    }
}

/// Lines such as `Spain = red: France, Portugal`.
pub fn named(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    let mut entries = Vec::new();
    for &(line, text) in lines {
        let (head, neighbours) = text.split_once(':').unwrap_or((text, ""));
        let (name, colours) = head.split_once('=').unwrap_or((head, ""));
        if ["colours", "colors"].contains(&&*name.trim().to_lowercase()) {
            map.colours = Some(count_of_colours(&[colours, neighbours].concat(), line)?);
            continue;
        } else if !text.contains([':', '=']) && text.split_whitespace().count() > 1 {
            return Err((
                line,
                "expected a region and its neighbours, as in `Spain: France, Portugal`".to_owned(),
            ));
        }
        let region = map.region(&one_word(name, line)?, line)?;
        let mut words = colours.split([' ', '\t', ',', '|']).filter(|word| !word.is_empty());
        let allowed = words.try_fold(0, |bits, word| Ok::<_, Flaw>(bits | colour(word, line)?))?;
        if allowed != 0
            && map.allowed[region as usize]
                .replace((allowed, line))
                .is_some_and(|(known, _)| known != allowed)
        {
            return Err((line, format!("{} was given another colour before", name.trim())));
        }
        entries.push((line, region, neighbours));
    }
    for (line, region, list) in entries {
        let is_one = one_word(list, line).is_ok_and(|name| map.by_name.contains_key(&name));
        for name in list
            .split(|c: char| {
                ",;".contains(c) || c.is_whitespace() && !is_one && !list.contains([',', ';'])
            })
            .filter(|name| !name.trim().is_empty())
        {
            let other = map.region(&one_word(name, line)?, line)?;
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
