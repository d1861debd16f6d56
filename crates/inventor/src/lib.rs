//! Finds a small reason for a conclusion in a stuck state, and words it as a rule.
//!
//! | Part | Job |
//! |---|---|
//! | `cores` | finds a few slots that cannot all be filled if the conclusion is wrong |
//! | `argument` | keeps only the slots and the links that this needs |
//! | `wording` | gives what is left variables, and writes it in the rule language |
//!
//! Nothing here is trusted: the caller loads each wording, runs it and proves it.

mod argument;
mod cores;
mod wording;

pub use cores::{Conclusion, Core, Stuck};
pub use wording::{Wording, wordings};
