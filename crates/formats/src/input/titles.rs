//! Tells whether the words between two grids are the title of the later one or the caption of the
//! earlier one.
//!
//! The ends of the file decide. In `Grid 1`, a grid, `Grid 2`, a grid, the words before the first
//! grid resemble those between the grids, so they are titles. In a grid, `Rating 3`, a grid,
//! `Rating 5`, the words after the last grid do, so they are captions.

use super::Record;

/// So many grids are held back to see how the file ends.
const MAX_UNDECIDED: usize = 64;
/// So many grids in a row may be one puzzle: givens, values and pencil marks. If more follow one
/// another with no words between them, any words are taken for titles.
const MAX_STACKED: usize = 3;

/// Where the grids of a file have their labels.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
    /// A title of one line, and a caption.
    Both,
}

/// The lines of words that stand before a grid, or at the end.
#[derive(Default)]
pub struct Gap {
    pub words: Vec<Record>,
    pub starts_with_blank: bool,
    pub ends_with_blank: bool,
    /// If a blank line follows some of the words: how many lines of them come before it.
    pub first_paragraph: Option<usize>,
}

/// Whether two lines start with the same word, as `Grid 1` and `Grid 2` do.
fn are_alike(a: Option<&Record>, b: Option<&Record>) -> bool {
    let first_word = |line: &Record| {
        let mut words = line.text.split(|c: char| !c.is_alphabetic());
        words.find(|word| !word.is_empty()).map(str::to_lowercase)
    };
    a.zip(b).is_some_and(|(a, b)| first_word(a) == first_word(b))
}

/// Decides from the gap before each grid so far, and from the gap at the `end` once the grids have
/// ended. `None` if it is too early to tell.
pub fn side(gaps: &[&Gap], end: Option<&Gap>) -> Option<Side> {
    let (top, later) = gaps.split_first()?;
    let between: Vec<_> = later.iter().filter(|gap| !gap.words.is_empty()).collect();
    let Some(first) = between.first() else {
        return (end.is_some() || gaps.len() > MAX_STACKED).then_some(Side::Above);
    };
    let has_titles = are_alike(top.words.last(), first.words.last());
    if has_titles && first.words.len() == 1 {
        return Some(Side::Above);
    } else if end.is_none() && gaps.len() < MAX_UNDECIDED {
        return None;
    }
    let starts_alike = |gap: &Gap| are_alike(gap.words.first(), first.words.first());
    let is_regular = between.len() > 1 && between.iter().all(|gap| starts_alike(gap));
    let may_end_in_words = end.is_none_or(|end| !end.words.is_empty());
    let ends_alike = end.map_or(is_regular, starts_alike);
    let clings_to_last_grid = !first.starts_with_blank && first.ends_with_blank;
    let has_captions = if top.words.is_empty() {
        ends_alike || clings_to_last_grid || may_end_in_words && !is_regular
    } else {
        ends_alike || clings_to_last_grid && may_end_in_words && !has_titles
    };
    Some(match (has_titles, has_captions) {
        (true, true) if !are_alike(first.words.first(), first.words.last()) => Side::Both,
        (false, true) => Side::Below,
        _ => Side::Above,
    })
}
