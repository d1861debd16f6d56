//! What `web/site/worker.js` calls. It is a module apart from the JavaScript package's, so that
//! visitors download only the calls that the page makes.

use std::sync::Arc;
use wasm_bindgen::prelude::*;

/// The page stops a job by ending its worker.
struct Unwatched;

impl sudolog::Observer for Unwatched {}

/// The JSON of a job's answer, which has an `error` if it failed.
#[wasm_bindgen(js_name = answerJob)]
pub fn answer_job(name: &str, order: &str) -> Option<String> {
    Some(sudolog::answer_job(name, order.as_bytes(), &[], Arc::new(Unwatched))?.json)
}
