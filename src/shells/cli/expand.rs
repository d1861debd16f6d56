//! `sudolog expand`

use super::arguments::Expand;
use super::{Exit, Failure, Output, load, rules};
use serde_json::json;
use std::collections::HashSet;
use std::path::Path;
use sudolog_language::expand::expand;
use sudolog_language::logic::MAX_LEVEL;

/// Of a rule that goes on for ever, so many instances are printed unless its indices are bounded.
const INSTANCES_SHOWN: usize = 3;

pub(super) fn run(Expand { file, rule }: Expand, output: &mut Output) -> Result<Exit, Failure> {
    let is_library_rule = rule.is_none()
        && !Path::new(&file).exists()
        && !file.ends_with(".rules")
        && !file.contains('/');
    let (files, list) =
        if is_library_rule { (Vec::new(), Some(file)) } else { (vec![file.into()], rule) };
    let mut checker = load(&files, &Default::default())?;
    let entries = match list {
        Some(list) => rules::entries(&mut checker, "the rule", Some(&list))?,
        None => rules::loaded(&checker),
    };
    let program = &checker.program;
    let failure = |diagnostic: Box<_>| Failure::of(&program.sources, &[*diagnostic]);
    let (mut expansions, mut names) = (Vec::new(), HashSet::new());
    for (rule, intervals) in program.listed_rules(&entries) {
        let mut members =
            program.members_of(rule, &intervals, MAX_LEVEL as u32).map_err(failure)?;
        members.sort_by_key(|member| member.level);
        let is_endless = members.len() > INSTANCES_SHOWN
            && members.last().is_some_and(|last| {
                i64::from(last.level) >= MAX_LEVEL - 1 || last.indices.contains(&MAX_LEVEL)
            });
        let shown = if is_endless { INSTANCES_SHOWN } else { members.len() };
        for (position, member) in members[..shown].iter().enumerate() {
            let mut text = expand(program, member, &mut names).map_err(failure)?;
            if is_endless && position + 1 == shown {
                text += &format!(
                    "\n// And so on. Ask for one by name, such as `{}`.\n",
                    program.member_name(&members[shown])
                );
            }
            expansions.push((program.member_name(member), text));
        }
    }
    if output.is_json() {
        let rules: Vec<_> =
            expansions.iter().map(|(rule, text)| json!({ "rule": rule, "text": text })).collect();
        output.line(json!({ "rules": rules }))?;
    } else {
        output.text(expansions.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(Exit::Success)
}
