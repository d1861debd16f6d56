//! Writes a tree as source text.

use super::tree::Kind::{self, *};
use super::tree::Tree;
use std::fmt::{Display, Formatter, Result};

fn join<'t>(parts: impl IntoIterator<Item = &'t Tree>, separator: &str) -> String {
    parts.into_iter().map(Tree::to_string).collect::<Vec<_>>().join(separator)
}

/// How tightly it binds.
fn rank(tree: &Tree) -> u8 {
    match tree.view() {
        (Infix, "->" | "<->", _) => 0,
        (Or, _, [_, ..]) => 1,
        (And, _, [_, ..]) => 2,
        (Infix, "+" | "-" | "*", _) => 4,
        (Infix | Not, ..) => 3,
        _ => 5,
    }
}

/// Joins operands, with brackets around those that bind no tighter than this.
fn operands(parts: &[Tree], separator: &str, outer: u8) -> String {
    let text = |part| if rank(part) > outer { format!("{part}") } else { format!("({part})") };
    parts.iter().map(text).collect::<Vec<_>>().join(separator)
}

/// A line for each conjunct.
fn lines(condition: &Tree, indent: &str) -> String {
    match condition.view() {
        (And, _, parts @ [_, ..]) => operands(parts, &format!("\n{indent}and "), 2),
        _ => operands(std::slice::from_ref(condition), "", 2),
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let (binders, rest) = self.split();
        let binders = join(binders, ", ");
        let each = |kind: Kind| rest.iter().filter(move |part| part.kind == kind);
        match (self.kind, self.word.as_str(), rest) {
            (Name, word, _) => write!(f, "{word}"),
            (Field, word, [owner]) => match owner.view() {
                (Field, "cell", [label]) => write!(f, "{label}.{word}"),
                _ => write!(f, "{owner}.{word}"),
            },
            (Call, word, _) => write!(f, "{word}({})", join(rest, ", ")),
            (List, ..) => write!(f, "{{{}}}", join(rest, ", ")),
            (Unit, _, [line]) => write!(f, "{line}"),
            (Infix, word, _) => f.write_str(&operands(rest, &format!(" {word} "), rank(self))),
            (Not, _, [inner]) => match inner.view() {
                (Infix, "=", [a, b]) => write!(f, "{a} != {b}"),
                (Infix, "in", [a, b]) => write!(f, "{a} not in {b}"),
                _ => write!(f, "not {}", operands(rest, "", 3)),
            },
            (And, _, []) => f.write_str("true"),
            (Or, _, []) => f.write_str("false"),
            (And, ..) => f.write_str(&operands(rest, " and ", 2)),
            (Or, ..) => f.write_str(&operands(rest, " or ", 1)),
            (Binder, sort, [variable, range]) if range.word == sort => {
                write!(f, "{variable}: {sort}")
            }
            (Binder, _, [variable, range]) => write!(f, "{variable} in {range}"),
            (Binder, _, [variable, range, size]) => write!(f, "{variable}: {size} of {range}"),
            (Quantified, word, [body]) => write!(f, "{word} {binders} {{ {body} }}"),
            (Set, _, [body]) => write!(f, "{{{binders} | {body}}}"),
            (Size, _, [body]) => write!(f, "count({{{binders} | {body}}})"),
            (Inductive, word, [body]) => {
                write!(f, "inductive predicate {word}({binders}) {{\n    {body}\n}}")
            }
            (Witness, _, [body]) => write!(f, "witness {binders} where {body}"),
            (Clause, word, [body]) => {
                write!(f, "{word} ({binders}) {{\n        {}\n    }}", lines(body, "        "))
            }
            (Target, _, [_, action]) if binders.is_empty() => write!(f, "{action}"),
            (Target, _, [body, action]) => {
                write!(f, "target {binders} where {body}\n    {action}")
            }
            (Action, ..) => write!(f, "=> {}", join(rest, " and ")),
            (Rule, word, [condition, ..]) => {
                write!(f, "{word}({binders}) {{\n    {}", lines(condition, "    "))?;
                each(ChainCall).try_for_each(|call| write!(f, "\n    and {call}"))?;
                write!(f, "\n    {}\n}}", join(each(Target).chain(each(Witness)), "\n    "))
            }
            (ChainCall, word, _) => write!(f, "{word}{}", join(rest, " as ")),
            (Start, field, [value]) => write!(f, "start {field} = {value}"),
            (Chain, ..) => {
                write!(f, "chain reworded({binders}) {{\n    {}\n}}", join(rest, "\n    "))
            }
            (File, ..) => writeln!(f, "{}", join(rest, "\n\n")),
            (_, word, _) => unreachable!("`{word}` has the wrong parts"),
        }
    }
}
