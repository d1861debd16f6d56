//! Decides whether some rules, the *wider*, reach every conclusion of others, the *narrower*.
//!
//! They do not if there is a state with an instance of a narrower rule, in which **no** instance of
//! a wider one has that conclusion. There are far too many instances to deny them all, so they are
//! denied as they turn up:
//!
//! 1. The solver finds a state and an instance of the narrower rule, in which all hints fail.
//!    If there is none, on a board of any size or else on this one, the claim is proved.
//! 2. The state gets back all the candidates that it can.
//! 3. The engine looks for the conclusion there by the wider rules. If it finds none, the claim is
//!    refuted. Else the instance that it finds becomes a [hint](hints), and the loop goes on.
//!
//! A hint only says that one instance of a wider rule is absent, which is true of any state that
//! refutes the claim. So a poor hint costs time, but never makes a wrong proof. Hints name no row
//! or number, so those that are quickly gathered on a small board serve for all boards.
//!
//! # Stability
//!
//! A theory is *stable* if whatever a rule concludes in a state holds in each later state in which
//! the theory is stuck. The same loop proves that. The narrower rule is what [lasts](Flattened::lasting)
//! of the condition, and the wider rules need only change the state.

mod flat;
mod hints;

pub use flat::Flattened;

use super::circuit::{Bit, SatResult};
use super::domain::{AnySize, Domain, WholeBoard};
use super::encode::{Effort, Encoder, Val};
use super::invariants::Invariants;
use super::question::{self, Goal, Posed};
use super::{Prover, circuit};
use hints::{Hint, Terms};
use sudolog_engine::{Engine, Fault, Found, Setup, Workspace};
use sudolog_language::board::{Function, Label, Mark, Relation, Sort, State};
use sudolog_language::logic::{Fuel, Member, Value};
use sudolog_language::reference::{Reference, Scope};

const MAX_HINTS: usize = 300;
/// In turns of the engine, for one state.
const MATCHING: u64 = 100_000_000;
/// In conflicts, so that the whole board still gets its turn.
const ON_ANY_SIZE: u64 = 20_000;
const ON_A_SMALL_BOARD: u64 = 10_000;

pub enum Inclusion {
    Proved {
        is_general: bool,
    },
    Refuted(Box<Escape>),
    /// With the first member that is not settled.
    Unknown(Member),
}

/// A conclusion that the wider rules miss.
pub struct Escape {
    pub state: State,
    pub conclusion: (bool, Label),
}

/// The wider rules on one board.
struct Rivals<'p> {
    whole: Engine<'p>,
    flat: Engine<'p>,
    workspaces: [Workspace; 2],
}

enum Outcome {
    Impossible,
    Escapes(Box<Escape>),
    Unknown,
}

/// The loop for one flat narrower rule.
struct Pursuit<'p> {
    prover: &'p Prover<'p>,
    narrow: &'p Member,
    /// If not, the wider rules need only change the state.
    wants_the_same: bool,
    fuel: &'p Fuel,
    hints: Vec<Hint>,
}

impl<'p> Rivals<'p> {
    fn new(engine: &Engine<'p>, wide: &Flattened) -> Self {
        let flat = engine.with_members(wide.for_hints.clone());
        Rivals {
            whole: engine.with_members(wide.members.clone()),
            flat,
            workspaces: Default::default(),
        }
    }

    /// Whether they draw the conclusion or, if none is given, any. `None` if the fuel runs out.
    fn reach(
        &mut self,
        wanted: Option<(bool, Label)>,
        state: &State,
        fuel: &Fuel,
    ) -> Result<Option<bool>, Fault> {
        for member in 0..self.whole.selection.members.len() {
            if self
                .whole
                .concluding(member, wanted, state, fuel, &mut self.workspaces[0])?
                .is_some()
            {
                return Ok(Some(true));
            }
        }
        Ok((!fuel.is_out() && !self.workspaces[0].take_overflow()).then_some(false))
    }
}

impl Prover<'_> {
    /// Whether the wider rules draw every conclusion of the narrower, in every state that has a
    /// solution. Each flat rule gets the whole budget.
    pub fn includes(&self, wide: &Flattened, narrow: &Flattened) -> Result<Inclusion, Fault> {
        let (program, mut rivals) = (self.engine.program, Rivals::new(self.engine, wide));
        let is_shared =
            |member: &Member| wide.members.iter().any(|own| program.is_same(own, member));
        // A rule over the theory's lemmas may do less among the wider rules.
        let is_settled =
            |member: &Member| is_shared(member) && program[member.rule].body.lemmas.is_empty();
        let own = self.engine.with_members(narrow.members.clone());
        let open =
            own.selection.members.iter().enumerate().filter(|(_, member)| !is_settled(member));
        // The barest state in which a rule fires most often settles it, also if it has no flat form.
        for (position, member) in open.filter(|(_, own)| program[own.rule].body.scheme.is_none()) {
            let (Some(state), fuel) = (self.state_for(member), self.matching_fuel()) else {
                continue;
            };
            let found = own.conclusions(position, &state, &fuel, &mut Workspace::default())?;
            for conclusion in found.iter().flat_map(|own| own.iter()) {
                if rivals.reach(Some(conclusion), &state, &fuel)? == Some(false) {
                    return Ok(Inclusion::Refuted(Escape { state, conclusion }.into()));
                }
            }
        }
        self.pursue(wide, narrow, true, &is_settled)
    }

    /// The theory's rules must be flat, and `lasting` made from them. The answer is never a
    /// refutation, since a state that meets a lasting condition may not follow from any instance.
    /// All the rules share the budget.
    pub fn is_stable(&self, theory: &Flattened, lasting: &Flattened) -> Result<Inclusion, Fault> {
        self.pursue(theory, lasting, false, &|_| false)
    }

    fn matching_fuel(&self) -> Fuel {
        Fuel::watched(MATCHING, self.watch.clone())
    }

    fn pursue(
        &self,
        wide: &Flattened,
        narrow: &Flattened,
        wants_the_same: bool,
        is_settled: &dyn Fn(&Member) -> bool,
    ) -> Result<Inclusion, Fault> {
        let boards = self.small_boards.iter().chain([self.engine]);
        let mut boards = Vec::from_iter(boards.map(|engine| Rivals::new(engine, wide)));
        let (mut is_general, mut unknown, fuel) = (true, None, &self.fuel(self.conflicts));
        for (member, flat) in
            narrow.members.iter().zip(&narrow.flat).filter(|own| !is_settled(own.0))
        {
            let mut is_open = flat.is_none();
            for narrow in flat.iter().flatten() {
                if wants_the_same {
                    fuel.refill(self.conflicts.saturating_mul(circuit::CONFLICT));
                }
                let mut pursuit =
                    Pursuit { prover: self, narrow, wants_the_same, fuel, hints: Vec::new() };
                match pursuit.run(&mut boards)? {
                    None => {}
                    Some(Outcome::Impossible) => is_general = false,
                    Some(Outcome::Escapes(escape)) if wants_the_same => {
                        return Ok(Inclusion::Refuted(escape));
                    }
                    Some(_) => is_open = true,
                }
            }
            if is_open && !wants_the_same {
                return Ok(Inclusion::Unknown(member.clone()));
            }
            unknown = unknown.or(is_open.then_some(member));
        }
        Ok(unknown.map_or(Inclusion::Proved { is_general }, |own| Inclusion::Unknown(own.clone())))
    }
}

impl Pursuit<'_> {
    /// `None` if it is impossible on every board; else the outcome on the last.
    fn run(&mut self, boards: &mut [Rivals]) -> Result<Option<Outcome>, Fault> {
        let (mut board, last, mut tried_with) = (0, boards.len() - 1, None);
        loop {
            // On the smallest board, hints are cheap. On a larger one, to rule a state out takes far
            // longer than on one of any size.
            let is_due = (board > 0 || last == 0)
                && tried_with.replace(self.hints.len()) != Some(self.hints.len());
            if is_due && self.is_impossible_on_any_size() {
                return Ok(None);
            }
            let hint = self.next_hint(
                &mut boards[board],
                if board == last { u64::MAX } else { ON_A_SMALL_BOARD },
            )?;
            match hint {
                Ok(hint) => self.hints.push(hint),
                Err(outcome) if board == last => return Ok(Some(outcome)),
                Err(_) => board += 1,
            }
        }
    }

    fn pose<'e, D: Domain<'e>>(&'e self, encoder: &mut Encoder<'e, D>) -> Option<Posed> {
        let cases =
            question::unrolled(self.prover.engine.program, self.narrow).expect("it has no chain");
        let posed = cases[0].pose(Goal::Fires, encoder)?;
        self.hints.iter().for_each(|hint| hint.deny(encoder, &posed.env));
        Some(posed)
    }

    fn is_impossible_on_any_size(&self) -> bool {
        let (inquiry, invariants) =
            (self.prover.inquiry(self.narrow.rule, Goal::Fires, self.fuel), Invariants::new());
        let mut answers = [
            (Effort::TrueLabels, false),
            (Effort::Named, false),
            (Effort::Named, true),
            (Effort::Deeper, false),
        ]
        .into_iter()
        .map(|(effort, names_more)| {
            let mut encoder = Encoder::new(
                inquiry.context(&invariants),
                AnySize::new(inquiry.known(), self.fuel),
            );
            self.pose(&mut encoder);
            if names_more {
                name_true_labels(&mut encoder);
            }
            encoder.finish(effort);
            encoder.domain.circuit.solve(&[], ON_ANY_SIZE)
        });
        answers.find(|&answer| answer != SatResult::Satisfiable) == Some(SatResult::Unsatisfiable)
    }

    /// A state and a binding of the narrower rule, with which all the hints fail.
    fn model(&self, engine: &Engine, conflicts: u64) -> Result<(Setup, Vec<Value>), Outcome> {
        let (inquiry, invariants) =
            (self.prover.inquiry(self.narrow.rule, Goal::Fires, self.fuel), Invariants::new());
        let board = engine.board();
        let mut encoder =
            Encoder::new(inquiry.context(&invariants), WholeBoard::new(board, board, self.fuel));
        let posed = self.pose(&mut encoder);
        let chosen =
            Vec::from_iter(encoder.chosen.iter().flat_map(Val::members).map(|own| own.symbol));
        encoder.domain.break_symmetry(&chosen);
        let posed = match (encoder.domain.circuit.solve(&[], conflicts), posed) {
            (SatResult::Satisfiable, Some(posed)) => posed,
            (SatResult::Unsatisfiable, _) => return Err(Outcome::Impossible),
            _ => return Err(Outcome::Unknown),
        };
        let model = &encoder.domain;
        let those = |holds: &dyn Fn(Label) -> Bit| {
            Vec::from_iter(
                (0..board.size(Sort::Label)).filter(|&label| model.circuit.value(holds(label))),
            )
        };
        let (givens, mut placed) = (
            those(&|own| model.mark(Mark::Given, own)),
            those(&|own| model.mark(Mark::Value, own)),
        );
        placed.retain(|label| !givens.contains(label));
        let setup =
            Setup { givens, placed, eliminated: those(&|own| !model.mark(Mark::Candidate, own)) };
        Ok((setup, posed.env.values.iter().map(|value| encoder.decoded(value)).collect()))
    }

    fn next_hint(
        &self,
        rivals: &mut Rivals,
        conflicts: u64,
    ) -> Result<Result<Hint, Outcome>, Fault> {
        let (program, unknown) = (self.prover.engine.program, Ok(Err(Outcome::Unknown)));
        let (setup, binding) = match self.model(&rivals.whole, conflicts) {
            Ok(model) => model,
            Err(outcome) => return Ok(Err(outcome)),
        };
        let (narrow, scope) = (&*program[self.narrow.rule].body, Scope::of_values(binding.clone()));
        let (action, board, fuel) =
            (&narrow.targets[0].actions[0], rivals.flat.board(), &self.prover.matching_fuel());
        let is_model = |setup: &Setup| {
            let state = &rivals.flat.load(setup).0;
            let reference = &Reference::new(program, board, state, fuel);
            reference.conclusions_of(narrow, &binding).is_some_and(|own| !own.is_empty())
                && !self.hints.iter().any(|hint| hint.holds(reference, board, &scope))
        };
        // Some formulas are encoded loosely, so a model may be none.
        let Some(label) = scope.element(board, &action.label).filter(|_| is_model(&setup)) else {
            return unknown;
        };
        let (state, conclusion) =
            (rivals.flat.load(&barest(setup, &is_model)).0, (action.asserts, label));
        let (terms, wanted) = (
            Terms::new(program, board, &narrow.variables, &binding),
            self.wants_the_same.then_some(conclusion),
        );
        match rivals.reach(wanted, &state, fuel)? {
            Some(false) => return Ok(Err(Outcome::Escapes(Escape { state, conclusion }.into()))),
            Some(true) if self.hints.len() < MAX_HINTS => {}
            _ => return unknown,
        }
        let (Rivals { flat, workspaces: [_, workspace], .. }, mut best) = (rivals, None::<Hint>);
        for member in 0..flat.selection.members.len() {
            let (wide, mut all) = (
                &program[flat.member(member).rule].body,
                flat.all(member, &state, fuel, workspace)?,
            );
            all.retain(|own| wanted.is_none() || own.instance.conclusions.iter().next() == wanted);
            let hint = |own: &Found| {
                Hint::new(wide, &own.instance.binding, &terms, wanted.map(|_| &action.label))
            };
            best = best.into_iter().chain(all.iter().map(hint)).min_by_key(|hint| hint.cost);
            if best.as_ref().is_some_and(|own| own.cost.0 == 0) || fuel.is_out() {
                break;
            }
        }
        Ok(best.ok_or(Outcome::Unknown))
    }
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
