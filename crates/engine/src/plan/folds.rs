//! Finds the uses of `earlier` that a growing set can answer.
//!
//! `exists s in earlier { F(x, s) }` holds of the union, over the steps so far, of the x that
//! satisfy F. That set gains one term per step, so the history need not be read again.

use super::prop::*;
use super::{Builder, PlanError};

/// The set in `set` gains each `member` that satisfies the conjuncts for the last step.
pub struct Fold {
    pub set: Var,
    pub member: Var,
    pub conjuncts: Vec<Prop>,
}

/// Replaces the folds in `prop` by membership tests. `fixed` are the variables that stay the
/// same along a chain: its parameters and its trail.
pub fn extract_folds(
    build: &mut Builder,
    prop: Prop,
    fixed: &[Var],
    folds: &mut Vec<Fold>,
) -> Result<Prop, PlanError> {
    if let Prop::Exists(sign, block) = &prop
        && let [step] = block.vars[..]
        && let Holds::Step(trail) = build.vars[step.0]
        && let [x] =
            prop.free_vars().into_iter().filter(|var| !fixed.contains(var)).collect::<Vec<_>>()[..]
        && let Holds::Element(sort) = build.vars[x.0]
        && let Some(mut substitution) = as_last_step(block, step, trail)
    {
        let twin = folds
            .iter()
            .map(|fold| fold.member)
            .find(|member| build.vars[member.0] == Holds::Element(sort));
        let member = twin.unwrap_or_else(|| build.fresh(Holds::Element(sort)));
        substitution.push((Term::Var(x), Term::Var(member)));
        let body = block.conjuncts.iter().filter(|conjunct| !conjunct.is_step_range());
        let conjuncts =
            build.substitute(&Prop::and(body.cloned()), &mut substitution)?.into_conjuncts();
        let set =
            match folds.iter().find(|fold| fold.member == member && fold.conjuncts == conjuncts) {
                Some(same) => same.set,
                None => {
                    let set = build.fresh(Holds::Set(sort, None));
                    folds.push(Fold { set, member, conjuncts });
                    set
                }
            };
        return Ok(Prop::Atom(*sign, Atom::Member(Term::Var(x), SetRef::Var(set))));
    }
    let mut extract_all = |parts: Vec<Prop>| -> Result<Vec<Prop>, PlanError> {
        parts.into_iter().map(|part| extract_folds(build, part, fixed, folds)).collect()
    };
    Ok(match prop {
        Prop::Atom(..) | Prop::Chain(..) | Prop::Let(..) => prop,
        Prop::And(parts) => Prop::And(extract_all(parts)?),
        Prop::Or(parts) => Prop::Or(extract_all(parts)?),
        Prop::Exists(sign, Block { vars, conjuncts }) => {
            Prop::Exists(sign, Block { vars, conjuncts: extract_all(conjuncts)? })
        }
        Prop::Count(sign, Block { vars, conjuncts }, min, max) => {
            Prop::Count(sign, Block { vars, conjuncts: extract_all(conjuncts)? }, min, max)
        }
    })
}

/// Turns the fields of `step` into those of the last step, if the block reads nothing else of the
/// trail.
fn as_last_step(block: &Block, step: Var, trail: Var) -> Option<Vec<(Term, Term)>> {
    let mut leaves = Vec::new();
    let reads_more = Prop::And(block.conjuncts.clone()).any_atom(&mut |atom| {
        atom.terms().for_each(|term| term.collect_leaves(&mut leaves));
        match atom {
            Atom::MadeBy(owner, u64::MAX) => owner.at != At::Var(step),
            Atom::MadeBy(..) | Atom::SameStep(..) | Atom::Member(_, SetRef::Field(..)) => true,
            // A fold is found for every element, which would mean a search for each.
            Atom::Fact(..) | Atom::Chain(..) => true,
            _ => false,
        }
    });
    if reads_more {
        return None;
    }
    let mut substitution = Vec::new();
    for leaf in leaves {
        match leaf {
            Term::Field(owner, field) if owner.at == At::Var(step) => {
                substitution.push((
                    leaf.clone(),
                    Term::Field(StepRef { trail, at: At::Last, back: owner.back }, field),
                ));
            }
            Term::Field(..) => return None,
            _ => {}
        }
    }
    Some(substitution)
}
