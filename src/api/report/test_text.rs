//! Writes an in-file test.

pub fn test_text(title: &str, kind: Option<&str>, state: &str, expectation: &str) -> String {
    let rows: String = state.lines().map(|row| format!("        {row}\n")).collect();
    let kind = kind.map(|kind| format!("    kind {kind}\n")).unwrap_or_default();
    format!("test \"{title}\" {{\n{kind}    state \"\n{rows}    \"\n    expect {expectation}\n}}\n")
}
