//! The rule language: what a rule file may say, and what it means.
//!
//! `syntax` parses a file, and `check` turns the result into the core form of `logic`. The
//! `reference` evaluator gives that form its meaning on a `board`, which `kinds` lays out.

pub mod board;
pub mod check;
pub mod expand;
pub mod ide;
pub mod kinds;
pub mod logic;
pub mod reference;
pub mod syntax;
