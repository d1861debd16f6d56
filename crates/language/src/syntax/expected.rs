//! Words a parse error as a rule's author would put it.

use super::split::Token;
use super::{Code, Diagnostic, Rule, Span};
use logos::Logos;
use pest::error::{Error, ErrorVariant, InputLocation};

pub fn explain(error: &Error<Rule>, text: &str, span: Span) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let rules = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let in_kind = text.split_whitespace().next() == Some("kind");
    let mut tokens = Token::lexer(&text[at..]).spanned();
    let next = tokens.find(|(token, _)| *token != Ok(Token::Comment));
    let Some(range) = next.map(|(_, range)| at + range.start..at + range.end) else {
        let last = text.char_indices().next_back().map_or(0, |(start, _)| start);
        let message = format!("expected {}, but the item ends here", alternatives(rules, in_kind));
        return Diagnostic::new(Code::Syntax, span.part(last..text.len()), message)
            .label("something is missing after this")
            .help(help_with_lines(text).unwrap_or(general_help(rules)));
    };
    let end = text.ceil_char_boundary(range.end);
    let found = text[range.start..end].lines().next().unwrap_or_default();
    let shown: String =
        found.chars().take(40).map(|c| if c.is_control() { '?' } else { c }).collect();
    let message = format!("expected {}, found `{shown}`", alternatives(rules, in_kind));
    Diagnostic::new(Code::Syntax, span.part(range.start..end), message)
        .label("not expected here")
        .help(
            (help_with_lines(text).map(str::to_owned))
                .or_else(|| help_for(found, &text[..range.start], rules, in_kind))
                .unwrap_or_else(|| general_help(rules).to_owned()),
        )
}

fn alternatives(rules: &[Rule], in_kind: bool) -> String {
    let mut phrases: Vec<String> = Vec::new();
    for phrase in rules.iter().filter_map(|&rule| phrase(rule, rules, in_kind)) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    match phrases.split_last() {
        None => "something else".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

fn phrase(rule: Rule, all: &[Rule], in_kind: bool) -> Option<String> {
    use Rule::*;
    let after_formula = all.contains(&and) && all.contains(&or);
    let words = match rule {
        // After a whole formula these are possible, but seldom what was meant.
        comparison | kw_is | kw_as if after_formula => return None,
        and | or | implies | iff if after_formula => "`and`",
        // Of all that the grammar allows there, a kind has a use only for these.
        formula | implication | disjunction | conjunction | negation | quantified | quantifier
        | picture | atom | not | kw_partial | value | term | call | list | comprehension
            if in_kind =>
        {
            "a number or a condition"
        }
        formula | implication | disjunction | conjunction | negation | quantified | quantifier
        | picture | atom | not | kw_partial => "a formula",
        value | term | call | list | comprehension | link if all.contains(&not) => "a formula",
        open_paren | open_bracket if all.contains(&not) => "a formula",
        value | term | call | list | comprehension | link => "a term",
        // A bracket is one way to start the term.
        open_paren if all.contains(&term) => return None,
        name | callee | assignment | swap | derivation | zt | net => "a name",
        numeral | bounds => "a numeral",
        decimal | grade => "a value such as `2.5`",
        surcharge => "`let`",
        measure => "`size`, `level`, `count(…)`",
        above => "`>`",
        interval => "an index or a range such as `2..4`",
        count | product | subsets => "a count",
        plus | times | operator | order | greater | kw_max | total | kw_sum => return None,
        kind => "`kind`",
        arguments => "`by`",
        origins => "`from`",
        axiom => "`sort`, `slot`, `link`, `relation`, `example`, `using`",
        drawing => "`draw`",
        minus if all.contains(&plus) => return None,
        binders | binder => "a variable, as in `n: Number`",
        index => "an index, as in `k in 2..4`",
        entries | entry => "the name of a rule or theory",
        conclusion => "a conclusion such as `r1c2 != 5`",
        string => "text in double quotes",
        comparison => "a comparison",
        parameters | open_paren | fields => "`(`",
        indices | counts | up_to | open_bracket => "`[`",
        block | rule_body | lemma_body | clue_body | braces | open_brace => "`{`",
        close_paren => "`)`",
        close_bracket => "`]`",
        close_brace => "`}`",
        consequence | claim | then => "`=>`",
        member_of => "`in`",
        and | refinement => "`and`",
        iff => "`<->`",
        equals => "`=`",
        not_equals => "`!=`",
        minus => "`-`",
        dots => "`..`",
        dot => "`.`",
        comma => "`,`",
        colon => "`:`",
        bar => "`|`",
        // After an action, it could only serve a role or a sentence.
        definition | kw_let if all.contains(&role) => return None,
        definition => "`let`",
        clause => "`step`, `end`",
        cost => "`costs`",
        shown => "`shows`",
        expectation => "`expect`",
        without_blocks => "`without blocks`",
        import => "`use`",
        attribute | witness | kw_witness | invariant | kw_invariant | kw_inductive => return None,
        role | kw_role | says | kw_says | own_account | kw_for | kw_either => return None,
        filling => "a name in braces",
        EOI => "the next item",
        keyword => {
            let word = format!("{keyword:?}");
            return Some(format!("`{}`", word.trim_start_matches("kw_").replace('_', "-")));
        }
    };
    Some(words.to_owned())
}

/// Advice for habits from other languages, and for keywords used as names.
fn help_for(found: &str, before: &str, rules: &[Rule], in_kind: bool) -> Option<String> {
    if !in_kind && let Some(help) = help_with_sets(found, before.trim_end(), rules) {
        return Some(help.to_owned());
    }
    let spelling = match found {
        "&&" | "&" => "and",
        "||" | "|" => "or",
        "!" | "~" => "not",
        "==" => "=",
        "<>" => "!=",
        "}" if rules.contains(&Rule::kw_target)
            && before.contains("->")
            && !before.contains("=>") =>
        {
            return Some("a rule's action follows `=>`; `->` belongs inside formulas".to_owned());
        }
        "and" if rules.contains(&Rule::kw_expect) || rules.contains(&Rule::expectation) => ",",
        "let" => {
            return Some(
                "`let` comes first in a rule, predicate or clause, before the formula".to_owned(),
            );
        }
        "extends" => {
            return Some(
                "only a chain or a kind extends another: `chain name extends base { … }`"
                    .to_owned(),
            );
        }
        _ if found.starts_with(char::is_numeric) && rules == [Rule::name] => {
            return Some("a name starts with a letter".to_owned());
        }
        _ if rules == [Rule::close_brace] && before.rfind('[') > before.rfind(']') => {
            return Some("each link of a picture shows exactly two candidates".to_owned());
        }
        "#" | "/" => return Some("a comment starts with `//`".to_owned()),
        ";" => return Some("leave out the `;`: conditions are joined by `and`".to_owned()),
        "<" | ">" if !in_kind => {
            return Some("sorts have no order; use `!=`, or a set such as `2 of Row`".to_owned());
        }
        "=>" if rules.contains(&Rule::close_brace) => {
            return Some("`=>` starts a rule's action; inside a formula, write `->`".to_owned());
        }
        "target" | "rule" | "chain" | "theory" | "partial" | "where"
            if rules.contains(&Rule::binders) || rules.contains(&Rule::name) =>
        {
            return Some(format!("`{found}` is a keyword, so it cannot be a name"));
        }
        _ => return None,
    };
    Some(format!("write `{spelling}`"))
}

/// Advice on the ways in which sets, counts and lemmas are first written.
fn help_with_sets(found: &str, before: &str, rules: &[Rule]) -> Option<&'static str> {
    let is_lemma = before.lines().any(|line| line.trim_start().starts_with("lemma "));
    let is_in_count = before.rfind("count(").is_some_and(|at| !before[at..].contains([')', '{']));
    let is_in_braces = before.rfind('{') > before.rfind(['}', '\n']);
    Some(match found {
        _ if rules.contains(&Rule::kw_some) || is_lemma && before.contains("=> some") => {
            "a lemma ends with its claim: `=> some x: Label where …`, or `=> some x in {a, b}`"
        }
        _ if before.ends_with("=> some") => {
            "only a lemma can claim `some` label; begin it with `lemma`"
        }
        "(" if before.ends_with("count") => {
            "a size or a length can use only indices and numerals; write `set of …`, and compare \
             `count(…)` in the condition"
        }
        _ if is_in_count || before.ends_with(" count") => {
            "write it like `count({x in v | candidate(x)})`"
        }
        "|" if before.ends_with(['{', '(']) || before.ends_with(" and") => {
            "the size of a set is `count(…)`"
        }
        "|" if is_in_braces && rules.contains(&Rule::comma) => {
            "a set starts with its variable, as in `{r: Row | exists a in u { a.row = r }}`"
        }
        "where" | ":" if rules.contains(&Rule::bar) => {
            "a set is written `{x: Label | …}` or `{x in v | …}`"
        }
        "}" if before.ends_with("= {") => "to say that a set is empty, write `count(s) = 0`",
        "subset" | "⊆" | "⊂" => "write `forall a in s { a in t }`",
        "union" | "∪" | "∩" => "write it like `{a: Cell | a in s or a in t}`",
        "invariant" => "an `invariant` stands inside the braces, after the formula",
        _ => return None,
    })
}

/// For the items that consist of lines, in which advice about formulas would mislead.
fn help_with_lines(item: &str) -> Option<&'static str> {
    let words = super::words(item.split('{').next().unwrap_or_default());
    match words[..] {
        ["scale", _] => Some(
            "the lines of a scale read like `3.2: x-wing, skyscraper`, `or 6.5 + length: whip` and \
             `let length = 0.1 for level > 4, 6`",
        ),
        [.., "rule", _, "implication-chain" | "implication-net"] => Some(
            "begin with a line such as `by contradiction`; then may follow `from`, `weak`, `strong` \
             and `using`, in that order",
        ),
        ["clue", ..] => Some(
            "a clue reads like `clue less(a, b: Cell) { a.number < b.number }`; after its one \
             formula may follow lines such as `draw dot(a, b) in blue with \"<\"`",
        ),
        _ => None,
    }
}

fn general_help(rules: &[Rule]) -> &'static str {
    let expects = |rule| rules.contains(&rule);
    if expects(Rule::kw_rule) || expects(Rule::rule_item) || expects(Rule::EOI) {
        "a file is a list of items such as `rule name(x: Label) { condition => action }`"
    } else if expects(Rule::then) || expects(Rule::consequence) {
        "a rule reads `condition => action`, and the parts of a condition are joined by `and`"
    } else if expects(Rule::colon) {
        "give each variable a sort, as in `n: Number`, or a range, as in `x in v`"
    } else if expects(Rule::close_brace)
        || expects(Rule::close_paren)
        || expects(Rule::close_bracket)
    {
        "check that the brackets pair up, and that no `and` or `,` is missing"
    } else {
        "write one of the expected things here"
    }
}
