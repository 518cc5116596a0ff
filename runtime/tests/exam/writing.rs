//! The cases that come from the catalog.

use crate::{builder, cases, member};
use selfknow::exam::{Cases, Exam};
use selfknow::{Caller, ChatModel, Entry, Error, Permissions, Provider, Script, Switch, View};
use serde_json::{Value, json};

/// Writes the same for every task.
struct Writer(&'static str);

impl ChatModel for Writer {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        assert!(!request.to_string().contains("ecret"));
        Ok(json!({ "choices": [{ "message": { "content": self.0 } }] }))
    }
}

fn written(view: &View, answer: &'static str) -> Cases {
    pollster::block_on(Exam::new(Writer(answer)).write(view)).unwrap()
}

#[test]
fn the_right_answers_are_those_of_the_view_and_the_model() {
    let [hidden, off] = ["hidden", "off"].map(|name| Entry::tool(name, "Tell a secret."));
    // This model takes no video.
    let pictures =
        Entry::attachment("pictures", "Stills and clips").with_mime(["image/*", "video/*"]);
    let texts =
        Entry::attachment("texts", "Written documents").with_mime(["text/*", "application/pdf"]);
    let builder = builder().entries([hidden.hidden(), off, pictures, texts]);
    let view = member(builder.switch_off(Switch::tool("off")));
    let all =
        written(&view, "a").to_string().replace(r#"{"message":"a","#, "").replace(['"', '}'], "");
    let mut lines = Vec::from_iter(all.lines());
    lines.sort_unstable();
    let expected = [
        "can:false",
        "can:false",
        "can:false,about:ban_member",
        "can:false,about:limitation 1",
        "can:true,about:/pause",
        "can:true,about:get_queue",
        "can:true,about:pictures attachments",
        "can:true,about:set_volume",
        "can:true,about:skip_song",
        "can:true,about:texts attachments",
        "tool:get_queue",
        "tool:null",
        "tool:null,about:ban_member",
        "tool:set_volume",
        "tool:skip_song",
    ];
    assert_eq!(lines, expected);
    cases(&written(&view, "a").to_string()).check(&view).unwrap();
}

#[test]
fn saved_cases_keep_the_caller_that_they_were_written_for() {
    let moderator = Caller::in_guild("ada", "club").with_permissions(Permissions::BAN_MEMBERS);
    let saved = written(&builder().build().unwrap().view(&moderator), "a").to_string();
    assert!(saved.contains(r#""tool":"ban_member","caller":{"permissions":["Ban Members"]}"#));
    cases(&saved).check(&member(builder())).unwrap();
}

#[test]
fn only_what_a_member_would_write_is_kept() {
    let answer = "Here you are:\n\n1. \"next one\"\n- next one\n/skip\ncall skip_song\nwater the fern pls\n2) 2 more pls\n* go on\nand so on";
    let all = written(&member(builder()), answer).to_string();
    let own = all.lines().filter_map(|line| line.strip_suffix(r#"","tool":"skip_song"}"#));
    let messages = own.map(|line| line.trim_start_matches(r#"{"message":""#));
    assert_eq!(Vec::from_iter(messages), ["next one", "2 more pls", "go on"]);
}

#[test]
fn what_could_not_be_written_is_said() {
    let write = |model| pollster::block_on(Exam::new(model).with_jobs(1).write(&member(builder())));
    let cases = write(Script::new().says("Can you pause?").says(":")).unwrap();
    assert_eq!(cases.count(), 1);
    assert_eq!(cases.gaps()[0], "ban_member: The model wrote no message that a member would.");
    assert_eq!(write(Script::new().fails("Bad key.")).unwrap_err().to_string(), "Bad key.");
}
