//! Random planar maps, for tests and benchmarks.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeSet;

/// Regions grow from random squares of a grid until they meet. Regions count from 1.
pub fn borders(regions: usize, seed: u64) -> BTreeSet<(usize, usize)> {
    let width = (16 * regions).isqrt();
    let around = |square: usize| {
        let (row, column) = (square / width, square % width);
        let steps = [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ];
        steps
            .into_iter()
            .filter(|&(row, column)| row < width && column < width)
            .map(|(row, column)| row * width + column)
    };
    let (mut owners, mut reached) =
        (vec![0; width * width], (0..width * width).collect::<Vec<_>>());
    reached.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    reached.truncate(regions);
    (1..).zip(&reached).for_each(|(region, &square)| owners[square] = region);
    for position in 0..owners.len() {
        let square = reached[position];
        for other in around(square) {
            if owners[other] == 0 {
                owners[other] = owners[square];
                reached.push(other);
            }
        }
    }
    let pairs =
        (0..owners.len()).flat_map(|square| around(square).map(move |other| (square, other)));
    pairs.map(|(a, b)| (owners[a], owners[b])).filter(|(a, b)| a < b).collect()
}

pub fn dimacs(regions: usize, borders: &BTreeSet<(usize, usize)>) -> String {
    let edges: String = borders.iter().map(|(a, b)| format!("e {a} {b}\n")).collect();
    format!("p edge {regions} {}\n{edges}", borders.len())
}
