//! Decides whether a chain is a walk, from its lowered clauses alone.
//!
//! The names of fields mean nothing here. A step with a slot and two labels can be read in two
//! ways, with either label as `l`. Each *reading* is tried, and the first that fits is taken. If
//! none does, the one that got furthest says why.

use super::explain::{Flaw, Misfit};
use super::relations::Relations;
use super::spare::{Trimmed, trimmed};
use super::{Walk, WalkClause};
use crate::chain::plan::LoweredClause;
use crate::packed::RelationId;
use crate::plan::*;
use sudolog_language::board::{BitSet, Sort};

/// Where a stored step keeps its `v`, `l` and `r`.
#[derive(Clone, Copy)]
pub(super) struct Roles {
    pub slot: Field,
    pub left: Field,
    pub right: Field,
}

/// Reads the clauses of a chain, with one choice of roles.
pub(super) struct Reader<'r, 'b> {
    pub compiler: &'r mut Compiler<'b>,
    pub relations: Relations<'b>,
    pub slot_sets: Vec<BitSet>,
    pub target: Var,
    pub trail: Var,
    pub roles: Roles,
    /// Whether the chain says `start r = z`.
    pub starts_at_target: bool,
}

impl Walk {
    /// `clauses` are those for the first step, and those for later ones. Hidden fields may be stored
    /// from word `hidden` of a step on.
    pub(in crate::chain) fn recognise(
        compiler: &mut Compiler,
        parameters: &[Var],
        start: &[(Field, LoweredArgument)],
        trail: Var,
        hidden: usize,
        clauses: [&[LoweredClause]; 2],
    ) -> Result<Walk, Misfit> {
        if !compiler.rewrites.has(Rewrite::Walks) {
            return Err(Flaw::SwitchedOff.into());
        }
        let Trimmed { clauses, targets, has_hidden_fields } =
            trimmed(compiler, parameters, trail, hidden, clauses).ok_or(Flaw::Parameters)?;
        let (target, clauses) = (parameters[targets[0]], clauses.each_ref().map(Vec::as_slice));
        let a_step = clauses.iter().copied().flatten().find(|clause| !clause.head.is_end);
        let a_step = a_step.ok_or(Flaw::Fields)?;
        let walks = readings(a_step).into_iter().filter_map(|fields| {
            let [(_, slot), (_, left), (_, right)] = fields[..] else { return None };
            let starts_at_target = start.iter().any(|(field, value)| {
                *field == right
                    && matches!(value, LoweredArgument::Element(term)
                        if targets.iter().any(|&at| *term == Term::Var(parameters[at])))
            });
            let reader = Reader {
                relations: Relations::new(compiler, target, right),
                compiler,
                slot_sets: Vec::new(),
                target,
                trail,
                roles: Roles { slot, left, right },
                starts_at_target,
            };
            Some(reader.walk(clauses))
        });
        let walk = first_fit(walks, a_step)?;
        Ok(Walk { targets, has_hidden_fields, ..walk })
    }
}

/// The first reading that fits, or else the misfit of the one that got furthest.
fn first_fit<T>(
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

/// The ways to list a clause's fields as `v` and `l`, or as `v`, `l` and `r`.
fn readings(clause: &LoweredClause) -> Vec<Vec<(Var, Field)>> {
    let fields = &clause.head.fields;
    let of_sort = |sort| -> Vec<_> {
        fields.iter().copied().filter(|(_, field)| field.sort == sort && !field.is_set).collect()
    };
    let [slots, labels, groups] = [Sort::Slot, Sort::Label, Sort::Group].map(of_sort);
    if clause.head.cost != 1 || slots.len() + labels.len() + groups.len() != fields.len() {
        return Vec::new();
    }
    match (&slots[..], &labels[..], &groups[..]) {
        (&[v], &[l], []) => vec![vec![v, l]],
        (&[v], &[l], &[r]) => vec![vec![v, l, r]],
        (&[v], &[a, b], []) => vec![vec![v, a, b], vec![v, b, a]],
        _ => Vec::new(),
    }
}

impl Reader<'_, '_> {
    fn walk(mut self, [first, later]: [&[LoweredClause]; 2]) -> Result<Walk, Misfit> {
        let mut read_all = |clauses: &[LoweredClause], before| -> Result<Vec<WalkClause>, Misfit> {
            let read = |(clause, fitted)| {
                self.read_any_way(clause).map_err(|own| Misfit { fitted, ..own })
            };
            clauses.iter().zip(before..).map(read).collect()
        };
        let clauses = [read_all(first, 0)?, read_all(later, first.len())?];
        let (all, later) = (|| clauses.iter().flatten(), &clauses[1]);
        let related = || all().flat_map(WalkClause::related_labels);
        let mut folded: Vec<RelationId> =
            related().map(|labels| labels.earlier).filter(|&id| id != 0).collect();
        folded.sort_unstable();
        folded.dedup();

        let rewrites = self.compiler.rewrites;
        let has_groups = self.roles.right.sort == Sort::Group;
        let is_sound = self.relations.is_sound(&clauses);
        let rights_first = self.relations.rights_first(&clauses, has_groups, is_sound, rewrites);
        let reads_more_than_rights = |clause: &WalkClause| {
            clause.residue.is_some() || clause.new_slot || clause.right_was_not_left
        };
        let skips_solution = is_sound && rewrites.has(Rewrite::Solution);
        Ok(Walk {
            branches_on_lefts: !rewrites.has(Rewrite::Matching)
                || all().any(reads_more_than_rights)
                || later.iter().any(|clause| clause.new_left != later[0].new_left),
            links: if skips_solution { self.relations.links() } else { None },
            // `lower_bound` needs a step to stay possible when more is ruled out. A step with a
            // group does not, since it needs survivors. The rights-first bound can do without that,
            // because it takes any slot without survivors for an end.
            saturates: rewrites.has(Rewrite::Saturate) && (!has_groups || rights_first.is_some()),
            remembers: rewrites.has(Rewrite::Transpositions),
            reads_previous: related().any(|labels| labels.previous != 0),
            clauses,
            relations: self.relations.tables,
            slot_sets: self.slot_sets,
            folded,
            rights_first,
            is_sound,
            has_groups,
            ..Walk::default()
        })
    }

    /// A step must keep `v`, `l` and `r` where later steps look for them. An end has no later
    /// steps, so any reading of it will do.
    fn read_any_way(&mut self, clause: &LoweredClause) -> Result<WalkClause, Misfit> {
        let Roles { slot, left, right } = self.roles;
        let keeps_roles = |fields: &Vec<(Var, Field)>| {
            clause.head.is_end || fields.iter().map(|(_, field)| *field).eq([slot, left, right])
        };
        let readings = readings(clause).into_iter().filter(keeps_roles);
        first_fit(readings.map(|fields| self.read_clause(clause, fields)), clause)
    }
}
