//! Zones: sets of labels given by fixed relations to the target and to the earlier steps.

use crate::exec::{Machine, Memory, World};
use crate::packed::RelationId;
use crate::plan::*;
use sudolog_language::board::{BitSet, Relation, Sort, State, Table};
use sudolog_language::logic::Fuel;

/// Tabulating a relation may take this many loop turns per label, and list this many labels.
const TURNS_PER_LABEL: u64 = 20_000;
const MAX_PAIRS: usize = 1 << 23;

/// The labels related to the target, to the previous `r`, or to any earlier `r`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RelatedLabels {
    pub target: RelationId,
    pub previous: RelationId,
    pub earlier: RelationId,
}

impl RelatedLabels {
    pub fn relations(self) -> [RelationId; 3] {
        [self.target, self.previous, self.earlier]
    }
}

/// What a piece of a formula relates a label to.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Target,
    Previous,
    /// Any earlier `r`.
    Earlier,
    /// The `r` of some step, or of the start.
    Other,
}

/// Relations are told apart by their tables, so how one is worded makes no difference.
pub struct Relations<'b> {
    pub tables: Vec<Table>,
    known: Vec<(Prop, RelationId)>,
    build: Builder<'b>,
    rewrites: Rewrites,
    target: Var,
    /// A relation is a formula over the member and one of the keys: the target, or an `r`.
    member: Var,
    keys: [Var; 2],
    rights: u32,
}

impl<'b> Relations<'b> {
    pub fn new(compiler: &Compiler<'b>, target: Var, right: Sort) -> Self {
        let mut build = compiler.build.clone();
        let labels = build.board.size(Sort::Label);
        let [member, key] = [(); 2].map(|()| build.fresh(Holds::Element(Sort::Label)));
        let keys =
            [key, if right == Sort::Label { key } else { build.fresh(Holds::Element(right)) }];
        let rights = build.board.size(right);
        let tables = vec![Table::new(labels, (0..rights).map(|_| []))];
        Relations {
            tables,
            known: vec![(Prop::FALSE, 0)],
            build,
            rewrites: compiler.rewrites,
            target,
            member,
            keys,
            rights,
        }
    }

    /// The open labels x that satisfy one of the `pieces`, if those make a related.
    pub fn related(&mut self, pieces: Vec<Prop>, x: Var, right: Field) -> Option<RelatedLabels> {
        let [target, previous, earlier, others] = self.by_source(pieces, x, right)?;
        others.is_empty().then(|| self.tabulate_parts([target, previous, earlier]))?
    }

    /// A related that holds them and more, if some single out a step, as `previous.previous.r` does.
    /// The `r`s must be labels, and that of the start the target.
    pub fn wider_related(
        &mut self,
        pieces: Vec<Prop>,
        x: Var,
        right: Field,
    ) -> Option<RelatedLabels> {
        let [target, previous, earlier, others] = self.by_source(pieces, x, right)?;
        let target = [target, others.clone()].concat();
        self.tabulate_parts([target, Vec::new(), [previous, earlier, others].concat()])
    }

    /// The pieces as relations, by their [`Source`].
    fn by_source(&mut self, pieces: Vec<Prop>, x: Var, right: Field) -> Option<[Vec<Prop>; 4]> {
        let mut parts: [Vec<Prop>; 4] = Default::default();
        for piece in Prop::or(pieces).into_disjuncts() {
            let (source, relation) = self.classify(piece, x, right)?;
            parts[source as usize].push(relation);
        }
        Some(parts)
    }

    fn tabulate_parts(&mut self, parts: [Vec<Prop>; 3]) -> Option<RelatedLabels> {
        let [target, previous, earlier] = parts.map(|part| self.intern(Prop::or(part)));
        Some(RelatedLabels { target: target?, previous: previous?, earlier: earlier? })
    }

    /// Whether a piece can be part of a related, and holds of few labels.
    pub fn is_sparse(&mut self, piece: Prop, x: Var, right: Field) -> bool {
        let (tables, known) = (self.tables.len(), self.known.len());
        let most = (self.build.board.size(Sort::Label) as usize).saturating_pow(2) / 2;
        let related = self.related(vec![piece], x, right);
        let is_sparse = related.is_some_and(|related| {
            related.relations().iter().all(|&id| self.tables[id].pairs() <= most)
        });
        // Every table costs time in each state, so only those of the final related_labels stay.
        self.tables.truncate(tables);
        self.known.truncate(known);
        is_sparse
    }

    fn classify(&mut self, piece: Prop, x: Var, right: Field) -> Option<(Source, Prop)> {
        let (step, body) = match piece {
            Prop::Exists(true, Block { vars, mut conjuncts })
                if matches!(self.build.vars[vars[0].0], Holds::Step(_)) && vars.len() == 1 =>
            {
                conjuncts.retain(|conjunct| {
                    !matches!(conjunct, Prop::Atom(true, Atom::MadeBy(_, u64::MAX)))
                });
                (Some(vars[0]), Prop::and(conjuncts))
            }
            piece => (None, piece),
        };
        let mut leaves = Vec::new();
        let reads_more = body.any_atom(&mut |atom| {
            atom.terms().for_each(|term| term.collect_leaves(&mut leaves));
            !matches!(atom, Atom::Equal(..) | Atom::Related(..) | Atom::Is(..))
        });
        let free = body.free_vars();
        leaves.retain(|leaf| !matches!(leaf, Term::Var(var) if *var == x || !free.contains(var)));
        let source = match (&leaves[..], step) {
            _ if reads_more => return None,
            ([], None) => Source::Target,
            ([Term::Var(var)], None) if *var == self.target => Source::Target,
            ([Term::Field(owner, field)], _) if *field == right => {
                match (owner.at, owner.back, step) {
                    (At::Last, 0, None) => Source::Previous,
                    (At::Var(at), 0, Some(step)) if at == step => Source::Earlier,
                    _ => Source::Other,
                }
            }
            _ => return None,
        };
        let key = self.keys[usize::from(source != Source::Target)];
        let mut substitution = vec![(Term::Var(x), Term::Var(self.member))];
        substitution.extend(leaves.pop().map(|leaf| (leaf, Term::Var(key))));
        Some((source, self.build.substitute(&body, &mut substitution).ok()?))
    }

    fn intern(&mut self, relation: Prop) -> Option<RelationId> {
        if let Some((_, id)) = self.known.iter().find(|(known, _)| *known == relation) {
            return Some(*id);
        }
        let labels = self.build.board.size(Sort::Label);
        let mut rows: Vec<Vec<u32>> = Vec::new();
        let mut pairs = 0;
        // A group of one label has that label's number, so the target's table is a prefix.
        let keys = if relation.mentions(self.keys[1]) { self.rights } else { labels };
        self.evaluate(self.member, &relation, keys, |row| {
            rows.push(row.iter().collect());
            pairs += row.len() as usize;
            pairs <= MAX_PAIRS
        })?;
        rows.resize(self.rights as usize, Vec::new());
        let table = Table::new(labels, rows);
        let id = self.tables.iter().position(|known| *known == table).unwrap_or(self.tables.len());
        if id == self.tables.len() {
            self.tables.push(table);
        }
        self.known.push((relation, id));
        Some(id)
    }

    /// The values of x that satisfy a formula about nothing else.
    pub fn constant_set(&self, x: Var, prop: &Prop) -> Option<BitSet> {
        let mut set = None;
        self.evaluate(x, prop, 1, |row| set.replace(row).is_none())?;
        set
    }

    fn evaluate(
        &self,
        x: Var,
        prop: &Prop,
        keys: u32,
        mut visit: impl FnMut(BitSet) -> bool,
    ) -> Option<()> {
        let board = self.build.board;
        let mut compiler = Compiler::new(self.build.clone(), self.rewrites);
        let set = compiler.set(x, &prop.clone().into_conjuncts());
        let mut memory = Memory::new(&compiler.frame(), board);
        let (state, fuel) =
            (State::blank(board), Fuel::new(TURNS_PER_LABEL * u64::from(board.size(Sort::Label))));
        let mut machine = Machine::new(World { board, state: &state, fuel: &fuel }, &mut memory);
        let mut row = |key| {
            self.keys.iter().for_each(|var| machine.memory.elements[var.0] = key);
            visit(BitSet::from_words(&machine.set_words(&set))) && !fuel.is_out()
        };
        (0..keys).all(&mut row).then_some(())
    }

    /// Whether each label of the related is linked to the target, or to all the labels of an `r`.
    pub fn is_linked(&self, related: RelatedLabels) -> bool {
        related.relations().into_iter().all(|relation| self.implies_link(relation))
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
