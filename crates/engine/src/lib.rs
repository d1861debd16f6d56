//! Runs rules fast, with the same conclusions as the language's reference evaluator.
//!
//! The engine knows logic, sets and search. It knows no Sudoku technique: those are in `rules/`,
//! and a fast path is chosen by the shape of a formula, never by its name. Each module uses only
//! those above it.
//!
//! | Module | Job |
//! |---|---|
//! | [`plan`] | turns a formula into nested loops and operations on bitsets |
//! | `exec` | runs those operations on a state |
//! | `packed` | the packed state, in which a few additions count the candidates of all slots |
//! | `singles` | singles on the packed state, and a search for solutions over them |
//! | `lanes` | makes all the trials over singles of one state at once |
//! | [`chain`] | searches for chains: `general` for any, `kernels` for those that `walk` recognises |
//! | `race` | shares a list of targets among threads, without changing the result |
//! | `find` | the [`Engine`], which finds the instances of whole rules, and of zt-chains |
//! | [`solve`] | takes a puzzle to its end: paths, ratings, trial and error, and guessing |
//! | [`colour`] | colours a map, by search with rules for its deductions |
//!
//! Every shortcut is a [`plan::Rewrite`], which `--without` switches off. `docs/shortcuts.md` says
//! why each one changes no conclusion.
//!
//! # The same answer everywhere
//!
//! Ties between instances break on their conclusions, and the budget counts loop turns (*fuel*)
//! rather than time. So a path's conclusions and a rating depend on neither the plan, the machine
//! nor the number of threads. Two things may: which of several equally short chains is printed, and
//! whether a puzzle that needs almost exactly its budget ends in `limit`, since each thread has
//! memos of its own.

pub mod chain;
pub mod colour;
mod exec;
mod find;
mod fitting;
mod lanes;
mod packed;
pub mod plan;
mod race;
mod singles;
pub mod solve;

pub use find::*;
