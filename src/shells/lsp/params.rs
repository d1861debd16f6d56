//! The parameters of some messages, cut down to the fields that the server reads. The protocol's
//! own types would reject a message that lacks any of the others, such as a document's version.

use gen_lsp_types::{TextDocumentContentChangeEvent, TextDocumentIdentifier, Uri};
use serde::Deserialize;

/// Of a message about a whole document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WholeDocument {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidOpen {
    pub text_document: OpenedDocument,
}

#[derive(Deserialize)]
pub struct OpenedDocument {
    pub uri: Uri,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChange {
    pub text_document: TextDocumentIdentifier,
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}
