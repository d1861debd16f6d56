//! Reads and writes the protocol's messages. `lsp_server` has a reader too, but it allocates
//! whatever length a header states, and ends at the first body that it cannot parse.

use lsp_server::{ErrorCode, Message, RequestId};
use serde_json::{Value, json};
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
                Err(reason) => return drop(sender.send(Incoming::Broken(reason))),
            };
            if sender.send(incoming).is_err() {
                return;
            }
        }
    })?;
    Ok(receiver)
}

pub fn send(message: impl Into<Message>) -> std::io::Result<()> {
    message.into().write(&mut std::io::stdout().lock())
}

/// An error for a request whose id may be unknown, which `Response` cannot say.
pub fn refuse(id: Option<RequestId>, code: ErrorCode, reason: &str) -> std::io::Result<()> {
    let error = json!({ "code": code as i32, "message": reason });
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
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
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = String::new();
        let read = input.read_line(&mut line).map_err(|_| "a message's header is not text")?;
        if input.limit() == 0 {
            return Err(format!("a message's header is longer than {MAX_HEADER_BYTES} bytes"));
        } else if read == 0 {
            let is_cut_short = "the input ends within a message's header";
            return if has_begun { Err(is_cut_short.to_owned()) } else { Ok(None) };
        }
        let line = line.trim();
        if line.is_empty() && has_begun {
            return length.map(Some).ok_or("a message has no Content-Length".to_owned());
        } else if line.is_empty() {
            continue;
        }
        has_begun = true;
        let (name, value) =
            line.split_once(':').ok_or_else(|| format!("`{line:.40}` is not a header"))?;
        if name.eq_ignore_ascii_case("Content-Length") {
            length = value.trim().parse().ok().filter(|&length| length <= MAX_BODY_BYTES);
            if length.is_none() {
                return Err(format!("`{line:.40}` is not a length from 0 to {MAX_BODY_BYTES}"));
            }
        }
    }
}

fn parse(body: &[u8]) -> Incoming {
    let value: Value = match serde_json::from_slice(body) {
        Ok(value) => value,
        Err(error) => {
            let reason = format!("the message is not JSON: {error}");
            return Incoming::Malformed { id: None, code: ErrorCode::ParseError, reason };
        }
    };
    let id = serde_json::from_value(value["id"].clone()).ok();
    let (has_id, has_method) = (!value["id"].is_null(), value.get("method").is_some());
    match serde_json::from_value(value) {
        // A request with a faulty id or method passes for one of these, and would get no answer.
        Ok(Message::Notification(_)) if has_id => {}
        Ok(Message::Response(_)) if has_method => {}
        Ok(message) => return Incoming::Message(message),
        Err(_) => {}
    }
    let reason = "the message is not a request, a response or a notification".to_owned();
    Incoming::Malformed { id, code: ErrorCode::InvalidRequest, reason }
}
