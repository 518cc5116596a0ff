//! What users stored with a release opens in every later one.
//!
//! Each folder here is named for the commit that wrote it, for the bot in `bot.rs`, or for its format and
//! version. Never edit a sample: when a format gains a version, add a folder. `redis.json` has each key with its value.

mod bot;
mod conversation;

use bot::{builder, caller};
use pollster::block_on;
use selfknow::skills::{Project, Skills, Source};
use selfknow::{Attachment, Error, Limit, Provider, Settings, Stop, Store, Translations, Turn};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

fn sample(name: &str) -> PathBuf {
    PathBuf::from("tests/stored/4ca3bd4").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap()
}

/// The keys of `redis.json`. Each count in it is still running.
struct Redis(Mutex<HashMap<String, Value>>);

impl Redis {
    fn new() -> Self {
        Self(Mutex::new(serde_json::from_str(&text("redis.json")).unwrap()))
    }

    fn token_of(&self, label: &str) -> String {
        let all = self.0.lock().unwrap();
        let is_it = |value: &Value| value.as_str().is_some_and(|it| it.contains(label));
        let (key, _) = all.iter().find(|(_, value)| is_it(value)).unwrap();
        key.split('"').nth(3).unwrap().to_owned()
    }
}

impl Store for Redis {
    async fn spend(&self, limits: &[Limit]) -> Result<Option<Duration>, Failure> {
        let all = self.0.lock().unwrap();
        Ok(limits
            .iter()
            .find(|it| all.contains_key(&format!("selfknow:{}", it.key())))
            .map(Limit::period))
    }

    async fn refund(&self, _: &[Limit]) -> Result<(), Failure> {
        Ok(())
    }

    async fn put(&self, key: &str, value: String, _: Duration) -> Result<(), Failure> {
        self.0.lock().unwrap().insert(format!("selfknow:{key}"), value.into());
        Ok(())
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        let taken = self.0.lock().unwrap().remove(&format!("selfknow:{key}"));
        Ok(taken.and_then(|it| it.as_str().map(str::to_owned)))
    }
}

#[test]
fn settings_and_a_servers_own() {
    let bot =
        builder().settings(Settings::load([sample("settings.json")]).unwrap()).build().unwrap();
    assert_eq!(bot.warnings(), []);
    let view = bot.view(&caller());
    assert_eq!((view.history_limit(), view.max_download_bytes()), (Some(20), 2 << 20));
    let about = view.about();
    assert!(about.contains("the first 30 songs") && about.contains("stickers"), "{about}");

    let here = view.with_settings(Settings::load([sample("server.json")]).unwrap()).unwrap();
    assert_eq!(here.history_limit(), Some(5));
    assert!(block_on(here.run("/daily")).unwrap_err().to_string().contains("a study server"));
    assert!(here.find_tool("backup").is_err());
}

#[test]
fn a_pinned_skill() {
    let skills = |pin: &str| {
        Skills::new()
            .with_folder(Source::Team, sample("skills"))
            .with_project(Project::new().with_language("delphi").with_tags(["vcl", "37"]))
            .with_pins(Source::Team, [pin])
    };
    let view = builder().skills(skills(text("pin.txt").trim())).build().unwrap().view(&caller());
    assert!(view.about().contains("Put decisions first."));
    assert!(view.skills().get("minutes").unwrap().references().eq(["references/form.md"]));
    assert!(skills(&format!("sha256:{}", "0".repeat(64))).load().get("minutes").is_none());
}

#[test]
fn a_manifest() {
    assert_eq!(builder().build().unwrap().manifest(), text("manifest.json"));
}

#[test]
fn a_po_file() {
    let translations = Translations::new().with_file("de.po", &text("de.po")).unwrap();
    let bot = builder().translations(translations).build().unwrap();
    bot.check().unwrap();
    let view = bot.view(&caller().with_locale("de"));
    assert!(view.guide("löschen").contains("`/löschen <tage>`: Alte Notizen löschen."));
    assert_eq!(view.guide("was geht"), view.guide(""));
    assert_eq!(view.translate_plural("{n} note", "{n} notes", 2, &[]), "2 Notizen");
    let question = block_on(view.run("/löschen tage:30")).unwrap_err().reply();
    assert_eq!(question.buttons()[0].label(), "Ja, bitte");
}

/// The model gets both results, and the person what the first tool made before the pause.
fn assert_goes_on(mut turn: Turn) {
    let model = async |request: Value| {
        let results =
            request["messages"].as_array().unwrap().iter().filter(|it| it["role"] == "tool");
        let results: Vec<_> = results.map(|it| it["content"].as_str().unwrap()).collect();
        assert!(results[0].starts_with("Saved.") && results[1].contains("over 30 days"));
        Ok::<_, Error>(json!({ "choices": [{ "message": { "content": "All done." } }] }))
    };
    let outcome = block_on(turn.run(model)).unwrap();
    let reply = outcome.reply();
    assert_eq!((outcome.stop(), &*reply.text()), (Stop::Done, "All done."));
    assert_eq!(reply.files(), [Attachment::new("notes.bin", [0, 255])]);
    assert_eq!((reply.embeds().len(), reply.buttons().len()), (1, 1));
}

#[test]
fn a_saved_turn() {
    let view = builder().store(Redis::new()).build().unwrap().view(&caller());
    let mut turn = view.turn(Provider::OpenAiChat);
    turn.restore(&text("turn.json")).unwrap();
    let asked = turn.outcome().confirmation().unwrap().clone();
    assert!(asked.question().contains("days: 30"));
    block_on(turn.approve(asked.token())).unwrap();
    assert_goes_on(turn);
}

#[test]
fn waiting_calls_and_a_count_as_redis_holds_them() {
    let store = Redis::new();
    let [command, tool] = ["\"/restore\"", "\"erase\""].map(|label| store.token_of(label));
    let view = builder().store(store).build().unwrap().view(&caller());
    assert!(block_on(view.run("/daily")).unwrap_err().retry_after().is_some());
    assert_eq!(
        block_on(view.approve(&command)).unwrap().text(),
        "Restored [0, 255] from notes.bin."
    );
    let mut turn = view.turn(Provider::OpenAiChat);
    block_on(turn.approve(&tool)).unwrap();
    assert_goes_on(turn);
}
