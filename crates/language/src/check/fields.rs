//! Checks what follows a dot: a field of an element, of a step, or of a chain's steps.

use super::Referent;
use super::body::Body;
use super::terms::{Typed, apply};
use crate::board::{Function, RelationSyntax, Sort};
use crate::logic::*;
use crate::syntax::ast::{Expr, Name};
use crate::syntax::{Code, Diagnostic};

impl<'c> Body<'c> {
    pub fn field(&mut self, typed: Typed, owner: &Expr, field: &Name) -> Option<Typed> {
        let found = match &typed {
            Typed::Term(term, sort) => (self.cells_of_clue(term, *sort, field))
                .or_else(|| self.field_of_element(term.clone(), *sort, field)),
            _ if let ("first" | "last" | "length", Some((clue, sort, line))) =
                (&*field.text, self.parameter_of(&typed)) =>
            {
                self.field_of_element(
                    clue,
                    sort,
                    &Name { text: format!("{line}.{}", field.text), ..*field },
                )
            }
            Typed::Trail(trail, chain) => end_of_trail(*trail, *chain, field),
            Typed::Step(step, chain) => self.field_of_step(step.clone(), *chain, field),
            Typed::Set(..) | Typed::List(_) if self.sets_have_fields => {
                let (members, sort) = self.members_of(typed, owner)?;
                return self.field_of_set(members, sort, owner, field);
            }
            _ => None,
        };
        if found.is_some() {
            return found;
        }
        let (description, known) = (self.describe(&typed), self.field_names(&typed));
        if known.is_empty() && !matches!(typed, Typed::Step(..)) {
            return self.mismatch(owner.span, "a cell, a label or a step", &description);
        }
        let message = format!("{description} has no field `{}`", field.text);
        let diagnostic = Diagnostic::new(Code::UnknownName, field.span, message);
        self.fail(diagnostic.help(format!("it has `{}`", known.join("`, `"))))
    }

    /// `cells.row` is `{r: Row | exists a in cells { a.row = r }}`.
    fn field_of_set(
        &mut self,
        members: Collection,
        sort: Sort,
        owner: &Expr,
        field: &Name,
    ) -> Option<Typed> {
        let member = self.hidden_variable(field, Type::Element(sort));
        let Typed::Term(own, result) =
            self.field(Typed::Term(Term::Variable(member), sort), owner, field)?
        else {
            return None;
        };
        let image = self.hidden_variable(field, Type::Element(result));
        let each = |variable, within| vec![Binder { variable, range: Range::Elements(within) }];
        let is_image = Box::new(FormulaKind::Equal(own, Term::Variable(image)).at(field.span));
        let condition =
            FormulaKind::Quantified(Quantifier::Exists, each(member, members), is_image);
        let images =
            Comprehension::new(each(image, Collection::All(result)), condition.at(field.span));
        Some(Typed::Set(Collection::Such(images.into()), result))
    }

    fn field_names(&self, owner: &Typed) -> Vec<&'c str> {
        let (signature, program) = (self.signature, &self.checker.program);
        let of_sort = |sort: Sort| {
            let own =
                move |(function, _): &(Function, _)| signature[*function].arguments.first() == sort;
            let sets = signature.relations().filter_map(move |own| match &signature[own].syntax {
                RelationSyntax::InField(word) if own.right() == sort => Some(&*word.name),
                _ => None,
            });
            sets.chain(signature.fields().filter(own).map(|(_, word)| &*word.name))
        };
        match owner {
            Typed::Term(_, Sort::Label) => {
                of_sort(Sort::Label).chain(of_sort(Sort::Cell)).collect()
            }
            Typed::Term(_, sort) => of_sort(*sort).collect(),
            Typed::Trail(..) => vec!["first", "last"],
            Typed::Step(_, chain) => {
                program[*chain].fields.iter().map(|field| field.name.as_str()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A label also has the fields of its cell. `None` if there is no such field.
    pub fn field_of_element(&mut self, term: Term, sort: Sort, field: &Name) -> Option<Typed> {
        let signature = self.signature;
        let own = signature.fields().find(|(function, word)| {
            word.name == field.text && signature[*function].arguments.first() == sort
        });
        match own {
            Some((function, _)) => {
                self.note_blocks(signature[function].reads_blocks, field.span);
                Some(Typed::Term(apply(function, [term]), function.result()))
            }
            None if sort == Sort::Label => {
                self.field_of_element(apply(Function::CellOf, [term]), Sort::Cell, field)
            }
            None => None,
        }
    }

    fn field_of_step(&self, step: Step, chain: ChainId, field: &Name) -> Option<Typed> {
        let fields = &self.checker.program[chain].fields;
        let Some(index) = fields.iter().position(|other| other.name == field.text) else {
            let previous = Typed::Step(Step { back: step.back + 1, ..step }, chain);
            return if field.text == "previous" { Some(previous) } else { None };
        };
        let Variable { span, ty, .. } = fields[index];
        self.checker.mention(field.span, span, || Referent::Field(self.checker.type_in_words(ty)));
        match ty {
            Type::Set(sort) => Some(Typed::Set(Collection::Field(step, FieldId(index)), sort)),
            Type::Element(sort) => Some(Typed::Term(Term::Field(step, FieldId(index)), sort)),
            _ => None,
        }
    }
}

fn end_of_trail(trail: Trail, chain: ChainId, field: &Name) -> Option<Typed> {
    let at = match field.text.as_str() {
        "first" => StepAt::First,
        "last" => StepAt::Last,
        _ => return None,
    };
    Some(Typed::Step(Step { trail, at, back: 0 }, chain))
}
