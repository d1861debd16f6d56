//! Works out which clauses a chain has, through the chains that it extends.

use super::ChainSource;
use crate::check::names::{ModuleId, duplicate, unknown};
use crate::check::{Checker, Referent};
use crate::logic::*;
use crate::syntax::ast::{self, ClauseHead, Name};
use crate::syntax::{Code, Diagnostic};
use std::sync::Arc;

/// A bit of a word stands for each clause, and one for the start.
const MAX_CLAUSES: usize = 63;
const MAX_LINEAGE: usize = 64;

/// One ancestor of a chain, or the chain itself.
pub struct Layer {
    pub ast: Arc<ast::Chain>,
    pub scope: Vec<ModuleId>,
}

/// A clause with all the blocks that it must satisfy, each with the scope it was written in.
#[derive(Clone)]
pub struct Draft<'a> {
    pub clause: &'a ast::Clause,
    pub fields: (&'a ast::Fields, &'a [ModuleId]),
    pub blocks: Vec<(&'a ast::Block, &'a [ModuleId])>,
}

pub fn clause_name(clause: &ast::Clause) -> &str {
    clause.name.as_ref().map_or(if clause.is_end { "end" } else { "step" }, |name| &name.text)
}

impl Checker {
    /// The chain's ancestors, the oldest first, and then itself.
    pub(super) fn lineage(&mut self, mut id: ChainId) -> Option<Vec<Layer>> {
        let mut lineage = Vec::new();
        loop {
            let ChainSource { ast, module, .. } = &self.chain_sources[id.0];
            let scope = &self.modules[module.0].scope;
            lineage.insert(0, Layer { ast: ast.clone(), scope: scope.clone() });
            let Some(base) = &ast.base else { return Some(lineage) };
            // `chain whip extends whip` means the whip that this one shadows.
            let scope = if base.text == ast.name.text { &scope[1..] } else { scope };
            let failure = match self.find_chain(scope, &base.text) {
                Some(_) if lineage.len() > MAX_LINEAGE => {
                    let message = format!(
                        "`{}` extends itself, or more than {MAX_LINEAGE} others",
                        ast.name.text
                    );
                    Diagnostic::new(Code::RecursiveDefinition, base.span, message)
                        .help("write one of them out")
                }
                Some(found) => {
                    self.mention(base.span, self.program[found].name.span, || Referent::Chain);
                    id = found;
                    continue;
                }
                None if self.is_broken(scope, &base.text) => return None,
                None => {
                    let known = self.layers(scope).flat_map(|layer| layer.chains.keys());
                    let unreached = self.unreached.names(&["chain"]);
                    unknown("chain", base, known.map(String::as_str).chain(unreached))
                }
            };
            self.diagnostics.push(failure);
            return None;
        }
    }

    pub(super) fn drafts<'a>(&mut self, chain: &Name, lineage: &'a [Layer]) -> Vec<Draft<'a>> {
        let mut clauses: Vec<(&ast::Clause, &[ModuleId])> = Vec::new();
        for layer in lineage {
            let own = &layer.ast.clauses;
            clauses.retain(|(old, _)| own.iter().all(|new| clause_name(new) != clause_name(old)));
            for clause in own {
                let twin = clauses
                    .iter()
                    .filter_map(|(other, _)| other.name.as_ref())
                    .find(|other| other.text == clause_name(clause));
                self.diagnostics.extend(
                    clause.name.as_ref().zip(twin).map(|(name, twin)| duplicate(name, twin.span)),
                );
                clauses.push((clause, &layer.scope));
            }
        }
        let plain = |&(clause, scope): &(&'a ast::Clause, &'a [ModuleId])| match &clause.head {
            ClauseHead::Fields(fields) => {
                Some(Draft { clause, fields: (fields, scope), blocks: vec![(&clause.body, scope)] })
            }
            ClauseHead::Refines(_) => None,
        };
        let mut drafts = Vec::new();
        for entry @ &(clause, scope) in &clauses {
            let ClauseHead::Refines(base) = &clause.head else {
                drafts.extend(plain(entry));
                continue;
            };
            let is_base = |draft: &Draft| {
                clause_name(draft.clause) == base.text
                    || base.text == "step" && !draft.clause.is_end
            };
            let before = drafts.len();
            for mut draft in clauses.iter().filter_map(plain).filter(is_base) {
                draft.blocks.push((&clause.body, scope));
                drafts.push(Draft { clause, ..draft });
            }
            if drafts.len() == before {
                self.diagnostics.push(unknown(
                    "clause with fields",
                    base,
                    clauses.iter().map(|(other, _)| clause_name(other)),
                ));
            }
        }
        for (layer, (which, block)) in lineage
            .iter()
            .flat_map(|layer| layer.ast.always.iter().map(move |always| (layer, always)))
        {
            let is_meant = |clause: &ast::Clause| {
                which.as_ref().is_none_or(|which| {
                    [clause_name(clause), if clause.is_end { "end" } else { "step" }]
                        .contains(&&*which.text)
                })
            };
            if let Some(which) =
                which.as_ref().filter(|_| !drafts.iter().any(|draft| is_meant(draft.clause)))
            {
                self.diagnostics.push(unknown(
                    "clause",
                    which,
                    drafts.iter().map(|draft| clause_name(draft.clause)),
                ));
            }
            drafts
                .iter_mut()
                .filter(|draft| is_meant(draft.clause))
                .for_each(|draft| draft.blocks.push((block, &layer.scope)));
        }
        if !(1..=MAX_CLAUSES).contains(&drafts.len()) {
            let message = format!("`{}` needs from 1 to {MAX_CLAUSES} clauses", chain.text);
            self.diagnostics.push(
                Diagnostic::new(Code::BadChain, chain.span, message)
                    .help("a chain is made of `step (…) { … }` and `end (…) { … }`"),
            );
            drafts.truncate(MAX_CLAUSES);
        }
        drafts
    }
}
