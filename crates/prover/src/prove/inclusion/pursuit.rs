//! The loop that gathers hints for one flat narrower rule, from the smallest board to the user's.

use super::hints::{Denials, Hint, Terms};
use super::{Escape, Flattened};
use crate::prove::Prover;
use crate::prove::circuit::SatResult;
use crate::prove::domain::{AnySize, Domain, WholeBoard};
use crate::prove::encode::{Effort, Encoder, Val};
use crate::prove::invariants::Invariants;
use crate::prove::question::{self, Goal, Posed};
use std::cell::OnceCell;
use sudolog_engine::{Engine, Fault, Found, Setup, Workspace};
use sudolog_language::board::{Function, Label, Relation, Sort, State};
use sudolog_language::logic::{Fuel, Member, Value};
use sudolog_language::reference::{Reference, Scope};

const MAX_HINTS: usize = 300;
/// In conflicts, so that the whole board still gets its turn.
const ON_ANY_SIZE: u64 = 20_000;
/// In conflicts. A state that gives a hint is soon found, but to rule all out takes far longer on a
/// whole board than on one of any size.
const FOR_A_HINT: u64 = 3_000;

/// The wider rules on one board.
pub struct Rivals<'p> {
    whole: Engine<'p>,
    flat: Engine<'p>,
    workspaces: [Workspace; 2],
}

pub enum Outcome {
    Impossible,
    Escapes(Box<Escape>),
    Unknown,
}

/// The loop for one flat narrower rule.
pub struct Pursuit<'p> {
    prover: &'p Prover<'p>,
    narrow: &'p Member,
    /// If not, the wider rules need only change the state.
    wants_the_same: bool,
    /// For whole boards, and for any size. So attempts at a proof cannot starve a refutation.
    fuel: &'p Fuel,
    spare: &'p Fuel,
    /// Filled from the front. A formula that borrows some can still take more.
    hints: Vec<OnceCell<Hint>>,
}

impl<'p> Rivals<'p> {
    pub fn new(engine: &Engine<'p>, wide: &Flattened) -> Self {
        let flat = engine.with_members(wide.for_hints.clone());
        Rivals {
            whole: engine.with_members(wide.members.clone()),
            flat,
            workspaces: Default::default(),
        }
    }

    /// Whether it is certain that they do not draw the conclusion.
    pub fn miss(
        &mut self,
        conclusion: (bool, Label),
        state: &State,
        fuel: &Fuel,
    ) -> Result<bool, Fault> {
        Ok(reaches(&self.whole, Some(conclusion), state, fuel, &mut self.workspaces[0])?
            == Some(false))
    }
}

impl<'p> Pursuit<'p> {
    pub fn new(
        prover: &'p Prover<'p>,
        narrow: &'p Member,
        wants_the_same: bool,
        [fuel, spare]: &'p [Fuel; 2],
    ) -> Self {
        Pursuit {
            prover,
            narrow,
            wants_the_same,
            fuel,
            spare,
            hints: (0..MAX_HINTS).map(|_| OnceCell::new()).collect(),
        }
    }

    /// `None` if it is impossible on every board; else the outcome on the last.
    pub fn run(&self, boards: &mut [Rivals]) -> Result<Option<Outcome>, Fault> {
        let (mut outcome, mut tried_with) = (Outcome::Unknown, None);
        for rivals in boards.iter_mut() {
            outcome = self.refine(rivals, FOR_A_HINT)?;
            let count = self.hints().count();
            let is_due =
                !matches!(outcome, Outcome::Escapes(_)) && tried_with.replace(count) != Some(count);
            if is_due && self.is_impossible_on_any_size(self.spare) {
                return Ok(None);
            }
        }
        match (outcome, boards.last_mut()) {
            (Outcome::Unknown, Some(last)) => self.refine(last, u64::MAX).map(Some),
            (outcome, _) => Ok(Some(outcome)),
        }
    }

    fn hints(&self) -> impl Iterator<Item = &Hint> {
        self.hints.iter().map_while(OnceCell::get)
    }

    fn pose<'e, D: Domain<'e>>(&'e self, encoder: &mut Encoder<'e, D>) -> Option<Posed> {
        let cases =
            question::unrolled(self.prover.engine.program, self.narrow).expect("it has no chain");
        cases[0].pose(Goal::Fires, encoder)
    }

    /// Many hints leave too little room for instances, so the plainest of each rule are tried first.
    fn is_impossible_on_any_size(&self, fuel: &Fuel) -> bool {
        let all = Vec::from_iter(self.hints());
        let is_plainest =
            |own: &&Hint| all.iter().all(|other| other.wide != own.wide || own.cost <= other.cost);
        let plainest = Vec::from_iter(self.hints().filter(is_plainest));
        plainest.len() < all.len() && self.is_ruled_out_by(&plainest, fuel)
            || self.is_ruled_out_by(&all, fuel)
    }

    fn is_ruled_out_by(&self, hints: &[&Hint], fuel: &Fuel) -> bool {
        let (inquiry, invariants) =
            (self.prover.inquiry(self.narrow.rule, Goal::Fires, self.fuel), Invariants::new());
        let attempts = [
            (Effort::TrueLabels, false),
            (Effort::Named, false),
            (Effort::Named, true),
            (Effort::Deeper, false),
        ];
        let mut answers = attempts.into_iter().map(|(effort, names_more)| {
            let mut encoder =
                Encoder::new(inquiry.context(&invariants), AnySize::new(inquiry.known(), fuel));
            if let Some(Posed { env, .. }) = self.pose(&mut encoder) {
                let denials = &mut Denials::new();
                hints.iter().for_each(|hint| hint.deny(&mut encoder, &env, denials));
            }
            if names_more {
                name_true_labels(&mut encoder);
            }
            encoder.finish(effort);
            encoder.domain.circuit.solve(&[], ON_ANY_SIZE)
        });
        answers.find(|&answer| answer != SatResult::Satisfiable) == Some(SatResult::Unsatisfiable)
    }

    /// Adds hints until the solver finds no state, within so many conflicts for each.
    fn refine(
        &self,
        Rivals { whole, flat, workspaces }: &mut Rivals,
        conflicts: u64,
    ) -> Result<Outcome, Fault> {
        let (inquiry, invariants) =
            (self.prover.inquiry(self.narrow.rule, Goal::Fires, self.fuel), Invariants::new());
        let board = whole.board();
        let mut encoder =
            Encoder::new(inquiry.context(&invariants), WholeBoard::new(board, board, self.fuel));
        let Some(posed) = self.pose(&mut encoder) else {
            return Ok(if encoder.domain.circuit.can_grow() {
                Outcome::Impossible
            } else {
                Outcome::Unknown
            });
        };
        let chosen =
            Vec::from_iter(encoder.chosen.iter().flat_map(Val::members).map(|own| own.symbol));
        let denials = &mut Denials::new();
        self.hints().for_each(|hint| hint.deny(&mut encoder, &posed.env, denials));
        encoder.domain.break_symmetry(&chosen);
        let was_basic = encoder.domain.is_all_basic;
        for next in &self.hints[self.hints().count()..] {
            match encoder.domain.circuit.solve(&[], conflicts) {
                SatResult::Satisfiable => {}
                // A hint with other symbols may tell apart what the symmetry took as alike.
                SatResult::Unsatisfiable if was_basic == encoder.domain.is_all_basic => {
                    return Ok(Outcome::Impossible);
                }
                _ => break,
            }
            let binding =
                Vec::from_iter(posed.env.values.iter().map(|value| encoder.decoded(value)));
            match self.hint_from(encoder.domain.setup(), &binding, [whole, flat], workspaces)? {
                Ok(hint) => next.get_or_init(|| hint).deny(&mut encoder, &posed.env, denials),
                Err(outcome) => return Ok(outcome),
            }
        }
        Ok(Outcome::Unknown)
    }

    fn hint_from(
        &self,
        setup: Setup,
        binding: &[Value],
        [whole, flat]: [&Engine; 2],
        [for_whole, for_flat]: &mut [Workspace; 2],
    ) -> Result<Result<Hint, Outcome>, Fault> {
        let (program, scope) = (flat.program, Scope::of_values(binding.to_vec()));
        let (narrow, board, fuel) =
            (&*program[self.narrow.rule].body, flat.board(), &self.prover.matching_fuel());
        let action = &narrow.targets[0].actions[0];
        let is_model = |setup: &Setup| {
            let state = &flat.load(setup).0;
            let reference = &Reference::new(program, board, state, fuel);
            reference.conclusions_of(narrow, binding).is_some_and(|own| !own.is_empty())
                && !self.hints().any(|hint| hint.holds(reference, board, &scope))
        };
        // Some formulas are encoded loosely, so a model may be none.
        let Some(label) = scope.element(board, &action.label).filter(|_| is_model(&setup)) else {
            return Ok(Err(Outcome::Unknown));
        };
        let (state, conclusion) = (flat.load(&barest(setup, &is_model)).0, (action.asserts, label));
        let wanted = self.wants_the_same.then_some(conclusion);
        match reaches(whole, wanted, &state, fuel, for_whole)? {
            Some(true) => {}
            Some(false) => return Ok(Err(Outcome::Escapes(Escape { state, conclusion }.into()))),
            None => return Ok(Err(Outcome::Unknown)),
        }
        let (terms, mut best) =
            (Terms::new(program, board, &narrow.variables, binding), None::<Hint>);
        for member in 0..flat.selection.members.len() {
            let (wide, mut all) =
                (flat.member(member).rule, flat.all(member, &state, fuel, for_flat)?);
            all.retain(|own| wanted.is_none() || own.instance.conclusions.iter().next() == wanted);
            let hint = |own: &Found| {
                Hint::new(
                    program,
                    wide,
                    &own.instance.binding,
                    &terms,
                    wanted.map(|_| &action.label),
                )
            };
            best = best.into_iter().chain(all.iter().map(hint)).min_by_key(|hint| hint.cost);
            if best.as_ref().is_some_and(|own| own.cost.0 == 0) || fuel.is_out() {
                break;
            }
        }
        Ok(best.ok_or(Outcome::Unknown))
    }
}

/// Whether the engine draws the conclusion or, if none is given, any. `None` at a limit.
fn reaches(
    engine: &Engine,
    wanted: Option<(bool, Label)>,
    state: &State,
    fuel: &Fuel,
    workspace: &mut Workspace,
) -> Result<Option<bool>, Fault> {
    for member in 0..engine.selection.members.len() {
        if engine.concluding(member, wanted, state, fuel, workspace)?.is_some() {
            return Ok(Some(true));
        }
    }
    Ok((!fuel.is_out() && !workspace.take_overflow()).then_some(false))
}

/// Gives a symbol to the true label of each slot that the variables name. A hint may need some
/// candidate of a slot, which no term stands for.
fn name_true_labels<'e>(encoder: &mut Encoder<'e, AnySize<'e>>) {
    let (domain, chosen) = (&mut encoder.domain, encoder.chosen.iter().flat_map(Val::members));
    let chosen = Vec::from_iter(chosen.map(|own| (domain.sort(own.symbol), own.symbol)));
    let of_sort = |sort| chosen.iter().filter(move |own| own.0 == sort).map(|own| own.1);
    let mut slots = Vec::from_iter(of_sort(Sort::Slot));
    for (function, sort) in
        [(Function::Rn, Sort::Row), (Function::Cn, Sort::Column), (Function::Bn, Sort::Block)]
    {
        let pairs =
            of_sort(sort).flat_map(|unit| of_sort(Sort::Number).map(move |number| [unit, number]));
        slots.extend(pairs.filter_map(|pair| domain.apply(function, &pair)));
    }
    for slot in slots {
        let Some(label) = domain.fresh(Sort::Label) else { return };
        for holds in [domain.related(Relation::InSlot, label, slot), domain.is_true(label)] {
            domain.circuit.require([holds]);
        }
    }
}

/// Takes back the values and eliminations that it can, first many at a time and then fewer.
fn barest(mut setup: Setup, is_model: &dyn Fn(&Setup) -> bool) -> Setup {
    let lists: [fn(&mut Setup) -> &mut Vec<Label>; 3] =
        [|own| &mut own.givens, |own| &mut own.placed, |own| &mut own.eliminated];
    for list in lists.into_iter().cycle().take(2 * lists.len()) {
        let mut run = list(&mut setup).len().next_power_of_two();
        while run > 0 {
            let mut start = 0;
            while start < list(&mut setup).len() {
                let mut fewer = setup.clone();
                let end = list(&mut fewer).len().min(start + run);
                list(&mut fewer).drain(start..end);
                if is_model(&fewer) { setup = fewer } else { start = end }
            }
            run /= 2;
        }
    }
    setup
}
