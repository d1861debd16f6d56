//! Why a chain does not run as a walk, and how one that does is searched.

use super::Walk;
use sudolog_language::syntax::Span;

/// In the order in which they are met, so that the greatest is that of the best reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    SwitchedOff,
    Parameters,
    Fields,
    Members,
    Survivors,
    Group,
    Entry,
    Relation,
    MayBeValue,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Misfit {
    pub flaw: Flaw,
    pub clause: Option<u8>,
    /// The conjuncts of that clause which were not understood.
    pub unread: Vec<Span>,
}

impl From<Flaw> for Misfit {
    fn from(flaw: Flaw) -> Misfit {
        Misfit { flaw, clause: None, unread: Vec::new() }
    }
}

impl Flaw {
    pub fn explanation(self) -> &'static str {
        match self {
            Flaw::SwitchedOff => "the search for walks is switched off",
            Flaw::Parameters => "a walk has one parameter, a Label",
            Flaw::Fields => {
                "each step of a walk costs 1 and has the same fields: a Slot, a Label, and a Label \
                 or a Group"
            }
            Flaw::Members => {
                "a walk's clause says of each of its labels that it is in the slot and is a \
                 candidate, as in `l in v and candidate(l)`"
            }
            Flaw::Survivors => {
                "a walk's clause says `forall x in v { x = r or … }`, where the rest relates x to \
                 the target or to the right candidates of earlier steps, and reads no other field \
                 of those, nor the state of another label"
            }
            Flaw::Group => "a walk picks its group as `g-whip` does",
            Flaw::Entry => {
                "a walk's clause relates its left candidate to the target or to an earlier right \
                 candidate"
            }
            Flaw::Relation => "a relation of this clause is too large to be tabulated",
            Flaw::MayBeValue => "a walk's left candidate is open; add `not value(l)`",
        }
    }
}

impl Walk {
    /// What is done for a target, in order.
    pub fn methods(&self, is_partial: bool, wants_all: bool) -> Vec<&'static str> {
        let rights_first = self.rights_first.as_ref().filter(|_| !is_partial);
        let first = rights_first.map(|rights_first| match rights_first.follows {
            _ if rights_first.is_wider => {
                "rights first, at short lengths: a chain that rules out all that is linked"
            }
            Some(_) => "rights first: sequences of right candidates, with no other demand",
            None => "rights first: each set of right candidates once",
        });
        let searching = match rights_first {
            _ if self.branches_on_lefts || wants_all => Some("search: each sequence of steps"),
            Some(rights_first) if rights_first.is_exact => None,
            _ => Some("search: each sequence of right candidates once"),
        };
        [
            Some("a walk from slot to slot, on a packed state"),
            (self.links.is_some() && !is_partial)
                .then_some("sound by its shape, so the labels of a solution are skipped"),
            (self.saturates && !is_partial)
                .then_some("skipped if all possible steps together reach no end"),
            first,
            searching,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The conjuncts that are tested for each step, one at a time.
    pub fn residues(&self) -> impl Iterator<Item = Span> {
        self.moves.iter().flatten().flat_map(|step| step.residue_spans.iter().copied())
    }
}
