//! Tries to prove the stability from which a theory's confluence follows.

use super::{Answer, Property};
use crate::{Error, Rules};
use sudolog_language::logic::Member;
use sudolog_prover::prove::{Flattened, Inclusion};

/// In thousands of conflicts, for all the rules together.
const USUAL_BUDGET: u32 = 300;

/// `confluent` is what the experiment found.
pub fn property(rules: &Rules, members: &[Member], confluent: Answer) -> Result<Property, Error> {
    let plain = |answer, message| Property {
        property: "stable".to_owned(),
        answer,
        message,
        tries: None,
        counterexample: None,
    };
    let unproved = |reason: &str| {
        let upshot = if confluent == Answer::NoCounterexample {
            ", so confluence was only sampled"
        } else {
            ""
        };
        Ok(plain(Answer::Untested, format!("not proved{reason}{upshot}")))
    };
    if confluent == Answer::Counterexample {
        return unproved(", since it is not confluent");
    } else if rules.form.takes_clues {
        return unproved(" for a kind with clues");
    }
    let mut rules = rules.clone();
    let theory = Flattened::add(rules.checker_mut(), members);
    let lasting = theory.lasting(&mut rules.checker_mut().program);
    let budget = u64::from(rules.settings.budget.unwrap_or(USUAL_BUDGET)) * 1_000;
    match rules
        .ask_prover(budget, |prover| prover.is_stable(&theory, &lasting))
        .map_err(rules.faulty())?
    {
        Inclusion::Proved { is_general } => {
            let scope = rules.scope_text(is_general);
            Ok(plain(
                Answer::Proved,
                format!("proved for {scope}, so the theory is confluent if its rules are sound"),
            ))
        }
        Inclusion::Unknown(member) => {
            unproved(&format!(" for {}", rules.program().member_name(&member)))
        }
        Inclusion::Refuted(_) => unproved(""),
    }
}
