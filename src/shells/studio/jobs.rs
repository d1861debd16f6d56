//! What the page can ask for. `web/studio/server.js` describes the answers.

use crate::workbench::files::{Disk, Texts};
use crate::workbench::outcome::{consistent, uniqueness_warning, verdict};
use crate::workbench::proofs::{self, Settings};
use crate::workbench::{Context, Failure, KindOptions, RuleOptions, faults, films, rules, why};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use sudolog_engine::solve::{self, Generator, Options, Step};
use sudolog_engine::{Engine, Matches, Setup, Workspace};
use sudolog_formats::notation::grid;
use sudolog_language::check::{Checker, Files};
use sudolog_language::ide::{self, vocabulary};
use sudolog_language::logic::{Entry, MAX_LEVEL, Watch};
use sudolog_language::syntax::{self, Diagnostic, FileId, Sources};
use sudolog_prover::why::Question;

/// Without a level from the page, chains are matched so far.
const MATCH_LEVEL: u32 = 8;

/// All that the page holds. An empty text stands for the default.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Order {
    name: String,
    source: String,
    /// The other named files that the page has edited.
    edited: Vec<File>,
    puzzle: String,
    kind: String,
    list: String,
    level: Option<u32>,
    unique: bool,
    conclusion: String,
    seed: u64,
}

#[derive(Deserialize, Serialize)]
struct File {
    name: String,
    source: String,
}

pub struct Job<'a> {
    order: Order,
    files: &'a [PathBuf],
    watch: Arc<dyn Watch>,
    warnings: Arc<Mutex<Vec<String>>>,
    /// The files that the order's own uses, as they were read.
    used: RefCell<Vec<File>>,
}

type Answer = Result<Value, Failure>;
type Work = fn(&Job) -> Answer;

pub fn named(name: &str) -> Option<Work> {
    Some(match name {
        "start" => start,
        "files" => files,
        "library" => library,
        "check" => check,
        "format" => format,
        "show" => show,
        "match" => matches,
        "solve" => path,
        "prove" => prove,
        "why" => explain,
        "generate" => generate,
        _ => return None,
    })
}

impl<'a> Job<'a> {
    pub fn new(order: Order, files: &'a [PathBuf], watch: Arc<dyn Watch>) -> Self {
        Job { order, files, watch, warnings: Arc::default(), used: RefCell::default() }
    }

    pub fn run(&self, work: Work) -> Answer {
        let mut answer = work(self)?;
        answer["warnings"] = json!(self.warnings.lock().map(|all| all.clone()).unwrap_or_default());
        answer["used"] = json!(self.used.take());
        Ok(answer)
    }

    /// As they are on the disk now.
    fn named_files(&self) -> Vec<File> {
        let read = |path: &PathBuf| {
            let (_, source) = Disk.read(path).ok()?;
            Some(File { name: path.display().to_string(), source })
        };
        self.files.iter().filter_map(read).collect()
    }

    fn checker(&self) -> Result<Checker, Failure> {
        // The first text of a name counts, so what the page shows comes before the disk.
        let mut texts = vec![(PathBuf::from(&self.order.name), self.order.source.clone())];
        for File { name, source } in self.order.edited.iter().chain(&self.named_files()) {
            texts.push((name.into(), source.clone()));
        }
        let files = Texts { texts: &texts, reads_disk: false };
        let mut checker = Checker::with_library(crate::library::FILES);
        checker.load(Path::new(&self.order.name), &files).map_err(Failure::Message)?;

        // A `use` may spell a path otherwise than the page, which knows only its own names.
        let identity = |path: &Path| files.read(path).ok().map(|(identity, _)| identity);
        let sources = &checker.program.sources;
        let loaded =
            (0..sources.next_file().0).map(FileId).filter(|&file| !checker.is_library_file(file));
        let mut used = Vec::new();
        for file in loaded.skip(1) {
            let wanted = identity(Path::new(sources.name(file)));
            if let Some((name, source)) = texts.iter().find(|(name, _)| identity(name) == wanted) {
                used.push(File { name: name.display().to_string(), source: source.clone() });
            }
        }
        self.used.replace(used);
        Ok(checker)
    }

    fn context_of(&self, mut checker: Checker) -> Result<Context, Failure> {
        // The editor shows those.
        checker.diagnostics.retain(Diagnostic::is_error);
        let (kind, warnings) = (chosen(&self.order.kind).map(str::to_owned), self.warnings.clone());
        let warn = move |warning: &str| {
            warnings.lock().into_iter().for_each(|mut all| all.push(warning.to_owned()))
        };
        Context::new(checker, &KindOptions { kind, ..KindOptions::default() }, Arc::new(warn))
    }

    /// The rules that the page lists, or else those of its file.
    fn subject(&self) -> Result<(Context, Vec<Entry>), Failure> {
        let mut context = self.context_of(self.checker()?)?;
        let entries = match chosen(&self.order.list) {
            Some(list) => rules::entries(&mut context, "the list of rules", Some(list))?,
            None => rules::loaded(&context),
        };
        match entries.is_empty() {
            true => Err(Failure::Message(
                "there is no rule in the editor, and none is listed".to_owned(),
            )),
            false => Ok((context, entries)),
        }
    }

    fn engine<'c>(
        &self,
        context: &'c Context,
        entries: &[Entry],
        usual_level: u32,
    ) -> Result<Engine<'c>, Failure> {
        let (options, level) = (
            RuleOptions { assume_unique: self.order.unique, ..RuleOptions::default() },
            self.order.level,
        );
        rules::bounded_engine(
            context,
            entries,
            &options,
            level.unwrap_or(usual_level).min(MAX_LEVEL as u32),
        )
    }

    fn read(&self, context: &mut Context) -> Result<Setup, Failure> {
        context.read("the puzzle", &self.order.puzzle)
    }

    fn options(&self) -> Options {
        Options {
            watch: Some(self.watch.clone()),
            ..Options::within(RuleOptions::default().budget())
        }
    }

    fn list_name(&self) -> &str {
        chosen(&self.order.list).unwrap_or(&self.order.name)
    }
}

fn chosen(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn start(job: &Job) -> Answer {
    let checker = Checker::with_library(crate::library::FILES);
    let names = checker.visible().into_iter().map(|listed| checker.program.listed_name(listed));
    let library: Vec<&str> = names.map(|name| &*name.text).collect();
    let words = |class| {
        let all = vocabulary::after(&checker.program.signature, "").into_iter();
        all.filter(|own| own.class == class).map(|own| own.word).collect::<Vec<_>>()
    };
    Ok(json!({
        "files": job.named_files(),
        "library": library,
        "keywords": words(ide::Class::Keyword),
        "sorts": words(ide::Class::Sort),
        "sample": {
            "source": include_str!("../../../examples/wing.rules"),
            "puzzle": include_str!("../../../examples/wing.txt"),
        },
    }))
}

fn files(job: &Job) -> Answer {
    Ok(json!({ "files": job.named_files() }))
}

fn library(job: &Job) -> Answer {
    let missing = || {
        Failure::Message(format!("the library has no rule or theory named `{}`", job.order.list))
    };
    Ok(
        json!({ "source": ide::library_excerpt(crate::library::FILES, job.order.list.trim()).ok_or_else(missing)? }),
    )
}

fn check(job: &Job) -> Answer {
    let (checker, text) = (job.checker()?, &job.order.source);
    let sources = &checker.program.sources;
    let convert = |diagnostic: &Diagnostic| {
        let (mut json, span) =
            (crate::workbench::report::json(sources, diagnostic), diagnostic.span);
        if sources.name(span.file) == job.order.name && sources.text(span.file) == text {
            json["range"] =
                json!([span.start, span.end].map(|offset| text[..offset].encode_utf16().count()));
        }
        json
    };
    Ok(json!({
        "diagnostics": faults::all(&checker).iter().take(100).map(convert).collect::<Vec<_>>(),
        "kinds": checker.program.kinds.iter().map(|kind| &kind.name.text).collect::<Vec<_>>(),
    }))
}

fn format(job: &Job) -> Answer {
    let mut sources = Sources::default();
    let file = sources.add(&job.order.name, &job.order.source);
    Ok(json!({
        "source": syntax::format(&sources, file).map_err(|mistakes| Failure::of(&sources, &mistakes))?,
    }))
}

/// Mistakes in the rules do not keep a grid from showing.
fn show(job: &Job) -> Answer {
    let checker = Some(job.checker()?).filter(|checker| !checker.has_errors());
    let mut context =
        job.context_of(checker.unwrap_or_else(|| Checker::with_library(crate::library::FILES)))?;
    let setup = job.read(&mut context)?;
    let engine = job.engine(&context, &[], 0)?;
    Ok(json!({
        "film": films::state(&engine, &consistent(&engine, &setup).map_err(Failure::Message)?),
    }))
}

fn matches(job: &Job) -> Answer {
    let (mut context, entries) = job.subject()?;
    let setup = job.read(&mut context)?;
    let engine = job.engine(&context, &entries, MATCH_LEVEL)?;
    let state = consistent(&engine, &setup).map_err(Failure::Message)?;
    let found = engine.matches(&state, &job.options().fuel(), &mut Workspace::default());
    let Matches { found: steps, limit } = found.map_err(|fault| rules::faulty(&engine, fault))?;
    let mut film = films::matches(&engine, &state, job.list_name(), &steps, limit);
    if engine
        .selection
        .members
        .last()
        .is_some_and(|last| job.order.level.unwrap_or(MATCH_LEVEL) == last.level)
    {
        film.summary += &format!(", up to level {}", job.order.level.unwrap_or(MATCH_LEVEL));
    }
    Ok(json!({ "film": film }))
}

fn path(job: &Job) -> Answer {
    let mut context = job.context_of(job.checker()?)?;
    let entries = rules::entries(&mut context, "the list of rules", chosen(&job.order.list))?;
    let setup = job.read(&mut context)?;
    let engine = job.engine(&context, &entries, MAX_LEVEL as u32)?;
    if job.order.unique {
        uniqueness_warning(&engine, &setup).inspect(|warning| (context.warn)(warning));
    }
    let outcome = solve::solve(&engine, &mut Workspace::default(), &setup, &job.options());
    let outcome = outcome.map_err(|fault| rules::faulty(&engine, fault))?;
    Ok(json!({ "film": films::path(&engine, &setup, &outcome, verdict(&engine, &outcome)) }))
}

fn prove(job: &Job) -> Answer {
    let (context, entries) = job.subject()?;
    let verdict = |task| {
        let settings = Settings { watch: Some(job.watch.clone()), ..Settings::default() };
        let report = proofs::examine(&context, task, settings)?;
        let example = report.shown().map(|shown| {
            json!({
                "film": films::counterexample(&shown),
                "state": shown.state(),
                "test": shown.test(),
            })
        });
        Ok(json!({
            "verdict": report.verdict.name(),
            "complete": report.verdict.is_complete(),
            "summary": report.summary(),
            "counterexample": example,
        }))
    };
    let tasks = proofs::tasks(
        &context,
        &entries,
        chosen(&job.order.kind).is_some_and(|kind| kind != "sudoku"),
    )?;
    Ok(json!({ "proofs": tasks.iter().map(verdict).collect::<Result<Vec<Value>, Failure>>()? }))
}

fn explain(job: &Job) -> Answer {
    let (mut context, entries) = job.subject()?;
    let setup = job.read(&mut context)?;
    let engine = &job.engine(&context, &entries, why::USUAL_MAX_LEVEL)?;
    let state = &consistent(engine, &setup).map_err(Failure::Message)?;
    let wanted = chosen(&job.order.conclusion)
        .map(|text| why::read_conclusion(engine.board(), text))
        .transpose()?;
    let answer =
        why::answer(Question::new(engine, state, wanted, &job.options().fuel()), job.list_name())?;
    Ok(json!({ "text": answer.text(engine, state) }))
}

/// A puzzle whose path under those rules and `default` uses one of them.
fn generate(job: &Job) -> Answer {
    let (context, entries) = job.subject()?;
    if !context.layout.is_plain_sudoku() {
        return Err(Failure::Message("puzzles can be made only for plain Sudoku".to_owned()));
    }
    let wanted: Vec<_> =
        context.program.listed_rules(&entries).into_iter().map(|(rule, _)| rule).collect();
    let theory = [entries, vec![Entry::whole(context.default_theory())]].concat();
    let engine = job.engine(&context, &theory, MATCH_LEVEL)?;
    let (mut generator, mut workspace) =
        (Generator::new(&engine, job.order.seed), Workspace::default());
    while !job.watch.wants_to_stop() {
        let setup = generator.puzzle();
        let outcome = solve::solve(&engine, &mut workspace, &setup, &job.options());
        let outcome = outcome.map_err(|fault| rules::faulty(&engine, fault))?;
        let is_wanted = |step: &Step| {
            matches!(
                step,
                Step::Rule(found)
                    if wanted.contains(&engine.member(found.member).rule)
            )
        };
        if let Some(frame) = outcome.steps.iter().position(is_wanted) {
            let film = films::path(&engine, &setup, &outcome, verdict(&engine, &outcome));
            return Ok(json!({
                "puzzle": grid::line(engine.board(), &engine.load(&setup).0),
                "film": film,
                "frame": frame,
            }));
        }
    }
    Err(Failure::Message(
        "no puzzle needed it in the time allowed; `sudolog generate --needs` can try a weaker \
         theory"
            .to_owned(),
    ))
}
