//! A lower bound on the length of a walk that forgets, and so cannot use that of `rights_first`.
//!
//! Each round takes every step that the steps of earlier rounds allow, as if they all belonged to
//! one chain, and ignores whatever they forbid. A real chain's kth step has then been taken by
//! round k. So no chain is shorter than the round in which the first end appears. If a round brings
//! no new `r`, no end ever will, and there is no chain.
//!
//! In the kernels' example, round 1 takes `A{1 2}`. Round 2 takes both `B{2 3}` and `C{2 3}`,
//! though no one chain could. Round 3 finds an end, so the bound is 3.

use super::NEVER;
use super::ordered::Stacks;
use super::scan::{PartialChain, Previous};
use crate::chain::walk::Walk;
use crate::packed::{Packing, add_to, by_width};
use multiversion::multiversion;

/// The ordered search's stacks serve as scratch space.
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
    let (width, later) = (packing.width::<W>(), walk.clauses_at(1));
    let frame = walk.relations.len() * width;
    let index_words = packing.element_of.len().div_ceil(64);
    stacks.folds.reset(2 * frame + index_words + later.len() * width);
    // By relation: the labels related to any `r` so far, and to one that the last round added.
    let (folds, rest) = stacks.folds.split_at_mut(frame);
    let (recent, rest) = rest.split_at_mut(frame);
    // A bit for the index of each `r` so far; and by clause, the slots that have yielded theirs.
    let (reached, taken) = rest.split_at_mut(index_words);
    // If a step depends only on the one before, an `r` has done all it can after one round.
    let is_memoryless = later
        .iter()
        .flat_map(|clause| [clause.entry, clause.ruled_out, clause.only_right.unwrap_or_default()])
        .all(|labels| labels.earlier == 0);
    for length in 1.. {
        stacks.choices.clear();
        let previous = Previous::AnyOf(if is_memoryless { recent } else { folds });
        let chain = PartialChain { packing, target, folds, previous };
        let clauses = walk.clauses_at(length as usize - 1);
        for (position, clause) in clauses.iter().enumerate() {
            let taken =
                if length > 1 { &taken[position * width..] } else { packing.nothing::<W>() };
            chain.scan::<W>(clause, position, taken, &mut stacks.choices);
        }
        if stacks.choices.iter().any(|choice| clauses[choice.clause].is_end) {
            return length;
        }
        recent.fill(0);
        let mut has_grown = false;
        for choice in &stacks.choices {
            let (right, guard) = (choice.right as usize, choice.guard as usize);
            // While its sole survivor lasts, the slot can only yield this `r` again. A group may
            // yet shrink to another `r`, so its slot must be looked at again.
            let is_label = right < packing.label_count;
            if length > 1 && !is_memoryless && !clauses[choice.clause].left_may_survive && is_label
            {
                taken[choice.clause * width + guard / 64] |= 1 << (guard % 64);
            }
            if reached[right / 64] >> (right % 64) & 1 == 0 {
                reached[right / 64] |= 1 << (right % 64);
                has_grown = true;
                let sets = if is_memoryless { &mut *recent } else { &mut *folds };
                for relation in 1..walk.relations.len() {
                    add_to(
                        &mut sets[relation * width..][..width],
                        packing.row::<W>(relation, right),
                    );
                }
            }
        }
        if !has_grown {
            break;
        }
    }
    NEVER
}
