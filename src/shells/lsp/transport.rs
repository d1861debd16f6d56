//! Reads and writes the protocol's messages.
//!
//! `lsp_server` writes them. Its reader is not used, because it allocates whatever length a header
//! states, and its errors do not tell a faulty body, which can be skipped, from a faulty header.

use lsp_server::{ErrorCode, Message, RequestId, Response, ResponseError};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

/// Room for the largest rule file, with its characters escaped.
const MAX_BODY_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 8 << 10;
/// How many messages are read ahead.
const BACKLOG: usize = 64;

pub enum Incoming {
    Message(Message),
    /// A body that is no message. The next one can be read all the same.
    Malformed {
        id: Option<RequestId>,
        code: ErrorCode,
        reason: String,
    },
    /// Why the next message cannot be found. Nothing comes after this.
    Broken(String),
}

/// What arrives on standard input, until that ends.
pub fn listen() -> std::io::Result<Receiver<Incoming>> {
    let (sender, receiver) = sync_channel(BACKLOG);
    std::thread::Builder::new().spawn(move || {
        let mut input = std::io::stdin().lock();
        loop {
            let incoming = match read_body(&mut input) {
                Ok(Some(body)) => parse(&body),
                Ok(None) => return,
                Err(reason) => Incoming::Broken(reason),
            };
            let is_last = matches!(incoming, Incoming::Broken(_));
            if sender.send(incoming).is_err() || is_last {
                return;
            }
        }
    })?;
    Ok(receiver)
}

pub fn send(message: impl Into<Message>) -> std::io::Result<()> {
    message.into().write(&mut std::io::stdout().lock())
}

/// Answers with an error. Where the request's id is unknown, JSON-RPC wants `"id": null`.
pub fn refuse(id: Option<RequestId>, code: ErrorCode, reason: &str) -> std::io::Result<()> {
    /// `lsp_server::Response` cannot have a null id.
    #[derive(Serialize)]
    struct ResponseWithoutId {
        jsonrpc: &'static str,
        id: (),
        error: ResponseError,
    }

    let error = ResponseError { code: code as i32, message: reason.to_owned(), data: None };
    if let Some(id) = id {
        return send(Response { id, response_result: Err(error) });
    }
    let body = serde_json::to_string(&ResponseWithoutId { jsonrpc: "2.0", id: (), error })?;
    let mut output = std::io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// `None` if the input ends between messages.
fn read_body(input: &mut impl BufRead) -> Result<Option<Vec<u8>>, String> {
    let Some(length) = read_header(input)? else { return Ok(None) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).map_err(|error| error.to_string())?;
    if (body.len() as u64) < length {
        return Err(format!("the input ends after {} of a message's {length} bytes", body.len()));
    }
    Ok(Some(body))
}

/// The length of the body that follows.
fn read_header(input: &mut impl BufRead) -> Result<Option<u64>, String> {
    let mut input = input.take(MAX_HEADER_BYTES);
    let mut length = None;
    let mut has_begun = false;
    loop {
        let mut line = String::new();
        let read = input.read_line(&mut line).map_err(|_| "a message's header is not text")?;
        if input.limit() == 0 {
            return Err(format!("a message's header is longer than {MAX_HEADER_BYTES} bytes"));
        } else if read == 0 && has_begun {
            return Err("the input ends within a message's header".to_owned());
        } else if read == 0 {
            return Ok(None);
        }
        let line = line.trim();
        if line.is_empty() && has_begun {
            break;
        } else if line.is_empty() {
            continue;
        }
        has_begun = true;
        let Some((name, value)) = line.split_once(':') else {
            return Err(format!("`{line:.40}` is not a header"));
        };
        if name.eq_ignore_ascii_case("Content-Length") {
            match value.trim().parse() {
                Ok(stated) if stated <= MAX_BODY_BYTES => length = Some(stated),
                _ => {
                    return Err(format!("`{line:.40}` is not a length from 0 to {MAX_BODY_BYTES}"));
                }
            }
        }
    }
    if length.is_none() {
        return Err("a message has no Content-Length".to_owned());
    }
    Ok(length)
}

/// The fields that show what a message was meant to be, even if they are of the wrong type.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<Id>,
    method: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Id {
    Valid(RequestId),
    Faulty(IgnoredAny),
}

fn parse(body: &[u8]) -> Incoming {
    let json: serde_json::Value = match serde_json::from_slice(body) {
        Ok(json) => json,
        Err(error) => {
            let reason = format!("the message is not JSON: {error}");
            return Incoming::Malformed { id: None, code: ErrorCode::ParseError, reason };
        }
    };
    let envelope = Envelope::deserialize(&json).unwrap_or_default();
    match Message::deserialize(json) {
        // A request with a faulty id or method passes for one of these, and would get no answer.
        Ok(Message::Notification(_)) if envelope.id.is_some() => {}
        Ok(Message::Response(_)) if envelope.method.is_some() => {}
        Ok(message) => return Incoming::Message(message),
        Err(_) => {}
    }
    let id = match envelope.id {
        Some(Id::Valid(id)) => Some(id),
        Some(Id::Faulty(_)) | None => None,
    };
    let reason = "the message is not a request, a response or a notification".to_owned();
    Incoming::Malformed { id, code: ErrorCode::InvalidRequest, reason }
}
