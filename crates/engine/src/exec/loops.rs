//! Runs the loops that bind variables.

use super::Machine;
use super::bits::{Bits, with_bits};
use crate::plan::{Domain, Loops, Spread, Subsets};
use smallvec::SmallVec;
use sudolog_language::board::Element;

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>) -> bool;

/// An element that may join a set, and what it would add to the set's spread.
struct Choice {
    member: Element,
    image: u128,
}

impl<'a> Machine<'a> {
    pub fn run(&mut self, loops: &Loops, visit: Visit<'_, 'a>) -> bool {
        !self.test(&loops.guard) || self.nest(&loops.domains, visit)
    }

    /// The same, for only those values of the outermost variable whose bits are set.
    pub fn run_for(&mut self, loops: &Loops, values: u128, visit: Visit<'_, 'a>) -> bool {
        let [outer @ Domain::Elements(var, _), inner @ ..] = &loops.domains[..] else {
            return self.run(loops, visit);
        };
        let is_left_out = |this: &Self| values >> this.memory.elements[var.0] & 1 == 0;
        values == 0
            || !self.test(&loops.guard)
            || self.for_each(outer, &mut |this| is_left_out(this) || this.nest(inner, visit))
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
        let (most, mut spread) = (plan.spread.as_ref().map_or(0, |own| own.most), 0);
        forced.all(|member| {
            spread |= self.image(plan, member);
            true
        });
        if spread.count_ones() > most {
            return true;
        }
        let mut options = SmallVec::<[Choice; 16]>::new();
        if missing > 0 || plan.count.is_none() {
            pool.all(|member| {
                let image = self.image(plan, member);
                if (spread | image).count_ones() <= most {
                    options.push(Choice { member, image });
                }
                true
            });
        }
        if options.len() < missing as usize {
            return true;
        }
        self.memory.sets[plan.var.0].copy_from_slice(forced.words());
        if (missing < count || missing == 0) && !self.test(&plan.prune) {
            return true;
        }
        self.add_members(plan, &options, plan.count.map(|_| missing as usize), spread, visit)
    }

    /// What a member adds to the set's spread.
    #[inline]
    fn image(&mut self, plan: &Subsets, element: Element) -> u128 {
        let Some(Spread { member, image, .. }) = &plan.spread else { return 0 };
        self.memory.elements[member.0] = element;
        if image.size <= u64::BITS {
            return self.set::<[u64; 1]>(&image.op, image.size)[0].into();
        }
        let [low, high] = self.set::<[u64; 2]>(&image.op, image.size);
        u128::from(high) << u64::BITS | u128::from(low)
    }

    /// Adds `missing` more of the options to the set in its register, in every way. Without such a
    /// number, it adds any number of them.
    fn add_members(
        &mut self,
        plan: &Subsets,
        options: &[Choice],
        missing: Option<usize>,
        spread: u128,
        visit: Visit<'_, 'a>,
    ) -> bool {
        let needed = missing.unwrap_or(0);
        if needed == 0 && self.test(&plan.test) && !visit(self) {
            return false;
        }
        if missing == Some(0) {
            return true;
        }
        let (most, missing) =
            (plan.spread.as_ref().map_or(0, |own| own.most), missing.map(|own| own - 1));
        let first_ones = &options[..options.len() - needed.saturating_sub(1)];
        for (index, Choice { member, image }) in first_ones.iter().enumerate() {
            let spread = spread | image;
            if spread.count_ones() > most {
                continue;
            }
            let (word, bit) = (*member as usize / 64, 1 << (member % 64));
            self.memory.sets[plan.var.0][word] ^= bit;
            let go_on = !self.test(&plan.prune)
                || self.add_members(plan, &options[index + 1..], missing, spread, visit);
            self.memory.sets[plan.var.0][word] ^= bit;
            if !go_on {
                return false;
            }
        }
        self.world.fuel.burn(first_ones.len() as u64)
    }
}
