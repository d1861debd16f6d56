//! Rates one batch of records.

use super::engines::{Engines, Held};
use super::row::{Extras, Mark};
use super::{Classification, Row, Status};
use crate::api::report::Rating;
use crate::api::report::outcome::{self, uniqueness_warning};
use crate::api::run::Cores;
use crate::{Error, Rules, Scores};
use std::sync::Arc;
use sudolog_engine::solve::{self, Options, Profile, Solutions};
use sudolog_formats::input::{Mistake, Record};
use sudolog_formats::notation::grid;

#[derive(Default)]
pub struct Rated {
    pub rows: Vec<Row>,
    /// They wait here, so that they come out in the order of the input.
    pub warnings: Vec<String>,
    /// What stopped the batch after those rows.
    pub error: Option<Error>,
}

pub struct Rater<'a> {
    pub rules: &'a Rules,
    pub engines: Engines<'a>,
    pub classification: Option<Classification>,
    pub extras: Extras,
    /// Of the input.
    pub name: &'a str,
    pub cores: Arc<Cores>,
    pub profile: Option<Arc<Profile>>,
}

impl<'a> Rater<'a> {
    pub fn rate_all(&self, batch: &[Record], held: &mut Option<Held<'a>>) -> Rated {
        let mut rated = Rated::default();
        let outcome = self.cores.occupy(|| {
            for record in batch {
                // The rest would all end in a limit, and the input may never end.
                if self.rules.settings.observer.stop().is_some() {
                    return Err(Error::new(format!("stopped before line {}", record.line)));
                }
                rated.rows.push(self.rate(record, held, &mut rated.warnings)?);
            }
            Ok(())
        });
        Rated { error: outcome.err(), ..rated }
    }

    /// Only the mark, without any warning.
    pub fn mark(&self, record: &Record, held: &mut Option<Held<'a>>) -> Result<Mark, Error> {
        Ok(self.cores.occupy(|| self.rate(record, held, &mut Vec::new()))?.mark())
    }

    fn rate(
        &self,
        record: &Record,
        held: &mut Option<Held<'a>>,
        warnings: &mut Vec<String>,
    ) -> Result<Row, Error> {
        let mut invalid = |Mistake { line, columns, message, .. }: &Mistake| {
            warnings.push(format!("{}:{line}:{}: {message}", self.name, columns.start + 1));
            Ok(self.unrated(record, Status::Invalid, message.clone()))
        };
        let puzzle = match &record.puzzle {
            Ok(puzzle) => puzzle,
            Err(mistake) => return invalid(mistake),
        };
        let equipped = (self.rules.check_kind(puzzle))
            .and_then(|remark| Ok((remark, self.engines.for_board(&puzzle.geometry, held)?)));
        let (of_kind, (engine, workspace)) = match equipped {
            Ok(equipped) => equipped,
            Err(message) => return invalid(&Mistake::on(record.line, message)),
        };
        let mut warn = |text: &str| warnings.push(format!("{}:{}: {text}", self.name, record.line));
        for remark in puzzle.remarks.iter().chain(&of_kind) {
            warn(&format!("warning: {remark}"));
        }
        let (setup, settings) = (&puzzle.setup, &self.rules.settings);
        let run = Options { profile: self.profile.clone(), ..settings.search_on(&self.cores) };
        if let Some(way @ (Classification::Solutions | Classification::Se)) = self.classification {
            let count = |count| Row::new(record, Mark::rated(Rating::Level(count)), self.extras);
            match (solve::only_solution(engine, setup, run.watch.as_ref()), way) {
                (Err(Solutions::Several), Classification::Se) => {
                    let message = "the puzzle has several solutions, and the rating assumes one";
                    return Ok(self.unrated(record, Status::Unsolved, message.to_owned()));
                }
                (_, Classification::Se) => {}
                (Ok(labels), _) => {
                    return Ok(Row {
                        solution: Some(grid::line_of(engine.board(), &labels)),
                        ..count(1)
                    });
                }
                (Err(Solutions::None(_)), _) => return Ok(count(0)),
                (Err(Solutions::Several), _) => return Ok(count(2)),
                (Err(_), _) => {
                    let message = "the search ended before it had the count; see `sudolog search`";
                    return Ok(self.unrated(record, Status::Limit, message.to_owned()));
                }
            }
        } else if settings.assume_unique
            && let Some(warning) = uniqueness_warning(engine, setup)
        {
            warn(warning);
        }
        let outcome = Classification::rate(self.classification, engine, workspace, setup, &run);
        let outcome = outcome.map_err(self.rules.faulty())?;
        let status = match crate::Status::of(&outcome) {
            crate::Status::Solved => {
                let row = Row::new(record, Mark::rated(Rating::of(&outcome)), self.extras);
                return Ok(Row { scores: outcome.scores.as_ref().map(Scores::of), ..row });
            }
            crate::Status::Stuck => Status::Unsolved,
            crate::Status::Contradiction => Status::Contradiction,
            crate::Status::Limit => Status::Limit,
        };
        let message = outcome::message(engine, &outcome);
        if outcome.culprit.is_some() {
            warn(&message);
        }
        Ok(self.unrated(record, status, message))
    }

    fn unrated(&self, record: &Record, status: Status, message: String) -> Row {
        Row { message: Some(message), ..Row::new(record, Mark::unrated(status), self.extras) }
    }
}
