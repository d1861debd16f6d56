//! Lines up what a step writes with what its rule shows.
//!
//! A rule's `@shows` says how an instance prints. To check a step, that is run backwards: the
//! written coordinates say which values the variables must have. The text is not parsed into a
//! binding, since a rule may show any term and need not show every variable. Instead `instance`
//! tries each value of each variable in turn, and asks here whether the terms that are known by
//! then would print as written. A variable that is shown keeps a single value, so nearly nothing is
//! searched.
//!
//! Both sides are first cut into *lists*: what one pair of braces holds, or a run of coordinates
//! outside any. They must have the same lists in the same order. A list of single terms is compared
//! position by position; one with a set in it, in any order.
//!
//! # Example
//!
//! ```text
//! @shows(n{r1 r2}{c1 c2})
//! rule my-x-wing(n: Number, r1, r2: Row, c1, c2: Column) { … }
//!
//! my-x-wing: n4{r2 r5}{c5 c9} ==> r3c9≠4
//! ```
//!
//! The lists are `n` with `n4`, `{r1 r2}` with `{r2 r5}`, and `{c1 c2}` with `{c5 c9}`. Of the nine
//! numbers only 4 passes for `n`, of the nine rows only row 2 for `r1`, and so on: 45 tries leave
//! one binding out of 9⁵. Only then are the rule's conjuncts tested. The row and the column of its
//! target are not shown, so those are searched for, until the action is `r3c9≠4`.

use super::written::{Link, PlaceList};
use sudolog_language::board::{Board, Element, Place, Sort};
use sudolog_language::logic::{Binder, Collection, Piece, Type, Value, VarId, Variable};
use sudolog_language::reference::{Reference, Scope};

/// One item of a `@shows`: some elements and their sort, or `None` for a dot.
type Shown<'a> = Option<(&'a Collection, Sort)>;

#[derive(Default)]
pub struct Alignment<'a> {
    /// Each list as the rule shows it, and as the step writes it.
    lists: Vec<(Vec<Shown<'a>>, PlaceList)>,
    /// Whether a written dot may stand for something shown.
    takes_dot: bool,
    /// For a step in words, the places that it mentions, and the rule's variables.
    mentions: &'a [Place],
    variables: &'a [Variable],
    /// By variable: how many of those places are elements of its sort.
    mentioned: Vec<usize>,
}

impl<'a> Alignment<'a> {
    /// An alignment that every binding passes.
    pub fn anything() -> Self {
        Alignment::default()
    }

    /// For a step in words, which has no lists. Each place that it mentions must be the value of
    /// some variable, or a part of one.
    pub fn mentioning(board: &Board, mentions: &'a [Place], variables: &'a [Variable]) -> Self {
        let count = |variable: &Variable| {
            let Type::Element(sort) = variable.ty else { return 0 };
            mentions.iter().filter(|&&place| board.element_at(sort, place).is_some()).count()
        };
        let mentioned = variables.iter().map(count).collect();
        Alignment { mentions, variables, mentioned, ..Alignment::default() }
    }

    /// `None` if the two differ in form.
    pub fn new<'l>(
        pieces: impl IntoIterator<Item = &'a Piece>,
        links: impl IntoIterator<Item = &'l Link>,
        takes_dot: bool,
    ) -> Option<Self> {
        let mut written: Vec<PlaceList> = Vec::new();
        for link in links {
            if link.inner.is_some() {
                return None;
            }
            for list in &link.lists {
                match written.last_mut() {
                    Some(run) if run.head.is_none() && list.head.is_none() => {
                        run.items.extend(&list.items)
                    }
                    _ => written.push(list.clone()),
                }
            }
        }
        // Each with whether it stands in braces.
        let mut shown: Vec<(Vec<Shown>, bool)> = Vec::new();
        for piece in pieces {
            match (piece, shown.last_mut()) {
                (Piece::Elements(what, sort), Some((run, false))) => run.push(Some((what, *sort))),
                (Piece::Elements(what, sort), _) => shown.push((vec![Some((what, *sort))], false)),
                (Piece::Braces(items), _) => shown.push((
                    items
                        .iter()
                        .map(|item| item.as_ref().map(|(what, sort)| (what, *sort)))
                        .collect(),
                    true,
                )),
                _ => {}
            }
        }
        // A remark at the end, such as the block of the fins, may be left out.
        if shown.len() == written.len() + 1 && !written.is_empty() {
            shown.pop_if(|(_, is_braced)| !*is_braced);
        }
        // So may the unit before the braces, as in `{n3 n4}{r2c4 r3c6}`.
        let is_headless = written.first().is_some_and(|first| first.head == Some(Place::default()));
        if shown.len() == written.len() + 1 && is_headless && matches!(shown[0], (_, false)) {
            shown.remove(0);
        }
        let is_alike = shown
            .iter()
            .map(|(_, is_braced)| *is_braced)
            .eq(written.iter().map(|list| list.head.is_some()));
        is_alike.then(|| Alignment {
            lists: shown.into_iter().map(|(items, _)| items).zip(written).collect(),
            takes_dot,
            ..Alignment::default()
        })
    }

    /// How many of the binders must have values before all that is shown is known.
    pub fn pinned_after(&self, binders: &[Binder]) -> usize {
        let shown = self.lists.iter().flat_map(|(items, _)| items).flatten();
        shown.map(|(what, _)| known_after(what, binders)).max().unwrap_or(0)
    }

    /// Checks what has just become known, now that `bound` of the binders have values.
    pub fn holds(
        &self,
        reference: &Reference,
        binders: &[Binder],
        bound: usize,
        scope: &Scope,
    ) -> bool {
        self.shows_as_written(reference, binders, bound, scope)
            && (self.mentions.is_empty()
                || self.has_mentions(reference.board, binders, bound, scope))
    }

    /// False if the set is shown, and the step does not write this member of it.
    pub fn admits(&self, board: &Board, set: VarId, member: Element) -> bool {
        self.lists.iter().all(|(items, written)| {
            items.iter().flatten().all(|&(what, sort)| {
                let is_named = |&own| names(own, board.place(sort, member), written.head);
                !matches!(what, Collection::Variable(own) if *own == set)
                    || written.items.iter().any(|own| own.as_ref().map_or(self.takes_dot, is_named))
            })
        })
    }

    fn has_mentions(&self, board: &Board, binders: &[Binder], bound: usize, scope: &Scope) -> bool {
        let type_of = |binder: &Binder| self.variables[binder.variable.0].ty;
        let places = |binder: &Binder| match (type_of(binder), &scope.values[binder.variable.0]) {
            (Type::Element(sort), &Value::Element(element)) => vec![board.place(sort, element)],
            (Type::Set(sort), Value::Set(members)) => {
                members.iter().map(|&member| board.place(sort, member)).collect()
            }
            _ => Vec::new(),
        };
        // If four cells are mentioned and the rule has four, none of its cells can be another.
        if let Some(latest) = binders[..bound].last()
            && let Type::Element(_) = type_of(latest)
        {
            let mentioned = self.mentioned[latest.variable.0];
            let declared =
                binders.iter().filter(|binder| type_of(binder) == type_of(latest)).count();
            if mentioned == declared && !self.mentions.contains(&places(latest)[0]) {
                return false;
            }
        }
        if bound < binders.len() {
            return true;
        }
        let values: Vec<Place> = binders.iter().flat_map(places).collect();
        self.mentions.iter().all(|&mention| values.iter().any(|&own| own.and(mention) == own))
    }

    fn shows_as_written(
        &self,
        reference: &Reference,
        binders: &[Binder],
        bound: usize,
        scope: &Scope,
    ) -> bool {
        let board = reference.board;
        self.lists.iter().all(|(items, written)| {
            let places = |&(what, sort): &(&Collection, Sort)| {
                reference
                    .members(what, scope)
                    .into_iter()
                    .map(move |member| board.place(sort, member))
            };
            let is_single = |(what, _): &(&Collection, Sort)| {
                matches!(
                    what,
                    Collection::List(terms)
                        if terms.len() == 1
                )
            };
            let is_ordered = items.iter().flatten().all(is_single);
            let fits = |(position, item): (usize, &Shown)| {
                let Some(item) = item.filter(|(what, _)| known_after(what, binders) == bound)
                else {
                    return true;
                };
                let options = if is_ordered {
                    written.items.get(position..=position).unwrap_or_default()
                } else {
                    &written.items
                };
                places(&item).all(|place| {
                    options.iter().any(|option| {
                        option.map_or(self.takes_dot && position > 0, |option| {
                            names(option, place, written.head)
                        })
                    })
                })
            };
            let count = || {
                items
                    .iter()
                    .map(|item| {
                        item.as_ref()
                            .map_or(1, |item| if is_ordered { 1 } else { places(item).count() })
                    })
                    .sum::<usize>()
            };
            items.iter().enumerate().all(fits)
                && (bound < binders.len() || count() == written.items.len())
        })
    }
}

fn known_after(what: &Collection, binders: &[Binder]) -> usize {
    binders.iter().rposition(|binder| what.mentions(binder.variable)).map_or(0, |last| last + 1)
}

/// Whether written coordinates name a place. Within braces, those of the `head` before them may be
/// left out: in `r4{c5 c6}`, `c5` names r4c5. Outside braces, the block of a place with a number
/// may be.
pub fn names(written: Place, place: Place, head: Option<Place>) -> bool {
    match head {
        Some(head) => written.and(head) == place.and(head),
        None => written == place || place.number != 0 && written == Place { block: 0, ..place },
    }
}
