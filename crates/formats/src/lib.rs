//! Puzzles in, and steps out.
//!
//! `input` reads puzzles and maps from text, `notation` writes steps and grids as players do, and
//! `picture` draws them.

pub mod input;
pub mod notation;
pub mod picture;
