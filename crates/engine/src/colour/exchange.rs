//! Colours without backtracking. The regions come in an order in which each has few neighbours
//! before it. If those have every colour, two colours are exchanged along a Kempe chain. On a
//! planar map six colours need no exchange and five never fail; four seldom do.

use super::Map;
use super::Move;
use super::graph::smallest_last;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sudolog_language::board::Element;
use sudolog_language::logic::Fuel;

/// For one region, when no exchange frees a colour: exchanges at random, in the hope that one will.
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

pub fn colour(map: &Map, colours: u32, fuel: &Fuel) -> Option<(Vec<Element>, Vec<Move>)> {
    let painted = (0..map.neighbours.len() as Element).map(|region| map.given(region)).collect();
    let (mut painter, mut random) =
        (Painter { map, colours, painted, moves: Vec::new(), fuel }, ChaCha8Rng::seed_from_u64(0));
    for region in
        smallest_last(&map.neighbours).into_iter().filter(|&region| map.given(region).is_none())
    {
        let colour = (0..MAX_SHAKES).take_while(|_| fuel.burn(1)).find_map(|_| {
            let colour = painter.make_room(region);
            if let (None, Some(&other)) =
                (colour, map.neighbours[region as usize].choose(&mut random))
                && let Some(own) = painter.painted[other as usize]
            {
                painter.exchange(
                    vec![other],
                    [own, random.random_range(0..colours)],
                    &[],
                    CHAIN_SIZES[1],
                );
            }
            colour
        })?;
        painter.painted[region as usize] = Some(colour);
        painter.moves.push(Move::InOrder(region, colour));
    }
    Some((painter.painted.into_iter().collect::<Option<_>>()?, painter.moves))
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

    /// A colour that none of the region's neighbours has, if need be after an exchange.
    fn make_room(&mut self, region: Element) -> Option<Element> {
        let (colours, allowed): (u32, Vec<Element>) = (
            self.colours,
            (0..self.colours).filter(|&colour| self.allows(region, colour)).collect(),
        );
        if let Some(&free) = allowed.iter().find(|&&colour| self.around(region, colour).is_empty())
        {
            return Some(free);
        }
        CHAIN_SIZES.into_iter().find_map(|size| {
            let mut pairs =
                allowed.iter().flat_map(|&wanted| (0..colours).map(move |other| [wanted, other]));
            let frees = |pair: &[Element; 2]| {
                let [starts, fixed] = pair.map(|colour| self.around(region, colour));
                self.exchange(starts, *pair, &fixed, size)
            };
            pairs.find(frees).map(|[wanted, _]| wanted)
        })
    }

    /// Exchanges two colours in the chains through some regions, unless those reach a region that
    /// must stay as it is, or more than `size` regions.
    fn exchange(
        &mut self,
        mut chain: Vec<Element>,
        pair: [Element; 2],
        fixed: &[Element],
        size: usize,
    ) -> bool {
        let mut seen: std::collections::HashSet<Element> = chain.iter().copied().collect();
        let mut next = 0;
        while let Some(&region) = chain.get(next) {
            let other = pair[usize::from(self.painted[region as usize] == Some(pair[0]))];
            if pair[0] == pair[1]
                || chain.len() > size
                || fixed.contains(&region)
                || !self.allows(region, other)
                || !self.fuel.burn(1)
            {
                return false;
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
        true
    }
}
