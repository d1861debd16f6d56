//! The library as a user might have written it: every rule, chain and theory under another name,
//! and every conjunction in the opposite order.

use std::collections::HashSet;

pub const PREFIX: &str = "my-";

/// The words of a text, and the single characters between them.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => rest[1..].find('"').unwrap() + 2,
            '=' | '-' if rest[1..].starts_with('>') => 2,
            _ if first.is_alphabetic() => {
                rest.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap()
            }
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// Reads up to the bracket that closes the current level.
fn reordered<'t>(tokens: &mut impl Iterator<Item = &'t str>) -> String {
    let (mut done, mut conjuncts, mut is_plain) = (String::new(), vec![String::new()], true);
    loop {
        let token = tokens.next().unwrap_or("");
        match token {
            "and" => conjuncts.push(String::new()),
            "" | "}" | ")" | "|" | "target" | "where" | "witness" | "=>" | "role" | "says" => {
                if is_plain {
                    conjuncts.reverse();
                }
                done += &format!("{} {token}", conjuncts.join(" and "));
                if ["", "}", ")"].contains(&token) {
                    return done;
                }
                (conjuncts, is_plain) = (vec![String::new()], true);
            }
            _ => {
                is_plain &= !["or", "->", "let", "as", "step", "end"].contains(&token);
                let inside =
                    if ["{", "("].contains(&token) { reordered(tokens) } else { String::new() };
                *conjuncts.last_mut().unwrap() += &format!("{token}{inside}");
            }
        }
    }
}

pub fn library() -> String {
    let mut files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| {
            path.is_file() && !path.ends_with("kinds.rules") && !path.ends_with("clues.rules")
        })
        .collect();
    files.sort();
    let text: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let text: String =
        text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect();
    let tokens = tokens(&text);
    let declares = |three: &&[&str]| ["rule", "lemma", "chain", "theory"].contains(&three[0]);
    let names: HashSet<&str> = tokens.windows(3).filter(declares).map(|three| three[2]).collect();
    let renamed =
        |token: &&str| format!("{}{token}", if names.contains(token) { PREFIX } else { "" });
    reordered(&mut tokens.iter().map(renamed).collect::<Vec<_>>().iter().map(String::as_str))
}
