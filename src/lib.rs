//! A declarative rule language for Sudoku, and its interpreter.
//!
//! Each module is a stage that imports only from the stages before it; `docs/architecture.md`
//! maps them. Only `cli` does I/O.

mod board;
mod syntax;

mod logic;

mod check;
mod expand;
mod kinds;
mod reference;

mod plan;

mod exec;

mod chain;

mod engine;

mod input;
mod notation;
mod solve;

mod colour;
mod prove;
mod verify;

mod study;

mod cli;

#[cfg(test)]
mod properties;

#[doc(hidden)]
pub use cli::main;
