//! The optimisations, each of which can be switched off without changing any conclusion.
//! `docs/shortcuts.md` gives the argument for each.

/// Declares the enum and its table of names from one list.
macro_rules! rewrites {
    ($($variant:ident, $names:expr, $description:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rewrite {
            $(#[doc = $description] $variant,)*
        }

        impl Rewrite {
            pub const ALL: &[Rewrite] = &[$(Rewrite::$variant),*];

            /// What `--without` calls it, followed by the spellings of earlier releases.
            pub fn names(self) -> &'static [&'static str] {
                match self {
                    $(Rewrite::$variant => &$names,)*
                }
            }

            pub fn description(self) -> &'static str {
                match self {
                    $(Rewrite::$variant => $description,)*
                }
            }
        }
    };
}

rewrites! {
    NormalForm, ["normal-form"], "Bring different wordings of a condition to one form";
    Symmetry, ["symmetry"], "Try variables that are interchangeable in one order only";
    Changes, ["changes"], "Match a rule again only where the state has changed";
    Spreads, ["spreads"], "Find what each possible member adds to a set once, before choosing the set";
    Foresight, ["foresight"], "Test what a conjunct implies before all its variables are bound";
    Reorder, ["reorder"], "Bind variables in the order that looks cheapest";
    Tuning, ["tuning"], "Try other plans for a costly rule on typical states, and keep the best";
    Hitting, ["hitting"], "Choose the members of a set by what they must cover";
    Clashes, ["clashes"], "Leave out the members of a set that clash with one that is chosen";
    Bitsets, ["bitsets"], "Compute a variable's values as one bitset";
    Sparse, ["sparse"], "On a large board, walk along a short row of a relation instead";
    Memos, ["memos"], "Remember the results of subformulas";
    MaskMemos, ["mask-memos"], "Remember for all states what depends only on the candidates of one slot";
    ClueTables, ["clue-tables"], "Remember for all states what fits a clue, by the candidates of its cells";
    Covers, ["covers"], "Derive a bound on a count from \"all of these are among those\"";
    Folds, ["folds"], "Keep what earlier steps contribute as a growing set";
    SemiNaive, ["semi-naive"], "Derive new facts only from those of the last round";
    ChainSets, ["chain-sets"], "List a nested chain once for all the values that are tested against it";
    SharedSearches, ["shared-searches"], "Find facts and the instances of lemmas once in each state, for all rules";
    Singles, ["singles"], "Run rules shaped like a single from the slots that changed";
    PackedBoard, ["packed-board"], "Load a puzzle, take its first singles and count its solutions on a packing of the whole board";
    Targets, ["targets"], "Search from each target in order, and only once its conclusion is wanted";
    Lengths, ["lengths"], "Do not look for a chain that is longer than any partial one can grow";
    DeadEnds, ["dead-ends"], "Do not search again after steps that leave just what others did that led nowhere";
    Graphs, ["graphs"], "Search a chain of bounded memory breadth first, as a graph that all targets share";
    WidestWalk, ["widest-walk"], "Search a chain that is sound by its shape only where a braid is as short";
    Walks, ["walks", "tally"], "Search chains that walk from slot to slot on a packed state";
    Matching, ["matching"], "Pick the left candidates of a walk once its right ones are known";
    RightsFirst, ["rights-first", "sieve"], "Search first on right candidates alone, and as sets if steps commute";
    Solution, ["solution"], "Skip the labels of a solution as targets of what is sound by its shape";
    Transpositions, ["transpositions"], "Do not search again from a set of steps that led nowhere in another order";
    Settled, ["settled"], "Skip trials of the labels that an earlier, fruitless trial made true";
    Resume, ["resume"], "Repeat a trial only if its last outcome has lost a candidate, and go on from there";
    PackedTrials, ["packed-trials"], "Make trials over singles on a packed state, and use them to screen trials over chains";
    Rounds, ["rounds"], "Skip the targets that trials over singles do not refute, or not in as few rounds as a chain has steps";
    Saturate, ["saturate"], "Skip targets for which even a relaxed chain has no end";
    RelaxedSteps, ["relaxed-steps"], "Leave the branches of a zt-chain in which even relaxed steps reach no end";
    NetBounds, ["net-bounds"], "Skip the suppositions of an implication chain or net that cannot give a step, or a smaller one";
    Sweep, ["sweep"], "Rate under a confluent theory without starting again after each step";
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rewrites {
    off: u64,
}

impl Rewrites {
    pub fn without(off: &[Rewrite]) -> Rewrites {
        Rewrites { off: off.iter().fold(0, |bits, &rewrite| bits | 1 << rewrite as u32) }
    }

    pub fn less(self, rewrite: Rewrite) -> Rewrites {
        Rewrites { off: self.off | 1 << rewrite as u32 }
    }

    pub fn has(self, rewrite: Rewrite) -> bool {
        self.off >> rewrite as u32 & 1 == 0
    }
}
