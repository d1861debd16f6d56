//! What the language server's tests do not reach, since it never asks for it.

use super::{Class, Files, Origin, built_in_words, library_excerpt};
use crate::Severity;

#[test]
fn any_position_may_be_asked_about() {
    let text = "rule r(é: Label) { open(é) ⇒ value(é) } // 😀";
    let analysis = Files::in_memory().text("a.rules", text).analyze("a.rules").unwrap();
    for position in (0..text.len() + 2).chain([usize::MAX]) {
        analysis.hover(position);
        analysis.definition(position);
        assert!(text.get(analysis.completions(position).range).is_some());
    }
    let inside = text.find('é').unwrap() + 1;
    assert_eq!(analysis.hover(inside).unwrap().declaration.unwrap(), "é: Label");
}

#[test]
fn a_text_comes_before_the_disk_and_memory_keeps_off_it() {
    let folder = tempfile::tempdir().unwrap();
    let [own, used] = ["own.rules", "used.rules"].map(|name| folder.path().join(name));
    std::fs::write(&used, "theory t { W }").unwrap();
    let analyze = |files: Files| files.text(&own, "use \"used.rules\"").analyze(&own).unwrap();

    let on_disk = analyze(Files::on_disk());
    assert_eq!(on_disk.diagnostics().unwrap().count(), 0);
    let in_memory = analyze(Files::in_memory());
    assert_eq!(in_memory.diagnostics().unwrap().next().unwrap().code, "unreadable-file");
    assert!(Files::in_memory().analyze(&used).is_err());

    let edited = analyze(Files::on_disk().text(&used, "\ntheory t { nonesuch }"));
    let mistake = edited.diagnostics().unwrap().next().unwrap();
    let location = mistake.location;
    assert_eq!((mistake.severity, location.origin), (Severity::Error, Origin::Used));
    assert_eq!((location.line, location.column), (2, 12));
    assert_eq!(&edited.text_of(&location).unwrap()[location.range.clone()], "nonesuch");
    assert_eq!(in_memory.text_of(&location), None);

    assert!(!on_disk.is_outdated());
    std::fs::remove_file(&used).unwrap();
    assert!(on_disk.is_outdated() && !in_memory.is_outdated());
}

#[test]
fn some_calls_need_no_analysis() {
    assert!(built_in_words().iter().any(|word| word.text == "Cell" && word.class == Class::Sort));
    assert!(library_excerpt("braid").unwrap().contains("chain whip("));
    assert_eq!(library_excerpt("nonesuch"), None);
}
