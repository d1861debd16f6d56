//! Plans what has a search or a register of its own: facts, nested chains, and sizes of sets.
//!
//! # Chains as sets
//!
//! `partial whip[..k](x) as c and linked(t, c.last.r)` would list the chains from x again for each
//! t. Instead, the t that satisfy it are found as one set, the union over all chains from x. That
//! set has a memo, so the chains from each x are listed once in a state.

use super::ops::*;
use super::prop::*;
use super::{Builder, Compiler, Rewrite};

impl Lookup {
    pub fn new(facts: &Facts, arguments: &[Term], build: &Builder) -> Lookup {
        let context = if let Facts::Of { context, .. } = facts { *context } else { 0 };
        let (context, mut row) = (arguments[..context].to_vec(), arguments[context..].to_vec());
        let column = row.pop();
        let columns = column.as_ref().map_or(1, |last| build.board.size(last.sort(&build.vars)));
        let width = columns.div_ceil(64) as usize;
        Lookup { facts: facts.clone(), context, row: Key::of(row, build), column, width }
    }
}

/// The call of a [`Prop::Chain`], its arguments, and the other conjuncts.
fn parts(block: &Block) -> (&NestedCall, &[Term], &[Prop]) {
    match &block.conjuncts[..] {
        [Prop::Atom(true, Atom::Chain(call, arguments)), rest @ ..] => (call, arguments, rest),
        _ => unreachable!("the call comes first"),
    }
}

impl Compiler<'_> {
    pub(super) fn some_chain(&mut self, block: &Block) -> Test {
        let (call, arguments, rest) = parts(block);
        if rest.is_empty() {
            return Test::Chain(call.clone(), arguments.to_vec());
        }
        let test = self.with_bound(call.trail, |this| this.tests(rest.to_vec()));
        Test::Exists(Box::new(Domain::Chains(call.clone(), arguments.to_vec())), Box::new(test))
    }

    /// The one element, other than its arguments, on which it depends whether a chain will do.
    pub(super) fn sole_reader(&self, block: &Block) -> Option<Var> {
        let needed = [Rewrite::ChainSets, Rewrite::Bitsets, Rewrite::Memos];
        let (_, arguments, _) = parts(block);
        let whole = Prop::Chain(true, block.clone());
        let mut free = whole.free_vars();
        free.retain(|&var| arguments.iter().all(|term| !term.mentions_any(&[var])));
        match free[..] {
            [x] if matches!(self.build.vars[x.0], Holds::Element(_)) && !whole.searches_for(x) => {
                needed.into_iter().all(|rewrite| self.rewrites.has(rewrite)).then_some(x)
            }
            _ => None,
        }
    }

    /// The values of x with which some chain will do. Its arguments must not depend on x.
    pub(super) fn over_chains(&mut self, x: Var, block: &Block) -> SetOp {
        let (call, arguments, rest) = parts(block);
        let set = self.with_bound(call.trail, |this| this.set_op(x, rest));
        SetOp::Union(Box::new(Domain::Chains(call.clone(), arguments.to_vec())), Box::new(set))
    }

    pub(super) fn with_register(&mut self, register: Var, parts: &[Prop; 2]) -> Test {
        let [Prop::Count(_, block, ..), body] = parts else { unreachable!("see `Prop::with`") };
        let body = Box::new(self.test(body));
        if self.build.vars[register.0] != Holds::Size {
            return Test::WithSet(register, self.set(block.vars[0], &block.conjuncts), body);
        }
        let conjuncts = self.conjuncts(&block.vars, &block.conjuncts);
        let order = self.order(&block.vars, &conjuncts).vars;
        Test::WithSize(register, Box::new(self.counting(&order, conjuncts)), body)
    }
}
