//! Experiments on rules: how two compare, and which properties a chain type or a theory has.
//! An experiment can refute a property, but never prove it.

mod chains;
mod compare;
mod confluence;
mod defined_chain;
mod jobs;
mod samples;
mod symmetry;
mod zt_chain;

pub use chains::{ChainType, chain_properties};
pub use compare::{Comparison, Contest, Coverage, reached};
pub use confluence::confluence;
pub use defined_chain::{DefinedChain, Probes, SEES_ONLY_BACK};
pub use samples::hard_states;
pub use symmetry::symmetry;
pub use zt_chain::{LONGEST_JOINED, ZtChain};

use sudolog_language::board::State;

pub struct Property {
    pub name: &'static str,
    pub answer: Answer,
}

pub enum Answer {
    /// With the reason.
    ByConstruction(&'static str),
    NoCounterexample {
        tries: usize,
    },
    Counterexample(Example),
    /// It fails, but only where a shorter chain has the same target.
    Weakly {
        tries: usize,
        failures: usize,
        example: Example,
    },
    /// With the reason.
    Untested(&'static str),
}

#[derive(Clone)]
pub struct Example {
    pub explanation: Vec<String>,
    pub state: State,
    /// For confluence: two paths from that state.
    pub paths: Vec<Vec<String>>,
}

impl Answer {
    pub fn name(&self) -> &'static str {
        match self {
            Answer::ByConstruction(_) => "by-construction",
            Answer::NoCounterexample { .. } => "no-counterexample",
            Answer::Counterexample(_) => "counterexample",
            Answer::Weakly { .. } => "weakly",
            Answer::Untested(_) => "untested",
        }
    }
}
