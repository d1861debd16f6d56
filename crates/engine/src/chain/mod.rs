//! Searches for chains.
//!
//! A [`ChainPlan`] is made once for each type of chain, and a [`Search`] answers requests with it:
//! find one chain, or all, with these arguments and this length. There are three ways to search,
//! chosen by what the clauses say and never by their names.
//!
//! - `kernels` are the fastest, but run only *walks*: chains that go from slot to slot, as whips
//!   and braids do. `walk` recognises those.
//! - `graph` runs chains that remember only their last few steps, in polynomial time.
//! - `general` runs any chain. It treats each clause as a flat pattern, and goes depth first.
//!
//! They also serve each other. The graph takes over the long walks, and the kernels
//! tell the general search which have not even a braid. The general search takes over if a state is
//! too large for the others. Whichever finds a chain leaves it in a [`Trail`].

mod explain;
mod general;
mod graph;
mod kernels;
mod matching;
mod plan;
mod walk;
mod window;

pub use matching::distinct_representatives;
pub use plan::ChainPlan;

use crate::exec::{Machine, Memory, Trail, World};
use kernels::Screened;
use std::collections::HashMap;
use sudolog_language::board::Board;
use sudolog_language::logic::MAX_LEVEL;
use walk::Walk;

/// A call for a longer chain ends in a limit.
pub(crate) const MAX_LENGTH: i64 = 2 * MAX_LEVEL;

/// Up to this length, the kernels search a walk in less time than it takes to build its graph.
const KERNELS_UP_TO: i64 = 6;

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
    graph: graph::Graph,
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
        let (general, graph, kernels, longest) = Default::default();
        Search { memory, general, graph, kernels, longest, revision: 0, overflowed: false }
    }

    #[inline]
    pub fn find(&mut self, plan: &ChainPlan, world: World, request: Request) -> Option<&Trail> {
        let found = !self.run(plan, world, request, Wanted::One) && !world.fuel.is_out();
        found.then(|| self.memory.trail(plan.trail))
    }

    /// False if `visit` stopped it, or the fuel ran out. It may be quicker if it `may_repeat` a chain.
    pub fn for_each(
        &mut self,
        plan: &ChainPlan,
        world: World,
        request: Request,
        may_repeat: bool,
        visit: Visit,
    ) -> bool {
        self.run(plan, world, request, Wanted::All { visit, may_repeat })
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
        let explored = self.explore(plan, world, request, &mut wanted);
        self.overflowed |= explored.deepest >= MAX_LEVEL - 1;
        explored.go_on
    }

    #[inline]
    fn explore(
        &mut self,
        plan: &ChainPlan,
        world: World,
        request: Request,
        wanted: &mut Wanted,
    ) -> Explored {
        let wants_each_once = matches!(wanted, Wanted::All { may_repeat: false, .. });
        let walk = plan.walk.as_ref().ok().filter(|walk| {
            !(wants_each_once && walk.has_hidden_fields) && self.prepare(walk, world, request)
        });
        if let Some(graph) = plan.graph.as_ref().filter(|_| !request.partial)
            && (walk.is_none() || request.length > KERNELS_UP_TO)
        {
            let machine = &mut Machine::new(world, &mut self.memory);
            if let Some(explored) = self.graph.search(plan, graph, machine, request, wanted) {
                return explored;
            }
        }
        if let Some(walk) = walk {
            return self.kernels.search(plan, walk, world, &mut self.memory, request, wanted);
        }
        let widest = plan.widest_walk.as_ref();
        let widest = widest.filter(|own| !request.partial && self.prepare(own, world, request));
        if let Some(widest) = widest
            && let Screened::Settled(explored) = self.kernels.screen(widest, world, request)
        {
            return explored;
        }
        self.run_general(plan, widest, world, request, wanted)
    }

    /// Makes the kernels ready for a request; false if they cannot serve it.
    #[inline]
    fn prepare(&mut self, walk: &Walk, world: World, request: Request) -> bool {
        walk.target_of(request.arguments).is_some_and(|target| world.state.is_open(target as u32))
            && (!walk.needs_no_singles || world.state.lone_slots().is_empty())
            && self.kernels.prepare(walk, world)
    }

    fn run_general(
        &mut self,
        plan: &ChainPlan,
        widest: Option<&Walk>,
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
        let explored =
            self.general.search(plan, &mut machine, request, wanted, &mut |trail, remaining| {
                self.kernels.outlook(widest?, world, trail, remaining)
            });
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
    All { visit: Visit<'v>, may_repeat: bool },
}

impl Wanted<'_> {
    /// Whether to go on after this chain. If not, the trail is left as it is.
    fn after(&mut self, trail: &Trail) -> bool {
        match self {
            Wanted::One => false,
            Wanted::All { visit, .. } => visit(trail),
        }
    }
}
