//! Builds the syntax tree of the items of a file.

use super::Rule;
use super::ast::{self, *};
use super::formulas::{binders, count, counts, formula, indices, term, value};
use super::node::Node;

pub fn item(mut node: Node, doc: String) -> Item {
    let attributes = node.take_all(Rule::attribute, attribute);
    let mut item = node.child();
    let kind = match item.rule {
        Rule::import => ItemKind::Import(item.skip_one().string()),
        Rule::predicate => ItemKind::Predicate(predicate(item)),
        Rule::rule_item | Rule::lemma => rule(item),
        Rule::kind => ItemKind::Kind(super::kinds::kind(item)),
        Rule::clue => ItemKind::Clue(clue(item)),
        Rule::chain => ItemKind::Chain(chain(item)),
        Rule::theory => ItemKind::Theory(Theory {
            name: item.skip_one().name(),
            entries: entries(item.child()),
            scale: None,
        }),
        Rule::scale => ItemKind::Theory(Theory {
            name: item.skip_one().name(),
            entries: Vec::new(),
            scale: Some(scale(item)),
        }),
        _ => ItemKind::Test(Test {
            title: item.skip_one().string(),
            kind: item.next_if(Rule::kw_kind).map(|_| item.child().name()),
            state: item.skip_one().string(),
            expectations: item.map(expectation).collect(),
        }),
    };
    Item { kind, attributes, doc, span: node.span }
}

fn attribute(mut node: Node) -> Attribute {
    Attribute {
        name: node.child().name(),
        argument: node.next_if(Rule::count).map(count),
        pieces: node.map(piece).collect(),
    }
}

fn piece(node: Node) -> Piece {
    match node.rule {
        Rule::term => Piece::Term(term(node)),
        Rule::braces => Piece::Braces(
            node.map(|inner| (inner.rule == Rule::term).then(|| term(inner))).collect(),
        ),
        Rule::minus => Piece::Text("-".to_owned()),
        _ => Piece::Text(node.string().text),
    }
}

fn parameters(mut node: Node) -> Vec<Binder> {
    node.next().map(binders).unwrap_or_default()
}

fn assignment(mut node: Node) -> Assignment {
    Assignment { name: node.child().name(), value: value(node.skip_one()) }
}

fn definitions(parent: &mut Node) -> Vec<Assignment> {
    parent.take_all(Rule::definition, |mut node| assignment(node.skip_one()))
}

fn block(mut node: Node) -> Block {
    Block {
        definitions: definitions(&mut node),
        formula: formula(node.child()),
        invariants: node.take_all(Rule::invariant, |mut own| formula(own.skip_one())),
        account: node.map(account_line).collect(),
    }
}

fn account_line(mut node: Node) -> AccountLine {
    let (rule, first) = (node.rule, node.skip_one());
    match rule {
        Rule::definition => AccountLine::Let(assignment(first)),
        Rule::role => {
            let is_quoted = first.rule == Rule::string;
            let name = if is_quoted { first.string() } else { first.name() };
            AccountLine::Role { name, is_quoted, value: node.nth(1).map(value) }
        }
        _ => AccountLine::Says {
            sentence: first.string(),
            binders: node.next_if(Rule::kw_for).map_or(Vec::new(), |_| binders(node.child())),
            condition: node.nth(1).map(formula),
        },
    }
}

pub fn blank(mut node: Node) -> Blank {
    if node.rule == Rule::comprehension {
        let kind = ExprKind::Comprehension(binders(node.child()), formula(node.skip_one()).into());
        return Blank { is_either: false, items: vec![Expr { kind, span: node.span }] };
    }
    Blank { is_either: node.next_if(Rule::kw_either).is_some(), items: node.map(value).collect() }
}

fn predicate(mut node: Node) -> Predicate {
    Predicate {
        is_inductive: node.next_if(Rule::kw_inductive).is_some(),
        name: node.skip_one().name(),
        indices: indices(&mut node),
        parameters: parameters(node.child()),
        body: block(node.child()),
    }
}

fn clue(mut node: Node) -> Clue {
    let drawing = |mut line: Node| Drawing {
        shape: line.skip_one().name(),
        cells: line.take_all(Rule::value, value),
        colour: line.next_if(Rule::member_of).map(|_| line.child().name()),
        text: line.nth(1).map(Node::string),
    };
    let name = node.skip_one().name();
    let parameters = node.next_if(Rule::parameters).map(parameters).unwrap_or_default();
    let mut body = node.child();
    Clue {
        name,
        parameters,
        definitions: definitions(&mut body),
        meaning: formula(body.child()),
        drawings: body.map(drawing).collect(),
    }
}

fn rule(mut node: Node) -> ItemKind {
    let name = node.skip_one().name();
    if node.next_if(Rule::equals).is_some() {
        if let Some(mut zt) = node.next_if(Rule::zt) {
            let is_whip = zt.child().rule == Rule::kw_zt_whip;
            let form = if is_whip { SchemeForm::Whip } else { SchemeForm::Braid };
            return ItemKind::SchemeRule(SchemeRule { name, form, entries: entries(zt.child()) });
        } else if let Some(body) = node.next_if(Rule::net) {
            return ItemKind::SchemeRule(net(name, body));
        }
        let mut derived = derived_rule(name, node.child());
        derived.account.extend(node.flatten().map(account_line));
        return ItemKind::DerivedRule(derived);
    }
    let indices = indices(&mut node);
    let parameters = parameters(node.child());
    let mut body = node.child();
    ItemKind::Rule(ast::Rule {
        name,
        indices,
        parameters,
        definitions: definitions(&mut body),
        condition: body.next_if(Rule::formula).map(formula),
        targets: std::iter::from_fn(|| {
            body.next_if(Rule::target).or_else(|| body.next_if(Rule::consequence))
        })
        .map(target)
        .collect(),
        claim: body.next_if(Rule::claim).map(claim).map(Box::new),
        witness: body.next_if(Rule::witness).map(witness),
        account: body.map(account_line).collect(),
    })
}

fn net(name: Name, mut node: Node) -> SchemeRule {
    let remembers = node.child().rule == Rule::kw_implication_net;
    let names =
        |line: Option<Node>| line.map_or(Vec::new(), |own| own.skip(1).map(Node::name).collect());
    let arguments = names(node.next_if(Rule::arguments));
    let from = node.next_if(Rule::origins).map_or(0, |mut line| line.skip_one().numeral());
    let [weak, strong] = [Rule::weak, Rule::strong].map(|line| names(node.next_if(line)));
    let entries = node.next().map_or(Vec::new(), |mut using| entries(using.skip_one()));
    SchemeRule {
        name,
        form: SchemeForm::Net(Net { remembers, arguments, from, weak, strong }),
        entries,
    }
}

fn scale(node: Node) -> Scale {
    let mut scale = Scale { grades: Vec::new(), surcharges: Vec::new() };
    for mut line in node {
        if line.rule == Rule::grade {
            scale.grades.push(Grade {
                joins: line.next_if(Rule::or).is_some(),
                takes_all: line.next_if(Rule::kw_every).is_some(),
                value: line.child().name(),
                surcharge: line.next_if(Rule::plus).map(|_| line.child().name()),
                entries: entries(line.child()),
            });
        } else {
            let (name, amount) = (line.skip_one().name(), line.skip_one().name());
            let mut measure = line.skip_one();
            let measure = (measure.child().name(), measure.next().map(Node::name));
            let bounds = line.skip_one().map(Node::numeral).collect();
            scale.surcharges.push(Surcharge { name, amount, measure, bounds });
        }
    }
    scale
}

fn claim(mut node: Node) -> Claim {
    Claim {
        span: node.skip_one().span,
        binders: binders(node.child()),
        condition: node.next_if(Rule::kw_where).map(|_| formula(node.child())),
    }
}

fn witness(mut node: Node) -> Witness {
    Witness {
        span: node.child().span,
        binders: binders(node.child()),
        condition: formula(node.skip_one()),
    }
}

fn target(mut node: Node) -> Target {
    if node.rule == Rule::consequence {
        return Target { binders: Vec::new(), condition: None, action: formula(node.skip_one()) };
    }
    Target {
        binders: binders(node.skip_one()),
        condition: node.next_if(Rule::kw_where).map(|_| formula(node.child())),
        action: formula(node.child().skip_one()),
    }
}

fn derived_rule(name: Name, mut node: Node) -> DerivedRule {
    let (base, indices) = (node.child().name(), counts(&mut node));
    let (swaps, without_blocks, account) = Default::default();
    let mut rule = DerivedRule { name, base, indices, swaps, without_blocks, account };
    for mut part in node {
        match part.rule {
            Rule::swap => rule.swaps.push((part.child().name(), part.skip_one().name())),
            Rule::without_blocks => rule.without_blocks = true,
            _ => {}
        }
    }
    rule
}

fn chain(mut node: Node) -> Chain {
    let mut chain = Chain {
        name: node.skip_one().name(),
        parameters: node.next_if(Rule::parameters).map(parameters).unwrap_or_default(),
        base: node.next_if(Rule::kw_extends).map(|_| node.child().name()),
        starts: Vec::new(),
        predicates: Vec::new(),
        always: Vec::new(),
        clauses: Vec::new(),
    };
    for mut member in node {
        match member.rule {
            Rule::start => chain.starts.extend(member.skip(1).map(assignment)),
            Rule::predicate => chain.predicates.push(predicate(member)),
            Rule::always => {
                member.next();
                chain
                    .always
                    .push((member.next_if(Rule::name).map(Node::name), block(member.child())));
            }
            _ => chain.clauses.push(clause(member)),
        }
    }
    chain
}

fn clause(mut node: Node) -> Clause {
    let keyword = node.child();
    let name = node.next_if(Rule::name).map(Node::name);
    let mut head = node.child();
    let head = match head.rule {
        Rule::refinement => ClauseHead::Refines(head.child().name()),
        _ => ClauseHead::Fields(Box::new(fields(head))),
    };
    let is_end = keyword.rule == Rule::kw_end;
    Clause { is_end, name, head, body: block(node.child()) }
}

fn fields(mut node: Node) -> Fields {
    let indices = indices(&mut node);
    let mut fields = Fields { indices, binders: parameters(node.child()), cost: None, shows: None };
    for mut option in node {
        match option.rule {
            Rule::cost => fields.cost = Some(count(option.skip_one())),
            _ => fields.shows = Some(option.skip(1).map(piece).collect()),
        }
    }
    fields
}

pub fn entries(node: Node) -> Vec<Entry> {
    let entry = |mut node: Node| Entry {
        span: node.span.part(0..node.text.trim_end().len()),
        name: node.child().name(),
        intervals: node.map(interval).collect(),
    };
    node.map(entry).collect()
}

fn interval(mut node: Node) -> Interval {
    let low = node.next_if(Rule::numeral).map(Node::numeral);
    let high =
        if node.next_if(Rule::dots).is_some() { node.next().map(Node::numeral) } else { low };
    Interval { low: low.unwrap_or(Interval::ANY.low), high: high.unwrap_or(Interval::ANY.high) }
}

fn expectation(mut node: Node) -> Expectation {
    let conclusion = |mut node: Node| Conclusion {
        cell: node.child().name(),
        asserts: node.child().rule == Rule::equals,
        number: node.child().numeral(),
    };
    let span = node.span.part(0..node.text.trim_end().len());
    let entries = entries(node.skip_one());
    node.next_if(Rule::then);
    let exact = node.next_if(Rule::kw_nothing).or_else(|| node.next_if(Rule::kw_exactly)).is_some();
    let never = node.next_if(Rule::kw_never).is_some();
    Expectation { entries, exact, never, span, conclusions: node.map(conclusion).collect() }
}
