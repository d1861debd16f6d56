//! Says how a call of a chain is searched, and what would make it faster.

use super::walk::{Flaw, Misfit};
use super::{ChainPlan, KERNELS_UP_TO};
use crate::plan::{ChainStage, Explanation};
use sudolog_language::logic::Chain;

const GRAPH: &str =
    "a graph of what `previous` reads, built once in a state and searched breadth first";

impl ChainPlan {
    pub fn explain(&self, chain: &Chain, call: &ChainStage) -> Explanation {
        let graph = self.graph.as_ref().filter(|_| !call.partial);
        let other_call = Flaw::Parameters.into();
        let walk = match &self.walk {
            Ok(walk) if walk.target_of(&call.terms()).is_none() => Err(&other_call),
            walk => walk.as_ref(),
        };
        let mut explanation = Explanation::default();
        let mut say = |line: &str| explanation.lines.push(line.to_owned());
        match (walk, graph) {
            (Ok(walk), None) => walk.methods(call.partial, call.named).into_iter().for_each(say),
            (Ok(walk), Some(_)) if call.length <= KERNELS_UP_TO => {
                walk.methods(call.partial, call.named).into_iter().for_each(say)
            }
            (_, Some(_)) => say(GRAPH),
            (Err(_), None) => {
                if self.widest_walk.is_some() && !call.partial {
                    say("sound by its shape, so only the targets of a braid as short are tried");
                }
                say(match self.window {
                    Some(_) => {
                        "the general search: by nested loops, and once for steps that leave the same"
                    }
                    None => "the general search: each sequence of steps, by nested loops",
                })
            }
        }
        match walk {
            _ if graph.is_some() => {}
            Ok(walk) => {
                let hint = "part of this is not a fixed demand on one field, so it is tested step \
                            by step, and orders of the same steps are searched apart";
                explanation.hints.extend(walk.residues().map(|span| (span, hint.to_owned())));
            }
            Err(Misfit { flaw, clause, unread, .. }) => {
                let fields = clause.map(|clause| &chain.clauses[usize::from(clause)]);
                let field = fields.and_then(|clause| {
                    Some(clause.variables[clause.pattern.binders.first()?.variable.0].span)
                });
                let gain = if self.widest_walk.is_some() { "several" } else { "tens of" };
                let hint = format!(
                    "`{}` is no walk from slot to slot, which would be {gain} times as fast: {}",
                    chain.name.text,
                    flaw.explanation()
                );
                let span = unread.last().copied().or(field).unwrap_or(chain.name.span);
                explanation.hints.push((span, hint));
            }
        }
        explanation
    }
}
