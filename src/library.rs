//! The rule library of `rules/`, built into the program as text.

macro_rules! rule_files {
    ($($name:literal),* $(,)?) => {
        [$((concat!("rules/", $name), include_str!(concat!("../rules/", $name)))),*]
    };
}

/// The name and the text of each file. The prelude comes first.
pub const FILES: &[(&str, &str)] = &rule_files![
    "prelude.rules",
    "kinds.rules",
    "clues.rules",
    "singles.rules",
    "interactions.rules",
    "subsets.rules",
    "finned-fish.rules",
    "complex-fish.rules",
    "single-digit.rules",
    "wings.rules",
    "almost-locked-sets.rules",
    "uniqueness.rules",
    "deadly-patterns.rules",
    "classic-chains.rules",
    "whips.rules",
    "modern-chains.rules",
    "loops.rules",
    "grouped-chains.rules",
    "inference-chains.rules",
    "exclusion.rules",
    "oddagons.rules",
    "zt-chains.rules",
    "clusters.rules",
    "forcing.rules",
    "templates.rules",
    "locked-sets.rules",
    "fireworks.rules",
    "exocets.rules",
    "lemmas.rules",
    "tridagon.rules",
    "colouring.rules",
    "implications.rules",
    "explainer.rules",
    "clue-techniques.rules",
    "theories.rules",
];
