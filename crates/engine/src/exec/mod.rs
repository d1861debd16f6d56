//! The executor: runs the planner's operations on a state.
//! Each `visit` returns whether to go on, and so does each function that takes one.

mod bits;
mod definitions;
mod fixed;
mod loops;
mod memory;
mod sets;
mod trail;

pub use definitions::{Definitions, Derived, Instances};
pub use fixed::{for_each_binding, on_blank_board};
pub use memory::Memory;
pub use trail::Trail;

use crate::plan::*;
use bits::{Bits, with_bits};
use sudolog_language::board::{Board, Element, State};
use sudolog_language::logic::Fuel;

/// What every plan runs against.
#[derive(Clone, Copy)]
pub struct World<'a> {
    /// As the rule's mirror shows it.
    pub board: &'a Board,
    pub state: &'a State,
    pub fuel: &'a Fuel,
    pub definitions: &'a dyn Definitions,
}

impl<'a> World<'a> {
    /// For a plan with nothing [nested](Frame::nested) in it.
    pub fn bare(board: &'a Board, state: &'a State, fuel: &'a Fuel) -> World<'a> {
        World { board, state, fuel, definitions: &definitions::Undefined }
    }
}

pub struct Machine<'a> {
    pub world: World<'a>,
    pub memory: &'a mut Memory,
    revision: u64,
}

impl<'a> Machine<'a> {
    pub fn new(world: World<'a>, memory: &'a mut Memory) -> Self {
        Machine { world, memory, revision: world.state.revision() }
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
    fn row(&self, key: &Key) -> usize {
        key.terms
            .iter()
            .fold(0, |row, (term, size)| row * *size as usize + self.term(term) as usize)
    }

    pub fn test(&mut self, test: &Test) -> bool {
        match test {
            Test::Atom(atom) => self.atom(atom),
            Test::Not(inner) => !self.test(inner),
            Test::All(parts) => parts.iter().all(|part| self.test(part)),
            Test::Any(parts) => parts.iter().any(|part| self.test(part)),
            Test::NonEmpty(set) => {
                with_bits!(set.size, B => !self.set::<B>(&set.op, set.size).has_none())
            }
            Test::Exists(domain, inner) => !self.for_each(domain, &mut |this| !this.test(inner)),
            Test::AnyInRow(Row { var, relation, known, is_left }, inner) => {
                let board = self.world.board;
                let row = if *is_left { board.lefts(*relation) } else { board.rights(*relation) }
                    .row(self.term(known));
                self.world.fuel.burn(1);
                row.iter().any(|&element| {
                    self.memory.elements[var.0] = element;
                    self.test(inner)
                })
            }
            Test::Count(counting, min, max) => {
                let enough = if *max == u32::MAX { *min } else { max + 1 };
                (*min..=*max).contains(&self.count(counting, enough))
            }
            Test::Memo(memo, inner) => {
                self.remembered::<[u64; 1]>(memo, 1, |this| [this.test(inner).into()])[0] == 1
            }
            Test::Fact(lookup) => {
                let column = lookup.column.as_ref().map_or(0, |column| self.term(column));
                self.with_row(lookup, |row| row[column as usize / 64] >> (column % 64) & 1 == 1)
            }
            Test::Chain(call, arguments) => {
                self.world.definitions.has_chain(self.world, call, &self.passed(arguments))
            }
            Test::Contains(set, var) => {
                let element = self.memory.elements[var.0];
                let word = with_bits!(set.size, B => self.set::<B>(&set.op, set.size).words()[element as usize / 64]);
                self.memory.elements[var.0] = element;
                word >> (element % 64) & 1 == 1
            }
            Test::WithSet(register, set, inner) => {
                self.memory.sets[register.0].fill(0);
                self.extend_set(*register, set);
                self.test(inner)
            }
            Test::WithSize(register, counting, inner) => {
                self.memory.elements[register.0] = self.count(counting, u32::MAX);
                self.test(inner)
            }
        }
    }

    fn atom(&self, atom: &Atom) -> bool {
        let World { board, state, .. } = self.world;
        match atom {
            Atom::Equal(a, b) => self.term(a) == self.term(b),
            Atom::InOrder(a, b) => self.term(a) <= self.term(b),
            Atom::Related(relation, a, b) => {
                board.rights(*relation).contains(self.term(a), self.term(b))
            }
            Atom::Is(family, a) => board.family(*family).contains(&self.term(a)),
            Atom::Marked(mark, a) => state.is(*mark, self.term(a)),
            Atom::Member(a, set) => {
                let element = self.term(a);
                self.memory.set_words(set)[element as usize / 64] >> (element % 64) & 1 == 1
            }
            Atom::MadeBy(step, clauses) => {
                clauses >> self.memory.trail(step.trail).clause(self.memory.position(step)) & 1 == 1
            }
            Atom::SameStep(a, b) => self.memory.position(a) == self.memory.position(b),
            Atom::Compare(comparison, a, b) => comparison.holds(self.integer(a), self.integer(b)),
            Atom::Instance(_) => true,
            Atom::Fact(..) | Atom::Chain(..) => unreachable!("these have tests of their own"),
        }
    }

    fn integer(&self, integer: &Integer) -> i64 {
        match integer {
            Integer::Literal(value) => *value,
            Integer::Size(register) => self.memory.elements[register.0].into(),
            Integer::Operation(operator, a, b) => operator
                .exact(self.integer(a), self.integer(b))
                .expect("the planner has bounded it"),
        }
    }

    /// May stop counting at `enough`.
    fn count(&mut self, counting: &Counting, enough: u32) -> u32 {
        match counting {
            Counting::Size(set) => {
                with_bits!(set.size, B => self.set::<B>(&set.op, set.size).count())
            }
            Counting::InSlot(mark, slot) => {
                self.world.state.mask(*mark, self.term(slot)).count_ones()
            }
            Counting::OneIf(test) => self.test(test).into(),
            Counting::Sum(domain, inner) => {
                let mut sum = 0u32;
                self.for_each(domain, &mut |this| {
                    sum = sum.saturating_add(this.count(inner, enough - sum));
                    sum < enough
                });
                sum
            }
        }
    }

    pub fn set_words(&mut self, set: &Set) -> Vec<u64> {
        with_bits!(set.size, B => self.set::<B>(&set.op, set.size).words().to_vec())
    }

    /// Appends the words of a set.
    pub fn append_set(&mut self, set: &Set, words: &mut Vec<u64>) {
        with_bits!(set.size, B => words.extend_from_slice(self.set::<B>(&set.op, set.size).words()))
    }

    /// Adds the members of a set to those in a register.
    pub fn extend_set(&mut self, var: Var, set: &Set) {
        with_bits!(set.size, B => {
            let more = self.set::<B>(&set.op, set.size);
            self.memory.sets[var.0].iter_mut().zip(more.words()).for_each(|(word, more)| *word |= more);
        })
    }

    /// An element as one word, a set as its words.
    pub fn argument_words(&mut self, argument: &ArgumentPlan, words: &mut Vec<u64>) {
        match argument {
            ArgumentPlan::Element(term) => words.push(self.term(term).into()),
            ArgumentPlan::Set(set) => self.append_set(set, words),
        }
    }
}
