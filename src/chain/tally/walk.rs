//! What the kernels know of a chain that walks from slot to slot.

use super::zone::{RelationId, Zone};
use crate::board::{BitSet, Table};
use crate::plan::{Field, Test, Var};

pub struct Walk {
    /// The moves for the first step, and those for later ones.
    pub(super) moves: [Vec<Move>; 2],
    pub(super) relations: Vec<Table>,
    /// The sets of slots that moves are confined to.
    pub(super) slot_sets: Vec<BitSet>,
    /// The relations that some zone applies to every earlier step.
    pub(super) folded: Vec<RelationId>,
    /// Whether the search must choose each `l` as it goes, rather than all of them at the end.
    pub(super) is_explicit: bool,
    pub(super) commuting: Option<Commuting>,
    pub(super) saturates: bool,
    pub(super) has_groups: bool,
    /// Whether to remember the sets of `r`s that led nowhere.
    pub(super) remembers: bool,
    pub(super) reads_previous: bool,
}

/// One clause: `l` is an open label of `v`, and every candidate of `v` is `r` or is excused.
#[derive(Default)]
pub(super) struct Move {
    pub clause: u8,
    pub is_end: bool,
    /// The registers and places of v, l and, if there is one, r.
    pub fields: Vec<(Var, Field)>,
    pub slots: usize,
    pub entry: Zone,
    pub not_left: Zone,
    pub only_right: Option<Zone>,
    pub not_right: Zone,
    pub excuse: Zone,
    /// Whether `l` needs no excuse, and might lack one.
    pub spares_left: bool,
    pub left_is_not_right: bool,
    pub new_left: bool,
    pub new_slot: bool,
    /// Whether `r` must differ from every earlier `l`.
    pub right_was_not_left: bool,
    pub grouped: Option<Grouped>,
    /// The conjuncts that fit none of the above.
    pub residue: Option<Test>,
}

/// `r` is the sole survivor of `v` as a group of one, or a group that holds its several survivors.
#[derive(Clone, Copy, Default)]
pub(super) struct Grouped {
    pub avoids_target: bool,
    /// Whether it may hold no earlier `r`.
    pub avoids_earlier: bool,
}

/// Steps commute when each may enter by any excused label, and all that they forbid is a repeated
/// or excused `r`, under a symmetric relation.
///
/// Steps with groups do not quite commute, since a group may shrink to one label before its turn.
/// But that label excuses all that the group does, so sets of steps still bound the length from below.
pub(super) struct Commuting {
    pub is_only_a_bound: bool,
    pub excuse: Zone,
    pub slots: usize,
}

impl Move {
    pub fn has_right(&self) -> bool {
        self.fields.len() == 3
    }

    pub fn zones(&self) -> [Zone; 5] {
        [
            self.entry,
            self.excuse,
            self.not_left,
            self.not_right,
            self.only_right.unwrap_or_default(),
        ]
    }
}

#[cfg(test)]
impl Walk {
    pub fn kernel(&self) -> &'static str {
        match self.commuting {
            Some(Commuting { is_only_a_bound: false, .. }) => "commuting",
            Some(_) => "bounded",
            None if self.is_explicit => "explicit",
            None => "ordered",
        }
    }
}
