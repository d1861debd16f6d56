//! `rate`, the one call whose input is a stream.

use crate::{Arguments, Each, Failure};
use std::io::Read;
use sudolog::Rules;
use sudolog::rate::{Options, Row};

pub enum Puzzles<'a> {
    /// Each holds one puzzle, and gets one row.
    Texts(Box<dyn Iterator<Item = String> + Send + 'a>),
    /// The bytes of a collection, in any of the formats.
    File(Box<dyn Read + Send + 'a>),
}

pub fn rate(
    rules: &Rules,
    name: &str,
    puzzles: Puzzles,
    mut arguments: Arguments,
    each: Each<Vec<Row>>,
) -> Result<(), Failure> {
    let mut options = Options::default();
    options.classify = arguments.parsed("classify")?;
    arguments.finish()?;
    let collection = match puzzles {
        Puzzles::Texts(texts) => rules.collection_of(name, texts, &options)?,
        Puzzles::File(bytes) => rules.collection(name, bytes, &options)?,
    };
    collection.rate(|rows| each(rows.to_vec()))?;
    Ok(())
}
