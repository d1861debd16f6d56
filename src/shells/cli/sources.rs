//! Reads an argument that may be a file, standard input, or the text itself.

use crate::{Error, Input};
use std::path::Path;

pub const STANDARD_INPUT: &str = "standard input";

pub fn puzzle(argument: &str) -> Result<Input, Error> {
    if is_puzzle_itself(argument) {
        Ok(Input::from(&argument.replace("\r\n", "\n").replace('\r', "\n")))
    } else {
        file(argument)
    }
}

pub fn path(argument: &str) -> Result<Input, Error> {
    if argument.contains("=>") && !Path::new(argument).exists() {
        Ok(Input::new("the path", argument))
    } else {
        file(argument)
    }
}

pub fn is_puzzle_itself(argument: &str) -> bool {
    argument != "-" && !Path::new(argument).exists() && Input::looks_like_puzzle(argument)
}

fn file(argument: &str) -> Result<Input, Error> {
    if argument == "-" {
        Input::read(STANDARD_INPUT, std::io::stdin())
    } else {
        Input::open(argument)
    }
}
