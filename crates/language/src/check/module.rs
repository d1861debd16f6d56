//! Checks the items of one file, in an order that lets each refer to any other.

use super::Checker;
use super::body::{Body, Role};
use super::graph::Facts;
use super::names::{CallForm, Module, ModuleId, duplicate};
use crate::logic::{ChainId, Formula, Listed, Predicate, PredicateId, RuleId, SchemeId, TheoryId};
use crate::syntax::ast::{self, Item, ItemKind, Name};
use crate::syntax::{Code, Diagnostic};

impl Checker {
    pub(super) fn check_module(&mut self, items: Vec<Item>, mut scope: Vec<ModuleId>) -> ModuleId {
        let module = ModuleId(self.modules.len());
        scope.insert(0, module);
        self.modules.push(Module { scope, ..Module::default() });
        self.check_items(module, items);
        module
    }

    /// Adds items to a module. Those that it has already must not refer to them.
    pub(super) fn check_items(&mut self, module: ModuleId, items: Vec<Item>) {
        let scope = self.modules[module.0].scope.clone();
        let first_predicate = self.program.predicates.len();
        let first_chain = self.program.chains.len();
        let first_theory = self.program.theories.len();

        self.declare_lemmas(module, &items);
        self.check_clues(module, &items);
        let mut kinds = Vec::new();
        let mut predicates = Vec::new();
        let mut others = Vec::new();
        for item in items {
            self.check_attribute_names(&item);
            match item.kind {
                ItemKind::Broken(name) => drop(self.modules[module.0].broken.insert(name.text)),
                ItemKind::Predicate(predicate) => {
                    let known =
                        self.modules[module.0].predicates.get(&predicate.name.text).cloned();
                    let id = self.declare_predicate(
                        &scope,
                        None,
                        &predicate,
                        &known.unwrap_or_default(),
                    );
                    self.modules[module.0]
                        .predicates
                        .entry(predicate.name.text.clone())
                        .or_default()
                        .push(id);
                    let sources = &mut self.modules[module.0].predicate_sources;
                    sources
                        .entry(predicate.name.text.clone())
                        .or_default()
                        .push((item.doc, item.span));
                    predicates.push((id, predicate));
                }
                ItemKind::Kind(ref kind) => {
                    self.declare_kind(module, kind, &item);
                    kinds.push(item);
                }
                ItemKind::Chain(chain) => self.declare_chain(module, chain, item.doc, item.span),
                _ => others.push(item),
            }
        }
        let chains: Vec<ChainId> = (first_chain..self.program.chains.len()).map(ChainId).collect();
        self.define_chains(&chains, |checker| {
            for (id, predicate) in &predicates {
                checker.define_predicate(&scope, None, *id, predicate);
            }
        });
        self.analyse_definitions(first_predicate, first_chain);
        chains.iter().for_each(|&chain| self.check_previous(chain));

        let first_scheme = SchemeId(self.program.schemes.len());
        self.define_rules(module, &others);
        for item in &others {
            if let ItemKind::Theory(theory) = &item.kind {
                let id = self.declare_theory(theory, item);
                self.declare_listed(module, &theory.name, Listed::Theory(id));
            }
        }
        self.define_schemes(&scope, first_scheme, &others);
        kinds.iter().for_each(|kind| self.give_kind_its_theory(module, kind));
        let first_test = self.program.tests.len();
        self.define_theories_and_tests(&scope, TheoryId(first_theory), others);
        self.analyse_schemes(first_scheme);
        self.modules[module.0].tests = first_test..self.program.tests.len();
    }

    fn check_clues(&mut self, module: ModuleId, items: &[Item]) {
        let (scope, mut declared) = (self.modules[module.0].scope.clone(), Vec::new());
        for item in items {
            let ItemKind::Clue(clue) = &item.kind else { continue };
            match self.declare_clue(module, clue, item) {
                Ok(id) => declared.push((id, clue)),
                Err(mistake) => {
                    self.diagnostics.push(*mistake);
                    self.modules[module.0].broken.insert(clue.name.text.clone());
                }
            }
        }
        for (id, clue) in declared {
            let outcome = self.define_clue(&scope, id, clue);
            self.diagnostics.extend(outcome.err().map(|mistake| *mistake));
        }
    }

    fn define_rules(&mut self, module: ModuleId, items: &[Item]) {
        let scope = self.modules[module.0].scope.clone();
        let first_rule = self.program.rules.len();
        let mut derived = Vec::new();
        for item in items {
            let id = RuleId(self.program.rules.len());
            let (rule, blocks) = match &item.kind {
                ItemKind::Rule(rule) => self.check_rule(&scope, rule, item),
                ItemKind::SchemeRule(rule) => (self.declare_scheme(&scope, rule, item), None),
                ItemKind::DerivedRule(rule) => {
                    derived.push((id, rule, item));
                    (super::derived::placeholder(rule, item), None)
                }
                _ => continue,
            };
            self.declare_listed(module, &rule.name, Listed::Rule(id));
            self.program.rules.push(rule);
            self.block_uses.push(blocks);
        }
        self.modules[module.0].rules = (first_rule..self.program.rules.len()).map(RuleId).collect();
        self.analyse_lemmas(first_rule);
        self.derive_rules(&scope, derived);
        (first_rule..self.program.rules.len()).for_each(|id| self.warn_if_out_of_reach(RuleId(id)));
    }

    fn declare_listed(&mut self, module: ModuleId, name: &Name, listed: Listed) {
        let names = &mut self.modules[module.0].listed;
        match names.get(&name.text) {
            Some(&(_, first)) => {
                let (first, second) = (first.min(name.span), first.max(name.span));
                self.diagnostics.push(duplicate(&Name { span: second, ..name.clone() }, first));
            }
            None => drop(names.insert(name.text.clone(), (listed, name.span))),
        }
    }

    /// Records how a predicate is called, which must differ from those of its `namesakes`.
    pub(super) fn declare_predicate(
        &mut self,
        scope: &[ModuleId],
        chain: Option<ChainId>,
        predicate: &ast::Predicate,
        namesakes: &[PredicateId],
    ) -> PredicateId {
        let form = self.call_form(scope, chain, predicate);
        if let Some(&twin) = namesakes.iter().find(|other| self.call_forms[other.0] == form) {
            let twice = duplicate(&predicate.name, self.program[twin].name.span);
            self.diagnostics
                .push(twice.help("predicates of one name must differ in their parameters' sorts"));
        }
        let name = predicate.name.clone();
        self.program.predicates.push(Predicate {
            body: Formula::truth(name.span),
            name,
            variables: Vec::new(),
            induction: None,
        });
        self.call_forms.push(form);
        self.predicate_facts.push(Facts::default());
        PredicateId(self.call_forms.len() - 1)
    }

    pub(super) fn call_form(
        &self,
        scope: &[ModuleId],
        chain: Option<ChainId>,
        predicate: &ast::Predicate,
    ) -> CallForm {
        let mut draft = Body::new(self, scope, Role::Definition).inside(chain);
        let parameters = draft.parameters(&predicate.indices, &predicate.parameters).0;
        CallForm { indices: predicate.indices.len(), parameters }
    }

    pub(super) fn define_predicate(
        &mut self,
        scope: &[ModuleId],
        chain: Option<ChainId>,
        id: PredicateId,
        predicate: &ast::Predicate,
    ) {
        let mut body = Body::new(self, scope, Role::Definition).inside(chain);
        let (types, mut conjuncts) = body.parameters(&predicate.indices, &predicate.parameters);
        let formula = body.block(&predicate.body);
        body.refuse_account(&predicate.body.account);
        let induction = body.induction(id, predicate, types.iter().flatten().count());
        if matches!(predicate.body.formula.kind, ast::ExprKind::Name(_)) {
            // `true` or `false`: a blank for derived chains to fill in.
            body.uses.extend((0..body.variables.len()).map(crate::logic::VarId));
        }
        let (variables, facts, report) = body.finish();
        let defined = &mut self.program.predicates[id.0];
        (defined.variables, defined.induction) = (variables, induction);
        defined.body = if conjuncts.is_empty() {
            formula
        } else {
            let span = formula.span;
            conjuncts.push(formula);
            crate::logic::FormulaKind::And(conjuncts).at(span)
        };
        self.predicate_facts[id.0] = facts;
        self.diagnostics.extend(report);
    }

    fn check_attribute_names(&mut self, item: &Item) {
        let (what, allowed): (_, &[&str]) = match item.kind {
            ItemKind::Rule(ast::Rule { claim: Some(_), .. }) => {
                ("a lemma", &["level", "shows", "assumes"])
            }
            ItemKind::Rule(_) => ("a rule", &["level", "shows", "assumes", "keeps"]),
            ItemKind::DerivedRule(_) => ("a derived rule", &["level"]),
            ItemKind::SchemeRule(ast::SchemeRule { form: ast::SchemeForm::Net(_), .. }) => {
                ("an implication chain or net", &["level"])
            }
            ItemKind::Theory(ast::Theory { scale: None, .. }) => ("a theory", &["confluent"]),
            _ => ("this item", &[]),
        };
        for (position, attribute) in item.attributes.iter().enumerate() {
            let name = &attribute.name;
            if let Some(first) =
                item.attributes[..position].iter().find(|a| a.name.text == name.text)
            {
                self.diagnostics.push(duplicate(name, first.name.span).help("remove one of them"));
            } else if !allowed.contains(&name.text.as_str()) {
                let help = match allowed {
                    [] => "only rules, lemmas and theories take attributes".to_owned(),
                    _ => format!("it takes `@{}`", allowed.join("`, `@")),
                };
                let message = format!("{what} has no attribute `@{}`", name.text);
                self.diagnostics
                    .push(Diagnostic::new(Code::BadAttribute, name.span, message).help(help));
            }
        }
    }
}
