//! The answers about one document, in the protocol's terms.

use super::positions::{Lines, width};
use super::uris::uri_of;
use super::{classes, library};
use crate::editor::{self, Analysis, Highlight, Origin};
use crate::{Input, Severity};
use gen_lsp_types::{
    CompletionItem, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Hover, Location,
    MarkupContent, MarkupKind, Position, SemanticToken, SemanticTokens, TextEdit, Uri,
};
use std::path::Path;

const MAX_DIAGNOSTICS: usize = 200;

pub struct Document<'a> {
    uri: Uri,
    analysis: &'a Analysis,
    lines: Lines<'a>,
}

impl<'a> Document<'a> {
    pub fn new(uri: Uri, analysis: &'a Analysis) -> Self {
        Document { uri, analysis, lines: Lines::of(analysis.text()) }
    }

    /// `None` if there is no file that the editor could open.
    fn location(&self, location: &editor::Location) -> Option<Location> {
        if location.origin == Origin::Own {
            let range = self.lines.range(&location.range);
            return Some(Location { uri: self.uri.clone(), range });
        }
        let text = self.analysis.text_of(location)?;
        let path = if location.origin == Origin::Library {
            library::copy(&location.file, text)?
        } else {
            Path::new(&location.file).canonicalize().ok()?
        };
        Some(Location { uri: uri_of(&path), range: Lines::of(text).range(&location.range) })
    }

    /// The document's own, the errors of the files that it uses, and the hints on speed.
    pub fn diagnostics(&self) -> Option<Vec<Diagnostic>> {
        let all = self.analysis.diagnostics().ok()?;
        let shown =
            all.filter(|own| own.location.origin == Origin::Own || own.severity == Severity::Error);
        let hints = self.analysis.hints().ok()?.into_iter().map(|hint| self.hint(hint));
        Some(shown.map(|own| self.diagnostic(own)).chain(hints).take(MAX_DIAGNOSTICS).collect())
    }

    fn hint(&self, hint: editor::Hint) -> Diagnostic {
        Diagnostic {
            range: self.lines.range(&hint.location.range),
            severity: Some(DiagnosticSeverity::Hint),
            source: Some("sudolog".to_owned()),
            message: hint.message.into(),
            ..Default::default()
        }
    }

    fn diagnostic(&self, diagnostic: editor::Diagnostic) -> Diagnostic {
        let editor::Diagnostic { code, severity, mut message, help, location, related, .. } =
            diagnostic;
        let mut notes = Vec::new();
        for other in &related {
            notes.extend(self.note(&other.location, &other.message));
        }
        let mut range = location.range.clone();
        if location.origin != Origin::Own {
            // An error in another file shows where this one leads to it, or else at its top.
            range = match related.iter().find(|other| other.location.origin == Origin::Own) {
                Some(other) => other.location.range.clone(),
                None => 0..0,
            };
            message = format!("in {}:{}: {message}", location.file, location.line);
            notes.extend(self.note(&location, "the mistake"));
        }
        if let Some(help) = help {
            message = format!("{message}\nhelp: {help}");
        }
        let severity = match severity {
            Severity::Error => DiagnosticSeverity::Error,
            _ => DiagnosticSeverity::Warning,
        };
        Diagnostic {
            range: self.lines.range(&range),
            severity: Some(severity),
            code: Some(code.into()),
            source: Some("sudolog".to_owned()),
            message: message.into(),
            related_information: Some(notes),
            ..Default::default()
        }
    }

    fn note(&self, place: &editor::Location, text: &str) -> Option<DiagnosticRelatedInformation> {
        let location = self.location(place)?;
        Some(DiagnosticRelatedInformation { location, message: text.to_owned() })
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let hover = self.analysis.hover(self.lines.offset(position))?;
        let contents = markdown(hover.declaration.as_deref(), &hover.doc).into();
        Some(Hover { contents, range: Some(self.lines.range(&hover.range)) })
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        self.location(&self.analysis.definition(self.lines.offset(position))?)
    }

    pub fn completions(&self, position: Position) -> Vec<CompletionItem> {
        let completions = self.analysis.completions(self.lines.offset(position));
        let range = self.lines.range(&completions.range);
        let item = |word: editor::Word| CompletionItem {
            label: word.text.clone(),
            kind: Some(classes::icon(word.class)),
            detail: word.declaration,
            documentation: Some(markdown(None, &word.doc).into()),
            text_edit: Some(TextEdit { range, new_text: word.text }.into()),
            ..Default::default()
        };
        completions.words.into_iter().map(item).collect()
    }

    /// The protocol places each token relative to the one before, and lets none span lines.
    pub fn tokens(&self) -> SemanticTokens {
        let mut data = Vec::new();
        let mut previous = Position::default();
        for Highlight { range, class, .. } in self.analysis.highlights() {
            let mut offset = range.start;
            for part in self.analysis.text()[range].split(['\n', '\r']) {
                if !part.is_empty() {
                    let start = self.lines.position(offset);
                    let from = if start.line == previous.line { previous.character } else { 0 };
                    data.push(SemanticToken {
                        delta_line: start.line - previous.line,
                        delta_start: start.character - from,
                        length: width(part),
                        token_type: classes::token_type(class),
                        token_modifiers_bitset: 0,
                    });
                    previous = start;
                }
                offset += part.len() + 1;
            }
        }
        SemanticTokens { result_id: None, data }
    }

    /// `None` for a file that does not parse.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let text = self.analysis.text();
        let new_text = crate::format(&Input::new(self.uri.as_ref(), text)).ok()?;
        if new_text == text {
            return Some(Vec::new());
        }
        Some(vec![TextEdit { range: self.lines.range(&(0..text.len())), new_text }])
    }
}

fn markdown(code: Option<&str>, doc: &str) -> MarkupContent {
    let mut value = match code {
        Some(code) => format!("```sudolog\n{code}\n```\n"),
        None => String::new(),
    };
    // Editors may render HTML in Markdown.
    value += &doc.replace('<', "\\<");
    MarkupContent { kind: MarkupKind::Markdown, value }
}
