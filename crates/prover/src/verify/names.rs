//! The names of rules, and those that other solvers and Berthier's first book use for them.

use std::collections::HashMap;
use sudolog_language::board::Family;
use sudolog_language::check::Checker;
use sudolog_language::logic::{Entry, Interval, Listed, MAX_LEVEL, Member, Program};

const SPACES: [Family; 4] = [Family::Rc, Family::Rn, Family::Cn, Family::Bn];
/// No name has more words than `naked and hidden singles in a row`.
const MAX_WORDS: usize = 8;
/// What `solve --as-braids` makes of a trial. It is no rule: each of its links is checked.
const TRIAL_BRAID: &str = "zt-braid";

/// Other spellings of whole words in a name, each with the library's. They apply in order.
const SPELLINGS: [(&str, &str); 27] = [
    ("biv", "bivalue"),
    ("gwhip", "g-whip"),
    ("gbraid", "g-braid"),
    ("t-chain", "t-whip"),
    ("nrczt-whip", "whip"),
    ("nrczt-braid", "braid"),
    ("nrczt-lr-lasso", "lr-lasso"),
    ("nrczt-rl-lasso", "rl-lasso"),
    ("special", ""),
    ("finned-sashimi", "finned"),
    ("sashimi", "finned"),
    ("xwing", "x-wing"),
    ("pair", "pairs"),
    ("triple", "triplets"),
    ("triples", "triplets"),
    ("triplet", "triplets"),
    ("quad", "quads"),
    ("quadruplets", "quads"),
    ("super-hidden-pairs", "x-wing"),
    ("super-hidden-triplets", "swordfish"),
    ("super-hidden-quads", "jellyfish"),
    ("naked-and-hidden-singles", "singles"),
    ("naked-singles", "naked-single"),
    ("hidden-singles", "hidden-single"),
    ("in-row", "in-a-row"),
    ("in-column", "in-a-column"),
    ("in-block", "in-a-block"),
];

pub struct Names {
    listed: HashMap<String, Listed>,
    /// The library's theory `singles`, even if a loaded file defines another of that name.
    pub(super) singles: Listed,
}

/// What a step's name stands for.
pub struct Named {
    pub members: Vec<Member>,
    /// For a typed chain that has no rule of its own: the space that it stays in.
    pub space: Option<Family>,
}

/// The start of a step, as in `whip[3]`, and what follows it.
pub struct Heading<'t> {
    pub name: String,
    pub indices: Vec<i64>,
    pub rest: &'t str,
}

/// What a written name says.
struct Lookup {
    listed: Listed,
    /// A length that is part of the name, as in `hxyt-rn4-chain`.
    length: Option<i64>,
    space: Option<Family>,
}

struct Respelt {
    name: String,
    length: Option<i64>,
}

/// A name as the library spells it, with any length taken out of it.
fn respelt(name: &str) -> Respelt {
    let name = name.to_lowercase().replace('_', "-");
    let mut words: Vec<&str> = name.split('-').collect();
    let mut length = None;
    if let [stem @ .., "chain" | "lasso" | "whip" | "braid"] = &mut words[..] {
        for word in stem {
            let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
            // The digits of `g2-whip` and `OR2-whip` are no length.
            if letters.len() < word.len() && !["g", "or"].contains(&letters) {
                length = word[letters.len()..].parse().ok();
                *word = letters;
            }
        }
    }
    if let [_, space, "chain"] = words[..]
        && SPACES.iter().any(|own| own.name() == space)
    {
        words.swap(1, 2);
    }
    let mut name = format!("-{}-", words.join("-"));
    for (other, own) in SPELLINGS {
        name = name.replace(&format!("-{other}-"), &format!("-{own}-")).replace("--", "-");
    }
    Respelt { name: name.trim_matches('-').to_owned(), length }
}

/// Reads the `[3]` or `[1,2]` with which a text may begin.
fn split_indices(text: &str) -> Option<(Vec<i64>, &str)> {
    let (list, rest) = text.trim_start().strip_prefix('[')?.split_once(']')?;
    let indices = list.split(',').map(|index| index.trim().parse().ok()).collect::<Option<_>>()?;
    Some((indices, rest))
}

impl Names {
    pub fn new(checker: &Checker) -> Names {
        let named = |listed| (checker.program.listed_name(listed).text.clone(), listed);
        Names {
            listed: checker.visible().into_iter().map(named).collect(),
            singles: checker.library_name("singles"),
        }
    }

    /// Tries the name as written, then as the library spells it, then without a suffix such as
    /// `-rn`.
    fn find(&self, name: &str) -> Option<Lookup> {
        if let Some(&listed) = self.listed.get(name) {
            return Some(Lookup { listed, length: None, space: None });
        }
        let Respelt { name, length } = respelt(name);
        if let Some(&listed) = self.listed.get(&name) {
            return Some(Lookup { listed, length, space: None });
        }
        SPACES.into_iter().find_map(|space| {
            let untyped = name.strip_suffix(space.name())?.strip_suffix('-')?;
            Some(Lookup { listed: *self.listed.get(untyped)?, length, space: Some(space) })
        })
    }

    /// Whether a step of this name is a braid made from a trial.
    pub fn is_trial_braid(&self, name: &str) -> bool {
        name == TRIAL_BRAID && self.find(name).is_none()
    }

    /// The rule with which a text begins; else the name that it gives, which no rule has.
    /// A name may be several words, as in `Hidden Single`.
    pub fn heading<'t>(&self, text: &'t str) -> Result<Heading<'t>, String> {
        let in_words = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
        let words = &text[..text.find(|c| !in_words(c)).unwrap_or(text.len())];
        let mut ends: Vec<usize> = words.match_indices(' ').map(|(at, _)| at).collect();
        ends.push(words.len());
        ends.truncate(MAX_WORDS);
        // Plain words before a colon or an index are all the name.
        let is_whole = text[words.len()..].starts_with([':', '['])
            && !words[ends[0]..].contains(char::is_numeric);
        if is_whole {
            ends = vec![words.len()];
        }
        let name = |end: usize| text[..end].split_whitespace().collect::<Vec<_>>().join("-");
        for &end in ends.iter().rev() {
            let name = name(end);
            if self.find(&name).is_some() || name == TRIAL_BRAID {
                let rest = &text[end..];
                let (indices, rest) = split_indices(rest).unwrap_or((Vec::new(), rest));
                return Ok(Heading { name, indices, rest });
            }
        }
        Err(name(ends[0]))
    }

    /// Why a step cannot have this name.
    pub fn unknown(&self, name: &str) -> String {
        let usual = name.to_lowercase();
        if ["trial", "guess", "free-choice"].contains(&&*usual) {
            return super::not_a_rule(&usual);
        } else if !name.starts_with(char::is_alphabetic) {
            return "this step does not begin with the name of a rule".to_owned();
        }
        // A short name is near to too many others.
        let reach = (name.len() / 4).min(2);
        let near = self.listed.keys().filter(|known| {
            usual.len() < 4 * known.len() && strsim::levenshtein(known, &usual) <= reach
        });

        match near.min() {
            Some(near) => format!("no rule is named `{name}`; did you mean `{near}`?"),
            None => format!("no rule is named `{name}`; a file that has it goes after --rules"),
        }
    }

    pub fn resolve(&self, program: &Program, name: &str, indices: &[i64]) -> Result<Named, String> {
        let Lookup { listed, length, space } = self.find(name).ok_or_else(|| self.unknown(name))?;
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
