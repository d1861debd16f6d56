//! Remembers a subformula for good, if all that it reads of the state lies in one slot.
//!
//! "The rows in which block b has the number n" depends on the state only through the mask of the
//! slot `bn(b, n)`, and on n only through that slot. So it is a function of b and of nine bits. Its
//! memo has 9 × 512 rows, and serves every number, state and puzzle.
//!
//! The slot is found by listing the labels that the subformula can read, for each value of its
//! variables. That takes a while, so it is done only for a rule that has proved costly.

use super::footprint::{Read, reads};
use super::ops::{ByMask, Key};
use super::prop::*;
use super::{Builder, Compiler};
use crate::exec::for_each_binding;
use std::collections::BTreeMap;
use sudolog_language::board::{Board, Element, Label, Mark, Slot};

const MAX_ROWS: usize = 1 << 14;
const MAX_SLOT_ROWS: usize = 1 << 10;

/// By the values of a label's quantified variables: that label.
type Labels = BTreeMap<Vec<Element>, Label>;

impl Compiler<'_> {
    /// The key of such a memo, and how to find its slot. `x` is the variable whose values are
    /// wanted, and `inner` has that and the quantified ones.
    pub(super) fn by_mask(
        &mut self,
        prop: &Prop,
        x: Option<Var>,
        inner: &[Var],
    ) -> Option<(Key, ByMask)> {
        let (mut labels, mut fixed, mut reads_values) = (Vec::new(), Vec::new(), false);
        let reads_more = prop.any_atom(&mut |atom| {
            if let Atom::Marked(mark, label) = atom {
                reads_values |= *mark == Mark::Value;
                labels.push(label.clone());
                return *mark == Mark::Given;
            }
            atom.terms().for_each(|term| term.collect_leaves(&mut fixed));
            !Prop::Atom(true, atom.clone()).is_static()
        });
        let label = labels.first().filter(|first| labels.iter().all(|own| own == *first))?;
        let mut all = fixed.clone();
        label.collect_leaves(&mut all);
        if reads_more
            || label.mentions_any(x.as_slice())
            || all.iter().any(|leaf| !matches!(leaf, Term::Var(_)))
        {
            return None;
        }
        let [key, slot_key] = [fixed, all].map(|mut leaves| {
            leaves.retain(|leaf| !leaf.mentions_any(inner));
            Key::of(leaves, &self.build)
        });
        let board = self.build.board;
        let bits = board.members(0).len() as u32;
        let masks = 1usize.checked_shl(bits + u32::from(reads_values))?;
        if key.rows().saturating_mul(masks) > MAX_ROWS || slot_key.rows() > MAX_SLOT_ROWS {
            return None;
        }
        let read = labels_read(&mut self.build, prop, &slot_key)?;
        let slots = slots_of(board, &read, slot_key.rows() / key.rows(), bits)?;
        Some((key, ByMask { key: slot_key, slots, bits, reads_values }))
    }
}

/// By row of the key.
fn labels_read(build: &mut Builder, prop: &Prop, key: &Key) -> Option<Vec<Labels>> {
    let mut read = vec![Labels::new(); key.rows()];
    for Read { label, mut guards } in reads(build, prop)? {
        let mut vars = Vec::new();
        let terms = key.terms.iter().map(|(term, _)| term).chain([&label]);
        terms.for_each(|term| {
            term.visit_vars(&mut |var| vars.extend((!vars.contains(&var)).then_some(var)))
        });
        guards.retain(|guard| guard.free_vars().iter().all(|var| vars.contains(var)));
        let is_complete = !guards.is_empty()
            && for_each_binding(build, &vars, &guards, &mut |machine| {
                let own = vars[key.terms.len()..].iter().map(|var| machine.memory.elements[var.0]);
                read[machine.row(key)].insert(own.collect(), machine.term(&label));
            });
        if !is_complete {
            return None;
        }
    }
    Some(read)
}

/// By row: a slot that has all those labels. Each run of so many `alike` rows shares its entries of
/// the memo, so there the labels must stand at the same places of their slots.
fn slots_of(board: &Board, read: &[Labels], alike: usize, bits: u32) -> Option<Vec<Slot>> {
    let mut slots = Vec::new();
    for run in read.chunks(alike) {
        let mut usual = None;
        for labels in run {
            let places = |slot: Slot| -> Option<Vec<usize>> {
                let members = Some(board.members(slot)).filter(|own| own.len() <= bits as usize)?;
                labels.values().map(|label| members.binary_search(label).ok()).collect()
            };
            let holders = board.slots_of(labels.values().next().copied().unwrap_or(0));
            let (slot, places) = holders.iter().find_map(|&slot| Some((slot, places(slot)?)))?;
            if *usual.get_or_insert_with(|| places.clone()) != places {
                return None;
            }
            slots.push(slot);
        }
    }
    Some(slots)
}
