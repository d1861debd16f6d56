//! Tests of the real binary. They are one program, which builds faster than many.

#[path = "../common/mod.rs"]
mod common;
#[path = "../../src/library.rs"]
mod library_files;
#[path = "../common/oversized.rs"]
mod oversized;
#[path = "../common/planar.rs"]
mod planar;
#[path = "../common/slips.rs"]
mod slips;

mod boundaries;
mod calls;
mod catalogue;
mod certificates;
mod clue_collections;
mod clues;
mod collections;
mod colouring;
mod exactness;
mod explanations;
mod fmt;
mod formats;
mod frontier_paths;
mod hints;
mod inventions;
mod inventor;
mod kinds;
mod limits;
mod long_runs;
mod lsp;
mod manual;
mod mistakes;
mod orders;
mod paths;
mod pictures;
mod proofs;
mod reading;
mod release;
mod resuming;
mod scales;
mod scopes;
mod short_paths;
mod solving;
mod studio;
mod warnings;
mod why;
