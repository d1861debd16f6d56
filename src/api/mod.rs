//! The library. What this file exports is public, and every later release must keep it.
//!
//! - `load` turns files and options into [`Rules`], and makes engines for them.
//! - `calls` has one module for each command: its options, its work and its result.
//! - `editor` answers what an editor asks about a rule file.
//! - `input` and `report` hold what the calls share on the way in and on the way out.
//! - `run` gives the inner crates their threads and their clock.

mod calls;
pub mod editor;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod input;
mod load;
mod report;
mod run;

pub use calls::chosen::Chosen;
pub use calls::prove::{Proof, Verdict};
pub use calls::solve::Resolution;
pub use calls::{
    analyze, catalogue, check, colour, compare, expand, format::format, generate, hint, invent,
    list, matches, plan, prove, query, rate, sample::Sample, search, show, solve, test, verify,
    why,
};
pub use input::Input;
pub use load::{Alphabet, Blocks, Loader, MAX_COLOURS, MAX_LEVEL, Rules, Shortcut};
pub use report::{
    Diagnostic, Diagnostics, Error, Film, Place, Profile, Score, Scores, Severity, Status, Step,
    Usage,
};
pub use run::{Observer, Progress, Stop};
