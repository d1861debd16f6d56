//! Terms and formulas.

use super::{ChainCall, ChainId, Comparison, Count, PredicateId, Quantifier, RuleId};
use crate::board::{Element, Family, Function, Mark, Relation, Sort};
use crate::syntax::Span;
use std::sync::Arc;

/// A position in the variables of the enclosing definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VarId(pub usize);

/// A position in the fields of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldId(pub usize);

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub ty: Type,
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Element(Sort),
    Set(Sort),
    Index,
    Step(ChainId, Trail),
    /// The steps of one chain, as named by `as`.
    Trail(ChainId),
}

/// A term may lack a value: a block on a board without blocks, or a field that a step does not
/// have. An atom about such a term is false.
#[derive(Clone, Debug)]
pub enum Term {
    Variable(VarId),
    Constant(Sort, Element, Span),
    Apply(Function, Vec<Term>),
    Field(Step, FieldId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trail {
    Earlier,
    Named(VarId),
}

/// A step of a trail, or the start that comes before them all.
#[derive(Clone, Debug)]
pub struct Step {
    pub trail: Trail,
    pub at: StepAt,
    /// How many times `.previous` follows.
    pub back: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum StepAt {
    First,
    Last,
    Variable(VarId),
}

#[derive(Clone, Debug)]
pub enum Collection {
    All(Sort),
    /// The labels of a slot, or the cells of a unit.
    Members(Relation, Term),
    List(Vec<Term>),
    Variable(VarId),
    Field(Step, FieldId),
    /// Its one variable is an element.
    Such(Arc<Comprehension>),
    /// The true labels. Only the prover's formulas speak of them: invariants, and a lemma's claim.
    Solution,
}

/// `{x in S | F}`: the values of some variables that satisfy a condition. `let` shares it among
/// its uses.
#[derive(Debug)]
pub struct Comprehension {
    /// `exists x in S { F }`, so that whatever walks over formulas can walk over this.
    pub whole: Formula,
    /// The variables from outside that it reads, other than indices.
    pub free: Vec<VarId>,
    /// How many formulas it has, with those of the sets that it uses written out.
    pub size: usize,
}

impl Comprehension {
    pub fn binders(&self) -> &[Binder] {
        let FormulaKind::Quantified(_, binders, _) = &self.whole.kind else { return &[] };
        binders
    }

    pub fn condition(&self) -> &Formula {
        let FormulaKind::Quantified(_, _, condition) = &self.whole.kind else { return &self.whole };
        condition
    }

    /// Of one that serves as a set: its variable, and the collection from which that comes.
    pub fn source(&self) -> (VarId, &Collection) {
        match self.binders() {
            [Binder { variable, range: Range::Elements(within) }] => (*variable, within),
            _ => unreachable!("the checker lets any other only be counted"),
        }
    }
}

/// A lemma's name as a sort, or the sort `Lemma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Lemmas {
    Named(RuleId),
    /// All that the theory lists.
    Listed,
}

#[derive(Clone, Debug)]
pub struct Binder {
    pub variable: VarId,
    pub range: Range,
}

#[derive(Clone, Debug)]
pub enum Range {
    Elements(Collection),
    Subsets(Count, Collection),
    /// The subsets of any size from one up.
    Sets(Collection),
    /// The variable holds the guardians of an instance, as a set of labels. So instances with the
    /// same guardians are one value.
    Instances(Lemmas),
    Steps(Trail),
    Indices(Count, Count),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Element(Term),
    Set(Collection),
    Index(Count),
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub kind: FormulaKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum FormulaKind {
    Equal(Term, Term),
    Related(Relation, Term, Term),
    Is(Family, Term),
    Marked(Mark, Term),
    /// The candidates let the clue, which is the second, be met with the label true.
    Fits(Term, Term),
    Member(Term, Collection),
    Compare(Comparison, Count, Count),
    /// No step comes earlier.
    First,
    /// The step was made by one of the clauses whose bits are set.
    MadeBy(Step, u64),
    SameStep(Step, Step),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Implies(Box<Formula>, Box<Formula>),
    Iff(Box<Formula>, Box<Formula>),
    Quantified(Quantifier<Count>, Vec<Binder>, Box<Formula>),
    Call(PredicateId, Vec<Argument>),
    /// There is such a chain, whose steps satisfy the formula. A chain that a rule calls at the top
    /// of its condition is in its [`Pattern`](super::Pattern) instead.
    Chain(Box<ChainCall>, Box<Formula>),
}

impl FormulaKind {
    pub fn at(self, span: Span) -> Formula {
        Formula { kind: self, span }
    }
}

impl Formula {
    pub fn truth(span: Span) -> Formula {
        FormulaKind::And(Vec::new()).at(span)
    }

    pub fn negated(self) -> Formula {
        let span = self.span;
        FormulaKind::Not(Box::new(self)).at(span)
    }

    pub fn children(&self) -> Vec<&Formula> {
        match &self.kind {
            FormulaKind::Not(inner)
            | FormulaKind::Quantified(_, _, inner)
            | FormulaKind::Chain(_, inner) => vec![inner],
            FormulaKind::And(parts) | FormulaKind::Or(parts) => parts.iter().collect(),
            FormulaKind::Implies(left, right) | FormulaKind::Iff(left, right) => vec![left, right],
            _ => Vec::new(),
        }
    }

    pub fn conjuncts(&self) -> Vec<&Formula> {
        match &self.kind {
            FormulaKind::And(parts) => parts.iter().flat_map(Formula::conjuncts).collect(),
            _ => vec![self],
        }
    }
}
