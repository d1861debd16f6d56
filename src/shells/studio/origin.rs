//! Keeps other sites out. One can reach this port through the browser: under a name of its own,
//! which shows in Host, or from a page of its own, which shows in Origin.

use super::reply::Reply;
use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

pub fn admit(head: &Parts, port: u16) -> Result<(), Reply> {
    let host = head.headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_own_host(host, port) {
        return Err(Reply::refusal(StatusCode::FORBIDDEN, "the Host is not the studio's"));
    }
    let is_own_page = match head.headers.get(ORIGIN) {
        Some(origin) => *origin == format!("http://{host}"),
        // A browser leaves it out when it fetches a page or a style, but never when it posts.
        None => head.method == Method::GET,
    };
    if !is_own_page {
        return Err(Reply::refusal(StatusCode::FORBIDDEN, "the Origin is not the studio's"));
    }
    Ok(())
}

fn is_own_host(host: &str, own_port: u16) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    ["127.0.0.1", "localhost"].contains(&name) && port == own_port.to_string()
}
