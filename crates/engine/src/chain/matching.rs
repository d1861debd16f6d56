//! Picks a different left candidate for each step of a chain. This is bipartite matching, by
//! augmenting paths.
//!
//! The steps pick in turn. A step takes an item if it is free, or if the step that holds it can
//! move to another one, by the same rule.
//!
//! Say three steps have the options {7, 8}, {8, 9} and {7}. The first takes 7, and the second 8.
//! The third needs 7, so the first moves to 8, for which the second moves to 9.

/// For each list, the position of one of its items, such that no two picks are the same item.
pub fn distinct_representatives(options: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut picks = Vec::new();
    for step in 0..options.len() {
        picks.push(usize::MAX);
        if !assign(step, options, &mut picks, &mut Vec::new()) {
            return None;
        }
    }
    Some(picks)
}

/// Finds an item for a step, among those not yet `tried`, and moves other steps if it must.
fn assign(
    step: usize,
    options: &[Vec<usize>],
    picks: &mut [usize],
    tried: &mut Vec<usize>,
) -> bool {
    for (position, &item) in options[step].iter().enumerate() {
        if tried.contains(&item) {
            continue;
        }
        tried.push(item);
        let holder =
            (0..picks.len()).find(|&other| options[other].get(picks[other]) == Some(&item));
        if holder.is_none_or(|holder| assign(holder, options, picks, tried)) {
            picks[step] = position;
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::distinct_representatives;

    #[test]
    fn an_earlier_pick_gives_way() {
        assert_eq!(
            distinct_representatives(&[vec![7, 8], vec![8, 9], vec![7]]),
            Some(vec![1, 1, 0])
        );
    }

    #[test]
    fn three_steps_cannot_share_two_candidates() {
        assert_eq!(distinct_representatives(&[vec![7, 8], vec![8], vec![7]]), None);
    }
}
