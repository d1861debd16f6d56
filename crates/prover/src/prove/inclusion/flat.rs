//! Brings rules into a *flat* form: no chain, mirror or target, and one action.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use sudolog_language::board::Mark;
use sudolog_language::check::{Checker, Files};
use sudolog_language::expand::expand;
use sudolog_language::logic::{
    Action, Binder, Collection, Formula, FormulaKind, Member, Pattern, Program, Quantifier, Range,
    Rule, RuleBody, RuleId, Target,
};

/// A longer expansion would be too slow to match.
const MAX_BYTES: usize = 60_000;

/// Some members, each with the flat rules that together conclude the same.
pub struct Flattened {
    pub members: Vec<Member>,
    /// `None` for a member that has no flat form.
    pub(super) flat: Vec<Option<Vec<Member>>>,
    /// The same rules, without the variables of their `exists`. Those would only multiply the hints.
    pub(super) for_hints: Vec<Member>,
}

struct Text(String);

impl Files for Text {
    fn read(&self, path: &Path) -> Result<(PathBuf, String), String> {
        Ok((path.to_owned(), self.0.clone()))
    }
}

impl Flattened {
    /// Adds the flat rules to the checker, where their names may hide others.
    pub fn add(checker: &mut Checker, members: &[Member]) -> Flattened {
        let both = Vec::from_iter(members.iter().map(|member| flattened(checker, member)));
        let hoisted = |all: &Vec<[Member; 2]>| all.iter().map(|[own, _]| own.clone()).collect();
        Flattened {
            members: members.to_vec(),
            flat: both.iter().map(|own| own.as_ref().map(hoisted)).collect(),
            for_hints: both.into_iter().flatten().flatten().map(|[_, own]| own).collect(),
        }
    }

    pub fn first_without_flat_form(&self) -> Option<&Member> {
        self.members.iter().zip(&self.flat).find(|own| own.1.is_none()).map(|own| own.0)
    }

    /// Adds, for each flat rule, one that asks only for what stays true of its condition while
    /// candidates go and values come.
    pub fn lasting(&self, program: &mut Program) -> Flattened {
        let mut weakened = |member: &Member| {
            let (rule, Target { actions, .. }) =
                (program[member.rule].clone(), &program[member.rule].body.targets[0]);
            let Pattern { binders, conjuncts, .. } = &rule.body.pattern;
            let conjuncts = conjuncts.iter().map(|own| lasting(own, true)).collect();
            let (pattern, action) = (
                Pattern { binders: binders.clone(), chains: Vec::new(), conjuncts },
                actions[0].clone(),
            );
            binders.iter().all(is_fixed).then(|| add_rule(program, &rule, pattern, action))
        };
        let flat =
            self.flat.iter().map(|own| own.as_ref()?.iter().map(&mut weakened).collect()).collect();
        Flattened { members: self.members.clone(), flat, for_hints: Vec::new() }
    }
}

/// Each flat rule with the variables of its `exists`, and without.
fn flattened(checker: &mut Checker, member: &Member) -> Option<Vec<[Member; 2]>> {
    let body = &checker.program[member.rule].body;
    if body.is_lemma() {
        return Some(Vec::new());
    } else if body.has_grounds {
        return None;
    }
    let text = expand(&checker.program, member, &mut HashSet::new())
        .ok()
        .filter(|own| own.len() <= MAX_BYTES)?;
    let first = checker.program.rules.len();
    let name = format!("{} as rule {first}", checker.program.member_name(member));
    checker.load(Path::new(&name), &Text(text)).ok().filter(|()| !checker.has_errors())?;
    let mut flat = Vec::new();
    for id in (first..checker.program.rules.len()).map(RuleId) {
        let rule = checker.program[id].clone();
        for Target { pattern: own, actions, .. } in &rule.body.targets {
            let (mut hoisted, mut plain) = (Pattern::default(), Pattern::default());
            for Pattern { binders, conjuncts, .. } in [&rule.body.pattern, own] {
                [&mut hoisted, &mut plain]
                    .into_iter()
                    .for_each(|own| own.binders.extend_from_slice(binders));
                conjuncts.iter().for_each(|conjunct| hoist(conjunct, &mut hoisted));
                plain.conjuncts.extend_from_slice(conjuncts);
            }
            let with = |action: &Action| {
                [&hoisted, &plain]
                    .map(|own| add_rule(&mut checker.program, &rule, own.clone(), action.clone()))
            };
            flat.extend(actions.iter().map(with));
        }
    }
    Some(flat)
}

/// Adds a conjunct. The variables of an `exists` join the pattern's, so that terms can name them.
fn hoist(formula: &Formula, pattern: &mut Pattern) {
    for conjunct in formula.conjuncts() {
        let is_new = |own: &Binder| {
            is_element(own) && pattern.binders.iter().all(|other| other.variable != own.variable)
        };
        match &conjunct.kind {
            FormulaKind::Quantified(Quantifier::Exists, binders, body)
                if binders.iter().all(is_new) =>
            {
                pattern.binders.extend_from_slice(binders);
                hoist(body, pattern);
            }
            _ => pattern.conjuncts.push(conjunct.clone()),
        }
    }
}

/// Whether it ranges over the elements of a whole sort.
pub fn is_element(binder: &Binder) -> bool {
    matches!(binder.range, Range::Elements(Collection::All(_)))
}

fn add_rule(program: &mut Program, like: &Rule, pattern: Pattern, action: Action) -> Member {
    let targets =
        vec![Target { pattern: Pattern::default(), actions: vec![action], has_grounds: false }];
    let body = RuleBody {
        variables: like.body.variables.clone(),
        pattern,
        targets,
        ..RuleBody::default()
    };
    program.rules.push(Rule { body: body.into(), ..like.clone() });
    program.first_member(RuleId(program.rules.len() - 1), &[], 0).expect("it has no indices")
}

/// Whether its range is the same in every state.
fn is_fixed(binder: &Binder) -> bool {
    match &binder.range {
        Range::Elements(within) | Range::Subsets(_, within) | Range::Sets(within) => {
            !matches!(within, Collection::Such(_))
        }
        _ => false,
    }
}

/// A formula that has the sign in a later state whenever this one had it in an earlier state.
fn lasting(formula: &Formula, sign: bool) -> Formula {
    use FormulaKind::*;
    let (span, truth) = (formula.span, Formula::truth(formula.span));
    let all = |parts: &[Formula]| parts.iter().map(|part| lasting(part, sign)).collect();
    let implies = |a, b| Implies(lasting(a, !sign).into(), lasting(b, sign).into()).at(span);
    let kind = match &formula.kind {
        Not(inner) => Not(lasting(inner, !sign).into()),
        And(parts) => And(all(parts)),
        Or(parts) => Or(all(parts)),
        Implies(a, b) => return implies(a, b),
        Iff(a, b) => And(vec![implies(a, b), implies(b, a)]),
        Quantified(quantifier @ (Quantifier::ForAll | Quantifier::Exists), binders, body)
            if binders.iter().all(is_fixed) =>
        {
            Quantified(quantifier.clone(), binders.clone(), lasting(body, sign).into())
        }
        Marked(mark, _) if *mark == Mark::Given || sign == (*mark == Mark::Value) => {
            formula.kind.clone()
        }
        Member(_, set) if !matches!(set, Collection::Such(_)) => formula.kind.clone(),
        Equal(..) | Related(..) | Is(..) => formula.kind.clone(),
        _ => return if sign { truth } else { truth.negated() },
    };
    kind.at(span)
}
