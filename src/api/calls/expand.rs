//! Writes rules as plain first-order logic.

use crate::api::run::with_deep_stack;
use crate::{Error, MAX_LEVEL, Rules};
use serde::Serialize;
use std::collections::HashSet;
use sudolog_language::expand::expand;
use sudolog_language::logic::Member;

/// Of a rule that goes on for ever, so many instances are written unless its indices are bounded.
const INSTANCES_SHOWN: usize = 3;

/// Some rules in plain logic. It displays as a rule file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Expansions {
    /// One for each value of a rule's indices.
    pub rules: Vec<Expansion>,
}

/// One rule in plain logic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Expansion {
    /// With its indices.
    pub rule: String,
    /// A rule that says the same without predicates, chains, sets or mirrors.
    pub text: String,
}

impl Rules {
    /// Expands the theory if one was named, else the own rules.
    pub fn expand(&self) -> Result<Expansions, Error> {
        with_deep_stack(|| {
            let program = self.program();
            let (mut rules, mut names_taken) = (Vec::new(), HashSet::new());
            for (rule, intervals) in program.listed_rules(&self.subject()) {
                let mut members =
                    program.members_of(rule, &intervals, MAX_LEVEL).map_err(self.faulty())?;
                members.sort_by_key(|member| member.level);
                let shown = if is_endless(&members) { INSTANCES_SHOWN } else { members.len() };
                for member in &members[..shown] {
                    let text = expand(program, member, &mut names_taken).map_err(self.faulty())?;
                    rules.push(Expansion { rule: program.member_name(member), text });
                }
                if let (Some(next), Some(last)) = (members.get(shown), rules.last_mut()) {
                    let next = program.member_name(next);
                    last.text +=
                        &format!("\n// And so on. Ask for one by name, such as `{next}`.\n");
                }
            }
            Ok(Expansions { rules })
        })
    }
}

fn is_endless(members: &[Member]) -> bool {
    let is_at_top =
        |last: &Member| last.level >= MAX_LEVEL - 1 || last.indices.contains(&MAX_LEVEL.into());
    members.len() > INSTANCES_SHOWN && members.last().is_some_and(is_at_top)
}

impl std::fmt::Display for Expansions {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let texts: Vec<&str> = self.rules.iter().map(|rule| &*rule.text).collect();
        f.write_str(&texts.join("\n"))
    }
}
