//! The planner: from core formulas to operations on bitsets, for one board.
//!
//! `lower` writes out predicates and indices, giving a [`Prop`] in negation normal form, which
//! `simplify` keeps tidy. `order` then picks the order of the variables from the guesses of
//! `estimate`, and `compile` gives each variable's possible values as one set expression.

mod compile;
mod cover;
mod estimate;
mod fields;
mod folds;
mod lower;
mod memo;
mod ops;
mod order;
mod pattern;
mod prop;
mod rewrites;
mod sets;
mod simplify;
mod slot_masks;
mod subsets;

pub use compile::Compiler;
pub use estimate::probability;
pub use fields::{Field, FieldTable, START};
pub use folds::{Fold, extract_folds};
pub use lower::{Bound, Lowering, Position, SetValue, count};
pub use ops::*;
pub use pattern::{ArgumentPlan, ChainStage, LoweredArgument, LoweredPattern, PatternPlan};
pub use prop::*;
pub use rewrites::{Rewrite, Rewrites};
pub use simplify::{Builder, equated};

use sudolog_language::syntax::Span;

#[derive(Clone, Debug)]
pub enum PlanError {
    TooLarge,
    /// A constant such as `r10` that the board does not have.
    OffBoard(Span),
}
