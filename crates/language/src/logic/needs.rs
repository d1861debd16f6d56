//! What a rule needs of a kind of puzzle.

use super::*;
use crate::board::{Family, Layout, Mirror, Requires, Signature, Sort};
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub grid: bool,
    pub blocks: bool,
    pub own_slots: bool,
    /// Whether it uses a row of the signature that is not [basic](Sort::is_basic).
    pub unusual_symbols: bool,
}

impl Needs {
    /// In words, what a layout lacks, if anything.
    pub fn lacking(self, layout: &Layout) -> Option<&'static str> {
        if self.blocks && layout.blocks.is_empty() {
            Some("the sort `Block`")
        } else if self.grid && layout.geometry.shape.is_none() {
            Some("the sorts `Row` and `Column`")
        } else if self.own_slots && !layout.has_own_slots() {
            Some("slots besides rc, rn, cn and bn")
        } else {
            None
        }
    }

    fn add(&mut self, other: Needs) {
        self.grid |= other.grid;
        self.blocks |= other.blocks;
        self.own_slots |= other.own_slots;
        self.unusual_symbols |= other.unusual_symbols;
    }

    fn row(&mut self, requires: Requires, is_basic: bool) {
        self.grid |= requires >= Requires::Grid;
        self.blocks |= requires >= Requires::Blocks;
        self.unusual_symbols |= !is_basic;
    }

    fn sort(&mut self, signature: &Signature, sort: Sort) {
        self.row(signature[sort].requires, sort.is_basic());
    }

    fn variables(&mut self, signature: &Signature, variables: &[Variable]) {
        for variable in variables {
            if let Type::Element(sort) | Type::Set(sort) = variable.ty {
                self.sort(signature, sort);
            }
        }
    }

    fn reads(&mut self, signature: &Signature, reads: &Reads) {
        for &function in &reads.functions {
            self.row(signature[function].requires, function.is_basic());
            self.sort(signature, function.result());
        }
        for &relation in &reads.relations {
            self.row(signature[relation].requires, relation.is_basic());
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
        needs.variables(&self.program.signature, &body.variables);
        self.pattern(&body.pattern, &mut needs);
        for target in &body.targets {
            self.pattern(&target.pattern, &mut needs);
            let mut reads = Reads::default();
            target.actions.iter().for_each(|action| reads.term(&action.label));
            needs.reads(&self.program.signature, &reads);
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
                needs.variables(&self.program.signature, &clause.variables);
                self.pattern(&clause.pattern, needs);
            }
        }
        needs.reads(&self.program.signature, &reads);
    }

    fn formula(&mut self, formula: &Formula, needs: &mut Needs) {
        needs.reads(&self.program.signature, &formula.reads());
        if let FormulaKind::Is(family, _) = formula.kind {
            needs.own_slots |= family == Family::Extra;
            needs.unusual_symbols |= !family.is_basic();
        }
        formula.children().into_iter().for_each(|child| self.formula(child, needs));
        if let FormulaKind::Call(id, _) = formula.kind {
            if !self.known.contains_key(&id) {
                let (predicate, mut own) = (&self.program[id], Needs::default());
                own.variables(&self.program.signature, &predicate.variables);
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
