//! A rule file as one uniform tree, so that a law is a pattern and a replacement.

use Kind::*;

/// What a node is. Each comment says what its word and its parts are.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A variable, a sort, a numeral or a keyword.
    Name,
    Field,
    Call,
    List,
    /// A row, column or block used as a unit. The word is the family of its slots, such as `rn`.
    Unit,
    Infix,
    Not,
    And,
    Or,
    /// The sort of the elements; the variable, its range and, for a set, its size.
    Binder,
    /// The quantifier; binders and a condition. The next seven start with such parts too.
    Quantified,
    Set,
    Size,
    Inductive,
    Witness,
    /// The word is all that comes before the fields.
    Clause,
    /// After the condition comes an action.
    Target,
    /// The word is all that comes before the variables. After the condition come calls of chains,
    /// targets and a witness.
    Rule,
    Action,
    /// The word is `partial ` or empty; a call, and perhaps the name after `as`.
    ChainCall,
    /// A field; its value.
    Start,
    /// Binders, starts and clauses.
    Chain,
    File,
}

#[derive(Clone, PartialEq)]
pub struct Tree {
    pub kind: Kind,
    pub word: String,
    pub parts: Vec<Tree>,
}

/// Makes a node, without the detours that substitution leaves and no author would write.
pub fn node(kind: Kind, word: &str, parts: impl IntoIterator<Item = Tree>) -> Tree {
    let mut flat = Vec::new();
    for part in parts {
        match part.kind {
            And | Or if part.kind == kind => flat.extend(part.parts),
            _ => flat.push(part),
        }
    }
    let shorter = match (kind, word, &flat[..]) {
        (And | Or, _, [only]) => Some(only),
        (Not, _, [inner]) if inner.kind == Not => Some(&inner.parts[0]),
        (Field, _, [owner]) => match (word, owner.view()) {
            ("number", (Call, "label", [part, _])) | ("cell", (Call, "label", [_, part])) => {
                Some(part)
            }
            ("row", (Call, "cell", [part, _])) | ("column", (Call, "cell", [_, part])) => {
                Some(part)
            }
            _ => None,
        },
        (Call, "label" | "cell", [a, b]) => match (a.view(), b.view()) {
            ((Field, "number", [x]), (Field, "cell", [y]))
            | ((Field, "row", [x]), (Field, "column", [y]))
                if x == y =>
            {
                Some(x)
            }
            _ => None,
        },
        _ => None,
    };
    shorter.cloned().unwrap_or(Tree { kind, word: word.to_owned(), parts: flat })
}

pub fn name(word: &str) -> Tree {
    node(Name, word, [])
}

pub fn infix(left: &Tree, operator: &str, right: &Tree) -> Tree {
    node(Infix, operator, [left.clone(), right.clone()])
}

pub fn not(inner: &Tree) -> Tree {
    node(Not, "", [inner.clone()])
}

pub fn and(parts: impl IntoIterator<Item = Tree>) -> Tree {
    node(And, "", parts)
}

pub fn or(parts: impl IntoIterator<Item = Tree>) -> Tree {
    node(Or, "", parts)
}

/// `variable: sort`
pub fn binder(variable: &Tree, sort: &str) -> Tree {
    node(Binder, sort, [variable.clone(), name(sort)])
}

pub fn quantified(quantifier: &str, binders: &[Tree], body: Tree) -> Tree {
    node(Quantified, quantifier, binders.iter().cloned().chain([body]))
}

impl Tree {
    pub fn view(&self) -> (Kind, &str, &[Tree]) {
        (self.kind, &self.word, &self.parts)
    }

    /// The binders, and the parts after them.
    pub fn split(&self) -> (&[Tree], &[Tree]) {
        self.parts.split_at(self.parts.iter().take_while(|part| part.kind == Binder).count())
    }

    pub fn field(&self, field: &str) -> Tree {
        node(Field, field, [self.clone()])
    }

    pub fn map(&self, change: impl FnMut(&Tree) -> Tree) -> Tree {
        node(self.kind, &self.word, self.parts.iter().map(change))
    }

    /// Replaces the outermost nodes for which `change` has a replacement.
    pub fn rewrite(&self, change: &mut impl FnMut(&Tree) -> Option<Tree>) -> Tree {
        change(self).unwrap_or_else(|| self.map(|part| part.rewrite(change)))
    }

    pub fn replace(&self, old: &Tree, new: &Tree) -> Tree {
        self.rewrite(&mut |tree| (tree == old).then(|| new.clone()))
    }

    pub fn any<'t>(&'t self, test: &mut impl FnMut(&'t Tree) -> bool) -> bool {
        test(self) || self.parts.iter().any(|part| part.any(test))
    }

    pub fn has(&self, part: &Tree) -> bool {
        self.any(&mut |tree| tree == part)
    }

    /// The negation, with `not` moved through the outermost connectives.
    pub fn opposite(&self) -> Tree {
        match self.view() {
            (And, _, parts) => or(parts.iter().map(Tree::opposite)),
            (Or, _, parts) => and(parts.iter().map(Tree::opposite)),
            (Infix, "->", [a, b]) => and([a.clone(), b.opposite()]),
            _ => not(self),
        }
    }

    /// If so it may be recursive, and must stay where more facts can only help.
    pub fn is_inductive(&self) -> bool {
        self.any(&mut |tree| tree.kind == Call && tree.word.starts_with("reworded-"))
    }

    /// What a binder of an element demands of this value.
    pub fn bound_on(&self, value: &Tree) -> Tree {
        let range = &self.parts[1];
        if *range == name(&self.word) { and([]) } else { infix(value, "in", range) }
    }
}
