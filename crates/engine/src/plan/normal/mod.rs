//! Brings the wordings of one condition to one normal form, so that they get one plan.
//!
//! [`Builder`] already removes the differences that show within one connective, such as De Morgan's
//! laws. What is left needs the *context*: each conjunct is simplified under the assumption that
//! the conjuncts beside it and around it hold. These are the *facts*.
//!
//! - A part that is a fact is true, and one that contradicts a fact is false.
//! - `counts` knows the ways to say how many: by counting, by pairs, or by naming them all.
//! - `coordinates` chooses between a label and its number, row and column.
//! - `forms` compares formulas, and `symmetry` uses that to find interchangeable variables.
//!   `gathering` can make a set of those.
//!
//! # Example
//!
//! ```text
//! x in v and candidate(x) and forall a, b in v { candidate(a) and candidate(b) -> a = b }
//! ```
//!
//! The last conjunct forbids two different labels with one property, so it is a count: `at-most 1
//! a in v { candidate(a) }`. The facts say that x is such a label. So there is no other, which is
//! how the library says it: `forall a in v { candidate(a) -> a = x }`.

mod coordinates;
mod counts;
mod forms;
mod gathering;
mod symmetry;

pub use coordinates::exchanges;
pub use forms::{Form, Forms};
pub use gathering::Gathering;
pub use symmetry::orderings;

use super::prop::*;
use super::{Builder, LoweredPattern, PlanError};

/// One law can make room for another, so a conjunction is gone over until nothing changes.
const MAX_PASSES: usize = 6;
/// The most alternatives over which a `forall` is split.
const MAX_CASES: usize = 4;

type Normal = Result<Prop, PlanError>;

struct Normaliser<'n, 'b> {
    build: &'n mut Builder<'b>,
    forms: Forms,
    facts: Vec<Form>,
    /// The terms of which the facts say something.
    terms: Vec<Term>,
    /// Whether to drop an `exists` for which the facts name a witness. In a flat pattern it is
    /// kept, since it can be tested before that witness is chosen.
    drops_witnessed: bool,
}

/// The normal form of each conjunct. If they are too large for that, they stay as they are.
pub fn normalised(build: &mut Builder, conjuncts: &[Prop], is_clause: bool) -> Vec<Prop> {
    let normal = build.attempt(|build| {
        let ((forms, facts, terms), mut parts) = (Default::default(), conjuncts.to_vec());
        Normaliser { build, forms, facts, terms, drops_witnessed: is_clause }
            .together(&mut parts)?;
        Ok(parts)
    });
    normal.unwrap_or_else(|| conjuncts.to_vec())
}

impl LoweredPattern {
    pub fn normalise(&mut self, build: &mut Builder, is_clause: bool) {
        let parts = normalised(build, &self.conjuncts, is_clause);
        let last = self.spans.last().copied().unwrap_or_default();
        let (written, mut spans) = (self.spans.iter().chain(std::iter::repeat(&last)), Vec::new());
        for (part, &span) in parts.iter().zip(written) {
            spans.extend(std::iter::repeat_n(span, part.conjuncts().len()));
        }
        (self.conjuncts, self.spans) = (Prop::and(parts).into_conjuncts(), spans);
    }
}

impl Normaliser<'_, '_> {
    fn form(&mut self, prop: &Prop, sign: bool) -> Form {
        self.forms.of(&self.build.vars, prop, sign)
    }

    fn facts_of(&mut self, prop: &Prop) -> Vec<Form> {
        prop.conjuncts().iter().map(|conjunct| self.form(conjunct, true)).collect()
    }

    /// Simplifies each part in turn, given the others as they then are. Of two that say the same,
    /// only the first stays.
    fn together(&mut self, parts: &mut [Prop]) -> Result<(), PlanError> {
        let (outer_facts, outer_terms) = (self.facts.len(), self.terms.len());
        coordinates::join_equations(parts);
        let mut facts: Vec<Vec<Form>> = parts.iter().map(|part| self.facts_of(part)).collect();
        for _ in 0..MAX_PASSES {
            let mut has_changed = false;
            self.note_terms(parts);
            for position in (0..parts.len()).rev() {
                self.facts.extend(facts[..position].iter().chain(&facts[position + 1..]).flatten());
                let simpler = self.simplified(&parts[position])?;
                self.facts.truncate(outer_facts);
                let own = self.facts_of(&simpler);
                if own != facts[position] {
                    (parts[position], facts[position], has_changed) = (simpler, own, true);
                }
            }
            self.terms.truncate(outer_terms);
            if !has_changed {
                break;
            }
        }
        Ok(())
    }

    fn note_terms(&mut self, parts: &[Prop]) {
        for conjunct in parts.iter().flat_map(Prop::conjuncts) {
            let Prop::Atom(true, atom @ (Atom::Marked(..) | Atom::Related(..))) = conjunct else {
                continue;
            };
            let mut pending: Vec<&Term> = atom.terms().collect();
            while let Some(term) = pending.pop() {
                if let Term::Apply(_, arguments) = term {
                    pending.extend(arguments);
                }
                if !self.terms.contains(term) {
                    self.terms.push(term.clone());
                }
            }
        }
    }

    fn all(&mut self, conjuncts: &[Prop]) -> Normal {
        let mut parts = conjuncts.to_vec();
        self.together(&mut parts)?;
        Ok(Prop::and(parts))
    }

    fn simplified(&mut self, prop: &Prop) -> Normal {
        self.build.spend()?;
        for sign in [true, false] {
            let form = self.form(prop, sign);
            if self.facts.contains(&form) {
                return Ok(Prop::truth(sign));
            }
        }
        Ok(match prop {
            Prop::And(parts) => self.all(parts)?,
            Prop::Or(_) => self.all(prop.clone().negated().children())?.negated(),
            Prop::Exists(sign, block) => {
                let block = self.block(block)?;
                self.exists(block, *sign)?.signed(*sign)
            }
            Prop::Count(sign, block, min, max) => {
                let block = self.block(block)?;
                self.count(block, *sign, *min, *max)?.signed(*sign)
            }
            Prop::Atom(..) | Prop::Chain(..) | Prop::Let(..) => prop.clone(),
        })
    }

    fn block(&mut self, block: &Block) -> Result<Block, PlanError> {
        let Block { vars, conjuncts } = coordinates::chosen(self.build, block)?;
        Ok(Block { vars, conjuncts: self.all(&conjuncts)?.into_conjuncts() })
    }

    /// That the block has a solution. `sign` is false if that is going to be negated.
    fn exists(&mut self, block: Block, sign: bool) -> Normal {
        if let Some(count) = self.as_count(&block)? {
            return Ok(count);
        }
        if self.drops_witnessed && !self.known_solutions(&block)?.is_empty() {
            return Ok(Prop::TRUE);
        }
        let Block { vars, mut conjuncts } = block;
        // "All are among these, and all are open" is better planned as two conjuncts.
        let is_or = |conjunct: &Prop| matches!(conjunct, Prop::Or(_));
        let cases = match conjuncts.iter().filter(|conjunct| !conjunct.is_step_range()).count() {
            1 => conjuncts.iter().position(is_or),
            _ => conjuncts.iter().position(|conjunct| !sign && names_members(conjunct, &vars)),
        };
        match cases.map(|position| conjuncts.remove(position)) {
            Some(cases) => self.build.exists_any(vars, conjuncts, cases),
            None => self.build.exists(vars, Prop::and(conjuncts)),
        }
    }
}

/// Whether it is an `or`, one case of which says what a variable is or is not.
fn names_members(prop: &Prop, vars: &[Var]) -> bool {
    let Prop::Or(cases) = prop else { return false };
    let excepts = |conjunct: &Prop| match conjunct {
        Prop::Atom(false, Atom::Member(Term::Var(var), SetRef::Var(_))) => vars.contains(var),
        Prop::Atom(false, atom) => vars.iter().any(|&var| super::equated(atom, var).is_some()),
        _ => false,
    };
    cases.len() <= MAX_CASES && cases.iter().flat_map(Prop::conjuncts).any(excepts)
}
