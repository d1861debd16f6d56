//! Chooses between a quantified label or cell and its two coordinates.
//!
//! A label is a number and a cell, and a cell is a row and a column, in exactly one way. So either
//! may stand for the other under any quantifier.
//!
//! - In `forall x: Label { x.number = n and x.row in rows -> … }` the coordinates are what is
//!   known. So x is *split*, which leaves a loop over `rows` and a set of columns.
//! - In `forall n: Number, a: Cell { linked(label(n, a), z) -> … }` they only occur together. So
//!   they are *merged*, which leaves one set of labels.

use crate::plan::prop::*;
use crate::plan::{Builder, PlanError};
use sudolog_language::board::{Function, Relation, Sort};

/// Each constructor, with the sorts of its arguments.
const PAIRS: [(Function, [Sort; 2]); 2] =
    [(Function::Cell, [Sort::Row, Sort::Column]), (Function::Label, [Sort::Number, Sort::Cell])];

/// Makes one such change, if any applies.
pub fn chosen(build: &mut Builder, block: Block) -> Result<Block, PlanError> {
    let Block { mut vars, conjuncts } = block;
    let body = Prop::And(conjuncts);
    let of_sort = |sort| -> Vec<Var> {
        vars.iter().copied().filter(|var| build.vars[var.0] == Holds::Element(sort)).collect()
    };
    let (mut merged, mut split) = (None, None);
    for (constructor, sorts) in PAIRS {
        for a in of_sort(sorts[0]) {
            for b in of_sort(sorts[1]) {
                let pair = Term::Apply(constructor, vec![Term::Var(a), Term::Var(b)]);
                if occur_only_in(&body, &[a, b], &pair) {
                    merged = Some(([a, b], pair, constructor.result()));
                }
            }
        }
        let is_known = |&var: &Var| is_known_by_coordinates(&body, var);
        if let Some(var) = of_sort(constructor.result()).into_iter().find(is_known) {
            split = build.board.defines(constructor).then_some((var, constructor, sorts));
        }
    }
    let replacement = if let Some((parts, pair, sort)) = merged {
        let whole = build.fresh(Holds::Element(sort));
        vars.retain(|var| !parts.contains(var));
        vars.push(whole);
        (pair, Term::Var(whole))
    } else if let Some((whole, constructor, sorts)) = split {
        let parts = sorts.map(|sort| build.fresh(Holds::Element(sort)));
        vars.retain(|&var| var != whole);
        vars.extend(parts);
        (Term::Var(whole), Term::Apply(constructor, parts.map(Term::Var).to_vec()))
    } else {
        return Ok(Block { vars, conjuncts: body.into_conjuncts() });
    };
    Ok(Block { vars, conjuncts: build.substitute(&body, &mut vec![replacement])?.into_conjuncts() })
}

fn occur_only_in(body: &Prop, vars: &[Var], pair: &Term) -> bool {
    fn has_stray(term: &Term, vars: &[Var], pair: &Term) -> bool {
        match term {
            _ if term == pair => false,
            Term::Apply(_, arguments) => arguments.iter().any(|own| has_stray(own, vars, pair)),
            _ => term.mentions_any(vars),
        }
    }
    body.mentions_any(vars)
        && !body.any_atom(&mut |atom| atom.terms().any(|term| has_stray(term, vars, pair)))
}

/// Whether a conjunct narrows a coordinate of x, and nothing has a ready set of the whole x.
fn is_known_by_coordinates(body: &Prop, x: Var) -> bool {
    let is_x = |term: &Term| *term == Term::Var(x);
    let is_cell = |term: &Term| {
        is_x(term) || matches!(term, Term::Apply(Function::CellOf, of) if is_x(&of[0]))
    };
    let is_coordinate = |term: &Term| match term {
        Term::Apply(Function::NumberOf | Function::CellOf, of) => is_x(&of[0]),
        Term::Apply(Function::RowOf | Function::ColumnOf, of) => is_cell(&of[0]),
        _ => false,
    };
    let is_made_by = |term: &Term, functions: &[Function]| {
        matches!(term, Term::Apply(own, _) if functions.contains(own)) && !term.mentions_any(&[x])
    };
    let is_line_slot = |slot: &Term| is_made_by(slot, &[Function::Rc, Function::Rn, Function::Cn]);
    let narrows = |conjunct: &Prop| match conjunct {
        Prop::Atom(true, Atom::Equal(a, b)) => {
            is_coordinate(a) && !b.mentions_any(&[x]) || is_coordinate(b) && !a.mentions_any(&[x])
        }
        Prop::Atom(_, Atom::Member(term, _)) => is_coordinate(term),
        Prop::Atom(true, Atom::Related(Relation::InSlot, label, slot)) => {
            is_x(label) && is_line_slot(slot)
        }
        Prop::Atom(true, Atom::Related(Relation::InUnit, cell, unit)) => {
            is_cell(cell) && is_made_by(unit, &[Function::RowUnit, Function::ColumnUnit])
        }
        _ => false,
    };
    let needs_whole = &mut |atom: &Atom| match atom {
        Atom::Marked(..) | Atom::Equal(..) | Atom::Related(Relation::InUnit, ..) => false,
        Atom::Related(Relation::InSlot, _, slot) if is_line_slot(slot) => false,
        _ => atom.terms().any(is_x),
    };
    body.children().iter().any(narrows) && !body.any_atom(needs_whole)
}
