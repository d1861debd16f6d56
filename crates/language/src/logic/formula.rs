//! Terms and formulas.

use super::{ChainId, Comparison, Count, PredicateId, Quantifier};
use crate::board::{Element, Family, Function, Mark, Relation, Sort};
use crate::syntax::Span;
use smallvec::SmallVec;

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
            FormulaKind::Not(inner) | FormulaKind::Quantified(_, _, inner) => vec![inner],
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

    /// What this node reads itself, leaving out its subformulas.
    pub fn reads(&self) -> Reads<'_> {
        let mut reads = Reads::default();
        match &self.kind {
            FormulaKind::Equal(a, b) => {
                reads.term(a);
                reads.term(b);
            }
            FormulaKind::Related(relation, a, b) => {
                reads.relations.push(*relation);
                reads.term(a);
                reads.term(b);
            }
            FormulaKind::Is(_, term) | FormulaKind::Marked(_, term) => reads.term(term),
            FormulaKind::Member(term, collection) => {
                reads.term(term);
                reads.collection(collection);
            }
            FormulaKind::Compare(_, a, b) => {
                reads.count(a);
                reads.count(b);
            }
            FormulaKind::MadeBy(step, _) => reads.step(step),
            FormulaKind::SameStep(a, b) => {
                reads.step(a);
                reads.step(b);
            }
            FormulaKind::Quantified(_, binders, _) => binders.iter().for_each(|b| reads.binder(b)),
            FormulaKind::Call(_, arguments) => arguments.iter().for_each(|a| reads.argument(a)),
            _ => {}
        }
        reads
    }

    /// Whether the variable, which is not an index, occurs anywhere in the formula.
    pub fn mentions(&self, variable: VarId) -> bool {
        self.reads().variables.contains(&variable)
            || self.children().into_iter().any(|child| child.mentions(variable))
    }
}

/// The variables, other than indices, the fields, the functions and the relations that some terms
/// read.
#[derive(Default)]
pub struct Reads<'a> {
    pub variables: SmallVec<[VarId; 8]>,
    pub fields: SmallVec<[(&'a Step, FieldId); 2]>,
    pub functions: SmallVec<[Function; 16]>,
    pub relations: SmallVec<[Relation; 2]>,
}

impl<'a> Reads<'a> {
    fn step(&mut self, step: &Step) {
        if let Trail::Named(variable) = step.trail {
            self.variables.push(variable);
        }
        if let StepAt::Variable(variable) = step.at {
            self.variables.push(variable);
        }
    }

    fn field(&mut self, step: &'a Step, field: FieldId) {
        self.step(step);
        self.fields.push((step, field));
    }

    pub(super) fn term(&mut self, term: &'a Term) {
        match term {
            Term::Variable(variable) => self.variables.push(*variable),
            Term::Constant(..) => {}
            Term::Apply(function, arguments) => {
                self.functions.push(*function);
                arguments.iter().for_each(|argument| self.term(argument));
            }
            Term::Field(step, field) => self.field(step, *field),
        }
    }

    fn count(&mut self, count: &'a Count) {
        match count {
            Count::Coordinate(term) => self.term(term),
            Count::Abs(inner) => self.count(inner),
            Count::Operation(_, left, right) => {
                self.count(left);
                self.count(right);
            }
            Count::Literal(_) | Count::Index(_) | Count::Dimension(_) => {}
        }
    }

    fn collection(&mut self, collection: &'a Collection) {
        match collection {
            Collection::All(_) => {}
            Collection::Members(relation, term) => {
                self.relations.push(*relation);
                self.term(term);
            }
            Collection::List(terms) => terms.iter().for_each(|term| self.term(term)),
            Collection::Variable(variable) => self.variables.push(*variable),
            Collection::Field(step, field) => self.field(step, *field),
        }
    }

    pub(super) fn argument(&mut self, argument: &'a Argument) {
        match argument {
            Argument::Element(term) => self.term(term),
            Argument::Set(collection) => self.collection(collection),
            Argument::Index(_) => {}
        }
    }

    pub(super) fn binder(&mut self, binder: &'a Binder) {
        match &binder.range {
            Range::Elements(collection) | Range::Subsets(_, collection) => {
                self.collection(collection)
            }
            Range::Steps(Trail::Named(variable)) => self.variables.push(*variable),
            Range::Steps(Trail::Earlier) | Range::Indices(..) => {}
        }
    }
}

impl Term {
    pub fn variables(&self) -> Vec<VarId> {
        let mut reads = Reads::default();
        reads.term(self);
        reads.variables.into_vec()
    }
}

impl Argument {
    /// Those other than indices.
    pub fn variables(&self) -> Vec<VarId> {
        let mut reads = Reads::default();
        reads.argument(self);
        reads.variables.into_vec()
    }
}

impl Collection {
    pub fn mentions(&self, variable: VarId) -> bool {
        let mut reads = Reads::default();
        reads.collection(self);
        reads.variables.contains(&variable)
    }
}

impl Binder {
    /// The variables, other than indices, on which its range depends.
    pub fn needs(&self) -> Vec<VarId> {
        let mut reads = Reads::default();
        reads.binder(self);
        reads.variables.into_vec()
    }

    /// Whether it ranges over less than a whole sort.
    pub fn is_bounded(&self) -> bool {
        !matches!(
            self.range,
            Range::Elements(Collection::All(_)) | Range::Subsets(_, Collection::All(_))
        )
    }
}
