//! Trial and error: suppose a candidate, run the theory, and eliminate the candidate if that ends
//! in a contradiction. Nothing is learnt from a trial that does not, even if it solves the puzzle.

use super::{Halt, Solver, Step};
use crate::board::{BitSet, Contradiction, Label, Mark, Sort};
use crate::plan::Rewrite;
use std::mem::{replace, take};

/// The work that one trial counts as, besides that of its rules.
const TRIAL_COST: u64 = 40;

impl Solver<'_> {
    /// T&E(T, depth): alternates T&E(T, depth - 1) with trials of it, until no trial succeeds.
    pub(super) fn close(&mut self, depth: u32) -> Result<(), Halt> {
        let Some(shallower) = depth.checked_sub(1) else { return self.advance() };
        self.close(shallower)?;
        let labels = self.engine.board().size(Sort::Label);
        // The labels whose trial is known to fail in the current state.
        let mut settled = BitSet::empty(labels);
        let mut next = 0;
        loop {
            let untried = self.state.open().without(&settled);
            let Some(target) =
                untried.iter().find(|&label| label >= next).or_else(|| untried.iter().next())
            else {
                return Ok(());
            };
            next = target + 1;
            match self.trial(target, shallower, false, &mut settled)?.0 {
                None => settled.insert(target),
                Some(end) => {
                    self.note_trial(target, depth, end)?;
                    self.state.eliminate(self.engine.board(), target)?;
                    self.close(shallower)?;
                    settled = BitSet::empty(labels);
                }
            }
        }
    }

    /// The contradiction, if there is one, and the steps if they are kept.
    fn trial(
        &mut self,
        target: Label,
        depth: u32,
        keeps_path: bool,
        settled: &mut BitSet,
    ) -> Result<(Option<Contradiction>, Vec<Step>), Halt> {
        self.fuel.burn(TRIAL_COST);
        self.check_fuel()?;
        let (real, rating) = (self.state.clone(), self.rating);
        let outer = (
            take(&mut self.steps),
            replace(&mut self.keeps_path, keeps_path || self.solution.is_some()),
            replace(&mut self.is_supposing, true),
        );
        let outcome = self
            .engine
            .assert(&mut self.state, target)
            .map_err(Halt::from)
            .and_then(|()| self.close(depth));
        let (supposed, steps) = (replace(&mut self.state, real), take(&mut self.steps));
        (self.steps, self.keeps_path, self.is_supposing, self.rating) =
            (outer.0, outer.1, outer.2, rating);
        match outcome {
            Err(Halt::Contradiction(end)) => Ok((Some(end), steps)),
            Err(halt) => Err(halt),
            Ok(()) => {
                // Supposing a label that this trial made true would reach no more than it did.
                if self.engine.selection.confluent && self.engine.rewrites.has(Rewrite::Settled) {
                    settled.add_all(supposed.marked(Mark::Value));
                }
                Ok((None, steps))
            }
        }
    }

    fn note_trial(&mut self, target: Label, depth: u32, end: Contradiction) -> Result<(), Halt> {
        if self.is_supposing {
            return Ok(());
        }
        self.report(&|| format!("trial and error at depth {depth}"));
        if !self.options.as_braids || !self.keeps_path {
            self.depth = self.depth.max(depth);
            self.steps.extend(self.keeps_path.then_some(Step::Trial { target, depth, end }));
            return Ok(());
        }
        let unused = &mut BitSet::empty(self.engine.board().size(Sort::Label));
        let steps: Vec<_> = self
            .trial(target, 0, true, unused)?
            .1
            .into_iter()
            .filter_map(Step::into_found)
            .collect();
        let braid = self.engine.pruned(target, &steps, &self.state, &self.fuel);
        self.check_fuel()?;
        // Only a theory that wrongly calls itself confluent can fail to repeat its trial.
        self.depth = self.depth.max(braid.is_none().into());
        self.rating =
            self.rating.max(braid.as_ref().map_or(0, |braid| self.engine.length_of(braid)));
        self.steps.push(braid.map_or(Step::Trial { target, depth, end }, Step::Braid));
        Ok(())
    }
}
