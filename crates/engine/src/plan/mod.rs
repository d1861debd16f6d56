//! The planner: turns core formulas into loops and operations on bitsets, for one board.
//!
//! A pattern is a query, and is planned much as a database would plan it. The variables are bound
//! one at a time, in nested loops. Each conjunct is used in the outermost loop in which all its
//! variables are known. There it is not tested value by value, if that can be helped: all the
//! values of the loop's variable are computed as one bitset. `and`, `or` and `not` become
//! intersection, union and complement, and inner quantifiers become unions, tests for emptiness and
//! population counts.
//!
//! 1. `lower` writes out predicates and indices. That gives a [`Prop`], which has negation only at
//!    its leaves, and which `simplify` keeps tidy. `normal` then brings different wordings of
//!    it to one form.
//! 2. `order` picks the order of the variables that has the fewest loop turns, as `estimate`
//!    guesses them.
//! 3. `compile`, `sets` and `subsets` emit the operations of `ops`. `pattern` puts chain calls
//!    between loops, and `nested` plans those within formulas.
//!
//! An inductive predicate has a plan of its own (`induction`), which its callers look facts up in.
//! `refutation` tells whether it argues only as a trial over singles does.
//!
//! These make the operations cheaper:
//!
//! - **Covers** (`cover`). "All candidates are among these k" implies "there are at most k
//!   candidates", which can be tested before the k are chosen.
//! - **Memos** (`memo`). A subformula with few free values gets a table, which is filled on demand.
//!   One that reads a single slot can keep that table for all states (`mask_memos`).
//! - **Slot masks** (`slot_masks`). A set such as a cell's numbers is read straight from the state.
//! - **Sparse rows** (`compile`). On a large map, "some label linked to x" goes through x's few
//!   links rather than a whole bitset.
//! - **Footprints** (`footprint`). What a rule reads says where it must be matched again.
//! - **Foresight** (`foresight`). A weaker form of a conjunct is tested in an outer loop.
//! - **Folds** (`folds`). In a chain, what the earlier steps contribute is kept as a growing set.
//!
//! # Example
//!
//! A cell whose candidates are just x and y:
//!
//! ```text
//! c: Cell, x, y: Number
//! candidate(x, c) and candidate(y, c) and x != y
//! and forall n: Number { candidate(n, c) -> n in {x, y} }
//! ```
//!
//! As written, there are 81 × 9 × 9 bindings to test. The planner binds c last, because all that is
//! said of it then makes one bitset. Write `cells(n)` for the cells that have the candidate n,
//! which is nine slot masks end to end. The plan is:
//!
//! ```text
//! for each number x
//!     for each number y other than x
//!         for c in cells(x) & cells(y) & !(the union of cells(n) for the other n)
//! ```

mod compile;
mod cover;
mod estimate;
mod fields;
mod folds;
mod footprint;
mod foresight;
mod induction;
mod lower;
mod mask_memos;
mod memo;
mod nested;
mod normal;
mod ops;
mod order;
mod pattern;
mod prop;
mod refutation;
mod rewrites;
mod sets;
mod simplify;
mod slot_masks;
mod subsets;

pub use compile::Compiler;
pub use cover::of_one;
pub use estimate::{breadth, probability};
pub use fields::{Field, FieldTable, START};
pub use folds::{Fold, extract_folds};
pub use footprint::{Read, reads};
pub use induction::{GroupPlan, PredicatePlan};
pub use lower::{Bound, Lowering, Position, SetValue, count};
pub use normal::{Form, Forms, Gathering, exchanges, normalised, orderings};
pub use ops::*;
pub use pattern::{ArgumentPlan, ChainStage, LoweredArgument, LoweredPattern, PatternPlan};
pub use prop::*;
pub use refutation::{refutes, slot_of};
pub use rewrites::{Rewrite, Rewrites};
pub use simplify::{Builder, Substitution, equated, replaced, replaced_in_atom};
pub use slot_masks::SlotMasks;

use sudolog_language::syntax::Span;

#[derive(Clone, Debug)]
pub enum PlanError {
    TooLarge,
    /// A constant such as `r10` that the board does not have.
    OffBoard(Span),
    /// A variable for a set of any size, from a sort with so many elements.
    TooManySets(Span, u32),
    /// An inductive predicate whose table would be too large.
    TooManyFacts(Span),
    /// A comparison whose arithmetic may go beyond 64 bits on this board.
    Overflow(Span),
}

/// A plan in words, for the `plan` command.
#[derive(Default)]
pub struct Explanation {
    pub lines: Vec<String>,
    /// The parts of the rule that cost it a faster plan.
    pub hints: Vec<(Span, String)>,
}
