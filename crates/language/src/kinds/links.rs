//! Lists the pairs of labels that a kind's `link` lines name.
//!
//! To try every pair would be slow, so a line is split at its `and`s. In
//! `knight(x, y) and x.number = y.number`, the first part reads no numbers and is tried once for
//! each pair of cells. The second is tried only where the first holds; and since it reads nothing
//! but numbers, its answers for one pair of cells serve for all.

use super::evaluate::Evaluator;
use crate::board::{Element, Function, Label};
use crate::logic::{Formula, FormulaKind, PuzzleKind};

const MAX_LINKS: usize = 1 << 23;
/// Of labels, for one `link` line.
const MAX_PAIRS_TRIED: u64 = 1 << 26;

/// Each link comes both ways round.
pub fn links(kind: &PuzzleKind, evaluator: &mut Evaluator) -> Result<Vec<(Label, Label)>, String> {
    let mut links = Vec::new();
    for link in &kind.links {
        Line::split(kind, &link.condition).add_links(evaluator, &mut links)?;
    }
    Ok(links)
}

struct Line<'k> {
    /// Whether a conjunct says that the cells are neighbours, so that no others need be tried.
    joins_neighbours: bool,
    /// The other conjuncts that read no numbers.
    of_cells: Vec<&'k Formula>,
    of_labels: Vec<&'k Formula>,
}

impl<'k> Line<'k> {
    fn split(kind: &PuzzleKind, condition: &'k Formula) -> Line<'k> {
        let mut line =
            Line { joins_neighbours: false, of_cells: Vec::new(), of_labels: Vec::new() };
        for conjunct in condition.conjuncts() {
            if let FormulaKind::Call(relation, cells) = &conjunct.kind
                && kind.relations[relation.0].is_read
                && cells[0].variables() != cells[1].variables()
            {
                line.joins_neighbours = true;
            } else if applies(conjunct, &|function| function == Function::NumberOf) {
                line.of_labels.push(conjunct);
            } else {
                line.of_cells.push(conjunct);
            }
        }
        line
    }

    fn add_links(
        &self,
        evaluator: &mut Evaluator,
        links: &mut Vec<(Label, Label)>,
    ) -> Result<(), String> {
        let geometry = &evaluator.layout().geometry;
        let (cells, numbers) = (geometry.cells(), geometry.numbers());
        let reads_cells =
            |part: &&Formula| applies(part, &|function| function != Function::NumberOf);
        let is_alike_everywhere = !self.of_labels.iter().any(reads_cells);
        // For two different cells, and for one cell with itself.
        let mut linked_numbers = [None, None];
        let mut tried = 0;
        for a in 0..cells {
            let others: Vec<Element> = if self.joins_neighbours {
                evaluator.layout().geometry.neighbours_of(a).to_vec()
            } else {
                (0..cells).collect()
            };
            for b in others {
                let firsts = [a * numbers, b * numbers];
                tried += 1;
                if evaluator.all_hold(&self.of_cells, firsts)? {
                    tried += u64::from(numbers * numbers);
                    let known = &mut linked_numbers[usize::from(a == b)];
                    if known.is_none() || !is_alike_everywhere {
                        *known = Some(self.linked_numbers(evaluator, firsts)?);
                    }
                    for &[m, n] in known.iter().flatten() {
                        let (x, y) = (firsts[0] + m, firsts[1] + n);
                        links.extend([(x, y), (y, x)]);
                    }
                }
                if tried > MAX_PAIRS_TRIED || links.len() > MAX_LINKS {
                    return Err("this board has too many links; join a condition on the cells to \
                                each `link` by `and`"
                        .to_owned());
                }
            }
        }
        Ok(())
    }

    /// For two cells, each given by its first label.
    fn linked_numbers(
        &self,
        evaluator: &mut Evaluator,
        firsts: [Label; 2],
    ) -> Result<Vec<[Element; 2]>, String> {
        let (numbers, mut pairs) = (evaluator.layout().geometry.numbers(), Vec::new());
        for m in 0..numbers {
            for n in 0..numbers {
                let (x, y) = (firsts[0] + m, firsts[1] + n);
                if x != y && evaluator.all_hold(&self.of_labels, [x, y])? {
                    pairs.push([m, n]);
                }
            }
        }
        Ok(pairs)
    }
}

/// Whether some term in the formula applies such a function.
fn applies(formula: &Formula, is_such: &dyn Fn(Function) -> bool) -> bool {
    formula.reads().functions.into_iter().any(is_such)
        || formula.children().into_iter().any(|child| applies(child, is_such))
}
