//! Evaluates formulas that do not depend on the state.

use super::{Machine, Memory, World};
use crate::plan::{Builder, Compiler, Prop, Rewrites, Var};
use sudolog_language::board::{Relation, Sort, State};
use sudolog_language::logic::Fuel;

const TURNS_PER_LABEL: u64 = 1_000;

/// Visits every binding that satisfies the conjuncts on a blank board; false if that takes too
/// long.
pub fn for_each_binding(
    build: &Builder,
    vars: &[Var],
    conjuncts: &[Prop],
    visit: &mut dyn FnMut(&Machine),
) -> bool {
    let board = build.board;
    let mut compiler = Compiler::new(build.clone(), Rewrites::default());
    let loops = compiler.loops(vars, conjuncts);
    let mut memory = Memory::new(&compiler.frame(), board);
    let (state, fuel) = (
        State::blank(board),
        Fuel::new(
            TURNS_PER_LABEL * u64::from(board.size(Sort::Label))
                + 2 * board.rights(Relation::Linked).pairs() as u64,
        ),
    );
    Machine::new(World::bare(board, &state, &fuel), &mut memory).run(&loops, &mut |machine| {
        visit(machine);
        true
    });
    !fuel.is_out()
}
