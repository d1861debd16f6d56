//! Runs the page's jobs: a few at once, each on a thread of its own and for a limited time.

use super::http::{Client, Request};
use super::job::Job;
use super::reply::Reply;
use super::work;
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
        let work = work::named(name)?;
        let order = request.body.clone();
        let files = self.files.clone();
        let deadline = Instant::now().checked_add(self.time_limit);
        let leash = Arc::new(Leash { client: request.client.clone(), deadline });
        let job = move || {
            let order = match serde_json::from_slice(&order) {
                Ok(order) => order,
                Err(error) => {
                    let message = format!("cannot read the request: {error}");
                    return Reply::refusal(StatusCode::BAD_REQUEST, &message);
                }
            };
            match Job::new(order, &files, leash).run(work) {
                Ok(result) => Reply::json(StatusCode::OK, &result),
                Err(failure) => Reply::json(StatusCode::UNPROCESSABLE_ENTITY, &failure),
            }
        };
        Some(self.on_own_thread(job).await)
    }

    /// The server's one thread must stay free for other requests.
    async fn on_own_thread(&self, job: impl FnOnce() -> Reply + Send + 'static) -> Reply {
        let Ok(place) = self.free_places.clone().try_acquire_owned() else { return busy() };
        let running = tokio::task::spawn_blocking(move || {
            let reply = job();
            // Before the reply, so that the page's next job finds the place free.
            drop(place);
            reply
        });
        match running.await {
            Ok(reply) => reply,
            Err(_) => Reply::refusal(
                StatusCode::INTERNAL_SERVER_ERROR,
                "sudolog has a bug; the studio's terminal shows where",
            ),
        }
    }
}

fn busy() -> Reply {
    Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "the studio is busy; try again")
}
