//! Evidence that a formula cannot be satisfied, in the formats that SAT checkers read.
//!
//! The formula is written as DIMACS. The proof is written as DRAT: the clauses that the solver
//! learnt and forgot, in order, and then the empty clause. Each learnt clause follows by unit
//! propagation, and so still does when clauses are added later. Hence a solver that is asked many
//! times needs only one transcript.

use batsat::Lit;
use std::fmt::{self, Display};

/// Begins a line of the proof that forgets a clause. No literal has this number.
const FORGET: i32 = i32::MIN;

/// What a query shows if it cannot be satisfied.
#[derive(Clone)]
pub struct Claim {
    /// A few words, for the name of a file.
    pub title: String,
    pub sentence: String,
}

/// What a solver was told and what it learnt. Literals are numbered as in DIMACS, and a 0 ends each
/// clause.
#[derive(Clone, Default)]
pub(super) struct Transcript {
    formula: Vec<i32>,
    proof: Vec<i32>,
}

impl Transcript {
    pub fn require(&mut self, clause: &[Lit]) {
        self.formula.extend(numbered(clause));
    }

    pub fn learn(&mut self, clause: &[Lit]) {
        self.proof.extend(numbered(clause));
    }

    pub fn forget(&mut self, clause: &[Lit]) {
        self.proof.push(FORGET);
        self.proof.extend(numbered(clause));
    }

    /// A whole refutation, once the solver has found that the assumptions cannot all hold.
    pub fn concluded(&self, assumptions: &[Lit]) -> Transcript {
        let mut whole = self.clone();
        assumptions.iter().for_each(|&assumption| whole.require(&[assumption]));
        whole.learn(&[]);
        whole
    }
}

fn numbered(clause: &[Lit]) -> impl Iterator<Item = i32> {
    let number = |literal: &Lit| {
        let variable = literal.var().idx() as i32 + 1;
        if literal.sign() { variable } else { -variable }
    };
    clause.iter().map(number).chain([0])
}

/// One query that cannot be satisfied, and the proof of that.
pub struct Certificate {
    pub claim: Claim,
    pub(super) transcript: Transcript,
}

impl Certificate {
    /// The formula, with the claim as a comment.
    pub fn dimacs(&self) -> impl Display {
        fmt::from_fn(|f| {
            let formula = &self.transcript.formula;
            let variables = formula.iter().map(|literal| literal.abs()).max().unwrap_or(0);
            let clauses = formula.iter().filter(|&&literal| literal == 0).count();
            self.claim.sentence.lines().try_for_each(|line| writeln!(f, "c {line}"))?;
            writeln!(f, "p cnf {variables} {clauses}")?;
            write_clauses(f, formula)
        })
    }

    pub fn drat(&self) -> impl Display {
        fmt::from_fn(|f| write_clauses(f, &self.transcript.proof))
    }
}

fn write_clauses(f: &mut fmt::Formatter, numbers: &[i32]) -> fmt::Result {
    numbers.iter().try_for_each(|&number| match number {
        0 => f.write_str("0\n"),
        FORGET => f.write_str("d "),
        literal => write!(f, "{literal} "),
    })
}
