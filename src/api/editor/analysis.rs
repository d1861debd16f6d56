//! The questions that can be asked about a checked file.

use super::files::Stamp;
use super::{
    Class, Completions, Diagnostic, Highlight, Hint, Hover, Location, Origin, Related, Word,
};
use crate::api::calls::check::faults;
use crate::api::run::with_deep_stack;
use crate::{Error, Severity};
use std::collections::BTreeMap;
use std::path::PathBuf;
use sudolog_language::ide;
use sudolog_language::syntax::{self, FileId, Sources, Span};

/// A checked rule file, with whatever mistakes it has. [`Files::analyze`](super::Files::analyze)
/// makes one.
///
/// A position beyond the text means its end, and one inside a character means that character.
pub struct Analysis {
    checked: ide::Analysis,
    /// Each file that was looked for on the disk, as it was then.
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Analysis {
    pub(super) fn new(checked: ide::Analysis, stamps: BTreeMap<PathBuf, Stamp>) -> Analysis {
        Analysis { checked, stamps }
    }

    /// The text that was analysed. One from the disk has had its line ends made into `\n`.
    pub fn text(&self) -> &str {
        self.checked.text()
    }

    /// The whole text of the file that a location is in, if this analysis has read that file.
    pub fn text_of(&self, location: &Location) -> Option<&str> {
        let sources = self.sources();
        let file = (0..sources.next_file().0).map(FileId).find(|&file| {
            self.origin(file) == location.origin && sources.name(file) == location.file
        })?;
        Some(sources.text(file))
    }

    /// Whether the file, or one that it uses, has since changed on the disk, appeared or gone.
    pub fn is_outdated(&self) -> bool {
        self.stamps.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// What `sudolog check` reports, in this file and in those that it uses. Each call plans the
    /// rules anew, so it takes longer than the other questions.
    pub fn diagnostics(&self) -> Result<impl Iterator<Item = Diagnostic>, Error> {
        let all = with_deep_stack(|| Ok::<_, Error>(faults::all(&self.checked.checker)))?;
        Ok(all.into_iter().map(|diagnostic| self.diagnostic(diagnostic)))
    }

    /// What `sudolog plan` says of the parts of this file that make a rule slow. It is empty while
    /// there is an error. Each call plans the rules anew.
    pub fn hints(&self) -> Result<Vec<Hint>, Error> {
        let all = with_deep_stack(|| Ok::<_, Error>(faults::hints(&self.checked.checker)))?;
        let own = all.into_iter().filter(|(span, _)| span.file == self.checked.file);
        Ok(own.map(|(span, message)| Hint { location: self.location(span), message }).collect())
    }

    /// What the word at a position means.
    pub fn hover(&self, position: usize) -> Option<Hover> {
        let ide::Hover { word, description } = self.checked.hover(self.within_text(position))?;
        Some(Hover { range: word, declaration: description.declaration, doc: description.doc })
    }

    /// Where the name at a position is declared.
    pub fn definition(&self, position: usize) -> Option<Location> {
        let declared = self.checked.definition(self.within_text(position))?;
        Some(self.location(declared))
    }

    /// The words that may be typed at a position.
    pub fn completions(&self, position: usize) -> Completions {
        let found = self.checked.completions(self.within_text(position));
        let mut words = Vec::new();
        for choice in found.choices {
            words.push(Word::new(choice.word, choice.class, choice.description));
        }
        Completions { range: found.typed, words }
    }

    /// The parts of the text that have a colour, in order. They do not overlap.
    pub fn highlights(&self) -> Vec<Highlight> {
        let all = self.checked.highlights().into_iter();
        all.map(|own| Highlight { range: own.range, class: Class::of(own.class) }).collect()
    }

    fn sources(&self) -> &Sources {
        &self.checked.checker.program.sources
    }

    fn within_text(&self, position: usize) -> usize {
        self.text().floor_char_boundary(position)
    }

    fn origin(&self, file: FileId) -> Origin {
        if file == self.checked.file {
            Origin::Own
        } else if self.checked.checker.is_library_file(file) {
            Origin::Library
        } else {
            Origin::Used
        }
    }

    fn location(&self, span: Span) -> Location {
        let (line, column) = self.sources().line_and_column(span);
        Location {
            file: self.sources().name(span.file).to_owned(),
            origin: self.origin(span.file),
            range: span.start..span.end,
            line,
            column,
        }
    }

    fn diagnostic(&self, diagnostic: syntax::Diagnostic) -> Diagnostic {
        let severity = Severity::of(&diagnostic);
        let mut related = Vec::new();
        for (span, message) in diagnostic.related {
            related.push(Related { location: self.location(span), message });
        }
        Diagnostic {
            code: diagnostic.code.name(),
            severity,
            message: diagnostic.message,
            help: diagnostic.help,
            location: self.location(diagnostic.span),
            related,
        }
    }
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let file = self.sources().name(self.checked.file);
        f.debug_struct("Analysis").field("file", &file).finish_non_exhaustive()
    }
}
