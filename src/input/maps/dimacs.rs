//! DIMACS `.col` graphs.

use super::{Flaw, Map};

pub fn is_header_or_edge(line: &str) -> bool {
    match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["p", "edge" | "edges" | "col", ..] => true,
        ["e", a, b] => a.parse::<u64>().is_ok() && b.parse::<u64>().is_ok(),
        _ => false,
    }
}

/// The count of edges is not checked, since many files list each both ways.
pub fn read(lines: &[(usize, &str)], map: &mut Map) -> Result<(), Flaw> {
    for &(line, text) in lines {
        match text.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [first, ..] if first.starts_with('c') || ["n", "s"].contains(&first) => {}
            ["p", _, count, ..] if map.names.is_empty() => {
                map.number_regions(
                    count
                        .parse()
                        .map_err(|_| (line, "expected `p edge VERTICES EDGES`".to_owned()))?,
                    line,
                )?;
            }
            ["e", ..] if map.names.is_empty() => {
                return Err((
                    line,
                    "the line `p edge VERTICES EDGES` must come before the edges".to_owned(),
                ));
            }
            ["e", a, b] | ["e", a, b, _] => {
                map.join(map.numbered(a, line)?, map.numbered(b, line)?, line)
            }
            _ => {
                return Err((
                    line,
                    "expected a comment `c …`, one line `p edge …`, or an edge `e 1 2`".to_owned(),
                ));
            }
        }
    }
    Ok(())
}
