//! The commands that prove rules, check paths, and study rules by experiment.

use super::{Outcome, negative_if};
use crate::shells::cli::arguments::{Analyze, Compare, Prove, RuleOptions, Verify, loader};
use crate::shells::cli::terminal::tell;
use crate::shells::cli::{Exit, Failure, Output, sources};
use crate::{Input, Loader, Verdict, analyze, compare, prove, verify};

pub fn prove(arguments: Prove, output: &mut Output) -> Outcome {
    let Prove { files, only, loaded, on, kind, picture, .. } = &arguments;
    let limits = RuleOptions {
        files: files.clone(),
        time_limit: arguments.time_limit,
        ..Default::default()
    };
    let mut loader = loaded.iter().fold(kind.apply(limits.loader()), Loader::import);
    if let Some(list) = only {
        loader = loader.theory_from(Input::new("--only", list));
    }
    let rules = loader.threads(arguments.threads.jobs()).load()?;
    let proofs = rules.prove_with(&prove::Options {
        on: on.as_deref().map(sources::puzzle).transpose()?,
        budget: arguments.budget,
        max_level: arguments.max_level,
        no_assumptions: arguments.no_assumptions,
        unneeded: arguments.unneeded,
        film: output.draws(),
        certificates: arguments.certificates.clone(),
    })?;
    if proofs.rules.is_empty() {
        tell("warning: there is no rule to prove");
    }
    let mut refutations = proofs.rules.iter().filter_map(|proof| proof.refutation.as_ref());
    if output.draws() {
        proofs.rules.iter().for_each(|proof| tell(&proof.summary));
        match refutations.find_map(|refutation| refutation.film.as_ref()) {
            Some(film) => output.film(film, picture)?,
            None => tell("there is no counter-example to draw"),
        }
    } else if arguments.as_test && !output.is_json() {
        refutations.try_for_each(|refutation| output.line(&refutation.test))?;
    } else {
        output.result(&proofs)?;
    }
    let is_negative = |verdict| matches!(verdict, Verdict::Refuted | Verdict::Vacuous);
    Ok(if proofs.rules.iter().any(|proof| is_negative(proof.verdict)) {
        Exit::Negative
    } else if proofs.rules.iter().all(|proof| proof.complete) {
        Exit::Success
    } else {
        Exit::Undecided
    })
}

pub fn verify(arguments: Verify, output: &mut Output) -> Outcome {
    let Verify { puzzle, path, files, assume_unique, kind } = arguments;
    if puzzle == "-" && path == "-" {
        let message = "the puzzle and the path cannot both come from standard input";
        return Err(Failure::Message(message.to_owned()));
    }
    let loader = kind.apply(loader(&files));
    let rules = if assume_unique { loader.assume_unique() } else { loader }.load()?;
    let verification = rules.verify(sources::puzzle(&puzzle)?, &sources::path(&path)?)?;
    output.result(&verification)?;
    Ok(match verification.error {
        None => Exit::Success,
        Some(refusal) if refusal.verdict == verify::Verdict::Undecided => Exit::Undecided,
        Some(_) => Exit::Negative,
    })
}

pub fn compare(arguments: Compare, output: &mut Output) -> Outcome {
    let Compare { first, second, base, results, prove, exact, puzzles, rules, kind } = arguments;
    if let Some(second) = second {
        let rules = kind.apply(rules.loader()).load()?;
        if prove {
            let answer = rules.subsumed(&first, &second)?;
            output.result(&answer)?;
            return Ok(answer.subsumed.map_or(Exit::Undecided, |own| negative_if(!own)));
        }
        let options = compare::Options { base, sample: puzzles.sample()? };
        let comparison = rules.compare(&first, &second, &options)?;
        output.result(&comparison)?;
        return Ok(negative_if(comparison.a.wrong + comparison.b.wrong > 0));
    }
    let rules = kind.apply(rules.loader()).theory_from(Input::new("the list", first)).load()?;
    let results = sources::puzzle(results.as_deref().unwrap_or("-"))?;
    let agreement = rules.compare_results(&results, exact)?;
    output.result(&agreement)?;
    Ok(if agreement.states.iter().all(|state| state.agrees) {
        Exit::Success
    } else if agreement.states.iter().all(|state| state.agrees || state.is_undecided) {
        Exit::Undecided
    } else {
        Exit::Negative
    })
}

pub fn analyze(arguments: Analyze, output: &mut Output) -> Outcome {
    let Analyze { name, theory, orders, puzzles, rules, kind } = arguments;
    let rules = kind.apply(rules.loader()).load()?;
    let options = analyze::Options { as_theory: name.is_none(), orders, sample: puzzles.sample()? };
    let analysis = rules.analyze(&name.or(theory).unwrap_or_default(), &options)?;
    output.result(&analysis)?;
    let mut answers = analysis.properties.iter().map(|property| property.answer);
    Ok(negative_if(answers.any(|answer| answer == analyze::Answer::Counterexample)))
}
