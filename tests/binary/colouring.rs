//! `colour`, and the formats of maps.

use crate::planar;

use crate::common::{Folder, Run, sudolog, sudolog_reading};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeSet;

type Borders = BTreeSet<(usize, usize)>;

fn run(map: &str, options: &[&str]) -> Run {
    sudolog_reading(&[&["colour", "-", "--format", "json"], options].concat(), map.as_bytes())
}

/// Makes sure that the colouring, if there is one, is proper.
fn colour(regions: usize, borders: &Borders, options: &[&str]) -> Value {
    let outcome = run(&planar::dimacs(regions, borders), options).json();
    if let Some(colours) = outcome["colouring"].as_array() {
        assert_eq!(
            (colours.len(), colours.iter().filter_map(Value::as_u64).max()),
            (regions, outcome["colours"].as_u64())
        );
        assert!(borders.iter().all(|(a, b)| colours[a - 1] != colours[b - 1]), "{borders:?}");
    }
    outcome
}

fn can_colour(colours: &mut Vec<usize>, regions: usize, borders: &Borders, palette: usize) -> bool {
    colours.len() == regions
        || (0..palette).any(|colour| {
            colours.push(colour);
            let is_proper =
                borders.iter().all(|&(a, b)| b != colours.len() || colours[a - 1] != colour);
            let is_done = is_proper && can_colour(colours, regions, borders, palette);
            colours.pop();
            is_done
        })
}

#[test]
fn the_fewest_colours_are_those_of_brute_force() {
    let skips: [&[&str]; 4] = [
        &[],
        &["--skip=exchange", "--skip=safe"],
        &["--skip=exchange", "--skip=free-choice"],
        &["--skip=exchange", "--skip=split"],
    ];
    let searched = (0..240).into_par_iter().filter(|&seed| {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let (regions, density) = (random.random_range(1..=12), random.random_range(0.15..0.7));
        let pairs = (1..=regions).flat_map(|b| (1..b).map(move |a| (a, b)));
        let borders: Borders = pairs.filter(|_| random.random_bool(density)).collect();
        let fewest =
            (1..).find(|&palette| can_colour(&mut Vec::new(), regions, &borders, palette)).unwrap();
        let outcome = colour(regions, &borders, skips[seed as usize % 4]);
        assert!(
            outcome["colours"] == fewest && outcome["minimal"] == true,
            "{borders:?}: {outcome}"
        );
        outcome["message"].as_str().unwrap().contains("exhausted")
    });
    assert!(searched.count() > 0);
}

#[test]
fn planar_maps_take_four_colours_and_five_need_no_trial() {
    for seed in 0..4 {
        let borders = planar::borders(400, seed);
        let four = colour(400, &borders, &[]);
        assert!(four["colours"] == 4 && four["minimal"] == true);
        assert_eq!(colour(400, &borders, &["--colours", "3"])["status"], "contradiction");
        for palette in ["5", "6"] {
            let outcome = colour(400, &borders, &["--colours", palette]);
            assert!(outcome["status"] == "solved" && outcome["trials"] == 0);
        }
    }
}

#[test]
fn walking_along_rows_changes_no_move() {
    let borders = planar::borders(450, 1);
    let steps = |options: &[&str]| colour(450, &borders, options)["steps"].take();
    assert!(steps(&[]).to_string().contains("safe-colour"));
    assert_eq!(steps(&[]), steps(&["--without", "sparse"]));
}

#[test]
fn an_odd_ring_is_the_reason_against_two_colours() {
    let ring = run("a: b\nb: c\nc: d\nd: e\ne: a, f", &["--colours", "2"]);
    assert_eq!(
        (ring.status, ring.json()["message"].as_str()),
        (1, Some("cannot be coloured with 2, since c, b, a, e, d form a ring of 5, an odd number"))
    );
}

#[test]
fn every_format_gives_the_same_map() {
    let maps = [
        "3x2n5:acac,0b1a",
        "(solve 4 5 \"R..G.\" 1 2 3 4 :\n  2 5 : 3 4 : 4 5 :)\nWhatever the solver printed",
        "\u{FEFF}# A comment\r\nv1 = red: v2 v3 v4\r\nv2: v5\r\nv3: v4\r\nv4 = 2: v5; v1\r\nv5\r\n",
    ];
    let shown = |map: &str| sudolog_reading(&["show", "--kind", "map", "-"], map.as_bytes()).out;
    let expected = "colours: 4\nv1 = 1: v2, v3, v4\nv2 = 2 3 4: v1, v5\nv3 = 3 4: v1, v4\nv4 = 2: \
                    v1, v3, v5\nv5 = 1 3 4: v2, v4\n";
    for map in maps.into_iter().chain([expected]) {
        assert_eq!(shown(map), expected, "{map}");
    }
    assert_eq!(
        shown("112\n345"),
        shown("c a comment\np edge 5 12\ne 1 2\ne 2 1\ne 1 3\ne 1 4\ne 2 5\ne 3 4\ne 4 5")
    );
}

#[test]
fn names_are_not_taken_apart() {
    for triangle in [
        "Austria: Czech Republic\nGermany: Austria, Czech Republic",
        "WA NT\nWA SA\nNT SA",
        "New York,Vermont\nVermont,Mass\nMass,New York",
    ] {
        let outcome = run(triangle, &[]).json();
        assert!(
            outcome["colours"] == 3 && outcome["regions"].as_array().unwrap().len() == 3,
            "{outcome}"
        );
    }
    assert!(run("A-B: C\nD: A B, C", &[]).err.contains("taken as one region"));
}

#[test]
fn no_number_of_colours_helps_if_those_allowed_are_too_few() {
    assert_eq!(run("a = 2 3: b c\nb = 2 3: c\nc = 2 3", &[]).json()["status"], "contradiction");
}

#[test]
fn a_maps_path_is_verified_and_its_regions_can_be_queried() {
    let map = "A = 1: B\nB: W\n";
    let command = |words: &[&str], input: &str| {
        sudolog_reading(&[words, &["--kind", "map", "--colours", "2"]].concat(), input.as_bytes())
            .out
    };
    assert!(command(&["verify", map, "-"], &command(&["solve", map], "")).ends_with("solved\n"));
    assert_eq!(
        ["value(1, A)", "value(1, B)"].map(|query| command(&["query", query, map], "")),
        ["true\n", "false\n"]
    );
}

#[test]
fn oddities_are_handled_or_refused_with_their_line() {
    let looped = run("p edge 3 2\ne 1 1\ne 1 2", &[]);
    assert!(
        looped.err.contains(":2: warning: v1 is listed as its own neighbour")
            && looped.json()["colours"] == 2
    );
    assert!(run("Spain: France\nfrance: Italy", &[]).err.contains("are taken as two regions"));
    let refused = [
        ("a = 1: b\nc: a\nb = 1", 3, "both given colour 1"),
        ("a = 1: b\na = 2", 2, "another colour before"),
        ("a = mauve: b", 1, "is not a colour"),
        ("p edge 2 1\ne 1 3", 2, "not a region from 1 to 2"),
        ("p edge 4000000000 1", 1, "at most"),
        ("e 1 2", 1, "must come before"),
        ("3x2n4:acac,0b1a", 1, "5 regions, not 4"),
        ("20x15n30#12345", 1, "random seed"),
        ("(solve 4 3 \"R.\" 1 2 :)", 1, "2 clues"),
        ("", 1, "no map"),
    ];
    for (map, line, reason) in refused {
        let (status, error) = (run(map, &[]).status, run(map, &[]).json());
        assert!(
            status == 2
                && error["diagnostics"][0]["line"] == line
                && error["error"].as_str().unwrap().contains(reason),
            "{map}: {error}"
        );
    }
}

#[test]
fn a_map_with_a_shape_is_drawn() {
    let folder = Folder::create();
    let file = folder.file("map.svg", "old");
    assert_eq!(sudolog(&["colour", "examples/south-america.txt", "--svg", &file]).status, 2);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "old");
    let regions = sudolog(&["colour", "examples/islands.txt", "--svg", &file, "--format", "json"])
        .json()["regions"]
        .take();
    assert_eq!(
        std::fs::read_to_string(&file).unwrap().matches("<title>").count(),
        regions.as_array().unwrap().len()
    );
}
