//! The language server, on standard input and output.

mod answers;
mod documents;
mod library;
mod positions;
mod transport;

use answers::{CLASSES, Document};
use documents::Documents;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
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
    let (inbox, mut server) = (transport::listen()?, Server::default());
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
            Ok(Incoming::Message(Message::Notification(notice))) if notice.method == "exit" => {
                break;
            }
            Ok(Incoming::Message(Message::Notification(notice))) => server.take_notice(notice)?,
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

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": { "triggerCharacters": [".", "@"] },
        "documentFormattingProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": CLASSES.map(|(_, name, _)| name), "tokenModifiers": [] },
            "full": true,
        },
    })
}

fn publish(uri: &str, diagnostics: Vec<Value>) -> std::io::Result<()> {
    let method = "textDocument/publishDiagnostics".to_owned();
    send(Notification::new(method, json!({ "uri": uri, "diagnostics": diagnostics })))
}

impl Server {
    fn take_notice(
        &mut self,
        Notification { method, params }: Notification,
    ) -> std::io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        let document = &params["textDocument"];
        match (&*method, document["uri"].as_str()) {
            ("textDocument/didOpen", Some(uri)) if let Some(text) = document["text"].as_str() => {
                self.documents.open(uri, text)
            }
            ("textDocument/didChange", Some(uri))
                if let Some(changes) = params["contentChanges"].as_array() =>
            {
                self.documents.change(uri, changes)
            }
            ("textDocument/didClose", Some(uri)) => {
                let was_open = self.documents.close(uri);
                if was_open {
                    publish(uri, Vec::new())?;
                }
            }
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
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
            if let Some(document) = self.documents.get(&uri) {
                publish(&uri, document.diagnostics())?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> std::io::Result<()> {
        let id = request.id.clone();
        let (code, reason) = match (self.phase, &*request.method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Running;
                let about = json!({ "name": "sudolog", "version": env!("CARGO_PKG_VERSION") });
                let result = json!({ "capabilities": capabilities(), "serverInfo": about });
                return send(Response::new_ok(id, result));
            }
            (Phase::Starting, _) => (ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::Running, "initialize") => (ErrorCode::InvalidRequest, "it has started already"),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                return send(Response::new_ok(id, Value::Null));
            }
            (Phase::Running, _) => return send(self.answer_about_document(request)),
            (Phase::ShutDown, _) => {
                (ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`")
            }
        };
        refuse(Some(id), code, reason)
    }

    fn answer_about_document(&mut self, Request { id, method, params }: Request) -> Response {
        type Question = fn(&Document, Option<usize>) -> Option<Value>;
        let question: Question = match &*method {
            "textDocument/hover" => |document, position| document.hover(position?),
            "textDocument/definition" => |document, position| document.definition(position?),
            "textDocument/completion" => |document, position| Some(document.completions(position?)),
            "textDocument/semanticTokens/full" => |document, _| Some(document.tokens()),
            "textDocument/formatting" => |document, _| document.formatting(),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("`{method}` is not supported"),
                );
            }
        };
        let document =
            params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
        Response::new_ok(
            id,
            document.and_then(|document| {
                question(&document, document.lines.offset(&params["position"]))
            }),
        )
    }
}
