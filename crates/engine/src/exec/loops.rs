//! Runs the loops that bind variables.

use super::Machine;
use super::bits::{Bits, with_bits};
use crate::plan::{Domain, Loops, Subsets};
use smallvec::SmallVec;
use sudolog_language::board::Element;

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>) -> bool;

impl<'a> Machine<'a> {
    pub fn run(&mut self, loops: &Loops, visit: Visit<'_, 'a>) -> bool {
        !self.test(&loops.guard) || self.nest(&loops.domains, visit)
    }

    fn nest(&mut self, domains: &[Domain], visit: Visit<'_, 'a>) -> bool {
        match domains {
            [] => visit(self),
            [only] => self.for_each(only, visit),
            [outer, inner @ ..] => self.for_each(outer, &mut |this| this.nest(inner, visit)),
        }
    }

    pub(super) fn for_each(&mut self, domain: &Domain, visit: Visit<'_, 'a>) -> bool {
        match domain {
            Domain::Elements(var, set) => {
                with_bits!(set.size, B => self.set::<B>(&set.op, set.size).all(|element| {
                    self.memory.elements[var.0] = element;
                    self.world.fuel.burn(1) && visit(self)
                }))
            }
            Domain::Subsets(subsets) => {
                with_bits!(subsets.within.size, B => self.subsets::<B>(subsets, visit))
            }
            Domain::Steps { var, trail, test } => {
                (1..=self.memory.trail(*trail).len()).all(|position| {
                    self.memory.elements[var.0] = position as Element;
                    self.world.fuel.burn(1) && (!self.test(test) || visit(self))
                })
            }
            Domain::Instances { var, lemmas, test } => {
                let instances = self.world.definitions.instances(self.world, *lemmas);
                instances.guardians.iter().all(|guardians| {
                    self.memory.sets[var.0].copy_from_slice(guardians.words());
                    self.world.fuel.burn(1) && (!self.test(test) || visit(self))
                })
            }
            Domain::Chains(call, arguments) => {
                let (world, arguments) = (self.world, self.passed(arguments));
                world.definitions.for_each_chain(world, call, &arguments, &mut |trail| {
                    self.memory.trails[call.trail.0].copy_from(trail);
                    visit(self)
                })
            }
        }
    }

    fn subsets<B: Bits>(&mut self, plan: &Subsets, visit: Visit<'_, 'a>) -> bool {
        let size = plan.within.size;
        let forced: B = self.set(&plan.including, size);
        let count = plan.count.unwrap_or(forced.count());
        let Some(missing) = count.checked_sub(forced.count()) else { return true };
        let mut pool: B = self.set(&plan.within.op, size);
        let allowed = pool.count();
        pool.combine(&forced, |pool, forced| pool & !forced);
        if allowed < count || pool.count() + forced.count() != allowed {
            return true;
        }
        let mut options = SmallVec::<[Element; 32]>::new();
        pool.all(|element| {
            options.push(element);
            true
        });
        self.memory.sets[plan.var.0].copy_from_slice(forced.words());
        if (missing < count || missing == 0) && !self.test(&plan.prune) {
            return true;
        }
        match plan.count {
            Some(_) => self.complete(plan, &options, missing as usize, visit),
            None => self.grow(plan, &options, visit),
        }
    }

    /// Visits the set in its register, and each that adds some of the options to it.
    fn grow(&mut self, plan: &Subsets, options: &[Element], visit: Visit<'_, 'a>) -> bool {
        (!self.test(&plan.test) || visit(self))
            && (0..options.len()).all(|index| {
                self.with_member(plan, options[index], |this| {
                    this.grow(plan, &options[index + 1..], visit)
                })
            })
    }

    /// Goes on with one more member, unless that fails the test for partial sets.
    #[inline]
    fn with_member(
        &mut self,
        plan: &Subsets,
        member: Element,
        go_on: impl FnOnce(&mut Self) -> bool,
    ) -> bool {
        let (word, bit) = (member as usize / 64, 1 << (member % 64));
        self.memory.sets[plan.var.0][word] ^= bit;
        let go_on = !self.test(&plan.prune) || go_on(self);
        self.memory.sets[plan.var.0][word] ^= bit;
        go_on && self.world.fuel.burn(1)
    }

    /// Adds `missing` more of the options to the set in its register, in every way.
    fn complete(
        &mut self,
        plan: &Subsets,
        options: &[Element],
        missing: usize,
        visit: Visit<'_, 'a>,
    ) -> bool {
        if missing == 0 {
            return !self.test(&plan.test) || visit(self);
        }
        (0..=options.len() - missing).all(|index| {
            self.with_member(plan, options[index], |this| {
                this.complete(plan, &options[index + 1..], missing - 1, visit)
            })
        })
    }
}
