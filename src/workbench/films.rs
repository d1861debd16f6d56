//! The films of a state, a path, a list of matches and a counter-example.

use super::outcome::{Described, limit_text};
use super::proofs::Shown;
use sudolog_engine::solve::Outcome;
use sudolog_engine::{Engine, Found, Setup};
use sudolog_formats::notation::{conclusion, step_text};
use sudolog_formats::picture::{Film, Recorder, Role, Scene};
use sudolog_language::board::State;
use sudolog_language::logic::Limit;

const MAX_MATCHES_DRAWN: usize = 500;

pub fn state(engine: &Engine, state: &State) -> Film {
    let mut recorder = Recorder::new(engine.board());
    recorder.add(state, String::new(), None, Scene::default());
    recorder.finish("A state", format!("{} open candidates", state.open().len()))
}

/// Each step in the state before it, and then the state at the end.
pub fn path(engine: &Engine, setup: &Setup, outcome: &Outcome, verdict: String) -> Film {
    let (mut recorder, mut state) = (Recorder::new(engine.board()), engine.load(setup).0);
    for step in &outcome.steps {
        let Described { text, level, conclusions, .. } = Described::step(engine, step);
        recorder.add(&state, text, level, Scene::of_step(engine, &state, step));
        let _ = engine.apply(&mut state, &conclusions);
    }
    recorder.add(&state, verdict.clone(), None, Scene::default());
    recorder.finish("A resolution path", verdict)
}

pub fn matches(
    engine: &Engine,
    state: &State,
    list: &str,
    steps: &[Found],
    limit: Option<Limit>,
) -> Film {
    let mut recorder = Recorder::new(engine.board());
    for step in steps.iter().take(MAX_MATCHES_DRAWN) {
        let level = engine.member(step.member).level;
        recorder.add(state, step_text(engine, step), Some(level), Scene::of(engine, state, step));
    }
    let mut summary = match steps.len() {
        0 => "no instance in this state".to_owned(),
        1 => "1 instance".to_owned(),
        count if count > MAX_MATCHES_DRAWN => {
            format!("the first {MAX_MATCHES_DRAWN} of {count} instances")
        }
        count => format!("{count} instances"),
    };
    summary.extend(limit.map(|limit| format!("; the search was cut short: {}", limit_text(limit))));
    if steps.is_empty() {
        recorder.add(state, String::new(), None, Scene::default());
    }
    recorder.finish(&format!("Instances of {list}"), summary)
}

pub fn counterexample(Shown { engine, example, step, .. }: &Shown) -> Film {
    let ((asserts, label), board) = (example.wrong, engine.board());
    // Arrows start from the first elimination that fits, which should be the mistake.
    let mut focused = step.clone();
    focused.instance.conclusions.eliminations.sort_by_key(|&own| own != label);
    let mut scene = Scene::of(engine, &example.state, &focused);
    scene.cast(label, Role::Wrong);
    scene.solution =
        example.solution.iter().filter(|&label| example.state.is_open(label)).collect();
    scene.sentence = format!(
        "In this state the rule concludes {}, but the underlined candidates make a solution with \
         {}.",
        conclusion(board, asserts, label),
        conclusion(board, !asserts, label)
    );
    let (mut recorder, name) =
        (Recorder::new(board), &engine.program[example.member.rule].name.text);
    recorder.add(&example.state, step_text(engine, step), Some(example.member.level), scene);
    recorder.finish(&format!("A counter-example to {name}"), format!("{name}: refuted"))
}

/// A page that needs no other file. `step` counts from 1.
pub fn page(film: &Film, step: Option<usize>, space: Option<&str>) -> Result<String, String> {
    let (frame, space) = film.choose(step.or(Some(1)), space)?;
    let data = serde_json::json!({ "film": film, "frame": frame, "space": space });
    let parts = [
        sudolog_formats::picture::escaped(&film.title),
        sudolog_formats::picture::STYLE.to_owned(),
        include_str!("../../web/viewer.css").to_owned(),
        data.to_string().replace('<', "\\u003c"),
        include_str!("../../web/viewer.js").to_owned(),
    ];
    let filled = include_str!("../../web/page.html")
        .split("/*slot*/")
        .zip(parts.iter().map(String::as_str).chain([""]));
    Ok(filled.flat_map(|(text, part)| [text, part]).collect())
}
