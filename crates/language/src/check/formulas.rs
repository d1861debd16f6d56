//! Checks formulas, and expands lists and chain pictures.

use super::body::{Body, Role};
use super::names::unknown;
use super::terms::{Typed, apply};
use crate::board::{Family, Function, Mark, Relation, Sort};
use crate::logic::*;
use crate::syntax::ast::{self, Connective, Expr, ExprKind, Link, Name};
use crate::syntax::{Code, Diagnostic, Span};

impl Body<'_> {
    pub fn block(&mut self, block: &ast::Block) -> Formula {
        self.scoped(|body| {
            body.define(&block.definitions);
            body.formula(&block.formula)
        })
    }

    /// The conjuncts of a block's invariants, each of which is kept or dropped on its own.
    pub fn invariants(&mut self, block: &ast::Block) -> Vec<Formula> {
        // They are about one step, so the steps before it are out of sight.
        let (role, chain) = (std::mem::replace(&mut self.role, Role::Invariant), self.chain.take());
        let facts = std::mem::take(&mut self.facts);
        let formulas: Vec<Formula> = block.invariants.iter().map(|own| self.formula(own)).collect();
        let own = std::mem::replace(&mut self.facts, facts);
        self.facts.constants.extend(own.constants);
        self.facts.invariant_calls.extend(own.calls);
        (self.role, self.chain) = (role, chain);
        formulas.iter().flat_map(Formula::conjuncts).cloned().collect()
    }

    pub fn refuse_invariants(&mut self, block: &ast::Block) {
        if let Some(first) = block.invariants.first() {
            let message = "only an inductive predicate or a `step` clause has invariants";
            let diagnostic = Diagnostic::new(Code::BadInvariant, first.span, message);
            self.report.push(diagnostic.help("the prover reads anything else in full; remove it"));
        }
    }

    /// A chain that is named by `as` takes the conjuncts after it as its own.
    pub fn conjunction(&mut self, conjuncts: &[&Expr]) -> Vec<Formula> {
        let mut formulas = Vec::new();
        for (position, conjunct) in conjuncts.iter().enumerate() {
            if matches!(conjunct.kind, ExprKind::ChainCall { alias: Some(_), .. }) {
                let rest = &conjuncts[position + 1..];
                formulas.extend(self.scoped(|body| body.nested_chain(conjunct, rest)));
                break;
            }
            formulas.push(self.formula(conjunct));
        }
        formulas
    }

    fn nested_chain(&mut self, expr: &Expr, rest: &[&Expr]) -> Option<Formula> {
        let call = self.chain_call(expr);
        let span = rest.last().map_or(expr.span, |last| expr.span.to(last.span));
        let rest = FormulaKind::And(self.conjunction(rest)).at(span);
        self.facts.has_grounds = true;
        Some(FormulaKind::Chain(Box::new(call?), Box::new(rest)).at(span))
    }

    /// A part in error becomes `true`, so that checking can go on.
    pub fn formula(&mut self, expr: &Expr) -> Formula {
        let formula = self.try_formula(expr).unwrap_or_else(|| Formula::truth(expr.span));
        if matches!(
            expr.kind,
            ExprKind::Compare(..) | ExprKind::In { .. } | ExprKind::Is(..) | ExprKind::Call(_)
        ) {
            self.warn_of_clashes(&formula);
        }
        formula
    }

    pub fn try_formula(&mut self, expr: &Expr) -> Option<Formula> {
        let span = expr.span;
        let kind = match &expr.kind {
            ExprKind::Name(name) if name == "true" => FormulaKind::And(Vec::new()),
            ExprKind::Name(name) if name == "false" => FormulaKind::Or(Vec::new()),
            ExprKind::Not(inner) => FormulaKind::Not(Box::new(self.formula(inner))),
            ExprKind::Connective(Connective::And, _, operands) => {
                FormulaKind::And(self.conjunction(&operands.iter().collect::<Vec<_>>()))
            }
            ExprKind::Connective(connective, _, operands) => {
                let mut operands: Vec<Formula> =
                    operands.iter().map(|operand| self.formula(operand)).collect();
                let mut next = || Box::new(operands.remove(0));
                match connective {
                    Connective::Implies => FormulaKind::Implies(next(), next()),
                    Connective::Iff => FormulaKind::Iff(next(), next()),
                    _ => FormulaKind::Or(operands),
                }
            }
            ExprKind::Compare(comparison, left, right) if let Some(kind) = self.kind => {
                let (a, b) = (self.number(kind, left)?, self.number(kind, right)?);
                FormulaKind::Compare(*comparison, a, b)
            }
            // The rest speaks of slots, links or a state, and a kind comes before all those.
            _ if let Some(kind) = self.kind => self.call_of_relation(kind, expr)?,
            _ if self.is_chain_call(expr) => {
                return self.scoped(|body| body.nested_chain(expr, &[]));
            }
            ExprKind::Call(call) => return self.call(call, span),
            ExprKind::Name(name) if name == "first" && self.chain.is_some() => FormulaKind::First,
            ExprKind::Quantified(quantified) => self.scoped(|body| body.quantified(quantified)),
            ExprKind::Compare(sign @ (Comparison::Equal | Comparison::NotEqual), left, right)
                if !self.is_integer(left) && !self.is_integer(right) =>
            {
                let a = if self.has_clue_in_sight() { self.side(left) } else { self.infer(left) };
                let is_amount = |own: &Typed| {
                    matches!(own, Typed::Integer(_))
                        || own.sort().is_some_and(|sort| self.order_of(sort).is_some())
                };
                if a.as_ref().is_some_and(is_amount) {
                    let b = self.side(right);
                    return self.comparison(*sign, [(a, left.span), (b, right.span)]);
                } else if matches!(right.kind, ExprKind::Numeral(_))
                    && !matches!(a, Some(Typed::Term(..) | Typed::Numeral(_)))
                {
                    // The numeral is meant as a size, so it is not the mistake.
                    return self.fail(self.not_an_integer(&a?, left.span));
                }
                let b = self.infer(right);
                let equal = self.equal((a?, left.span), (b?, right.span))?.at(span);
                return Some(if *sign == Comparison::Equal { equal } else { equal.negated() });
            }
            ExprKind::Compare(comparison, left, right) => {
                let sides = [left, right].map(|side| (self.side(side), side.span));
                return self.comparison(*comparison, sides);
            }
            ExprKind::In { is_negated, member, holder } => {
                let (a, b) = (self.infer(member), self.infer(holder));
                let is_in = self.member((a?, member.span), (b?, holder.span))?.at(span);
                return Some(if *is_negated { is_in.negated() } else { is_in });
            }
            ExprKind::Is(subject, family) => self.is(subject, family)?,
            ExprKind::Picture(links) => self.picture(links, span)?,
            _ => {
                return self
                    .infer(expr)
                    .and_then(|typed| self.mismatch(span, "a formula", &self.describe(&typed)));
            }
        };
        Some(kind.at(span))
    }

    /// Of two integers, or two terms that have an order.
    fn comparison(
        &mut self,
        comparison: Comparison,
        [(a, left), (b, right)]: [(Option<Typed>, Span); 2],
    ) -> Option<Formula> {
        let span = left.to(right);
        if let Some(formula) =
            a.as_ref().zip(b.as_ref()).and_then(|(a, b)| self.ordered(comparison, [a, b], span))
        {
            return Some(formula);
        }
        // `a.row < b.row` is one mistake.
        let a = self.as_integer(a?, left)?;
        Some(FormulaKind::Compare(comparison, a, self.as_integer(b?, right)?).at(span))
    }

    fn quantified(&mut self, quantified: &ast::Quantified) -> FormulaKind {
        let quantifier =
            quantified.quantifier.map(|count| self.count(count).unwrap_or(Count::Literal(0)));
        if let (Some(index), false) = (
            quantified.indices.first(),
            matches!(quantifier, Quantifier::ForAll | Quantifier::Exists),
        ) {
            let diagnostic = Diagnostic::new(
                Code::BadIndex,
                index.name.span,
                "only `forall` and `exists` take indices",
            );
            self.report.push(diagnostic.help("count the elements or sets themselves"));
        }
        let mut binders = self.indices(&quantified.indices, true);
        binders.extend(self.binders(&quantified.binders));
        if !matches!(quantifier, Quantifier::ForAll) {
            // `exactly 2 x in v { true }` has a use for x: it counts it.
            let bounded = binders.iter().filter(|binder| binder.is_bounded());
            self.uses.extend(bounded.map(|binder| binder.variable));
        }
        FormulaKind::Quantified(quantifier, binders, Box::new(self.formula(&quantified.body)))
    }

    fn equal(
        &mut self,
        (a, a_span): (Typed, Span),
        (b, b_span): (Typed, Span),
    ) -> Option<FormulaKind> {
        if let (Typed::Step(a, _), Typed::Step(b, _)) = (&a, &b)
            && a.trail == b.trail
        {
            return Some(FormulaKind::SameStep(a.clone(), b.clone()));
        }
        let sets =
            [&a, &b].into_iter().filter(|own| matches!(own, Typed::Set(..) | Typed::List(_)));
        let sets = sets.min_by_key(|own| matches!(own, Typed::List(_)));
        if let Some(sort) = sets.and_then(|set| self.member_sort(set)) {
            let (a, b) = (self.collection(a, sort, a_span)?, self.collection(b, sort, b_span)?);
            return Some(self.same_members(a, b, sort, a_span.to(b_span)));
        }
        let Some(sort) = self.widest([&a, &b]) else {
            return self.mismatch(a_span, "a term", &self.describe(&a));
        };
        Some(FormulaKind::Equal(self.fit(a, sort, a_span)?, self.fit(b, sort, b_span)?))
    }

    pub fn same_members(
        &mut self,
        a: Collection,
        b: Collection,
        sort: Sort,
        span: Span,
    ) -> FormulaKind {
        let variable =
            self.hidden_variable(&Name { text: "member".to_owned(), span }, Type::Element(sort));
        let [in_a, in_b] =
            [a, b].map(|set| Box::new(FormulaKind::Member(Term::Variable(variable), set).at(span)));
        let each = Binder { variable, range: Range::Elements(Collection::All(sort)) };
        let same = Box::new(FormulaKind::Iff(in_a, in_b).at(span));
        FormulaKind::Quantified(Quantifier::ForAll, vec![each], same)
    }

    fn member(
        &mut self,
        (a, a_span): (Typed, Span),
        (b, b_span): (Typed, Span),
    ) -> Option<FormulaKind> {
        if let (Typed::Term(member, own), Typed::Term(holder, sort)) = (&a, &b) {
            let signature = self.signature;
            // A slot has labels as its members, but groups may lie in it too.
            let mut others = signature.memberships().filter(|relation| {
                (relation.left(), relation.right()) == (*own, *sort)
                    && signature.members_of(*sort) != Some(*relation)
            });
            if let Some(relation) = others.next() {
                self.note_blocks(signature[relation].reads_blocks, b_span);
                return Some(FormulaKind::Related(relation, member.clone(), holder.clone()));
            }
            if *own == Sort::Label && signature.fits(*sort, Sort::Unit) {
                let cell = apply(Function::CellOf, [member.clone()]);
                return Some(FormulaKind::Member(cell, self.collection(b, Sort::Cell, b_span)?));
            }
        }
        let sort = match (&b, self.member_sort(&b), a.sort()) {
            (Typed::List(_), Some(members), Some(own)) => self.signature.wider(own, members),
            (_, Some(sort), _) | (Typed::List(_) | Typed::Undeclared(_), _, Some(sort)) => sort,
            _ => {
                return self.mismatch(
                    b_span,
                    "a slot, a unit, a set or a list",
                    &self.describe(&b),
                );
            }
        };
        Some(FormulaKind::Member(self.fit(a, sort, a_span)?, self.collection(b, sort, b_span)?))
    }

    fn is(&mut self, subject: &Expr, name: &Name) -> Option<FormulaKind> {
        let typed = self.infer(subject)?;
        if let Typed::Step(step, chain) = typed {
            let names = &self.checker.chain_sources[chain.0].clause_names;
            let named = names.iter().enumerate().filter(|(_, other)| **other == name.text);
            return match named.map(|(clause, _)| 1 << clause).sum() {
                0 => self.fail(unknown("clause", name, names.iter().map(String::as_str))),
                clauses => Some(FormulaKind::MadeBy(step, clauses)),
            };
        }
        let Some(family) = Family::all().find(|family| family.name() == name.text) else {
            let help = "a unit is `Row`, `Column` or `Block`; a slot is `rc`, `rn`, `cn`, `bn` or \
                        `extra`; a group may be `single`";
            return self.fail(unknown("kind of unit or slot", name, []).help(help));
        };
        self.note_blocks(family.row().reads_blocks, name.span);
        Some(FormulaKind::Is(family, self.fit(typed, family.sort(), subject.span)?))
    }

    fn picture(&mut self, links: &[Link], span: Span) -> Option<FormulaKind> {
        let links: Vec<_> = links.iter().map(|link| self.link(link)).collect();
        let mut conjuncts = Vec::new();
        let mut previous: Option<Term> = None;
        for link in links {
            let (slot, left, right, link_span) = link?;
            if let Some(previous) = previous.replace(right.clone()) {
                self.note_blocks(self.signature[Relation::Linked].reads_blocks, span);
                conjuncts.push(
                    FormulaKind::Related(Relation::Linked, previous, left.clone()).at(link_span),
                );
            }
            conjuncts.push(self.exactly_these(slot, left, right, link_span));
        }
        Some(FormulaKind::And(conjuncts))
    }

    /// The slot has these two different candidates and no other.
    fn exactly_these(&mut self, slot: Term, left: Term, right: Term, span: Span) -> Formula {
        let members = Collection::Members(Relation::InSlot, slot);
        let mut conjuncts =
            vec![FormulaKind::Equal(left.clone(), right.clone()).at(span).negated()];
        for label in [&left, &right] {
            conjuncts.push(FormulaKind::Member(label.clone(), members.clone()).at(span));
            conjuncts.push(FormulaKind::Marked(Mark::Candidate, label.clone()).at(span));
        }
        let variable =
            self.hidden_variable(&Name { text: "x".to_owned(), span }, Type::Element(Sort::Label));
        let is_candidate = FormulaKind::Marked(Mark::Candidate, Term::Variable(variable)).at(span);
        let is_shown =
            FormulaKind::Member(Term::Variable(variable), Collection::List(vec![left, right]))
                .at(span);
        let only = FormulaKind::Implies(Box::new(is_candidate), Box::new(is_shown)).at(span);
        let each = Binder { variable, range: Range::Elements(members) };
        conjuncts
            .push(FormulaKind::Quantified(Quantifier::ForAll, vec![each], Box::new(only)).at(span));
        FormulaKind::And(conjuncts).at(span)
    }

    /// The slot of a link in a picture, its two labels, and where it stands.
    pub fn link(&mut self, link: &Link) -> Option<(Term, Term, Term, Span)> {
        let right = &link.right;
        let (holder, a, b) = (self.infer(&link.holder), self.infer(&link.left), self.infer(right));
        let slot = match holder? {
            Typed::Term(cell, Sort::Cell) => apply(Function::Rc, [cell]),
            Typed::Undeclared(name) if a.as_ref().and_then(Typed::sort) != Some(Sort::Label) => {
                apply(
                    Function::Rc,
                    [self.fit(Typed::Undeclared(name), Sort::Cell, link.holder.span)?],
                )
            }
            other => self.fit(other, Sort::Slot, link.holder.span)?,
        };
        let (a, b) =
            (self.label_in(&slot, a?, link.left.span), self.label_in(&slot, b?, right.span));
        let end = self
            .source(Span {
                end: self.checker.program.sources.whole(right.span.file).end,
                ..right.span
            })
            .find('}');
        let span = link.holder.span.to(right.span.part(0..end.map_or(0, |brace| brace + 1)));
        Some((slot, a?, b?, span))
    }

    /// Inside braces, a label may be given by the coordinate that varies along the slot.
    fn label_in(&mut self, slot: &Term, typed: Typed, span: Span) -> Option<Term> {
        let label = |number: &Term, cell| apply(Function::Label, [number.clone(), cell]);
        match slot {
            Term::Apply(function, parts)
                if function.is_basic() && typed.sort() != Some(Sort::Label) =>
            {
                Some(match *function {
                    Function::Rc => label(&self.fit(typed, Sort::Number, span)?, parts[0].clone()),
                    Function::Rn => label(
                        &parts[1],
                        apply(
                            Function::Cell,
                            [parts[0].clone(), self.fit(typed, Sort::Column, span)?],
                        ),
                    ),
                    Function::Cn => label(
                        &parts[1],
                        apply(
                            Function::Cell,
                            [self.fit(typed, Sort::Row, span)?, parts[0].clone()],
                        ),
                    ),
                    _ => label(&parts[1], self.fit(typed, Sort::Cell, span)?),
                })
            }
            _ => self.fit(typed, Sort::Label, span),
        }
    }
}
