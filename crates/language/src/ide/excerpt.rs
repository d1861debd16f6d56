//! Copies a rule out of the library together with all that it uses, so that a reader can change
//! any line of it and see the effect.

use crate::check::Checker;
use crate::syntax::{FileId, Span, into_items};
use std::collections::BTreeSet;

/// The prelude stays in scope, and so is left out.
const PRELUDE: FileId = FileId(0);

/// The rule or theory of that name, and all that it rests on.
pub fn library_excerpt(library: &[(&str, &str)], name: &str) -> Option<String> {
    let checker = Checker::for_editing(library);
    let program = &checker.program;
    let mut names = checker.visible().into_iter().map(|listed| program.listed_name(listed));
    let wanted = names.find(|own| own.text == name)?.span;

    let files = (PRELUDE.0 + 1..program.sources.next_file().0).map(FileId);
    let items: Vec<_> =
        files.flat_map(|file| into_items(program.sources.text(file), file)).collect();
    let mentions = checker.mentions();

    // Indices into `items`, which keep the library's order.
    let mut chosen = BTreeSet::new();
    let mut pending = vec![wanted];
    while let Some(declared) = pending.pop() {
        let Some(index) = items.iter().position(|item| starts_in(declared, item.span)) else {
            continue;
        };
        if !chosen.insert(index) {
            continue;
        }
        // A chain's line is checked again for each chain that extends it, and may then mention
        // that chain's predicates. Only the first mention at each place is the item's own.
        let mut seen = BTreeSet::new();
        for mention in &mentions {
            if starts_in(mention.span, items[index].span) && seen.insert(mention.span) {
                pending.push(mention.declared);
            }
        }
    }

    let mut texts = Vec::new();
    for index in chosen {
        let doc: String = items[index].doc.lines().map(|line| format!("/// {line}\n")).collect();
        texts.push(format!("{doc}{}\n", program.sources.slice(items[index].span)));
    }
    Some(texts.join("\n"))
}

fn starts_in(inner: Span, outer: Span) -> bool {
    outer.file == inner.file && (outer.start..outer.end).contains(&inner.start)
}
