//! What the kernels know of a chain that walks from slot to slot.

mod explain;
mod premises;
mod recognise;
mod relations;

pub use explain::Misfit;
pub use relations::RelatedLabels;

use crate::packed::RelationId;
use crate::plan::{Field, Test, Var};
use sudolog_language::board::{BitSet, Table};

pub struct Walk {
    /// The moves for the first step, and those for later ones.
    pub moves: [Vec<WalkClause>; 2],
    pub relations: Vec<Table>,
    /// The sets of slots that moves are confined to.
    pub slot_sets: Vec<BitSet>,
    /// The relations that some related applies to every earlier step.
    pub folded: Vec<RelationId>,
    /// Whether the search must choose each `l` as it goes, rather than all of them at the end.
    pub branches_on_lefts: bool,
    pub rights_first: Option<RightsFirst>,
    /// Whether its shape alone shows that a chain's target is false.
    pub is_sound: bool,
    /// The relation with which to find a solution, whose labels need not be tried as targets.
    pub links: Option<RelationId>,
    pub saturates: bool,
    pub has_groups: bool,
    /// Whether to remember the sets of `r`s that led nowhere.
    pub remembers: bool,
    pub reads_previous: bool,
}

/// One clause: `l` is an open label of `v`, and every candidate of `v` is `r` or is ruled_out.
#[derive(Default)]
pub struct WalkClause {
    pub clause: u8,
    pub is_end: bool,
    /// The registers and places of v, l and, if there is one, r.
    pub fields: Vec<(Var, Field)>,
    pub slots: usize,
    pub entry: RelatedLabels,
    pub not_left: RelatedLabels,
    pub only_right: Option<RelatedLabels>,
    pub not_right: RelatedLabels,
    pub ruled_out: RelatedLabels,
    /// Whether `l` needs no ruled_out, and might lack one.
    pub spares_left: bool,
    pub left_is_not_right: bool,
    pub new_left: bool,
    pub new_slot: bool,
    /// Whether `r` must differ from every earlier `l`.
    pub right_was_not_left: bool,
    pub grouped: Option<Grouped>,
    /// The conjuncts that fit none of the above.
    pub residue: Option<Test>,
    pub residue_spans: Vec<sudolog_language::syntax::Span>,
}

/// `r` is the sole survivor of `v` as a group of one, or a group that holds its several survivors.
#[derive(Clone, Copy, Default)]
pub struct Grouped {
    pub avoids_target: bool,
    /// Whether it may hold no earlier `r`.
    pub avoids_earlier: bool,
}

/// What the rights_first knows of a walk.
pub struct RightsFirst {
    pub ruled_out: RelatedLabels,
    pub slots: usize,
    /// If a step must enter by a label related to the previous `r`: that relation.
    pub follows: Option<RelationId>,
    /// A group may shrink to one label before its turn. But that label ruled_out_by all that the group
    /// does, so sets of steps still bound the length from below.
    pub has_groups: bool,
    /// Whether what the rights_first finds is a chain: each step may enter by any ruled_out label, and
    /// forbids only a repeated or ruled_out `r`.
    pub is_exact: bool,
    pub remembers: bool,
    /// Whether it ruled_out_by more than the walk does. Its search then grows faster with the length.
    pub is_wider: bool,
}

impl WalkClause {
    pub fn has_right(&self) -> bool {
        self.fields.len() == 3
    }

    pub fn related_labels(&self) -> [RelatedLabels; 5] {
        [
            self.entry,
            self.ruled_out,
            self.not_left,
            self.not_right,
            self.only_right.unwrap_or_default(),
        ]
    }
}

impl Walk {
    /// Whether each of its chains is also found by a trial over singles.
    pub fn is_within_trials(&self) -> bool {
        self.is_sound && !self.has_groups
    }
}
