//! Goes on with a results file only if its rows are those that this run would have written.
//!
//! The settings kept beside the file say so first. Some rows are rated again as well, since a
//! file may have no settings, or may have been replaced since they were written.

use super::batches::Batches;
use super::rater::Rater;
use super::results_file::ResultsFile;
use super::row::Mark;
use super::settings::Settings;
use super::summary::Summary;
use crate::shells::cli::{Failure, files, tell};
use crate::workbench::rigs::Bench;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};
use sudolog_formats::input::Record;

/// How long rows are rated again, if the settings are known to be the same, and if they are not.
const BRIEF_CHECK: Duration = Duration::from_millis(200);
const FULL_CHECK: Duration = Duration::from_secs(10);

/// Rates rows again, for as long as its patience lasts.
struct Recheck<'r, 'a> {
    rater: &'r Rater<'a>,
    bench: Bench<'a>,
    patience: Duration,
    /// The time spent on the rows of each rating.
    spent: BTreeMap<Mark, Duration>,
    agreeing: u64,
}

/// Passes over the records that the file has results for, and returns it for the rest.
/// Nothing is written until every check has passed.
pub fn catch_up(
    path: &Path,
    resumes: bool,
    settings: &Settings,
    rater: &Rater,
    batches: &mut Batches,
    summary: &mut Summary,
) -> Result<File, Failure> {
    let mut results = ResultsFile::open(path, rater.format, resumes)?;
    let (name, settings_path) = (path.display(), Settings::path_for(path));
    let is_vouched_for = !results.is_empty() && is_vouched_for(path, &settings_path, settings)?;

    results.pass_header()?;
    let patience = if is_vouched_for { BRIEF_CHECK } else { FULL_CHECK };
    let mut recheck = Recheck { rater, bench: None, patience, spent: BTreeMap::new(), agreeing: 0 };
    loop {
        let Some(record) = batches.peek() else { break results.expect_end()? };
        let Some(stored) = results.recall(record)? else { break };
        if let Some(mark) = recheck.other_mark(record, &stored)? {
            return Err(Failure::Message(format!(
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
        tell(format_args!(
            "warning: `{name}` has no record of its rules and options from this version of \
             sudolog; {} of its {} rows were rated again, and they agree",
            recheck.agreeing,
            summary.total()
        ));
    }

    let file = results.into_sink()?;
    if !is_vouched_for && let Err(error) = settings.write(&settings_path, &file) {
        tell(format_args!(
            "warning: cannot write `{}`: {}; --resume will not know the options of this run",
            settings_path.display(),
            files::reason(&error)
        ));
    }
    Ok(file)
}

/// Whether this version made the file with these settings. Fails if it had others.
fn is_vouched_for(path: &Path, settings_path: &Path, settings: &Settings) -> Result<bool, Failure> {
    let earlier = Settings::read(settings_path).map_err(|reason| {
        Failure::Message(format!(
            "cannot resume: {reason}. Remove it, and rows are checked by rating them again"
        ))
    })?;
    let Some(earlier) = earlier else { return Ok(false) };
    let differences = settings.differences(&earlier);
    if !differences.is_empty() {
        return Err(Failure::Message(format!(
            "cannot resume: `{}` was made with other rules or options: {}. Give the same as \
             before, which `{}` records, or another --output; the file is unchanged",
            path.display(),
            differences.join("; "),
            settings_path.display()
        )));
    }
    Ok(settings.has_same_version(&earlier))
}

impl Recheck<'_, '_> {
    /// What this run makes of a record, if it is rated again and does not get the stored mark.
    fn other_mark(&mut self, record: &Record, stored: &Mark) -> Result<Option<Mark>, Failure> {
        // Whether a puzzle runs out of time depends on the machine.
        let has_time_limit = self.rater.rigs.options.time_limit.is_some();
        let is_by_chance = |mark: &Mark| has_time_limit && *mark == Mark::unrated("limit");
        let spent_in_all: Duration = self.spent.values().sum();
        let spent = self.spent.entry(stored.clone()).or_default();
        // Theories differ most on the few hard puzzles, so no rating may take all the time.
        if spent_in_all > self.patience || *spent > self.patience / 5 || is_by_chance(stored) {
            return Ok(None);
        }
        let start = Instant::now();
        let mark = self.rater.mark(record, &mut self.bench)?;
        *spent += start.elapsed();
        if mark == *stored {
            self.agreeing += 1;
            return Ok(None);
        }
        Ok(Some(mark).filter(|mark| !is_by_chance(mark)))
    }
}
