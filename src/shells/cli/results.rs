//! `sudolog compare --results`: are another program's conclusions those of a rule?

use super::arguments::Compare;
use super::report::printable;
use super::{Exit, Failure, Output, collection, load, puzzle, rules, tell, watch};
use serde_json::json;
use sudolog_engine::{Engine, Setup, Workspace};
use sudolog_formats::input::{self, Reader, Record};
use sudolog_formats::notation::{conclusion, explain};
use sudolog_language::board::{Label, Sort};
use sudolog_prover::study::reached;
use sudolog_prover::verify;

/// A state, and all that is claimed of it.
struct Case {
    line: usize,
    setup: Result<Setup, String>,
    claims: Vec<(bool, Label)>,
    /// Whether the claim is that the rule finds nothing.
    must_not_fire: bool,
}

impl Case {
    fn new(line: usize, setup: Result<Setup, String>) -> Case {
        Case { line, setup, claims: Vec::new(), must_not_fire: false }
    }

    fn claims_nothing(&self) -> bool {
        self.claims.is_empty() && !self.must_not_fire && self.setup.is_ok()
    }
}

#[derive(Default)]
struct Difference {
    /// Claimed, but not the rule's.
    foreign: Vec<String>,
    /// The rule's, but not claimed.
    missed: Vec<String>,
}

pub(super) fn run(
    Compare { first, results, exact, rules: options, .. }: Compare,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let mut context = load(&options.files, &Default::default())?;
    let entries = rules::entries(&mut context, "the list", Some(&first))?;
    let engine = rules::engine(&context, &entries, &options)?;
    let (name, text) = puzzle::text(results.as_deref().unwrap_or("-"))?;
    let cases = cases(&engine, name, &text);
    if cases.is_empty() {
        return Err(Failure::Message(format!(
            "there is no state in `{name}`; write each as `STATE ==> r1c2≠3, …`"
        )));
    }
    if !exact && cases.iter().all(Case::claims_nothing) {
        return Err(Failure::Message(format!(
            "there is no conclusion in `{name}`; write them after an arrow, as in `==> r1c2≠3`"
        )));
    }
    let (mut workspace, mut reports, mut agreeing, mut undecided) =
        (Workspace::default(), Vec::new(), 0, 0);
    for Case { line, setup, claims, must_not_fire } in &cases {
        let (state, loaded) = engine.load(setup.as_ref().unwrap_or(&Setup::default()));
        let outcome = match (setup, loaded) {
            (Err(message), _) => Err(message.clone()),
            (_, Err(end)) => Err(format!(
                "the state contradicts itself: {}",
                explain(engine.board(), Some(&state), end)
            )),
            _ => {
                let own = reached(&engine, &mut workspace, &state, &watch::unattended(&options))
                    .map_err(|fault| rules::faulty(&engine, fault))?;
                undecided += usize::from(own.is_err());
                own.map_err(super::outcome::limit_text)
            }
        };
        let text = |&(asserts, label): &(bool, Label)| conclusion(engine.board(), asserts, label);
        let Difference { foreign, missed } =
            outcome.as_ref().map_or(Difference::default(), |own| Difference {
                foreign: claims.iter().filter(|claim| !own.contains_key(claim)).map(text).collect(),
                missed: own.keys().filter(|own| !claims.contains(own)).map(text).collect(),
            });
        let is_exact = exact || *must_not_fire;
        let agrees = outcome.is_ok() && foreign.is_empty() && (!is_exact || missed.is_empty());
        agreeing += usize::from(agrees);
        if !agrees && !output.is_json() {
            let unclaimed = if *must_not_fire { "must not fire, but concludes" } else { "missed" };
            let lists = [
                ("not the rule's", &foreign[..]),
                (unclaimed, if is_exact { &missed } else { &[] }),
            ];
            let lists = lists
                .iter()
                .filter(|(_, list)| !list.is_empty())
                .map(|(what, list)| format!("{what}: {}", list.join(", ")));
            let problems: Vec<String> =
                outcome.as_ref().err().cloned().into_iter().chain(lists).collect();
            output.line(printable(&format!("{name}:{line}: {}", problems.join("; "))))?;
        }
        reports.push(json!({
            "line": line,
            "agrees": agrees,
            "foreign": foreign,
            "missed": missed,
            "error": outcome.err(),
        }));
    }
    match output.is_json() {
        true => output.line(json!({ "agreeing": agreeing, "states": reports }))?,
        false => {
            output.line(format_args!("{agreeing} of {} states agree with {first}", cases.len()))?
        }
    }
    Ok(match cases.len() - agreeing {
        0 => Exit::Success,
        differing if differing == undecided => Exit::Undecided,
        _ => Exit::Negative,
    })
}

/// Conclusions follow an arrow, on a state's line or on later ones; or they stand in a HoDoKu line.
fn cases(engine: &Engine, name: &str, text: &str) -> Vec<Case> {
    let (mut reader, mut cases) = (Reader::new(collection::SUDOKU), Vec::new());
    let case = |record: Record| {
        let line = record.line;
        if record.is_prose() {
            tell(printable(&format!("{name}:{line}: warning: no state and no arrow; passed over")));
            return None;
        }
        Some(Case::new(line, collection::classic(name, record).map_err(|mistake| mistake.message)))
    };
    for (line, text) in (1..).zip(input::lines(text)) {
        let must_not_fire = is_hodoku_fail_case(text);
        let (before, claims) = match verify::arrow(text).filter(|_| !text.starts_with('#')) {
            Some(arrow) => (&text[..arrow.start], text[arrow.end..].to_owned()),
            // The conclusions of a fail case are those that a faulty program would draw.
            None if must_not_fire => (text, String::new()),
            None => (text, hodoku_claims(text)),
        };
        // What stands before an arrow is a state, or else the technique's own words.
        let is_words = before.len() < text.len()
            && before.matches(|c: char| c.is_ascii_digit() || c == '.').count() < 70;
        let mut records = Vec::new();
        reader.read(if is_words { "" } else { before }, &mut records);
        if must_not_fire || !claims.trim().is_empty() {
            reader.finish(&mut records);
        }
        cases.extend(records.into_iter().filter_map(case));
        let label = |(asserts, place)| {
            engine.board().element_at(Sort::Label, place).map(|label| (asserts, label))
        };
        match (verify::conclusions(engine.board(), &claims), cases.last_mut()) {
            (Ok((claims, _)), Some(case)) => {
                case.must_not_fire |= must_not_fire;
                case.claims.extend(claims.into_iter().filter_map(label))
            }
            (Ok((claims, _)), None) if claims.is_empty() => {}
            (Ok(_), None) => {
                cases.push(Case::new(line, Err("no state comes before these conclusions".into())))
            }
            (Err(message), _) => cases.push(Case::new(line, Err(message))),
        }
    }
    let mut records = Vec::new();
    reader.finish(&mut records);
    cases.extend(records.into_iter().filter_map(case));
    cases
}

/// Whether the technique's code ends in `-x`, as in `:0300-x:`.
fn is_hodoku_fail_case(line: &str) -> bool {
    let code = line.trim().strip_prefix(':').and_then(|fields| fields.split(':').next());
    code.is_some_and(|code| code.trim().to_lowercase().ends_with("-x"))
}

/// Its sixth and seventh fields list eliminations and values, each as a digit, a row and a column.
fn hodoku_claims(line: &str) -> String {
    let fields =
        line.trim().strip_prefix(':').unwrap_or_default().split(':').skip(4).zip(['≠', '=']);
    let claim = |(word, sign): (&str, char)| match word.chars().collect::<Vec<_>>()[..] {
        [digit, row, column] => format!("r{row}c{column}{sign}{digit} "),
        _ => format!("{word}{sign} "),
    };
    fields
        .flat_map(|(field, sign)| field.split_whitespace().map(move |word| (word, sign)))
        .map(claim)
        .collect()
}
