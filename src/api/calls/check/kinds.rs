//! What is amiss with a kind of puzzle, as its example board shows.

use crate::api::load::engines;
use std::collections::HashMap;
use std::sync::Arc;
use sudolog_engine::Setup;
use sudolog_engine::chain::distinct_representatives;
use sudolog_engine::solve::{Solutions, count_solutions};
use sudolog_formats::input::{example_layout, form_of};
use sudolog_language::board::{Board, Label, Layout, Mirror, Place, Relation};
use sudolog_language::check::Checker;
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::{Coordinate, Numeral, PuzzleKind};
use sudolog_language::syntax::{Code, Diagnostic, Span};

const HELP: &str = "`check` tries a kind on its `example`, or else on a 9×9 grid";

/// A `slot` or `link` line of the kind's own.
#[derive(Clone, Copy)]
enum Line {
    Slots,
    Link,
}

pub fn faults(checker: &Checker, kind: &PuzzleKind) -> Vec<Diagnostic> {
    let layout = match example_layout(checker, kind, form_of(kind)) {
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
    let board = Board::new(checker.program.signature.clone(), bare.clone(), Mirror::NONE);
    let mut impossible = None;
    for &(line, span) in &lines {
        let others: Vec<_> = lines.iter().copied().filter(|(_, other)| *other != span).collect();
        let alone = laid_out_without(kind, &others, &layout);
        // A kind's own slots come after those that it inherits.
        let slots = &alone.slots[bare.slots.len()..];
        let is_new = |(_, labels): &(Place, Vec<Label>)| {
            board.slots_of(labels[0]).iter().all(|&slot| board.members(slot) != labels)
        };
        let is_idle = !slots.iter().any(is_new)
            && alone.links.iter().all(|&(x, y)| board.rights(Relation::Linked).contains(x, y));
        if is_idle && !warnings.iter().any(|warning| span.contains(warning.span)) {
            let message = match line {
                Line::Slots => "this adds no slot that the board does not have already",
                Line::Link => "this adds no link that the board does not have already",
            };
            warnings.push(Diagnostic::new(Code::IdleAxiom, span, message).help(HELP));
        }
        if impossible.is_none() && is_miscounted(slots, &alone) {
            impossible = Some(span);
        }
    }
    if impossible.is_none() && !lines.is_empty() && has_no_solution(checker, &layout) {
        // The line to blame is the first with which there is none, unless the base has none.
        let counts: Vec<usize> = (0..lines.len()).collect();
        let solvable = counts.partition_point(|&count| {
            !has_no_solution(checker, &laid_out_without(kind, &lines[count..], &layout))
        });
        impossible = solvable.checked_sub(1).map(|last| lines[last].1);
    }
    let message = "with this line, no way to fill the board keeps all the kind's axioms";
    warnings
        .extend(impossible.map(|span| Diagnostic::new(Code::NoSolution, span, message).help(HELP)));
    warnings
}

/// Whether one line's slots ask for nine numbers in eight cells, or in ten, or the like. A search
/// would have to try every order to see that.
fn is_miscounted(slots: &[(Place, Vec<Label>)], layout: &Layout) -> bool {
    let usual = &layout.slots[..layout.usual_slots() as usize];
    let mut families = usual.chunks(layout.geometry.cells() as usize);
    families.any(|family| outnumbers(slots, family) || outnumbers(family, slots))
}

/// The slots of a family share no label. So those that lie within another family have their true
/// labels in different slots of that one. This says whether there are too few of those.
fn outnumbers(family: &[(Place, Vec<Label>)], other: &[(Place, Vec<Label>)]) -> bool {
    let holders = other.iter().enumerate();
    let holder_of: HashMap<Label, usize> = holders
        .flat_map(|(at, (_, labels))| labels.iter().map(move |&label| (label, at)))
        .collect();
    let holders = |(_, labels): &(Place, Vec<Label>)| {
        labels.iter().map(|label| holder_of.get(label).copied()).collect::<Option<Vec<_>>>()
    };
    distinct_representatives(&family.iter().filter_map(holders).collect::<Vec<_>>()).is_none()
}

fn off_board(
    &Numeral { coordinate, value, span }: &Numeral,
    layout: &Layout,
) -> Option<Diagnostic> {
    let geometry = &layout.geometry;
    let count = if coordinate == Coordinate::Cell { geometry.cells() } else { geometry.numbers() };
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
    Arc::new(lay_out(&kind, layout.geometry.clone()).expect("it fits with all its lines"))
}

fn has_no_solution(checker: &Checker, layout: &Arc<Layout>) -> bool {
    let engine = engines::without_rules(checker, layout);
    matches!(count_solutions(&engine, &engine.load(&Setup::default()).0), Solutions::None(_))
}
