//! One result of a call.

use crate::Failure;
use serde::Serialize;
use std::fmt::Display;
use sudolog::Film;

pub struct Reply {
    /// As the command prints it with `--format json`.
    pub json: String,
    /// As the command prints it without.
    pub text: String,
    /// If the call was given `film`, and there is something to draw.
    pub film: Option<Film>,
}

impl Reply {
    pub fn of(result: &(impl Serialize + Display), film: Option<Film>) -> Reply {
        let json = serde_json::to_string(result).expect("results are plain data");
        Reply { json, text: result.to_string().trim_end().to_owned(), film }
    }

    /// `format` is "svg" or "html". `None` if there is nothing to draw.
    pub fn picture(
        &self,
        format: &str,
        step: Option<usize>,
        space: Option<&str>,
    ) -> Result<Option<String>, Failure> {
        let draw = if format == "html" { Film::html } else { Film::svg };
        Ok(self.film.as_ref().map(|film| draw(film, step, space)).transpose()?)
    }
}
