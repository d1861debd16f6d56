//! Fast searches for chains that walk from slot to slot.
//!
//! A step of such a chain enters a slot `v` by a candidate `l`, and demands that every other
//! candidate of `v` be ruled_out except for one, `r`. `shape` reads that off the formula, with the
//! sets that `l` and the ruled_out candidates come from as `related`s. The `packing` packs the open
//! candidates of every slot into bit bit_fields, so that a few vector operations count the survivors
//! of all slots at once: the tally. `ordered` searches any such chain. Before it, the `rights_first`
//! settles most targets of the chains that allow it; `shortcuts` says which do.

mod lower_bound;
mod ordered;
mod rights_first;
mod scan;
mod visited;

use super::walk::Walk;
use super::{ChainPlan, Request, Wanted};
use crate::exec::{Machine, Memory, World};
use crate::packed::{Contents, Packing};
use crate::singles;
use rights_first::Shortest;
use sudolog_language::board::{BitSet, Mark, Sort, State};

/// Below this length a search is cheaper than the saturation that might spare it.
const SATURATE_FROM: i64 = 4;
/// Beyond this length, a rights_first that is wider than its walk costs more than it saves.
const WIDER_UP_TO: i64 = 5;
const NEVER: i64 = i64::MAX;

/// What is known of the lengths of the chains on one target.
#[derive(Clone, Copy, Default)]
struct Bounds {
    revision: u64,
    shortest: i64,
    longest: i64,
    saturated: bool,
}

/// The latest search for a solution.
#[derive(Default)]
struct Solved {
    revision: u64,
    /// The true labels, or else the candidates among which none were found.
    labels: BitSet,
    is_found: bool,
    /// How many states in a row have had none. Those of trials seldom do, so then most are let pass.
    failures: u32,
}

#[derive(Default)]
pub struct Kernels {
    packing: Packing,
    /// By label.
    bounds: Vec<Bounds>,
    solved: Solved,
    rights_first: rights_first::Stacks,
    ordered: ordered::Stacks,
}

impl Kernels {
    /// False if the state is too large for a packing.
    #[inline]
    pub fn prepare(&mut self, walk: &Walk, World { board, state, .. }: World) -> bool {
        if self.bounds.is_empty() {
            self.bounds.resize(board.size(Sort::Label) as usize, Bounds::default());
        }
        let Walk { relations, slot_sets, has_groups, .. } = walk;
        let contents = Contents { relations: &relations[1..], slot_sets, has_groups: *has_groups };
        self.packing.update(contents, board, state)
    }

    /// Whether to go on, and the greatest length of a partial chain that was met.
    #[inline]
    pub(super) fn search(
        &mut self,
        (plan, walk): (&ChainPlan, &Walk),
        (world, memory): (World, &mut Memory),
        request: Request,
        wanted: &mut Wanted,
    ) -> (bool, i64) {
        let (label, revision) = (request.arguments[0] as usize, world.state.revision());
        let target = self.packing.index_of[label] as usize;
        if self.bounds[label].revision != revision {
            self.bounds[label] =
                Bounds { revision, shortest: 1, longest: NEVER, saturated: !walk.saturates };
        }
        if request.length > self.bounds[label].longest
            || !request.partial && self.is_hopeless(walk, world.state, label, request.length)
        {
            return (true, 0);
        }
        self.ordered.hints.clear();
        if let Some(rights_first) = &walk.rights_first
            && !request.partial
            && (!rights_first.is_wider || request.length <= WIDER_UP_TO)
        {
            let (packing, limit) = (&self.packing, request.length as usize);
            let length =
                match self.rights_first.search(packing, rights_first, target, limit, world.fuel) {
                    _ if world.fuel.is_out() => return (false, 0),
                    Shortest::Found(length) => length as i64,
                    Shortest::Longer => {
                        self.bounds[label].shortest = request.length + 1;
                        return (true, request.length - 1);
                    }
                    Shortest::Never => {
                        self.bounds[label].shortest = NEVER;
                        return (true, 0);
                    }
                };
            if matches!(wanted, Wanted::One) && (request.or_shorter || length == request.length) {
                let machine = &mut Machine::new(world, memory);
                if rights_first.is_exact {
                    plan.begin(machine, request.arguments);
                    self.rights_first.write(
                        packing,
                        walk,
                        rights_first,
                        &mut machine.memory.trails[plan.trail.0],
                    );
                    return (false, 0);
                }
                self.ordered.hints.extend(self.rights_first.rights());
                let shorter = Request { length, ..request };
                if length < request.length
                    && !self.ordered.search(packing, plan, walk, machine, shorter, wanted).0
                {
                    return (false, 0);
                }
            }
        }
        let machine = &mut Machine::new(world, memory);
        let (go_on, deepest) =
            self.ordered.search(&self.packing, plan, walk, machine, request, wanted);
        if plan.bounds_lengths && go_on && deepest + 1 < request.length {
            self.bounds[label].longest = deepest + 1;
        }
        (go_on, deepest)
    }

    /// Whether something cheaper than a search shows that a label has no chain this short.
    #[inline]
    fn is_hopeless(&mut self, walk: &Walk, state: &State, label: usize, length: i64) -> bool {
        if length < self.bounds[label].shortest || length > 1 && self.is_true(walk, state, label) {
            return true;
        }
        if !self.bounds[label].saturated && length >= SATURATE_FROM {
            self.saturate(walk, label);
        }
        length < self.bounds[label].shortest
    }

    fn saturate(&mut self, walk: &Walk, label: usize) {
        let (packing, target) = (&self.packing, self.packing.index_of[label] as usize);
        let rights_first = walk.rights_first.as_ref().filter(|rights_first| !rights_first.is_wider);
        let shortest = match rights_first {
            Some(rights_first) => self.rights_first.saturate(packing, rights_first, target),
            None => lower_bound::saturate(packing, walk, target, &mut self.ordered),
        };
        let bounds = &mut self.bounds[label];
        (bounds.shortest, bounds.saturated) = (bounds.shortest.max(shortest), true);
        let Bounds { revision, .. } = *bounds;
        // As a target, a label that this one leads to would ruled_out no more than it did as a step.
        if shortest == NEVER
            && rights_first.is_some_and(|rights_first| {
                rights_first.ruled_out.target == rights_first.ruled_out.earlier
            })
        {
            for index in self.rights_first.queued().filter(|&index| index < packing.label_count) {
                self.bounds[packing.element_of[index] as usize] =
                    Bounds { revision, shortest, longest: NEVER, saturated: true };
            }
        }
    }

    /// Whether the walk is sound, and the label is true in a solution that a short search finds.
    #[inline]
    fn is_true(&mut self, walk: &Walk, state: &State, label: usize) -> bool {
        let (Some(links), solved) = (walk.links, &mut self.solved) else { return false };
        if solved.revision != state.revision() {
            let candidates = state.marked(Mark::Candidate);
            let still_holds = match solved.is_found {
                true => solved.labels.is_subset(candidates),
                false => solved.revision != 0 && candidates.is_subset(&solved.labels),
            };
            solved.revision = state.revision();
            if !still_holds {
                let is_due = solved.failures < 4 || solved.failures.is_multiple_of(16);
                let found =
                    is_due.then(|| singles::solutions(&self.packing, links, 1)?.pop()).flatten();
                solved.is_found = found.is_some();
                solved.failures = if solved.is_found { 0 } else { solved.failures.wrapping_add(1) };
                solved.labels = found.unwrap_or_else(|| candidates.clone());
                solved.labels.add_all(state.marked(Mark::Value));
            }
        }
        solved.is_found && solved.labels.contains(label as u32)
    }
}
