//! DIMACS `.col` graphs.

use super::{Line, Map, Mistake, Outcome};
use std::collections::HashSet;

pub fn is_header_or_edge(line: &str) -> bool {
    match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "edge" | "edges" | "col", ..] => true,
        ["e", a, b] => a.parse::<u64>().is_ok() && b.parse::<u64>().is_ok(),
        _ => false,
    }
}

pub fn read(lines: &[Line], map: &mut Map) -> Outcome {
    lines.iter().any(|(_, line)| is_header_or_edge(line)).then(|| read_graph(lines, map))
}

fn read_graph(lines: &[Line], map: &mut Map) -> Result<(), Mistake> {
    // The count of edges that the header states, and its line.
    let mut stated = None;
    let (mut listed, mut distinct) = (0, HashSet::new());
    let mut passed_over = HashSet::new();
    for &(line, text) in lines {
        let expected = |what: &str| Mistake::on(line, format!("expected {what}"));
        match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [first, ..] if first.starts_with(['c', '%']) => {}
            // Weights, a solution, and the coordinates and parameters of the generator.
            [letter @ ("n" | "s" | "d" | "v" | "x"), ..] => {
                if passed_over.insert(letter.to_owned()) {
                    map.warn(line, format!("`{letter}` lines hold no border, and are passed over"));
                }
            }
            ["p", _, vertices, ref rest @ ..] if map.names.is_empty() => {
                let count =
                    |word: &str| word.parse().map_err(|_| expected("`p edge VERTICES EDGES`"));
                map.number_regions(count(vertices)?, line)?;
                if let [edges, ..] = rest {
                    stated = Some((count(edges)?, line));
                }
            }
            ["e", ..] if map.names.is_empty() => {
                let message = "the line `p edge VERTICES EDGES` must come before the edges";
                return Err(Mistake::on(line, message));
            }
            ["e", a, b] | ["e", a, b, _] => {
                let (a, b) = (map.numbered(a, line)?, map.numbered(b, line)?);
                map.join(a, b, line);
                distinct.insert((a.min(b), a.max(b)));
                listed += 1;
            }
            _ => return Err(expected("a comment `c …`, one line `p edge …`, or an edge `e 1 2`")),
        }
    }
    let Some((stated, line)) = stated else { return Ok(()) };
    // Files list each edge once or both ways, and count it once or twice.
    let distinct = distinct.len() as u64;
    let counts = format!("this line states {stated} edges, but the file lists {listed}");
    if stated == listed || stated == distinct {
        // The count is right.
    } else if stated == 2 * distinct {
        map.warn(line, format!("{counts}; unless it counts each twice, edges are missing"));
    } else if stated < listed {
        map.warn(line, format!("{counts}, of which {distinct} differ; all of those are used"));
    } else {
        return Err(Mistake::on(
            line,
            format!("{counts}, so some are missing; if not, correct the count"),
        ));
    }
    Ok(())
}
