//! The input of `rate`, which the caller's thread hands over a portion at a time. A task asks for
//! each portion, so a generator is read no further ahead than the rating needs.

use crate::task::{Event, Reporter};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;
use std::io::{Cursor, Read};
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use sudolog_bridge::Puzzles;

/// So many portions are asked for before they are needed, so that no core waits for Python.
const AHEAD: usize = 2;

pub enum Portion {
    Texts(Vec<String>),
    Bytes(Vec<u8>),
}

impl Portion {
    /// From bytes, or from a list of strings.
    pub fn of(portion: &Bound<PyAny>) -> PyResult<Portion> {
        if let Ok(texts) = portion.cast::<pyo3::types::PyList>() {
            // A string may hold half of a surrogate pair, which must spoil only its own row.
            let text = |own: Bound<PyAny>| Ok(own.cast::<PyString>()?.to_string_lossy().into());
            return texts.iter().map(text).collect::<PyResult<_>>().map(Portion::Texts);
        }
        Ok(Portion::Bytes(portion.extract::<PyBackedBytes>()?.to_vec()))
    }
}

pub struct Feed {
    pub portions: Receiver<Portion>,
    pub reporter: Arc<Reporter>,
}

impl Feed {
    pub fn into_texts(self) -> Puzzles<'static> {
        let texts = |portion| if let Portion::Texts(texts) = portion { texts } else { Vec::new() };
        Puzzles::Texts(Box::new(self.portions().flat_map(texts)))
    }

    pub fn into_file(self) -> Puzzles<'static> {
        Puzzles::File(Box::new(File { portions: self.portions(), current: Cursor::default() }))
    }

    fn portions(self) -> impl Iterator<Item = Portion> + Send {
        let Feed { portions, reporter } = self;
        let ask = move || reporter.send(Event::Hungry).ok();
        (0..AHEAD).for_each(|_| _ = ask());
        std::iter::from_fn(move || ask().and_then(|()| portions.recv().ok()))
    }
}

struct File<P> {
    portions: P,
    current: Cursor<Vec<u8>>,
}

impl<P: Iterator<Item = Portion>> Read for File<P> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Some(Portion::Bytes(bytes)) = self.portions.next()
        {
            self.current = Cursor::new(bytes);
        }
        self.current.read(buffer)
    }
}
