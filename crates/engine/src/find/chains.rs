//! Finds chains outside the rule that calls them.

use super::Engine;
use crate::chain::{Request, Search};
use sudolog_language::board::{BitSet, State};
use sudolog_language::logic::{ChainId, Fuel, History, Type, Value};

pub struct ChainQuestion<'a> {
    pub chain: ChainId,
    pub arguments: &'a [Value],
    pub length: i64,
    pub partial: bool,
    pub most: usize,
}

impl Engine<'_> {
    /// Lists chains. `member` is one that calls this type of chain; its mirror decides the board.
    pub fn chains(
        &self,
        member: usize,
        question: ChainQuestion,
        state: &State,
        fuel: &Fuel,
    ) -> Vec<History> {
        let ChainQuestion { chain, arguments, length, partial, most } = question;
        let (world, mut words, mut found) =
            (self.world(member, state, fuel), Vec::new(), Vec::new());
        let Ok(plan) = self.chain_plan(chain, world.board.mirror) else { return found };
        for (parameter, value) in self.program[chain].parameters.iter().zip(arguments) {
            match (parameter.ty, value) {
                (Type::Set(sort), Value::Set(members)) => {
                    let mut set = BitSet::empty(world.board.size(sort));
                    members.iter().for_each(|&member| set.insert(member));
                    words.extend(set.words());
                }
                (_, Value::Element(element)) => words.push(u64::from(*element)),
                _ => return found,
            }
        }
        let request = Request { arguments: &words, length, partial, or_shorter: false };
        Search::new(plan, world).for_each(plan, world, request, &mut |trail| {
            if !fuel.is_out() {
                found.push(trail.history(&self.program[chain], world.board));
            }
            found.len() < most
        });
        found
    }
}
