//! Predicates, rules, lemmas, chains, theories and tests.

use super::*;
use crate::board::{Axis, Label, Mirror, Sort};
use crate::syntax::{Span, ast};
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone)]
pub struct Predicate {
    pub name: ast::Name,
    /// The parameters come first: those of an enclosing chain, the indices, then the others.
    pub variables: Vec<Variable>,
    pub body: Formula,
    /// Set if it is inductive.
    pub induction: Option<Induction>,
}

/// What makes a predicate the least relation that satisfies its body.
#[derive(Clone)]
pub struct Induction {
    /// It and the predicates that it calls and is called by. They are worked out together.
    pub group: Arc<[PredicateId]>,
    /// How many of its variables are parameters.
    pub arity: usize,
    /// The parameters that every call within the group passes on unchanged, such as the supposed
    /// label of a forcing net. All of the group list theirs in the same order, and every index and
    /// set is among them.
    pub context: Vec<usize>,
    /// What its author says to follow from it.
    pub invariants: Vec<Formula>,
}

impl Induction {
    /// The parameters that are not in the context.
    pub fn varying(&self) -> impl Iterator<Item = usize> {
        (0..self.arity).filter(|parameter| !self.context.contains(parameter))
    }
}

/// A rule or a lemma.
#[derive(Clone)]
pub struct Rule {
    pub name: ast::Name,
    pub doc: RuleDoc,
    pub span: Span,
    pub body: Arc<RuleBody>,
    pub mirror: Mirror,
    /// The indices that a derived rule such as `x-wing = fish[2]` has fixed: all or none.
    pub fixed: Vec<i64>,
    pub level: Count,
    pub accounts: Accounts,
}

/// A doc comment, which the rules derived from its own share.
#[derive(Clone, Default)]
pub struct RuleDoc {
    text: Arc<str>,
    /// What has changed places since it was written.
    swaps: Vec<(Axis, Axis)>,
}

impl RuleDoc {
    pub fn new(text: &str) -> RuleDoc {
        RuleDoc { text: text.into(), swaps: Vec::new() }
    }

    /// Empty if it was written for another mirror image of the rule.
    pub fn own_text(&self) -> &str {
        if self.swaps.is_empty() { &self.text } else { "" }
    }

    pub fn add_swap(&mut self, a: Axis, b: Axis) {
        self.swaps.push((a, b));
        if self.swaps.len() > 2 {
            let swap = |mirror: Mirror, &(a, b): &(Axis, Axis)| mirror.swapping(a, b);
            self.swaps = self.swaps.iter().fold(Mirror::NONE, swap).swaps();
        }
    }
}

impl std::fmt::Display for RuleDoc {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)?;
        let mut swaps = self.swaps.iter().filter(|_| !self.text.is_empty());
        swaps.try_for_each(|(a, b)| write!(f, " Here {a:?} and {b:?} change places."))
    }
}

#[derive(Default)]
pub struct RuleBody {
    /// The indices come first.
    pub variables: Vec<Variable>,
    pub indices: Vec<Binder>,
    pub pattern: Pattern,
    pub targets: Vec<Target>,
    pub shows: Vec<Piece>,
    pub assumes_unique: bool,
    pub keeps_one: bool,
    pub witness: Option<Witness>,
    /// If set, the rule is this, and has no pattern.
    pub scheme: Option<SchemeId>,
    /// If set, this is a lemma, and has no targets.
    pub claim: Option<Claim>,
    /// The lemmas that it ranges over, also within the predicates and chains that it calls.
    pub lemmas: Vec<Lemmas>,
    /// Whether its steps rest on [grounds](Ground) that its variables do not show.
    pub has_grounds: bool,
    /// Whether a step can be printed only in the state in which it was found.
    pub prints_from_state: bool,
}

/// What a lemma says: that one of its guardians is true.
pub struct Claim {
    /// A variable without a name, in which an instance holds its guardians.
    pub variable: VarId,
    /// The labels of the `some` clause that are candidates.
    pub guardians: Collection,
    /// That none of them is true.
    pub denial: Formula,
}

impl RuleBody {
    pub fn is_query(&self) -> bool {
        self.targets.is_empty() && self.scheme.is_none() && !self.is_lemma()
    }

    pub fn is_lemma(&self) -> bool {
        self.claim.is_some()
    }

    /// If this is a lemma, the guardians of an instance.
    pub fn guardians<'b>(&self, binding: &'b [Value]) -> Option<&'b [Label]> {
        match &binding[self.claim.as_ref()?.variable.0] {
            Value::Set(labels) => Some(labels),
            _ => None,
        }
    }

    /// The header's, then each target's.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        std::iter::once(&self.pattern).chain(self.targets.iter().map(|target| &target.pattern))
    }

    pub fn chain_calls(&self) -> impl Iterator<Item = &ChainCall> {
        self.patterns().flat_map(|pattern| &pattern.chains)
    }

    /// Whether each match of the target is a step of its own, rather than all of them one step.
    /// A chain or a derivation supports only the conclusion that it was found for, and a rule that
    /// keeps one solution may lose it by drawing two conclusions at once.
    pub fn is_stepwise(&self, target: &Target) -> bool {
        self.keeps_one || target.has_grounds || !target.pattern.chains.is_empty()
    }

    /// How a step prints that comes from this target, or else from those that call no chain.
    pub fn shows_for(&self, target: Option<&Target>) -> Vec<Piece> {
        let others =
            self.targets.iter().filter(|other| target.is_none_or(|own| !std::ptr::eq(own, *other)));
        let absent: Vec<VarId> =
            others.flat_map(|other| &other.pattern.chains).map(|call| call.trail).collect();
        let mut parts: Vec<&[Piece]> =
            self.shows.split(|piece| matches!(piece, Piece::Text(text) if text == "/")).collect();
        parts.retain(|part| !matches!(part, [Piece::Trail(trail)] if absent.contains(trail)));
        parts.join(&Piece::Text("/".to_owned()))
    }

    /// The target whose chains a binding holds, if any.
    pub fn chained_target(&self, binding: &[Value]) -> Option<&Target> {
        let is_given =
            |call: &ChainCall| matches!(binding.get(call.trail.0), Some(Value::Trail(_)));
        self.targets.iter().find(|target| target.pattern.chains.iter().any(is_given))
    }

    pub fn calls_chains(&self) -> bool {
        self.scheme.is_some() || self.chain_calls().next().is_some()
    }

    /// Whether a conclusion has too many instances to list, so that one of them stands for all.
    pub fn is_listed_by_conclusion(&self) -> bool {
        (self.calls_chains() || self.has_grounds) && !self.is_query() && !self.is_lemma()
    }
}

/// The labels that turn a solution which the rule contradicts into another.
pub struct Witness {
    pub label: VarId,
    pub condition: Formula,
}

/// Variables, and what their values must satisfy.
#[derive(Clone, Default)]
pub struct Pattern {
    pub binders: Vec<Binder>,
    pub chains: Vec<ChainCall>,
    pub conjuncts: Vec<Formula>,
}

#[derive(Clone, Debug)]
pub struct ChainCall {
    pub chain: ChainId,
    pub length: Count,
    /// Whether any shorter chain will do too.
    pub is_up_to: bool,
    pub arguments: Vec<Argument>,
    pub partial: bool,
    pub trail: VarId,
    /// Whether anything but printing reads the trail.
    pub named: bool,
}

impl ChainCall {
    /// The lengths that it asks for, given the value of its `length`.
    pub fn lengths(&self, length: i64) -> RangeInclusive<i64> {
        if self.is_up_to { i64::from(!self.partial)..=length } else { length..=length }
    }
}

pub struct Target {
    pub pattern: Pattern,
    pub actions: Vec<Action>,
    pub has_grounds: bool,
}

#[derive(Clone)]
pub struct Action {
    pub asserts: bool,
    pub label: Term,
}

/// A part of the way a step prints.
#[derive(Clone, Debug)]
pub enum Piece {
    Elements(Collection, Sort),
    /// What they hold prints relative to the elements before them; `None` is a dot.
    Braces(Vec<Option<(Collection, Sort)>>),
    Trail(VarId),
    Text(String),
}

#[derive(Clone)]
pub struct Chain {
    pub name: ast::Name,
    pub doc: String,
    pub span: Span,
    pub parameters: Vec<Variable>,
    pub fields: Vec<Variable>,
    /// In terms of the parameters.
    pub start: Vec<(FieldId, Argument)>,
    /// The parameters, and then the variables of any comprehensions in `start`.
    pub start_variables: Vec<Variable>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone)]
pub struct Clause {
    pub is_end: bool,
    /// The chain's parameters come first, then the indices.
    pub variables: Vec<Variable>,
    pub indices: Vec<Binder>,
    pub pattern: Pattern,
    /// The field that each binder of the pattern fills.
    pub fields: Vec<FieldId>,
    pub cost: Count,
    pub shows: Vec<Piece>,
    /// What its author says to hold of each step that it makes. They read only the chain's
    /// parameters and that step's fields.
    pub invariants: Vec<Formula>,
    pub accounts: Accounts,
}

/// A rule that supposes something, and follows it up with the rules of a theory.
#[derive(Clone)]
pub struct Scheme {
    pub name: ast::Name,
    pub form: SchemeForm,
    pub entries: Vec<Entry>,
}

#[derive(Clone, PartialEq)]
pub enum SchemeForm {
    /// The rule of a zt-whip or zt-braid has its length as the one index.
    Whip,
    Braid,
    Net(Net),
}

#[derive(Clone)]
pub struct Theory {
    pub name: ast::Name,
    pub doc: String,
    pub span: Span,
    pub entries: Vec<Entry>,
    pub confluent: bool,
    pub scale: Option<Scale>,
}

#[derive(Clone)]
pub struct Test {
    pub title: ast::Name,
    pub kind: Option<KindId>,
    /// Those that its file can see, the nearest first.
    pub clue_types: Vec<ClueTypeId>,
    pub state: ast::Name,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone)]
pub struct Expectation {
    pub entries: Vec<Entry>,
    pub exact: bool,
    pub never: bool,
    pub conclusions: Vec<ast::Conclusion>,
    pub span: Span,
}

/// Calls `visit` on every choice of values for the indices, until it returns false.
/// The indices are consecutive variables, and a range may depend on the ones before it.
pub fn for_each_index_tuple(indices: &[Binder], visit: &mut impl FnMut(&[i64]) -> bool) {
    fn extend(
        indices: &[Binder],
        chosen: &mut Vec<i64>,
        visit: &mut impl FnMut(&[i64]) -> bool,
    ) -> bool {
        let Some(Binder { range: Range::Indices(low, high), .. }) = indices.get(chosen.len())
        else {
            return visit(chosen);
        };
        let index = |variable: VarId| chosen[variable.0 - indices[0].variable.0];
        (low.evaluate(&index)..=high.evaluate(&index)).all(|value| {
            chosen.push(value);
            let go_on = extend(indices, chosen, visit);
            chosen.pop();
            go_on
        })
    }
    extend(indices, &mut Vec::new(), visit);
}
