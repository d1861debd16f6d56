//! Whether a theory treats a state and its images alike. No rule names a number, a row or a
//! column, so only transposition can tell.

use super::compare::reached;
use super::{Answer, Example};
use crate::prove::Prover;
use rayon::prelude::*;
use std::sync::Arc;
use sudolog_engine::solve::Options;
use sudolog_engine::{Engine, Fault, Setup, Workspace};
use sudolog_formats::notation::{conclusion, step_text};
use sudolog_language::board::{Axis, Function, Label, State};
use sudolog_language::logic::Member;

/// Besides the states given, tries for each rule a state that is made for it.
pub fn symmetry(prover: &Prover, states: &[State], options: &Options) -> Result<Answer, Fault> {
    let (engine, program) = (prover.engine, prover.engine.program);
    let has_twin = |member: &&Member| {
        let rule = &program[member.rule];
        engine.selection.members.iter().any(|other| {
            let twin = &program[other.rule];
            Arc::ptr_eq(&rule.body, &twin.body)
                && twin.mirror == rule.mirror.swapping(Axis::Row, Axis::Column)
                && (other.level, &other.indices) == (member.level, &member.indices)
        })
    };
    let single: Vec<&Member> =
        engine.selection.members.iter().filter(|member| !has_twin(member)).collect();
    if single.is_empty() {
        return Ok(Answer::ByConstruction("it has the mirror image of each of its rules"));
    }
    let tailored: Vec<State> =
        single.par_iter().filter_map(|member| prover.state_for(member)).collect();
    let outcomes =
        tailored.par_iter().chain(states).map_init(Workspace::default, |workspace, state| {
            compare(engine, workspace, state, options)
        });
    let outcomes: Vec<Option<Example>> =
        outcomes.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let tries = outcomes.len();
    Ok(outcomes
        .into_iter()
        .flatten()
        .next()
        .map_or(Answer::NoCounterexample { tries }, Answer::Counterexample))
}

/// `None` if a search was cut short; else a difference, if there is one.
fn compare(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    options: &Options,
) -> Result<Option<Option<Example>>, Fault> {
    let board = engine.board();
    let transposed = |label: Label| {
        let cell = board.apply(Function::CellOf, label, 0);
        let [row, column] =
            [Function::RowOf, Function::ColumnOf].map(|function| board.apply(function, cell, 0));
        board.label(
            board.apply(Function::NumberOf, label, 0),
            board.apply(Function::Cell, column, row),
        )
    };
    let image = engine.load(&Setup::of(board, state).mapped(transposed)).0;
    let (Ok(here), Ok(there)) =
        (reached(engine, workspace, state, options)?, reached(engine, workspace, &image, options)?)
    else {
        return Ok(None);
    };
    let difference = [(state, &here, &there), (&image, &there, &here)].into_iter().find_map(
        |(state, own, other)| {
            own.iter().find_map(|(&(asserts, label), step)| {
                let level = engine.member(step.member).level;
                other
                    .get(&(asserts, transposed(label)))
                    .is_none_or(|twin| engine.member(twin.member).level > level)
                    .then(|| {
                        let explanation = vec![
                            format!("In this state the theory has {}", step_text(engine, step)),
                            format!(
                                "but with rows and columns exchanged, no rule up to level {level} \
                                 concludes {}.",
                                conclusion(board, asserts, transposed(label))
                            ),
                            format!(
                                "It may lack `{} with Row <-> Column`.",
                                engine.program[engine.member(step.member).rule].name.text
                            ),
                        ];
                        Example { explanation, state: state.clone(), paths: Vec::new() }
                    })
            })
        },
    );
    Ok(Some(difference))
}
