//! Groups: each label alone, and every set of several labels that two slots have in common.

use super::{Board, Label, Place, Relation, Sort, Table};
use std::collections::BTreeSet;

/// The members of each group. A label alone has the label's number.
pub fn members(board: &Board) -> Table {
    let (slots_of, members) = (board.rights(Relation::InSlot), board.lefts(Relation::InSlot));
    let mut crossings = BTreeSet::new();
    for slot in 0..members.keys() {
        let shared = |&label: &Label| {
            slots_of
                .row(label)
                .iter()
                .filter(move |&&other| other > slot)
                .map(move |&other| (other, label))
        };
        let mut pairs: Vec<_> = members.row(slot).iter().flat_map(shared).collect();
        pairs.sort_unstable();
        let several = pairs.chunk_by(|a, b| a.0 == b.0).filter(|crossing| crossing.len() > 1);
        crossings.extend(
            several.map(|crossing| crossing.iter().map(|(_, label)| *label).collect::<Vec<_>>()),
        );
    }
    Table::new(slots_of.keys(), (0..slots_of.keys()).map(|label| vec![label]).chain(crossings))
}

/// A group is called by all the coordinates of its members.
pub fn places(board: &Board) -> Vec<Place> {
    let (groups, labels) = (board.lefts(Relation::InGroup), board.places(Sort::Label));
    let place = |group| {
        let members = groups.row(group).iter();
        members.fold(Place::default(), |place, &label| place.and(labels[label as usize]))
    };
    (0..groups.keys()).map(place).collect()
}

/// For each group, the slots or the groups that hold all its members.
pub fn holders(board: &Board, membership: Relation) -> Table {
    let (groups, sets_of_label) = (board.lefts(Relation::InGroup), board.rights(membership));
    let of_group = |group| {
        let labels = groups.row(group);
        sets_of_label
            .row(labels[0])
            .iter()
            .copied()
            .filter(move |&set| labels.iter().all(|&label| sets_of_label.contains(label, set)))
    };
    Table::new(board.size(membership.right()), (0..groups.keys()).map(of_group))
}
