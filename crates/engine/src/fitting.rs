//! Remembers which candidates fit the clues.
//!
//! What fits a part depends only on the candidates of its cells. Most steps leave those alone, and
//! a net or a search meets the same ones again and again. So each large part has a table of its
//! results, in which a new one replaces any that has the same hash.

use smallvec::SmallVec;
use std::hash::BuildHasher;
use sudolog_language::board::{Board, Element, Label, Mark, Part, Scratch, State};

const TABLE_ROWS: usize = 1 << 11;
/// A diagram with fewer nodes is walked as fast as its table is read.
const MIN_NODES_FOR_TABLE: u32 = 16;
/// In place of the numbers of a cell that a clue does not have.
const OUTSIDE: u32 = u32::MAX;

/// For the states of one board.
#[derive(Default)]
pub struct Fitting {
    has_tables: bool,
    parts: Vec<Known>,
    /// By clue: the revision of a state and, by cell, the numbers that fit all its parts there.
    clues: Vec<(u64, Vec<u32>)>,
    scratch: Scratch,
}

/// Each list has the numbers of each cell of a part, as bits.
#[derive(Default)]
pub struct Known {
    pub candidates: SmallVec<[u32; 4]>,
    pub fitting: SmallVec<[u32; 4]>,
    /// Each row has those two lists.
    table: Vec<u32>,
}

impl Known {
    fn update(&mut self, Part { cells, diagram }: &Part, scratch: &mut Scratch, has_table: bool) {
        let Known { candidates, fitting, table } = self;
        fitting.resize(cells.len(), 0);
        if !has_table || diagram.root() < MIN_NODES_FOR_TABLE {
            diagram.supports(candidates, fitting, scratch);
            return;
        }
        let width = 2 * cells.len();
        table.resize(TABLE_ROWS * width, 0);
        let row = rustc_hash::FxBuildHasher.hash_one(&candidates[..]) as usize % TABLE_ROWS;
        let (key, result) = table[row * width..][..width].split_at_mut(cells.len());
        if *key != **candidates {
            key.copy_from_slice(candidates);
            diagram.supports(candidates, result, scratch);
        }
        fitting.copy_from_slice(result);
    }
}

impl Fitting {
    pub fn new(has_tables: bool) -> Fitting {
        Fitting { has_tables, ..Fitting::default() }
    }

    #[inline]
    pub fn of(&mut self, board: &Board, state: &State, part: usize) -> &Known {
        let parts = &board.layout.parts;
        if self.parts.is_empty() {
            self.parts.resize_with(parts.len(), Known::default);
        }
        let (part, known) = (&parts[part], &mut self.parts[part]);
        // The slots of the cells come first.
        let now = part.cells.iter().map(|&cell| state.mask(Mark::Candidate, cell) as u32);
        if !now.clone().eq(known.candidates.iter().copied()) {
            known.candidates.clear();
            known.candidates.extend(now);
            if known.candidates != known.fitting {
                known.update(part, &mut self.scratch, self.has_tables);
            }
        }
        known
    }

    #[inline]
    pub fn fits(&mut self, board: &Board, state: &State, label: Label, clue: Element) -> bool {
        if self.clues.get(clue as usize).is_none_or(|(revision, _)| *revision != state.revision()) {
            self.update_clue(board, state, clue as usize);
        }
        let side = board.layout.geometry.numbers();
        match self.clues[clue as usize].1[(label / side) as usize] {
            OUTSIDE => self.leaves_a_way(board, label, clue as usize),
            numbers => numbers >> (label % side) & 1 == 1,
        }
    }

    fn update_clue(&mut self, board: &Board, state: &State, clue: usize) {
        let layout = &board.layout;
        self.clues.resize(layout.clues.len(), (0, Vec::new()));
        let mut numbers = std::mem::take(&mut self.clues[clue].1);
        numbers.resize(layout.geometry.cells() as usize, OUTSIDE);
        layout.clues[clue].cells.iter().for_each(|&cell| numbers[cell as usize] = OUTSIDE >> 1);
        for part in layout.clues[clue].parts.clone() {
            let cells = layout.parts[part].cells.iter().zip(&self.of(board, state, part).fitting);
            cells.for_each(|(&cell, fitting)| numbers[cell as usize] &= fitting);
        }
        self.clues[clue] = (state.revision(), numbers);
    }

    /// For a label outside the clue, whose parts are up to date.
    fn leaves_a_way(&mut self, board: &Board, label: Label, clue: usize) -> bool {
        board.layout.clues[clue].parts.clone().all(|part| {
            let (Part { cells, diagram }, fitting) =
                (&board.layout.parts[part], &self.parts[part].fitting);
            let left =
                cells.iter().zip(fitting).map(|(&cell, &own)| board.unlinked(label, cell, own));
            let left: SmallVec<[u32; 16]> = left.collect();
            !left.contains(&0)
                && (left[..] == fitting[..] || diagram.allows(&left, &mut self.scratch))
        })
    }
}
