//! As much of HTTP/1.1 as one page needs: one request for each connection, within limits.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_BODY_BYTES: usize = 1 << 20;
/// For a request to arrive, and for an answer to leave.
const PATIENCE: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src \
                      'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors \
                      'none'";

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    /// The name must be in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }
}

pub struct Response {
    pub status: &'static str,
    pub media: &'static str,
    pub body: String,
}

impl Response {
    pub fn json(status: &'static str, body: serde_json::Value) -> Response {
        Response { status, media: "application/json", body: body.to_string() }
    }

    pub fn refusal(status: &'static str, message: &str) -> Response {
        Response::json(status, serde_json::json!({ "error": message }))
    }

    pub fn send(&self, mut stream: &TcpStream) {
        let Response { status, media, body } = self;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {media}; charset=utf-8\r\nContent-Length: \
             {}\r\nContent-Security-Policy: {POLICY}\r\nX-Content-Type-Options: \
             nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\nCache-Control: \
             no-store\r\nConnection: close\r\n\r\n",
            body.len()
        );
        let _ = stream.set_nonblocking(false).and(stream.set_write_timeout(Some(PATIENCE)));
        let _ = stream.write_all((head + body).as_bytes()).and(stream.shutdown(Shutdown::Write));
        // To close with unread bytes would reset the connection, and lose the answer.
        let mut unread = Deadline(stream, Instant::now() + Duration::from_secs(1));
        let _ = std::io::copy(&mut unread, &mut std::io::sink());
    }
}

struct Deadline<'a>(&'a TcpStream, Instant);

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        // A timeout of zero is an error, as it should be here.
        self.0.set_read_timeout(Some(self.1.saturating_duration_since(Instant::now())))?;
        self.0.read(buffer)
    }
}

pub fn read(stream: &TcpStream) -> Result<Request, Response> {
    let malformed =
        || Response::refusal("400 Bad Request", "the request is incomplete, or not HTTP");
    let (mut source, mut bytes) = (Deadline(stream, Instant::now() + PATIENCE), Vec::new());
    let mut request = loop {
        let mut chunk = [0; 4096];
        let count =
            source.read(&mut chunk).ok().filter(|count| *count > 0).ok_or_else(malformed)?;
        bytes.extend(&chunk[..count]);
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut head = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(length) = head.parse(&bytes).map_err(|_| malformed())? {
            let header = |header: &httparse::Header| {
                (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
            };
            break Request {
                method: head.method.unwrap_or_default().to_owned(),
                path: head.path.unwrap_or_default().to_owned(),
                headers: head.headers.iter().map(header).collect(),
                body: bytes[length..].to_vec(),
            };
        } else if bytes.len() > MAX_HEAD_BYTES {
            return Err(Response::refusal(
                "431 Request Header Fields Too Large",
                "the headers are too long",
            ));
        }
    };
    let length: usize =
        request.header("content-length").unwrap_or("0").parse().map_err(|_| malformed())?;
    if length > MAX_BODY_BYTES {
        let message =
            format!("the studio takes {} MiB of rules and puzzle at most", MAX_BODY_BYTES >> 20);
        return Err(Response::refusal("413 Content Too Large", &message));
    }
    let received = request.body.len().min(length);
    request.body.resize(length, 0);
    source.read_exact(&mut request.body[received..]).map_err(|_| malformed())?;
    Ok(request)
}
