//! The jobs about the text in the editor. JavaScript counts its positions in UTF-16 units.

use super::{Answer, Failure, Job};
use crate::Diagnostic;
use crate::editor::{self, Analysis, Files, Origin, Word};
use serde::Serialize;
use std::ops::Range;

const MAX_DIAGNOSTICS: usize = 100;

#[derive(Serialize)]
pub struct Marked {
    #[serde(flatten)]
    diagnostic: Diagnostic,
    /// Only if it is in the page's own file.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[usize; 2]>,
}

/// What the word at a position means.
#[derive(Serialize)]
pub struct Meaning {
    declaration: Option<String>,
    doc: String,
    definition: Option<Definition>,
}

#[derive(Serialize)]
struct Definition {
    file: String,
    origin: Origin,
    /// The whole of that file, if it is the library's.
    source: Option<String>,
    range: [usize; 2],
}

#[derive(Serialize)]
pub struct Choices {
    /// What has been typed of the word.
    range: [usize; 2],
    words: Vec<Word>,
}

pub fn units(text: &str, bytes: Range<usize>) -> [usize; 2] {
    [bytes.start, bytes.end].map(|end| text[..text.floor_char_boundary(end)].encode_utf16().count())
}

pub fn library(job: &Job) -> Result<Answer, Failure> {
    match job.order.list.trim() {
        "" => Err(Failure::new("type the name of a library rule beside Open, such as `whip`")),
        name => match editor::library_excerpt(name) {
            Some(source) => Ok(Answer::Source { source }),
            None => Err(Failure::new(format!("the library has no rule or theory named `{name}`"))),
        },
    }
}

pub fn check(job: &Job) -> Result<Answer, Failure> {
    let (checked, file) = (job.loader().check()?, job.own_file());
    job.note_used(&checked.files);
    let located = checked.diagnostics.iter().zip(checked.diagnostics.ranges_in(&file));
    let marked = |(diagnostic, bytes): (_, Option<_>)| Marked {
        diagnostic,
        range: bytes.map(|bytes| units(&file.text, bytes)),
    };
    let diagnostics = located.take(MAX_DIAGNOSTICS).map(marked).collect();
    Ok(Answer::Checked { diagnostics, kinds: checked.kinds })
}

pub fn format(job: &Job) -> Result<Answer, Failure> {
    Ok(Answer::Source { source: crate::format(&job.own_file())? })
}

/// With the order's position, in bytes.
fn analysed(job: &Job) -> Result<(Analysis, usize), Failure> {
    let files =
        job.texts().into_iter().fold(Files::in_memory(), |all, own| all.text(own.name, own.text));
    let (analysis, mut units) = (files.analyze(&job.order.name)?, 0);
    let is_before = |letter: &char| {
        units += letter.len_utf16();
        units <= job.order.position
    };
    let position = analysis.text().chars().take_while(is_before).map(char::len_utf8).sum();
    Ok((analysis, position))
}

pub fn hover(job: &Job) -> Result<Answer, Failure> {
    let (analysis, position) = analysed(job)?;
    let definition = analysis.definition(position).and_then(|place| {
        let text = analysis.text_of(&place)?;
        let source = (place.origin == Origin::Library).then(|| text.to_owned());
        Some(Definition {
            file: place.file,
            origin: place.origin,
            source,
            range: units(text, place.range),
        })
    });
    let meaning =
        |own: editor::Hover| Meaning { declaration: own.declaration, doc: own.doc, definition };
    Ok(Answer::Meaning { meaning: analysis.hover(position).map(meaning) })
}

pub fn complete(job: &Job) -> Result<Answer, Failure> {
    let (analysis, position) = analysed(job)?;
    let found = analysis.completions(position);
    Ok(Answer::Choices(Choices { range: units(analysis.text(), found.range), words: found.words }))
}
