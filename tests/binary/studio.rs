//! The guards of the studio's server. `web/tests/` drives its page.

use crate::common::{Folder, read};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

struct Studio {
    server: Child,
    host: String,
}

impl Studio {
    fn start(arguments: &[&str]) -> Studio {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sudolog"));
        command.args(["studio", "--port", "0", "--format", "json"]).args(arguments);
        let (mut server, mut line) =
            (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Studio { server, host: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.replace("HOST", &self.host).as_bytes()).unwrap();
        stream
    }

    /// The status and the body.
    fn exchange(&self, request: &str) -> (u16, String) {
        finish(self.open(request))
    }

    fn ask(&self, job: &str, order: Value) -> Value {
        serde_json::from_str(&self.exchange(&post(job, order)).1).unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

fn finish(mut stream: TcpStream) -> (u16, String) {
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}

fn post(job: &str, order: Value) -> String {
    let body = order.to_string();
    format!(
        "POST /api/{job} HTTP/1.1\r\nHost: HOST\r\nOrigin: http://HOST\r\nContent-Length: \
         {}\r\n\r\n{body}",
        body.len()
    )
}

#[test]
fn only_its_own_page_is_served_and_only_within_limits() {
    let studio = Studio::start(&[]);
    assert!(studio.host.starts_with("127.0.0.1:"));
    let (page, job) = ("GET / HTTP/1.1\r\nHost: HOST\r\n\r\n", post("start", json!({})));
    for (request, status) in [
        (page.to_owned(), 200),
        (job.clone(), 200),
        (page.replace("HOST", "studio.example"), 403),
        (page.replace("HOST", "localhost:1"), 403),
        (job.replace("http://HOST", "http://studio.example"), 403),
        (job.replace("http://HOST", "null"), 403),
        (job.replace("Origin: http://HOST\r\n", ""), 403),
        (page.replace(" / ", " /../Cargo.toml "), 404),
        (post("check", json!({ "source": " ".repeat(2 << 20) })), 413),
        (page.replace("Host", &format!("Cookie: {}\r\nHost", "a".repeat(100_000))), 431),
        (job.replace("{}", "[["), 400),
        ("\0\r\n\r\n".to_owned(), 400),
    ] {
        assert_eq!(studio.exchange(&request).0, status, "{request:.200}");
    }
}

#[test]
fn it_reads_only_the_files_that_were_named() {
    let folder = Folder::create();
    let [named, other] =
        ["named.rules", "other.rules"].map(|name| folder.file(name, "theory t { W }"));
    let studio = Studio::start(&[&named]);
    assert_eq!(
        studio.ask("start", json!({}))["files"],
        json!([{ "name": named, "source": "theory t { W }" }])
    );
    let first_code = |file: &str| {
        studio.ask("check", json!({ "name": "a.rules", "source": format!("use \"{file}\"") }))
            ["diagnostics"][0]["code"]
            .clone()
    };
    assert_eq!([first_code(&named), first_code(&other)], [Value::Null, json!("unreadable-file")]);
}

/// No puzzle needs a rule that never fires.
fn endless_job() -> String {
    post(
        "generate",
        json!({
            "name": "a.rules",
            "source": "@level(1) rule r(x: Label) { given(x) and not value(x) => value(x) }",
        }),
    )
}

#[test]
fn a_job_ends_on_time_or_when_the_page_hangs_up() {
    assert!(
        Studio::start(&["--time-limit", "0.2"]).exchange(&endless_job()).1.contains("time allowed")
    );
    let studio = Studio::start(&["--time-limit", "100000"]);
    let running = studio.open(&endless_job());
    assert!(studio.ask("show", json!({ "puzzle": read("examples/easy.txt") }))["film"].is_object());
    running.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(finish(running).0, 422);
}

#[test]
fn a_library_rule_opens_with_all_that_it_rests_on() {
    let studio = Studio::start(&[]);
    for (name, part) in [
        ("braid", "chain whip("),
        ("x-wing", "predicate naked["),
        ("xyzt-chain", "chain nrc("),
        ("all", "rule als-xz"),
    ] {
        let source = studio.ask("library", json!({ "list": name }))["source"].take();
        assert!(source.as_str().unwrap().contains(part), "{source}");
        assert_eq!(source.as_str().unwrap().contains("chain nrcz "), name == "all");
        assert_eq!(
            studio.ask("check", json!({ "name": "a.rules", "source": source }))["diagnostics"],
            json!([])
        );
    }
}
