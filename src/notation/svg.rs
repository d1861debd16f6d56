//! A coloured map as a picture.

use crate::board::Element;
use std::fmt::Write;

const SQUARE: usize = 28;
/// After Okabe and Ito, for readers who confuse red and green. Each region bears its number too.
const PALETTE: [&str; 8] =
    ["#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#4d94c9", "#bbbbbb"];

/// `picture` has a region or none for each square, and `colours` a colour for each region.
pub fn map(picture: &[Vec<Option<Element>>], names: &[String], colours: &[Element]) -> String {
    let (width, height) = (picture.iter().map(Vec::len).max().unwrap_or(0), picture.len());
    let at = |row: usize, column: usize| picture.get(row)?.get(column).copied()?;
    let (mut areas, mut borders) = (vec![String::new(); names.len()], String::new());
    // By region: the square with the most of the region around it, which gets the number.
    let mut centres = vec![(0, 0, 0); names.len()];
    for (row, column) in (0..=height).flat_map(|row| (0..=width).map(move |column| (row, column))) {
        let (x, y, here) = (column * SQUARE, row * SQUARE, at(row, column));
        for (other, stroke) in
            [(at(row.wrapping_sub(1), column), 'h'), (at(row, column.wrapping_sub(1)), 'v')]
        {
            borders.extend((other != here).then(|| format!("M{x} {y}{stroke}{SQUARE}")));
        }
        if let Some(region) = here {
            let near = (0..9).filter(|offset| {
                at((row + offset / 3).wrapping_sub(1), (column + offset % 3).wrapping_sub(1))
                    == here
            });
            centres[region as usize] =
                centres[region as usize].max((near.count(), x + SQUARE / 2, y + SQUARE / 2));
            let _ = write!(areas[region as usize], "M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z");
        }
    }
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-2 -2 {0} {1}\" width=\"{0}\" height=\"{1}\" font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"middle\">\n",
        width * SQUARE + 4,
        height * SQUARE + 4
    );
    for ((area, (_, x, y)), (name, colour)) in
        areas.iter().zip(centres).zip(names.iter().zip(colours))
    {
        // A name is made of letters, digits and `_`, so it needs no escaping.
        let (fill, number) = (PALETTE[*colour as usize % PALETTE.len()], colour + 1);
        let _ = writeln!(
            svg,
            "<g><title>{name}: colour {number}</title><path d=\"{area}\" fill=\"{fill}\"/><text x=\"{x}\" y=\"{}\">{number}</text></g>",
            y + 5
        );
    }
    svg + &format!(
        "<path d=\"{borders}\" stroke=\"#222\" stroke-width=\"2\" stroke-linecap=\"round\"/>\n</svg>\n"
    )
}
