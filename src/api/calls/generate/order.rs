//! What can be asked of a puzzle's looks and of its rating.

use crate::{Error, Score};
use sudolog_engine::Engine;
use sudolog_language::board::Geometry;
use sudolog_language::logic::Grade;

/// A symmetry of the cells that have givens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// A half turn.
    Rotational,
    /// A flip about the diagonal from the top left.
    Diagonal,
    /// A flip from left to right.
    Mirror,
    /// A quarter turn.
    Quarter,
}

/// The sets of cells that a symmetry takes into each other.
pub(super) fn orbits(symmetry: Option<Symmetry>, geometry: &Geometry) -> Vec<Vec<u32>> {
    let side = geometry.numbers();
    let image = |cell: u32| {
        let (row, column, last) = (cell / side, cell % side, side - 1);
        let (row, column) = match symmetry {
            None => (row, column),
            Some(Symmetry::Rotational) => (last - row, last - column),
            Some(Symmetry::Diagonal) => (column, row),
            Some(Symmetry::Mirror) => (row, last - column),
            Some(Symmetry::Quarter) => (column, last - row),
        };
        row * side + column
    };
    let orbit = |first: u32| {
        let next = |&cell: &u32| Some(image(cell)).filter(|&next| next != first);
        Some(Vec::from_iter(std::iter::successors(Some(first), next)))
            .filter(|own| own.iter().all(|&cell| cell >= first))
    };
    (0..geometry.cells()).filter_map(orbit).collect()
}

/// Ratings from one to another, both included. It is parsed from `3..5`, `7.2..`, `..4` or `6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RatingRange {
    pub(super) low: Score,
    pub(super) high: Option<Score>,
    has_decimals: bool,
}

impl RatingRange {
    /// Fails if no puzzle can get such a rating from the engine.
    pub(super) fn check(self, engine: &Engine) -> Result<(), Error> {
        let Some(scale) = engine.selection.scale.and_then(|id| engine.program[id].scale.as_ref())
        else {
            let refusal =
                "levels are whole numbers; for Sudoku Explainer's rating, add --classify SE";
            return if self.has_decimals { Err(Error::new(refusal)) } else { Ok(()) };
        };
        let has_value = |grade: &Grade| {
            let bounds = grade.surcharge.iter().flat_map(|surcharge| &surcharge.bounds);
            let mut values =
                bounds.chain(&[u32::MAX]).map(|&measure| Score::of(grade.value(measure)));
            values.any(|value| self.low <= value && self.high.is_none_or(|high| value <= high))
        };
        if scale.grades.iter().any(has_value) {
            Ok(())
        } else {
            Err(Error::new("the scale has no value in the range of --rating"))
        }
    }
}

impl std::str::FromStr for RatingRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<RatingRange, Error> {
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        let has_decimals = low.contains('.') || high.contains('.');
        let bound =
            |own: &str| Some(own.trim()).filter(|own| !own.is_empty()).map(str::parse).transpose();
        match (bound(low), bound(high)) {
            (Ok(Some(low)), Ok(Some(high))) if low > high => {
                Err(Error::new("write the lower rating first"))
            }
            (Ok(low), Ok(high)) if low.or(high).is_some() => {
                Ok(RatingRange { low: low.unwrap_or_default(), high, has_decimals })
            }
            _ => Err(Error::new("expected ratings such as 3..5, 7.2.. or 6")),
        }
    }
}
