//! Evaluates formulas that do not depend on the state.

use super::{Machine, Memory, World};
use crate::plan::{Builder, Compiler, Prop, Rewrites, Var};
use sudolog_language::board::{Sort, State};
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
    let mut compiler = Compiler::new(build.clone(), Rewrites::default());
    let loops = compiler.loops(vars, conjuncts);
    on_blank_board(compiler, |machine| {
        machine.run(&loops, &mut |machine| {
            visit(machine);
            true
        })
    })
}

/// Runs compiled loops on a blank board; false if `run` fails, or takes too long.
pub fn on_blank_board(compiler: Compiler, run: impl FnOnce(&mut Machine) -> bool) -> bool {
    let board = compiler.build.board;
    let (state, mut memory) = (State::blank(board), Memory::new(&compiler.frame(), board));
    let in_slots = (0..board.size(Sort::Slot)).map(|slot| board.members(slot).len().pow(2));
    let most_links = (in_slots.sum::<usize>() + board.layout.links.len()) as u64;
    let fuel = Fuel::new(TURNS_PER_LABEL * u64::from(board.size(Sort::Label)) + 2 * most_links);
    run(&mut Machine::new(World::bare(board, &state, &fuel), &mut memory)) && !fuel.is_out()
}
