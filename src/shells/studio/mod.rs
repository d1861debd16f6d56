//! The studio's server. It keeps nothing between requests; the page in `web/` holds the edits.

mod http;
mod jobs;

use crate::workbench::STACK_BYTES;
use http::{Request, Response};
use jobs::Job;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use sudolog_language::logic::Watch;

pub const USUAL_PORT: u16 = 8181;
const MAX_CONNECTIONS: usize = 32;
const MAX_JOBS: usize = 8;

const ASSETS: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("../../../web/studio/index.html")),
    ("/picture.css", "text/css", sudolog_formats::picture::STYLE),
    ("/viewer.css", "text/css", include_str!("../../../web/viewer.css")),
    ("/viewer.js", "text/javascript", include_str!("../../../web/viewer.js")),
    ("/studio/studio.css", "text/css", include_str!("../../../web/studio/studio.css")),
    ("/studio/main.js", "text/javascript", include_str!("../../../web/studio/main.js")),
    ("/studio/editor.js", "text/javascript", include_str!("../../../web/studio/editor.js")),
    ("/studio/origin.js", "text/javascript", include_str!("../../../web/studio/origin.js")),
    ("/studio/server.js", "text/javascript", include_str!("../../../web/studio/server.js")),
    ("/studio/shelf.js", "text/javascript", include_str!("../../../web/studio/shelf.js")),
];

pub struct Studio {
    listener: TcpListener,
    pub port: u16,
    /// The only ones that it reads.
    files: Vec<PathBuf>,
    /// For each request.
    time_limit: Duration,
    connections: AtomicUsize,
    jobs: AtomicUsize,
}

/// One of a limited number, given back when it is dropped.
struct Permit<'a>(&'a AtomicUsize);

impl<'a> Permit<'a> {
    fn take(taken: &'a AtomicUsize, most: usize) -> Option<Self> {
        taken
            .fetch_update(Relaxed, Relaxed, |count| (count < most).then_some(count + 1))
            .ok()
            .map(|_| Permit(taken))
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// Stops a job on time, or when the page has hung up, which is how it cancels.
struct Leash {
    /// It does not block.
    stream: TcpStream,
    deadline: Option<Instant>,
}

impl Watch for Leash {
    fn wants_to_stop(&self) -> bool {
        let is_waiting = self
            .stream
            .peek(&mut [0])
            .is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock);
        !is_waiting || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Studio {
    /// Without a port: the usual one, or any if that is taken.
    pub fn open(
        port: Option<u16>,
        files: Vec<PathBuf>,
        time_limit: Duration,
    ) -> std::io::Result<Studio> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
        let (port, (connections, jobs)) = (listener.local_addr()?.port(), Default::default());
        Ok(Studio { listener, port, files, time_limit, connections, jobs })
    }

    /// Until the process ends.
    pub fn serve(&self) {
        std::thread::scope(|threads| {
            for stream in self.listener.incoming().flatten() {
                let Some(permit) = Permit::take(&self.connections, MAX_CONNECTIONS) else {
                    continue;
                };
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES / 4).spawn_scoped(
                    threads,
                    move || {
                        let answer =
                            http::read(&stream).and_then(|request| self.answer(&request, &stream));
                        answer.unwrap_or_else(|refusal| refusal).send(&stream);
                        drop(permit);
                    },
                );
            }
        });
    }

    fn answer(&self, request: &Request, stream: &TcpStream) -> Result<Response, Response> {
        self.admit(request)?;
        let path = request.path.split('?').next().unwrap_or_default();
        let asset = ASSETS.iter().find(|(own, ..)| *own == path);
        match (&*request.method, asset, path.strip_prefix("/api/").and_then(jobs::named)) {
            ("GET", Some(&(_, media, body)), _) => {
                Ok(Response { status: "200 OK", media, body: body.to_owned() })
            }
            ("POST", _, Some(work)) => {
                let busy = || {
                    Response::refusal("503 Service Unavailable", "the studio is busy; try again")
                };
                let _permit = Permit::take(&self.jobs, MAX_JOBS).ok_or_else(busy)?;
                let order = serde_json::from_slice(&request.body).map_err(|error| {
                    Response::refusal(
                        "400 Bad Request",
                        &format!("cannot read the request: {error}"),
                    )
                })?;
                let stream =
                    stream.try_clone().and_then(|own| own.set_nonblocking(true).map(|()| own));
                let leash = Leash {
                    stream: stream.map_err(|_| busy())?,
                    deadline: Instant::now().checked_add(self.time_limit),
                };
                Ok(match Job::new(order, &self.files, Arc::new(leash)).run(work) {
                    Ok(result) => Response::json("200 OK", result),
                    Err(failure) => Response::json("422 Unprocessable Content", failure.json()),
                })
            }
            _ => Err(Response::refusal("404 Not Found", "there is no such page")),
        }
    }

    /// Another site can reach this port through the browser: under a name of its own, which shows
    /// in Host, or from a page of its own, which shows in Origin.
    fn admit(&self, request: &Request) -> Result<(), Response> {
        let is_own = |host: &&str| {
            let (name, port) = host.split_once(':').unwrap_or((host, "80"));
            ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string()
        };
        let forbidden = |message| Response::refusal("403 Forbidden", message);
        let host = request
            .header("host")
            .filter(is_own)
            .ok_or_else(|| forbidden("the Host is not the studio's"))?;
        match request.header("origin") {
            Some(origin) if origin.strip_prefix("http://") == Some(host) => Ok(()),
            None if request.method == "GET" => Ok(()),
            _ => Err(forbidden("the Origin is not the studio's")),
        }
    }
}
