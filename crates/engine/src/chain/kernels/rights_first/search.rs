//! The depth-first loop. The parent module explains it.

use super::frames::Following;
use super::{Cursor, Shortest, Stacks, Start};
use crate::chain::walk::RightsFirst;
use crate::packed::Packing;
use multiversion::multiversion;
use sudolog_language::logic::Fuel;

/// It pays to remember a set of steps only if at least this many more may follow it.
const REMEMBER_BEFORE: usize = 3;

/// `depth` counts the steps taken. They have left frame `depth + 1`, and one more step and an end
/// would make a chain of length `depth + 2`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(super) fn search<const W: usize>(
    stacks: &mut Stacks,
    packing: &Packing,
    simpler: &RightsFirst,
    start: Start,
    limit: usize,
    fuel: &Fuel,
) -> Shortest {
    stacks.steps = 0;
    if stacks.begin::<W>(packing, simpler, start) {
        return Shortest::AtMost(1);
    } else if limit == 1 {
        return Shortest::BeyondLimit;
    }
    let (width, labels) = (packing.width::<W>(), packing.label_count);
    let by_step = packing.rows(simpler.ruled_out.earlier);
    let Start { target, ruled_out: by_target } = start;
    let following =
        simpler.follows.map(|_| Following { entries: by_target, own: packing.own::<W>(target) });
    stacks.descend::<W>(packing, 0, by_target, following);
    stacks.enqueue::<W>(packing, simpler, 1, 0, limit == 2);
    stacks.cursors[0] = Cursor { next: 1, end: stacks.queue.length };
    let remembers = simpler.remembers
        && limit > REMEMBER_BEFORE + 3
        && stacks.visited.begin(packing.element_of.len(), limit);
    let (mut depth, mut has_met_limit) = (0, false);
    loop {
        let Cursor { next, end } = stacks.cursors[depth];
        if depth + 2 == limit {
            // There is room for only one more step, so it must empty a slot.
            has_met_limit |= next < end;
            for place in next..end {
                let right = stacks.queue.entries[place].index as usize;
                if stacks.empties::<W>(packing, depth + 1, &by_step[right * width..]) {
                    (stacks.cursors[depth].next, stacks.steps) = (place + 1, depth + 1);
                    return Shortest::AtMost(limit);
                }
            }
        } else if next < end {
            // Take the next step in the queue.
            stacks.cursors[depth].next += 1;
            let right = stacks.queue.entries[next].index as usize;
            let ruled_out = &by_step[right * width..];
            if stacks.empties::<W>(packing, depth + 1, ruled_out) {
                stacks.steps = depth + 1;
                return Shortest::AtMost(depth + 2);
            } else if !fuel.burn(1) {
                return Shortest::BeyondLimit;
            }
            // Drop what the step tried before this one has queued.
            stacks.queue.length = end;
            let first = if let Some(entry) = simpler.follows {
                // A label cannot come twice, since its slots are used up. A group could.
                if right >= labels && (0..depth).any(|at| stacks.taken(at).index as usize == right)
                {
                    continue;
                }
                if remembers && depth + 2 + REMEMBER_BEFORE <= limit && !stacks.visited.enter(right)
                {
                    continue;
                }
                let following = Following {
                    entries: packing.row::<W>(entry, right),
                    own: packing.own::<W>(right),
                };
                stacks.descend::<W>(packing, depth + 1, ruled_out, Some(following));
                stacks.enqueue::<W>(packing, simpler, depth + 2, end, depth + 3 == limit);
                end
            } else if stacks.descend::<W>(packing, depth + 1, ruled_out, None) {
                stacks.enqueue::<W>(packing, simpler, depth + 2, 0, depth + 3 == limit);
                next + 1
            } else {
                // A step that rules out nothing new is part of no shortest chain.
                continue;
            };
            depth += 1;
            stacks.cursors[depth] = Cursor { next: first, end: stacks.queue.length };
            continue;
        }
        // Nothing is left to try at this depth, so take back a step.
        if depth == 0 {
            return if has_met_limit { Shortest::BeyondLimit } else { Shortest::Never };
        }
        depth -= 1;
        if remembers && depth + 2 + REMEMBER_BEFORE <= limit {
            let right = stacks.taken(depth).index;
            stacks.visited.toggle(right as usize);
        }
    }
}
