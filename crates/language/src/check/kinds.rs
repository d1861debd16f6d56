//! Checks the declaration of a kind of puzzle, line by line.

use super::Checker;
use super::arithmetic::coordinate_named;
use super::body::Body;
use super::kind_lines::size;
use super::names::{ModuleId, duplicate, unknown};
use crate::board::{Relation, Sort};
use crate::logic::*;
use crate::syntax::ast::{Axiom, Definition, Expr, ExprKind, Item, ItemKind, KindItem, Name};
use crate::syntax::{Code, Diagnostic, Span};
use std::sync::Arc;

/// A derived kind has a copy of its base's lines.
const MAX_INHERITED_LINES: usize = 1_000;

pub type Checked<T> = Result<T, Box<Diagnostic>>;

pub fn mistake<T>(code: Code, span: Span, message: &str, help: &str) -> Checked<T> {
    Err(Box::new(Diagnostic::new(code, span, message).help(help)))
}

impl Checker {
    pub(super) fn find_kind(&self, scope: &[ModuleId], name: &Name) -> Checked<KindId> {
        let Some(&kind) = self.layers(scope).find_map(|layer| layer.kinds.get(&name.text)) else {
            let known = self.layers(scope).flat_map(|layer| layer.kinds.keys().map(String::as_str));
            let known = known.chain(self.unreached.names(&["kind"]));
            return Err(Box::new(unknown("kind of puzzle", name, known)));
        };
        self.mention(name.span, self.program[kind].name.span, || super::Referent::Kind);
        Ok(kind)
    }

    /// A base must come earlier in the file, or from another.
    pub(super) fn declare_kind(&mut self, module: ModuleId, declared: &KindItem, item: &Item) {
        let (name, doc, span) = (declared.name.clone(), item.doc.clone(), item.span);
        let mut kind = match declared
            .base
            .as_ref()
            .map(|base| self.find_kind(&self.modules[module.0].scope, base))
        {
            Some(Ok(base)) if lines(&self.program[base]) > MAX_INHERITED_LINES => {
                let message =
                    format!("a kind cannot extend one of over {MAX_INHERITED_LINES} lines");
                let diagnostic = Diagnostic::new(Code::TooLarge, name.span, message);
                return self.diagnostics.push(diagnostic.help("join lines of the base by `or`"));
            }
            Some(Ok(base)) => {
                PuzzleKind { name, doc, span, numerals: Vec::new(), ..self.program[base].clone() }
            }
            Some(Err(diagnostic)) => return self.diagnostics.push(*diagnostic),
            None => PuzzleKind::new(name, doc, span),
        };
        let mistakes: Vec<_> = declared
            .axioms
            .iter()
            .filter_map(|axiom| self.add_line(&mut kind, axiom).err())
            .collect();
        let lacks = if mistakes.is_empty() { missing_slots(&kind).err() } else { None };
        self.diagnostics.extend(mistakes.into_iter().chain(lacks).map(|mistake| *mistake));
        let id = KindId(self.program.kinds.len());
        if let Some(first) = self.modules[module.0].kinds.insert(declared.name.text.clone(), id) {
            self.diagnostics.push(duplicate(&declared.name, self.program[first].name.span));
        }
        self.program.kinds.push(kind);
    }

    /// This must wait until the file's theories are declared.
    pub(super) fn give_kind_its_theory(&mut self, module: ModuleId, item: &Item) {
        let ItemKind::Kind(KindItem { name, base, axioms }) = &item.kind else { return };
        let scope = self.modules[module.0].scope.clone();
        let Some(&id) = self.modules[module.0].kinds.get(&name.text) else { return };
        let base = base.as_ref().and_then(|base| self.find_kind(&scope, base).ok());
        let mut theory =
            base.and_then(|base| self.program[base].theory).or(self.program[id].theory);
        for axiom in axioms {
            let Axiom::Using(name) = axiom else { continue };
            match self.find_listed(&scope, name) {
                Ok(listed) => theory = Some(listed),
                Err(mistake) => self.diagnostics.extend(mistake.map(|mistake| *mistake)),
            }
        }
        self.program.kinds[id.0].theory = theory;
    }

    fn add_line(&self, kind: &mut PuzzleKind, axiom: &Axiom) -> Checked<()> {
        match axiom {
            Axiom::Example(text) => kind.example = Some(text.clone()),
            Axiom::Using(_) => {}
            Axiom::Sorts { names, definition } => {
                self.add_sorts(kind, names, definition.as_ref())?
            }
            Axiom::Relation { name, cells, definition } => {
                let relation = self.relation(kind, name, cells, definition)?;
                kind.relations.push(Arc::new(relation));
                if let Definition::Computed(condition) = definition {
                    gather_numerals(condition, &mut kind.numerals);
                }
            }
            Axiom::Link { labels, condition } => {
                let mut body = Body::about_two(self, kind, Sort::Label, labels);
                let checked = Arc::new(body.whole_condition(condition)?);
                kind.links.push(Link { condition: checked, span: condition.span });
                gather_numerals(condition, &mut kind.numerals);
            }
            Axiom::Slots { name, keys, condition } => {
                let family = self.slot_family(kind, name, keys, condition.as_ref())?;
                kind.slots.push(family);
                if let Some(condition) = condition {
                    gather_numerals(condition, &mut kind.numerals);
                }
            }
        }
        Ok(())
    }

    fn add_sorts(
        &self,
        kind: &mut PuzzleKind,
        names: &[Name],
        definition: Option<&Definition>,
    ) -> Checked<()> {
        let words: Vec<&str> = names.iter().map(|name| &*name.text).collect();
        match (&words[..], definition) {
            (["Row", "Column"] | ["Column", "Row"], None) => kind.has_grid = true,
            (["Clue"], Some(Definition::Read)) => kind.takes_clues = true,
            (["Block"], Some(Definition::Read)) if kind.has_grid => {
                kind.blocks = Some(Blocks::Read)
            }
            (["Block"], Some(Definition::Computed(block))) if kind.has_grid => {
                let flat = PuzzleKind { blocks: None, ..kind.clone() };
                let block = Body::about_one(self, &flat, Sort::Cell).whole_number(block)?;
                kind.blocks = Some(Blocks::Computed(Arc::new(block)));
            }
            _ => {
                let help = "every kind has `Number` and `Cell`; it may add `sort Clue read`, or \
                            `sort Row, Column` and then `sort Block = …` or `sort Block read`";
                return mistake(
                    Code::BadKind,
                    names[0].span,
                    "a kind cannot declare this sort",
                    help,
                );
            }
        }
        Ok(())
    }

    fn relation(
        &self,
        kind: &PuzzleKind,
        name: &Name,
        cells: &[Name; 2],
        definition: &Definition,
    ) -> Checked<KindRelation> {
        let mut body = Body::about_two(self, kind, Sort::Cell, cells);
        let (formula, size) = match definition {
            Definition::Computed(expr) => (body.whole_condition(expr)?, size(kind, expr)),
            Definition::Read if kind.has_grid => {
                let message = "only a map's neighbours can be read as a relation";
                let help = "compute it: `relation near(a, b) = …`";
                return mistake(Code::BadKind, name.span, message, help);
            }
            Definition::Read => {
                let [a, b] = [VarId(0), VarId(1)].map(Term::Variable);
                (FormulaKind::Related(Relation::Neighbours, a, b).at(name.span), 0)
            }
        };
        let predicate = Predicate {
            name: name.clone(),
            variables: body.variables,
            body: formula,
            induction: None,
        };
        Ok(KindRelation { predicate, is_read: matches!(definition, Definition::Read), size })
    }

    fn slot_family(
        &self,
        kind: &PuzzleKind,
        name: &Name,
        keys: &[Expr],
        condition: Option<&Expr>,
    ) -> Checked<SlotFamily> {
        let mut body = Body::about_one(self, kind, Sort::Label);
        let keys = keys.iter().map(|key| body.whole_number(key)).collect::<Checked<_>>()?;
        let condition = match condition {
            Some(condition) => Some(Arc::new(body.whole_condition(condition)?)),
            None => None,
        };
        if let Some(first) = kind.slots.iter().find(|family| family.name.text == name.text) {
            return Err(Box::new(duplicate(name, first.name.span)));
        }
        Ok(SlotFamily { name: name.clone(), keys, condition })
    }
}

fn lines(kind: &PuzzleKind) -> usize {
    kind.relations.len() + kind.slots.len() + kind.links.len()
}

/// Gathers the places where a condition sets a coordinate equal to a numeral.
fn gather_numerals(condition: &Expr, numerals: &mut Vec<Numeral>) {
    match &condition.kind {
        ExprKind::Compare(Comparison::Equal | Comparison::NotEqual, a, b) => {
            if let (other, &ExprKind::Numeral(value)) | (&ExprKind::Numeral(value), other) =
                (&a.kind, &b.kind)
                && let ExprKind::Name(text) | ExprKind::Field(_, Name { text, .. }) = other
                && let Some(coordinate) = coordinate_named(text)
            {
                numerals.push(Numeral { coordinate, value, span: condition.span });
            }
        }
        ExprKind::Connective(_, _, parts) => {
            parts.iter().for_each(|part| gather_numerals(part, numerals))
        }
        ExprKind::Not(inner) => gather_numerals(inner, numerals),
        _ => {}
    }
}

/// Terms such as `rn(r, n)` must have a meaning wherever their sorts exist.
fn missing_slots(kind: &PuzzleKind) -> Checked<()> {
    let usual = [
        ("rc", "cell", true),
        ("rn", "row, number", kind.has_grid),
        ("cn", "column, number", kind.has_grid),
        ("bn", "block, number", kind.blocks.is_some()),
    ];
    for (name, keys, is_due) in usual {
        let is_there = kind.slots.iter().any(|family| family.name.text == name);
        if is_due && !is_there {
            let message = format!("this kind lacks its {name} slots");
            let help = format!("add `slot {name}({keys})`");
            return mistake(Code::BadKind, kind.name.span, &message, &help);
        } else if is_there && !is_due {
            let message = format!("this kind has {name} slots, but not their sorts");
            return mistake(
                Code::BadKind,
                kind.name.span,
                &message,
                "give those slots another name",
            );
        }
    }
    Ok(())
}
