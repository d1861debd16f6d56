//! The parser that pest generates from `rules.pest`. It is a crate so that the grammar can stay at
//! the top of the project and still be packaged.

#[derive(pest_derive::Parser)]
#[grammar = "rules.pest"]
pub struct Grammar;
