//! One module for each command. Each holds the call, its options and its result. A result is
//! serialised as the command's JSON, and displayed as its text.

pub mod analyze;
pub mod catalogue;
pub mod check;
pub mod chosen;
pub mod colour;
pub mod compare;
mod examples;
pub mod expand;
pub mod format;
pub mod generate;
pub mod hint;
pub mod invent;
pub mod list;
pub mod matches;
pub mod plan;
pub mod prove;
pub mod query;
pub mod rate;
pub mod sample;
pub mod search;
pub mod show;
pub mod solve;
pub mod test;
pub mod verify;
pub mod why;
