//! Turns the loops that bind variables into code.

use super::bits::{Bits, with_bits};
use super::terms::Coder;
use super::{Code, Machine};
use crate::plan::{Domain, Loops, Var};
use sudolog_language::board::Element;

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>) -> bool;
pub type AnyLoop = Box<dyn for<'a> Fn(&mut Machine<'a>, Visit<'_, 'a>) -> bool + Send + Sync>;

/// One loop. Those over a small sort are written out within the code that runs them.
pub enum LoopCode {
    OneWord(Var, Code<[u64; 1]>),
    TwoWords(Var, Code<[u64; 2]>),
    Other(AnyLoop),
}

pub struct LoopsCode {
    guard: Option<Code<bool>>,
    loops: Vec<LoopCode>,
}

impl LoopCode {
    #[inline(always)]
    pub fn for_each<'a>(
        &self,
        machine: &mut Machine<'a>,
        mut visit: impl FnMut(&mut Machine<'a>) -> bool,
    ) -> bool {
        let (var, set) = match self {
            LoopCode::OneWord(var, set) => (*var, [set(machine)[0], 0]),
            LoopCode::TwoWords(var, set) => (*var, set(machine)),
            LoopCode::Other(run) => return run(machine, &mut visit),
        };
        machine.for_each_of(var, set, visit)
    }
}

impl Coder<'_> {
    fn loops(self, Loops { guard, domains, .. }: &Loops) -> LoopsCode {
        LoopsCode {
            guard: self.optional(guard),
            loops: domains.iter().map(|own| self.domain(own)).collect(),
        }
    }

    pub fn domain(self, domain: &Domain) -> LoopCode {
        LoopCode::Other(match *domain {
            Domain::Elements(var, ref set) => match set.size.div_ceil(64) {
                1 => return LoopCode::OneWord(var, self.set(&set.op, set.size)),
                2 => return LoopCode::TwoWords(var, self.set(&set.op, set.size)),
                _ => with_bits!(set.size, B => {
                    let set = self.set::<B>(&set.op, set.size);
                    Box::new(move |machine, visit| set(machine).all(|element| {
                        machine.memory.elements[var.0] = element;
                        machine.world.fuel.burn(1) && visit(machine)
                    }))
                }),
            },
            Domain::Subsets(ref subsets) => {
                with_bits!(subsets.within.size, B => self.subsets::<B>(subsets))
            }
            Domain::Steps { var, trail, ref test } => {
                let test = self.test(test);
                Box::new(move |machine, visit| {
                    (1..=machine.memory.trail(trail).len()).all(|position| {
                        machine.memory.elements[var.0] = position as Element;
                        machine.world.fuel.burn(1) && (!test(machine) || visit(machine))
                    })
                })
            }
            Domain::Instances { var, lemmas, ref test } => {
                let test = self.test(test);
                Box::new(move |machine, visit| {
                    let instances = machine.world.definitions.instances(machine.world, lemmas);
                    instances.guardians.iter().all(|guardians| {
                        machine.memory.sets[var.0].copy_from_slice(guardians.words());
                        machine.world.fuel.burn(1) && (!test(machine) || visit(machine))
                    })
                })
            }
            Domain::Chains(ref call, ref arguments) => {
                let (call, arguments) = (call.clone(), arguments.clone());
                Box::new(move |machine, visit| {
                    let (world, arguments) = (machine.world, machine.passed(&arguments));
                    world.definitions.for_each_chain(world, &call, &arguments, &mut |trail| {
                        machine.memory.trails[call.trail.0].copy_from(trail);
                        visit(machine)
                    })
                })
            }
        })
    }
}

impl<'a> Machine<'a> {
    #[inline]
    fn code_of<'l>(&self, loops: &'l Loops) -> &'l LoopsCode {
        loops.code.get_or_init(|| self.coder().loops(loops))
    }

    /// Whether the test before the loops holds.
    #[inline]
    pub fn holds(&mut self, loops: &Loops) -> bool {
        self.code_of(loops).guard.as_ref().is_none_or(|guard| guard(self))
    }

    #[inline]
    pub fn run(&mut self, loops: &Loops, visit: Visit<'_, 'a>) -> bool {
        !self.holds(loops) || self.nest(&self.code_of(loops).loops, visit)
    }

    /// The same, for only those values of the outermost variable whose bits are set.
    pub fn run_for(&mut self, loops: &Loops, values: u128, visit: Visit<'_, 'a>) -> bool {
        if values == 0 || !self.holds(loops) {
            return true;
        }
        let (var, [low, high], inner) = match &self.code_of(loops).loops[..] {
            [LoopCode::OneWord(var, set), inner @ ..] => (*var, [set(self)[0], 0], inner),
            [LoopCode::TwoWords(var, set), inner @ ..] => (*var, set(self), inner),
            all => return self.nest(all, visit),
        };
        let set = [low & values as u64, high & (values >> 64) as u64];
        self.for_each_of(var, set, |machine| machine.nest(inner, visit))
    }

    fn nest(&mut self, loops: &[LoopCode], visit: Visit<'_, 'a>) -> bool {
        match loops {
            [] => visit(self),
            [outer] => outer.for_each(self, visit),
            [outer, inner @ ..] => outer.for_each(self, |machine| machine.nest(inner, visit)),
        }
    }

    #[inline(always)]
    fn for_each_of(
        &mut self,
        var: Var,
        set: [u64; 2],
        mut visit: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        let ([mut word, mut next], mut base) = (set, 0);
        loop {
            if word == 0 {
                if next == 0 {
                    return true;
                }
                (word, next, base) = (next, 0, u64::BITS);
            }
            self.memory.elements[var.0] = base + word.trailing_zeros();
            word &= word - 1;
            if !self.world.fuel.burn(1) || !visit(self) {
                return false;
            }
        }
    }
}
