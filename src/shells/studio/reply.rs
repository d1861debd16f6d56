//! An answer to the page, and the headers that every answer carries.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Response, StatusCode, header};
use serde::Serialize;

/// The page may load only the studio's own files, and no other page may frame it.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src \
                      'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors \
                      'none'";

pub struct Reply {
    pub status: StatusCode,
    pub media: &'static str,
    pub body: Bytes,
}

#[derive(Serialize)]
struct Refusal<'a> {
    error: &'a str,
}

impl Reply {
    pub fn json(status: StatusCode, json: String) -> Reply {
        Reply { status, media: "application/json", body: json.into() }
    }

    pub fn refusal(status: StatusCode, message: &str) -> Reply {
        let json = serde_json::to_string(&Refusal { error: message });
        Reply::json(status, json.expect("a message is plain data"))
    }

    pub fn into_response(self) -> hyper::http::Result<Response<Full<Bytes>>> {
        Response::builder()
            .status(self.status)
            .header(header::CONTENT_TYPE, format!("{}; charset=utf-8", self.media))
            .header(header::CONTENT_SECURITY_POLICY, POLICY)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header("cross-origin-resource-policy", "same-origin")
            .header(header::CACHE_CONTROL, "no-store")
            .body(Full::new(self.body))
    }
}
