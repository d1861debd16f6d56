//! The rule language: what a rule file may say, and what it means.
//!
//! A file passes through the first three folders in turn:
//!
//! - `syntax` parses text into a tree, by the grammar in `grammar/`, and lays it out for `fmt`.
//! - `check` resolves names and sorts, reports mistakes, and turns the tree into the core form.
//! - `logic` is that core form: formulas, rules, chains, theories and kinds, in one `Program`.
//!
//! The others give the core form its meaning, or show it:
//!
//! - `board` is what formulas speak of. Its `signature` is the table of sorts, functions and
//!   relations; a `Board` works them out for one puzzle, and a `State` holds the candidates.
//! - `kinds` turns a kind's declaration and a puzzle's size into the slots and links of a board.
//! - `clues` adds what the clues of a puzzle mean.
//! - `reference` evaluates formulas in the obvious way. The engine must agree with it.
//! - `expand` writes a rule as plain first-order logic.
//! - `ide` answers an editor's questions.

pub mod board;
pub mod check;
pub mod clues;
pub mod expand;
pub mod ide;
pub mod kinds;
pub mod logic;
pub mod reference;
pub mod syntax;
