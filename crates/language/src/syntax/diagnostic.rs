//! Mistakes as data. They are rendered late, outside this crate.

use super::Span;

/// The stable codes that `check` prints; `docs/errors.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    Syntax,
    OrInAction,
    ConstantInAction,
    ConstantInCondition,
    BadAction,
    UnboundActionVariable,
    SortMismatch,
    UnknownName,
    WrongArity,
    DuplicateName,
    RecursivePredicate,
    RecursiveDefinition,
    NegativeRecursion,
    BadRecursion,
    BadLemma,
    BadInvariant,
    BadCount,
    Overflow,
    ImportCycle,
    UnreadableFile,
    MisplacedChain,
    BadChain,
    NoPreviousStep,
    BadMirror,
    BadKind,
    WrongKind,
    BadClue,
    BadIndex,
    BadAttribute,
    BadScale,
    BadRole,
    BadSentence,
    TooLarge,
    BadPuzzle,
    // The rest are warnings.
    UnusedVariable,
    UnusedPredicate,
    UnusedWitness,
    MissingLevel,
    NeverHolds,
    OutOfReach,
    IdleAxiom,
    NoSolution,
}

impl Code {
    /// The variant's name in lower case, with hyphens.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// What to write under the span.
    pub label: Option<String>,
    /// Other places that matter, each with what to write under it.
    pub related: Vec<(Span, String)>,
    /// A way to mend it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { code, message, span, label: None, related: Vec::new(), help: None }
    }

    pub fn label(self, label: impl Into<String>) -> Diagnostic {
        Diagnostic { label: Some(label.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic { help: Some(help.into()), ..self }
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }

    pub fn is_error(&self) -> bool {
        self.code < Code::UnusedVariable
    }
}
