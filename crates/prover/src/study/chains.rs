//! Tries Berthier's properties of a chain type. Chains are taken from sample states, turned round
//! or put together, written out, and handed to the verifier.
//!
//! | Property | What must be a chain of the same type, for the same target |
//! |---|---|
//! | reversible | a whole chain read backwards, with left and right exchanged in each link |
//! | left-extendable | a partial chain, with a link in front whose slot has two candidates |
//! | composable | two partial chains with nothing in common, of which the second can follow the first |
//!
//! A failure is *weak* if the target has a whole chain anyway: a shorter one than was reversed, or
//! one no longer than the two that were joined. The fourth property, non-anticipative, holds by the
//! way chains are defined.

use super::samples::rich_in_chains;
use super::{Answer, Example, Property, jobs};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;
use std::sync::Arc;
use sudolog_engine::{Engine, Fault, Workspace};
use sudolog_formats::notation::conclusion;
use sudolog_language::board::{Board, Label, Mark, Place, Relation, Sort, State};
use sudolog_language::logic::Watch;

/// How often each property is tried in one state.
const TRIES: usize = 30;
/// How many chains and links of one state are considered for going in front of another.
const MAX_FRONTS: usize = 20_000;

#[derive(Clone, PartialEq)]
pub enum Link {
    /// `slot{left right}`, where the right is a label or a group, or a dot.
    Slot(Place, Place, Option<Place>),
    /// A whole pattern as it is written, and the labels that it rules out.
    Pattern(String, Vec<Label>),
}

#[derive(Clone)]
pub struct Sample {
    pub target: Label,
    pub length: i64,
    pub links: Vec<Link>,
}

/// What the experiments need of a chain type.
pub trait ChainType: Sync {
    fn engine(&self) -> &Engine<'_>;
    /// The board whose links count.
    fn board(&self) -> &Board;
    fn why_non_anticipative(&self) -> &'static str;
    /// Some short chains of a state.
    fn list(&self, state: &State, partial: bool, seed: u64) -> Result<Vec<Sample>, Fault>;
    /// Says why the links are not such a chain, if they are not.
    fn check(&self, state: &State, chain: &Sample, partial: bool) -> Result<(), String>;
    /// Whether the target has a whole chain of at most this length.
    fn has_chain(&self, state: &State, target: Label, length: i64) -> bool;
}

impl Sample {
    pub fn text(&self, board: &Board) -> String {
        let text = |link: &Link| match link {
            Link::Pattern(text, _) => format!("({text})"),
            Link::Slot(slot, left, right) => {
                format!(
                    "{}{{{} {}}}",
                    board.spell(*slot),
                    board.spell(left.within(*slot)),
                    right.map_or(".".to_owned(), |right| board.spell(right.within(*slot)))
                )
            }
        };
        self.links.iter().map(text).collect::<Vec<_>>().join(" - ")
    }

    /// Whether the two have a slot or a linking candidate in common.
    fn meets(&self, other: &Sample) -> bool {
        let parts = |link: &Link| match link {
            Link::Slot(slot, left, right) => [Some(*slot), Some(*left), *right],
            Link::Pattern(..) => [None; 3],
        };
        let theirs: Vec<Place> = other.links.iter().flat_map(parts).flatten().collect();
        self.links.iter().any(|link| {
            other.links.contains(link)
                || parts(link).iter().flatten().any(|part| theirs.contains(part))
        })
    }
}

/// How one property fared.
#[derive(Default)]
struct Evidence {
    tries: usize,
    failures: usize,
    /// The shortest failure that is not weak, and the shortest that is.
    outright: Option<Failure>,
    weak: Option<Failure>,
}

struct Failure {
    length: i64,
    example: Example,
}

impl Evidence {
    fn and(self, other: Evidence) -> Evidence {
        let shorter =
            |a: Option<Failure>, b| a.into_iter().chain(b).min_by_key(|failure| failure.length);
        Evidence {
            tries: self.tries + other.tries,
            failures: self.failures + other.failures,
            outright: shorter(self.outright, other.outright),
            weak: shorter(self.weak, other.weak),
        }
    }

    fn answer(self) -> Answer {
        let Evidence { tries, failures, .. } = self;
        match (self.outright, self.weak) {
            (Some(Failure { example, .. }), _) => Answer::Counterexample(example),
            (None, Some(Failure { example, .. })) => Answer::Weakly { tries, failures, example },
            (None, None) => Answer::NoCounterexample { tries },
        }
    }
}

/// Tries the properties in each of the states, and in twice as many random states that are rich in
/// chains. `threads` lends the cores.
pub fn chain_properties(
    chains: &dyn ChainType,
    states: &[State],
    seed: u64,
    threads: Option<&Arc<dyn Watch>>,
) -> Result<Vec<Property>, Fault> {
    let experiment = |index: usize, _: &mut Workspace| {
        let seed = seed ^ (index as u64) << 32;
        let state =
            states.get(index).cloned().unwrap_or_else(|| rich_in_chains(chains.engine(), seed));
        Experiment { chains, state: &state, random: ChaCha8Rng::seed_from_u64(seed) }.run(seed)
    };
    let mut total = Results::default();
    for results in jobs::until(threads, 3 * states.len().max(1), experiment, Result::is_err) {
        let Results { reversible, extendable, composable } = results?;
        total.reversible = total.reversible.and(reversible);
        total.extendable = total.extendable.and(extendable);
        total.composable = total.composable.and(composable);
    }
    Ok(Property::of_chains([
        total.reversible.answer(),
        Answer::ByConstruction(chains.why_non_anticipative()),
        total.extendable.answer(),
        total.composable.answer(),
    ]))
}

/// The evidence for each of the properties that are tried.
#[derive(Default)]
struct Results {
    reversible: Evidence,
    extendable: Evidence,
    composable: Evidence,
}

impl Property {
    pub fn of_chains(answers: [Answer; 4]) -> Vec<Property> {
        let names = ["reversible", "non-anticipative", "left-extendable", "composable"];
        names.into_iter().zip(answers).map(|(name, answer)| Property { name, answer }).collect()
    }
}

struct Experiment<'a> {
    chains: &'a dyn ChainType,
    state: &'a State,
    random: ChaCha8Rng,
}

impl Experiment<'_> {
    fn run(mut self, seed: u64) -> Result<Results, Fault> {
        let whole = self.chains.list(self.state, false, seed)?;
        let turned = whole
            .sample(&mut self.random, TRIES)
            .map(|chain| self.reverse(chain))
            .fold(Evidence::default(), Evidence::and);
        let mut partial = self.chains.list(self.state, true, seed)?;
        partial.shuffle(&mut self.random);
        if seed.count_ones().is_multiple_of(2) {
            // Chains with extra candidates are rarer, and more likely to fail.
            partial.sort_by_cached_key(|chain| {
                !chain.links.iter().any(|link| {
                    matches!(
                        link,
                        Link::Slot(slot, ..)
                            if self.candidates(*slot).count() > 2
                    )
                })
            });
        }
        let steps =
            partial.iter().flat_map(|chain| chain.links.iter().map(|link| (chain.target, link)));
        let mut firsts: Vec<Sample> = Vec::new();
        for (target, link) in
            steps.filter(|(target, link)| self.can_go_in_front(*target, link)).take(MAX_FRONTS)
        {
            if !firsts.iter().any(|known| known.target == target && known.links[0] == *link) {
                firsts.push(Sample { target, length: 1, links: vec![link.clone()] });
            }
        }
        Ok(Results {
            reversible: turned,
            extendable: self.join_some(&firsts, &partial),
            composable: self.join_some(&partial, &partial),
        })
    }

    fn labels(&self, sort: Sort, place: Place) -> &[Label] {
        let board = self.chains.engine().board();
        let members =
            board.lefts(if sort == Sort::Slot { Relation::InSlot } else { Relation::InGroup });
        board.element_at(sort, place).map_or(&[], |element| members.row(element))
    }

    fn candidates(&self, slot: Place) -> impl Iterator<Item = Place> {
        let labels = self
            .labels(Sort::Slot, slot)
            .iter()
            .filter(|&&label| self.state.is(Mark::Candidate, label));
        labels.map(|&label| self.chains.board().place(Sort::Label, label))
    }

    fn are_linked(&self, labels: &[Label], others: &[Label]) -> bool {
        let links = self.chains.board().rights(Relation::Linked);
        labels.iter().all(|&label| others.iter().all(|&other| links.contains(label, other)))
    }

    fn can_go_in_front(&self, target: Label, link: &Link) -> bool {
        let Link::Slot(slot, left, _) = link else { return false };
        self.are_linked(self.labels(Sort::Group, *left), &[target])
            && self.candidates(*slot).count() == 2
    }

    fn reverse(&self, chain: &Sample) -> Evidence {
        let backwards = |dot: Option<Place>| {
            let turn = |link: &Link| match *link {
                Link::Slot(slot, left, right) => Some(Link::Slot(slot, right.or(dot)?, Some(left))),
                Link::Pattern(..) => None,
            };
            Some(Sample {
                links: chain.links.iter().rev().map(turn).collect::<Option<_>>()?,
                ..*chain
            })
        };
        let dots = match chain.links.last() {
            Some(&Link::Slot(slot, left, None)) => {
                self.candidates(slot).filter(|&other| other != left).map(Some).collect()
            }
            _ => vec![None],
        };
        let mut failure = "but one of its links has no left and right to exchange.".to_owned();
        for turned in dots.into_iter().filter_map(backwards) {
            match self.chains.check(self.state, &turned, false) {
                Ok(()) => return Evidence { tries: 1, ..Evidence::default() },
                Err(reason) => {
                    failure = format!(
                        "but backwards, as {}, it is none: {reason}",
                        turned.text(self.chains.board())
                    )
                }
            }
        }
        self.failed(
            chain,
            chain.length - 1,
            vec![
                format!(
                    "{} is a chain for {},",
                    chain.text(self.chains.board()),
                    self.claim(chain)
                ),
                failure,
            ],
        )
    }

    fn join_some(&mut self, fronts: &[Sample], backs: &[Sample]) -> Evidence {
        let mut entered: BTreeMap<Label, Vec<(&[Label], &Sample)>> = BTreeMap::new();
        for back in backs {
            if let Some(Link::Slot(_, left, _)) = back.links.first() {
                entered
                    .entry(back.target)
                    .or_default()
                    .push((self.labels(Sort::Group, *left), back));
            }
        }
        let mut pairs = Vec::new();
        for front in fronts.iter().take(MAX_FRONTS) {
            let follows = |left: &[Label]| match front.links.last() {
                Some(Link::Slot(_, _, Some(right))) => {
                    self.are_linked(left, self.labels(Sort::Group, *right))
                }
                Some(Link::Pattern(_, ruled_out)) => {
                    left.iter().all(|label| ruled_out.contains(label))
                }
                _ => false,
            };
            let fitting = entered
                .get(&front.target)
                .into_iter()
                .flatten()
                .take(TRIES * 8)
                .filter(|(left, back)| follows(left) && !front.meets(back));
            pairs.extend(fitting.take(2).map(|(_, back)| (front, *back)));
            if pairs.len() >= TRIES {
                break;
            }
        }
        pairs
            .into_iter()
            .map(|(front, back)| self.join(front, back))
            .fold(Evidence::default(), Evidence::and)
    }

    fn join(&self, front: &Sample, back: &Sample) -> Evidence {
        let both = Sample {
            target: front.target,
            length: front.length + back.length,
            links: [&front.links[..], &back.links].concat(),
        };
        let Err(reason) = self.chains.check(self.state, &both, true) else {
            return Evidence { tries: 1, ..Evidence::default() };
        };
        let explanation = vec![
            format!(
                "{} is a partial chain for {},",
                back.text(self.chains.board()),
                self.claim(back)
            ),
            format!("but with {} in front it is none: {reason}", front.text(self.chains.board())),
        ];
        self.failed(&both, both.length, explanation)
    }

    fn claim(&self, chain: &Sample) -> String {
        conclusion(self.chains.engine().board(), false, chain.target)
    }

    /// The failure is weak if the target has a whole chain of at most the length `weak_up_to`.
    fn failed(&self, chain: &Sample, weak_up_to: i64, explanation: Vec<String>) -> Evidence {
        let example = Example { explanation, state: self.state.clone(), paths: Vec::new() };
        let failure = Some(Failure { length: chain.length, example });
        let (outright, weak) = if self.chains.has_chain(self.state, chain.target, weak_up_to) {
            (None, failure)
        } else {
            (failure, None)
        };
        Evidence { tries: 1, failures: 1, outright, weak }
    }
}
