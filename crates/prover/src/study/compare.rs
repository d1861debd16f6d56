//! Compares two lists of rules on the states along puzzles' paths, and by the ratings they give.

use super::hard_states;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use sudolog_engine::solve::{self, Options, Solutions, Status, another_solution, count_solutions};
use sudolog_engine::{Engine, Fault, Found, Matches, Setup, Workspace};
use sudolog_formats::notation::step_text;
use sudolog_language::board::{BitSet, Label, Layout, State};
use sudolog_language::logic::Limit;

type Conclusion = (bool, Label);

/// The engines that compare two lists of rules, the *sides*, over a common *base* such as singles.
/// Each array holds the first side, then the second.
pub struct Contest<'a> {
    /// The base alone. Only states in which it is stuck are compared.
    pub base: Engine<'a>,
    /// The base with both sides, whose path supplies the states.
    pub guide: Engine<'a>,
    /// Each side alone. These and the two above go up to the same level.
    pub sides: [Engine<'a>; 2],
    /// The base with each side.
    pub raters: [Engine<'a>; 2],
}

#[derive(Default)]
pub struct Comparison {
    pub puzzles: usize,
    pub states: usize,
    /// How many states were left out because a search met each limit.
    pub skipped: BTreeMap<Limit, usize>,
    pub coverage: [Coverage; 2],
    /// How many puzzles get each pair of ratings; `None` is unsolved.
    pub ratings: BTreeMap<[Option<u32>; 2], usize>,
}

/// What becomes of one side's conclusions, each counted once per puzzle.
#[derive(Default)]
pub struct Coverage {
    pub conclusions: usize,
    /// The other side reaches them in the same state.
    pub subsumed: usize,
    /// And at no higher level.
    pub as_simply: usize,
    /// They contradict the puzzle's one solution, and count as nothing else.
    pub wrong: usize,
    pub witness: Option<MissedConclusion>,
}

/// A conclusion that the other side does not reach.
pub struct MissedConclusion {
    /// The step's level, then the number of open candidates. The smallest example is kept.
    size: (u32, u32),
    pub step: String,
    pub conclusion: Conclusion,
    pub state: State,
    pub layout: Arc<Layout>,
}

/// Each conclusion with its simplest step, or the limit that cut the search short.
pub fn reached(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    options: &Options,
) -> Result<Result<BTreeMap<Conclusion, Found>, Limit>, Fault> {
    let Matches { found: steps, limit } = engine.matches(state, &options.fuel(), workspace)?;
    let mut simplest = BTreeMap::new();
    for step in &steps {
        for conclusion in step.instance.conclusions.iter() {
            simplest.entry(conclusion).or_insert_with(|| step.clone());
        }
    }
    Ok(limit.map_or(Ok(simplest), Err))
}

impl Contest<'_> {
    pub fn on(
        &self,
        setup: &Setup,
        options: &Options,
        workspaces: &mut [Workspace; 6],
    ) -> Result<Comparison, Fault> {
        let [for_base, for_guide, for_sides @ .., for_first, for_second] = workspaces;
        let mut comparison = Comparison { puzzles: 1, ..Comparison::default() };
        let mut counted: [HashSet<Conclusion>; 2] = Default::default();
        let start = self.base.load(setup).0;
        let mut solution =
            another_solution(&self.base, &start, &BitSet::default(), options.watch.as_ref());
        if solution.is_some() && count_solutions(&self.base, &start) != Solutions::One {
            solution = None;
        }
        for state in hard_states(&self.guide, for_guide, setup, options)? {
            if !reached(&self.base, for_base, &state, options)?.is_ok_and(|easy| easy.is_empty()) {
                continue;
            }
            let [first, second] = [0, 1]
                .map(|side| reached(&self.sides[side], &mut for_sides[side], &state, options));
            let (first, second) = match (first?, second?) {
                (Ok(first), Ok(second)) => (first, second),
                (Err(limit), _) | (_, Err(limit)) => {
                    *comparison.skipped.entry(limit).or_default() += 1;
                    continue;
                }
            };
            comparison.states += 1;
            for (side, own, other) in [(0, &first, &second), (1, &second, &first)] {
                let (engine, coverage) = (&self.sides[side], &mut comparison.coverage[side]);
                for (&conclusion, step) in
                    own.iter().filter(|(conclusion, _)| counted[side].insert(**conclusion))
                {
                    if solution
                        .as_ref()
                        .is_some_and(|solution| solution.contains(conclusion.1) != conclusion.0)
                    {
                        coverage.wrong += 1;
                        continue;
                    }
                    let level = engine.member(step.member).level;
                    let rival = other
                        .get(&conclusion)
                        .map(|rival| self.sides[1 - side].member(rival.member).level);
                    let witness = || MissedConclusion {
                        size: (level, state.open().len()),
                        step: step_text(engine, step),
                        conclusion,
                        state: state.clone(),
                        layout: engine.board().layout.clone(),
                    };
                    coverage.add(Coverage {
                        conclusions: 1,
                        wrong: 0,
                        subsumed: rival.is_some().into(),
                        as_simply: rival.is_some_and(|rival| rival <= level).into(),
                        witness: rival.is_none().then(witness),
                    });
                }
            }
        }
        let rating = |engine, workspace| {
            solve::rate(engine, workspace, setup, options)
                .map(|outcome| (outcome.status == Status::Solved).then_some(outcome.rating))
        };
        comparison
            .ratings
            .insert([rating(&self.raters[0], for_first)?, rating(&self.raters[1], for_second)?], 1);
        Ok(comparison)
    }
}

impl Coverage {
    fn add(&mut self, other: Coverage) {
        self.conclusions += other.conclusions;
        self.subsumed += other.subsumed;
        self.as_simply += other.as_simply;
        self.wrong += other.wrong;
        self.witness =
            self.witness.take().into_iter().chain(other.witness).min_by_key(|witness| witness.size);
    }
}

impl Comparison {
    pub fn and(mut self, other: Comparison) -> Comparison {
        self.puzzles += other.puzzles;
        self.states += other.states;
        for (limit, count) in other.skipped {
            *self.skipped.entry(limit).or_default() += count;
        }
        self.coverage.iter_mut().zip(other.coverage).for_each(|(own, other)| own.add(other));
        other
            .ratings
            .into_iter()
            .for_each(|(pair, count)| *self.ratings.entry(pair).or_default() += count);
        self
    }
}
