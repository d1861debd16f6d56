//! Runs the loop over the values of a set variable. `plan/subsets.rs` explains its parts.

use super::bits::Bits;
use super::loops::{AnyLoop, Visit};
use super::terms::Coder;
use super::{Code, Machine};
use crate::plan::{Hitting, SetOp, Subsets, Var};
use multiversion::multiversion;
use sudolog_language::board::Element;

/// An element that may join a set, and the set's spread if it does.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    member: Element,
    spread: [u64; 2],
}

enum Image {
    Nothing,
    OneWord(Var, Code<[u64; 1]>),
    TwoWords(Var, Code<[u64; 2]>),
}

struct SubsetsCode {
    var: Var,
    count: Option<u32>,
    prune: Option<Code<bool>>,
    test: Option<Code<bool>>,
    image: Image,
    /// The greatest spread allowed.
    most: u32,
}

struct HittingCode<B> {
    subsets: SubsetsCode,
    hit_by: (Var, Code<[u64; 2]>),
    hitters_of: (Var, Code<B>),
}

impl Coder<'_> {
    pub(super) fn subsets<B: Bits>(self, plan: &Subsets) -> AnyLoop {
        if let Some(listed) = &plan.listed {
            return self.listed::<B>(plan, listed);
        }
        let size = plan.within.size;
        let image = match &plan.spread {
            None => Image::Nothing,
            Some(own) if own.image.size <= u64::BITS => {
                Image::OneWord(own.member, self.set(&own.image.op, own.image.size))
            }
            Some(own) => Image::TwoWords(own.member, self.set(&own.image.op, own.image.size)),
        };
        let code = SubsetsCode {
            var: plan.var,
            count: plan.count,
            prune: self.optional(&plan.prune),
            test: self.optional(&plan.test),
            image,
            most: plan.spread.as_ref().map_or(0, |own| own.most),
        };
        let has_forced = !matches!(&plan.including, SetOp::Or(parts) if parts.is_empty());
        let including = has_forced.then(|| self.set::<B>(&plan.including, size));
        let within = self.set::<B>(&plan.within.op, size);
        let Some(Hitting { needed, hit_by, hitters_of }) = &plan.hitting else {
            return Box::new(move |machine, visit| {
                let forced = including.as_ref().map_or(B::empty(size), |set| set(machine));
                begin(&code, machine, forced, &*within, visit)
            });
        };
        let hitting = HittingCode {
            hit_by: (hit_by.0, self.up_to_two_words(&hit_by.1, needed.size)),
            hitters_of: (hitters_of.0, self.set::<B>(&hitters_of.1, size)),
            subsets: code,
        };
        let needed = self.up_to_two_words(&needed.op, needed.size);
        Box::new(move |machine, visit| {
            let forced = including.as_ref().map_or(B::empty(size), |set| set(machine));
            let mut needed = needed(machine);
            forced.members().for_each(|member| needed = hitting.less_hit(needed, member, machine));
            let pool = within(machine);
            hitting.extend(machine, forced, pool, needed, visit)
        })
    }

    fn up_to_two_words(self, op: &SetOp, size: u32) -> Code<[u64; 2]> {
        if size > u64::BITS {
            return self.set(op, size);
        }
        let set = self.set::<[u64; 1]>(op, size);
        Box::new(move |machine| [set(machine)[0], 0])
    }
}

impl<B: Bits> HittingCode<B> {
    fn less_hit(&self, needed: [u64; 2], member: Element, machine: &mut Machine) -> [u64; 2] {
        machine.memory.elements[self.hit_by.0.0] = member;
        let [low, high] = self.hit_by.1(machine);
        [needed[0] & !low, needed[1] & !high]
    }

    /// Adds members of the pool until all that is `needed` is hit, and then any others.
    fn extend<'a>(
        &self,
        machine: &mut Machine<'a>,
        chosen: B,
        mut pool: B,
        needed: [u64; 2],
        visit: Visit<'_, 'a>,
    ) -> bool {
        let Some(first) = needed.members().next() else {
            return begin(&self.subsets, machine, chosen, &|_| pool.clone(), visit);
        };
        let missing = self.subsets.count.unwrap_or(0).saturating_sub(chosen.count());
        if missing == 0 {
            return true;
        }
        machine.memory.elements[self.hitters_of.0.0] = first;
        let mut hitters = self.hitters_of.1(machine);
        hitters.combine(&pool, |a, b| a & b);
        hitters.members().all(|member| {
            let left = self.less_hit(needed, member, machine);
            let go_on = machine.world.fuel.burn(1)
                && (missing == 1 && !left.has_none() || {
                    let mut more = chosen.clone();
                    more.toggle(member);
                    self.extend(machine, more, pool.clone(), left, visit)
                });
            // All the sets that have this member have now been tried.
            pool.toggle(member);
            go_on
        })
    }
}

impl SubsetsCode {
    #[inline(always)]
    fn image(&self, machine: &mut Machine, element: Element) -> [u64; 2] {
        match &self.image {
            Image::Nothing => [0; 2],
            Image::OneWord(member, set) => {
                machine.memory.elements[member.0] = element;
                [set(machine)[0], 0]
            }
            Image::TwoWords(member, set) => {
                machine.memory.elements[member.0] = element;
                set(machine)
            }
        }
    }

    /// The spread with one more image, and whether that is allowed.
    #[inline(always)]
    fn widened(&self, spread: [u64; 2], image: [u64; 2]) -> ([u64; 2], bool) {
        let [low, high] = [spread[0] | image[0], spread[1] | image[1]];
        ([low, high], low.count_ones() + high.count_ones() <= self.most)
    }
}

#[inline(always)]
fn passes(test: &Option<Code<bool>>, machine: &mut Machine) -> bool {
    test.as_ref().is_none_or(|test| test(machine))
}

/// Starts from the members that the set must have.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn begin<'a, B: Bits>(
    code: &SubsetsCode,
    machine: &mut Machine<'a>,
    forced: B,
    within: &dyn Fn(&mut Machine) -> B,
    visit: Visit<'_, 'a>,
) -> bool {
    let present = forced.count();
    let Some(missing) = code.count.unwrap_or(present).checked_sub(present) else { return true };
    let mut pool = within(machine);
    let allowed = pool.count();
    pool.combine(&forced, |pool, forced| pool & !forced);
    if allowed < present + missing || pool.count() + present != allowed {
        return true;
    }
    let (mut spread, mut fits) = ([0; 2], true);
    if !matches!(code.image, Image::Nothing) {
        for member in forced.members() {
            (spread, fits) = code.widened(spread, code.image(machine, member));
        }
    }
    if !fits {
        return true;
    }
    let most_added = if code.count.is_some() { missing } else { allowed - present } as usize;
    let (mut room, mut count) = (std::mem::take(&mut machine.memory.choices[code.var.0]), 0);
    if most_added > 0 {
        room.resize(room.len().max(most_added * allowed as usize), Choice::default());
        // Which members fit cannot be foreseen, so this takes no branch on that.
        for member in pool.members() {
            let (spread, fits) = code.widened(spread, code.image(machine, member));
            room[count] = Choice { member, spread };
            count += usize::from(fits);
        }
    }
    let go_on = machine.world.fuel.burn(2 + count as u64)
        && (count < missing as usize || {
            forced.store(&mut machine.memory.sets[code.var.0]);
            let (options, room) = room.split_at_mut(count);
            (present > 0 || missing == 0) && !passes(&code.prune, machine)
                || (missing > 0 || !passes(&code.test, machine) || visit(machine))
                    && (count == 0
                        || add_members(code, machine, options, room, missing as usize, visit))
        });
    machine.memory.choices[code.var.0] = room;
    go_on
}

/// Adds `missing` more of the options to the set in its register, in every way. If the set may have
/// any size, it adds any number of them. The options that are left after each go into `room`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn add_members<'a>(
    code: &SubsetsCode,
    machine: &mut Machine<'a>,
    options: &[Choice],
    room: &mut [Choice],
    missing: usize,
    visit: Visit<'_, 'a>,
) -> bool {
    let (missing, may_grow) = (missing.saturating_sub(1), missing != 1);
    let first_ones = &options[..options.len() - missing];
    for (index, &Choice { member, spread }) in first_ones.iter().enumerate() {
        let mut count = 0;
        for later in if may_grow { &options[index + 1..] } else { &[] } {
            let (spread, fits) = code.widened(spread, later.spread);
            room[count] = Choice { spread, ..*later };
            count += usize::from(fits);
        }
        if count < missing {
            continue;
        }
        let (word, bit) = (member as usize / 64, 1 << (member % 64));
        let (left, room) = room.split_at_mut(count);
        machine.memory.sets[code.var.0][word] ^= bit;
        let go_on = !passes(&code.prune, machine)
            || (missing > 0 || !passes(&code.test, machine) || visit(machine))
                && (count == 0 || add_members(code, machine, left, room, missing, visit));
        machine.memory.sets[code.var.0][word] ^= bit;
        if !go_on {
            return false;
        }
    }
    machine.world.fuel.burn(first_ones.len() as u64)
}
