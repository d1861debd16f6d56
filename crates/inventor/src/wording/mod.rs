//! Words a core as a rule. One core has up to three wordings.
//!
//! | Variables | Suits | In |
//! |---|---|---|
//! | cells and numbers | cells, and numbers with two places in a unit | `coordinates`, `pattern`, `pattern_text` |
//! | rows, columns and numbers | slots of one family, if some variables fold into sets | the same |
//! | slots and labels | any core, also one that rests on a lemma | `labels`, `lemma` |

mod coordinates;
mod labels;
mod lemma;
mod pattern;
mod pattern_text;

use crate::{Conclusion, Core, Stuck};
use coordinates::View;
use sudolog_language::board::Label;

/// A rule without a name.
#[derive(Clone)]
pub struct Wording {
    /// What it concludes in the state in which it was found.
    pub conclusion: Conclusion,
    /// With the cells of its lemma.
    pub slots: usize,
    pub level: usize,
    /// Of two wordings with as many slots, the one with less reads better.
    pub clutter: usize,
    /// The same for rules that differ only in their variables' names, or are each other's mirror.
    pub shape: u64,
    /// Whether exchanging rows and columns gives another rule.
    pub has_mirror: bool,
    /// Predicates that the file must define, once for all its rules.
    pub helpers: Vec<&'static str>,
    /// Those of its lemma in that state, in ascending order.
    pub guardians: Vec<Label>,
    lemma: Option<Item>,
    rule: Item,
}

#[derive(Clone)]
struct Item {
    doc: String,
    shows: Option<String>,
    /// What follows its name.
    body: String,
}

/// Stands for the lemma's name in its rule.
const LEMMA: &str = "LEMMA";
const DOC_WIDTH: usize = 96;

pub fn wordings(stuck: &Stuck, core: &Core) -> Vec<Wording> {
    let views = [View::Cells, View::Lines].into_iter().filter(|_| core.crowd.is_none());
    let in_view = |view| [false, true].map(|widens| coordinates::word(stuck, core, view, widens));
    views.flat_map(in_view).chain([labels::word(stuck, core)]).flatten().collect()
}

impl Wording {
    pub fn has_lemma(&self) -> bool {
        self.lemma.is_some()
    }

    /// The lemma, if there is one, and then the rule.
    pub fn text(&self, name: &str, lemma_name: &str) -> String {
        let lemma = self.lemma.as_ref().map(|own| own.text("", &format!("lemma {lemma_name}")));
        let rule = self.rule.text(&format!("@level({})\n", self.level), "rule ");
        let rule =
            rule.replace(LEMMA, lemma_name).replacen("\nrule ", &format!("\nrule {name}"), 1);
        lemma.unwrap_or_default() + &rule
    }
}

impl Item {
    fn text(&self, attributes: &str, heading: &str) -> String {
        let mut lines = vec![String::new()];
        for word in self.doc.split(' ') {
            if lines[lines.len() - 1].len() + word.len() > DOC_WIDTH {
                lines.push(String::new());
            }
            *lines.last_mut().expect("there is one from the start") += &format!(" {word}");
        }
        let doc = String::from_iter(lines.iter().map(|line| format!("///{line}\n")));
        let shows = self.shows.as_ref().map(|own| format!("@shows({own})\n")).unwrap_or_default();
        format!("{doc}{attributes}{shows}{heading}{}\n\n", self.body)
    }
}

/// As in "a, b and c".
fn listed(names: &[impl AsRef<str>], conjunction: &str) -> String {
    match Vec::from_iter(names.iter().map(AsRef::as_ref))[..] {
        [] => String::new(),
        [only] => only.to_owned(),
        [ref most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// As in `x = a`, or `x in {a, b}`.
fn among(variable: &str, names: &[String]) -> String {
    match names {
        [only] => format!("{variable} = {only}"),
        _ => format!("{variable} in {{{}}}", names.join(", ")),
    }
}

/// What follows a rule's name. Without `targets`, the `conditions` must be none too.
fn body(
    header: &[String],
    conjuncts: &[String],
    [targets, conditions]: [&[String]; 2],
    action: &str,
) -> String {
    let target = match (targets, conditions) {
        ([], _) => String::new(),
        (_, []) => format!("target {}\n", targets.join(", ")),
        _ => format!("target {} where {}\n", targets.join(", "), conditions.join(" and ")),
    };
    format!("({}) {{\n{}\n{target}=> {action}\n}}", header.join(", "), conjuncts.join(" and "))
}

fn action(asserts: bool, arguments: &str) -> String {
    format!("{}({arguments})", if asserts { "value" } else { "not candidate" })
}
