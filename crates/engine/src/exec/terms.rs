//! Turns terms and keys into code.

use super::Machine;
use crate::plan::{Holds, Key, StepRef, Term};
use sudolog_language::board::{Board, Element};

/// A term is tabulated if its variables have at most so many values together.
const MAX_TABULATED: usize = 1 << 10;

/// Makes code for one board.
#[derive(Clone, Copy)]
pub struct Coder<'c> {
    pub board: &'c Board,
    pub vars: &'c [Holds],
}

pub enum TermCode {
    Register(usize),
    /// Its values, and for up to three variables, the register and the step through those values.
    Table(Box<[Element]>, [(usize, usize); 3]),
    Field(StepRef, usize),
    /// The same as a table, but for any variables and fields.
    OfLeaves(Box<[Element]>, Box<[(TermCode, usize)]>),
    AsWritten(Term),
}

impl TermCode {
    #[inline(always)]
    pub fn get(&self, machine: &Machine) -> usize {
        let elements = &machine.memory.elements;
        let value = match self {
            TermCode::Register(register) => elements[*register],
            TermCode::Table(values, steps) => {
                let [a, b, c] = steps.map(|(register, step)| elements[register] as usize * step);
                values[a + b + c]
            }
            _ => self.get_slowly(machine),
        };
        value as usize
    }

    fn get_slowly(&self, machine: &Machine) -> Element {
        let field =
            |step: &StepRef, offset: &usize| machine.memory.step_words(step)[*offset] as usize;
        match self {
            TermCode::Field(step, offset) => field(step, offset) as Element,
            TermCode::OfLeaves(values, steps) => {
                let part = |(leaf, step): &(TermCode, usize)| match leaf {
                    TermCode::Field(own, offset) => field(own, offset) * step,
                    _ => leaf.get(machine) * step,
                };
                values[steps.iter().map(part).sum::<usize>()]
            }
            TermCode::AsWritten(term) => machine.term(term),
            TermCode::Register(_) | TermCode::Table(..) => self.get(machine) as Element,
        }
    }
}

/// Evaluates an expression with `$row` naming a function that gives the number of the key's row.
/// The usual keys get code of their own.
macro_rules! with_row {
    ($coder:expr, $key:expr, $row:ident => $body:expr) => {
        match $key.terms[..] {
            [] => {
                let $row = |_: &Machine| 0usize;
                $body
            }
            [(Term::Var(a), _)] => {
                let $row = move |machine: &Machine| machine.memory.elements[a.0] as usize;
                $body
            }
            [(Term::Var(a), _), (Term::Var(b), size)] => {
                let $row = move |machine: &Machine| {
                    (machine.memory.elements[a.0] * size + machine.memory.elements[b.0]) as usize
                };
                $body
            }
            _ => {
                let $row = $coder.row($key);
                $body
            }
        }
    };
}
pub(super) use with_row;

impl Coder<'_> {
    pub fn term(self, term: &Term) -> TermCode {
        match term {
            Term::Var(var) => return TermCode::Register(var.0),
            Term::Field(step, field) => return TermCode::Field(*step, field.offset),
            _ => {}
        }
        let sized = |leaf: Term| {
            let size = self.board.size(leaf.sort(self.vars));
            (leaf, size)
        };
        let key = Key { terms: term.leaves().into_iter().map(sized).collect() };
        if key.terms.is_empty() || !(1..=MAX_TABULATED).contains(&key.rows()) {
            return TermCode::AsWritten(term.clone());
        }
        let (values, mut steps) = (term.tabulate(self.board, &key).into(), [(0, 0); 3]);
        let leaves = || key.terms.iter().enumerate().map(|(at, (leaf, _))| (leaf, key.step(at)));
        for (at, (leaf, step)) in leaves().enumerate() {
            match leaf {
                Term::Var(var) if at < steps.len() => steps[at] = (var.0, step),
                _ => {
                    let parts = leaves().map(|(leaf, step)| (self.term(leaf), step));
                    return TermCode::OfLeaves(values, parts.collect());
                }
            }
        }
        TermCode::Table(values, steps)
    }

    pub fn row(self, key: &Key) -> impl Fn(&Machine) -> usize + Send + Sync + use<> {
        let terms: Vec<_> = key.terms.iter().map(|(term, size)| (self.term(term), *size)).collect();
        move |machine| {
            terms.iter().fold(0, |row, (term, size)| row * *size as usize + term.get(machine))
        }
    }
}

impl Machine<'_> {
    /// For a term that is going to be read many times.
    pub fn term_code(&self, term: &Term) -> TermCode {
        self.coder().term(term)
    }

    #[inline]
    pub fn term(&self, term: &Term) -> Element {
        match term {
            Term::Var(var) => self.memory.elements[var.0],
            _ => self.compound_term(term),
        }
    }

    fn compound_term(&self, term: &Term) -> Element {
        match term {
            Term::Var(var) => self.memory.elements[var.0],
            Term::Constant(_, element) => *element,
            Term::Field(step, field) => self.memory.step_words(step)[field.offset] as Element,
            Term::Apply(function, arguments) => {
                let second = arguments.get(1).map_or(0, |second| self.term(second));
                self.world.board.apply(*function, self.term(&arguments[0]), second)
            }
        }
    }

    #[inline]
    pub fn row(&self, key: &Key) -> usize {
        key.terms
            .iter()
            .fold(0, |row, (term, size)| row * *size as usize + self.term(term) as usize)
    }
}
