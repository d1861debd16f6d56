//! What the neighbours of a map's regions show, whatever their colours.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use sudolog_language::board::Element;

/// The search for mutual neighbours may take so many turns, and a few more for each region.
const CLIQUE_TURNS: usize = 200_000;

/// By region, its neighbours in ascending order.
pub type Graph = [Vec<Element>];

/// A ring of an odd number of regions, if there is one; if not, two colours will do.
pub fn odd_ring(graph: &Graph) -> Option<Vec<Element>> {
    // By region: its parent and its depth in a breadth-first forest.
    let mut reached: Vec<Option<(Element, u32)>> = vec![None; graph.len()];
    for root in 0..graph.len() as Element {
        if reached[root as usize].is_some() {
            continue;
        }
        reached[root as usize] = Some((root, 0));
        let mut queue = VecDeque::from([(root, 0)]);
        while let Some((region, depth)) = queue.pop_front() {
            for &other in &graph[region as usize] {
                match reached[other as usize] {
                    None => {
                        reached[other as usize] = Some((region, depth + 1));
                        queue.push_back((other, depth + 1));
                    }
                    Some((_, own)) if own == depth => {
                        // Two neighbours at one depth close a ring with their nearest common
                        // ancestor.
                        let parent = |&[a, b]: &[Element; 2]| {
                            if a == b {
                                return None;
                            }
                            Some([reached[a as usize]?.0, reached[b as usize]?.0])
                        };
                        let pairs: Vec<[Element; 2]> =
                            std::iter::successors(Some([region, other]), parent).collect();
                        return Some(
                            pairs
                                .iter()
                                .map(|pair| pair[0])
                                .chain(pairs.iter().rev().skip(1).map(|pair| pair[1]))
                                .collect(),
                        );
                    }
                    Some(_) => {}
                }
            }
        }
    }
    None
}

/// The largest group of mutual neighbours found among some regions, given in ascending order.
/// Of equal groups it takes one around the region with the most neighbours.
pub fn clique(graph: &Graph, regions: &[Element]) -> Vec<Element> {
    fn grow(
        graph: &Graph,
        group: &mut Vec<Element>,
        options: &[Element],
        best: &mut Vec<Element>,
        turns: &mut usize,
    ) {
        if group.len() > best.len() {
            best.clone_from(group);
        }
        for (position, &next) in options.iter().enumerate() {
            if group.len() + options.len() - position <= best.len() || *turns == 0 {
                return;
            }
            *turns -= 1;
            let mut rest = options[position + 1..].to_vec();
            rest.retain(|other| graph[next as usize].binary_search(other).is_ok());
            group.push(next);
            grow(graph, group, &rest, best, turns);
            group.pop();
        }
    }
    let (mut best, mut turns, mut centres) =
        (Vec::new(), CLIQUE_TURNS + 20 * regions.len(), regions.to_vec());
    let rank = |region: Element| (Reverse(graph[region as usize].len()), region);
    centres.sort_by_key(|&region| rank(region));
    for centre in centres {
        let mut around = graph[centre as usize].clone();
        around.retain(|&other| rank(other) > rank(centre) && regions.binary_search(&other).is_ok());
        around.sort_by_key(|&other| rank(other));
        grow(graph, &mut vec![centre], &around, &mut best, &mut turns);
    }
    best
}

/// Takes away a region with the fewest neighbours, again and again, and lists them backwards.
/// On a planar map each then has at most five neighbours before it.
pub fn smallest_last(graph: &Graph) -> Vec<Element> {
    let mut degrees: Vec<usize> = graph.iter().map(Vec::len).collect();
    let mut left: BTreeSet<(usize, Element)> = degrees.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    while let Some((_, region)) = left.pop_first() {
        order.push(region);
        for &other in &graph[region as usize] {
            if left.remove(&(degrees[other as usize], other)) {
                degrees[other as usize] -= 1;
                left.insert((degrees[other as usize], other));
            }
        }
    }
    order.reverse();
    order
}

/// How some regions hang together.
pub struct Pieces {
    /// Each in ascending order; the smallest first.
    pub pieces: Vec<Vec<Element>>,
    /// By region: whether its piece would fall apart without it.
    pub is_hinge: Vec<bool>,
}

/// Two neighbours are joined only if `joins` says so. This is Tarjan's depth-first search.
pub fn pieces(
    graph: &Graph,
    regions: &[Element],
    joins: &dyn Fn(Element, Element) -> bool,
) -> Pieces {
    let (mut found, mut order) =
        (Pieces { pieces: Vec::new(), is_hinge: vec![false; graph.len()] }, vec![0; graph.len()]);
    for &root in regions {
        if order[root as usize] != 0 {
            continue;
        }
        order[root as usize] = 1;
        // Each with the neighbours still to try, and the earliest region that its subtree reaches.
        let (mut piece, mut path, mut branches) =
            (vec![root], vec![(root, graph[root as usize].iter(), 1)], 0);
        while let Some((region, others, earliest)) = path.last_mut() {
            match others.find(|&&other| joins(*region, other)) {
                Some(&other) if order[other as usize] != 0 => {
                    *earliest = order[other as usize].min(*earliest)
                }
                Some(&other) => {
                    piece.push(other);
                    order[other as usize] = piece.len();
                    path.push((other, graph[other as usize].iter(), piece.len()));
                }
                None => {
                    let reach = *earliest;
                    path.pop();
                    if let Some((parent, _, earliest)) = path.last_mut() {
                        *earliest = reach.min(*earliest);
                        branches += usize::from(*parent == root);
                        found.is_hinge[*parent as usize] |= if *parent == root {
                            branches > 1
                        } else {
                            reach >= order[*parent as usize]
                        };
                    }
                }
            }
        }
        piece.sort_unstable();
        found.pieces.push(piece);
    }
    found.pieces.sort_by_key(Vec::len);
    found
}
