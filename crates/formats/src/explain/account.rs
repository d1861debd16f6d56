//! Fills in the `role` and `says` lines of a definition, for one instance.

use super::defaults;
use super::scene::{Area, Part};
use super::words::{self, Words};
use std::cell::OnceCell;
use sudolog_engine::Engine;
use sudolog_language::board::{
    Board, Element, Function, Label, Mark, Mirror, Place, Relation, Sort, State,
};
use sudolog_language::logic::{
    self, Account, Collection, Count, Fuel, Ground, Member, Phrase, Rule, Sentence, Things, Value,
};
use sudolog_language::reference::{Reference, Scope, Support};

/// For the support of one instance, or for the lines of one definition.
const FUEL: u64 = 20_000_000;
/// A line with `for` is said no more often than this.
const MAX_REPEATS: usize = 30;

/// An instance of a rule or a lemma.
pub struct Instance<'a> {
    pub engine: &'a Engine<'a>,
    pub state: &'a State,
    pub rule: &'a Rule,
    pub member: Member,
    instance: logic::Instance,
    /// Those of the whole step.
    grounds: &'a [Ground],
    support: OnceCell<Support>,
}

impl<'a> Instance<'a> {
    pub fn new(
        engine: &'a Engine<'a>,
        state: &'a State,
        member: &Member,
        mut instance: logic::Instance,
        grounds: &'a [Ground],
    ) -> Self {
        let rule = &engine.program[member.rule];
        instance.binding.resize(rule.body.variables.len(), Value::Nothing);
        for (value, &index) in instance.binding.iter_mut().zip(&member.indices) {
            *value = Value::Index(index);
        }
        Instance {
            engine,
            state,
            rule,
            member: member.clone(),
            instance,
            grounds,
            support: OnceCell::new(),
        }
    }

    pub fn binding(&self) -> &[Value] {
        &self.instance.binding
    }

    pub fn guardians(&self) -> Option<&[Label]> {
        self.rule.body.guardians(self.binding())
    }

    /// What the condition read, without the candidates that the step eliminates.
    pub fn support(&self) -> &Support {
        self.support.get_or_init(|| {
            let (Rule { body, mirror, .. }, fuel) = (self.rule, &Fuel::new(FUEL));
            let reference = self.engine.guided_reference(*mirror, self.state, fuel);
            let cited: Vec<&Ground> = self.grounds.iter().collect();
            let mut support = reference.citing(&cited).support_of(body, &self.instance);
            support.present.retain(|own| !self.instance.conclusions.eliminations.contains(own));
            // A chain is its own pattern. What is read elsewhere only narrows the search for it.
            if body.calls_chains() {
                support.present.retain(|&own| self.is_in_header(own));
                support.absent.retain(|&own| self.is_in_header(own));
            }
            support
        })
    }

    /// Whether a variable holds the label, or a cell or a slot that has it.
    fn is_in_header(&self, label: Label) -> bool {
        let board = self.engine.mirrored(self.rule.mirror);
        self.rule.body.variables.iter().zip(self.binding()).any(|(variable, value)| {
            match value.elements(variable.ty) {
                Some((Sort::Label, labels)) => labels.contains(&label),
                Some((Sort::Cell, cells)) => {
                    cells.contains(&board.apply(Function::CellOf, label, 0))
                }
                Some((Sort::Slot, slots)) => {
                    board.slots_of(label).iter().any(|own| slots.contains(own))
                }
                _ => false,
            }
        })
    }

    /// `None` if the rule has no sentence, or none that applies.
    pub fn said(&self) -> Option<String> {
        self.fill(self.rule.accounts.of_sentences.as_deref()?, |own| own.sentences())
    }

    pub fn parts(&self) -> Vec<Part> {
        let account = self.rule.accounts.of_roles.as_deref();
        let parts = |account| self.fill(account, |own| own.parts(self.support()));
        account.map(parts).unwrap_or_default()
    }

    /// What follows, in the words after "so".
    pub fn result(&self) -> String {
        let words = Words(self.engine.board());
        match self.guardians() {
            Some([]) => "there is no solution".to_owned(),
            Some(only @ [_]) => format!("the one guardian is true: {}", words.one_of(only, "is")),
            Some(all) => format!("one of the guardians is true: {}", words.one_of(all, "is")),
            None => words.conclusions(&self.instance.conclusions),
        }
    }

    /// For a lemma, which has no chain to tell.
    pub fn sentence(&self) -> String {
        words::concluding(&self.said().unwrap_or_else(|| defaults::reason(self)), &self.result())
    }

    fn fill<T>(&self, account: &Account, read: impl FnOnce(Filler) -> T) -> T {
        let mirror = self.rule.mirror.since(account.mirror);
        let (theirs, ours) = (self.engine.mirrored(self.rule.mirror), self.engine.mirrored(mirror));
        let mut scope = Scope::new(&account.variables, self.binding().to_vec(), None);
        // Lines that were written for a mirror image see each variable as another sort.
        let variables = self.rule.body.variables.iter().zip(&account.variables);
        for (value, (old, new)) in scope.values.iter_mut().zip(variables) {
            let (Some((from, elements)), Some((to, _))) =
                (value.elements(old.ty), value.elements(new.ty))
            else {
                continue;
            };
            if account.mirror != Mirror::NONE {
                let moved = |&own: &Element| ours.element_at(to, theirs.place(from, own));
                let mut moved: Vec<Element> = elements.iter().filter_map(moved).collect();
                moved.sort_unstable();
                *value = match value {
                    Value::Set(_) => Value::Set(moved),
                    _ => moved.pop().map_or(Value::Nothing, Value::Element),
                };
            }
        }
        let mut concluded = Vec::from_iter(self.instance.conclusions.iter().map(|(_, own)| own));
        concluded.sort_unstable();
        scope.values[account.concluded.0] = Value::Set(concluded);
        if let Some(pattern) = account.pattern {
            scope.values[pattern.0] = Value::Set(self.support().present.iter().copied().collect());
        }
        fill(self.engine, self.state, mirror, account, scope, read)
    }
}

/// The scope has the values of the definition's own variables.
pub fn fill<T>(
    engine: &Engine,
    state: &State,
    mirror: Mirror,
    account: &Account,
    mut scope: Scope,
    read: impl FnOnce(Filler) -> T,
) -> T {
    let fuel = &Fuel::new(FUEL);
    let reference = &engine.guided_reference(mirror, state, fuel);
    scope.values.resize(account.variables.len(), Value::Nothing);
    for (variable, members) in &account.sets {
        scope.values[variable.0] = Value::Set(reference.members(members, &scope));
    }
    read(Filler { board: engine.board(), reference, account, scope: &scope })
}

fn is_amount(count: &Count) -> bool {
    let is_order = |own: &Relation| matches!(*own, Relation::LowerNumber | Relation::LowerInteger);
    match count {
        Count::Size(set) => {
            let mut pending = vec![&set.whole];
            std::iter::from_fn(|| pending.pop().inspect(|next| pending.extend(next.children())))
                .any(|formula| formula.reads().relations.iter().any(is_order))
        }
        Count::Operation(_, a, b) => is_amount(a) || is_amount(b),
        _ => false,
    }
}

pub struct Filler<'f> {
    /// The real one.
    board: &'f Board,
    reference: &'f Reference<'f>,
    account: &'f Account,
    scope: &'f Scope<'f>,
}

impl Filler<'_> {
    pub fn sentences(&self) -> Option<String> {
        let mut said: Vec<String> = Vec::new();
        for Sentence { binders, condition, phrases } in &self.account.sentences {
            let (conjuncts, start) = (condition.iter().flat_map(|own| own.conjuncts()), said.len());
            let (conjuncts, scope) = (Vec::from_iter(conjuncts), &mut self.scope.clone());
            self.reference.for_each_binding(binders, &conjuncts, scope, &mut |scope| {
                let sentence = self.sentence(phrases, scope).filter(|own| !said.contains(own));
                said.extend(sentence);
                said.len() < start + MAX_REPEATS
            });
        }
        let last = said.pop()?;
        let stop =
            |own: &String| if own.ends_with(['.', '!', '?', ':', ';', ',']) { "" } else { "." };
        Some(said.iter().map(|own| format!("{own}{} ", stop(own))).chain([last]).collect())
    }

    /// `None` if a term has no value, as a block has none in a Latin square.
    fn sentence(&self, phrases: &[Phrase], scope: &mut Scope) -> Option<String> {
        let (words, mut text) = (Words(self.board), String::new());
        for phrase in phrases {
            let filling = match phrase {
                Phrase::Text(own) => {
                    text += &words::mirrored(own, self.reference.board.mirror);
                    continue;
                }
                // Beside the numbers of cells, a sum is written in figures.
                Phrase::Integer(count) if is_amount(count) => {
                    self.reference.number(count, scope).to_string()
                }
                Phrase::Integer(count) => words::numeral(self.reference.number(count, scope)),
                Phrase::Things { things, .. }
                    if let [only @ Things { sort: Sort::Integer, .. }] = &things[..] =>
                {
                    self.reference.board.spell(*self.places(only, scope).first()?)
                }
                Phrase::Things { things, is_either } => {
                    let is_term = |own: &&Things| matches!(own.members, Collection::List(_));
                    if things.iter().filter(is_term).any(|own| self.places(own, scope).is_empty()) {
                        return None;
                    }
                    let mut places =
                        Vec::from_iter(things.iter().flat_map(|own| self.places(own, scope)));
                    places.sort_by_key(|own| {
                        (own.block, own.row == 0, own.row, own.column, own.number)
                    });
                    let were_numbers = things.iter().all(|own| own.sort == Sort::Number);
                    let are_numbers = places.iter().all(|own| {
                        own.number != 0 && Place { number: 0, ..*own } == Place::default()
                    });
                    let count = places.len();
                    let filling = words.things(places, if *is_either { "or" } else { "and" });
                    match (were_numbers, are_numbers) {
                        _ if count == 0 => filling,
                        (true, false) => words::without_article(&mut text, filling),
                        (false, true) => words::as_numbers(&text, filling, count > 1 && !is_either),
                        _ => filling,
                    }
                }
            };
            words::fit_article(&mut text, &filling);
            // A clause's sentence goes on from "If …, then".
            let opens = match text.trim_end() {
                "" => scope.earlier.is_none(),
                before => before.ends_with(['.', '!', '?']),
            };
            text += &if opens { words.opening(&filling) } else { filling };
        }
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Lines of one name make one part. A cell or a slot gives its role to all its candidates,
    /// unless the condition only asked for some of them.
    pub fn parts(&self, Support { present: read, absent, .. }: &Support) -> Vec<Part> {
        let (state, mut parts) = (self.reference.state, Vec::<Part>::new());
        for role in &self.account.roles {
            let name = words::mirrored(&role.name, self.reference.board.mirror);
            if parts.iter().all(|part| part.name != name) {
                parts.push(Part { name: name.clone(), ..Part::default() });
            }
            let Some(part) = parts.iter_mut().find(|part| part.name == name) else { continue };
            for place in self.places(&role.holders, self.scope) {
                if let Some(label) = self.board.element_at(Sort::Label, place) {
                    part.labels.push(label);
                } else if let Some(slot) = self.board.element_at(Sort::Slot, place) {
                    let members = self.board.members(slot);
                    let is_whole = members.iter().any(|own| absent.contains(own))
                        || !members.iter().any(|own| read.contains(own));
                    part.labels.extend(members.iter().filter(|own| is_whole || read.contains(own)));
                    part.areas.push(Area::Slot(slot));
                } else if let Some(clue) = self.board.element_at(Sort::Clue, place) {
                    // The slot of a cell has the cell's number.
                    for &cell in &self.board.layout.clues[clue as usize].cells {
                        part.labels.extend(self.board.members(cell));
                        part.areas.push(Area::Slot(cell));
                    }
                } else if place.number == 0 {
                    part.areas.push(Area::Unit(place));
                } else {
                    // A mirror has turned a row or a column into a number.
                    let number = |&own: &Label| self.board.place(Sort::Label, own).number;
                    part.labels.extend(read.iter().filter(|own| number(own) == place.number));
                }
            }
            part.labels.retain(|&label| state.is(Mark::Candidate, label));
        }
        parts.retain(|part| !part.labels.is_empty() || !part.areas.is_empty());
        parts
    }

    /// A group stands for its candidates.
    fn places(&self, Things { members, sort }: &Things, scope: &Scope) -> Vec<Place> {
        let Reference { board, state, .. } = *self.reference;
        let elements = self.reference.members(members, scope).into_iter();
        if *sort != Sort::Group {
            return elements.map(|element| board.place(*sort, element)).collect();
        }
        let labels = elements.flat_map(|group| board.lefts(Relation::InGroup).row(group));
        let left = labels.filter(|&&label| state.is(Mark::Candidate, label));
        left.map(|&label| board.place(Sort::Label, label)).collect()
    }
}
