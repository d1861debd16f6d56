//! The language server, on standard input and output.

mod answers;
mod library;
mod positions;

use crate::check::Checker;
use crate::ide::Analysis;
use crate::workbench::files::Texts;
use answers::{CLASSES, Document};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use positions::{Lines, path_of};
use serde_json::{Value, json};
use std::collections::BTreeMap;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
struct Server {
    /// By URI: the documents that are open.
    texts: BTreeMap<String, String>,
    /// Dropped on any change, since a file may use another.
    analyses: BTreeMap<String, Analysis>,
    has_news: bool,
}

/// Returns whether the editor asked it to shut down, rather than going away.
pub fn serve() -> Outcome<bool> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let about = json!({ "name": "sudolog", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    let (mut server, mut is_shut_down) = (Server::default(), false);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => {
                is_shut_down = true;
                break;
            }
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notice) if notice.method == "exit" => break,
            Message::Notification(notice) => {
                let closed = server.take_notice(notice);
                closed
                    .map(|uri| connection.sender.send(publication(&uri, Vec::new())))
                    .transpose()?;
            }
            Message::Response(_) => {}
        }
        // While changes keep coming, what they do to the diagnostics can wait.
        if connection.receiver.is_empty() {
            server.diagnostics().into_iter().try_for_each(|news| connection.sender.send(news))?;
        }
    }
    drop(connection);
    threads.join()?;
    Ok(is_shut_down)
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

fn publication(uri: &str, diagnostics: Vec<Value>) -> Message {
    let method = "textDocument/publishDiagnostics".to_owned();
    Notification::new(method, json!({ "uri": uri, "diagnostics": diagnostics })).into()
}

impl Server {
    /// Returns the URI of a document that was closed.
    fn take_notice(&mut self, Notification { method, params }: Notification) -> Option<String> {
        let uri = params["textDocument"]["uri"].as_str()?.to_owned();
        self.analyses.clear();
        self.has_news = true;
        match &*method {
            "textDocument/didOpen" => {
                _ = self.texts.insert(uri, params["textDocument"]["text"].as_str()?.to_owned())
            }
            "textDocument/didChange" => {
                let text = self.texts.get_mut(&uri)?;
                for change in params["contentChanges"].as_array()? {
                    let lines = Lines::of(text);
                    let [start, end] =
                        ["start", "end"].map(|side| lines.offset(&change["range"][side]));
                    let (start, end) = start.zip(end).unwrap_or((0, text.len()));
                    text.replace_range(start..end.max(start), change["text"].as_str()?);
                }
            }
            "textDocument/didClose" => return self.texts.remove(&uri).map(|_| uri),
            _ => {}
        }
        None
    }

    fn document<'a>(&'a mut self, uri: &'a str) -> Option<Document<'a>> {
        if !self.analyses.contains_key(uri) {
            let texts: Vec<_> =
                self.texts.iter().map(|(uri, text)| (path_of(uri), text.clone())).collect();
            let analysis = Analysis::of(
                Checker::for_editing(),
                &path_of(uri),
                &Texts { texts: &texts, reads_disk: true },
            );
            self.analyses.insert(uri.to_owned(), analysis.ok()?);
        }
        let analysis = &self.analyses[uri];
        Some(Document { uri, analysis, lines: Lines::of(analysis.text()) })
    }

    fn diagnostics(&mut self) -> Vec<Message> {
        let has_news = std::mem::take(&mut self.has_news);
        let uris = self.texts.keys().filter(|uri| has_news && !library::is_copy(&path_of(uri)));
        let uris: Vec<String> = uris.cloned().collect();
        uris.iter()
            .filter_map(|uri| Some(publication(uri, self.document(uri)?.diagnostics())))
            .collect()
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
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
        let document = params["textDocument"]["uri"].as_str().and_then(|uri| self.document(uri));
        Response::new_ok(
            id,
            document.and_then(|document| {
                question(&document, document.lines.offset(&params["position"]))
            }),
        )
    }
}
