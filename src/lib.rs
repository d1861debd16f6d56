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

mod api;
mod library;
#[cfg(feature = "studio-jobs")]
mod shells;
mod wording;

pub use api::*;

#[cfg(feature = "shells")]
#[doc(hidden)]
pub use shells::cli::main;
#[cfg(feature = "studio-jobs")]
#[doc(hidden)]
pub use shells::jobs::answer_job;
