//! Words a crowd as a lemma.

use super::Item;
use crate::Stuck;
use crate::cores::Crowd;
use std::collections::BTreeMap;
use sudolog_language::board::{Function, Sort};

const LETTERS: &str = "a b c d e f g h i j k l m p q r s u v w";
/// With more cells, `sees` leaves too many ways to try, so the lemma says which unit they share.
const MAX_CELLS_BY_SIGHT: usize = 7;

pub fn item(stuck: &Stuck, crowd: &Crowd) -> Option<Item> {
    let Crowd { numbers, cells, edges, guardians } = crowd;
    // Block by block, so that the names follow the picture.
    let mut order = Vec::from_iter(0..cells.len());
    order.sort_by_key(|&at| stuck.board.value_of(Function::BlockOf, cells[at], 0));
    let letters = Vec::from_iter(LETTERS.split(' ').take(cells.len()));
    let name = |at: usize| order.iter().position(|&own| own == at).and_then(|at| letters.get(at));
    let is_by_sight = cells.len() <= MAX_CELLS_BY_SIGHT && stuck.board.size(Sort::Block) > 0;
    // By the unit that they share, with the names of both cells.
    let mut ties = Vec::new();
    for &(a, b) in edges {
        let (field, [a, b]) =
            (stuck.shared_units(cells[a], cells[b]).next()?, [name(a)?, name(b)?]);
        ties.push((if is_by_sight { "" } else { field }, a.min(b), a.max(b)));
    }
    ties.sort();
    let follows = |&(field, a, b): &(&str, &&str, &&str)| {
        let has = |x, y| ties.contains(&(field, x, y));
        !is_by_sight && letters.iter().any(|between| has(a, between) && has(between, b))
    };
    let tie = |&(field, a, b): &(&str, &&str, &&str)| match is_by_sight {
        true => format!("sees({a}, {b})"),
        false => format!("{a}.{field} = {b}.{field}"),
    };
    let list = letters.join(", ");
    let distinct = (!is_by_sight).then(|| format!("distinct({list})"));
    let ties = Vec::from_iter(ties.iter().filter(|own| !follows(own)).map(tie).chain(distinct))
        .join(" and ");
    let mut by_cell = BTreeMap::<_, usize>::new();
    guardians.iter().for_each(|&own| {
        *by_cell.entry(stuck.board.apply(Function::CellOf, own, 0)).or_default() += 1
    });
    let (most, in_all) = (by_cell.values().max()?, guardians.len());
    let count = cells.len();
    let (header, names, ties, reason) = match is_in_one_unit(stuck, crowd) {
        true => {
            (format!("u: Unit, cells: {count} of u"), String::new(), String::new(), " of a unit")
        }
        false => {
            (format!("{list}: Cell"), format!("let cells = {{{list}}}"), format!("{ties} and"), "")
        }
    };
    let shown = if names.is_empty() { "cells".to_owned() } else { letters.join(" ") };
    Some(Item {
        doc: format!(
            "These {count} cells{reason} cannot live on {numbers} numbers. So one of their other candidates, the guardians, is true."
        ),
        shows: Some(format!("{{numbers}}{{{shown}}}")),
        body: format!(
            "(numbers: {numbers} of Number, {header}) {{
            {names}
            let guardians = {{x: Label | candidate(x) and x.cell in cells and x.number not in numbers}}
            {ties} forall t in cells {{
                at-least 2 n in numbers {{ open(n, t) }} and at-most {most} n: Number {{ candidate(n, t) and n not in numbers }}
            }} and count(guardians) <= {in_all}
            => some x in guardians
            }}"
        ),
    })
}

fn is_in_one_unit(stuck: &Stuck, Crowd { cells, .. }: &Crowd) -> bool {
    let has = |cell, field| stuck.shared_units(cells[0], cell).any(|own| own == field);
    stuck
        .shared_units(cells[0], cells[1])
        .any(|field| cells[1..].iter().all(|&cell| has(cell, field)))
}
