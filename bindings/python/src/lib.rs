//! `sudolog._native`, which only the Python code beside it uses; `_native.pyi` has its types.
//!
//! Every call starts a [`Task`] on a thread that never touches the interpreter. The caller's
//! thread waits for the task's events, so it stays free to hear Ctrl-C and to run generators.

mod feed;
mod task;

use pyo3::prelude::*;
use std::sync::Arc;
use sudolog_bridge::{self as bridge, Arguments, Failure};
use task::{Event, Task};

pyo3::create_exception!(_native, Refusal, pyo3::exceptions::PyException, "Holds a failure's JSON.");

fn refusal(failure: Failure) -> PyErr {
    Refusal::new_err(failure.to_json())
}

#[pyclass(frozen)]
struct Rules(Arc<sudolog::Rules>);

#[pyclass(frozen)]
struct Reply(bridge::Reply);

#[pymethods]
impl Rules {
    fn call(&self, name: String, arguments: String) -> PyResult<Task> {
        let rules = self.0.clone();
        Task::start(move |reporter, _| {
            let (rules, arguments) =
                (rules.observed_by(reporter.clone()), Arguments::from_json(&arguments)?);
            let each = &mut |reply| reporter.send(Event::Reply(Box::new(reply)));
            bridge::call(&rules, &*reporter, &name, arguments, each)
        })
    }

    /// The task is fed the bytes of a file, or else lists of puzzles.
    fn rate(&self, name: String, is_file: bool, arguments: String) -> PyResult<Task> {
        let rules = self.0.clone();
        Task::start(move |reporter, feed| {
            let (rules, arguments) =
                (rules.observed_by(reporter.clone()), Arguments::from_json(&arguments)?);
            let puzzles = if is_file { feed.into_file() } else { feed.into_texts() };
            let each = &mut |rows| reporter.send(Event::Rows(rows));
            bridge::rate(&rules, &name, puzzles, arguments, each)
        })
    }
}

#[pymethods]
impl Reply {
    #[getter]
    fn json(&self) -> &str {
        &self.0.json
    }

    #[getter]
    fn text(&self) -> &str {
        &self.0.text
    }

    fn picture(
        &self,
        format: &str,
        step: Option<usize>,
        space: Option<&str>,
    ) -> PyResult<Option<String>> {
        self.0.picture(format, step, space).map_err(refusal)
    }
}

#[pyfunction]
fn load(arguments: String) -> PyResult<Task> {
    Task::start(move |reporter, _| {
        let rules = bridge::load(Arguments::from_json(&arguments)?, reporter.clone())?;
        reporter.send(Event::Loaded(Arc::new(rules)))
    })
}

#[pyfunction]
fn call_without_rules(name: String, arguments: String) -> PyResult<Task> {
    Task::start(move |reporter, _| {
        let reply = bridge::call_without_rules(&name, Arguments::from_json(&arguments)?)?;
        reporter.send(Event::Reply(Box::new(reply)))
    })
}

#[pyfunction]
fn decode(name: &str, data: &[u8]) -> PyResult<String> {
    bridge::decode(name, data).map_err(refusal)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Refusal, Reply, Rules, Task, call_without_rules, decode, load};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
