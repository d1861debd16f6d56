//! What the command line, the studio, the language server and the library's API share: loading
//! rules and puzzles, making engines, and putting results into words and JSON.

mod context;
pub mod decode;
mod failure;
pub mod faults;
pub mod files;
pub mod films;
mod kind_faults;
mod options;
pub mod outcome;
pub mod proofs;
pub mod report;
pub mod rigs;
pub mod rules;
pub mod test_text;
pub mod why;

pub use context::{Context, form_of};
pub use failure::Failure;
pub use options::{KindOptions, RuleOptions, seconds, timer};

/// Formulas may nest deeply, and every stage recurses over them.
pub const STACK_BYTES: usize = 256 << 20;
