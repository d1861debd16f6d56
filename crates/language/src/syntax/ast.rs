//! The syntax tree: a rule file as written, before names and sorts are known.

use super::Span;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Item {
    pub kind: ItemKind,
    pub attributes: Vec<Attribute>,
    pub doc: String,
    pub span: Span,
}

pub enum ItemKind {
    Import(Name),
    Predicate(Predicate),
    Rule(Rule),
    DerivedRule(DerivedRule),
    SchemeRule(SchemeRule),
    Chain(Chain),
    Theory(Theory),
    Test(Test),
    Kind(KindItem),
    Clue(Clue),
    /// Did not parse. Its name is kept so that its uses are not reported as well.
    Broken(Name),
}

pub struct Attribute {
    pub name: Name,
    pub argument: Option<Count>,
    /// What `@shows` holds.
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Term(Expr),
    /// `None` stands for a dot.
    Braces(Vec<Option<Expr>>),
    Text(String),
}

pub struct Predicate {
    pub name: Name,
    pub is_inductive: bool,
    pub indices: Vec<Index>,
    pub parameters: Vec<Binder>,
    pub body: Block,
}

pub struct Block {
    pub definitions: Vec<Assignment>,
    pub formula: Expr,
    pub invariants: Vec<Expr>,
    pub account: Vec<AccountLine>,
}

/// A line of the part of a definition that tells people about its instances.
pub enum AccountLine {
    Let(Assignment),
    /// `role pivot` is short for `role pivot = pivot`.
    Role {
        name: Name,
        is_quoted: bool,
        value: Option<Expr>,
    },
    /// The sentence's blanks are parsed when it is checked.
    Says {
        sentence: Name,
        binders: Vec<Binder>,
        condition: Option<Expr>,
    },
}

/// What stands between braces in a sentence.
pub struct Blank {
    pub is_either: bool,
    pub items: Vec<Expr>,
}

pub struct Assignment {
    pub name: Name,
    pub value: Expr,
}

/// A rule or, if it has a claim in place of targets, a lemma.
pub struct Rule {
    pub name: Name,
    pub indices: Vec<Index>,
    pub parameters: Vec<Binder>,
    pub definitions: Vec<Assignment>,
    pub condition: Option<Expr>,
    pub targets: Vec<Target>,
    pub claim: Option<Box<Claim>>,
    pub witness: Option<Witness>,
    pub account: Vec<AccountLine>,
}

/// `=> some x: Label where …`
pub struct Claim {
    pub span: Span,
    pub binders: Vec<Binder>,
    pub condition: Option<Expr>,
}

pub struct Witness {
    pub span: Span,
    pub binders: Vec<Binder>,
    pub condition: Expr,
}

/// A bare `=> action` is a target without variables.
pub struct Target {
    pub binders: Vec<Binder>,
    pub condition: Option<Expr>,
    pub action: Expr,
}

pub struct DerivedRule {
    pub name: Name,
    pub base: Name,
    pub indices: Vec<Count>,
    pub swaps: Vec<(Name, Name)>,
    pub without_blocks: bool,
    pub account: Vec<AccountLine>,
}

pub struct SchemeRule {
    pub name: Name,
    pub form: SchemeForm,
    pub entries: Vec<Entry>,
}

pub enum SchemeForm {
    Whip,
    Braid,
    Net(Net),
}

/// An `implication-chain` or `implication-net`. A line that is left out gives an empty list.
pub struct Net {
    pub remembers: bool,
    pub arguments: Vec<Name>,
    pub from: i64,
    pub weak: Vec<Name>,
    pub strong: Vec<Name>,
}

pub struct Chain {
    pub name: Name,
    pub base: Option<Name>,
    pub parameters: Vec<Binder>,
    pub starts: Vec<Assignment>,
    pub predicates: Vec<Predicate>,
    /// Each for every clause, or for `step`, `end` or the clause so named.
    pub always: Vec<(Option<Name>, Block)>,
    pub clauses: Vec<Clause>,
}

pub struct Clause {
    pub is_end: bool,
    pub name: Option<Name>,
    pub head: ClauseHead,
    pub body: Block,
}

pub enum ClauseHead {
    Fields(Box<Fields>),
    /// `step and { … }`, or the same with the name of one step clause.
    Refines(Name),
}

pub struct Fields {
    pub indices: Vec<Index>,
    pub binders: Vec<Binder>,
    pub cost: Option<Count>,
    pub shows: Option<Vec<Piece>>,
}

/// `holder{left right}`
pub struct Link {
    pub holder: Expr,
    pub left: Expr,
    pub right: Expr,
}

pub struct Theory {
    pub name: Name,
    /// Empty for a scale.
    pub entries: Vec<Entry>,
    pub scale: Option<Scale>,
}

pub struct Scale {
    pub grades: Vec<Grade>,
    pub surcharges: Vec<Surcharge>,
}

/// `6.5 + length: x-cycle, y-cycle`
pub struct Grade {
    /// Whether it begins with `or`.
    pub joins: bool,
    /// Whether it begins with `every`.
    pub takes_all: bool,
    pub value: Name,
    pub surcharge: Option<Name>,
    pub entries: Vec<Entry>,
}

/// `let length = 0.1 for size > 6, 8, 10`
pub struct Surcharge {
    pub name: Name,
    pub amount: Name,
    pub measure: (Name, Option<Name>),
    pub bounds: Vec<i64>,
}

pub struct Entry {
    pub name: Name,
    pub intervals: Vec<Interval>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Interval = Interval { low: i64::MIN, high: i64::MAX };
}

pub struct Test {
    pub title: Name,
    pub kind: Option<Name>,
    pub state: Name,
    pub expectations: Vec<Expectation>,
}

pub struct Expectation {
    pub entries: Vec<Entry>,
    /// Whether anything beyond the listed conclusions is a failure.
    pub exact: bool,
    /// Whether the listed conclusions must not be reached.
    pub never: bool,
    pub conclusions: Vec<Conclusion>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Conclusion {
    pub cell: Name,
    pub asserts: bool,
    pub number: i64,
}

pub struct Query {
    pub binders: Vec<Binder>,
    pub formula: Expr,
}

pub struct Index {
    pub name: Name,
    pub low: Option<Count>,
    pub high: Option<Count>,
}

pub struct Binder {
    pub names: Vec<Name>,
    pub domain: Domain,
}

pub enum Domain {
    Sort(Name),
    In(Expr),
    Subsets(Count, Expr),
}

pub struct Count {
    pub kind: CountKind,
    pub span: Span,
}

pub enum CountKind {
    Numeral(i64),
    Name(String),
    Operation(Operator, Box<Count>, Box<Count>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Plus,
    Minus,
    Times,
    /// Rounds down, so a remainder is never negative.
    Quotient,
    Remainder,
    /// The greater of the two. Only indices and numerals take it.
    Max,
}

/// A term, a number or a formula.
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Name(String),
    Numeral(i64),
    Call(Call),
    Field(Box<Expr>, Name),
    List(Vec<Expr>),
    /// `{x in S | F}`
    Comprehension(Vec<Binder>, Box<Expr>),
    /// Operations of one rank, to be done from left to right.
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    In {
        is_negated: bool,
        member: Box<Expr>,
        holder: Box<Expr>,
    },
    Is(Box<Expr>, Name),
    /// A call with `partial` or `as`, which only a chain takes.
    ChainCall {
        partial: bool,
        call: Box<Expr>,
        alias: Option<Name>,
    },
    Not(Box<Expr>),
    /// The span is that of the first connective.
    Connective(Connective, Span, Vec<Expr>),
    Quantified(Box<Quantified>),
    /// `sum x in S { N }`
    Total(Vec<Binder>, Box<Expr>),
    Picture(Vec<Link>),
}

pub struct Call {
    pub name: Name,
    pub indices: Vec<Count>,
    /// Whether its one index is written `[..k]`.
    pub is_up_to: bool,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Implies,
    Iff,
}

pub struct Quantified {
    pub quantifier: Quantifier<Count>,
    pub keyword: Span,
    pub indices: Vec<Index>,
    pub binders: Vec<Binder>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Quantifier<Count> {
    ForAll,
    Exists,
    Exactly(Count),
    AtLeast(Count),
    AtMost(Count),
}

impl<Count> Quantifier<Count> {
    pub fn map<Other>(&self, convert: impl FnOnce(&Count) -> Other) -> Quantifier<Other> {
        match self {
            Quantifier::ForAll => Quantifier::ForAll,
            Quantifier::Exists => Quantifier::Exists,
            Quantifier::Exactly(count) => Quantifier::Exactly(convert(count)),
            Quantifier::AtLeast(count) => Quantifier::AtLeast(convert(count)),
            Quantifier::AtMost(count) => Quantifier::AtMost(convert(count)),
        }
    }
}

pub struct KindItem {
    pub name: Name,
    pub base: Option<Name>,
    pub axioms: Vec<Axiom>,
}

pub enum Axiom {
    Sorts { names: Vec<Name>, definition: Option<Definition> },
    Relation { name: Name, cells: [Name; 2], definition: Definition },
    Slots { name: Name, keys: Vec<Expr>, condition: Option<Expr> },
    Link { labels: [Name; 2], condition: Expr },
    Example(Name),
    Using(Name),
}

pub enum Definition {
    Computed(Expr),
    /// From the puzzle.
    Read,
}

pub struct Clue {
    pub name: Name,
    pub parameters: Vec<Binder>,
    pub definitions: Vec<Assignment>,
    pub meaning: Expr,
    pub drawings: Vec<Drawing>,
}

/// `draw line(cells) in green with "{gap}"`
pub struct Drawing {
    pub shape: Name,
    pub cells: Vec<Expr>,
    pub colour: Option<Name>,
    pub text: Option<Name>,
}
