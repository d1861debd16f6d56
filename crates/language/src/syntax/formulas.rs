//! Builds the syntax tree of formulas, terms, arithmetic, counts and binders.

use super::Rule;
use super::ast::*;
use super::node::Node;

pub fn formula(mut node: Node) -> Expr {
    let connective = match node.rule {
        Rule::formula => Connective::Iff,
        Rule::implication => Connective::Implies,
        Rule::disjunction => Connective::Or,
        Rule::conjunction => Connective::And,
        Rule::negation => return negation(node),
        Rule::quantified => return quantified(node),
        Rule::picture => {
            let span = node.span;
            let links = node.filter(|child| child.rule == Rule::link).map(link).collect();
            return Expr { kind: ExprKind::Picture(links), span };
        }
        _ => return atom(node),
    };
    let mut operands = vec![formula(node.child())];
    let mut operators = Vec::new();
    while let Some(operator) = node.next() {
        operators.push(operator.span);
        operands.push(formula(node.child()));
    }
    let join = |operator, operands: Vec<Expr>| Expr {
        span: operands[0].span.to(operands[operands.len() - 1].span),
        kind: ExprKind::Connective(connective, operator, operands),
    };
    if let (Connective::And | Connective::Or, Some(&first)) = (connective, operators.first()) {
        return join(first, operands);
    }
    let last = operands.pop().expect("one operand was parsed");
    operands
        .into_iter()
        .zip(operators)
        .rfold(last, |right, (left, operator)| join(operator, vec![left, right]))
}

fn negation(mut node: Node) -> Expr {
    let nots = node.take_all(Rule::not, |not| not.span);
    if nots.is_empty() {
        return formula(node.child());
    }
    // The span of what is negated leaves out its brackets.
    let whole = node.tight_span();
    nots.into_iter().rfold(formula(node.child()), |inner, not| Expr {
        span: not.to(whole),
        kind: ExprKind::Not(Box::new(inner)),
    })
}

fn quantified(mut node: Node) -> Expr {
    let mut head = node.child();
    let keyword = head.child();
    let quantifier = match keyword.rule {
        Rule::kw_forall => Quantifier::ForAll,
        Rule::kw_exists => Quantifier::Exists,
        Rule::kw_exactly => Quantifier::Exactly(count(head.child())),
        Rule::kw_at_least => Quantifier::AtLeast(count(head.child())),
        _ => Quantifier::AtMost(count(head.child())),
    };
    let quantified = Quantified {
        quantifier,
        keyword: keyword.span,
        indices: indices(&mut node),
        binders: node.next_if(Rule::binders).map(binders).unwrap_or_default(),
        body: formula(node.child()),
    };
    Expr { kind: ExprKind::Quantified(Box::new(quantified)), span: node.span }
}

fn atom(mut node: Node) -> Expr {
    let partial = node.next_if(Rule::kw_partial).is_some();
    let mut atom = value(node.child());
    let mut alias = None;
    if let Some(mut comparison) = node.next_if(Rule::comparison) {
        atom = compared(atom, &comparison.child(), value(node.child()));
    } else if node.next_if(Rule::kw_is).is_some() {
        let family = node.child().name();
        atom = Expr { span: atom.span.to(family.span), kind: ExprKind::Is(Box::new(atom), family) };
    } else if node.next_if(Rule::kw_as).is_some() {
        alias = Some(node.child().name());
    }
    if !partial && alias.is_none() {
        return atom;
    }
    let span = node.span.to(alias.as_ref().map_or(atom.span, |alias| alias.span));
    Expr { span, kind: ExprKind::ChainCall { partial, call: Box::new(atom), alias } }
}

fn compared(left: Expr, sign: &Node, right: Expr) -> Expr {
    let span = left.span.to(right.span);
    let (left, right) = (Box::new(left), Box::new(right));
    let comparison = match (sign.rule, sign.text) {
        (Rule::member_of | Rule::not_member_of, _) => {
            let is_negated = sign.rule == Rule::not_member_of;
            return Expr { span, kind: ExprKind::In { is_negated, member: left, holder: right } };
        }
        (Rule::equals, _) => Comparison::Equal,
        (Rule::not_equals, _) => Comparison::NotEqual,
        (_, "<") => Comparison::Less,
        (_, "<=") => Comparison::AtMost,
        (_, ">") => Comparison::Greater,
        _ => Comparison::AtLeast,
    };
    Expr { span, kind: ExprKind::Compare(comparison, left, right) }
}

/// A sum of products, which is most often a single operand.
pub fn value(mut node: Node) -> Expr {
    let (first, mut next) = product(&mut node);
    let mut rest = Vec::new();
    while let Some(sign) = next {
        let summand;
        (summand, next) = product(&mut node);
        rest.push((sign, summand));
    }
    arithmetic(first, rest)
}

/// Reads up to the next `+` or `-`, and also gives that.
fn product(node: &mut Node) -> (Expr, Option<Operator>) {
    let (first, mut rest) = (operand(node.child()), Vec::new());
    loop {
        match node.next().map(|sign| operator(&sign)) {
            end @ (None | Some(Operator::Plus | Operator::Minus)) => {
                return (arithmetic(first, rest), end);
            }
            Some(operator) => rest.push((operator, operand(node.child()))),
        }
    }
}

fn operand(mut node: Node) -> Expr {
    match node.rule {
        Rule::term => term(node),
        Rule::total => {
            let kind = ExprKind::Total(binders(node.skip_one()), formula(node.child()).into());
            Expr { kind, span: node.span }
        }
        _ => formula(node),
    }
}

fn operator(sign: &Node) -> Operator {
    match sign.text {
        "+" => Operator::Plus,
        "-" => Operator::Minus,
        "*" => Operator::Times,
        "/" => Operator::Quotient,
        _ => Operator::Remainder,
    }
}

fn arithmetic(first: Expr, rest: Vec<(Operator, Expr)>) -> Expr {
    let Some((_, last)) = rest.last() else { return first };
    Expr { span: first.span.to(last.span), kind: ExprKind::Arithmetic(Box::new(first), rest) }
}

pub fn term(mut node: Node) -> Expr {
    let mut head = node.child();
    let span = head.span;
    let kind = match head.rule {
        Rule::call => ExprKind::Call(call(head)),
        Rule::comprehension => {
            ExprKind::Comprehension(binders(head.child()), Box::new(formula(head.skip_one())))
        }
        Rule::list => ExprKind::List(head.map(term).collect()),
        Rule::numeral => ExprKind::Numeral(head.numeral()),
        _ => ExprKind::Name(head.name().text),
    };
    node.fold(Expr { kind, span }, |owner, field| Expr {
        span: span.to(field.span),
        kind: ExprKind::Field(Box::new(owner), field.name()),
    })
}

fn call(mut node: Node) -> Call {
    let name = node.child().name();
    let (indices, is_up_to) = match node.next_if(Rule::up_to) {
        Some(mut up_to) => (vec![count(up_to.skip_one())], true),
        None => (counts(&mut node), false),
    };
    Call { name, indices, is_up_to, arguments: node.map(value).collect() }
}

fn link(mut node: Node) -> Link {
    Link { holder: term(node.child()), left: term(node.child()), right: term(node.child()) }
}

pub fn count(mut node: Node) -> Count {
    let span = node.span;
    match node.rule {
        Rule::numeral => return Count { span, kind: CountKind::Numeral(node.numeral()) },
        Rule::name => return Count { span, kind: CountKind::Name(node.name().text) },
        Rule::greater => {
            let (a, b) = (Box::new(count(node.skip_one())), Box::new(count(node.child())));
            return Count { span, kind: CountKind::Operation(Operator::Max, a, b) };
        }
        _ => {}
    }
    let mut left = count(node.child());
    while let Some(sign) = node.next() {
        let operator = operator(&sign);
        let right = count(node.child());
        let span = left.span.to(right.span);
        left =
            Count { span, kind: CountKind::Operation(operator, Box::new(left), Box::new(right)) };
    }
    left
}

/// The `[…]` of a call, if it comes next.
pub fn counts(parent: &mut Node) -> Vec<Count> {
    parent.next_if(Rule::counts).map(|node| node.map(count).collect()).unwrap_or_default()
}

/// The `[k in 1..4]` of a declaration, if it comes next.
pub fn indices(parent: &mut Node) -> Vec<Index> {
    let index = |mut node: Node| Index {
        name: node.child().name(),
        low: node.next_if(Rule::member_of).map(|_| count(node.child())),
        high: node.nth(1).map(count),
    };
    parent.next_if(Rule::indices).map(|node| node.map(index).collect()).unwrap_or_default()
}

pub fn binders(node: Node) -> Vec<Binder> {
    node.map(binder).collect()
}

fn binder(mut node: Node) -> Binder {
    let mut names = node.take_all(Rule::name, Node::name);
    let domain = match node.next() {
        Some(mut subsets) if subsets.rule == Rule::subsets => {
            Domain::Subsets(count(subsets.child()), term(subsets.skip_one()))
        }
        Some(_) => Domain::In(term(node.child())),
        None => Domain::Sort(names.pop().expect("the last name is the sort")),
    };
    Binder { names, domain }
}
