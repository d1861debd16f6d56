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
mod pursuit;

pub use flat::Flattened;

use super::{Prover, circuit};
use pursuit::{Outcome, Pursuit, Rivals};
use sudolog_engine::{Fault, Workspace};
use sudolog_language::board::{Label, State};
use sudolog_language::logic::{Fuel, Lemmas, Member};

/// In turns of the engine, for one state.
const MATCHING: u64 = 100_000_000;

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

impl Prover<'_> {
    /// Whether the wider rules draw every conclusion of the narrower, in every state that has a
    /// solution. Each flat rule gets the whole budget. The samples must have solutions.
    pub fn includes(
        &self,
        wide: &Flattened,
        narrow: &Flattened,
        samples: &[State],
    ) -> Result<Inclusion, Fault> {
        let (program, mut rivals) = (self.engine.program, Rivals::new(self.engine, wide));
        let is_shared =
            |member: &Member| wide.members.iter().any(|own| program.is_same(own, member));
        // A rule over the theory's lemmas may do less among the wider rules.
        let is_settled = |member: &Member| {
            is_shared(member) && !program[member.rule].body.lemmas.contains(&Lemmas::Listed)
        };
        let own = self.engine.with_members(narrow.members.clone());
        let members = &own.selection.members;
        let open = (0..members.len()).filter(|&at| !is_settled(&members[at]));
        // The barest state in which a rule fires, or else a real one, most often settles it. That
        // needs no flat form.
        let formulas = open.clone().filter(|&at| program[members[at].rule].body.scheme.is_none());
        let barest = formulas.filter_map(|at| Some((at, self.state_for(&members[at])?)));
        let real = open.flat_map(|at| samples.iter().map(move |state| (at, state.clone())));
        let workspace = &mut Workspace::default();
        for (member, state) in barest.chain(real) {
            let fuel = &self.matching_fuel();
            for conclusion in
                own.conclusions(member, &state, fuel, workspace)?.iter().flat_map(|own| own.iter())
            {
                if rivals.miss(conclusion, &state, fuel)? {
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
        let (mut is_general, mut unknown, fuel) =
            (true, None, &[(); 2].map(|()| self.fuel(self.conflicts)));
        for (member, flat) in
            narrow.members.iter().zip(&narrow.flat).filter(|own| !is_settled(own.0))
        {
            let mut is_open = flat.is_none();
            for narrow in flat.iter().flatten() {
                if wants_the_same {
                    fuel.iter().for_each(|own| {
                        own.refill(self.conflicts.saturating_mul(circuit::CONFLICT))
                    });
                }
                match Pursuit::new(self, narrow, wants_the_same, fuel).run(&mut boards)? {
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
