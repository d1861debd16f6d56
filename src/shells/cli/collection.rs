//! The puzzles that an experiment runs on: those of a file, or generated ones.

use super::arguments::Puzzles;
use super::report::printable;
use super::{Failure, puzzle, tell};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use sudolog_engine::solve::Generator;
use sudolog_engine::{Engine, Setup};
use sudolog_formats::input::{self, Form, Mistake, Puzzle, Record};
use sudolog_language::board::Shape;

pub const SUDOKU: Form = Form {
    is_map: false,
    colours: None,
    draws_blocks: false,
    has_bands: true,
    shape: None,
    has_diagonals: false,
    alphabet: None,
};

/// The puzzle of a record of the named input. What was passed over in reading it is reported.
pub fn classic(name: &str, Record { line, puzzle, .. }: Record) -> Result<Setup, Mistake> {
    let Puzzle { geometry, setup, remarks, .. } = puzzle?;
    remarks.iter().for_each(|remark| tell(printable(&format!("{name}:{line}: warning: {remark}"))));
    if geometry.shape == Some(Shape::CLASSIC) {
        Ok(setup)
    } else {
        Err(Mistake::on(line, "this command takes only 9×9 Sudoku"))
    }
}

/// Lines that cannot be read are reported and left out.
pub fn puzzles(
    engine: &Engine,
    Puzzles { file, count, seed }: &Puzzles,
    usual_count: u32,
) -> Result<Vec<Setup>, Failure> {
    let Some(file) = file else {
        let generate = |index| Generator::new(engine, seed ^ u64::from(index) << 32).puzzle();
        return Ok((0..count.unwrap_or(usual_count)).into_par_iter().map(generate).collect());
    };
    let (name, text) = puzzle::text(file)?;
    let records = input::read_all(&text, SUDOKU);
    let report = |mistake: input::Mistake| {
        tell(printable(&format!("{name}:{}: {}", mistake.line, mistake.message)))
    };
    let readable =
        records.into_iter().filter_map(|record| classic(name, record).map_err(report).ok());
    let puzzles: Vec<Setup> =
        readable.take(count.map_or(usize::MAX, |count| count as usize)).collect();
    if puzzles.is_empty() {
        Err(Failure::Message(format!("there is no puzzle in `{name}`")))
    } else {
        Ok(puzzles)
    }
}

/// Shown only on a terminal.
pub fn progress(length: usize, of: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {{pos}} of {{len}} {of}"));
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_finish(indicatif::ProgressFinish::AndClear)
}
