//! A conversation, as the file of a `RedbStore` holds it. Redis holds the same text.

use pollster::block_on;
use selfknow::{
    Audience, Bot, Caller, Chat, Entry, Error, Incoming, Message, RedbStore, Reply, Room, Script,
    Store, Traits,
};
use std::time::Duration;

const KEY: &str = r#"["conversation","sample"]"#;
const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);

struct Sample;

impl Room for Sample {
    fn key(&self) -> String {
        "sample".to_owned()
    }

    fn traits(&self) -> Traits {
        Traits::new().with_files().with_replies().with_embeds().with_reactions()
    }

    async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        Ok(vec!["2".to_owned()])
    }
}

fn say(store: &RedbStore, script: &Script, message: Message) -> Result<bool, Error> {
    let order = Entry::tool("order", "Find the order.").with_handler(async |_| "A-99812");
    let voice = Entry::attachment("voice", "Speech, as text")
        .with_mime(["audio/ogg"])
        .with_handler(async |_| "spoken words");
    let view = Bot::builder()
        .entries([order, voice])
        .store(store.clone())
        .build()
        .unwrap()
        .view(&Caller::in_dm("ada"));
    block_on(Chat::new(script.clone()).handle(&view, Sample, Incoming::addressed(message)))
}

/// A copy of the sample, whose times lie in the year 2100.
fn sample() -> (RedbStore, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bot.redb");
    std::fs::copy("tests/stored/conversation-1/bot.redb", &file).unwrap();
    (RedbStore::open(file).unwrap(), folder)
}

#[test]
fn version_1_gives_the_model_all_that_it_held() {
    let ((store, _folder), script) = (sample(), Script::new().says("Yes."));
    for id in ["1", "3"] {
        say(&store, &script, Message::new("Ada", "And now?").with_id(id)).unwrap();
    }
    let [request] = &script.requests()[..] else { panic!("the first had been answered") };
    let held = [
        "\"Ada\" (user 7):\n[Reply to \"Bob\", message 0: \"Ask the bot.\"]\n> Où est-elle ?\n[A location]\n> Oslo",
        "[Embed]\n> Tracking\n[1 sticker, not shown]",
        "spoken words",
        "\"form.pdf\" was not opened",
        "[Reaction: \"👍\" x2]\n[Message 1, sent 2026-",
        "assistant: order({})\ntool: A-99812\nassistant: It has shipped.",
    ];
    held.iter().for_each(|it| assert!(request.contains(it), "{it} in {request}"));
    assert_eq!(block_on(store.take("a waiting call")).unwrap().as_deref(), Some("its text"));
}

#[test]
fn a_later_version_or_a_damaged_one_is_reported_and_left_as_it_is() {
    for (stored, cause) in [(r#"{"version":2}"#, "has version 2"), ("{", "damaged")] {
        let (store, _folder) = sample();
        let old = block_on(store.load(KEY)).unwrap();
        assert!(block_on(store.swap(KEY, old.as_deref(), Some(stored), CENTURY)).unwrap());
        let error =
            say(&store, &Script::new().says("Yes."), Message::new("Ada", "Hi")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(block_on(store.load(KEY)).unwrap().as_deref(), Some(stored));
    }
}

#[test]
fn the_counts_of_an_allowance_hold_and_are_added_to() {
    let (key, stored) = (r#"["tokens",3600000,["person","ada"]]"#, "[[1,900],[4102444800000,99]]");
    let (store, _folder) = sample();
    assert!(block_on(store.swap(key, None, Some(stored), CENTURY)).unwrap());
    let answer = || {
        let chat = Chat::new(Script::new().says("Yes."));
        let chat = chat.with_allowance(100, Duration::from_secs(3600), selfknow::Per::Person);
        let view = Bot::builder().store(store.clone()).build().unwrap().view(&Caller::in_dm("ada"));
        block_on(chat.answer(&view, "Hi")).unwrap().text()
    };
    assert!(answer() == "Yes." && answer().contains("spent"));
}
