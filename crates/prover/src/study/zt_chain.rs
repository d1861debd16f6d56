//! Lists and checks zt-whips or zt-braids. Partial ones are found by random walks.

use super::chains::{ChainType, Link, Sample};
use crate::verify::{Names, Verifier};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;
use sudolog_engine::{Engine, Fault, Found, Workspace};
use sudolog_formats::notation::step_text;
use sudolog_language::board::{Board, Contradiction, Label, Mark, Place, Slot, Sort, State};
use sudolog_language::logic::{Conclusions, Fuel};

/// The greatest length of the chains that are listed, whole or partial.
const LONGEST: i64 = 3;
pub const LONGEST_JOINED: u32 = 2 * LONGEST as u32;
const TARGETS: usize = 4;
const WALKS: usize = 12;
const FUEL: u64 = 20_000_000;

pub struct ZtChain<'a> {
    /// Its members are the rule's lengths, from 1.
    pub engine: &'a Engine<'a>,
    /// Runs the rule's theory.
    pub inner: &'a Engine<'a>,
    pub names: &'a Names,
}

impl ZtChain<'_> {
    fn slot_link(&self, slot: Slot, left: Label, right: Option<Label>) -> Link {
        let place = |label| -> Place { self.board().place(Sort::Label, label) };
        Link::Slot(self.board().place(Sort::Slot, slot), place(left), right.map(place))
    }

    fn link(&self, step: &Found, left: Option<Label>, real: &State) -> Link {
        match self.inner.entry(step, left) {
            Some((slot, left)) => {
                self.slot_link(slot, left, step.instance.conclusions.values.first().copied())
            }
            None => Link::Pattern(
                step_text(self.inner, step),
                self.inner.ruled_out(&step.instance.conclusions, real),
            ),
        }
    }

    fn whole(&self, found: &Found, real: &State) -> Option<Sample> {
        let refutation = found.refutation.as_ref()?;
        let Contradiction::EmptySlot(slot) = refutation.end else { return None };
        let steps = refutation
            .steps
            .iter()
            .zip(&refutation.lefts)
            .map(|(step, left)| self.link(step, *left, real));
        let links =
            steps.chain([self.slot_link(slot, (*refutation.lefts.last()?)?, None)]).collect();
        Some(Sample {
            target: refutation.target,
            length: self.inner.length_of(refutation).into(),
            links,
        })
    }

    /// Every beginning of one random walk that the verifier accepts.
    fn walk(
        &self,
        real: &State,
        target: Label,
        random: &mut ChaCha8Rng,
        workspace: &mut Workspace,
    ) -> Result<Vec<Sample>, Fault> {
        let (inner, mut state, mut chains) = (self.inner, real.clone(), Vec::new());
        let mut chain = Sample { target, length: 0, links: Vec::new() };
        let mut last = Conclusions::asserting(target);
        while chain.length < LONGEST && inner.apply(&mut state, &last).is_ok() {
            let fits = |&member: &usize| i64::from(inner.size_of(member)) <= LONGEST - chain.length;
            let mut steps = Vec::new();
            for member in (0..inner.selection.members.len()).take_while(fits) {
                steps.extend(inner.all(member, &state, &Fuel::new(FUEL), workspace)?);
            }
            let recent = inner.ruled_out(&last, real);
            let longer = |step: &Found| {
                let gone = inner
                    .lone_slot(step, &state)
                    .into_iter()
                    .flat_map(|slot| self.board().members(slot))
                    .copied();
                let left = gone
                    .filter(|&label| {
                        real.is(Mark::Candidate, label) && !state.is(Mark::Candidate, label)
                    })
                    .max_by_key(|label| recent.contains(label));
                let links = [&chain.links[..], &[self.link(step, left, real)]].concat();
                let longer = Sample {
                    target,
                    length: chain.length + i64::from(inner.size_of(step.member)),
                    links,
                };
                self.check(real, &longer, true)
                    .is_ok()
                    .then(|| (longer, step.instance.conclusions.clone()))
            };
            let Some(next) = steps.sample(random, WALKS).find_map(longer) else { break };
            (chain, last) = next;
            chains.push(chain.clone());
        }
        Ok(chains)
    }
}

impl ChainType for ZtChain<'_> {
    fn engine(&self) -> &Engine<'_> {
        self.engine
    }

    fn board(&self) -> &Board {
        self.engine.board()
    }

    fn why_non_anticipative(&self) -> &'static str {
        "but only between steps, since an inner pattern is recognised as a whole"
    }

    fn list(&self, state: &State, partial: bool, seed: u64) -> Result<Vec<Sample>, Fault> {
        let (mut samples, mut workspace, mut random) =
            (Vec::new(), Workspace::default(), ChaCha8Rng::seed_from_u64(seed));
        if !partial {
            let found = self.engine.all(
                LONGEST as usize - 1,
                state,
                &Fuel::new(FUEL / 100),
                &mut workspace,
            )?;
            return Ok(found.iter().filter_map(|found| self.whole(found, state)).collect());
        }
        for target in state.open().iter().sample(&mut random, TARGETS) {
            for _ in 0..WALKS {
                samples.extend(self.walk(state, target, &mut random, &mut workspace)?);
            }
        }
        Ok(samples)
    }

    fn check(&self, state: &State, chain: &Sample, partial: bool) -> Result<(), String> {
        let (member, fuel) = (self.engine.member(chain.length as usize - 1), Fuel::new(FUEL));
        Verifier::new(self.names, self.engine, false, &fuel).is_chain(
            member,
            &chain.text(self.board()),
            chain.target,
            partial,
            state,
        )
    }

    fn has_chain(&self, state: &State, target: Label, length: i64) -> bool {
        self.engine.eliminates(0..length as usize, target, state, &Fuel::new(FUEL))
    }
}
