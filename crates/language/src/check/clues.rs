//! Checks the declaration of a type of clue, and gives it its rows in the signature.

use super::clue_meaning::{MeaningChecker, Ty};
use super::kinds::{Checked, mistake};
use super::names::{ModuleId, duplicate, unknown};
use super::{Checker, Part, Referent};
use crate::board::Arguments::{One, Two};
use crate::board::*;
use crate::clues::{Refusal, add_clues};
use crate::logic::Test;
use crate::logic::{ClueType, ClueTypeId, Drawing, Expression, PuzzleKind};
use crate::syntax::ast::{self, CountKind, Domain, ExprKind, Item, Name};
use crate::syntax::{self, Code};
use std::sync::Arc;

/// Each adds rows to the signature, whose handles are small.
const MAX_TYPES: usize = 500;
const MAX_PARAMETERS: usize = 12;

impl Checker {
    /// Lays out a puzzle's board, with the types of clue that the command line can see.
    pub fn lay_out(&self, kind: &PuzzleKind, geometry: Geometry) -> Result<Layout, Refusal> {
        assert!(!kind.takes_clues || self.has_reached(Part::Every("clue")));
        let layout = crate::kinds::lay_out(kind, geometry)?;
        add_clues(&self.program, &self.clue_types(&self.command_line_scope()), layout)
    }

    /// The same for the board of a test, with the types that its file can see.
    pub fn lay_out_test(&self, test: &Test, geometry: Geometry) -> Result<Layout, Refusal> {
        let kind = &self.program[test.kind.unwrap_or(self.sudoku())];
        add_clues(&self.program, &test.clue_types, crate::kinds::lay_out(kind, geometry)?)
    }

    /// If there is a type of clue of this name: whether it is the library's.
    pub fn declares_clue(&self, name: &str) -> Option<bool> {
        let checked = self.program.clue_types.iter().rfind(|own| own.name.text == name);
        let unreached = || self.unreached.names(&["clue"]).any(|own| own == name).then_some(true);
        checked.map(|own| self.is_library_file(own.span.file)).or_else(unreached)
    }

    /// The nearest first.
    pub(super) fn clue_types(&self, scope: &[ModuleId]) -> Vec<ClueTypeId> {
        self.layers(scope).flat_map(|layer| &layer.clue_types).copied().collect()
    }

    pub(super) fn find_clue_type(&self, scope: &[ModuleId], name: &Name) -> Option<ClueTypeId> {
        let id = self
            .clue_types(scope)
            .into_iter()
            .find(|&id| self.program[id].name.text == name.text)?;
        self.mention(name.span, self.program[id].name.span, || Referent::Clue);
        Some(id)
    }

    /// All but its meaning and its drawings, which may speak of types that are declared later.
    pub(super) fn declare_clue(
        &mut self,
        module: ModuleId,
        clue: &ast::Clue,
        item: &Item,
    ) -> Checked<ClueTypeId> {
        let (id, name) = (ClueTypeId(self.program.clue_types.len()), clue.name.clone());
        if let Some(first) = self.find_clue_type(&[module], &name) {
            return Err(Box::new(duplicate(&name, self.program[first].name.span)));
        }
        let parameters = parameters(&clue.parameters)?;
        if id.0 >= MAX_TYPES || parameters.len() > MAX_PARAMETERS {
            let message = format!(
                "there may be {MAX_TYPES} types of clue, each with {MAX_PARAMETERS} parameters"
            );
            return mistake(
                Code::TooLarge,
                name.span,
                &message,
                "let one type take a line or a list",
            );
        }
        let sort = add_rows(Arc::make_mut(&mut self.program.signature), id, &name, &parameters);
        let (doc, span, meaning) = (item.doc.clone(), item.span, Expression::TRUE);
        let (definitions, drawings) = Default::default();
        self.program.clue_types.push(ClueType {
            name,
            doc,
            span,
            sort,
            parameters,
            definitions,
            meaning,
            drawings,
        });
        self.modules[module.0].clue_types.push(id);
        Ok(id)
    }

    pub(super) fn define_clue(
        &mut self,
        scope: &[ModuleId],
        id: ClueTypeId,
        clue: &ast::Clue,
    ) -> Checked<()> {
        let mut checker = MeaningChecker::new(self, scope);
        for (name, datum) in &self.program[id].parameters {
            checker.declare(name, Ty::of(*datum))?;
        }
        let mut definitions = Vec::new();
        for ast::Assignment { name, value } in &clue.definitions {
            let (value, ty) = checker.infer(value)?;
            checker.declare(name, ty)?;
            definitions.push(value);
        }
        let meaning = checker.condition(&clue.meaning)?;
        let drawings =
            clue.drawings.iter().map(|own| drawing(&mut checker, &self.program[id], own));
        let drawings = drawings.collect::<Checked<_>>()?;
        let declared = &mut self.program.clue_types[id.0];
        (declared.definitions, declared.meaning, declared.drawings) =
            (definitions, meaning, drawings);
        Ok(())
    }
}

fn parameters(binders: &[ast::Binder]) -> Checked<Vec<(Name, Datum)>> {
    let mut parameters: Vec<(Name, Datum)> = Vec::new();
    for ast::Binder { names, domain } in binders {
        let words = match domain {
            Domain::Sort(sort) => ("", &*sort.text),
            Domain::Subsets(ast::Count { kind: CountKind::Name(word), .. }, of)
                if let ExprKind::Name(sort) = &of.kind =>
            {
                (&**word, &**sort)
            }
            _ => ("", ""),
        };
        let datum = match words {
            ("", "Cell") => Datum::Cell,
            ("line", "Cell") => Datum::Line,
            ("set", "Cell") => Datum::Cells,
            ("", "Integer") => Datum::Integer,
            ("list", "Integer") => Datum::Integers,
            _ => {
                let help = "a parameter is a `Cell`, a `line of Cell`, a `set of Cell`, an `Integer` or a `list of Integer`";
                return mistake(Code::BadClue, names[0].span, "a clue cannot hold this", help);
            }
        };
        for name in names {
            if datum == Datum::Integers && parameters.iter().any(|(_, own)| *own == datum) {
                let message = "a clue has at most one list of integers";
                return mistake(Code::BadClue, name.span, message, "declare two types of clue");
            }
            parameters.push((name.clone(), datum));
        }
    }
    Ok(parameters)
}

/// The sort of a type's clues, and a field for each parameter.
fn add_rows(
    signature: &mut Signature,
    id: ClueTypeId,
    name: &Name,
    parameters: &[(Name, Datum)],
) -> Sort {
    let word = |name: String| Word { name: name.into(), doc: "A part of a clue.".into() };
    let (requires, reads_blocks) = (Requires::CluesOf(id), true);
    let elements = Elements::CluesOf(id);
    let sort = signature.add_sort(SortRow {
        word: word(name.text.clone()),
        requires,
        reads_blocks,
        elements,
    });
    let mut functions = vec![(FunctionSyntax::Conversion, One(sort), Sort::Clue, Reading::Itself)];
    for (at, (Name { text, .. }, datum)) in parameters.iter().enumerate() {
        let field = |suffix: &str| FunctionSyntax::Field(word(format!("{text}{suffix}")));
        match datum {
            Datum::Cell => functions.push((field(""), One(sort), Sort::Cell, Reading::First(at))),
            Datum::Integer => {
                functions.push((field(""), One(sort), Sort::Integer, Reading::Integer(at)))
            }
            Datum::Line => functions.extend([
                (field(".first"), One(sort), Sort::Cell, Reading::First(at)),
                (field(".last"), One(sort), Sort::Cell, Reading::Last(at)),
                (field(".length"), One(sort), Sort::Integer, Reading::Length(at)),
                (
                    FunctionSyntax::Position(word(text.clone())),
                    Two(sort, Sort::Cell),
                    Sort::Integer,
                    Reading::Position(at),
                ),
            ]),
            Datum::Cells | Datum::Integers => {}
        }
        if matches!(datum, Datum::Line | Datum::Cells) {
            let (syntax, arguments) =
                (RelationSyntax::InField(word(text.clone())), Two(Sort::Cell, sort));
            signature.add_relation(RelationRow {
                syntax,
                arguments,
                requires,
                reads_blocks,
                pairs: Pairs::OfClue(id, at),
            });
        }
    }
    for (syntax, arguments, result, reading) in functions {
        let value = Values::OfClue(id, reading);
        signature.add_function(FunctionRow {
            syntax,
            arguments,
            result,
            requires,
            reads_blocks,
            value,
        });
    }
    sort
}

fn drawing(
    checker: &mut MeaningChecker,
    declared: &ClueType,
    drawing: &ast::Drawing,
) -> Checked<Drawing> {
    let one_of = |what: &str, name: &Name, known: &[&str]| {
        let found = known.iter().position(|own| *own == name.text);
        found.ok_or_else(|| {
            Box::new(unknown(what, name, []).help(format!("there are {}", known.join(", "))))
        })
    };
    let motif = Motif::ALL[one_of("shape", &drawing.shape, &Motif::ALL.map(|own| own.0))?].1;
    let colour =
        drawing.colour.as_ref().map(|name| one_of("colour", name, &Motif::COLOURS)).transpose()?;
    let cells = drawing.cells.iter().map(|own| checker.cells(own)).collect::<Checked<_>>()?;
    if let Some(Name { text, span }) = &drawing.text {
        let blanks = syntax::blanks(text).unwrap_or_else(|at| Vec::from_iter(Some(at..at + 1)));
        let is_filled = |blank: &str| {
            let mut integers = declared.parameters.iter().filter(|(_, datum)| !datum.is_of_cells());
            integers.any(|(name, _)| blank == format!("{{{}}}", name.text))
        };
        if let Some(blank) = blanks.into_iter().find(|blank| !is_filled(&text[blank.clone()])) {
            let message = "braces hold the name of one of the clue's integers";
            return mistake(
                Code::BadClue,
                span.part(blank),
                message,
                "write it like `with \"{total}\"`",
            );
        }
    }
    let text = drawing.text.as_ref().map_or(String::new(), |own| own.text.clone());
    Ok(Drawing { motif, cells, colour: colour.map(|at| Motif::COLOURS[at]), text })
}
