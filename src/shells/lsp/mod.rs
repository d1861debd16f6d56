//! The language server, on standard input and output. It puts the answers of [`crate::editor`]
//! into the terms of the Language Server Protocol.

mod answers;
mod capabilities;
mod classes;
mod documents;
mod library;
mod params;
mod positions;
mod transport;
mod uris;

use answers::Document;
use documents::Documents;
use gen_lsp_types::{
    Diagnostic, LspNotificationMethod as Notice, LspRequestMethod as Method, Position,
    PublishDiagnosticsParams, TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use params::{DidChange, DidOpen, WholeDocument};
use serde::{Deserialize, Serialize};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;
use transport::{Incoming, refuse, send};

/// How often the files that documents use are looked at, while the editor is silent.
const DISK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    documents: Documents,
}

/// Returns whether the editor asked it to shut down, rather than going away.
pub fn serve() -> std::io::Result<bool> {
    let inbox = transport::listen()?;
    let mut server = Server::default();
    loop {
        // While changes keep coming, what they do to the diagnostics can wait.
        let next = match inbox.try_recv() {
            Ok(incoming) => Ok(incoming),
            Err(_) => {
                server.publish_diagnostics()?;
                inbox.recv_timeout(DISK_INTERVAL)
            }
        };
        server.documents.look_at_disk();
        match next {
            Ok(Incoming::Message(Message::Request(request))) => server.answer(request)?,
            Ok(Incoming::Message(Message::Notification(notice))) => {
                if notice.method == Notice::Exit.as_str() {
                    break;
                }
                server.take_notice(notice)?;
            }
            Ok(Incoming::Message(Message::Response(_))) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Incoming::Malformed { id, code, reason }) => refuse(id, code, &reason)?,
            Ok(Incoming::Broken(reason)) => {
                refuse(None, ErrorCode::ParseError, &reason)?;
                return Err(std::io::Error::other(reason));
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

fn publish(uri: Uri, diagnostics: Vec<Diagnostic>) -> std::io::Result<()> {
    let params = PublishDiagnosticsParams { uri, version: None, diagnostics };
    send(Notification::new(Notice::TextDocumentPublishDiagnostics.to_string(), params))
}

impl Server {
    /// A notification cannot be answered, so one with faulty parameters is passed over.
    fn take_notice(&mut self, notice: Notification) -> std::io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        match Notice::from(notice.method.as_str()) {
            Notice::TextDocumentDidOpen => {
                if let Ok(DidOpen { text_document }) = DidOpen::deserialize(notice.params) {
                    self.documents.open(text_document.uri, text_document.text);
                }
            }
            Notice::TextDocumentDidChange => {
                if let Ok(params) = DidChange::deserialize(notice.params) {
                    self.documents.change(&params.text_document.uri, params.content_changes);
                }
            }
            Notice::TextDocumentDidClose => {
                if let Ok(params) = WholeDocument::deserialize(notice.params) {
                    let was_open = self.documents.close(&params.text_document.uri);
                    if was_open {
                        publish(params.text_document.uri, Vec::new())?;
                    }
                }
            }
            Notice::TextDocumentDidSave | Notice::WorkspaceDidChangeWatchedFiles => {
                self.documents.forget_analyses()
            }
            _ => {}
        }
        Ok(())
    }

    fn publish_diagnostics(&mut self) -> std::io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        for uri in self.documents.take_outdated() {
            if let Some(document) = self.documents.get(&uri)
                && let Some(diagnostics) = document.diagnostics()
            {
                publish(uri, diagnostics)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> std::io::Result<()> {
        let id = request.id.clone();
        match (self.phase, Method::from(request.method.as_str())) {
            (Phase::Starting, Method::Initialize) => {
                self.phase = Phase::Running;
                send(Response::new_ok(id, capabilities::announcement()))
            }
            (Phase::Starting, _) => {
                refuse(Some(id), ErrorCode::ServerNotInitialized, "`initialize` comes first")
            }
            (Phase::ShutDown, _) => {
                refuse(Some(id), ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`")
            }
            (_, Method::Initialize) => {
                refuse(Some(id), ErrorCode::InvalidRequest, "it has started already")
            }
            (_, Method::Shutdown) => {
                self.phase = Phase::ShutDown;
                send(Response::new_ok(id, ()))
            }
            (_, Method::TextDocumentHover) => {
                self.answer_at_position(request, |document, at| document.hover(at))
            }
            (_, Method::TextDocumentDefinition) => {
                self.answer_at_position(request, |document, at| document.definition(at))
            }
            (_, Method::TextDocumentCompletion) => {
                self.answer_at_position(request, |document, at| document.completions(at))
            }
            (_, Method::TextDocumentSemanticTokensFull) => {
                self.answer_about_document(request, |document| document.tokens())
            }
            (_, Method::TextDocumentFormatting) => {
                self.answer_about_document(request, |document| document.formatting())
            }
            (_, method) => {
                refuse(Some(id), ErrorCode::MethodNotFound, &format!("`{method}` is not supported"))
            }
        }
    }

    /// The result is null if the request names no document that can be read.
    fn answer_about_document<T: Serialize>(
        &mut self,
        request: Request,
        question: fn(&Document) -> T,
    ) -> std::io::Result<()> {
        if let Ok(params) = WholeDocument::deserialize(request.params)
            && let Some(document) = self.documents.get(&params.text_document.uri)
        {
            return send(Response::new_ok(request.id, question(&document)));
        }
        send(Response::new_ok(request.id, ()))
    }

    /// The result is null if the request names no place in a document that can be read.
    fn answer_at_position<T: Serialize>(
        &mut self,
        request: Request,
        question: fn(&Document, Position) -> T,
    ) -> std::io::Result<()> {
        if let Ok(params) = TextDocumentPositionParams::deserialize(request.params)
            && let Some(document) = self.documents.get(&params.text_document.uri)
        {
            return send(Response::new_ok(request.id, question(&document, params.position)));
        }
        send(Response::new_ok(request.id, ()))
    }
}
