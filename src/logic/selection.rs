//! From a list of rules and theories to the rules it holds, one per index, simplest first.

use super::{Interval, Program, RuleId, TheoryId, for_each_index_tuple};
use crate::syntax::ast::Name;
use crate::syntax::{Code, Diagnostic, Span};
use std::collections::HashSet;
use std::sync::Arc;

/// The highest level, and the value at which an unbounded index stops.
pub const MAX_LEVEL: i64 = 64;
const MAX_MEMBERS_PER_RULE: usize = 10_000;
const MAX_TUPLES_PER_RULE: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Listed {
    Rule(RuleId),
    Theory(TheoryId),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub listed: Listed,
    /// Bounds on the first indices of the rule, or of every rule of the theory.
    pub intervals: Vec<Interval>,
    pub span: Span,
}

impl Entry {
    pub fn whole(listed: Listed) -> Entry {
        Entry { listed, intervals: Vec::new(), span: Span::default() }
    }
}

/// A rule with a value for each of its indices.
#[derive(Clone, Debug)]
pub struct Member {
    pub rule: RuleId,
    pub indices: Vec<i64>,
    pub level: u32,
}

#[derive(Clone, Default)]
pub struct Selection {
    /// By level, and within a level as listed.
    pub members: Vec<Member>,
    /// Whether the order of application is declared not to matter.
    pub confluent: bool,
    pub assumes_unique: bool,
}

impl Program {
    pub fn select(
        &self,
        entries: &[Entry],
        max_level: u32,
        assume_unique: bool,
    ) -> Result<Selection, Box<Diagnostic>> {
        let mut members = Vec::new();
        let mut seen = HashSet::new();
        for (id, intervals) in self.listed_rules(entries) {
            let rule = &self[id];
            if rule.body.assumes_unique && !assume_unique || rule.body.keeps_one && assume_unique {
                continue;
            }
            let fresh = |member: &Member| {
                seen.insert((Arc::as_ptr(&rule.body), rule.mirror, member.indices.clone()))
            };
            members.extend(self.members_of(id, &intervals, max_level)?.into_iter().filter(fresh));
        }
        members.sort_by_key(|member| member.level);
        let confluent = match entries {
            [Entry { listed: Listed::Theory(theory), intervals, .. }] => {
                self[*theory].confluent && intervals.iter().all(|interval| interval.low <= 1)
            }
            _ => false,
        };
        Ok(Selection { members, confluent, assumes_unique: assume_unique })
    }

    /// The rules that the entries list, directly or through theories, in order.
    pub fn listed_rules(&self, entries: &[Entry]) -> Vec<(RuleId, Vec<Interval>)> {
        let mut pending: Vec<_> =
            entries.iter().rev().map(|entry| (entry.listed, entry.intervals.clone())).collect();
        let mut seen = HashSet::new();
        let mut rules = Vec::new();
        while let Some((listed, intervals)) = pending.pop() {
            if !seen.insert((listed, intervals.clone())) {
                continue;
            }
            match listed {
                Listed::Rule(rule) => rules.push((rule, intervals)),
                Listed::Theory(theory) => {
                    let inner = self[theory].entries.iter().rev();
                    pending.extend(
                        inner.map(|entry| (entry.listed, meet(&intervals, &entry.intervals))),
                    );
                }
            }
        }
        rules
    }

    pub fn members_of(
        &self,
        id: RuleId,
        intervals: &[Interval],
        max_level: u32,
    ) -> Result<Vec<Member>, Box<Diagnostic>> {
        let rule = &self[id];
        let mut members = Vec::new();
        let mut tuples = 0;
        for_each_index_tuple(&rule.body.indices, &mut |indices| {
            let level = rule.level.evaluate(&|variable| indices[variable.0]).max(0);
            let listed =
                indices.iter().zip(intervals).all(|(index, i)| (i.low..=i.high).contains(index));
            if listed
                && level <= max_level.into()
                && (rule.fixed.is_empty() || rule.fixed == indices)
            {
                members.push(Member { rule: id, indices: indices.to_vec(), level: level as u32 });
            }
            tuples += 1;
            tuples <= MAX_TUPLES_PER_RULE && members.len() <= MAX_MEMBERS_PER_RULE
        });
        if tuples > MAX_TUPLES_PER_RULE || members.len() > MAX_MEMBERS_PER_RULE {
            let message =
                format!("`{}` has more than {MAX_MEMBERS_PER_RULE} instances", rule.name.text);
            let diagnostic = Diagnostic::new(Code::TooLarge, rule.name.span, message);
            return Err(Box::new(diagnostic.help("give its indices upper bounds")));
        }
        Ok(members)
    }

    /// Whether two members are one rule, perhaps under two names.
    pub fn is_same(&self, a: &Member, b: &Member) -> bool {
        let (first, second) = (&self[a.rule], &self[b.rule]);
        Arc::ptr_eq(&first.body, &second.body)
            && first.mirror == second.mirror
            && a.indices == b.indices
    }

    pub fn listed_name(&self, listed: Listed) -> &Name {
        match listed {
            Listed::Rule(rule) => &self[rule].name,
            Listed::Theory(theory) => &self[theory].name,
        }
    }

    /// As steps are labelled: `whip[3]`.
    pub fn member_name(&self, member: &Member) -> String {
        let rule = &self[member.rule];
        if member.indices.is_empty() || !rule.fixed.is_empty() {
            return rule.name.text.clone();
        }
        let indices: Vec<String> = member.indices.iter().map(i64::to_string).collect();
        format!("{}[{}]", rule.name.text, indices.join(","))
    }
}

fn meet(a: &[Interval], b: &[Interval]) -> Vec<Interval> {
    let at = |intervals: &[Interval], index| *intervals.get(index).unwrap_or(&Interval::ANY);
    let both = |index| {
        let (a, b) = (at(a, index), at(b, index));
        Interval { low: a.low.max(b.low), high: a.high.min(b.high) }
    };
    (0..a.len().max(b.len())).map(both).collect()
}
