//! Draws states, and the [scenes](crate::explain::Scene) of steps.
//!
//! `draw` puts a scene on a `canvas` as SVG, over the `clues`, with the `signs` for its roles. A `film` is a series of
//! those, each with a `caption`. `bars` charts the ratings of a collection, and `sheet` sets puzzles
//! for printing.

mod bars;
mod canvas;
mod caption;
mod clues;
mod colouring;
mod draw;
mod film;
mod graph;
mod markup;
mod outline;
mod sheet;
mod signs;

pub use bars::{Bar, bar_chart, bar_page};
pub use clues::clues_alone;
pub use colouring::coloured_map;
pub use film::{Film, Recorder, STYLE};
pub use markup::escaped;
pub use sheet::{Printed, sheet_page, sheet_picture};
