//! Warns of atoms that the families of their terms make false, such as a row that equals a column.
//! The sorts allow them, since a row and a column are both units.

use super::body::Body;
use crate::board::{Family, Function};
use crate::logic::{Collection, Formula, FormulaKind, Term};
use crate::syntax::{Code, Diagnostic};

/// The family of a unit or a slot, if the term shows it.
fn family_of(term: &Term) -> Option<Family> {
    let Term::Apply(function, _) = term else { return None };
    match *function {
        Function::RowUnit => Some(Family::Row),
        Function::ColumnUnit => Some(Family::Column),
        Function::BlockUnit => Some(Family::Block),
        Function::Rc => Some(Family::Rc),
        Function::Rn => Some(Family::Rn),
        Function::Cn => Some(Family::Cn),
        Function::Bn => Some(Family::Bn),
        _ => None,
    }
}

/// Two different families, if an atom asks one term to be of both.
fn clash(atom: &FormulaKind) -> Option<[Family; 2]> {
    let (term, others) = match atom {
        FormulaKind::Equal(a, b) => (a, vec![family_of(b)]),
        FormulaKind::Is(family, a) => (a, vec![Some(*family)]),
        FormulaKind::Member(a, Collection::List(terms)) => {
            (a, terms.iter().map(family_of).collect())
        }
        _ => return None,
    };
    let own = family_of(term)?;
    Some([own, others.into_iter().flatten().find(|&other| other != own)?])
}

fn in_words(family: Family) -> String {
    match family {
        Family::Row | Family::Column | Family::Block => {
            format!("a {}", family.name().to_lowercase())
        }
        Family::Rc | Family::Rn | Family::Extra => format!("an {} slot", family.name()),
        _ => format!("a {} slot", family.name()),
    }
}

impl Body<'_> {
    /// The formula is what one comparison or call has become.
    pub(super) fn warn_of_clashes(&mut self, formula: &Formula) {
        if let Some([a, b]) = clash(&formula.kind) {
            let message = format!("{} is never {}", in_words(a), in_words(b));
            let help = "compare like with like; to say that two units meet, ask for a cell in both";
            let warning = Diagnostic::new(Code::NeverHolds, formula.span, message);
            self.report.push(warning.label("so this compares in vain").help(help));
        }
        formula.children().into_iter().for_each(|child| self.warn_of_clashes(child));
    }
}
