//! Groups: each label alone, and every set of several labels that two slots have in common.

use super::{Label, Table};
use std::collections::BTreeSet;

/// The members of each group. A label alone has the label's number.
pub fn find(slots_of: &Table, members: &Table) -> Table {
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

/// For each group, those of some sets that hold all its members.
pub fn holders(groups: &Table, sets_of_label: &Table, sets: u32) -> Table {
    let of_group = |group| {
        let labels = groups.row(group);
        sets_of_label
            .row(labels[0])
            .iter()
            .copied()
            .filter(move |&set| labels.iter().all(|&label| sets_of_label.contains(label, set)))
    };
    Table::new(sets, (0..groups.keys()).map(of_group))
}
