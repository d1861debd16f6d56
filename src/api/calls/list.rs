//! Lists the rules, theories and kinds, or gives the source of one.

use crate::api::run::with_deep_stack;
use crate::wording::printable;
use crate::{Error, Input, MAX_LEVEL, Place, Rules};
use serde::Serialize;
use std::fmt;
use sudolog_language::check::Part;
use sudolog_language::logic::{self, Entry, KindId, Listed, Program};
use sudolog_language::syntax::Span;

/// All that a list or `--kind` can name, in the order of their declarations.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Index {
    /// The library's and the loaded files'.
    pub rules: Vec<Item>,
    /// The same.
    pub theories: Vec<Item>,
    /// The same.
    pub kinds: Vec<Kind>,
    /// The same.
    pub clues: Vec<ClueType>,
}

/// A rule, a lemma or a theory.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// Without indices.
    pub name: String,
    /// Its lowest level.
    pub level: Option<u32>,
    /// Its highest level.
    pub max_level: Option<u32>,
    /// Its doc comment.
    pub doc: String,
    /// Where it is declared.
    pub file: String,
    /// Among the rules and theories together.
    #[serde(skip)]
    position: usize,
    #[serde(skip)]
    is_lemma: bool,
}

/// A kind of puzzle.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Kind {
    /// As `--kind` takes it.
    pub name: String,
    /// Its doc comment.
    pub doc: String,
}

/// A type of clue.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClueType {
    /// As a puzzle names it.
    pub name: String,
    /// How a puzzle writes one, as in `cage TOTAL: CELLS…`.
    pub usage: String,
    /// Its doc comment.
    pub doc: String,
}

/// All that has one name. A chain and a rule often share theirs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definitions {
    /// As it was asked for.
    pub name: String,
    /// Chains, kinds and predicates come before rules and theories.
    pub definitions: Vec<Definition>,
}

/// The source of one thing.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// Where it is declared.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// Its doc comment.
    pub doc: String,
    /// Its text, without that comment.
    pub source: String,
}

impl Rules {
    /// The rules, theories and kinds of the library and the loaded files.
    pub fn list(&self) -> Result<Index, Error> {
        with_deep_stack(|| {
            let checker = self.knowing(&[Part::Whole]).checker();
            let program = &checker.program;
            let kind = |id: KindId| Kind {
                name: program[id].name.text.clone(),
                doc: program[id].doc.clone(),
            };
            let kinds = checker.kinds().into_iter().map(kind).collect();
            let mut types = Vec::from_iter(&program.clue_types);
            types.sort_by_key(|own| own.span);
            let clue = |own: &logic::ClueType| ClueType {
                name: own.name.text.clone(),
                usage: own.usage(),
                doc: own.doc.clone(),
            };
            let clues = types.into_iter().map(clue).collect();
            let mut index = Index { rules: Vec::new(), theories: Vec::new(), kinds, clues };
            for (position, listed) in checker.visible().into_iter().enumerate() {
                let item = Item::of(program, listed, position);
                match listed {
                    Listed::Rule(_) => index.rules.push(item),
                    Listed::Theory(_) => index.theories.push(item),
                }
            }
            Ok(index)
        })
    }

    /// The source of a rule, theory, chain, predicate, kind or type of clue.
    pub fn source(&self, name: &str) -> Result<Definitions, Error> {
        with_deep_stack(|| {
            let mut rules = self.clone();
            rules.checker_mut().reach(Part::Named(name));
            let listed = rules.resolve(&Input::new("the name", name));
            let (program, defined) =
                (rules.program(), rules.checker().definitions(name).into_iter());
            let mut found: Vec<_> = defined.map(|(doc, span)| (doc.to_owned(), span)).collect();
            match listed {
                Ok(entries) => {
                    found.extend(entries.iter().map(|entry| doc_and_span(program, entry.listed)))
                }
                Err(error) if found.is_empty() => return Err(error),
                Err(_) => {}
            }
            let definitions = found.into_iter().map(|own| Definition::of(program, own)).collect();
            Ok(Definitions { name: name.to_owned(), definitions })
        })
    }
}

fn doc_and_span(program: &Program, listed: Listed) -> (String, Span) {
    match listed {
        Listed::Rule(rule) => (program[rule].doc.to_string(), program[rule].span),
        Listed::Theory(theory) => (program[theory].doc.clone(), program[theory].span),
    }
}

impl Definition {
    pub(super) fn of(program: &Program, (doc, span): (String, Span)) -> Definition {
        let Place { file, line, .. } = Place::of(&program.sources, span);
        Definition { file, line, doc, source: program.sources.slice(span).to_owned() }
    }

    /// Its source, under its place and its doc comment.
    pub(super) fn text(&self) -> String {
        let Definition { file, line, doc, source } = self;
        let comment: String = doc.lines().map(|line| format!("/// {line}\n")).collect();
        printable(&format!("// {file}:{line}\n{comment}{source}"))
    }
}

impl Item {
    pub(super) fn of(program: &Program, listed: Listed, position: usize) -> Item {
        let (doc, span) = doc_and_span(program, listed);
        // A rule that keeps only one solution does not run together with uniqueness rules.
        let keeps_one = matches!(listed, Listed::Rule(rule) if program[rule].body.keeps_one);
        let selection = program.select(&[Entry::whole(listed)], MAX_LEVEL, !keeps_one);
        let members = selection.unwrap_or_default().members;
        Item {
            name: program.listed_name(listed).text.clone(),
            level: members.first().map(|first| first.level),
            max_level: members.last().map(|last| last.level),
            doc,
            file: program.sources.name(span.file).to_owned(),
            position,
            is_lemma: matches!(listed, Listed::Rule(rule) if program[rule].body.is_lemma()),
        }
    }

    pub(super) fn levels(&self) -> String {
        match self.level.zip(self.max_level) {
            None => String::new(),
            Some((low, high)) if low == high => low.to_string(),
            Some((low, MAX_LEVEL)) => format!("{low}.."),
            Some((low, high)) => format!("{low}..{high}"),
        }
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut items: Vec<(&str, &Item)> = self
            .rules
            .iter()
            .map(|own| (if own.is_lemma { "lemma" } else { "rule" }, own))
            .collect();
        items.extend(self.theories.iter().map(|own| ("theory", own)));
        items.sort_by_key(|(_, item)| item.position);
        let width = items.iter().map(|(_, item)| item.name.chars().count()).max().unwrap_or(0);
        let one_line = |doc: &str| printable(&doc.replace('\n', " "));
        let row = |keyword: &str, name: &str, levels: &str, about: &str| {
            format!("  {keyword:6} {name:width$} {levels:5} {about}").trim_end().to_owned()
        };
        for of_file in items.chunk_by(|(_, a), (_, b)| a.file == b.file) {
            writeln!(f, "{}", of_file[0].1.file)?;
            for (keyword, item) in of_file {
                let doc = one_line(&item.doc);
                let first_sentence = doc.split_inclusive(". ").next().unwrap_or_default();
                writeln!(f, "{}", row(keyword, &item.name, &item.levels(), first_sentence))?;
            }
        }
        writeln!(f, "types of clue")?;
        for ClueType { usage, doc, .. } in &self.clues {
            writeln!(f, "  clue   {usage:0$} {1}", width + 6, one_line(doc))?;
        }
        writeln!(f, "kinds of puzzle")?;
        for Kind { name, doc } in &self.kinds {
            writeln!(f, "{}", row("kind", name, "", &one_line(doc)))?;
        }
        Ok(())
    }
}

impl fmt::Display for Definitions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let texts: Vec<String> = self.definitions.iter().map(Definition::text).collect();
        writeln!(f, "{}", texts.join("\n\n"))
    }
}
