//! Collects a certificate for each query that the solver finds unsatisfiable.
//!
//! The recorder poses as the prover's watch, so it reaches every circuit through the circuit's fuel.
//! Whoever asks a query need not know of it. But they may open a [`Topic`], to say what their
//! queries show or that no proof rests on them.

use super::certificate::{Certificate, Claim, Transcript};
use super::{Prover, Verdict};
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use sudolog_engine::Fault;
use sudolog_language::logic::{Fuel, Interval, Limit, RuleId, Watch};

impl Prover<'_> {
    /// Like [`Prover::prove`]. If the rule is proved, it also gives the certificates, in the order
    /// of their queries.
    pub fn certify(
        &self,
        id: RuleId,
        intervals: &[Interval],
    ) -> Result<(Verdict, Vec<Certificate>), Fault> {
        let recorder = Arc::new(Recorder { watch: self.watch.clone(), notes: Mutex::default() });
        // A proof that is remembered would leave no record.
        let recorded = Prover { watch: Some(recorder.clone()), memory: None, ..self.clone() };
        let verdict = recorded.prove(id, intervals)?;
        let certificates = match verdict {
            Verdict::Proved(..) => std::mem::take(&mut recorder.notes().certificates),
            _ => Vec::new(),
        };
        Ok((verdict, certificates))
    }
}

pub struct Recorder {
    /// The one that it stands in for.
    watch: Option<Arc<dyn Watch>>,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The open topics, the innermost last. `None` is a side question.
    topics: Vec<Option<Claim>>,
    certificates: Vec<Certificate>,
}

impl Recorder {
    /// `None` unless the work that burns this fuel is being recorded.
    pub fn of(fuel: &Fuel) -> Option<&Recorder> {
        let watch: &dyn Any = &**fuel.watch()?;
        let recorder = watch.downcast_ref::<Recorder>()?;
        let is_aside = recorder.notes().topics.iter().any(Option::is_none);
        if is_aside { None } else { Some(recorder) }
    }

    pub fn record(&self, transcript: Transcript) {
        let mut notes = self.notes();
        let claim = notes.topics.last().cloned().flatten().unwrap_or_else(|| Claim {
            title: "query".to_owned(),
            sentence: "A case that the proof must rule out cannot occur.".to_owned(),
        });
        notes.certificates.push(Certificate { claim, transcript });
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It lends no threads, since topics must close in the order in which they nest.
impl Watch for Recorder {
    fn wants_to_stop(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.wants_to_stop())
    }

    fn cause(&self) -> Limit {
        self.watch.as_ref().map_or(Limit::Time, |watch| watch.cause())
    }

    fn report(&self, progress: &dyn Fn() -> String) {
        self.watch.iter().for_each(|watch| watch.report(progress));
    }
}

/// Describes the queries that are asked until it is dropped. Where topics nest, the innermost gives
/// the claim.
#[must_use]
pub struct Topic<'f> {
    recorder: Option<&'f Recorder>,
    /// How many certificates there were before it.
    start: usize,
}

impl<'f> Topic<'f> {
    pub fn showing(fuel: &'f Fuel, claim: impl FnOnce() -> Claim) -> Topic<'f> {
        Topic::open(fuel, || Some(claim()))
    }

    /// A side question, on which no proof rests. Nothing within it is recorded.
    pub fn aside(fuel: &'f Fuel) -> Topic<'f> {
        Topic::open(fuel, || None)
    }

    fn open(fuel: &'f Fuel, claim: impl FnOnce() -> Option<Claim>) -> Topic<'f> {
        let (recorder, mut start) = (Recorder::of(fuel), 0);
        if let Some(mut notes) = recorder.map(Recorder::notes) {
            notes.topics.push(claim());
            start = notes.certificates.len();
        }
        Topic { recorder, start }
    }

    /// Drops its certificates so far, because the attempt that they belong to has failed.
    pub fn retract(&self) {
        if let Some(recorder) = self.recorder {
            recorder.notes().certificates.truncate(self.start);
        }
    }
}

impl Drop for Topic<'_> {
    fn drop(&mut self) {
        if let Some(recorder) = self.recorder {
            recorder.notes().topics.pop();
        }
    }
}
