//! Recognises, from its lowered clauses alone, a chain that walks from slot to slot.

use super::explain::{Flaw, Misfit};
use super::relations::{RelatedLabels, Relations};
use super::{Grouped, RightsFirst, Walk, WalkClause};
use crate::chain::plan::LoweredClause;
use crate::packed::RelationId;
use crate::plan::*;
use sudolog_language::board::{BitSet, Family, Mark, Relation, Sort};
use sudolog_language::syntax::Span;

struct Reader<'r, 'b> {
    compiler: &'r mut Compiler<'b>,
    relations: Relations<'b>,
    slot_sets: Vec<BitSet>,
    /// The variables that stay the same along a chain.
    fixed: [Var; 2],
    /// Where earlier steps keep their v, l and r.
    roles: [Field; 3],
    /// Whether the start has the target as its r.
    starts_at_target: bool,
}

/// The conjuncts of one clause, sorted by what they say.
#[derive(Default)]
struct Parts {
    /// For l and for r: in v, a candidate, not a value.
    basics: [[bool; 3]; 2],
    /// For l and for r: a related that it must lie in, and pieces of one that it must not.
    inside: [Option<Prop>; 2],
    outside: [Vec<Prop>; 2],
    /// What the conjunct that gives l its related says of an l that is a value.
    entry_of_value: Option<Prop>,
    ruled_out: Option<RelatedLabels>,
    /// If `r` is a group: the related_labels outside which it has one candidate, and two unless it is single.
    survivors: [Option<RelatedLabels>; 2],
    slots: Vec<Prop>,
    residue: Vec<Prop>,
    residue_spans: Vec<Span>,
}

impl Walk {
    pub(in crate::chain) fn recognise(
        compiler: &mut Compiler,
        parameters: &[Var],
        start: &[(Field, LoweredArgument)],
        trail: Var,
        clauses: [&[LoweredClause]; 2],
    ) -> Result<Walk, Misfit> {
        let target = match *parameters {
            _ if !compiler.rewrites.has(Rewrite::Walks) => return Err(Flaw::SwitchedOff.into()),
            [target] if compiler.build.vars[target.0] == Holds::Element(Sort::Label) => target,
            _ => return Err(Flaw::Parameters.into()),
        };
        let a_step = clauses.iter().copied().flatten().find(|clause| !clause.head.is_end);
        let a_step = a_step.ok_or(Flaw::Fields)?;
        let readings = role_assignments(a_step).into_iter().filter_map(|fields| {
            let roles = <[_; 3]>::try_from(fields).ok()?.map(|(_, field)| field);
            let relations = Relations::new(compiler, target, roles[2].sort);
            let fixed = [target, trail];
            let starts_at_target = start.iter().any(|(field, value)| {
                *field == roles[2]
                    && matches!(value, LoweredArgument::Element(term) if *term == Term::Var(target))
            });
            Some(
                Reader {
                    compiler,
                    relations,
                    slot_sets: Vec::new(),
                    fixed,
                    roles,
                    starts_at_target,
                }
                .walk(clauses),
            )
        });
        best(readings, a_step)
    }
}

/// The first reading that fits, or else why the best one does not.
fn best<T>(
    readings: impl Iterator<Item = Result<T, Misfit>>,
    clause: &LoweredClause,
) -> Result<T, Misfit> {
    let mut nearest = Misfit { clause: Some(clause.head.clause), ..Flaw::Fields.into() };
    for reading in readings {
        match reading {
            Ok(fit) => return Ok(fit),
            Err(misfit) => nearest = nearest.max(misfit),
        }
    }
    Err(nearest)
}

/// The ways to read a clause's fields as v and l, or as v, l and r.
fn role_assignments(clause: &LoweredClause) -> Vec<Vec<(Var, Field)>> {
    let of_sort = |sort| {
        clause
            .head
            .fields
            .iter()
            .copied()
            .filter(move |(_, field)| field.sort == sort && !field.is_set)
    };
    let (slots, labels): (Vec<_>, Vec<_>) =
        (of_sort(Sort::Slot).collect(), of_sort(Sort::Label).collect());
    let groups: Vec<_> = of_sort(Sort::Group).collect();
    match (&slots[..], &labels[..], &groups[..]) {
        _ if clause.head.cost != 1
            || slots.len() + labels.len() + groups.len() != clause.head.fields.len() =>
        {
            Vec::new()
        }
        (&[v], &[l], []) => vec![vec![v, l]],
        (&[v], &[l], &[r]) => vec![vec![v, l, r]],
        (&[v], &[a, b], []) => vec![vec![v, a, b], vec![v, b, a]],
        _ => Vec::new(),
    }
}

impl Reader<'_, '_> {
    fn walk(mut self, clauses: [&[LoweredClause]; 2]) -> Result<Walk, Misfit> {
        let mut read_all = |clauses: &[LoweredClause]| -> Result<Vec<WalkClause>, Misfit> {
            clauses.iter().map(|clause| self.read(clause)).collect()
        };
        let moves = [read_all(clauses[0])?, read_all(clauses[1])?];
        let all = || moves.iter().flatten();
        let mut folded: Vec<RelationId> = all()
            .flat_map(WalkClause::related_labels)
            .map(|related| related.earlier)
            .filter(|&id| id != 0)
            .collect();
        folded.sort_unstable();
        folded.dedup();
        let rewrites = self.compiler.rewrites;
        let branches_on_lefts = !rewrites.has(Rewrite::Matching)
            || all().any(|step| step.residue.is_some() || step.new_slot || step.right_was_not_left)
            || moves[1].iter().any(|step| step.new_left != moves[1][0].new_left);
        let has_groups = self.roles[2].sort == Sort::Group;
        let is_sound = self.relations.is_sound(&moves);
        let links = self.relations.links().filter(|_| is_sound);
        let wider = || self.relations.wider_rights_first(&moves, links.filter(|_| !has_groups)?);
        let rights_first = self.relations.rights_first(&moves, has_groups).or_else(wider);
        let remembers = rewrites.has(Rewrite::Transpositions);
        let rights_first =
            rights_first.filter(|_| rewrites.has(Rewrite::RightsFirst)).map(|rights_first| {
                RightsFirst {
                    remembers: remembers && rights_first.follows.is_some(),
                    ..rights_first
                }
            });
        let links = links.filter(|_| rewrites.has(Rewrite::Solution));
        let reads_previous =
            all().flat_map(WalkClause::related_labels).any(|related| related.previous != 0);
        // `relax` counts on a step staying possible as more is ruled_out. A step with a group needs
        // survivors, so only the rights_first, for which an emptied slot is an end, may saturate those.
        let saturates = rewrites.has(Rewrite::Saturate) && (!has_groups || rights_first.is_some());
        Ok(Walk {
            moves,
            relations: self.relations.tables,
            slot_sets: self.slot_sets,
            folded,
            branches_on_lefts,
            rights_first,
            is_sound,
            links,
            saturates,
            has_groups,
            remembers,
            reads_previous,
        })
    }

    fn read(&mut self, clause: &LoweredClause) -> Result<WalkClause, Misfit> {
        let roles = self.roles;
        let keeps_roles = |fields: &Vec<(Var, Field)>| {
            clause.head.is_end || fields.iter().map(|(_, field)| field).eq(&roles)
        };
        let readings = role_assignments(clause).into_iter().filter(keeps_roles).map(|fields| {
            let mut step = WalkClause {
                clause: clause.head.clause,
                is_end: clause.head.is_end,
                fields,
                ..WalkClause::default()
            };
            let mut parts = Parts::default();
            if step.fields.get(2).is_some_and(|(_, field)| field.sort == Sort::Group) {
                step.grouped = Some(Grouped::default()).filter(|_| roles[2].sort == Sort::Group);
                step.grouped.ok_or(Flaw::Fields)?;
            }
            for (position, conjunct) in clause.conjuncts.iter().enumerate() {
                if self.sort_conjunct(conjunct, &mut step, &mut parts).is_none() {
                    parts.residue.push(conjunct.clone());
                    parts.residue_spans.extend(clause.spans.get(position));
                }
            }
            let (clause, unread) = (Some(step.clause), parts.residue_spans.clone());
            // What is missing is in no conjunct.
            let unread = |flaw| if flaw == Flaw::Members { Vec::new() } else { unread };
            self.assemble(step, parts).map_err(|flaw| Misfit { flaw, clause, unread: unread(flaw) })
        });
        best(readings, clause)
    }

    fn sort_conjunct(
        &mut self,
        conjunct: &Prop,
        step: &mut WalkClause,
        parts: &mut Parts,
    ) -> Option<()> {
        let vars: Vec<Var> = step.fields.iter().map(|(var, _)| *var).collect();
        let (v, labels) = (vars[0], &vars[1..]);
        let side = |term: &Term| labels.iter().position(|&label| *term == Term::Var(label));
        let mut own = conjunct.free_vars();
        own.retain(|var| !self.fixed.contains(var));
        if step.grouped.is_some()
            && own.contains(&vars[2])
            && !matches!(conjunct, Prop::Exists(false, _) if own.contains(&v))
        {
            return self.read_group(conjunct, step, parts);
        }
        match conjunct {
            Prop::Atom(true, Atom::Related(Relation::InSlot, x, slot)) if *slot == Term::Var(v) => {
                parts.basics[side(x)?][0] = true
            }
            Prop::Atom(true, Atom::Marked(Mark::Candidate, x)) => parts.basics[side(x)?][1] = true,
            Prop::Atom(false, Atom::Marked(Mark::Value, x)) => parts.basics[side(x)?][2] = true,
            Prop::Atom(false, Atom::Equal(a, b)) if side(a).is_some() && side(b).is_some() => {
                step.left_is_not_right = true
            }
            _ if self.is_new(conjunct, v, self.roles[0]) => step.new_slot = true,
            _ if self.is_new(conjunct, labels[0], self.roles[1]) => step.new_left = true,
            _ if labels.get(1).is_some_and(|&r| self.is_new(conjunct, r, self.roles[1])) => {
                step.right_was_not_left = true
            }
            _ if conjunct.is_static() && conjunct.free_vars() == [v] => {
                parts.slots.push(conjunct.clone())
            }
            Prop::Exists(false, block) if own.contains(&v) => {
                return self.read_survivors(block, step, parts);
            }
            _ => {
                let &[x] = &own[..] else { return None };
                let (side, open) = (side(&Term::Var(x))?, assuming_open(conjunct, x));
                let guess = probability(&self.compiler.build, &open) < 0.5;
                let is_sparse = |sign: &bool| {
                    self.relations.is_sparse(open.clone().signed(*sign), x, self.roles[2])
                };
                let is_rare = [guess, !guess].into_iter().find(is_sparse)?;
                match open.signed(is_rare) {
                    piece if !is_rare => parts.outside[side].push(piece),
                    _ if parts.inside[side].is_some() => return None,
                    piece => {
                        parts.inside[side] = Some(piece);
                        if side == 0 {
                            parts.entry_of_value = Some(assuming_value(conjunct, x));
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// Reads a conjunct about an `r` that is a group.
    fn read_group(
        &mut self,
        conjunct: &Prop,
        step: &mut WalkClause,
        parts: &mut Parts,
    ) -> Option<()> {
        let ([v, r], [target, trail]) =
            ([0, 2].map(|role| Term::Var(step.fields[role].0)), self.fixed);
        let grouped = step.grouped.as_mut()?;
        match conjunct {
            Prop::Atom(true, atom)
                if *atom == Atom::Related(Relation::GroupInSlot, r.clone(), v) =>
            {
                parts.basics[1][0] = true
            }
            Prop::Atom(false, atom)
                if *atom == Atom::Related(Relation::InGroup, Term::Var(target), r.clone()) =>
            {
                grouped.avoids_target = true
            }
            Prop::Exists(false, Block { vars, conjuncts }) => {
                let earlier = StepRef { trail, at: At::Var(vars[0]), back: 0 };
                let holds_it = [
                    Atom::MadeBy(earlier, u64::MAX),
                    Atom::Related(Relation::GroupInGroup, Term::Field(earlier, self.roles[2]), r),
                ];
                (*conjuncts == holds_it.map(|atom| Prop::Atom(true, atom)))
                    .then(|| grouped.avoids_earlier = true)?;
            }
            Prop::Exists(true, block) if parts.survivors[0].is_none() => {
                parts.survivors[0] = Some(self.read_group_survivors(block, r)?)
            }
            Prop::Or(either)
                if parts.survivors[1].is_none()
                    && either.contains(&Prop::Atom(true, Atom::Is(Family::Single, r.clone()))) =>
            {
                let ([Prop::Count(true, block, 2, u32::MAX), _]
                | [_, Prop::Count(true, block, 2, u32::MAX)]) = &either[..]
                else {
                    return None;
                };
                parts.survivors[1] = Some(self.read_group_survivors(block, r)?);
            }
            _ => return None,
        }
        Some(())
    }

    /// Reads "x is a candidate in the group, and lies outside this related".
    fn read_group_survivors(&mut self, block: &Block, group: Term) -> Option<RelatedLabels> {
        let &[x] = &block.vars[..] else { return None };
        let needed = [
            Atom::Related(Relation::InGroup, Term::Var(x), group),
            Atom::Marked(Mark::Candidate, Term::Var(x)),
        ]
        .map(|atom| Prop::Atom(true, atom));
        let pieces = block
            .conjuncts
            .iter()
            .filter(|conjunct| **conjunct != needed[0])
            .map(|conjunct| assuming_open(conjunct, x).negated());
        self.relations
            .related(pieces.collect(), x, self.roles[2])
            .filter(|_| needed.iter().all(|atom| block.conjuncts.contains(atom)))
    }

    /// Whether the conjunct says that x differs from this field of every earlier step.
    fn is_new(&self, conjunct: &Prop, x: Var, field: Field) -> bool {
        let Prop::Exists(false, Block { vars, conjuncts }) = conjunct else { return false };
        let ([step], [Prop::Atom(true, Atom::MadeBy(_, u64::MAX)), Prop::Atom(true, atom)]) =
            (&vars[..], &conjuncts[..])
        else {
            return false;
        };
        equated(atom, x)
            == Some(&Term::Field(
                StepRef { trail: self.fixed[1], at: At::Var(*step), back: 0 },
                field,
            ))
    }

    /// Reads "no candidate x of v is other than r, and unexcused".
    fn read_survivors(
        &mut self,
        block: &Block,
        step: &mut WalkClause,
        parts: &mut Parts,
    ) -> Option<()> {
        let &[x] = &block.vars[..] else { return None };
        let in_slot = Prop::Atom(
            true,
            Atom::Related(Relation::InSlot, Term::Var(x), Term::Var(step.fields[0].0)),
        );
        let is = |mark| Prop::Atom(true, Atom::Marked(mark, Term::Var(x)));
        if !block.conjuncts.contains(&in_slot) {
            return None;
        } else if block.conjuncts.contains(&is(Mark::Value)) {
            // `assemble` makes sure that l is open, and a slot with an open label has no value.
            // If the conjunct forbids every value, it shows in turn that l is none.
            parts.basics[0][2] |= block.conjuncts.len() == 2;
            return Some(());
        } else if parts.ruled_out.is_some() || !block.conjuncts.contains(&is(Mark::Candidate)) {
            return None;
        }
        let mut spared = [false; 3];
        let mut pieces = Vec::new();
        for conjunct in block.conjuncts.iter().filter(|conjunct| **conjunct != in_slot) {
            let other = match conjunct {
                Prop::Atom(false, Atom::Related(Relation::InGroup, member, group))
                    if *member == Term::Var(x) =>
                {
                    Some(group)
                }
                Prop::Atom(false, atom) => equated(atom, x),
                _ => None,
            };
            match step.fields.iter().position(|(var, _)| other == Some(&Term::Var(*var))) {
                Some(role) => spared[role] = true,
                None => pieces.push(assuming_open(conjunct, x).negated()),
            }
        }
        (spared[2] == step.has_right()).then_some(())?;
        let exact = self.relations.related(pieces.clone(), x, self.roles[2]);
        let wider = || {
            self.starts_at_target.then(|| self.relations.wider_related(pieces, x, self.roles[2]))?
        };
        parts.ruled_out = Some(exact.or_else(wider)?);
        step.spares_left = spared[1];
        // A wider related only narrows the search, so the conjunct must still be tested.
        exact.map(|_| ())
    }

    fn assemble(&mut self, mut step: WalkClause, parts: Parts) -> Result<WalkClause, Flaw> {
        let Parts {
            mut basics,
            survivors,
            inside: [entry, only_right],
            outside: [not_left, not_right],
            entry_of_value,
            ruled_out,
            slots,
            residue,
            residue_spans,
        } = parts;
        let (vars, right): (Vec<Var>, _) =
            (step.fields.iter().map(|(var, _)| *var).collect(), self.roles[2]);
        basics[1][1] |= step.grouped.is_some();
        if basics[..vars.len() - 1]
            .iter()
            .any(|[in_slot, is_candidate, _]| !(*in_slot && *is_candidate))
        {
            return Err(Flaw::Members);
        }
        step.ruled_out = ruled_out.ok_or(Flaw::Survivors)?;
        if step.grouped.is_some() && (survivors != [ruled_out; 2] || step.spares_left) {
            return Err(Flaw::Group);
        }
        let mut related =
            |pieces, x| self.relations.related(pieces, x, right).ok_or(Flaw::Relation);
        let (entry, entry_of_value) = entry.zip(entry_of_value).ok_or(Flaw::Entry)?;
        step.entry = related(vec![entry.clone()], vars[1])?;
        step.not_left = related(not_left, vars[1])?;
        if let Some(&r) = vars.get(2) {
            step.not_right = related(not_right, r)?;
            step.only_right = only_right.map(|only| related(vec![only], r)).transpose()?;
        }
        // The kernels see open labels only, so the clause must rule out an l that is a value.
        // The target and each `r` are candidates, and no value is linked to a candidate in a
        // propagated state.
        if !basics[0][2] {
            let of_values = match entry_of_value {
                // Tabulating a related of groups again would be slow.
                same if same == entry => Some(step.entry),
                other => self.relations.related(vec![other], vars[1], right),
            };
            of_values
                .filter(|&related| self.relations.is_linked(related))
                .ok_or(Flaw::MayBeValue)?;
        }
        step.spares_left &= !self.relations.includes_all(step.ruled_out, step.entry);
        let slots =
            self.relations.constant_set(vars[0], &Prop::and(slots)).ok_or(Flaw::Relation)?;
        step.slots =
            self.slot_sets.iter().position(|known| *known == slots).unwrap_or(self.slot_sets.len());
        if step.slots == self.slot_sets.len() {
            self.slot_sets.push(slots);
        }
        if !residue.is_empty() {
            let outer = self.compiler.bound.len();
            self.compiler.bound.extend(&vars);
            step.residue = Some(self.compiler.tests(residue));
            self.compiler.bound.truncate(outer);
        }
        Ok(WalkClause { residue_spans, ..step })
    }
}

fn assuming_open(prop: &Prop, x: Var) -> Prop {
    assuming(prop, x, &|mark| Some(mark == Mark::Candidate))
}

fn assuming_value(prop: &Prop, x: Var) -> Prop {
    assuming(prop, x, &|mark| (mark != Mark::Given).then_some(true))
}

/// Puts in those marks of x that are `known`, except under a quantifier.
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
