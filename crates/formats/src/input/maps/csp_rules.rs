//! A call of CSP-Rules: `(solve 4 3 "R.." 1 2 3 : 2 3 :)`. After the colours, the regions and the
//! clues come lists, each of a region and its neighbours, and each ended by a colon.

use super::lists::count_of_colours;
use super::{Flaw, LETTERS, Line, Map};
use std::collections::HashSet;
use sudolog_language::board::Element;

pub fn is_call(line: &str) -> bool {
    line.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("(solve"))
}

/// A call for a Sudoku has no two numbers before a quote.
pub fn is_call_for_map(line: &str) -> bool {
    let mut words = line.split_whitespace().skip(1);
    is_call(line)
        && words.by_ref().take(2).all(|word| word.parse::<u32>().is_ok())
        && words.next().is_some_and(|clues| clues.starts_with('"'))
}

/// Reads the call that the lines start with, and says how many of them it takes.
pub fn read(lines: &[Line], map: &mut Map) -> Result<usize, Flaw> {
    let first = lines[0].0;
    let (mut spaced, mut is_closed) = (Vec::new(), false);
    for &(line, text) in lines {
        let code = text.split(';').next().unwrap_or(text);
        spaced.push((line, code.split(')').next().unwrap_or(code).replace(':', " : ")));
        is_closed = code.contains(')');
        if is_closed {
            break;
        }
    }
    if !is_closed {
        return Err((first, "this `(solve` is never closed".to_owned()));
    }
    let words: Vec<Line> = spaced
        .iter()
        .flat_map(|(line, text)| text.split_whitespace().map(|word| (*line, word)))
        .collect();
    let [_, (_, colours), (_, count), (line, clues), ref lists @ ..] = words[..] else {
        return Err((first, "expected `(solve COLOURS REGIONS \"CLUES\" …)`".to_owned()));
    };
    (map.colours, map.is_lettered) = (Some(count_of_colours(colours, first)?), true);
    let clues: Vec<char> = clues.trim_matches('"').to_uppercase().chars().collect();
    if count.parse() != Ok(clues.len()) {
        let count = count.escape_debug();
        return Err((line, format!("there are {} clues for `{count}` regions", clues.len())));
    }
    map.number_regions(clues.len() as u64, first)?;
    for (allowed, clue) in map.allowed.iter_mut().zip(clues).filter(|(_, clue)| *clue != '.') {
        let colour = LETTERS.find(clue).ok_or_else(|| {
            (line, format!("`{}` is none of R, G, B, Y and `.`", clue.escape_debug()))
        })?;
        *allowed = Some((1 << colour, line));
    }
    read_lists(lists, map)?;
    Ok(spaced.len())
}

/// A region's number in a list.
struct Mention {
    line: usize,
    region: Element,
}

fn read_lists(words: &[Line], map: &mut Map) -> Result<(), Flaw> {
    let mention = |&(line, word): &Line| Ok(Mention { line, region: map.numbered(word, line)? });
    let lists = words.split(|(_, word)| *word == ":").filter(|list| !list.is_empty());
    let lists: Vec<Vec<Mention>> =
        lists.map(|list| list.iter().map(mention).collect()).collect::<Result<_, Flaw>>()?;
    // Two lists without their colon read as one, which breaks the habits of the others.
    let is_line_each = lists.windows(2).all(|pair| pair[0][0].line < pair[1][0].line);
    let is_ascending = |list: &[Mention]| list[1..].is_sorted_by(|a, b| a.region < b.region);
    let is_sorted = 2 * lists.iter().filter(|list| is_ascending(list)).count() >= lists.len();
    for list in &lists {
        let Mention { line: first_line, region } = list[0];
        let name = region + 1;
        let mut seen = HashSet::new();
        let repeated = list[1..].iter().find(|other| !seen.insert(other.region));
        let line_end = list.windows(2).find(|pair| pair[0].line < pair[1].line);
        let line_end = line_end.map(|pair| pair[0].line).filter(|_| is_line_each);
        match (repeated, line_end) {
            (Some(again), Some(line)) => {
                let again = again.region + 1;
                let message = format!(
                    "a `:` is missing at the end of this line, or else region {name} has the \
                     neighbour {again} twice"
                );
                return Err((line, message));
            }
            (None, Some(line)) => map.warn(
                line,
                format!("the neighbours of {name} go on after this line; is a `:` missing?"),
            ),
            _ if repeated.is_some() || is_sorted && !is_ascending(list) => map.warn(
                first_line,
                format!("the neighbours of {name} repeat or are out of order; is a `:` missing?"),
            ),
            _ => {}
        }
        list[1..].iter().for_each(|other| map.join(region, other.region, other.line));
    }
    Ok(())
}
