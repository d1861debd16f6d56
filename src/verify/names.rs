//! The names of rules, and those that other solvers and Berthier's first book use for them.

use crate::board::{Family, Place};
use crate::check::Checker;
use crate::logic::{Entry, Interval, Listed, MAX_LEVEL, Member, Program};
use std::collections::HashMap;

const SPACES: [Family; 4] = [Family::Rc, Family::Rn, Family::Cn, Family::Bn];

pub struct Names {
    listed: HashMap<String, Listed>,
    /// The library's, whatever the loaded files define.
    pub(super) singles: Listed,
}

/// What a step's name stands for.
pub struct Named {
    pub members: Vec<Member>,
    /// For a typed chain that has no rule of its own: the space that it stays in.
    pub space: Option<Family>,
}

/// Turns `row r4 interaction-with-block b5` into today's form; the conclusion gives the number.
pub fn modernised(text: &str, conclusion: Place) -> String {
    let number = format!("n{}", conclusion.number.ilog2() + 1);
    match text.trim_end_matches(':').split_whitespace().collect::<Vec<_>>()[..] {
        [line, base, "interaction-with-block", cover] => {
            format!("claiming-in-a-{line}: {base}{number}{{{cover}}}")
        }
        ["block", base, kind, cover] if let Some(line) = kind.strip_prefix("interaction-with-") => {
            format!("pointing-in-a-{line}: {base}{number}{{{cover}}}")
        }
        _ => text.to_owned(),
    }
}

/// A name as the library spells it, and the length that it holds, as in `hxyt-rn4-chain`.
fn respelt(name: &str) -> (String, Option<i64>) {
    let name = name.to_lowercase().replace("biv-chain", "bivalue-chain").replace("special-", "");
    let stem = name.strip_suffix("-chain").unwrap_or_default();
    let kind = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    match (stem[kind.len()..].parse().ok(), kind.split_once('-')) {
        (None, _) => (name.clone(), None),
        (length, Some((kind, space))) => (format!("{kind}-chain-{space}"), length),
        (length, None) => (format!("{kind}-chain"), length),
    }
}

impl Names {
    pub fn new(checker: &Checker) -> Names {
        let named = |listed| (checker.program.listed_name(listed).text.clone(), listed);
        Names {
            listed: checker.visible().into_iter().map(named).collect(),
            singles: checker.library_name("singles"),
        }
    }

    fn find(&self, name: &str) -> Option<(Listed, Option<i64>, Option<Family>)> {
        let (usual, length) = respelt(name);
        let typed = |space: Family| {
            let untyped = usual.strip_suffix(space.name())?.strip_suffix('-')?;
            Some((*self.listed.get(untyped)?, length, Some(space)))
        };
        let own = self.listed.get(name).map(|&listed| (listed, None, None));
        own.or_else(|| Some((*self.listed.get(&usual)?, length, None)))
            .or_else(|| SPACES.into_iter().find_map(typed))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn resolve(&self, program: &Program, name: &str, indices: &[i64]) -> Result<Named, String> {
        let Some((listed, length, space)) = self.find(name) else {
            let near =
                self.listed.keys().filter(|known| strsim::levenshtein(known, name) <= 2).min();
            let help = near.map_or("its file goes after --rules".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            return Err(format!("no rule is named `{name}`; {help}"));
        };
        let indices: Vec<i64> = indices.iter().copied().chain(length).collect();
        // A braid made from a trial may be longer than any that the solver looks for.
        let interval =
            |&index: &i64| Interval { low: index.min(MAX_LEVEL), high: index.min(MAX_LEVEL) };
        let entry =
            Entry { intervals: indices.iter().map(interval).collect(), ..Entry::whole(listed) };
        let mut members = Vec::new();
        for (rule, intervals) in program.listed_rules(&[entry]) {
            members.extend(
                program
                    .members_of(rule, &intervals, MAX_LEVEL as u32)
                    .map_err(|error| error.message)?,
            );
        }
        for member in &mut members {
            member.indices.iter_mut().zip(&indices).for_each(|(own, written)| *own = *written);
        }
        if members.is_empty() {
            return Err(format!("`{name}` has no instance with the indices {indices:?}"));
        }
        Ok(Named { members, space })
    }
}
