//! Turns a model of the solver into a counter-example that a person can read.
//!
//! A model is a state full of values and eliminations that have nothing to do with the mistake.
//! They are taken back one at a time. A change is kept if the same binding is still an instance,
//! and still contradicts the same solution; else it is undone. A placed value that must stay
//! becomes a given if it can. Taking one thing back may free another, so the passes repeat until
//! one changes nothing. No single value or elimination can then be spared, though a quite different
//! example might be smaller.
//!
//! Every test is made by the reference evaluator, on the real rule; it leaves only the searches for
//! grounds to the engine. So a fault in the encoding cannot condemn a sound rule.
//!
//! # Example
//!
//! An X-wing that forgets `r1 != r2` errs with row 1 as both of its rows, number 1, and columns 1
//! and 2. The model might have thirty values and two hundred eliminations. All of the values can
//! go, if need be leaving behind the eliminations that they caused, and so can most of those. But
//! if a 1 is given back to any of r1c3 to r1c9, the row is no longer confined to the two columns.
//! What remains is an empty grid with these seven eliminations.
//!
//! # Rules that assume one solution
//!
//! These are refuted only by a puzzle that has one solution. So [`Draft::pin_solution`] first goes
//! the other way, and adds every given that the instance can bear. If that leaves one solution, the
//! simplification follows, and also undoes any change that lets in a second.

use super::domain::WholeBoard;
use super::encode::Encoder;
use super::question::{Goal, Posed};
use std::sync::Arc;
use sudolog_engine::solve::{Solutions, another_solution, count_watched};
use sudolog_engine::{Engine, Setup};
use sudolog_language::board::{BitSet, Element, Function, Label, Layout, Relation, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel, Instance, Lemmas, Member, Rule, Type, Value};
use sudolog_language::reference::Scope;

/// For the reference evaluator, in simplifying one counter-example.
pub const REPLAY_FUEL: u64 = 300_000_000;

pub struct Counterexample {
    pub member: Member,
    pub layout: Arc<Layout>,
    pub state: State,
    pub instance: Instance,
    /// The true labels of a solution of the state.
    pub solution: BitSet,
    /// A conclusion that contradicts that solution: whether it asserts, and its label. `None` for a
    /// lemma, none of whose guardians the solution has.
    pub wrong: Option<(bool, Label)>,
    /// What stands for the sort `Lemma`, if the rule ranges over that.
    pub lemmas: Vec<Member>,
    /// The cells that make up the pattern.
    pub cells: Vec<Element>,
}

/// A state and a solution in which an instance errs, to be simplified.
pub struct Draft<'a> {
    engine: &'a Engine<'a>,
    fuel: &'a Fuel,
    member: &'a Member,
    rule: &'a Rule,
    /// With [`Goal::Fires`], any conclusion counts as the wrong one.
    goal: Goal,
    binding: Vec<Value>,
    solution: BitSet,
    setup: Setup,
}

impl<'a> Draft<'a> {
    pub fn from_model(
        engine: &'a Engine,
        member: &'a Member,
        goal: Goal,
        encoder: &Encoder<WholeBoard>,
        posed: &Posed,
        fuel: &'a Fuel,
    ) -> Self {
        let (model, labels) = (&encoder.domain, engine.board().size(Sort::Label));
        let mut solution = BitSet::empty(labels);
        (0..labels).for_each(|label| {
            solution.set(label, model.circuit.value(model.solution[label as usize]))
        });
        let setup = model.setup();
        let binding = posed.env.values.iter().map(|value| encoder.decoded(value)).collect();
        Draft {
            engine,
            fuel,
            member,
            rule: &engine.program[member.rule],
            goal,
            binding,
            solution,
            setup,
        }
    }

    /// `None` if the instance does not hold in this state.
    fn conclusions(&self, state: &State) -> Option<Conclusions> {
        let reference = self.engine.guided_reference(self.rule.mirror, state, self.fuel);
        let conclusions = reference.conclusions_of(&self.rule.body, &self.binding);
        if self.fuel.is_out() { None } else { conclusions }
    }

    /// A conclusion of the instance that contradicts the solution.
    fn wrong(&self, state: &State) -> Option<(bool, Label)> {
        self.conclusions(state)?.iter().find(|&(asserts, label)| {
            self.goal == Goal::Fires || self.solution.contains(label) != asserts
        })
    }

    /// If the rule is a lemma.
    fn guardians(&self, state: &State) -> Option<Vec<Label>> {
        let scope = Scope::new(&self.rule.body.variables, self.binding.clone(), None);
        self.engine
            .guided_reference(self.rule.mirror, state, self.fuel)
            .guardians(&self.rule.body, &scope)
    }

    pub fn errs(&self) -> bool {
        let state = &self.engine.load(&self.setup).0;
        let Some(guardians) = self.guardians(state) else { return self.wrong(state).is_some() };
        let has_true_one = guardians.iter().any(|&label| self.solution.contains(label));
        (self.goal == Goal::Fires || !has_true_one) && self.conclusions(state).is_some()
    }

    /// The state whose solutions count when the rule makes an assumption.
    fn assumed(&self) -> State {
        let givens = Setup { givens: self.setup.givens.clone(), ..Setup::default() };
        self.engine.load(if self.rule.body.keeps_one { &self.setup } else { &givens }).0
    }

    /// The fuel that is charged for making a state.
    fn state_cost(&self) -> u64 {
        self.engine.board().size(Sort::Label).into()
    }

    /// Keeps a change to the setup if the instance still errs, and `also` holds.
    fn attempt(&mut self, change: impl FnOnce(&mut Setup), also: &dyn Fn(&Self) -> bool) -> bool {
        if !self.fuel.burn(self.state_cost()) {
            return false;
        }
        let before = self.setup.clone();
        change(&mut self.setup);
        let is_kept = self.setup != before && self.errs() && also(self);
        if !is_kept {
            self.setup = before;
        }
        is_kept
    }

    /// Tries to make the solution the only one. Each of its labels becomes a given if the instance
    /// still errs then. Under `@keeps(one-solution)` the state's solutions count, so false
    /// candidates are eliminated too.
    ///
    /// If a second solution remains, this returns the labels of ours that it lacks; else none.
    pub fn pin_solution(&mut self) -> Vec<Label> {
        for label in self.solution.clone().iter() {
            let give = |setup: &mut Setup| {
                setup.placed.retain(|&other| other != label);
                if !setup.givens.contains(&label) {
                    setup.givens.push(label);
                }
            };
            self.attempt(give, &|_| true);
        }
        if self.rule.body.keeps_one {
            let false_candidates = self.engine.load(&self.setup).0.open().without(&self.solution);
            for label in false_candidates.iter() {
                self.attempt(|setup| setup.eliminated.push(label), &|_| true);
            }
        }
        let other =
            another_solution(self.engine, &self.assumed(), &self.solution, self.fuel.watch());
        other.map_or(Vec::new(), |other| self.solution.without(&other).iter().collect())
    }

    /// Takes back every value and elimination that the mistake can do without.
    pub fn simplified(mut self, stays_unique: bool) -> Option<Counterexample> {
        let is_valid = |draft: &Self| {
            !stays_unique
                || count_watched(draft.engine, &draft.assumed(), draft.fuel.watch())
                    == Solutions::One
        };
        if !self.errs() || !is_valid(&self) {
            return None;
        }
        if self.rule.body.has_grounds {
            // Each attempt searches for the grounds anew, so there is time for only a few.
            self.fuel.refill(REPLAY_FUEL / 10);
        }
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            let Setup { givens, placed, eliminated } = self.setup.clone();
            let without = |list: &mut Vec<Label>, label| list.retain(|&other| other != label);
            for label in givens.into_iter().chain(placed) {
                let withdraw = |setup: &mut Setup| {
                    [&mut setup.givens, &mut setup.placed]
                        .into_iter()
                        .for_each(|list| without(list, label))
                };
                let give = |setup: &mut Setup| {
                    setup.givens.extend(setup.placed.iter().filter(|&&other| other == label));
                    without(&mut setup.placed, label);
                };
                is_changing |= self.attempt(withdraw, &is_valid) || self.attempt(give, &is_valid);
            }
            for label in eliminated {
                // Uniqueness is a matter of the givens alone.
                let is_valid = |draft: &Self| !draft.rule.body.keeps_one || is_valid(draft);
                is_changing |=
                    self.attempt(|setup| without(&mut setup.eliminated, label), &is_valid);
            }
        }
        // If the work ran out, the example is as simple as it got.
        self.fuel.refill(REPLAY_FUEL);
        let state = self.engine.load(&self.setup).0;
        let (conclusions, wrong) = (self.conclusions(&state)?, self.wrong(&state));
        if let Some((claim, guardians)) = self.rule.body.claim.as_ref().zip(self.guardians(&state))
        {
            self.binding[claim.variable.0] = Value::Set(guardians);
        } else if wrong.is_none() {
            return None;
        }
        let cells = self.pattern_cells(&state);
        let instance = Instance { conclusions, binding: self.binding };
        Some(Counterexample {
            member: self.member.clone(),
            layout: self.engine.board().layout.clone(),
            state,
            instance,
            solution: self.solution,
            wrong,
            lemmas: if self.rule.body.lemmas.contains(&Lemmas::Listed) {
                self.engine.selection.members.clone()
            } else {
                Vec::new()
            },
            cells,
        })
    }

    /// The cells to mark as the pattern: those that the header's variables name, and those with a
    /// candidate without which the instance fails. In a state without givens, also those of the
    /// candidates in any slot that has lost more than half of its labels.
    fn pattern_cells(&self, state: &State) -> Vec<Element> {
        let (board, seen) = (self.engine.board(), self.engine.mirrored(self.rule.mirror));
        let is_needed = |&label: &Label| {
            if self.fuel.is_out() {
                return false;
            }
            let mut state = state.clone();
            let _ = state.eliminate(board, label);
            self.conclusions(&state).is_none() && self.fuel.burn(self.state_cost())
        };
        let mut labels: Vec<Label> = state.open().iter().filter(is_needed).collect();
        let has_real_cells = self.rule.mirror.blocks;
        for variable in self.rule.body.pattern.binders.iter().map(|binder| binder.variable.0) {
            let cell = |&cell: &Element| seen.label(0, cell);
            match (self.rule.body.variables[variable].ty, &self.binding[variable]) {
                (Type::Element(Sort::Label), Value::Element(label)) => labels.push(*label),
                (Type::Element(Sort::Cell), Value::Element(own)) if has_real_cells => {
                    labels.push(cell(own))
                }
                (Type::Set(Sort::Cell), Value::Set(own)) if has_real_cells => {
                    labels.extend(own.iter().map(cell))
                }
                _ => {}
            }
        }
        let slots = board.lefts(Relation::InSlot);
        let open = |slot| slots.row(slot).iter().copied().filter(|&label| state.is_open(label));
        if self.setup.givens.is_empty() {
            labels.extend(
                (0..slots.keys())
                    .filter(|&slot| 2 * open(slot).count() < slots.row(slot).len())
                    .flat_map(open),
            );
        }
        let mut cells: Vec<Element> =
            labels.into_iter().map(|label| board.apply(Function::CellOf, label, 0)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
