//! Damaged copies of the rules in `tests/data/textbook.rules`: one conjunct dropped, or one use of
//! a variable exchanged for another of its sort. Not all of them pass `check`, and some are sound.

const TEXTBOOK: &str = include_str!("../data/textbook.rules");

/// Each is the text of a file with one rule.
pub fn originals() -> impl Iterator<Item = &'static str> {
    TEXTBOOK.split("\n\n").skip(1)
}

pub fn mutants() -> Vec<String> {
    originals().flat_map(|text| [drops(text), swaps(text)].concat()).collect()
}

fn drops(text: &str) -> Vec<String> {
    let conjuncts = text.lines().enumerate().filter(|(_, line)| line.trim().starts_with("and "));
    let without = |(dropped, _)| {
        let kept = text.lines().enumerate().filter(|(index, _)| *index != dropped);
        kept.map(|(_, line)| format!("{line}\n")).collect()
    };
    conjuncts.map(without).collect()
}

fn swaps(text: &str) -> Vec<String> {
    let words: Vec<&str> =
        text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let name = |word: &str| word.trim_end_matches(|c: char| !c.is_alphanumeric()).to_owned();
    // The variables that one declaration such as `a, b: Cell` gives the same sort.
    let mut families: Vec<Vec<String>> = Vec::new();
    for (before, _) in text.match_indices(": ").map(|(at, _)| text.split_at(at)) {
        let names = before.rsplit(['(', ':', '{']).next().unwrap().split(", ");
        families.push(names.filter(|name| !name.contains(' ')).map(str::to_owned).collect());
    }
    let swap = |(position, word): (usize, &&str)| {
        let family =
            families.iter().find(|family| family.len() > 1 && family.contains(&name(word)))?;
        let next = family.iter().cycle().skip_while(|other| **other != name(word)).nth(1)?;
        Some(
            [
                words[..position].concat(),
                word.replacen(&name(word), next, 1),
                words[position + 1..].concat(),
            ]
            .concat(),
        )
    };
    words.iter().enumerate().filter_map(swap).collect()
}
