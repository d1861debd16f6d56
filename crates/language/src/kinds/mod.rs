//! Works out a kind's axioms on the geometry of one puzzle.

mod boards;
mod evaluate;

pub use boards::{Guarantees, small_boards};

use crate::board::{Element, Geometry, Label, Layout, Place};
use crate::logic::{Calculation, Coordinate, Definition, PuzzleKind, SlotFamily};
use crate::syntax::ast::Arithmetic;
use evaluate::Evaluator;
use std::collections::BTreeMap;

pub const MAX_LABELS: u64 = 1 << 17;
/// A state has a word for each slot, with a bit to spare.
const MAX_SLOT: usize = 63;
const MAX_LINKS: usize = 1 << 23;
/// Of labels, for one `link` line.
const MAX_PAIRS_TRIED: u64 = 1 << 26;

/// Fails with the reason if the kind does not fit the geometry.
pub fn lay_out(kind: &PuzzleKind, geometry: Geometry) -> Result<Layout, String> {
    let (name, cells, numbers) = (&kind.name.text, geometry.cells(), geometry.numbers());
    if u64::from(cells) * u64::from(numbers) > MAX_LABELS {
        return Err(format!(
            "{cells} regions with {numbers} colours make more than {MAX_LABELS} labels"
        ));
    } else if kind.has_grid != geometry.shape.is_some() {
        return Err(format!("this is no puzzle of the kind `{name}`; see --kind"));
    }
    let mut evaluator = Evaluator { geometry: &geometry, blocks: Vec::new() };
    evaluator.blocks = blocks(kind, &evaluator)?;
    let (mut slots, mut tags) = (Vec::new(), geometry.names.clone());
    let mut families: Vec<&SlotFamily> = kind.slots.iter().collect();
    families.sort_by_key(|family| family.usual_rank().unwrap_or(usize::MAX));
    for family in &families {
        let gathered = gather(family, &evaluator)?;
        slots.extend(match family.usual_rank() {
            Some(position) => usual_slots(position, gathered, &evaluator).ok_or_else(|| {
                format!(
                    "the {} slots of `{name}` are not the usual ones; give them another name",
                    family.name.text
                )
            })?,
            None => own_slots(family, gathered, &mut tags)?,
        });
    }
    let mut links = Vec::new();
    kind.links.iter().try_for_each(|link| add_links(&link.condition, &evaluator, &mut links))?;
    let blocks = evaluator.blocks;
    Ok(Layout { kind: name.clone(), geometry, blocks, slots, links, tags })
}

fn blocks(kind: &PuzzleKind, evaluator: &Evaluator) -> Result<Vec<Element>, String> {
    let (geometry, side) = (evaluator.geometry, evaluator.geometry.numbers());
    let blocks: Vec<i64> = match &kind.blocks {
        None => return Ok(Vec::new()),
        Some(Definition::Read) => geometry.blocks.iter().map(|&block| block.into()).collect(),
        Some(_) if geometry.shape.is_some_and(|shape| shape.block_height == 1) => {
            return Err(format!(
                "a grid of side {side} has no rectangular blocks; try --kind latin or --kind \
                 jigsaw"
            ));
        }
        Some(Definition::Computed(block)) => (0..geometry.cells())
            .map(|cell| Ok(evaluator.value(block, [cell * side; 2])?.saturating_sub(1)))
            .collect::<Result<_, String>>()?,
    };
    match (0..side)
        .all(|block| blocks.iter().filter(|&&own| own == i64::from(block)).count() == side as usize)
    {
        true => Ok(blocks.into_iter().map(|block| block as Element).collect()),
        false => Err(format!(
            "`{}` must have the blocks 1 to {side}, each of {side} cells",
            kind.name.text
        )),
    }
}

type Gathered = BTreeMap<Vec<i64>, Vec<Label>>;

fn gather(family: &SlotFamily, evaluator: &Evaluator) -> Result<Gathered, String> {
    let (mut slots, mut key) = (Gathered::new(), Vec::new());
    for label in 0..evaluator.geometry.cells() * evaluator.geometry.numbers() {
        if family
            .condition
            .as_ref()
            .map_or(Ok(1), |condition| evaluator.value(condition, [label; 2]))?
            != 0
        {
            key.clear();
            for part in &family.keys {
                key.push(evaluator.value(part, [label; 2])?);
            }
            match slots.get_mut(&key) {
                Some(slot) => slot.push(label),
                None => drop(slots.insert(key.clone(), vec![label])),
            }
        }
    }
    Ok(slots)
}

/// The slots with their places, if they are those that the terms `rc(a)`, `rn(r, n)` and so on mean.
fn usual_slots(
    family: usize,
    slots: Gathered,
    evaluator: &Evaluator,
) -> Option<Vec<(Place, Vec<Label>)>> {
    let (geometry, numbers) = (evaluator.geometry, evaluator.geometry.numbers());
    let seat = |label: Label| {
        let (cell, number) = (label / numbers, label % numbers);
        let (row, column, free) = (cell / numbers, cell % numbers, Place::default());
        let line = |line: u32, place: Place| {
            (line * numbers + number, Place { number: 1 << number, ..place })
        };
        match family {
            0 if geometry.shape.is_none() => (cell, Place { tag: cell + 1, ..free }),
            0 => (cell, Place { row: 1 << row, column: 1 << column, ..free }),
            1 => line(row, Place { row: 1 << row, ..free }),
            2 => line(column, Place { column: 1 << column, ..free }),
            _ => line(
                evaluator.blocks[cell as usize],
                Place { block: 1 << evaluator.blocks[cell as usize], ..free },
            ),
        }
    };
    let mut slots: Vec<Vec<Label>> = slots.into_values().collect();
    slots.sort_by_key(|labels| seat(labels[0]).0);
    let is_usual = |(slot, labels): (u32, &Vec<Label>)| {
        labels.len() as u32 == numbers && labels.iter().all(|&label| seat(label).0 == slot)
    };
    (slots.len() as u32 == geometry.cells() && (0..).zip(&slots).all(is_usual))
        .then(|| slots.into_iter().map(|labels| (seat(labels[0]).1, labels)).collect())
}

/// They are called after their family and their number, and are counted if that is not enough.
fn own_slots(
    family: &SlotFamily,
    slots: Gathered,
    tags: &mut Vec<String>,
) -> Result<Vec<(Place, Vec<Label>)>, String> {
    if slots.values().any(|labels| labels.len() > MAX_SLOT) {
        return Err(format!(
            "a `{}` slot has more than {MAX_SLOT} labels; is `number` among its keys?",
            family.name.text
        ));
    }
    let of_number = family
        .keys
        .iter()
        .position(|key| matches!(**key, Calculation::Coordinate(_, Coordinate::Number)));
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

/// Tries pairs of cells first, and pairs of numbers only where the cells' conjuncts hold.
fn add_links(
    condition: &Calculation,
    evaluator: &Evaluator,
    links: &mut Vec<(Label, Label)>,
) -> Result<(), String> {
    let (geometry, numbers) = (evaluator.geometry, evaluator.geometry.numbers());
    let (mut of_cells, mut of_labels, mut pending) = (Vec::new(), Vec::new(), vec![condition]);
    while let Some(part) = pending.pop() {
        match part {
            Calculation::Binary(Arithmetic::And, a, b) => pending.extend([&**b, a]),
            _ if evaluate::reads_numbers(part) => of_labels.push(part),
            _ => of_cells.push(part),
        }
    }
    let is_listed = of_cells
        .iter()
        .any(|part| matches!(part, Calculation::Related(Definition::Read, [a, b]) if a != b));
    let (all, mut tried): (Vec<Element>, u64) = ((0..geometry.cells()).collect(), 0);
    for a in 0..geometry.cells() {
        for &b in if is_listed { &geometry.neighbours[a as usize] } else { &all } {
            tried += 1;
            if evaluator.all_hold(&of_cells, [a * numbers, b * numbers])? {
                tried += u64::from(numbers * numbers);
                for (x, y) in (a * numbers..(a + 1) * numbers)
                    .flat_map(|x| (b * numbers..(b + 1) * numbers).map(move |y| (x, y)))
                {
                    if x != y && evaluator.all_hold(&of_labels, [x, y])? {
                        links.extend([(x, y), (y, x)]);
                    }
                }
            }
            if tried > MAX_PAIRS_TRIED || links.len() > MAX_LINKS {
                return Err("this board has too many links; join a condition on the cells to \
                            each `link` by `and`"
                    .to_owned());
            }
        }
    }
    Ok(())
}
