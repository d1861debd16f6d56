//! Finds the uses of `earlier` that a growing set can answer.
//!
//! `exists s in earlier { F(x, s) }` holds of the union, over the steps so far, of the x that
//! satisfy F. That set gains one term per step, so the history need not be read again. F may also
//! speak of x by its coordinates, as a number and a cell.

use super::prop::*;
use super::{Builder, PlanError, Substitution, replaced_in_atom};
use sudolog_language::board::{Function, Sort};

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
        && let free =
            Vec::from_iter(prop.free_vars().into_iter().filter(|var| !fixed.contains(var)))
        && let Some(x) = as_one_element(build, &free)
        && let Some(body) = as_last_step(block, step, trail)
    {
        let sort = x.sort(&build.vars);
        let twin = folds
            .iter()
            .map(|fold| fold.member)
            .find(|member| build.vars[member.0] == Holds::Element(sort));
        let member = twin.unwrap_or_else(|| build.fresh(Holds::Element(sort)));
        let conjuncts =
            build.substitute(&body, &mut parts_of(&x, Term::Var(member)))?.into_conjuncts();
        let set =
            match folds.iter().find(|fold| fold.member == member && fold.conjuncts == conjuncts) {
                Some(same) => same.set,
                None => {
                    let set = build.fresh(Holds::Set(sort, None));
                    folds.push(Fold { set, member, conjuncts });
                    set
                }
            };
        return Ok(Prop::Atom(*sign, Atom::Member(x, SetRef::Var(set))));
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

/// The one variable, or the cell or label that has these variables for its coordinates.
fn as_one_element(build: &Builder, vars: &[Var]) -> Option<Term> {
    let of_sort = |sort| {
        vars.iter().find(|var| build.vars[var.0] == Holds::Element(sort)).copied().map(Term::Var)
    };
    let cell =
        || Some(Term::Apply(Function::Cell, vec![of_sort(Sort::Row)?, of_sort(Sort::Column)?]));
    let label = |cell| Some(Term::Apply(Function::Label, vec![of_sort(Sort::Number)?, cell?]));
    match *vars {
        [x] if matches!(build.vars[x.0], Holds::Element(_)) => Some(Term::Var(x)),
        [_, _] => cell().or_else(|| label(of_sort(Sort::Cell))),
        [_, _, _] => label(cell()),
        _ => None,
    }
}

/// What each variable of such an element is, if that element is `whole`.
fn parts_of(element: &Term, whole: Term) -> Substitution {
    let (parts, projections) = match element {
        Term::Apply(Function::Cell, parts) => (parts, [Function::RowOf, Function::ColumnOf]),
        Term::Apply(_, parts) => (parts, [Function::NumberOf, Function::CellOf]),
        _ => return vec![(element.clone(), whole)],
    };
    let of_part = |(part, own)| parts_of(part, Term::Apply(own, vec![whole.clone()]));
    parts.iter().zip(projections).flat_map(of_part).collect()
}

/// What the block says of `step`, said of the last step. `None` if it reads more of the trail.
fn as_last_step(block: &Block, step: Var, trail: Var) -> Option<Prop> {
    let body = Prop::and(block.conjuncts.iter().filter(|own| !own.is_step_range()).cloned());
    let (is_other, mut leaves) = (|owner: &StepRef| owner.at != At::Var(step), Vec::new());
    let reads_more = body.any_atom(&mut |atom| {
        atom.terms().for_each(|term| term.collect_leaves(&mut leaves));
        match atom {
            Atom::MadeBy(owner, _) | Atom::Member(_, SetRef::Field(owner, _)) => is_other(owner),
            Atom::SameStep(..) => true,
            // A fold is found for every element, which would mean a search for each.
            Atom::Fact(..) | Atom::Chain(..) => true,
            _ => false,
        }
    });
    let last = |owner: &StepRef| StepRef { trail, at: At::Last, back: owner.back };
    let mut substitution = Vec::new();
    for leaf in &leaves {
        match leaf {
            Term::Field(owner, _) if is_other(owner) => return None,
            Term::Field(owner, field) => {
                substitution.push((leaf.clone(), Term::Field(last(owner), *field)))
            }
            _ => {}
        }
    }
    let of_last = |atom: &Atom| match replaced_in_atom(atom, &substitution) {
        Atom::MadeBy(owner, clauses) => Some(Atom::MadeBy(last(&owner), clauses)),
        Atom::Member(term, SetRef::Field(owner, field)) => {
            Some(Atom::Member(term, SetRef::Field(last(&owner), field)))
        }
        other => Some(other),
    };
    (!reads_more).then(|| body.with_atoms(&of_last))
}
