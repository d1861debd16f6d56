//! Tests a weaker form of a conjunct before all its variables are bound.
//!
//! A finned fish needs a fin: a candidate of the block that lies in its rows and outside its
//! columns. Before the columns are chosen, it still needs a candidate of the block in its rows. That
//! is the conjunct with each atom about an unbound variable given the value that helps it most. If
//! even that fails, the inner loops need not run.
//!
//! A match is of use only if one of the rule's targets has something to conclude, so that is
//! weakened and tested in the same way.

use super::prop::*;
use super::{Compiler, Form, Forms, probability};

/// A test that is expected to pass more often than this costs more than it saves.
const MAX_CHANCE: f64 = 0.9;

/// The weaker conjuncts of one pattern that have been put to use.
#[derive(Default)]
pub struct Foreseen {
    forms: Forms,
    used: Vec<Form>,
}

impl Compiler<'_> {
    /// What is worth testing of the `later` conjuncts once `var` is bound.
    pub(super) fn foresee<'p>(
        &mut self,
        var: Var,
        unbound: &[Var],
        later: impl Iterator<Item = &'p Prop>,
        foreseen: &mut Foreseen,
    ) -> Vec<Prop> {
        let is_set = |var: &Var| matches!(self.build.vars[var.0], Holds::Set(..));
        if unbound.len() < 3 && !unbound.iter().any(is_set) {
            return Vec::new();
        }
        let mut tests = Vec::new();
        for conjunct in later.filter(|conjunct| conjunct.mentions(var)) {
            let weaker = weakened(conjunct, unbound, true);
            let weaker = self.build.attempt(|build| build.substitute(&weaker, &mut Vec::new()));
            for part in weaker.into_iter().flat_map(Prop::into_conjuncts) {
                let form = foreseen.forms.of(&self.build.vars, &part, true);
                if part.mentions(var)
                    && probability(&self.build, &part) <= MAX_CHANCE
                    && !foreseen.used.contains(&form)
                {
                    foreseen.used.push(form);
                    tests.push(part);
                }
            }
        }
        tests
    }
}

/// A formula without the unbound variables, and without searches, that this one implies. If `up` is
/// false, it implies this one instead.
fn weakened(prop: &Prop, unbound: &[Var], up: bool) -> Prop {
    let all = |up| prop.children().iter().map(move |part| weakened(part, unbound, up));
    let block = |own: &Block, up| Block { vars: own.vars.clone(), conjuncts: all(up).collect() };
    match *prop {
        Prop::And(_) => Prop::and(all(up)),
        Prop::Or(_) => Prop::or(all(up)),
        Prop::Exists(sign, ref own) => Prop::Exists(sign, block(own, up == sign)),
        Prop::Count(sign, ref own, min, max) if max == u32::MAX || up == sign => {
            Prop::Count(sign, block(own, up == sign), min, u32::MAX)
        }
        Prop::Atom(_, ref atom) if !prop.mentions_any(unbound) && atom.searched_for().is_none() => {
            prop.clone()
        }
        _ => Prop::truth(up),
    }
}
