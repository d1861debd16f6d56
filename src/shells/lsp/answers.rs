//! The answers about one document, in the protocol's terms.

use super::library;
use super::positions::{Lines, uri_of};
use crate::workbench::faults;
use serde_json::{Value, json};
use std::path::Path;
use sudolog_language::ide::{Analysis, Class, Description};
use sudolog_language::syntax::{self, Diagnostic, Span};

/// For each class: its type of token, and its kind of completion.
pub const CLASSES: [(Class, &str, u8); 13] = [
    (Class::Keyword, "keyword", 14),
    (Class::Sort, "type", 7),
    (Class::Predicate, "function", 3),
    (Class::Chain, "struct", 22),
    (Class::Rule, "method", 2),
    (Class::Theory, "namespace", 9),
    (Class::Variable, "variable", 6),
    (Class::Field, "property", 10),
    (Class::Attribute, "decorator", 14),
    (Class::Comment, "comment", 1),
    (Class::Text, "string", 1),
    (Class::Numeral, "number", 1),
    (Class::Operator, "operator", 24),
];

fn index_of(class: Class) -> usize {
    CLASSES.iter().position(|(own, ..)| *own == class).unwrap_or(0)
}

pub struct Document<'a> {
    pub uri: &'a str,
    pub analysis: &'a Analysis,
    pub lines: Lines<'a>,
}

impl Document<'_> {
    fn location(&self, span: Span) -> Option<Value> {
        let sources = &self.analysis.checker.program.sources;
        let (name, text) = (sources.name(span.file), sources.text(span.file));
        if span.file == self.analysis.file {
            return Some(
                json!({ "uri": self.uri, "range": self.lines.range(span.start..span.end) }),
            );
        }
        let path = match self.analysis.checker.is_library_file(span.file) {
            true => library::copy(name, text)?,
            false => Path::new(name).canonicalize().ok()?,
        };
        Some(json!({ "uri": uri_of(&path), "range": Lines::of(text).range(span.start..span.end) }))
    }

    /// An error in another file shows where this one leads to it, or else at its top.
    pub fn diagnostics(&self) -> Vec<Value> {
        let (file, sources) = (self.analysis.file, &self.analysis.checker.program.sources);
        let convert = |diagnostic: &Diagnostic| {
            let (mut message, mut related) =
                (diagnostic.message.clone(), diagnostic.related.clone());
            let mut span = diagnostic.span;
            if span.file != file {
                message = format!(
                    "in {}:{}: {message}",
                    sources.name(span.file),
                    sources.line_and_column(span).0
                );
                related.push((span, "the mistake".to_owned()));
                span = related
                    .iter()
                    .map(|(span, _)| *span)
                    .find(|span| span.file == file)
                    .unwrap_or_default();
            }
            message.extend(diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")));
            let related = related.iter().filter_map(|(span, message)| {
                Some(json!({ "location": self.location(*span)?, "message": message }))
            });
            json!({
                "range": self.lines.range(span.start..span.end),
                "severity": if diagnostic.is_error() { 1 } else { 2 },
                "code": diagnostic.code.name(),
                "source": "sudolog",
                "message": message,
                "relatedInformation": related.collect::<Vec<_>>(),
            })
        };
        let all = faults::all(&self.analysis.checker);
        all.iter()
            .filter(|own| own.span.file == file || own.is_error())
            .take(200)
            .map(convert)
            .collect()
    }

    pub fn hover(&self, position: usize) -> Option<Value> {
        let (word, Description { declaration, doc }) = self.analysis.hover(position)?;
        let code = declaration.map(|code| format!("```sudolog\n{code}\n```\n")).unwrap_or_default();
        Some(json!({ "range": self.lines.range(word), "contents": markdown(&code, &doc) }))
    }

    pub fn definition(&self, position: usize) -> Option<Value> {
        self.location(self.analysis.definition(position)?)
    }

    pub fn completions(&self, position: usize) -> Value {
        let (replaced, choices) = self.analysis.completions(position);
        let range = self.lines.range(replaced);
        let items = choices.into_iter().map(|choice| {
            json!({
                "label": choice.word,
                "kind": CLASSES[index_of(choice.class)].2,
                "detail": choice.description.declaration,
                "documentation": markdown("", &choice.description.doc),
                "textEdit": { "range": range, "newText": choice.word },
            })
        });
        items.collect()
    }

    /// Each counts from the one before, and none may span lines.
    pub fn tokens(&self) -> Value {
        let (text, mut data, mut last) = (self.analysis.text(), Vec::new(), (0, 0));
        for (range, class) in self.analysis.highlights() {
            let mut offset = range.start;
            for part in text[range].split(['\n', '\r']) {
                if !part.is_empty() {
                    let (line, character) = self.lines.line_and_character(offset);
                    let across = if line == last.0 { character - last.1 } else { character };
                    data.extend([
                        line - last.0,
                        across,
                        part.encode_utf16().count(),
                        index_of(class),
                        0,
                    ]);
                    last = (line, character);
                }
                offset += part.len() + 1;
            }
        }
        json!({ "data": data })
    }

    /// Nothing for a file that does not parse.
    pub fn formatting(&self) -> Option<Value> {
        let text = self.analysis.text();
        let formatted =
            syntax::format(&self.analysis.checker.program.sources, self.analysis.file).ok()?;
        let edit = json!({ "range": self.lines.range(0..text.len()), "newText": formatted });
        Some(Value::from_iter((formatted != text).then_some(edit)))
    }
}

/// Editors may render HTML in Markdown, so a doc comment's `<` is escaped.
fn markdown(code: &str, doc: &str) -> Value {
    json!({ "kind": "markdown", "value": format!("{code}{}", doc.replace('<', "\\<")) })
}
