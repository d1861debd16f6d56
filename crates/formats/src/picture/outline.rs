//! The shapes of regions that are made of squares.

use std::fmt::Write;
use sudolog_language::board::Element;

pub struct Outline {
    pub width: usize,
    pub height: usize,
    /// By region: an SVG path that fills it.
    pub areas: Vec<String>,
    /// A path along all borders.
    pub borders: String,
    /// By region: the middle of the square that has the most of the region around it.
    pub centres: Vec<(usize, usize)>,
}

/// `picture` has a region or none for each square, whose side is `square`.
pub fn outline(picture: &[Vec<Option<Element>>], regions: usize, square: usize) -> Outline {
    let (width, height) = (picture.iter().map(Vec::len).max().unwrap_or(0), picture.len());
    let at = |row: usize, column: usize| picture.get(row)?.get(column).copied()?;
    let (mut areas, mut borders) = (vec![String::new(); regions], String::new());
    let mut centres = vec![(0, 0, 0); regions];
    for (row, column) in (0..=height).flat_map(|row| (0..=width).map(move |column| (row, column))) {
        let (x, y, here) = (column * square, row * square, at(row, column));
        for (other, stroke) in
            [(at(row.wrapping_sub(1), column), 'h'), (at(row, column.wrapping_sub(1)), 'v')]
        {
            if other != here {
                borders += &format!("M{x} {y}{stroke}{square}");
            }
        }
        if let Some(region) = here {
            let near = (0..9).filter(|offset| {
                at((row + offset / 3).wrapping_sub(1), (column + offset % 3).wrapping_sub(1))
                    == here
            });
            centres[region as usize] =
                centres[region as usize].max((near.count(), x + square / 2, y + square / 2));
            let _ = write!(areas[region as usize], "M{x} {y}h{square}v{square}h-{square}z");
        }
    }
    let centres = centres.into_iter().map(|(_, x, y)| (x, y)).collect();
    Outline { width: width * square, height: height * square, areas, borders, centres }
}
