//! Gathers variables that only stand for the members of a set into that set.
//!
//! `distinct(x, y) and candidate(x, a) and candidate(y, a) and n != x and n != y` says of the set
//! `{x, y}` that a has all its members, and that n is none. A set can be built member by member
//! with a bound on its spread, or be read off the members that it must have.

use super::Forms;
use crate::plan::prop::*;
use crate::plan::{Builder, PlanError};

pub struct Gathering<'g, 'b> {
    pub build: &'g mut Builder<'b>,
    pub members: &'g [Var],
    pub set: Var,
    pub forms: Forms,
}

impl Gathering<'_, '_> {
    /// Where the parts say the same of every member, says that once, of the set. They are the parts
    /// of an `and` or, if `needs_all` is false, of an `or`.
    pub fn regrouped(&mut self, parts: &[Prop], needs_all: bool) -> Result<Vec<Prop>, PlanError> {
        let (members, first) = (self.members, self.members[0]);
        let mut said = |part: &Prop| {
            let mut mentioned = members.iter().filter(|&&member| part.mentions(member));
            let member = *mentioned.next().filter(|_| mentioned.next().is_none())?;
            let part = std::slice::from_ref(part);
            Some((member, self.forms.renamed(&self.build.vars, part, &[(member, first)])))
        };
        let said: Vec<_> = parts.iter().map(&mut said).collect();
        let mut regrouped = Vec::new();
        for (part, own) in parts.iter().zip(&said) {
            match own.filter(|&(_, form)| {
                members.iter().all(|&member| said.contains(&Some((member, form))))
            }) {
                Some((member, _)) if member == first => {
                    regrouped.push(self.of_members(part, needs_all)?)
                }
                Some(_) => {}
                None => regrouped.push(self.within(part)?),
            }
        }
        Ok(regrouped)
    }

    /// What is said of the first member, said of all or of some.
    fn of_members(&mut self, prop: &Prop, needs_all: bool) -> Result<Prop, PlanError> {
        let x = self.build.fresh(self.build.vars[self.members[0].0]);
        let body =
            self.build.substitute(prop, &mut vec![(Term::Var(self.members[0]), Term::Var(x))])?;
        let is_member = Prop::Atom(true, Atom::Member(Term::Var(x), SetRef::Var(self.set)));
        Ok(self
            .build
            .exists_any(vec![x], vec![is_member], body.signed(!needs_all))?
            .signed(!needs_all))
    }

    fn within(&mut self, prop: &Prop) -> Result<Prop, PlanError> {
        if !prop.mentions_any(self.members) {
            return Ok(prop.clone());
        }
        let mut block = |own: &Block| -> Result<Block, PlanError> {
            let conjuncts = Prop::and(self.regrouped(&own.conjuncts, true)?).into_conjuncts();
            Ok(Block { vars: own.vars.clone(), conjuncts })
        };
        Ok(match prop {
            Prop::Exists(sign, own) => Prop::Exists(*sign, block(own)?),
            Prop::Count(sign, own, min, max) => Prop::Count(*sign, block(own)?, *min, *max),
            Prop::And(parts) => Prop::and(self.regrouped(parts, true)?),
            Prop::Or(parts) => Prop::or(self.regrouped(parts, false)?),
            _ => prop.clone(),
        })
    }
}
