//! Finds chains outside the rule that calls them.

use super::Engine;
use sudolog_language::board::State;
use sudolog_language::logic::{ChainId, Fuel, History, Value};
use sudolog_language::reference::{ChainRequest, Finder};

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
        let mirror = self.program[self.member(member).rule].mirror;
        let (request, mut found) = (ChainRequest { chain, arguments, length, partial }, Vec::new());
        self.finder(mirror, state, fuel).chains(request, &mut |history| {
            found.push(history.clone());
            found.len() < most
        });
        found
    }
}
