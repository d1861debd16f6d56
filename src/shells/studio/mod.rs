//! The studio's server. It keeps nothing between requests; the page in `web/` holds the edits.

mod assets;
mod http;
mod origin;
mod reply;
mod runner;

use http::Request;
use hyper::{Method, StatusCode};
use reply::Reply;
use runner::Runner;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;

pub const USUAL_PORT: u16 = 8181;
const MAX_CONNECTIONS: usize = 32;
/// After a failure to accept, as when file handles have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

pub struct Studio {
    pub port: u16,
    listener: TcpListener,
    runner: Arc<Runner>,
    /// One thread serves all the connections.
    runtime: Runtime,
}

impl Studio {
    /// Without a port: the usual one, or any if that is taken.
    pub fn open(
        port: Option<u16>,
        files: Vec<PathBuf>,
        time_limit: Duration,
    ) -> std::io::Result<Studio> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let bind = |port| runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let listener = match port {
            Some(port) => bind(port)?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        let port = listener.local_addr()?.port();
        Ok(Studio { port, listener, runner: Arc::new(Runner::new(files, time_limit)), runtime })
    }

    /// Until the process ends.
    pub fn serve(&self) {
        self.runtime.block_on(self.accept_connections());
    }

    async fn accept_connections(&self) {
        let free_places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        loop {
            let Ok((stream, _)) = self.listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            // One too many is closed without an answer.
            let Ok(place) = free_places.clone().try_acquire_owned() else { continue };
            let port = self.port;
            let runner = self.runner.clone();
            tokio::spawn(async move {
                // A connection that breaks concerns only its own client.
                let _ = http::exchange(stream, |request| answer(request, port, &runner)).await;
                drop(place);
            });
        }
    }
}

async fn answer(request: Request, port: u16, runner: &Runner) -> Reply {
    if let Err(refusal) = origin::admit(&request.head, port) {
        return refusal;
    }
    let uri = &request.head.uri;
    let found = match (&request.head.method, uri.path().strip_prefix("/api/")) {
        // A whole URL, as is sent to a proxy, names a host that `admit` has not looked at.
        _ if uri.host().is_some() => None,
        (&Method::GET, None) => assets::at(uri.path()),
        (&Method::POST, Some(job)) => runner.run(job, &request).await,
        _ => None,
    };
    found.unwrap_or_else(|| Reply::refusal(StatusCode::NOT_FOUND, "there is no such page"))
}

#[test]
fn it_listens_only_on_the_loopback_address() {
    let studio = Studio::open(Some(0), Vec::new(), Duration::ZERO).unwrap();
    assert_eq!(studio.listener.local_addr().unwrap().ip(), Ipv4Addr::LOCALHOST);
}
