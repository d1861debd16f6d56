//! The puzzles that an experiment runs on: those of a text, or generated ones.

use crate::{Error, Input, Rules, Stop};
use rayon::prelude::*;
use sudolog_engine::solve::Generator;
use sudolog_engine::{Engine, Setup};
use sudolog_formats::input::{self, Mistake, Puzzle, Record};
use sudolog_language::board::Shape;

const ONLY_CLASSIC: &str = "this command takes only 9×9 Sudoku";

/// The 9×9 puzzles that `compare` and `analyze` try.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sample {
    /// A collection. By default, puzzles are generated.
    pub puzzles: Option<Input>,
    /// How many to generate, or to take from the collection.
    pub count: Option<u32>,
    /// The same seed gives the same results.
    pub seed: u64,
}

impl Rules {
    /// Lines that cannot be read get a warning, and are left out. Call it within a pool.
    pub(in crate::api) fn draw(
        &self,
        sample: &Sample,
        engine: &Engine,
        usual_count: u32,
    ) -> Result<Vec<Setup>, Error> {
        let Some(Input { name, text }) = &sample.puzzles else {
            let seed = |index: u32| sample.seed ^ u64::from(index) << 32;
            let indices = (0..sample.count.unwrap_or(usual_count)).into_par_iter();
            let made = |index| self.go_on().map(|()| Generator::new(engine, seed(index)).puzzle());
            return indices.map(made).collect();
        };
        let mut puzzles = Vec::new();
        for record in input::read_all(text, self.form) {
            if sample.count.is_some_and(|count| puzzles.len() == count as usize) {
                break;
            }
            match self.classic(name, record) {
                Ok(setup) => puzzles.push(setup),
                Err(Mistake { line, message, .. }) => {
                    self.warn(&format!("{name}:{line}: {message}"))
                }
            }
        }
        if puzzles.is_empty() {
            return Err(Error::new(format!("there is no puzzle in `{name}`")));
        }
        Ok(puzzles)
    }

    /// The puzzle of a record of the named input. What was passed over in reading it is reported.
    pub(in crate::api) fn classic(&self, name: &str, record: Record) -> Result<Setup, Mistake> {
        let (line, Puzzle { geometry, setup, remarks, .. }) = (record.line, record.puzzle?);
        for remark in remarks {
            self.warn(&format!("{name}:{line}: warning: {remark}"));
        }
        if geometry.shape != Some(Shape::CLASSIC) {
            return Err(Mistake::on(line, ONLY_CLASSIC));
        }
        Ok(setup)
    }

    /// Fails if the observer has stopped the call. A part of an experiment would pass for all of it.
    pub(in crate::api) fn go_on(&self) -> Result<(), Error> {
        match self.settings.observer.stop() {
            None => Ok(()),
            Some(Stop::Time) => Err(Error::new("the time ran out; see --time-limit")),
            Some(Stop::Interrupt) => Err(Error::new("the experiment was stopped")),
        }
    }

    pub(in crate::api) fn require_classic(&self) -> Result<(), Error> {
        let is_classic = self.example.geometry.shape == Some(Shape::CLASSIC);
        if is_classic && self.example.is_plain_sudoku() {
            Ok(())
        } else {
            Err(Error::new(ONLY_CLASSIC))
        }
    }
}
