//! Looks for an invented rule in the library.
//!
//! The library's rules that draw the example's conclusion are tried on sample states. Those that
//! come nearest to the invention there are put to the prover, in both directions.

use super::Relation;
use super::file::Draft;
use super::trial::Trial;
use crate::api::load::{Settings, engines};
use crate::{Error, Rules};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use sudolog_engine::{Engine, Workspace};
use sudolog_language::board::{Label, State};
use sudolog_language::logic::{Entry, Fuel, Listed, Member, Program};
use sudolog_prover::prove::{Flattened, Inclusion};

const SAMPLE_PUZZLES: u64 = 60;
const MAX_SAMPLE_STATES: usize = 12;
/// A theory with more members names no technique.
const MAX_MEMBERS: usize = 9;
/// How many rivals are put to the prover: first of those that differ least, then of the others.
const NEAREST: usize = 5;
const WIDEST: usize = 2;
/// A question that is not settled takes the whole budget, so few of those are asked.
const MAX_UNDECIDED: usize = 2;
const HIGHEST_LEVEL: u32 = 8;
/// In turns, for one member in one state.
const MATCHING: u64 = 2_000_000;
const MATCHING_A_LEMMA: u64 = 200_000_000;
/// In conflicts.
const PROVING: u64 = 150_000;

/// Each as the position of a sample state, and a conclusion there.
type Drawn = BTreeSet<(usize, (bool, Label))>;

struct Rival {
    name: String,
    members: Vec<Member>,
    /// Whether, in the sample, it draws all that the invention does; and nothing else.
    covers: bool,
    is_covered: bool,
    /// Whether it has a flat form, and a name that says which members are meant.
    is_plain: bool,
}

/// The rules must know the whole library.
pub fn nearest(trial: &Trial, draft: &Draft) -> Result<Option<(String, Relation)>, Error> {
    let rules = &trial.rules;
    let overlapping = match draft.wording.has_lemma() {
        true => same_lemma(rules, &library(rules, crate::MAX_LEVEL, true)?, draft),
        false => match proved_relation(trial, draft)? {
            Ok(known) => return Ok(Some(known)),
            Err(nearest) => nearest,
        },
    };
    let name = match overlapping {
        None => same_conclusion(rules, &library(rules, HIGHEST_LEVEL, false)?, draft),
        name => name,
    };
    Ok(name.map(|name| (name, Relation::Overlaps)))
}

/// The library's lemmas, or its rules that have formulas, up to a level.
fn library(rules: &Rules, level: u32, wants_lemmas: bool) -> Result<Engine<'_>, Error> {
    let settings = Settings { max_level: Some(level), ..Settings::untuned() };
    let all = [Entry::whole(rules.checker().library_name("all"))];
    let mut selection = rules.select(&rules.example, &all, &settings)?;
    selection.members.retain(|member| {
        let body = &rules.program()[member.rule].body;
        body.scheme.is_none() && body.is_lemma() == wants_lemmas
    });
    Ok(engines::build(rules.checker(), &rules.example, selection, &settings))
}

/// If none is proved: the rival that came nearest.
fn proved_relation(
    trial: &Trial,
    draft: &Draft,
) -> Result<Result<(String, Relation), Option<String>>, Error> {
    let (own, level) = (trial.engine()?, draft.wording.level as u32 + 1);
    let rivals = rivals(&trial.rules, &own, &library(&trial.rules, level, false)?, draft, level);
    let (mut rules, mut undecided) = (trial.rules.clone(), 0);
    let invented = Flattened::add(rules.checker_mut(), &own.selection.members);
    let provable = rivals.iter().filter(|own| own.is_plain && !trial.rules.form.takes_clues);
    let widest = Vec::from_iter(provable.clone().skip(NEAREST).filter(|own| own.covers));
    for Rival { name, members, covers, is_covered, .. } in
        provable.take(NEAREST).chain(widest.into_iter().rev().take(WIDEST))
    {
        let other = Flattened::add(rules.checker_mut(), members);
        let mut includes = |wide, narrow| {
            let answer = (undecided < MAX_UNDECIDED)
                .then(|| rules.ask_prover(PROVING, |prover| prover.includes(wide, narrow, &[])));
            undecided += usize::from(matches!(answer, Some(Ok(Inclusion::Unknown(_)))));
            matches!(answer, Some(Ok(Inclusion::Proved { .. })))
        };
        let relation = match (
            *covers && includes(&other, &invented),
            *is_covered && includes(&invented, &other),
        ) {
            (true, true) => Relation::Equals,
            (true, false) => Relation::FallsUnder,
            (false, true) => Relation::Extends,
            (false, false) => continue,
        };
        return Ok(Ok((name.clone(), relation)));
    }
    Ok(Err(rivals.into_iter().next().map(|own| own.name)))
}

/// The simplest chain of the library that draws the example's conclusion.
fn same_conclusion(
    rules: &Rules,
    library: &Engine,
    Draft { state, wording, .. }: &Draft,
) -> Option<String> {
    let (workspace, members) = (&mut Workspace::default(), &library.selection.members);
    let same = (0..members.len()).find(|&member| {
        let (body, fuel) = (
            &library.program[members[member].rule].body,
            &Fuel::watched(MATCHING, rules.settings.watch()),
        );
        let is_chain = body.calls_chains() && !body.has_grounds;
        is_chain
            && matches!(
                library.concluding(member, Some(wording.conclusion), state, fuel, workspace),
                Ok(Some(_))
            )
    });
    same.map(|member| library.program.member_name(&members[member]))
}

/// A lemma of the library that has the same guardians in the example.
fn same_lemma(
    rules: &Rules,
    library: &Engine,
    Draft { state, wording, .. }: &Draft,
) -> Option<String> {
    let has_them = |&member: &usize| {
        let (body, fuel) = (
            &library.program[library.member(member).rule].body,
            Fuel::watched(MATCHING_A_LEMMA, rules.settings.watch()),
        );
        let all =
            library.matches_among(member..member + 1, state, &fuel, &mut Workspace::default());
        all.is_ok_and(|all| {
            all.found
                .iter()
                .any(|own| body.guardians(&own.instance.binding) == Some(&wording.guardians))
        })
    };
    let same = (0..library.selection.members.len()).find(has_them)?;
    Some(library.program.member_name(library.member(same)))
}

/// The library's rules and small theories that draw the example's conclusion, the nearest first.
fn rivals(rules: &Rules, own: &Engine, library: &Engine, draft: &Draft, level: u32) -> Vec<Rival> {
    let drawn = |engine: &Engine, member: usize, states: &[State]| -> Drawn {
        let workspace = &mut Workspace::default();
        let in_state = |(at, state): (usize, &State)| {
            let all = engine.conclusions(
                member,
                state,
                &Fuel::watched(MATCHING, rules.settings.watch()),
                workspace,
            );
            Vec::from_iter(
                all.unwrap_or_default().iter().flat_map(|own| own.iter()).map(|own| (at, own)),
            )
        };
        states.iter().enumerate().flat_map(in_state).collect()
    };
    let by_invention = |states: &[State]| {
        Drawn::from_iter(
            (0..own.selection.members.len()).flat_map(|member| drawn(own, member, states)),
        )
    };
    let fires = |state: &State| !by_invention(std::slice::from_ref(state)).is_empty();
    let states = Vec::from_iter(
        [draft.state.clone()]
            .into_iter()
            .chain(
                rules
                    .stuck_states(&rules.solving_theory(), level - 2, SAMPLE_PUZZLES)
                    .filter(fires),
            )
            .take(MAX_SAMPLE_STATES),
    );
    let (invented, program, all) =
        (by_invention(&states), rules.program(), &library.selection.members);
    let concludes = |&member: &usize| {
        drawn(library, member, &states[..1]).contains(&(0, draft.wording.conclusion))
    };
    let concluding = BTreeSet::from_iter((0..all.len()).filter(concludes));
    let known = RefCell::new(BTreeMap::new());
    let rank = |listed: Listed| {
        let members = program.select(&[Entry::whole(listed)], level, false).ok()?.members;
        let position = |member: &Member| all.iter().position(|own| program.is_same(own, member));
        let mut positions: Vec<usize> = members.iter().map(position).collect::<Option<_>>()?;
        // Of a rule with indices, the members up to the first that serves.
        let first = positions.iter().position(|own| concluding.contains(own))?;
        if matches!(listed, Listed::Rule(_)) {
            positions.retain(|&own| all[own].level <= members[first].level.max(level - 1));
        }
        let mut theirs = Drawn::new();
        for &member in Some(&positions).filter(|own| own.len() <= MAX_MEMBERS)? {
            theirs.extend(
                &*known
                    .borrow_mut()
                    .entry(member)
                    .or_insert_with(|| drawn(library, member, &states)),
            );
        }
        let (missed, more) =
            (invented.difference(&theirs).count(), theirs.difference(&invented).count());
        let has_indices =
            members.iter().any(|own| program[own.rule].fixed.is_empty() && !own.indices.is_empty());
        let members = Vec::from_iter(positions.iter().map(|&own| all[own].clone()));
        let is_plain = members.iter().all(|own| {
            !program[own.rule].body.has_grounds && (own.indices.len() < 2 || !has_indices)
        });
        let key = (
            !is_plain,
            missed > 0 && more > 0,
            missed + more,
            members.last()?.level,
            has_indices,
            usize::MAX - members.len(),
        );
        Some((
            key,
            Rival {
                name: name(program, listed, &members, has_indices),
                members,
                covers: missed == 0,
                is_plain,
                is_covered: more == 0,
            },
        ))
    };
    let is_in_library =
        |listed: &Listed| rules.checker().is_library_file(program.listed_name(*listed).span.file);
    let mut ranked = Vec::from_iter(
        rules.checker().visible().into_iter().filter(is_in_library).filter_map(rank),
    );
    ranked.sort_by_key(|own| own.0);
    ranked.into_iter().map(|own| own.1).collect()
}

fn name(program: &Program, listed: Listed, members: &[Member], has_indices: bool) -> String {
    let name = &program.listed_name(listed).text;
    match members.iter().filter_map(|own| own.indices.first()).max() {
        Some(_) if has_indices && members.len() == 1 => program.member_name(&members[0]),
        Some(last) if has_indices => format!("{name}[..{last}]"),
        _ => name.clone(),
    }
}

impl Draft {
    /// False if it is not proved.
    pub fn prove(&mut self, trial: &Trial) -> Result<bool, Error> {
        self.find.scope = trial.proof()?.unwrap_or_default();
        Ok(!self.find.scope.is_empty())
    }

    pub fn look_up(&mut self, trial: &Trial) -> Result<(), Error> {
        (self.find.known, self.find.relation) = nearest(trial, self)?.unzip();
        Ok(())
    }
}
