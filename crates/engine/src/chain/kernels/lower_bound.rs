//! Bounds the length of a walk from below, by taking every possible step at once, in rounds,
//! and ignoring whatever earlier steps forbid. If no end ever appears, no chain exists.

use super::NEVER;
use super::ordered::Stacks;
use super::scan::{PartialChain, Previous};
use crate::chain::walk::Walk;
use crate::packed::{Packing, add_to, by_width};
use multiversion::multiversion;

pub fn saturate(packing: &Packing, walk: &Walk, target: usize, stacks: &mut Stacks) -> i64 {
    by_width!(packing, rounds(packing, walk, target, stacks))
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn rounds<const W: usize>(
    packing: &Packing,
    walk: &Walk,
    target: usize,
    stacks: &mut Stacks,
) -> i64 {
    let width = packing.width::<W>();
    let frame = walk.relations.len() * width;
    let labels = packing.label_count;
    let marks = packing.element_of.len().div_ceil(64);
    stacks.folds.reset(2 * frame + marks + walk.moves[1].len() * width);
    let (folds, rest) = stacks.folds.split_at_mut(frame);
    let (recent, rest) = rest.split_at_mut(frame);
    let (reached, settled) = rest.split_at_mut(marks);
    // If only the previous step enables the next, an `r` has nothing new to offer in later rounds.
    let enabling = walk.moves[1]
        .iter()
        .flat_map(|step| [step.entry, step.ruled_out, step.only_right.unwrap_or_default()]);
    let is_memoryless = enabling.into_iter().all(|related| related.earlier == 0);
    for length in 1.. {
        stacks.choices.clear();
        let view = PartialChain {
            packing,
            target,
            folds,
            previous: Previous::AnyOf(if is_memoryless { recent } else { folds }),
        };
        let moves = &walk.moves[usize::from(length > 1)];
        for (number, step) in moves.iter().enumerate() {
            let settled =
                if length > 1 { &settled[number * width..] } else { packing.row::<W>(0, 0) };
            view.scan::<W>(step, number, settled, &mut stacks.choices);
        }
        if stacks.choices.iter().any(|choice| moves[choice.step].is_end) {
            return length;
        }
        recent.fill(0);
        let mut has_grown = false;
        for choice in &stacks.choices {
            let (right, guard) = (choice.right as usize, choice.guard as usize);
            // A group may be narrowed later, so its slot is not settled.
            let is_label = right < labels;
            if length > 1 && !is_memoryless && !moves[choice.step].spares_left && is_label {
                settled[choice.step * width + guard / 64] |= 1 << (guard % 64);
            }
            if reached[right / 64] >> (right % 64) & 1 == 0 {
                reached[right / 64] |= 1 << (right % 64);
                has_grown = true;
                let sets = if is_memoryless { &mut *recent } else { &mut *folds };
                (1..walk.relations.len()).for_each(|relation| {
                    add_to(
                        &mut sets[relation * width..][..width],
                        packing.row::<W>(relation, right),
                    )
                });
            }
        }
        if !has_grown {
            break;
        }
    }
    NEVER
}
