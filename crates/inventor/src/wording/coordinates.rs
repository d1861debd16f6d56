//! Lifts an argument to variables for the coordinates of its labels.
//!
//! Each coordinate of each node starts as a variable of its own. Two become one only if a slot or a
//! link needs them equal, so what is equal by chance in the example is not so in the rule.

use super::Wording;
use super::pattern::{Holding, Pattern, Tie, Variable};
use crate::argument::{Argument, Clause, hash};
use crate::{Core, Stuck};
use std::collections::BTreeSet;
use sudolog_language::board::{Board, Element, Family, Function, Label, Mark, Slot, Sort, ones};

/// How a label is taken apart.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Cells,
    Lines,
}

const FAMILIES: [Family; 4] = [Family::Rc, Family::Rn, Family::Cn, Family::Bn];

fn family_of(board: &Board, slot: Slot) -> Option<usize> {
    FAMILIES.iter().position(|&family| board.family(family).contains(&slot))
}

fn coordinate(board: &Board, label: Label, axis: Sort) -> Element {
    let cell = board.apply(Function::CellOf, label, 0);
    match axis {
        Sort::Number => board.apply(Function::NumberOf, label, 0),
        Sort::Row => board.row_of(cell),
        Sort::Column => board.column_of(cell),
        _ => cell,
    }
}

impl View {
    fn axes(self) -> &'static [Sort] {
        match self {
            View::Cells => &[Sort::Number, Sort::Cell],
            View::Lines => &[Sort::Number, Sort::Row, Sort::Column],
        }
    }

    /// The position of the axis along which a slot runs, if the view can speak of it.
    fn along(self, stuck: &Stuck, slot: Slot) -> Option<usize> {
        match (self, FAMILIES[family_of(stuck.board, slot)?]) {
            (_, Family::Rc) => Some(0),
            (View::Cells, _) => (stuck.candidates(slot).count() == 2).then_some(1),
            (View::Lines, Family::Cn) => Some(1),
            (View::Lines, Family::Rn) => Some(2),
            _ => None,
        }
    }

    /// The same for a link.
    fn between(self, stuck: &Stuck, x: Label, y: Label) -> Option<usize> {
        let pair = |axis| [x, y].map(|label| coordinate(stuck.board, label, axis));
        let mut differing =
            self.axes().iter().enumerate().filter(|(_, axis)| pair(**axis)[0] != pair(**axis)[1]);
        let ((at, &axis), None) = (differing.next()?, differing.next()) else { return None };
        let [a, b] = pair(axis);
        (axis != Sort::Cell || stuck.shared_units(a, b).next().is_some()).then_some(at)
    }
}

/// If it `widens`, each slot may hold what any of them does. So some candidates need not be absent.
pub fn word(stuck: &Stuck, core: &Core, view: View, widens: bool) -> Option<Wording> {
    let (board, slots) = (stuck.board, &core.slots);
    let families: BTreeSet<_> = slots.iter().map(|&slot| family_of(board, slot)).collect();
    let mask = |&slot: &Slot| stuck.state.mask(Mark::Candidate, slot);
    let union = slots.iter().map(mask).fold(0, |all, own| all | own);
    let is_sayable = board.size(if view == View::Cells { Sort::Block } else { Sort::Row }) > 0
        && slots.iter().all(|&slot| view.along(stuck, slot).is_some())
        && (families.len() == 1 || view == View::Cells && !widens);
    let can_widen = slots.iter().any(|slot| mask(slot) != union)
        && (view == View::Lines || view.along(stuck, slots[0]) == Some(0));
    if !is_sayable || widens && !can_widen {
        return None;
    }
    let allowed = |slot: Slot| {
        let positions = ones(if widens { union } else { mask(&slot) });
        positions.map(|position| board.members(slot)[position as usize]).collect()
    };
    let argument =
        Argument::new(stuck, core, &allowed, &|x, y| view.between(stuck, x, y).is_some())?;
    let of_clause = |clause: &Clause| clause.slot.and_then(|slot| view.along(stuck, slot));
    let of_link = |a: usize, b: usize| view.between(stuck, argument.labels[a], argument.labels[b]);
    let mut pattern = lifted(&argument, view.axes(), &of_clause, &of_link);
    pattern.is_exact = !widens;
    pattern.fold();
    if pattern.sets.is_empty() && (widens || view == View::Lines) {
        return None;
    }
    let shape = |order: [usize; 3]| {
        let axis = |at: Option<usize>| hash((at.map(|at| order[at]), view == View::Cells, widens));
        argument.shape(&|clause| axis(of_clause(clause)), &|a, b| axis(of_link(a, b)))
    };
    let shapes = [shape([0, 1, 2]), shape(if view == View::Lines { [0, 2, 1] } else { [0, 1, 2] })];
    let (rule, clutter) = pattern.item()?;
    Some(Wording {
        conclusion: core.conclusion,
        slots: slots.len(),
        level: slots.len(),
        clutter,
        shape: shapes[0].min(shapes[1]),
        has_mirror: shapes[0] != shapes[1],
        helpers: Vec::new(),
        guardians: Vec::new(),
        lemma: None,
        rule,
    })
}

/// The functions give the axis along which the labels of a clause, or of a link, differ.
fn lifted(
    argument: &Argument,
    axes: &[Sort],
    of_clause: &dyn Fn(&Clause) -> Option<usize>,
    of_link: &dyn Fn(usize, usize) -> Option<usize>,
) -> Pattern {
    // By axis and node: the least node that has the same variable.
    let mut classes = vec![Vec::from_iter(0..argument.labels.len()); axes.len()];
    let mut join = |a: usize, b: usize, except: Option<usize>| {
        for (_, class) in classes.iter_mut().enumerate().filter(|(axis, _)| Some(*axis) != except) {
            let (kept, lost) = (class[a].min(class[b]), class[a].max(class[b]));
            class.iter_mut().filter(|own| **own == lost).for_each(|own| *own = kept);
        }
    };
    for clause in &argument.clauses {
        clause.nodes.iter().for_each(|&node| join(clause.nodes[0], node, of_clause(clause)));
    }
    argument.pairs().into_iter().for_each(|(a, b)| join(a, b, of_link(a, b)));

    let mut known: Vec<(usize, usize)> = Vec::new();
    let in_order = argument.clauses.iter().flat_map(|clause| clause.nodes.iter().copied());
    for node in in_order.chain([0]) {
        let new = Vec::from_iter(
            (0..axes.len())
                .map(|axis| (axis, classes[axis][node]))
                .filter(|own| !known.contains(own)),
        );
        known.extend(new);
    }
    let variable = |node: usize, axis: usize| -> Variable {
        known.iter().position(|&own| own == (axis, classes[axis][node])).expect("all are listed")
    };
    let label = |node: usize| Vec::from_iter((0..axes.len()).map(|axis| variable(node, axis)));
    let holding = |clause: &Clause| {
        let along = of_clause(clause).expect("the view can speak of it");
        let mut keys = label(clause.nodes[0]);
        keys.remove(along);
        Holding {
            keys,
            along,
            values: clause.nodes.iter().map(|&node| variable(node, along)).collect(),
        }
    };
    let tie = |(a, b)| of_link(a, b).map(|axis| Tie::new(variable(a, axis), variable(b, axis)));
    Pattern {
        sorts: known.iter().map(|&(axis, _)| axes[axis]).collect(),
        holdings: argument.clauses.iter().map(holding).collect(),
        ties: argument.pairs().into_iter().filter_map(tie).collect(),
        asserts: argument.asserts,
        action: label(0),
        is_exact: true,
        sets: Vec::new(),
    }
}
