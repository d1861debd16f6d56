//! A call that runs on a thread of its own, and the events by which Python follows it.

use crate::feed::{Feed, Portion};
use crate::{Reply, Rules, refusal};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use sudolog::rate::Row;
use sudolog::{Observer, Score, Stop};
use sudolog_bridge::{Failure, reworded};

/// How long Ctrl-C may go unheard.
const PATIENCE: Duration = Duration::from_millis(50);
/// Copying rules recurses over their formulas.
const STACK_BYTES: usize = 64 << 20;

pub enum Event {
    Warning(String),
    Loaded(Arc<sudolog::Rules>),
    Reply(Box<sudolog_bridge::Reply>),
    Rows(Vec<Row>),
    /// It wants another portion of its input.
    Hungry,
    End(Result<(), Failure>),
}

/// The task's end of the line.
pub struct Reporter {
    events: Sender<Event>,
    is_stopped: AtomicBool,
}

impl Reporter {
    pub fn send(&self, event: Event) -> Result<(), Failure> {
        self.events.send(event).map_err(|_| Failure::new("the caller has gone"))
    }
}

impl Observer for Reporter {
    fn warn(&self, warning: &str) {
        _ = self.send(Event::Warning(reworded(warning.trim_end())));
    }

    fn stop(&self) -> Option<Stop> {
        self.is_stopped.load(Relaxed).then_some(Stop::Interrupt)
    }
}

#[pyclass(frozen)]
pub struct Task {
    events: Mutex<Receiver<Event>>,
    /// `None` once the input has ended.
    portions: Mutex<Option<Sender<Portion>>>,
    reporter: Arc<Reporter>,
}

impl Task {
    pub fn start(
        work: impl FnOnce(Arc<Reporter>, Feed) -> Result<(), Failure> + Send + 'static,
    ) -> PyResult<Task> {
        let ((sender, events), (feeder, portions)) = (channel(), channel());
        let reporter = Arc::new(Reporter { events: sender, is_stopped: false.into() });
        let own = reporter.clone();
        let run = move || {
            let feed = Feed { portions, reporter: own.clone() };
            let outcome = catch_unwind(AssertUnwindSafe(|| work(own.clone(), feed)));
            let bug = |_| Err(Failure::bug("standard error shows where"));
            _ = own.send(Event::End(outcome.unwrap_or_else(bug)));
        };
        if let Err(error) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run) {
            return Err(refusal(Failure::new(format!("cannot start a thread: {error}"))));
        }
        Ok(Task { events: events.into(), portions: Some(feeder).into(), reporter })
    }
}

#[pymethods]
impl Task {
    /// Waits for the next event, and gives its name and what it holds.
    fn next(&self, py: Python) -> PyResult<(&'static str, Py<PyAny>)> {
        let event = loop {
            py.check_signals()?;
            if let Ok(event) = py.detach(|| locked(&self.events).recv_timeout(PATIENCE)) {
                break event;
            }
        };
        Ok(match event {
            Event::Warning(text) => ("warning", text.into_py_any(py)?),
            Event::Loaded(rules) => ("results", vec![Rules(rules)].into_py_any(py)?),
            Event::Reply(reply) => ("results", vec![Reply(*reply)].into_py_any(py)?),
            Event::Rows(rows) => {
                let rows = rows.into_iter().map(|row| fields(py, row));
                ("results", rows.collect::<PyResult<Vec<_>>>()?.into_py_any(py)?)
            }
            Event::Hungry => ("hungry", py.None()),
            Event::End(outcome) => outcome.map(|()| ("end", py.None())).map_err(refusal)?,
        })
    }

    /// An empty portion ends the input.
    fn feed(&self, portion: &Bound<PyAny>) -> PyResult<()> {
        let (is_end, portion) = (portion.is_empty()?, Portion::of(portion)?);
        let mut portions = locked(&self.portions);
        match &*portions {
            Some(task) if !is_end => _ = task.send(portion),
            _ => *portions = None,
        }
        Ok(())
    }

    /// The thread ends soon after. Nothing waits for it.
    fn stop(&self) {
        self.reporter.is_stopped.store(true, Relaxed);
        locked(&self.portions).take();
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.stop();
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// In the order of Python's `Row`. To go through JSON would take longer than many ratings do.
fn fields(py: Python, row: Row) -> PyResult<Py<PyAny>> {
    let number = |score: Score| score.to_string().parse::<f64>().ok();
    let [er, ep, ed] = row.scores.map_or([None; 3], |own| [own.er, own.ep, own.ed].map(number));
    let rating = if er.is_some() { er.into_py_any(py)? } else { row.rating.into_py_any(py)? };
    let (status, Row { line, puzzle, message, rest, solution, .. }) = (row.status.name(), row);
    (line, puzzle, status, rating, message, rest, solution, er, ep, ed).into_py_any(py)
}
