//! Whether a theory treats a state and its images alike. No rule names a number, a row or a
//! column, so only transposition can tell.

use super::compare::reached;
use super::{Answer, Example, jobs};
use crate::prove::Prover;
use std::sync::Arc;
use sudolog_engine::solve::Options;
use sudolog_engine::{Engine, Fault, Setup, Workspace};
use sudolog_formats::notation::{conclusion, step_text};
use sudolog_language::board::{Axis, Function, Label, Shape, State};
use sudolog_language::logic::{Member, NeedsFinder, Watch};

/// Compares each state with its transposed image. For each rule whose mirror image the theory
/// lacks, it also has the prover make a state in which that rule fires. `threads` lends the cores.
pub fn symmetry(
    prover: &Prover,
    states: &[State],
    options: &Options,
    threads: Option<&Arc<dyn Watch>>,
) -> Result<Answer, Fault> {
    let (engine, program) = (prover.engine, prover.engine.program);
    let layout = &engine.board().layout;
    let is_square = |shape: Shape| shape.block_height == shape.block_width && layout.has_bands();
    let has_usual_lines =
        layout.geometry.shape.is_some_and(|shape| layout.blocks.is_empty() || is_square(shape));
    if !has_usual_lines || layout.has_own_slots() || !layout.links.is_empty() || engine.has_clues()
    {
        return Ok(Answer::Untested("rows and columns may not be alike on this board"));
    }
    let has_twin = |member: &&Member| {
        let rule = &program[member.rule];
        engine.selection.members.iter().any(|other| {
            let twin = &program[other.rule];
            Arc::ptr_eq(&rule.body, &twin.body)
                && twin.mirror == rule.mirror.swapping(Axis::Row, Axis::Column)
                && (other.level, &other.indices) == (member.level, &member.indices)
        })
    };
    let unpaired: Vec<&Member> =
        engine.selection.members.iter().filter(|member| !has_twin(member)).collect();
    // A symbol that is not basic may tell one row from another, which no mirror image makes up for.
    let mut needs = NeedsFinder::new(program);
    let mut members = engine.selection.members.iter();
    if unpaired.is_empty() && members.all(|member| !needs.of(member.rule).unusual_symbols) {
        return Ok(Answer::ByConstruction("it has the mirror image of each of its rules"));
    }
    let tailored = jobs::all(threads, unpaired.len(), |index, _| prover.state_for(unpaired[index]));
    let states: Vec<&State> = tailored.iter().flatten().chain(states).collect();
    let outcomes = jobs::all(threads, states.len(), |index, workspace| {
        compare(engine, workspace, states[index], options)
    });
    let mut tries = 0;
    for outcome in outcomes.into_iter().collect::<Result<Vec<_>, _>>()? {
        match outcome {
            Outcome::CutShort => {}
            Outcome::Alike => tries += 1,
            Outcome::Different(example) => return Ok(Answer::Counterexample(example)),
        }
    }
    Ok(Answer::NoCounterexample { tries })
}

/// How the theory's conclusions in a state compare with those in its transposed image.
enum Outcome {
    /// A search met a limit.
    CutShort,
    Alike,
    Different(Example),
}

/// The two are alike if each conclusion in one has its image in the other, at no higher level.
fn compare(
    engine: &Engine,
    workspace: &mut Workspace,
    state: &State,
    options: &Options,
) -> Result<Outcome, Fault> {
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
        return Ok(Outcome::CutShort);
    };
    for (state, own, other) in [(state, &here, &there), (&image, &there, &here)] {
        for (&(asserts, label), step) in own {
            let Member { rule, level, .. } = *engine.member(step.member);
            let twin = other.get(&(asserts, transposed(label)));
            if twin.is_some_and(|twin| engine.member(twin.member).level <= level) {
                continue;
            }
            let explanation = vec![
                format!("In this state the theory has {}", step_text(engine, step)),
                format!(
                    "but with rows and columns exchanged, no rule up to level {level} \
                     concludes {}.",
                    conclusion(board, asserts, transposed(label))
                ),
                format!("It may lack `{} with Row <-> Column`.", engine.program[rule].name.text),
            ];
            let example = Example { explanation, state: state.clone(), paths: Vec::new() };
            return Ok(Outcome::Different(example));
        }
    }
    Ok(Outcome::Alike)
}
