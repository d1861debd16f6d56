//! Builds the syntax tree of a kind of puzzle.

use super::Rule;
use super::ast::*;
use super::formulas::formula;
use super::node::Node;

pub fn kind(mut node: Node) -> KindItem {
    KindItem {
        name: node.skip_one().name(),
        base: node.next_if(Rule::kw_extends).map(|_| node.child().name()),
        axioms: node.map(axiom).collect(),
    }
}

fn axiom(mut node: Node) -> Axiom {
    match node.child().rule {
        Rule::kw_sort => Axiom::Sorts {
            names: node.take_all(Rule::name, Node::name),
            definition: node.next().map(|sign| definition(sign, node)),
        },
        Rule::kw_relation => Axiom::Relation {
            name: node.child().name(),
            cells: [node.child().name(), node.child().name()],
            definition: definition(node.child(), node),
        },
        Rule::kw_link => Axiom::Link {
            labels: [node.child().name(), node.child().name()],
            condition: formula(node.skip_one()),
        },
        Rule::kw_example => Axiom::Example(node.child().string()),
        Rule::kw_using => Axiom::Using(node.child().name()),
        _ => Axiom::Slots {
            name: node.child().name(),
            keys: node.take_all(Rule::formula, formula),
            condition: node.nth(1).map(formula),
        },
    }
}

/// The sign is `read` or `=`.
fn definition(sign: Node, mut rest: Node) -> Definition {
    match sign.rule {
        Rule::kw_read => Definition::Read,
        _ => Definition::Computed(formula(rest.child())),
    }
}
