//! Which puzzles of a collection are rated, and on which scale.

use crate::Error;
use crate::solve::MAX_DEPTH;
use std::str::FromStr;
use sudolog_engine::Engine;
use sudolog_engine::solve::Rung;

/// The highest known BxB is 14.
const MAX_BXB: u32 = 20;

/// How to rate a collection.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Rate by trial and error instead.
    pub classify: Option<Classification>,
    /// Rate only a part of the entries.
    pub shard: Shard,
    /// Record [`Summary::profile`](super::Summary::profile).
    pub profile: bool,
}

/// A rating by trial and error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classification {
    /// The least depth of trial and error over the theory, by default `singles`.
    Depth,
    /// The least p for which trial and error over braids up to length p will do.
    Bxb,
}

impl Classification {
    pub(super) fn name(self) -> &'static str {
        match self {
            Classification::Depth => "te-depth",
            Classification::Bxb => "BxB",
        }
    }

    pub(super) fn usual_theory(self) -> &'static str {
        match self {
            Classification::Depth => "singles",
            Classification::Bxb => "B",
        }
    }

    /// The ways to solve, the easiest first. A puzzle's rating is the first that solves it.
    pub(super) fn ladder(self, engine: &Engine) -> impl Iterator<Item = Rung> + use<> {
        let top_level = engine.selection.members.last().map_or(0, |member| member.level);
        let top = match self {
            Classification::Depth => MAX_DEPTH,
            Classification::Bxb => top_level.min(MAX_BXB),
        };
        (0..=top).map(move |rating| match self {
            Classification::Depth => Rung { depth: rating, max_level: None },
            Classification::Bxb => Rung { depth: 1, max_level: Some(rating) },
        })
    }
}

/// Every Nth entry, starting with the Ith. It is parsed from `I/N`, and displays so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    first: u64,
    every: u64,
}

impl Shard {
    /// Whether it has an entry, counted from 0.
    pub(super) fn has(self, entry: u64) -> bool {
        entry % self.every + 1 == self.first
    }
}

impl Default for Shard {
    fn default() -> Shard {
        Shard { first: 1, every: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        if let Some((first, every)) = text.split_once('/')
            && let (Ok(first), Ok(every)) = (first.parse(), every.parse())
            && (1..=every).contains(&first)
        {
            return Ok(Shard { first, every });
        }
        Err(Error::new("expected I/N with I from 1 to N, as in 2/8"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.first, self.every)
    }
}
