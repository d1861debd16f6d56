//! Where each field of a chain lies among the words that store one step.

use sudolog_language::board::{Board, Sort};
use sudolog_language::logic::{Chain, Type};

/// Stands for the start where a clause's number is expected.
pub const START: u8 = 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub offset: usize,
    pub sort: Sort,
    pub is_set: bool,
    /// A bit for each clause that fills it, and for the start if that does.
    pub filled_by: u64,
}

#[derive(Clone, Debug)]
pub struct FieldTable {
    pub fields: Vec<Field>,
    pub stride: usize,
}

impl FieldTable {
    pub fn new(chain: &Chain, board: &Board) -> FieldTable {
        let mut table = FieldTable { fields: Vec::new(), stride: 0 };
        for (index, field) in chain.fields.iter().enumerate() {
            let (Type::Element(sort) | Type::Set(sort)) = field.ty else { unreachable!("checked") };
            let is_set = field.ty == Type::Set(sort);
            let clauses = chain
                .clauses
                .iter()
                .enumerate()
                .filter(|(_, clause)| clause.fields.iter().any(|f| f.0 == index));
            let started = chain.start.iter().any(|(started, _)| started.0 == index);
            let filled_by = clauses.map(|(clause, _)| 1u64 << clause).sum::<u64>()
                | u64::from(started) << START;
            table.fields.push(Field { offset: table.stride, sort, is_set, filled_by });
            table.stride += if is_set { board.size(sort).div_ceil(64) as usize } else { 1 };
        }
        table
    }
}
