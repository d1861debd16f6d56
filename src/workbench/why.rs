//! The answer to "why does this rule not fire?", in words and as JSON.

use super::outcome::step_json;
use super::{Failure, report, rules};
use crate::board::{Board, Element, Function, Label, Mark, Place, Sort, State};
use crate::engine::{Engine, Found, Workspace};
use crate::logic::{Fuel, Kind, Value, Variable};
use crate::notation::{self, conclusion, grid, step_text};
use crate::solve::{self, Solutions};
use crate::verify;
use crate::why::{Failing, Lack, Miss, Nearest, Question, Stall};
use serde_json::json;

/// Chains are followed so far unless a level is given.
pub const USUAL_MAX_LEVEL: u32 = 12;
/// The search for a miss gets this share of the budget, since its turns are slow.
const SHARE: u64 = 25;

#[derive(Default)]
pub struct Answer {
    /// `None` if a limit came first.
    pub concludes: Option<bool>,
    step: Option<Found>,
    headline: String,
    /// A partial chain, or the steps from a supposition.
    chain: Option<String>,
    /// What the binding is of.
    lead: Option<String>,
    binding: Vec<(String, String)>,
    failing: Vec<Failing>,
    cells: Vec<Element>,
    note: Option<String>,
}

/// One conclusion, written as in a path.
pub fn read_conclusion(board: &Board, text: &str) -> Result<(bool, Label), Failure> {
    let claims =
        verify::conclusions(board, text.trim()).map(|(claims, _)| claims).unwrap_or_default();
    let read = match claims[..] {
        [(asserts, place)] => board.element_at(Sort::Label, place).map(|label| (asserts, label)),
        _ => None,
    };
    read.ok_or_else(|| Failure::Message(format!("`{text}` is not one conclusion about this puzzle; write it like 'r4c5≠6', 'r4c5!=6' or 'r4c5=6'")))
}

pub fn answer(question: Question, list: &str) -> Result<Answer, Failure> {
    let Question { engine, state, wanted, fuel } = question;
    let board = engine.board();
    let what =
        wanted.map_or("anything".to_owned(), |(asserts, label)| conclusion(board, asserts, label));
    let mut answer = Answer { concludes: Some(false), ..Answer::default() };
    if let Some((_, label)) = wanted.filter(|(_, label)| !state.is_open(*label)) {
        let known = conclusion(board, state.is(Mark::Value, label), label);
        answer.headline = format!("no rule concludes {what}: the state has {known} already");
        return Ok(answer);
    }
    let mut workspace = Workspace::default();
    for member in 0..engine.selection.members.len() {
        let found = engine.concluding(member, wanted, state, fuel, &mut workspace);
        if let Some(found) = found.map_err(|fault| rules::faulty(engine, fault))? {
            let (headline, mut binding) =
                (step_text(engine, &found), notation::binding(engine, &found));
            binding.retain(|(_, value)| !value.contains(" - ") && !value.ends_with(".}"));
            return Ok(Answer {
                concludes: Some(true),
                headline,
                binding,
                step: Some(found),
                ..answer
            });
        } else if fuel.is_out() {
            let name = engine.program.member_name(engine.member(member));
            answer.headline =
                format!("limit: the search stopped at {name}; see --max-level and --budget");
            return Ok(Answer { concludes: None, ..answer });
        }
    }
    let top = engine
        .selection
        .members
        .last()
        .filter(|last| engine.program[last.rule].body.calls_chains());
    let reach = top.map(|last| format!(", up to level {}", last.level)).unwrap_or_default();
    answer.headline = format!("{list} does not conclude {what}{reach}");
    answer.note = wanted.and_then(|wanted| contrary_solution(engine, state, wanted));
    let fuel = &fuel.sibling(fuel.left() / SHARE);
    match (Question { fuel, ..question }).nearest() {
        Some(Nearest::Miss(member, miss)) => {
            let name = engine.program.member_name(engine.member(member));
            answer.lead = Some(format!("the nearest miss is {name}, with"));
            answer.add_miss(
                engine,
                member,
                &engine.program[engine.member(member).rule].body.variables,
                miss,
            );
        }
        Some(Nearest::Stall(stall)) => answer.add_stall(engine, stall),
        None => answer.add_supposition(question, fuel),
    }
    Ok(answer)
}

fn contrary_solution(
    engine: &Engine,
    state: &State,
    (asserts, label): (bool, Label),
) -> Option<String> {
    let mut contrary = state.clone();
    match asserts {
        true => contrary.eliminate(engine.board(), label).ok()?,
        false => engine.assert(&mut contrary, label).ok()?,
    }
    matches!(solve::count_solutions(engine, &contrary), Solutions::One | Solutions::Several).then(
        || {
            format!(
                "the state has a solution with {}, so no sound rule concludes that",
                conclusion(engine.board(), !asserts, label)
            )
        },
    )
}

impl Answer {
    fn add_miss(&mut self, engine: &Engine, member: usize, variables: &[Variable], miss: Miss) {
        let board = engine.mirrored(engine.program[engine.member(member).rule].mirror);
        let mut places = Vec::new();
        for (variable, value) in variables.iter().zip(&miss.values) {
            let (sort, elements) = match (variable.kind, value) {
                (Kind::Element(sort), Value::Element(element)) => (sort, vec![*element]),
                (Kind::Set(sort), Value::Set(members)) => (sort, members.clone()),
                _ => continue,
            };
            places.extend(
                elements
                    .into_iter()
                    .map(|element| Place { number: 0, ..board.place(sort, element) }),
            );
        }
        let cell = |place| engine.board().element_at(Sort::Cell, place);
        self.cells = places.iter().copied().filter_map(cell).collect();
        if self.cells.is_empty() {
            self.cells = places
                .iter()
                .flat_map(|row| places.iter().filter_map(|column| cell(row.and(*column))))
                .collect();
        }
        self.binding = notation::named_values(engine.program, board, variables, &miss.values);
        self.failing = miss.failing;
    }

    fn add_stall(
        &mut self,
        engine: &Engine,
        Stall { member, chain, history, length, is_full, next }: Stall,
    ) {
        let (chain, board) = (
            &engine.program[chain],
            engine.mirrored(engine.program[engine.member(member).rule].mirror),
        );
        let text = notation::chain_text(engine.program, board, chain, &history);
        self.chain = Some(match (length, is_full) {
            (0, false) => format!("no chain `{}` takes a first step from {text}", chain.name.text),
            (0, true) => {
                format!("the chain `{}` would have to end at once, from {text}", chain.name.text)
            }
            (_, false) => format!("the longest partial chain has length {length}:\n    {text}"),
            (_, true) => format!(
                "a partial chain reaches length {length}, after which it must end:\n    {text}"
            ),
        });
        let Some((clause, miss)) = next else { return };
        let clause = &chain.clauses[clause];
        let kind = if clause.is_end { "end" } else { "step" };
        self.lead = Some(match miss.failing.is_empty() {
            true => format!("this {kind} would do, but not for a length that was asked for:"),
            false => format!("the nearest {kind} has"),
        });
        self.add_miss(engine, member, &clause.variables, miss);
    }

    /// For a zt-whip or zt-braid: how far its theory gets from the target.
    fn add_supposition(&mut self, Question { engine, state, wanted, .. }: Question, fuel: &Fuel) {
        let inner =
            (0..engine.selection.members.len()).find_map(|member| engine.inner(member).ok()?);
        let (Some((inner, _)), Some((false, target))) = (inner, wanted) else {
            self.lead = Some("a short search found no instance that comes near".to_owned());
            return;
        };
        let (mut supposed, mut steps, mut workspace) =
            (state.clone(), Vec::new(), Workspace::default());
        let mut end = inner.assert(&mut supposed, target);
        while end.is_ok() && !fuel.is_out() {
            let mut members = 0..inner.selection.members.len();
            let Some(step) = members
                .find_map(|member| inner.first(member, &supposed, fuel, &mut workspace).ok()?)
            else {
                break;
            };
            end = inner.apply(&mut supposed, &step.instance.conclusions);
            steps.push(format!("\n    {}", step_text(inner, &step)));
        }
        let end = match end {
            Err(_) => "a contradiction, though by no chain of the form and length asked for",
            Ok(()) if fuel.is_out() => "a limit",
            Ok(()) => "no contradiction",
        };
        let start = conclusion(engine.board(), true, target);
        self.chain = Some(format!(
            "from {start}, the theory reaches {end}{}{}",
            if steps.is_empty() { "" } else { ":" },
            steps.concat()
        ));
    }

    /// Each conjunct that fails, with its parts and what they lack.
    fn conjuncts(&self) -> impl Iterator<Item = (Vec<&Failing>, Vec<Lack>)> {
        let spans: std::collections::BTreeSet<_> =
            self.failing.iter().map(|failing| failing.conjunct).collect();
        spans.into_iter().map(|span| {
            let parts: Vec<&Failing> =
                self.failing.iter().filter(|failing| failing.conjunct == span).collect();
            let lacks: std::collections::BTreeSet<Lack> =
                parts.iter().flat_map(|part| part.lacks.clone()).collect();
            (parts, lacks.into_iter().collect())
        })
    }

    pub fn text(&self, engine: &Engine, state: &State) -> String {
        let (board, sources) = (engine.board(), &engine.program.sources);
        let pairs: Vec<String> =
            self.binding.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let binding = (!pairs.is_empty()).then(|| format!("    {}", pairs.join(", ")));
        let lines = [
            Some(&self.headline),
            self.note.as_ref(),
            self.chain.as_ref(),
            self.lead.as_ref(),
            binding.as_ref(),
        ];
        let mut text: String =
            lines.into_iter().flatten().map(|line| report::printable(line) + "\n").collect();
        for (parts, lacks) in self.conjuncts() {
            let (conjunct, reason) = (parts[0].conjunct, reason(board, &lacks));
            let mut labels = vec![(conjunct, &*reason)];
            labels.extend(
                parts
                    .iter()
                    .filter(|part| part.part != conjunct)
                    .map(|part| (part.part, "this part fails")),
            );
            labels.dedup();
            let words = sources.slice(conjunct).split_whitespace().collect::<Vec<_>>().join(" ");
            text += &report::underline(sources, "Fails", &words, labels);
        }
        if !self.failing.is_empty() {
            let cell_of = |lack: &Lack| board.apply(Function::CellOf, lack.label, 0);
            let breaking: Vec<Element> =
                self.failing.iter().flat_map(|failing| &failing.lacks).map(cell_of).collect();
            let sign = |cell| {
                if breaking.contains(&cell) {
                    "@"
                } else if self.cells.contains(&cell) {
                    "*"
                } else {
                    " "
                }
            };
            text += "* marks the pattern, and @ what breaks it.\n";
            text += &grid::picture(board, state, &sign);
        }
        text
    }

    pub fn json(&self, engine: &Engine) -> serde_json::Value {
        let (board, sources) = (engine.board(), &engine.program.sources);
        let conjunct = |(parts, lacks): (Vec<&Failing>, Vec<Lack>)| {
            let (span, labels) = (parts[0].conjunct, |is_wanted| {
                notation::label_names(
                    board,
                    lacks.iter().filter(|lack| lack.is_wanted == is_wanted).map(|lack| lack.label),
                )
            });
            let (line, column) = sources.line_and_column(span);
            json!({
                "file": sources.name(span.file), "line": line, "column": column, "text": sources.slice(span),
                "message": reason(board, &lacks), "extra": labels(false), "missing": labels(true),
            })
        };
        json!({
            "concludes": self.concludes,
            "message": self.headline,
            "note": self.note,
            "step": self.step.as_ref().map(|step| step_json(engine, step)),
            "chain": self.chain,
            "binding": self.binding.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<serde_json::Map<_, _>>(),
            "failing": self.conjuncts().map(conjunct).collect::<Vec<_>>(),
        })
    }
}

fn reason(board: &Board, lacks: &[Lack]) -> String {
    let group = |lacks: &[Lack]| {
        let (names, mark) = (
            notation::label_names(board, lacks.iter().map(|lack| lack.label)).join(", "),
            lacks[0].mark.name(),
        );
        match (lacks.len(), lacks[0].is_wanted) {
            (1, true) => format!("{names} is not a {mark}"),
            (1, false) => format!("{names} is a {mark}"),
            (_, true) => format!("{names} are not {mark}s"),
            (_, false) => format!("{names} are {mark}s"),
        }
    };
    let groups: Vec<String> =
        lacks.chunk_by(|a, b| (a.mark, a.is_wanted) == (b.mark, b.is_wanted)).map(group).collect();
    if groups.is_empty() {
        "false for these values".to_owned()
    } else {
        format!("false, since {}", groups.join(" and "))
    }
}
