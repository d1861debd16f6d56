//! The links of f-puzzles, and those of SudokuPad that carry the same text: JSON, packed by lz-string.

use super::f_puzzles;
use crate::input::{Puzzle, Reading, place_in};
use percent_encoding::percent_decode_str;

/// In characters. The largest real puzzles have a twentieth of it.
const MAX_UNPACKED: usize = 2 << 20;
const SYMBOLS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// What the first characters of a JSON object are packed into.
const START: &str = "N4I";

pub fn read(line: &str) -> Option<Reading> {
    let is_gap = |c: char| c.is_whitespace() || "\"',;<>[]()\u{FEFF}".contains(c);
    line.split(is_gap).find_map(|word| {
        let is_link = ["f-puzzles.com", "sudokupad.", "crackingthecryptic."].iter().any(|site| word.contains(site));
        let is_start = |at: &usize| *at == 0 && word.len() > 40 || ["load=", "fpuzzles", "fpuz"].iter().any(|own| word[..*at].ends_with(own));
        let mut place = place_in(line, word);
        let Some(start) = word.match_indices(START).map(|(at, _)| at).find(is_start) else {
            let message = "this link holds no puzzle in the format of f-puzzles; a short link only names one that is kept on its site";
            return (is_link && word.len() == line.trim().len()).then(|| Reading::new(place, Err(message.to_owned())));
        };
        let mut puzzle = unpacked(&word[start..]);
        // Where a link was decoded as a form is, its plus signs have become spaces.
        let spaced = line[place.start + start..].split(|c| is_gap(c) && c != ' ').next()?.trim_end();
        if puzzle.is_err() && let whole @ Ok(_) = unpacked(spaced) {
            (puzzle, place.end) = (whole, place_in(line, spaced).end);
        }
        Some(Reading::new(place, puzzle))
    })
}

fn unpacked(text: &str) -> Result<Puzzle, String> {
    let text = percent_decode_str(text).decode_utf8_lossy();
    let text = text
        .split(['=', '&', '?', '#', '.'])
        .next()
        .unwrap_or_default()
        .replace(' ', "+")
        .replace('-', "/");
    let damaged = || "this f-puzzles link is damaged or cut short".to_owned();
    if unpacked_length(&text).ok_or_else(damaged)? > MAX_UNPACKED {
        return Err(format!("this link unpacks to more than {} MiB", MAX_UNPACKED >> 20));
    }
    let json =
        String::from_utf16_lossy(&lz_str::decompress_from_base64(&text).ok_or_else(damaged)?);
    let puzzle = f_puzzles::read(&json).map_err(|mistake| mistake.message)?;
    // The user sees the link, and not the JSON.
    Ok(Puzzle { clue_places: Vec::new(), ..puzzle })
}

/// Adds up the lengths of the phrases, until they pass the limit. A short text can unpack to
/// gigabytes, and the unpacking itself cannot be stopped. `None` if the text is damaged.
fn unpacked_length(text: &str) -> Option<usize> {
    let values = text.bytes().map_while(|byte| SYMBOLS.iter().position(|&own| own == byte));
    let mut bits = values.flat_map(|value| (0..6).rev().map(move |bit| value >> bit & 1));
    let mut take = |count: u32| (0..count).try_fold(0, |all, bit| Some(all | bits.next()? << bit));
    // By code. The first three announce a character of 8 bits, one of 16, and the end.
    let (mut lengths, mut last, mut total) = (vec![0; 3], 0, 0);
    while total <= MAX_UNPACKED {
        let length = match take((lengths.len() - usize::from(last == 0)).ilog2() + 1)? {
            2 => break,
            code @ (0 | 1) => {
                take(8 << code)?;
                lengths.push(1);
                1
            }
            code => lengths.get(code).copied().unwrap_or(last + 1),
        };
        lengths.extend((last > 0).then_some(last + 1));
        (last, total) = (length, total + length);
    }
    Some(total)
}
