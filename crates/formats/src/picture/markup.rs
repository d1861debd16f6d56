//! Keeps text from being taken for markup.

/// For the content or a quoted attribute of an HTML or SVG element.
pub fn escaped(text: &str) -> String {
    let mut markup = String::new();
    for character in text.chars() {
        match character {
            '<' | '>' | '&' | '"' | '\'' => markup += &format!("&#{};", character as u32),
            // XML allows none of these.
            '\u{FFFE}' | '\u{FFFF}' => markup.push(' '),
            _ if character.is_control() => markup.push(' '),
            _ => markup.push(character),
        }
    }
    markup
}

/// Lines of at most so many characters, unless a word is longer.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let arena = pretty::Arena::<()>::new();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = pretty::DocAllocator::reflow(&arena, &words).pretty(width).to_string();
    lines.lines().map(str::to_owned).collect()
}
