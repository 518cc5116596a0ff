//! `demo-bot exam`, against a scripted endpoint.

use crate::server::{bot, calls, refuses, says, session};
use serde_json::Value;

const CASES: &str = "{\"message\": \"next one please\", \"tool\": \"skip_song\"}\n\
                     {\"message\": \"turn it down\", \"tool\": \"set_volume\"}\n";

fn file(text: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cases.jsonl").display().to_string();
    std::fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn the_exit_code_follows_the_score() {
    let (_folder, path) = file(CASES);
    let exam = |least, second| {
        let flags = ["--model", "scripted", "--jobs", "1", "--cases", &path, "--json"];
        let flags = [&flags[..], &["--at-least", least, "--persona", "You are a DJ."]].concat();
        session("exam", &flags, "", vec![calls(&[("skip_song", "{}")]), second])
    };
    let half = exam("50", calls(&[("play_song", r#"{"query": "it"}"#)]));
    let json: Value = half.stdout.parse().unwrap();
    assert_eq!((&json["right"], &json["total"], half.succeeded), (&1.into(), &2.into(), true));
    assert_eq!(json["descriptions"][0]["file"], "examples/demo-bot/src/music.rs");
    assert_eq!(half.stderr, "Running 2 cases, in 2 to 8 requests. No handler runs.\n");
    assert!(
        half.requests[0]["messages"][0]["content"].as_str().unwrap().starts_with("You are a DJ.")
    );

    let below = exam("51%", says("Done."));
    assert!(!below.succeeded && below.stderr.contains("the score of 50.0% is below 51%"));
    assert_eq!(below.stdout.parse::<Value>().unwrap()["right"], 1);
    let unsure = exam("51", refuses(401, "Bad key."));
    assert!(!unsure.succeeded && unsure.stderr.contains("with 1 case unanswered"));
    assert_eq!(unsure.stdout.parse::<Value>().unwrap()["total"], 1);
}

#[test]
fn nothing_is_asked_for_a_bad_line_or_in_place_of_a_saved_file() {
    let (_folder, path) = file(&CASES.replace("set_volume", "set_volum"));
    for (flag, expected) in [("--cases", "cases.jsonl:2: "), ("--save", "is not empty")] {
        let refused = session("exam", &["--model", "scripted", flag, &path], "", Vec::new());
        assert!(!refused.succeeded && refused.stderr.contains(expected), "{}", refused.stderr);
    }
    assert!(std::fs::read_to_string(&path).unwrap().contains("set_volum"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_exam_still_reports() {
    let ((_folder, path), listener) =
        (file(CASES), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let child =
        bot().args(["exam", "--url", &url, "--model", "m", "--cases", &path]).spawn().unwrap();
    let _unanswered = listener.accept().unwrap();
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("stopped with 2 cases not run"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn the_demos_own_cases_fit_it() {
    for (name, count) in [("requests", 38), ("can-you", 60)] {
        let path = format!("exam/{name}.jsonl");
        let script = (0..count).map(|_| says("No.")).collect();
        let exam =
            session("exam", &["--model", "scripted", "--jobs", "1", "--cases", &path], "", script);
        assert!(
            exam.succeeded && exam.stdout.contains(&format!(" of {count} right")),
            "{}",
            exam.stderr
        );
    }
}
