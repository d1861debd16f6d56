//! Fast searches for chains that walk from slot to slot.
//!
//! A step of such a chain enters a slot `v` by a candidate `l`, and demands that every other
//! candidate of `v` be excused except for one, `r`. `shape` reads that off the formula, with the
//! sets that `l` and the excused candidates come from as `zone`s. The `layout` packs the open
//! candidates of every slot into bit fields, so that a few vector operations count the survivors
//! of all slots at once: the tally. `ordered` searches any such chain; `commuting` searches those
//! whose steps can be taken in any order, as sets.

mod commuting;
mod layout;
mod matching;
mod ordered;
mod relax;
mod scan;
mod shape;
mod visited;
mod walk;
mod zone;

pub use matching::distinct_representatives;
pub use walk::Walk;

use super::{ChainPlan, Request, Wanted};
use crate::exec::{Machine, World};
use layout::Layout;

/// Below this length a search is cheaper than the saturation that might spare it.
const SATURATE_FROM: i64 = 4;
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

#[derive(Default)]
pub struct Kernels {
    layout: Layout,
    /// By label.
    bounds: Vec<Bounds>,
    commuting: commuting::Stacks,
    ordered: ordered::Stacks,
}

impl Kernels {
    /// False if the state is too large for a layout.
    pub(super) fn prepare(&mut self, walk: &Walk, world: World) -> bool {
        self.bounds.resize(world.board.size(crate::board::Sort::Label) as usize, Bounds::default());
        self.layout.update(walk, world)
    }

    /// Whether to go on, and the greatest length of a partial chain that was met.
    pub(super) fn search(
        &mut self,
        plan: &ChainPlan,
        walk: &Walk,
        machine: &mut Machine,
        request: Request,
        wanted: &mut Wanted,
    ) -> (bool, i64) {
        let (layout, World { state, fuel, .. }) = (&self.layout, machine.world);
        let label = request.arguments[0] as usize;
        let target = layout.index_of[label] as usize;
        let bounds = &mut self.bounds[label];
        if bounds.revision != state.revision() {
            *bounds = Bounds {
                revision: state.revision(),
                shortest: 1,
                longest: NEVER,
                saturated: !walk.saturates,
            };
        }
        if !request.partial && !bounds.saturated && request.length >= SATURATE_FROM {
            let shortest = match &walk.commuting {
                Some(commuting) => self.commuting.saturate(layout, commuting, target),
                None => relax::saturate(layout, walk, target, &mut self.ordered),
            };
            (bounds.shortest, bounds.saturated) = (bounds.shortest.max(shortest), true);
        }
        if request.length > bounds.longest || !request.partial && request.length < bounds.shortest {
            return (true, 0);
        }
        if let (Some(commuting), Wanted::One, false) = (&walk.commuting, &wanted, request.partial) {
            match self.commuting.search(layout, commuting, target, request.length as usize, fuel) {
                None => return (!fuel.is_out(), 0),
                Some(_) if commuting.is_only_a_bound => {}
                Some(length) if (request.or_shorter) || length as i64 == request.length => {
                    plan.begin(machine, request.arguments);
                    self.commuting.write(
                        layout,
                        walk,
                        commuting,
                        &mut machine.memory.trails[plan.trail.0],
                    );
                    return (false, 0);
                }
                Some(_) => {}
            }
        }
        let (go_on, deepest) = self.ordered.search(layout, plan, walk, machine, request, wanted);
        if go_on && deepest + 1 < request.length {
            bounds.longest = deepest + 1;
        }
        (go_on, deepest)
    }
}
