//! Finds what holds of every step of a chain, however long, by induction.
//!
//! The guesses have the form "if the target, or a field of the first step, is true (or false),
//! then this field of the step is true (or false)". Each is assumed of the earlier steps and
//! checked of a new one, and those that fail are dropped, until none does (Flanagan and Leino's
//! Houdini). For a whip, what is left is that if the target is true, so is every right-linking
//! candidate, and no left-linking one.

use super::circuit::{Answer, Bit};
use super::domain::{AnySize, Domain, Symbol};
use super::encode::{Context, Effort, Encoder, Maybe, Outline, Val, can_have_gap, variants};
use std::collections::HashMap;
use sudolog_language::board::{Function, Sort};
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Chain, ChainId, Fuel, Type};

const MAX_GUESSES: usize = 600;
const MAX_CONFLICTS: u64 = 20_000;

pub type Invariants = HashMap<ChainId, Vec<Invariant>>;

#[derive(Clone, Copy)]
enum Source {
    Parameter(usize),
    Field(usize),
}

/// Says that one of the labels which its parts name is true or, without `sign`, that none is.
/// The parts are a label or a group; a number and a cell; or a number, a row and a column.
#[derive(Clone)]
struct Fact {
    parts: Vec<Source>,
    sign: bool,
}

#[derive(Clone)]
pub struct Invariant {
    /// Of the first step.
    premise: Fact,
    conclusion: Fact,
}

impl Fact {
    fn all(chain: &Chain) -> Vec<Fact> {
        let parameters = chain.parameters.iter().zip((0..).map(Source::Parameter));
        let variables = parameters.chain(chain.fields.iter().zip((0..).map(Source::Field)));
        let extend = |lists: Vec<Vec<Source>>, &sort: &Sort| {
            let fitting = variables.clone().filter(|(variable, _)| {
                [Type::Element(sort), Type::Set(sort)].contains(&variable.ty)
            });
            let longer = fitting.flat_map(|(_, source)| {
                lists.iter().map(move |list| [list, &[source][..]].concat())
            });
            longer.take(MAX_GUESSES).collect()
        };
        use Sort::*;
        let forms: [&[Sort]; 4] = [&[Label], &[Group], &[Number, Cell], &[Number, Row, Column]];
        let lists = forms.into_iter().flat_map(|form| form.iter().fold(vec![Vec::new()], extend));
        lists
            .flat_map(|parts| [true, false].map(|sign| Fact { parts: parts.clone(), sign }))
            .collect()
    }

    /// Whether the step has the parts, and whether the fact holds.
    fn of<'f>(
        &self,
        domain: &mut impl Domain<'f>,
        arguments: &[Val],
        fields: &[Val],
    ) -> (Bit, Bit) {
        let mut tuples: Vec<Vec<Maybe>> = vec![Vec::new()];
        for part in &self.parts {
            let members = match *part {
                Source::Parameter(index) => arguments[index].members(),
                Source::Field(index) => fields[index].members(),
            };
            tuples = members
                .iter()
                .flat_map(|member| tuples.iter().map(|tuple| [tuple, &[*member][..]].concat()))
                .collect();
        }
        let mut cases = Vec::new();
        for tuple in tuples {
            let symbols: Vec<Symbol> = tuple.iter().map(|member| member.symbol).collect();
            let label = match symbols[..] {
                [label] => Some(label),
                [_, _] => domain.apply(Function::Label, &symbols),
                _ => domain
                    .apply(Function::Cell, &symbols[1..])
                    .and_then(|cell| domain.apply(Function::Label, &[symbols[0], cell])),
            };
            let present = domain.circuit().and(tuple.iter().map(|member| member.present));
            cases.extend(label.map(|label| (present, domain.is_true(label))));
        }
        let circuit = domain.circuit();
        (circuit.or(cases.iter().map(|case| case.0)), circuit.any_pair(cases).signed(self.sign))
    }
}

impl Invariant {
    pub fn holds<'f>(
        &self,
        domain: &mut impl Domain<'f>,
        arguments: &[Val],
        first: &[Val],
        step: &[Val],
    ) -> Bit {
        let premise = self.premise.of(domain, arguments, first);
        let conclusion = self.conclusion.of(domain, arguments, step);
        domain.circuit().or([!premise.0, !premise.1, !conclusion.0, conclusion.1])
    }

    fn guesses(chain: &Chain) -> Vec<Invariant> {
        let facts = Fact::all(chain);
        let of_steps = facts
            .iter()
            .filter(|fact| fact.parts.iter().any(|part| matches!(part, Source::Field(_))));
        let pairs = facts.iter().flat_map(|premise| {
            of_steps.clone().map(|conclusion| Invariant {
                premise: premise.clone(),
                conclusion: conclusion.clone(),
            })
        });
        pairs.take(MAX_GUESSES).collect()
    }
}

/// `None` if induction cannot be used on this chain, or the budget runs out.
pub fn infer(
    context: Context,
    id: ChainId,
    known: Guarantees,
    fuel: &Fuel,
) -> Option<Vec<Invariant>> {
    let chain = Some(&context.program[id]).filter(|chain| can_have_gap(chain))?;
    let mut alive = Invariant::guesses(chain);
    let steps = variants(chain).into_iter().filter(|variant| !variant.is_end);
    let cases: Vec<Outline> = steps
        .flat_map(|step| {
            [false, true].map(|has_gap| Outline { has_gap, steps: vec![step.clone()] })
        })
        .collect();
    // The cases take turns until all in a row have dropped nothing.
    let mut calm = 0;
    for outline in cases.iter().cycle() {
        if calm == cases.len() {
            break;
        }
        let invariants = Invariants::from([(id, alive.clone())]);
        let context = Context { invariants: &invariants, ..context };
        let survives = survivors(Encoder::new(context, AnySize::new(known, fuel)), id, outline)?;
        calm = if survives.contains(&false) { 0 } else { calm + 1 };
        alive = alive
            .into_iter()
            .zip(survives)
            .filter_map(|(guess, kept)| kept.then_some(guess))
            .collect();
    }
    Some(alive)
}

/// For each invariant: whether the outline's step is sure to keep it.
fn survivors<'a>(
    mut encoder: Encoder<'a, AnySize<'a>>,
    id: ChainId,
    outline: &Outline,
) -> Option<Vec<bool>> {
    let mut survives = vec![true; encoder.context.invariants[&id].len()];
    let argument = |parameter: &sudolog_language::logic::Variable| match parameter.ty {
        Type::Element(sort) => encoder
            .domain
            .fresh(sort)
            .map_or(Val::Nothing, |symbol| Val::Element(Maybe::surely(symbol))),
        _ => Val::Nothing,
    };
    let arguments = encoder.context.program[id].parameters.iter().map(argument).collect();
    let Some(trail) = encoder.assume_chain(id, arguments, outline) else {
        return encoder.domain.circuit.can_grow().then_some(survives);
    };
    let holds = encoder.invariants_at_last(trail);
    encoder.finish(Effort::Named);
    let circuit = &mut encoder.domain.circuit;
    loop {
        let all = circuit
            .and(holds.iter().zip(&survives).filter_map(|(bit, alive)| alive.then_some(*bit)));
        match circuit.solve(&[!all], MAX_CONFLICTS) {
            Answer::Unsatisfiable => return Some(survives),
            Answer::Unknown => return None,
            Answer::Satisfiable => survives
                .iter_mut()
                .zip(&holds)
                .for_each(|(alive, bit)| *alive &= circuit.value(*bit)),
        }
    }
}
