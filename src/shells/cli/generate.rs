//! `sudolog generate`

use super::arguments::Generate;
use super::outcome::step_json;
use super::test_text::test_text;
use super::{Exit, Failure, Output, load, rules, tell, watch};
use serde_json::json;
use sudolog_engine::solve::{self, Generator, Step};
use sudolog_engine::{Engine, Found, Setup, Workspace};
use sudolog_formats::notation::{conclusion, grid};
use sudolog_language::board::State;
use sudolog_language::logic::{Entry, Member};

pub(super) fn run(arguments: Generate, output: &mut Output) -> Result<Exit, Failure> {
    let Generate { count, seed, needs, as_test, tries, theory } = arguments;
    let mut context = load(&theory.rules.files, &Default::default())?;
    let listed = rules::entries(&mut context, "--theory", theory.list.as_deref())?;
    let needed: Vec<Entry> = needs
        .as_deref()
        .map(|needs| rules::entries(&mut context, "--needs", Some(needs)))
        .transpose()?
        .unwrap_or_default();
    let wanted = rules::engine(&context, &needed, &theory.rules)?.selection.members;
    let is_wanted =
        |member: &Member| wanted.iter().any(|wanted| context.program.is_same(wanted, member));
    let mut engine = rules::engine(&context, &listed, &theory.rules)?;
    if let (Some(needs), false) = (&needs, engine.selection.members.iter().any(is_wanted)) {
        if wanted.is_empty() {
            return Err(Failure::Message(format!(
                "no rule of `{needs}` can run with these options"
            )));
        }
        engine = rules::engine(&context, &[needed, listed].concat(), &theory.rules)?;
        tell(format_args!(
            "the paths are those of --theory '{needs},{}'",
            theory.list.as_deref().unwrap_or("default")
        ));
    }

    let (mut generator, mut workspace) = (Generator::new(&engine, seed), Workspace::default());
    let (mut made, mut misses) = (0, 0);
    watch::exit_between_lines();
    while made < count {
        let setup = generator.puzzle();
        let mut steps = Vec::new();
        if needs.is_some() {
            steps =
                solve::solve(&engine, &mut workspace, &setup, &watch::unattended(&theory.rules))
                    .map_err(|fault| rules::faulty(&engine, fault))?
                    .steps
                    .into_iter()
                    .filter_map(Step::into_found)
                    .collect();
        }
        let used = steps.iter().position(|step| is_wanted(engine.member(step.member)));
        if needs.is_some() && used.is_none() {
            misses += 1;
            if misses >= tries {
                tell(format_args!(
                    "limit: none of {tries} puzzles needed it; raise --tries, or give a weaker \
                     --theory such as `basics`"
                ));
                return Ok(Exit::Undecided);
            }
            continue;
        }
        (made, misses) = (made + 1, 0);
        let puzzle = grid::line(engine.board(), &engine.load(&setup).0);
        let test = used.filter(|_| as_test).map(|used| {
            example(&engine, &state_after(&engine, &setup, &steps[..used]), &steps[used], made)
        });
        if output.is_json() {
            output.line(json!({
                "puzzle": puzzle,
                "step": used.map(|used| step_json(&engine, &steps[used])),
                "test": test,
            }))?;
        } else {
            output.line(test.unwrap_or(puzzle))?;
        }
        watch::uninterrupted(|| output.flush())?;
    }
    Ok(Exit::Success)
}

fn state_after(engine: &Engine, setup: &Setup, steps: &[Found]) -> State {
    let mut state = engine.load(setup).0;
    for step in steps {
        engine
            .apply(&mut state, &step.instance.conclusions)
            .expect("only a path's last step can fail");
    }
    state
}

fn example(engine: &Engine, state: &State, step: &Found, serial: u64) -> String {
    let name = engine.program.member_name(engine.member(step.member));
    let conclusions: Vec<String> = step
        .instance
        .conclusions
        .iter()
        .map(|(asserts, label)| conclusion(engine.board(), asserts, label))
        .collect();
    let serial = if serial == 1 { String::new() } else { format!(", example {serial}") };
    let grid = grid::pencil_marks(engine.board(), state);
    test_text(
        &format!("{name}{serial}"),
        None,
        &grid,
        &format!("{name} => {}", conclusions.join(", ")),
    )
}
