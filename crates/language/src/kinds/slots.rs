//! Gathers the labels into slots, as a kind's `slot` lines say, and names the slots.

use super::evaluate::Evaluator;
use crate::board::{Function, Label, Layout, Place};
use crate::logic::{Count, PuzzleKind, SlotFamily, Term};
use std::collections::BTreeMap;

/// A state has a word for each slot, with a bit to spare.
const MAX_SLOT: usize = 63;

type Slots = Vec<(Place, Vec<Label>)>;
/// The labels that have each value of the keys.
type Gathered = BTreeMap<Vec<i64>, Vec<Label>>;

/// The usual families come first. The names of the kind's own slots are added to `tags`.
pub fn slots(
    kind: &PuzzleKind,
    evaluator: &mut Evaluator,
    tags: &mut Vec<String>,
) -> Result<Slots, String> {
    let mut families: Vec<&SlotFamily> = kind.slots.iter().collect();
    families.sort_by_key(|family| family.usual_rank().unwrap_or(usize::MAX));
    let mut slots = Vec::new();
    for family in families {
        let gathered = gather(family, evaluator)?;
        let Some(rank) = family.usual_rank() else {
            slots.extend(own_slots(family, gathered, tags)?);
            continue;
        };
        let Some(usual) = usual_slots(rank, gathered, evaluator.layout()) else {
            return Err(format!(
                "the {} slots of `{}` are not the usual ones; give them another name",
                family.name.text, kind.name.text
            ));
        };
        slots.extend(usual);
    }
    Ok(slots)
}

fn gather(family: &SlotFamily, evaluator: &mut Evaluator) -> Result<Gathered, String> {
    let geometry = &evaluator.layout().geometry;
    let mut labels = Vec::new();
    for label in 0..geometry.cells() * geometry.numbers() {
        match &family.condition {
            Some(condition) if !evaluator.all_hold(&[condition], [label; 2])? => {}
            _ => labels.push(label),
        }
    }
    let mut parts = Vec::new();
    for part in family.keys.iter() {
        parts.push(evaluator.numbers(part, &labels)?);
    }
    // Stable sorts, by the last part of the key first.
    let mut order: Vec<usize> = (0..labels.len()).collect();
    parts.iter().rev().for_each(|part| order.sort_by_key(|&at| part[at]));
    let slot = |members: &[usize]| {
        let key = parts.iter().map(|part| part[members[0]]).collect();
        (key, members.iter().map(|&at| labels[at]).collect())
    };
    Ok(order.chunk_by(|&a, &b| parts.iter().all(|part| part[a] == part[b])).map(slot).collect())
}

/// Where a slot stands within its usual family, and what it is called.
struct Seat {
    position: u32,
    place: Place,
}

/// That of the rc, rn, cn or bn slot through a label, by the family's rank.
fn seat(rank: usize, label: Label, layout: &Layout) -> Seat {
    let numbers = layout.geometry.numbers();
    let (cell, number) = (label / numbers, label % numbers);
    let (row, column, free) = (cell / numbers, cell % numbers, Place::default());
    let of_cell = |place| Seat { position: cell, place };
    let in_unit = |unit: u32, place: Place| Seat {
        position: unit * numbers + number,
        place: Place { number: 1 << number, ..place },
    };
    match rank {
        0 if layout.geometry.shape.is_none() => of_cell(Place { tag: cell + 1, ..free }),
        0 => of_cell(Place { row: 1 << row, column: 1 << column, ..free }),
        1 => in_unit(row, Place { row: 1 << row, ..free }),
        2 => in_unit(column, Place { column: 1 << column, ..free }),
        _ => {
            let block = layout.blocks[cell as usize];
            in_unit(block, Place { block: 1 << block, ..free })
        }
    }
}

/// `None` unless they are the slots that the terms `rc(a)`, `rn(r, n)` and so on mean.
fn usual_slots(rank: usize, slots: Gathered, layout: &Layout) -> Option<Slots> {
    let (geometry, seat) = (&layout.geometry, |label| seat(rank, label, layout));
    let mut slots: Vec<Vec<Label>> = slots.into_values().collect();
    slots.sort_by_key(|labels| seat(labels[0]).position);
    let is_usual = |(position, labels): (u32, &Vec<Label>)| {
        labels.len() as u32 == geometry.numbers()
            && labels.iter().all(|&label| seat(label).position == position)
    };
    if slots.len() as u32 != geometry.cells() || !(0..).zip(&slots).all(is_usual) {
        return None;
    }
    Some(slots.into_iter().map(|labels| (seat(labels[0]).place, labels)).collect())
}

/// They are called after their family and their number, and are counted if that is not enough.
fn own_slots(
    family: &SlotFamily,
    slots: Gathered,
    tags: &mut Vec<String>,
) -> Result<Slots, String> {
    if slots.values().any(|labels| labels.len() > MAX_SLOT) {
        return Err(format!(
            "a `{}` slot has more than {MAX_SLOT} labels; is `number` among its keys?",
            family.name.text
        ));
    }
    let of_number = family
        .keys
        .iter()
        .position(|key| matches!(key, Count::Coordinate(Term::Apply(Function::NumberOf, _))));
    let others = |key: &Vec<i64>| -> Vec<i64> {
        (0..key.len()).filter(|&part| Some(part) != of_number).map(|part| key[part]).collect()
    };
    let mut distinct: Vec<Vec<i64>> = slots.keys().map(others).collect();
    distinct.sort();
    distinct.dedup();
    let (first, name) = (tags.len() as u32 + 1, family.name.text.replace('-', "_"));
    tags.extend(
        (1..=distinct.len())
            .map(|count| if distinct.len() == 1 { name.clone() } else { format!("{name}{count}") }),
    );
    let place = |key: &Vec<i64>| Place {
        number: of_number.map_or(0, |part| 1 << (key[part] - 1)),
        tag: first + distinct.partition_point(|other| *other < others(key)) as u32,
        ..Place::default()
    };
    Ok(slots.into_iter().map(|(key, labels)| (place(&key), labels)).collect())
}
