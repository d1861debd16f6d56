//! What the declaration of a kind says about how its puzzles are written.

use super::{Form, read_one};
use sudolog_language::board::{Geometry, Layout, Shape};
use sudolog_language::check::Checker;
use sudolog_language::logic::PuzzleKind;

pub fn form_of(kind: &PuzzleKind) -> Form {
    Form {
        is_map: !kind.has_grid && !kind.takes_clues,
        has_holes: !kind.has_grid && kind.takes_clues,
        takes_clues: kind.takes_clues,
        draws_blocks: kind.reads_blocks() && !kind.takes_clues,
        may_draw_blocks: kind.reads_blocks() && kind.takes_clues,
        has_bands: kind.blocks.is_some() && (!kind.reads_blocks() || kind.takes_clues),
        has_diagonals: kind.slots.iter().any(|slots| slots.name.text == "antidiagonal"),
        ..Form::default()
    }
}

/// The board of a kind's example, or else of a 9×9 grid.
pub fn example_layout(checker: &Checker, kind: &PuzzleKind, form: Form) -> Result<Layout, String> {
    let geometry = match &kind.example {
        Some(example) => {
            read_one(&example.text, Form { shape: None, alphabet: None, ..form })
                .map_err(|mistake| {
                    format!("in the example of `{}`: {}", kind.name.text, mistake.message)
                })?
                .geometry
        }
        None if kind.has_grid => Geometry::grid(form.shape.unwrap_or(Shape::CLASSIC)),
        None if form.has_holes => Geometry::with_holes(&[vec![true]]),
        None => Geometry {
            alphabet: Geometry::digits(1),
            names: vec!["v1".to_owned()],
            neighbours: vec![Vec::new()],
            ..Geometry::default()
        },
    };
    checker.lay_out(kind, geometry).map_err(|refusal| refusal.message)
}
