//! Writes an in-file test.

pub fn test_text(title: &str, state: &str, expectation: &str) -> String {
    let rows: String = state.lines().map(|row| format!("        {row}\n")).collect();
    format!("test \"{title}\" {{\n    state \"\n{rows}    \"\n    expect {expectation}\n}}\n")
}
