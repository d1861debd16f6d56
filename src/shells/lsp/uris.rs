//! Converts between the protocol's URIs and paths.

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b':');

/// A document that is no file of this machine gets a path that names none.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(path) = local_path(uri) else { return uri.replace('/', "-").into() };
    let path = percent_decode_str(path).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    if has_drive { path[1..].into() } else { path[..].into() }
}

/// The `/path` of `file:/path`, `file:///path` or `file://localhost/path`, still escaped.
fn local_path(uri: &str) -> Option<&str> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let Some(host_and_path) = rest.strip_prefix("//") else { return Some(rest) };
    let (host, path) = host_and_path.split_at(host_and_path.find('/')?);
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
        Some(path)
    } else if cfg!(windows) {
        // A share, as in `//server/folder`.
        Some(rest)
    } else {
        None
    }
}

pub fn uri_of(path: &Path) -> Uri {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Uri(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)))
}
