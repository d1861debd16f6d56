//! The planner's formulas: no abbreviations, no indices, and negation only on the leaves.

use super::{Field, Key};
use smallvec::SmallVec;
use sudolog_language::board::{Board, Element, Family, Function, Mark, Relation, Sort};
use sudolog_language::logic::{ChainId, Comparison, Lemmas, Operator, PredicateId};

/// A register of one plan. No two binders share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

/// What a register holds. A trail is the steps of one chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holds {
    Element(Sort),
    /// With its size, if that is known.
    Set(Sort, Option<u32>),
    /// A position in this trail.
    Step(Var),
    Trail,
    /// The guardians of an instance.
    Instance(Lemmas),
    /// The size of a set.
    Size,
    /// The facts of an inductive predicate, in so many words.
    Table(usize),
}

impl Holds {
    /// If it is a set: the sort of its members.
    pub fn members(self) -> Option<Sort> {
        match self {
            Holds::Set(sort, _) => Some(sort),
            Holds::Instance(_) => Some(Sort::Label),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Var(Var),
    Constant(Sort, Element),
    Apply(Function, Vec<Term>),
    /// Reads as 0 in a step that lacks it; a `MadeBy` beside the atom guards against that.
    Field(StepRef, Field),
}

/// The step that comes `back` places before the one `at`. It goes no further back than the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepRef {
    pub trail: Var,
    pub at: At,
    pub back: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum At {
    First,
    Last,
    Var(Var),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetRef {
    Var(Var),
    Field(StepRef, Field),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Equal(Term, Term),
    /// The first element is not numbered higher than the second.
    InOrder(Term, Term),
    Related(Relation, Term, Term),
    Is(Family, Term),
    Marked(Mark, Term),
    /// Of a label and a clue.
    Fits(Term, Term),
    Member(Term, SetRef),
    /// The step was made by one of these clauses, given as bits. With every bit set this is always
    /// true, and only records which trail a step variable ranges over.
    MadeBy(StepRef, u64),
    SameStep(StepRef, StepRef),
    Compare(Comparison, Integer, Integer),
    /// An inductive predicate holds. The arguments of its context come first. Here and in a call of
    /// a chain, a set is passed as the variable of its register.
    Fact(Facts, Vec<Term>),
    /// There is such a chain with these arguments. It stands only in a [`Prop::Chain`].
    Chain(NestedCall, Vec<Term>),
    /// Always true. It only records that the variable ranges over instances, which may be none.
    Instance(Var),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Integer {
    Literal(i64),
    Size(Var),
    Operation(Operator, Box<Integer>, Box<Integer>),
}

/// Inductive predicates that are worked out together, with values for their indices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub first: PredicateId,
    /// In the order of the context. Most groups have none, and empty `Vec`s are slow to compare: the
    /// C library reads from their dangling pointers.
    pub indices: SmallVec<[i64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Facts {
    /// Those of one member of a group, for a context of so many arguments.
    Of { group: Group, member: usize, context: usize },
    /// Within a group: those derived so far or, if `is_new`, in the last round.
    Table { register: Var, is_new: bool },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NestedCall {
    pub chain: ChainId,
    pub lengths: std::ops::RangeInclusive<i64>,
    pub partial: bool,
    pub trail: Var,
}

/// The `bool` of a variant is its sign: false if it is negated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Prop {
    Atom(bool, Atom),
    And(Vec<Prop>),
    Or(Vec<Prop>),
    Exists(bool, Block),
    /// The block has at least, and at most, so many solutions.
    Count(bool, Block, u32, u32),
    /// Some chain satisfies the block. Its variable is the trail, and its first conjunct the call.
    Chain(bool, Block),
    /// Fills a register, and then tests the second formula. The first is a `Count`, whose bounds
    /// mean nothing: the register gets the solutions of its block, or else their number.
    Let(Var, Box<[Prop; 2]>),
}

/// Quantified variables, and what they must satisfy.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub vars: Vec<Var>,
    pub conjuncts: Vec<Prop>,
}

impl Term {
    pub fn sort(&self, vars: &[Holds]) -> Sort {
        match self {
            Term::Var(var) => match vars[var.0] {
                Holds::Element(sort) => sort,
                holds => holds.members().expect("a term's variable holds an element or a set"),
            },
            Term::Constant(sort, _) => *sort,
            Term::Apply(function, _) => function.result(),
            Term::Field(_, field) => field.sort,
        }
    }

    pub fn visit_vars(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Term::Var(var) => visit(*var),
            Term::Constant(..) => {}
            Term::Apply(_, arguments) => {
                arguments.iter().for_each(|argument| argument.visit_vars(visit))
            }
            Term::Field(step, _) => step.visit_vars(visit),
        }
    }

    pub fn mentions_any(&self, vars: &[Var]) -> bool {
        let mut found = false;
        self.visit_vars(&mut |var| found |= vars.contains(&var));
        found
    }

    /// Its variables and fields, each once.
    pub fn leaves(&self) -> Vec<Term> {
        let mut leaves = Vec::new();
        self.collect_leaves(&mut leaves);
        leaves
    }

    /// Adds its variables and fields to `leaves`, each once.
    pub fn collect_leaves(&self, leaves: &mut Vec<Term>) {
        match self {
            Term::Apply(_, arguments) => {
                arguments.iter().for_each(|argument| argument.collect_leaves(leaves))
            }
            Term::Constant(..) => {}
            _ if leaves.contains(self) => {}
            _ => leaves.push(self.clone()),
        }
    }

    /// Its value for each row of a key that has all its leaves.
    pub fn tabulate(&self, board: &Board, key: &Key) -> Vec<Element> {
        match self {
            Term::Constant(_, element) => vec![*element; key.rows()],
            Term::Apply(function, arguments) => {
                let mut values = arguments[0].tabulate(board, key);
                let seconds = arguments.get(1).map(|second| second.tabulate(board, key));
                for (row, value) in values.iter_mut().enumerate() {
                    *value =
                        board.apply(*function, *value, seconds.as_ref().map_or(0, |own| own[row]));
                }
                values
            }
            _ => {
                let at = key.terms.iter().position(|(own, _)| own == self).expect("the key has it");
                let run =
                    (0..key.terms[at].1).flat_map(|own| std::iter::repeat_n(own, key.step(at)));
                let run: Vec<Element> = run.collect();
                run.repeat(key.rows() / run.len().max(1))
            }
        }
    }

    #[inline]
    pub fn evaluate(&self, board: &Board, leaf: &impl Fn(&Term) -> Element) -> Element {
        match self {
            Term::Constant(_, element) => *element,
            Term::Apply(function, arguments) => {
                let second = arguments.get(1).map_or(0, |second| second.evaluate(board, leaf));
                board.apply(*function, arguments[0].evaluate(board, leaf), second)
            }
            _ => leaf(self),
        }
    }
}

impl StepRef {
    fn visit_vars(&self, visit: &mut impl FnMut(Var)) {
        visit(self.trail);
        if let At::Var(var) = self.at {
            visit(var);
        }
    }
}

impl Integer {
    fn visit_vars(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Integer::Literal(_) => {}
            Integer::Size(var) => visit(*var),
            Integer::Operation(_, a, b) => {
                [a, b].into_iter().for_each(|side| side.visit_vars(visit))
            }
        }
    }
}

impl Atom {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let list = match self {
            Atom::Fact(_, arguments) | Atom::Chain(_, arguments) => &arguments[..],
            _ => &[],
        };
        let pair = match self {
            Atom::Equal(a, b) | Atom::InOrder(a, b) | Atom::Related(_, a, b) | Atom::Fits(a, b) => {
                [Some(a), Some(b)]
            }
            Atom::Is(_, a) | Atom::Marked(_, a) | Atom::Member(a, _) => [Some(a), None],
            _ => [None, None],
        };
        pair.into_iter().flatten().chain(list)
    }

    /// If it takes a search: the arguments for each value of which a new one is made.
    pub fn searched_for(&self) -> Option<&[Term]> {
        match self {
            Atom::Fact(Facts::Of { context, .. }, arguments) => Some(&arguments[..*context]),
            Atom::Chain(_, arguments) => Some(arguments),
            _ => None,
        }
    }

    pub fn visit_vars(&self, visit: &mut impl FnMut(Var)) {
        self.terms().for_each(|term| term.visit_vars(visit));
        match self {
            Atom::Member(_, SetRef::Var(var))
            | Atom::Instance(var)
            | Atom::Fact(Facts::Table { register: var, .. }, _) => visit(*var),
            Atom::Compare(_, a, b) => [a, b].into_iter().for_each(|side| side.visit_vars(visit)),
            Atom::Member(_, SetRef::Field(step, _)) | Atom::MadeBy(step, _) => {
                step.visit_vars(visit)
            }
            Atom::SameStep(a, b) => [a, b].into_iter().for_each(|step| step.visit_vars(visit)),
            _ => {}
        }
    }
}

impl Prop {
    pub const TRUE: Prop = Prop::And(Vec::new());
    pub const FALSE: Prop = Prop::Or(Vec::new());

    pub fn truth(value: bool) -> Prop {
        if value { Prop::TRUE } else { Prop::FALSE }
    }

    pub fn negated(self) -> Prop {
        match self {
            Prop::Atom(sign, atom) => Prop::Atom(!sign, atom),
            Prop::And(parts) => Prop::Or(parts.into_iter().map(Prop::negated).collect()),
            Prop::Or(parts) => Prop::And(parts.into_iter().map(Prop::negated).collect()),
            Prop::Exists(sign, block) => Prop::Exists(!sign, block),
            Prop::Count(sign, block, min, max) => Prop::Count(!sign, block, min, max),
            Prop::Chain(sign, block) => Prop::Chain(!sign, block),
            Prop::Let(register, parts) => {
                let [definition, body] = *parts;
                Prop::Let(register, Box::new([definition, body.negated()]))
            }
        }
    }

    /// Tests the body once the register has the block's solutions, or their number.
    pub fn with(register: Var, definition: Block, body: Prop) -> Prop {
        Prop::Let(register, Box::new([Prop::Count(true, definition, 0, u32::MAX), body]))
    }

    pub fn signed(self, sign: bool) -> Prop {
        if sign { self } else { self.negated() }
    }

    pub fn and(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let mut flat: Vec<Prop> = parts.into_iter().flat_map(Prop::into_conjuncts).collect();
        match flat.len() {
            _ if flat.contains(&Prop::FALSE) => Prop::FALSE,
            1 => flat.remove(0),
            _ => Prop::And(flat),
        }
    }

    pub fn or(parts: impl IntoIterator<Item = Prop>) -> Prop {
        let mut flat: Vec<Prop> = parts.into_iter().flat_map(Prop::into_disjuncts).collect();
        match flat.len() {
            _ if flat.contains(&Prop::TRUE) => Prop::TRUE,
            1 => flat.remove(0),
            _ => Prop::Or(flat),
        }
    }

    pub fn conjuncts(&self) -> &[Prop] {
        match self {
            Prop::And(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    /// A copy with some atoms replaced. It is not simplified, and shares its variables.
    pub fn with_atoms(&self, replace: &impl Fn(&Atom) -> Option<Atom>) -> Prop {
        let all = |parts: &[Prop]| parts.iter().map(|part| part.with_atoms(replace)).collect();
        let block = |own: &Block| Block { vars: own.vars.clone(), conjuncts: all(&own.conjuncts) };
        match self {
            Prop::Atom(sign, atom) => {
                Prop::Atom(*sign, replace(atom).unwrap_or_else(|| atom.clone()))
            }
            Prop::And(parts) => Prop::And(all(parts)),
            Prop::Or(parts) => Prop::Or(all(parts)),
            Prop::Exists(sign, own) => Prop::Exists(*sign, block(own)),
            Prop::Count(sign, own, min, max) => Prop::Count(*sign, block(own), *min, *max),
            Prop::Chain(sign, own) => Prop::Chain(*sign, block(own)),
            Prop::Let(register, parts) => {
                Prop::Let(*register, Box::new(parts.each_ref().map(|own| own.with_atoms(replace))))
            }
        }
    }

    pub fn into_conjuncts(self) -> Vec<Prop> {
        match self {
            Prop::And(parts) => parts,
            other => vec![other],
        }
    }

    pub fn into_disjuncts(self) -> Vec<Prop> {
        match self {
            Prop::Or(parts) => parts,
            other => vec![other],
        }
    }

    pub fn children(&self) -> &[Prop] {
        match self {
            Prop::Atom(..) => &[],
            Prop::And(parts) | Prop::Or(parts) => parts,
            Prop::Exists(_, block) | Prop::Count(_, block, ..) | Prop::Chain(_, block) => {
                &block.conjuncts
            }
            Prop::Let(_, parts) => &parts[..],
        }
    }

    pub fn any_atom(&self, test: &mut impl FnMut(&Atom) -> bool) -> bool {
        match self {
            Prop::Atom(_, atom) => test(atom),
            _ => self.children().iter().any(|child| child.any_atom(test)),
        }
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.mentions_any(&[var])
    }

    pub fn mentions_any(&self, vars: &[Var]) -> bool {
        self.any_atom(&mut |atom| {
            let mut found = false;
            atom.visit_vars(&mut |var| found |= vars.contains(&var));
            found
        })
    }

    /// Whether it only says which trail a step variable ranges over, and so is always true.
    pub fn is_step_range(&self) -> bool {
        matches!(self, Prop::Atom(true, Atom::MadeBy(_, u64::MAX)))
    }

    /// Whether it is the same in every state.
    pub fn is_static(&self) -> bool {
        !self.any_atom(&mut |atom| {
            matches!(
                atom,
                Atom::Marked(..)
                    | Atom::Fits(..)
                    | Atom::Fact(..)
                    | Atom::Chain(..)
                    | Atom::Instance(_)
            )
        })
    }

    /// Whether it makes a search of its own for each value of the variable.
    pub fn searches_for(&self, var: Var) -> bool {
        self.any_atom(&mut |atom| {
            atom.searched_for().into_iter().flatten().any(|term| term.mentions_any(&[var]))
        })
    }

    /// A search counts as one.
    pub fn has_quantifier(&self) -> bool {
        matches!(
            self,
            Prop::Exists(..)
                | Prop::Count(..)
                | Prop::Chain(..)
                | Prop::Atom(_, Atom::Fact(Facts::Of { .. }, _))
        ) || self.children().iter().any(Prop::has_quantifier)
    }

    pub fn collect_bound_vars(&self, bound: &mut Vec<Var>) {
        match self {
            Prop::Exists(_, block) | Prop::Count(_, block, ..) | Prop::Chain(_, block) => {
                bound.extend(&block.vars)
            }
            Prop::Let(register, _) => bound.push(*register),
            _ => {}
        }
        self.children().iter().for_each(|child| child.collect_bound_vars(bound));
    }

    pub fn free_vars(&self) -> Vec<Var> {
        let (mut bound, mut free) = (Vec::new(), Vec::new());
        self.collect_bound_vars(&mut bound);
        bound.sort_unstable();
        self.any_atom(&mut |atom| {
            atom.visit_vars(&mut |var| {
                if bound.binary_search(&var).is_err() {
                    free.push(var);
                }
            });
            false
        });
        free.sort_unstable();
        free.dedup();
        free
    }
}
