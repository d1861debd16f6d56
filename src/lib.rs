//! A declarative rule language for Sudoku, and its interpreter.
//!
//! ```
//! # fn main() -> Result<(), sudolog::Error> {
//! let text = "
//!     @level(1)
//!     rule last-place(v: Slot, x in v) {
//!         open(x) and forall y in v { candidate(y) -> y = x } => value(x)
//!     }";
//! let rules = sudolog::Rules::loader().text("mine.rules", text).theory("last-place").load()?;
//! assert_eq!(rules.prove()?[0].verdict, sudolog::Verdict::Proved);
//! let path = rules.solve("1... ..1. .2.. ...3".replace(' ', "").as_str())?;
//! assert_eq!(path.steps[0].rule, "last-place");
//! # Ok(())
//! # }
//! ```

#![warn(missing_docs)]

// Each module is a stage that imports only from the stages before it; docs/architecture.md maps them.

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

mod ide;
mod picture;
mod study;
mod why;

mod workbench;

mod api;
mod lsp;
mod studio;

mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(test)]
mod properties;

pub use api::{Error, Loader, Proof, Resolution, Rules, Status, Step, Verdict};

#[doc(hidden)]
pub use cli::main;
