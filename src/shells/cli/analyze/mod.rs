//! `sudolog analyze`

mod words;

use super::arguments::{Analyze, RuleOptions};
use super::{Context, Exit, Failure, Output, collection, load, rules, watch};
use rayon::prelude::*;
use serde_json::{Value, json};
use sudolog_engine::{Engine, Fault, Setup, Workspace};
use sudolog_language::board::{Mirror, State};
use sudolog_language::check::Checker;
use sudolog_language::logic::{ChainId, Entry, Listed, Selection};
use sudolog_prover::prove::Prover;
use sudolog_prover::study::{self, Answer, DefinedChain, Probes, Property, ZtChain};
use sudolog_prover::verify::Names;

/// For an unbounded theory. Braids of any length would solve nearly every puzzle, in any order.
const USUAL_LEVEL: u32 = 4;
/// How many real states a property is tried on, for each hundred puzzles.
const STATES_PER_HUNDRED: usize = 60;

enum Subject {
    Chain(ChainId, Mirror),
    Zt(Entry),
    Theory(Vec<Entry>),
}

pub(super) fn run(arguments: Analyze, output: &mut Output) -> Result<Exit, Failure> {
    let mut context = load(&arguments.rules.files, &Default::default())?;
    let subject = subject(&mut context, &arguments)?;
    let probes = match subject {
        Subject::Chain(chain, mirror) => Some(Probes::add(&mut context.program, chain, mirror)),
        _ => None,
    };
    let whips = [Entry::whole(context.library_name("W"))];
    let guide = rules::bounded_engine(&context, &whips, &RuleOptions::default(), USUAL_LEVEL)?;
    let laboratory = Laboratory { context: &context, guide: &guide, arguments: &arguments };
    let (properties, level) = super::pool(None)?.install(|| match (subject, probes) {
        (Subject::Theory(entries), _) => laboratory.theory(&entries),
        (Subject::Zt(entry), _) => Ok((laboratory.zt(entry)?, None)),
        (_, Some(Ok(probes))) => Ok((laboratory.chain(&probes)?, None)),
        (_, probes) => {
            let untested = || {
                Answer::Untested(
                    probes.as_ref().and_then(|probes| probes.as_ref().err()).unwrap_or(&""),
                )
            };
            Ok((
                Property::of_chains([
                    untested(),
                    Answer::ByConstruction(study::SEES_ONLY_BACK),
                    untested(),
                    untested(),
                ]),
                None,
            ))
        }
    })?;
    if output.is_json() {
        let properties: Vec<Value> =
            properties.iter().map(|property| words::json(guide.board(), property)).collect();
        output.line(json!({ "max_level": level, "properties": properties }))?;
    } else {
        level.into_iter().try_for_each(|level| {
            output.line(format_args!("with the rules up to level {level}; see --max-level"))
        })?;
        properties
            .iter()
            .try_for_each(|property| output.text(words::text(guide.board(), property)))?;
    }
    let is_refuted =
        properties.iter().any(|property| matches!(property.answer, Answer::Counterexample(_)));
    Ok(if is_refuted { Exit::Negative } else { Exit::Success })
}

/// A rule that calls one chain stands for that chain, as its mirror shows it.
fn subject(
    context: &mut Checker,
    Analyze { name, theory, .. }: &Analyze,
) -> Result<Subject, Failure> {
    if let Some(chain) = name.as_deref().and_then(|name| context.chain_named(name)) {
        return Ok(Subject::Chain(chain, Mirror::NONE));
    }
    let entries = rules::entries(context, "the list", name.as_deref().or(theory.as_deref()))?;
    let (Some(_), [entry @ Entry { listed: Listed::Rule(rule), .. }]) = (name, &entries[..]) else {
        return Ok(Subject::Theory(entries));
    };
    let rule = &context.program[*rule];
    Ok(match &rule.body.pattern.chains[..] {
        [call] => Subject::Chain(call.chain, rule.mirror),
        _ if rule.body.zt.is_some() && rule.fixed.is_empty() => {
            Subject::Zt(Entry::whole(entry.listed))
        }
        _ => Subject::Theory(entries),
    })
}

/// Lends an experiment the other cores.
fn threads() -> Option<std::sync::Arc<dyn sudolog_language::logic::Watch>> {
    watch::sharing(&RuleOptions::default(), &watch::Cores::new(watch::all_cores() - 1)).watch
}

struct Laboratory<'a> {
    context: &'a Context,
    /// Leads to the states that are tried.
    guide: &'a Engine<'a>,
    arguments: &'a Analyze,
}

impl Laboratory<'_> {
    fn faulty(&self) -> impl Fn(Fault) -> Failure {
        |fault| rules::faulty(self.guide, fault)
    }

    fn states(&self, puzzles: &[Setup], most: usize) -> Result<Vec<State>, Failure> {
        let options = watch::unattended(&RuleOptions::default());
        let along = |workspace: &mut Workspace, setup| {
            study::hard_states(self.guide, workspace, setup, &options)
        };
        let states: Vec<Vec<State>> = puzzles
            .par_iter()
            .map_init(Workspace::default, along)
            .collect::<Result<_, _>>()
            .map_err(self.faulty())?;
        let states = states.concat();
        Ok(states.iter().step_by(states.len() / most.max(1) + 1).cloned().collect())
    }

    fn of_chains(&self, chains: &dyn study::ChainType) -> Result<Vec<Property>, Failure> {
        let puzzles = collection::puzzles(self.guide, &self.arguments.puzzles, 100)?;
        let states = self.states(&puzzles, (puzzles.len() * STATES_PER_HUNDRED).div_ceil(100))?;
        study::chain_properties(chains, &states, self.arguments.puzzles.seed, threads().as_ref())
            .map_err(self.faulty())
    }

    fn chain(&self, probes: &Probes) -> Result<Vec<Property>, Failure> {
        let engine = &rules::engine_for(self.context, probes.selection(), &self.arguments.rules);
        self.of_chains(&DefinedChain { engine, probes, names: &Names::new(self.context) })
    }

    fn zt(&self, entry: Entry) -> Result<Vec<Property>, Failure> {
        let engine = &rules::bounded_engine(
            self.context,
            &[entry],
            &self.arguments.rules,
            study::LONGEST_JOINED,
        )?;
        let inner = engine.inner(0).map_err(self.faulty())?.expect("it is a zt-rule").engine;
        self.of_chains(&ZtChain { engine, inner, names: &Names::new(self.context) })
    }

    /// Also the level at which the theory was cut off, if it was.
    fn theory(&self, entries: &[Entry]) -> Result<(Vec<Property>, Option<u32>), Failure> {
        let Analyze { orders, puzzles: source, rules: options, .. } = self.arguments;
        let mut selection: Selection = rules::engine(self.context, entries, options)?.selection;
        if selection.members.is_empty() {
            return Err(Failure::Message(
                "none of these rules can run with these options".to_owned(),
            ));
        }
        let level = (options.max_level.is_none() && selection.is_endless()).then_some(USUAL_LEVEL);
        selection.members.retain(|member| level.is_none_or(|level| member.level <= level));
        let engine = &rules::engine_for(self.context, selection, options);
        let puzzles = collection::puzzles(engine, source, 1_000)?;
        let progress = collection::progress(puzzles.len(), "puzzles");
        let for_each_puzzle = || {
            progress.inc(1);
            watch::unattended(options)
        };
        let confluent = study::confluence(
            engine,
            &puzzles,
            *orders as usize,
            source.seed,
            &for_each_puzzle,
            threads().as_ref(),
        )
        .map_err(self.faulty())?;
        let few = &puzzles[..puzzles.len().min(100)];
        let starts = few
            .iter()
            .map(|setup| engine.load(setup))
            .filter_map(|(state, loaded)| loaded.is_ok().then_some(state))
            .take(10);
        let states = [starts.collect(), self.states(few, STATES_PER_HUNDRED)?].concat();
        let prover = Prover { conflicts: 50_000, ..Prover::for_board(engine, None) };
        let symmetric =
            study::symmetry(&prover, &states, &watch::unattended(options), threads().as_ref())
                .map_err(self.faulty())?;
        Ok((
            vec![
                Property { name: "confluent", answer: confluent },
                Property { name: "symmetric", answer: symmetric },
            ],
            level,
        ))
    }
}
