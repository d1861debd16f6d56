//! Matches a rule again only where the state has changed.
//!
//! After a step, the solver tries the simplest rules again, and nearly all of the grid is as it
//! was. So each thread remembers the state in which it last ran a rule to the end, and which values
//! of the rule's outermost variable had instances there. Any other value can have one now only if a
//! label has changed that the rule reads for that value. A fish reads only the labels of its own
//! number, so one elimination leaves one number to look at.

use crate::exec::for_each_binding;
use crate::plan::*;
use sudolog_language::board::{Board, Mark, Sort, State, ones};

/// Values of the outermost variable, as bits.
pub type Values = u128;
pub const ALL: Values = Values::MAX;

/// A rule's footprint is worked out only once it has run so often.
const RUNS_BEFORE_FOOTPRINT: u32 = 12;

/// With more changes in one word of labels, all who read any of them are taken to be affected.
const MANY_CHANGES: u32 = 8;

/// What a rule says, for working out its footprint when that is needed.
pub struct Footprint {
    pub outer: Var,
    whole: Prop,
    /// `None` if that is too much work.
    readers: std::sync::OnceLock<Option<Readers>>,
}

/// The values for which a rule reads each label, and any label of each word.
struct Readers {
    of_labels: Vec<Values>,
    of_words: Vec<Values>,
}

/// What one thread remembers of a rule's last complete run.
#[derive(Default)]
pub struct LastRun {
    runs: u32,
    /// The words of each mark, end to end.
    marks: Vec<u64>,
    with_instances: Values,
}

impl Footprint {
    /// `None` unless the loops start with a variable that has few values.
    pub fn new(loops: &Loops, whole: Prop) -> Option<Footprint> {
        let Some(Domain::Elements(outer, set)) = loops.domains.first() else { return None };
        let footprint = Footprint { outer: *outer, whole, readers: Default::default() };
        (set.size <= Values::BITS).then_some(footprint)
    }

    fn readers(&self, frame: &Frame, board: &Board) -> Option<Readers> {
        let mut build = Builder::new(board);
        build.vars.clone_from(&frame.vars);
        let mut readers = vec![0; board.size(Sort::Label) as usize];
        let (mut forms, mut done) = (Forms::default(), Vec::new());
        for Read { label, mut guards } in reads(&mut build, &self.whole)? {
            let mut vars = vec![self.outer];
            label.visit_vars(&mut |var| vars.extend((!vars.contains(&var)).then_some(var)));
            guards.retain(|guard| guard.free_vars().iter().all(|var| vars.contains(var)));
            let mut conjuncts = guards.clone();
            conjuncts.push(Prop::Atom(true, Atom::Marked(Mark::Candidate, label.clone())));
            let read = Prop::Exists(true, Block { vars: vars[1..].to_vec(), conjuncts });
            let form = forms.of(&build.vars, &read, true);
            if done.contains(&form) {
                continue;
            }
            done.push(form);
            let is_complete = for_each_binding(&build, &vars, &guards, &mut |machine| {
                readers[machine.term(&label) as usize] |= 1 << machine.memory.elements[self.outer.0]
            });
            if !is_complete {
                return None;
            }
        }
        let of_words =
            readers.chunks(64).map(|own| own.iter().fold(0, |all, own| all | own)).collect();
        Some(Readers { of_labels: readers, of_words })
    }
}

impl LastRun {
    /// The values that may have an instance in this state.
    pub fn suspects(
        &mut self,
        of: &Footprint,
        frame: &Frame,
        board: &Board,
        state: &State,
    ) -> Values {
        self.runs = self.runs.saturating_add(1);
        if self.runs < RUNS_BEFORE_FOOTPRINT || self.marks.is_empty() {
            return ALL;
        }
        let Some(readers) = of.readers.get_or_init(|| of.readers(frame, board)) else { return ALL };
        let [candidates, values, givens] = Mark::ALL.map(|mark| state.marked(mark).words());
        let (width, mut suspects) = (candidates.len(), self.with_instances);
        for word in 0..width {
            let changed = candidates[word] ^ self.marks[word]
                | values[word] ^ self.marks[width + word]
                | givens[word] ^ self.marks[2 * width + word];
            if changed.count_ones() > MANY_CHANGES {
                suspects |= readers.of_words[word];
            } else if !suspects & readers.of_words[word] != 0 {
                ones(changed)
                    .for_each(|bit| suspects |= readers.of_labels[word * 64 + bit as usize]);
            }
        }
        suspects
    }

    pub fn record(&mut self, state: &State, with_instances: Values) {
        self.marks.clear();
        Mark::ALL.iter().for_each(|&mark| self.marks.extend_from_slice(state.marked(mark).words()));
        self.with_instances = with_instances;
    }
}
