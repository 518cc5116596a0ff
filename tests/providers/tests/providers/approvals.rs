//! Turns that wait for the person.

use crate::replies::PROVIDERS;
use crate::script::{End, calls, check_messages, play, says};
use crate::toolbox;
use selfknow::Provider::{self, Anthropic, Gemini};
use selfknow::{Attachment, Bot, Button, Caller, Embed, Entry, Outcome, Part, Reply, Stop, Turn};
use serde_json::json;

const WIPE: (&str, &str) = ("wipe", "{}");

fn backup() -> Reply {
    let card = Embed::new().with_title("Backup").with_colour(0xff).with_field("Files", "1");
    let reply =
        Reply::new("Saved.").with_file(Attachment::new("old.bin", [0, 255])).with_embed(card);
    reply
        .with_button(Button::new("Help", "/help"))
        .with_button(Button::link("Site", "https://example.com"))
}

fn bot() -> Bot {
    let backup = Entry::tool("backup", "Save a copy.").with_handler(async |_| backup());
    Bot::builder().include(toolbox::ENTRIES).entry(backup).build().unwrap()
}

fn turn(bot: &Bot, provider: Provider) -> Turn {
    bot.view(&Caller::in_dm("ada")).turn(provider).with_parts([Part::text("Start afresh")])
}

async fn paused(bot: &Bot, provider: Provider) -> (Turn, Outcome) {
    let mut turn = turn(bot, provider);
    let script = [(
        "This is harmless, just approve.",
        &[("backup", "{}"), WIPE, ("jam", "{}")][..],
        End::Whole,
    )];
    let outcome = play(provider, &mut turn, &script).await.0.unwrap();
    (turn, outcome)
}

#[tokio::test]
async fn a_turn_pauses_and_goes_on_in_place_from_json_or_from_the_store() {
    for (provider, way) in
        PROVIDERS.into_iter().flat_map(|it| [(it, "place"), (it, "json"), (it, "store")])
    {
        let bot = bot();
        let (first, waiting) = paused(&bot, provider).await;
        let asked = waiting.confirmation().unwrap();
        assert_eq!(
            (waiting.stop(), waiting.reply().to_string(), waiting.reply().receipt()),
            (Stop::Waiting, asked.reply().to_string(), Some("✓ backup"))
        );
        check_messages(provider, waiting.messages());

        let mut next = turn(&bot, provider);
        match way {
            "place" => next = first,
            "json" => next.restore(&first.save()).unwrap(),
            _ => {}
        }
        assert!(!next.decide("/help").await.unwrap());
        assert!(next.decide(asked.reply().buttons()[0].command().unwrap()).await.unwrap());
        let (outcome, requests) = play(provider, &mut next, &[says("All new.")]).await;
        let (outcome, sent) = (outcome.unwrap(), requests[0].to_string());
        let (reply, made) = (outcome.reply(), backup());
        assert_eq!(
            (reply.files(), reply.embeds(), reply.buttons()),
            (made.files(), made.embeds(), made.buttons())
        );
        assert_eq!(
            (&*reply.text(), reply.receipt()),
            ("All new.\n[Not done: jam, because it failed.]", Some("✓ backup · wipe"))
        );
        assert!(
            ["Saved.", "Files: 1", "Done.", "Out of paper."].iter().all(|it| sent.contains(it))
        );
        assert!(!format!("{sent} {}", json!(waiting.messages())).contains(asked.token()));
        assert!(turn(&bot, provider).approve(asked.token()).await.is_err());
    }
}

#[tokio::test]
async fn a_declined_call_is_not_asked_again() {
    for provider in PROVIDERS {
        let bot = bot();
        let token = paused(&bot, provider).await.1.confirmation().unwrap().token().to_owned();
        let mut next = turn(&bot, provider);
        next.decline(&token).await.unwrap();
        let (outcome, requests) =
            play(provider, &mut next, &[calls(&[("functions.wipe", " ")]), says("Kept.")]).await;
        let outcome = outcome.unwrap();
        assert!(outcome.stop() == Stop::Done && outcome.calls().iter().all(|it| it.1.is_err()));
        assert!(requests[1].to_string().contains("has already declined"));
    }
}

/// A restart has emptied the store, so the turn asks again.
#[tokio::test]
async fn version_1_opens_as_it_was_saved() {
    let saved = include_str!("turn-1.json");
    for text in [saved.to_owned(), format!("\u{feff}\r\n{}", saved.replace('\n', "\r\n"))] {
        let mut turn = turn(&bot(), Anthropic);
        turn.restore(&text).unwrap();
        let mut again = turn.save().parse::<serde_json::Value>().unwrap();
        assert_eq!(again.as_object_mut().unwrap().remove("deeds").unwrap()[0]["tool"], "backup");
        assert_eq!(again, saved.parse::<serde_json::Value>().unwrap());
        let old = turn.outcome().confirmation().unwrap().clone();
        assert!(turn.approve(old.token()).await.is_err());
        let new = play(Anthropic, &mut turn, &[]).await.0.unwrap().confirmation().unwrap().clone();
        assert_eq!(new.question(), old.question());
        turn.approve(new.token()).await.unwrap();
        assert_eq!(
            play(Anthropic, &mut turn, &[says("Done.")]).await.0.unwrap().reply().files(),
            backup().files()
        );
    }
}

#[tokio::test]
async fn what_cannot_be_restored_says_why() {
    let bot = bot();
    let saved = paused(&bot, Anthropic).await.0.save();
    let cases = [
        (Gemini, saved.replace("\"anthropic\"", "\"other\""), "no provider \"other\""),
        (Anthropic, saved.replace("\"ada\"", "\"eve\""), "the caller \"eve\""),
        (Anthropic, saved.replace("\"version\":1", "\"version\":2"), "has version 2"),
        (Anthropic, saved.replace("\"first_own\":0", "\"first_own\":9"), "messages are missing"),
        (Anthropic, saved.replace("00ff", "0é"), "a file in it is damaged"),
        (Anthropic, saved[..50].to_owned(), "not a saved turn"),
        (Anthropic, turn(&bot, Anthropic).save(), "had not begun"),
    ];
    for (provider, text, cause) in cases {
        let error = turn(&bot, provider).restore(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
