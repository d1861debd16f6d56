//! The optimisations, each of which can be switched off without changing any conclusion.
//! `docs/shortcuts.md` gives the argument for each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Rewrite {
    /// Bind variables in the order that looks cheapest
    Reorder,
    /// Compute a variable's values as one bitset
    Bitsets,
    /// On a large board, walk along a short row of a relation instead
    Sparse,
    /// Remember the results of subformulas
    Memos,
    /// Derive a bound on a count from "all of these are among those"
    Covers,
    /// Keep what earlier steps contribute as a growing set
    Folds,
    /// Run rules shaped like a single from the slots that changed
    Singles,
    /// Try a chain on its targets in order, and only once its conclusion is wanted
    Targets,
    /// Do not look for a chain that is longer than any partial one can grow
    Lengths,
    /// Search chains that walk from slot to slot by counting survivors
    Tally,
    /// Pick the left candidates of a walk once its right ones are known
    Matching,
    /// Search first on right candidates alone, and as sets if steps commute
    Sieve,
    /// Skip the labels of a solution as targets of what is sound by its shape
    Solution,
    /// Do not search again from a set of steps that led nowhere in another order
    Transpositions,
    /// Skip trials of the labels that an earlier, fruitless trial made true
    Settled,
    /// Repeat a trial only if its last outcome has lost a candidate, and go on from there
    Resume,
    /// Make trials over singles on a packed state, and use them to screen trials over chains
    PackedTrials,
    /// Skip targets for which even a relaxed chain has no end
    Saturate,
    /// Rate under a confluent theory without starting again after each step
    Sweep,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rewrites {
    off: u32,
}

impl Rewrites {
    pub fn without(off: &[Rewrite]) -> Rewrites {
        Rewrites { off: off.iter().fold(0, |bits, &rewrite| bits | 1 << rewrite as u32) }
    }

    pub fn has(self, rewrite: Rewrite) -> bool {
        self.off >> rewrite as u32 & 1 == 0
    }
}
