//! Finds the puzzles in a tree of nodes, whatever the shape that a program gave it.

use super::{Content, Node};
use crate::input::sizes::SIDES;
use crate::input::{Form, Record, line, plain, table};
use std::collections::BTreeSet;
use std::ops::Range;

/// Names for a puzzle besides those of a table's column.
const OTHER_NAMES: [&str; 3] = ["board", "mission", "data"];
const SOLUTION_NAMES: [&str; 3] = ["solution", "solved", "answer"];
/// If more than this stands around a puzzle in its entry, it is not taken for a label.
const MAX_LABEL_BYTES: usize = 4 << 10;
/// The cells of the smallest grid.
const MIN_CELLS: usize = 16;
/// Shorter text that cannot be read is no damaged puzzle, but a date or the like.
const MIN_DAMAGED_BYTES: usize = 40;

/// A puzzle, or what stands where one should.
pub struct Entry {
    /// In the document.
    pub place: Range<usize>,
    /// The largest node around it that holds no other entry.
    pub label: Range<usize>,
    pub record: Record,
}

impl Entry {
    pub fn new(place: Range<usize>, record: Record) -> Entry {
        Entry { label: place.clone(), place, record }
    }
}

struct Finder<'a> {
    document: &'a str,
    form: Form,
}

/// A member of a list or an object, and the entries in it.
struct Child<'a> {
    node: &'a Node,
    entries: Vec<Entry>,
}

pub(super) fn find(roots: &[Node], document: &str, form: Form) -> Vec<Entry> {
    let finder = Finder { document, form };
    let mut entries = Vec::new();
    for root in roots.iter().filter(|root| !root.is_solution()) {
        let found = finder.entries(root, true);
        if found.is_empty() && root.should_hold_puzzle() {
            let mut missing = finder.missing(root);
            // It may be a heading before the puzzles, like a line of words.
            if let (Err(mistake), None) = (&mut missing.record.puzzle, root.named_field()) {
                mistake.is_prose = true;
            }
            entries.push(missing);
        }
        entries.extend(found);
    }
    entries
}

pub(super) fn names_solution(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SOLUTION_NAMES.iter().any(|word| name.contains(word)) && !name.contains("unsolved")
}

impl Node {
    fn members(&self) -> &[Node] {
        match &self.content {
            Content::List(members) | Content::Object(members) => members,
            Content::Text(_) | Content::Literal(_) => &[],
        }
    }

    /// If its name is one that puzzles go by: the position in the list of those, the likeliest
    /// first.
    fn rank(&self) -> Option<usize> {
        table::NAMES
            .iter()
            .chain(&OTHER_NAMES)
            .position(|name| self.name.eq_ignore_ascii_case(name))
    }

    fn is_solution(&self) -> bool {
        names_solution(&self.name) && !self.has_unsolved_grid()
    }

    fn has_unsolved_grid(&self) -> bool {
        match &self.content {
            Content::Text(text) => {
                text.contains(['.', '0'])
                    && line::read(text).is_some_and(|read| read.puzzle.is_ok())
            }
            _ => self.members().iter().any(Node::has_unsolved_grid),
        }
    }

    /// Its name without a last number, which `game1` and `game2` share.
    fn stem(&self) -> &str {
        self.name.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    /// Whether it is a mistake if this top-level node holds no puzzle. It need not be, since the
    /// members of a broken or very large value come as top-level nodes too: a field such as
    /// `"author"`, or one cell of a grid.
    fn should_hold_puzzle(&self) -> bool {
        let is_number = matches!(&self.content, Content::Literal(text) if text != "null");
        self.named_field().is_some() || self.name.is_empty() && !is_number
    }

    /// The first plain value in it that is named as a puzzle.
    fn named_field(&self) -> Option<&Node> {
        match self.members() {
            [] => self.rank().map(|_| self),
            members => members.iter().find_map(Node::named_field),
        }
    }

    /// As a cell of a grid: a number, a symbol or a blank.
    fn cell(&self) -> Option<String> {
        match &self.content {
            Content::Literal(text) if ["null", "0", "-1"].contains(&&**text) => {
                Some(".".to_owned())
            }
            Content::Literal(text) => text.parse::<u8>().is_ok().then(|| text.clone()),
            Content::Text(text) if text.trim().is_empty() => Some(".".to_owned()),
            Content::Text(text) => (text.len() <= 2).then(|| text.clone()),
            Content::List(_) | Content::Object(_) => None,
        }
    }

    /// As a row of a grid of about so many rows: a list of cells, or one word.
    fn row(&self, side: usize) -> Option<String> {
        let is_near = |length: usize| length.abs_diff(side) <= 2;
        match &self.content {
            Content::Text(text) if is_near(text.len()) && !line::is_prose(text) => {
                Some(text.clone())
            }
            Content::List(cells) if is_near(cells.len()) => {
                Some(cells.iter().map(Node::cell).collect::<Option<Vec<_>>>()?.join(" "))
            }
            _ => None,
        }
    }
}

/// A list of rows or of cells, as the lines of a grid.
fn grid_text(items: &[Node]) -> Option<String> {
    let count = items.len();
    if SIDES.contains(&(count as u32))
        && let Some(rows) = items.iter().map(|item| item.row(count)).collect::<Option<Vec<_>>>()
    {
        return Some(rows.join("\n"));
    } else if count < MIN_CELLS {
        return None;
    }
    let cells = items.iter().map(Node::cell).collect::<Option<Vec<_>>>()?;
    let side = (count as f64).sqrt().round() as usize;
    Some(cells.chunks(side).map(|row| row.join(" ")).collect::<Vec<_>>().join("\n"))
}

impl Finder<'_> {
    /// `is_expected` says that a list of numbers there is a grid even if it cannot be read.
    fn entries(&self, node: &Node, is_expected: bool) -> Vec<Entry> {
        let mut entries = match &node.content {
            Content::Text(text) if text.len() >= MIN_CELLS => self.in_text(node, text),
            Content::Literal(text) if text.len() >= MIN_DAMAGED_BYTES => self.in_text(node, text),
            // The puzzle may be the key to its rating.
            Content::Text(_) | Content::Literal(_) if line::read(&node.name).is_some() => {
                vec![self.entry(node, &node.name)]
            }
            Content::Text(_) | Content::Literal(_) => Vec::new(),
            Content::List(items) => match grid_text(items) {
                Some(grid) => {
                    let mut entry = self.entry(node, &grid);
                    let is_meant = entry.record.puzzle.is_ok() || is_expected;
                    let is_ragged =
                        items.iter().any(|row| row.members().len() != items[0].members().len());
                    if let (Err(mistake), true) = (&mut entry.record.puzzle, is_ragged) {
                        mistake.message = "the rows of this grid differ in length".to_owned();
                    }
                    if is_meant { vec![entry] } else { Vec::new() }
                }
                None => self.among(items, is_expected),
            },
            Content::Object(members) => {
                // In XML, an element's rows follow its attributes.
                let rows =
                    members.chunk_by(|a, b| a.name == b.name).next_back().unwrap_or_default();
                match grid_text(rows).map(|grid| self.entry(node, &grid)) {
                    Some(entry) if entry.record.puzzle.is_ok() => vec![entry],
                    _ => self.among(members, false),
                }
            }
        };
        if let [only] = &mut entries[..]
            && !node.members().is_empty()
            && node.place.len() <= only.place.len() + MAX_LABEL_BYTES
        {
            only.label = node.place.clone();
        }
        entries
    }

    fn in_text(&self, node: &Node, text: &str) -> Vec<Entry> {
        let entry = self.entry(node, text);
        if entry.record.puzzle.is_ok() {
            return vec![entry];
        } else if text.len() < MIN_DAMAGED_BYTES || line::is_prose(text) {
            return Vec::new();
        }
        match plain::read_text(text, self.form) {
            several if several.len() > 1 => {
                several.into_iter().map(|record| Entry::new(node.place.clone(), record)).collect()
            }
            _ => vec![entry],
        }
    }

    /// Reads the text of a node as one puzzle.
    fn entry(&self, node: &Node, text: &str) -> Entry {
        let mut record = Record::new(1, text, plain::in_field(text, self.form));
        let written = &self.document[node.place.clone()];
        // Most often the node is just the puzzle in quotes, which needs no search.
        let offset = match written.get(1..) {
            Some(quoted) if quoted.starts_with(&record.text) && written.starts_with('"') => Some(1),
            _ => written.find(&record.text),
        };
        let place = match offset {
            Some(at) if !record.text.is_empty() => {
                node.place.start + at..node.place.start + at + record.text.len()
            }
            _ => node.place.clone(),
        };
        if record.puzzle.is_err() && text.contains('\n') {
            record.text = "(grid)".to_owned();
        }
        Entry::new(place, record)
    }

    /// Says why a node that should hold a puzzle does not.
    fn missing(&self, node: &Node) -> Entry {
        match &node.named_field().unwrap_or(node) {
            field @ Node { content: Content::Text(text), .. } => self.entry(field, text),
            _ => {
                let mut record = Record::refused(1, "there is no puzzle in this entry");
                record.text = "(no puzzle)".to_owned();
                Entry::new(node.place.start..node.place.start, record)
            }
        }
    }

    fn among(&self, nodes: &[Node], is_expected: bool) -> Vec<Entry> {
        let member = |node| Child {
            node,
            entries: self.entries(node, is_expected || Node::rank(node).is_some()),
        };
        let (mut full, empty): (Vec<Child>, Vec<Child>) = nodes
            .iter()
            .filter(|node| !node.is_solution())
            .map(member)
            .partition(|member| !member.entries.is_empty());
        keep_the_puzzle(&mut full);
        // If `game1` holds a puzzle, then `game2` should too, and is reported if it does not. But
        // in a list such as `[7, "…", "easy"]`, the other items are the label of the one puzzle.
        let single = full.iter().filter(|member| member.entries.len() == 1);
        let stems: BTreeSet<&str> = single.map(|member| member.node.stem()).collect();
        let is_label = |node: &Node| {
            full.len() == 1 && node.name.is_empty() && full[0].node.members().is_empty()
        };
        let missing: Vec<Entry> = empty
            .iter()
            .filter(|member| !is_label(member.node) && stems.contains(member.node.stem()))
            .map(|member| self.missing(member.node))
            .collect();
        full.into_iter().flat_map(|member| member.entries).chain(missing).collect()
    }
}

/// Where members are parts of one entry, such as a puzzle and its solution, keeps just the puzzle.
fn keep_the_puzzle(members: &mut Vec<Child>) {
    if members.len() < 2 || members.iter().any(|member| member.entries.len() > 1) {
        return;
    }
    let text = |index: usize| &members[index].entries[0].record.text;
    let best = members.iter().filter_map(|member| member.node.rank()).min();
    let named: Vec<usize> = (0..members.len())
        .filter(|&index| best.is_some() && members[index].node.rank() == best)
        .collect();
    let kept = match named[..] {
        [only] => only,
        _ if members.len() == 2 && line::solves(text(1), text(0)) => 0,
        _ if members.len() == 2 && line::solves(text(0), text(1)) => 1,
        _ => return,
    };
    let is_other = |&index: &usize| line::is_another_puzzle(text(index), text(kept));
    let others: Vec<String> =
        (0..members.len()).filter(is_other).map(|index| members[index].node.name.clone()).collect();
    let mut kept = members.swap_remove(kept);
    for name in others {
        let remark =
            format!("`{}` is read, and the grid in `{name}` is passed over", kept.node.name);
        kept.entries[0].record.remark(remark);
    }
    *members = vec![kept];
}
