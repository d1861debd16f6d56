//! The page and its scripts and styles, which are built into the program.

use super::reply::Reply;
use hyper::StatusCode;

/// The path, the media type and the text of each.
const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("../../../web/studio/index.html")),
    ("/picture.css", "text/css", crate::Film::STYLE),
    ("/viewer.css", "text/css", include_str!("../../../web/viewer.css")),
    ("/viewer.js", "text/javascript", include_str!("../../../web/viewer.js")),
    ("/studio/studio.css", "text/css", include_str!("../../../web/studio/studio.css")),
    ("/studio/main.js", "text/javascript", include_str!("../../../web/studio/main.js")),
    ("/studio/editor.js", "text/javascript", include_str!("../../../web/studio/editor.js")),
    ("/studio/assistant.js", "text/javascript", include_str!("../../../web/studio/assistant.js")),
    ("/studio/engine.js", "text/javascript", include_str!("../../../web/studio/engine.js")),
    ("/studio/link.js", "text/javascript", include_str!("../../../web/studio/link.js")),
    ("/studio/visit.js", "text/javascript", include_str!("../../../web/studio/visit.js")),
    ("/studio/jobs.js", "text/javascript", include_str!("../../../web/studio/jobs.js")),
    ("/studio/pad.js", "text/javascript", include_str!("../../../web/studio/pad.js")),
    ("/studio/results.js", "text/javascript", include_str!("../../../web/studio/results.js")),
    ("/studio/server.js", "text/javascript", include_str!("../../../web/studio/server.js")),
    ("/studio/shelf.js", "text/javascript", include_str!("../../../web/studio/shelf.js")),
];

pub fn at(path: &str) -> Option<Reply> {
    let &(_, media, text) = ASSETS.iter().find(|(own, ..)| *own == path)?;
    Some(Reply { status: StatusCode::OK, media, body: text.into() })
}
