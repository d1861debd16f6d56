//! What a rule needs of a kind of puzzle.

use super::*;
use crate::board::{Family, Function, Layout, Mirror, Sort};
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub grid: bool,
    pub blocks: bool,

    pub own_slots: bool,
}

impl Needs {
    /// In words, what a layout lacks, if anything.
    pub fn lacking(self, layout: &Layout) -> Option<&'static str> {
        let lacks = [
            (self.blocks && layout.blocks.is_empty(), "the sort `Block`"),
            (self.grid && layout.geometry.shape.is_none(), "the sorts `Row` and `Column`"),
            (self.own_slots && !layout.has_own_slots(), "slots besides rc, rn, cn and bn"),
        ];
        lacks.into_iter().find_map(|(is_lacking, what)| is_lacking.then_some(what))
    }

    fn add(&mut self, other: Needs) {
        self.grid |= other.grid;
        self.blocks |= other.blocks;

        self.own_slots |= other.own_slots;
    }

    fn sort(&mut self, sort: Sort) {
        self.grid |= matches!(sort, Sort::Row | Sort::Column | Sort::Block | Sort::Unit);
        self.blocks |= sort == Sort::Block;
    }

    fn variables(&mut self, variables: &[Variable]) {
        for variable in variables {
            if let Type::Element(sort) | Type::Set(sort) = variable.ty {
                self.sort(sort);
            }
        }
    }

    fn functions(&mut self, functions: &[Function]) {
        for function in functions {
            let (arguments, result) = function.sorts();
            arguments.iter().chain([&result]).for_each(|&sort| self.sort(sort));
        }
    }
}

/// Works out the needs of rules, and remembers those of predicates.
pub struct NeedsFinder<'p> {
    program: &'p Program,
    known: HashMap<PredicateId, Needs>,
}

impl<'p> NeedsFinder<'p> {
    pub fn new(program: &'p Program) -> Self {
        NeedsFinder { program, known: HashMap::new() }
    }

    /// A zt-rule needs nothing: it uses what there is of its theory.
    pub fn of(&mut self, rule: RuleId) -> Needs {
        let (Rule { body, mirror, .. }, mut needs) = (&self.program[rule], Needs::default());
        needs.variables(&body.variables);
        self.pattern(&body.pattern, &mut needs);
        for target in &body.targets {
            self.pattern(&target.pattern, &mut needs);
            let mut reads = Reads::default();
            target.actions.iter().for_each(|action| reads.term(&action.label));
            needs.functions(&reads.functions);
        }
        needs.grid |= *mirror != Mirror::NONE;
        needs.blocks &= mirror.blocks;
        needs
    }

    fn pattern(&mut self, pattern: &Pattern, needs: &mut Needs) {
        let mut reads = Reads::default();
        pattern.binders.iter().for_each(|binder| reads.binder(binder));
        pattern.conjuncts.iter().for_each(|conjunct| self.formula(conjunct, needs));
        for call in &pattern.chains {
            let chain = &self.program[call.chain];
            call.arguments
                .iter()
                .chain(chain.start.iter().map(|(_, value)| value))
                .for_each(|argument| reads.argument(argument));
            for clause in &chain.clauses {
                needs.variables(&clause.variables);
                self.pattern(&clause.pattern, needs);
            }
        }
        needs.functions(&reads.functions);
    }

    fn formula(&mut self, formula: &Formula, needs: &mut Needs) {
        needs.functions(&formula.reads().functions);
        needs.own_slots |= matches!(formula.kind, FormulaKind::Is(Family::Extra, _));
        formula.children().into_iter().for_each(|child| self.formula(child, needs));
        if let FormulaKind::Call(id, _) = formula.kind {
            if !self.known.contains_key(&id) {
                let (predicate, mut own) = (&self.program[id], Needs::default());
                own.variables(&predicate.variables);
                self.formula(&predicate.body, &mut own);
                self.known.insert(id, own);
            }
            needs.add(self.known[&id]);
        }
    }
}

impl Selection {
    /// Drops the rules that need what the layout lacks.
    pub fn fit(&mut self, program: &Program, layout: &Layout) {
        let (mut finder, mut fits) = (NeedsFinder::new(program), HashMap::new());
        self.members.retain(|member| {
            *fits
                .entry(member.rule)
                .or_insert_with(|| finder.of(member.rule).lacking(layout).is_none())
        });
    }
}
