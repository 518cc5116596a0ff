//! The file of cases.

use crate::{builder, cases, member};
use selfknow::exam::Cases;

const GOOD: &str = r#"{"message":"next","tool":"skip_song"}"#;

fn fault(line: &str) -> String {
    let parsed = Cases::parse("exam.jsonl", &format!("{GOOD}\n\n{line}\n"));
    parsed.and_then(|cases| cases.check(&member(builder()))).unwrap_err().to_string()
}

#[test]
fn a_bad_line_is_named_with_what_is_wrong() {
    for (line, expected) in [
        (r#"{"message": "hi", "tool": null"#, "EOF while parsing an object at column 30"),
        (r#"["hi", null]"#, "each line must be one JSON object"),
        (r#"{"tool": null}"#, "missing field `message`"),
        (r#"{"message": " ", "tool": null}"#, "`message` is empty"),
        (r#"{"message": "hi"}"#, "it has no right answer"),
        (r#"{"message": "hi", "Tool": null}"#, "unknown field `Tool`, expected one of"),
        (r#"{"message": "hi", "tool": null, "can": true}"#, "both `tool` and `can`"),
        (r#"{"message": "hi", "tool": null, "arguments": {}}"#, "names no tool for them"),
        (r#"{"message": "hi", "tool": "skip_songs"}"#, "did you mean `skip_song`?"),
        (r#"{"message": "hi", "tool": "ban_member"}"#, "(needs the Ban Members permission)"),
        (r#"{"message": "hi", "can": true, "about": "/paws"}"#, "nothing named \"/paws\""),
        (r#"{"message": "hi", "tool": null, "caller": "king"}"#, "the caller \"king\" is not"),
        (r#"{"message": "hi", "tool": null, "caller": {"permissions": ["BAN"]}}"#, "`BAN`"),
        (r#"{"message": "hi", "tool": "set_volume", "arguments": {"percnt": 1}}"#, "`percent`?"),
        (r#"{"message": "hi", "tool": "set_volume", "arguments": {"percent": 101}}"#, "0 to 100"),
    ] {
        let fault = fault(line);
        assert!(fault.starts_with("exam.jsonl:3: ") && fault.contains(expected), "{fault}");
    }
}

#[test]
fn all_bad_lines_are_named_at_once_and_an_empty_file_is_an_error() {
    assert_eq!(Cases::parse("a", "x\ny").unwrap_err().iter().count(), 2);
    assert!(Cases::parse("a", "\n \n").unwrap_err().to_string().contains("it has no cases"));
    let nested = format!(r#"{{"message":"a","tool":"b","arguments":{{"a":{}"#, "[".repeat(100_000));
    assert!(fault(&nested).contains("recursion limit"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let saved = cases(&format!("\u{feff}{GOOD}\r\n\r\n  {GOOD}  \r{GOOD}"));
    assert_eq!(saved.to_string(), format!("{GOOD}\n").repeat(3));
}

#[test]
fn a_line_may_have_its_own_caller() {
    for caller in [r#""Admin""#, r#""owner""#, r#"{"permissions": ["ban members"]}"#] {
        let line = format!(r#"{{"message": "ban him", "tool": "ban_member", "caller": {caller}}}"#);
        let again = cases(&cases(&line).to_string());
        again.check(&member(builder())).unwrap();
    }
}
