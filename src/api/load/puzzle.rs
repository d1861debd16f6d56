//! Reads one puzzle of the loaded kind.

use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Rules};
use std::sync::Arc;
use sudolog_engine::{Engine, Setup};
use sudolog_formats::input::maps::{self, Map};
use sudolog_formats::input::{self, Mistake, Puzzle};
use sudolog_formats::notation;
use sudolog_language::board::{Geometry, Layout, State};
use sudolog_language::clues::Refusal;
use sudolog_language::syntax::{Code, Diagnostic, Sources, Span};

/// A puzzle, with the slots and links that the kind gives its board.
pub struct OnBoard {
    pub layout: Arc<Layout>,
    pub setup: Setup,
}

impl Rules {
    pub(in crate::api) fn read(&self, puzzle: &Input) -> Result<OnBoard, Error> {
        let parsed = self.parse(puzzle)?;
        Ok(OnBoard { layout: self.layout_in(puzzle, &parsed)?, setup: parsed.setup })
    }

    /// Unless a kind was named: the same rules for the kind that a text with clues calls for.
    pub(in crate::api) fn for_clues_of(&self, puzzle: &Input) -> Result<Option<Rules>, Error> {
        // A plain word of the library's, such as `arrow`, may be a title.
        let is_type = |name: &str, is_bare: bool| {
            let is_in_library = self.files.checker.declares_clue(name);
            is_in_library
                .is_some_and(|is_in_library| !is_bare || !is_in_library || name.contains('-'))
        };
        let called_for =
            self.settings.kind.is_none().then(|| input::kind_of(&puzzle.text, &is_type));
        called_for
            .flatten()
            .map(|kind| with_deep_stack(|| self.for_kind(&puzzle.name, kind)))
            .transpose()
    }

    /// The rules for a collection that opens so. Its first puzzle decides, so that the rating of
    /// a plain one never depends on what follows it.
    pub(in crate::api) fn for_collection(&self, opening: &str) -> &Rules {
        // A kind that cannot be had spoils only the row of the puzzle that names it.
        let for_text = |text: &str| self.for_clues_of(&Input::from(text)).ok().flatten();
        let for_first = |likely: Rules| {
            let (text, kind) = input::first_puzzle(opening, likely.form);
            let by_text = for_text(&text)?;
            kind.map_or(Some(by_text), |kind| with_deep_stack(|| self.for_kind("", kind)).ok())
        };
        for_text(opening).and_then(for_first).map_or(self, |rules| self.keep(rules))
    }

    /// For a puzzle that is of another kind than these rules: a warning if the user chose the kind,
    /// and a refusal if another puzzle did.
    pub(in crate::api) fn check_kind(&self, puzzle: &Puzzle) -> Result<Option<String>, String> {
        let (own, called_for) = (&*self.example.kind, puzzle.own_kind().unwrap_or("sudoku"));
        // Their boards are the same.
        let are_alike =
            [own, called_for].iter().all(|kind| ["sudoku", "killer", "variant"].contains(kind));
        if !self.form.is_picked {
            let named = puzzle.kind.as_ref().filter(|named| *named != own);
            Ok(named.map(|named| format!("it says `kind {named}`, but is read as `{own}`")))
        } else if own == called_for || are_alike {
            Ok(None)
        } else {
            Err(format!(
                "this puzzle is a `{called_for}`, but the collection is of the kind `{own}`; put it \
                 in another file, or give --kind"
            ))
        }
    }

    /// Of a puzzle that was parsed from this source.
    pub(in crate::api) fn layout_in(
        &self,
        source: &Input,
        puzzle: &Puzzle,
    ) -> Result<Arc<Layout>, Error> {
        self.layout_of(&puzzle.geometry).map_err(|refusal| match refusal.clue {
            Some(_) => Error::in_puzzle(source, puzzle.mistake(refusal)),
            None => Error::new(refusal.message),
        })
    }

    /// Fails with the reason if the kind does not fit the geometry.
    pub(in crate::api) fn layout_of(&self, geometry: &Geometry) -> Result<Arc<Layout>, Refusal> {
        if self.example.geometry == *geometry {
            return Ok(self.example.clone());
        }
        self.checker().lay_out(&self.program()[self.kind], geometry.clone()).map(Arc::new)
    }

    pub(in crate::api) fn parse(&self, source: &Input) -> Result<Puzzle, Error> {
        let puzzle = self.parse_quietly(source)?;
        let of_kind = self.check_kind(&puzzle).unwrap_or_default();
        for remark in puzzle.remarks.iter().chain(&of_kind) {
            self.warn(&format!("{}: warning: {remark}", source.name));
        }
        Ok(puzzle)
    }

    /// Without the remarks about untidy marks and the like.
    pub(in crate::api) fn parse_quietly(&self, source: &Input) -> Result<Puzzle, Error> {
        let Input { name, text } = source;
        let read = if self.form.is_map {
            maps::read(text).and_then(|map| {
                self.warn_of_map(name, &map);
                if let Some(clash) = map.clash() {
                    self.warn(&format!("{name}:{}: {}", clash.line, clash.message));
                }
                map.puzzle(self.form.colours)
            })
        } else {
            input::read_one(text, self.form)
        };
        read.map_err(|mistake| Error::in_puzzle(source, mistake))
    }

    pub(in crate::api) fn warn_of_map(&self, name: &str, map: &Map) {
        for (line, warning) in map.warnings() {
            self.warn(&format!("{name}:{line}: warning: {warning}"));
        }
    }
}

impl Error {
    pub(in crate::api) fn in_puzzle(puzzle: &Input, mistake: Mistake) -> Error {
        let mut sources = Sources::default();
        let file = sources.add(&puzzle.name, &puzzle.text);
        Error::of(&sources, vec![locate(&sources, sources.whole(file), mistake)])
    }
}

/// The state of a puzzle, unless it contradicts itself.
pub fn state_of(engine: &Engine, setup: &Setup) -> Result<State, Error> {
    state_to_draw(engine, setup, false)
}

/// The same, but if it `draws`, the error has a film.
pub fn state_to_draw(engine: &Engine, setup: &Setup, draws: bool) -> Result<State, Error> {
    match engine.load(setup) {
        (state, Ok(())) => Ok(state),
        (state, Err(end)) => {
            let error = Error::contradiction(&notation::explain(engine.board(), Some(&state), end));
            Err(error.with_film(draws.then(|| Film::of_fault(engine, setup, end))))
        }
    }
}

/// Places a mistake in the puzzle that `span` covers.
pub fn locate(sources: &Sources, span: Span, mistake: Mistake) -> Diagnostic {
    let text = sources.slice(span);
    let line = input::lines(text).nth(mistake.line - 1).unwrap_or(&text[..0]);
    let line_start = line.as_ptr() as usize - text.as_ptr() as usize;
    let columns = if mistake.columns.is_empty() { 0..line.len() } else { mistake.columns };
    let start = line_start + line.floor_char_boundary(columns.start);
    let end = line_start + line.ceil_char_boundary(columns.end);
    Diagnostic::new(Code::BadPuzzle, span.part(start..end), mistake.message)
}
