//! Searches for chains.
//!
//! Any chain type can run on `general`, a depth-first search over planned clauses. One whose
//! clauses have the shape of a walk from slot to slot runs on the kernels of `kernels` instead.

mod general;
mod kernels;
mod matching;
mod plan;
mod walk;

pub use matching::distinct_representatives;
pub use plan::ChainPlan;

use crate::exec::{Machine, Memory, Trail, World};
use std::collections::HashMap;
use sudolog_language::logic::MAX_LEVEL;

/// A call for a longer chain ends in a limit.
const MAX_LENGTH: i64 = 2 * MAX_LEVEL;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// An element as one word, a set as its words.
    pub arguments: &'a [u64],
    pub length: i64,
    pub partial: bool,
    /// Whether a shorter chain would do as well.
    pub or_shorter: bool,
}

/// Gets each chain found, and says whether to go on.
pub type Visit<'v> = &'v mut dyn FnMut(&Trail) -> bool;

/// What one thread keeps between searches for one type of chain.
pub struct Search {
    memory: Memory,
    general: general::Stacks,
    kernels: kernels::Kernels,
    /// By arguments, for the state of `revision`: a length that no chain exceeds.
    longest: HashMap<Vec<u64>, i64>,
    revision: u64,
    /// Whether a search has reached the greatest length allowed, with more beyond.
    pub overflowed: bool,
}

impl Search {
    pub fn new(plan: &ChainPlan, world: World) -> Search {
        let memory = Memory::new(&plan.frame, world.board);
        let (general, kernels, longest) = Default::default();
        Search { memory, general, kernels, longest, revision: 0, overflowed: false }
    }

    #[inline]
    pub fn find(&mut self, plan: &ChainPlan, world: World, request: Request) -> Option<&Trail> {
        let found = !self.run(plan, world, request, Wanted::One) && !world.fuel.is_out();
        found.then(|| self.memory.trail(plan.trail))
    }

    /// False if `visit` stopped it, or the fuel ran out.
    pub fn for_each(
        &mut self,
        plan: &ChainPlan,
        world: World,
        request: Request,
        visit: Visit,
    ) -> bool {
        self.run(plan, world, request, Wanted::All(visit))
    }

    fn run(
        &mut self,
        plan: &ChainPlan,
        world: World,
        request: Request,
        mut wanted: Wanted,
    ) -> bool {
        if request.length < i64::from(!request.partial) || !world.fuel.burn(1) {
            return !world.fuel.is_out();
        }
        if request.length > MAX_LENGTH {
            self.overflowed = true;
            return true;
        }
        if let Ok(walk) = &plan.walk
            && world.state.is_open(request.arguments[0] as u32)
            && self.kernels.prepare(walk, world)
        {
            let (go_on, deepest) =
                self.kernels.search((plan, walk), (world, &mut self.memory), request, &mut wanted);
            self.overflowed |= deepest >= MAX_LEVEL - 1;
            return go_on;
        }
        if std::mem::replace(&mut self.revision, world.state.revision()) != world.state.revision() {
            self.longest.clear();
        }
        if self.longest.get(request.arguments).is_some_and(|&longest| longest < request.length) {
            return true;
        }
        let mut machine = Machine::new(world, &mut self.memory);
        let (go_on, deepest) = self.general.search(plan, &mut machine, request, &mut wanted);
        if plan.bounds_lengths && go_on && deepest + plan.greatest_cost < request.length {
            self.longest.insert(request.arguments.to_vec(), deepest + plan.greatest_cost);
        }
        self.overflowed |= deepest >= MAX_LEVEL - 1;
        go_on
    }
}

enum Wanted<'v> {
    One,
    All(Visit<'v>),
}

impl Wanted<'_> {
    /// Whether to go on after this chain. If not, the trail is left as it is.
    fn after(&mut self, trail: &Trail) -> bool {
        match self {
            Wanted::One => false,
            Wanted::All(visit) => visit(trail),
        }
    }
}
