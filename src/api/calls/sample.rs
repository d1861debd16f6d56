//! The puzzles that an experiment runs on: those of a text, or generated ones.

use crate::api::load::{Settings, engines};
use crate::{Error, Input, Rules, Stop};
use rayon::prelude::*;
use std::sync::Arc;
use sudolog_engine::solve::{self, Generator, Solutions, count_watched};
use sudolog_engine::{Setup, Workspace};
use sudolog_formats::input::{self, Mistake, Record};
use sudolog_language::board::{Label, Layout, State};
use sudolog_language::logic::Entry;

/// The puzzles that `compare` and `analyze` try.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sample {
    /// A collection. By default, puzzles are generated on the board of the kind's example.
    pub puzzles: Option<Input>,
    /// How many to generate, or to take from the collection.
    pub count: Option<u32>,
    /// The same seed gives the same results.
    pub seed: u64,
}

/// A board, and some puzzles on it.
pub(in crate::api) type Drawn = (Arc<Layout>, Vec<Setup>);

impl Rules {
    pub(in crate::api) fn for_clues_in(&self, sample: &Sample) -> Result<Option<Rules>, Error> {
        sample.puzzles.as_ref().map_or(Ok(None), |puzzles| self.for_clues_of(puzzles))
    }

    /// By board, in the order of their first puzzles. Lines that cannot be read get a warning, and
    /// are left out. Call it within a pool.
    pub(in crate::api) fn draw(
        &self,
        sample: &Sample,
        usual_count: u32,
    ) -> Result<Vec<Drawn>, Error> {
        let Some(Input { name, text }) = &sample.puzzles else {
            self.require_fillable("--puzzles FILE", self.form.takes_clues, &[])?;
            let engine = &engines::without_rules(self.checker(), &self.example);
            let seed = |index: u32| sample.seed ^ u64::from(index) << 32;
            let indices = (0..sample.count.unwrap_or(usual_count)).into_par_iter();
            let made = |index| self.go_on().map(|()| Generator::new(engine, seed(index)).puzzle());
            return Ok(vec![(self.example.clone(), indices.map(made).collect::<Result<_, _>>()?)]);
        };
        let (mut boards, mut left): (Vec<Drawn>, _) =
            (Vec::new(), sample.count.unwrap_or(u32::MAX));
        for record in input::read_all(text, self.form) {
            if left == 0 {
                break;
            }
            let known = boards.iter().map(|(layout, _)| layout);
            match self.on_known_board(name, record, known) {
                Ok((layout, setup)) => {
                    match boards.iter_mut().find(|(own, _)| Arc::ptr_eq(own, &layout)) {
                        Some((_, puzzles)) => puzzles.push(setup),
                        None => boards.push((layout, vec![setup])),
                    }
                    left -= 1;
                }
                Err(Mistake { line, message, .. }) => {
                    self.warn(&format!("{name}:{line}: {message}"))
                }
            }
        }
        if boards.is_empty() {
            return Err(Error::new(format!("there is no puzzle in `{name}`")));
        }
        Ok(boards)
    }

    /// The same for the board that most of the puzzles have.
    pub(in crate::api) fn draw_on_one_board(
        &self,
        sample: &Sample,
        usual_count: u32,
    ) -> Result<Drawn, Error> {
        let mut boards = self.draw(sample, usual_count)?;
        let commonest = (0..boards.len()).rev().max_by_key(|&at| boards[at].1.len()).unwrap_or(0);
        let drawn = boards.swap_remove(commonest);
        let others: usize = boards.iter().map(|(_, puzzles)| puzzles.len()).sum();
        if others > 0 {
            self.warn(&format!(
                "warning: this works on one board, so it leaves out {}",
                crate::wording::counted(others, "puzzle")
            ));
        }
        Ok(drawn)
    }

    /// Where singles and a theory, up to a level, leave so many made-up puzzles. There are none unless
    /// the board is a small plain Sudoku, for which puzzles are quick to make.
    pub(in crate::api) fn stuck_states(
        &self,
        theory: &[Entry],
        level: u32,
        count: u64,
    ) -> impl Iterator<Item = State> + use<'_> {
        let entries = [&[Entry::whole(self.checker().library_name("singles"))], theory].concat();
        let settings = Settings { max_level: Some(level), ..Settings::default() };
        let is_quick = self.example.is_plain_sudoku() && self.example.geometry.numbers() <= 9;
        let engine =
            is_quick.then(|| self.engine_with(&self.example, &entries, &settings).ok()).flatten();
        let mut workspace = Workspace::default();
        (0..count).filter_map(move |seed| {
            let (engine, options) = (engine.as_ref()?, self.settings.side_search());
            let outcome = solve::rate(
                engine,
                &mut workspace,
                &Generator::new(engine, seed).puzzle(),
                &options,
            )
            .ok()?;
            matches!(outcome.status, solve::Status::Stuck(_)).then_some(outcome.state)
        })
    }

    /// The puzzle of a record of the named input. What was passed over in reading it is reported.
    pub(in crate::api) fn on_known_board<'k>(
        &self,
        name: &str,
        record: Record,
        mut known: impl Iterator<Item = &'k Arc<Layout>>,
    ) -> Result<(Arc<Layout>, Setup), Mistake> {
        let (line, puzzle) = (record.line, record.puzzle?);
        let of_kind = self.check_kind(&puzzle).map_err(|message| Mistake::on(line, message))?;
        for remark in puzzle.remarks.iter().chain(&of_kind) {
            self.warn(&format!("{name}:{line}: warning: {remark}"));
        }
        let layout = match known.find(|layout| layout.geometry == puzzle.geometry) {
            Some(layout) => layout.clone(),
            None => {
                self.layout_of(&puzzle.geometry).map_err(|own| Mistake::on(line, own.message))?
            }
        };
        Ok((layout, puzzle.setup))
    }

    /// Fails if the observer has stopped the call. A part of an experiment would pass for all of it.
    pub(in crate::api) fn go_on(&self) -> Result<(), Error> {
        match self.settings.observer.stop() {
            None => Ok(()),
            Some(Stop::Time) => Err(Error::new("the time ran out; see --time-limit")),
            Some(Stop::Interrupt) => Err(Error::new("the experiment was stopped")),
        }
    }

    /// Fails unless puzzles can be made on the example's board. `option` names another source.
    pub(in crate::api) fn require_fillable(
        &self,
        option: &str,
        lacks_clues: bool,
        givens: &[Label],
    ) -> Result<(), Error> {
        if lacks_clues {
            return Err(Error::new(format!(
                "givens can be made up, but clues cannot; give {option}"
            )));
        } else if self.form.is_map {
            return Err(Error::new("puzzles cannot be made for maps"));
        } else if self.example.is_plain_sudoku() && givens.is_empty() {
            return Ok(());
        }
        let engine = engines::without_rules(self.checker(), &self.example);
        let (state, loaded) = engine.load(&Setup { givens: givens.to_vec(), ..Setup::default() });
        let count = |()| count_watched(&engine, &state, self.settings.watch().as_ref());
        match loaded.map_or(Solutions::None(0), count) {
            Solutions::One | Solutions::Several => Ok(()),
            Solutions::None(_) => Err(Error::contradiction("there is no way to fill this board")),
            Solutions::Unknown => Err(Error::new("no way to fill this board was found in time")),
        }
    }
}
