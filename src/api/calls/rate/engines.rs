//! The engines for a collection: one for each board that its puzzles turn out to have.

use crate::Rules;
use crate::api::load::engines;
use std::sync::{Arc, Mutex};
use sudolog_engine::{Engine, Workspace};
use sudolog_language::board::Geometry;
use sudolog_language::logic::Selection;

/// Every map or jigsaw may have a board of its own, so only the latest are kept.
const KEPT: usize = 4;

pub struct Engines<'r> {
    rules: &'r Rules,
    selection: Selection,
    latest: Mutex<Vec<Arc<Engine<'r>>>>,
}

/// What one thread holds from puzzle to puzzle, for as long as their board stays the same.
pub struct Held<'r> {
    engine: Arc<Engine<'r>>,
    workspace: Workspace,
}

impl<'r> Engines<'r> {
    pub fn new(rules: &'r Rules, selection: Selection) -> Self {
        Engines { rules, selection, latest: Mutex::default() }
    }

    /// Fails with the reason if the kind does not fit the geometry.
    pub fn for_board<'h>(
        &self,
        geometry: &Geometry,
        held: &'h mut Option<Held<'r>>,
    ) -> Result<(&'h Engine<'r>, &'h mut Workspace), String> {
        let Held { engine, workspace } = match held.take() {
            Some(same) if fits(&same.engine, geometry) => held.insert(same),
            _ => held
                .insert(Held { engine: self.shared(geometry)?, workspace: Workspace::default() }),
        };
        Ok((engine, workspace))
    }

    fn shared(&self, geometry: &Geometry) -> Result<Arc<Engine<'r>>, String> {
        let mut latest = self.latest.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let engine = match latest.iter().position(|engine| fits(engine, geometry)) {
            Some(position) => latest.remove(position),
            None => {
                let (rules, layout) =
                    (self.rules, self.rules.layout_of(geometry).map_err(|own| own.message)?);
                engines::build(rules.checker(), &layout, self.selection.clone(), &rules.settings)
                    .into()
            }
        };
        latest.insert(0, engine.clone());
        latest.truncate(KEPT);
        Ok(engine)
    }
}

fn fits(engine: &Engine, geometry: &Geometry) -> bool {
    engine.board().layout.geometry == *geometry
}
