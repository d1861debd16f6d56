//! What the declaration of a kind says about how its puzzles are written.

use super::{Form, read_one};
use sudolog_language::board::{Geometry, Layout, Shape};
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::PuzzleKind;

pub fn form_of(kind: &PuzzleKind) -> Form {
    Form {
        is_map: !kind.has_grid,
        draws_blocks: kind.reads_blocks(),
        has_bands: kind.blocks.is_some() && !kind.reads_blocks(),
        has_diagonals: kind.slots.iter().any(|slots| slots.name.text == "antidiagonal"),
        ..Form::default()
    }
}

/// The board of a kind's example, or else of a 9×9 grid.
pub fn example_layout(kind: &PuzzleKind, form: Form) -> Result<Layout, String> {
    let geometry = match &kind.example {
        Some(example) => {
            read_one(&example.text, Form { shape: None, alphabet: None, ..form })
                .map_err(|mistake| {
                    format!("in the example of `{}`: {}", kind.name.text, mistake.message)
                })?
                .geometry
        }
        None if kind.has_grid => Geometry::grid(form.shape.unwrap_or(Shape::CLASSIC)),
        None => Geometry {
            alphabet: Geometry::digits(1),
            names: vec!["v1".to_owned()],
            neighbours: vec![Vec::new()],
            ..Geometry::default()
        },
    };
    lay_out(kind, geometry)
}
