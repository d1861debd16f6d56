//! Checks the declarations of variables and indices, and the counts made from indices.

use super::body::{Body, Meaning};
use super::names::unknown;
use super::terms::Typed;
use crate::board::Sort;
use crate::logic::*;
use crate::syntax::ast::{self, CountKind, Domain, Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic};

impl Body<'_> {
    pub fn count(&mut self, count: &ast::Count) -> Option<Count> {
        if let CountKind::Name(name) = &count.kind {
            self.mention_variable(name, count.span);
        }
        match &count.kind {
            CountKind::Numeral(value) => Some(Count::Literal(*value)),
            CountKind::Operation(operator, left, right) => {
                let (left, right) = (self.count(left), self.count(right));
                Some(Count::Operation(*operator, Box::new(left?), Box::new(right?)))
            }
            CountKind::Name(name) => match self.look_up(name) {
                Some(Meaning::Variable(index)) if self.variables[index.0].ty == Type::Index => {
                    Some(Count::Index(index))
                }
                Some(Meaning::Alias(Typed::Integer(value), _)) if !value.has_size() => Some(value),
                Some(Meaning::Alias(Typed::Integer(_), _)) => {
                    let message = format!("`{name}` depends on the state, so it cannot stand here");
                    let help = "compare it instead, as in `count(cells) = size`";
                    self.fail(Diagnostic::new(Code::BadCount, count.span, message).help(help))
                }
                Some(Meaning::Unknown) => None,
                Some(_) => self.mismatch(count.span, "a count", "not an index"),
                None => {
                    let help = if name.contains('-') {
                        "a name may hold hyphens, so subtraction needs spaces: `k - 1`"
                    } else {
                        "indices are declared after a name, as in `rule fish[k in 2..4](…)`"
                    };
                    self.fail(
                        unknown("index", &Name { text: name.clone(), span: count.span }, [])
                            .help(help),
                    )
                }
            },
        }
    }

    /// Declares indices. One without an upper bound stops at the highest level.
    pub fn indices(&mut self, indices: &[ast::Index], must_end: bool) -> Vec<Binder> {
        let mut binders = Vec::new();
        for index in indices {
            if index.low.is_none() || must_end && index.high.is_none() {
                let name = &index.name.text;
                let diagnostic = Diagnostic::new(
                    Code::BadIndex,
                    index.name.span,
                    format!("`{name}` needs a range"),
                );
                self.report
                    .push(diagnostic.help(format!("write both bounds, as in `{name} in 1..4`")));
            }
            let low =
                index.low.as_ref().and_then(|low| self.count(low)).unwrap_or(Count::Literal(1));
            let high = index
                .high
                .as_ref()
                .and_then(|high| self.count(high))
                .unwrap_or(Count::Literal(MAX_LEVEL));
            binders.push(Binder {
                variable: self.declare(&index.name, Type::Index),
                range: Range::Indices(low, high),
            });
        }
        binders
    }

    pub fn binders(&mut self, binders: &[ast::Binder]) -> Vec<Binder> {
        let mut checked = Vec::new();
        for binder in binders {
            let domain = self.domain(&binder.domain);
            if let Some((
                _,
                Range::Elements(Collection::All(sort))
                | Range::Subsets(_, Collection::All(sort))
                | Range::Sets(Collection::All(sort)),
            )) = &domain
            {
                self.note_blocks(self.signature[*sort].reads_blocks, binder.names[0].span);
            }
            for name in &binder.names {
                match &domain {
                    Some((ty, range)) => checked
                        .push(Binder { variable: self.declare(name, *ty), range: range.clone() }),
                    None => self.bind_name(name, Meaning::Unknown),
                }
            }
        }
        checked
    }

    /// Declares a predicate's parameters. What their declarations demand becomes conjuncts.
    pub fn parameters(
        &mut self,
        indices: &[ast::Index],
        binders: &[ast::Binder],
    ) -> (Vec<Option<Type>>, Vec<Formula>) {
        let mut demands = Vec::new();
        for index in indices {
            let [low, high] = [&index.low, &index.high]
                .map(|bound| bound.as_ref().and_then(|bound| self.count(bound)));
            let this = Count::Index(self.declare(&index.name, Type::Index));
            let at_most = |a, b| FormulaKind::Compare(Comparison::AtMost, a, b).at(index.name.span);
            demands.extend(low.map(|low| at_most(low, this.clone())));
            demands.extend(high.map(|high| at_most(this, high)));
        }
        let mut types = Vec::new();
        let mut declared = Vec::new();
        for binder in binders {
            let domain = match &binder.domain {
                Domain::Subsets(ast::Count { kind: CountKind::Name(word), .. }, of)
                    if word == "set" =>
                {
                    self.members(of)
                        .map(|(within, sort)| (Type::Set(sort), Range::Elements(within)))
                }
                Domain::In(within) => self
                    .members(within)
                    .map(|(within, sort)| (Type::Element(sort), Range::Elements(within))),
                domain => self.domain(domain),
            };
            for name in &binder.names {
                types.push(domain.as_ref().map(|(ty, _)| *ty));
                match &domain {
                    Some((ty, range)) => {
                        declared.push((name, self.declare(name, *ty), range.clone()))
                    }
                    None => self.bind_name(name, Meaning::Unknown),
                }
            }
        }
        for (name, variable, range) in declared {
            self.demand(name, variable, range, &mut demands);
        }
        (types, demands)
    }

    fn demand(&mut self, name: &Name, variable: VarId, range: Range, demands: &mut Vec<Formula>) {
        let (size, within) = match range {
            Range::Subsets(size, within) => (Some(size), within),
            Range::Elements(within) => (None, within),
            Range::Instances(_) => return demands.push(self.is_instance(name, variable, range)),
            _ => return,
        };
        let is_bounded = !matches!(within, Collection::All(_));
        let Type::Set(sort) = self.variables[variable.0].ty else {
            if is_bounded {
                demands.push(FormulaKind::Member(Term::Variable(variable), within).at(name.span));
            }
            return;
        };
        let member = self.hidden_variable(
            &Name { text: "member".to_owned(), span: name.span },
            Type::Element(sort),
        );
        let each =
            Binder { variable: member, range: Range::Elements(Collection::Variable(variable)) };
        let quantify = |quantifier, body| {
            FormulaKind::Quantified(quantifier, vec![each.clone()], Box::new(body)).at(name.span)
        };
        demands.extend(
            size.map(|size| quantify(Quantifier::Exactly(size), Formula::truth(name.span))),
        );
        if is_bounded {
            demands.push(quantify(
                Quantifier::ForAll,
                FormulaKind::Member(Term::Variable(member), within).at(name.span),
            ));
        }
    }

    /// That a set of labels is that of some instance.
    fn is_instance(&mut self, name: &Name, set: VarId, range: Range) -> Formula {
        let variable = self.hidden_variable(name, Type::Set(Sort::Label));
        let [own, other] = [set, variable].map(Collection::Variable);
        let same = self.same_members(own, other, Sort::Label, name.span).at(name.span);
        let instance = vec![Binder { variable, range }];
        FormulaKind::Quantified(Quantifier::Exists, instance, Box::new(same)).at(name.span)
    }

    fn domain(&mut self, domain: &Domain) -> Option<(Type, Range)> {
        match domain {
            Domain::Sort(name) if let Some(lemmas) = self.lemmas_named(name) => {
                Some((Type::Set(Sort::Label), Range::Instances(lemmas)))
            }
            // `set` is no keyword, so an index of that name comes first.
            Domain::Subsets(ast::Count { kind: CountKind::Name(word), .. }, of)
                if word == "set" && self.names.iter().all(|(own, _)| own.text != "set") =>
            {
                let (within, sort) = self.members(of)?;
                Some((Type::Set(sort), Range::Sets(within)))
            }
            Domain::Sort(name) => {
                let sort = self.sort(name)?;
                Some((Type::Element(sort), Range::Elements(Collection::All(sort))))
            }
            Domain::Subsets(size, of) => {
                let (size, (within, sort)) = (self.count(size), self.members(of)?);
                Some((Type::Set(sort), Range::Subsets(size?, within)))
            }
            Domain::In(within) if self.sort_named_by(within).is_some() => {
                let (within, sort) = self.members(within)?;
                Some((Type::Element(sort), Range::Elements(within)))
            }
            Domain::In(within) => match self.infer(within)? {
                Typed::Trail(trail, chain) => Some((Type::Step(chain, trail), Range::Steps(trail))),
                typed => {
                    let (within, sort) = self.members_of(typed, within)?;
                    Some((Type::Element(sort), Range::Elements(within)))
                }
            },
        }
    }

    fn sort(&mut self, name: &Name) -> Option<Sort> {
        let signature = self.signature;
        if let Some(sort) = signature.sort_named(&name.text) {
            return Some(sort);
        }
        if let Some(id) = self.checker.find_clue_type(self.scope, name) {
            return Some(self.checker.program[id].sort);
        }
        if self.checker.is_broken(self.scope, &name.text) {
            return None;
        }
        let sorts: Vec<&str> =
            signature.common_sorts().map(|sort| signature.sort_name(sort)).collect();
        let lemmas = self.checker.layers(self.scope).flat_map(|layer| layer.lemmas.keys());
        let lemmas =
            lemmas.map(String::as_str).chain(self.checker.unreached.names(&["lemma", "clue"]));
        let clues = self.checker.clue_types(self.scope).into_iter();
        let clues = clues.map(|id| &*self.checker.program[id].name.text);
        let known: Vec<&str> = lemmas.chain(clues).chain(sorts.clone()).collect();
        let mut diagnostic = unknown("sort", name, known.iter().copied());
        if super::names::nearest(&name.text, known).is_none() {
            let sorts = sorts.join(", ");
            diagnostic = diagnostic
                .help(format!("the sorts are {sorts}, Lemma, and each lemma and type of clue"));
        }
        self.fail(diagnostic)
    }

    pub fn sort_named_by(&self, expr: &Expr) -> Option<Sort> {
        match &expr.kind {
            ExprKind::Name(name) => self.signature.sort_named(name),
            _ => None,
        }
    }

    /// What may follow `of`: a sort, or a collection.
    fn members(&mut self, of: &Expr) -> Option<(Collection, Sort)> {
        if let Some(sort) = self.sort_named_by(of) {
            return Some((Collection::All(sort), sort));
        }
        if let ExprKind::Name(text) = &of.kind
            && self.look_up(text).is_none()
            && let name = (Name { text: text.clone(), span: of.span })
            && (text.starts_with(char::is_uppercase)
                || self.checker.find_clue_type(self.scope, &name).is_some())
        {
            return self.sort(&name).map(|sort| (Collection::All(sort), sort));
        }
        let typed = self.infer(of)?;
        self.members_of(typed, of)
    }

    pub fn members_of(&mut self, typed: Typed, expr: &Expr) -> Option<(Collection, Sort)> {
        let is_numerals =
            matches!(&typed, Typed::List(items) if matches!(items[0].0, Typed::Numeral(_)));
        let sort = match self.member_sort(&typed) {
            Some(sort) => sort,
            None if is_numerals => Sort::Number,
            None => {
                let found = self.describe(&typed);
                return self.mismatch(expr.span, "a slot, a unit, a set or a list", &found);
            }
        };
        Some((self.collection(typed, sort, expr.span)?, sort))
    }
}
