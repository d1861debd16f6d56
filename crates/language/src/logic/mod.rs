//! The core form of a checked program: names resolved, sorts known, shorthand gone.
//! The reference evaluator and the planner both start from here.

mod account;
mod clue;
mod count;
mod definition;
mod formula;
mod fuel;
mod instance;
mod kind;
mod needs;
mod net;
mod polarity;
mod reads;
mod scale;
mod selection;

pub use crate::syntax::ast::{Comparison, Interval, Operator, Quantifier};
pub use account::{Account, Accounts, NamedRole, Phrase, Sentence, Things};
pub use clue::{ClueType, Drawing, Expression, Fold};
pub use count::{Count, Dimension, Linear};
pub use definition::*;
pub use formula::*;
pub use fuel::{Fuel, Limit, Task, Watch};
pub use instance::{Conclusions, Ground, History, Instance, LemmaInstance, PastStep, Value};
pub use kind::{Blocks, Coordinate, KindRelation, Link, Numeral, PuzzleKind, SlotFamily};
pub use needs::{Needs, NeedsFinder};
pub use net::{Fact, Net, Outline, Reasoning};
pub use polarity::{Callee, Polarity, Use};
pub use reads::Reads;
pub use scale::{Grade, Measure, Scale, Score, Surcharge};
pub use selection::{Entry, Listed, MAX_LEVEL, Member, Selection};

use crate::board::Signature;
use crate::syntax::Sources;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Program {
    pub sources: Sources,
    /// Shared with the boards; [`Arc::make_mut`] lets it grow.
    pub signature: Arc<Signature>,
    pub predicates: Vec<Predicate>,
    pub chains: Vec<Chain>,
    pub rules: Vec<Rule>,
    pub theories: Vec<Theory>,
    pub schemes: Vec<Scheme>,
    pub tests: Vec<Test>,
    pub kinds: Vec<PuzzleKind>,
    pub clue_types: Vec<ClueType>,
}

macro_rules! table_id {
    ($id:ident, $table:ident, $entry:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub usize);

        impl std::ops::Index<$id> for Program {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$table[id.0]
            }
        }
    };
}

table_id!(PredicateId, predicates, Predicate);
table_id!(ChainId, chains, Chain);
table_id!(RuleId, rules, Rule);
table_id!(TheoryId, theories, Theory);
table_id!(SchemeId, schemes, Scheme);
table_id!(KindId, kinds, PuzzleKind);
table_id!(ClueTypeId, clue_types, ClueType);
