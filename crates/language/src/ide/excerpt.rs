//! A part of the library as a file of its own, in which any line can be changed to some effect.

use crate::check::Checker;
use crate::syntax::{FileId, Span, into_items};
use std::collections::BTreeSet;

/// The prelude stays in scope, and so is left out.
const PRELUDE: FileId = FileId(0);

/// The rule or theory of that name, and all that it rests on.
pub fn library_excerpt(library: &[(&str, &str)], name: &str) -> Option<String> {
    let checker = Checker::for_editing(library);
    let (program, mentions) = (&checker.program, checker.mentions());
    let mut names = checker.visible().into_iter().map(|listed| program.listed_name(listed));
    let files = (PRELUDE.0 + 1..program.sources.next_file().0).map(FileId);
    let items: Vec<_> =
        files.flat_map(|file| into_items(program.sources.text(file), file)).collect();
    let holds = |outer: Span, inner: Span| {
        outer.file == inner.file && (outer.start..outer.end).contains(&inner.start)
    };

    let (mut pending, mut chosen) =
        (vec![names.find(|own| own.text == name)?.span], BTreeSet::new());
    while let Some(span) = pending.pop() {
        if let Some(index) = items.iter().position(|item| holds(item.span, span))
            && chosen.insert(index)
        {
            let inside = mentions.iter().filter(|mention| holds(items[index].span, mention.span));
            // A line that a chain inherits also mentions the predicates of its heirs.
            let mut seen = BTreeSet::new();
            pending.extend(
                inside.filter(|mention| seen.insert(mention.span)).map(|mention| mention.declared),
            );
        }
    }
    let text = |index: usize| {
        let doc: String = items[index].doc.lines().map(|line| format!("/// {line}\n")).collect();
        format!("{doc}{}\n", program.sources.slice(items[index].span))
    };
    Some(chosen.into_iter().map(text).collect::<Vec<_>>().join("\n"))
}
