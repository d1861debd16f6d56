//! Remembers what has been proved, so that a lemma is proved once for all the rules that rest on it.
//!
//! A survey depends only on the rule's members, the boards and the prover's settings, unless a watch
//! cuts it short. So only proofs without a shortfall are kept, and no verdict changes.

use super::survey::{Subject, Survey};
use super::{Goal, Prover, Scope};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use sudolog_language::board::Geometry;
use sudolog_language::logic::{Interval, RuleId};

/// For provers of one program, which differ only in their kinds, boards and watches.
#[derive(Default)]
pub struct Memory(Mutex<Vec<(Key, Entry)>>);

/// It is locked during the survey, so that other threads wait rather than repeat that.
type Entry = Arc<Mutex<Option<Scope>>>;

#[derive(PartialEq)]
struct Key {
    rule: RuleId,
    intervals: Vec<Interval>,
    has_more: bool,
    kind: String,
    boards: Vec<Geometry>,
}

impl Prover<'_> {
    /// Whether the subject, which has those intervals, ever errs.
    pub(super) fn survey_of_errors(&self, subject: &Subject, intervals: &[Interval]) -> Survey {
        let Some(memory) = self.memory else { return self.survey(subject, Goal::Errs, &[]) };
        let engines = std::iter::once(self.engine).chain(self.small_boards);
        let entry = memory.entry(Key {
            rule: subject.rule,
            intervals: intervals.to_vec(),
            has_more: subject.has_more,
            kind: self.engine.board().layout.kind.clone(),
            boards: engines.map(|engine| engine.board().layout.geometry.clone()).collect(),
        });
        let mut proved = locked(&entry);
        if let Some(scope) = &*proved {
            return Survey::Never(scope.clone());
        }
        let survey = self.survey(subject, Goal::Errs, &[]);
        if let Survey::Never(scope @ Scope { shortfall: None, .. }) = &survey
            && !self.watch.as_ref().is_some_and(|watch| watch.wants_to_stop())
        {
            *proved = Some(scope.clone());
        }
        survey
    }
}

impl Memory {
    fn entry(&self, key: Key) -> Entry {
        let mut entries = locked(&self.0);
        let position = entries.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
            entries.push((key, Entry::default()));
            entries.len() - 1
        });
        entries[position].1.clone()
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
