//! What the editor's calls return.

use crate::Severity;
use serde::Serialize;
use std::ops::Range;
use sudolog_language::ide;

/// A stretch of a rule file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or its name in the library.
    pub file: String,
    /// How the analysis came to read that file.
    pub origin: Origin,
    /// In the text that [`Analysis::text_of`](super::Analysis::text_of) gives.
    pub range: Range<usize>,
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// The character of that line at which it starts, counted from 1.
    pub column: usize,
}

/// How an analysis came to read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// It is the file that was analysed.
    Own,
    /// A `use` leads to it.
    Used,
    /// It is part of the built-in library, and is not on the disk.
    Library,
}

/// A mistake in a rule file, or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its stable name, such as `sort-mismatch`.
    pub code: String,
    /// Whether it keeps the rules from running.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// A way to mend it.
    pub help: Option<String>,
    /// Where it is.
    pub location: Location,
    /// Other places that matter.
    pub related: Vec<Related>,
}

/// A place that helps to explain a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Where it is.
    pub location: Location,
    /// What it has to do with the diagnostic.
    pub message: String,
}

/// A part of a rule that costs time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// Where it is.
    pub location: Location,
    /// Why, and what would help.
    pub message: String,
}

/// What the word under the pointer means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hover {
    /// Where the word is.
    pub range: Range<usize>,
    /// As in `predicate open(x: Label)` or `x: Label`. A built-in word has none.
    pub declaration: Option<String>,
    /// Its doc comment, or the meaning of a built-in word. It may be empty.
    pub doc: String,
}

/// What may be typed at a position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Completions {
    /// The part of a word that has been typed, which the chosen one replaces.
    pub range: Range<usize>,
    /// All that fit the place, whether or not they begin with what has been typed.
    pub words: Vec<Word>,
}

/// A keyword or a name, with its meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Word {
    /// As it is typed.
    pub text: String,
    /// What it is.
    pub class: Class,
    /// As for a [`Hover`].
    pub declaration: Option<String>,
    /// As for a [`Hover`].
    pub doc: String,
}

/// A part of the text that has a colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Highlight {
    /// Where it is. It may span several lines.
    pub range: Range<usize>,
    /// What it is.
    pub class: Class,
}

/// What a part of the text is, for its colour or its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Class {
    /// Such as `rule`, `forall` or `∀`.
    Keyword,
    /// Such as `Cell`.
    Sort,
    /// A predicate or a function.
    Predicate,
    /// The name of a type of chain.
    Chain,
    /// The name of a rule.
    Rule,
    /// The name of a theory, or of a kind of puzzle.
    Theory,
    /// A variable or a parameter.
    Variable,
    /// Such as the `row` of `c.row`.
    Field,
    /// Such as `@level`.
    Attribute,
    /// A comment or a doc comment.
    Comment,
    /// A text in quotes.
    Text,
    /// Such as `3`.
    Numeral,
    /// Such as `=>` or `!=`.
    Operator,
}

impl Word {
    pub(super) fn new(text: String, class: ide::Class, description: ide::Description) -> Word {
        let ide::Description { declaration, doc } = description;
        Word { text, class: Class::of(class), declaration, doc }
    }
}

impl Class {
    pub(super) fn of(class: ide::Class) -> Class {
        match class {
            ide::Class::Keyword => Class::Keyword,
            ide::Class::Sort => Class::Sort,
            ide::Class::Predicate => Class::Predicate,
            ide::Class::Chain => Class::Chain,
            ide::Class::Rule => Class::Rule,
            ide::Class::Theory => Class::Theory,
            ide::Class::Variable => Class::Variable,
            ide::Class::Field => Class::Field,
            ide::Class::Attribute => Class::Attribute,
            ide::Class::Comment => Class::Comment,
            ide::Class::Text => Class::Text,
            ide::Class::Numeral => Class::Numeral,
            ide::Class::Operator => Class::Operator,
        }
    }
}
