//! Rates puzzles by the highest level that each needs, by trial and error, or on a scale.

mod batches;
mod engines;
mod options;
mod pipeline;
mod rater;
mod record;
mod results_file;
mod resume;
mod row;
mod summary;

pub use options::{Classification, Options, Shard};
pub use row::{Format, Row, Status};
pub use summary::{Count, Summary};

use crate::api::input::lines::Lines;
use crate::api::run::{Cores, with_deep_stack};
use crate::wording::cannot_read;
use crate::{Error, Input, Profile, Resolution, Rules};
use batches::{Batches, Source};
use engines::Engines;
use rater::{Rated, Rater};
use record::RunRecord;
use row::Extras;
use std::io::Read;
use std::path::Path;
use sudolog_engine::solve;
use sudolog_formats::input::Reader;

/// A stream of puzzles that is ready to be rated. Its memory does not grow with their number.
pub struct Collection<'a> {
    rater: Rater<'a>,
    batches: Batches<'a>,
    options: Options,
    /// Of the rows so far.
    summary: Summary,
}

impl Rules {
    /// Rates puzzles in order, on one thread. This is much faster than solving each, since it
    /// keeps no path and plans the rules once.
    pub fn rate<P: AsRef<str> + Sync>(
        &self,
        puzzles: &[P],
    ) -> Result<Vec<Result<Resolution, Error>>, Error> {
        let rules = self.for_collection(puzzles.first().map_or("", P::as_ref));
        with_deep_stack(|| {
            let (rules, selection) = rules.for_rating(None)?;
            let (engines, mut held) = (Engines::new(rules, selection), None);
            let rate = |text: &P| {
                let puzzle = rules.parse(&Input::from(text.as_ref()))?;
                rules.check_kind(&puzzle).map_err(Error::new)?;
                let (engine, workspace) =
                    engines.for_board(&puzzle.geometry, &mut held).map_err(Error::new)?;
                let run = rules.settings.side_search();
                let outcome = solve::rate(engine, workspace, &puzzle.setup, &run);
                Ok(Resolution::of(engine, &outcome.map_err(rules.faulty())?))
            };
            Ok(puzzles.iter().map(rate).collect())
        })
    }

    /// Prepares to rate the puzzles of a file or another source of bytes, in any of the formats.
    /// The name is for messages. It waits for the first line, since a puzzle may pick its kind.
    pub fn collection<'a>(
        &'a self,
        name: &'a str,
        source: impl Read + Send + 'a,
        options: &Options,
    ) -> Result<Collection<'a>, Error> {
        let mut lines = Lines::new(source);
        let rules = self.for_collection(&lines.opening());
        rules.collection_from(
            name,
            Source::Lines(lines, Box::new(Reader::new(rules.form))),
            options,
        )
    }

    /// The same for texts that each hold one puzzle. Each gets one row, whose [`Row::line`] is its
    /// position.
    pub fn collection_of<'a>(
        &'a self,
        name: &'a str,
        puzzles: impl Iterator<Item = String> + Send + 'a,
        options: &Options,
    ) -> Result<Collection<'a>, Error> {
        let mut puzzles = puzzles.peekable();
        let rules = self.for_collection(puzzles.peek().map_or("", String::as_str));
        rules.collection_from(name, Source::Texts(Box::new(puzzles), rules.form), options)
    }

    fn collection_from<'a>(
        &'a self,
        name: &'a str,
        source: Source<'a>,
        options: &Options,
    ) -> Result<Collection<'a>, Error> {
        let (rules, selection) = with_deep_stack(|| self.for_rating(options.classify))?;
        let extras = match options.classify {
            Some(Classification::Solutions) => Extras::Solution,
            _ if selection.scale.is_some() => Extras::Scores,
            _ => Extras::Nothing,
        };
        let rater = Rater {
            rules,
            engines: Engines::new(rules, selection),
            classification: options.classify,
            extras,
            name,
            cores: Cores::new(self.settings.threads),
            profile: None,
        };
        let batches = Batches::new(source, options.shard);
        Ok(Collection { rater, batches, options: options.clone(), summary: Summary::default() })
    }
}

impl Collection<'_> {
    /// Opens a results file, to which the caller then appends each row's [`Row::to_line`].
    ///
    /// The file must be new, unless the run `resumes`. Then the puzzles that it has rows for are
    /// passed over, once it is clear that those rows are what this run would have written.
    pub fn results_file(
        &mut self,
        path: &Path,
        format: Format,
        resumes: bool,
    ) -> Result<std::fs::File, Error> {
        with_deep_stack(|| {
            let record = RunRecord::of(self.rater.rules, &self.options, format);
            self.catch_up(
                results_file::ResultsFile::open(path, format, self.rater.extras, resumes)?,
                path,
                &record,
            )
        })
    }

    /// What comes before the first row. Unlike [`Format::header`], it names the further columns of
    /// scores and solutions.
    pub fn header(&self, format: Format) -> &'static str {
        self.rater.extras.header(format)
    }

    /// How many rows a resumed file had.
    pub fn rows_so_far(&self) -> u64 {
        self.summary.total()
    }

    /// Rates the puzzles, and hands their rows to `each` in order, a few at a time. An entry that
    /// cannot be read gets a row and a warning. An error of `each` ends the call.
    pub fn rate<E: From<Error> + Send>(
        self,
        mut each: impl FnMut(&[Row]) -> Result<(), E> + Send,
    ) -> Result<Summary, E> {
        let Collection { mut rater, mut batches, options, mut summary } = self;
        // Only now, so that the rows which were checked on resuming are no part of it.
        rater.profile = options.profile.then(Profile::recorder);
        let deliver = |Rated { rows, warnings, error }| {
            rows.iter().for_each(|row| summary.count(row.mark()));
            warnings.iter().for_each(|warning| rater.rules.warn(warning));
            each(&rows)?;
            error.map_or(Ok(()), |error| Err(E::from(error)))
        };
        with_deep_stack(|| pipeline::run(&rater, &mut batches, deliver))?;
        if let Some(error) = batches.error {
            return Err(Error::new(cannot_read(rater.name, &error)).into());
        }
        if summary.total() == 0 && options.shard == Shard::default() {
            rater.rules.warn(&format!("warning: there is no puzzle in `{}`", rater.name));
        }
        summary.profile = rater.profile.as_deref().map(Profile::of);
        Ok(summary)
    }
}
