//! Rules that may contradict a solution, as long as there is another.
//!
//! The author's `witness` names labels. Those that the solution lacks *enter* it, and push out the
//! true labels that they are linked to. Under `@assumes(unique-solution)` the result must be a
//! second solution of the givens, which cannot be. Under `@keeps(one-solution)` it must be a
//! solution of the state after the step.
//!
//! Take a unique rectangle that is wrong, so that the solution has 1, 2, 2, 1 in its four corners.
//! The witness names both numbers in all four cells. The four labels that the solution lacks enter
//! and push out the other four, which gives 2, 1, 1, 2.
//!
//! The solver is asked for an instance that errs and whose witness *fails*: nothing enters, two
//! entering labels are linked, a given is pushed out, a slot is left empty or a clue broken. Under `@keeps` it
//! also fails if it pushes out a value, uses an eliminated label, or disagrees with the action.

use super::circuit::Bit;
use super::domain::{AnySize, Domain, WholeBoard, is_met};
use super::encode::{Encoder, Maybe, Val};
use super::question::Posed;
use sudolog_language::board::{Label, Mark, Relation, Sort};
use sudolog_language::logic::RuleBody;

impl<'a> Encoder<'a, WholeBoard<'a>> {
    /// Whether the rule's witness fails to give such a solution; without a witness, it does.
    pub fn witness_fails(&mut self, rule: &'a RuleBody, posed: &Posed) -> Bit {
        let Some(witness) = &rule.witness else { return Bit::TRUE };
        let board = self.domain.real;
        let labels = 0..board.size(Sort::Label);
        let entering = |label: Label| {
            let symbol = Maybe::surely(self.domain.constant(Sort::Label, label));
            let env = posed.env.with(witness.label, Val::Element(symbol));
            let is_named = self.exactly(&witness.condition, &env);
            self.domain.circuit.and([is_named, !self.domain.solution[label as usize]])
        };
        let entering: Vec<Bit> = labels.clone().map(entering).collect();
        // A symbol for the place of the fault lets symmetry cut down the places to look at.
        let Some(place) = self.domain.fresh(Sort::Label) else { return Bit::TRUE };
        self.chosen.push(Val::Element(Maybe::surely(place)));
        let (domain, mut new_solution, mut is_faulty) = (&mut self.domain, Vec::new(), Vec::new());
        let kept = if rule.keeps_one { Mark::Value } else { Mark::Given };
        for label in labels.clone() {
            let (enters, was_true) = (entering[label as usize], domain.solution[label as usize]);
            let must_stay = domain.mark(kept, label);
            let is_barred =
                if rule.keeps_one { !domain.mark(Mark::Candidate, label) } else { Bit::FALSE };
            let circuit = &mut domain.circuit;
            let rivals = board.rights(Relation::Linked).row(label).iter();
            let is_excluded = circuit.or(rivals.map(|&rival| entering[rival as usize]));
            is_faulty.push(circuit.any_pair([
                (enters, is_excluded),
                (must_stay, is_excluded),
                (enters, is_barred),
            ]));
            new_solution.push(circuit.any_pair([(enters, Bit::TRUE), (was_true, !is_excluded)]));
        }
        let mut faults = Vec::new();
        for label in labels {
            let is_here = domain.selector(place, label);
            faults.push((is_here, is_faulty[label as usize]));
            for &slot in board.slots_of(label) {
                let members =
                    board.members(slot).iter().map(|&member| new_solution[member as usize]);
                faults.push((is_here, !domain.circuit.or(members)));
            }
        }
        faults.push((!domain.circuit.or(entering), Bit::TRUE));
        for part in &board.layout.parts {
            let has = |_, label: Label| new_solution[label as usize];
            faults.push((!is_met(&mut domain.circuit, board, part, &has), Bit::TRUE));
        }
        // Under `@keeps`, the new solution must also agree with the rule's actions.
        let actions = if rule.keeps_one { &posed.actions[..] } else { &[] };
        for &(asserts, label) in actions {
            let pairs: Vec<_> = (0..)
                .zip(&new_solution)
                .map(|(own, &bit)| (domain.selector(label.symbol, own), bit))
                .collect();
            faults.push((label.present, domain.circuit.any_pair(pairs).signed(!asserts)));
        }
        domain.circuit.any_pair(faults)
    }
}

impl<'a> Encoder<'a, AnySize<'a>> {
    /// The same on a board of any size, for a rule that keeps one solution and asserts one label.
    /// It may be set although the witness works.
    pub fn witness_may_fail(&mut self, rule: &'a RuleBody, posed: &Posed) -> Option<Bit> {
        if !rule.keeps_one || self.domain.known.has_clues {
            return None;
        }
        let (Some(witness), &[(true, asserted)]) = (&rule.witness, &posed.actions[..]) else {
            return None;
        };
        let [a, b, slot] =
            [Sort::Label, Sort::Label, Sort::Slot].map(|sort| self.domain.fresh(sort));
        let (a, b, slot) = (a?, b?, slot?);
        let mut enters = |label, sign| {
            let env = posed.env.with(witness.label, Val::Element(Maybe::surely(label)));
            let parts = [
                self.formula(&witness.condition, sign, &env).signed(sign),
                !self.domain.is_true(label),
            ];
            self.domain.circuit.and(parts).signed(sign)
        };
        let (a_enters, b_enters, is_left_out) =
            (enters(a, true), enters(b, true), enters(asserted.symbol, false));
        let domain = &mut self.domain;
        let holder = domain.at(Sort::Label, domain.point(slot));
        let b_stays = [b_enters, domain.marked(Mark::Value, b)];
        let clashes = (domain.related(Relation::Linked, a, b), domain.circuit.or(b_stays));
        let empties = (
            domain.related(Relation::Linked, a, holder),
            !domain.related(Relation::InSlot, a, slot),
        );
        let is_barred = (!domain.marked(Mark::Candidate, a), Bit::TRUE);
        let does_harm = domain.circuit.any_pair([clashes, empties, is_barred]);
        Some(domain.circuit.any_pair([(a_enters, does_harm), (is_left_out, Bit::TRUE)]))
    }
}
