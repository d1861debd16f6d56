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
        }
    }

    fn subsets<B: Bits>(&mut self, plan: &Subsets, visit: Visit<'_, 'a>) -> bool {
        let size = plan.within.size;
        let forced: B = self.set(&plan.including, size);
        let Some(missing) = plan.count.checked_sub(forced.count()) else { return true };
        let mut pool: B = self.set(&plan.within.op, size);
        let allowed = pool.count();
        pool.combine(&forced, |pool, forced| pool & !forced);
        if allowed < plan.count || pool.count() + forced.count() != allowed {
            return true;
        }
        let mut options = SmallVec::<[Element; 32]>::new();
        pool.all(|element| {
            options.push(element);
            true
        });
        self.memory.sets[plan.var.0].copy_from_slice(forced.words());
        if missing < plan.count && !self.test(&plan.prune) {
            return true;
        }
        self.complete(plan, &options, missing as usize, visit)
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
            // Any set but the empty one has passed `prune` already.
            let passes = (plan.count > 0 || self.test(&plan.prune)) && self.test(&plan.test);
            return !passes || visit(self);
        }
        (0..=options.len() - missing).all(|index| {
            let (word, bit) = (options[index] as usize / 64, 1 << (options[index] % 64));
            self.memory.sets[plan.var.0][word] ^= bit;
            let go_on = !self.test(&plan.prune)
                || self.complete(plan, &options[index + 1..], missing - 1, visit);
            self.memory.sets[plan.var.0][word] ^= bit;
            go_on && self.world.fuel.burn(1)
        })
    }
}
