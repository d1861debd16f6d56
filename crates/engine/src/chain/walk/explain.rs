//! The words of the `plan` command: why a chain is no walk, or how a walk is searched.

use super::Walk;
use sudolog_language::syntax::Span;

/// What keeps a chain from being a walk. These are in the order in which they are checked, so of
/// several readings, the one with the greatest flaw got furthest.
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
    /// How many clauses were read before this one. The reading with the most is the likeliest.
    pub fitted: usize,
    pub flaw: Flaw,
    pub clause: Option<u8>,
    /// The conjuncts of that clause which were not understood.
    pub unread: Vec<Span>,
}

impl From<Flaw> for Misfit {
    fn from(flaw: Flaw) -> Misfit {
        Misfit { fitted: 0, flaw, clause: None, unread: Vec::new() }
    }
}

impl Flaw {
    pub fn explanation(self) -> &'static str {
        match self {
            Flaw::SwitchedOff => "the search for walks is switched off",
            Flaw::Parameters => {
                "a walk has one target, which is a `Label`, as in `chain c(z: Label)`"
            }
            Flaw::Fields => {
                "each clause of a walk costs 1, and has a slot and a left candidate for its fields; \
                 a step also has a right candidate or group"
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
        let mut methods = vec!["a walk from slot to slot, on a packed state"];
        let mut is_settled = false;
        // The shortcuts all look for an end, which a partial chain does not have.
        if !is_partial {
            if self.links.is_some() {
                methods.push("sound by its shape, so the labels of a solution are skipped");
            }
            if self.saturates {
                methods.push("skipped if all possible steps together reach no end");
            }
            if let Some(simpler) = &self.rights_first {
                is_settled = simpler.is_exact;
                methods.push(if simpler.is_wider {
                    "rights first, at short lengths: a chain that rules out all that is linked"
                } else if simpler.follows.is_some() {
                    "rights first: sequences of right candidates, with no other demand"
                } else {
                    "rights first: each set of right candidates once"
                });
            }
        }
        if self.branches_on_lefts || wants_all {
            methods.push("search: each sequence of steps");
        } else if !is_settled {
            methods.push("search: each sequence of right candidates once");
        }
        methods
    }

    /// The conjuncts that are tested for each step, one at a time.
    pub fn residues(&self) -> impl Iterator<Item = Span> {
        self.clauses.iter().flatten().flat_map(|clause| clause.residue_spans.iter().copied())
    }
}
