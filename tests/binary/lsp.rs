//! An exchange with the language server, as an editor has it.

use crate::common::{Folder, sudolog_reading};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    /// A server that waits for `initialize`, and keeps its copies of the library in the folder.
    fn start(folder: &Folder, uri: String) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sudolog"));
        command.arg("lsp").env("XDG_CACHE_HOME", folder.file("cache", "") + "-folder");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Editor { replies: BufReader::new(server.stdout.take().unwrap()), server, uri }
    }

    /// Returns the server's capabilities.
    fn open(&mut self, text: &str) -> Value {
        let mut started = self.request("initialize", json!({ "capabilities": {} }));
        self.notify("initialized", json!({}));
        let document = json!({ "uri": self.uri, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        started["result"]["capabilities"].take()
    }

    fn diagnostics(&mut self) -> Value {
        self.receive()["params"]["diagnostics"].take()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Value {
        json!(Message::read(&mut self.replies).unwrap().unwrap())
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.to_owned(), params).into());
        self.receive()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    fn ask(&mut self, about: &str, line: u32, character: u32) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri },
            "position": { "line": line, "character": character },
        });
        self.request(&format!("textDocument/{about}"), params)["result"].take()
    }

    /// Returns the diagnostics.
    fn type_in(&mut self, text: &str) -> Value {
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri }, "contentChanges": [{ "text": text }] }),
        );
        self.diagnostics()
    }
}

/// The emoji takes two UTF-16 units, and four bytes.
const TEXT: &str = "use \"near.rules\"\r\n/// Größe\r\n@level(1) @shows(\"😀\" é) rule r(é: \
                    Label) { open(é) ∧ near(é) ∧ sees(é, é.cell) ⇒ value(é) }\r\n";

#[test]
#[cfg(unix)]
fn an_editor_gets_every_feature() {
    let folder = Folder::create();
    let near = folder.file("near.rules", "/// Close <by>.\npredicate near(x: Label) { open(x) }\n");
    let editor =
        &mut Editor::start(&folder, format!("file://{}", near.replace("near.", "my%20own.")));
    let capabilities = editor.open(TEXT);

    let mistake = editor.diagnostics()[0].take();
    assert_eq!(
        (&mistake["code"], &mistake["range"]["start"]),
        (&json!("sort-mismatch"), &json!({ "line": 2, "character": 69 }))
    );
    let mended = TEXT.replace("sees(é,", "sees(é.cell,");
    assert_eq!(editor.type_in(&mended), json!([]));

    let mut hover = |character| {
        editor.ask("hover", 2, character)["contents"]["value"].as_str().unwrap().to_owned()
    };
    assert!(
        hover(49).contains("é: Label")
            && hover(30).contains("Größe")
            && hover(36).contains("A number in a cell")
    );
    assert!(hover(45).contains("predicate open(x: Label)") && hover(55).contains("Close \\<by>."));

    assert_eq!(
        editor.ask("definition", 2, 49)["range"]["start"],
        json!({ "line": 2, "character": 32 })
    );
    assert!(editor.ask("definition", 2, 55)["uri"].as_str().unwrap().ends_with("/near.rules"));
    let place = editor.ask("definition", 2, 65);
    let prelude =
        std::fs::read_to_string(&place["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    assert!(
        prelude
            .lines()
            .nth(place["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .starts_with("predicate sees(")
    );

    let (types, tokens) = (
        &capabilities["semanticTokensProvider"]["legend"]["tokenTypes"],
        editor.ask("semanticTokens/full", 0, 0),
    );
    let (mut column, mut classes) = (0, Vec::new());
    for token in serde_json::from_value::<Vec<usize>>(tokens["data"].clone()).unwrap().chunks(5) {
        column = token[1] + if token[0] == 0 { column } else { 0 };
        classes.push((column, token[2], types[token[3]].as_str().unwrap()));
    }
    for token in [
        (17, 4, "string"),
        (25, 4, "keyword"),
        (30, 1, "method"),
        (35, 5, "type"),
        (44, 4, "function"),
        (49, 1, "variable"),
    ] {
        assert!(classes.contains(&token), "{token:?} in {classes:?}");
    }
    assert!(
        editor.ask("formatting", 0, 0)[0]["newText"]
            .as_str()
            .unwrap()
            .contains("@level(1)\r\n@shows")
    );

    assert_eq!(editor.type_in("rule r(pivot: Cell) { biv\ntheory t { xy")[0]["code"], "syntax");
    assert_eq!(editor.ask("formatting", 0, 0), Value::Null);
    let mut offers = |line, character, word: &str| {
        editor
            .ask("completion", line, character)
            .as_array()
            .unwrap()
            .iter()
            .any(|item| item["label"] == word)
    };
    assert!(offers(0, 25, "bivalue") && offers(0, 25, "pivot") && !offers(0, 25, "xy-wing"));
    assert!(offers(0, 14, "Cell") && !offers(0, 14, "forall") && offers(1, 13, "xy-wing"));

    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
#[cfg(unix)]
fn a_used_file_is_found_by_any_uri_and_followed_on_the_disk() {
    for scheme in ["file:", "file://", "FILE://localhost"] {
        let (folder, predicate) = (Folder::create(), "predicate near(x: Label) { open(x) }");
        let near = folder.file("near.rules", predicate);
        let path = near.replace("near.", "own.").replace("/.tmp", "/%2Etmp");
        let mut editor = Editor::start(&folder, format!("{scheme}{path}"));
        editor.open("use \"near.rules\"\n@level(1) rule r(x: Label) { near(x) => value(x) }");
        assert_eq!(editor.diagnostics(), json!([]), "{scheme}");
        std::fs::remove_file(&near).unwrap();
        assert_eq!(editor.diagnostics()[0]["code"], "unreadable-file");
        // In one move, so that the server sees no half of it.
        std::fs::rename(folder.file("draft", predicate), &near).unwrap();
        assert_eq!(editor.diagnostics(), json!([]));
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    }
}

/// The exit status, and the error code of each reply, which is 0 for a result.
fn exchange(input: &str) -> (i32, Vec<i64>) {
    let run = sudolog_reading(&["lsp"], input.as_bytes());
    let code = |reply: &str| {
        let first = serde_json::Deserializer::from_str(reply).into_iter::<Value>().next();
        first.unwrap().unwrap()["error"]["code"].as_i64().unwrap_or(0)
    };
    (run.status, run.out.split("\r\n\r\n").skip(1).map(code).collect())
}

#[test]
fn a_faulty_message_gets_an_error() {
    let framed = |body: &str| format!("content-length:{}\r\n\r\n{body}", body.len());
    let request = |method: &str| framed(&json!({ "id": 1, "method": method }).to_string());
    let session = [
        (request("shutdown"), -32002),
        (request("initialize"), 0),
        (framed("{ no JSON"), -32700),
        (framed(""), -32700),
        (framed("[1]"), -32600),
        (framed(r#"{"id": 2, "method": 5}"#), -32600),
        (request("initialize"), -32600),
        (request("shutdown"), 0),
        (request("textDocument/hover"), -32600),
        (request("shutdown"), -32600),
    ];
    let (messages, codes): (String, Vec<i64>) = session.into_iter().unzip();
    assert_eq!(exchange(&(messages + &framed(r#"{"method": "exit"}"#))), (0, codes));

    for header in
        ["Content-Length: 99999999999999", "Content-Length: -1", "Content-Length: 9", "A: b", "{}"]
    {
        assert_eq!(exchange(&format!("{header}\r\n\r\n{{}}")), (2, vec![-32700]), "{header}");
    }
}

#[test]
fn a_request_is_answered_under_its_id_if_that_can_be_read() {
    for (body, id) in [
        (r#"{"id": "a", "method": 5}"#, json!("a")),
        (r#"{"id": 2, "method": 5, "result": 0}"#, json!(2)),
        (r#"{"id": [2], "method": "initialize"}"#, Value::Null),
        ("{ no JSON", Value::Null),
    ] {
        let input = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let run = sudolog_reading(&["lsp"], input.as_bytes());
        let reply: Value = serde_json::from_str(run.out.split_once("\r\n\r\n").unwrap().1).unwrap();
        assert_eq!((reply.get("id"), &reply["jsonrpc"]), (Some(&id), &json!("2.0")), "{body}");
        assert!(reply["error"]["code"].is_i64(), "{body}");
    }
}

#[test]
fn ranges_are_edited_and_faulty_parameters_do_no_harm() {
    let folder = Folder::create();
    let mut editor = Editor::start(&folder, "untitled:one".to_owned());
    editor.open("// 😀\r\ntheory t { nonesuch }");
    assert_eq!(editor.diagnostics()[0]["code"], "unknown-name");

    let document = json!({ "uri": editor.uri });
    for params in [Value::Null, json!([1]), json!({ "textDocument": document, "position": -1 })] {
        editor.notify("textDocument/didOpen", params.clone());
        editor.notify("textDocument/didChange", params.clone());
        assert_eq!(editor.request("textDocument/hover", params).get("result"), Some(&Value::Null));
    }

    let range = json!({
        "start": { "line": 1, "character": 11 },
        "end": { "line": 1, "character": 999 },
    });
    let changes = json!([{ "range": range, "text": "W }" }]);
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    assert_eq!(editor.diagnostics(), json!([]));
    assert_eq!(editor.ask("hover", 1, 7)["range"]["end"], json!({ "line": 1, "character": 8 }));

    editor.notify("textDocument/didClose", json!({ "textDocument": document }));
    assert_eq!(editor.diagnostics(), json!([]));
    assert_eq!(editor.ask("hover", 1, 7), Value::Null);
    editor.notify("exit", Value::Null);
    editor.server.wait().unwrap();
}

#[test]
#[cfg(unix)]
fn an_error_in_a_used_file_shows_in_the_file_that_uses_it() {
    let folder = Folder::create();
    let near = folder.file("near.rules", "\ntheory t { nonesuch }");
    let mut editor = Editor::start(&folder, format!("file://{}", near.replace("near.", "own.")));
    editor.open("use \"near.rules\"");
    let mistake = editor.diagnostics()[0].take();
    assert!(mistake["message"].as_str().unwrap().starts_with(&format!("in {near}:2: ")));
    assert_eq!(mistake["range"]["end"], json!({ "line": 0, "character": 0 }));
    let place = &mistake["relatedInformation"][0]["location"];
    assert!(place["uri"].as_str().unwrap().ends_with("/near.rules"));
    assert_eq!(place["range"]["start"], json!({ "line": 1, "character": 11 }));
    editor.notify("exit", Value::Null);
    editor.server.wait().unwrap();
}

#[test]
#[cfg(unix)]
fn a_lemma_is_a_sort_with_a_definition() {
    let text = "/// One of a slot.\nlemma any(v: Slot) { => some x in v }\n\
                @level(1) rule r(o: any) { count(o) = 1 target x in o => value(x) }\n";
    let folder = Folder::create();
    let editor = &mut Editor::start(&folder, format!("file://{}", folder.file("a.rules", text)));
    editor.open(text);
    assert_eq!(editor.diagnostics(), json!([]));
    let mut hover = |at| editor.ask("hover", 2, at)["contents"]["value"].to_string();
    assert!(hover(21).contains("One of a slot.") && hover(29).contains("how many members"));
    assert_eq!(
        editor.ask("definition", 2, 21)["range"]["start"],
        json!({ "line": 1, "character": 6 })
    );
    let offers = editor.ask("completion", 2, 21);
    assert!(offers.as_array().unwrap().iter().any(|item| item["label"] == "any"), "{offers}");
}

#[test]
fn a_clause_that_costs_time_gets_a_hint() {
    let (folder, text) = (Folder::create(), crate::common::read("examples/narrow-whip.rules"));
    let editor = &mut Editor::start(&folder, "file:///narrow.rules".to_owned());
    editor.open(&text);
    let hints = editor.diagnostics();
    assert_eq!(
        (&hints[0]["severity"], &hints[0]["range"]["start"]["line"]),
        (&json!(4), &json!(3))
    );
    let quick = text.replace("at-most 3 x in v { candidate(x) }", "v is rc");
    assert_eq!(editor.type_in(&quick), json!([]));
    editor.notify("exit", json!(null));
    editor.server.wait().unwrap();
}
