//! Checks that a written pattern is an instance of a rule, with the reference evaluator. Only
//! variables that the rule does not show are looked for.

use super::Rejection;
use super::fit::Fit;
use super::written::{Link, Written};
use std::cell::RefCell;
use sudolog_language::board::{Label, Place};
use sudolog_language::logic::*;
use sudolog_language::reference::{Reference, Scope};

/// Returns whether to go on. It is told how many checks have been passed.
type Visit<'v> = &'v mut dyn FnMut(&mut Scope, usize) -> bool;

/// The failure that came after the most checks, which is the one that the author will recognise.
#[derive(Default)]
pub struct NearestMiss(RefCell<Option<(usize, Rejection)>>);

impl NearestMiss {
    pub fn note(&self, passed: usize, message: impl FnOnce() -> String) {
        self.keep(passed, || Rejection::Invalid(message()));
    }

    fn keep(&self, passed: usize, rejection: impl FnOnce() -> Rejection) {
        if self.0.borrow().as_ref().is_none_or(|(best, _)| passed > *best) {
            *self.0.borrow_mut() = Some((passed, rejection()));
        }
    }

    pub fn rejection(self) -> Rejection {
        self.0.into_inner().map_or(Rejection::Invalid(String::new()), |(_, rejection)| rejection)
    }
}

pub struct Check<'a> {
    pub reference: Reference<'a>,
    pub rule: &'a RuleBody,
    pub miss: &'a NearestMiss,
    /// The conclusion to justify, and its text.
    pub wanted: (bool, Label),
    pub wanted_text: &'a str,
    /// All that the step claims, which for a rule that only keeps one solution must come from one target.
    pub claims: &'a [(bool, Label)],
}

/// The links of each chain that a rule shows.
type Trails<'w> = Vec<(VarId, &'w [Link])>;

/// A pattern's variables with their conjuncts, and where in the step they stand.
struct Part<'p> {
    binders: &'p [Binder],
    conjuncts: Vec<&'p Formula>,
    variables: &'p [Variable],
    fit: &'p Fit<'p>,
    place: &'p str,
}

impl Check<'_> {
    /// The header's values, if the written pattern is an instance that reaches the conclusion.
    pub fn binding(&self, indices: &[i64], written: &Written) -> Option<Vec<Value>> {
        let rule = self.rule;
        let chained = rule.targets.iter().filter(|target| !target.pattern.chains.is_empty());
        // Release 0.1 printed a place for the chains of every target.
        self.binding_as(&rule.shows, indices, written).or_else(|| {
            chained.clone().next()?;
            let mut forms = chained.map(Some).chain([None]).map(|target| rule.shows_for(target));
            forms.find_map(|shows| self.binding_as(&shows, indices, written))
        })
    }

    fn binding_as(
        &self,
        shows: &[Piece],
        indices: &[i64],
        written: &Written,
    ) -> Option<Vec<Value>> {
        let Some((fit, trails)) = self.align(shows, written) else {
            let is_bare = written.segments.iter().all(Vec::is_empty);
            let message = if is_bare {
                "this step gives no pattern"
            } else {
                "the pattern is not written as this rule's steps are"
            };
            self.miss.keep(0, || Rejection::Unread(message.to_owned()));
            return None;
        };
        let rule = self.rule;
        let mut scope =
            Scope::new(&rule.variables, indices.iter().copied().map(Value::Index).collect(), None);
        let mut found = None;
        self.for_each_given(&rule.pattern, &fit, &trails, 1, &mut scope, &mut |scope, passed| {
            let concludes = |target: &Target| {
                !self.for_each_given(
                    &target.pattern,
                    &Fit::anything(),
                    &trails,
                    passed,
                    scope,
                    &mut |scope, _| !self.acts(target, scope),
                )
            };
            if rule.targets.iter().any(concludes) {
                found = Some(scope.values.clone());
            }
            self.miss.note(usize::MAX, || {
                format!("the pattern holds, but it does not lead to {}", self.wanted_text)
            });
            found.is_none()
        });
        self.miss.note(1, || {
            format!(
                "these coordinates make no pattern of this rule that leads to {}",
                self.wanted_text
            )
        });
        found.filter(|_| !self.reference.fuel.is_out())
    }

    fn align<'w>(
        &'w self,
        shows: &'w [Piece],
        written: &'w Written,
    ) -> Option<(Fit<'w>, Trails<'w>)> {
        if !written.mentions.is_empty() {
            return Some((Fit::mentioning(&written.mentions, &self.rule.variables), Vec::new()));
        } else if !self.rule.calls_chains() {
            return Some((Fit::new(shows, written.segments.iter().flatten(), false)?, Vec::new()));
        }
        let parts: Vec<&[Piece]> = shows
            .split(|piece| matches!(piece, Piece::Text(text) if text == "|" || text == "/"))
            .collect();
        let (mut pieces, mut links, mut trails) = (Vec::new(), Vec::new(), Vec::new());
        for (part, segment) in
            parts.iter().zip((parts.len() == written.segments.len()).then_some(&written.segments)?)
        {
            match part.iter().filter(|piece| !matches!(piece, Piece::Text(_))).collect::<Vec<_>>()[..]
            {
                [Piece::Trail(trail)] => trails.push((*trail, &segment[..])),
                _ => {
                    pieces.extend(*part);
                    links.extend(segment);
                }
            }
        }
        Some((Fit::new(pieces, links, false)?, trails))
    }

    fn acts(&self, target: &Target, scope: &Scope) -> bool {
        let made = |action: &Action| {
            Some((action.asserts, scope.element(self.reference.board, &action.label)?))
        };
        let wanted =
            if self.rule.keeps_one { self.claims } else { std::slice::from_ref(&self.wanted) };
        wanted.iter().all(|claim| target.actions.iter().any(|action| made(action) == Some(*claim)))
    }

    /// The ways in which the header or a target holds, with its chains as written.
    fn for_each_given(
        &self,
        pattern: &Pattern,
        fit: &Fit,
        trails: &Trails,
        passed: usize,
        scope: &mut Scope,
        visit: Visit,
    ) -> bool {
        let reads_chain =
            |conjunct: &&Formula| pattern.chains.iter().any(|call| conjunct.mentions(call.trail));
        let (late, early): (Vec<_>, Vec<_>) = pattern.conjuncts.iter().partition(reads_chain);
        let is_header = std::ptr::eq(pattern, &self.rule.pattern);
        // If the header alone settles the conclusions, the wanted one pins its variables too.
        let is_direct = is_header
            && self.rule.targets.iter().all(|target| {
                target.pattern.binders.is_empty() && target.pattern.chains.is_empty()
            })
            && !pattern.chains.iter().any(|call| call.named);
        let part = |binders, conjuncts, fit| Part {
            binders,
            conjuncts,
            variables: &self.rule.variables,
            fit,
            place: "",
        };
        let nothing = Fit::anything();
        let (early, direct) = if is_direct { (Vec::new(), early) } else { (early, Vec::new()) };
        let stages = [
            part(&pattern.binders, early, fit),
            part(&[], direct, &nothing),
            part(&[], late, &nothing),
        ];
        self.bind(&stages[0], 0, passed, scope, &mut |scope, passed| {
            is_direct && !self.rule.targets.iter().any(|target| self.acts(target, scope))
                || self.bind(&stages[1], 0, passed, scope, &mut |scope, passed| {
                    self.for_each_trail(
                        &pattern.chains,
                        trails,
                        passed,
                        scope,
                        &mut |scope, passed| self.bind(&stages[2], 0, passed, scope, visit),
                    )
                })
        })
    }

    /// No conjunct is tested before the written pattern has pinned what it can, so that a failure
    /// is one of that pattern.
    fn bind(
        &self,
        part: &Part,
        bound: usize,
        mut passed: usize,
        scope: &mut Scope,
        visit: Visit,
    ) -> bool {
        let Part { binders, fit, .. } = *part;
        if !fit.holds(self.reference.board, binders, bound, scope) {
            return true;
        }
        let stage = |conjunct: &Formula| {
            let last = binders.iter().rposition(|binder| conjunct.mentions(binder.variable));
            last.map_or(0, |last| last + 1).max(fit.pinned_after(binders))
        };
        for conjunct in part.conjuncts.iter().filter(|conjunct| stage(conjunct) == bound) {
            passed += 1;
            if !self.reference.holds(conjunct, scope) {
                self.miss.note(passed, || {
                    format!("{}{}", part.place, self.explain(conjunct, part.variables, scope))
                });
                return true;
            }
        }
        let Some(next) = binders.get(bound..=bound) else { return visit(scope, passed) };
        self.reference.for_each_binding(next, &[], scope, &mut |scope| {
            self.bind(part, bound + 1, passed, scope, visit)
        })
    }

    fn explain(&self, conjunct: &Formula, variables: &[Variable], scope: &mut Scope) -> String {
        let (sources, blame) =
            (&self.reference.program.sources, self.reference.blame(conjunct, variables, scope));
        let quoted = |span| format!("`{}`", sources.quoted(span));
        let value = |(name, sort, element): &(String, _, _)| {
            format!(
                "{name} = {}",
                sudolog_formats::notation::name(self.reference.board, *sort, *element)
            )
        };
        let values: Vec<String> = blame.values.iter().map(value).collect();
        format!(
            "{}{} fails{}{} ({}:{})",
            if blame.span == conjunct.span {
                String::new()
            } else {
                format!("{} fails, since ", quoted(conjunct.span))
            },
            quoted(blame.span),
            if values.is_empty() { "" } else { " for " },
            values.join(", "),
            sources.name(blame.span.file),
            sources.line_and_column(blame.span).0,
        )
    }

    fn for_each_trail(
        &self,
        calls: &[ChainCall],
        trails: &Trails,
        passed: usize,
        scope: &mut Scope,
        visit: Visit,
    ) -> bool {
        let Some((call, rest)) = calls.split_first() else { return visit(scope, passed) };
        let (Some(&(_, links)), Some(start)) = (
            trails.iter().find(|(trail, _)| *trail == call.trail),
            self.reference.start(call, scope),
        ) else {
            self.miss.note(passed + 1, || {
                "this rule's `@shows` must set each chain apart by \"|\" for it to be checked"
                    .to_owned()
            });
            return true;
        };
        let length = scope.count(&call.length);
        let links =
            if length == 0 && self.are_arguments(links, call, &start) { &[] } else { links };
        self.extend(call, &start, links, 0, passed, &mut |history, cost, passed| {
            if cost != length || !call.partial && links.is_empty() {
                self.miss.note(passed + 1, || format!("the chain has length {cost}, not {length}"));
                return true;
            }
            scope.values[call.trail.0] = Value::Trail(history.clone());
            self.for_each_trail(rest, trails, passed + 2, scope, visit)
        })
    }

    /// A chain without steps is written as its arguments.
    fn are_arguments(&self, links: &[Link], call: &ChainCall, start: &History) -> bool {
        let [Link { groups, inner: None, .. }] = links else { return false };
        let parameters = &self.reference.program[call.chain].parameters;
        let place = |(parameter, value): (&Variable, &Value)| match (parameter.ty, value) {
            (Type::Element(sort), &Value::Element(element)) => {
                Some(self.reference.board.place(sort, element))
            }
            _ => None,
        };
        let arguments: Vec<Place> =
            parameters.iter().zip(&start.arguments).filter_map(place).collect();
        groups.iter().flat_map(|group| &group.items).flatten().eq(&arguments)
    }

    /// Visits each reading of the links as steps, with its length.
    fn extend(
        &self,
        call: &ChainCall,
        history: &History,
        links: &[Link],
        length: i64,
        passed: usize,
        visit: &mut dyn FnMut(&History, i64, usize) -> bool,
    ) -> bool {
        let Some((link, rest)) = links.split_first() else { return visit(history, length, passed) };
        let (chain, is_end) =
            (&self.reference.program[call.chain], rest.is_empty() && !call.partial);
        let place =
            format!("at link {} `{}` for {}, ", history.steps.len(), link.text, self.wanted_text);
        self.miss.note(passed + 1, || {
            format!("{place}the coordinates do not fit together as a step of this chain")
        });
        chain.clauses.iter().enumerate().filter(|(_, clause)| clause.is_end == is_end).all(
            |(index, clause)| {
                let Some(fit) = Fit::new(&clause.shows, [link], is_end) else { return true };
                let conjuncts =
                    clause.pattern.conjuncts.iter().flat_map(Formula::conjuncts).collect();
                let part = Part {
                    binders: &clause.pattern.binders,
                    conjuncts,
                    variables: &clause.variables,
                    fit: &fit,
                    place: &place,
                };
                let mut scope =
                    Scope::new(&clause.variables, history.arguments.clone(), Some(history));
                self.reference.for_each_binding(&clause.indices, &[], &mut scope, &mut |scope| {
                    let cost = scope.count(&clause.cost);
                    cost < 1
                        || self.bind(&part, 0, passed + 1, scope, &mut |scope, passed| {
                            self.extend(
                                call,
                                &history.with_step(chain, index, &scope.values),
                                rest,
                                length + cost,
                                passed,
                                visit,
                            )
                        })
                })
            },
        )
    }
}
