//! Other parameters and fields for the same chains.

use super::tree::Kind::*;
use super::tree::{Tree, and, binder, infix, name, node, not, or};
use super::{Author, variables};

/// The chain of a file. The laws that take the whole file also need the rule that calls it.
fn chain(file: &Tree) -> Option<&Tree> {
    file.parts.first().filter(|first| file.kind == File && first.kind == Chain)
}

pub fn field_order(tree: &Tree, author: &mut Author) -> Option<Tree> {
    (tree.kind == Clause).then(|| variables::shuffled(tree, author))
}

/// The rule passes the target twice, and the chain reads either the first or both.
pub fn spare_parameter(file: &Tree, author: &mut Author) -> Option<Tree> {
    let old = chain(file)?;
    let (target, spare) = (&old.parts[0].parts[0], author.fresh("w"));
    let mut new = old.clone();
    if author.toss() {
        for part in &mut new.parts[1..] {
            *part =
                part.rewrite(&mut |own| (own == target && author.toss()).then(|| spare.clone()));
        }
    }
    new.parts.insert(1, binder(&spare, &old.parts[0].word));
    Some(file.replace(old, &new).rewrite(&mut |own| match own.view() {
        (Call, callee, [target]) if callee.starts_with("reworded[") => {
            Some(node(Call, callee, [target.clone(), target.clone()]))
        }
        _ => None,
    }))
}

/// Every clause gets a field that its left candidate fixes. Later steps may read a copy.
pub fn spare_field(tree: &Tree, author: &mut Author) -> Option<Tree> {
    let (Chain, left) = (tree.kind, name("l")) else { return None };
    let options =
        [("Label", left.clone()), ("Cell", left.field("cell")), ("Number", left.field("number"))];
    let ((sort, value), spare) = (author.pick(options)?, author.fresh("spare"));
    let is_read = value == left && author.toss();
    let tree = tree.rewrite(&mut |own| match own.view() {
        (Field, "l", [step]) if is_read => Some(step.field(&spare.word)),
        _ => None,
    });
    Some(tree.map(|part| match (part.kind, part.split()) {
        (Clause, (fields, [body])) => {
            let more = [binder(&spare, sort), and([body.clone(), infix(&spare, "=", &value)])];
            node(Clause, &part.word, [fields, &more].concat())
        }
        _ => part.clone(),
    }))
}

/// The slot is no field, if nothing reads it later.
pub fn slot_under_exists(file: &Tree, _: &mut Author) -> Option<Tree> {
    let slot = binder(&name("v"), "Slot");
    if chain(file).is_none() || file.any(&mut |own| own.kind == Field && own.word == "v") {
        return None;
    }
    Some(file.rewrite(&mut |own| {
        let (Clause, (fields, [body])) = (own.kind, own.split()) else { return None };
        let conjuncts = if body.kind == And { body.parts.clone() } else { vec![body.clone()] };
        let (inside, outside): (Vec<_>, Vec<_>) =
            conjuncts.into_iter().partition(|conjunct| conjunct.has(&slot.parts[0]));
        let exists = node(Quantified, "exists", [slot.clone(), and(inside)]);
        let fields = fields.iter().filter(|field| **field != slot).cloned();
        Some(node(Clause, &own.word, fields.chain([and([and(outside), exists])])))
    }))
}

/// Each conjunct that reads `previous` treats the first step apart, and `start` goes.
pub fn first_for_start(file: &Tree, author: &mut Author) -> Option<Tree> {
    let old = chain(file)?;
    // A rule that names the chain may read its start.
    if file.any(&mut |own| own.kind == ChainCall && own.parts.len() > 1) {
        return None;
    }
    let start = old.parts.iter().find(|part| part.kind == Start)?;
    let (first, read) = (name("first"), name("previous").field(&start.word));
    let as_cases = author.toss();
    let guarded = |later: &Tree| {
        let at_first = later.replace(&read, &start.parts[0]);
        if at_first == *later {
            at_first
        } else if as_cases {
            or([and([first.clone(), at_first]), and([not(&first), later.clone()])])
        } else {
            and([infix(&first, "->", &at_first), or([first.clone(), later.clone()])])
        }
    };
    let parts =
        old.parts.iter().filter(|part| *part != start).map(|part| {
            part.map(|own| if own.kind == And { own.map(guarded) } else { guarded(own) })
        });
    Some(file.replace(old, &node(Chain, "", parts)))
}
