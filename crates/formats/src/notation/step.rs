//! One step: `name: pattern ==> conclusions`.

use super::cell_and_digit;
use sudolog_engine::{Engine, Found, Refutation};
use sudolog_language::board::{Board, Contradiction, Label, Place, Sort};
use sudolog_language::logic::{
    Chain, Collection, Conclusions, History, Piece, Program, Type, Value, Variable,
};
use sudolog_language::reference::Scope;

pub fn conclusion(board: &Board, asserts: bool, label: Label) -> String {
    let (cell, digit) = cell_and_digit(board, label);
    format!("{cell}{}{digit}", if asserts { '=' } else { '≠' })
}

pub fn step_text(engine: &Engine, Found { member, instance, refutation }: &Found) -> String {
    let (program, selected) = (engine.program, engine.member(*member));
    let rule = &program[selected.rule];
    let pattern = match (refutation, engine.inner(*member)) {
        (Some(refutation), Ok(Some(theory))) => refutation_text(theory.engine, refutation),
        _ => {
            let scope = Scope::new(&rule.body.variables, instance.binding.clone(), None);
            Printer { program, board: engine.mirrored(rule.mirror) }.pieces(
                &rule.body.shows_for(rule.body.chained_target(&instance.binding)),
                &rule.body.variables,
                &scope,
            )
        }
    };
    compose(engine.board(), &program.member_name(selected), &pattern, &instance.conclusions)
}

pub fn compose(board: &Board, name: &str, pattern: &str, conclusions: &Conclusions) -> String {
    let conclusions: Vec<_> =
        conclusions.iter().map(|(asserts, label)| conclusion(board, asserts, label)).collect();
    format!(
        "{name}{}{pattern} ==> {}",
        if pattern.is_empty() { "" } else { ": " },
        conclusions.join(", ")
    )
}

/// A single prints as a step of a whip does, and any other pattern in full, in parentheses.
pub fn refutation_text(
    engine: &Engine,
    Refutation { steps, lefts, end, .. }: &Refutation,
) -> String {
    let board = engine.board();
    let link = |slot, left: Label, right: Option<Label>| {
        let head = board.place(Sort::Slot, slot);
        let inside = |label| board.spell(board.place(Sort::Label, label).within(head));
        format!(
            "{}{{{} {}}}",
            board.spell(head),
            inside(left),
            right.map_or(".".to_owned(), inside)
        )
    };
    let step = |(step, left): (&Found, &Option<Label>)| match engine.entry(step, *left) {
        Some((slot, left)) => link(slot, left, step.instance.conclusions.values.first().copied()),
        None => format!("({})", step_text(engine, step)),
    };
    let last = match (*end, lefts[steps.len()]) {
        (Contradiction::EmptySlot(slot), Some(left)) => link(slot, left, None),
        (end, _) => format!("({})", super::explain(board, None, end)),
    };
    steps.iter().zip(lefts).map(step).chain([last]).collect::<Vec<_>>().join(" - ")
}

/// The header's variables and chains, each with its value.
pub fn binding(engine: &Engine, Found { member, instance, .. }: &Found) -> Vec<(String, String)> {
    let rule = &engine.program[engine.member(*member).rule];
    let board = engine.mirrored(rule.mirror);
    named_values(engine.program, board, &rule.body.variables, &instance.binding)
}

/// The board must be the rule's mirror image, as for the next function.
pub fn chain_text(program: &Program, board: &Board, chain: &Chain, history: &History) -> String {
    Printer { program, board }.chain(chain, history)
}

pub fn named_values(
    program: &Program,
    board: &Board,
    variables: &[Variable],
    values: &[Value],
) -> Vec<(String, String)> {
    let name = |sort, element: &u32| super::name(board, sort, *element);
    let pair = |(variable, value): (&Variable, &Value)| {
        let text = match (variable.ty, value) {
            (Type::Element(sort), Value::Element(element)) => name(sort, element),
            (Type::Set(sort), Value::Set(members)) => format!(
                "{{{}}}",
                members.iter().map(|member| name(sort, member)).collect::<Vec<_>>().join(" ")
            ),
            (Type::Trail(chain), Value::Trail(history)) => {
                chain_text(program, board, &program[chain], history)
            }
            _ => return None,
        };
        Some((variable.name.clone(), text))
    };
    variables.iter().zip(values).filter_map(pair).collect()
}

struct Printer<'a> {
    program: &'a Program,
    /// As the rule's mirror shows it, so that its elements have their real names.
    board: &'a Board,
}

impl Printer<'_> {
    fn pieces(&self, pieces: &[Piece], variables: &[Variable], scope: &Scope) -> String {
        let mut words: Vec<String> = Vec::new();
        // What the braces that come next attach to.
        let mut head: Option<Place> = None;
        for piece in pieces {
            let text = match piece {
                Piece::Text(text) => text.clone(),
                Piece::Trail(trail) => match (variables[trail.0].ty, &scope.values[trail.0]) {
                    (Type::Trail(chain), Value::Trail(history)) => {
                        self.chain(&self.program[chain], history)
                    }
                    _ => String::new(),
                },
                Piece::Elements(collection, sort) => {
                    let places = self.places(collection, *sort, scope);
                    head = Some(if let [only] = places[..] { only } else { Place::default() });
                    words.push(
                        places
                            .iter()
                            .map(|place| self.board.spell(*place))
                            .collect::<Vec<_>>()
                            .join(" "),
                    );
                    continue;
                }
                Piece::Braces(items) => {
                    let item = |item: &Option<(Collection, Sort)>| match item {
                        None => vec![".".to_owned()],
                        Some((collection, sort)) => {
                            let places = self.places(collection, *sort, scope).into_iter();
                            places
                                .map(|place| {
                                    self.board.spell(place.within(head.unwrap_or_default()))
                                })
                                .collect()
                        }
                    };
                    let braces = format!(
                        "{{{}}}",
                        items.iter().flat_map(item).collect::<Vec<_>>().join(" ")
                    );
                    match words.last_mut() {
                        Some(word) if head.is_some() => word.push_str(&braces),
                        _ => words.push(braces),
                    }
                    head = head.or(Some(Place::default()));
                    continue;
                }
            };
            head = None;
            if !text.is_empty() {
                words.push(text);
            }
        }
        words.join(" ")
    }

    fn places(&self, collection: &Collection, sort: Sort, scope: &Scope) -> Vec<Place> {
        let elements = match collection {
            Collection::List(terms) => {
                terms.iter().filter_map(|term| scope.element(self.board, term)).collect()
            }
            _ => scope.members(self.board, collection),
        };
        elements.into_iter().map(|element| self.board.place(sort, element)).collect()
    }

    /// A chain without steps prints as its arguments.
    fn chain(&self, chain: &Chain, history: &History) -> String {
        let step = |(position, step): (usize, &sudolog_language::logic::PastStep)| {
            let clause = &chain.clauses[step.clause?];
            let earlier = history.before(position);
            let scope = Scope::of_step(clause, &earlier, step);
            Some(self.pieces(&clause.shows, &clause.variables, &scope))
        };
        let argument = |(parameter, value): (&Variable, &Value)| match (parameter.ty, value) {
            (Type::Element(sort), Value::Element(element)) => {
                Some(super::name(self.board, sort, *element))
            }
            _ => None,
        };
        let steps: Vec<String> = history.steps.iter().enumerate().filter_map(step).collect();
        if steps.is_empty() {
            return chain
                .parameters
                .iter()
                .zip(&history.arguments)
                .filter_map(argument)
                .collect::<Vec<_>>()
                .join(" ");
        }
        steps.join(" - ")
    }
}
