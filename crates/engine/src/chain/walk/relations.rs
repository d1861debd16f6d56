//! Turns formulas about a label into tables of relations, and answers questions about those tables.
//!
//! Take `linked(x, z) or exists s in earlier { linked(x, s.r) }`. Its two *pieces* are first
//! classified by what they relate x to: the target, and any earlier `r`. Each then becomes a
//! formula over two variables, a *key* and a *member*, here `linked(member, key)` both times. That
//! is evaluated for every key on the blank board, which gives a table. Equal tables get one number,
//! so the result is `RelatedLabels { target: 1, previous: 0, earlier: 1 }`, however the two pieces
//! were worded.

use super::RelatedLabels;
use crate::exec::{Machine, Memory, World};
use crate::packed::RelationId;
use crate::plan::*;
use sudolog_language::board::{BitSet, Relation, Sort, State, Table};
use sudolog_language::logic::Fuel;

/// Tabulating a relation may take this many loop turns per label, and list this many pairs.
const TURNS_PER_LABEL: u64 = 20_000;
const MAX_PAIRS: usize = 1 << 23;

/// The pieces of a formula, each over a key and the member, by what the key stands for.
#[derive(Default)]
pub struct Pieces {
    target: Vec<Prop>,
    previous: Vec<Prop>,
    /// Any earlier `r`.
    earlier: Vec<Prop>,
    /// The `r` of one particular step or of the start, such as `previous.previous.r`.
    singled_out: Vec<Prop>,
}

/// The relations of one walk.
pub struct Relations<'b> {
    /// By [`RelationId`], and no two alike. The first is empty.
    pub tables: Vec<Table>,
    /// The formulas that have been tabulated.
    known: Vec<(Prop, RelationId)>,
    build: Builder<'b>,
    rewrites: Rewrites,
    target: Var,
    right: Field,
    member: Var,
    /// The key that stands for the target, and the one for an `r`. They differ only if `r` is a
    /// group.
    target_key: Var,
    right_key: Var,
}

/// The position of an item in a list, to which it is added if it is new.
pub fn position_or_push<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl<'b> Relations<'b> {
    pub fn new(compiler: &Compiler<'b>, target: Var, right: Field) -> Self {
        let mut build = compiler.build.clone();
        let member = build.fresh(Holds::Element(Sort::Label));
        let target_key = build.fresh(Holds::Element(Sort::Label));
        let right_key = if right.sort == Sort::Label {
            target_key
        } else {
            build.fresh(Holds::Element(right.sort))
        };
        let no_rows = (0..build.board.size(right.sort)).map(|_| []);
        Relations {
            tables: vec![Table::new(build.board.size(Sort::Label), no_rows)],
            known: vec![(Prop::FALSE, 0)],
            build,
            rewrites: compiler.rewrites,
            target,
            right,
            member,
            target_key,
            right_key,
        }
    }

    /// The labels x that satisfy one of the pieces. `None` if they are not of that form, or too
    /// many.
    pub fn tabulate(&mut self, pieces: Vec<Prop>, x: Var) -> Option<RelatedLabels> {
        let pieces = self.classify(pieces, x)?;
        self.exactly(&pieces)
    }

    /// Whether a piece can be tabulated, and relates at most half of all pairs of labels.
    pub fn is_sparse(&mut self, piece: Prop, x: Var) -> bool {
        let (tables, known) = (self.tables.len(), self.known.len());
        let most = (self.build.board.size(Sort::Label) as usize).saturating_pow(2) / 2;
        let is_sparse = self.tabulate(vec![piece], x).is_some_and(|labels| {
            labels.relations().iter().all(|&id| self.tables[id].pairs() <= most)
        });
        // Every table must be packed for each state, so those made only for this test are dropped.
        self.tables.truncate(tables);
        self.known.truncate(known);
        is_sparse
    }

    /// `None` if a piece reads the state, or relates x to anything but the target or one `r`.
    pub fn classify(&mut self, pieces: Vec<Prop>, x: Var) -> Option<Pieces> {
        let mut classified = Pieces::default();
        for piece in Prop::or(pieces).into_disjuncts() {
            let (step, body) = match piece {
                Prop::Exists(true, Block { vars, mut conjuncts })
                    if matches!(self.build.vars[vars[0].0], Holds::Step(_)) && vars.len() == 1 =>
                {
                    conjuncts.retain(|conjunct| !conjunct.is_step_range());
                    (Some(vars[0]), Prop::and(conjuncts))
                }
                piece => (None, piece),
            };
            let mut leaves = Vec::new();
            let reads_more = body.any_atom(&mut |atom| {
                atom.terms().for_each(|term| term.collect_leaves(&mut leaves));
                !matches!(atom, Atom::Equal(..) | Atom::Related(..) | Atom::Is(..))
            });
            if reads_more {
                return None;
            }
            // Keep what x is related to.
            let free = body.free_vars();
            leaves
                .retain(|leaf| !matches!(leaf, Term::Var(var) if *var == x || !free.contains(var)));
            let (list, key) = match (&leaves[..], step) {
                ([], None) => (&mut classified.target, self.target_key),
                ([Term::Var(var)], None) if *var == self.target => {
                    (&mut classified.target, self.target_key)
                }
                ([Term::Field(owner, field)], _) if *field == self.right => {
                    let list = match (owner.at, owner.back, step) {
                        (At::Last, 0, None) => &mut classified.previous,
                        (At::Var(at), 0, Some(step)) if at == step => &mut classified.earlier,
                        _ => &mut classified.singled_out,
                    };
                    (list, self.right_key)
                }
                _ => return None,
            };
            let mut substitution = vec![(Term::Var(x), Term::Var(self.member))];
            substitution.extend(leaves.pop().map(|leaf| (leaf, Term::Var(key))));
            list.push(self.build.substitute(&body, &mut substitution).ok()?);
        }
        Some(classified)
    }

    /// The labels that satisfy one of the pieces. `None` if a piece singles out a step.
    pub fn exactly(&mut self, pieces: &Pieces) -> Option<RelatedLabels> {
        if !pieces.singled_out.is_empty() {
            return None;
        }
        self.intern_all([&pieces.target, &pieces.previous, &pieces.earlier])
    }

    /// Those labels and more: what a piece says of one step is taken to hold of every earlier step.
    /// The step that is singled out may be the start, so the start's `r` must be the target.
    pub fn widened(&mut self, pieces: &Pieces) -> Option<RelatedLabels> {
        let Pieces { target, previous, earlier, singled_out } = pieces;
        let target = [&target[..], singled_out].concat();
        let earlier = [&previous[..], earlier, singled_out].concat();
        self.intern_all([&target, &[], &earlier])
    }

    fn intern_all(&mut self, pieces: [&[Prop]; 3]) -> Option<RelatedLabels> {
        let [target, previous, earlier] =
            pieces.map(|pieces| self.intern(Prop::or(pieces.to_vec())));
        Some(RelatedLabels { target: target?, previous: previous?, earlier: earlier? })
    }

    /// The number of the relation's table. `None` if that is too large.
    fn intern(&mut self, relation: Prop) -> Option<RelationId> {
        if let Some((_, id)) = self.known.iter().find(|(known, _)| *known == relation) {
            return Some(*id);
        }
        let [labels, rights] =
            [Sort::Label, self.right.sort].map(|sort| self.build.board.size(sort));
        let mut rows: Vec<Vec<u32>> = Vec::new();
        let mut pairs = 0;
        // The groups of one label come first and are numbered as their labels are. So a relation to
        // the target is a relation to groups whose later rows are empty.
        let keys = if relation.mentions(self.right_key) { rights } else { labels };
        let is_complete = self.for_each_row(self.member, &relation, keys, |row| {
            rows.push(row.iter().collect());
            pairs += row.len() as usize;
            pairs <= MAX_PAIRS
        });
        if !is_complete {
            return None;
        }
        rows.resize(rights as usize, Vec::new());
        let id = position_or_push(&mut self.tables, Table::new(labels, rows));
        self.known.push((relation, id));
        Some(id)
    }

    /// The values of x that satisfy a formula about nothing else.
    pub fn constant_set(&self, x: Var, prop: &Prop) -> Option<BitSet> {
        let mut set = BitSet::default();
        let is_complete = self.for_each_row(x, prop, 1, |row| {
            set = row;
            true
        });
        is_complete.then_some(set)
    }

    /// For each of the first `keys` keys, visits the values of x that satisfy the formula. False if
    /// `visit` stopped it, or it took too long.
    fn for_each_row(
        &self,
        x: Var,
        prop: &Prop,
        keys: u32,
        mut visit: impl FnMut(BitSet) -> bool,
    ) -> bool {
        let board = self.build.board;
        // A group has few labels, so it is their rows that should be combined. Its own row would be
        // walked anew for each x.
        let is_of_groups = self.right.sort != Sort::Label && prop.mentions(self.right_key);
        let rewrites =
            if is_of_groups { self.rewrites.less(Rewrite::Sparse) } else { self.rewrites };
        let mut compiler = Compiler::new(self.build.clone(), rewrites);
        let set = compiler.set(x, &prop.clone().into_conjuncts());
        let mut memory = Memory::new(&compiler.frame(), board);
        let state = State::blank(board);
        let fuel = Fuel::new(TURNS_PER_LABEL * u64::from(board.size(Sort::Label)));
        let mut machine = Machine::new(World::bare(board, &state, &fuel), &mut memory);
        (0..keys).all(|key| {
            machine.memory.elements[self.target_key.0] = key;
            machine.memory.elements[self.right_key.0] = key;
            visit(BitSet::from_words(&machine.set_words(&set))) && !fuel.is_out()
        })
    }
}

/// Questions about the tables.
impl Relations<'_> {
    /// Whether each of these labels is linked to the target, or to all the labels of an `r`.
    pub fn is_linked(&self, labels: RelatedLabels) -> bool {
        labels.relations().into_iter().all(|relation| self.implies_link(relation))
    }

    fn implies_link(&self, relation: RelationId) -> bool {
        let (table, board) = (&self.tables[relation], self.build.board);
        let is_linked = |key, x| {
            board
                .lefts(Relation::InGroup)
                .row(key)
                .iter()
                .all(|&label| board.rights(Relation::Linked).contains(label, x))
        };
        (0..table.keys()).all(|key| table.row(key).iter().all(|&x| is_linked(key, x)))
    }

    pub fn includes(&self, outer: RelationId, inner: RelationId) -> bool {
        outer == inner || self.tables[inner].is_subset(&self.tables[outer])
    }

    /// Whether `outer` has all of `inner`, whatever the chain so far.
    pub fn includes_all(&self, outer: RelatedLabels, inner: RelatedLabels) -> bool {
        self.includes(outer.target, inner.target)
            && self.includes(outer.earlier, inner.earlier)
            && (self.includes(outer.earlier, inner.previous)
                || self.includes(outer.previous, inner.previous))
    }

    /// Whether `wider` relates each label to itself and to what `narrower` does, and to no more.
    pub fn adds_identity(&self, wider: RelationId, narrower: RelationId) -> bool {
        let (table, inner) = (&self.tables[wider], &self.tables[narrower]);
        self.includes(wider, narrower)
            && table.pairs() == inner.pairs() + table.keys() as usize
            && (0..table.keys())
                .all(|label| table.contains(label, label) && !inner.contains(label, label))
    }

    /// Whether each label of a group is related to all that the group is.
    pub fn shrinks_with_group(&self, relation: RelationId) -> bool {
        let (table, members) = (&self.tables[relation], self.build.board.lefts(Relation::InGroup));
        (0..table.keys()).all(|group| {
            members
                .row(group)
                .iter()
                .all(|&label| table.row(group).iter().all(|&x| table.contains(label, x)))
        })
    }

    // The rest look at labels only, not at groups.

    fn labels(&self) -> std::ops::Range<u32> {
        0..self.build.board.size(Sort::Label)
    }

    pub fn is_symmetric(&self, relation: RelationId) -> bool {
        let table = &self.tables[relation];
        self.labels().all(|a| table.row(a).iter().all(|&b| table.contains(b, a)))
    }

    pub fn is_reflexive(&self, relation: RelationId) -> bool {
        self.labels().all(|label| self.tables[relation].contains(label, label))
    }

    pub fn is_irreflexive(&self, relation: RelationId) -> bool {
        self.labels().all(|label| !self.tables[relation].contains(label, label))
    }

    pub fn is_links(&self, relation: RelationId) -> bool {
        let links = self.build.board.rights(Relation::Linked);
        self.labels().all(|label| self.tables[relation].row(label) == links.row(label))
    }

    pub fn includes_on_labels(&self, outer: RelationId, inner: RelationId) -> bool {
        let (outer, inner) = (&self.tables[outer], &self.tables[inner]);
        self.labels().all(|label| inner.row(label).iter().all(|&x| outer.contains(label, x)))
    }
}
