//! Other variables for the same choices, in a header, a target, a quantifier or a count.
//!
//! But for `variables_for_set`, old and new values correspond one to one, so counts stay the same.

use super::Author;
use super::tree::Kind::*;
use super::tree::{Tree, and, binder, infix, node};
use rand::seq::SliceRandom;

fn binders(tree: &Tree) -> &[Tree] {
    if matches!(tree.kind, Rule | Target | Quantified | Size) { tree.split().0 } else { &[] }
}

/// The binders of single elements of these sorts.
fn of_sorts<'t>(tree: &'t Tree, sorts: &[&str]) -> Vec<&'t Tree> {
    binders(tree).iter().filter(|own| own.parts.len() == 2 && sorts.contains(&&*own.word)).collect()
}

/// Puts new binders where the first old one stood, and a term for each old variable. The guard
/// says which of the new values count.
fn exchange(tree: &Tree, old: &[(&Tree, Tree)], mut new: Vec<Tree>, guard: Tree) -> Tree {
    let (binders, rest) = tree.split();
    let mut parts = Vec::new();
    for binder in binders {
        if old.iter().any(|(own, _)| *own == binder) {
            parts.append(&mut new);
        } else {
            parts.push(binder.clone());
        }
    }
    parts.push(match rest[0].view() {
        _ if guard == and([]) => rest[0].clone(),
        _ if tree.word != "forall" => and([guard, rest[0].clone()]),
        (Infix, "->", [premise, claim]) => infix(&and([guard, premise.clone()]), "->", claim),
        _ => infix(&guard, "->", &rest[0]),
    });
    parts.extend_from_slice(&rest[1..]);
    let tree = node(tree.kind, &tree.word, parts);
    old.iter().fold(tree, |tree, (binder, term)| tree.replace(&binder.parts[0], term))
}

/// `a, b in u` and `distinct(a, b)` for `cells: 2 of u`. No subject counts sets, which this would
/// count once for each order.
pub fn variables_for_set(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let set = author.pick(binders(tree).iter().filter(|own| own.parts.len() == 3))?;
    let size: usize = set.parts[2].word.parse().ok()?;
    let stem = set.word.to_lowercase();
    let members: Vec<Tree> = (1..=size).map(|at| author.fresh(&format!("{stem}{at}"))).collect();
    let new =
        members.iter().map(|own| node(Binder, &set.word, [own.clone(), set.parts[1].clone()]));
    let guard = if size > 1 { node(Call, "distinct", members.clone()) } else { and([]) };
    Some(exchange(tree, &[(set, node(List, "", members.clone()))], new.collect(), guard))
}

/// A label for a number and a cell.
pub fn label_for_two_variables(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let number = author.pick(of_sorts(tree, &["Number"]))?;
    let cell = author.pick(of_sorts(tree, &["Cell"]))?;
    let x = author.fresh("x");
    let old = [(number, x.field("number")), (cell, x.field("cell"))];
    let guard = and(old.iter().map(|(binder, term)| binder.bound_on(term)));
    Some(exchange(tree, &old, vec![binder(&x, "Label")], guard))
}

/// A label for a number or a cell, if the body pairs it with a fixed cell or number.
pub fn label_for_one_variable(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let old = author.pick(of_sorts(tree, &["Number", "Cell"]))?;
    let (variable, range, is_number) = (&old.parts[0], &old.parts[1], old.word == "Number");
    let is_fixed =
        |term: &Tree| !tree.any(&mut |own| own.kind == Binder && term.has(&own.parts[0]));
    let mut partners = Vec::new();
    tree.any(&mut |own| {
        if let (Call, "label" | "open", [number, cell]) = own.view() {
            let (this, other) = if is_number { (number, cell) } else { (cell, number) };
            if this == variable && is_fixed(other) {
                partners.push(other);
            }
        }
        false
    });
    let (partner, x) = (author.pick(partners)?.clone(), author.fresh("x"));
    let (own, other) = if is_number { ("number", "cell") } else { ("cell", "number") };
    let (term, fixed) = (x.field(own), x.field(other));
    let (slot, guard) = match range.view() {
        _ if is_number => (Some(node(Call, "rc", [partner.clone()])), old.bound_on(&term)),
        (Unit, family, [line]) => {
            (Some(node(Call, family, [line.clone(), partner.clone()])), and([]))
        }
        _ => (None, and([])),
    };
    let (new, guard) = match slot {
        Some(slot) if author.toss() => (node(Binder, "Label", [x.clone(), slot]), guard),
        _ => (binder(&x, "Label"), and([infix(&fixed, "=", &partner), old.bound_on(&term)])),
    };
    let label = node(
        Call,
        "label",
        if is_number { [term.clone(), partner] } else { [partner, term.clone()] },
    );
    Some(exchange(tree, &[(old, term)], vec![new], guard).replace(&label, &x))
}

/// A number and a cell for a label, and a row and a column for a cell.
pub fn coordinates(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let old = author.pick(of_sorts(tree, &["Label", "Cell"]))?;
    let mut new = Vec::new();
    let mut declare = |stem, sort, author: &mut Author| {
        let variable = author.fresh(stem);
        new.push(binder(&variable, sort));
        variable
    };
    let number = (old.word == "Label").then(|| declare("n", "Number", author));
    let cell = if number.is_some() && author.toss() {
        declare("a", "Cell", author)
    } else {
        node(Call, "cell", [declare("r", "Row", author), declare("c", "Column", author)])
    };
    let term = match number {
        Some(number) => node(Call, "label", [number, cell]),
        None => cell,
    };
    let guard = old.bound_on(&term);
    Some(exchange(tree, &[(old, term)], new, guard))
}

/// `x: Label` and the condition `x in v` for the binder `x in v`.
pub fn bound_as_condition(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let elements = of_sorts(tree, &["Label", "Cell", "Number", "Row", "Column"]);
    let old = author.pick(elements.into_iter().filter(|own| own.parts[1].word != own.word))?;
    let variable = &old.parts[0];
    let new = vec![binder(variable, &old.word)];
    Some(exchange(tree, &[(old, variable.clone())], new, old.bound_on(variable)))
}

pub fn order(tree: &Tree, author: &mut Author) -> Option<Tree> {
    (binders(tree).len() > 1).then(|| shuffled(tree, author))
}

/// With the binders in any order in which each comes after those that it reads.
pub fn shuffled(tree: &Tree, author: &mut Author) -> Tree {
    let (binders, rest) = tree.split();
    let (mut waiting, mut parts) = (binders.to_vec(), Vec::new());
    waiting.shuffle(&mut author.random);
    while let Some(next) = waiting
        .iter()
        .position(|own| !waiting.iter().any(|other| own.parts[1].has(&other.parts[0])))
    {
        parts.push(waiting.remove(next));
    }
    node(tree.kind, &tree.word, [&parts, rest].concat())
}
