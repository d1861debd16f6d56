//! The engines for a collection: one for each board that its puzzles turn out to have.

use super::{Context, RuleOptions, rules};
use std::sync::{Arc, Mutex};
use sudolog_engine::solve::{self, Options, Outcome, Rung};
use sudolog_engine::{Engine, Fault, Setup, Workspace};
use sudolog_language::board::Geometry;
use sudolog_language::logic::Selection;

/// Of trial and error. No known 9×9 puzzle needs more than 3.
pub const MAX_DEPTH: u32 = 5;
/// The highest known BxB is 14.
const MAX_BXB: u32 = 20;
/// Every map or jigsaw may have a board of its own, so only the latest are kept.
const KEPT: usize = 4;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Classification {
    /// The least depth of trial and error over the theory, by default `singles`
    #[value(name = "te-depth")]
    Depth,
    /// The least p for which trial and error over braids up to length p will do
    #[value(name = "BxB")]
    Bxb,
}

pub struct Rig<'a> {
    pub engine: Engine<'a>,
    classification: Option<Classification>,
}

pub struct Rigs<'a> {
    pub context: &'a Context,
    pub selection: Selection,
    pub classification: Option<Classification>,
    pub options: &'a RuleOptions,
    pub latest: Mutex<Vec<Arc<Rig<'a>>>>,
}

/// What one thread keeps from puzzle to puzzle.
pub type Bench<'a> = Option<(Arc<Rig<'a>>, Workspace)>;

impl<'a> Rigs<'a> {
    /// Sets a bench up for a geometry; fails with the reason if the kind does not fit it.
    pub fn equip<'b>(
        &self,
        bench: &'b mut Bench<'a>,
        geometry: &Geometry,
    ) -> Result<(&'b Rig<'a>, &'b mut Workspace), String> {
        let fits = |rig: &Arc<Rig>| rig.engine.board().layout.geometry == *geometry;
        let (rig, workspace) = match bench.take().filter(|(rig, _)| fits(rig)) {
            Some(equipped) => bench.insert(equipped),
            None => {
                let mut latest =
                    self.latest.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
                let rig = match latest.iter().position(fits) {
                    Some(position) => latest.remove(position),
                    None => Arc::new(self.build(geometry)?),
                };
                latest.insert(0, rig.clone());
                latest.truncate(KEPT);
                bench.insert((rig, Workspace::default()))
            }
        };
        Ok((rig, workspace))
    }

    fn build(&self, geometry: &Geometry) -> Result<Rig<'a>, String> {
        let layout = self.context.layout_of(geometry)?;
        let engine = rules::engine_on(self.context, &layout, self.selection.clone(), self.options);
        Ok(Rig { engine, classification: self.classification })
    }
}

impl Rig<'_> {
    pub fn rate(
        &self,
        workspace: &mut Workspace,
        setup: &Setup,
        options: &Options,
    ) -> Result<Outcome, Fault> {
        let engine = &self.engine;
        match self.classification {
            None => solve::rate(engine, workspace, setup, options),
            Some(Classification::Depth) => {
                let ladder = (0..=MAX_DEPTH).map(|depth| Rung { depth, max_level: None });
                solve::classify(engine, ladder, workspace, setup, options)
            }
            Some(Classification::Bxb) => {
                let top = engine.selection.members.last().map_or(0, |member| member.level);
                let ladder =
                    (0..=top.min(MAX_BXB)).map(|level| Rung { depth: 1, max_level: Some(level) });
                solve::classify(engine, ladder, workspace, setup, options)
            }
        }
    }
}
