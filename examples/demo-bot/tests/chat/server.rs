//! A loopback endpoint that holds each request to OpenAI's rules, and answers from a script.

use async_openai::types::chat::CreateChatCompletionRequest;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

pub struct Response(pub u16, pub String);

/// Takes the request, and never answers.
pub const SILENCE: Response = Response(0, String::new());

fn completion(message: Value) -> Response {
    Response(200, json!({ "id": "c", "choices": [{ "index": 0, "message": message }] }).to_string())
}

pub fn says(text: &str) -> Response {
    completion(json!({ "role": "assistant", "content": text, "refusal": null, "tool_calls": [] }))
}

pub fn calls(calls: &[(&str, &str)]) -> Response {
    let calls = calls.iter().enumerate().map(|(at, (name, arguments))| {
        let function = json!({ "name": name, "arguments": arguments });
        json!({ "id": format!("id_{at}"), "type": "function", "function": function })
    });
    completion(
        json!({ "role": "assistant", "content": null, "tool_calls": Value::from_iter(calls) }),
    )
}

/// With no `reason`, it breaks off.
pub fn streams(pieces: &[&str], reason: Option<&str>) -> Response {
    let events = pieces.iter().map(|it| json!({ "choices": [{ "delta": { "content": it } }] }));
    let usage = json!({ "prompt_tokens": 70, "completion_tokens": 5 });
    let last = json!({ "choices": [{ "delta": {}, "finish_reason": reason }], "usage": usage });
    Response(200, events.chain([last]).map(|event| format!("data: {event}\n\n")).collect())
}

pub fn refuses(status: u16, message: &str) -> Response {
    Response(status, json!({ "error": { "message": message, "type": "error" } }).to_string())
}

pub struct Session {
    pub requests: Vec<Value>,
    pub stdout: String,
    pub stderr: String,
    pub succeeded: bool,
}

impl Session {
    /// The content of each message after the system prompt. Of the person's, only what they wrote.
    pub fn contents(&self, request: usize) -> Vec<&str> {
        let messages = self.requests[request]["messages"].as_array().unwrap();
        let contents = messages[1..].iter().map(|it| it["content"].as_str().unwrap_or_default());
        let written = |text| str::strip_prefix(text, "\"you\":\n> ")?.split("\n[Sent ").next();
        contents.map(|text| written(text).unwrap_or(text)).collect()
    }
}

pub fn bot() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
    for variable in ["OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY"] {
        command.env_remove(variable);
    }
    command
        .env("NO_PROXY", "*")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Types `input` into `demo-bot chat`, which must use up the script exactly.
pub fn chat(flags: &[&str], input: &str, script: Vec<Response>) -> Session {
    session("chat", flags, input, script)
}

/// The same for any subcommand that takes `--url`.
pub fn session(subcommand: &str, flags: &[&str], input: &str, script: Vec<Response>) -> Session {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    let mut command = bot();
    let (roles, flags) = flags.split_at(if flags.starts_with(&["--role"]) { 2 } else { 0 });
    command.args(roles).args([subcommand, "--url", &url]).args(flags);
    command.envs([("OPENAI_MODEL", "scripted"), ("OPENAI_API_KEY", "sk-test\n")]);
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = std::thread::spawn(|| child.wait_with_output().unwrap());

    let (mut script, mut requests, mut waiting) = (script.into_iter(), Vec::new(), Vec::new());
    while !output.is_finished() {
        let Ok((mut stream, _)) = listener.accept() else {
            std::thread::sleep(Duration::from_millis(5));
            continue;
        };
        stream.set_nonblocking(false).unwrap();
        requests.push(request(&stream));
        match script.next().expect("more requests than the script has answers") {
            Response(0, _) => waiting.push(stream),
            // The pause lets the bot show a draft, though no test depends on that.
            Response(_, body) if body.starts_with("data: ") => {
                write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n").unwrap();
                for event in body.split_inclusive("\n\n") {
                    stream.write_all(event.as_bytes()).unwrap();
                    std::thread::sleep(Duration::from_millis(50));
                }
            }
            Response(status, body) => write!(
                stream,
                "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap(),
        }
    }
    let output = output.join().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(script.len(), 0, "answers were left over: {stderr}");
    Session { requests, stdout, stderr, succeeded: output.status.success() }
}

fn request(stream: &TcpStream) -> Value {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name)).unwrap();
    assert_eq!(head[0], "POST /v1/chat/completions HTTP/1.1");
    assert_eq!(header("authorization: "), "Bearer sk-test");
    let mut body = vec![0; header("content-length: ").parse().unwrap()];
    reader.read_exact(&mut body).unwrap();

    let typed: CreateChatCompletionRequest = serde_json::from_slice(&body).unwrap();
    assert_eq!(typed.model, "scripted");
    let request: Value = serde_json::from_slice(&body).unwrap();
    check_order(request["messages"].as_array().unwrap());
    request
}

/// Every call has its result right after it, and no result lacks its call.
fn check_order(messages: &[Value]) {
    assert_eq!([&messages[0]["role"], &messages[1]["role"]], ["system", "user"]);
    let mut unanswered = Vec::new();
    for message in messages {
        if message["role"] == "tool" {
            assert_eq!(Some(&message["tool_call_id"]), unanswered.pop());
            continue;
        }
        assert!(unanswered.is_empty(), "calls with no result: {unanswered:?}");
        if let Some(calls) = message.get("tool_calls") {
            unanswered = calls.as_array().unwrap().iter().rev().map(|call| &call["id"]).collect();
            assert!(!unanswered.is_empty(), "an empty list of calls");
        }
    }
    assert!(unanswered.is_empty(), "calls with no result: {unanswered:?}");
}
