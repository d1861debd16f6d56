//! Goes on with a results file only if its rows are those that this run would have written.
//!
//! The record that is kept beside the file says so first. Some rows are rated again as well, since
//! a file may have no record, or may have been replaced since that was written.

use super::engines::Held;
use super::rater::Rater;
use super::record::RunRecord;
use super::results_file::ResultsFile;
use super::row::Mark;
use super::{Collection, Status};
use crate::Error;
use crate::wording::reason;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use sudolog_formats::input::Record;

/// How long rows are rated again, if the record vouches for them, and if it does not.
const BRIEF_CHECK: Duration = Duration::from_millis(200);
const FULL_CHECK: Duration = Duration::from_secs(10);

/// Rates rows again, for as long as its patience lasts.
struct Recheck<'r, 'a> {
    rater: &'r Rater<'a>,
    held: Option<Held<'a>>,
    patience: Duration,
    /// The time spent on the rows of each rating.
    spent: BTreeMap<Mark, Duration>,
    agreeing: u64,
}

impl Collection<'_> {
    /// Passes over the entries that the file has results for, and returns it for the rest.
    /// Nothing is written until every check has passed.
    pub(super) fn catch_up(
        &mut self,
        mut results: ResultsFile,
        path: &Path,
        run: &RunRecord,
    ) -> Result<File, Error> {
        let Collection { rater, batches, summary, .. } = self;
        let (name, record_path) = (path.display(), RunRecord::path_for(path));
        let is_vouched_for = !results.is_empty() && is_vouched_for(path, &record_path, run)?;

        results.pass_header()?;
        let patience = if is_vouched_for { BRIEF_CHECK } else { FULL_CHECK };
        let mut recheck =
            Recheck { rater, held: None, patience, spent: BTreeMap::new(), agreeing: 0 };
        loop {
            let Some(record) = batches.peek() else { break results.expect_end()? };
            let Some(stored) = results.recall(record)? else { break };
            if let Some(mark) = recheck.other_mark(record, &stored)? {
                return Err(Error::new(format!(
                    "cannot resume: `{name}` was made with other rules or options: it has `{stored}` \
                 for line {} of the input, and this run gets `{mark}`. Give the same as before, \
                 or another --output; the file is unchanged",
                    record.line
                )));
            }
            summary.count(stored);
            batches.pass_over();
        }
        if !is_vouched_for && summary.total() > 0 {
            rater.rules.warn(&format!(
                "warning: `{name}` has no record of its rules and options from this version of \
             sudolog; {} of its {} rows were rated again, and they agree",
                recheck.agreeing,
                summary.total()
            ));
        }

        let file = results.into_sink()?;
        if !is_vouched_for && let Err(error) = run.write(&record_path, &file) {
            rater.rules.warn(&format!(
                "warning: cannot write `{}`: {}; --resume will not know the options of this run",
                record_path.display(),
                reason(&error)
            ));
        }
        Ok(file)
    }
}

/// Whether this version made the file with these rules and options. Fails if it had others.
fn is_vouched_for(path: &Path, record_path: &Path, run: &RunRecord) -> Result<bool, Error> {
    let earlier = RunRecord::read(record_path).map_err(|reason| {
        Error::new(format!(
            "cannot resume: {reason}. Remove it, and rows are checked by rating them again"
        ))
    })?;
    let Some(earlier) = earlier else { return Ok(false) };
    let differences = run.differences(&earlier);
    if !differences.is_empty() {
        return Err(Error::new(format!(
            "cannot resume: `{}` was made with other rules or options: {}. Give the same as \
             before, which `{}` records, or another --output; the file is unchanged",
            path.display(),
            differences.join("; "),
            record_path.display()
        )));
    }
    Ok(run.has_same_version(&earlier))
}

impl Recheck<'_, '_> {
    /// What this run makes of a record, if it is rated again and does not get the stored mark.
    fn other_mark(&mut self, record: &Record, stored: &Mark) -> Result<Option<Mark>, Error> {
        // Whether a puzzle runs out of time depends on the machine.
        let has_time_limit = self.rater.rules.settings.time_limit.is_some();
        let is_by_chance = |mark: &Mark| has_time_limit && mark.status == Status::Limit;
        let spent_in_all: Duration = self.spent.values().sum();
        let spent = self.spent.entry(*stored).or_default();
        // Theories differ most on the few hard puzzles, so no rating may take all the time.
        if spent_in_all > self.patience || *spent > self.patience / 5 || is_by_chance(stored) {
            return Ok(None);
        }
        let start = Instant::now();
        let mark = self.rater.mark(record, &mut self.held)?;
        *spent += start.elapsed();
        if mark == *stored {
            self.agreeing += 1;
            return Ok(None);
        }
        Ok(if is_by_chance(&mark) { None } else { Some(mark) })
    }
}
