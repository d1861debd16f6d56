//! Rates one batch of records.

use super::row::{self, Mark};
use crate::shells::cli::arguments::Format;
use crate::shells::cli::outcome::{status_name, uniqueness_warning, verdict};
use crate::shells::cli::watch::{self, Cores};
use crate::shells::cli::{Failure, rules};
use crate::workbench::rigs::{Bench, Rigs};
use std::sync::Arc;
use sudolog_engine::solve::{Options, Profile, Status};
use sudolog_formats::input::{Mistake, Record};

#[derive(Default)]
pub struct Rated {
    pub text: String,
    pub marks: Vec<Mark>,
    pub messages: Vec<String>,
    /// What stopped the batch after those.
    pub failure: Option<Failure>,
}

pub struct Rater<'a> {
    pub rigs: Rigs<'a>,
    /// Of the input.
    pub name: &'a str,
    pub format: Format,
    pub cores: Arc<Cores>,
    pub profile: Option<Arc<Profile>>,
}

impl<'a> Rater<'a> {
    pub fn rate_all(&self, batch: &[Record], bench: &mut Bench<'a>) -> Rated {
        let mut rated = Rated::default();
        let outcome = self.cores.occupy(|| {
            batch.iter().try_for_each(|record| {
                let (mark, message) = self.rate(record, bench, &mut rated.messages)?;
                rated.text += &row::write(self.format, record, &mark, message.as_deref());
                rated.marks.push(mark);
                Ok(())
            })
        });
        Rated { failure: outcome.err(), ..rated }
    }

    /// Only the mark, without any message.
    pub fn mark(&self, record: &Record, bench: &mut Bench<'a>) -> Result<Mark, Failure> {
        let (mark, _) = self.cores.occupy(|| self.rate(record, bench, &mut Vec::new()))?;
        Ok(mark)
    }

    /// The mark, and why it is no rating.
    fn rate(
        &self,
        record: &Record,
        bench: &mut Bench<'a>,
        messages: &mut Vec<String>,
    ) -> Result<(Mark, Option<String>), Failure> {
        let equipped = record.puzzle.as_ref().map_err(Clone::clone).and_then(|puzzle| {
            let equipped = self.rigs.equip(bench, &puzzle.geometry);
            Ok((equipped.map_err(|message| Mistake::on(record.line, message))?, &puzzle.setup))
        });
        let ((rig, workspace), setup) = match equipped {
            Ok(equipped) => equipped,
            Err(Mistake { line, columns, message, .. }) => {
                messages.push(format!("{}:{line}:{}: {message}", self.name, columns.start + 1));
                return Ok((Mark::unrated("invalid"), Some(message)));
            }
        };
        let mut alarm =
            |text: &str| messages.push(format!("{}:{}: {text}", self.name, record.line));
        let remarks = record.puzzle.iter().flat_map(|puzzle| &puzzle.remarks);
        remarks.for_each(|remark| alarm(&format!("warning: {remark}")));
        if self.rigs.options.assume_unique {
            uniqueness_warning(&rig.engine, setup).inspect(|warning| alarm(warning));
        }
        let options = Options {
            profile: self.profile.clone(),
            ..watch::sharing(self.rigs.options, &self.cores)
        };
        let outcome = rig
            .rate(workspace, setup, &options)
            .map_err(|fault| rules::faulty(&rig.engine, fault))?;
        if outcome.status == Status::Solved {
            return Ok((Mark::Rating(outcome.rating), None));
        }
        let (status, verdict) = (status_name(outcome.status), verdict(&rig.engine, &outcome));
        if outcome.culprit.is_some() {
            alarm(&verdict);
        }
        Ok((Mark::unrated(if status == "stuck" { "unsolved" } else { status }), Some(verdict)))
    }
}
