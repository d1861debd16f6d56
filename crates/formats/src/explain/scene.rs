//! What a step shows: the role of each candidate in it, the areas that it names, and its arrows.

use super::account::Instance;
use super::branch::{Branch, excludes};
use super::defaults::closed_slots;
use super::links::LinkReader;
use super::narration::{Manner, Narrator};
use super::words::Words;
use std::collections::{BTreeMap, BTreeSet};
use sudolog_engine::Engine;
use sudolog_language::board::{Board, Contradiction, Label, Mark, Mirror, Place, Slot, State};
use sudolog_language::logic::{Chain, Conclusions, History};

/// What a candidate does in a step. One that has two roles shows the one that is listed later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Pattern,
    /// It is in this one of the scene's parts.
    Named(usize),
    TExtra,
    ZExtra,
    Left,
    Right,
    Placed,
    Eliminated,
    /// It is not a candidate, and would have to be.
    Missing,
    /// It keeps a pattern from holding.
    InTheWay,
    Wrong,
}

#[derive(Clone, Copy)]
pub struct Sign {
    pub role: Role,
    /// How many links must be unfolded for it to show.
    pub link: usize,
}

#[derive(Clone, Copy)]
pub struct Arrow {
    pub from: Label,
    pub to: Label,
    /// Within a slot, from false to true; else from true to false.
    pub is_strong: bool,
    /// As for a sign.
    pub link: usize,
}

/// What a `role` line names.
#[derive(Clone, Default)]
pub struct Part {
    pub name: String,
    pub labels: Vec<Label>,
    pub areas: Vec<Area>,
    /// As for a sign.
    pub link: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Area {
    Unit(Place),
    Slot(Slot),
}

#[derive(Clone, Default)]
pub struct Scene {
    pub signs: BTreeMap<Label, Sign>,
    pub arrows: Vec<Arrow>,
    pub parts: Vec<Part>,
    /// Slots that are shaded as a whole.
    pub slots: BTreeSet<Slot>,
    /// The true labels of a solution, in a counter-example.
    pub solution: Vec<Label>,
    pub sentence: String,
    /// A sentence for each link.
    pub links: Vec<String>,
}

impl Scene {
    pub fn of_conclusions(conclusions: &Conclusions) -> Scene {
        let mut scene = Scene::default();
        for (asserts, label) in conclusions.iter() {
            scene.cast(label, if asserts { Role::Placed } else { Role::Eliminated });
        }
        scene
    }

    /// A chain on its own, which may be partial.
    pub fn of_chain(
        engine: &Engine,
        state: &State,
        mirror: Mirror,
        chain: &Chain,
        history: &History,
    ) -> Scene {
        let narrator =
            Narrator { board: engine.board(), state, conclusions: &Conclusions::default() };
        let mut scene = Scene::default();
        scene.add_branch(&narrator, &LinkReader { engine, mirror, state }.chain(chain, history));
        scene
    }

    /// Marks what makes a state contradict itself.
    pub fn of_contradiction(board: &Board, contradiction: Contradiction) -> Scene {
        let words = Words(board);
        let sentence = words.opening(&words.contradiction(contradiction)) + ".";
        let mut scene = Scene { sentence, ..Scene::default() };
        match contradiction {
            Contradiction::EmptySlot(slot) => {
                let (name, areas) = ("left empty".to_owned(), vec![Area::Slot(slot)]);
                scene.add_part(Part { name, areas, ..Part::default() });
            }
            Contradiction::Clash(a, b) => {
                [a, b].into_iter().for_each(|own| scene.cast(own, Role::Wrong))
            }
            Contradiction::AssertedEliminated(label) | Contradiction::EliminatedValue(label) => {
                scene.cast(label, Role::Wrong)
            }
            Contradiction::BrokenClue(clue) => {
                let areas = board.layout.clues[clue as usize].cells.iter().copied().map(Area::Slot);
                scene.add_part(Part {
                    name: "broken".to_owned(),
                    areas: areas.collect(),
                    ..Part::default()
                });
            }
        }
        scene
    }

    /// Gives a candidate a role, unless it has one that ranks higher.
    pub fn cast(&mut self, label: Label, role: Role) {
        self.cast_at(0, label, role);
    }

    fn cast_at(&mut self, link: usize, label: Label, role: Role) {
        let known = self.signs.entry(label).or_insert(Sign { role, link });
        if role > known.role {
            *known = Sign { role, link };
        }
    }

    /// A part whose name is taken is numbered.
    pub fn add_part(&mut self, mut part: Part) {
        let (stem, is_of_link) = (part.name.clone(), part.link > 0);
        let is_taken = |name: &str| self.parts.iter().any(|other| other.name == name);
        if is_of_link || is_taken(&stem) {
            let mut names =
                (2 - usize::from(is_of_link)..).map(|serial| format!("{stem} {serial}"));
            part.name = names.find(|name| !is_taken(name)).unwrap_or(stem);
        }
        for &label in &part.labels {
            self.cast_at(part.link, label, Role::Named(self.parts.len()));
        }
        self.parts.push(part);
    }

    pub(super) fn add_instance(&mut self, instance: &Instance) {
        let (support, mut parts) = (instance.support(), instance.parts());
        support.present.union(&support.values).for_each(|&label| self.cast(label, Role::Pattern));
        if parts.iter().all(|part| part.areas.is_empty()) {
            let (board, state) = (instance.engine.board(), instance.state);
            let closed = closed_slots(board, state, support);
            // One candidate may have satisfied a test that another would have, yet both belong.
            let members = closed.iter().flat_map(|&slot| board.members(slot));
            for &label in members.filter(|&&own| parts.is_empty() && state.is_open(own)) {
                self.cast(label, Role::Pattern);
            }
            self.slots.extend(closed);
        }
        if let Some(guardians @ [_, ..]) = instance.guardians() {
            let (name, labels) = ("guardian".to_owned(), guardians.to_vec());
            parts.push(Part { name, labels, ..Part::default() });
        }
        parts.into_iter().for_each(|part| self.add_part(part));
    }

    pub(super) fn add_branch(&mut self, narrator: &Narrator, branch: &Branch) {
        let (board, before) = (narrator.board, self.links.len());
        let is_forcing = narrator.manner(branch) != Manner::Pairing;
        let bystanders: Vec<Label> = self.signs.keys().copied().collect();
        self.links.extend(narrator.unfold(branch));
        let (first, last) = ((before + 1).min(self.links.len()), self.links.len());
        branch.supposed.iter().for_each(|&supposed| self.cast_at(first, supposed, Role::Right));
        branch
            .supposed_false
            .iter()
            .for_each(|&supposed| self.cast_at(first, supposed, Role::Left));
        branch.mentioned.iter().for_each(|&label| self.cast(label, Role::Pattern));
        for (position, own) in branch.links.iter().enumerate() {
            let link = before + position + 1;
            own.parts.iter().for_each(|part| self.add_part(Part { link, ..part.clone() }));
            own.inner.iter().for_each(|(inner, _)| self.add_inner(link, inner));
            if is_forcing && let Some(cause) = branch.cause(board, position, &own.left) {
                self.arrows.push(Arrow { from: cause[0], to: own.left[0], is_strong: false, link });
            }
            match (own.left.first(), own.right.first()) {
                (Some(&from), Some(&to)) => {
                    self.arrows.push(Arrow { from, to, is_strong: true, link })
                }
                (_, None) => self.slots.extend(own.slot),
                _ => {}
            }
            for &label in own.labels.iter().filter(|&&own| narrator.state.is(Mark::Candidate, own))
            {
                let role = match (own.left.contains(&label), own.right.contains(&label)) {
                    (true, _) | (_, true) if !is_forcing => Role::Pattern,
                    (_, true) => Role::Right,
                    (true, _) => Role::Left,
                    _ if own.said.is_some() && own.slot.is_none() => Role::Pattern,
                    _ if branch.rules_out(board, 0, label) => Role::ZExtra,
                    _ if branch.rules_out(board, position, label) => Role::TExtra,
                    _ => Role::Pattern,
                };
                self.cast_at(link, label, role);
            }
        }
        if !is_forcing {
            return;
        }
        let mut denials: Vec<(Label, Label)> = Vec::new();
        if let (Some(end), Some(rival)) = (branch.links.last(), narrator.clash(branch)) {
            denials.push((end.right[0], rival[0]));
        }
        for victim in narrator.victims(branch) {
            self.cast_at(last, victim, Role::Left);
            denials.extend(
                branch.cause(board, branch.links.len(), &[victim]).map(|own| (own[0], victim)),
            );
        }
        // A truth that leads to no further link is there for something else that it rules out.
        for &tip in branch.links.iter().filter_map(|link| link.right.first()) {
            let mut starts =
                self.arrows.iter().map(|own| own.from).chain(denials.iter().map(|own| own.0));
            if !starts.any(|start| start == tip) {
                let victim = bystanders.iter().find(|&&own| excludes(board, &[tip], &[own]));
                denials.extend(victim.map(|&victim| (tip, victim)));
            }
        }
        denials.sort_unstable();
        denials.dedup();
        let arrow = |(from, to)| Arrow { from, to, is_strong: false, link: last };
        self.arrows.extend(denials.into_iter().map(arrow));
    }

    /// A pattern within a chain concludes only under the supposition.
    fn add_inner(&mut self, link: usize, inner: &Scene) {
        for (&label, sign) in &inner.signs {
            let role = match sign.role {
                Role::Placed => Role::Right,
                Role::Eliminated => Role::TExtra,
                _ => Role::Pattern,
            };
            self.cast_at(link, label, role);
        }
    }
}
