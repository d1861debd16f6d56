//! Tells a player what is wrong with their grid, or else its easiest step, and no more than is asked.

mod mistakes;

pub use mistakes::Mistake;

use crate::api::load::state_to_draw;
use crate::api::report::outcome::limit_text;
use crate::api::run::with_deep_stack;
use crate::{Error, Film, Input, Rules, Score, Step};
use mistakes::Game;
use serde::Serialize;
use std::fmt;
use sudolog_engine::solve::next_step;
use sudolog_engine::{Engine, Found, Workspace};
use sudolog_formats::explain::{Explanation, Role, Scene, Words};
use sudolog_formats::input::{self, Form, Puzzle};
use sudolog_formats::notation::Symbols;
use sudolog_formats::picture::Recorder;
use sudolog_language::board::{Board, Function, Label, Sort, State};
use sudolog_language::logic::{Fuel, Member};

/// For the steps that lead on to a number, in a grid without marks.
const FURTHER_FUEL: u64 = 1_500_000;
const MAX_FURTHER_STEPS: usize = 12;

/// Whose grid to look at, and how much to tell.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The player's numbers and marks. By default, they are those of the puzzle's own text.
    pub state: Option<Input>,
    /// How much the message, the text and the film give away. The other fields always have all.
    pub tell: Stage,
    /// Draw [`Hint::film`].
    pub film: bool,
}

/// How much a hint gives away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Which technique to look for, or that there is a mistake.
    Technique,
    /// Also the cells to look at.
    Where,
    /// The whole step, or what each mistake is.
    #[default]
    Step,
}

/// What a player's grid needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It is right so far, and there is a step.
    Step,
    /// It has a wrong number, or lacks a mark that it needs.
    Mistake,
    /// It is full and right.
    Solved,
    /// It is right so far, but no step was found.
    Stuck,
}

/// What to tell a player. It displays as its message, and at the last stage as its steps too.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// What the grid needs.
    pub status: Status,
    /// The hint in words, up to the stage that was asked for.
    pub message: String,
    /// All of them, in reading order.
    pub mistakes: Vec<Mistake>,
    /// The easiest one, if there is no mistake.
    pub step: Option<Step>,
    /// The cells of the step's pattern, or those with mistakes.
    pub cells: Vec<String>,
    /// A player without marks cannot note an elimination. For such a grid, these steps lead on to a
    /// number, if a few will do.
    pub further: Vec<Step>,
    /// False if a limit ended the search for a step.
    pub complete: bool,
    /// If it was asked for.
    #[serde(skip)]
    pub film: Option<Film>,
    #[serde(skip)]
    stage: Stage,
}

/// A step, with its value on a scale and the state before it.
type Taken = (Found, Option<Score>, State);

impl Rules {
    /// A hint for a puzzle, which must have one solution. Every step is checked against that.
    pub fn hint(&self, puzzle: impl Into<Input>, options: &Options) -> Result<Hint, Error> {
        let puzzle = puzzle.into();
        if let Some(rules) = self.for_clues_of(&puzzle)? {
            return rules.hint(puzzle, options);
        }
        with_deep_stack(|| {
            let given = self.parse_quietly(&puzzle)?;
            let played =
                options.state.as_ref().map(|state| self.parse_played(state, &given)).transpose()?;
            let layout = self.layout_in(&puzzle, &given)?;
            let engine = &self.engine(&layout, &self.solving_theory())?;
            let game = Game::new(engine, &given, played.as_ref(), self.settings.watch())?;
            let mut teller = Teller {
                engine,
                options,
                recorder: options.film.then(|| Recorder::new(engine.board())),
            };
            let mistakes = game.mistakes(engine.board());
            let mut hint = if mistakes.is_empty() {
                let (state, fuel) = (
                    state_to_draw(engine, &game.played, options.film)?,
                    self.settings.search().fuel(),
                );
                teller.steps(&self.next_steps(engine, &game, &state, &fuel)?, &state, &fuel)
            } else {
                teller.mistakes(mistakes, &game.drawable(engine))
            };
            hint.film =
                teller.recorder.map(|recorder| Film::of(recorder, "A hint", hint.message.clone()));
            Ok(hint)
        })
    }

    /// A player's grid has the symbols of its puzzle, and need not repeat its blocks or its clues.
    fn parse_played(&self, state: &Input, puzzle: &Puzzle) -> Result<Puzzle, Error> {
        let alphabet =
            puzzle.geometry.alphabet.first().copied().filter(|_| puzzle.geometry.numbers() > 9);
        let bare = Form { draws_blocks: false, alphabet, ..self.form };
        match input::read_one(&state.text, bare) {
            Ok(played) if !self.form.is_map => Ok(played),
            _ => self.parse_quietly(state),
        }
    }

    /// The easiest step, and those that a player without marks needs after it.
    fn next_steps(
        &self,
        engine: &Engine,
        game: &Game,
        state: &State,
        fuel: &Fuel,
    ) -> Result<Vec<Taken>, Error> {
        let (mut state, mut workspace, mut steps) =
            (state.clone(), Workspace::default(), Vec::new());
        let further_fuel = fuel.sibling(FURTHER_FUEL);
        while steps.len() <= MAX_FURTHER_STEPS {
            let fuel = if steps.is_empty() { fuel } else { &further_fuel };
            let step = next_step(engine, &mut workspace, &state, fuel).map_err(self.faulty())?;
            let Some((found, score)) = step else { break };
            game.check(engine, &found)?;
            let conclusions = found.instance.conclusions.clone();
            steps.push((found, score.map(Score::of), state.clone()));
            if game.has_marks || !conclusions.values.is_empty() {
                return Ok(without_detours(engine, steps, fuel));
            }
            engine.apply(&mut state, &conclusions).expect("it agrees with the solution");
        }
        steps.truncate(1);
        Ok(steps)
    }
}

/// Drops the steps that the last can do without, unless the hint would then begin with a harder one.
fn without_detours(engine: &Engine, mut steps: Vec<Taken>, fuel: &Fuel) -> Vec<Taken> {
    let hardness = |(found, score, _): &Taken| (*score, engine.member(found.member).level);
    for doubted in (0..steps.len() - 1).rev() {
        let mut state = steps[doubted].2.clone();
        let replay = |(found, score, _): &Taken| {
            let conclusions = engine.replay(found, &state, fuel)?;
            let is_whole = found
                .instance
                .conclusions
                .iter()
                .all(|own| conclusions.iter().any(|other| other == own));
            let again = engine.found(
                found.member,
                found.instance.clone(),
                found.refutation.clone(),
                &state,
            );
            let before = state.clone();
            (is_whole && engine.apply(&mut state, &found.instance.conclusions).is_ok())
                .then_some((again, *score, before))
        };
        let rest: Option<Vec<Taken>> = steps[doubted + 1..].iter().map(replay).collect();
        if let Some(rest) = rest.filter(|rest| {
            !fuel.is_out() && (doubted > 0 || hardness(&rest[0]) <= hardness(&steps[0]))
        }) {
            steps.splice(doubted.., rest);
        }
    }
    steps
}

/// A rule's doc comment on one line, with the values of its indices filled in.
fn description(engine: &Engine, member: &Member) -> String {
    let rule = &engine.program[member.rule];
    let index = |word: &str| {
        rule.body
            .variables
            .iter()
            .zip(&member.indices)
            .find(|own| own.0.name == word)
            .map(|own| own.1)
    };
    let words = rule.doc.own_text().split_whitespace();
    Vec::from_iter(words.map(|word| index(word).map_or(word.to_owned(), i64::to_string))).join(" ")
}

/// Puts a hint into words and pictures.
struct Teller<'a> {
    engine: &'a Engine<'a>,
    options: &'a Options,
    recorder: Option<Recorder<'a>>,
}

impl Teller<'_> {
    fn mistakes(&mut self, mistakes: Vec<(Label, Role, Mistake)>, state: &State) -> Hint {
        let labels: Vec<Label> = mistakes.iter().map(|own| own.0).collect();
        let there_are = match labels.len() {
            1 => "There is a mistake".to_owned(),
            count => format!("There are {count} mistakes"),
        };
        let message = match self.options.tell {
            Stage::Technique => format!("{there_are}."),
            Stage::Where => format!("{there_are}, in {}.", self.place(&labels)),
            Stage::Step => Vec::from_iter(mistakes.iter().map(|own| &*own.2.message)).join("\n"),
        };
        let mut scene = self.outline(&labels, &message);
        if self.options.tell == Stage::Step {
            mistakes.iter().for_each(|&(label, role, _)| scene.cast(label, role));
        }
        self.draw(state, String::new(), scene);
        let mistakes = mistakes.into_iter().map(|own| own.2).collect();
        Hint { mistakes, ..self.hint(Status::Mistake, message, &labels) }
    }

    fn steps(&mut self, steps: &[Taken], state: &State, fuel: &Fuel) -> Hint {
        let engine = self.engine;
        let Some((found, ..)) = steps.first() else {
            let (status, message) = match fuel.limit() {
                _ if state.is_solved() => (Status::Solved, "The puzzle is solved.".to_owned()),
                Some(limit) => {
                    (Status::Stuck, format!("There is no mistake, but {}.", limit_text(limit)))
                }
                None => (
                    Status::Stuck,
                    "There is no mistake, but no rule of the theory applies; for the hardest puzzles, choose `SE` with --theory.".to_owned(),
                ),
            };
            self.draw(state, String::new(), self.outline(&[], &message));
            return Hint { complete: !fuel.is_out(), ..self.hint(status, message, &[]) };
        };
        let signs = Explanation::new(engine, state, found).scene().signs;
        let mut pattern: Vec<Label> = signs.keys().copied().collect();
        if signs.values().any(|sign| sign.role != Role::Eliminated) {
            pattern.retain(|label| signs[label].role != Role::Eliminated);
        }
        let member = engine.member(found.member);
        let mut message =
            format!("Look for this technique: {}.", engine.program.member_name(member));
        let doc = description(engine, member);
        message.extend([" ", &doc].into_iter().filter(|_| !doc.is_empty()));
        if self.options.tell == Stage::Where {
            message += &format!("\nLook at {}.", self.place(&pattern));
        }
        let step = |(found, score, state): &Taken| {
            let mut step = Step::of_instance(engine, state, found);
            step.score = *score;
            step
        };
        let mut told: Vec<Step> = steps.iter().map(step).collect();
        if self.options.tell < Stage::Step {
            self.draw(state, String::new(), self.outline(&pattern, &message));
        } else {
            message.clone_from(&told[0].explanation);
            for (found, _, state) in steps.iter().filter(|_| self.options.film) {
                let explained = Explanation::new(engine, state, found);
                self.draw(
                    state,
                    Symbols::Own.instance(engine, found, explained.grounds.as_deref()),
                    explained.scene(),
                );
            }
        }
        let further = told.split_off(1);
        Hint { step: told.pop(), further, ..self.hint(Status::Step, message, &pattern) }
    }

    fn hint(&self, status: Status, message: String, labels: &[Label]) -> Hint {
        let board = self.engine.board();
        let name = |cell| sudolog_formats::notation::name(board, Sort::Cell, cell);
        let (cells, stage) =
            (cells_of(board, labels).into_iter().map(name).collect(), self.options.tell);
        let (mistakes, step, further, film) = Default::default();
        Hint { status, message, mistakes, step, cells, further, complete: true, film, stage }
    }

    fn place(&self, labels: &[Label]) -> String {
        let board = self.engine.board();
        Words(board).things(
            cells_of(board, labels).into_iter().map(|cell| board.place(Sort::Cell, cell)),
            "and",
        )
    }

    /// A scene that shades the cells of some labels, unless the stage keeps those back.
    fn outline(&self, labels: &[Label], message: &str) -> Scene {
        let labels = if self.options.tell == Stage::Technique { &[] } else { labels };
        // The slots of the cells come first, in their order.
        let slots = cells_of(self.engine.board(), labels).into_iter().collect();
        Scene { slots, sentence: message.replace('\n', " "), ..Scene::default() }
    }

    fn draw(&mut self, state: &State, text: String, scene: Scene) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(state, text, None, scene);
        }
    }
}

/// Of labels that are in order; each once.
fn cells_of(board: &Board, labels: &[Label]) -> Vec<u32> {
    let mut cells: Vec<u32> =
        labels.iter().map(|&label| board.apply(Function::CellOf, label, 0)).collect();
    cells.dedup();
    cells
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.step {
            Some(step) if self.stage == Stage::Step => {
                [step].into_iter().chain(&self.further).try_for_each(|step| writeln!(f, "{step:#}"))
            }
            _ => writeln!(f, "{}", crate::wording::printable(&self.message)),
        }
    }
}
