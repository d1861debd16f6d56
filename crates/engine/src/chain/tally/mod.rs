//! Fast searches for chains that walk from slot to slot.
//!
//! A step of such a chain enters a slot `v` by a candidate `l`, and demands that every other
//! candidate of `v` be excused except for one, `r`. `shape` reads that off the formula, with the
//! sets that `l` and the excused candidates come from as `zone`s. The `layout` packs the open
//! candidates of every slot into bit fields, so that a few vector operations count the survivors
//! of all slots at once: the tally. `ordered` searches any such chain. Before it, the `sieve`
//! settles most targets of the chains that allow it; `shortcuts` says which do.

mod layout;
mod matching;
mod misfit;
mod ordered;
mod relax;
mod scan;
mod shape;
mod shortcuts;
mod sieve;
mod singles;
mod visited;
mod walk;
mod words;
mod zone;

pub use matching::distinct_representatives;
pub use misfit::Misfit;
pub use singles::{Closure, PackedTrials};
pub use walk::Walk;

use super::{ChainPlan, Request, Wanted};
use crate::exec::{Machine, Memory, World};
use layout::{Contents, Layout};
use sieve::Sifted;
use sudolog_language::board::{BitSet, Mark, Sort, State};

/// Below this length a search is cheaper than the saturation that might spare it.
const SATURATE_FROM: i64 = 4;
/// Beyond this length, a sieve that is wider than its walk costs more than it saves.
const WIDER_UP_TO: i64 = 5;
const NEVER: i64 = i64::MAX;

/// Calls a function whose const parameter is the layout's width, or 0 for any other width.
macro_rules! by_width {
    ($layout:expr, $function:ident($($argument:expr),*)) => {
        match $layout.width {
            4 => $function::<4>($($argument),*),
            8 => $function::<8>($($argument),*),
            12 => $function::<12>($($argument),*),
            16 => $function::<16>($($argument),*),
            20 => $function::<20>($($argument),*),
            24 => $function::<24>($($argument),*),
            _ => $function::<0>($($argument),*),
        }
    };
}
use by_width;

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
    layout: Layout,
    /// By label.
    bounds: Vec<Bounds>,
    solved: Solved,
    sieve: sieve::Stacks,
    ordered: ordered::Stacks,
}

impl Kernels {
    /// False if the state is too large for a layout.
    #[inline]
    pub(super) fn prepare(&mut self, walk: &Walk, World { board, state, .. }: World) -> bool {
        if self.bounds.is_empty() {
            self.bounds.resize(board.size(Sort::Label) as usize, Bounds::default());
        }
        let Walk { relations, slot_sets, has_groups, .. } = walk;
        let contents = Contents { relations: &relations[1..], slot_sets, has_groups: *has_groups };
        self.layout.update(contents, board, state)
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
        let target = self.layout.index_of[label] as usize;
        if self.bounds[label].revision != revision {
            self.bounds[label] =
                Bounds { revision, shortest: 1, longest: NEVER, saturated: !walk.saturates };
        }
        if request.length > self.bounds[label].longest
            || !request.partial && self.is_ruled_out(walk, world.state, label, request.length)
        {
            return (true, 0);
        }
        self.ordered.hints.clear();
        if let Some(sieve) = &walk.sieve
            && !request.partial
            && (!sieve.is_wider || request.length <= WIDER_UP_TO)
        {
            let (layout, limit) = (&self.layout, request.length as usize);
            let length = match self.sieve.search(layout, sieve, target, limit, world.fuel) {
                _ if world.fuel.is_out() => return (false, 0),
                Sifted::Found(length) => length as i64,
                Sifted::Longer => {
                    self.bounds[label].shortest = request.length + 1;
                    return (true, request.length - 1);
                }
                Sifted::Never => {
                    self.bounds[label].shortest = NEVER;
                    return (true, 0);
                }
            };
            if matches!(wanted, Wanted::One) && (request.or_shorter || length == request.length) {
                let machine = &mut Machine::new(world, memory);
                if sieve.is_exact {
                    plan.begin(machine, request.arguments);
                    self.sieve.write(layout, walk, sieve, &mut machine.memory.trails[plan.trail.0]);
                    return (false, 0);
                }
                self.ordered.hints.extend(self.sieve.rights());
                let shorter = Request { length, ..request };
                if length < request.length
                    && !self.ordered.search(layout, plan, walk, machine, shorter, wanted).0
                {
                    return (false, 0);
                }
            }
        }
        let machine = &mut Machine::new(world, memory);
        let (go_on, deepest) =
            self.ordered.search(&self.layout, plan, walk, machine, request, wanted);
        if plan.bounds_lengths && go_on && deepest + 1 < request.length {
            self.bounds[label].longest = deepest + 1;
        }
        (go_on, deepest)
    }

    /// Whether something cheaper than a search shows that a label has no chain this short.
    #[inline]
    fn is_ruled_out(&mut self, walk: &Walk, state: &State, label: usize, length: i64) -> bool {
        if length < self.bounds[label].shortest || length > 1 && self.is_true(walk, state, label) {
            return true;
        }
        if !self.bounds[label].saturated && length >= SATURATE_FROM {
            self.saturate(walk, label);
        }
        length < self.bounds[label].shortest
    }

    fn saturate(&mut self, walk: &Walk, label: usize) {
        let (layout, target) = (&self.layout, self.layout.index_of[label] as usize);
        let sieve = walk.sieve.as_ref().filter(|sieve| !sieve.is_wider);
        let shortest = match sieve {
            Some(sieve) => self.sieve.saturate(layout, sieve, target),
            None => relax::saturate(layout, walk, target, &mut self.ordered),
        };
        let bounds = &mut self.bounds[label];
        (bounds.shortest, bounds.saturated) = (bounds.shortest.max(shortest), true);
        let Bounds { revision, .. } = *bounds;
        // As a target, a label that this one leads to would excuse no more than it did as a step.
        if shortest == NEVER
            && sieve.is_some_and(|sieve| sieve.excuse.target == sieve.excuse.earlier)
        {
            for index in self.sieve.queued().filter(|&index| index < layout.label_count) {
                self.bounds[layout.element_of[index] as usize] =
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
                    is_due.then(|| singles::solutions(&self.layout, links, 1)?.pop()).flatten();
                solved.is_found = found.is_some();
                solved.failures = if solved.is_found { 0 } else { solved.failures.wrapping_add(1) };
                solved.labels = found.unwrap_or_else(|| candidates.clone());
                solved.labels.add_all(state.marked(Mark::Value));
            }
        }
        solved.is_found && solved.labels.contains(label as u32)
    }
}
