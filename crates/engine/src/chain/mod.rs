//! Searches for chains.
//!
//! A [`ChainPlan`] is made once for each type of chain, and a [`Search`] answers requests with it:
//! find one chain, or all, with these arguments and this length. There are two ways to search.
//!
//! - `general` runs any chain. It treats each clause as a flat pattern, and goes depth first.
//! - `kernels` are tens of times as fast, but run only *walks*: chains that go from slot to slot,
//!   as whips and braids do. `walk` recognises those by their shape, never by their names.
//!
//! A walk also falls back on the general search if its target is not open, or the state is too
//! large to be packed. Either way, the chain that is found is left in a [`Trail`].

mod general;
mod kernels;
mod matching;
mod plan;
mod walk;

pub use matching::distinct_representatives;
pub use plan::ChainPlan;

use crate::exec::{Machine, Memory, Trail, World};
use std::collections::HashMap;
use sudolog_language::board::Board;
use sudolog_language::logic::MAX_LEVEL;

/// A call for a longer chain ends in a limit.
pub(crate) const MAX_LENGTH: i64 = 2 * MAX_LEVEL;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// An element as one word, a set as its words.
    pub arguments: &'a [u64],
    pub length: i64,
    pub partial: bool,
    /// Whether a shorter chain would do as well.
    pub or_shorter: bool,
}

/// How a search ended.
#[derive(Clone, Copy)]
struct Explored {
    /// False if it found the one chain wanted, was stopped by a visit, or ran out of fuel.
    go_on: bool,
    /// The greatest length of a partial chain that it met.
    deepest: i64,
}

impl Explored {
    const NOTHING: Explored = Explored { go_on: true, deepest: 0 };
    const STOPPED: Explored = Explored { go_on: false, deepest: 0 };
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
    pub fn new(plan: &ChainPlan, board: &Board) -> Search {
        let memory = Memory::new(&plan.frame, board);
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

    /// Returns whether to go on.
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
        let explored = if let Ok(walk) = &plan.walk
            && world.state.is_open(request.arguments[0] as u32)
            && self.kernels.prepare(walk, world)
        {
            self.kernels.search(plan, walk, world, &mut self.memory, request, &mut wanted)
        } else {
            self.run_general(plan, world, request, &mut wanted)
        };
        self.overflowed |= explored.deepest >= MAX_LEVEL - 1;
        explored.go_on
    }

    fn run_general(
        &mut self,
        plan: &ChainPlan,
        world: World,
        request: Request,
        wanted: &mut Wanted,
    ) -> Explored {
        if self.revision != world.state.revision() {
            self.revision = world.state.revision();
            self.longest.clear();
        }
        if self.longest.get(request.arguments).is_some_and(|&longest| longest < request.length) {
            return Explored::NOTHING;
        }
        let mut machine = Machine::new(world, &mut self.memory);
        let explored = self.general.search(plan, &mut machine, request, wanted);
        // If even the dearest clause would have fitted after the longest partial chain, no step was
        // left out for its cost. A longer request would then meet just the same partial chains.
        let longest = explored.deepest + plan.greatest_cost;
        if plan.bounds_lengths && explored.go_on && longest < request.length {
            self.longest.insert(request.arguments.to_vec(), longest);
        }
        explored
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
