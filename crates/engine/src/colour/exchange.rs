//! Colours a map without backtracking, by Kempe chains.
//!
//! The regions come in an order in which each has few neighbours before it. Each takes a colour
//! that those neighbours lack. If they have every colour, one is freed by an exchange. The *Kempe
//! chain* of a red region for red and blue is all that can be reached from it through red and blue
//! regions. The two colours can be exchanged throughout a chain without making a clash. That frees
//! red, unless the chain also reaches a blue neighbour of the region to be coloured.
//!
//! On a planar map six colours need no exchange, and five never fail. Four seldom do.

use super::graph::smallest_last;
use super::{Coloured, Map, Move};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sudolog_language::board::Element;
use sudolog_language::logic::Fuel;

/// If no exchange frees a colour for a region, up to so many random ones are made around it, in the
/// hope that one then will.
const MAX_SHAKES: usize = 100;
/// Short chains are tried first, since on a large map some run through most of it.
const CHAIN_SIZES: [usize; 4] = [32, 256, 2_048, usize::MAX];

struct Painter<'a> {
    map: &'a Map,
    colours: u32,
    painted: Vec<Option<Element>>,
    moves: Vec<Move>,
    fuel: &'a Fuel,
}

/// How an attempt at an exchange ended.
enum Exchange {
    Made,
    TooLarge,
    /// It cannot be made, however large the chain may be.
    Blocked,
}

pub(super) fn colour(map: &Map, colours: u32, fuel: &Fuel) -> Option<Coloured> {
    let painted = (0..map.neighbours.len() as Element).map(|region| map.given(region)).collect();
    let mut painter = Painter { map, colours, painted, moves: Vec::new(), fuel };
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for region in smallest_last(&map.neighbours) {
        if map.given(region).is_none() {
            let colour = painter.find_colour(region, &mut random)?;
            painter.painted[region as usize] = Some(colour);
            painter.moves.push(Move::InOrder(region, colour));
        }
    }
    let colours = painter.painted.into_iter().collect::<Option<_>>()?;
    Some(Coloured { colours, moves: painter.moves })
}

impl Painter<'_> {
    fn allows(&self, region: Element, colour: Element) -> bool {
        self.map.allowed[region as usize].is_none_or(|allowed| allowed >> colour & 1 == 1)
    }

    fn around(&self, region: Element, colour: Element) -> Vec<Element> {
        self.map.neighbours[region as usize]
            .iter()
            .copied()
            .filter(|&other| self.painted[other as usize] == Some(colour))
            .collect()
    }

    /// Makes room for a colour, and shakes up the neighbours each time that fails.
    fn find_colour(&mut self, region: Element, random: &mut ChaCha8Rng) -> Option<Element> {
        for _ in 0..MAX_SHAKES {
            if !self.fuel.burn(1) {
                break;
            }
            if let Some(colour) = self.make_room(region) {
                return Some(colour);
            }
            if let Some(&other) = self.map.neighbours[region as usize].choose(random)
                && let Some(own) = self.painted[other as usize]
            {
                let pair = [own, random.random_range(0..self.colours)];
                self.exchange(vec![other], pair, &[], CHAIN_SIZES[1]);
            }
        }
        None
    }

    /// A colour that none of the region's neighbours has, if need be after an exchange.
    fn make_room(&mut self, region: Element) -> Option<Element> {
        let colours = self.colours;
        let allowed: Vec<Element> =
            (0..colours).filter(|&colour| self.allows(region, colour)).collect();
        if let Some(&free) = allowed.iter().find(|&&colour| self.around(region, colour).is_empty())
        {
            return Some(free);
        }
        let pairs: Vec<[Element; 2]> = allowed
            .iter()
            .flat_map(|&wanted| (0..colours).map(move |other| [wanted, other]))
            .collect();
        // By pair, once it is blocked: the fuel that it took to find that out. Its chain is not
        // traced again, but is charged for at each size, so that being stuck soon uses up the fuel.
        let mut blocked = vec![None; pairs.len()];
        for size in CHAIN_SIZES {
            for (&pair, blocked) in pairs.iter().zip(&mut blocked) {
                if let Some(cost) = *blocked {
                    self.fuel.burn(cost);
                    continue;
                }
                let [starts, fixed] = pair.map(|colour| self.around(region, colour));
                let before = self.fuel.left();
                match self.exchange(starts, pair, &fixed, size) {
                    Exchange::Made => return Some(pair[0]),
                    Exchange::TooLarge => {}
                    Exchange::Blocked => *blocked = Some(before - self.fuel.left()),
                }
            }
        }
        None
    }

    /// Exchanges two colours in the chains through some regions, unless those reach a region that
    /// must stay as it is, or more than `size` regions.
    fn exchange(
        &mut self,
        mut chain: Vec<Element>,
        pair: [Element; 2],
        fixed: &[Element],
        size: usize,
    ) -> Exchange {
        let mut seen: std::collections::HashSet<Element> = chain.iter().copied().collect();
        let mut next = 0;
        while let Some(&region) = chain.get(next) {
            let other = pair[usize::from(self.painted[region as usize] == Some(pair[0]))];
            if chain.len() > size {
                return Exchange::TooLarge;
            }
            if pair[0] == pair[1]
                || fixed.contains(&region)
                || !self.allows(region, other)
                || !self.fuel.burn(1)
            {
                return Exchange::Blocked;
            }
            chain.extend(
                self.around(region, other).into_iter().filter(|&further| seen.insert(further)),
            );
            next += 1;
        }
        for &region in &chain {
            self.painted[region as usize] =
                self.painted[region as usize].map(|own| pair[0] + pair[1] - own);
        }
        self.moves.push(Move::Exchange(pair, chain));
        Exchange::Made
    }
}
