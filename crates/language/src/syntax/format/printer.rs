//! Turns a parse tree into a document that says where lines may break.
//!
//! The tree has no comments, so a cursor follows it through the source and picks them up at each
//! separator. Parts must therefore be built in the order of the text.

use super::{KEPT_BREAK, gaps};
use crate::syntax::Rule::{self, *};
use pest::iterators::{Pair, Pairs};
use pretty::{Arena, DocAllocator, DocBuilder};

const INDENT: isize = 4;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;
type Node<'a> = Pair<'a, Rule>;

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Nothing,
    Space,
    /// A line break if the enclosing group does not fit on one line, else a space.
    Line,
    /// The same, but it keeps a blank line.
    Paragraph,
    /// Always a line break. It keeps a blank line.
    Break,
}

pub struct Printer<'a> {
    arena: &'a Arena<'a>,
    text: &'a str,
    cursor: usize,
    /// Where the current item starts, since its tree counts from there.
    origin: usize,
}

impl<'a> Printer<'a> {
    pub fn new(arena: &'a Arena<'a>, text: &'a str) -> Self {
        Printer { arena, text, cursor: 0, origin: 0 }
    }

    pub fn nothing(&self) -> Doc<'a> {
        self.arena.nil()
    }

    pub fn item(&mut self, parts: Pairs<'a, Rule>, origin: usize) -> Doc<'a> {
        self.origin = origin;
        let mut doc = self.nothing();
        for part in parts.filter(|part| part.as_rule() != EOI) {
            doc = doc + self.separator(Separator::Break) + self.node(part);
        }
        doc
    }

    pub fn last_comments(&mut self) -> Doc<'a> {
        self.comments(true).0
    }

    /// The comments at the cursor, and whether there are any.
    fn comments(&mut self, keeps_blanks: bool) -> (Doc<'a>, bool) {
        let (gap, mut doc) = (gaps::read(&self.text[self.cursor..]), self.nothing());
        for (position, &(line_breaks, comment)) in gap.comments.iter().enumerate() {
            doc += match line_breaks {
                _ if self.cursor == 0 && position == 0 => self.nothing(),
                0 => self.weightless(" "),
                _ => self.line_break(line_breaks > 1 && (keeps_blanks || position > 0)),
            };
            doc += self.weightless(comment);
        }
        self.cursor += gap.length;
        (doc, !gap.comments.is_empty())
    }

    /// A comment does not make the code before it too long.
    fn weightless(&self, text: &'a str) -> Doc<'a> {
        let text = self.arena.alloc(pretty::Doc::BorrowedText(text));
        DocBuilder(self.arena, pretty::Doc::RenderLen(0, text).into())
    }

    fn line_break(&self, with_blank: bool) -> Doc<'a> {
        self.arena.hardline() + if with_blank { self.arena.hardline() } else { self.nothing() }
    }

    fn separator(&mut self, separator: Separator) -> Doc<'a> {
        let keeps_blanks = matches!(separator, Separator::Paragraph | Separator::Break);
        let (is_first, gap) = (self.cursor == 0, gaps::read(&self.text[self.cursor..]));
        let has_blank = keeps_blanks && gap.line_breaks > 1;
        match (self.comments(keeps_blanks), separator) {
            ((comments, true), _) => comments + self.line_break(has_blank),
            _ if is_first => self.nothing(),
            _ if has_blank || separator == Separator::Break => self.line_break(has_blank),
            (_, Separator::Nothing) => self.nothing(),
            (_, Separator::Space) => self.arena.space(),
            _ => self.arena.line(),
        }
    }

    /// A sign that the tree does not hold.
    fn sign(&mut self, sign: &'a str) -> Doc<'a> {
        let before = self.separator(Separator::Nothing);
        self.cursor += sign.len();
        before + sign
    }

    fn token(&mut self, token: &Node<'a>) -> Doc<'a> {
        let before = self.separator(Separator::Nothing);
        self.cursor = self.origin + token.as_span().end();
        before
            + match token.as_rule() {
                string => token.as_str().replace('\n', KEPT_BREAK),
                _ => token.as_str().split_whitespace().collect::<Vec<_>>().join(" "),
            }
    }

    fn node(&mut self, node: Node<'a>) -> Doc<'a> {
        let (own, parts) = (node.as_rule(), node.clone().into_inner().collect::<Vec<_>>());
        match (own, &parts[..]) {
            (entries, []) => self.nothing(),
            (_, []) => self.token(&node),
            (attribute, _) => self.sign("@") + self.in_line(own, &parts),
            (_, [only]) => self.node(only.clone()),
            (term, [first, rest @ ..]) => {
                rest.iter().fold(self.node(first.clone()), |doc, field| {
                    doc + self.sign(".") + self.token(field)
                })
            }
            (formula | implication | disjunction | conjunction, _) => self.operators(&parts),
            (rule_body | lemma_body | clue_body | own_account | block, _)
            | (chain | theory | scale | net | test | kind | quantified | total, _) => {
                self.braced(own, &parts)
            }
            (parameters, [open, inside @ .., close]) => self.parameters(open, inside, close),
            (binders | bounds, _) => self.filled(&parts),
            (entries, _) => self.filled(&parts) + self.last_comma(false),
            (picture, _) => self.picture(&parts),
            (comprehension, [open, variables, sign, condition, close]) => {
                let head = self.in_line(own, &[open.clone(), variables.clone(), sign.clone()]);
                let condition = self.separator(Separator::Line) + self.node(condition.clone());
                self.enclosed(head, condition, self.arena.line_(), close)
            }
            (target | claim | witness | says | expectation, _) => self.clauses(own, &parts),
            _ => self.in_line(own, &parts),
        }
    }

    fn in_line(&mut self, parent: Rule, parts: &[Node<'a>]) -> Doc<'a> {
        let mut doc = self.nothing();
        for (position, part) in parts.iter().enumerate() {
            let before = parts[..position].last();
            doc += before.map(|before| self.separator(spacing(parent, before, part)));
            let inner = self.node(part.clone());
            doc += match part.as_rule() {
                formula if parts.len() > 2 && parent != axiom => inner.align(),
                value if parent == call && innermost(part).as_rule() == value => inner.align(),
                formula | entries | bounds => inner.nest(INDENT),
                _ => inner,
            };
        }
        doc
    }

    /// Lines are filled, but an operand with a quantifier or with operators of its own gets one to itself.
    fn operators(&mut self, parts: &[Node<'a>]) -> Doc<'a> {
        let indent = if parts[1].as_rule() == and { 0 } else { INDENT };
        let side = |this: &mut Self, part: &Node<'a>| {
            this.node(part.clone()).nest(if is_compound(part) { indent } else { 0 })
        };
        let mut doc = side(self, &parts[0]);
        for window in parts.windows(3).step_by(2) {
            let line = self.separator(Separator::Line)
                + self.token(&window[1])
                + self.separator(Separator::Space)
                + side(self, &window[2]);
            let stands_alone = |part: &Node| is_compound(part) || is_quantified(part);
            doc += if window.iter().any(stands_alone) { line } else { line.group() };
        }
        doc.group()
    }

    /// As many on each line as fit. A last comma is left to the caller.
    fn filled(&mut self, parts: &[Node<'a>]) -> Doc<'a> {
        let mut doc = self.node(parts[0].clone());
        for pair in parts[1..].chunks_exact(2) {
            doc += self.token(&pair[0]);
            doc += (self.separator(Separator::Line) + self.node(pair[1].clone())).group();
        }
        doc
    }

    /// Printed if the list takes lines of its own, whether or not the source has it.
    fn last_comma(&mut self, is_wanted: bool) -> Doc<'a> {
        let gap = gaps::read(&self.text[self.cursor..]);
        let printed =
            if is_wanted { self.arena.text(",").flat_alt(self.nothing()) } else { self.nothing() };
        if !self.text[self.cursor + gap.length..].starts_with(',') {
            return printed;
        }
        let before = self.separator(Separator::Nothing);
        self.cursor += 1;
        before + printed
    }

    fn parameters(&mut self, open: &Node<'a>, inside: &[Node<'a>], close: &Node<'a>) -> Doc<'a> {
        let open = self.token(open);
        let Some(variables) = inside.first() else { return open + self.token(close) };
        let (comments, commented) = self.comments(false);
        let opening = if commented { self.arena.hardline() } else { self.arena.line_() };
        let inside = comments + opening + self.node(variables.clone()) + self.last_comma(true);
        self.enclosed(open, inside, self.arena.line_(), close)
    }

    fn enclosed(
        &mut self,
        open: Doc<'a>,
        inside: Doc<'a>,
        end: Doc<'a>,
        close: &Node<'a>,
    ) -> Doc<'a> {
        let (comments, commented) = self.comments(true);
        let end = if commented { self.arena.hardline() } else { end };
        (open + (inside + comments).nest(INDENT) + end + self.token(close)).group()
    }

    /// A header, and members between braces: on one line only if they are simple and fit.
    fn braced(&mut self, parent: Rule, parts: &[Node<'a>]) -> Doc<'a> {
        let opening = parts.iter().position(|part| part.as_rule() == open_brace).unwrap_or(0);
        let (members, close) = (&parts[opening + 1..parts.len() - 1], &parts[parts.len() - 1]);
        let header = self.in_line(parent, &parts[..=opening]);
        if members
            .iter()
            .all(|part| part.as_rule() == entries && part.clone().into_inner().is_empty())
        {
            return header + self.enclosed(self.nothing(), self.nothing(), self.nothing(), close);
        }
        let is_simple = match parent {
            rule_body | lemma_body => {
                members.len() <= 2
                    && members
                        .iter()
                        .all(|part| matches!(part.as_rule(), formula | consequence | claim))
            }
            test | kind | scale | own_account => false,
            _ => members.len() == 1,
        };
        let mut inside = self.nothing();
        for (position, part) in members.iter().enumerate() {
            inside += match (position, part.as_rule()) {
                (_, name | string) => self.separator(Separator::Space),
                (0, _) if is_simple => self.separator(Separator::Line),
                (0, _) => {
                    let (comments, _) = self.comments(false);
                    comments + self.arena.hardline()
                }
                _ if is_simple => self.separator(Separator::Paragraph),
                _ => self.separator(Separator::Break),
            };
            inside += match part.as_rule() {
                entries => {
                    let parts: Vec<Node> = part.clone().into_inner().collect();
                    self.filled(&parts) + self.last_comma(true)
                }
                _ => self.node(part.clone()),
            };
        }
        header + self.enclosed(self.nothing(), inside, self.arena.line(), close)
    }

    fn picture(&mut self, parts: &[Node<'a>]) -> Doc<'a> {
        let mut doc = self.token(&parts[0]) + self.node(parts[1].clone());
        for pair in parts[2..].chunks_exact(2) {
            let next = self.separator(Separator::Line) + self.in_line(picture, pair);
            doc += next.group().nest(INDENT);
        }
        doc + self.token(&parts[parts.len() - 1])
    }

    /// `target … where … => …` and its like, whose parts may each start a line.
    fn clauses(&mut self, parent: Rule, parts: &[Node<'a>]) -> Doc<'a> {
        let is_start =
            |part: &Node| matches!(part.as_rule(), kw_for | kw_where | consequence | conclusion);
        let mut clauses = parts.chunk_by(|_, next| !is_start(next));
        let mut doc = self
            .in_line(parent, clauses.next().unwrap_or_default())
            .nest(if parent == expectation { 0 } else { INDENT });
        for group in clauses {
            doc += match group[0].as_rule() {
                consequence => self.separator(Separator::Break) + self.in_line(parent, group),
                kw_for => {
                    (self.separator(Separator::Break) + self.in_line(parent, group)).nest(INDENT)
                }
                kw_where if parent == says => {
                    let line = if parts.len() > 4 { Separator::Line } else { Separator::Break };
                    (self.separator(line) + self.in_line(parent, group)).group().nest(INDENT)
                }
                kw_where => (self.separator(Separator::Line) + self.in_line(parent, group)).group(),
                _ => (self.separator(Separator::Line) + self.in_line(parent, group))
                    .group()
                    .nest(INDENT),
            };
        }
        doc
    }
}

/// The innermost node that covers the same text.
fn innermost<'a>(node: &Node<'a>) -> Node<'a> {
    let mut parts = node.clone().into_inner();
    match (parts.next(), parts.next()) {
        (Some(only), None) => innermost(&only),
        _ => node.clone(),
    }
}

fn is_compound(node: &Node) -> bool {
    matches!(innermost(node).as_rule(), implication | disjunction | conjunction)
}

fn is_quantified(node: &Node) -> bool {
    node.clone().into_inner().flatten().any(|part| part.as_rule() == quantified)
}

fn spacing(parent: Rule, before: &Node, after: &Node) -> Separator {
    let is_tight = match (before.as_rule(), after.as_rule()) {
        (_, comma | colon | close_paren | close_bracket | dots) => true,
        (open_paren | open_bracket | dots, _) => true,
        (not, _) => before.as_str() == "¬",
        (
            name | callee | counts | up_to | indices,
            open_paren | open_bracket | counts | up_to | indices | parameters,
        ) => true,
        (kw_max | kw_shows | kw_zt_whip | kw_zt_braid, open_paren) => true,
        (term | braces, braces) => true,
        (open_brace, _) | (_, open_brace | close_brace) => {
            matches!(parent, link | list | comprehension | braces)
        }
        _ => parent == conclusion,
    };
    if is_tight { Separator::Nothing } else { Separator::Space }
}
