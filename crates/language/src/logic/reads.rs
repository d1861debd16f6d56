//! What a formula or a term reads: its variables, fields, functions and relations.

use super::*;
use crate::board::{Function, Relation};
use smallvec::SmallVec;

impl Formula {
    /// What this node reads itself, leaving out its subformulas.
    pub fn reads(&self) -> Reads<'_> {
        let mut reads = Reads::default();
        match &self.kind {
            FormulaKind::Equal(a, b) | FormulaKind::Fits(a, b) => {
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
            FormulaKind::Chain(call, _) => call.arguments.iter().for_each(|a| reads.argument(a)),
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
    /// Of these, only the free variables are listed above.
    pub comprehensions: Vec<&'a Comprehension>,
}

impl Comprehension {
    pub fn new(binders: Vec<Binder>, condition: Formula) -> Comprehension {
        let (mut free, mut bound, mut size) = (Vec::new(), Vec::new(), 0usize);
        let span = condition.span;
        let whole = FormulaKind::Quantified(Quantifier::Exists, binders, Box::new(condition));
        let whole = whole.at(span);
        let mut pending = vec![&whole];
        while let Some(formula) = pending.pop() {
            match &formula.kind {
                FormulaKind::Quantified(_, own, _) => bound.extend(own.iter().map(|b| b.variable)),
                FormulaKind::Chain(call, _) => bound.push(call.trail),
                _ => {}
            }
            let reads = formula.reads();
            size = reads.comprehensions.iter().fold(size + 1, |size, inner| size + inner.size);
            free.extend(reads.variables);
            pending.extend(formula.children());
        }
        free.retain(|variable| !bound.contains(variable));
        free.sort_unstable();
        free.dedup();
        Comprehension { whole, free, size }
    }
}

impl<'a> Reads<'a> {
    fn comprehension(&mut self, comprehension: &'a Comprehension) {
        self.variables.extend_from_slice(&comprehension.free);
        self.comprehensions.push(comprehension);
    }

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
            Count::Size(comprehension) => self.comprehension(comprehension),
            Count::Abs(inner) => self.count(inner),
            Count::Operation(_, left, right) => {
                self.count(left);
                self.count(right);
            }
            Count::Literal(_) | Count::Index(_) | Count::Dimension(_) => {}
        }
    }

    pub fn collection(&mut self, collection: &'a Collection) {
        match collection {
            Collection::All(_) | Collection::Solution => {}
            Collection::Such(comprehension) => self.comprehension(comprehension),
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

    pub fn binder(&mut self, binder: &'a Binder) {
        match &binder.range {
            Range::Elements(collection)
            | Range::Subsets(_, collection)
            | Range::Sets(collection) => self.collection(collection),
            Range::Steps(Trail::Named(variable)) => self.variables.push(*variable),
            Range::Steps(Trail::Earlier) | Range::Indices(..) | Range::Instances(_) => {}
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
            Range::Elements(Collection::All(_))
                | Range::Subsets(_, Collection::All(_))
                | Range::Sets(Collection::All(_))
        )
    }
}
