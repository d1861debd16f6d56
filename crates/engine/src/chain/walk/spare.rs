//! Gives a chain the parameter and the fields of a walk, if it differs from one only in bookkeeping.
//!
//! - A parameter that no clause reads is ignored. Several that are read count as one target, for
//!   the calls that give them all the same label.
//! - A field that an equation fixes, as in `a = r.cell`, is replaced by that term. It is filled in
//!   when a step is written down.
//! - A slot or a left candidate under `exists` becomes a *hidden* field, which nothing reads.

use crate::chain::plan::LoweredClause;
use crate::chain::window::for_each_read;
use crate::plan::*;
use sudolog_language::board::Sort;

/// A stored step has so many words for hidden fields.
pub const HIDDEN_WORDS: usize = 2;

/// The clauses for the first step and those for later ones, without what is spare.
pub(super) struct Trimmed {
    pub clauses: [Vec<LoweredClause>; 2],
    /// The positions of the parameters that must all be the target.
    pub targets: Vec<usize>,
    pub has_hidden_fields: bool,
}

/// `None` if a parameter that is read is no label. Hidden fields lie from word `hidden` on.
pub(super) fn trimmed(
    Compiler { build, rewrites, .. }: &mut Compiler,
    parameters: &[Var],
    trail: Var,
    hidden: usize,
    clauses: [&[LoweredClause]; 2],
) -> Option<Trimmed> {
    let mut clauses = clauses.map(<[_]>::to_vec);
    let conjuncts = || clauses.iter().flatten().flat_map(|clause| &clause.conjuncts);
    let is_read = |&at: &usize| conjuncts().any(|conjunct| conjunct.mentions(parameters[at]));
    let targets: Vec<usize> = (0..parameters.len()).filter(is_read).collect();
    let holds = |at: usize| build.vars[parameters[at].0];
    if !(0..parameters.len()).all(|at| matches!(holds(at), Holds::Element(_)))
        || targets.iter().any(|&at| holds(at) != Holds::Element(Sort::Label))
    {
        return None;
    }
    let [target, others @ ..] =
        &Vec::from_iter(targets.iter().map(|&at| Term::Var(parameters[at])))[..]
    else {
        return None;
    };
    let merged: Substitution = others.iter().map(|other| (other.clone(), target.clone())).collect();
    let mut has_hidden_fields = false;
    for clause in clauses.iter_mut().flatten() {
        clause.substitute(build, &merged)?;
        // What was said of two parameters may now be seen to be the same.
        if !merged.is_empty() && rewrites.has(Rewrite::NormalForm) {
            clause.normalise(build);
        }
        has_hidden_fields |= clause.uncover_fields(build, hidden);
    }
    clauses.iter_mut().for_each(|all| all.retain(|own| !own.conjuncts.contains(&Prop::FALSE)));
    let mut fields: Vec<Field> = Vec::new();
    for (_, field) in clauses.iter().flatten().flat_map(|clause| &clause.head.fields) {
        fields.extend((!fields.contains(field)).then_some(*field));
    }
    for field in fields.into_iter().rev() {
        drop_field(build, &mut clauses, field, trail)?;
    }
    Some(Trimmed { clauses, targets, has_hidden_fields })
}

/// Replaces a field by its term in each clause that has one for it, unless a later step would then
/// not know what to read in its place.
fn drop_field(
    build: &mut Builder,
    clauses: &mut [Vec<LoweredClause>; 2],
    field: Field,
    trail: Var,
) -> Option<()> {
    let mut readers = Vec::new();
    for conjunct in clauses[1].iter().flat_map(|clause| &clause.conjuncts) {
        for_each_read(conjunct, trail, &mut |step, read| {
            readers.extend((read == Some(field)).then_some(step))
        });
    }
    let mut in_its_place = Substitution::new();
    for reader in readers {
        let steps = clauses.iter().flatten().filter(|clause| !clause.head.is_end);
        let mut terms = steps.map(|clause| {
            let term = clause.term_for(field).filter(|term| !term.mentions_any(&[trail]))?;
            Some(clause.as_stored(term, reader))
        });
        // Further back may lie the start, which has values of its own.
        match terms.next().flatten().filter(|_| reader.back == 0) {
            Some(term) if terms.all(|other| other.as_ref() == Some(&term)) => {
                in_its_place.push((Term::Field(reader, field), term))
            }
            _ => return Some(()),
        }
    }
    let last = StepRef { trail, at: At::Last, back: 0 };
    for clause in clauses.iter_mut().flatten() {
        let mut substitution = in_its_place.clone();
        if let Some(term) = clause.term_for(field).cloned() {
            clause.derived.insert(0, (field, clause.as_stored(&term, last)));
            let at = clause.head.fields.iter().position(|own| own.1 == field)?;
            substitution.push((Term::Var(clause.head.fields.remove(at).0), term));
        }
        clause.substitute(build, &substitution)?;
    }
    Some(())
}

impl LoweredClause {
    fn normalise(&mut self, build: &mut Builder) {
        let (conjuncts, spans): (Vec<Prop>, Vec<_>) = self.take_conjuncts().into_iter().unzip();
        for (normal, span) in normalised(build, &conjuncts, true).into_iter().zip(spans) {
            self.add_conjuncts(normal.into_conjuncts(), span);
        }
    }

    fn substitute(&mut self, build: &mut Builder, substitution: &Substitution) -> Option<()> {
        if substitution.is_empty() {
            return Some(());
        }
        for (conjunct, span) in self.take_conjuncts() {
            // A field is named by its step's variable, so it goes before that is renamed.
            let replaced = conjunct.with_atoms(&|atom| Some(replaced_in_atom(atom, substitution)));
            let new = build.attempt(|build| build.substitute(&replaced, &mut Vec::new()))?;
            self.add_conjuncts(new.into_conjuncts(), span);
        }
        Some(())
    }

    /// Makes hidden fields of quantified slots and labels, as long as the clause has too few.
    fn uncover_fields(&mut self, build: &Builder, hidden: usize) -> bool {
        let before = self.head.fields.len();
        for (conjunct, span) in self.take_conjuncts() {
            let count = |is_slot: bool| {
                self.head.fields.iter().filter(|own| (own.1.sort == Sort::Slot) == is_slot).count()
            };
            let lacks = [count(true) == 0, count(false) < if self.head.is_end { 1 } else { 2 }];
            let place = |var: &Var| {
                let sorts = [Sort::Slot, Sort::Label];
                let at =
                    sorts.iter().position(|&sort| build.vars[var.0] == Holds::Element(sort))?;
                let field =
                    Field { offset: hidden + at, sort: sorts[at], is_set: false, filled_by: 0 };
                (lacks[at] && self.head.fields.iter().all(|own| own.1 != field))
                    .then_some((*var, field))
            };
            let fields: Option<Vec<_>> = match &conjunct {
                Prop::Exists(true, block) => block.vars.iter().map(place).collect(),
                _ => None,
            };
            match fields.filter(
                |fields| !matches!(fields[..], [a, b, ..] if a.1 == b.1 || fields.len() > 2),
            ) {
                Some(fields) => {
                    self.head.fields.extend(fields);
                    self.add_conjuncts(conjunct.children().to_vec(), span);
                }
                None => self.add_conjuncts(vec![conjunct], span),
            }
        }
        self.head.fields.len() > before
    }

    /// The term that a conjunct says the field equals. It reads no step but the last few.
    fn term_for(&self, field: Field) -> Option<&Term> {
        let &(var, _) = self.head.fields.iter().find(|own| own.1 == field)?;
        let is_recent = |term: &&Term| {
            term.leaves()
                .iter()
                .all(|leaf| !matches!(leaf, Term::Field(step, _) if step.at != At::Last))
        };
        self.conjuncts.iter().find_map(|conjunct| match conjunct {
            Prop::Atom(true, atom) => equated(atom, var).filter(is_recent),
            _ => None,
        })
    }

    /// A term of this clause as it reads once the clause's step is stored at `step`.
    fn as_stored(&self, term: &Term, step: StepRef) -> Term {
        match term {
            Term::Var(var) => match self.head.fields.iter().find(|own| own.0 == *var) {
                Some(&(_, field)) => Term::Field(step, field),
                None => term.clone(),
            },
            Term::Field(own, field) => Term::Field(StepRef { back: own.back + 1, ..step }, *field),
            Term::Apply(function, arguments) => Term::Apply(
                *function,
                arguments.iter().map(|argument| self.as_stored(argument, step)).collect(),
            ),
            Term::Constant(..) => term.clone(),
        }
    }
}
