//! One connection, which carries one request. hyper speaks HTTP; this sets the limits on size and
//! time. hyper itself refuses headers that are faulty (400) or too long (431).

use super::reply::Reply;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout, timeout_at};

const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_BODY_BYTES: usize = 1 << 20;
/// For a request to arrive, and again for its answer to leave.
const PATIENCE: Duration = Duration::from_secs(10);
/// For the client to finish sending, once it has been answered.
const LINGER: Duration = Duration::from_secs(1);

/// A request that has arrived in full.
pub struct Request {
    pub head: hyper::http::request::Parts,
    pub body: Bytes,
    pub client: Client,
}

/// A second handle on the connection, through which a job's thread can see it close.
#[derive(Clone)]
pub struct Client(Arc<std::net::TcpStream>);

impl Client {
    /// A client that waits for its answer sends nothing, not even the end of its stream.
    pub fn is_waiting(&self) -> bool {
        // This returns at once, because tokio's sockets do not block.
        matches!(self.0.peek(&mut [0]), Err(error) if error.kind() == ErrorKind::WouldBlock)
    }
}

/// Reads a request, sends what `answer` makes of it, and closes the connection.
pub async fn exchange<F: Future<Output = Reply>>(
    stream: TcpStream,
    answer: impl Fn(Request) -> F,
) -> std::io::Result<()> {
    let stream = stream.into_std()?;
    let client = Client(Arc::new(stream.try_clone()?));
    let mut stream = TcpStream::from_std(stream)?;

    let arrival_deadline = Instant::now() + PATIENCE;
    let answered = Notify::new();
    let service = service_fn(|request: hyper::Request<Incoming>| async {
        let (head, body) = request.into_parts();
        let reply = match read_body(body, arrival_deadline).await {
            Ok(body) => answer(Request { head, body, client: client.clone() }).await,
            Err(refusal) => refusal,
        };
        answered.notify_one();
        reply.into_response()
    });
    let connection = http1::Builder::new()
        .keep_alive(false)
        // A client that has stopped sending, and so cancelled its job, may still read the answer.
        .half_close(true)
        .max_header_size(MAX_HEAD_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(&mut stream), service);
    // hyper would wait for ever for a client that does not take its answer.
    let answer_is_overdue = async {
        answered.notified().await;
        sleep(PATIENCE).await;
    };
    tokio::select! {
        _ = connection => {}
        () = answer_is_overdue => {}
    }

    // To close with unread bytes would reset the connection, and lose the answer.
    stream.shutdown().await?;
    timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await??;
    Ok(())
}

async fn read_body(body: Incoming, deadline: Instant) -> Result<Bytes, Reply> {
    // A stated length can be refused at once; a body that comes in chunks has to be counted.
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout_at(deadline, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(Reply::refusal(StatusCode::BAD_REQUEST, "the request is incomplete, or not HTTP")),
    }
}

fn too_large() -> Reply {
    let message =
        format!("the studio takes {} MiB of rules and puzzle at most", MAX_BODY_BYTES >> 20);
    Reply::refusal(StatusCode::PAYLOAD_TOO_LARGE, &message)
}
