//! Turns tests and counts into code.

use super::bits::{Bits, with_bits};
use super::terms::Coder;
use super::{Code, Machine, World};
use crate::plan::*;
use sudolog_language::board::Element;

/// It may stop counting once it has the number that it is given.
type CountCode = Box<dyn Fn(&mut Machine, u32) -> u32 + Send + Sync>;

#[inline(always)]
fn has(words: &[u64], element: usize) -> bool {
    words[element / 64] >> (element % 64) & 1 == 1
}

impl Coder<'_> {
    /// `None` for a test that always holds.
    pub fn optional(self, test: &Test) -> Option<Code<bool>> {
        (!test.is_trivial()).then(|| self.test(test))
    }

    pub fn test(self, test: &Test) -> Code<bool> {
        self.signed(test, true)
    }

    /// Code that says whether the test comes out as `sign`.
    fn signed(self, test: &Test, sign: bool) -> Code<bool> {
        match test {
            Test::Atom(atom) => self.atom(atom, sign),
            Test::Not(inner) => self.signed(inner, !sign),
            Test::All(parts) | Test::Any(parts) => {
                let needs_all = matches!(test, Test::All(_));
                let parts: Vec<_> = parts.iter().map(|part| self.signed(part, needs_all)).collect();
                Box::new(move |machine| {
                    parts.iter().all(|part| part(machine)) == (needs_all == sign)
                })
            }
            Test::NonEmpty(set) => with_bits!(set.size, B => {
                let set = self.set::<B>(&set.op, set.size);
                Box::new(move |machine| set(machine).has_none() != sign)
            }),
            Test::Exists(domain, inner) => {
                let (domain, fails) = (self.domain(domain), self.signed(inner, false));
                Box::new(move |machine| domain.for_each(machine, |machine| fails(machine)) != sign)
            }
            Test::AnyInRow(Row { var, relation, known, is_left }, inner) => {
                let table = if *is_left {
                    self.board.lefts(*relation)
                } else {
                    self.board.rights(*relation)
                };
                let (var, table, known, inner) =
                    (*var, table.clone(), self.term(known), self.test(inner));
                Box::new(move |machine| {
                    machine.world.fuel.burn(1);
                    let mut row = table.row(known.get(machine) as Element).iter();
                    sign == row.any(|&element| {
                        machine.memory.elements[var.0] = element;
                        inner(machine)
                    })
                })
            }
            &Test::Count(ref counting, min, max) => {
                let enough = if max == u32::MAX { min } else { max + 1 };
                let count = self.count(counting);
                Box::new(move |machine| (min..=max).contains(&count(machine, enough)) == sign)
            }
            Test::Memo(memo, inner) => {
                let inner = self.test(inner);
                let truth = Box::new(move |machine: &mut Machine| [u64::from(inner(machine))]);
                self.remembered(memo, 1, truth, move |[truth]| (truth == 1) == sign)
            }
            Test::Fact(lookup) => {
                let lookup = (**lookup).clone();
                Box::new(move |machine| {
                    let column = lookup.column.as_ref().map_or(0, |column| machine.term(column));
                    machine.with_row(&lookup, |row| has(row, column as usize)) == sign
                })
            }
            Test::Chain(call, arguments) => {
                let (call, arguments) = (call.clone(), arguments.clone());
                Box::new(move |machine| {
                    let (world, arguments) = (machine.world, machine.passed(&arguments));
                    world.definitions.has_chain(world, &call, &arguments) == sign
                })
            }
            &Test::Contains(ref set, var) => with_bits!(set.size, B => {
                let set = self.set::<B>(&set.op, set.size);
                Box::new(move |machine| {
                    let element = machine.memory.elements[var.0];
                    let members = set(machine);
                    machine.memory.elements[var.0] = element;
                    has(members.words(), element as usize) == sign
                })
            }),
            &Test::WithSet(register, ref set, ref inner) => with_bits!(set.size, B => {
                let (set, inner) = (self.set::<B>(&set.op, set.size), self.signed(inner, sign));
                Box::new(move |machine| {
                    let members = set(machine);
                    machine.memory.sets[register.0].copy_from_slice(members.words());
                    inner(machine)
                })
            }),
            &Test::WithSize(register, ref counting, ref inner) => {
                let (count, inner) = (self.count(counting), self.signed(inner, sign));
                Box::new(move |machine| {
                    machine.memory.elements[register.0] = count(machine, u32::MAX);
                    inner(machine)
                })
            }
        }
    }

    fn atom(self, atom: &Atom, sign: bool) -> Code<bool> {
        match *atom {
            Atom::Equal(ref a, ref b) => {
                let (a, b) = (self.term(a), self.term(b));
                Box::new(move |machine| (a.get(machine) == b.get(machine)) == sign)
            }
            Atom::InOrder(ref a, ref b) => {
                let (a, b) = (self.term(a), self.term(b));
                Box::new(move |machine| (a.get(machine) <= b.get(machine)) == sign)
            }
            Atom::Related(relation, ref a, ref b) => {
                let (table, a, b) =
                    (self.board.rights(relation).clone(), self.term(a), self.term(b));
                Box::new(move |machine| {
                    table.contains(a.get(machine) as Element, b.get(machine) as Element) == sign
                })
            }
            Atom::Is(family, ref a) => {
                let (family, a) = (self.board.family(family), self.term(a));
                Box::new(move |machine| family.contains(&(a.get(machine) as Element)) == sign)
            }
            Atom::Marked(mark, ref a) => {
                let a = self.term(a);
                Box::new(move |machine| {
                    machine.world.state.is(mark, a.get(machine) as Element) == sign
                })
            }
            Atom::Fits(ref label, ref clue) => {
                let (label, clue) = (self.term(label), self.term(clue));
                Box::new(move |machine| {
                    let (label, clue) =
                        (label.get(machine) as Element, clue.get(machine) as Element);
                    let World { board, state, .. } = machine.world;
                    machine.memory.fitting.fits(board, state, label, clue) == sign
                })
            }
            Atom::Member(ref a, set) => {
                let a = self.term(a);
                Box::new(move |machine| has(machine.memory.set_words(&set), a.get(machine)) == sign)
            }
            Atom::MadeBy(step, clauses) => Box::new(move |machine| {
                let clause =
                    machine.memory.trail(step.trail).clause(machine.memory.position(&step));
                (clauses >> clause & 1 == 1) == sign
            }),
            Atom::SameStep(a, b) => Box::new(move |machine| {
                (machine.memory.position(&a) == machine.memory.position(&b)) == sign
            }),
            Atom::Compare(comparison, ref a, ref b) => {
                let (a, b) = (a.clone(), b.clone());
                Box::new(move |machine| {
                    comparison.holds(machine.integer(&a), machine.integer(&b)) == sign
                })
            }
            Atom::Instance(_) => Box::new(move |_| sign),
            Atom::Fact(..) | Atom::Chain(..) => unreachable!("these have tests of their own"),
        }
    }

    fn count(self, counting: &Counting) -> CountCode {
        match counting {
            Counting::Size(set) => with_bits!(set.size, B => {
                let set = self.set::<B>(&set.op, set.size);
                Box::new(move |machine, enough| set(machine).count_up_to(enough))
            }),
            &Counting::InSlot(mark, ref slot) => {
                let slot = self.term(slot);
                Box::new(move |machine, _| {
                    machine.world.state.masks(mark)[slot.get(machine)].count_ones()
                })
            }
            Counting::OneIf(test) => {
                let test = self.test(test);
                Box::new(move |machine, _| test(machine).into())
            }
            Counting::Sum(domain, inner) => {
                let (domain, inner) = (self.domain(domain), self.count(inner));
                Box::new(move |machine, enough| {
                    let mut sum = 0u32;
                    domain.for_each(machine, |machine| {
                        sum = sum.saturating_add(inner(machine, enough - sum));
                        sum < enough
                    });
                    sum
                })
            }
        }
    }
}

impl Machine<'_> {
    fn integer(&self, integer: &Integer) -> i64 {
        match integer {
            Integer::Literal(value) => *value,
            Integer::Size(register) => self.memory.elements[register.0].into(),
            Integer::Operation(operator, a, b) => operator
                .exact(self.integer(a), self.integer(b))
                .expect("the planner has bounded it"),
        }
    }
}
