//! Builds the syntax tree of a kind of puzzle.

use super::Rule;
use super::ast::*;
use super::node::Node;

pub fn kind(mut node: Node) -> KindItem {
    KindItem {
        name: node.skip_one().name(),
        base: node.next_if(Rule::kw_extends).map(|_| node.child().name()),
        axioms: node.map(axiom).collect(),
    }
}

fn axiom(mut node: Node) -> Axiom {
    let keyword = node.child();
    let names = node.take_all(Rule::name, Node::name);
    let definition = |node: &mut Node| match node.next()?.rule {
        Rule::kw_read => Some(None),
        _ => Some(Some(expression(node.child()))),
    };
    match keyword.rule {
        Rule::kw_sort => Axiom::Sorts(names, definition(&mut node)),
        Rule::kw_relation => Axiom::Relation(names, definition(&mut node).flatten()),
        Rule::kw_link => Axiom::Link(names, expression(node.skip_one())),
        Rule::kw_example => Axiom::Example(node.child().string()),
        _ => {
            let keys = node.take_all(Rule::either, expression);
            Axiom::Slots(names[0].clone(), keys, node.nth(1).map(expression))
        }
    }
}

fn expression(mut node: Node) -> Sum {
    let span = node.span;
    let kind = match node.rule {
        Rule::numeral => SumKind::Numeral(node.numeral()),
        Rule::denial => SumKind::Not(Box::new(expression(node.skip_one()))),
        Rule::use_of => SumKind::Call(node.child().name(), node.map(expression).collect()),
        Rule::coordinate => SumKind::Path(node.map(Node::name).collect()),
        _ => {
            let mut left = expression(node.child());
            while let Some(operator) = node.next() {
                let right = expression(node.child());
                let span = left.span.to(right.span);
                left = Sum {
                    span,
                    kind: SumKind::Binary(arithmetic(&operator), Box::new(left), Box::new(right)),
                };
            }
            return left;
        }
    };
    Sum { kind, span }
}

fn arithmetic(operator: &Node) -> Arithmetic {
    match (operator.rule, operator.text) {
        (Rule::or, _) => Arithmetic::Or,
        (Rule::and, _) => Arithmetic::And,
        (Rule::equals, _) => Arithmetic::Equal,
        (Rule::not_equals, _) => Arithmetic::Unequal,
        (_, "<") => Arithmetic::Less,
        (_, "<=") => Arithmetic::AtMost,
        (_, ">") => Arithmetic::Greater,
        (_, ">=") => Arithmetic::AtLeast,
        (_, "+") => Arithmetic::Plus,
        (_, "-") => Arithmetic::Minus,
        (_, "*") => Arithmetic::Times,
        (_, "/") => Arithmetic::Quotient,
        _ => Arithmetic::Remainder,
    }
}
