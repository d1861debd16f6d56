//! One pass over all cliques, for one block of lanes. It takes no branch that depends on a lane.

use super::bits::Bits;
use super::cliques::Cliques;
use multiversion::multiversion;

/// The lanes in which one label is a candidate, and those in which it is a value.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Marks {
    pub candidate: Bits,
    pub value: Bits,
}

/// The lanes in which a pass has met a contradiction, and those in which it has changed a mark.
#[derive(Clone, Copy, Default)]
pub struct Passed {
    pub refuted: Bits,
    pub changed: Bits,
}

/// The lanes in which at least one label has some mark, and those in which at least two have.
#[derive(Clone, Copy, Default)]
struct Tally {
    one: Bits,
    two: Bits,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, bits: Bits) {
        self.two |= self.one & bits;
        self.one |= bits;
    }
}

/// `ASSERTS` makes a value of the last candidate of a slot, and `PROPAGATES` eliminates the rivals
/// of a value. With both, each clique sees what those before it have done.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn pass<const ASSERTS: bool, const PROPAGATES: bool>(
    cliques: &Cliques,
    marks: &mut [Marks],
) -> Passed {
    let mut passed = Passed::default();
    for run in &cliques.runs {
        let members = &cliques.members[run.members.clone()];
        // The usual sizes get loops of their own, which are unrolled.
        macro_rules! by_size {
            ($($size:literal)*) => {
                match run.size {
                    $($size if run.have_singles => {
                        for clique in members.as_chunks::<$size>().0 {
                            let clique = clique.map(|index| index as usize);
                            visit::<ASSERTS, PROPAGATES>(clique.into_iter(), [true; 2], marks, &mut passed);
                        }
                    })*
                    size => {
                        for clique in members.chunks_exact(size) {
                            let clique = clique.iter().map(|&index| index as usize);
                            let kind = [run.are_slots, run.have_singles];
                            visit::<ASSERTS, PROPAGATES>(clique, kind, marks, &mut passed);
                        }
                    }
                }
            };
        }
        by_size!(2 3 4 5 6);
    }
    passed
}

#[inline(always)]
fn visit<const ASSERTS: bool, const PROPAGATES: bool>(
    clique: impl Iterator<Item = usize> + Clone,
    [is_slot, has_singles]: [bool; 2],
    marks: &mut [Marks],
    passed: &mut Passed,
) {
    let (mut candidates, mut values) = (Tally::default(), Tally::default());
    for index in clique.clone() {
        candidates.add(marks[index].candidate);
        values.add(marks[index].value);
    }
    let lone = !candidates.two & Bits::all_if(has_singles);
    if ASSERTS {
        passed.refuted |= !candidates.one & Bits::all_if(is_slot);
    }
    if PROPAGATES {
        passed.refuted |= values.two;
        passed.changed |= candidates.two & values.one;
    }
    if ASSERTS && PROPAGATES {
        passed.changed |= lone & !values.one;
    }
    for index in clique {
        let marks = &mut marks[index];
        let Marks { candidate, value } = *marks;
        if ASSERTS {
            marks.value = value | candidate & lone;
        }
        if PROPAGATES {
            marks.candidate = candidate & !(values.one & !value);
        }
    }
}
