//! The laws of logic, which hold wherever a formula stands.

use super::Author;
use super::tree::Kind::*;
use super::tree::{Tree, and, infix, name, node, not, or, quantified};
use rand::seq::SliceRandom;

/// The order of conjuncts, and of disjuncts.
pub fn order(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let (And | Or, _, [_, _, ..]) = tree.view() else { return None };
    let mut tree = tree.clone();
    tree.parts.shuffle(&mut author.random);
    Some(tree)
}

pub fn flip(tree: &Tree, _: &mut Author) -> Option<Tree> {
    match tree.view() {
        (Infix, sign @ ("=" | "<->"), [a, b]) => Some(infix(b, sign, a)),
        (Call, "linked" | "sees", [a, b]) => Some(node(Call, &tree.word, [b.clone(), a.clone()])),
        _ => None,
    }
}

pub fn de_morgan(tree: &Tree, author: &mut Author) -> Option<Tree> {
    match tree.view() {
        (Not, _, [inner]) if matches!(inner.kind, And | Or) => Some(inner.opposite()),
        (kind @ (And | Or), _, parts @ [_, _, ..]) => {
            // Nobody negates a long condition as a whole, so this takes two neighbours.
            let at = author.pick(0..parts.len() - 1)?;
            let pair = not(&node(kind, "", parts[at..at + 2].to_vec()).opposite());
            Some(node(kind, "", [&parts[..at], &[pair], &parts[at + 2..]].concat()))
        }
        _ => None,
    }
}

/// `->` for `or`, and back.
pub fn implication(tree: &Tree, author: &mut Author) -> Option<Tree> {
    match tree.view() {
        (Infix, "->", [a, b]) => Some(or([a.opposite(), b.clone()])),
        (Or, _, parts @ [_, _, ..]) => {
            let (before, after) = parts.split_at(author.pick(1..parts.len())?);
            Some(infix(&or(before.to_vec()).opposite(), "->", &or(after.to_vec())))
        }
        _ => None,
    }
}

pub fn contraposition(tree: &Tree, _: &mut Author) -> Option<Tree> {
    let (Infix, "->", [a, b]) = tree.view() else { return None };
    Some(infix(&b.opposite(), "->", &a.opposite()))
}

/// For `<->`. Under `forall`, each may get a quantifier of its own.
pub fn two_implications(tree: &Tree, _: &mut Author) -> Option<Tree> {
    let both = |tree: &Tree| match tree.view() {
        (Infix, "<->", [a, b]) => Some([infix(a, "->", b), infix(b, "->", a)]),
        _ => None,
    };
    match (tree.view(), tree.split()) {
        ((Quantified, "forall", _), (binders, [body])) => {
            Some(and(both(body)?.map(|half| quantified("forall", binders, half))))
        }
        _ => both(tree).map(and),
    }
}

/// `or` for `x in {a, b}`, and a copy of the body for each item that a quantifier ranges over.
pub fn list_written_out(tree: &Tree, _: &mut Author) -> Option<Tree> {
    match tree.view() {
        (Infix, "in", [x, list]) if list.kind == List => {
            Some(or(list.parts.iter().map(|item| infix(x, "=", item))))
        }
        (Quantified, word @ ("forall" | "exists"), [binder, body]) => {
            let [variable, Tree { kind: List, parts, .. }] = &binder.parts[..] else { return None };
            let copies = parts.iter().map(|item| body.replace(variable, item));
            Some(if word == "forall" { and(copies) } else { or(copies) })
        }
        _ => None,
    }
}

pub fn dual_quantifier(tree: &Tree, _: &mut Author) -> Option<Tree> {
    let dual = match tree.view() {
        (Quantified, "forall", _) => "exists",
        (Quantified, "exists", _) => "forall",
        _ => return None,
    };
    let (binders, body) = tree.split();
    Some(not(&quantified(dual, binders, body[0].opposite())))
}

pub fn counting_quantifier(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let (binders, [body]) = tree.split() else { return None };
    match tree.view() {
        (Quantified, "exists", _) => Some(quantified("at-least 1", binders, body.clone())),
        (Quantified, "forall", _) => {
            let none = if tree.is_inductive() || author.toss() { "at-most 0" } else { "exactly 0" };
            Some(quantified(none, binders, body.opposite()))
        }
        _ => None,
    }
}

/// `count({…})` for any quantifier over elements.
pub fn size_of_set(tree: &Tree, _: &mut Author) -> Option<Tree> {
    let (Quantified, (binders, [body])) = (tree.kind, tree.split()) else { return None };
    if tree.is_inductive() || binders.iter().any(|own| own.word == "Step" || own.parts.len() > 2) {
        return None;
    }
    let (sign, bound, body) = match tree.word.split_once(' ') {
        Some(("exactly", bound)) => ("=", bound, body.clone()),
        Some(("at-least", bound)) => (">=", bound, body.clone()),
        Some((_, bound)) => ("<=", bound, body.clone()),
        None if tree.word == "exists" => (">=", "1", body.clone()),
        None => ("=", "0", body.opposite()),
    };
    Some(infix(&node(Size, "", [binders, &[body]].concat()), sign, &name(bound)))
}
