//! Other ways to say "all the others are out".
//!
//! `forall x in v { x = r or ruled-out(x) }` says that no label but `r` *survives*. Where the
//! conjuncts beside it say that `r` is in `v` and does survive, it is enough to count survivors.

use super::Author;
use super::tree::Kind::*;
use super::tree::{Tree, and, infix, node, not, or, quantified};

/// A conjunct which says that just the named values of a variable survive.
struct Survivors<'t> {
    /// Its position in the conjunction.
    at: usize,
    binder: &'t Tree,
    named: Vec<Tree>,
    survives: Tree,
}

pub fn counted(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let Survivors { at, binder, named, survives } = author.pick(find(tree))?;
    let word = format!("{} {}", author.pick(["exactly", "at-most"])?, named.len());
    Some(with(tree, at, node(Quantified, &word, [binder.clone(), survives])))
}

pub fn in_pairs(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let lone = find(tree).into_iter().filter(|found| found.named.len() == 1);
    let Survivors { at, binder, survives, .. } = author.pick(lone)?;
    let (x, y) = (&binder.parts[0], &author.fresh("other"));
    let body = infix(&and([survives.clone(), survives.replace(x, y)]), "->", &infix(x, "=", y));
    Some(with(tree, at, quantified("forall", &[binder.clone(), binder.replace(x, y)], body)))
}

pub fn both_ways(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let Survivors { at, binder, named, survives } = author.pick(find(tree))?;
    let is_named = or(named.iter().map(|value| infix(&binder.parts[0], "=", value)));
    let body = infix(&is_named, "<->", &survives);
    Some(with(tree, at, node(Quantified, "forall", [binder.clone(), body])))
}

fn with(tree: &Tree, at: usize, conjunct: Tree) -> Tree {
    let mut tree = tree.clone();
    tree.parts[at] = conjunct;
    tree
}

fn find(tree: &Tree) -> Vec<Survivors<'_>> {
    let (And, _, parts) = tree.view() else { return Vec::new() };
    let known = conjuncts(tree);
    let follows = |claim: &Tree| conjuncts(claim).iter().all(|a| known.iter().any(|b| same(a, b)));
    let mut found = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let (Quantified, "forall", [binder, body]) = part.view() else { continue };
        let (x, breach) = (&binder.parts[0], conjuncts(&not(body)));
        let differs = |a: &Tree, b: &Tree| not(&infix(a, "=", b));
        let excepted = breach.iter().filter_map(|own| own.parts.first()?.parts.get(1));
        let excepted: Vec<Tree> =
            excepted.filter(|value| breach.contains(&differs(x, value))).cloned().collect();
        for named in excepted.chunks(1).chain(excepted.chunks_exact(2).take(1)) {
            let is_other = |own: &&Tree| named.iter().all(|value| **own != differs(x, value));
            let survives = and(breach.iter().filter(is_other).cloned());
            let is_survivor = |value: &Tree| {
                let is_own_block = binder.parts[1] == node(Unit, "bn", [value.field("block")]);
                (is_own_block || follows(&binder.bound_on(value)))
                    && follows(&survives.replace(x, value))
            };
            let are_distinct = named.windows(2).all(|pair| follows(&differs(&pair[0], &pair[1])));
            if are_distinct && named.iter().all(is_survivor) && !part.is_inductive() {
                found.push(Survivors { at, binder, named: named.to_vec(), survives });
            }
        }
    }
    found
}

/// With negations moved inwards, and `not in` a list written out.
fn conjuncts(tree: &Tree) -> Vec<Tree> {
    match tree.view() {
        (And, _, parts) => parts.iter().flat_map(conjuncts).collect(),
        (Not, _, [inner]) => match inner.view() {
            (Or, ..) | (Infix, "->", _) => conjuncts(&inner.opposite()),
            (Infix, "in", [x, list]) if list.kind == List => {
                list.parts.iter().map(|item| not(&infix(x, "=", item))).collect()
            }
            _ => vec![tree.clone()],
        },
        _ => vec![tree.clone()],
    }
}

/// Equal but for the names of bound variables, and the sides of `=`.
fn same(a: &Tree, b: &Tree) -> bool {
    if (a.kind, &a.word, a.parts.len()) != (b.kind, &b.word, b.parts.len()) {
        return false;
    }
    let binders = a.split().0.iter().zip(b.split().0);
    let b = binders.fold(b.clone(), |b, (new, old)| b.replace(&old.parts[0], &new.parts[0]));
    a.parts.iter().zip(&b.parts).all(|(a, b)| same(a, b))
        || a.word == "=" && a.parts.iter().eq(b.parts.iter().rev())
}
