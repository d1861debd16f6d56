//! Finds the step of a path that uses a wanted rule, and writes a test of it.

use super::{Options, Puzzle};
use crate::api::calls::solve::film;
use crate::api::report::{outcome, test_text::test_text};
use crate::{Error, Rules, Step};
use sudolog_engine::{Engine, Found, Setup, Workspace, solve};
use sudolog_formats::notation::{conclusion, grid};
use sudolog_language::board::State;
use sudolog_language::logic::{Entry, Ground, Member};

pub struct Needs<'r> {
    rules: &'r Rules,
    options: &'r Options,
    pub wanted: Vec<Member>,
}

impl<'r> Needs<'r> {
    pub fn new(rules: &'r Rules, needed: &[Entry], options: &'r Options) -> Result<Self, Error> {
        let mut selection = rules.select(&rules.example, needed, &rules.settings)?;
        selection.fit(rules.program(), &rules.example);
        let wanted = selection.members;
        Ok(Needs { rules, options, wanted })
    }

    pub fn is_wanted(&self, member: &Member) -> bool {
        self.wanted.iter().any(|wanted| self.rules.program().is_same(wanted, member))
    }

    /// Whether the step is by a needed rule, or rests on a needed lemma.
    fn uses_wanted(&self, engine: &Engine, step: &Found) -> bool {
        let is_lemma = |member: &Member| engine.program[member.rule].body.is_lemma();
        self.is_wanted(engine.member(step.member))
            || self.wanted.iter().any(is_lemma)
                && lemmas_of(engine, step).iter().any(|own| self.is_wanted(own))
    }

    /// For a theory, with the needed rules in front if it lacks them.
    pub fn engine(&self, needed: &[Entry], theory: &[Entry]) -> Result<Engine<'r>, Error> {
        let rules = self.rules;
        let engine = rules.engine(&rules.example, theory)?;
        let Some(needs) = self.options.wanted() else { return Ok(engine) };
        // A lemma does nothing without a rule, nor the rule without it, so each sort must be there.
        let is_lemma = |member: &Member| engine.program[member.rule].body.is_lemma();
        let is_listed = |wanted: &Member| {
            let mut listed = engine.selection.members.iter();
            listed.any(|own| is_lemma(own) == is_lemma(wanted) && self.is_wanted(own))
        };
        if !self.wanted.is_empty() && self.wanted.iter().all(is_listed) {
            return Ok(engine);
        } else if self.wanted.is_empty() {
            return Err(Error::new(format!("no rule of `{needs}` can run with these options")));
        }
        if engine.selection.scale.is_some() {
            return Err(Error::new(format!("the scale has no line for `{needs}`")));
        }
        let engine = rules.engine(&rules.example, &[needed, theory].concat())?;
        let listed =
            Vec::from_iter(theory.iter().map(|own| &*rules.program().listed_name(own.listed).text));
        let listed = rules.theory.as_ref().map_or(listed[listed.len() - 1], |theory| &theory.text);
        rules.warn(&format!("the paths are those of --theory '{needs},{listed}'"));
        Ok(engine)
    }

    pub fn require_user_of_lemmas(&self, engine: &Engine) -> Result<(), Error> {
        let body = |member: &Member| &engine.program[member.rule].body;
        let has_user = engine.selection.members.iter().any(|own| !body(own).lemmas.is_empty());
        if has_user || self.wanted.is_empty() || !self.wanted.iter().all(|own| body(own).is_lemma())
        {
            return Ok(());
        }
        Err(Error::new(
            "a lemma makes no step by itself; list a rule that uses it, such as `or-whip`",
        ))
    }

    /// What a puzzle's path tells of the needed rules. `None` if it does without them.
    pub fn examine(
        &self,
        engine: &Engine,
        workspace: &mut Workspace,
        setup: &Setup,
        serial: u64,
    ) -> Result<Option<Puzzle>, Error> {
        if self.options.wanted().is_none() {
            return Ok(Some(Puzzle::default()));
        }
        let run = self.rules.settings.side_search();
        let outcome = &solve::solve(engine, workspace, setup, &run).map_err(self.rules.faulty())?;
        for (steps_before, step) in outcome.steps.iter().enumerate() {
            if let solve::Step::Rule(found) = step
                && self.uses_wanted(engine, found)
            {
                let mut state = engine.load(setup).0;
                for earlier in &outcome.steps[..steps_before] {
                    let applied = engine.apply(&mut state, &earlier.conclusions());
                    applied.expect("only a path's last step can fail");
                }
                let test = || test(engine, &state, found, serial);
                let film = || film(engine, setup, outcome, &outcome::message(engine, outcome));
                return Ok(Some(Puzzle {
                    step: Some(Step::of_instance(engine, &state, found)),
                    test: self.options.as_test.then(test),
                    steps_before,
                    film: self.options.film.then(film),
                    ..Puzzle::default()
                }));
            }
        }
        Ok(None)
    }
}

/// The lemmas that a step rests on, each once.
fn lemmas_of(engine: &Engine, step: &Found) -> Vec<Member> {
    let mut lemmas = Vec::new();
    for ground in engine.grounds(step).unwrap_or_default() {
        if let Ground::Instance(instance) = ground
            && !lemmas.contains(&instance.member)
        {
            lemmas.push(instance.member);
        }
    }
    lemmas
}

/// A test that expects one step of a path, in the state before it.
fn test(engine: &Engine, state: &State, step: &Found, serial: u64) -> String {
    let name = engine.program.member_name(engine.member(step.member));
    let text = |(asserts, label)| conclusion(engine.board(), asserts, label);
    let conclusions: Vec<String> = step.instance.conclusions.iter().map(text).collect();
    let title = if serial == 1 { name.clone() } else { format!("{name}, example {serial}") };
    let lemmas = lemmas_of(engine, step).into_iter().map(|own| engine.program.member_name(&own));
    let list: Vec<String> = lemmas.chain([name]).collect();
    let expectation = format!("{} => {}", list.join(", "), conclusions.join(", "));
    let kind = Some(&*engine.board().layout.kind).filter(|&kind| kind != "sudoku");
    test_text(&title, kind, &grid::pencil_marks(engine.board(), state), &expectation)
}
