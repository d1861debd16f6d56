//! Lists the pairs of the built-in relations that would be slow to test one by one.

use super::{Board, Element, Function, Label, Relation, Sort, Table};

pub fn members_of_slots(board: &Board) -> Table {
    let members = board.slots().iter().map(|(_, labels)| labels.iter().copied());
    Table::new(board.size(Sort::Label), members)
}

pub fn units_of_cells(board: &Board) -> Table {
    let lines = [
        (Function::RowOf, Function::RowUnit),
        (Function::ColumnOf, Function::ColumnUnit),
        (Function::BlockOf, Function::BlockUnit),
    ];
    let units_of = |cell: Element| {
        let present = lines.into_iter().filter(|&(line, _)| board.defines(line));
        present.map(move |(line, unit)| board.apply(unit, board.apply(line, cell, 0), 0))
    };
    Table::new(board.size(Sort::Unit), (0..board.size(Sort::Cell)).map(units_of))
}

/// Labels that share a slot, and those that the kind links besides.
pub fn links(board: &Board) -> Table {
    let (slots_of, members) = (board.rights(Relation::InSlot), board.lefts(Relation::InSlot));
    let sharing = |label| slots_of.row(label).iter().map(|&slot| members.row(slot));
    let labels = board.size(Sort::Label);
    let room = |label| Vec::with_capacity(sharing(label).map(<[Label]>::len).sum());
    let mut rows: Vec<Vec<Label>> = (0..labels).map(room).collect();
    // Each label goes into the rows of the others, so that these come out in order.
    for label in 0..labels {
        for slot in sharing(label) {
            for &other in slot {
                let row = &mut rows[other as usize];
                if other != label && row.last() != Some(&label) {
                    row.push(label);
                }
            }
        }
    }
    if board.mirror.blocks && !board.layout.links.is_empty() {
        for &(x, y) in &board.layout.links {
            rows[x as usize].push(y);
        }
        for row in &mut rows {
            row.sort_unstable();
            row.dedup();
        }
    }
    Table::new(labels, rows)
}

pub fn neighbours(board: &Board) -> Table {
    let (geometry, cells) = (&board.layout.geometry, board.size(Sort::Cell));
    Table::new(cells, (0..cells).map(|cell| geometry.neighbours_of(cell).iter().copied()))
}
