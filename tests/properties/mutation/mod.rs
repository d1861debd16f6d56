//! Damages rules at random, as an author might, and holds the engine and the prover to the
//! reference evaluator. Most mutants are unsound, which is where a shortcut's premise gets tested.
//!
//! `docs/testing.md` has the command for a long run.

mod boards;
mod mutator;
mod premises;
mod rare;

use super::*;
use boards::Boards;
use mutator::Mutant;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Instance, Member};
use sudolog_prover::prove::{Prover, Scope, Verdict};

const STATES: u64 = 12;
/// For all of a mutant's members in one state; those that it does not reach are not compared.
/// Every fourth state gets the larger amount.
const REFERENCE_FUEL: [u64; 2] = [400_000, 1_600_000];
const ENGINE_FUEL: u64 = 600_000;
/// These change how rules are applied, but not how they are matched.
const OF_TRIALS: [Rewrite; 5] =
    [Rewrite::Settled, Rewrite::Resume, Rewrite::PackedTrials, Rewrite::Sweep, Rewrite::Rounds];

/// How much a run has shown.
#[derive(Default, Debug)]
struct Totals {
    /// Of one mutant in one state, under several settings of the switches.
    comparisons: u64,
    /// Those in which the mutant has an instance, and those in which one is wrong.
    firing: u64,
    erring: u64,
}

impl Totals {
    fn count(&mut self, steps: &[BTreeSet<Conclusions>], solution: &[Label]) {
        let mut conclusions = steps.iter().flatten().flat_map(Conclusions::iter).peekable();
        self.comparisons += u64::from(!steps.is_empty());
        self.firing += u64::from(conclusions.peek().is_some());
        self.erring += u64::from(conclusions.any(|(asserts, x)| solution.contains(&x) != asserts));
    }

    fn and(self, other: Totals) -> Totals {
        Totals {
            comparisons: self.comparisons + other.comparisons,
            firing: self.firing + other.firing,
            erring: self.erring + other.erring,
        }
    }
}

/// Runs a comparison for each seed, and makes sure that enough of them had something to compare.
fn compare_many(name: &str, count: u64, compare: fn(u64) -> Totals) {
    let totals = seeds(count).into_par_iter().map(compare).reduce(Totals::default, Totals::and);
    let mutants = seeds(count).count() as u64;
    println!("{name}: {mutants} mutants, {totals:?}");
    assert!(totals.comparisons > mutants && totals.erring * 10 > totals.comparisons);
    assert!(totals.firing > totals.erring && totals.comparisons > totals.firing);
}

/// An engine with some rewrites switched off, and what it remembers from state to state.
struct Setting<'c> {
    off: Vec<Rewrite>,
    engine: Engine<'c>,
    workspace: Workspace,
}

impl<'c> Setting<'c> {
    fn new(mutant: &'c Mutant, layout: &Arc<Layout>, off: Vec<Rewrite>) -> Self {
        let engine = engine_on(&mutant.checker, &mutant.selection, layout, &off);
        Setting { off, engine, workspace: Workspace::default() }
    }

    /// The conclusions of each instance of a member; `None` if they take too long to find.
    fn steps(&mut self, member: usize, state: &State) -> Option<Vec<Instance>> {
        let fuel = Fuel::new(ENGINE_FUEL);
        let found = self.engine.all(member, state, &fuel, &mut self.workspace).ok()?;
        let is_whole = !fuel.is_out() && found.len() <= sudolog_engine::MAX_MATCHES;
        is_whole.then(|| found.into_iter().map(|found| found.instance).collect())
    }

    /// Compares all the steps of each member, and the one that the solver would take.
    fn check(&mut self, mutant: &Mutant, state: &State, expected: &[BTreeSet<Conclusions>]) {
        for (member, expected) in expected.iter().enumerate() {
            let Some(steps) = self.steps(member, state) else { return };
            let fuel = Fuel::new(ENGINE_FUEL);
            let first = self.engine.first(member, state, &fuel, &mut self.workspace).unwrap();
            let case = || {
                let (engine, off) = (&self.engine, &self.off);
                let name = engine.program.member_name(engine.member(member));
                let (kind, state) = (&engine.board().layout.kind, marks(engine, state));
                format!("{name} without {off:?}, kind {kind}:\n{mutant}\n{state}")
            };
            assert_eq!(&conclusions(&steps), expected, "{}", case());
            let first = first.map(|found| found.instance);
            let chosen = first.as_ref().map(|first| &first.conclusions);
            assert!(fuel.is_out() || chosen == expected.first(), "{chosen:?} first: {}", case());
            for step in steps.iter().take(3).chain(&first) {
                assert!(self.is_supported(member, step, state), "{step:?} of {}", case());
            }
        }
    }

    /// Whether the reference evaluator draws the conclusions from the very pattern that was found.
    fn is_supported(&self, member: usize, instance: &Instance, state: &State) -> bool {
        let step = self.engine.found(member, instance.clone(), None, state);
        let replayed = self.engine.replay(&step, state, &Fuel::new(u64::MAX));
        let all: BTreeSet<_> = replayed.iter().flat_map(Conclusions::iter).collect();
        instance.conclusions.iter().all(|conclusion| all.contains(&conclusion))
    }
}

fn conclusions(instances: &[Instance]) -> BTreeSet<Conclusions> {
    instances.iter().map(|instance| instance.conclusions.clone()).collect()
}

fn marks(engine: &Engine, state: &State) -> String {
    sudolog_formats::notation::grid::pencil_marks(engine.board(), state)
}

/// The steps of each member in turn, for as long as the fuel lasts.
fn by_reference(engine: &Engine, state: &State, fuel: u64) -> Vec<BTreeSet<Conclusions>> {
    let (program, fuel) = (engine.program, &Fuel::new(fuel));
    let steps = |member: &Member| {
        let rule = &program[member.rule];
        let reference = engine.reference(rule.mirror, state, fuel);
        let instances = reference.instances(&rule.body, &member.indices);
        (!fuel.is_out()).then(|| conclusions(&instances))
    };
    engine.selection.members.iter().map_while(steps).collect()
}

/// A random state and its solution. One in four then loses a true label, as after a wrong step.
fn any_state(engine: &Engine, seed: u64) -> (State, Vec<Label>) {
    let (state, solution) = random_state(engine, seed);
    let mut damaged = state.clone();
    let label = solution[seed as usize / 4 % solution.len()];
    let is_damaged = seed.is_multiple_of(4) && damaged.eliminate(engine.board(), label).is_ok();
    (if is_damaged { damaged } else { state }, solution)
}

#[test]
fn mutants_conclude_what_the_reference_does() {
    compare_many("against the reference", 200, |seed| {
        let mutant = Mutant::new(seed, 4, false);
        let layout = Boards::any(&mutant, seed).layouts.swap_remove(0);
        let mut all = Rewrite::ALL.to_vec();
        all.retain(|rewrite| !OF_TRIALS.contains(rewrite));
        let offs = all.chunks(1).chain([&all[..]]);
        let mut others: Vec<_> =
            offs.map(|off| Setting::new(&mutant, &layout, off.to_vec())).collect();
        let (mut usual, mut totals) =
            (Setting::new(&mutant, &layout, Vec::new()), Totals::default());
        for turn in 0..STATES {
            let (state, solution) = any_state(&usual.engine, seed * STATES + turn);
            let fuel = REFERENCE_FUEL[usize::from((seed + turn) % 4 == 1)];
            let expected = by_reference(&usual.engine, &state, fuel);
            // The other settings take turns, so that each meets every mutant in two states.
            let due = others.iter_mut().skip(turn as usize % 6).step_by(6);
            due.chain([&mut usual]).for_each(|setting| setting.check(&mutant, &state, &expected));
            let (engine, workspace) = (&usual.engine, &mut usual.workspace);
            assert!(premises::trials_refute(engine, &state, &expected), "{mutant}");
            assert!(premises::hopeless_have_none(engine, workspace, &state, &expected), "{mutant}");
            assert!(premises::shorter_will_do(engine, workspace, &state, &expected), "{mutant}");
            totals.count(&expected, &solution);
        }
        totals
    });
}

/// Two shortcuts start only after many runs: a rule gets another plan, and is matched just where
/// the state has changed. So each state here follows from the one before, as in a solver.
#[test]
fn flat_mutants_conclude_the_same_under_every_plan_along_a_path() {
    compare_many("along a path", 150, |seed| {
        let (mutant, mut totals) = (Mutant::new(seed, 2, false), Totals::default());
        let layout = Boards::any(&mutant, seed).layouts.swap_remove(0);
        let with_plan = |choice: usize| {
            let mut setting = Setting::new(&mutant, &layout, Vec::new());
            let last = mutant.selection.members.len() - 1;
            setting.engine.impose_plan(last, choice + seed as usize).then_some(setting)
        };
        let mut settings: Vec<_> = (0..4).map_while(with_plan).collect();
        let Some(first) = settings.first() else { return totals };
        let (mut state, solution) = random_state(&first.engine, seed);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..20 {
            let expected = by_reference(&settings[0].engine, &state, REFERENCE_FUEL[0]);
            settings.iter_mut().for_each(|setting| setting.check(&mutant, &state, &expected));
            totals.count(&expected, &solution);
            let open: Vec<Label> = state.open().iter().collect();
            let (Some(&label), engine) = (open.choose(&mut random), &settings[0].engine) else {
                break;
            };
            if solution.contains(&label) {
                engine.assert(&mut state, label).unwrap();
            } else {
                state.eliminate(engine.board(), label).unwrap();
            }
        }
        totals
    });
}

/// Some shortcuts start only at lengths that the reference evaluator does not reach. There the
/// general search stands in for it, which the test above has compared with it.
#[test]
fn long_mutant_chains_are_the_same_without_each_shortcut() {
    use Rewrite::*;
    const OF_WALKS: [Rewrite; 9] = [
        Lengths,
        Matching,
        RightsFirst,
        Solution,
        Transpositions,
        Saturate,
        Graphs,
        WidestWalk,
        Walks,
    ];
    compare_many("against the general search", 100, |seed| {
        let mutant = Mutant::new(seed, 8, true);
        let layout = Boards::any(&mutant, seed).layouts.swap_remove(1);
        let mut general =
            Setting::new(&mutant, &layout, vec![Walks, Graphs, DeadEnds, Lengths, Targets]);
        let offs = OF_WALKS.chunks(1).chain([&[][..]]).map(<[_]>::to_vec);
        let mut settings: Vec<_> = offs.map(|off| Setting::new(&mutant, &layout, off)).collect();
        let mut totals = Totals::default();
        for state_seed in seed * STATES..seed * STATES + 3 {
            let (state, solution) = any_state(&general.engine, state_seed);
            let members = 0..general.engine.selection.members.len();
            let steps = |member| Some(conclusions(&general.steps(member, &state)?));
            let expected: Vec<_> = members.map_while(steps).collect();
            settings.iter_mut().for_each(|setting| setting.check(&mutant, &state, &expected));
            totals.count(&expected, &solution);
        }
        totals
    });
}

/// Proves a mutant on one board of a kind. If that succeeds, looks for a wrong step on each board
/// that the scope names, and says how many those are.
fn boards_checked(seed: u64) -> usize {
    let mutant = Mutant::new(seed, 3, false);
    let Boards { kind, layouts } = Boards::any(&mutant, seed);
    let on = |layout: &Arc<Layout>| engine_on(&mutant.checker, &mutant.selection, layout, &[]);
    let engines: Vec<Engine> = layouts.iter().map(on).collect();
    let own = engines[..2].choose(&mut ChaCha8Rng::seed_from_u64(seed)).unwrap();
    let kind = &mutant.checker.program[kind];
    let prover = Prover {
        guarantees: Guarantees::of_kind(kind),
        conflicts: 10_000,
        max_level: 3,
        grants_assumptions: false,
        ..Prover::for_board(own, None)
    };
    let verdict = prover.prove(mutant.selection.members[0].rule, &[]).unwrap();
    let (Verdict::Proved(Scope { reach, shortfall, .. }, _)
    | Verdict::Vacuous(Scope { reach, shortfall, .. })) = verdict
    else {
        return 0;
    };
    let named = if reach.is_general { &engines[..] } else { std::slice::from_ref(own) };
    for engine in named {
        let is_covered = |member: &Member| shortfall.is_none_or(|own| member.level <= own.level);
        let covered = engine.selection.members.partition_point(is_covered);
        let case = format!("seed {seed}, on {:?}:\n{mutant}", engine.board().layout.geometry);
        for (state, solution) in (0..8).map(|at| random_state(engine, seed * STATES + at)) {
            let matches = engine.matches(&state, &Fuel::new(300_000), &mut Workspace::default());
            let mut steps = matches.unwrap().found;
            steps.retain(|step| step.member < covered);
            let is_right = |(asserts, label)| solution.contains(&label) == asserts;
            assert!(
                concluded(&steps).into_iter().all(is_right),
                "{case}\n{}",
                marks(engine, &state)
            );
        }
        // A SAT solver finds the rare states that sampling misses.
        let seeker = Prover { engine, conflicts: 4_000, ..prover.clone() };
        let members = &engine.selection.members[..covered];
        assert!(!members.iter().any(|member| seeker.refutes_on_whole_board(member)), "{case}");
    }
    named.len()
}

#[test]
fn what_is_proved_of_mutants_holds_on_every_board_named() {
    let boards: Vec<usize> = seeds(120).into_par_iter().map(boards_checked).collect();
    let (proved, general) =
        [1, 2].map(|least| boards.iter().filter(|&&n| n >= least).count()).into();
    println!("{} mutants, {proved} proved, {general} of them for every board", boards.len());
    assert!(general * 6 > boards.len() && proved < boards.len());
}
