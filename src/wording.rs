//! Small pieces of messages, for the library and its shells alike.

/// Keeps control characters from the terminal, and every other character at its byte offset.
pub fn printable(text: &str) -> String {
    // Most text is plain, and a test without an early exit takes many bytes at a time.
    let is_plain = |byte| matches!(byte, b' '..=b'~' | b'\t' | b'\n');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return text.to_owned();
    }
    text.replace(|c: char| c.is_ascii_control() && !"\n\r\t".contains(c), "?")
        .replace(|c: char| c.is_control() && !c.is_ascii(), "¿")
}

/// As in "1 rule" and "2 rules".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn reason(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub fn cannot_read(name: impl std::fmt::Display, error: &std::io::Error) -> String {
    format!("cannot read `{name}`: {}", reason(error))
}

pub fn cannot_write(name: impl std::fmt::Display, error: &std::io::Error) -> String {
    format!("cannot write `{name}`: {}", reason(error))
}
