//! Tells whether two formulas are the same, apart from the names of their quantified variables and
//! the order within `and`, `or`, `=` and `linked`.

use crate::plan::prop::*;
use crate::plan::simplify::{Substitution, replaced_in_atom};
use rustc_hash::FxHashMap;
use sudolog_language::board::Relation;

/// Formulas that have the same form, from the same [`Forms`], mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Form(usize);

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Atom(bool, Atom),
    All(Vec<Form>),
    Any(Vec<Form>),
    /// Its sign, what its variables hold, its body, and the bounds on the number of solutions.
    Count(bool, Vec<Holds>, Form, u32, u32),
    Chain(bool, Vec<Var>, Form),
    Let(Holds, Form, Form),
}

#[derive(Default)]
pub struct Forms {
    known: FxHashMap<Node, Form>,
}

struct Reader<'r> {
    forms: &'r mut Forms,
    vars: &'r [Holds],
    renaming: Substitution,
    /// How many quantified variables are in scope.
    depth: usize,
}

impl Forms {
    /// Of the formula or, if `sign` is false, of its negation.
    pub fn of(&mut self, vars: &[Holds], prop: &Prop, sign: bool) -> Form {
        Reader { forms: self, vars, renaming: Vec::new(), depth: 0 }.form(prop, sign)
    }

    /// Of a conjunction, with each first variable of a pair replaced by the second.
    pub fn renamed(&mut self, vars: &[Holds], props: &[Prop], pairs: &[(Var, Var)]) -> Form {
        let renaming = pairs.iter().map(|&(old, new)| (Term::Var(old), Term::Var(new))).collect();
        Reader { forms: self, vars, renaming, depth: 0 }.joined(props, true, true)
    }

    fn number(&mut self, node: Node) -> Form {
        let next = Form(self.known.len());
        *self.known.entry(node).or_insert(next)
    }
}

impl Reader<'_> {
    fn form(&mut self, prop: &Prop, sign: bool) -> Form {
        let node = match prop {
            Prop::Atom(own, atom) => return self.atom(atom, *own == sign),
            Prop::And(parts) => return self.joined(parts, sign, sign),
            Prop::Or(parts) => return self.joined(parts, sign, !sign),
            Prop::Exists(own, block) => self.count(*own == sign, block, 1, u32::MAX),
            Prop::Count(own, block, min, max) => self.count(*own == sign, block, *min, *max),
            Prop::Chain(own, Block { vars, conjuncts }) => {
                Node::Chain(*own == sign, vars.clone(), self.joined(conjuncts, true, true))
            }
            Prop::Let(register, parts) => {
                let definition = self.form(&parts[0], true);
                let body = self.binding(&[*register], |this| this.form(&parts[1], sign));
                Node::Let(self.vars[register.0], definition, body)
            }
        };
        self.forms.number(node)
    }

    fn atom(&mut self, atom: &Atom, sign: bool) -> Form {
        let atom = replaced_in_atom(atom, &self.renaming);
        let converse = match &atom {
            Atom::Equal(a, b) => Some(Atom::Equal(b.clone(), a.clone())),
            Atom::Related(Relation::Linked, a, b) => {
                Some(Atom::Related(Relation::Linked, b.clone(), a.clone()))
            }
            _ => None,
        };
        let form = self.forms.number(Node::Atom(sign, atom));
        converse.map_or(form, |converse| form.min(self.forms.number(Node::Atom(sign, converse))))
    }

    fn joined(&mut self, parts: &[Prop], sign: bool, needs_all: bool) -> Form {
        let mut forms: Vec<Form> = parts.iter().map(|part| self.form(part, sign)).collect();
        forms.sort_unstable();
        forms.dedup();
        match forms[..] {
            [only] => only,
            _ => self.forms.number(if needs_all { Node::All(forms) } else { Node::Any(forms) }),
        }
    }

    fn count(&mut self, sign: bool, block: &Block, min: u32, max: u32) -> Node {
        let kinds = block.vars.iter().map(|var| self.vars[var.0]).collect();
        let body = self.binding(&block.vars, |this| this.joined(&block.conjuncts, true, true));
        Node::Count(sign, kinds, body, min, max)
    }

    /// Names quantified variables by their depth, with numbers that no register has.
    fn binding(&mut self, vars: &[Var], read: impl FnOnce(&mut Self) -> Form) -> Form {
        for &var in vars {
            self.renaming.push((Term::Var(var), Term::Var(Var(usize::MAX - self.depth))));
            self.depth += 1;
        }
        let form = read(self);
        self.depth -= vars.len();
        self.renaming.truncate(self.renaming.len() - vars.len());
        form
    }
}
