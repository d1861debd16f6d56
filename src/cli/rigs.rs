//! The engines with which `rate` works, for each board that its puzzles turn out to have.

use super::arguments::{Classification, MAX_DEPTH, Rules};
use super::{Context, rules};
use crate::board::Terrain;
use crate::engine::{Engine, Fault, Setup, Workspace};
use crate::logic::Selection;
use crate::solve::{self, Options, Outcome};
use std::sync::{Arc, Mutex};

/// The highest known BxB is 14.
const MAX_BXB: u32 = 20;
/// Every map or jigsaw may have a board of its own, so only the latest are kept.
const KEPT: usize = 4;

pub struct Rig<'a> {
    /// For the whole theory.
    pub engine: Engine<'a>,
    /// For BxB: the theory up to each level.
    levels: Vec<Engine<'a>>,
    classification: Option<Classification>,
}

pub struct Rigs<'a> {
    pub context: &'a Context,
    pub selection: Selection,
    pub classification: Option<Classification>,
    pub options: &'a Rules,
    pub latest: Mutex<Vec<Arc<Rig<'a>>>>,
}

/// What one thread keeps from puzzle to puzzle.
pub type Bench<'a> = Option<(Arc<Rig<'a>>, Vec<Workspace>)>;

impl<'a> Rigs<'a> {
    /// Sets a bench up for a terrain; fails with the reason if the kind does not fit it.
    pub fn equip<'b>(
        &self,
        bench: &'b mut Bench<'a>,
        terrain: &Terrain,
    ) -> Result<(&'b Rig<'a>, &'b mut Vec<Workspace>), String> {
        let fits = |rig: &Arc<Rig>| rig.engine.board().layout.terrain == *terrain;
        let (rig, workspaces) = match bench.take().filter(|(rig, _)| fits(rig)) {
            Some(equipped) => bench.insert(equipped),
            None => {
                let mut latest =
                    self.latest.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
                let rig = match latest.iter().position(fits) {
                    Some(position) => latest.remove(position),
                    None => Arc::new(self.build(terrain)?),
                };
                latest.insert(0, rig.clone());
                latest.truncate(KEPT);
                bench.insert((rig, Vec::new()))
            }
        };
        Ok((rig, workspaces))
    }

    fn build(&self, terrain: &Terrain) -> Result<Rig<'a>, String> {
        let layout = self.context.layout_of(terrain)?;
        let engine = rules::engine_on(self.context, &layout, self.selection.clone(), self.options);
        let bounded = |level| {
            let mut selection = engine.selection.clone();
            selection.members.retain(|member| member.level <= level);
            rules::engine_on(self.context, &layout, selection, self.options)
        };
        let top = engine.selection.members.last().map_or(0, |member| member.level.min(MAX_BXB));
        let levels = (0..=top)
            .filter(|_| self.classification == Some(Classification::Bxb))
            .map(bounded)
            .collect();
        Ok(Rig { engine, levels, classification: self.classification })
    }
}

impl Rig<'_> {
    pub fn rate(
        &self,
        workspaces: &mut Vec<Workspace>,
        setup: &Setup,
        options: &Options,
    ) -> Result<Outcome, Fault> {
        let ladder: Vec<(&Engine, u32)> = match self.classification {
            Some(Classification::Depth) => {
                (0..=MAX_DEPTH).map(|depth| (&self.engine, depth)).collect()
            }
            _ => self.levels.iter().map(|engine| (engine, 1)).collect(),
        };
        workspaces.resize_with(ladder.len().max(1), Workspace::default);
        match ladder[..] {
            [] => solve::rate(&self.engine, &mut workspaces[0], setup, options),
            _ => solve::classify(&ladder, workspaces, setup, options),
        }
    }
}
