//! What the server says about itself at the start.

use super::classes;
use gen_lsp_types::{
    CompletionOptions, InitializeResult, SemanticTokensOptions, ServerCapabilities, ServerInfo,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};

pub fn announcement() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some(vec![".".to_owned(), "@".to_owned()]),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: classes::legend(),
        full: Some(true.into()),
        ..Default::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(true.into()),
            completion_provider: Some(completion),
            document_formatting_provider: Some(true.into()),
            semantic_tokens_provider: Some(tokens.into()),
            ..Default::default()
        },
        server_info: Some(ServerInfo {
            name: "sudolog".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}
