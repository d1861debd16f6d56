//! Reads links and slots off the diagrams of clues, and names the clues.
//!
//! Two labels are linked if no combination has both. The places of a number make a slot if every
//! combination has it, and they are all linked to each other.

use crate::board::{Board, Element, Label, Part, Place, Relation, Scratch, ones};
use rustc_hash::FxHashSet;

/// A state has a word for each slot, with a bit to spare.
const MAX_SLOT: usize = 63;

type Slots = Vec<(Place, Vec<Label>)>;

pub struct Consequences<'c> {
    /// Without the clues.
    board: &'c Board,
    slots: Slots,
    /// The lower label first.
    links: FxHashSet<(Label, Label)>,
    tags: Vec<String>,
    scratch: Scratch,
}

impl<'c> Consequences<'c> {
    pub fn new(board: &'c Board) -> Self {
        let (slots, links, scratch) = Default::default();
        Consequences { board, slots, links, tags: board.layout.tags.clone(), scratch }
    }

    /// Returns the tag of the clue, which is called after its type and its first cell.
    pub fn add(&mut self, name: &str, first: Option<Element>, parts: &[Part]) -> u32 {
        let tag = self.new_tag(name, first);
        let possible: Vec<Vec<u32>> = parts.iter().map(|part| self.add_links(part)).collect();
        for (part, possible) in parts.iter().zip(possible) {
            let slots = self.slots_of(part, &possible);
            let is_whole = parts.len() == 1 || slots.is_empty();
            let tag = if is_whole { tag } else { self.new_tag(name, Some(part.cells[0])) };
            let placed = |(number, labels): (u32, _)| {
                (Place { number: 1 << number, tag, ..Place::default() }, labels)
            };
            self.slots.extend(slots.into_iter().map(placed));
        }
        tag
    }

    /// The slots, the links both ways round, and all tags.
    pub fn finish(self) -> (Slots, Vec<(Label, Label)>, Vec<String>) {
        (
            self.slots,
            self.links.into_iter().flat_map(|(x, y)| [(x, y), (y, x)]).collect(),
            self.tags,
        )
    }

    fn new_tag(&mut self, name: &str, cell: Option<Element>) -> u32 {
        let at = cell.map(|cell| format!("_{}", self.board.layout.geometry.cell_name(cell)));
        let wish = name.replace('-', "_") + &at.unwrap_or_default();
        let mut names =
            [wish.clone()].into_iter().chain((2..).map(|count| format!("{wish}_{count}")));
        self.tags.extend(names.find(|name| !self.tags.contains(name)));
        self.tags.len() as u32
    }

    fn are_linked(&self, x: Label, y: Label) -> bool {
        self.board.rights(Relation::Linked).contains(x, y)
            || self.links.contains(&(x.min(y), x.max(y)))
    }

    /// Returns the numbers that occur in some combination, by cell.
    fn add_links(&mut self, Part { cells, diagram }: &Part) -> Vec<u32> {
        let side = self.board.layout.geometry.numbers();
        let [mut possible, mut beside] = [(); 2].map(|()| vec![0; cells.len()]);
        diagram.supports(&vec![u32::MAX; cells.len()], &mut possible, &mut self.scratch);
        for position in 0..cells.len() - 1 {
            let mut supposed = possible.clone();
            for number in ones(possible[position].into()) {
                supposed[position] = 1 << number;
                diagram.supports(&supposed, &mut beside, &mut self.scratch);
                let x = cells[position] * side + number;
                for later in position + 1..cells.len() {
                    for y in ones((possible[later] & !beside[later]).into())
                        .map(|own| cells[later] * side + own)
                    {
                        if !self.are_linked(x, y) {
                            self.links.insert((x.min(y), x.max(y)));
                        }
                    }
                }
            }
        }
        possible
    }

    /// Those that say something new, each with its number.
    fn slots_of(
        &mut self,
        Part { cells, diagram }: &Part,
        possible: &[u32],
    ) -> Vec<(u32, Vec<Label>)> {
        let (board, side, mut slots) =
            (self.board, self.board.layout.geometry.numbers(), Vec::new());
        for number in 0..side {
            let places = cells.iter().zip(possible).filter(|(_, own)| *own >> number & 1 == 1);
            let mut labels: Vec<Label> = places.map(|(cell, _)| cell * side + number).collect();
            labels.sort_unstable();
            let without: Vec<u32> = possible.iter().map(|own| own & !(1 << number)).collect();
            if !(2..=MAX_SLOT).contains(&labels.len())
                || diagram.allows(&without, &mut self.scratch)
            {
                continue;
            }
            let is_inside =
                |label: &Label| label % side == number && cells.contains(&(label / side));
            let is_known = board
                .slots_of(labels[0])
                .iter()
                .any(|&own| board.members(own).iter().all(is_inside))
                || self.slots.iter().any(|(_, other)| *other == labels);
            if !is_known
                && (1..labels.len())
                    .all(|at| labels[..at].iter().all(|&own| self.are_linked(own, labels[at])))
            {
                slots.push((number, labels));
            }
        }
        slots
    }
}
