//! Compiles formulas into tests, and blocks of variables into nested loops.

use super::cover::Conjunct;
use super::foresight::Foreseen;
use super::ops::*;
use super::prop::*;
use super::{Builder, Rewrite, Rewrites};

pub struct Compiler<'b> {
    pub build: Builder<'b>,
    pub rewrites: Rewrites,
    /// The variables that have values where the operation being compiled will run.
    pub bound: Vec<Var>,
    pub(super) memos: usize,
}

/// A block as the row that its variable must lie in, and its other conjuncts.
pub(super) struct ShortRow {
    pub row: Row,
    rest: Vec<Prop>,
}

/// Variables that conjuncts tie together, and those conjuncts.
struct Connected {
    vars: Vec<Var>,
    conjuncts: Vec<Conjunct>,
}

impl<'b> Compiler<'b> {
    pub fn new(build: Builder<'b>, rewrites: Rewrites) -> Self {
        // Only the plans that are tuned get those.
        let rewrites = rewrites.less(Rewrite::MaskMemos);
        Compiler { build, rewrites, bound: Vec::new(), memos: 0 }
    }

    pub fn frame(self) -> Frame {
        let has_clue_tables = self.rewrites.has(Rewrite::ClueTables);
        Frame {
            vars: self.build.vars,
            memos: self.memos,
            has_clue_tables,
            nested: self.build.nested,
        }
    }

    pub fn with_bound<T>(&mut self, var: Var, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.push(var);
        let compiled = compile(self);
        self.bound.pop();
        compiled
    }

    /// Leaves the variables bound, for what runs inside the loops.
    pub fn loops(&mut self, vars: &[Var], props: &[Prop]) -> Loops {
        self.loops_for(vars, props, None, [&[], &[]])
    }

    /// The same, with some variables first and some last. It may skip the bindings for which the
    /// `purpose` does not hold.
    pub fn loops_for(
        &mut self,
        vars: &[Var],
        props: &[Prop],
        purpose: Option<&Prop>,
        [leading, trailing]: [&[Var]; 2],
    ) -> Loops {
        let mut conjuncts = self.conjuncts(vars, props);
        let others: Vec<Var> = vars
            .iter()
            .copied()
            .filter(|var| !leading.contains(var) && !trailing.contains(var))
            .collect();
        let early: Vec<Conjunct> =
            conjuncts.iter().filter(|own| !own.mentions_any(trailing)).cloned().collect();
        let order = [leading, &self.order(&others, &early).vars, trailing].concat();
        let guard = self.tests(take_ready(&mut conjuncts, &order));
        let (mut domains, mut foreseen) = (Vec::new(), Foreseen::default());
        for (index, &var) in order.iter().enumerate() {
            let unbound = &order[index + 1..];
            let mut ready = take_ready(&mut conjuncts, unbound);
            if self.rewrites.has(Rewrite::Foresight) {
                let later =
                    conjuncts.iter().filter(|own| own.implied_by.is_none()).map(|own| &own.prop);
                // Trying sets within a test takes longer than seeing that there is no purpose.
                if unbound.is_empty() && ready.iter().any(|own| self.tries_sets(own)) {
                    let copy = purpose.and_then(|own| {
                        self.build.attempt(|build| build.substitute(own, &mut Vec::new()))
                    });
                    ready.splice(..0, copy);
                }
                ready.extend(self.foresee(var, unbound, later.chain(purpose), &mut foreseen));
            }
            domains.push(self.domain(var, ready));
            self.bound.push(var);
        }
        Loops::new(guard, domains)
    }

    fn tries_sets(&self, prop: &Prop) -> bool {
        let mut bound = Vec::new();
        prop.collect_bound_vars(&mut bound);
        bound.iter().any(|var| matches!(self.build.vars[var.0], Holds::Set(_, Some(_))))
    }

    /// Loops over no variable, for a test that is run on its own.
    pub fn condition(&mut self, props: Vec<Prop>) -> Loops {
        Loops::new(self.tests(props), Vec::new())
    }

    pub fn domain(&mut self, var: Var, conjuncts: Vec<Prop>) -> Domain {
        match self.build.vars[var.0] {
            Holds::Element(_) => Domain::Elements(var, self.set(var, &conjuncts)),
            Holds::Set(sort, size) => {
                Domain::Subsets(self.subsets(var, sort, size, conjuncts).into())
            }
            Holds::Step(trail) => Domain::Steps {
                var,
                trail,
                test: self.with_bound(var, |this| this.tests(conjuncts)),
            },
            Holds::Instance(lemmas) => Domain::Instances {
                var,
                lemmas,
                test: self.with_bound(var, |this| this.tests(conjuncts)),
            },
            Holds::Trail | Holds::Size | Holds::Table(_) => {
                unreachable!("no quantifier binds these")
            }
        }
    }

    /// All of them, the cheap ones first.
    pub fn tests(&mut self, mut props: Vec<Prop>) -> Test {
        props.retain(|prop| !prop.is_step_range());
        props.sort_by_key(Prop::has_quantifier);
        Test::all(props.iter().map(|prop| self.test(prop)).collect())
    }

    pub fn test(&mut self, prop: &Prop) -> Test {
        let (sign, test) = match prop {
            Prop::Atom(sign, Atom::Fact(facts, arguments)) => {
                return Test::Fact(Box::new(Lookup::new(facts, arguments, &self.build)))
                    .signed(*sign);
            }
            Prop::Chain(sign, block) if let Some(x) = self.sole_reader(block) => {
                let set = self.set(x, &[Prop::Chain(true, block.clone())]);
                return Test::Contains(set, x).signed(*sign);
            }
            Prop::Chain(sign, block) => (*sign, self.some_chain(block)),
            Prop::Let(register, parts) => (true, self.with_register(*register, parts)),
            Prop::Atom(sign, atom) => return Test::Atom(atom.clone()).signed(*sign),
            Prop::And(parts) => return self.tests(parts.clone()),
            Prop::Or(parts) => {
                let mut parts: Vec<&Prop> = parts.iter().collect();
                parts.sort_by_key(|part| part.has_quantifier());
                return Test::Any(parts.into_iter().map(|part| self.test(part)).collect());
            }
            Prop::Exists(sign, block)
                if let Some(ShortRow { row, rest }) = self.short_row(block) =>
            {
                let test = self.with_bound(row.var, |this| this.tests(rest));
                return Test::AnyInRow(row, Box::new(test)).signed(*sign);
            }
            Prop::Exists(sign, block) => {
                let conjuncts = self.conjuncts(&block.vars, &block.conjuncts);
                (*sign, self.exists(block.vars.clone(), conjuncts))
            }
            Prop::Count(sign, block, min, max) => {
                let conjuncts = self.conjuncts(&block.vars, &block.conjuncts);
                let order = self.order(&block.vars, &conjuncts).vars;
                (*sign, Test::Count(Box::new(self.counting(&order, conjuncts)), *min, *max))
            }
        };
        let is_one_read = matches!(&test, Test::Count(counting, ..) if matches!(**counting, Counting::InSlot(..)));
        match self.memo(prop, None).filter(|_| !is_one_read) {
            Some(memo) => Test::Memo(memo, Box::new(test)).signed(sign),
            None => test.signed(sign),
        }
    }

    /// For a block of one variable that must be related to a known term, if it pays to go through
    /// that row of the relation. It does if a typical row has less than half as many entries as a
    /// bitset of the variable's sort has words.
    pub(super) fn short_row(&self, Block { vars, conjuncts }: &Block) -> Option<ShortRow> {
        let [var] = vars[..] else { return None };
        if !self.rewrites.has(Rewrite::Sparse) {
            return None;
        }
        for (position, conjunct) in conjuncts.iter().enumerate() {
            let Prop::Atom(true, Atom::Related(relation, a, b)) = conjunct else { continue };
            let (is_left, board) = (*a == Term::Var(var), self.build.board);
            let (own, known, table) = if is_left {
                (a, b, board.lefts(*relation))
            } else {
                (b, a, board.rights(*relation))
            };
            let words = board.size(own.sort(&self.build.vars)) as usize / 64;
            let is_short = 2 * table.pairs() < words * table.keys() as usize;
            if is_short && *own == Term::Var(var) && !known.mentions_any(&[var]) {
                let row = Row { var, relation: *relation, known: known.clone(), is_left };
                let rest = [&conjuncts[..position], &conjuncts[position + 1..]].concat();
                return Some(ShortRow { row, rest });
            }
        }
        None
    }

    /// Variables that no conjunct ties together are tested apart, one group after another.
    pub(super) fn exists(&mut self, mut vars: Vec<Var>, mut conjuncts: Vec<Conjunct>) -> Test {
        let ready = take_ready(&mut conjuncts, &vars);
        let mut tests = if ready.is_empty() { Vec::new() } else { vec![self.tests(ready)] };
        while let Some(&seed) = vars.first() {
            let Connected { vars: group, conjuncts: mut own } =
                take_connected(seed, &mut vars, &mut conjuncts);
            let order = self.order(&group, &own).vars;
            let domain = self.domain(order[0], take_ready(&mut own, &order[1..]));
            tests.push(match domain {
                Domain::Elements(_, set) if order.len() == 1 => match Counting::of(set) {
                    Counting::Size(set) => Test::NonEmpty(set),
                    counting => Test::Count(Box::new(counting), 1, u32::MAX),
                },
                _ => Test::Exists(
                    Box::new(domain),
                    Box::new(
                        self.with_bound(order[0], |this| this.exists(order[1..].to_vec(), own)),
                    ),
                ),
            });
        }
        Test::all(tests)
    }

    pub(super) fn counting(&mut self, order: &[Var], mut conjuncts: Vec<Conjunct>) -> Counting {
        let Some((&var, rest)) = order.split_first() else {
            return Counting::OneIf(self.tests(take_ready(&mut conjuncts, &[])));
        };
        match self.domain(var, take_ready(&mut conjuncts, rest)) {
            Domain::Elements(_, set) if rest.is_empty() => Counting::of(set),
            domain => Counting::Sum(
                domain,
                Box::new(self.with_bound(var, |this| this.counting(rest, conjuncts))),
            ),
        }
    }
}

/// Removes the conjuncts that need none of the `unbound` variables.
pub fn take_ready(conjuncts: &mut Vec<Conjunct>, unbound: &[Var]) -> Vec<Prop> {
    let ready = conjuncts.extract_if(.., |conjunct| !conjunct.mentions_any(unbound));
    ready.filter(|conjunct| conjunct.is_useful(unbound)).map(|conjunct| conjunct.prop).collect()
}

/// Removes the variables that conjuncts tie to `seed`, and those conjuncts.
fn take_connected(seed: Var, vars: &mut Vec<Var>, conjuncts: &mut Vec<Conjunct>) -> Connected {
    vars.retain(|&var| var != seed);
    let (mut group, mut own) = (vec![seed], Vec::new());
    loop {
        let touching: Vec<Conjunct> =
            conjuncts.extract_if(.., |conjunct| conjunct.mentions_any(&group)).collect();
        if touching.is_empty() {
            return Connected { vars: group, conjuncts: own };
        }
        group.extend(
            vars.extract_if(.., |var| touching.iter().any(|conjunct| conjunct.free.contains(var))),
        );
        own.extend(touching);
    }
}
