//! Loads the rule library, with the ordinary parser and checker.
//!
//! A run uses a small part of the library, so a [lazy](Checker::with_lazy_library) checker takes
//! an item only once it is *reached*: once its name is a word of a text that is about to be
//! checked. An item refers to others only by their names, so it then means what it would in the
//! whole library. Only its id is another.

use super::Checker;
use super::contents::Contents;
use super::names::ModuleId;
use crate::logic::{KindId, Listed};
use crate::syntax::{self, FileId, Span};

pub const LIBRARY: ModuleId = ModuleId(0);

/// Some items of the library.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// Those of this name.
    Named(&'a str),
    /// Those that this keyword declares, such as `kind`.
    Every(&'a str),
    Whole,
}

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

    /// A checker that takes the library's items as they are [reached](Checker::reach). The files
    /// must be free of mistakes, and laid out as `fmt` does it.
    pub fn with_lazy_library(files: &[(&str, &'static str)]) -> Checker {
        let mut checker = Checker { library_files: files.len(), ..Checker::default() };
        for &(name, text) in files {
            checker.unreached.add_file(checker.program.sources.add_static(name, text), text);
        }
        checker.check_module(Vec::new(), Vec::new());
        checker.reach(Part::Named("constraint-propagation"));
        checker.reach(Part::Named("sudoku"));
        checker
    }

    pub fn is_library_file(&self, file: FileId) -> bool {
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

    /// Checks these items, and all that they name. Loaded files, lists and queries reach what they
    /// need by themselves.
    pub fn reach(&mut self, part: Part) {
        let places = self.unreached.take(part);
        self.check_reached(places);
    }

    pub fn has_reached(&self, part: Part) -> bool {
        !self.unreached.has(part)
    }

    /// Reaches all that a text may refer to.
    pub(super) fn reach_from(&mut self, file: FileId) {
        let places = named_in(self.program.sources.text(file), &mut self.unreached);
        self.check_reached(places);
    }

    fn check_reached(&mut self, mut places: Vec<Span>) {
        let (sources, mut next) = (&self.program.sources, 0);
        while let Some(&place) = places.get(next) {
            places.extend(named_in(sources.slice(place), &mut self.unreached));
            next += 1;
        }
        // A kind must come after its base.
        places.sort_unstable();
        let parse = |place| syntax::parse_items(sources, place, &mut self.diagnostics);
        let items: Vec<_> = places.into_iter().flat_map(parse).collect();
        if !items.is_empty() {
            self.check_items(LIBRARY, items);
        }
    }

    /// A rule or theory that the library is known to define. It must have been reached.
    pub fn library_name(&self, name: &str) -> Listed {
        self.modules[LIBRARY.0].listed[name].0
    }

    /// The library's in the order of its text, then the others. They must have been reached.
    pub fn kinds(&self) -> Vec<KindId> {
        assert!(self.has_reached(Part::Every("kind")));
        let mut kinds: Vec<KindId> = (0..self.program.kinds.len()).map(KindId).collect();
        kinds.sort_by_key(|&kind| self.rank_of(kind));
        kinds
    }

    /// In the same order. None needs to have been reached.
    pub fn kind_names(&self) -> Vec<&str> {
        let reached = (0..self.program.kinds.len()).map(KindId);
        let reached = reached.map(|kind| (self.rank_of(kind), &*self.program[kind].name.text));
        let unreached = self.unreached.places("kind").map(|(place, name)| (Ok(place), name));
        let mut all = Vec::from_iter(reached.chain(unreached));
        all.sort();
        all.into_iter().map(|(_, name)| name).collect()
    }

    fn rank_of(&self, kind: KindId) -> Result<Span, KindId> {
        Some(self.program[kind].span).filter(|span| self.is_library_file(span.file)).ok_or(kind)
    }
}

fn named_in(text: &str, unreached: &mut Contents) -> Vec<Span> {
    let mut places = Vec::new();
    if unreached.has(Part::Whole) {
        let words = syntax::words(text);
        for word in &words {
            places.extend(unreached.take(Part::Named(word)));
        }
        // The puzzles of such a kind may name any type of clue.
        if words.windows(2).any(|pair| pair == ["Clue", "read"]) {
            places.extend(unreached.take(Part::Every("clue")));
        }
    }
    places
}
