//! Loads drafts as any rule file is loaded, so that they can be run and proved.

use super::file::Draft;
use crate::api::input::RuleFiles;
use crate::api::load::{Settings, engines};
use crate::{Error, Input, Rules, Verdict, prove};
use std::path::Path;
use sudolog_engine::{Engine, Workspace};
use sudolog_language::logic::{Entry, Fuel, Listed, RuleId};

/// No file of the user's is likely to have this name.
const FILE: &str = "<the invention>";
/// In thousands of conflicts. It is well below that of `prove`, so that the user's own proof is quick.
const PROOF_BUDGET: u32 = 100;

pub struct Trial {
    pub rules: Rules,
    /// With their lemmas and mirrors.
    own: Vec<RuleId>,
}

impl Trial {
    /// Fails only if a draft is worded wrongly.
    pub fn new(rules: &Rules, drafts: &[Draft]) -> Result<Trial, Error> {
        let files =
            [&[Input::new(FILE, rules.file_text("", drafts, None)?)], rules.files()].concat();
        let mut rules = rules.clone();
        rules.settings = rules.settings.for_side_work();
        let checker = rules.checker_mut();
        checker.load(Path::new(FILE), &RuleFiles::new(&files, false)).map_err(Error::new)?;
        if checker.has_errors() {
            return Err(Error::of(&checker.program.sources, checker.diagnostics.clone()));
        }
        Ok(Trial { own: checker.loaded_rules_of(1), rules })
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.own.iter().map(|&id| Entry::whole(Listed::Rule(id))).collect()
    }

    /// For these rules alone, at any level.
    pub fn engine(&self) -> Result<Engine<'_>, Error> {
        let settings = Settings { max_level: None, ..self.rules.settings.clone() };
        self.rules.engine_with(&self.rules.example, &self.entries(), &settings)
    }

    /// For a theory of the original rules, and these after it.
    pub fn engine_beside(&self, theory: &[Entry]) -> Result<Engine<'_>, Error> {
        let rules = &self.rules;
        let mut selection = rules.select(&rules.example, theory, &rules.settings)?;
        selection.members.extend(self.engine()?.selection.members);
        selection.members.sort_by_key(|member| member.level);
        (selection.confluent, selection.scale) = (false, None);
        Ok(engines::build(rules.checker(), &rules.example, selection, &rules.settings))
    }

    /// Whether all its instances in its example can be listed with so much work, and one draws its
    /// conclusion.
    pub fn fires(&self, draft: &Draft, turns: u64) -> Result<bool, Error> {
        let fuel = Fuel::watched(turns, self.rules.settings.watch());
        let all = self
            .engine()?
            .matches(&draft.state, &fuel, &mut Workspace::default())
            .map_err(self.rules.faulty())?;
        let mut conclusions = all.found.iter().flat_map(|own| own.instance.conclusions.iter());
        Ok(all.limit.is_none() && conclusions.any(|own| own == draft.wording.conclusion))
    }

    /// The scope of the last rule, if all are proved.
    pub fn proof(&self) -> Result<Option<String>, Error> {
        let options = prove::Options { budget: PROOF_BUDGET, ..Default::default() };
        let mut proofs = self.rules.prove_listed(&self.entries(), &options)?.rules;
        let is_proved = proofs.len() == self.own.len()
            && proofs.iter().all(|own| own.verdict == Verdict::Proved && own.complete);
        Ok(proofs.pop().filter(|_| is_proved).and_then(|own| own.scope))
    }
}
