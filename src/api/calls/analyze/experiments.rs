//! Chooses the experiments that suit a name, and finds states to try them on.

use super::{Analysis, Options, Property, stability};
use crate::api::load::{Settings, engines};
use crate::api::run::{Cores, Counter};
use crate::{Error, Input, Rules};
use rayon::prelude::*;
use std::sync::Arc;
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_language::board::{Mirror, State};
use sudolog_language::logic::{ChainId, Entry, Listed, Watch};
use sudolog_prover::prove::Prover;
use sudolog_prover::study::{self, Answer, ChainType, DefinedChain, Probes, ZtChain};
use sudolog_prover::verify::Names;

/// For an unbounded theory. Braids of any length would solve nearly every puzzle, in any order.
const USUAL_LEVEL: u32 = 4;
/// How many real states a property is tried on, for each hundred puzzles.
const STATES_PER_HUNDRED: usize = 60;

pub enum Subject {
    Chain(Probes),
    /// A chain that the experiments do not suit, with the reason.
    OddChain(&'static str),
    Zt(Entry),
    Theory(Vec<Entry>),
}

/// A rule that calls one chain stands for that chain, as its mirror shows it.
pub fn subject(rules: &mut Rules, name: &str, as_theory: bool) -> Result<Subject, Error> {
    if !as_theory && let Some(chain) = rules.checker_mut().chain_named(name) {
        return Ok(probed(rules, chain, Mirror::NONE));
    }
    let entries = rules.resolve(&Input::new("the list", name))?;
    let (false, &[Entry { listed: Listed::Rule(id), .. }]) = (as_theory, &entries[..]) else {
        return Ok(Subject::Theory(entries));
    };
    let rule = &rules.program()[id];
    if let [call] = &rule.body.pattern.chains[..] {
        let (chain, mirror) = (call.chain, rule.mirror);
        Ok(probed(rules, chain, mirror))
    } else if rule.body.scheme.is_some()
        && rules.program().net(id).is_none()
        && rule.fixed.is_empty()
    {
        Ok(Subject::Zt(Entry::whole(Listed::Rule(id))))
    } else {
        Ok(Subject::Theory(entries))
    }
}

/// Adds the rules that look for the chain's instances.
fn probed(rules: &mut Rules, chain: ChainId, mirror: Mirror) -> Subject {
    match Probes::add(&mut rules.checker_mut().program, chain, mirror) {
        Ok(probes) => Subject::Chain(probes),
        Err(reason) => Subject::OddChain(reason),
    }
}

/// Call it within a pool.
pub fn run(rules: &Rules, subject: &Subject, options: &Options) -> Result<Analysis, Error> {
    let usual_count = if matches!(subject, Subject::Theory(_)) { 1_000 } else { 100 };
    let (layout, puzzles) = rules.draw_on_one_board(&options.sample, usual_count)?;
    let (rules, puzzles) = (&rules.on_board(layout), &puzzles);
    let whips = [Entry::whole(rules.checker().library_name("W"))];
    let short = Settings { max_level: Some(USUAL_LEVEL), ..Settings::default() };
    let guide = &rules.engine_with(&rules.example, &whips, &short)?;
    let experiments = Experiments { rules, guide, puzzles, options };
    let (mut max_level, mut theory) = (None, None);
    let properties = match subject {
        Subject::Chain(probes) => experiments.on_defined_chain(probes)?,
        Subject::OddChain(reason) => {
            let (untested, known) = (|| Answer::Untested(reason), study::SEES_ONLY_BACK);
            let answers = [untested(), Answer::ByConstruction(known), untested(), untested()];
            study::Property::of_chains(answers)
        }
        Subject::Zt(entry) => experiments.on_zt_chain(entry)?,
        Subject::Theory(entries) => {
            let mut selection = rules.engine(&rules.example, entries)?.selection;
            if selection.members.is_empty() {
                return Err(Error::new("none of these rules can run with these options"));
            } else if rules.settings.max_level.is_none() && selection.is_endless() {
                selection.members.retain(|member| member.level <= USUAL_LEVEL);
                max_level = Some(USUAL_LEVEL);
            }
            let engine =
                engines::build(rules.checker(), &rules.example, selection, &rules.settings);
            theory = Some(engine.selection.members.clone());
            experiments.on_theory(&engine)?
        }
    };
    let mut properties =
        Vec::from_iter(properties.into_iter().map(|own| Property::of(guide.board(), own)));
    if let Some(members) = theory {
        properties.push(stability::property(rules, &members, properties[0].answer)?);
    }
    Ok(Analysis { max_level, properties })
}

struct Experiments<'a> {
    rules: &'a Rules,
    /// Leads to the states that are tried.
    guide: &'a Engine<'a>,
    puzzles: &'a [Setup],
    options: &'a Options,
}

impl Experiments<'_> {
    /// Lends an experiment the other threads.
    fn threads(&self) -> Option<Arc<dyn Watch>> {
        let settings = self.rules.settings.without_options();
        settings.search_on(&Cores::new(settings.threads - 1)).watch
    }

    /// About so many of the states in which singles stick on the way to a solution.
    fn states(&self, puzzles: &[Setup], most: usize) -> Result<Vec<State>, Error> {
        let run = self.rules.settings.without_options().side_search();
        let along = |workspace: &mut Workspace, setup| {
            self.rules.go_on()?;
            study::hard_states(self.guide, workspace, setup, &run).map_err(self.rules.faulty())
        };
        let states: Result<Vec<Vec<State>>, _> =
            puzzles.par_iter().map_init(Workspace::default, along).collect();
        let states = states?.concat();
        Ok(states.iter().step_by(states.len() / most.max(1) + 1).cloned().collect())
    }

    fn on_chains(&self, chains: &dyn ChainType) -> Result<Vec<study::Property>, Error> {
        let (sample, puzzles) = (&self.options.sample, self.puzzles);
        let states = self.states(puzzles, (puzzles.len() * STATES_PER_HUNDRED).div_ceil(100))?;
        study::chain_properties(chains, &states, sample.seed, self.threads().as_ref())
            .map_err(self.rules.faulty())
    }

    fn on_defined_chain(&self, probes: &Probes) -> Result<Vec<study::Property>, Error> {
        let (rules, checker) = (self.rules, self.rules.checker());
        let engine = &engines::build(checker, &rules.example, probes.selection(), &rules.settings);
        self.on_chains(&DefinedChain { engine, probes, names: &Names::new(checker) })
    }

    fn on_zt_chain(&self, entry: &Entry) -> Result<Vec<study::Property>, Error> {
        let rules = self.rules;
        let settings =
            Settings { max_level: Some(study::LONGEST_JOINED), ..rules.settings.clone() };
        let engine = &rules.engine_with(&rules.example, std::slice::from_ref(entry), &settings)?;
        let inner = engine.inner(0).map_err(rules.faulty())?.expect("it is a zt-rule").engine;
        self.on_chains(&ZtChain { engine, inner, names: &Names::new(rules.checker()) })
    }

    fn on_theory(&self, engine: &Engine) -> Result<Vec<study::Property>, Error> {
        let (Options { orders, sample, .. }, settings) = (self.options, &self.rules.settings);
        let puzzles = self.puzzles;
        let counter = Counter::new(&*settings.observer, puzzles.len(), "puzzles");
        let for_each_puzzle = || {
            counter.add_one();
            settings.side_search()
        };
        let (orders, threads) = (*orders as usize, self.threads());
        let confluent = study::confluence(
            engine,
            puzzles,
            orders,
            sample.seed,
            &for_each_puzzle,
            threads.as_ref(),
        )
        .map_err(self.rules.faulty())?;

        let few = &puzzles[..puzzles.len().min(100)];
        let loaded = few.iter().map(|setup| engine.load(setup));
        let starts = loaded.filter_map(|(state, loaded)| loaded.is_ok().then_some(state));
        let states = [starts.take(10).collect(), self.states(few, STATES_PER_HUNDRED)?].concat();
        let prover = Prover { conflicts: 50_000, ..Prover::for_board(engine, None) };
        let symmetric =
            study::symmetry(&prover, &states, &settings.side_search(), threads.as_ref())
                .map_err(self.rules.faulty())?;
        Ok(vec![
            study::Property { name: "confluent", answer: confluent },
            study::Property { name: "symmetric", answer: symmetric },
        ])
    }
}
