//! The operations that the planner emits and the executor runs.

use super::prop::{Atom, Facts, Group, NestedCall, SetRef, Term, Var};
use super::{Holds, slot_masks::SlotMasks};
use crate::exec::{LoopsCode, SetCode};
use std::ops::Range;
use std::sync::OnceLock;
use sudolog_language::board::{Element, Mark, Relation, Slot};
use sudolog_language::logic::{ChainId, Lemmas};

/// The registers and memo tables that a plan needs.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub vars: Vec<Holds>,
    pub memos: usize,
    pub has_clue_tables: bool,
    /// The definitions that it runs, which have plans of their own.
    pub nested: Vec<Nested>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Nested {
    Group(Group),
    Chain(ChainId),
    Lemmas(Lemmas),
}

#[derive(Debug)]
pub enum Test {
    Atom(Atom),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    NonEmpty(Set),
    Exists(Box<Domain>, Box<Test>),
    /// Some element of the row passes the test.
    AnyInRow(Row, Box<Test>),
    Count(Box<Counting>, u32, u32),
    Memo(Memo, Box<Test>),
    Fact(Box<Lookup>),
    /// There is such a chain.
    Chain(NestedCall, Vec<Term>),
    /// The set has the variable's value, though it uses that register to find its members.
    Contains(Set, Var),
    /// Fills a register, and then tests.
    WithSet(Var, Set, Box<Test>),
    WithSize(Var, Box<Counting>, Box<Test>),
}

/// A place among the facts of an inductive predicate. They are a table of bits, with a column for
/// each value of the last argument that varies, and a row for each value of the others.
#[derive(Clone, Debug)]
pub struct Lookup {
    pub facts: Facts,
    pub context: Vec<Term>,
    pub row: Key,
    /// `None` if no argument varies.
    pub column: Option<Term>,
    /// The number of words in a row.
    pub width: usize,
}

/// The values of a variable that are related to a known term.
#[derive(Debug)]
pub struct Row {
    pub var: Var,
    pub relation: Relation,
    pub known: Term,
    pub is_left: bool,
}

/// How to count the bindings of some variables.
#[derive(Debug)]
pub enum Counting {
    Size(Set),
    /// The labels of a slot that have a mark.
    InSlot(Mark, Term),
    Sum(Domain, Box<Counting>),
    OneIf(Test),
}

/// A set of elements of a sort that has `size` of them.
#[derive(Debug)]
pub struct Set {
    pub size: u32,
    pub op: SetOp,
    pub code: Lazy<SetCode>,
}

#[derive(Debug)]
pub enum SetOp {
    Single(Term),
    Range(Range<Element>),
    /// The elements that are numbered no higher than this one, and those numbered lower.
    UpTo(Term),
    Below(Term),
    /// The left arguments related to this right one.
    Lefts(Relation, Term),
    Rights(Relation, Term),
    Marked(Mark),
    SlotMasks(Mark, SlotMasks),
    Stored(SetRef),
    /// Everything if the test holds, else nothing.
    If(Box<Test>),
    Not(Box<SetOp>),
    And(Vec<SetOp>),
    Or(Vec<SetOp>),
    Union(Box<Domain>, Box<SetOp>),
    /// The members for which the test holds, with the variable bound to each in turn.
    Filter(Box<SetOp>, Var, Box<Test>),
    Memo(Memo, Box<SetOp>),
    /// A whole row.
    Facts(Box<Lookup>),
}

/// The values that one variable takes.
#[derive(Debug)]
pub enum Domain {
    Elements(Var, Set),
    Subsets(Box<Subsets>),
    Steps {
        var: Var,
        trail: Var,
        test: Test,
    },
    Instances {
        var: Var,
        lemmas: Lemmas,
        test: Test,
    },
    /// Each chain of a call with these arguments.
    Chains(NestedCall, Vec<Term>),
}

#[derive(Debug)]
pub struct Subsets {
    pub var: Var,
    /// `None` for any size.
    pub count: Option<u32>,
    /// The members that it may have, and those that it must.
    pub within: Set,
    pub including: SetOp,
    /// If this fails for a set, it fails for every larger one. So it is tested on partial sets too.
    pub prune: Test,
    pub test: Test,
    pub spread: Option<Spread>,
    pub hitting: Option<Hitting>,
    /// A member, and the elements that cannot be members along with it.
    pub clashes: Option<(Var, SetOp)>,
    /// If set, the values are picked from this list rather than built.
    pub listed: Option<Box<Listed>>,
}

/// The sets that satisfy the conjuncts which read little else, such as the almost locked sets of a
/// unit. They are listed once in a state for each row of the key.
#[derive(Debug)]
pub struct Listed {
    pub table: usize,
    pub key: Key,
    pub sets: Subsets,
}

/// Some elements, each of which a member of the set must *hit*, as some units cover some cells.
#[derive(Debug)]
pub struct Hitting {
    /// Their sort has at most 128 elements.
    pub needed: Set,
    /// The elements that one member hits, and the members that hit one element.
    pub hit_by: (Var, SetOp),
    pub hitters_of: (Var, SetOp),
    /// Whether those two depend on nothing else, so that they can be tabulated.
    pub is_fixed: bool,
}

/// A bound on what the members of a set have between them, such as the numbers of some cells.
#[derive(Debug)]
pub struct Spread {
    pub member: Var,
    /// What that one member has. The sort has at most 128 elements.
    pub image: Set,
    pub most: u32,
}

/// Terms whose values number the rows of a table.
#[derive(Clone, Debug)]
pub struct Key {
    /// Each with the size of its sort.
    pub terms: Vec<(Term, u32)>,
}

#[derive(Debug)]
pub struct Memo {
    pub table: usize,
    pub key: Key,
    /// Whether a row stays good when the state changes.
    pub is_static: bool,
    pub by_mask: Option<ByMask>,
    /// A set that is one more part of the key, and the number of elements in its sort.
    pub by_set: Option<(Var, u32)>,
}

/// A slot whose mask is one more part of a memo's key.
#[derive(Debug)]
pub struct ByMask {
    pub key: Key,
    /// By row of that key.
    pub slots: Vec<Slot>,
    /// Of a mask. If it `reads_values`, one more says whether the slot has a value.
    pub bits: u32,
    pub reads_values: bool,
}

/// Nested loops, with a test before them.
#[derive(Debug)]
pub struct Loops {
    pub guard: Test,
    pub domains: Vec<Domain>,
    pub code: Lazy<LoopsCode>,
}

/// The executor's code for an operation, which it makes on first use.
pub struct Lazy<T>(OnceLock<T>);

impl<T> Lazy<T> {
    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(make)
    }
}

impl<T> std::fmt::Debug for Lazy<T> {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

impl Domain {
    pub fn var(&self) -> Var {
        match self {
            Domain::Elements(var, _)
            | Domain::Steps { var, .. }
            | Domain::Instances { var, .. } => *var,
            Domain::Subsets(subsets) => subsets.var,
            Domain::Chains(call, _) => call.trail,
        }
    }
}

impl Loops {
    pub fn new(guard: Test, domains: Vec<Domain>) -> Loops {
        Loops { guard, domains, code: Lazy(OnceLock::new()) }
    }
}

impl Set {
    pub fn new(size: u32, op: SetOp) -> Set {
        Set { size, op, code: Lazy(OnceLock::new()) }
    }
}

impl Key {
    /// How many rows lie between one value of a term and the next.
    pub fn step(&self, term: usize) -> usize {
        self.terms[term + 1..].iter().map(|(_, size)| *size as usize).product()
    }

    pub fn rows(&self) -> usize {
        self.terms.iter().fold(1, |rows, (_, size)| rows.saturating_mul(*size as usize))
    }
}

impl Counting {
    pub fn of(set: Set) -> Counting {
        if let SetOp::And(parts) = &set.op
            && let [SetOp::Lefts(Relation::InSlot, slot), SetOp::Marked(mark)]
            | [SetOp::Marked(mark), SetOp::Lefts(Relation::InSlot, slot)] = &parts[..]
            && *mark != Mark::Given
        {
            return Counting::InSlot(*mark, slot.clone());
        }
        Counting::Size(set)
    }
}

impl Test {
    pub fn is_trivial(&self) -> bool {
        matches!(self, Test::All(tests) if tests.is_empty())
    }

    pub fn all(mut tests: Vec<Test>) -> Test {
        if tests.len() == 1 { tests.remove(0) } else { Test::All(tests) }
    }

    pub fn signed(self, sign: bool) -> Test {
        if sign { self } else { Test::Not(Box::new(self)) }
    }
}

impl SetOp {
    pub fn has_loop(&self) -> bool {
        match self {
            SetOp::Not(inner) => inner.has_loop(),
            SetOp::And(parts) | SetOp::Or(parts) => parts.iter().any(SetOp::has_loop),
            SetOp::Memo(memo, inner) => !memo.is_static && inner.has_loop(),
            SetOp::If(_) | SetOp::Union(..) | SetOp::Filter(..) | SetOp::Facts(_) => true,
            _ => false,
        }
    }

    pub fn sole_member(&self) -> Option<&Term> {
        if let SetOp::Single(term) = self { Some(term) } else { None }
    }

    pub fn all(mut sets: Vec<SetOp>) -> SetOp {
        // A complement is cheaper to subtract than to build.
        sets.sort_by_key(|set| match set {
            SetOp::If(_) => 0,
            SetOp::Union(..) | SetOp::Filter(..) => 3,
            SetOp::Not(inner) if matches!(**inner, SetOp::Union(..)) => 4,
            SetOp::Not(_) => 2,
            _ => 1,
        });
        if sets.len() == 1 { sets.remove(0) } else { SetOp::And(sets) }
    }

    pub fn signed(self, sign: bool) -> SetOp {
        match self {
            _ if sign => self,
            SetOp::Not(inner) => *inner,
            _ => SetOp::Not(Box::new(self)),
        }
    }
}
