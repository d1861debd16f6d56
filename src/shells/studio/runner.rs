//! Runs the page's jobs: a few at once, each on a thread of its own and for a limited time.

use super::http::{Client, Request};
use super::reply::Reply;
use crate::shells::jobs::{self, answer_job};
use crate::{Observer, Stop};
use hyper::StatusCode;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

const MAX_JOBS: usize = 8;

pub struct Runner {
    /// The only ones that a job may read.
    files: Arc<[PathBuf]>,
    /// For each job.
    time_limit: Duration,
    free_places: Arc<Semaphore>,
}

/// Stops a job on time, or when the page has hung up, which is how it cancels.
struct Leash {
    client: Client,
    deadline: Option<Instant>,
}

impl Observer for Leash {
    fn stop(&self) -> Option<Stop> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        (is_late || !self.client.is_waiting()).then_some(Stop::Time)
    }
}

impl Runner {
    pub fn new(files: Vec<PathBuf>, time_limit: Duration) -> Runner {
        Runner { files: files.into(), time_limit, free_places: Arc::new(Semaphore::new(MAX_JOBS)) }
    }

    /// `None` if no job has that name.
    pub async fn run(&self, name: &str, request: &Request) -> Option<Reply> {
        let (name, order, files) = (name.to_owned(), request.body.clone(), self.files.clone());
        let deadline = Instant::now().checked_add(self.time_limit);
        let leash = Arc::new(Leash { client: request.client.clone(), deadline });
        let job = move || {
            let jobs::Reply { status, json } = answer_job(&name, &order, &files, leash)?;
            Some(Reply::json(StatusCode::from_u16(status).ok()?, json))
        };
        self.on_own_thread(job).await
    }

    /// The server's one thread must stay free for other requests.
    async fn on_own_thread(
        &self,
        job: impl FnOnce() -> Option<Reply> + Send + 'static,
    ) -> Option<Reply> {
        let Ok(place) = self.free_places.clone().try_acquire_owned() else { return Some(busy()) };
        let running = tokio::task::spawn_blocking(move || {
            let reply = job();
            // Before the reply, so that the page's next job finds the place free.
            drop(place);
            reply
        });
        running.await.unwrap_or_else(|_| {
            let message = "sudolog has a bug; the studio's terminal shows where";
            Some(Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, message))
        })
    }
}

fn busy() -> Reply {
    Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "the studio is busy; try again")
}
