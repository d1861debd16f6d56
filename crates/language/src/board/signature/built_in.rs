//! The rows that every program starts with.
//!
//! To add a built-in predicate, add a row to `RELATIONS`. Nothing else needs to change:
//!
//! ```text
//! SameParity = RelationRow {
//!     syntax: RelationSyntax::Call(Word::new(
//!         "same-parity",
//!         "`same-parity(Cell, Cell)`: they have one colour on a chessboard.",
//!     )),
//!     arguments: Two(Sort::Cell, Sort::Cell),
//!     requires: Requires::Grid,
//!     reads_blocks: false,
//!     pairs: Pairs::Where(|board, a, b| {
//!         let parity = |cell| (board.row_of(cell) + board.column_of(cell)) % 2;
//!         parity(a) == parity(b)
//!     }),
//! },
//! ```
//!
//! `requires` says which boards have the relation. `reads_blocks` is true if it depends on the
//! blocks, so that a rule that uses it cannot be mirrored with `Number`.

#![allow(non_upper_case_globals)]

use super::Arguments::{One, Two};
use super::*;
use crate::board::{Axis, clue_rows, groups, relations};

/// Defines a table, and for each `NAME = row` the constant `Handle::NAME`.
macro_rules! table {
    ($table:ident: [$row:ident] by $handle:ident; $($(#[$doc:meta])* $name:ident = $value:expr,)*) => {
        pub const $table: &[$row] = &[$($value),*];

        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Position { $($name),* }

            impl $handle {
                $(
                    $(#[$doc])*
                    pub const $name: $handle =
                        $table[Position::$name as usize].handle(Position::$name as usize);
                )*
            }
        };
    };
}

table! {
    RELATIONS: [RelationRow] by Relation;

    InSlot = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Label, Sort::Slot),
        requires: Requires::Nothing,
        reads_blocks: false,
        pairs: Pairs::Lefts(relations::members_of_slots),
    },
    InUnit = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Cell, Sort::Unit),
        requires: Requires::Grid,
        reads_blocks: false,
        pairs: Pairs::Rights(relations::units_of_cells),
    },
    Linked = RelationRow {
        syntax: RelationSyntax::Call(Word::new(
            "linked",
            "`linked(Label, Label)`: they differ, and cannot both be true.",
        )),
        arguments: Two(Sort::Label, Sort::Label),
        requires: Requires::Nothing,
        reads_blocks: true,
        pairs: Pairs::Rights(relations::links),
    },
    InGroup = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Label, Sort::Group),
        requires: Requires::Nothing,
        reads_blocks: false,
        pairs: Pairs::Lefts(groups::members),
    },
    GroupInSlot = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Group, Sort::Slot),
        requires: Requires::Nothing,
        reads_blocks: false,
        pairs: Pairs::Rights(|board| groups::holders(board, Relation::InSlot)),
    },
    GroupInGroup = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Group, Sort::Group),
        requires: Requires::Nothing,
        reads_blocks: false,
        pairs: Pairs::Rights(|board| groups::holders(board, Relation::InGroup)),
    },
    /// Regions of a map that share a border. A kind names it by `relation … read`.
    Neighbours = RelationRow {
        syntax: RelationSyntax::Hidden,
        arguments: Two(Sort::Cell, Sort::Cell),
        requires: Requires::Nothing,
        reads_blocks: false,
        pairs: Pairs::Rights(relations::neighbours),
    },
    InClue = RelationRow {
        syntax: RelationSyntax::In,
        arguments: Two(Sort::Cell, Sort::Clue),
        requires: Requires::Clues,
        reads_blocks: true,
        pairs: Pairs::Lefts(clue_rows::cells),
    },
    LowerNumber = RelationRow {
        syntax: RelationSyntax::Less,
        arguments: Two(Sort::Number, Sort::Number),
        requires: Requires::Clues,
        reads_blocks: true,
        pairs: Pairs::Where(|_, a, b| a < b),
    },
    LowerInteger = RelationRow {
        syntax: RelationSyntax::Less,
        arguments: Two(Sort::Integer, Sort::Integer),
        requires: Requires::Clues,
        reads_blocks: true,
        pairs: Pairs::Where(|_, a, b| a < b),
    },
}

table! {
    FUNCTIONS: [FunctionRow] by Function;

    Cell = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new("cell", "`cell(Row, Column)`: where they cross.")),
        arguments: Two(Sort::Row, Sort::Column),
        result: Sort::Cell,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, row, column| row * board.view.side + column),
    },
    Label = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new(
            "label",
            "`label(Number, Cell)` or `(Number, Row, Column)`: the number in that cell.",
        )),
        arguments: Two(Sort::Number, Sort::Cell),
        result: Sort::Label,
        requires: Requires::Nothing,
        reads_blocks: false,
        value: Values::By(|board, number, cell| board.view.label(number, cell)),
    },
    RowOf = FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("row", "The row of a cell or a label.")),
        arguments: One(Sort::Cell),
        result: Sort::Row,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, cell, _| cell / board.view.side),
    },
    ColumnOf = FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("column", "The column of a cell or a label.")),
        arguments: One(Sort::Cell),
        result: Sort::Column,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, cell, _| cell % board.view.side),
    },
    BlockOf = FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("block", "The block of a cell or a label.")),
        arguments: One(Sort::Cell),
        result: Sort::Block,
        requires: Requires::Blocks,
        reads_blocks: true,
        value: Values::By(|board, cell, _| board.layout.blocks[board.view.real_cell(cell) as usize]),
    },
    NumberOf = FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("number", "The number of a label.")),
        arguments: One(Sort::Label),
        result: Sort::Number,
        requires: Requires::Nothing,
        reads_blocks: false,
        value: Values::By(|board, label, _| board.view.number_of(label)),
    },
    CellOf = FunctionRow {
        syntax: FunctionSyntax::Field(Word::new("cell", "The cell of a label.")),
        arguments: One(Sort::Label),
        result: Sort::Cell,
        requires: Requires::Nothing,
        reads_blocks: false,
        value: Values::By(|board, label, _| board.view.cell_of(label)),
    },
    Rc = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new("rc", "`rc(Cell)`: the slot of a cell.")),
        arguments: One(Sort::Cell),
        result: Sort::Slot,
        requires: Requires::Nothing,
        reads_blocks: false,
        value: Values::By(|board, cell, _| board.view.slot_of_cell(cell)),
    },
    Rn = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new(
            "rn",
            "`rn(Row, Number)`: the slot of a number in a row.",
        )),
        arguments: Two(Sort::Row, Sort::Number),
        result: Sort::Slot,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, row, number| board.view.slot_along(Axis::Column, [number, row, 0])),
    },
    Cn = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new(
            "cn",
            "`cn(Column, Number)`: the slot of a number in a column.",
        )),
        arguments: Two(Sort::Column, Sort::Number),
        result: Sort::Slot,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, column, number| board.view.slot_along(Axis::Row, [number, 0, column])),
    },
    Bn = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new(
            "bn",
            "`bn(Block, Number)`: the slot of a number in a block.",
        )),
        arguments: Two(Sort::Block, Sort::Number),
        result: Sort::Slot,
        requires: Requires::Blocks,
        reads_blocks: true,
        value: Values::By(|board, block, number| board.view.slot_in_block(block, number)),
    },
    RowUnit = FunctionRow {
        syntax: FunctionSyntax::Conversion,
        arguments: One(Sort::Row),
        result: Sort::Unit,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|_, row, _| row),
    },
    ColumnUnit = FunctionRow {
        syntax: FunctionSyntax::Conversion,
        arguments: One(Sort::Column),
        result: Sort::Unit,
        requires: Requires::Grid,
        reads_blocks: false,
        value: Values::By(|board, column, _| board.view.side + column),
    },
    BlockUnit = FunctionRow {
        syntax: FunctionSyntax::Conversion,
        arguments: One(Sort::Block),
        result: Sort::Unit,
        requires: Requires::Blocks,
        reads_blocks: true,
        value: Values::By(|board, block, _| 2 * board.view.side + block),
    },
    Alone = FunctionRow {
        syntax: FunctionSyntax::Call(Word::new(
            "group",
            "`group(Label)`: the group of that one label.",
        )),
        arguments: One(Sort::Label),
        result: Sort::Group,
        requires: Requires::Nothing,
        reads_blocks: false,
        value: Values::By(|_, label, _| label),
    },
}

table! {
    SORTS: [SortRow] by Sort;

    Number = SortRow {
        word: Word::new("Number", "A number that a cell can take."),
        requires: Requires::Nothing,
        reads_blocks: false,
        elements: Elements::Listed(|board| board.view.places_along(Axis::Number)),
    },
    Row = SortRow {
        word: Word::new("Row", "A row of the grid."),
        requires: Requires::Grid,
        reads_blocks: false,
        elements: Elements::Listed(|board| board.view.places_along(Axis::Row)),
    },
    Column = SortRow {
        word: Word::new("Column", "A column of the grid."),
        requires: Requires::Grid,
        reads_blocks: false,
        elements: Elements::Listed(|board| board.view.places_along(Axis::Column)),
    },
    Block = SortRow {
        word: Word::new("Block", "A block of the grid."),
        requires: Requires::Blocks,
        reads_blocks: true,
        elements: Elements::Listed(|board| board.view.places_of_blocks()),
    },
    Cell = SortRow {
        word: Word::new("Cell", "A cell, with `.row`, `.column` and `.block`."),
        requires: Requires::Nothing,
        reads_blocks: false,
        elements: Elements::Listed(|board| board.view.places_of_cells()),
    },
    Unit = SortRow {
        word: Word::new("Unit", "A row, a column or a block."),
        requires: Requires::Grid,
        reads_blocks: true,
        elements: Elements::Listed(|board| board.view.places_of_units()),
    },
    Label = SortRow {
        word: Word::new(
            "Label",
            "A number in a cell, with `.number`, `.cell`, `.row`, `.column` and `.block`.",
        ),
        requires: Requires::Nothing,
        reads_blocks: false,
        elements: Elements::Listed(|board| board.view.places_of_labels()),
    },
    Slot = SortRow {
        word: Word::new(
            "Slot",
            "Labels of which exactly one is true: a cell, or a number in a unit.",
        ),
        requires: Requires::Nothing,
        reads_blocks: true,
        elements: Elements::Listed(|board| board.slots().iter().map(|(place, _)| *place).collect()),
    },
    Group = SortRow {
        word: Word::new(
            "Group",
            "One label, or one number in the cells where a block meets a line.",
        ),
        requires: Requires::Nothing,
        reads_blocks: true,
        elements: Elements::Listed(groups::places),
    },
    Clue = SortRow {
        word: Word::new("Clue", "A clue of the puzzle, of any type. Each type is a sort too."),
        requires: Requires::Clues,
        reads_blocks: true,
        elements: Elements::Listed(clue_rows::places),
    },
    Integer = SortRow {
        word: Word::new("Integer", "An integer, from 0 up to the greatest that a clue has."),
        requires: Requires::Clues,
        reads_blocks: true,
        elements: Elements::Listed(clue_rows::integers),
    },
}

table! {
    FAMILIES: [FamilyRow] by Family;

    Row = FamilyRow {
        name: "Row",
        sort: Sort::Unit,
        reads_blocks: false,
        elements: |view| 0..view.lines,
    },
    Column = FamilyRow {
        name: "Column",
        sort: Sort::Unit,
        reads_blocks: false,
        elements: |view| view.lines..2 * view.lines,
    },
    Block = FamilyRow {
        name: "Block",
        sort: Sort::Unit,
        reads_blocks: true,
        elements: |view| 2 * view.lines..2 * view.lines + view.blocks,
    },
    Rc = FamilyRow {
        name: "rc",
        sort: Sort::Slot,
        reads_blocks: false,
        elements: |view| view.slots_along(Axis::Number),
    },
    Rn = FamilyRow {
        name: "rn",
        sort: Sort::Slot,
        reads_blocks: false,
        elements: |view| view.slots_along(Axis::Column),
    },
    Cn = FamilyRow {
        name: "cn",
        sort: Sort::Slot,
        reads_blocks: false,
        elements: |view| view.slots_along(Axis::Row),
    },
    Bn = FamilyRow {
        name: "bn",
        sort: Sort::Slot,
        reads_blocks: true,
        elements: |view| view.slots_in_blocks(),
    },
    /// The slots that a kind has besides those.
    Extra = FamilyRow {
        name: "extra",
        sort: Sort::Slot,
        reads_blocks: true,
        elements: |view| view.usual_slots..view.slots,
    },
    /// The groups of one label.
    Single = FamilyRow {
        name: "single",
        sort: Sort::Group,
        reads_blocks: false,
        elements: |view| 0..view.cells * view.side,
    },
}
