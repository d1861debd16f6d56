//! Draws states and steps. Nothing here knows a technique: a step is drawn from the way its rule
//! prints, from its variables, and from the candidates that its condition reads.
//!
//! A `scene` gives candidates their roles, `draw` puts it on a `canvas` as SVG, and a `film` is
//! a series of those.

mod canvas;
mod colouring;
mod draw;
mod film;
mod graph;
mod links;
mod markup;
mod outline;
mod scene;
mod sentence;

pub use colouring::coloured_map;
pub use film::{Film, Recorder, STYLE};
pub use markup::escaped;
pub use scene::{Role, Scene};
