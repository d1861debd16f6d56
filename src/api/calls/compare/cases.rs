//! Reads another program's results: states, each with the conclusions that it drew there.

use crate::{Input, Rules};
use sudolog_engine::Setup;
use sudolog_formats::input::{self, Reader, Record};
use sudolog_language::board::{Board, Label, Sort};
use sudolog_prover::verify;

/// A state, and all that is claimed of it.
pub struct Case {
    pub line: usize,
    pub setup: Result<Setup, String>,
    /// Each asserts a label, or else eliminates it.
    pub claims: Vec<(bool, Label)>,
    /// Whether the claim is that the rule finds nothing.
    pub must_not_fire: bool,
}

impl Case {
    fn new(line: usize, setup: Result<Setup, String>) -> Case {
        Case { line, setup, claims: Vec::new(), must_not_fire: false }
    }

    pub fn claims_nothing(&self) -> bool {
        self.claims.is_empty() && !self.must_not_fire && self.setup.is_ok()
    }
}

/// Conclusions follow an arrow, on a state's line or on later ones; or they stand in a HoDoKu line.
pub fn read(rules: &Rules, board: &Board, Input { name, text }: &Input) -> Vec<Case> {
    let (mut reader, mut cases) = (Reader::new(rules.form), Vec::new());
    let case = |record: Record| {
        let line = record.line;
        if record.is_prose() {
            rules.warn(&format!("{name}:{line}: warning: no state and no arrow; passed over"));
            return None;
        }
        let setup = match rules.on_known_board(name, record, [&board.layout].into_iter()) {
            Ok((layout, setup)) if layout.geometry == board.layout.geometry => Ok(setup),
            Ok(_) => {
                Err("this state is not on the board of the kind's example; see --kind and --blocks"
                    .to_owned())
            }
            Err(mistake) => Err(mistake.message),
        };
        Some(Case::new(line, setup))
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
        let label =
            |(asserts, place)| board.element_at(Sort::Label, place).map(|label| (asserts, label));
        match (verify::conclusions(board, &claims), cases.last_mut()) {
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
