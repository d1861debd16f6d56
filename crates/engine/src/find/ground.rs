//! Grounds two forms of rule: works out all their instances once for the board, so that they can
//! then run from the slots that changed.
//!
//! Propagation ("if this is a value, those are not candidates") and singles ("if no rival is a
//! candidate, this is a value") fire on every step of every path. Each is recognised by its outline,
//! and by what its conjuncts come to on this board. A rule that is worded otherwise simply runs as
//! any other.

use super::lowered::LoweredRule;
use crate::exec::{Machine, TermCode, for_each_binding, on_blank_board};
use crate::plan::*;
use sudolog_language::board::{
    BitSet, Board, Element, Label, Mark, Relation, Slot, Sort, State, Table,
};
use sudolog_language::logic::{Conclusions, Instance, Program, RuleId, Value};

/// "If no other candidate is left in the slot, this one is a value", for some of the slots.
pub struct Single {
    pub slots: BitSet,
    /// By slot: for each of its labels in turn, the values of the rule's variables.
    bindings: Vec<Vec<Element>>,
    /// How many those variables are.
    arity: usize,
    /// By variable of the rule: its place in a binding.
    places: Vec<Option<usize>>,
}

/// Stands in the bindings of a label that has none yet.
const UNBOUND: Element = Element::MAX;

const MAX_CASES: usize = 8;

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
    let vars = [&pattern.vars[..], &target.vars].concat();
    if let [Prop::Atom(true, Atom::Related(Relation::Linked, a, b))] = &target.conjuncts[..]
        && let [x, y] = vars[..]
        && [value, excluded] == [&Term::Var(x), &Term::Var(y)]
        && ([a, b] == [value, excluded] || [b, a] == [value, excluded])
    {
        return Some(board.rights(Relation::Linked).clone());
    }
    let mut rows = vec![Vec::new(); board.size(Sort::Label) as usize];
    let is_complete = for_each_binding(&build, &vars, &target.conjuncts, &mut |machine| {
        rows[machine.term(value) as usize].push(machine.term(excluded))
    });
    is_complete.then(|| Table::new(board.size(Sort::Label), rows))
}

/// One way to break a rule's condition: a binding of some variables that satisfies the `fixed`
/// conjuncts, and for which some labels are candidates or, if their sign is false, are not.
#[derive(Clone)]
struct Case {
    vars: Vec<Var>,
    fixed: Vec<Prop>,
    marks: Vec<(bool, Term)>,
}

impl Case {
    /// Adds a case for each way to satisfy these conjuncts too. `None` if they say anything else of
    /// the state, or have too many ways.
    fn split(mut self, mut conjuncts: Vec<Prop>, cases: &mut Vec<Case>) -> Option<()> {
        while let Some(conjunct) = conjuncts.pop() {
            match conjunct {
                _ if conjunct.is_static() => self.fixed.insert(0, conjunct),
                Prop::Atom(sign, Atom::Marked(Mark::Candidate, label)) => {
                    self.marks.push((sign, label))
                }
                Prop::Or(ways) => {
                    let with = |way: Prop| [&conjuncts[..], way.conjuncts()].concat();
                    return ways
                        .into_iter()
                        .try_for_each(|way| self.clone().split(with(way), cases));
                }
                _ => return None,
            }
        }
        cases.push(self);
        (cases.len() <= MAX_CASES).then_some(())
    }
}

/// Lists, in order, the labels that break the condition by being candidates beside this one. False
/// if it can also be broken while none of those is a candidate.
fn list_rivals(
    label: Label,
    cases: &[(&Loops, Vec<(bool, TermCode)>)],
    machine: &mut Machine,
    rivals: &mut Vec<Label>,
) -> bool {
    rivals.clear();
    let mut others: Vec<Vec<(bool, Label)>> = Vec::new();
    for (loops, marks) in cases {
        machine.run(loops, &mut |machine| {
            let all = marks.iter().map(|(sign, term)| (*sign, term.get(machine) as Label));
            let mut rest = all.clone().filter(|&mark| mark != (true, label));
            match (rest.next(), rest.next()) {
                (Some((true, rival)), None) => rivals.push(rival),
                _ => others.push(all.collect()),
            }
            true
        });
    }
    rivals.sort_unstable();
    rivals.dedup();
    let cannot_hold =
        |&(sign, own): &(bool, Label)| if sign { rivals.contains(&own) } else { own == label };
    others.iter().all(|marks| marks.iter().any(cannot_hold))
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
        let mut cases = Vec::new();
        for other in others {
            let Prop::Exists(false, Block { vars, conjuncts }) = other else { return None };
            Case { vars, fixed: Vec::new(), marks: Vec::new() }.split(conjuncts, &mut cases)?;
        }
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

        // The rule's own variables, which may have been merged or split.
        let of_header = |register: &Bound| match register {
            Bound::Term(term) => {
                let mut is_bound = true;
                term.visit_vars(&mut |var| is_bound &= pattern.vars.contains(&var));
                is_bound.then(|| term.clone())
            }
            _ => None,
        };
        let terms: Vec<Term> = registers.iter().filter_map(of_header).collect();
        let place =
            |register| terms.iter().position(|term| Some(term) == of_header(register).as_ref());
        let (board, slots) = (build.board, build.board.size(Sort::Slot));
        let mut single = Single {
            slots: BitSet::empty(slots),
            bindings: vec![Vec::new(); slots as usize],
            arity: terms.len(),
            places: registers.iter().map(place).collect(),
        };
        let mut compiler = Compiler::new(build.clone(), Rewrites::default());
        let each_label = compiler.loops(&pattern.vars, &fixed);
        let outer = compiler.bound.len();
        let loops_of = |case: &Case| {
            compiler.bound.truncate(outer);
            compiler.loops(&case.vars, &case.fixed)
        };
        let loops: Vec<Loops> = cases.iter().map(loops_of).collect();
        let (mut binding, mut rivals) = (Vec::new(), Vec::new());
        let fits = on_blank_board(compiler, |machine| {
            let coded = |(sign, term): &(bool, Term)| (*sign, machine.term_code(term));
            let marks: Vec<Vec<_>> =
                cases.iter().map(|case| case.marks.iter().map(coded).collect()).collect();
            let cases: Vec<_> = loops.iter().zip(marks).collect();
            machine.run(&each_label, &mut |machine| {
                binding.clear();
                binding.extend(terms.iter().map(|term| machine.term(term)));
                let label = machine.term(label);
                list_rivals(label, &cases, machine, &mut rivals)
                    && single.add(board, label, &rivals, &binding)
            })
        });
        let is_whole =
            single.arity > 0 && !single.bindings.iter().any(|own| own.contains(&UNBOUND));
        (fits && is_whole).then_some(single)
    }

    /// False unless the label and its rivals, which are in order, are exactly one slot. Of a
    /// label's bindings, the least is kept.
    fn add(&mut self, board: &Board, label: Label, rivals: &[Label], binding: &[Element]) -> bool {
        let position = rivals.partition_point(|&rival| rival < label);
        let is_theirs = |&&slot: &&Slot| {
            let members = board.members(slot);
            members.get(position) == Some(&label)
                && members[..position] == rivals[..position]
                && members[position + 1..] == rivals[position..]
        };
        let Some(&slot) = board.slots_of(label).iter().find(is_theirs) else { return false };
        self.slots.insert(slot);
        let known = &mut self.bindings[slot as usize];
        known.resize((rivals.len() + 1) * self.arity, UNBOUND);
        let known = &mut known[position * self.arity..][..self.arity];
        if binding < &*known {
            known.copy_from_slice(binding);
        }
        true
    }

    /// Whether the rule applies in this slot. A mirrored board may have fewer slots than the real
    /// one.
    pub fn covers(&self, slot: Slot) -> bool {
        (slot as usize) < self.bindings.len() && self.slots.contains(slot)
    }

    /// Its first `most` instances, in the order of their conclusions.
    pub fn instances(&self, board: &Board, state: &State, most: usize) -> Vec<Instance> {
        let binding = |slot: Slot| {
            let position = state.mask(Mark::Candidate, slot).trailing_zeros() as usize;
            &self.bindings[slot as usize][position * self.arity..][..self.arity]
        };
        let mut found: Vec<_> = state
            .lone_slots()
            .shared(&self.slots)
            .map(|slot| (state.first_candidate(board, slot), binding(slot)))
            .collect();
        found.sort_unstable();
        let instance = |(label, binding): (Label, &[Element])| Instance {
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
