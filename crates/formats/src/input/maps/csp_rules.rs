//! A call of CSP-Rules: `(solve 4 3 "R.." 1 2 3 : 2 3 :)`. After the colours, the regions and the
//! clues come lists, each of a region and its neighbours, and each ended by a colon.

use super::lists::count_of_colours;
use super::{LETTERS, Line, Map, Mistake, Outcome};
use std::collections::HashSet;
use sudolog_language::board::Element;

fn is_call(line: &str) -> bool {
    line.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("(solve"))
}

/// Tells a call for a map from one for a Sudoku, which has no two numbers before its quoted clues.
pub fn is_call_for_map(line: &str) -> bool {
    let mut words = line.split_whitespace().skip(1);
    is_call(line)
        && words.by_ref().take(2).all(|word| word.parse::<u32>().is_ok())
        && words.next().is_some_and(|clues| clues.starts_with('"'))
}

pub fn read(lines: &[Line], map: &mut Map) -> Outcome {
    let first = lines.iter().position(|(_, line)| is_call(line))?;
    let count = read_call(&lines[first..], map);
    Some(count.map(|count| map.pass_over_around(lines, first..first + count)))
}

/// Reads the call that the lines start with, and says how many of them it takes.
fn read_call(lines: &[Line], map: &mut Map) -> Result<usize, Mistake> {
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
        return Err(Mistake::on(first, "this `(solve` is never closed"));
    }
    let words: Vec<Line> = spaced
        .iter()
        .flat_map(|(line, text)| text.split_whitespace().map(|word| (*line, word)))
        .collect();
    let [_, (_, colours), (_, count), (line, clues), ref lists @ ..] = words[..] else {
        return Err(Mistake::on(first, "expected `(solve COLOURS REGIONS \"CLUES\" …)`"));
    };
    (map.colours, map.is_lettered) = (Some(count_of_colours(colours, first)?), true);
    let clues: Vec<char> = clues.trim_matches('"').to_uppercase().chars().collect();
    if count.parse() != Ok(clues.len()) {
        let count = count.escape_debug();
        return Err(Mistake::on(
            line,
            format!("there are {} clues for `{count}` regions", clues.len()),
        ));
    }
    map.number_regions(clues.len() as u64, first)?;
    for (allowed, clue) in map.allowed.iter_mut().zip(clues).filter(|(_, clue)| *clue != '.') {
        let colour = LETTERS.find(clue).ok_or_else(|| {
            Mistake::on(line, format!("`{}` is none of R, G, B, Y and `.`", clue.escape_debug()))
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

fn read_lists(words: &[Line], map: &mut Map) -> Result<(), Mistake> {
    let mention = |&(line, word): &Line| Ok(Mention { line, region: map.numbered(word, line)? });
    let lists = words.split(|(_, word)| *word == ":").filter(|list| !list.is_empty());
    let lists: Vec<Vec<Mention>> =
        lists.map(|list| list.iter().map(mention).collect()).collect::<Result<_, Mistake>>()?;
    // If a colon is missing, two lists read as one. That shows where the other lists keep to a line
    // each or are sorted, and this one is not.
    let is_line_each = lists.windows(2).all(|pair| pair[0][0].line < pair[1][0].line);
    let is_ascending = |list: &[Mention]| list[1..].is_sorted_by(|a, b| a.region < b.region);
    let is_sorted = 2 * lists.iter().filter(|list| is_ascending(list)).count() >= lists.len();
    for list in &lists {
        let Mention { line: first_line, region } = list[0];
        let name = region + 1;
        let mut seen = HashSet::new();
        let repeated = list[1..].iter().find(|other| !seen.insert(other.region));
        let line_end = list.windows(2).find(|pair| pair[0].line < pair[1].line);
        let line_end = if is_line_each { line_end.map(|pair| pair[0].line) } else { None };
        match (repeated, line_end) {
            (Some(again), Some(line)) => {
                let again = again.region + 1;
                let message = format!(
                    "a `:` is missing at the end of this line, or else region {name} has the \
                     neighbour {again} twice"
                );
                return Err(Mistake::on(line, message));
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
