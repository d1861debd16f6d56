//! Kinds of puzzle to run mutants on, with a few boards of each.

use super::mutator::Mutant;
use std::sync::Arc;
use sudolog_formats::input;
use sudolog_language::board::Layout;
use sudolog_language::kinds::lay_out;
use sudolog_language::logic::{KindId, NeedsFinder};

/// Each is Sudoku on the 4×4 board, and something else on a larger one.
pub const KINDS: &str = "
    kind far extends sudoku {
        link x, y where x.number = y.number and y.row = x.row + 1 and y.column = x.column + 4
    }
    kind wide extends sudoku { slot corner(number) where side > 4 and row = column }
    kind less extends latin { link x, y where x.cell = 1 and y.cell = 2 and x.number >= y.number }
";

/// For a grid, its side and then any drawing of its blocks. The smallest comes first.
const BOARDS: [(&str, &[&str]); 8] = [
    ("sudoku", &["4", "6", "9"]),
    ("latin", &["4", "5", "6"]),
    ("diagonal", &["4", "6"]),
    ("far", &["4", "6"]),
    ("wide", &["4", "6"]),
    ("less", &["4", "5"]),
    (
        "jigsaw",
        &[
            "4 AAABCABBCCDBCDDD",
            "6 AAABBBAAABBBCCCDDDCCCDDDEEEFFFEEEFFF",
            "5 AAABBAACBBDCCCBDDCEEDDEEE",
        ],
    ),
    (
        "map",
        &[
            "colours: 3\nA: B, C\nB: C, D\nC: D\nD: E\nE: F\nF: A",
            "aaaabbbb\nacccddbb\necffgdhh\neeiigjjh",
        ],
    ),
];

pub struct Boards {
    pub kind: KindId,
    /// At least two.
    pub layouts: Vec<Arc<Layout>>,
}

impl Boards {
    /// Sudoku for half of the seeds, and wherever the mutant does not fit the seed's kind.
    pub fn any(mutant: &Mutant, seed: u64) -> Boards {
        let (name, boards) =
            BOARDS[if seed.is_multiple_of(2) { 0 } else { 1 + seed as usize / 2 % 7 }];
        let boards = Boards::of(mutant, name, boards);
        let needs = NeedsFinder::new(&mutant.checker.program).of(mutant.selection.members[0].rule);
        if boards.layouts.iter().all(|layout| needs.lacking(layout).is_none()) {
            return boards;
        }
        let (name, boards) = BOARDS[if needs.own_slots { 2 } else { 0 }];
        Boards::of(mutant, name, boards)
    }

    fn of(mutant: &Mutant, name: &str, boards: &[&str]) -> Boards {
        let kinds = &mutant.checker.program.kinds;
        let id = kinds.iter().position(|kind| kind.name.text == name).unwrap();
        let layout = |board: &&str| {
            let (side, blocks) = board.split_once(' ').unwrap_or((board, ""));
            let text = match side.parse::<usize>() {
                Ok(side) => format!("{} {blocks}", ".".repeat(side * side)),
                Err(_) => board.to_string(),
            };
            let puzzle = input::read_one(&text, input::form_of(&kinds[id])).unwrap();
            Arc::new(lay_out(&kinds[id], puzzle.geometry).unwrap())
        };
        Boards { kind: KindId(id), layouts: boards.iter().map(layout).collect() }
    }
}
