//! Answers questions about rules.
//!
//! `prove` decides whether a rule is sound, `verify` whether a written step follows, and `why` what
//! keeps a rule from firing. `study` tries rules on samples, for what no proof covers.

pub mod prove;
pub mod study;
pub mod verify;
pub mod why;
