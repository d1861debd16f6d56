//! Reads the conjuncts of one clause as the demands of a [`WalkClause`].
//!
//! Each conjunct is sorted into [`Parts`] by what it says, so their order does not matter.
//! `assemble` then checks that nothing essential is missing, and turns the parts into tables. The
//! conjuncts are in the planner's normal form, where `forall x in v { F }` reads
//! `not exists x { x in v and not F }`.
//!
//! A clause may single out one earlier step, as `linked(x, previous.previous.r)` does. That is no
//! [`RelatedLabels`]. It is read as if it said "any earlier step", which rules out more and so
//! loses no chain. The conjunct as written goes into the residue, and rejects the steps that this
//! lets through.

use super::explain::{Flaw, Misfit};
use super::recognise::Reader;
use super::relations::position_or_push;
use super::{Grouped, RelatedLabels, WalkClause};
use crate::chain::plan::LoweredClause;
use crate::plan::*;
use sudolog_language::board::{Mark, Relation, Sort};

/// Positions in [`WalkClause::fields`].
pub(super) const SLOT: usize = 0;
const LEFT: usize = 1;
pub(super) const RIGHT: usize = 2;

/// The conjuncts of one clause, sorted by what they say.
#[derive(Default)]
pub(super) struct Parts {
    left: Demands,
    pub right: Demands,
    /// What the conjunct that gives `left.inside` says of an `l` that is a value.
    entry_of_value: Option<Prop>,
    ruled_out: Option<RelatedLabels>,
    /// From "the group `r` has a candidate outside these labels".
    pub one_outside: Option<RelatedLabels>,
    /// From "the group `r` is single, or has two candidates outside these labels".
    pub two_outside: Option<RelatedLabels>,
    /// The conditions on `v` alone that do not depend on the state.
    slots: Vec<Prop>,
    residue: Vec<Prop>,
}

/// What a clause says of `l`, or of `r`.
#[derive(Default)]
pub(super) struct Demands {
    pub is_in_slot: bool,
    is_candidate: bool,
    is_no_value: bool,
    /// A formula that it must satisfy, and some that it must not. Each holds of few labels.
    inside: Option<Prop>,
    outside: Vec<Prop>,
}

impl Parts {
    fn demands(&mut self, role: usize) -> &mut Demands {
        if role == LEFT { &mut self.left } else { &mut self.right }
    }
}

impl WalkClause {
    pub(super) fn var(&self, role: usize) -> Var {
        self.fields[role].0
    }

    /// Which of `v`, `l` and `r` the term is.
    fn role_of(&self, term: &Term) -> Option<usize> {
        self.fields.iter().position(|(var, _)| *term == Term::Var(*var))
    }

    /// Which of `l` and `r` the term is.
    fn label_role_of(&self, term: &Term) -> Option<usize> {
        self.role_of(term).filter(|&role| role != SLOT)
    }
}

impl Reader<'_, '_> {
    /// `fields` are `v`, `l` and perhaps `r`, in that order.
    pub(super) fn read_clause(
        &mut self,
        lowered: &LoweredClause,
        fields: Vec<(Var, Field)>,
    ) -> Result<WalkClause, Misfit> {
        let (number, is_end) = (lowered.head.clause, lowered.head.is_end);
        let derived = lowered.derived.clone();
        let mut clause = WalkClause { number, is_end, fields, derived, ..WalkClause::default() };
        if clause.fields.get(RIGHT).is_some_and(|(_, field)| field.sort == Sort::Group) {
            if self.roles.right.sort != Sort::Group {
                return Err(Flaw::Fields.into());
            }
            clause.grouped = Some(Grouped::default());
        }
        let mut parts = Parts::default();
        // Only one relation that a label must have is tabulated, and a link is the most useful.
        let is_link = &mut |atom: &Atom| matches!(atom, Atom::Related(Relation::Linked, ..));
        let mut conjuncts: Vec<(usize, &Prop)> = lowered.conjuncts.iter().enumerate().collect();
        conjuncts.sort_by_key(|(_, conjunct)| !conjunct.any_atom(is_link));
        for (position, conjunct) in conjuncts {
            if !self.read_conjunct(conjunct, &mut clause, &mut parts) {
                parts.residue.push(conjunct.clone());
                clause.residue_spans.extend(lowered.spans.get(position));
            }
        }
        match self.assemble(&mut clause, parts) {
            Ok(()) => Ok(clause),
            // A conjunct is missing, so none of those that are there is to blame.
            Err(flaw @ Flaw::Members) => Err(Misfit { clause: Some(number), ..flaw.into() }),
            Err(flaw) => {
                Err(Misfit { clause: Some(number), unread: clause.residue_spans, ..flaw.into() })
            }
        }
    }

    /// Notes what the conjunct says. False if it must be tested as written.
    fn read_conjunct(
        &mut self,
        conjunct: &Prop,
        clause: &mut WalkClause,
        parts: &mut Parts,
    ) -> bool {
        let (v, roles) = (clause.var(SLOT), self.roles);
        let mut fields = conjunct.free_vars();
        fields.retain(|&var| var != self.target && var != self.trail);
        let is_about_all_of_slot =
            matches!(conjunct, Prop::Exists(false, _)) && fields.contains(&v);
        if clause.grouped.is_some() && fields.contains(&clause.var(RIGHT)) && !is_about_all_of_slot
        {
            return self.read_group(conjunct, clause, parts);
        }
        match conjunct {
            Prop::Atom(true, Atom::Related(Relation::InSlot, x, slot)) if *slot == Term::Var(v) => {
                let Some(role) = clause.label_role_of(x) else { return false };
                parts.demands(role).is_in_slot = true;
            }
            Prop::Atom(true, Atom::Marked(Mark::Candidate, x)) => {
                let Some(role) = clause.label_role_of(x) else { return false };
                parts.demands(role).is_candidate = true;
            }
            Prop::Atom(false, Atom::Marked(Mark::Value, x)) => {
                let Some(role) = clause.label_role_of(x) else { return false };
                parts.demands(role).is_no_value = true;
            }
            Prop::Atom(false, Atom::Equal(a, b))
                if clause.label_role_of(a).is_some() && clause.label_role_of(b).is_some() =>
            {
                clause.left_is_not_right = true
            }
            _ if self.is_new(conjunct, v, roles.slot) => clause.new_slot = true,
            _ if self.is_new(conjunct, clause.var(LEFT), roles.left) => clause.new_left = true,
            _ if clause.has_right() && self.is_new(conjunct, clause.var(RIGHT), roles.left) => {
                clause.right_was_not_left = true
            }
            _ if conjunct.is_static() && conjunct.free_vars() == [v] => {
                parts.slots.push(conjunct.clone())
            }
            Prop::Exists(false, block) if is_about_all_of_slot => {
                return self.read_ruled_out(block, clause, parts);
            }
            _ => {
                let [x] = fields[..] else { return false };
                let Some(role) = clause.label_role_of(&Term::Var(x)) else { return false };
                return self.read_relation(conjunct, x, role, parts);
            }
        }
        true
    }

    /// Whether the conjunct says that x differs from this field of every earlier step.
    fn is_new(&self, conjunct: &Prop, x: Var, field: Field) -> bool {
        let Prop::Exists(false, Block { vars, conjuncts }) = conjunct else { return false };
        let ([step], [Prop::Atom(true, Atom::MadeBy(_, u64::MAX)), Prop::Atom(true, atom)]) =
            (&vars[..], &conjuncts[..])
        else {
            return false;
        };
        let earlier = StepRef { trail: self.trail, at: At::Var(*step), back: 0 };
        equated(atom, x) == Some(&Term::Field(earlier, field))
    }

    /// Reads a conjunct that relates x, which is `l` or `r`, to the target or to earlier steps.
    ///
    /// Tables list the labels that are related, so they should be few. `linked(l, previous.r)`
    /// holds of few labels, and `l` must be inside that set. `r != z` holds of most, so its
    /// negation is tabulated, and `r` must be outside.
    fn read_relation(&mut self, conjunct: &Prop, x: Var, role: usize, parts: &mut Parts) -> bool {
        let condition = assuming_open(conjunct, x);
        let seems_rare = probability(&self.compiler.build, &condition) < 0.5;
        let is_sparse = |sign: &bool| self.relations.is_sparse(condition.clone().signed(*sign), x);
        let Some(is_rare) = [seems_rare, !seems_rare].into_iter().find(is_sparse) else {
            return false;
        };
        let demands = parts.demands(role);
        if !is_rare {
            demands.outside.push(condition.negated());
            return true;
        }
        if demands.inside.is_some() {
            return false;
        }
        demands.inside = Some(condition);
        if role == LEFT {
            parts.entry_of_value = Some(assuming_value(conjunct, x));
        }
        true
    }

    /// Reads `forall x in v { x = r or ruled-out(x) }`, given the block that describes a
    /// counter-example: a candidate x of `v` that is not `r` and is not ruled out.
    fn read_ruled_out(
        &mut self,
        block: &Block,
        clause: &mut WalkClause,
        parts: &mut Parts,
    ) -> bool {
        let [x] = block.vars[..] else { return false };
        let in_slot = Atom::Related(Relation::InSlot, Term::Var(x), Term::Var(clause.var(SLOT)));
        let in_slot = Prop::Atom(true, in_slot);
        let says =
            |mark| block.conjuncts.contains(&Prop::Atom(true, Atom::Marked(mark, Term::Var(x))));
        if !block.conjuncts.contains(&in_slot) {
            return false;
        }
        if says(Mark::Value) {
            // This conjunct forbids values in `v`, as `open(v)` does. It needs no test, since
            // `assemble` makes sure that `l` is open, and a slot with an open label has no value.
            // If it forbids every value, with no further condition, it also shows that `l` is none.
            parts.left.is_no_value |= block.conjuncts.len() == 2;
            return true;
        }
        if parts.ruled_out.is_some() || !says(Mark::Candidate) {
            return false;
        }
        // By role: whether x is excepted if it is that field.
        let mut is_excepted = [false; 3];
        let mut pieces = Vec::new();
        for conjunct in block.conjuncts.iter().filter(|conjunct| **conjunct != in_slot) {
            let exception = match conjunct {
                Prop::Atom(false, Atom::Related(Relation::InGroup, member, group))
                    if *member == Term::Var(x) =>
                {
                    Some(group)
                }
                Prop::Atom(false, atom) => equated(atom, x),
                _ => None,
            };
            match exception.and_then(|term| clause.role_of(term)) {
                Some(role) => is_excepted[role] = true,
                None => pieces.push(assuming_open(conjunct, x).negated()),
            }
        }
        if is_excepted[RIGHT] != clause.has_right() {
            return false;
        }
        let Some(pieces) = self.relations.classify(pieces, x) else { return false };
        let exact = self.relations.exactly(&pieces);
        parts.ruled_out = exact;
        if exact.is_none() && self.starts_at_target {
            parts.ruled_out = self.relations.widened(&pieces);
        }
        if parts.ruled_out.is_some() {
            clause.left_may_survive = is_excepted[LEFT];
        }
        exact.is_some()
    }

    /// Checks that the parts make a clause of a walk, and fills in the clause's tables.
    fn assemble(&mut self, clause: &mut WalkClause, parts: Parts) -> Result<(), Flaw> {
        let Parts { left, right, .. } = parts;
        let is_grouped = clause.grouped.is_some();
        let has_left = left.is_in_slot && left.is_candidate;
        let has_right = right.is_in_slot && (right.is_candidate || is_grouped);
        if !has_left || clause.has_right() && !has_right {
            return Err(Flaw::Members);
        }
        clause.ruled_out = parts.ruled_out.ok_or(Flaw::Survivors)?;
        let counts_survivors = [parts.one_outside, parts.two_outside] == [parts.ruled_out; 2];
        if is_grouped && (!counts_survivors || clause.left_may_survive) {
            return Err(Flaw::Group);
        }
        let (Some(entry), Some(entry_of_value)) = (left.inside, parts.entry_of_value) else {
            return Err(Flaw::Entry);
        };
        let l = clause.var(LEFT);
        let mut tabulate = |pieces, x| self.relations.tabulate(pieces, x).ok_or(Flaw::Relation);
        clause.entry = tabulate(vec![entry.clone()], l)?;
        clause.not_left = tabulate(left.outside, l)?;
        if clause.has_right() {
            clause.not_right = tabulate(right.outside, clause.var(RIGHT))?;
            if let Some(inside) = right.inside {
                clause.only_right = Some(tabulate(vec![inside], clause.var(RIGHT))?);
            }
        }
        // The kernels see only open labels, so the clause must not allow an `l` that is a value. If
        // it does not say so outright, it is enough that such an `l` would be linked to the target
        // or to an `r`. Those are candidates, and no value is linked to a candidate.
        if !left.is_no_value {
            // To tabulate the same formula again would be slow with groups.
            let of_values = if entry_of_value == entry {
                Some(clause.entry)
            } else {
                self.relations.tabulate(vec![entry_of_value], l)
            };
            if !of_values.is_some_and(|labels| self.relations.is_linked(labels)) {
                return Err(Flaw::MayBeValue);
            }
        }
        if self.relations.includes_all(clause.ruled_out, clause.entry) {
            clause.left_may_survive = false;
        }
        let slots = self.relations.constant_set(clause.var(SLOT), &Prop::and(parts.slots));
        clause.slots = position_or_push(&mut self.slot_sets, slots.ok_or(Flaw::Relation)?);
        if !parts.residue.is_empty() {
            let outer = self.compiler.bound.len();
            self.compiler.bound.extend(clause.fields.iter().map(|(var, _)| var));
            clause.residue = Some(self.compiler.condition(parts.residue));
            self.compiler.bound.truncate(outer);
        }
        Ok(())
    }
}

/// The formula for an x that is open.
pub(super) fn assuming_open(prop: &Prop, x: Var) -> Prop {
    assuming(prop, x, &|mark| Some(mark == Mark::Candidate))
}

/// The formula for an x that is a value, and may or may not be a given.
fn assuming_value(prop: &Prop, x: Var) -> Prop {
    assuming(prop, x, &|mark| if mark == Mark::Given { None } else { Some(true) })
}

/// Replaces those marks of x that are `known` by true or false, except under a quantifier.
fn assuming(prop: &Prop, x: Var, known: &dyn Fn(Mark) -> Option<bool>) -> Prop {
    match prop {
        Prop::Atom(sign, Atom::Marked(mark, label)) if *label == Term::Var(x) => {
            known(*mark).map_or(prop.clone(), |holds| Prop::truth(*sign == holds))
        }
        Prop::And(parts) => Prop::and(parts.iter().map(|part| assuming(part, x, known))),
        Prop::Or(parts) => Prop::or(parts.iter().map(|part| assuming(part, x, known))),
        _ => prop.clone(),
    }
}
