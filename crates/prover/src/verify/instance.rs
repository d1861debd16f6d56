//! Checks that a written pattern is an instance of a rule, with the reference evaluator.
//!
//! It is a backtracking search over the rule's variables, in which `alignment` rejects each value
//! that would print otherwise than the step does. A chain is checked link by link in the same way,
//! each link against every clause that could have made it.
//!
//! The search also explains a failure. It counts the checks that each branch has passed, and
//! reports the branch that got furthest. If the third link of a whip is wrong, some readings fail
//! at the first link, for having tried the wrong clause; but one passes two links, and its message
//! is the one that is kept.
//!
//! Functions that take a `visit` call it for each way that they find, and return false if it has
//! asked to stop.

use super::Rejection;
use super::alignment::Alignment;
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

    pub fn keep(&self, passed: usize, rejection: impl FnOnce() -> Rejection) {
        if self.0.borrow().as_ref().is_none_or(|(best, _)| passed > *best) {
            *self.0.borrow_mut() = Some((passed, rejection()));
        }
    }

    pub fn rejection(self) -> Rejection {
        self.0.into_inner().map_or(Rejection::Invalid(String::new()), |(_, rejection)| rejection)
    }
}

pub struct Check<'a> {
    pub reference: &'a Reference<'a>,
    pub rule: &'a RuleBody,
    pub miss: &'a NearestMiss,
    /// Whether it checks what a step rests on. A lemma is accepted only there, being no step.
    pub is_ground: bool,
    /// The conclusion to justify, and its text.
    pub wanted: (bool, Label),
    pub wanted_text: &'a str,
    /// All that the step claims, which for a rule that only keeps one solution must come from one
    /// target. For a lemma, its guardians in ascending order, unless any will do.
    pub claims: Option<&'a [(bool, Label)]>,
}

/// The links of each chain that a rule shows.
type Trails<'w> = Vec<(VarId, &'w [Link])>;

/// Variables to bind and conjuncts to test: those of a header, a target or a clause.
struct Stage<'p> {
    binders: &'p [Binder],
    conjuncts: Vec<&'p Formula>,
    variables: &'p [Variable],
    alignment: &'p Alignment<'p>,
    /// Begins a message, as `at link 2 …` does.
    place: &'p str,
}

impl Check<'_> {
    /// The header's values, if the written pattern is an instance that reaches the conclusion.
    pub fn binding(&self, indices: &[i64], written: &Written) -> Option<Vec<Value>> {
        let rule = self.rule;
        let chained: Vec<&Target> =
            rule.targets.iter().filter(|target| !target.pattern.chains.is_empty()).collect();
        // Release 0.1 printed a place for the chains of every target. A step now shows only those
        // of the target that acts. Both forms are read.
        if let Some(binding) = self.binding_as(&rule.shows, indices, written) {
            return Some(binding);
        }
        if chained.is_empty() {
            return None;
        }
        let mut forms =
            chained.into_iter().map(Some).chain([None]).map(|target| rule.shows_for(target));
        forms.find_map(|shows| self.binding_as(&shows, indices, written))
    }

    fn binding_as(
        &self,
        shows: &[Piece],
        indices: &[i64],
        written: &Written,
    ) -> Option<Vec<Value>> {
        let Some((alignment, trails)) = self.align(shows, written) else {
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
            Scope::of_step_by(rule, indices.iter().copied().map(Value::Index).collect());
        let mut found = None;
        self.for_each_given(
            &rule.pattern,
            &alignment,
            &trails,
            1,
            &mut scope,
            &mut |scope, passed| {
                let concludes = |target: &Target| {
                    !self.for_each_given(
                        &target.pattern,
                        &Alignment::anything(),
                        &trails,
                        passed,
                        scope,
                        &mut |scope, _| !self.acts(target, scope),
                    )
                };
                if rule.targets.iter().any(concludes) || self.has_claimed_guardians(scope) {
                    found = Some(scope.values.clone());
                }
                self.miss.note(usize::MAX, || {
                    let how = if rule.has_grounds { " by the grounds after `because`" } else { "" };
                    format!("the pattern holds, but it does not lead to {}{how}", self.wanted_text)
                });
                found.is_none()
            },
        );
        self.miss.note(1, || {
            format!(
                "these coordinates make no pattern of this rule that leads to {}",
                self.wanted_text
            )
        });
        if self.reference.fuel.is_out() { None } else { found }
    }

    fn align<'w>(
        &'w self,
        shows: &'w [Piece],
        written: &'w Written,
    ) -> Option<(Alignment<'w>, Trails<'w>)> {
        if !written.mentions.is_empty() {
            return Some((
                Alignment::mentioning(
                    self.reference.board,
                    &written.mentions,
                    &self.rule.variables,
                ),
                Vec::new(),
            ));
        } else if !self.rule.calls_chains() {
            return Some((
                Alignment::new(shows, written.segments.iter().flatten(), false)?,
                Vec::new(),
            ));
        }
        let parts: Vec<&[Piece]> = shows
            .split(|piece| matches!(piece, Piece::Text(text) if text == "|" || text == "/"))
            .collect();
        let (mut pieces, mut links, mut trails) = (Vec::new(), Vec::new(), Vec::new());
        if parts.len() != written.segments.len() {
            return None;
        }
        for (part, segment) in parts.iter().zip(&written.segments) {
            match part.iter().filter(|piece| !matches!(piece, Piece::Text(_))).collect::<Vec<_>>()[..]
            {
                [Piece::Trail(trail)] => trails.push((*trail, &segment[..])),
                _ => {
                    pieces.extend(*part);
                    links.extend(segment);
                }
            }
        }
        Some((Alignment::new(pieces, links, false)?, trails))
    }

    /// Whether this is a lemma whose guardians are just the labels that are claimed.
    fn has_claimed_guardians(&self, scope: &Scope) -> bool {
        let are_claimed = |own: Vec<Label>| {
            self.claims.is_none_or(|claims| own.iter().eq(claims.iter().map(|(_, label)| label)))
        };
        self.is_ground && self.reference.guardians(self.rule, scope).is_some_and(are_claimed)
    }

    /// Whether the actions of a target include the wanted conclusion.
    fn acts(&self, target: &Target, scope: &Scope) -> bool {
        let made = |action: &Action| {
            Some((action.asserts, scope.element(self.reference.board, &action.label)?))
        };
        let wanted = self.claims.filter(|_| self.rule.keeps_one);
        let wanted = wanted.unwrap_or(std::slice::from_ref(&self.wanted));
        wanted.iter().all(|claim| target.actions.iter().any(|action| made(action) == Some(*claim)))
    }

    /// The ways in which the header or a target holds, with its chains as written.
    fn for_each_given(
        &self,
        pattern: &Pattern,
        alignment: &Alignment,
        trails: &Trails,
        passed: usize,
        scope: &mut Scope,
        visit: Visit,
    ) -> bool {
        let reads_chain =
            |conjunct: &&Formula| pattern.chains.iter().any(|call| conjunct.mentions(call.trail));
        let (late, early): (Vec<_>, Vec<_>) = pattern.conjuncts.iter().partition(reads_chain);
        let is_header = std::ptr::eq(pattern, &self.rule.pattern);
        // If the actions read only the header's variables, the wanted conclusion narrows those down
        // too, as it does a whip's target. The conjuncts then wait until it has been compared.
        let is_direct = is_header
            && !self.rule.is_lemma()
            && self.rule.targets.iter().all(|target| {
                target.pattern.binders.is_empty() && target.pattern.chains.is_empty()
            })
            && !pattern.chains.iter().any(|call| call.named);
        let stage = |binders, conjuncts, alignment| Stage {
            binders,
            conjuncts,
            variables: &self.rule.variables,
            alignment,
            place: "",
        };
        let nothing = Alignment::anything();
        let (early, direct) = if is_direct { (Vec::new(), early) } else { (early, Vec::new()) };
        let stages = [
            stage(&pattern.binders, early, alignment),
            stage(&[], direct, &nothing),
            stage(&[], late, &nothing),
        ];
        self.bind(&stages[0], 0, passed, scope, &mut |scope, passed| {
            if is_direct && !self.rule.targets.iter().any(|target| self.acts(target, scope)) {
                return true;
            }
            self.bind(&stages[1], 0, passed, scope, &mut |scope, passed| {
                self.for_each_trail(&pattern.chains, trails, passed, scope, &mut |scope, passed| {
                    self.bind(&stages[2], 0, passed, scope, visit)
                })
            })
        })
    }

    /// Binds the stage's variables from position `bound` on. No conjunct is tested before all that
    /// the step shows has been matched, so that a failure is one of the pattern as it is written.
    fn bind(
        &self,
        stage: &Stage,
        bound: usize,
        mut passed: usize,
        scope: &mut Scope,
        visit: Visit,
    ) -> bool {
        let Stage { binders, alignment, .. } = *stage;
        if !alignment.holds(self.reference, binders, bound, scope) {
            return true;
        }
        let due_after = |conjunct: &Formula| {
            let last = binders.iter().rposition(|binder| conjunct.mentions(binder.variable));
            last.map_or(0, |last| last + 1).max(alignment.pinned_after(binders))
        };
        for conjunct in stage.conjuncts.iter().filter(|conjunct| due_after(conjunct) == bound) {
            passed += 1;
            if !self.reference.holds(conjunct, scope) {
                self.miss.note(passed, || {
                    format!("{}{}", stage.place, self.explain(conjunct, stage.variables, scope))
                });
                return true;
            }
        }
        let Some(next) = binders.get(bound) else { return visit(scope, passed) };
        let admitted = |member| alignment.admits(self.reference.board, next.variable, member);
        self.reference.for_each_value(next, &admitted, scope, &mut |scope| {
            self.bind(stage, bound + 1, passed, scope, visit)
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
        let uses = conjunct.uses();
        let is_searched = |own: &Use| !matches!(own.callee, Callee::Predicate(id) if self.reference.program[id].induction.is_none());
        format!(
            "{}{} fails{}{}{} ({}:{})",
            if blame.span == conjunct.span {
                String::new()
            } else {
                format!("{} fails, since ", quoted(conjunct.span))
            },
            quoted(blame.span),
            if values.is_empty() { "" } else { " for " },
            values.join(", "),
            if uses.iter().any(is_searched) { " by the grounds after `because`" } else { "" },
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
        let lengths = call.lengths(length);
        let links = if lengths.contains(&0) && self.are_arguments(links, call, &start) {
            &[]
        } else {
            links
        };
        self.extend(
            (call.chain, call.partial),
            &start,
            links,
            0,
            passed,
            &mut |history, cost, passed| {
                if !lengths.contains(&cost) || !call.partial && links.is_empty() {
                    self.miss
                        .note(passed + 1, || format!("the chain has length {cost}, not {length}"));
                    return true;
                }
                scope.values[call.trail.0] = Value::Trail(history.clone());
                self.for_each_trail(rest, trails, passed + 2, scope, visit)
            },
        )
    }

    /// A chain without steps is written as its arguments.
    fn are_arguments(&self, links: &[Link], call: &ChainCall, start: &History) -> bool {
        let [Link { lists, inner: None, .. }] = links else { return false };
        let parameters = &self.reference.program[call.chain].parameters;
        let place = |(parameter, value): (&Variable, &Value)| match (parameter.ty, value) {
            (Type::Element(sort), &Value::Element(element)) => {
                Some(self.reference.board.place(sort, element))
            }
            _ => None,
        };
        let arguments: Vec<Place> =
            parameters.iter().zip(&start.arguments).filter_map(place).collect();
        lists.iter().flat_map(|list| &list.items).flatten().eq(&arguments)
    }

    /// Visits each reading of the links as steps, with its length.
    pub fn extend(
        &self,
        call @ (chain, partial): (ChainId, bool),
        history: &History,
        links: &[Link],
        length: i64,
        passed: usize,
        visit: &mut dyn FnMut(&History, i64, usize) -> bool,
    ) -> bool {
        let Some((link, rest)) = links.split_first() else { return visit(history, length, passed) };
        let (chain, is_end) = (&self.reference.program[chain], rest.is_empty() && !partial);
        let place =
            format!("at link {} `{}` for {}, ", history.steps.len(), link.text, self.wanted_text);
        self.miss.note(passed + 1, || {
            format!("{place}the coordinates do not fit together as a step of this chain")
        });
        chain.clauses.iter().enumerate().filter(|(_, clause)| clause.is_end == is_end).all(
            |(index, clause)| {
                let Some(alignment) = Alignment::new(&clause.shows, [link], is_end) else {
                    return true;
                };
                let conjuncts =
                    clause.pattern.conjuncts.iter().flat_map(Formula::conjuncts).collect();
                let stage = Stage {
                    binders: &clause.pattern.binders,
                    conjuncts,
                    variables: &clause.variables,
                    alignment: &alignment,
                    place: &place,
                };
                let mut scope =
                    Scope::new(&clause.variables, history.arguments.clone(), Some(history));
                self.reference.for_each_binding(&clause.indices, &[], &mut scope, &mut |scope| {
                    let cost = scope.count(&clause.cost);
                    cost < 1
                        || self.bind(&stage, 0, passed + 1, scope, &mut |scope, passed| {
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
