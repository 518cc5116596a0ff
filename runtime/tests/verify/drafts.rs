//! What is shown of a reply while it is being written.

use crate::bots::{builder, view};
use crate::{cases, in_a_turn};
use pollster::block_on;
use selfknow::{Bot, Caller, Entry, Part, Provider, Reply, Script, Turn, View};
use serde_json::json;

fn begun(view: &View, asked: &str) -> Turn {
    let mut turn = view.turn(Provider::OpenAiChat).with_parts([Part::text(asked)]).without_brief();
    block_on(turn.request()).unwrap();
    turn
}

/// The drafts, when the reply comes in pieces of this many characters.
fn drafts(turn: &mut Turn, reply: &str, mut length: impl FnMut() -> usize) -> Vec<String> {
    let (mut rest, mut drafts) = (reply.chars().peekable(), Vec::new());
    while rest.peek().is_some() {
        drafts.extend(
            turn.follow(&String::from_iter(rest.by_ref().take(length()))).map(str::to_owned),
        );
    }
    drafts
}

fn plain() -> View {
    let tools = [
        Entry::tool("door", "Give the code.")
            .read_only()
            .with_handler(async |_| Reply::new("4711").ephemeral()),
        Entry::tool("pay", "Pay the bill.").with_handler(async |_| Err::<(), _>("No card.")),
        Entry::tool("ring", "Sound the bell.").with_handler(async |_| ()),
    ];
    Bot::builder().entries(tools).build().unwrap().view(&Caller::in_dm("ada"))
}

#[test]
fn no_draft_shows_what_the_check_of_the_whole_reply_faults() {
    let (mut rng, mut faulted, mut sound, mut held) = (fastrand::Rng::with_seed(33), 0, 0, 0);
    for case in [include_str!("development.jsonl"), include_str!("held_out.jsonl")]
        .into_iter()
        .flat_map(cases)
    {
        let text = |key: &str| case[key].as_str().unwrap();
        let (view, reply) = (view(builder(text("bot"))), format!("{}\n", text("reply").trim()));
        let drafts = drafts(&mut begun(&view, text("asked")), &reply, || rng.usize(1..9));
        let shown = drafts.last().map_or("", String::as_str);
        assert!(drafts.iter().all(|draft| reply.starts_with(draft)), "{case}");
        let findings = in_a_turn(&view, text("asked"), &reply);
        assert!(findings.iter().all(|it| it.range().start >= shown.len()), "{case}\n{shown}");
        faulted += usize::from(!findings.is_empty());
        sound += usize::from(findings.is_empty());
        held += usize::from(findings.is_empty() && shown != reply.trim_end());
    }
    assert_eq!((faulted, sound, held), (672, 688, 7));
}

#[test]
fn a_draft_has_whole_sentences_and_no_thought_call_or_receipt() {
    let cases: [(&str, &[&str]); 13] = [
        ("Hm, yes. Use /kick. Or not.</think>No", &["Hm, yes.", ""]),
        ("It is 3.14 here. Yes!\n1. Go", &["It is 3.14 here.", "It is 3.14 here. Yes!"]),
        ("はい。そう", &["はい。"]),
        ("Run `a. b` at https://a.", &[]),
        ("Sure. Type /kick Bob. Then wait. ", &["Sure."]),
        ("Yes. /lyrics has them. ", &["Yes."]),
        ("\n<think>I could. Or not.</think>\n\nNo way. ", &["No way."]),
        ("[THINK]Hm. Hm.", &[]),
        ("Hm, yes.</think>No way. ", &["Hm, yes.", ""]),
        ("Wait. <tool_call>ring.\n</tool_call> Rung. ", &["Wait."]),
        ("```json\n{\"name\": \"ring\",\n\"arguments\": {}}\n```\n", &[]),
        ("So:\n```sh\n/kick. x\n{\n", &["So:", "So:\n```sh\n/kick. x", "So:\n```sh\n/kick. x\n{"]),
        ("Rung.\n-# ✓ ring\n", &["Rung.", "Rung.\n• ring"]),
    ];
    for (reply, expected) in cases {
        assert_eq!(drafts(&mut begun(&plain(), "Is there /lyrics?"), reply, || 1), expected);
    }
}

#[test]
fn any_text_in_any_pieces_gives_drafts_and_no_panic() {
    let pieces = [
        "`", "```", "\n", " ", ". ", ".", "é", "。", "✓", "-# ", "word", "/help", "<think>",
        "</think>", "**", "{",
    ];
    let (mut rng, view, mut count) = (fastrand::Rng::with_seed(34), plain(), 0);
    for _ in 0..3000 {
        let reply = String::from_iter((0..rng.u8(..24)).map(|_| pieces[rng.usize(..pieces.len())]));
        let mut turn = begun(&view, "Hi").on_draft(|_| {});
        count += drafts(&mut turn, &reply, || rng.usize(1..6)).len();
    }
    assert!(count > 1000);
}

#[test]
fn a_model_that_has_thought_with_no_opening_tag_is_waited_for() {
    let mut turn = begun(&plain(), "Ring.");
    let message =
        json!({ "content": "Hm.</think>", "tool_calls": [{ "function": { "name": "ring" } }] });
    block_on(turn.take(&json!({ "choices": [{ "message": message }] }))).unwrap();
    block_on(turn.request()).unwrap();
    assert_eq!(drafts(&mut turn, "It rang. Good.</think> Rung. ", || 1), ["Rung."]);
    let message =
        json!({ "content": "Again.", "tool_calls": [{ "function": { "name": "ring" } }] });
    block_on(turn.take(&json!({ "choices": [{ "message": message }] }))).unwrap();
    block_on(turn.request()).unwrap();
    assert_eq!(turn.follow("Rung. "), Some("Rung."));
}

#[test]
fn there_is_no_draft_once_it_is_private_or_could_mislead() {
    for (tool, is_shown) in [("ring", true), ("door", false), ("pay", false)] {
        let mut turn = begun(&plain(), "Do it.");
        assert!(turn.follow("It is done. ").is_some());
        let message = json!({ "tool_calls": [{ "function": { "name": tool } }] });
        block_on(turn.take(&json!({ "choices": [{ "message": message }] }))).unwrap();
        block_on(turn.request()).unwrap();
        assert_eq!(turn.follow("Done. "), Some(if is_shown { "Done." } else { "" }));
        assert_eq!(turn.follow("Truly. ").is_some(), is_shown);
    }
    let mut reviewed = plain().turn(Provider::OpenAiChat).with_review(Script::new());
    block_on(reviewed.request()).unwrap();
    assert_eq!(reviewed.follow("Done. "), None);
}
