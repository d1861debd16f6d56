//! An exchange with the language server, as an editor has it.

use crate::common::Folder;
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
        self.receive()["params"]["diagnostics"].take()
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
    let mut command = Command::new(env!("CARGO_BIN_EXE_sudolog"));
    command.arg("lsp").env("XDG_CACHE_HOME", near.replace("near.rules", "cache"));
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (replies, uri) = (
        BufReader::new(server.stdout.take().unwrap()),
        format!("file://{}", near.replace("near.", "my%20own.")),
    );
    let editor = &mut Editor { server, replies, uri };
    let started = editor.request("initialize", json!({ "capabilities": {} }));
    editor.notify("initialized", json!({}));
    editor.notify(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": editor.uri, "text": TEXT } }),
    );

    let mistake = editor.receive()["params"]["diagnostics"][0].take();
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
        &started["result"]["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"],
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
