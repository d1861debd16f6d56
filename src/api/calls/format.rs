//! Gives a rule file the one canonical layout.

use crate::api::run::with_deep_stack;
use crate::{Error, Input};
use sudolog_language::syntax::{self, Sources};

/// The text of a rule file in the canonical layout. It fails if the file has a syntax error.
pub fn format(file: &Input) -> Result<String, Error> {
    with_deep_stack(|| {
        let mut sources = Sources::default();
        let id = sources.add(&file.name, &file.text);
        syntax::format(&sources, id).map_err(|mistakes| Error::of(&sources, mistakes))
    })
}
