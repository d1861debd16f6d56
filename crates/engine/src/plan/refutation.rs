//! Tells whether a formula over inductive predicates argues only as a trial over singles does.
//!
//! Suppose a label z, and take singles. Either a slot is emptied, or some labels end up *true* and
//! some *false*. A predicate of z and a label has a *role* if all its facts are true labels, or all
//! are false ones. That is shown by induction: its body must imply it, if its calls do.
//!
//! - z is true, and a label that is no candidate is false.
//! - What is linked to a true label is false.
//! - If all labels of a slot are false but one, that one is true.
//! - If all are false, or one label is both, the trial has met a contradiction.
//!
//! # Example
//!
//! In the library's forcing net, `forces` has the role true and `denied` the role false. The rule
//! asks for a slot that is all denied. So it holds only of labels that a trial refutes.

use super::prop::*;
use sudolog_language::board::{Mark, Relation};

/// A group with more predicates has too many ways to give them roles.
const MAX_PREDICATES: usize = 4;
/// How many cases and slots one question may go through.
const MAX_STEPS: u32 = 2_000;

/// For facts with these arguments: their label, and whether it is true.
pub type Roles<'r> = &'r dyn Fn(&Facts, &[Term]) -> Option<(Term, bool)>;

/// A label, and whether it is true.
type Claim = (Term, bool);

struct Trial<'t> {
    roles: Roles<'t>,
    steps: u32,
}

/// Whether the conjuncts imply that the trial of z meets a contradiction.
pub fn refutes(conjuncts: &[Prop], z: Var, roles: Roles) -> bool {
    Trial { roles, steps: 0 }.implies(conjuncts, vec![(Term::Var(z), true)], None)
}

/// The roles of a group of predicates of z, each given as its table, its label and its body.
pub fn roles_of(z: Var, predicates: &[(Var, Var, &Prop)]) -> Option<Vec<bool>> {
    let count = Some(predicates.len()).filter(|&count| count <= MAX_PREDICATES)?;
    let mut choices =
        (0..1 << count).map(|bits| (0..count).map(|at| bits >> at & 1 == 1).collect());
    choices.find(|choice: &Vec<bool>| {
        let roles = &|facts: &Facts, arguments: &[Term]| {
            let Facts::Table { register, .. } = facts else { return None };
            let member = predicates.iter().position(|(table, ..)| table == register)?;
            Some((arguments.last()?.clone(), choice[member]))
        };
        predicates.iter().zip(choice).all(|(&(_, label, body), &role)| {
            let (known, goal) = (vec![(Term::Var(z), true)], (Term::Var(label), role));
            Trial { roles, steps: 0 }.implies(body.conjuncts(), known, Some(&goal))
        })
    })
}

impl Trial<'_> {
    /// Whether the conjuncts and what is known lead to the goal, or else to a contradiction.
    fn implies(&mut self, conjuncts: &[Prop], mut known: Vec<Claim>, goal: Option<&Claim>) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return false;
        }
        let mut facts = Vec::new();
        conjuncts.iter().for_each(|conjunct| open_up(conjunct, &mut facts));
        loop {
            let before = known.len();
            for fact in &facts {
                let Some(claims) = self.claims(fact, &known) else { return true };
                for claim in claims {
                    if known.contains(&(claim.0.clone(), !claim.1)) {
                        return true;
                    }
                    known.extend((!known.contains(&claim)).then_some(claim));
                }
            }
            if goal.is_some_and(|goal| known.contains(goal)) {
                return true;
            } else if known.len() == before {
                break;
            }
        }
        let Some(at) = facts.iter().position(|fact| matches!(fact, Prop::Or(_))) else {
            return false;
        };
        let cases = facts.remove(at).into_disjuncts();
        let mut with = |case| self.implies(&[&facts[..], &[case]].concat(), known.clone(), goal);
        cases.into_iter().all(&mut with)
    }

    /// What one fact adds to what is known. `None` for a contradiction.
    fn claims(&mut self, fact: &Prop, known: &[Claim]) -> Option<Vec<Claim>> {
        let is = |term: &Term, truth: bool| known.contains(&(term.clone(), truth));
        let mut claims = Vec::new();
        match fact {
            Prop::Atom(false, Atom::Marked(Mark::Candidate, label)) => {
                claims.push((label.clone(), false))
            }
            Prop::Atom(true, Atom::Marked(Mark::Value, label)) => {
                claims.push((label.clone(), true))
            }
            Prop::Atom(true, Atom::Fact(facts, arguments)) => {
                claims.extend((self.roles)(facts, arguments))
            }
            Prop::Atom(true, Atom::Equal(a, b)) => {
                for (from, to) in [(a, b), (b, a)] {
                    let truths = [true, false].into_iter().filter(|&truth| is(from, truth));
                    claims.extend(truths.map(|truth| (to.clone(), truth)));
                }
            }
            Prop::Atom(true, Atom::Related(Relation::Linked, a, b)) => {
                let pairs = [(a, b), (b, a)].into_iter().filter(|(from, _)| is(from, true));
                claims.extend(pairs.map(|(_, to)| (to.clone(), false)));
            }
            Prop::Exists(false, block) => match self.survivors(block, known).as_deref() {
                Some([]) => return None,
                Some([only]) => claims.push((only.clone(), true)),
                _ => {}
            },
            _ => {}
        }
        Some(claims)
    }

    /// If no label of some slot satisfies the block: those of its labels that need not be false.
    fn survivors(&mut self, block: &Block, known: &[Claim]) -> Option<Vec<Term>> {
        let [x] = block.vars[..] else { return None };
        let range = block.conjuncts.iter().position(|own| slot_of(own, &Term::Var(x)).is_some())?;
        let (mut survivors, goal) = (Vec::new(), (Term::Var(x), false));
        for (_, conjunct) in block.conjuncts.iter().enumerate().filter(|(at, _)| *at != range) {
            if let Prop::Atom(false, atom) = conjunct
                && let Some(excepted) = super::equated(atom, x)
            {
                survivors.extend(
                    (!known.contains(&(excepted.clone(), false))).then(|| excepted.clone()),
                );
            } else if !self.implies(&[conjunct.clone().negated()], known.to_vec(), Some(&goal)) {
                return None;
            }
        }
        Some(survivors)
    }
}

/// Adds the conjuncts of a formula. What holds of some values of variables is said of those.
fn open_up(prop: &Prop, facts: &mut Vec<Prop>) {
    match prop {
        Prop::And(_) | Prop::Exists(true, _) => {
            prop.children().iter().for_each(|part| open_up(part, facts))
        }
        _ => facts.push(prop.clone()),
    }
}

/// The slot in which the conjunct says that the label lies.
pub fn slot_of<'p>(conjunct: &'p Prop, label: &Term) -> Option<&'p Term> {
    let Prop::Atom(true, Atom::Related(Relation::InSlot, own, slot)) = conjunct else {
        return None;
    };
    let mut is_fixed = true;
    label.visit_vars(&mut |var| is_fixed &= !slot.mentions_any(&[var]));
    (own == label && is_fixed).then_some(slot)
}
