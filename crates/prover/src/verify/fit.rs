//! Lines up what a step writes with what its rule shows, which pins the rule's variables.

use super::written::{Group, Link};
use sudolog_language::board::{Board, Place, Sort};
use sudolog_language::logic::{Binder, Collection, Piece, Type, Value, Variable};
use sudolog_language::reference::Scope;

/// `None` is a dot.
type Shown<'a> = Option<(&'a Collection, Sort)>;

#[derive(Default)]
pub struct Fit<'a> {
    groups: Vec<(Vec<Shown<'a>>, Group)>,
    /// Whether a written dot may stand for something shown.
    takes_dot: bool,
    /// For a step in words, the places that it mentions, and the rule's variables.
    mentions: &'a [Place],
    variables: &'a [Variable],
}

impl<'a> Fit<'a> {
    pub fn anything() -> Self {
        Fit::default()
    }

    /// Each of the places must be the value of some variable, or a part of one.
    pub fn mentioning(mentions: &'a [Place], variables: &'a [Variable]) -> Self {
        Fit { mentions, variables, ..Fit::default() }
    }

    /// `None` if the two differ in form.
    pub fn new<'l>(
        pieces: impl IntoIterator<Item = &'a Piece>,
        links: impl IntoIterator<Item = &'l Link>,
        takes_dot: bool,
    ) -> Option<Self> {
        let mut written: Vec<Group> = Vec::new();
        for link in links {
            for group in link.inner.is_none().then_some(&link.groups)? {
                match written.last_mut().filter(|last| last.head.is_none() && group.head.is_none())
                {
                    Some(run) => run.items.extend(&group.items),
                    None => written.push(group.clone()),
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
            .eq(written.iter().map(|group| group.head.is_some()));
        is_alike.then(|| Fit {
            groups: shown.into_iter().map(|(items, _)| items).zip(written).collect(),
            takes_dot,
            ..Fit::default()
        })
    }

    /// How many of the binders must have values before all that is shown is known.
    pub fn pinned_after(&self, binders: &[Binder]) -> usize {
        let shown = self.groups.iter().flat_map(|(items, _)| items).flatten();
        shown.map(|(what, _)| known_after(what, binders)).max().unwrap_or(0)
    }

    /// Checks what has just become known, now that `bound` of the binders have values.
    pub fn holds(&self, board: &Board, binders: &[Binder], bound: usize, scope: &Scope) -> bool {
        self.shows_as_written(board, binders, bound, scope)
            && (self.mentions.is_empty() || self.has_mentions(board, binders, bound, scope))
    }

    fn has_mentions(&self, board: &Board, binders: &[Binder], bound: usize, scope: &Scope) -> bool {
        let kind = |binder: &Binder| self.variables[binder.variable.0].ty;
        let places = |binder: &Binder| match (kind(binder), &scope.values[binder.variable.0]) {
            (Type::Element(sort), &Value::Element(element)) => vec![board.place(sort, element)],
            (Type::Set(sort), Value::Set(members)) => {
                members.iter().map(|&member| board.place(sort, member)).collect()
            }
            _ => Vec::new(),
        };
        // If four cells are mentioned and the rule has four, none of its cells can be another.
        if let Some(latest) = binders[..bound].last()
            && let Type::Element(sort) = kind(latest)
        {
            let is_of_sort = |place: &&Place| board.element_at(sort, **place).is_some();
            let mentioned = self.mentions.iter().filter(is_of_sort).count();
            let declared = binders.iter().filter(|binder| kind(binder) == kind(latest)).count();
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
        board: &Board,
        binders: &[Binder],
        bound: usize,
        scope: &Scope,
    ) -> bool {
        self.groups.iter().all(|(items, written)| {
            let places = |&(what, sort): &(&Collection, Sort)| {
                scope.members(board, what).into_iter().map(move |member| board.place(sort, member))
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

/// Within braces the head's coordinates go without saying; before them, so does a slot's block.
pub fn names(written: Place, place: Place, head: Option<Place>) -> bool {
    match head {
        Some(head) => written.and(head) == place.and(head),
        None => written == place || place.number != 0 && written == Place { block: 0, ..place },
    }
}
