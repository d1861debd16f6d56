//! A *hint* is an instance of a wider rule, written in terms of a narrower rule's variables.

use super::flat::is_element;
use crate::prove::circuit::Bit;
use crate::prove::domain::Domain;
use crate::prove::encode::{Encoder, Env, Val};
use std::collections::{BTreeMap, HashMap};
use sudolog_language::board::{Board, Element, Mark, Sort};
use sudolog_language::logic::{
    Action, Formula, FormulaKind, Program, Quantifier, RuleId, Term, Type, Value, VarId, Variable,
};
use sudolog_language::reference::{Reference, Scope};

/// In symbols. A longer term most likely has its value by chance.
const MAX_TERM: usize = 8;

/// The shortest term for each element that has one, with its size.
pub struct Terms(BTreeMap<(Sort, Element), (usize, Term)>);

impl Terms {
    pub fn new(
        program: &Program,
        board: &Board,
        variables: &[Variable],
        binding: &[Value],
    ) -> Terms {
        let mut known = BTreeMap::new();
        for (index, pair) in variables.iter().map(|own| own.ty).zip(binding).enumerate() {
            if let (Type::Element(sort), &Value::Element(element)) = pair {
                known.entry((sort, element)).or_insert((1, Term::Variable(VarId(index))));
            }
        }
        let functions =
            program.signature.functions().filter(|&own| own.is_basic() && board.defines(own));
        let functions = Vec::from_iter(functions);
        for size in 2..=MAX_TERM {
            let shorter = known.clone();
            let of_sort = |sort| {
                shorter.range((sort, 0)..=(sort, Element::MAX)).map(|(key, own)| (key.1, own))
            };
            for &function in &functions {
                let sorts = program.signature[function].arguments.to_vec();
                let seconds: Vec<_> =
                    sorts.get(1).map_or(vec![None], |&sort| of_sort(sort).map(Some).collect());
                for (a, first) in of_sort(sorts[0]) {
                    for second in seconds
                        .iter()
                        .filter(|own| 1 + first.0 + own.map_or(0, |own| own.1.0) == size)
                    {
                        let result = board.apply(function, a, second.map_or(0, |own| own.0));
                        let arguments =
                            [Some(first), second.map(|own| own.1)].into_iter().flatten();
                        let term = || {
                            (
                                size,
                                Term::Apply(function, arguments.map(|own| own.1.clone()).collect()),
                            )
                        };
                        known.entry((function.result(), result)).or_insert_with(term);
                    }
                }
            }
        }
        Terms(known)
    }
}

/// The bits that say that a conjunct fails, by its rule, its position and the values that it reads.
/// Hints that begin alike share them, and so the symbols that those bring in.
pub type Denials = HashMap<(RuleId, usize, Vec<Val>), Bit>;

pub struct Hint {
    pub wide: RuleId,
    /// Those of the wider rule, and one more for the label that is to be concluded.
    variables: Vec<Variable>,
    /// For some of them.
    terms: Vec<(VarId, Term)>,
    /// That the others have values with which the rule does what is asked of it.
    formula: Formula,
    /// How many variables have no term, and the size of the terms. Less is better.
    pub cost: (usize, usize),
}

impl Hint {
    /// The wider rule must be flat. If no label is `wanted`, any change of the state will do.
    pub fn new(
        program: &Program,
        id: RuleId,
        binding: &[Value],
        known: &Terms,
        wanted: Option<&Term>,
    ) -> Hint {
        let wide = &program[id].body;
        let (mut variables, Action { asserts, label }) =
            (wide.variables.clone(), &wide.targets[0].actions[0]);
        let (mut terms, mut others, mut size, span) =
            (Vec::new(), Vec::new(), 0, variables[0].span);
        for binder in &wide.pattern.binders {
            let term = match (variables[binder.variable.0].ty, &binding[binder.variable.0]) {
                (Type::Element(sort), &Value::Element(own)) if is_element(binder) => {
                    known.0.get(&(sort, own))
                }
                _ => None,
            };
            size += term.map_or(0, |own| own.0);
            match term {
                Some((_, term)) => terms.push((binder.variable, term.clone())),
                None => others.push(binder.clone()),
            }
        }
        let acts = match wanted {
            Some(wanted) => {
                let last = VarId(variables.len());
                variables.push(Variable {
                    name: String::new(),
                    span,
                    ty: Type::Element(Sort::Label),
                });
                terms.push((last, wanted.clone()));
                FormulaKind::Equal(label.clone(), Term::Variable(last)).at(span)
            }
            None if *asserts => FormulaKind::Marked(Mark::Value, label.clone()).at(span).negated(),
            None => FormulaKind::Marked(Mark::Candidate, label.clone()).at(span),
        };
        let mut formula =
            FormulaKind::And([&[acts], &wide.pattern.conjuncts[..]].concat()).at(span);
        let cost = (others.len(), size);
        if !others.is_empty() {
            formula = FormulaKind::Quantified(Quantifier::Exists, others, formula.into()).at(span);
        }
        Hint { wide: id, variables, terms, formula, cost }
    }

    /// The scope is that of the narrower rule.
    pub fn holds(&self, reference: &Reference, board: &Board, scope: &Scope) -> bool {
        let mut values = vec![Value::Nothing; self.variables.len()];
        for (variable, term) in &self.terms {
            let Some(element) = scope.element(board, term) else { return false };
            values[variable.0] = Value::Element(element);
        }
        reference.holds(&self.formula, &mut Scope::of_values(values))
    }

    /// Demands that it fails.
    pub fn deny<'a, D: Domain<'a>>(
        &'a self,
        encoder: &mut Encoder<'a, D>,
        env: &Env,
        denials: &mut Denials,
    ) {
        let mut own = Env::new(&self.variables, Vec::new(), None);
        for (variable, term) in &self.terms {
            let Some(element) = encoder.term(term, env) else { return };
            own.values[variable.0] = Val::Element(element);
        }
        let FormulaKind::And(conjuncts) = &self.formula.kind else {
            let fails = encoder.formula(&self.formula, false, &own);
            return encoder.require(fails);
        };
        let fails = |(position, conjunct): (usize, &'a Formula)| {
            let read = self.terms.iter().filter(|(variable, _)| conjunct.mentions(*variable));
            let key = (
                self.wide,
                position,
                read.map(|(variable, _)| own.values[variable.0].clone()).collect(),
            );
            *denials.entry(key).or_insert_with(|| encoder.formula(conjunct, false, &own))
        };
        let ways = Vec::from_iter(conjuncts.iter().enumerate().map(fails));
        encoder.domain.circuit().require(ways);
    }
}
