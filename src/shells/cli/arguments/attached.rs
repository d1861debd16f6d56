//! Lets a short option take its value without a space, as in `-j1`.
//!
//! A puzzle may begin with a hyphen, so clap takes any `-j1` for the puzzle where one is due.

use super::Arguments;
use clap::CommandFactory;
use std::ffi::OsString;

/// No puzzle has fewer cells than one of 4×4.
const SHORTEST_PUZZLE: usize = 16;

/// The words of a command line, with each `-j1` or `-j=1` as `--jobs=1`.
pub fn spelt_out(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.collect();
    // To build the list of options is a good part of the cost of a short run.
    let is_attached = |word: &[u8]| matches!(word, [b'-', short, _, ..] if *short != b'-');
    if !words.iter().any(|word| is_attached(word.as_encoded_bytes())) {
        return words;
    }
    let program = Arguments::command();
    let Some(command) = words.iter().skip(1).find_map(|word| program.find_subcommand(word)) else {
        return words;
    };
    for word in words.iter_mut().take_while(|word| *word != "--") {
        if let Some(long) = word.to_str().and_then(|word| as_long_option(command, word)) {
            *word = long.into();
        }
    }
    words
}

fn as_long_option(command: &clap::Command, word: &str) -> Option<String> {
    let mut letters = word.strip_prefix('-')?.chars();
    let (short, value) = (letters.next()?, letters.as_str());
    let option = command.get_arguments().find(|option| option.get_short() == Some(short))?;
    let is_puzzle = word.len() >= SHORTEST_PUZZLE && value.contains('-');
    if value.is_empty() || is_puzzle || !option.get_action().takes_values() {
        return None;
    }
    Some(format!("--{}={}", option.get_long()?, value.strip_prefix('=').unwrap_or(value)))
}
