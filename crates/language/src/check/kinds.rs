//! Checks the declaration of a kind of puzzle, the only place where arithmetic is allowed.

use super::Checker;
use super::names::{ModuleId, duplicate, unknown};
use crate::logic::{
    Calculation, Coordinate, Definition, KindId, Link, Numeral, PuzzleKind, SlotFamily,
};
use crate::syntax::ast::{Arithmetic, Axiom, Item, KindItem, Name, Sum, SumKind};
use crate::syntax::{Code, Diagnostic, Span};
use std::sync::Arc;

const MAX_SIZE: usize = 500;
/// A derived kind has a copy of its base's lines.
const MAX_INHERITED_LINES: usize = 1_000;
const COORDINATES: [(&str, Coordinate); 5] = [
    ("number", Coordinate::Number),
    ("cell", Coordinate::Cell),
    ("row", Coordinate::Row),
    ("column", Coordinate::Column),
    ("block", Coordinate::Block),
];

type Checked<T> = Result<T, Box<Diagnostic>>;

fn mistake<T>(code: Code, span: Span, message: &str, help: &str) -> Checked<T> {
    Err(Box::new(Diagnostic::new(code, span, message).help(help)))
}

impl Checker {
    pub(super) fn find_kind(&self, scope: &[ModuleId], name: &Name) -> Checked<KindId> {
        let found = self.layers(scope).find_map(|layer| layer.kinds.get(&name.text));
        let known = self.layers(scope).flat_map(|layer| layer.kinds.keys().map(String::as_str));
        found.inspect(|&&kind| {
            self.mention(name.span, self.program[kind].name.span, || super::Referent::Kind)
        });
        found.copied().ok_or_else(|| Box::new(unknown("kind of puzzle", name, known)))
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
            None => {
                let (blocks, relations, slots, links, numerals, example) = Default::default();
                PuzzleKind {
                    name,
                    doc,
                    span,
                    has_grid: false,
                    blocks,
                    relations,
                    slots,
                    links,
                    numerals,
                    example,
                }
            }
        };
        let mistakes: Vec<_> =
            declared.axioms.iter().filter_map(|axiom| add(&mut kind, axiom).err()).collect();
        let lacks = if mistakes.is_empty() { missing_slots(&kind).err() } else { None };
        self.diagnostics.extend(mistakes.into_iter().chain(lacks).map(|mistake| *mistake));
        let id = KindId(self.program.kinds.len());
        if let Some(first) = self.modules[module.0].kinds.insert(declared.name.text.clone(), id) {
            self.diagnostics.push(duplicate(&declared.name, self.program[first].name.span));
        }
        self.program.kinds.push(kind);
    }
}

fn lines(kind: &PuzzleKind) -> usize {
    kind.relations.len() + kind.slots.len() + kind.links.len()
}

/// Gathers the places where a condition sets a coordinate equal to a numeral.
fn gather_numerals(sum: &Sum, numerals: &mut Vec<Numeral>) {
    match &sum.kind {
        SumKind::Binary(Arithmetic::Equal | Arithmetic::Unequal, a, b) => {
            if let (SumKind::Path(path), &SumKind::Numeral(value))
            | (&SumKind::Numeral(value), SumKind::Path(path)) = (&a.kind, &b.kind)
                && let Some(&(_, coordinate)) =
                    COORDINATES.iter().find(|(name, _)| *name == path[path.len() - 1].text)
            {
                numerals.push(Numeral { coordinate, value, span: sum.span });
            }
        }
        SumKind::Binary(_, a, b) => {
            [a, b].into_iter().for_each(|part| gather_numerals(part, numerals))
        }
        SumKind::Not(inner) => gather_numerals(inner, numerals),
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
    match usual.iter().find(|(name, _, is_due)| {
        *is_due != kind.slots.iter().any(|family| family.name.text == *name)
    }) {
        Some((name, keys, true)) => mistake(
            Code::BadKind,
            kind.name.span,
            &format!("this kind lacks its {name} slots"),
            &format!("add `slot {name}({keys})`"),
        ),
        Some((name, ..)) => mistake(
            Code::BadKind,
            kind.name.span,
            &format!("this kind has {name} slots, but not their sorts"),
            "give those slots another name",
        ),
        None => Ok(()),
    }
}

fn add(kind: &mut PuzzleKind, axiom: &Axiom) -> Checked<()> {
    let check = |sum: &Sum, labels: &[Name], has_numbers, is_truth| {
        Scope { kind, labels, has_numbers }.whole(sum, is_truth)
    };
    match axiom {
        Axiom::Example(text) => kind.example = Some(text.clone()),
        Axiom::Sorts(names, definition) => {
            match (&names.iter().map(|name| &*name.text).collect::<Vec<_>>()[..], definition) {
                (["Row", "Column"] | ["Column", "Row"], None) => kind.has_grid = true,
                (["Block"], Some(None)) if kind.has_grid => kind.blocks = Some(Definition::Read),
                (["Block"], Some(Some(sum))) if kind.has_grid => {
                    let flat = PuzzleKind { blocks: None, ..kind.clone() };
                    kind.blocks = Some(Definition::Computed(
                        Scope { kind: &flat, labels: &[], has_numbers: false }.whole(sum, false)?,
                    ));
                }
                _ => {
                    let help = "every kind has `Number` and `Cell`; it may add `sort Row, \
                                Column`, and then `sort Block = …` or `sort Block read`";
                    return mistake(
                        Code::BadKind,
                        names[0].span,
                        "a kind cannot declare this sort",
                        help,
                    );
                }
            }
        }
        Axiom::Relation(names, sum) => {
            if sum.is_none() && kind.has_grid {
                return mistake(
                    Code::BadKind,
                    names[0].span,
                    "only a map's neighbours can be read as a relation",
                    "compute it: `relation near(a, b) = …`",
                );
            }
            let definition =
                sum.as_ref().map(|sum| check(sum, &names[1..], false, true)).transpose()?;
            kind.relations.insert(
                0,
                (names[0].text.clone(), definition.map_or(Definition::Read, Definition::Computed)),
            );
        }
        Axiom::Link(names, sum) => {
            let condition = check(sum, names, true, true)?;
            kind.links.push(Link { condition, span: sum.span });
        }
        Axiom::Slots(name, keys, condition) => {
            let keys =
                keys.iter().map(|key| check(key, &[], true, false)).collect::<Checked<_>>()?;
            let condition =
                condition.as_ref().map(|sum| check(sum, &[], true, true)).transpose()?;
            if let Some(first) = kind.slots.iter().find(|family| family.name.text == name.text) {
                return Err(Box::new(duplicate(name, first.name.span)));
            }
            kind.slots.push(SlotFamily { name: name.clone(), keys, condition });
        }
    }
    if let Axiom::Link(_, sum) | Axiom::Relation(_, Some(sum)) | Axiom::Slots(_, _, Some(sum)) =
        axiom
    {
        gather_numerals(sum, &mut kind.numerals);
    }
    Ok(())
}

struct Scope<'a> {
    kind: &'a PuzzleKind,
    /// Two named labels, or one without a name.
    labels: &'a [Name],
    /// False where they stand for their cells.
    has_numbers: bool,
}

impl Scope<'_> {
    fn whole(&self, sum: &Sum, is_truth: bool) -> Checked<Arc<Calculation>> {
        let calculation = self.check(sum, is_truth, 0)?;
        match calculation.size(MAX_SIZE) > MAX_SIZE {
            true => mistake(
                Code::TooLarge,
                sum.span,
                "this is too long once its relations are written out",
                "make it simpler",
            ),
            false => Ok(calculation),
        }
    }

    fn check(&self, sum: &Sum, wants_truth: bool, depth: usize) -> Checked<Arc<Calculation>> {
        use Arithmetic::*;
        if depth > MAX_SIZE {
            return mistake(Code::TooLarge, sum.span, "this is too long", "make it simpler");
        }
        let inner = |sum, is_truth| self.check(sum, is_truth, depth + 1);
        let (calculation, is_truth) = match &sum.kind {
            SumKind::Numeral(value) => (Calculation::Literal(*value), false),
            SumKind::Path(path) => (self.coordinate(path, sum.span)?, false),
            SumKind::Not(sum) => (Calculation::Not(inner(sum, true)?), true),
            SumKind::Binary(operator, a, b) => {
                let joins = matches!(operator, And | Or);
                let is_truth = !matches!(operator, Plus | Minus | Times | Quotient | Remainder);
                (Calculation::Binary(*operator, inner(a, joins)?, inner(b, joins)?), is_truth)
            }
            SumKind::Call(name, arguments) => match (
                self.kind.relations.iter().find(|(own, _)| *own == name.text),
                &arguments[..],
            ) {
                (Some((_, definition)), [a, b]) => (
                    Calculation::Related(
                        definition.clone(),
                        [self.whole_label(a)?, self.whole_label(b)?],
                    ),
                    true,
                ),
                (Some(_), _) => {
                    return mistake(
                        Code::WrongArity,
                        sum.span,
                        "a relation takes two cells",
                        "write it like `near(x, y)`",
                    );
                }
                (None, [sum]) if name.text == "abs" => {
                    (Calculation::Abs(inner(sum, false)?), false)
                }
                (None, _) => {
                    return Err(Box::new(unknown(
                        "relation",
                        name,
                        self.kind.relations.iter().map(|(name, _)| &**name),
                    )));
                }
            },
        };
        match (wants_truth, is_truth) {
            (true, false) => mistake(
                Code::SortMismatch,
                sum.span,
                "expected a condition, but this is a number",
                "compare it with something",
            ),
            (false, true) => mistake(
                Code::SortMismatch,
                sum.span,
                "expected a number, but this is a condition",
                "a slot's condition goes after `where`",
            ),
            _ => Ok(Arc::new(calculation)),
        }
    }

    fn label(&self, name: &Name) -> Checked<usize> {
        let position = self.labels.iter().position(|label| label.text == name.text);
        position.ok_or_else(|| {
            Box::new(unknown("variable", name, []).help(
                "a `link` or a `relation` names two; elsewhere write plain `row`, `number` and so \
                 on",
            ))
        })
    }

    fn whole_label(&self, sum: &Sum) -> Checked<usize> {
        match &sum.kind {
            SumKind::Path(path) if path.len() == 1 || path[1].text == "cell" => {
                self.label(&path[0])
            }
            _ => mistake(
                Code::SortMismatch,
                sum.span,
                "a relation takes cells",
                "write it like `near(x, y)`",
            ),
        }
    }

    fn coordinate(&self, path: &[Name], span: Span) -> Checked<Calculation> {
        let field = &path[path.len() - 1];
        let (calculation, exists) =
            match (&*field.text, COORDINATES.iter().find(|(name, _)| *name == field.text)) {
                ("side", _) if path.len() == 1 => (Calculation::Side, true),
                ("height", _) if path.len() == 1 => (Calculation::BlockHeight, self.kind.has_grid),
                ("width", _) if path.len() == 1 => (Calculation::BlockWidth, self.kind.has_grid),
                (_, None) => {
                    return Err(Box::new(unknown(
                        "coordinate",
                        field,
                        COORDINATES
                            .map(|(name, _)| name)
                            .into_iter()
                            .chain(["side", "height", "width"]),
                    )));
                }
                (name, Some(_)) if path.len() == 1 && !self.labels.is_empty() => {
                    return mistake(
                        Code::UnknownName,
                        span,
                        &format!("whose `{name}`?"),
                        &format!("write `{}.{name}`", self.labels[0].text),
                    );
                }
                (_, Some(&(_, coordinate))) => {
                    let exists = match coordinate {
                        Coordinate::Number => self.has_numbers,
                        Coordinate::Cell => true,
                        Coordinate::Row | Coordinate::Column => self.kind.has_grid,
                        Coordinate::Block => self.kind.blocks.is_some(),
                    };
                    (
                        Calculation::Coordinate(
                            if path.len() == 1 { 0 } else { self.label(&path[0])? },
                            coordinate,
                        ),
                        exists,
                    )
                }
            };
        let help =
            "declare a sort before its first use; a block or a relation cannot depend on numbers";
        if exists {
            Ok(calculation)
        } else {
            mistake(Code::SortMismatch, span, &format!("there is no `{}` here", field.text), help)
        }
    }
}
