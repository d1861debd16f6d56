//! Writes invented rules as a rule file.

use super::{Find, Relation};
use crate::api::report::test_text::test_text;
use crate::{Error, Input, Rules};
use sudolog_formats::notation::{conclusion, grid};
use sudolog_inventor::Wording;
use sudolog_language::board::{Board, State};

/// A wording, with its name and its example.
#[derive(Clone)]
pub struct Draft {
    pub wording: Wording,
    pub state: State,
    /// Its scope and its relation are filled in when they are known.
    pub find: Find,
    lemma: String,
}

impl Rules {
    /// A name that no rule has yet.
    pub(super) fn unused(&self, name: &str) -> String {
        let names =
            [name.to_owned()].into_iter().chain((2..).map(|serial| format!("{name}-v{serial}")));
        names
            .into_iter()
            .find(|own| self.checker().listed_named(own).is_none())
            .expect("they never end")
    }

    pub(super) fn draft(
        &self,
        name: &str,
        wording: Wording,
        board: &Board,
        state: &State,
    ) -> Draft {
        let find = Find {
            rule: self.unused(name),
            slots: wording.slots,
            state: grid::pencil_marks(board, state),
            conclusion: conclusion(board, wording.conclusion.0, wording.conclusion.1),
            scope: String::new(),
            known: None,
            relation: None,
        };
        Draft { wording, state: state.clone(), find, lemma: self.unused("impossible-pattern") }
    }

    /// `heading` is a comment, and `theory` the name of one that lists the rules.
    pub(super) fn file_text(
        &self,
        heading: &str,
        drafts: &[Draft],
        theory: Option<&str>,
    ) -> Result<String, Error> {
        let mut text =
            heading.lines().map(|line| format!("// {line}\n")).collect::<String>() + "\n";
        // The tests may name a kind or a clue of the user's.
        let kind = &self.program()[self.kind];
        if !self.checker().is_library_file(kind.name.span.file) || kind.takes_clues {
            text.extend(self.files.own_names.iter().map(|name| format!("use {name:?}\n")));
        }
        let mut helpers = Vec::from_iter(drafts.iter().flat_map(|own| own.wording.helpers.clone()));
        helpers.sort_unstable();
        helpers.dedup();
        text += &(helpers.concat() + "\n");
        text.extend(drafts.iter().map(Draft::text));
        if let Some(theory) = theory {
            let names = Vec::from_iter(drafts.iter().flat_map(Draft::names)).join(", ");
            text += &format!("/// The rules of this file.\ntheory {theory} {{ {names} }}\n\n");
        }
        let kind = Some(&*kind.name.text).filter(|&own| own != "sudoku");
        for Find { rule, state, conclusion, .. } in drafts.iter().map(|own| &own.find) {
            text += &(test_text(rule, kind, state, &format!("{rule} => {conclusion}")) + "\n");
        }
        crate::format(&Input::new("the invention", text))
    }
}

impl Draft {
    /// The rule's, and its mirror's.
    fn names(&self) -> Vec<String> {
        let mirror = self.wording.has_mirror.then(|| format!("{}-mirrored", self.find.rule));
        [self.find.rule.clone()].into_iter().chain(mirror).collect()
    }

    fn text(&self) -> String {
        let mut text = format!(
            "// {}\n\n{}",
            self.standing(),
            self.wording.text(&self.find.rule, &self.lemma)
        );
        if let [name, mirror] = &self.names()[..] {
            text += &format!(
                "/// The same with rows and columns exchanged.\nrule {mirror} = {name} with Row <-> Column\n\n"
            );
        }
        text
    }

    /// How far it is proved, and whether it is new.
    pub fn standing(&self) -> String {
        let Find { rule, scope, known, relation, .. } = &self.find;
        let known = known.as_deref().unwrap_or_default();
        let novelty = match relation {
            Some(Relation::Equals) => format!("It is known: it equals `{known}`."),
            Some(Relation::FallsUnder) => format!("It is known: it falls under `{known}`."),
            Some(Relation::Extends) => format!("It extends `{known}`."),
            Some(Relation::Overlaps) => format!("In its example, `{known}` does the same."),
            None => "No rule of the library was found to do the same.".to_owned(),
        };
        let proof = format!("`{rule}` is proved for {scope}.");
        format!("{proof}{}{novelty}", if proof.len() + novelty.len() < 96 { " " } else { "\n// " })
    }
}
