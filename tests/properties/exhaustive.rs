//! Searches every solution, binding and state of the 4×4 board for an instance of a flat rule. It
//! shares nothing with the prover. States are too many to list, so a mark is decided only when the
//! reference evaluator reads it, and both decisions are tried.

use super::*;
use std::cell::RefCell;
use sudolog_language::board::{Board, Marks, Relation};
use sudolog_language::logic::{Action, Binder, Collection, Formula, Member, Value};
use sudolog_language::reference::{Reference, Scope};

/// Up to the order of numbers, bands, stacks and the lines within them, there are no others.
const SOLUTIONS: [&str; 3] = ["1234341221434321", "1234341223414123", "1234342121434312"];

struct LazyState<'a> {
    board: &'a Board,
    solution: Vec<bool>,
    /// Each is false at first, and then true.
    decisions: RefCell<Vec<(Mark, Label, bool)>>,
}

impl LazyState<'_> {
    fn implied(&self, mark: Mark, label: Label) -> Option<bool> {
        let is_true = self.solution[label as usize];
        if is_true == (mark == Mark::Candidate) {
            return Some(is_true);
        }
        self.decisions.borrow().iter().find_map(|&(known, other, holds)| {
            // Candidates include values, which include givens.
            let follows = other == label && if holds { mark <= known } else { mark >= known };
            let excludes = holds
                && (known == Mark::Candidate) != (mark == Mark::Candidate)
                && self.board.rights(Relation::Linked).contains(label, other);
            follows.then_some(holds).or(excludes.then_some(false))
        })
    }
}

impl Marks for LazyState<'_> {
    fn is(&self, mark: Mark, label: Label) -> bool {
        self.implied(mark, label).unwrap_or_else(|| {
            self.decisions.borrow_mut().push((mark, label, false));
            false
        })
    }
}

enum Task<'a> {
    Bind(&'a Binder),
    Hold(&'a Formula),
    Conclude(&'a [Action]),
}

struct Search<'a> {
    reference: Reference<'a, LazyState<'a>>,
    must_err: bool,
}

impl Search<'_> {
    fn succeeds(&self, tasks: &[Task], scope: &mut Scope) -> bool {
        let (Reference { board, state, .. }, Some((task, rest))) =
            (&self.reference, tasks.split_first())
        else {
            return true;
        };
        if let Task::Bind(binder) = task {
            let binder = std::slice::from_ref(*binder);
            return !self
                .reference
                .for_each_binding(binder, &[], scope, &mut |scope| !self.succeeds(rest, scope));
        }
        let earlier = state.decisions.borrow().len();
        loop {
            let counts = |action: &Action| {
                scope.element(board, &action.label).is_some_and(|label| {
                    match (self.must_err, action.asserts) {
                        (true, asserts) => state.solution[label as usize] != asserts,
                        (false, true) => !state.is(Mark::Value, label),
                        (false, false) => state.is(Mark::Candidate, label),
                    }
                })
            };
            let holds = match task {
                Task::Conclude(actions) => actions.iter().any(counts),
                Task::Hold(formula) => self.reference.holds(formula, scope),
                Task::Bind(_) => unreachable!(),
            };
            if holds && self.succeeds(rest, scope) {
                return true;
            }
            let mut decisions = state.decisions.borrow_mut();
            let Some(last) = (earlier..decisions.len()).rfind(|&index| !decisions[index].2) else {
                decisions.truncate(earlier);
                return false;
            };
            decisions.truncate(last + 1);
            decisions[last].2 = true;
        }
    }
}

/// Binds each variable just before a conjunct needs it.
fn agenda<'a>(
    binders: &[&'a Binder],
    conjuncts: &[&'a Formula],
    actions: &'a [Action],
) -> Vec<Task<'a>> {
    let (mut tasks, mut free, mut waiting) = (Vec::new(), binders.to_vec(), conjuncts.to_vec());
    while let Some(next) = (0..waiting.len()).min_by_key(|&index| {
        free.iter().filter(|binder| waiting[index].mentions(binder.variable)).count()
    }) {
        let conjunct = waiting.remove(next);
        // A range may read any variable before it.
        let bounded = free
            .iter()
            .rposition(|binder| binder.is_bounded() && conjunct.mentions(binder.variable));
        let mut positions = 0..;
        let is_due = |binder: &mut &Binder| {
            positions.next() <= bounded || conjunct.mentions(binder.variable)
        };
        tasks.extend(free.extract_if(.., is_due).map(Task::Bind));
        tasks.push(Task::Hold(conjunct));
    }
    tasks.extend(free.into_iter().map(Task::Bind));
    let acted_on = Collection::List(actions.iter().map(|action| action.label.clone()).collect());
    let last = tasks
        .iter()
        .rposition(|task| matches!(task, Task::Bind(binder) if acted_on.mentions(binder.variable)));
    tasks.insert(last.map_or(0, |last| last + 1), Task::Conclude(actions));
    tasks
}

/// Whether an instance changes a state that has a solution or, if `must_err`, contradicts that.
pub fn has_instance(engine: &Engine, member: &Member, must_err: bool) -> bool {
    let (board, rule) = (engine.board(), &engine.program[member.rule].body);
    let cases = rule.targets.iter().flat_map(|target| SOLUTIONS.map(|digits| (target, digits)));
    cases.into_iter().any(|(target, digits)| {
        let solution = (0..64)
            .map(|label| usize::from(digits.as_bytes()[label / 4] - b'1') == label % 4)
            .collect();
        let state = LazyState { board, solution, decisions: RefCell::default() };
        let patterns = [&rule.pattern, &target.pattern];
        let binders: Vec<_> = patterns.iter().flat_map(|pattern| &pattern.binders).collect();
        let conjuncts: Vec<_> = patterns
            .iter()
            .flat_map(|pattern| &pattern.conjuncts)
            .flat_map(Formula::conjuncts)
            .collect();
        let fuel = Fuel::new(u64::MAX);
        let reference = Reference::new(engine.program, board, &state, &fuel);
        let indices = member.indices.iter().copied().map(Value::Index).collect();
        Search { reference, must_err }.succeeds(
            &agenda(&binders, &conjuncts, &target.actions),
            &mut Scope::new(&rule.variables, indices, None),
        )
    })
}
