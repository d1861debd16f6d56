//! A coloured map as a picture.

use super::markup::escaped;
use super::outline::{Outline, outline};
use std::fmt::Write;
use sudolog_language::board::Element;

const SQUARE: usize = 28;
/// After Okabe and Ito, for readers who confuse red and green. The first four are red,
/// green, blue and yellow, as maps may name them. Each region bears its number too.
pub const PALETTE: [&str; 8] =
    ["#e8693c", "#009e73", "#56b4e9", "#f0e442", "#cc79a7", "#e69f00", "#4d94c9", "#bbbbbb"];

/// `picture` has a region or none for each square, and `colours` a colour for each region.
pub fn coloured_map(
    picture: &[Vec<Option<Element>>],
    names: &[String],
    colours: &[Element],
) -> String {
    let Outline { width, height, areas, borders, centres } = outline(picture, names.len(), SQUARE);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-2 -2 {0} {1}\" width=\"{0}\" \
         height=\"{1}\" font-family=\"sans-serif\" font-size=\"14\" text-anchor=\"middle\">\n",
        width + 4,
        height + 4
    );
    for ((area, (x, y)), (name, colour)) in areas.iter().zip(centres).zip(names.iter().zip(colours))
    {
        let name = escaped(name);
        let (fill, number) = (PALETTE[*colour as usize % PALETTE.len()], colour + 1);
        let _ = writeln!(
            svg,
            "<g><title>{name}: colour {number}</title><path d=\"{area}\" fill=\"{fill}\"/><text \
             x=\"{x}\" y=\"{}\">{number}</text></g>",
            y + 5
        );
    }
    svg + &format!(
        "<path d=\"{borders}\" stroke=\"#222\" stroke-width=\"2\" \
         stroke-linecap=\"round\"/>\n</svg>\n"
    )
}
