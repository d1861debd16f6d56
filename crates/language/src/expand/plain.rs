//! Plain formulas, and their layout.

use crate::board::{Signature, Sort};
use std::collections::HashSet;

const LINE_WIDTH: usize = 92;

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub name: String,
    sort: String,
    /// No basic sort is empty on a board that a rule fits, but another may be.
    can_be_empty: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Plain {
    Atom(String),
    /// An atom with an operator that has a negation of its own: `=` or `in`.
    Infix(String, &'static str, String),
    Not(Box<Plain>),
    And(Vec<Plain>),
    Or(Vec<Plain>),
    /// `->` or `<->`.
    Arrow(Box<Plain>, &'static str, Box<Plain>),
    Quantified(&'static str, Vec<Declaration>, Box<Plain>),
}

impl Declaration {
    pub fn new(name: String, sort: Sort, signature: &Signature) -> Declaration {
        let can_be_empty = !sort.is_basic();
        Declaration { name, sort: signature.sort_name(sort).to_owned(), can_be_empty }
    }

    /// Of a set. `range` is what follows the colon.
    pub fn of_set(name: String, range: String) -> Declaration {
        Declaration { name, sort: range, can_be_empty: true }
    }

    pub fn is_itself(&self) -> Plain {
        Plain::Infix(self.name.clone(), "=", self.name.clone())
    }
}

fn in_text(text: &str, name: &str) -> bool {
    let mut words = text.split(['(', ')', '{', '}', ',', ' ', '\n']);
    words.any(|word| word.split('.').next() == Some(name))
}

pub fn fresh_name(wish: &str, joint: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{wish}{joint}{number}"));
    std::iter::once(wish.to_owned())
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .expect("the numbers do not run out")
}

pub fn declarations(declared: &[Declaration], depth: usize) -> String {
    let group = |group: &[Declaration]| {
        format!(
            "{}: {}",
            group.iter().map(|one| &*one.name).collect::<Vec<_>>().join(", "),
            group[0].sort
        )
    };
    let groups: Vec<String> = declared.chunk_by(|a, b| a.sort == b.sort).map(group).collect();
    let is_short = groups.iter().map(|group| group.len() + 2).sum::<usize>() < LINE_WIDTH - 20;
    groups.join(&if is_short {
        ", ".to_owned()
    } else {
        format!(",\n{}", "    ".repeat(depth + 1))
    })
}

impl Plain {
    pub const TRUE: Plain = Plain::And(Vec::new());
    pub const FALSE: Plain = Plain::Or(Vec::new());

    pub fn truth(value: bool) -> Plain {
        if value { Plain::TRUE } else { Plain::FALSE }
    }

    pub fn and(parts: impl IntoIterator<Item = Plain>) -> Plain {
        let mut flat: Vec<Plain> = parts
            .into_iter()
            .flat_map(|part| if let Plain::And(inner) = part { inner } else { vec![part] })
            .collect();
        match flat.len() {
            _ if flat.contains(&Plain::FALSE) => Plain::FALSE,
            1 => flat.remove(0),
            _ => Plain::And(flat),
        }
    }

    pub fn or(parts: impl IntoIterator<Item = Plain>) -> Plain {
        let mut flat: Vec<Plain> = parts
            .into_iter()
            .flat_map(|part| if let Plain::Or(inner) = part { inner } else { vec![part] })
            .collect();
        match flat.len() {
            _ if flat.contains(&Plain::TRUE) => Plain::TRUE,
            1 => flat.remove(0),
            _ => Plain::Or(flat),
        }
    }

    pub fn negated(self) -> Plain {
        match self {
            Plain::Not(inner) => *inner,
            _ if self == Plain::TRUE || self == Plain::FALSE => Plain::truth(self == Plain::FALSE),
            _ => Plain::Not(Box::new(self)),
        }
    }

    pub fn implies(self, then: Plain) -> Plain {
        if [&self, &then].iter().any(|side| **side == Plain::TRUE || **side == Plain::FALSE) {
            return Plain::or([self.negated(), then]);
        }
        Plain::Arrow(Box::new(self), "->", Box::new(then))
    }

    /// Drops the variables that the body does not mention, unless their sort may be empty.
    pub fn quantified(
        quantifier: &'static str,
        mut declared: Vec<Declaration>,
        body: Plain,
    ) -> Plain {
        let all = declared.clone();
        declared.retain(|own| {
            own.can_be_empty
                || body.mentions(&own.name)
                || all.iter().any(|set| in_text(&set.sort, &own.name))
        });
        if declared.is_empty() {
            body
        } else {
            Plain::Quantified(quantifier, declared, Box::new(body))
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        let in_text = |text: &str| in_text(text, name);
        match self {
            Plain::Atom(text) => in_text(text),
            Plain::Infix(left, _, right) => in_text(left) || in_text(right),
            Plain::Not(inner) => inner.mentions(name),
            Plain::Quantified(_, declared, inner) => {
                inner.mentions(name) || declared.iter().any(|set| in_text(&set.sort))
            }
            Plain::And(parts) | Plain::Or(parts) => parts.iter().any(|part| part.mentions(name)),
            Plain::Arrow(left, _, right) => left.mentions(name) || right.mentions(name),
        }
    }

    fn looseness(&self) -> u8 {
        match self {
            Plain::And(parts) if !parts.is_empty() => 1,
            Plain::Or(parts) if !parts.is_empty() => 2,
            Plain::Arrow(..) => 3,
            _ => 0,
        }
    }

    /// Its later lines are indented `depth` levels.
    pub fn layout(&self, depth: usize) -> String {
        let indent = "    ".repeat(depth);
        let fits = |text: &str| indent.len() + text.len() <= LINE_WIDTH && !text.contains('\n');
        let enclosed = |open: &str, inner: &Plain, close: &str| {
            let (text, space) = (inner.layout(depth + 1), if close == "}" { " " } else { "" });
            let line = format!("{open}{space}{text}{space}{close}");
            if fits(&line) { line } else { format!("{open}\n{indent}    {text}\n{indent}{close}") }
        };
        let operand = |inner: &Plain| {
            if inner.looseness() >= self.looseness().max(1) {
                enclosed("(", inner, ")")
            } else {
                inner.layout(depth)
            }
        };
        let joined = |parts: &[&Plain], word: &str| {
            let texts: Vec<String> =
                parts
                    .iter()
                    .map(|part| {
                        if part.looseness() == 1 { enclosed("(", part, ")") } else { operand(part) }
                    })
                    .collect();
            let line = texts.join(&format!(" {word} "));
            if fits(&line) { line } else { texts.join(&format!("\n{indent}{word} ")) }
        };
        match self {
            Plain::Atom(text) => text.clone(),
            Plain::Infix(left, operator, right) => format!("{left} {operator} {right}"),
            Plain::Not(inner) => match &**inner {
                Plain::Infix(left, operator, right) => {
                    format!("{left} {} {right}", if *operator == "=" { "!=" } else { "not in" })
                }
                _ => format!("not {}", operand(inner)),
            },
            Plain::And(parts) if parts.is_empty() => "true".to_owned(),
            Plain::Or(parts) if parts.is_empty() => "false".to_owned(),
            Plain::And(parts) => joined(&parts.iter().collect::<Vec<_>>(), "and"),
            Plain::Or(parts) => joined(&parts.iter().collect::<Vec<_>>(), "or"),
            Plain::Arrow(left, arrow, right) => joined(&[left, right], arrow),
            Plain::Quantified(quantifier, declared, body) => {
                enclosed(&format!("{quantifier} {} {{", declarations(declared, depth)), body, "}")
            }
        }
    }
}
