//! Finds the variables of a rule that can change places without changing what it says.
//!
//! `x, y, z: Number` that only ever occur as `{x, y, z}` find each instance six times. If x and y
//! are interchangeable, the instance with x ≤ y stands for both, and is the one that would be shown.

use super::Forms;
use crate::plan::prop::*;

/// Beyond this many variables, the comparisons take longer than they are likely to save.
const MAX_VARS: usize = 24;

/// Conjuncts that put the interchangeable ones of `vars` in order. `whole` is all that the rule
/// says of them, its actions included.
pub fn orderings(registers: &[Holds], vars: &[Var], whole: &[Prop]) -> Vec<Prop> {
    let (mut forms, mut orderings) = (Forms::default(), Vec::new());
    let mut usual = None;
    for (position, &x) in vars.iter().enumerate().take(MAX_VARS) {
        let is_alike = |y: &&Var| {
            matches!(registers[x.0], Holds::Element(_)) && registers[x.0] == registers[y.0]
        };
        for &y in vars[..position].iter().rev().filter(is_alike) {
            let usual = *usual.get_or_insert_with(|| forms.renamed(registers, whole, &[]));
            if forms.renamed(registers, whole, &[(x, y), (y, x)]) == usual {
                orderings.push(Prop::Atom(true, Atom::InOrder(Term::Var(y), Term::Var(x))));
                break;
            }
        }
    }
    orderings
}
