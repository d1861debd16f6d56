//! Finds facts that hold of every step of a chain, however long it is. `induction` says what they
//! are for.
//!
//! The author of a chain states no invariants, so they are guessed. All guesses of one simple form
//! are made, and the wrong ones are weeded out (Flanagan and Leino's Houdini algorithm):
//!
//! 1. Assume all the remaining guesses of the earlier steps.
//! 2. Ask the solver for a next step that breaks one. Drop each guess that its model breaks.
//! 3. Repeat until it finds none, for any clause. A guess that was dropped may have supported
//!    another, so the clauses that had passed are checked again.
//!
//! Each clause is checked as the first step of a chain, which is the base case, and after a gap,
//! which is the inductive step. So whatever is left holds by induction. It may be nothing, and then
//! the proof of the rule will probably fail; but no wrong guess can survive.
//!
//! # Vocabulary
//!
//! - A *fact* says that a label is true in the solution, or that it is false. The label is named by
//!   the chain's parameters and a step's fields. Where those name a group or a set, the fact says
//!   that one of the labels is true, or that none is.
//! - A *guess* has the form "if this fact holds of the first step, then that fact holds of each
//!   step". A premise that names only parameters, as most useful ones do, is about no step at all.
//!
//! # Example
//!
//! A whip has three labels: its target `z`, and each step's `l` and `r`. That makes six premises,
//! four conclusions about `l` or `r`, and 24 guesses. Here are four of them:
//!
//! | Guess | First step | After a gap |
//! |---|---|---|
//! | if `z` is true, `r` is false | dropped | |
//! | if the first `l` is true, `l` is true | holds, being about one label | dropped |
//! | if `z` is true, `r` is true | holds | holds |
//! | if `z` is true, `l` is false | holds | holds |
//!
//! The third holds because the true label of the step's slot cannot be linked to `z`, nor to an
//! earlier `r`, which is true by assumption. So it is not ruled out, and must be `r`. The fourth
//! leans on the third: `l` is linked to the previous `r`, and that is true.

use super::circuit::{Bit, SatResult};
use super::domain::{AnySize, Domain, Symbol};
use super::encode::{
    Context, Effort, Encoder, Maybe, Skeleton, Val, can_have_gap, indexed_clauses,
};
use std::collections::HashMap;
use sudolog_language::board::{Function, Sort};
use sudolog_language::kinds::Guarantees;
use sudolog_language::logic::{Chain, ChainId, Fuel, Type};

const MAX_GUESSES: usize = 600;
const MAX_CONFLICTS: u64 = 20_000;

pub type Invariants = HashMap<ChainId, Vec<Invariant>>;

/// Where a fact gets a part of its label.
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
    /// About the first step.
    premise: Fact,
    /// About each step.
    conclusion: Fact,
}

/// A fact about one step, as gates.
struct Encoded {
    /// Whether the step has all the fields that the fact names. Another clause may have made it.
    applies: Bit,
    holds: Bit,
}

impl Fact {
    /// Every fact that the parameters and fields of a chain can express.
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
        let forms: [&[Sort]; 4] = [
            &[Sort::Label],
            &[Sort::Group],
            &[Sort::Number, Sort::Cell],
            &[Sort::Number, Sort::Row, Sort::Column],
        ];
        let lists = forms.into_iter().flat_map(|form| form.iter().fold(vec![Vec::new()], extend));
        lists
            .flat_map(|parts| [true, false].map(|sign| Fact { parts: parts.clone(), sign }))
            .collect()
    }

    /// The fact about the step with these fields.
    fn encode<'f>(
        &self,
        domain: &mut impl Domain<'f>,
        arguments: &[Val],
        fields: &[Val],
    ) -> Encoded {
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
        let applies = circuit.or(cases.iter().map(|&(present, _)| present));
        Encoded { applies, holds: circuit.any_pair(cases).signed(self.sign) }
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
        let premise = self.premise.encode(domain, arguments, first);
        let conclusion = self.conclusion.encode(domain, arguments, step);
        domain.circuit().or([
            !premise.applies,
            !premise.holds,
            !conclusion.applies,
            conclusion.holds,
        ])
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

/// The guesses that hold of every step. `None` if induction cannot be used on this chain, or the
/// budget runs out.
pub fn infer(
    context: Context,
    id: ChainId,
    known: Guarantees,
    fuel: &Fuel,
) -> Option<Vec<Invariant>> {
    let chain = &context.program[id];
    if !can_have_gap(chain) {
        return None;
    }
    let mut alive = Invariant::guesses(chain);
    let steps = indexed_clauses(chain).into_iter().filter(|indexed| !indexed.is_end);
    let cases: Vec<Skeleton> = steps
        .flat_map(|step| {
            [false, true].map(|has_gap| Skeleton { has_gap, steps: vec![step.clone()] })
        })
        .collect();
    // The cases take turns, until a whole round of them has dropped nothing.
    let mut passed_in_a_row = 0;
    let topic = super::claims::invariants(chain, fuel);
    for skeleton in cases.iter().cycle() {
        if passed_in_a_row == cases.len() {
            break;
        }
        let invariants = Invariants::from([(id, alive.clone())]);
        let context = Context { invariants: &invariants, ..context };
        let survives = survivors(Encoder::new(context, AnySize::new(known, fuel)), id, skeleton)?;
        passed_in_a_row = if survives.contains(&false) { 0 } else { passed_in_a_row + 1 };
        if passed_in_a_row == 0 {
            topic.retract();
        }
        alive = alive
            .into_iter()
            .zip(survives)
            .filter_map(|(guess, kept)| kept.then_some(guess))
            .collect();
    }
    Some(alive)
}

/// For each guess: whether the last step of the skeleton is sure to keep it. `None` if the solver
/// gave up.
fn survivors<'a>(
    mut encoder: Encoder<'a, AnySize<'a>>,
    id: ChainId,
    skeleton: &Skeleton,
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
    let Some(trail) = encoder.assume_chain(id, arguments, skeleton) else {
        // There is no such step, so it breaks nothing; unless the encoder merely ran out of room.
        return encoder.domain.circuit.can_grow().then_some(survives);
    };
    let holds = encoder.invariants_at_last(trail);
    encoder.finish(Effort::Named);
    let circuit = &mut encoder.domain.circuit;
    loop {
        let all = circuit
            .and(holds.iter().zip(&survives).filter_map(|(bit, alive)| alive.then_some(*bit)));
        match circuit.solve(&[!all], MAX_CONFLICTS) {
            SatResult::Unsatisfiable => return Some(survives),
            SatResult::Unknown => return None,
            SatResult::Satisfiable => survives
                .iter_mut()
                .zip(&holds)
                .for_each(|(alive, bit)| *alive &= circuit.value(*bit)),
        }
    }
}
