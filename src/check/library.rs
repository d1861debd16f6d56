//! The rule library, built into the binary and read by the ordinary parser.

use super::Checker;
use super::names::ModuleId;
use crate::logic::Listed;
use crate::syntax;

pub const LIBRARY: ModuleId = ModuleId(0);

macro_rules! rule_files {
    ($($name:literal),* $(,)?) => {
        [$((concat!("rules/", $name), include_str!(concat!("../../rules/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &rule_files![
    "prelude.rules",
    "kinds.rules",
    "singles.rules",
    "interactions.rules",
    "subsets.rules",
    "finned-fish.rules",
    "single-digit.rules",
    "wings.rules",
    "almost-locked-sets.rules",
    "uniqueness.rules",
    "classic-chains.rules",
    "whips.rules",
    "modern-chains.rules",
    "loops.rules",
    "grouped-chains.rules",
    "zt-chains.rules",
    "colouring.rules",
    "theories.rules",
];

pub fn is_library_file(file: syntax::FileId) -> bool {
    (file.0 as usize) < FILES.len()
}

impl Checker {
    /// A checker that holds the library, whose files share one scope.
    pub fn with_library() -> Checker {
        Checker::add_library(Checker::default(), FILES)
    }

    /// The same, but it records [mentions](Checker::mentions).
    pub fn for_editing() -> Checker {
        Checker::add_library(
            Checker { mentions: Some(Default::default()), ..Checker::default() },
            FILES,
        )
    }

    /// With the prelude, the kinds and the singles, which is much quicker to make.
    #[cfg(any(test, fuzzing))]
    pub fn with_basics() -> Checker {
        Checker::add_library(
            Checker { mentions: Some(Default::default()), ..Checker::default() },
            &FILES[..3],
        )
    }

    fn add_library(mut checker: Checker, files: &[(&str, &str)]) -> Checker {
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
