//! Boolean gates over the SAT solver, with constants folded and equal gates shared.
//!
//! Each gate is a new variable, with clauses that tie it to its inputs (Tseitin's encoding): `g = a
//! and b` becomes `¬g ∨ a`, `¬g ∨ b` and `g ∨ ¬a ∨ ¬b`. An `or` is a negated `and`.

use super::Obstacle;
use super::certificate::Transcript;
use super::recorder::Recorder;
use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, Var, lbool};
use std::collections::HashMap;
use sudolog_language::logic::{Fuel, Limit};

/// The fuel that a conflict burns. A clause burns 1.
pub const CONFLICT: u64 = 50;
/// About 400 MiB in the solver.
pub const MAX_CLAUSES: u64 = 3_000_000;

/// A variable of the solver, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Bit = Bit(0);
    pub const FALSE: Bit = Bit(1);

    pub fn of(value: bool) -> Bit {
        if value { Bit::TRUE } else { Bit::FALSE }
    }

    /// Itself if `positive`, else its negation.
    pub fn signed(self, positive: bool) -> Bit {
        if positive { self } else { !self }
    }
}

impl std::ops::Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        Bit(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SatResult {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

/// Charges the solver's conflicts to the budget, and notes what it learns.
struct Meter<'f> {
    fuel: &'f Fuel,
    conflicts_left: u64,
    /// Kept only if certificates are wanted.
    transcript: Option<Transcript>,
}

impl Callbacks for Meter<'_> {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.fuel.burn(CONFLICT);
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
            self.transcript.iter_mut().for_each(|transcript| transcript.learn(clause));
        }
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.transcript.iter_mut().for_each(|transcript| transcript.forget(clause));
    }

    fn stop(&self) -> bool {
        self.conflicts_left == 0 || self.fuel.is_out()
    }
}

fn add_clause(solver: &mut Solver<Meter>, clause: &mut Vec<Lit>) {
    solver.cb_mut().transcript.iter_mut().for_each(|transcript| transcript.require(clause));
    solver.add_clause_reuse(clause);
}

pub struct Circuit<'f> {
    solver: Solver<Meter<'f>>,
    fuel: &'f Fuel,
    variables: Vec<Var>,
    gates: HashMap<Vec<Bit>, Bit>,
    clauses: u64,
    is_declined: bool,
    buffer: Vec<Lit>,
}

impl<'f> Circuit<'f> {
    pub fn new(fuel: &'f Fuel) -> Self {
        let transcript = Recorder::of(fuel).map(|_| Transcript::default());
        let meter = Meter { fuel, conflicts_left: 0, transcript };
        let mut solver = Solver::new(Default::default(), meter);
        let truth = solver.new_var_default();
        add_clause(&mut solver, &mut vec![Lit::new(truth, true)]);
        let (gates, buffer) = Default::default();
        Circuit {
            solver,
            fuel,
            variables: vec![truth],
            gates,
            clauses: 0,
            is_declined: false,
            buffer,
        }
    }

    /// Burns fuel. Once this is false, whoever builds should stop, and the answer is unknown.
    pub fn can_grow(&self) -> bool {
        self.fuel.burn(1) && self.clauses < MAX_CLAUSES && !self.is_declined
    }

    /// For a formula that the domain cannot encode: the answer will be unknown.
    pub fn decline(&mut self) {
        self.is_declined = true;
    }

    /// Why an answer was unknown.
    pub fn obstacle(&self) -> Obstacle {
        match self.fuel.limit() {
            None if self.clauses >= MAX_CLAUSES => Obstacle::Clauses,
            limit => Obstacle::Limit(limit.unwrap_or(Limit::Budget)),
        }
    }

    pub fn fresh(&mut self) -> Bit {
        self.variables.push(self.solver.new_var_default());
        Bit(2 * (self.variables.len() as u32 - 1))
    }

    /// Demands that one of the bits be true.
    pub fn require(&mut self, clause: impl IntoIterator<Item = Bit>) {
        let mut literals = std::mem::take(&mut self.buffer);
        literals.clear();
        literals.extend(clause.into_iter().map(|bit| self.literal(bit)));
        if self.can_grow() {
            self.clauses += 1;
            add_clause(&mut self.solver, &mut literals);
        }
        self.buffer = literals;
    }

    pub fn and(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: Vec<Bit> = bits.into_iter().filter(|&bit| bit != Bit::TRUE).collect();
        bits.sort_unstable();
        bits.dedup();
        match bits[..] {
            [] => return Bit::TRUE,
            [only] | [only @ Bit::FALSE, ..] => return only,
            _ if bits.windows(2).any(|pair| pair[0] == !pair[1]) => return Bit::FALSE,
            _ => {}
        }
        if let Some(&gate) = self.gates.get(&bits) {
            return gate;
        } else if self.fuel.is_out() || self.clauses >= MAX_CLAUSES {
            // No answer will come of this formula, so it need not take up more room.
            return bits[0];
        }
        let gate = self.fresh();
        bits.iter().for_each(|&bit| self.require([!gate, bit]));
        self.require(bits.iter().map(|&bit| !bit).chain([gate]));
        self.gates.insert(bits, gate);
        gate
    }

    pub fn or(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.and(bits.into_iter().map(|bit| !bit))
    }

    /// Whether both bits of some pair are true.
    pub fn any_pair(&mut self, pairs: impl IntoIterator<Item = (Bit, Bit)>) -> Bit {
        let both: Vec<Bit> = pairs.into_iter().map(|(a, b)| self.and([a, b])).collect();
        self.or(both)
    }

    /// Whether at least `count` of the bits are true, as a sequential counter.
    pub fn at_least(&mut self, count: usize, bits: &[Bit]) -> Bit {
        if count > bits.len() {
            return Bit::FALSE;
        } else if count == 1 {
            return self.or(bits.iter().copied());
        }
        // By number: whether so many of the bits so far are true.
        let mut reached = vec![Bit::FALSE; count + 1];
        reached[0] = Bit::TRUE;
        for &bit in bits {
            for number in (1..=count).rev() {
                if self.can_grow() {
                    reached[number] =
                        self.any_pair([(reached[number], Bit::TRUE), (reached[number - 1], bit)]);
                }
            }
        }
        reached[count]
    }

    /// New bits, of which exactly one is true.
    pub fn one_of(&mut self, count: usize) -> Vec<Bit> {
        if count == 1 {
            return vec![Bit::TRUE];
        }
        let bits: Vec<Bit> = (0..count).map(|_| self.fresh()).collect();
        self.require(bits.iter().copied());
        self.forbid_two(&bits);
        bits
    }

    /// Demands that at most one of the bits be true. For many bits, a clause for each pair would be
    /// too much. They are laid out in a square instead, of which at most one row and one column may
    /// hold a true bit.
    fn forbid_two(&mut self, bits: &[Bit]) {
        if bits.len() <= 9 {
            for (index, &a) in bits.iter().enumerate() {
                bits[..index].iter().for_each(|&b| self.require([!a, !b]));
            }
            return;
        }
        let width = bits.len().isqrt();
        let rows: Vec<Bit> = bits.chunks(width).map(|row| self.or(row.iter().copied())).collect();
        let column = |first: usize| self.or(bits[first..].iter().step_by(width).copied());
        let columns: Vec<Bit> = (0..width).map(column).collect();
        self.forbid_two(&rows);
        self.forbid_two(&columns);
    }

    pub fn solve(&mut self, assumptions: &[Bit], max_conflicts: u64) -> SatResult {
        if !self.can_grow() {
            return SatResult::Unknown;
        }
        self.solver.cb_mut().conflicts_left = max_conflicts;
        let assumptions: Vec<Lit> = assumptions.iter().map(|&bit| self.literal(bit)).collect();
        match self.solver.solve_limited(&assumptions) {
            answer if answer == lbool::TRUE => SatResult::Satisfiable,
            answer if answer == lbool::FALSE => {
                if let Some(transcript) = &self.solver.cb().transcript
                    && let Some(recorder) = Recorder::of(self.fuel)
                {
                    recorder.record(transcript.concluded(&assumptions));
                }
                SatResult::Unsatisfiable
            }
            _ => SatResult::Unknown,
        }
    }

    /// The value of a bit in the model just found.
    pub fn value(&self, bit: Bit) -> bool {
        self.solver.value_lit(self.literal(bit)) == lbool::TRUE
    }

    fn literal(&self, bit: Bit) -> Lit {
        Lit::new(self.variables[bit.0 as usize / 2], bit.0 & 1 == 0)
    }
}
