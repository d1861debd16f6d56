//! From the core form of a rule to the tree of a file that defines it anew.
//!
//! A chain is written out with all that it inherits. Its own predicates are inlined, and so are
//! those that have indices; the others are inlined by chance. It handles what the subjects use.

use super::tree::{Kind, Tree, and, binder, infix, name, node, not, or, quantified};
use super::{Author, Subject};
use rand::RngExt;
use sudolog_language::board::{Function, FunctionSyntax, Mirror, Relation};
use sudolog_language::logic::*;

/// The file, and whether any predicate was inlined.
pub fn file(program: &Program, subject: &Subject, author: &mut Author) -> (Tree, bool) {
    let inlining = author.pick([0.0, 0.5, 1.0, 1.0]).unwrap();
    let mut reader = Reader { program, author, inlining, has_inlined: false, inductive: vec![] };
    let rule = &program[subject.rule];
    let mut items = Vec::new();
    // The chain comes first, so that its fields keep their names.
    items.extend(rule.body.chain_calls().next().map(|call| reader.chain(&program[call.chain])));
    items.push(reader.rule(rule, &subject.indices));
    let mut next = 0;
    while let Some(&id) = reader.inductive.get(next) {
        items.push(reader.inductive_predicate(&program[id]));
        next += 1;
    }
    if rule.mirror != Mirror::NONE {
        let swaps = rule.mirror.swaps().into_iter().map(|(a, b)| format!("{a:?} <-> {b:?}"));
        let swaps = swaps.collect::<Vec<_>>().join(", ");
        let blocks = if rule.mirror.blocks { "" } else { " without blocks" };
        items.push(name(&format!("rule reworded = unmirrored with {swaps}{blocks}")));
    }
    (node(Kind::File, "", items), reader.has_inlined)
}

struct Reader<'a> {
    program: &'a Program,
    author: &'a mut Author,
    /// The chance that a call is inlined.
    inlining: f64,
    has_inlined: bool,
    /// The inductive predicates that were called, of which the file needs copies.
    inductive: Vec<PredicateId>,
}

/// The variables of one definition, and what stands for each.
struct Scope<'a> {
    variables: &'a [Variable],
    values: Vec<Tree>,
    /// The chain whose steps it may read.
    chain: Option<&'a Chain>,
}

impl<'a> Scope<'a> {
    fn new(variables: &'a [Variable], mut values: Vec<Tree>, chain: Option<&'a Chain>) -> Self {
        values.resize(variables.len(), name(""));
        Scope { variables, values, chain }
    }

    fn trail(&self, trail: Trail) -> Tree {
        match trail {
            Trail::Earlier => name("earlier"),
            Trail::Named(variable) => self.values[variable.0].clone(),
        }
    }

    fn step(&self, step: &Step) -> Tree {
        let at = match (step.at, step.trail) {
            (StepAt::Variable(variable), _) => self.values[variable.0].clone(),
            (StepAt::Last, Trail::Earlier) => name("previous"),
            (StepAt::Last, trail) => self.trail(trail).field("last"),
            (StepAt::First, trail) => self.trail(trail).field("first"),
        };
        (0..step.back).fold(at, |step, _| step.field("previous"))
    }
}

fn numeral(value: i64) -> Tree {
    name(&value.to_string())
}

impl<'a> Reader<'a> {
    fn rule(&mut self, rule: &'a Rule, indices: &[i64]) -> Tree {
        let body = &*rule.body;
        let chain = body.chain_calls().next().map(|call| &self.program[call.chain]);
        let values = indices.iter().copied().map(numeral).collect();
        let scope = &mut Scope::new(&body.variables, values, chain);
        let mut open = Vec::new();
        for index in &body.indices[indices.len()..] {
            let Range::Indices(low, high) = &index.range else { unreachable!() };
            let (low, high) = (self.count(low, scope), self.count(high, scope));
            let high = if high == numeral(MAX_LEVEL) { name("") } else { high };
            open.push(format!("{} in {low}..{high}", self.declare(index.variable, scope)));
        }
        let head = format!(
            "@level({})\n{}rule {}{}",
            self.count(&rule.level, scope),
            if body.assumes_unique { "@assumes(unique-solution)\n" } else { "" },
            if rule.mirror == Mirror::NONE { "reworded" } else { "unmirrored" },
            if open.is_empty() { String::new() } else { format!("[{}]", open.join(", ")) },
        );
        let mut parts = self.pattern(&body.pattern, scope);
        parts.extend(body.targets.iter().map(|target| self.target(target, scope)));
        if let Some(Witness { label, condition }) = &body.witness {
            let label = binder(&self.declare(*label, scope), "Label");
            parts.push(node(Kind::Witness, "", [label, self.formula(condition, scope)]));
        }
        node(Kind::Rule, &head, parts)
    }

    fn target(&mut self, target: &Target, scope: &mut Scope<'a>) -> Tree {
        let mut parts = self.pattern(&target.pattern, scope);
        let actions = target.actions.iter().map(|Action { asserts, label }| {
            let call = |mark| node(Kind::Call, mark, [self.term(label, scope)]);
            if *asserts { call("value") } else { not(&call("candidate")) }
        });
        parts.push(node(Kind::Action, "", actions));
        node(Kind::Target, "", parts)
    }

    /// The binders, the condition, and the calls of chains.
    fn pattern(&mut self, pattern: &Pattern, scope: &mut Scope<'a>) -> Vec<Tree> {
        let mut parts = self.binders(&pattern.binders, scope);
        parts.push(and(self.formulas(&pattern.conjuncts, scope)));
        for call in &pattern.chains {
            let callee = format!("reworded[{}]", self.count(&call.length, scope));
            let mut own = vec![node(Kind::Call, &callee, self.arguments(&call.arguments, scope))];
            own.extend(call.named.then(|| self.declare(call.trail, scope)));
            parts.push(node(Kind::ChainCall, if call.partial { "partial " } else { "" }, own));
        }
        parts
    }

    fn chain(&mut self, chain: &'a Chain) -> Tree {
        self.author.names.extend(chain.fields.iter().map(|field| field.name.clone()));
        let scope = &mut Scope::new(&chain.start_variables, Vec::new(), Some(chain));
        let mut parts = self.parameters(chain.parameters.len(), scope);
        let parameters = scope.values[..parts.len()].to_vec();
        for (field, value) in &chain.start {
            let value = self.arguments(std::slice::from_ref(value), scope);
            parts.push(node(Kind::Start, &chain.fields[field.0].name, value));
        }
        for (index, clause) in chain.clauses.iter().enumerate() {
            let scope = &mut Scope::new(&clause.variables, parameters.clone(), Some(chain));
            // Every clause takes the same names for its fields.
            for field in &clause.fields {
                self.author.names.remove(&chain.fields[field.0].name);
            }
            let head = format!("{} clause{index}", if clause.is_end { "end" } else { "step" });
            parts.push(node(Kind::Clause, &head, self.pattern(&clause.pattern, scope)));
        }
        node(Kind::Chain, "", parts)
    }

    fn inductive_predicate(&mut self, predicate: &'a Predicate) -> Tree {
        let scope = &mut Scope::new(&predicate.variables, Vec::new(), None);
        let mut parts = self.parameters(predicate.induction.as_ref().unwrap().arity, scope);
        parts.push(self.formula(&predicate.body, scope));
        node(Kind::Inductive, &format!("reworded-{}", predicate.name.text), parts)
    }

    fn declare(&mut self, variable: VarId, scope: &mut Scope) -> Tree {
        scope.values[variable.0] = self.author.fresh(&scope.variables[variable.0].name);
        scope.values[variable.0].clone()
    }

    fn sort(&self, variable: VarId, scope: &Scope) -> &'a str {
        match scope.variables[variable.0].ty {
            Type::Element(sort) | Type::Set(sort) => self.program.signature.sort_name(sort),
            _ => "Step",
        }
    }

    fn parameters(&mut self, count: usize, scope: &mut Scope) -> Vec<Tree> {
        let parameter = |id| binder(&self.declare(id, scope), self.sort(id, scope));
        (0..count).map(VarId).map(parameter).collect()
    }

    fn binders(&mut self, binders: &[Binder], scope: &mut Scope<'a>) -> Vec<Tree> {
        let binder = |Binder { variable, range }: &Binder| {
            let mut parts = vec![self.declare(*variable, scope)];
            match range {
                Range::Elements(within) => parts.push(self.collection(within, scope)),
                Range::Subsets(size, within) => {
                    parts.extend([self.collection(within, scope), self.count(size, scope)]);
                }
                Range::Steps(trail) => parts.push(scope.trail(*trail)),
                _ => unimplemented!("{range:?}"),
            }
            node(Kind::Binder, self.sort(*variable, scope), parts)
        };
        binders.iter().map(binder).collect()
    }

    fn term(&self, term: &Term, scope: &Scope) -> Tree {
        match term {
            Term::Variable(variable) => scope.values[variable.0].clone(),
            Term::Field(step, id) => {
                scope.step(step).field(&scope.chain.unwrap().fields[id.0].name)
            }
            Term::Apply(function, arguments) => {
                let (kind, word) = match (&self.program.signature[*function].syntax, *function) {
                    (FunctionSyntax::Call(word), _) => (Kind::Call, &*word.name),
                    (FunctionSyntax::Field(word), _) => (Kind::Field, &*word.name),
                    (_, Function::RowUnit) => (Kind::Unit, "rn"),
                    (_, Function::ColumnUnit) => (Kind::Unit, "cn"),
                    _ => (Kind::Unit, "bn"),
                };
                node(kind, word, arguments.iter().map(|argument| self.term(argument, scope)))
            }
            Term::Constant(..) => unreachable!("a rule has no constants"),
        }
    }

    fn collection(&mut self, collection: &Collection, scope: &mut Scope<'a>) -> Tree {
        match collection {
            Collection::All(sort) => name(self.program.signature.sort_name(*sort)),
            Collection::Members(_, holder) => self.term(holder, scope),
            Collection::List(items) => {
                node(Kind::List, "", items.iter().map(|item| self.term(item, scope)))
            }
            Collection::Variable(variable) => scope.values[variable.0].clone(),
            Collection::Such(set) => self.comprehension(Kind::Set, set, scope),
            _ => unimplemented!("{collection:?}"),
        }
    }

    fn comprehension(&mut self, kind: Kind, set: &Comprehension, scope: &mut Scope<'a>) -> Tree {
        let mut parts = self.binders(set.binders(), scope);
        parts.push(self.formula(set.condition(), scope));
        match &parts[..] {
            [only, all] if kind == Kind::Size && *all == and([]) => {
                node(Kind::Call, "count", [only.parts[1].clone()])
            }
            _ => node(kind, "", parts),
        }
    }

    fn count(&mut self, count: &Count, scope: &mut Scope<'a>) -> Tree {
        match count {
            Count::Literal(value) => numeral(*value),
            Count::Index(variable) => scope.values[variable.0].clone(),
            Count::Size(set) => self.comprehension(Kind::Size, set, scope),
            Count::Operation(operator, a, b) => {
                let (a, b) = (self.count(a, scope), self.count(b, scope));
                match (operator, a.word.parse::<i64>(), b.word.parse::<i64>()) {
                    (Operator::Plus, Ok(a), Ok(b)) => numeral(a + b),
                    (Operator::Minus, Ok(a), Ok(b)) => numeral(a - b),
                    (Operator::Plus, ..) => infix(&a, "+", &b),
                    _ => unimplemented!("{count:?}"),
                }
            }
            _ => unreachable!("only a kind has such a count"),
        }
    }

    fn arguments(&mut self, arguments: &[Argument], scope: &mut Scope<'a>) -> Vec<Tree> {
        let argument = |argument: &Argument| match argument {
            Argument::Element(term) => self.term(term, scope),
            Argument::Set(set) => self.collection(set, scope),
            Argument::Index(count) => self.count(count, scope),
        };
        arguments.iter().map(argument).collect()
    }

    fn formulas(&mut self, formulas: &[Formula], scope: &mut Scope<'a>) -> Vec<Tree> {
        formulas.iter().map(|formula| self.formula(formula, scope)).collect()
    }

    fn formula(&mut self, formula: &Formula, scope: &mut Scope<'a>) -> Tree {
        use FormulaKind::*;
        let term = |term| self.term(term, scope);
        match &formula.kind {
            Equal(a, b) => infix(&term(a), "=", &term(b)),
            Related(Relation::Linked, a, b) => node(Kind::Call, "linked", [term(a), term(b)]),
            Related(_, a, b) => infix(&term(a), "in", &term(b)),
            Is(family, a) => infix(&term(a), "is", &name(family.name())),
            Marked(mark, a) => node(Kind::Call, mark.name(), [term(a)]),
            Member(a, set) => infix(&term(a), "in", &self.collection(set, scope)),
            Compare(comparison, a, b) => {
                let sign = match comparison {
                    Comparison::Equal => "=",
                    Comparison::AtMost => "<=",
                    _ => unimplemented!("{comparison:?}"),
                };
                infix(&self.count(a, scope), sign, &self.count(b, scope))
            }
            First => name("first"),
            MadeBy(step, clauses) => or((0..u64::BITS)
                .filter(|index| clauses >> index & 1 == 1)
                .map(|index| infix(&scope.step(step), "is", &name(&format!("clause{index}"))))),
            Not(inner) => not(&self.formula(inner, scope)),
            And(parts) => and(self.formulas(parts, scope)),
            Or(parts) => or(self.formulas(parts, scope)),
            Implies(a, b) => infix(&self.formula(a, scope), "->", &self.formula(b, scope)),
            Iff(a, b) => infix(&self.formula(a, scope), "<->", &self.formula(b, scope)),
            Quantified(quantifier, binders, body) => {
                self.quantified(quantifier, binders, body, scope)
            }
            Call(id, arguments) => self.call(*id, arguments, scope),
            SameStep(..) | Chain(..) | Fits(..) => unimplemented!("{formula:?}"),
        }
    }

    fn quantified(
        &mut self,
        quantifier: &Quantifier<Count>,
        binders: &[Binder],
        body: &Formula,
        scope: &mut Scope<'a>,
    ) -> Tree {
        if let [Binder { variable, range: Range::Indices(low, high) }, rest @ ..] = binders {
            let [low, high] = [low, high].map(|end| self.count(end, scope).word.parse().unwrap());
            let copies = (low..=high).map(|index| {
                scope.values[variable.0] = numeral(index);
                self.quantified(quantifier, rest, body, scope)
            });
            return if matches!(quantifier, Quantifier::ForAll) { and(copies) } else { or(copies) };
        }
        let word = match quantifier {
            Quantifier::ForAll => "forall".to_owned(),
            Quantifier::Exists => "exists".to_owned(),
            Quantifier::Exactly(count) => format!("exactly {}", self.count(count, scope)),
            Quantifier::AtLeast(count) => format!("at-least {}", self.count(count, scope)),
            Quantifier::AtMost(count) => format!("at-most {}", self.count(count, scope)),
        };
        let (binders, body) = (self.binders(binders, scope), self.formula(body, scope));
        if binders.is_empty() { body } else { quantified(&word, &binders, body) }
    }

    fn call(&mut self, id: PredicateId, arguments: &[Argument], scope: &mut Scope<'a>) -> Tree {
        let (predicate, values) = (&self.program[id], self.arguments(arguments, scope));
        if predicate.induction.is_some() {
            if !self.inductive.contains(&id) {
                self.inductive.push(id);
            }
            return node(Kind::Call, &format!("reworded-{}", predicate.name.text), values);
        }
        let is_local = self.program.chains.iter().any(|own| own.span.contains(predicate.name.span));
        let has_indices = arguments.iter().any(|argument| matches!(argument, Argument::Index(_)));
        // The laws take every `linked` for the symmetric one, which that of a group is not.
        let must_inline = is_local || has_indices || predicate.name.text == "linked";
        if !(must_inline || self.author.random.random_bool(self.inlining)) {
            return node(Kind::Call, &predicate.name.text, values);
        }
        self.has_inlined = true;
        self.formula(&predicate.body, &mut Scope::new(&predicate.variables, values, scope.chain))
    }
}
