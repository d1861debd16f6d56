//! What a command works with: the rules loaded, the kind of puzzle, and the board in use.

use super::arguments::KindOptions;
use super::{Failure, puzzle, rules, tell};
use crate::board::{Layout, Shape, Terrain};
use crate::check::Checker;
use crate::engine::Setup;
use crate::input::{self, Form, Puzzle};
use crate::kinds::lay_out;
use crate::logic::{KindId, PuzzleKind};
use std::path::PathBuf;
use std::sync::Arc;

pub struct Context {
    pub checker: Checker,
    pub kind: KindId,
    pub form: Form,
    /// Of the puzzle that was read; before that, of the kind's example.
    pub layout: Arc<Layout>,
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

pub fn form_of(kind: &PuzzleKind) -> Form {
    Form {
        is_map: !kind.has_grid,
        draws_blocks: kind.reads_blocks(),
        has_bands: kind.blocks.is_some() && !kind.reads_blocks(),
        ..Form::default()
    }
}

/// The board of a kind's example, or else of a 9×9 grid.
pub fn example_layout(kind: &PuzzleKind, form: Form) -> Result<Layout, String> {
    let terrain = match &kind.example {
        Some(example) => {
            input::read_one(&example.text, Form { shape: None, ..form })
                .map_err(|mistake| {
                    format!("in the example of `{}`: {}", kind.name.text, mistake.message)
                })?
                .terrain
        }
        None if kind.has_grid => Terrain::grid(form.shape.unwrap_or(Shape::CLASSIC)),
        None => Terrain {
            alphabet: Terrain::digits(1),
            names: vec!["v1".to_owned()],
            neighbours: vec![Vec::new()],
            ..Terrain::default()
        },
    };
    lay_out(kind, terrain)
}

impl Context {
    pub fn load(files: &[PathBuf], options: &KindOptions) -> Result<Context, Failure> {
        Context::new(rules::load(files)?, options)
    }

    pub fn new(
        mut checker: Checker,
        KindOptions { kind, colours, blocks }: &KindOptions,
    ) -> Result<Context, Failure> {
        let kind = match kind {
            Some(name) => checker
                .kind_named("--kind", name)
                .map_err(|error| Failure::of(&checker.program.sources, &[*error]))?,
            None => checker.sudoku(),
        };
        let form = Form { colours: *colours, shape: *blocks, ..form_of(&checker.program[kind]) };
        if colours.is_some() && !form.is_map || blocks.is_some() && !form.has_bands {
            return Err(Failure::Message("--colours is for maps (--kind map), and --blocks for grids with rectangular blocks".to_owned()));
        }
        let layout = example_layout(&checker.program[kind], form).map_err(Failure::Message)?.into();
        Ok(Context { checker, kind, form, layout })
    }

    pub fn layout_of(&self, terrain: &Terrain) -> Result<Arc<Layout>, String> {
        match self.layout.terrain == *terrain {
            true => Ok(self.layout.clone()),
            false => lay_out(&self.program[self.kind], terrain.clone()).map(Arc::new),
        }
    }

    /// Reads a PUZZLE argument, whose board is the one in use from then on.
    pub fn read(&mut self, argument: &str) -> Result<Setup, Failure> {
        let (name, text) = puzzle::text(argument)?;
        let read = match self.form.is_map {
            true => input::maps::read(&text).and_then(|map| {
                puzzle::warn(name, &map);
                map.clash().inspect(|clash| {
                    tell(format_args!("{name}:{}: {}", clash.line, clash.message))
                });
                map.puzzle(self.form.colours)
            }),
            false => input::read_one(&text, self.form),
        };
        let Puzzle { terrain, setup } =
            read.map_err(|mistake| puzzle::refusal(name, text, mistake))?;
        self.layout = self.layout_of(&terrain).map_err(Failure::Message)?;
        Ok(setup)
    }
}
