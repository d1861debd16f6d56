//! What an editor wants to know about a rule file: its mistakes, what a name means and where it is
//! declared, what may be typed next, and how to colour it.
//!
//! Positions and ranges count bytes of UTF-8 from the start of a file.
//!
//! ```
//! # fn main() -> Result<(), sudolog::Error> {
//! use sudolog::editor::{Files, Origin};
//!
//! let text = "@level(1) rule r(x: Label) { open(x) and nearby(x) => value(x) }";
//! let analysis = Files::in_memory().text("mine.rules", text).analyze("mine.rules")?;
//!
//! let mistake = analysis.diagnostics()?.next().unwrap();
//! assert_eq!(mistake.code, "unknown-name");
//! assert_eq!(&text[mistake.location.range], "nearby");
//!
//! let open = analysis.definition(text.find("open").unwrap()).unwrap();
//! assert_eq!(open.origin, Origin::Library);
//! # Ok(())
//! # }
//! ```

mod analysis;
mod files;
mod results;
#[cfg(test)]
mod tests;

pub use analysis::Analysis;
pub use files::Files;
pub use results::{
    Class, Completions, Diagnostic, Highlight, Hint, Hover, Location, Origin, Related, Word,
};

use sudolog_language::ide;

/// The keywords, sorts and functions that the language has built in.
pub fn built_in_words() -> Vec<Word> {
    let mut words = Vec::new();
    for built_in in ide::vocabulary::after(&Default::default(), "") {
        let description = ide::Description { declaration: None, doc: built_in.meaning.to_owned() };
        words.push(Word::new(built_in.word.to_owned(), built_in.class, description));
    }
    words
}

/// A rule or theory of the built-in library together with all that it uses, as the text of a rule
/// file. `None` if the library has none of that name.
pub fn library_excerpt(name: &str) -> Option<String> {
    ide::library_excerpt(crate::library::FILES, name)
}
