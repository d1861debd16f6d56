//! What is amiss with a kind of puzzle, as its example board shows.

use super::context::example_layout;
use super::{RuleOptions, form_of, rules};
use crate::board::Layout;
use crate::check::Checker;
use crate::engine::Setup;
use crate::kinds::lay_out;
use crate::logic::{Coordinate, Numeral, PuzzleKind, Selection};
use crate::solve::{Solutions, count_solutions};
use crate::syntax::{Code, Diagnostic, Span};
use std::sync::Arc;

const HELP: &str = "`check` tries a kind on its `example`, or else on a 9×9 grid";

/// A `slot` or `link` line of the kind's own.
#[derive(Clone, Copy)]
enum Line {
    Slots,
    Link,
}

pub fn of(checker: &Checker, kind: &PuzzleKind) -> Vec<Diagnostic> {
    let layout = match example_layout(kind, form_of(kind)) {
        Ok(layout) => Arc::new(layout),
        Err(message) => {
            return vec![Diagnostic::new(Code::BadKind, kind.name.span, message).help(HELP)];
        }
    };
    // Without an example, a map has no board to judge its lines by.
    if !kind.has_grid && kind.example.is_none() {
        return Vec::new();
    }
    let mut warnings: Vec<Diagnostic> =
        kind.numerals.iter().filter_map(|numeral| off_board(numeral, &layout)).collect();
    let lines = own_lines(kind);
    let bare = laid_out_without(kind, &lines, &layout);
    for &(line, span) in &lines {
        let is_explained = warnings.iter().any(|warning| span.contains(warning.span));
        let others: Vec<_> = lines.iter().copied().filter(|(_, other)| *other != span).collect();
        if !is_explained && size(&laid_out_without(kind, &others, &layout)) == size(&bare) {
            let message = match line {
                Line::Slots => "no label of the board is in such a slot",
                Line::Link => "this links no two labels of the board",
            };
            warnings.push(Diagnostic::new(Code::IdleAxiom, span, message).help(HELP));
        }
    }
    if !lines.is_empty() && has_no_solution(checker, &layout) && !has_no_solution(checker, &bare) {
        // The line to blame is the first with which there is none.
        let is_solvable = |count: usize| {
            !has_no_solution(checker, &laid_out_without(kind, &lines[count..], &layout))
        };
        let counts: Vec<usize> = (1..=lines.len()).collect();
        let first = counts.partition_point(|&count| is_solvable(count));
        let (_, span) = lines[first.min(lines.len() - 1)];
        let message = "with this line, no way to fill the board keeps all the kind's axioms";
        warnings.push(Diagnostic::new(Code::NoSolution, span, message).help(HELP));
    }
    warnings
}

fn off_board(
    &Numeral { coordinate, value, span }: &Numeral,
    layout: &Layout,
) -> Option<Diagnostic> {
    let terrain = &layout.terrain;
    let count = if coordinate == Coordinate::Cell { terrain.cells() } else { terrain.numbers() };
    let name = format!("{coordinate:?}").to_lowercase();
    let message = format!("{name} {value} does not exist: the board has {name}s 1 to {count}");
    let is_on_board = (1..=count.into()).contains(&value);
    (!is_on_board).then(|| Diagnostic::new(Code::IdleAxiom, span, message).help(HELP))
}

/// In the order of the text. The rc, rn, cn and bn slots are not among them.
fn own_lines(kind: &PuzzleKind) -> Vec<(Line, Span)> {
    let slots = kind.slots.iter().filter(|family| family.usual_rank().is_none());
    let slots = slots.map(|family| (Line::Slots, family.name.span));
    let links = kind.links.iter().map(|link| (Line::Link, link.span));
    let mut lines: Vec<_> =
        slots.chain(links).filter(|(_, span)| kind.span.contains(*span)).collect();
    lines.sort_by_key(|(_, span)| *span);
    lines
}

fn laid_out_without(kind: &PuzzleKind, lines: &[(Line, Span)], layout: &Layout) -> Arc<Layout> {
    let is_kept = |span: Span| lines.iter().all(|(_, other)| *other != span);
    let mut kind = kind.clone();
    kind.slots.retain(|family| is_kept(family.name.span));
    kind.links.retain(|link| is_kept(link.span));
    Arc::new(lay_out(&kind, layout.terrain.clone()).expect("it fits with all its lines"))
}

fn size(layout: &Layout) -> usize {
    layout.slots.len() + layout.links.len()
}

fn has_no_solution(checker: &Checker, layout: &Arc<Layout>) -> bool {
    let engine = rules::engine_on(checker, layout, Selection::default(), &RuleOptions::default());
    matches!(count_solutions(&engine, &engine.load(&Setup::default()).0), Solutions::None(_))
}
