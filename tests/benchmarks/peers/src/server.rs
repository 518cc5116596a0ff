//! A model on loopback that makes two calls, one after the other, and then answers.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Barrier};
use std::thread;

/// Gives its address. It answers no request until `at_once` of them are waiting.
pub fn start(at_once: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, all) = (listener.local_addr().unwrap(), Arc::new(Barrier::new(at_once)));
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let all = all.clone();
            thread::spawn(move || serve(stream, &all));
        }
    });
    format!("http://{address}/v1")
}

fn serve(stream: TcpStream, all: &Barrier) {
    let mut stream = BufReader::new(stream);
    while let Some(request) = read(&mut stream) {
        let body = respond(&request).to_string();
        drop(request);
        all.wait();
        let head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length";
        let response = format!("{head}: {}\r\n\r\n{body}", body.len());
        stream.get_mut().write_all(response.as_bytes()).unwrap();
    }
}

fn read(stream: &mut BufReader<TcpStream>) -> Option<String> {
    let head = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let length = |line: String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let mut body = vec![0; head.filter_map(length).last()?];
    stream.read_exact(&mut body).ok()?;
    String::from_utf8(body).ok()
}

fn respond(request: &str) -> Value {
    let count = |words| request.matches(words).count();
    assert_eq!(count("What to look for."), crate::TOOLS);
    assert_eq!(count(": A few plain words."), 20);
    let (message, reason) = match count("blue train 5 true") {
        2 => (json!({ "role": "assistant", "content": "Both shelves have it." }), "stop"),
        made => {
            let arguments = r#"{"query": "blue train", "limit": 5, "exact": true}"#;
            let function = json!({ "name": format!("search_{made}"), "arguments": arguments });
            let call =
                json!({ "id": format!("call_{made}"), "type": "function", "function": function });
            (json!({ "role": "assistant", "content": null, "tool_calls": [call] }), "tool_calls")
        }
    };
    json!({
        "id": "1", "object": "chat.completion", "created": 1, "model": "scripted",
        "choices": [{ "index": 0, "message": message, "finish_reason": reason }],
        "usage": { "prompt_tokens": 5000, "completion_tokens": 20, "total_tokens": 5020 },
    })
}
