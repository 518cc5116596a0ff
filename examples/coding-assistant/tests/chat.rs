//! Whole conversations, from standard input to a scripted endpoint that streams.

#[allow(dead_code, reason = "the other tests use the rest")]
mod support;

use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use support::put;

fn calls(tool: &str, arguments: Value) -> Value {
    json!({ "tool_calls": [{ "index": 0, "function": { "name": tool, "arguments": arguments.to_string() } }] })
}

fn says(text: &str) -> Value {
    json!({ "content": text })
}

/// Gives all that was printed, and the requests.
fn chat(project: &Path, input: &str, script: Vec<Value>) -> (String, Vec<Value>) {
    let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let (url, (log, requests)) =
        (format!("http://{}", server.server_addr()), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        for (delta, mut request) in script.into_iter().zip(server.incoming_requests()) {
            log.send(serde_json::from_reader(request.as_reader()).unwrap()).unwrap();
            let event = json!({ "choices": [{ "delta": delta, "finish_reason": "stop" }] });
            request
                .respond(tiny_http::Response::from_string(format!(
                    "data: {event}\n\ndata: [DONE]\n\n"
                )))
                .unwrap();
        }
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_coding-assistant"));
    command.arg("--project").arg(project).args(["chat", "--url", &url, "--model", "scripted"]);
    command
        .env("NO_PROXY", "*")
        .env_remove("OPENAI_API_KEY")
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{printed}");
    (printed, requests.try_iter().collect())
}

fn last_result(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

#[test]
#[ignore = "needs fpc"]
fn a_broken_unit_is_read_mended_compiled_and_taken_back() {
    const BROKEN: &str = "unit Cart;\r\ninterface\r\nfunction Total: Integer;\r\nimplementation\r\n\
                          function Total: Integer;\r\nbegin\r\n  Result := '42';\r\nend;\r\nend.\r\n";
    let unit =
        |name| format!(r#"<Unit><Filename Value="{name}"/><IsPartOfProject Value="True"/></Unit>"#);
    let lazarus = format!(
        r#"<CONFIG><Units>{}</Units><OtherUnitFiles Value="units"/></CONFIG>"#,
        unit("shop.lpr")
    );
    for file in ["shop.lpi", "shop.dpr"] {
        let temp = tempfile::tempdir().unwrap();
        put(temp.path(), "shop.lpi", &lazarus);
        put(temp.path(), "shop.lpr", "program shop; uses Cart; begin Writeln(Total) end.");
        put(
            temp.path(),
            "shop.dpr",
            r"program shop; uses Cart in 'units\Cart.pas'; begin Writeln(Total) end.",
        );
        put(temp.path(), "units/Cart.pas", BROKEN);
        let script = vec![
            calls("read_file", json!({ "path": r"units\Cart.pas" })),
            calls("compile", json!({})),
            calls("edit_file", json!({ "path": "units/Cart.pas", "old": "'42'", "new": "42" })),
            calls("compile", json!({})),
            says("It compiles now."),
        ];
        let (printed, requests) = chat(&temp.path().join(file), "Mend the build.\n/undo\n", script);
        assert!(
            last_result(&requests[2]).contains("Cart.pas(7,13) Error: Incompatible types"),
            "{}",
            last_result(&requests[2])
        );
        assert!(
            last_result(&requests[4]).starts_with("`compile` exited with code 0"),
            "{}",
            last_result(&requests[4])
        );
        for part in [
            "It compiles now.\n```diff\n",
            "-  Result := '42';\n+  Result := 42;\n",
            "taken back my changes to `units/Cart.pas`",
        ] {
            assert!(printed.contains(part) && !printed.contains("Not done"), "{printed}");
        }
        assert_eq!(fs::read_to_string(temp.path().join("units/Cart.pas")).unwrap(), BROKEN);
        assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 4);
    }
}

#[test]
fn the_planner_only_reads_and_the_coder_asks_where_it_must() {
    let temp = tempfile::tempdir().unwrap();
    let write = |path| calls("write_file", json!({ "path": path, "content": "Keep it short.\n" }));
    let script = vec![
        write("plan.txt"),
        says("First read."),
        write("AGENTS.md"),
        says("Drafted."),
        write(".envrc"),
        says("Very well."),
    ];
    let (printed, requests) =
        chat(temp.path(), "/plan add a flag\n/init\nSet up my shell.\nn\n", script);
    let has = |at: usize, text: &str| requests[at].to_string().contains(text);
    assert!(
        has(0, "make none")
            && has(0, "add a flag")
            && !has(0, "\"edit_file\"")
            && requests[0]["stream"] == true
    );
    assert!(has(2, "Draft an AGENTS.md in the workspace") && has(2, "\"edit_file\""));
    assert!(
        requests[4]["messages"][0]["content"]
            .as_str()
            .unwrap()
            .contains("AGENTS.md:\n```\nKeep it short.")
    );
    assert!(
        printed.contains("+++ b/.envrc\n@@ -0,0 +1 @@\n+Keep it short.\n```")
            && printed.contains("because you declined"),
        "{printed}"
    );
    assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 1);
}

#[test]
#[ignore = "needs fpc"]
fn every_unit_of_a_package_is_compiled() {
    let temp = tempfile::tempdir().unwrap();
    let units =
        r#"<Item1><Filename Value="a.pas"/></Item1><Item2><Filename Value="b.pas"/></Item2>"#;
    put(
        temp.path(),
        "p.lpk",
        format!("<CONFIG><Package><Files>{units}</Files></Package></CONFIG>"),
    );
    put(temp.path(), "a.pas", "unit a; interface implementation end.");
    put(temp.path(), "b.pas", "unit b; interface broken implementation end.");
    let script = vec![calls("compile", json!({})), says("It is broken.")];
    let (_, requests) = chat(&temp.path().join("p.lpk"), "Build it.\n", script);
    assert!(last_result(&requests[1]).contains("b.pas(1,"), "{}", last_result(&requests[1]));
}
