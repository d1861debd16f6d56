//! Lists the pairs of the built-in relations that would be slow to test one by one.

use super::{Board, Element, Function, Label, Sort, Table};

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
    let sharing = |label: Label| {
        let members = board.slots_of(label).iter().flat_map(|&slot| board.members(slot));
        members.copied().filter(|&other| other != label).collect()
    };
    let labels = board.size(Sort::Label);
    let mut rows: Vec<Vec<Label>> = (0..labels).map(sharing).collect();
    if board.mirror.blocks {
        for &(x, y) in &board.layout.links {
            rows[x as usize].push(y);
        }
    }
    for row in &mut rows {
        row.sort_unstable();
        row.dedup();
    }
    Table::new(labels, rows)
}

pub fn neighbours(board: &Board) -> Table {
    let (geometry, cells) = (&board.layout.geometry, board.size(Sort::Cell));
    Table::new(cells, (0..cells).map(|cell| geometry.neighbours_of(cell).iter().copied()))
}
