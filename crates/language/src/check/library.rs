//! Loads the rule library, with the ordinary parser and checker.

use super::Checker;
use super::names::ModuleId;
use crate::logic::Listed;
use crate::syntax;

pub const LIBRARY: ModuleId = ModuleId(0);

impl Checker {
    /// A checker that holds a library. Its files, each a name and a text, share one scope.
    pub fn with_library(files: &[(&str, &str)]) -> Checker {
        Checker::add_library(Checker::default(), files)
    }

    /// The same, but it records [mentions](Checker::mentions).
    pub fn for_editing(files: &[(&str, &str)]) -> Checker {
        let checker = Checker { mentions: Some(Default::default()), ..Checker::default() };
        Checker::add_library(checker, files)
    }

    pub fn is_library_file(&self, file: syntax::FileId) -> bool {
        (file.0 as usize) < self.library_files
    }

    fn add_library(mut checker: Checker, files: &[(&str, &str)]) -> Checker {
        checker.library_files = files.len();
        let mut items = Vec::new();
        for &(name, text) in files {
            let file = checker.program.sources.add(name, text);
            items.extend(syntax::parse_file(
                &checker.program.sources,
                file,
                &mut checker.diagnostics,
            ));
        }
        checker.check_module(items, Vec::new());
        checker
    }

    /// A rule or theory that the library is known to define.
    pub fn library_name(&self, name: &str) -> Listed {
        self.modules[LIBRARY.0].listed[name].0
    }
}
