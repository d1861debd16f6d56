//! Runs rules fast, with the same conclusions as the reference evaluator.
//!
//! `plan` turns formulas into operations on bitsets, `exec` runs those, and `chain` searches for
//! chains. An [`Engine`] puts them together for a selection of rules on one board. `solve` and
//! `colour` drive an engine through a whole puzzle.

pub mod chain;
pub mod colour;
mod exec;
mod find;
mod packed;
pub mod plan;
mod race;
mod singles;
pub mod solve;

pub use find::*;
