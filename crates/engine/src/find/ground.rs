//! Grounds two forms of rule: works out all their instances once for the board, so that they can
//! then run from the slots that changed.
//!
//! Propagation ("if this is a value, those are not candidates") and singles ("if no rival is a
//! candidate, this is a value") fire on every step of every path. Each is recognised by its shape,
//! and by what its conjuncts come to on this board. A rule that is worded otherwise simply runs as
//! any other.

use super::plan::LoweredRule;
use crate::exec::for_each_binding;
use crate::plan::*;
use std::collections::BTreeMap;
use sudolog_language::board::{BitSet, Board, Element, Label, Mark, Slot, Sort, State, Table};
use sudolog_language::logic::{Conclusions, Instance, Program, RuleId, Value};

/// "If no other candidate is left in the slot, this one is a value", for some of the slots.
pub struct Single {
    pub slots: BitSet,
    /// By slot, then by the position of the label in it: the values of the rule's variables.
    bindings: Vec<Vec<Vec<Element>>>,
    /// By variable of the rule: its place in a binding.
    places: Vec<Option<usize>>,
}

/// A label, and the rivals that must all be gone for it to be a value.
struct Rivalry {
    label: Label,
    /// The rivals and the label itself.
    members: Vec<Label>,
}

fn marked(sign: bool, mark: Mark, label: &Term) -> Prop {
    Prop::Atom(sign, Atom::Marked(mark, label.clone()))
}

/// For a rule "if this is a value, those are not candidates": those, for each label.
pub fn propagation(program: &Program, rule: RuleId, board: &Board) -> Option<Table> {
    let LoweredRule { build, pattern, targets, .. } =
        LoweredRule::new(program, &program[rule].body, &[], board).ok()?;
    let ([Prop::Atom(true, Atom::Marked(Mark::Value, value))], [(target, actions)]) =
        (&pattern.conjuncts[..], &targets[..])
    else {
        return None;
    };
    let [(false, excluded)] = &actions[..] else { return None };
    if !target.conjuncts.iter().all(Prop::is_static) {
        return None;
    }
    let mut rows = vec![Vec::new(); board.size(Sort::Label) as usize];
    let vars = [&pattern.vars[..], &target.vars].concat();
    let is_complete = for_each_binding(&build, &vars, &target.conjuncts, &mut |machine| {
        rows[machine.term(value) as usize].push(machine.term(excluded))
    });
    is_complete.then(|| Table::new(board.size(Sort::Label), rows))
}

impl Single {
    pub fn recognise(rule: &LoweredRule) -> Option<Single> {
        let LoweredRule { build, pattern, targets, registers, .. } = rule;
        let [(target, actions)] = &targets[..] else { return None };
        let [(true, label)] = &actions[..] else { return None };
        let (fixed, mut others): (Vec<Prop>, Vec<Prop>) =
            pattern.conjuncts.iter().cloned().partition(Prop::is_static);
        let is_candidate = others.contains(&marked(true, Mark::Candidate, label));
        others.retain(|other| {
            *other != marked(true, Mark::Candidate, label)
                && *other != marked(false, Mark::Value, label)
        });
        let [Prop::Exists(false, rivals)] = &others[..] else { return None };
        let (rivalry, alive): (Vec<Prop>, Vec<Prop>) =
            rivals.conjuncts.iter().cloned().partition(Prop::is_static);
        let [Prop::Atom(true, Atom::Marked(Mark::Candidate, rival))] = &alive[..] else {
            return None;
        };
        let is_plain = target.vars.is_empty()
            && target.conjuncts.is_empty()
            && target.calls.is_empty()
            && pattern.calls.is_empty();
        if !is_candidate
            || !is_plain
            || pattern.vars.iter().any(|var| !matches!(build.vars[var.0], Holds::Element(_)))
        {
            return None;
        }

        let mut rivalries = BTreeMap::<Vec<Element>, Rivalry>::new();
        let has_labels = for_each_binding(build, &pattern.vars, &fixed, &mut |machine| {
            let binding = pattern.vars.iter().map(|var| machine.memory.elements[var.0]).collect();
            let label = machine.term(label);
            rivalries.insert(binding, Rivalry { label, members: vec![label] });
        });
        if !has_labels {
            return None;
        }
        let (vars, mut binding) = ([&pattern.vars[..], &rivals.vars].concat(), Vec::new());
        let has_rivals =
            for_each_binding(build, &vars, &[fixed, rivalry].concat(), &mut |machine| {
                binding.clear();
                binding.extend(pattern.vars.iter().map(|var| machine.memory.elements[var.0]));
                if let Some(rivalry) = rivalries.get_mut(&binding) {
                    rivalry.members.push(machine.term(rival));
                }
            });
        if !has_rivals {
            return None;
        }
        let place = |register: &Bound| {
            pattern
                .vars
                .iter()
                .position(|var| matches!(register, Bound::Term(Term::Var(own)) if own == var))
        };
        Single::from_rivalries(build.board, rivalries, registers.iter().map(place).collect())
    }

    /// `None` unless the members of each rivalry are exactly one slot, and each label of such a
    /// slot has a binding of its own.
    fn from_rivalries(
        board: &Board,
        rivalries: BTreeMap<Vec<Element>, Rivalry>,
        places: Vec<Option<usize>>,
    ) -> Option<Single> {
        let slots = board.size(Sort::Slot);
        let mut single = Single {
            slots: BitSet::empty(slots),
            bindings: vec![Vec::new(); slots as usize],
            places,
        };
        for (binding, Rivalry { label, mut members }) in rivalries {
            members.sort_unstable();
            let slot =
                *board.slots_of(label).iter().find(|&&slot| board.members(slot) == members)?;
            single.slots.insert(slot);
            let known = &mut single.bindings[slot as usize];
            known.resize(members.len(), Vec::new());
            let known = &mut known[members.partition_point(|&other| other < label)];
            if known.is_empty() {
                *known = binding;
            }
        }
        single.bindings.iter().flatten().all(|binding| !binding.is_empty()).then_some(single)
    }

    /// Whether the rule applies in this slot. A mirrored board may have fewer slots than the real
    /// one.
    pub fn covers(&self, slot: Slot) -> bool {
        (slot as usize) < self.bindings.len() && self.slots.contains(slot)
    }

    /// Its first `most` instances, in the order of their conclusions.
    pub fn instances(&self, board: &Board, state: &State, most: usize) -> Vec<Instance> {
        let binding = |slot: Slot| {
            &self.bindings[slot as usize]
                [state.mask(Mark::Candidate, slot).trailing_zeros() as usize]
        };
        let mut found: Vec<_> = state
            .lone_slots()
            .shared(&self.slots)
            .map(|slot| (state.first_candidate(board, slot), binding(slot)))
            .collect();
        found.sort_unstable();
        let instance = |(label, binding): (Label, &Vec<Element>)| Instance {
            conclusions: Conclusions::asserting(label),
            binding: self
                .places
                .iter()
                .map(|place| place.map_or(Value::Nothing, |place| Value::Element(binding[place])))
                .collect(),
        };
        found.into_iter().take(most).map(instance).collect()
    }
}
