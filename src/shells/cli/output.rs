//! Where a command's results go.

use super::arguments::{Format, Picture};
use super::{Exit, Failure, tell, tell_rendered};
use std::io::{BufWriter, ErrorKind, Write};
use sudolog_formats::picture::Film;

pub struct Output {
    pub format: Format,
    pub sink: BufWriter<std::io::Stdout>,
}

impl Output {
    pub fn new(format: Format) -> Output {
        Output { format, sink: BufWriter::new(std::io::stdout()) }
    }

    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    pub fn draws(&self) -> bool {
        matches!(self.format, Format::Html | Format::Svg)
    }

    pub fn text(&mut self, text: impl std::fmt::Display) -> Result<(), Failure> {
        Ok(write!(self.sink, "{text}")?)
    }

    pub fn line(&mut self, line: impl std::fmt::Display) -> Result<(), Failure> {
        Ok(writeln!(self.sink, "{line}")?)
    }

    pub fn film(&mut self, film: &Film, Picture { step, space }: &Picture) -> Result<(), Failure> {
        let draw =
            if self.format == Format::Svg { Film::svg } else { crate::workbench::films::page };
        self.text(draw(film, *step, space.as_deref()).map_err(Failure::Message)?)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.sink.flush()?)
    }

    pub(super) fn announce(&mut self, failure: Failure) -> Exit {
        match &failure {
            // The reader has what it wanted, as with `| head`.
            Failure::Output(error) if error.kind() == ErrorKind::BrokenPipe => {
                return Exit::Success;
            }
            Failure::Output(_) => {}
            _ => _ = self.is_json().then(|| self.line(failure.json())),
        }
        let _ = self.flush();
        match failure {
            Failure::Diagnostics { .. } => tell_rendered(failure),
            _ => tell(format_args!("error: {failure}")),
        }
        Exit::CannotRun
    }
}
