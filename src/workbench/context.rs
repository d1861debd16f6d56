//! What a command works with: the rules loaded, the kind of puzzle, and the board in use.

use super::{Failure, KindOptions, faults, report};
use std::sync::Arc;
use sudolog_engine::Setup;
use sudolog_formats::input::maps::{self, Map};
use sudolog_formats::input::{self, Form, Puzzle};
use sudolog_language::board::{Geometry, Layout};
use sudolog_language::check::Checker;
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::KindId;

/// Where remarks go that stop nothing.
pub type Warn = Arc<dyn Fn(&str) + Send + Sync>;

pub struct Context {
    pub checker: Checker,
    pub kind: KindId,
    pub form: Form,
    /// Of the puzzle that was read; before that, of the kind's example.
    pub layout: Arc<Layout>,
    pub warn: Warn,
}

impl std::ops::Deref for Context {
    type Target = Checker;

    fn deref(&self) -> &Checker {
        &self.checker
    }
}

impl std::ops::DerefMut for Context {
    fn deref_mut(&mut self) -> &mut Checker {
        &mut self.checker
    }
}

pub use input::{example_layout, form_of};

impl Context {
    /// Fails if the rules have errors.
    pub fn new(
        mut checker: Checker,
        KindOptions { kind, colours, blocks, alphabet }: &KindOptions,
        warn: Warn,
    ) -> Result<Context, Failure> {
        if checker.has_errors() {
            return Err(Failure::of(&checker.program.sources, &checker.diagnostics));
        } else if !checker.diagnostics.is_empty() {
            warn(report::render(&checker.program.sources, &checker.diagnostics).trim_end());
        }
        let kind = match kind {
            Some(name) => checker
                .kind_named("--kind", name)
                .map_err(|error| Failure::of(&checker.program.sources, &[*error]))?,
            None => checker.sudoku(),
        };
        let form = Form {
            colours: *colours,
            shape: *blocks,
            alphabet: *alphabet,
            ..form_of(&checker.program[kind])
        };
        if colours.is_some() && !form.is_map || blocks.is_some() && !form.has_bands {
            return Err(Failure::Message(
                "--colours is for maps (--kind map), and --blocks for grids with rectangular \
                 blocks"
                    .to_owned(),
            ));
        }
        let layout = example_layout(&checker.program[kind], form).map_err(Failure::Message)?.into();
        Ok(Context { checker, kind, form, layout, warn })
    }

    pub fn layout_of(&self, geometry: &Geometry) -> Result<Arc<Layout>, String> {
        match self.layout.geometry == *geometry {
            true => Ok(self.layout.clone()),
            false => lay_out(&self.program[self.kind], geometry.clone()).map(Arc::new),
        }
    }

    /// Reads one puzzle, whose board is the one in use from then on.
    pub fn read(&mut self, name: &str, text: &str) -> Result<Setup, Failure> {
        let Puzzle { geometry, setup, .. } = self.parse(name, text)?;
        self.layout = self.layout_of(&geometry).map_err(Failure::Message)?;
        Ok(setup)
    }

    pub fn parse(&self, name: &str, text: &str) -> Result<Puzzle, Failure> {
        let read = match self.form.is_map {
            true => maps::read(text).and_then(|map| {
                self.warn_of_map(name, &map);
                if let Some(clash) = map.clash() {
                    self.remark(&format!("{name}:{}: {}", clash.line, clash.message));
                }
                map.puzzle(self.form.colours)
            }),
            false => input::read_one(text, self.form),
        };
        let puzzle = read.map_err(|mistake| faults::refusal(name, text, mistake))?;
        puzzle.remarks.iter().for_each(|remark| self.remark(&format!("{name}: warning: {remark}")));
        Ok(puzzle)
    }

    /// A warning that may quote the input.
    fn remark(&self, text: &str) {
        (self.warn)(&report::printable(text));
    }

    pub fn warn_of_map(&self, name: &str, map: &Map) {
        for (line, warning) in map.warnings() {
            self.remark(&format!("{name}:{line}: warning: {warning}"));
        }
    }
}
