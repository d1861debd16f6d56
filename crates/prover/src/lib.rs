//! Answers questions about rules.
//!
//! | Folder | Job |
//! |---|---|
//! | `prove` | decides with a SAT solver whether a rule is sound, and else finds a counter-example |
//! | `prove/encode` | turns a rule's formulas into Boolean gates |
//! | `prove/domain` | what those gates are about: a board of any size, or one whole board |
//! | `verify` | checks that each step of a written path is an instance of the rule that it names |
//! | `why` | finds what keeps a rule from drawing a conclusion |
//! | `study` | tries rules on samples, for properties that no proof covers |
//!
//! Nothing here starts a thread or reads a clock. A caller that wants either hands in a `Watch`.

pub mod prove;
pub mod study;
pub mod verify;
pub mod why;
