//! A cursor over pest's parse tree that knows its file and skips punctuation.

use super::ast::Name;
use super::{Rule, Span};
use pest::iterators::{Pair, Pairs};

pub struct Node<'text> {
    pub rule: Rule,
    pub span: Span,
    pub text: &'text str,
    /// The span of all that pest was given, since its positions count from there.
    origin: Span,
    children: Pairs<'text, Rule>,
}

impl<'text> Node<'text> {
    pub fn root(children: Pairs<'text, Rule>, rule: Rule, text: &'text str, span: Span) -> Self {
        Node { rule, span, text, origin: span, children }
    }

    fn wrap(&self, pair: Pair<'text, Rule>) -> Self {
        let span = self.origin.part(pair.as_span().start()..pair.as_span().end());
        let (rule, text) = (pair.as_rule(), pair.as_str());
        Node { rule, span, text, origin: self.origin, children: pair.into_inner() }
    }

    fn peek(&mut self) -> Option<Rule> {
        use Rule::*;
        loop {
            match self.children.peek()?.as_rule() {
                open_paren | close_paren | open_brace | close_brace | open_bracket
                | close_bracket | comma | colon | EOI => self.children.next(),
                rule => return Some(rule),
            };
        }
    }

    /// The next child, if it was made by this rule.
    pub fn next_if(&mut self, rule: Rule) -> Option<Self> {
        if self.peek() == Some(rule) { self.next() } else { None }
    }

    /// The next children that were made by this rule, converted.
    pub fn take_all<T>(&mut self, rule: Rule, convert: impl Fn(Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| self.next_if(rule)).map(convert).collect()
    }

    /// The next child, which the grammar guarantees.
    pub fn child(&mut self) -> Self {
        self.next().expect("the grammar guarantees this child")
    }

    /// The child after a keyword or operator.
    pub fn skip_one(&mut self) -> Self {
        self.next();
        self.child()
    }

    /// Its span up to its last token. Pest's own may take in the white space after that.
    pub fn tight_span(&self) -> Span {
        let mut end = self.span.end;
        let mut last = self.children.clone().next_back();
        while let Some(pair) = last {
            end = self.origin.start + pair.as_span().end();
            last = pair.into_inner().next_back();
        }
        Span { end, ..self.span }
    }

    pub fn name(self) -> Name {
        Name { text: self.text.to_owned(), span: self.span }
    }

    /// A string's text and span, without its quotes.
    pub fn string(self) -> Name {
        let inside = 1..self.text.len() - 1;
        Name { text: self.text[inside.clone()].to_owned(), span: self.span.part(inside) }
    }

    pub fn numeral(self) -> i64 {
        self.text.parse::<i32>().unwrap_or(i32::MAX).into()
    }
}

impl<'text> Iterator for Node<'text> {
    type Item = Node<'text>;

    fn next(&mut self) -> Option<Self> {
        self.peek()?;
        self.children.next().map(|pair| self.wrap(pair))
    }
}
