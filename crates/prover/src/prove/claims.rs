//! Says in words what the queries of each method show, for their certificates.

use super::certificate::Claim;
use super::methods::Inquiry;
use super::recorder::Topic;
use sudolog_language::logic::{Chain, Fuel, Member, Predicate};

pub fn invariants<'f>(chain: &Chain, fuel: &'f Fuel) -> Topic<'f> {
    Topic::showing(fuel, || {
        let name = &chain.name.text;
        Claim {
            title: format!("{name} invariants"),
            sentence: format!(
                "In one case, no step of the chain `{name}` is the first to break its invariants."
            ),
        }
    })
}

pub fn facts<'f>(predicate: &Predicate, fuel: &'f Fuel) -> Topic<'f> {
    Topic::showing(fuel, || {
        let name = &predicate.name.text;
        Claim {
            title: format!("{name} invariants"),
            sentence: format!(
                "The body of `{name}` keeps its invariants, if the facts that it calls have theirs."
            ),
        }
    })
}

pub fn no_heavy_label(fuel: &Fuel) -> Topic<'_> {
    Topic::showing(fuel, || Claim {
        title: "counting".to_owned(),
        sentence: "In one case, no true label adds more to one side of a comparison of sizes than \
                   to the other."
            .to_owned(),
    })
}

impl<'a> Inquiry<'a> {
    pub(super) fn claim_by_induction(&self) -> Topic<'a> {
        Topic::showing(self.fuel, || {
            let name = &self.rule.name.text;
            Claim {
                title: format!("{name} induction"),
                sentence: format!(
                    "In one case, given the invariants of its chains, `{name}` is sound on every \
                     board of its kind."
                ),
            }
        })
    }

    pub(super) fn claim_on_every_board(&self, member: &Member) -> Topic<'a> {
        self.claim_sound(member, "every board", "every board of its kind")
    }

    pub(super) fn claim_on_whole_board(&self, member: &Member) -> Topic<'a> {
        self.claim_sound(member, "this board", "the board that the verdict names")
    }

    fn claim_sound(&self, member: &Member, title: &str, boards: &str) -> Topic<'a> {
        Topic::showing(self.fuel, || {
            let name = self.engine.program.member_name(member);
            let granted = if self.assumes() { ", given what it assumes," } else { "" };
            Claim {
                title: format!("{name} {title}"),
                sentence: format!("In one case, `{name}`{granted} is sound on {boards}."),
            }
        })
    }
}
