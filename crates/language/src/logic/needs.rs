//! What a rule needs of a kind of puzzle.

use super::*;
use crate::board::{Clue, Family, Layout, Mirror, Requires, Signature, Sort};
use std::collections::HashMap;

const OWN_SLOTS: &str = "slots besides rc, rn, cn and bn";

fn bit(id: ClueTypeId) -> u128 {
    1 << id.0.min(127)
}

#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub grid: bool,
    pub blocks: bool,
    pub own_slots: bool,
    pub clues: bool,
    /// A bit for each type of clue that it names. The last bit stands for all later types.
    clue_types: u128,
    /// Whether it uses the sort `Integer`.
    integers: bool,
    /// Whether it uses a row of the signature that is not [basic](Sort::is_basic).
    pub unusual_symbols: bool,
}

impl Needs {
    /// In words, what a layout lacks, if anything.
    pub fn lacking(self, layout: &Layout) -> Option<&'static str> {
        let is_named = |clue: &&Clue| self.clue_types == 0 || self.clue_types & bit(clue.of) != 0;
        let mut named = layout.clues.iter().filter(is_named);
        if let Some(what) = self.lacking_in_kind(layout) {
            Some(what)
        } else if self.clues && named.clone().next().is_none() {
            Some("a puzzle with such clues")
        } else if self.integers && named.any(Clue::has_large_integer) {
            Some("clues with smaller integers")
        } else if self.own_slots && !layout.has_own_slots() {
            Some(OWN_SLOTS)
        } else {
            None
        }
    }

    /// The same, but for what the clues of another puzzle might supply.
    pub fn lacking_in_kind(self, layout: &Layout) -> Option<&'static str> {
        if self.blocks && layout.blocks.is_empty() {
            Some("the sort `Block`")
        } else if self.grid && layout.geometry.shape.is_none() {
            Some("the sorts `Row` and `Column`")
        } else if self.clues && !layout.takes_clues {
            Some("the sort `Clue`")
        } else if self.own_slots && !layout.has_own_slots() && !layout.takes_clues {
            Some(OWN_SLOTS)
        } else {
            None
        }
    }

    fn add(&mut self, other: Needs) {
        self.grid |= other.grid;
        self.blocks |= other.blocks;
        self.own_slots |= other.own_slots;
        self.clues |= other.clues;
        self.clue_types |= other.clue_types;
        self.integers |= other.integers;
        self.unusual_symbols |= other.unusual_symbols;
    }

    fn row(&mut self, requires: Requires, is_basic: bool) {
        match requires {
            Requires::Nothing => {}
            Requires::Grid => self.grid = true,
            Requires::Blocks => (self.grid, self.blocks) = (true, true),
            Requires::Clues => self.clues = true,
            Requires::CluesOf(id) => {
                (self.clues, self.clue_types) = (true, self.clue_types | bit(id))
            }
        }
        self.unusual_symbols |= !is_basic;
    }

    fn sort(&mut self, signature: &Signature, sort: Sort) {
        self.integers |= sort == Sort::Integer;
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

/// Works out the needs of rules, and remembers those of the definitions that they use.
pub struct NeedsFinder<'p> {
    program: &'p Program,
    known: HashMap<Callee, Needs>,
}

impl<'p> NeedsFinder<'p> {
    pub fn new(program: &'p Program) -> Self {
        NeedsFinder { program, known: HashMap::new() }
    }

    /// A scheme needs nothing: it uses what there is of its theory.
    pub fn of(&mut self, rule: RuleId) -> Needs {
        let (Rule { body, mirror, .. }, mut needs) = (&self.program[rule], Needs::default());
        needs.variables(&self.program.signature, &body.variables);
        body.patterns().for_each(|pattern| self.pattern(pattern, &mut needs));
        let mut reads = Reads::default();
        for target in &body.targets {
            target.actions.iter().for_each(|action| reads.term(&action.label));
        }
        body.claim.iter().for_each(|claim| reads.collection(&claim.guardians));
        self.reads(&reads, &mut needs);
        needs.grid |= *mirror != Mirror::NONE;
        needs.blocks &= mirror.blocks;
        needs
    }

    fn pattern(&mut self, pattern: &Pattern, needs: &mut Needs) {
        let mut reads = Reads::default();
        pattern.binders.iter().for_each(|binder| reads.binder(binder));
        self.lemmas(&pattern.binders, needs);
        pattern.conjuncts.iter().for_each(|conjunct| self.formula(conjunct, needs));
        for call in &pattern.chains {
            call.arguments.iter().for_each(|argument| reads.argument(argument));
            self.callee(Callee::Chain(call.chain), needs);
        }
        self.reads(&reads, needs);
    }

    fn reads(&mut self, reads: &Reads, needs: &mut Needs) {
        needs.reads(&self.program.signature, reads);
        reads.comprehensions.iter().for_each(|inner| self.formula(&inner.whole, needs));
    }

    fn lemmas(&mut self, binders: &[Binder], needs: &mut Needs) {
        for binder in binders {
            if let Range::Instances(lemmas) = binder.range {
                self.callee(Callee::Lemmas(lemmas), needs);
            }
        }
    }

    fn formula(&mut self, formula: &Formula, needs: &mut Needs) {
        self.reads(&formula.reads(), needs);
        match &formula.kind {
            FormulaKind::Is(family, _) => {
                needs.own_slots |= *family == Family::Extra;
                needs.unusual_symbols |= !family.is_basic();
            }
            FormulaKind::Call(id, _) => {
                // The first predicate of an inductive group stands for all of it.
                let first = self.program[*id].induction.as_ref().map_or(*id, |own| own.group[0]);
                self.callee(Callee::Predicate(first), needs);
            }
            FormulaKind::Chain(call, _) => self.callee(Callee::Chain(call.chain), needs),
            FormulaKind::Quantified(_, binders, _) => self.lemmas(binders, needs),
            _ => {}
        }
        formula.children().into_iter().for_each(|child| self.formula(child, needs));
    }

    fn callee(&mut self, callee: Callee, needs: &mut Needs) {
        if let Some(&known) = self.known.get(&callee) {
            return needs.add(known);
        }
        let (program, mut own) = (self.program, Needs::default());
        // A recursive call adds nothing.
        self.known.insert(callee, own);
        match callee {
            Callee::Predicate(id) => {
                for &id in program[id].induction.as_ref().map_or(&[id][..], |own| &own.group) {
                    own.variables(&program.signature, &program[id].variables);
                    self.formula(&program[id].body, &mut own);
                }
            }
            Callee::Chain(id) => {
                let mut reads = Reads::default();
                program[id].start.iter().for_each(|(_, value)| reads.argument(value));
                self.reads(&reads, &mut own);
                for clause in &program[id].clauses {
                    own.variables(&program.signature, &clause.variables);
                    self.pattern(&clause.pattern, &mut own);
                }
            }
            Callee::Lemmas(Lemmas::Named(id)) => own = self.of(id),
            Callee::Lemmas(Lemmas::Listed) => {}
        }
        self.known.insert(callee, own);
        needs.add(own);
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
